"""Values and text in LibreOffice's documents and dialogs. The saved file is the judge."""

from datetime import datetime

import docx
import openpyxl
import pptx

from tests.support import big_apps
from tests.support.waiting import until


def confirmed(bench, tool, **args):
    result = bench.call(tool, **args)
    assert result.outcome.status == "confirmed", result.text
    return result.text


def set_all(bench, values):
    for target, value in values.items():
        confirmed(bench, "set_value", target=target, value=value)


def await_text(bench, text):
    until(lambda: text in bench.call("read_screen").text, 60)


def save(bench, path):
    before = path.stat().st_mtime_ns
    assert "saved:" not in bench.desktop.press("ctrl+s").text
    await_text(bench, "Use ODF")
    bench.desktop.press("enter")
    until(lambda: path.stat().st_mtime_ns != before and bench.platform.windows.wait_idle(bench.windows()[0], 1), 60)


def test_writer_takes_text_in_one_paragraph_or_cell_and_leaves_the_rest(bench, tmp_path):
    document, path = docx.Document(), tmp_path / "report.docx"
    document.add_heading("Report", 1)
    document.add_paragraph("It rains in Bergen.")
    rows = [("Name", "City", "Age"), ("Ada", "", ""), ("Bob", "Oslo", "3")]
    for row, texts in zip(document.add_table(3, 3).rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    for text in ("Second", "Last"):
        document.add_paragraph(text, style="List Number")
    document.save(path)
    big_apps.office(bench, path)
    await_text(bench, '"Bob","Oslo","3"')  # The 3 is also a part of its cell's name, C3.
    heading = bench.desktop.find("Report").id

    assert 'the last now reads "36"' in confirmed(bench, "smart_type", target="B2", text="London\t36")
    bench.desktop.click("Table > Insert > Rows Below")
    set_all(bench, {"Oslo": "Lima", "C4": "41", "A3": "Eve", "A1": "Who", "Report": "Summary", "Last": "End"})
    assert bench.attempt("set_value", target="Bergen", value="Rome").code == "not_found"
    confirmed(bench, "smart_type", target="Second", text=" line\nThird line")
    assert bench.desktop.find("Summary").id == heading

    bench.desktop.click("Format > Paragraph")
    set_all(bench, {"Before text": '1"', "Line Spacing": "Double"})
    bench.desktop.click("OK")
    bench.desktop.click("File > Save As")
    bench.call("set_value", target="File name", value=str(path := tmp_path / "copy.docx"))
    await_text(bench, "Use ODF")
    bench.desktop.press("enter")
    until(lambda: "copy.docx" in bench.windows()[0].title)

    saved = docx.Document(path)
    assert [p.text for p in saved.paragraphs] == ["Summary", "It rains in Bergen.", "Second line", "Third line", "End"]
    assert [[cell.text for cell in row.cells] for row in saved.tables[0].rows] == [
        ["Who", "City", "Age"],
        ["Ada", "London", "36"],
        ["Eve", "", ""],
        ["Bob", "Lima", "41"],
    ]
    third = saved.paragraphs[3].paragraph_format
    assert (third.line_spacing, third.left_indent > 0) == (2, True)


def test_calc_holds_what_was_typed_or_the_headline_says_what_it_holds(bench, tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "prices.xlsx"
    for row in (("Item", "Price"), ("Pineapple", 3)):
        book.active.append(row)
    book.active["B2"].number_format = '"$"#,##0.00'
    book.active["F1"].number_format, book.active["F2"].number_format = "0%", "mm/dd/yy"
    book.create_sheet("Costs")
    book.save(path)
    big_apps.office(bench, path)
    await_text(bench, "Pineapple")

    confirmed(bench, "smart_click", target="A3")
    confirmed(bench, "smart_type", text="Pine\n")
    for text in ("00123", "1/2"):
        headline = bench.call("smart_type", text=f"{text}\n").text.partition("\n")[0]
        assert headline.startswith("changed") and f'for "{text}"' in headline
    set_all(bench, {"C2": "00123", "D2": "=B2*2", "B2": "1,250", "A1": "", "F1": "25%", "F2": "2031-02-03"})
    wrong = bench.attempt("set_value", target="E2", value="=1/0")
    assert (wrong.code, wrong.sent, "#DIV" in wrong.text) == ("failed", True, True), wrong.text
    assert "The formulas in E2 give an error" in bench.call("read_table").text
    for step in ("B4", "shift+left", "shift+down", "delete"):
        (bench.desktop.click if step == "B4" else bench.desktop.press)(step)
    assert [row[0] for row in bench.desktop.table().rows] == ["", "Pineapple", "Pine"]
    assert not [e for e in bench.desktop.elements() if e.name in ("A1", "A4", "A5") and e.value]

    bench.desktop.click("Data > Sort")
    set_all(bench, {"Sort Key 1 > Column": "B", "Sort Key 1 > Descending": "true"})
    bench.desktop.click("Cancel")
    set_all(bench, {"Costs!B200": "far away"})
    save(bench, path)

    sheet, costs = openpyxl.load_workbook(path).worksheets
    assert [sheet[cell].value for cell in ("A1", "A3", "B2", "C2", "D2")] == [None, "Pine", 1250, "00123", "=B2*2"]
    assert (sheet["F1"].value, sheet["F2"].value) == (0.25, datetime(2031, 2, 3))
    assert costs["B200"].value == "far away"


def test_calcs_name_box_is_not_taken_for_the_font_name(bench, tmp_path):
    big_apps.calc(bench, tmp_path)
    await_text(bench, "r29c5")
    bench.desktop.type("C7\n", into="Name Box", replace=True)
    until(lambda: (cell := bench.session.sight.look().focused) and (cell.name, cell.value) == ("C7", "r6c2"))


def test_impress_takes_a_title_by_its_text_and_lists_it_once(bench, tmp_path):
    big_apps.impress(bench, tmp_path, ["One", "Two"], table=["Net", "Tax"])
    await_text(bench, "Click to add Text")
    assert [e.name for e in bench.desktop.elements() if e.source == "ocr" and len(e.name) > 1] == []

    set_all(bench, {"One": "First things", "Click to add Text": "By Ada", "Tax": "Gross"})
    bench.desktop.click("Two")
    confirmed(bench, "smart_type", target="Two", text=" more")
    bench.desktop.click("View > Outline")
    bench.desktop.click("Two more")
    bench.desktop.press("ctrl+end")
    confirmed(bench, "smart_type", text="\nThree\n")
    bench.desktop.press("backspace")
    save(bench, tmp_path / "deck.pptx")

    slides = pptx.Presentation(tmp_path / "deck.pptx").slides
    texts = [[shape.text for shape in slide.shapes if getattr(shape, "text", "")] for slide in slides]
    assert [cell.text for cell in slides[0].shapes[-1].table.iter_cells()] == ["Net", "Gross"]
    assert texts == [["First things", "By Ada"], ["Two more"], ["Three"]]
