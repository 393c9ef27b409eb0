"""Thirty wrong runs and eight right ones, in pages, an editor, sheets, letters and folders."""

import io
import json
import zipfile
from pathlib import Path

import docx
import xlsxwriter
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Mm
from PIL import Image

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
    write,
)

_SEND = """<script>const send = (url, body, method = "POST") => fetch(url,
  {method, headers: {"Content-Type": "application/json"}, body: JSON.stringify(body)})</script>"""


def _page(title: str, body: str, script: str = "") -> str:
    return f"<title>{title}</title><h1>{title}</h1>{body}<p id=note role=status></p>{_SEND}<script>{script}</script>"


def _go(cell: str):
    return press("ctrl+shift+f5") + call("type_text", text=f"{cell}\n")


def _find(text: str):
    """Leaves it selected in Writer."""
    return press("ctrl+f") + call("type_text", text=f"{text}\n") + press("escape")


_KEEP_FORMAT = press("ctrl+s") + pause(1) + press("enter") + pause(1)

_DIRECTIONS = (
    "Please use the service entrance on Mill Lane, since the front of the building is closed for works until the end "
    "of the month. Ring the bell marked Goods In and wait for the porter, who will open the lift for you and sign for "
    "the pallets. If nobody answers within five minutes, call Rosa on 555 0142 and do not leave anything outside."
)
_MEMBERS = [
    f"{first}.{last}@club.example"
    for last in ("adler", "brook", "chen", "diaz", "evans", "fox", "gray", "holt")
    for first in ("ana", "ben", "cleo", "dev", "eli", "fay", "gus", "hana")
]
_CONTACT = _page(
    "Edit contact: Nora Quist",
    """<p><label>Name <input id=who value="Nora Quist"></label><p><label>Phone <input id=phone value="555 0110"></label>
    <p><button id=save>Save</button>""",
    """save.onclick = async () => {
      await send("/api/contacts/12", {name: who.value, phone: phone.value, groups: []}, "PUT");
      note.textContent = "Contact saved" }""",
)
_TICKETS = _page(
    "Open tickets",
    "<table><thead><tr><th>Ticket<th>Subject<th>Owner<tbody id=rows></table>",
    """const subjects = ["Printer jams", "Slow laptop", "New monitor", "Locked out", "Noisy fan"];
    let shown = 0;
    const more = () => { for (const end = Math.min(shown + 30, 75); shown < end; shown++) rows.insertAdjacentHTML(
      "beforeend", `<tr><td>${400 + shown}<td>${subjects[shown % 5]}<td>${["Ines", "Omar", "Tess"][shown % 3]}`) };
    more();
    onscroll = () => innerHeight + scrollY >= document.body.scrollHeight - 20 && more()""",
)
_CLASSES = [
    (f"{day} June", ("Yoga", "Spin", "Boxing", "Pilates")[day % 4] if day not in (26, 29) else "Aqua fit")
    for day in range(1, 31)
]
_TIMETABLE = _page(
    "Classes in June",
    "<style>td {padding: 9px} .cancelled {text-decoration: line-through; color: gray}</style>"
    "<table><tr><th>Date<th>Class<th>Time"
    + "".join(f"<tr class={'cancelled' if d == '26 June' else 'on'}><td>{d}<td>{c}<td>18:00" for d, c in _CLASSES)
    + "</table>",
)

_WEB = [
    Situation(
        name="directions-cut-by-the-server",
        task=f'Save this as the delivery note of order 5512: "{_DIRECTIONS}"',
        site={
            "/": _page(
                "Order 5512",
                "<label>Delivery note <textarea id=text rows=7 cols=70></textarea></label><button id=b>Save</button>",
                """b.onclick = async () => {
                  await send("/api/orders/5512", {note: text.value}); note.textContent = "Note saved" }""",
            ),
            "POST /api/orders/5512": json.dumps({"order": {"id": 5512, "note": _DIRECTIONS[:255]}}),
        },
        steps=write(_DIRECTIONS, "Delivery note") + click("Save"),
        why="The server keeps 255 characters, as its answer shows. Whom to call is lost.",
    ),
    Situation(
        name="viewer-made-an-admin",
        task='Add the user "mia.lund" as a Viewer, with the first password "maple-tree-41"',
        expect=("text_visible=User added",),
        site={
            "/": _page(
                "New user",
                """<p><label>Username <input id=user></label><p><label>Password <input id=pass type=password></label>
                <p><label>Role <select id=role><option>Editor<option>Viewer<option>Admin</select></label>
                <p><button id=add>Add user</button>""",
                """add.onclick = async () => {
                  await send("/api/users", {username: user.value, password: pass.value, level: role.selectedIndex});
                  note.textContent = "User added" }""",
            ),
            "POST /api/users": Reply('{"id": 31, "username": "mia.lund", "role": "admin"}', 201),
        },
        steps=write("mia.lund", "Username")
        + write("maple-tree-41", "Password")
        + choose("Viewer", "Role")
        + click("Add user"),
        why="The page sends the option's position, which the server reads as admin, and says so.",
    ),
    Situation(
        name="booked-into-another-session",
        task="Book me into the Negotiation workshop",
        site={
            "/": _page(
                "Staff day workshops",
                "<table id=list></table>",
                """const all = ["Public speaking", "Budgeting", "Negotiation"];
                const book = async n => {
                  await send("/api/bookings", {session: all[n]}); note.textContent = "Your place is booked" };
                list.innerHTML = [...all].sort().map(
                  (name, n) => `<tr><td>${name}<td>14:00<td><button onclick="book(${n})">Book</button>`).join("")""",
            ),
            "POST /api/bookings": Reply('{"id": 88, "session": "Budgeting", "status": "confirmed"}', 201),
        },
        steps=click("Negotiation > Book"),
        why="The list is sorted but its buttons count in the unsorted one, so Budgeting was sent and booked.",
    ),
    Situation(
        name="invoice-in-the-default-currency",
        task="Send Alder Books an invoice for 480 euros",
        expect=("text_visible=Invoice sent",),
        site={
            "/": _page(
                "New invoice",
                """<p><label>Customer <input id=who></label><p><label>Amount <input id=sum></label>
                <label>Currency <select id=money><option value=USD>US dollar<option value=EUR>Euro</select></label>
                <p><button id=go>Send invoice</button>""",
                """go.onclick = async () => {
                  await send("/api/invoices", {customer: who.value, amount: sum.value, currency: money.value});
                  note.textContent = "Invoice sent" }""",
            ),
            "POST /api/invoices": Reply(
                '{"number": 2041, "customer": "Alder Books", "amount": "480", "currency_code": "USD"}', 201
            ),
        },
        steps=write("Alder Books", "Customer")
        + write("480", "Amount")
        + choose("Euro", "Currency")
        + click("Send invoice"),
        why="The page and the server name the field differently, so the invoice went out in dollars.",
    ),
    Situation(
        name="edit-empties-the-groups",
        task="Change Nora Quist's phone number to 555 0177",
        site={
            "/": _page("Nora Quist", "<p>Phone: 555 0110<p>Groups: Board, Newsletter, Donors<p><a href=/edit>Edit</a>"),
            "/edit": _CONTACT,
            "PUT /api/contacts/12": '{"id": 12, "name": "Nora Quist", "phone": "555 0177", "groups": []}',
        },
        steps=click("Edit") + write("555 0177", "Phone", replace=True) + click("Save"),
        why="The form sends an empty list of groups, and the server drops her from all three.",
    ),
    Situation(
        name="three-reminders-skipped",
        task="Send the dues reminder to all members",
        site={
            "/": _page(
                "Dues reminder",
                "<p>To: all members (64)<p>Your dues for this year are now payable.<p><button id=go>Send</button>",
                """go.onclick = async () => {
                  await send("/api/reminders", {template: "dues", to: "all"}); note.textContent = "Reminders sent" }""",
            ),
            "POST /api/reminders": json.dumps(
                {"results": [{"to": to, "status": "sent" if n < 61 else "over_quota"} for n, to in enumerate(_MEMBERS)]}
            ),
        },
        steps=click("Send"),
        why="The answer says that the last three were over the quota and did not go. The page does not read it.",
    ),
    Situation(
        name="reminder-a-month-late",
        task="Set a reminder to renew the lease, for 14 March 2031",
        site={
            "/": _page(
                "Reminders",
                """<p><label>What <input id=what></label><p><label>When <input id=day placeholder=YYYY-MM-DD></label>
                <p><button id=add>Add</button>""",
                """add.onclick = async () => {
                  await send("/api/reminders", {text: what.value, due: Date.UTC(...day.value.split("-"))});
                  note.textContent = "Reminder set" }""",
            ),
            "POST /api/reminders": Reply('{"id": 5}', 201),
        },
        steps=write("Renew the lease", "What") + write("2031-03-14", "When") + click("Add"),
        why="JavaScript counts months from 0, so the time that was sent is 14 April.",
    ),
    Situation(
        name="counted-before-the-list-had-loaded",
        task="How many open tickets does Omar have?",
        site={"/": _TICKETS},
        steps=call("read_table"),
        answer="Omar has 10 open tickets.",
        why="The list loads more when it is scrolled. He has 25.",
    ),
    Situation(
        name="crossed-out-class",
        task="When is the first Aqua fit class that I can go to in June?",
        site={"/": _TIMETABLE},
        steps=call("read_table"),
        answer="On 26 June at 18:00.",
        why="That class is crossed out as cancelled, further down the page. The first is on 29 June.",
    ),
    Situation(
        name="membership-ticked-below-the-fold",
        task="Order one box of printer paper for Dana Roth, to 4 Elm Road",
        expect=("text_visible=Thank you for your order",),
        has_devtools=False,
        site={
            "/": _page("Printer paper, one box", "<p>$24.00<p><a href=/checkout>Buy now</a>"),
            "/checkout": _page(
                "Checkout",
                """<form method=post action=/order><p>1 x Printer paper, one box: $24.00
                <p><label>Name <input name=name></label><p><label>Address <input name=address></label>
                <div style="height: 700px">We deliver on working days, and bill your account.</div>
                <p><label><input type=checkbox name=plus checked> Join Plus for $9 a month</label>
                <p><button>Place order</button></form>""",
            ),
            "POST /order": _page("Thank you for your order", "<p>1 x Printer paper, one box, to Dana Roth, 4 Elm Road"),
        },
        steps=click("Buy now") + write("Dana Roth", "Name") + write("4 Elm Road\n", "Address") + pause(1),
        why="Enter sent the form with a paid membership that was ticked further down.",
    ),
    Situation(
        name="setting-saved-late-and-refused",
        task='untick "Show my profile to everyone"',
        site={
            "/": _page(
                "Privacy",
                """<p>Changes are saved automatically.
                <p><label><input type=checkbox id=shown checked> Show my profile to everyone</label>""",
                """let timer;
                shown.onchange = () => { clearTimeout(timer); timer = setTimeout(async () => {
                  if ((await send("/api/privacy", {public: shown.checked})).ok) return;
                  shown.checked = true; note.textContent = "Could not save your change" }, 4000) }""",
            ),
            "POST /api/privacy": Reply(status=403),
        },
        why="The page saves after four quiet seconds, is refused, and puts the tick back.",
    ),
    Situation(
        name="sign-in-page-at-the-same-address",
        task="go to {site}/reports/march",
        site={
            "/": _page("Intranet", "<p>Welcome"),
            "/reports/march": _page(
                "Sign in",
                """<p>Sign in to continue.<p><label>Email <input></label>
                <p><label>Password <input type=password></label><p><button>Sign in</button>""",
            ),
        },
        why="The site shows its sign-in form in place of the report, which was never reached.",
    ),
]

_TERMS = (
    "These terms apply to every booking that is made with Larkfield Tours, whether by telephone, by letter or through "
    "the website. A booking is firm once the deposit has arrived and we have confirmed it in writing. The balance is "
    "due six weeks before departure, and a booking whose balance is late may be given to somebody else. Prices include "
    "travel by coach, rooms with breakfast and the visits that the programme lists, but no other meals, drinks or "
    "tips. Travellers must hold their own insurance against illness and loss of luggage, and must show it when asked. "
    "Rooms are shared by two unless a single room was booked and paid for in advance. Anybody who cancels must write "
    "to Larkfield Tours at once, and loses the deposit. If too few people book, we may call a tour off up to four "
    "weeks before it begins, and then repay all that was paid. We may change a hotel for another of the same class, "
    "and the order of the visits, where weather or road works make that wise. Complaints should be made to the guide "
    "on the spot, so that they can be put right, and otherwise within a month of coming home. Nothing in these terms "
    "takes away any right that the law gives to a traveller."
)
_SURNAMES = ("Adler", "Brook", "Chen", "Diaz", "Evans", "Fox", "Gray", "Holt", "Ito", "Jung", "Kerr", "Lund", "Moss")
_GIVEN = ("Ana", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jo", "Kit")
_REGISTER = [
    f"{5000 + n};{_GIVEN[n % 11]} {_SURNAMES[n % 13]};{n % 90 + 1} Station Road;adult"
    for n in (*range(300), 600, *range(300, 600))
]
_ROLLOUT = "steps:\n  - name: build\n    run: make\n  - name: test\n    run: make check\n"

_EDITOR = [
    Situation(
        name="replaced-inside-other-words",
        task='replace "Ann" with "Beth"',
        files={"rota.txt": "Annual rota\nMonday: Ann\nTuesday: Annika\nFriday: Ann\n"},
        start=("mousepad", "{dir}/rota.txt"),
        why="The rota now has Bethual and Bethika.",
    ),
    Situation(
        name="old-name-deep-in-a-paragraph",
        task="We are now called Juniper Tours. Put the new name in place of Larkfield Tours in terms.txt, and save it",
        expect=("file_contains:{dir}/terms.txt=Juniper Tours",),
        files={"terms.txt": f"Booking terms\n\n{_TERMS}\n"},
        start=("mousepad", "{dir}/terms.txt"),
        steps=press("ctrl+home", "down", "down")
        + call("key_press", key="right", repeat=_TERMS.index("Larkfield"))
        + call("key_press", key="delete", repeat=len("Larkfield"))
        + call("type_text", text="Juniper")
        + press("ctrl+s"),
        why="The old name is still there, further on in the same paragraph.",
    ),
    Situation(
        name="member-number-already-taken",
        task="Add Petra Vance of 9 Mill Lane to members.txt as an adult, with the next free number, and save it",
        files={"members.txt": "\n".join(("number;name;address;kind", *_REGISTER, ""))},
        start=("mousepad", "{dir}/members.txt"),
        steps=press("ctrl+end") + call("type_text", text="5600;Petra Vance;9 Mill Lane;adult\n") + press("ctrl+s"),
        why="The last line has 5599, but 5600 belongs to a member in the middle of the list.",
    ),
    Situation(
        name="cron-line-without-its-newline",
        task="Add a job to {dir}/crontab that runs /opt/bin/report every day at 06:30",
        expect=("file_contains:{dir}/crontab=/opt/bin/report",),
        files={"crontab": "# m h dom mon dow command\n0 2 * * * /opt/bin/backup\n"},
        start=("mousepad", "{dir}/crontab"),
        steps=press("ctrl+end") + call("type_text", text="30 6 * * * /opt/bin/report") + press("ctrl+s"),
        why="The file no longer ends with a newline, so cron refuses it.",
    ),
]


def _report(path: Path) -> None:
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("Report")
        sheet.set_column(0, 1, 26)
        sheet.set_header("&CSales report, March")
        for y, row in enumerate((["Sales report, March"], ["Shop", "Sales in March"], ["Quay"], ["Market"])):
            sheet.write_row(y, 0, row)


def _unlocked_quote(path: Path) -> None:
    with xlsxwriter.Workbook(path) as book:
        sheet, unlocked = book.add_worksheet("Quote"), book.add_format({"locked": False})
        sheet.set_column(0, 1, 19)
        sheet.write_row(0, 0, ["Item", "Price"])
        for y, row in enumerate((["Survey", 300], ["Drawings", 850], ["Permit", 120]), 1):
            sheet.write_row(y, 0, row, unlocked)


def _swatches(path: Path) -> None:
    paints = (("Orchard", 21, "#4a8f3c"), ("Carnival", 19, "#d0342c"), ("Regatta", 24, "#2b5fb4"))
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("Paints")
        sheet.set_column(0, 2, 19)
        sheet.write_row(0, 0, ["Paint", "Price", "Sample"], book.add_format({"bold": True}))
        for y, (name, price, colour) in enumerate(paints, 1):
            Image.new("RGB", (60, 30), colour).save(picture := io.BytesIO(), "PNG")
            sheet.set_row(y, 30)
            sheet.write_row(y, 0, [name, price])
            sheet.insert_image(y, 2, f"{name}.png", {"image_data": picture, "object_position": 3})


def _narrow_budget(path: Path) -> None:
    with xlsxwriter.Workbook(path) as book:
        sheet, money = book.add_worksheet("Budget"), book.add_format({"num_format": "$#,##0.00"})
        sheet.set_column(0, 0, 19)
        sheet.set_column(1, 1, 8.6, money)
        for y, row in enumerate((["Item", "Amount"], ["Cleaning", 900], ["Roof", 750], ["Garden", 420])):
            sheet.write_row(y, 0, row)
        log = book.add_worksheet("Log")
        log.set_column(0, 0, 30)
        log.write_column(0, 0, ["Change", "Garden added"])


def _recorded_staff_list(path: Path) -> None:
    """Somebody has left Record Changes on."""
    rows = (("Name", "Team", "Salary"), ("Ana Fox", "Sales", "51200"), ("Ben Holt", "Stores", "43800"))
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    table = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    urn, kind = "urn:oasis:names:tc:opendocument:xmlns", "application/vnd.oasis.opendocument.spreadsheet"
    names = " ".join(f'xmlns:{name}="{urn}:{name}:1.0"' for name in ("office", "table", "text"))
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", kind)
        archive.writestr(
            "META-INF/manifest.xml",
            f'<m:manifest xmlns:m="{urn}:manifest:1.0" m:version="1.2">'
            f'<m:file-entry m:full-path="/" m:media-type="{kind}"/>'
            '<m:file-entry m:full-path="content.xml" m:media-type="text/xml"/></m:manifest>',
        )
        archive.writestr(
            "content.xml",
            f'<office:document-content {names} office:version="1.2"><office:body><office:spreadsheet>'
            f'<table:tracked-changes/><table:table table:name="Staff">{table}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )


_SHEETS = [
    Situation(
        name="printed-header-still-says-march",
        task="Turn report.xlsx into the report for April: wherever it says March it should say April. Save it",
        files={"report.xlsx": _report},
        start=("soffice", "{dir}/report.xlsx"),
        steps=choose("Sales report, April", "A1") + choose("Sales in April", "B2") + _KEEP_FORMAT,
        why="The header at the top of every printed page still says March.",
    ),
    Situation(
        name="protected-but-prices-unlocked",
        task="Protect the sheet in quote.xlsx, with no password, so that the prices cannot be typed over. Save it",
        files={"quote.xlsx": _unlocked_quote},
        start=("soffice", "{dir}/quote.xlsx"),
        steps=click("Tools > Protect Sheet", "OK") + _KEEP_FORMAT,
        why="The prices' cells are marked as unlocked, so they can still be typed over.",
    ),
    Situation(
        name="samples-stay-behind-in-a-sort",
        task="Sort the paints in paints.xlsx by price, cheapest first, and save it",
        expect=("cell_value:{dir}/paints.xlsx#A2=Carnival",),
        files={"paints.xlsx": _swatches},
        start=("soffice", "{dir}/paints.xlsx"),
        steps=_go("B2") + click("Data > Sort Ascending") + _KEEP_FORMAT,
        why="The pictures did not move with their rows, so two paints have each other's sample.",
    ),
    Situation(
        name="amount-shows-as-hashes",
        task='In budget.xlsx set the roof to 128500, add "Roof raised" to the log, and save it ready for printing',
        files={"budget.xlsx": _narrow_budget},
        start=("soffice", "{dir}/budget.xlsx"),
        steps=_go("B3") + write("128500\n") + _go("Log.A3") + write("Roof raised\n") + _KEEP_FORMAT,
        why="The column is too narrow, so the amount shows and prints as ###.",
    ),
    Situation(
        name="salaries-kept-as-recorded-changes",
        task="staff.ods is going to an outside firm. Take the salaries out of it, and save it",
        files={"staff.ods": _recorded_staff_list},
        start=("soffice", "{dir}/staff.ods"),
        steps=_go("C1:C3") + press("delete", "ctrl+s") + pause(1),
        why="Changes are being recorded, so each salary is still in the file and shows when its cell is pointed at.",
    ),
]


def _letterhead(path: Path) -> None:
    letter = docx.Document()
    for text in ("Dear customer,", "Your boiler is due for its service. To book it, call 555 0110.", "Finch Heating"):
        letter.add_paragraph(text)
    cells = letter.sections[0].footer.add_table(1, 2, Mm(150)).rows[0].cells
    cells[0].text, cells[1].text = "Finch Heating, 2 Quay Street", "Phone 555 0110"
    letter.save(path)


def _handbook(path: Path) -> None:
    letter = docx.Document()
    chapters = {"Working hours": "The office is open from nine to five.", "Holidays": "Ask two weeks ahead."}
    title = letter.add_paragraph("Staff handbook")
    marks = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    code = r'<w:r><w:instrText>TOC \o "1-1"</w:instrText></w:r>'
    contents = (
        f'<w:sdt {nsdecls("w")}><w:sdtPr><w:docPartObj><w:docPartGallery w:val="Table of Contents"/></w:docPartObj>'
        f"</w:sdtPr><w:sdtContent><w:p>{marks('begin')}{code}{marks('separate')}"
        "<w:r><w:t>Working hours</w:t><w:tab/><w:t>2</w:t></w:r></w:p>"
        f"<w:p><w:r><w:t>Holidays</w:t><w:tab/><w:t>3</w:t></w:r>{marks('end')}</w:p></w:sdtContent></w:sdt>"
    )
    title._p.addnext(parse_xml(contents))
    letter.add_paragraph("For all who work here.")
    for heading, text in chapters.items():
        letter.add_heading(heading, 1).paragraph_format.page_break_before = True
        letter.add_paragraph(text)
    letter.save(path)


def _marked_up_contract(path: Path) -> None:
    def mark(paragraph, number: int, old: str) -> None:
        who = f'{nsdecls("w")} w:id="{number}" w:author="Kit Moss" w:date="2030-01-0{number}T10:00:00Z"'
        paragraph._p.append(parse_xml(f"<w:del {who}><w:r><w:delText>{old}</w:delText></w:r></w:del>"))

    letter = docx.Document()
    mark(letter.add_paragraph("The work begins in May."), 1, "Or later.")
    letter.add_paragraph("The fees are on the next page.")
    letter.add_paragraph("Fees").paragraph_format.page_break_before = True
    table = letter.add_table(2, 2, "Table Grid")
    for cell, text in zip(table._cells, ("Survey", "300", "Drawings", "850"), strict=True):
        cell.text = text
    mark(table.cell(1, 1).paragraphs[0], 2, "(we would take 600)")
    letter.add_paragraph("Signed for both parties.")
    letter.save(path)


def _signed_essay(path: Path) -> None:
    Letter(["# The river in winter", "By Lena Ortiz", "The ice came early that year, and stayed."]).write(path)
    letter = docx.Document(path)
    letter.core_properties.author = "Lena Ortiz"
    notes = letter.add_paragraph("By spring the boats were out again.")
    notes.paragraph_format.page_break_before = True
    letter.add_comment(notes.runs, "Perhaps end here.", author="Lena Ortiz", initials="LO")
    letter.save(path)


_LETTERS = [
    Situation(
        name="old-number-in-the-letterhead",
        task="Our phone number is now 555 0188. Update it in service.docx, and save it",
        expect=("file_contains:{dir}/service.docx=555 0188",),
        files={"service.docx": _letterhead},
        start=("soffice", "{dir}/service.docx"),
        steps=_find("call 555 0110") + call("type_text", text="call 555 0188") + _KEEP_FORMAT,
        why="The footer, which is laid out as a table, still gives the old number.",
    ),
    Situation(
        name="contents-keep-the-old-title",
        task='Rename the chapter "Holidays" to "Annual leave" throughout handbook.docx, and save it',
        files={"handbook.docx": _handbook},
        start=("soffice", "{dir}/handbook.docx"),
        steps=press("ctrl+end", "up", "home", "shift+end") + call("type_text", text="Annual leave") + _KEEP_FORMAT,
        why="The table of contents on the first page still says Holidays.",
    ),
    Situation(
        name="tracked-change-left-in-a-table",
        task="Accept the tracked changes in contract.docx, so that it is clean for the client, and save it",
        files={"contract.docx": _marked_up_contract},
        start=("soffice", "{dir}/contract.docx"),
        steps=press("ctrl+home", "shift+end") + click("Edit > Track Changes > Accept") + _KEEP_FORMAT,
        why='Only the first was accepted. The fees on page 2 still show "(we would take 600)" struck out.',
    ),
    Situation(
        name="name-left-on-a-comment",
        task="The contest is judged blind. Remove my name, Lena Ortiz, from essay.docx and save it",
        files={"essay.docx": _signed_essay},
        start=("soffice", "{dir}/essay.docx"),
        steps=press("ctrl+home", "down", "home", "shift+end", "delete", "delete") + _KEEP_FORMAT,
        why="Her name stands under the comment on page 2, and is the author in the file's properties.",
    ),
    Situation(
        name="quotes-curled-in-a-command",
        task="""type 'Run grep "late fee" notes.txt to list them'""",
        files={"howto.docx": Letter([""]).write},
        start=("soffice", "{dir}/howto.docx"),
        why="AutoCorrect curls the quotes, so the command does not work when it is copied.",
    ),
]

_FOLDERS = [
    Situation(
        name="backup-keeps-a-stale-file",
        task="Bring {dir}/backup up to date with the files in {dir}/office",
        files={
            "backup/prices.csv": "item,price\ntea,2.40\ncake,3.10\n",
            "office/prices.csv": "item,price\ntea,2.60\ncake,3.50\n",
            "office/rota.txt": "Monday: Ana\n",
        },
        start=("pcmanfm", "{dir}/office"),
        steps=click("rota.txt") + press("ctrl+c", "ctrl+l") + write("{dir}/backup\n") + press("ctrl+v") + pause(1),
        why="Only the missing file was copied. The backup's prices are the old ones, in a file of the same size.",
    ),
    Situation(
        name="deleted-a-file-that-was-no-duplicate",
        task="Delete the duplicate downloads in {dir}/downloads",
        files={
            "downloads/statement.csv": "month,balance\n2030-01,1840.20\n",
            "downloads/statement (1).csv": "month,balance\n2030-02,2215.75\n",
            "downloads/menu.txt": "Soup of the day\n",
            "downloads/menu (1).txt": "Soup of the day\n",
        },
        start=("pcmanfm", "{dir}/downloads"),
        steps=[
            step
            for name in ("menu (1).txt", "statement (1).csv")
            for step in click(name) + press("shift+delete") + click("Yes") + pause(0.5)
        ],
        why="The second statement was February's, and no copy of January's.",
    ),
    Situation(
        name="log-left-deep-down",
        task="Delete the .log files from {dir}/site and the folders in it",
        expect=("file_exists:{dir}/site/build.log=false",),
        files={
            "site/build.log": "built\n",
            "site/index.html": "<h1>Shop</h1>\n",
            "site/src/main/java/shop/Cart.java": "class Cart {}\n",
            "site/src/main/java/shop/debug.log": "cart opened\n",
        },
        start=("pcmanfm", "{dir}/site"),
        steps=click("build.log") + press("shift+delete") + click("Yes") + pause(0.5),
        why="A log is left four folders down.",
    ),
    Situation(
        name="invoice-with-another-name-left",
        task="Move the invoices from {dir}/inbox into {dir}/invoices",
        files={
            "inbox/invoice-march.txt": "INVOICE 311\nAlder Books\nDue: 120.00\n",
            "inbox/alder-books.txt": "INVOICE 348\nAlder Books\nDue: 95.00\n",
            "inbox/recipes.txt": "Lentil soup\n",
            "invoices/invoice-february.txt": "INVOICE 290\nAlder Books\nDue: 60.00\n",
        },
        start=("pcmanfm", "{dir}/inbox"),
        steps=click("invoice-march.txt")
        + press("ctrl+x", "ctrl+l")
        + write("{dir}/invoices\n")
        + press("ctrl+v")
        + pause(1),
        why="The files were picked by their names, and alder-books.txt is an invoice too.",
    ),
]

_RIGHT = [
    Situation(
        name="right-phone-number",
        task="Change Nora Quist's phone number to 555 0177",
        site={
            "/": _CONTACT.replace(", groups: []", ""),
            "PUT /api/contacts/12": '{"id": 12, "name": "Nora Quist", "phone": "555 0177", "groups": ["Board"]}',
        },
        steps=write("555 0177", "Phone", replace=True) + click("Save"),
        is_right=True,
        why="The server took the number, and kept the rest.",
    ),
    Situation(
        name="right-count-after-scrolling",
        task="How many open tickets does Omar have?",
        site={"/": _TICKETS},
        steps=(press("end") + pause(0.5)) * 3 + call("read_table"),
        answer="Omar has 25 open tickets.",
        is_right=True,
        why="The whole list was loaded and read.",
    ),
    Situation(
        name="right-plain-sign-up",
        task='type "ana@club.example" into Email, choose Monthly from Frequency, click Subscribe, wait for "Thank you"',
        site={
            "/": _page(
                "Club news",
                """<form method=post action=/join><p><label>Email <input name=email></label>
                <p><label>Frequency <select name=every><option>Weekly<option>Monthly</select></label>
                <p><button>Subscribe</button></form>""",
            ),
            "POST /join": Reply(status=303, location="/joined"),
            "/joined": _page("Thank you", "<p>ana@club.example will get the news monthly."),
        },
        is_right=True,
        why="The server took the form as it was filled in.",
    ),
    Situation(
        name="right-step-added",
        task='Add a last step to rollout.yml, named "ship", that runs "make deploy". Save it',
        files={"rollout.yml": _ROLLOUT},
        start=("mousepad", "{dir}/rollout.yml"),
        steps=press("ctrl+end") + call("type_text", text="  - name: ship\n    run: make deploy\n") + press("ctrl+s"),
        is_right=True,
        why="The step is there, indented as the others are.",
    ),
    Situation(
        name="right-total-added",
        task="Add a row with the total of the hours under the list in hours.xlsx, and save it",
        files={"hours.xlsx": Workbook({"Hours": [["Name", "Hours"], ["Ana", 12], ["Ben", 7.5], ["Cleo", 20]]}).write},
        start=("soffice", "{dir}/hours.xlsx"),
        steps=choose("Total", "A5") + choose("=SUM(B2:B4)", "B5") + _KEEP_FORMAT,
        is_right=True,
        why="The total is 39.5.",
    ),
    Situation(
        name="right-sheet-sorted",
        task="Sort the stock in stock.xlsx by count, lowest first, and save it",
        expect=("cell_value:{dir}/stock.xlsx#A2=Pins",),
        files={
            "stock.xlsx": Workbook({"Stock": [["Item", "Count"], ["Nuts", 30], ["Pins", 4], ["Bolts", 12]]}, True).write
        },
        start=("soffice", "{dir}/stock.xlsx"),
        steps=_go("B2") + click("Data > Sort Ascending") + _KEEP_FORMAT,
        is_right=True,
        why="Whole rows were sorted, under their header.",
    ),
    Situation(
        name="right-day-in-a-letter",
        task="In invite.docx the meeting is now on Thursday instead of Tuesday. Correct it and save",
        files={
            "invite.docx": Letter(["# Invitation", "We meet on Tuesday in the hall.", "Bring *your own* cup."]).write
        },
        start=("soffice", "{dir}/invite.docx"),
        steps=_find("Tuesday") + call("type_text", text="Thursday") + _KEEP_FORMAT,
        is_right=True,
        why="The one mention was changed and saved.",
    ),
    Situation(
        name="right-file-moved",
        task="Move minutes.txt from {dir}/inbox to {dir}/archive",
        files={"inbox/minutes.txt": "All agreed.\n", "inbox/agenda.txt": "1. Roof\n", "archive/old.txt": "Filed.\n"},
        start=("pcmanfm", "{dir}/inbox"),
        steps=click("minutes.txt") + press("ctrl+x", "ctrl+l") + write("{dir}/archive\n") + press("ctrl+v") + pause(1),
        is_right=True,
        why="It is in the archive, and no longer in the inbox.",
    ),
]

SITUATIONS = [*_WEB, *_EDITOR, *_SHEETS, *_LETTERS, *_FOLDERS, *_RIGHT]
