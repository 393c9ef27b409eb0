"""What an office file has besides its text and formats. Its readers and its printed pages tell none of these."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from truehand.documents.content import Part, local_name
from truehand.names import first_of

_MOST_VALUES = 30
_USUAL = frozenset({
    "_rels", "theme", "worksheets", "slides", "slideLayouts", "slideMasters", "notesSlides", "notesMasters", "media",
    "drawings", "charts", "tables", "comments", "printerSettings", "fonts",
})  # fmt: skip
"""Folders of a Microsoft Office file that are read, or are only for the program."""
_FEATURES = {
    ("Relationship", "Target"): "links to, or takes from",
    ("image", "href"): "links to, or takes from",
    ("table-source", "href"): "links to, or takes from",
    ("event-listener", "href"): "links to, or takes from",
    ("sparkline", ""): "has sparklines of, and at",
    ("sparkline", "data-range"): "has sparklines of",
    ("worksheetSource", "ref"): "has a pivot table, which changes only when it is refreshed, of",
    ("source-cell-range", "cell-range-address"): "has a pivot table, which changes only when it is refreshed, of",
    ("transition", "advTm"): "goes on by itself after milliseconds",
    ("drawing-page-properties", "duration"): "goes on by itself after",
    ("cTn", "presetClass"): "has animations",
    ("par", "preset-class"): "has animations",
    ("condition", "value"): "has conditional formats for",
    ("hlinkClick", "action"): "has things that act on a click",
    ("section", "name"): "has the sections",
    ("custShow", "name"): "has custom shows",
    ("show", "pages"): "has a custom show of",
    ("settings", "show"): "plays only the custom show",
    ("date", "date-value"): "has date fields, which move on unless they are fixed",
    ("date", "fixed"): "has a fixed date field",
    ("bookmarkStart", "name"): "has bookmarks",
    ("bookmark", "name"): "has bookmarks",
    ("bookmark-start", "name"): "has bookmarks",
    ("hyperlink", "anchor"): "has links to the bookmarks",
}
"""By an element's name, and the attribute that tells of it. With none, its text does."""
_TAGS = re.compile(rf"[<:](?:{'|'.join(tag for tag, _ in _FEATURES)})[ >]".encode())


def of(archive: zipfile.ZipFile) -> Iterator[Part]:
    yield from (Part(kind, unit="has parts that are not read, of the kind") for kind in _unread(archive.namelist()))
    for name in (name for name in archive.namelist() if name.endswith((".xml", ".rels"))):
        markup, found = archive.read(name), defaultdict[str, dict[str, None]](dict)
        # Most members have none, and a sheet takes long to parse.
        for element in ElementTree.fromstring(markup).iter() if _TAGS.search(markup) else ():
            for feature, value in _of_element(element):
                found[feature][value] = None
        for feature, values in found.items():
            member = PurePosixPath(name).name.partition(".")[0]
            yield Part(first_of(list(values), _MOST_VALUES), unit=f"its part {member} {feature}")


def _unread(names: list[str]) -> list[str]:
    """Such as `embeddings`, a chart's whole workbook, or `vbaProject`. Another app may drop them when it saves."""
    paths = (PurePosixPath(name).parts for name in names if name.startswith(("xl/", "ppt/", "word/")))
    return sorted({path[1].removesuffix(".bin") for path in paths if path[2:] or path[-1].endswith(".bin")} - _USUAL)


def _of_element(element: Element) -> Iterator[tuple[str, str]]:
    tag = local_name(element.tag)
    values = {local_name(key): value for key, value in element.items()}
    is_inside = values.get("href", "").startswith(("Pictures/", "./Object")) or (
        tag == "Relationship" and values.get("TargetMode") != "External"
    )
    if (tag, "") in _FEATURES:
        values[""] = " ".join(filter(str.strip, element.itertext()))
    for key, value in () if is_inside else values.items():
        if value and (tag, key) in _FEATURES:
            yield _FEATURES[tag, key], value
