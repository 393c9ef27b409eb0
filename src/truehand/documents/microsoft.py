"""Readers of docx and pptx."""

import io
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from truehand.documents.content import Cell, Document, Part, column_letters, style_of
from truehand.documents.sheets import charts
from truehand.names import quoted

_EMU_PER_MM = 36_000
_BLACK = "000000"


def read_docx(data: bytes) -> Document:
    import docx
    from docx.table import Table

    document = docx.Document(io.BytesIO(data))
    parts: list[Part] = []
    tables = paragraphs = 0
    for block in document.iter_inner_content():
        if isinstance(block, Table):
            parts += _table(f"table {(tables := tables + 1)}", block)
        else:
            parts.append(Part(block.text, "", "paragraph", paragraphs := paragraphs + 1, _paragraph_style(block)))
    for section in document.sections:
        size = (round((length or 0) / _EMU_PER_MM) for length in (section.page_width, section.page_height))
        parts.append(Part("{} x {} mm".format(*size), unit="page size"))
        for unit, margin in {"header": section.header, "footer": section.footer}.items():
            texts = [] if margin.is_linked_to_previous else [paragraph.text for paragraph in margin.paragraphs]
            parts += [Part(text, "", unit, number) for number, text in enumerate(texts, 1) if text]
    parts += [Part(comment.text, "", "comment", number) for number, comment in enumerate(document.comments, 1)]
    parts += [Part("", unit="picture") for _ in document.element.xpath("//w:drawing")]
    return Document("writing", (*parts, *charts(data)))


def _paragraph_style(paragraph: Any) -> str:
    properties = {
        "style": paragraph.style.name != "Normal" and paragraph.style.name,
        "aligned": paragraph.alignment and paragraph.alignment.name.lower(),
        "list item": bool(paragraph._p.xpath("./w:pPr/w:numPr")),
        "line spacing": paragraph.paragraph_format.line_spacing,
        "page break": bool(paragraph._p.xpath(".//w:br[@w:type='page'] | ./w:pPr/w:pageBreakBefore")),
    }
    links = [f"{quoted(link.text)} links to {link.url}" for link in paragraph.hyperlinks]
    # python-docx leaves both out of the paragraph's text.
    tracked = [
        f"has {quoted(text)} as a tracked {what}"
        for what, path in (("deletion, which can still be read", "w:del//w:delText"), ("insertion", "w:ins//w:t"))
        if (text := "".join(paragraph._p.xpath(f"./{path}/text()")))
    ]
    return "; ".join(filter(None, (style_of(properties), *_run_styles(paragraph.runs), *links, *tracked)))


def _run_styles(runs: Iterable[Any]) -> Iterator[str]:
    """Such as `"Total" bold`. An editor cuts a text into runs as it likes, so neighbours that look alike are joined."""
    spans = [(style, "".join(run.text for run in alike)) for style, alike in groupby(filter(_has_text, runs), _font)]
    yield from (f"{quoted(text, 60)} {style}" if len(spans) > 1 else style for style, text in spans if style)


def _has_text(run: Any) -> bool:
    return bool(run.text)


def _font(run: Any) -> str:
    font = run.font
    properties = {
        "bold": font.bold,
        "italic": font.italic,
        "underline": bool(font.underline),
        "struck out": getattr(font, "strike", None),
        "size": font.size and f"{font.size.pt:g}",
        "font": font.name,
        "colour": str(colour := getattr(font.color, "rgb", None) or _BLACK) != _BLACK and f"#{colour}",
        "highlighted": bool(getattr(font, "highlight_color", None)),
    }
    return style_of(properties)


def _table(section: str, table: Any) -> Iterator[Part]:
    for number, row in enumerate(table.rows, 1):
        yield Part.row(section, number, (Cell(column_letters(n), cell.text) for n, cell in enumerate(row.cells, 1)))


def read_pptx(data: bytes) -> Document:
    import pptx

    parts: list[Part] = []
    for index, slide in enumerate(pptx.Presentation(io.BytesIO(data)).slides, 1):
        section = f"slide {index}"
        title = slide.shapes.title.text if slide.shapes.title else ""
        parts.append(Part(title, section, "start", style=style_of({"hidden": slide.element.get("show") == "0"})))
        parts += _shapes(section, slide.shapes)
        notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
        parts += [Part(notes.text, section, "notes", 1)] if notes and notes.text else []
    return Document("slides", (*parts, *charts(data)))


def _shapes(section: str, shapes: Iterable[Any]) -> Iterator[Part]:
    for number, shape in enumerate(shapes, 1):
        if hasattr(shape, "shapes"):
            yield from _shapes(section, shape.shapes)
        elif getattr(shape, "has_table", False):
            yield from _table(section, shape.table)
        elif shape.has_text_frame and shape.text_frame.text:
            for paragraph in shape.text_frame.paragraphs:
                yield Part(paragraph.text, section, "text box", number, "; ".join(_run_styles(paragraph.runs)))
        elif not shape.is_placeholder:
            yield Part(shape.name, section, type(shape).__name__.lower())
