"""Sheets, letters and slides, in Microsoft's formats."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import docx
import openpyxl
import pptx
import xlsxwriter
from docx.table import Table

from benchmarks.work.documents.base import Document, Facts, plain, value_of
from benchmarks.work.documents.data import Rows


class Formula(NamedTuple):
    """Any formula with this value is as good."""

    text: str
    value: float


@dataclass(frozen=True)
class Workbook(Document):
    sheets: Mapping[str, Rows]
    has_header: bool | None = None
    """Whether the first row is bold and frozen. None: either will do."""

    def write(self, path: Path) -> None:
        with xlsxwriter.Workbook(path) as book:
            bold = book.add_format({"bold": True})
            for name, rows in self.sheets.items():
                sheet = book.add_worksheet(name)
                sheet.set_column(0, 7, 19)
                if self.has_header:
                    sheet.freeze_panes(1, 0)
                for y, row in enumerate(rows):
                    style = bold if self.has_header and y == 0 else None
                    for x, cell in enumerate(row):
                        if isinstance(cell, Formula):
                            sheet.write_formula(y, x, cell.text, style, cell.value)
                        else:
                            sheet.write(y, x, cell, style)

    def facts(self, path: Path) -> Facts:
        values, formulas = openpyxl.load_workbook(path, data_only=True), openpyxl.load_workbook(path)
        facts: Facts = {"the sheets": sorted(values.sheetnames)}
        for sheet in values:
            cells = [cell for row in sheet.iter_rows() for cell in row if value_of(cell.value) != ""]
            # A number that is stored as text cannot be summed.
            facts |= {f"{sheet.title}!{c.coordinate}": (value_of(c.value), c.data_type == "n") for c in cells}
            for y, row in enumerate(self.sheets.get(sheet.title, ()), 1):
                for x in (x for x, cell in enumerate(row, 1) if isinstance(cell, Formula)):
                    cell = formulas[sheet.title].cell(y, x)
                    facts[f"a formula in {sheet.title}!{cell.coordinate}"] = cell.data_type == "f"
            if self.has_header is not None:
                pane = sheet.sheet_view.pane
                is_frozen = pane is not None and pane.state == "frozen"
                facts[f"bold in {sheet.title}"] = [cell.coordinate for cell in cells if cell.font.b]
                facts[f"frozen in {sheet.title}"] = (pane.xSplit or 0, pane.ySplit or 0) if is_frozen else None
        return facts


@dataclass(frozen=True)
class Letter(Document):
    blocks: Sequence[str | Rows]
    """Tables, and paragraphs: `# ` begins a heading, and `*` stands round what is bold."""
    footer: str = ""

    def write(self, path: Path) -> None:
        letter = docx.Document()
        if self.footer:
            letter.sections[0].footer.paragraphs[0].text = self.footer
        for block in self.blocks:
            if not isinstance(block, str):
                table = letter.add_table(len(block), len(block[0]), "Table Grid")
                for row, values in zip(table.rows, block, strict=True):
                    for cell, value in zip(row.cells, values, strict=True):
                        cell.text = str(value)
            elif block.startswith("# "):
                letter.add_heading(block[2:], 1)
            else:
                paragraph = letter.add_paragraph()
                for number, words in enumerate(block.split("*")):
                    paragraph.add_run(words).bold = bool(number % 2) or None
        letter.save(path)

    def facts(self, path: Path) -> Facts:
        letter, blocks = docx.Document(path), []
        for block in letter.iter_inner_content():
            if isinstance(block, Table):
                blocks += [[plain(cell.text) for cell in row.cells] for row in block.rows]
            elif plain(block.text):
                style = block.style.name.lower()
                runs = itertools.groupby((run for run in block.runs if run.text), lambda run: bool(run.bold))
                bold = [plain("".join(run.text for run in group)).strip(" .,") for is_bold, group in runs if is_bold]
                blocks.append((plain(block.text), style if style.startswith("heading") else list(filter(None, bold))))
        footer = plain(" ".join(paragraph.text for paragraph in letter.sections[0].footer.paragraphs))
        return {"the footer": footer} | {f"block {number}": block for number, block in enumerate(blocks, 1)}


class Slide(NamedTuple):
    title: str
    points: Sequence[str] = ()
    notes: str = ""
    is_hidden: bool = False


@dataclass(frozen=True)
class Slides(Document):
    slides: Sequence[Slide]

    def write(self, path: Path) -> None:
        deck = pptx.Presentation()
        layout = deck.slide_layouts[1]
        # Otherwise Impress gives each new slide a placeholder for an object, which takes no text.
        layout.element.set("type", "tx")
        layout.placeholders[1].element.ph.set("type", "body")
        for slide in self.slides:
            made = deck.slides.add_slide(layout)
            made.shapes.title.text = slide.title
            made.placeholders[1].text = "\n".join(slide.points)
            if slide.notes:
                made.notes_slide.notes_text_frame.text = slide.notes
            if slide.is_hidden:
                made.element.set("show", "0")
        deck.save(path)

    def facts(self, path: Path) -> Facts:
        def lines(page) -> list[str]:
            shapes = sorted((shape for shape in page.shapes if shape.has_text_frame), key=lambda shape: shape.top or 0)
            found = (plain(line) for shape in shapes for line in shape.text_frame.text.splitlines())
            # Impress writes out the fields of a page's margin.
            return [line for line in found if line not in ("", "<number>", "<footer>", "<header>", "<date/time>")]

        return {
            f"slide {number}": {
                "text": lines(slide),
                "notes": lines(slide.notes_slide) if slide.has_notes_slide else [],
                "hidden": slide.element.get("show") in ("0", "false"),
            }
            for number, slide in enumerate(pptx.Presentation(path).slides, 1)
        }
