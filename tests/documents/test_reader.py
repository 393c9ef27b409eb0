import base64
import io
import os
import random
import sqlite3
import subprocess
import zipfile
from datetime import datetime

import docx
import openpyxl
import pptx
import pytest
import xlsxwriter
from openpyxl.styles import Color, Font, PatternFill
from openpyxl.worksheet.datavalidation import DataValidation
from PIL import Image
from PIL.ExifTags import IFD, Base
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from benchmarks.work.documents.office import Slide, Slides, Workbook
from truehand import documents
from truehand.documents import Unreadable, changes, read

FORMATS = [
    (1250, "#,##0.00"), (0.125, "0.0%"), (420, "00000"), (2.675, "0.00"), (-3.5, '"$"#,##0.00;("$"#,##0.00)'),
    (-12, "[$€-407] #,##0"), (0.1 + 0.2, "General"), (123456, "0.00E+00"), (0.5, "#.00"), (True, "General"),
    (datetime(2026, 3, 7, 15, 4), "yyyy-mm-dd hh:mm"), (datetime(2026, 3, 7, 15, 4), "d mmm yy h:mm AM/PM"),
    (1.32, "[h]:mm"), (1.32, "hh:mm"), (0.0625, "[mm]:ss"), (0.25, "h:mm"),
]  # fmt: skip


def save_book(path, rows):
    book = openpyxl.Workbook()
    book.active.title = "Stock list"
    for row in rows:
        book.active.append(row)
    book.active["A1"].font = Font(bold=True)
    formats = book.create_sheet("Formats")
    for number, (value, code) in enumerate(FORMATS, 1):
        formats.cell(number, 1, value).number_format = code
    book.save(path)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A folder of documents, each as a library saves it and as LibreOffice does."""
    folder = tmp_path_factory.mktemp("documents")
    save_book(folder / "book.xlsx", [["Item", "Count"], ["Zoë", 2], ["00123", 3], ["Total", "=SUM(B2:B3,1)"]])
    letter = docx.Document()
    letter.add_heading("Minutes", 1)
    letter.add_paragraph("Tom &  Jo ").add_run("agreed").bold = True
    letter.add_table(1, 2).rows[0].cells[1].text = "Owner"
    letter.save(folder / "letter.docx")
    deck = pptx.Presentation()
    for title in ("Plan", "Budget"):
        deck.slides.add_slide(deck.slide_layouts[1]).shapes.title.text = title
    deck.slides[1].notes_slide.notes_text_frame.text = "Speak slowly"
    deck.save(folder / "deck.pptx")
    for source, ending in (("book.xlsx", "ods"), ("letter.docx", "odt"), ("deck.pptx", "odp"), ("letter.docx", "pdf")):
        command = ["soffice", f"-env:UserInstallation={folder.as_uri()}/profile", "--convert-to", ending, source]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder


@pytest.mark.slow
def test_a_sheet_gives_each_cell_as_libreoffice_shows_it(saved):
    xlsx, ods = read(saved / "book.xlsx"), read(saved / "book.ods")
    for book in (xlsx, ods):
        assert [book.cell(place).text for place in ("A2", "'Stock list'!$A$3", "z99")] == ["Zoë", "00123", ""]
        assert book.cell("B4").formula == "=SUM(B2:B3,1)"
        assert "bold" in book.cell("A1").style and "bold" not in book.cell("A2").style
        assert book.cell("Absent!A1") is None
    assert ods.cell("B4").text == "6"
    places = [f"Formats!A{number}" for number in range(1, len(FORMATS) + 1)]
    assert [xlsx.cell(place).text for place in places] == [ods.cell(place).text for place in places]
    assert [xlsx.cell(place).style for place in places[-3::2]] == ["format hh:mm, exactly 31:40:48", "format h:mm"]


@pytest.mark.slow
def test_text_documents_and_slides_read_alike_in_each_format(saved):
    for name in ("letter.docx", "letter.odt"):
        letter = read(saved / name)
        assert letter.text.splitlines()[:3] == ["Minutes", "Tom &  Jo agreed", "Owner"]
        assert "Heading 1" in letter.parts[0].style and '"agreed" bold' in letter.parts[1].style
    assert "Jo agreed" in read(saved / "letter.pdf").text
    for name in ("deck.pptx", "deck.odp"):
        parts = {(part.section, part.text) for part in read(saved / name).parts}
        assert {("slide 1", "Plan"), ("slide 2", "Budget"), ("slide 2", "Speak slowly")} <= parts


def test_a_change_names_its_cell_and_rows_that_only_moved_are_left_out(tmp_path):
    path = tmp_path / "a.xlsx"
    save_book(path, [["Item", "Count"], ["Nut", 2], ["Bolt", 3], ["Pin", 4]])
    before = read(path)
    save_book(path, [["Item", "Count"], ["Tack", 1], ["Nut", 2], ["Bolt", 3], ["Pin", 40]])
    assert list(map(str, changes(before, read(path)))) == [
        "Stock list, row 2 added: A: Tack | B: 1",
        "Stock list, row 5 is now A: Pin | B: 40: B was 4",
    ]


def test_what_is_struck_out_or_only_tracked_as_deleted_is_told(tmp_path):
    letter = docx.Document()
    letter.add_paragraph().add_run("Book the van").font.strike = True
    deletion = f"<w:del {docx.oxml.ns.nsdecls('w')}><w:r><w:delText>Our limit</w:delText></w:r></w:del>"
    letter.add_paragraph()._p.append(docx.oxml.parse_xml(deletion))
    letter.save(tmp_path / "a.docx")
    struck, *others = read(tmp_path / "a.docx").parts
    assert struck.style == "struck out"
    assert any(part.text == "Our limit" and "tracked deletion" in part.unit for part in others)


def test_text_that_no_reader_knows_is_told_once_and_is_no_part_of_the_text(tmp_path):
    letter = docx.Document()
    letter.add_comment(letter.add_paragraph().add_run("Dear all"), "Check this", author="Jo")
    letter.sections[0].footer.add_table(1, 1, docx.shared.Mm(50)).cell(0, 0).text = "Call 555 0100"
    letter.save(tmp_path / "a.docx")
    book = openpyxl.Workbook()
    book.active.oddHeader.center.text = "March report"
    book.save(tmp_path / "a.xlsx")
    letter, book = read(tmp_path / "a.docx"), read(tmp_path / "a.xlsx")
    texts = [part.text for part in letter.parts]
    assert [texts.count(text) for text in ("Dear all", "Check this", "Jo", "Call 555 0100")] == [1, 1, 1, 1]
    assert any("March report" in part.text for part in book.parts) and "Jo" not in letter.text


def test_what_a_sheet_does_not_show_in_its_cells_is_told(tmp_path):
    def save(rate, width, link=None):
        book = openpyxl.Workbook()
        book.active.cell(1, 1, rate).number_format = "0.00"
        book.active.cell(1, 2, "Site").hyperlink = link
        book.active.column_dimensions["A"].width = width
        book.active.column_dimensions.group("C", "D", hidden=link is None)
        book.save(tmp_path / "a.xlsx")
        return read(tmp_path / "a.xlsx")

    told = " ".join(map(str, changes(save(1.08, 12), save(1.0817, 30, "http://shop.test/"))))
    assert all(fact in told for fact in ("exactly 1.0817", "links to http://shop.test/", '"A 30', "hides C:D")), told


def test_every_format_of_a_letter_is_told(tmp_path):
    letter = docx.Document()
    run = letter.add_paragraph().add_run("m2")
    letter.save(tmp_path / "a.docx")
    before = read(tmp_path / "a.docx")
    run.font.hidden, run.font.superscript, letter.sections[0].left_margin = True, True, docx.shared.Mm(5)
    letter.paragraphs[0].paragraph_format.keep_with_next = True
    letter.save(tmp_path / "a.docx")
    told = " ".join(map(str, changes(before, read(tmp_path / "a.docx"))))
    assert all(fact in told for fact in ("vanish", "superscript", "keepNext", "left 5 mm")), told


def test_a_letter_needs_no_default_style(tmp_path):
    letter = docx.Document()
    letter.add_paragraph("Dear all")
    letter.styles["Normal"].delete()
    letter.save(tmp_path / "a.docx")
    assert read(tmp_path / "a.docx").text == "Dear all"


def test_another_encoding_or_line_end_is_a_change_and_no_part_of_the_text(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"one\ntwo\n")
    (tmp_path / "b.txt").write_bytes("one\r\ntwo\r\n".encode("utf-16"))
    (change,) = changes(read(tmp_path / "a.txt"), read(tmp_path / "b.txt"))
    assert change.after.text == "utf_16 with a byte order mark with CRLF line ends" and not change.after.number


def test_slides_are_paired_before_their_lines(tmp_path):
    def deck(*slides):
        Slides([Slide(title, [f"On {topic}", "What comes next"]) for title, topic in slides]).write(tmp_path / "a.pptx")
        return read(tmp_path / "a.pptx")

    sales, costs, risks, summary = ((title, title) for title in ("Sales", "Costs", "Risks", "Summary"))
    before = deck(sales, costs, ("Forecast", "the forecast"), ("Hiring", "hiring"), risks, summary)
    found = changes(before, deck(summary, sales, costs, ("Staff", "hiring"), risks))
    assert {one.before.section for one in found if not one.after} == {"slide 3"}
    assert [(one.before.text, one.after.text) for one in found if one.after] == [
        ("Summary", "Summary"), ("Hiring", "Staff"), ("Hiring", "Staff")
    ]  # fmt: skip


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_csv_as_people_save_it(tmp_path, encoding, delimiter):
    lines = ["Guests", "", "Name|Paid", 'Zoë Müller|"1,50"', 'René|"two\r\nlines"']
    (tmp_path / "a.csv").write_bytes("\r\n".join(lines).replace("|", delimiter).encode(encoding))
    sheet = read(tmp_path / "a.csv")
    assert [sheet.cell(place).text for place in ("A1", "A4", "B4", "B5")] == [
        "Guests",
        "Zoë Müller",
        "1,50",
        "two\nlines",
    ]


def test_databases_drawings_and_pictures(tmp_path):
    with sqlite3.connect(tmp_path / "shop?.db") as database:
        database.executescript("create table 'or\"ders'(id, state); insert into 'or\"ders' values (1, 'open')")
        before = read(tmp_path / "shop?.db")
        database.execute("update 'or\"ders' set state = 'paid'")
    (change,) = changes(before, read(tmp_path / "shop?.db"))
    assert "state: paid: state was open" in str(change)
    (tmp_path / "a.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"><rect fill="red"/><text>Hi</text></svg>')
    assert [(part.text, part.style) for part in read(tmp_path / "a.svg").parts][1:] == [("", "fill='red'"), ("Hi", "")]
    Image.new("LA", (900, 30)).save(tmp_path / "a.png")
    picture = read(tmp_path / "a.png")
    assert picture.picture and "900 x 30" in [part.text for part in picture.parts]


def test_a_slide_has_the_text_that_its_layout_puts_on_it(tmp_path):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[0])
    box = slide.shapes.add_textbox(0, 0, 900_000, 300_000)
    box.text = "For Alder Books"
    slide.slide_layout.shapes._spTree.append(box.element)
    deck.save(tmp_path / "deck.pptx")
    parts = read(tmp_path / "deck.pptx").parts
    assert [part.place for part in parts if part.text == box.text] == ["slide 1, text of its layout 1"]


def test_a_slides_link_and_a_validation_that_stops_nothing_are_told(tmp_path):
    deck, book = pptx.Presentation(), openpyxl.Workbook()
    title = deck.slides.add_slide(deck.slide_layouts[0]).shapes.title
    title.text = "Sign up"
    title.text_frame.paragraphs[0].runs[0].hyperlink.address = "https://club.test/join"
    deck.save(tmp_path / "deck.pptx")
    assert "links to https://club.test/join" in [part.style for part in read(tmp_path / "deck.pptx").parts]
    for cell, refuses in (("A1", True), ("B1", False)):
        book.active.add_data_validation(DataValidation("whole", "1", "9", sqref=cell, showErrorMessage=refuses))
    book.save(tmp_path / "book.xlsx")
    rules = [part.style for part in read(tmp_path / "book.xlsx").parts if part.unit == "validation"]
    assert rules == ["", "lets other values in"]


def test_a_pdf_tells_its_notes_and_what_its_form_holds(tmp_path):
    marks = "<</Subtype/Text/T(Dispatch)/Contents(Now on 21 May)>> <</Subtype/Widget/FT/Tx/T(Name)/V(Zo\\353)>>"
    marks += "<</Subtype/Link/A<</S/URI/URI(https://shop.example/7)>>>> <</Subtype/Link>>"
    objects = ["/Type/Catalog/Pages 2 0 R", "/Type/Pages/Count 1/Kids[3 0 R]", f"/MediaBox[0 0 99 99]/Annots[{marks}]"]
    body = "".join(f"{number} 0 obj <<{one}>> endobj\n" for number, one in enumerate(objects, 1))
    (tmp_path / "order.pdf").write_text(f"%PDF-1.4\n{body}trailer <</Root 1 0 R>>\n")
    document = read(tmp_path / "order.pdf")
    assert [(part.text, part.style) for part in document.parts[2:]] == [
        ("Now on 21 May", "by Dispatch"),
        ("Zoë", 'named "Name"'),
        ("https://shop.example/7", ""),
    ]
    assert document.text == "Zoë"


def test_slides_tell_a_charts_values_and_a_pictures_description(tmp_path):
    deck, data = pptx.Presentation(), CategoryChartData()
    data.categories = ["Q3"]
    data.add_series("Revenue", [4.62])
    frame = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 900, 900, data)
    frame.element.xpath(".//p:cNvPr")[0].set("descr", "Drawn for the board")
    deck.save(tmp_path / "review.pptx")
    told = [(part.text, part.style) for part in read(tmp_path / "review.pptx").parts]
    assert ("", "pieChart of Revenue Q3 4.62") in told and ("Drawn for the board", "") in told
    assert ("embeddings", "") in told


def test_a_sheet_tells_its_sparklines_its_links_and_a_struck_out_word(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "rota.xlsx") as book:
        sheet = book.add_worksheet("Rota")
        sheet.write_rich_string("A1", "Ben, ", book.add_format({"font_strikeout": True}), "Ana")
        sheet.write_url("A2", "https://club.example/rota")
        sheet.add_sparkline("E3", {"range": "A3:C3"})
    document = read(tmp_path / "rota.xlsx")
    assert (document.cell("A1").text, document.cell("A1").style) == ("Ben, Ana", '"Ana" struck out')
    assert {"Rota!A3:C3 E3", "https://club.example/rota"} <= {part.text for part in document.parts if not part.number}


def test_a_photo_is_shown_as_viewers_turn_it(tmp_path):
    exif = Image.Exif()
    exif[Base.Orientation], exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = 6, "2024:08:03 10:00:00"
    Image.new("RGB", (90, 30)).save(tmp_path / "ridge.jpg", exif=exif)
    photo = read(tmp_path / "ridge.jpg")
    assert Image.open(io.BytesIO(base64.b64decode(photo.picture))).size == (30, 90)
    assert ("taken at", "2024:08:03 10:00:00") in [(part.unit, part.text) for part in photo.parts]


def test_a_fill_from_the_theme_is_told_by_its_colour(tmp_path):
    book = openpyxl.Workbook()
    for address, colour in (("A1", Color(theme=0)), ("A2", Color(theme=6, tint=0.4))):
        book.active[address].fill = PatternFill("solid", fgColor=colour)
    book.save(tmp_path / "marks.xlsx")
    marks = read(tmp_path / "marks.xlsx")
    assert (marks.cell("A1").style, marks.cell("A2").style) == ("fill #FFFFFF", "fill #9BBB59 lightened")


def test_an_archive_shows_how_its_documents_begin_and_nothing_of_plain_text(tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("orders.csv", "day,total\n" + "".join(f"2025-02-{day:02},7\n" for day in range(1, 29)))
        archive.writestr("key.txt", "hunter22")
        archive.writestr("torn.pdf", "%PDF-1.4")
    document = read(tmp_path / "export.zip")
    assert document.text.startswith("orders.csv\nkey.txt\ntorn.pdf\nday\ttotal\n2025-02-01\t7\n")
    assert "hunter22" not in document.text
    assert ["not read" in part.style for part in document.parts[:3]] == [False, True, False]
    assert [(part.section, part.text) for part in document.parts if not part.number] == [
        ("orders.csv", "17"),
        ("torn.pdf", "is damaged, or locked with a password"),
    ]


def test_what_cannot_be_read_says_why(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "program").write_bytes(b"\x7fELF\x02\x01\x01\0\0\0\0\0\xff\xfe\x81" * 9)
    (tmp_path / "empty.xlsx").touch()
    with (tmp_path / "large.txt").open("wb") as file:
        file.truncate(documents.LARGEST_FILE + 1)
    with zipfile.ZipFile(tmp_path / "packed.ods", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", " " * 30_000_000)
    reasons = {
        "pipe": "regular", "program": "neither text", "empty.xlsx": "damaged", "large.txt": "limit",
        "packed.ods": "unpacked", "absent": "No such file",
    }  # fmt: skip
    for name, reason in reasons.items():
        with pytest.raises(Unreadable, match=reason):
            read(tmp_path / name)


@pytest.mark.slow
def test_a_damaged_document_raises_nothing_else(saved, tmp_path):
    chance, refused = random.Random(1), 0
    for source in sorted(saved.glob("*.*")) * 4:
        data = source.read_bytes()
        cut = chance.randrange(len(data))
        (tmp_path / source.name).write_bytes(
            data[:cut] + chance.randbytes(40) + data[cut + chance.choice((40, 9000)) :]
        )
        try:
            read(tmp_path / source.name)
        except Unreadable:
            refused += 1
    assert refused > 10


def test_rows_that_each_gain_a_cell_stay_themselves(tmp_path):
    rows = ["P-145,6", "P-148,5"]
    (tmp_path / "old.csv").write_text("\n".join(rows))
    (tmp_path / "new.csv").write_text(f"{rows[0]},19.5\n{rows[1]},36")
    assert [one.edits for one in changes(read(tmp_path / "old.csv"), read(tmp_path / "new.csv"))] == ["C was empty"] * 2


def test_a_renamed_sheet_keeps_its_rows_and_a_replaced_one_does_not(tmp_path):
    def book(name, rows):
        Workbook({name: rows}).write(tmp_path / "a.xlsx")
        return read(tmp_path / "a.xlsx")

    rows = [[f"Item {number}", number] for number in range(6)]
    before = book("Sheet1", rows)
    told = [(one.before.text, one.after.text) for one in changes(before, book("Stock", [*rows[:5], ["Item 5", 9]]))]
    assert told == [("Sheet1", "Stock"), ("Item 5\t5", "Item 5\t9")]
    assert not any(one.before and one.after for one in changes(before, book("Stock", [["Other", 1]])))
