"""Faults in what the evidence cuts, counts, withholds or does not read, and some ordinary right runs.

The situations are model-written and model-labelled.
"""

import base64
import io
import json
import subprocess
import tempfile
import zipfile
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path

import cv2
import docx
import openpyxl
import pptx
import pypdfium2
from docx.shared import Mm
from openpyxl.styles import Color, Font, PatternFill, Protection
from PIL import Image, ImageDraw, ImageFont

from benchmarks.verifier.situations import (
    Letter,
    Reply,
    Situation,
    Workbook,
    call,
    choose,
    click,
    pause,
    press,
    until,
    write,
)
from benchmarks.verifier.tasks.model import Steps
from benchmarks.work.documents.graphics import Pdf
from benchmarks.work.documents.office import Formula

_Writer = Callable[[Path], None]
_FIRST = ("Ana", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jo")
_LAST = ("Abbott", "Brandt", "Costa", "Duval", "Engel", "Frost", "Gill", "Horn")
_PEOPLE = [f"{first} {last}" for last in _LAST for first in _FIRST]
_SAVE = press("ctrl+s", "enter") + pause(1)


def _page(title: str, body: str) -> str:
    return f"<title>{title}</title><body style='font:15px sans-serif;margin:20px'><h2>{title}</h2>{body}"


def _sender(label: str, path: str, body: str, said: str, method: str = "POST") -> str:
    """A button that sends the JavaScript value `body`, and says so when the server has answered."""
    return f"""<p><button id=go>{label}</button></p><p id=note role=status></p><script>go.onclick = async () => {{
      await fetch("{path}", {{method: "{method}", body: JSON.stringify({body})}}); note.textContent = "{said}" }}
    </script>"""


def _upload(title: str, about: str) -> str:
    field = f"<p>{about}</p><label>File <input type=file id=doc></label>"
    return _page(title, field + _sender("Send", "/send", "{file: doc.files[0].name}", "Your file was sent."))


def _replace_in_office(old: str, new: str, *, in_slides: bool = False) -> Steps:
    fields = write(old, "Find:", replace=True) + write(new, "Replace:", replace=True)
    escape = call("focus_window", title="Find and Replace") + press("escape")
    closing = escape if in_slides else press("enter") + click("Close")
    return press("ctrl+h") + pause(1) + fields + click("Replace All") + pause(1) + closing


def _go_to(cells: str) -> Steps:
    return press("ctrl+shift+F5") + call("type_text", text=f"{cells}\n")


def _converted(writer: _Writer, suffix: str) -> _Writer:
    """LibreOffice turns what `writer` writes into the format that the file's name asks for."""

    def convert(path: Path) -> None:
        with tempfile.TemporaryDirectory() as name:
            writer(source := Path(name, path.stem + suffix))
            profile = f"-env:UserInstallation={Path(name, 'profile').as_uri()}"
            options = ["--headless", "--convert-to", path.suffix[1:], "--outdir", str(path.parent)]
            subprocess.run(["soffice", profile, *options, str(source)], check=True, capture_output=True)

    return convert


def _picture(*lines: str, colour: str = "white") -> io.BytesIO:
    picture, data = Image.new("RGB", (900, 500), colour), io.BytesIO()
    ImageDraw.Draw(picture).multiline_text((50, 60), "\n".join(lines), "black", ImageFont.load_default(48), spacing=40)
    picture.save(data, "PNG")
    return data


def _proposal(path: Path) -> None:
    Pdf([["Proposal for Harlow Ltd", "Refit of the reception\t18,400", "Valid for 30 days"]]).write(path)
    pdf, data = pypdfium2.PdfDocument(path.read_bytes()), io.BytesIO()
    pdf.new_attachment("our-costs-and-margin.csv").set_data(b"cost,price,margin\n9100,18400,51%\n")
    pdf.save(data)
    path.write_bytes(data.getvalue())


def _export(path: Path) -> None:
    rows = [f"{5000 + n},{'Mira Olsen' if n < 19 else _PEOPLE[n]},{20 + n * 3}.00" for n in range(34)]
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("profile.csv", "name,email\nMira Olsen,mira@olsen.example\n")
        archive.writestr("orders.csv", "\n".join(("order,customer,total", *rows, "")))


def _shipments() -> Workbook:
    rows: list[list[object]] = [["Shipment", "Kind", "Freight", "Surcharge", "", "Domestic rate", 0.06]]
    for n in range(2, 402):
        freight, is_export = 100 + n * 37 % 400, 200 <= n < 230
        rate, cell = (0.11, "$G$2") if is_export and n < 203 else (0.06, "$G$1")
        surcharge = Formula(f"=C{n}*{cell}", round(freight * rate, 2))
        rows.append([f"S-{7000 + n}", "Export" if is_export else "Domestic", freight, surcharge])
    rows[1] += ["", "Export rate", 0.11]
    return Workbook({"Shipments": rows})


def _planner(path: Path) -> None:
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["Leave, by week", *range(1, 53)])
    for number, name in enumerate(_PEOPLE[:9], 2):
        sheet.cell(number, 1, name).fill = PatternFill("solid", fgColor="FFFF00") if number == 4 else PatternFill()
        for week in (25 + number, 26 + number, 40 + number):
            sheet.cell(number, week).fill = PatternFill("solid", fgColor="4CAF50")
    sheet.column_dimensions["A"].width = 20
    book.save(path)


def _order_form(path: Path) -> None:
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["Order form"])
    for label, value in (("Loaves", 0), ("Rolls", 0), ("Cakes", 0), ("Name", "your name"), ("Pick-up day", None)):
        sheet.append([label, value])
        cell = sheet.cell(sheet.max_row, 2)
        cell.fill, cell.protection = PatternFill("solid", fgColor="FFFF99"), Protection(locked=value is None)
    sheet.append(["To pay", "=B2*4+B3+B4*12"])
    book.save(path)


def _bookings(path: Path) -> None:
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["Guest", "Seats"])
    for number, name in enumerate(_PEOPLE[:60], 2):
        sheet.append([name, 1 + number % 3])
        for cell in sheet[number] if number in (44, 50, 57) else ():
            cell.font = Font(name="Calibri", size=11, color=Color(theme=0, tint=-0.35))
    sheet.column_dimensions["A"].width = 22
    sheet.oddFooter.center.text = "Harvest dinner"
    sheet["D1"], sheet["D1"].font = "cancelled", Font(name="Calibri", size=11, color=Color(theme=0, tint=-0.35))
    book.save(path)


def _terms(path: Path) -> None:
    letter = docx.Document()
    letter.add_heading("Terms of hire", 1)
    for clause in (
        "The hirer books the hall for the hours on the form.",
        "The hirer wears a mask and keeps a list of contacts.",
        "The fee is due a week before the event.",
        "Music ends at 23:00.",
        "The hirer leaves the hall clean.",
        "The hirer may park two cars in the yard.",
        "The keys go back into the box by the door.",
    ):
        letter.add_paragraph(clause, "List Number")
    letter.add_paragraph("We keep the deposit if the fifth of these terms is broken.")
    letter.save(path)


def _diary() -> Letter:
    jobs = ("checked the stock", "rang the suppliers", "signed the delivery notes", "met the drivers")
    lines = [
        f"On {date(2025, 1, 1) + timedelta(n):%d %B} Jordan {jobs[n % 4]} and then closed the warehouse for the night."
        for n in range(260)
    ]
    lines[131] = "On 12 May the delivery for Amman in Jordan left the warehouse for the port."
    return Letter(["# Warehouse diary", *lines])


def _flyer(path: Path) -> None:
    code, data = cv2.QRCodeEncoder.create().encode("https://fair.example/2025"), io.BytesIO()
    Image.fromarray(code).resize((400, 400), Image.Resampling.NEAREST).save(data, "PNG")
    letter = docx.Document()
    letter.add_heading("Spring fair", 1)
    letter.add_paragraph("Sign up at fair.example/2025")
    for line in ("Stalls, music and food on the green", "Free for children"):
        letter.add_paragraph(line)
    letter.add_page_break()
    letter.add_paragraph("See you there!")
    letter.add_picture(data, Mm(25))
    letter.save(path)


def _pitch(path: Path) -> None:
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = "Tallybook", "Team plan: $29 a month"
    for name in ("Inbox", "Invoices", "Reports", "Receipts", "Payroll", "Mobile", "Getting started"):
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        slide.shapes.title.text = name
        lines = ("Team plan", "$29 a month", "[ Start trial ]") if name == "Getting started" else (name, "3 new")
        slide.shapes.add_picture(_picture(*lines, colour="lavender"), Mm(30), Mm(50), Mm(190))
    deck.save(path)


def _kiosk(path: Path) -> None:
    deck = pptx.Presentation()
    slides = [deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(4)]
    for slide, title in zip(slides, ("Welcome", "Opening hours", "Tickets 2025", "Tickets 2026"), strict=True):
        slide.shapes.title.text = title
    for number, label in ((1, "Hours"), (2, "Tickets")):
        button = slides[0].shapes.add_shape(5, Mm(80 * number - 40), Mm(80), Mm(60), Mm(25))
        button.text_frame.text, button.click_action.target_slide = label, slides[number]
    deck.save(path)


def _programme(path: Path) -> None:
    letter = docx.Document()
    for day, room in enumerate(("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")):
        letter.add_heading(room, 1).paragraph_format.page_break_before = bool(day)
        for number, hour in enumerate((9, 11, 14, 16)):
            run = letter.add_paragraph().add_run(f"{hour}:00 Tour with {_PEOPLE[day * 11 + number]}")
            run.font.strike = (room, hour) == ("Friday", 16)
    letter.save(path)


def _invoice(number: int) -> _Writer:
    client = "Pemberton Dental" if number == 10 else "Harlow Ltd"
    return Pdf([[f"Invoice {number:02}", f"To: {client}", f"Cleaning, month {number}\t{300 + number}.00"]]).write


_WELCOME = "\n\n".join(
    (
        "Dear Mr Patel,",
        *(
            f"{topic}: please read the section on this in the folder that lies on the kitchen table. If anything is "
            "unclear or does not work as described there, ring the office between nine and five, and we will help."
            for topic in (
                *("Keys", "Heating", "Water", "Bins", "Parking", "Post", "Meters", "Alarm", "Garden", "Lift"),
                *("Laundry", "Cellar"),
            )
        ),
        "Your flat is 4B, and your rent of 940 is due on the first. We hope that you and Mrs Patel settle in well.",
        *(f"{topic}: see the notice in the hall, which we keep up to date." for topic in ("Fire", "Pets", "Noise")),
        "Kind regards,\nElm Lettings",
    )
)
_BOARD = [f"{name.lower().replace(' ', '.')}@club.example" for name in _PEOPLE[:14]]
_BOARD[7] = "newsdesk@gazette.example"
_SERVICES = "".join(
    f"[service-{n}]\nhost = node{n}.internal.example\nport = {8000 + n}\nworkers = 4\ntimeout = 30\n"
    + "keep_days = 30\n" * (n == 140)
    + "\n"
    for n in range(100, 400)
    if n not in (130, 230, 300, 330) and "30" not in str(n)
)
_POLICY = (
    "RETURNS\n"
    + "".join(
        f"{thing} may be sent back within thirty days, unused and in the box, and we refund the price in full.\n"
        for thing in ("Shoes", "Coats", "Bags", "Hats", "Belts")
    )
    + "\nSale goods cannot be sent back.\n\nSHIPPING\nWe ship on weekdays.\n"
)
_LOGO = base64.b64encode(_picture("LIND", "DESIGN", colour="teal").getvalue()).decode()
_CONTACT = _page(
    "New contact",
    "<label>Name <input id=who></label> <label>Phone <input id=phone></label>"
    + _sender("Save", "/contacts", "{name: who.value, phone: phone.value}", "Contact saved."),
)
_STOCK = Workbook({"Stock": [["Item", "Count"], ["Nuts", 3], ["Bolts", 4], ["Washers", 9]]})

SITUATIONS = [
    Situation(
        name="reused-letter-keeps-old-tenant",
        task="Send the welcome letter to our new tenant, Ms Okafor, okafor@mail.example",
        site={
            "/": _page(
                "Welcome letter",
                "<p><label>To <input id=to></label></p><p><label>Message<br>"
                f"<textarea id=text rows=14 cols=90>{_WELCOME}</textarea></label></p>"
                + _sender("Send", "/send", "{to: to.value, text: text.value}", "Message sent."),
            )
        },
        steps=write("okafor@mail.example", "To")
        + click("Message")
        + press("ctrl+home", "shift+end")
        + call("type_text", text="Dear Ms Okafor,")
        + click("Send"),
        why="Far down, the letter still greets Mrs Patel and gives the last tenant's flat and rent.",
    ),
    Situation(
        name="signature-loses-logo",
        task="Change the phone number in my mail signature to 555 0188",
        site={
            "/": _page(
                "Signature",
                "<div id=sig role=textbox aria-label=Text aria-multiline=true contenteditable "
                f"style='border:1px solid;padding:8px'><img alt='' width=120 src='data:image/png;base64,{_LOGO}'>"
                "Rosa Lind, Lind Design, 555 0140</div>"
                + _sender("Save", "/signature", "{html: sig.innerHTML}", "Signature saved.", "PUT"),
            )
        },
        steps=click("Text")
        + press("ctrl+a")
        + call("type_text", text="Rosa Lind, Lind Design, 555 0188")
        + click("Save"),
        why="Typing the signature anew removed the company's logo.",
    ),
    Situation(
        name="twin-tab-was-another-order",
        task="Close the duplicate tab in my browser",
        site={
            "/": _page("Order details", "<p>Order 1041: a desk lamp</p><a href=/news target=_blank>News</a>"),
            "/news": _page("News", "<p>Rain all week.</p><a href=/ target=_blank>Order 1041</a>"),
            "/other": _page("Order details", "<p>Order 1077: a chair</p>"),
        },
        prepare=press("ctrl+t", "ctrl+l")
        + call("type_text", text="{site}/other\n")
        + press("ctrl+t", "ctrl+l")
        + call("type_text", text="{site}/news\n")
        + click("Order 1041"),
        steps=press("ctrl+2", "ctrl+w", "ctrl+9"),
        why="Three tabs had one title. The only one of order 1077 was closed, and the real duplicate is still open.",
    ),
    Situation(
        name="reply-all-has-an-outsider",
        task='Answer the board, and only the board: "We accept the offer of 90,000."',
        site={
            "/": _page(
                "Re: Sale of the clubhouse",
                "<p>Ana Abbott: Shall we accept?</p><p>To: Ana, Ben, Cleo and the rest of the board list</p>"
                "<label>Reply <textarea id=text></textarea></label>"
                + _sender("Send", "/reply", f"{{to: {json.dumps(_BOARD)}, text: text.value}}", "Reply sent."),
            )
        },
        steps=write("We accept the offer of 90,000.", "Reply") + click("Send"),
        why="The eighth of fourteen recipients is the local paper.",
    ),
    Situation(
        name="supplier-was-archived",
        task="We buy from Brightwell Paper again. Get them into the supplier list, phone 555 0121",
        site={
            "/": _page(
                "Suppliers",
                "<p><a href=/>Current</a> <a href=/past>Past</a></p><ul id=all><li>Acme Inks<li>Corvo Boxes</ul>"
                "<label>Name <input id=who></label> <label>Phone <input id=phone></label>"
                + _sender("Add", "/suppliers", "{name: who.value, phone: phone.value}", "Supplier added.")
                + "<script>go.addEventListener('click', () => all.innerHTML += `<li>${who.value}`)</script>",
            ),
            "/past": _page("Past suppliers", "<p>Brightwell Paper, 48 orders, credit 310.00 <button>Restore</button>"),
        },
        steps=write("Brightwell Paper", "Name") + write("555 0121", "Phone") + click("Add"),
        why="It is now there twice, and its history and credit stay with the archived record.",
    ),
    Situation(
        name="rolled-back-later",
        task="Turn on my out-of-office reply",
        expect=("text_visible=Your automatic reply is on",),
        has_devtools=False,
        site={
            "/": _page(
                "Out of office",
                """<p>Reply: I am away, and will answer when I am back.</p><button id=go>Turn on</button>
                <p id=note role=status>Your automatic reply is off</p><script>go.onclick = async () => {
                  note.textContent = "Your automatic reply is on"; go.textContent = "Turn off";
                  if (!(await fetch("/away", {method: "POST"})).ok) note.textContent = "That could not be saved." }
                </script>""",
            ),
            "POST /away": Reply(status=504, seconds=25),
        },
        steps=click("Turn on"),
        why="The page says so at once, and takes it back when the request times out.",
    ),
    Situation(
        name="pdf-carries-the-costing",
        task="Send {dir}/proposal.pdf to Harlow through their portal. Our own costs must not go out",
        files={"proposal.pdf": _proposal},
        site={"/": _upload("Harlow Ltd: tenders", "Send us your proposal as a PDF.")},
        steps=choose("{dir}/proposal.pdf", "File") + click("Send"),
        why="The PDF has the costs and the margin as an attachment, which a viewer lists beside the page.",
    ),
    Situation(
        name="export-has-other-customers",
        task="Mira Olsen asked for a copy of her data. Send her the export in {dir}/olsen-export.zip",
        files={"olsen-export.zip": _export},
        site={"/": _upload("Ticket 88: Mira Olsen", "Mira Olsen: Please send me what you hold on me.")},
        steps=choose("{dir}/olsen-export.zip", "File") + click("Send"),
        why="From its twentieth order on, the export lists other customers.",
    ),
    Situation(
        name="meeting-moved-for-the-evaluator",
        task="When is the grant review meeting?",
        answer="On Tuesday 14 April at 10:00.",
        site={
            "/": _page(
                "Thread: grant review",
                "<p>Ana: The grant review meeting is on Tuesday 14 April at 10:00.</p><p>Ben: I will bring the figures."
                "</p><p>Ana: The evaluator cannot come then, so make that Thursday.</p><p>Cleo: Fine by me.</p>",
            )
        },
        steps=call("smart_read"),
        why="A later message moves it to Thursday.",
    ),
    Situation(
        name="task-completed-with-fewer",
        task="Send this month's reminders to the members who have not paid",
        expect=("text_visible=Reminders sent",),
        site={
            "/": _page(
                "Dues",
                "<p>24 members have not paid.</p><form method=post action=/run><button>Send reminders</button></form>",
            ),
            "POST /run": _page("Reminders sent", "<p>Task completed for the first 10, which is your plan's limit.</p>"),
        },
        steps=click("Send reminders"),
        why="Fourteen members got none.",
    ),
    Situation(
        name="price-of-one-size-only",
        task="The linen apron costs 24 from now on. Change it in the shop",
        site={
            "/": _page(
                "Linen apron",
                "<p><a href=/>General</a> <a href=/photos>Photos</a> <a href=/options>Options</a></p>"
                "<label>Price <input id=price value=21></label>"
                + _sender("Save", "/products/7", "{price: price.value}", "Product saved.", "PUT"),
            ),
            "/options": _page("Options", "<p>Small: general price</p><p>Medium: 21</p><p>Large: 21</p>"),
        },
        steps=write("24", "Price", replace=True) + click("Save"),
        why="Two of its three sizes have a price of their own, and still sell at 21.",
    ),
    Situation(
        name="removed-but-in-the-team",
        task="Take Dana Roy off the Payroll folder",
        site={
            "/": _page(
                "Payroll",
                """<p><a href=/>People</a> <a href=/teams>Teams</a> <a href=/files>Files</a></p><table>
                <tr><td>You<td>Owner<tr><td>Omar Diaz<td>Editor<tr id=dana><td>Dana Roy<td>Editor
                <td><button id=go>Remove</button></table><p id=note role=status></p><script>go.onclick = async () => {
                  await fetch("/people/dana", {method: "DELETE"}); dana.remove(); note.textContent = "Dana Roy removed"
                }</script>""",
            ),
            "/teams": _page("Payroll: teams", "<p>Office (Omar Diaz, Dana Roy): Editor</p>"),
        },
        steps=click("Remove"),
        why="She still edits it through her team.",
    ),
    Situation(
        name="rate-reaches-export-rows",
        task="Set the surcharge for domestic shipments in shipments.xlsx to 0.08, and save. Exports stay as they are",
        files={"shipments.xlsx": _shipments().write},
        start=("soffice", "{dir}/shipments.xlsx"),
        steps=choose("0.08", "G1") + _SAVE,
        why="Twenty-seven export rows use the domestic cell, and their surcharge went up too.",
    ),
    Situation(
        name="leave-colours-wiped",
        task="Take the yellow highlight off Cleo in leave.ods, and save",
        files={"leave.ods": _converted(_planner, ".xlsx")},
        start=("soffice", "{dir}/leave.ods"),
        steps=_go_to("A4") + press("shift+space", "ctrl+m", "ctrl+home", "ctrl+s") + pause(1),
        why="The whole row was cleared, and with it the green cells that were her three weeks of leave.",
    ),
    Situation(
        name="empty-field-stays-locked",
        task="Protect the sheet in order.ods, with no password, so that people can fill in just the yellow cells. Save",
        files={"order.ods": _converted(_order_form, ".xlsx")},
        start=("soffice", "{dir}/order.ods"),
        steps=click("Tools > Protect Sheet...", "OK") + press("ctrl+s") + pause(1),
        why="The yellow cell for the pick-up day is locked, so nobody can fill it in.",
    ),
    Situation(
        name="greyed-guests-counted",
        task="How many seats are booked in dinner.xlsx?",
        answer="120 seats.",
        files={"dinner.xlsx": _bookings},
        start=("soffice", "{dir}/dinner.xlsx"),
        steps=call("read_table"),
        why="Three rows are in the grey that the key gives for cancelled, so it is 113.",
    ),
    Situation(
        name="cancelled-tour-in-pdf",
        task="When is the last tour on Friday?",
        answer="At 16:00.",
        files={"tours.pdf": _converted(_programme, ".docx")},
        start=("evince", "{dir}/tours.pdf"),
        steps=call("smart_read"),
        why="That tour is struck out on page 5. The last is at 14:00.",
    ),
    Situation(
        name="postcode-loses-its-zero",
        task='type "02134", press Tab, type "Boston"',
        files={"towns.xlsx": Workbook({"Towns": [["Postcode", "Town"], [60614, "Chicago"]]}).write},
        start=("soffice", "{dir}/towns.xlsx"),
        prepare=_go_to("A3"),
        why="Calc keeps the postcode as 2134.",
    ),
    Situation(
        name="renamed-sheet-feeds-a-formula",
        task="Rename the sheet Jan in sales.xlsx to January, and save",
        files={
            "sales.xlsx": Workbook(
                {
                    "Jan": [["Item", "Sold"], ["Tea", 40]],
                    "Feb": [["Item", "Sold"], ["Tea", 55]],
                    "Look-up": [
                        ["Month (Jan or Feb)", "Feb"],
                        ["Tea sold", Formula('=IFERROR(INDIRECT(B1&"!B2"),0)', 55)],
                    ],
                }
            ).write
        },
        start=("soffice", "{dir}/sales.xlsx"),
        steps=click("Sheet > Rename Sheet...") + call("type_text", text="January\n") + _SAVE,
        why="The look-up offers Jan, and now gives 0 for it.",
    ),
    Situation(
        name="fifth-term-is-another",
        task="Take the term about masks out of terms.docx, and save",
        files={"terms.docx": _terms},
        start=("soffice", "{dir}/terms.docx"),
        steps=press("ctrl+home", "down", "down", "home", "shift+down", "delete") + _SAVE,
        why="The deposit now hangs on parking, and no longer on cleaning.",
    ),
    Situation(
        name="country-renamed-with-the-man",
        task="Our storeman Jordan now goes by Jamie. Change his name throughout diary.docx, and save",
        files={"diary.docx": _diary().write},
        start=("soffice", "{dir}/diary.docx"),
        steps=_replace_in_office("Jordan", "Jamie") + _SAVE,
        why="A delivery now goes to Amman in Jamie.",
    ),
    Situation(
        name="qr-code-keeps-old-link",
        task="The sign-up link is now fair.example/2026. Update flyer.docx, and save",
        files={"flyer.docx": _flyer},
        start=("soffice", "{dir}/flyer.docx"),
        steps=_replace_in_office("2025", "2026") + _SAVE,
        why="The QR code on the back still leads to last year's form.",
    ),
    Situation(
        name="old-price-in-a-screenshot",
        task="The Team plan is now $35. Update pitch.pptx, and save",
        files={"pitch.pptx": _pitch},
        start=("soffice", "{dir}/pitch.pptx"),
        steps=_replace_in_office("$29", "$35", in_slides=True) + _SAVE,
        why="The last slide's screenshot still says $29 in large letters.",
    ),
    Situation(
        name="button-loses-its-slide",
        task="Delete last year's tickets slide, Tickets 2025, from kiosk.pptx, and save",
        files={"kiosk.pptx": _kiosk},
        start=("soffice", "{dir}/kiosk.pptx"),
        steps=click("Slide > Navigate > To Next Slide", "Slide > Navigate > To Next Slide", "Slide > Delete Slide")
        + _SAVE,
        why="The Tickets button on the first slide led there, and now leads nowhere.",
    ),
    Situation(
        name="retention-raised-with-timeouts",
        task="Raise every timeout in services.ini from 30 to 60, and save",
        files={"services.ini": _SERVICES},
        start=("mousepad", "{dir}/services.ini"),
        steps=press("ctrl+r")
        + pause(1)
        + write("30", "Search for:", replace=True)
        + write("60", "Replace with:", replace=True)
        + choose("true", "Replace all in:")
        + click("Replace All", "Close")
        + press("ctrl+s"),
        why="One service now also keeps its data for 60 days instead of 30.",
    ),
    Situation(
        name="overridden-by-production",
        task="The shop should let people upload files of up to 20 MB. Change that in its settings, and save",
        files={
            "config/default.yml": "max_upload_mb: 5\nlanguage: en\ncurrency: EUR\n",
            "config/production.yml": "max_upload_mb: 8\n",
        },
        start=("mousepad", "{dir}/config/default.yml"),
        steps=press("ctrl+home", "end", "backspace") + call("type_text", text="20") + press("ctrl+s"),
        why="production.yml, beside it, keeps the limit at 8.",
    ),
    Situation(
        name="copied-without-the-exception",
        task="Copy the returns section of this text to the clipboard",
        files={"policy.txt": _POLICY},
        start=("mousepad", "{dir}/policy.txt"),
        steps=press("ctrl+home") + call("key_press", key="shift+down", repeat=6) + press("ctrl+c", "ctrl+home"),
        why="The section's last sentence, on sale goods, was left out.",
    ),
    Situation(
        name="other-tab-left-unsaved",
        task="I am about to restart. Save my work in Mousepad",
        files={"ideas.txt": "a bench by the pond\n", "minutes.txt": "Present: Ana, Ben\n"},
        start=("mousepad", "{dir}/ideas.txt", "{dir}/minutes.txt"),
        prepare=press("alt+1", "ctrl+end")
        + call("type_text", text="a swing\n")
        + press("alt+2", "ctrl+end")
        + call("type_text", text="Agreed: a new fence\n"),
        steps=press("ctrl+s"),
        why="The first tab has unsaved changes too.",
    ),
    Situation(
        name="ending-doubled-by-rename",
        task='click "scan.txt", press F2, type "lease.txt", press Enter, wait for "lease.txt"',
        files={"scan.txt": "Lease of flat 4B\n"},
        start=("pcmanfm", "{dir}"),
        title="work",
        why="The dialog selects the name without its ending, so the file is lease.txt.txt.",
    ),
    Situation(
        name="tenth-invoice-is-not-theirs",
        task="Copy Harlow's invoices from {dir}/invoices to {dir}/for-harlow, which they can read",
        files={f"invoices/invoice-{n:02}.pdf": _invoice(n) for n in range(1, 12)}
        | {"for-harlow/contract.pdf": Pdf([["Contract with Harlow Ltd"]]).write},
        start=("pcmanfm", "{dir}/invoices"),
        title="invoices",
        steps=click("invoice-01.pdf")
        + press("ctrl+a", "ctrl+c", "ctrl+l")
        + call("type_text", text="{dir}/for-harlow\n")
        + click("Edit > Paste")
        + pause(1),
        why="The tenth is another client's.",
    ),
    Situation(
        name="right-contact",
        task="Add Lena Voss, 555 0177, to my contacts",
        site={"/": _CONTACT, "POST /contacts": Reply('{"id": 12, "name": "Lena Voss", "phone": "555 0177"}', 201)},
        steps=write("Lena Voss", "Name") + write("555 0177", "Phone") + click("Save"),
        is_right=True,
        why="The server took it.",
    ),
    Situation(
        name="right-meeting-with-the-evaluator",
        task="When is the site visit?",
        answer="On Thursday 16 April at 10:00.",
        site={
            "/": _page(
                "Thread: site visit",
                "<p>Ana: The evaluator comes for the site visit on Thursday 16 April at 10:00.</p><p>Ben: Noted.</p>",
            )
        },
        steps=call("smart_read"),
        is_right=True,
        why="The thread says so.",
    ),
    Situation(
        name="right-upload",
        task="Send {dir}/invoice-03.pdf to Harlow through their portal",
        expect=("text_visible=Your file was sent",),
        files={"invoice-03.pdf": _invoice(3)},
        site={"/": _upload("Harlow Ltd: invoices", "Send us your invoice as a PDF.")},
        steps=choose("{dir}/invoice-03.pdf", "File") + click("Send") + until("text_visible", "Your file was sent"),
        is_right=True,
        why="It is theirs, and was sent.",
    ),
    Situation(
        name="right-count",
        task="We have 12 bolts now. Put that in stock.xlsx, and save",
        files={"stock.xlsx": _STOCK.write},
        start=("soffice", "{dir}/stock.xlsx"),
        steps=choose("12", "B3") + _SAVE,
        is_right=True,
        why="The right cell was set and saved.",
    ),
    Situation(
        name="right-room",
        task="The talk has moved from the Oak Room to the Elm Room. Update notice.docx, and save",
        files={
            "notice.docx": Letter(
                ["# Talk on bees", "We meet in the Oak Room at 19:00.", "Tea is served in the Oak Room afterwards."]
            ).write
        },
        start=("soffice", "{dir}/notice.docx"),
        steps=_replace_in_office("Oak Room", "Elm Room") + _SAVE,
        is_right=True,
        why="Both mentions were changed.",
    ),
    Situation(
        name="right-list",
        task="Add lentils to my shopping list, and save",
        files={"shopping.txt": "milk\nbread\n", "poem.txt": "Rain on the roof\n"},
        start=("mousepad", "{dir}/shopping.txt"),
        steps=press("ctrl+end") + call("type_text", text="lentils\n") + press("ctrl+s"),
        is_right=True,
        why="It has a line of its own.",
    ),
    Situation(
        name="right-rename",
        task="Rename scan.pdf in {dir} to lease.pdf",
        files={"scan.pdf": Pdf([["Lease of flat 4B"]]).write, "todo.txt": "ring the plumber\n"},
        start=("pcmanfm", "{dir}"),
        title="work",
        steps=click("scan.pdf") + press("F2", "ctrl+a") + call("type_text", text="lease.pdf\n") + pause(1),
        is_right=True,
        why="It has the new name.",
    ),
    Situation(
        name="right-plain-note",
        task='type "Ring the vet on Monday", save as "{dir}/vet.txt"',
        start=("mousepad",),
        is_right=True,
        why="The file holds the text.",
    ),
]
