"""The reader of pptx."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

from truehand.documents.charts import charts
from truehand.documents.content import Cell, Document, Part, column_letters, local_name, style_of
from truehand.documents.formatting import font_of, mm, run_styles


def read_pptx(data: bytes) -> Document:
    import pptx

    parts: list[Part] = []
    for index, slide in enumerate(pptx.Presentation(io.BytesIO(data)).slides, 1):
        section = f"slide {index}"
        title = slide.shapes.title.text if slide.shapes.title else ""
        properties = {
            "hidden": slide.element.get("show") == "0",
            "background": "".join(slide.element.xpath("./p:cSld/p:bg//a:srgbClr[@val!='FFFFFF'][@val!='ffffff']/@val")),
            "transition": "".join({local_name(one.tag) for one in slide.element.xpath(".//p:transition/*")}),
        }
        parts.append(Part(title, section, "start", style=style_of(properties)))
        parts += _shapes(section, slide.shapes)
        behind = (*slide.slide_layout.shapes, *slide.slide_layout.slide_master.shapes)
        texts = (shape.text_frame.text for shape in behind if shape.has_text_frame and not shape.is_placeholder)
        parts += [
            Part(text, section, "text of its layout", number) for number, text in enumerate(filter(None, texts), 1)
        ]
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
                aligned = paragraph.alignment and paragraph.alignment.name.lower()
                own = style_of({"at level": paragraph.level, "aligned": aligned != "left" and aligned})
                place = "" if shape.is_placeholder else _place(shape)
                style = "; ".join(filter(None, (own, *_run_styles(paragraph), place)))
                yield Part(paragraph.text, section, "text box", number, style)
        elif not shape.is_placeholder:
            yield Part(shape.name, section, type(shape).__name__.lower(), style=_place(shape))


def _table(section: str, table: Any) -> Iterator[Part]:
    def style(cell: Any) -> str:
        return "; ".join(style for paragraph in cell.text_frame.paragraphs for style in _run_styles(paragraph))

    for number, row in enumerate(table.rows, 1):
        cells = (Cell(column_letters(n), cell.text, style=style(cell)) for n, cell in enumerate(row.cells, 1))
        yield Part.row(section, number, cells)


def _run_styles(paragraph: Any) -> Iterator[str]:
    return run_styles(paragraph.runs, lambda run: style_of(font_of(run) | {"links to": run.hyperlink.address}))


def _place(shape: Any) -> str:
    return f"{mm(shape.width)} x {mm(shape.height)} mm at {mm(shape.left)}/{mm(shape.top)}"
