"""The reader of docx."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from xml.etree import ElementTree

from truehand.documents.charts import charts
from truehand.documents.content import SIDES, Cell, Document, Part, column_letters, local_name, style_of
from truehand.documents.formatting import font_of, mm, run_styles
from truehand.names import quoted

_Styles = dict[str | None, Any]
"""Paragraph styles by their ids. None stands for the default, which a file need not have."""
_TOLD_OTHERWISE = frozenset({
    "pStyle", "jc", "numPr", "pageBreakBefore", "rPr", "sectPr", "b", "i", "u", "strike",
    "sz", "rFonts", "color", "highlight",
})  # fmt: skip
_RESTATED = frozenset({
    "bCs", "iCs", "szCs", "lang", "kern", "noProof", "bidi", "widowControl", "suppressAutoHyphens",
    "contextualSpacing",
})  # fmt: skip
"""Editors write these by themselves."""


def read_docx(data: bytes) -> Document:
    import docx
    from docx.enum.style import WD_STYLE_TYPE
    from docx.table import Table

    document = docx.Document(io.BytesIO(data))
    # python-docx searches all styles for each paragraph's.
    styles: _Styles = {one.style_id: one for one in document.styles if one.type == WD_STYLE_TYPE.PARAGRAPH}
    styles |= [(None, one) for one in styles.values() if one.element.default]
    parts: list[Part] = []
    tables = paragraphs = 0
    for block in document.iter_inner_content():
        if isinstance(block, Table):
            parts += _table(f"table {(tables := tables + 1)}", block, styles)
        else:
            parts.append(
                Part(block.text, "", "paragraph", paragraphs := paragraphs + 1, _paragraph_style(block, styles))
            )
    used = {None, *document.element.xpath("//w:pStyle/@w:val")}
    parts += dict.fromkeys(_named_style(style) for key, style in styles.items() if key in used)
    for section in document.sections:
        parts += _page(section, styles, has_even_pages=document.settings.odd_and_even_pages_header_footer)
    parts += [Part(comment.text, "", "comment", number) for number, comment in enumerate(document.comments, 1)]
    parts += _pictures(document.element, "picture")
    boxes = document.element.xpath("//w:drawing//w:txbxContent")
    parts += [Part(_text_of(box), "", "text box", number) for number, box in enumerate(boxes, 1)]
    return Document("writing", (*parts, *_notes(data), *charts(data)))


def _named_style(style: Any) -> Part:
    """A change to it is a change to each of its paragraphs."""
    aligned = style.paragraph_format.alignment
    looks = (style_of({"aligned": aligned and aligned.name.lower()}), style_of(font_of(style)))
    return Part(style.name or "", unit="style", style=", ".join(filter(None, looks)))


def _page(section: Any, styles: _Styles, *, has_even_pages: bool) -> Iterator[Part]:
    yield Part(f"{mm(section.page_width)} x {mm(section.page_height)} mm", unit="page size")
    yield Part(", ".join(f"{side} {mm(getattr(section, f'{side}_margin'))} mm" for side in SIDES), unit="margins")
    yield from (Part(count, unit="columns") for count in section._sectPr.xpath("./w:cols[@w:num>1]/@w:num"))
    areas = {"header": section.header, "footer": section.footer}
    own = {"first": section.different_first_page_header_footer, "even": has_even_pages}
    for page in (page for page, differs in own.items() if differs):
        yield Part("has a header and a footer of its own, empty unless listed", unit=f"each {page} page")
        areas |= {f"{page} page's {unit}": getattr(section, f"{page}_page_{unit}") for unit in ("header", "footer")}
    for unit, area in ((unit, area) for unit, area in areas.items() if not area.is_linked_to_previous):
        paragraphs = ((n, one) for n, one in enumerate(area.paragraphs, 1) if one.text or _fields(one))
        yield from (Part(one.text, "", unit, number, _paragraph_style(one, styles)) for number, one in paragraphs)
        yield from _pictures(area._element, f"{unit}'s picture")


def _pictures(holder: Any, unit: str) -> Iterator[Part]:
    for extent in holder.xpath(".//w:drawing/*/wp:extent"):
        yield Part(f"{mm(int(extent.get('cx')))} x {mm(int(extent.get('cy')))} mm", unit=unit)


def _notes(data: bytes) -> Iterator[Part]:
    """python-docx does not read these."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for unit in (unit for unit in ("footnote", "endnote") if f"word/{unit}s.xml" in archive.namelist()):
            texts = filter(None, map(_text_of, ElementTree.fromstring(archive.read(f"word/{unit}s.xml"))))
            yield from (Part(text, "", unit, number) for number, text in enumerate(texts, 1))


def _text_of(element: Any) -> str:
    return "".join(piece.text or "" for piece in element.iterfind(".//{*}t")).strip()


def _fields(paragraph: Any) -> list[str]:
    """Such as a page number, which differs from a typed one only in this."""
    codes = paragraph._p.xpath(".//w:instrText/text() | .//w:fldSimple/@w:instr")
    return [f"has the field {quoted(code.strip(), 60)}" for code in codes if code.strip()]


def _other_formats(holder: Any) -> dict[str, object]:
    """Those of a paragraph or a run that have no plainer name here, by their names in the file."""
    found: dict[str, object] = {}
    for element in () if holder is None else holder:
        name = local_name(element.tag)
        values = {local_name(key): value for key, value in element.items()}
        kept = " ".join(
            value if key == "val" else f"{key}={value}"
            for key, value in sorted(values.items())
            if value not in ("0", "auto")
        )
        if name not in _TOLD_OTHERWISE | _RESTATED and values.get("val") not in ("false", "none", "baseline"):
            found[name] = not values or kept in ("true", "1") or kept
    return found


def _paragraph_style(paragraph: Any, styles: _Styles, *, with_spacing: bool = True) -> str:
    """In a table, editors restate the spacing of every cell."""
    style = styles.get(paragraph._p.style)
    properties = {
        "style": style and style.name != "Normal" and style.name,
        "aligned": paragraph.alignment and paragraph.alignment.name.lower(),
        "list item": bool(paragraph._p.xpath("./w:pPr/w:numPr")),
        "of list": "".join(paragraph._p.xpath("./w:pPr/w:numPr/w:numId/@w:val")),
        "at level": "".join(paragraph._p.xpath("./w:pPr/w:numPr/w:ilvl[@w:val>0]/@w:val")),
        "line spacing": paragraph.paragraph_format.line_spacing,
        "page break": bool(paragraph._p.xpath(".//w:br[@w:type='page'] | ./w:pPr/w:pageBreakBefore")),
    }
    inherited = _other_formats(style.element.pPr if style else None).items()
    properties |= dict(one for one in _other_formats(paragraph._p.pPr).items() if one not in inherited)
    properties |= {} if with_spacing else {"spacing": None, "line spacing": None}
    properties["has comment"] = " ".join(str(int(n) + 1) for n in paragraph._p.xpath(".//w:commentReference/@w:id"))
    links = [f"{quoted(link.text)} links to {link.url}" for link in paragraph.hyperlinks]
    return "; ".join(
        filter(None, (style_of(properties), *run_styles(paragraph.runs, _run_style), *links, *_fields(paragraph)))
    )


def _run_style(run: Any) -> str:
    font = font_of(run) | ({"size": None} if run.font.size and _has_the_usual_size(run) else {})
    return style_of(font | _other_formats(run._r.rPr))


def _has_the_usual_size(run: Any) -> bool:
    """LibreOffice restates the document's size in each cell of a table."""
    if not run._r.xpath("./ancestor::w:tbl"):
        return False
    sizes = run.part.package.main_document_part.styles.element.xpath("./w:docDefaults//w:sz/@w:val")
    return f"{run.font.size.pt * 2:g}" in sizes


def _table(section: str, table: Any, styles: _Styles) -> Iterator[Part]:
    def style(cell: Any) -> str:
        fills = (f"fill #{fill.upper()}" for fill in cell._tc.xpath("./w:tcPr/w:shd/@w:fill[. != 'auto']"))
        return "; ".join(
            filter(None, (*fills, *(_paragraph_style(one, styles, with_spacing=False) for one in cell.paragraphs)))
        )

    for number, row in enumerate(table.rows, 1):
        cells = (Cell(column_letters(n), cell.text, style=style(cell)) for n, cell in enumerate(row.cells, 1))
        fixed = row._tr.xpath("./w:trPr/w:trHeight[@w:hRule='exact']/@w:val")
        height = "".join(f"fixed at a height of {int(twips) / 20:g} points" for twips in fixed)
        yield replace(Part.row(section, number, cells), style=height)
