"""The charts of an xlsx, docx or pptx file."""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

from truehand.documents.content import Part, local_name

_MOST_POINTS = 300


def charts(data: bytes) -> Iterator[Part]:
    """Each chart's type, its titles, and the cells or the values that it draws."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            if re.search(r"/charts/chart\d*\.xml$", name):
                chart = ElementTree.fromstring(archive.read(name))
                types = [local_name(e.tag) for e in chart.iterfind(".//{*}plotArea/*") if e.tag.endswith("Chart")]
                # Outside a workbook, a chart has the only copy of its data.
                tags = "tf" if name.startswith("xl/") else "tv"
                titles, ranges = (
                    [e.text or "" for e in chart.iterfind(f".//{{*}}{tag}")][:_MOST_POINTS] for tag in tags
                )
                ends = [
                    f"with an axis {end} of {e.get('val')}"
                    for end in ("min", "max")
                    for e in chart.iterfind(f".//{{*}}scaling/{{*}}{end}")
                ]
                yield Part(" ".join(titles), unit="chart", style=" ".join((*types, "of", *ranges, *ends)))
