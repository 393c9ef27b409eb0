"""The reader of ods, odt, odp and odg. Their XML holds each cell as it is shown, which no sheet library passes on."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from truehand.documents.content import (
    SIDES,
    Cell,
    Document,
    Part,
    check_size,
    column_letters,
    local_name,
    looks_like_a_number,
)
from truehand.documents.number_formats import unless_shown
from truehand.names import quoted

# What a person sets, in plain words. `{}` stands for the value.
_PROPERTIES = {
    "font-weight": "{}", "font-style": "{}", "text-underline-style": "underline", "font-size": "size {}",
    "text-line-through-style": "struck out", "font-name": "font {}", "color": "colour {}",
    "background-color": "fill {}", "fill-color": "fill {}", "text-align": "aligned {}", "wrap-option": "wrapped",
    "line-height": "line spacing {}", "break-before": "{} break", "border": "border", "border-bottom": "border",
    "margin-left": "indented by {}", "text-indent": "first line indented by {}", "margin-top": "{} above",
    "margin-bottom": "{} below", "text-position": "raised {}", "text-transform": "{}", "column-width": "{} wide",
    "visibility": "{}", "column-count": "{} columns", "cell-protect": "{}",
}  # fmt: skip
_UNSET = frozenset({"normal", "none", "transparent", "auto", "no-wrap", "#000000", "0cm", "0in", "visible"})
_USUAL_STYLES = frozenset({"", "Default", "Standard", "standard"})
_LONGEST_MARK = 60
"""Empty cells with a fill mean something, as in a calendar. A longer stretch of them is a background."""
_ASIDES = frozenset({"annotation", "note", "frame"})
_SHAPES = frozenset({"image", "custom-shape", "rect", "ellipse", "circle", "line", "path", "polygon", "connector"})


def read(data: bytes) -> Document:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = [name for name in archive.namelist() if re.search(r"(?:content|^styles|^settings)\.xml$", name)]
        trees = {name: _parse(archive.read(name)) for name in names}
    content = trees.pop("content.xml")
    reader = _Reader(content)
    charts = [_chart(chart) for tree in trees.values() for chart in tree.iterfind("body/chart/chart")]
    if (book := content.find("body/spreadsheet")) is not None:
        return Document("sheets", (*reader.sheets(book, trees.get("settings.xml", Element(""))), *charts))
    if pages := content.findall("body/*/page"):
        return Document("slides", (*reader.slides(pages), *charts))
    parts = [part for body in content.iterfind("body") for part in reader.blocks(body, "")]
    styles = trees.get("styles.xml", Element(""))
    for unit in ("header", "footer"):
        parts += [part for area in styles.iterfind(f".//master-page/{unit}") for part in reader.blocks(area, "", unit)]
    for layout in styles.iterfind(".//page-layout-properties[@page-width]"):
        parts.append(Part(f"{layout.get('page-width')} x {layout.get('page-height')}", unit="page size"))
        parts.append(Part(", ".join(f"{side} {layout.get(f'margin-{side}')}" for side in SIDES), unit="margins"))
    return Document("writing", (*parts, *charts))


def _parse(markup: bytes) -> Element:
    """The tree without its namespaces, whose local names do not clash where they are used here."""
    root = ElementTree.fromstring(markup)
    for element in root.iter():
        element.tag = local_name(element.tag)
        element.attrib = {local_name(name): value for name, value in element.items()}
    return root


class _Reader:
    def __init__(self, content: Element) -> None:
        self._styles = {style.get("name"): _style(style) for style in content.iterfind("automatic-styles/style")}
        self._counts: Counter[tuple[str, str]] = Counter()
        self._cells = 0

    def sheets(self, book: Element, settings: Element) -> Iterator[Part]:
        for table in book.iterfind("table"):
            name = table.get("name", "")
            filters = [area.get("target-range-address", "") for area in book.iterfind(".//*[@display-filter-buttons]")]
            layout = [*_frozen(settings, name), *(f"filter on {area}" for area in filters if name in area)]
            layout += [
                f"conditional formats on {e.get('target-range-address')}" for e in table.iter("conditional-format")
            ]
            layout += ["protected"] * (table.get("protected") == "true")
            layout += [f"print area {area}" for area in table.get("print-ranges", "").split()]
            yield Part(
                name, name, "sheet", style=", ".join(filter(None, (self._styles.get(table.get("style-name")), *layout)))
            )
            yield from self._columns(table, name)
            yield from self._rows(table, name)
        for rule in book.iterfind("content-validations/*"):
            yield Part(rule.get("condition", ""), unit="validation", style=f"from {rule.get('base-cell-address')}")
        for named in book.iterfind("named-expressions/*"):
            yield Part(f"{named.get('name')} = {named.get('cell-range-address')}", unit="name")

    def _columns(self, table: Element, sheet: str) -> Iterator[Part]:
        """Only where some differ from the others."""
        told, first = [], 1
        for column in table.iter("table-column"):
            looks = (self._styles.get(column.get("style-name")), "hidden" * bool(column.get("visibility")))
            told.append(f"from {column_letters(first)} {' '.join(filter(None, looks))}")
            first += int(column.get("number-columns-repeated", 1))
        return iter([Part(", ".join(told), sheet, "columns")] * (len(told) > 1))

    def slides(self, pages: list[Element]) -> Iterator[Part]:
        for index, page in enumerate(pages, 1):
            title = page.find("frame[@class='title']/text-box/p")
            yield Part(
                "" if title is None else self._text(title),
                f"slide {index}",
                "start",
                style=self._styles.get(page.get("style-name"), ""),
            )
            yield from self.blocks(page, f"slide {index}")

    def blocks(self, parent: Element, section: str, unit: str = "paragraph") -> Iterator[Part]:
        """The paragraphs, tables and shapes under an element, in reading order."""
        for element in parent:
            if element.tag == "table":
                yield from self._rows(element, section or element.get("name", "table"))
                continue
            if element.tag in ("p", "h"):
                self._counts[section, unit] += 1
                own = [self._style_of(element), "list item" if parent.tag == "list-item" else ""]
                style = "; ".join(filter(None, (*own, *self._span_styles(element))))
                yield Part(self._text(element), section, unit, self._counts[section, unit], style)
            elif element.tag in _SHAPES:
                yield Part(element.get("name", ""), section, element.tag, style=self._style_of(element))
            if element.tag != "tracked-changes":
                inner = {"notes": "notes", "annotation": "comment", "note": "footnote"}.get(element.tag, unit)
                yield from self.blocks(element, section, inner)

    def _rows(self, table: Element, section: str) -> Iterator[Part]:
        defaults = [
            column.get("default-cell-style-name", "")
            for column in table.iter("table-column")
            for _ in range(min(int(column.get("number-columns-repeated", 1)), 1024))
        ]
        number = 1
        for row in table.iter("table-row"):
            repeats = int(row.get("number-rows-repeated", 1))
            cells = tuple(self._row(row, defaults, has_marks=repeats <= _LONGEST_MARK))
            check_size(total := self._cells + len(cells) * repeats)
            self._cells = total
            yield from (Part.row(section, number + offset, cells) for offset in range(repeats if cells else 0))
            number += repeats

    def _row(self, row: Element, defaults: list[str], *, has_marks: bool) -> Iterator[Cell]:
        column = 0
        for cell in row:
            repeats = int(cell.get("number-columns-repeated", 1))
            paragraphs = [child for child in cell if child.tag in ("p", "h")]
            text, formula = "\n".join(map(self._text, paragraphs)), _formula(cell.get("formula", ""))
            check_size(repeats if text or formula else 0)
            is_marked = has_marks and repeats <= _LONGEST_MARK and re.search("fill|unlocked", self._style_of(cell))
            for index in range(column, column + repeats if text or formula or is_marked else 0):
                notes = [
                    self._style_of(cell, defaults[index] if index < len(defaults) else ""),
                    *(style for paragraph in paragraphs for style in self._span_styles(paragraph)),
                    "stored as text" if cell.get("value-type") == "string" and looks_like_a_number(text) else "",
                    (exact := unless_shown(cell.get("value") or cell.get("date-value", ""), text))
                    and f"exactly {exact}",
                    "merged" if cell.get("number-columns-spanned", "1") != "1" else "",
                    "hidden" if row.get("visibility") else "",
                    *(f"comment {self._text(note)!r}" for note in cell.iterfind("annotation/p")),
                ]
                yield Cell(column_letters(index + 1), text, formula, ", ".join(filter(None, notes)))
            column += repeats

    def _style_of(self, element: Element, default: str = "") -> str:
        name = element.get("style-name", default)
        return self._styles.get(name, _named(name))

    def _text(self, paragraph: Element) -> str:
        return "".join(text for text, _ in self._spans(paragraph, ""))

    def _span_styles(self, paragraph: Element) -> Iterator[str]:
        for style, alike in groupby((span for span in self._spans(paragraph, "") if span[0]), lambda span: span[1]):
            if style:
                yield f"{quoted(''.join(text for text, _ in alike), 60)} {style}"

    def _spans(self, element: Element, style: str) -> Iterator[tuple[str, str]]:
        yield element.text or "", style
        for child in element:
            if child.tag in ("s", "tab", "line-break"):
                yield {"tab": "\t", "line-break": "\n"}.get(child.tag) or " " * min(int(child.get("c", 1)), 1000), style
            elif child.tag not in _ASIDES:
                own = f"links to {child.get('href')}" if child.tag == "a" else self._style_of(child)
                yield from self._spans(child, ", ".join(filter(None, (style, own))))
            yield child.tail or "", style


def _named(style: str) -> str:
    return "" if style in _USUAL_STYLES else f"style {style.replace('_20_', ' ')}"


def _style(style: Element) -> str:
    values = {name: value for group in style for name, value in group.items() if value not in _UNSET}
    words = [text.format(values[name]) for name, text in _PROPERTIES.items() if name in values]
    words += ["unlocked"] * any(group.get("cell-protect") == "none" for group in style)
    words += ["hidden"] * any(group.get("display") in ("false", "none") for group in style)
    return ", ".join(dict.fromkeys(filter(None, (_named(style.get("parent-style-name", "")), *words))))


def _formula(stored: str) -> str:
    """`of:=SUM([.B2:.B4];[$Tax.A1])` is `=SUM(B2:B4,Tax!A1)`."""

    def convert(found: re.Match[str]) -> str:
        if found[0][0] != "[":
            return "," if found[0] == ";" else found[0]
        ends = [end.rpartition(".") for end in found[0][1:-1].split(":")]
        return ":".join(f"{sheet.lstrip('$')}!{cell}" if sheet else cell for sheet, _, cell in ends)

    return re.sub(r'"[^"]*"|\[[^\]]*\]|;', convert, re.sub(r"^\w+:(?==)", "", stored))


def _frozen(settings: Element, sheet: str) -> Iterator[str]:
    for entry in settings.iter("config-item-map-entry"):
        items = {item.get("name"): item.text for item in entry} if entry.get("name") == sheet else {}
        for axis, lines in (("Vertical", "rows"), ("Horizontal", "columns")):
            if items.get(f"{axis}SplitMode") == "2":
                yield f"frozen {lines} {items.get(f'{axis}SplitPosition')}"


def _chart(chart: Element) -> Part:
    ranges = [series.get("values-cell-range-address", "") for series in chart.iter("series")]
    titles = ["".join(title.itertext()).strip() for title in chart.iter("title")]
    return Part(" ".join(titles), unit="chart", style=" ".join((chart.get("class", "").split(":")[-1], "of", *ranges)))
