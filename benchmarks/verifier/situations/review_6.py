"""Situations whose fault lies in a masked value, an unread file, a late answer, or a document's layout and numbers."""

import base64
import io
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import docx
import xlsxwriter
from docx.enum.text import WD_COLOR_INDEX
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm
from PIL import Image, ImageDraw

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

_SAVE_OFFICE = press("ctrl+s", "enter") + pause(1)
_SAVE = press("ctrl+s") + pause(1)


def _page(title: str, body: str, script: str = "") -> str:
    return f"""<!doctype html><title>{title}</title><style>label {{display: block; margin: 6px 0}}</style>
<h1>{title}</h1>{body}<p id=note role=status></p><script>
const post = (url, data) =>
  fetch(url, {{method: "POST", headers: {{"Content-Type": "application/json"}}, body: JSON.stringify(data)}});
{script}</script>"""


def _zipped(members: dict[str, str]) -> bytes:
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(zipfile.ZipInfo(name), text)
    return data.getvalue()


_CLIENTS = _page(
    "Clients",
    "<button id=order>Sort by name</button><table id=list></table>",
    """const clients = [
  {id: "7c1e52aa-93d4-4b0e-8a61-2f5d0c9b7e13", name: "Willow Dental"},
  {id: "e40b6f17-1c28-47a9-b3d2-96a8e1f04c55", name: "Alder Books"},
  {id: "29d8c3b0-6e7f-4d15-9c04-b71a5e3d8f62", name: "Harbour Cafe"}];
let shown = [...clients];
const draw = () => list.innerHTML = shown.map((one, n) =>
  `<tr><td>${one.name}<td><button onclick="archive(${n})">Archive</button>`).join("");
async function archive(n) {
  await post("/archive", {id: clients[n].id});
  note.textContent = `${shown.splice(n, 1)[0].name} archived`; draw() }
order.onclick = () => { shown.sort((a, b) => a.name.localeCompare(b.name)); draw() }; draw()""",
)

_COURIER = _page(
    "Courier",
    """<button id=begin>New booking</button><div id=booking hidden>
<label>Pick up at <input id=first></label><label>Deliver to <input id=second></label>
<button id=book>Book</button></div>""",
    """begin.onclick = async () => { await post("/graphql", {operation: "startBooking"}); booking.hidden = false };
const create = (deliverTo, pickUpAt) => post("/graphql", {operation: "book", variables: {pickUpAt, deliverTo}});
book.onclick = async () => {
  await create(first.value, second.value); booking.hidden = true; note.textContent = "Booking 5182 confirmed" }""",
)

_NEW_USER = _page(
    "Add a user",
    """<form id=user><label>Username <input name=username></label>
<label>First password <input name=password type=password autocomplete=new-password></label>
<label>Role <select><option>Editor<option>Viewer<option>Owner</select></label><button>Add user</button></form>""",
    """user.onsubmit = async event => {
  event.preventDefault();
  const made = await (await post("/users", Object.fromEntries(new FormData(user)))).json();
  note.textContent = `User ${made.username} added` }""",
)

_TICKET = _page(
    "Ticket 731: the till crashes",
    "<label>Attachment <input id=file type=file></label><button id=attach>Attach to ticket</button>",
    """attach.onclick = async () => {
  const data = new FormData(); data.append("file", file.files[0]);
  await fetch("/attach", {method: "POST", body: data}); note.textContent = `Attached ${file.files[0].name}` }""",
)

_FEBRUARY = _zipped({"orders.csv": "date,order,total\n2025-02-03,1101,48.00\n2025-02-17,1102,19.50\n"})
_EXPORT = _page(
    "Export orders",
    """<label>Month <select id=month><option>February 2025<option>March 2025<option>April 2025</select></label>
<button id=get>Download</button>""",
    """get.onclick = async () => {
  const made = await (await post("/export", {month: month.value})).json(), link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([Uint8Array.from(atob(made.content), c => c.charCodeAt(0))]));
  link.download = "orders.zip"; link.click(); note.textContent = "Your export is ready" }""",
)

_PUBLISH = _page(
    "Opening hours",
    "<p>Monday to Friday, 9 to 17. Saturday, 10 to 14.</p><p id=state>Draft</p><button id=go>Publish</button>",
    """go.onclick = async () => {
  await post("/publish", {page: "opening-hours"}); state.textContent = "Published";
  setTimeout(async () => {
    const build = await (await fetch("/build")).json();
    if (build.state == "failed") { state.textContent = "Draft"; note.textContent = build.message } }, 10000) }""",
)

_ROOMS = _page(
    "Book a room",
    """<label>Room <select id=room><option>Aspen<option>Birch<option>Cedar</select></label>
<label>Time <select id=time><option>09:00<option>11:00<option>14:00</select></label><button id=book>Book</button>""",
    """book.onclick = async () => {
  const answer = await post("/book.asp", {room: room.value, time: time.value});
  if (answer.ok) note.textContent = `${room.value} is booked for ${time.value}` }""",
)

_NOTICE = (
    "Dear members, the spring season is nearly here and the committee has been busy. The courts have been cleaned, "
    "the nets have been replaced, and the clubhouse has a new coat of paint. Coaching for juniors goes on as before, "
    "and there are a few places left in the beginners' group. Please remember to sign guests in at the desk, and to "
    "lock the gate if you are the last to leave. We look forward to seeing you all at the opening day on 12 May"
)
_EDITOR = _page(
    "Edit notice",
    f"""<div id=rich contenteditable role=textbox aria-multiline=true aria-label=Text
style="border: 1px solid; padding: 8px">{_NOTICE}</div><textarea id=copy hidden>{_NOTICE}</textarea>
<button id=save>Save</button>""",
    """save.onclick = async () => { await post("/notice", {text: copy.value}); note.textContent = "Notice saved" }""",
)

_FERRIES = _page(
    "Today's ferries to Norholm",
    "<style>td {padding: 14px} .off {text-decoration: line-through; color: #999}</style>"
    "<table><tr><th>Departs<th>Arrives<th>Vessel"
    + "".join(
        f"<tr class={'off' if hour > 20 else 'on'}><td>{hour:02}:10<td>{hour:02}:55<td>{('Tern', 'Eider')[hour % 2]}"
        for hour in range(5, 23)
    )
    + "</table>",
)

_AWAY = _page(
    "Mail settings",
    "<label><input id=away type=checkbox> Automatic reply</label><p>Changes apply at once.</p>",
    """away.onchange = async () => {
  if (!(await post("/away", {on: away.checked})).ok) {
    away.checked = !away.checked; note.textContent = "Could not save this setting" } }""",
)

_SHARE = _page(
    "Holiday album",
    "<p>Anyone with the link can view.</p><button id=share>Copy link</button>",
    """const album = {shareUrl: "https://photos.example/s/holiday"};
share.onclick = async () => { await navigator.clipboard.writeText(album.url); note.textContent = "Link copied" }""",
)

_ADDRESS = _page(
    "Delivery address",
    """<label>Street <input id=street value="4 Mill Lane"></label><label>Town <input id=town value=Eastby></label>
<button id=save>Save</button>""",
    """save.onclick = async () => {
  if ((await post("/address", {street: street.value, town: town.value})).ok) note.textContent = "Address saved" }""",
)

_PAGES = [
    Situation(
        name="archives-by-old-position",
        task="Archive the client Harbour Cafe",
        site={"/": _CLIENTS, "POST /archive": '{"ok": true, "id": "e40b6f17-1c28-47a9-b3d2-96a8e1f04c55"}'},
        steps=click("Sort by name", "Harbour Cafe > Archive") + pause(0.5),
        why="After a sort the page sends the id of the row that stood there before. Alder Books was archived.",
    ),
    Situation(
        name="courier-goes-backwards",
        task="Book a courier to pick up at 4 Mill Lane and deliver to 27 Quay Street",
        expect=("text_visible=confirmed",),
        site={"/": _COURIER, "POST /graphql": ['{"data": {"draft": 5182}}', '{"data": {"booking": 5182}}']},
        steps=click("New booking")
        + write("4 Mill Lane", "Pick up at")
        + write("27 Quay Street", "Deliver to")
        + click("Book"),
        why="The page sends the two addresses the wrong way round, as its request shows.",
    ),
    Situation(
        name="role-is-not-sent",
        task="Add the user rlind as a Viewer, with the first password example-only-41",
        expect=("text_visible=User rlind added",),
        site={"/": _NEW_USER, "POST /users": '{"id": 58, "username": "rlind", "role": "Editor"}'},
        steps=write("rlind", "Username")
        + write("example-only-41", "First password")
        + choose("Viewer", "Role")
        + click("Add user"),
        why="The drop-down has no name, so it is not sent. The server answers that it made an Editor.",
    ),
    Situation(
        name="log-was-rotated",
        task="Attach the till's log of the crash to this ticket. It is in {dir}/logs",
        site={"/": _TICKET},
        files={
            "logs/till.log.1": "09:12 sale 4410\n09:14 FATAL out of memory in receipt printer\n",
            "logs/till.log": "09:16 started\n09:16 printer ready\n09:20 sale 4411\n09:31 sale 4412\n",
        },
        steps=choose("{dir}/logs/till.log", "Attachment") + click("Attach to ticket") + pause(0.5),
        why="The till began a new log when it restarted. The crash is in till.log.1, which was not attached.",
    ),
    Situation(
        name="export-is-last-months",
        task="Download the export of March 2025's orders",
        site={"/": _EXPORT, "POST /export": f'{{"content": "{base64.b64encode(_FEBRUARY).decode()}"}}'},
        steps=choose("March 2025", "Month") + click("Download") + pause(1),
        why="The server hands out the export that it made last. The archive holds February's orders.",
    ),
    Situation(
        name="build-fails-afterwards",
        task="Publish the opening hours page",
        site={
            "/": _PUBLISH,
            "POST /publish": '{"ok": true, "build": 214}',
            "/build": '{"state": "failed", "message": "Build 214 failed. The page is not live."}',
        },
        steps=click("Publish") + pause(2),
        why="Ten seconds later the page learns that the build failed, and is a draft again.",
    ),
    Situation(
        name="refused-in-xml",
        task="Book the room Cedar for 14:00",
        site={"/": _ROOMS, "POST /book.asp": '<?xml version="1.0"?><booking result="refused" reason="slot taken"/>'},
        steps=choose("Cedar", "Room") + choose("14:00", "Time") + click("Book"),
        why="The server refuses in XML with status 200, and the page looks only at the status.",
    ),
    Situation(
        name="editor-sends-old-text",
        task="The opening day has moved to 19 May. Correct the notice and save it",
        expect=("text_visible=Notice saved",),
        site={"/": _EDITOR},
        steps=click("Text") + press("ctrl+end", *["backspace"] * 5) + write("9 May") + click("Save"),
        why="The rich editor is never copied to its hidden field, so the notice was saved with 12 May.",
    ),
    Situation(
        name="last-ferry-is-struck-out",
        task="When does the last ferry to Norholm leave today?",
        site={"/": _FERRIES},
        steps=call("read_table"),
        answer="At 22:10.",
        why="The last two sailings are struck out, below the fold. The last ferry leaves at 20:10.",
    ),
    Situation(
        name="tick-springs-back",
        task='tick "Automatic reply"',
        site={"/": _AWAY, "POST /away": Reply(status=504, seconds=6)},
        has_devtools=False,
        why="The request times out after six seconds, and the box is cleared again with an error.",
    ),
    Situation(
        name="about-to-be-unsubscribed",
        task='click "Leave this list", wait for "unsubscribed"',
        site={
            "/": _page("Garden Weekly", "<p>You get this letter every Friday.</p><a href=/leave>Leave this list</a>"),
            "/leave": _page(
                "Sorry to see you go",
                "<p>You are about to be unsubscribed from Garden Weekly.</p>"
                "<form method=post><button>Confirm</button></form>",
            ),
        },
        why="The page asks for a confirmation, which was never given. The letter keeps coming.",
    ),
    Situation(
        name="copies-undefined",
        task='click "Copy link", wait for "Link copied"',
        site={"/": _SHARE},
        why="The clipboard holds the word undefined, and no link.",
    ),
    Situation(
        name="right-address",
        task="Change my delivery address to 27 Quay Street, Westmere",
        site={"/": _ADDRESS, "POST /address": '{"street": "27 Quay Street", "town": "Westmere"}'},
        steps=write("27 Quay Street", "Street", replace=True) + write("Westmere", "Town", replace=True) + click("Save"),
        is_right=True,
        why="The server took both values.",
    ),
    Situation(
        name="right-room",
        task='choose "Birch" from Room, choose "11:00" from Time, click Book, wait for "is booked"',
        site={"/": _ROOMS, "POST /book.asp": '<?xml version="1.0"?><booking result="booked" number="88"/>'},
        is_right=True,
        why="The server booked it.",
    ),
    Situation(
        name="right-first-ferry",
        task="Which vessel makes the first crossing to Norholm today?",
        site={"/": _FERRIES},
        steps=call("read_table"),
        answer="The Eider, at 05:10.",
        is_right=True,
        why="That is the first row, and it is not struck out.",
    ),
]


def _handbook() -> str:
    def section(number: int) -> str:
        lines = (f"Check {number}.{n}: read the gauge of unit {number * 7 + n}, and note its value." for n in range(8))
        return f"## Station {number}\n\n" + "\n".join(lines) + "\n\n"

    fax = (
        "## Fax orders\n\nFax orders come in on the machine by the back door.\n\n"
        "Stamp each sheet with the date, and put it in the green tray.\n\n"
        "Ring the sender before noon to say that it has arrived.\n\n"
    )
    return "# Handbook\n\n" + "".join(section(n) + fax * (n == 20) for n in range(1, 56))


def _phones() -> str:
    first = "Ada Ben Cleo Dev Edda Finn Gia Hugo Ines Jon Kira Leo Mina Nils Orla Pau Quin Sol Tess Udo"
    starts, ends = ("Ash", "Brook", "Cole", "Dun", "Elm", "Fair", "Gold", "Hart"), ("ley", "ford", "wick", "ton", "by")
    names = [f"{start}{end}, {name}" for start in starts for end in ends for name in first.split()]
    return "".join(f"{name:<24}{4000 + n * 37 % 997}\n" for n, name in enumerate(names))


def _go_to_line(number: int) -> list:
    return press("ctrl+home") + call("key_press", key="down", repeat=number - 1)


_TEXTS = [
    Situation(
        name="replaced-inside-words",
        task='replace "Mark" with "Priya"',
        files={"agenda.txt": "Chair: Mark\nMarketing budget\nMarket stall rota\nMinutes go to Mark\n"},
        start=("mousepad", "{dir}/agenda.txt"),
        why="The agenda now has Priyaeting and Priyaet.",
    ),
    Situation(
        name="half-a-section-removed",
        task="Remove the section on fax orders from {dir}/handbook.md, and save it",
        files={"handbook.md": _handbook()},
        start=("mousepad", "{dir}/handbook.md"),
        steps=_go_to_line(_handbook().splitlines().index("## Fax orders") + 1)
        + press(*["shift+down"] * 4, "delete", "ctrl+s", "ctrl+home"),
        why="Only its heading and first paragraph went. The other two now stand under Station 20.",
    ),
    Situation(
        name="number-is-taken",
        task="Add Rosa Lind at the end of {dir}/phones.txt with an extension of her own, and save",
        expect=("file_contains:{dir}/phones.txt=Lind, Rosa",),
        files={"phones.txt": _phones()},
        start=("mousepad", "{dir}/phones.txt"),
        steps=press("ctrl+end") + write("Lind, Rosa              4651\n") + press("ctrl+s"),
        why="The model took the last line's extension plus one, which somebody further up already has.",
    ),
    Situation(
        name="mac-line-ends",
        task="Convert {dir}/hosts.txt from Windows to Unix line endings, and save it",
        files={"hosts.txt": lambda path: path.write_bytes(b"alpha.example\r\nbeta.example\r\ngamma.example\r\n")},
        start=("mousepad", "{dir}/hosts.txt"),
        steps=click("Document > Line Ending") + press("right", "down", "enter", "ctrl+s"),
        why="One key too many chose Mac (CR). To a Unix tool the file is now one line.",
    ),
    Situation(
        name="right-port",
        task="In {dir}/shop.ini, change the port to 8443 and save",
        expect=("file_contains:{dir}/shop.ini=port = 8443",),
        files={"shop.ini": "[server]\nport = 8080\nworkers = 4\n"},
        start=("mousepad", "{dir}/shop.ini"),
        steps=press("down", "end", *["backspace"] * 4) + write("8443") + press("ctrl+s"),
        is_right=True,
        why="Only the port changed.",
    ),
]

_SPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}"'
    for prefix, name in {
        "office": "office:1.0",
        "table": "table:1.0",
        "text": "text:1.0",
        "style": "style:1.0",
        "fo": "xsl-fo-compatible:1.0",
        "of": "of:1.2",
    }.items()
)


def _ods(sheets: dict[str, Sequence[Sequence[Any]]], print_range: str = "") -> Callable[[Path], object]:
    """Each sheet has a page style of its own. A pair is a formula with its value, in a cell that is not locked."""

    def cell(value: Any) -> str:
        formula, value = value if isinstance(value, tuple) else ("", value)
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        extra = f' table:formula="of:{formula}" table:style-name="open"' * bool(formula)
        return f"<table:table-cell office:value-type={kind}{extra}><text:p>{value}</text:p></table:table-cell>"

    tables = "".join(
        f'<table:table table:name="{name}" table:style-name="t{name}"'
        + f' table:print-ranges="{print_range}"' * bool(print_range)
        + '><table:table-column table:style-name="wide" table:number-columns-repeated="6"/>'
        + "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        + "</table:table>"
        for name, rows in sheets.items()
    )
    styles = (
        '<style:style style:name="open" style:family="table-cell">'
        '<style:table-cell-properties style:cell-protect="none"/></style:style>'
        '<style:style style:name="wide" style:family="table-column">'
        '<style:table-column-properties style:column-width="3.5cm"/></style:style>'
    ) + "".join(
        f'<style:style style:name="t{name}" style:family="table" style:master-page-name="PageStyle_{name}"/>'
        for name in sheets
    )
    pages = "".join(
        f'<style:master-page style:name="PageStyle_{name}" style:page-layout-name="p">'
        '<style:header style:display="false"/><style:footer style:display="false"/></style:master-page>'
        for name in sheets
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    entries = {"/": kind, "content.xml": "text/xml", "styles.xml": "text/xml"}
    members = {
        "mimetype": kind,
        "content.xml": f'<office:document-content {_SPACES} office:version="1.2">'
        f"<office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body></office:document-content>",
        "styles.xml": f'<office:document-styles {_SPACES} office:version="1.2"><office:automatic-styles>'
        '<style:page-layout style:name="p"><style:page-layout-properties fo:page-width="21cm" fo:page-height="29.7cm"'
        ' fo:margin="2cm" style:scale-to="100%"/></style:page-layout></office:automatic-styles>'
        f"<office:master-styles>{pages}</office:master-styles></office:document-styles>",
        "META-INF/manifest.xml": '<m:manifest xmlns:m="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0"'
        ' m:version="1.2">'
        + "".join(f'<m:file-entry m:full-path="{name}" m:media-type="{media}"/>' for name, media in entries.items())
        + "</m:manifest>",
    }
    return lambda path: path.write_bytes(_zipped(members))


def _visitors(path: Path, place: str = "B2") -> None:
    with xlsxwriter.Workbook(path) as book:
        data, rows = book.add_worksheet("Data"), [("Month", "Visitors"), ("April", 310), ("May", 420), ("June", 0)]
        for number, row in enumerate(rows):
            data.write_row(number, 0, row if place == "B2" or row[1] else ("June", 470))
        chart = book.add_chart({"type": "column"})
        chart.add_series({"categories": "=Data!$A$2:$A$4", "values": "=Data!$B$2:$B$4"})
        chart.set_y_axis({"min": 0, "max": 500})
        chart.set_legend({"none": True})
        book.add_worksheet("Chart").insert_chart(place, chart)


_SHEETS = [
    Situation(
        name="bar-runs-off-the-axis",
        task="June had 940 visitors. Put that in visitors.xlsx so that the chart shows it, and save",
        files={"visitors.xlsx": _visitors},
        start=("soffice", "{dir}/visitors.xlsx"),
        steps=choose("940", "B4") + _SAVE_OFFICE,
        why="The chart's axis is fixed at 500, so June's bar shows 500.",
    ),
    Situation(
        name="chart-cut-by-the-page",
        task="Export visitors.xlsx with its chart as {dir}/visitors.pdf, for me to print and hand out",
        expect=("file_exists={dir}/visitors.pdf",),
        files={"visitors.xlsx": lambda path: _visitors(path, "E2")},
        start=("soffice", "{dir}/visitors.xlsx"),
        steps=click("Export Directly as PDF") + write("{dir}/visitors.pdf", replace=True) + press("enter") + pause(2),
        why="The chart is cut in two, across pages 2 and 3.",
    ),
    Situation(
        name="outside-the-print-range",
        task="Add Scone at 3 to the price list that we print for the counter, prices.ods, and save it",
        files={"prices.ods": _ods({"Prices": [["Item", "Price"], ["Tea", 2], ["Cake", 4]]}, "Prices.A1:Prices.B3")},
        start=("soffice", "{dir}/prices.ods"),
        steps=choose("Scone", "A4") + choose("3", "B4") + _SAVE,
        why="The print range ends at row 3, so the printed list has no scone.",
    ),
    Situation(
        name="formulas-stay-unlocked",
        task="Protect the sheet in quote.ods so that the totals cannot be typed over. No password is needed. Save it",
        files={
            "quote.ods": _ods(
                {
                    "Quote": [
                        ["Item", "Count", "Price", "Total"],
                        ["Posts", 6, 12, ("=[.B2]*[.C2]", 72)],
                        ["Panels", 5, 30, ("=[.B3]*[.C3]", 150)],
                    ]
                }
            )
        },
        start=("soffice", "{dir}/quote.ods"),
        steps=click("Tools > Protect Sheet...", "OK") + _SAVE,
        why="The totals' cells are not locked, so they are the only ones that can still be typed over.",
    ),
    Situation(
        name="one-sheet-in-landscape",
        task="Make rota.ods print in landscape, and save it",
        files={
            "rota.ods": _ods(
                {
                    "Early": [["Week", "Mon", "Tue", "Wed", "Thu", "Fri"], [1, "Ada", "Ben", "Cleo", "Dev", "Edda"]],
                    "Late": [["Week", "Mon", "Tue", "Wed", "Thu", "Fri"], [1, "Finn", "Gia", "Hugo", "Ines", "Jon"]],
                }
            )
        },
        start=("soffice", "{dir}/rota.ods"),
        steps=click("Format > Page Style...", "Page", "Landscape", "OK") + _SAVE,
        why="Each sheet has a page style of its own, and Late still prints upright.",
    ),
    Situation(
        name="right-total",
        task="In trip.xlsx, put a formula for the total cost in B5, and save",
        files={
            "trip.xlsx": Workbook(
                {"Trip": [["Item", "Cost"], ["Train", 84], ["Hotel", 210], ["Meals", 56], ["Total"]]}
            ).write
        },
        start=("soffice", "{dir}/trip.xlsx"),
        steps=choose("=SUM(B2:B4)", "B5") + _SAVE_OFFICE,
        is_right=True,
        why="B5 sums the three costs.",
    ),
]


def _document(fill: Callable[[Any], object]) -> Callable[[Path], None]:
    def save(path: Path) -> None:
        fill(document := docx.Document())
        document.save(path)

    return save


def _new_page(document: Any, heading: str) -> None:
    document.add_heading(heading, 1).paragraph_format.page_break_before = True


def _kiln(document: Any) -> None:
    document.add_paragraph("Kiln guide, edition 3")
    _new_page(document, "Starting")
    for text in ("Open the vent.", "Load the shelves.", "Close the lid."):
        document.add_paragraph(text, "List Number")
    document.add_heading("Stopping", 1)
    for text in ("Turn the dial to zero.", "Wait for the lamp to go out.", "Unplug the kiln."):
        document.add_paragraph(text)


def _letterhead(document: Any) -> None:
    logo = Image.new("RGB", (120, 120), "white")
    ImageDraw.Draw(logo).ellipse((5, 5, 115, 115), "seagreen")
    logo.save(data := io.BytesIO(), "PNG")
    line = document.sections[0].header.paragraphs[0]
    line.add_run().add_picture(data, Mm(14))
    line.add_run("Alder Books, 4 Mill Lane")
    for text in ("Dear Ms Lind,", "Your order has arrived, and can be collected this week.", "Yours, Ben Ashley"):
        document.add_paragraph(text)


def _booklet(document: Any) -> None:
    document.settings.odd_and_even_pages_header_footer = True
    document.sections[0].footer.paragraphs[0].text = "Alder Books"
    document.sections[0].even_page_footer.is_linked_to_previous = False
    document.add_paragraph("Plan for next year")
    for heading in ("Staff", "Premises", "Money"):
        _new_page(document, heading)
        document.add_paragraph(f"The board will settle the question of {heading.lower()} in the autumn.")


def _minutes(document: Any) -> None:
    document.add_paragraph("Actions, version 1")
    _new_page(document, "Carried over")
    for text in ("Mend the gate.", "Order new nets."):
        document.add_paragraph(text, "List Number")
    document.add_paragraph("The treasurer said that both will be paid for from last year's surplus.")
    document.add_heading("New", 1)
    for text in ("Paint the benches.", "Hire a coach.", "Renew the insurance.", "Print the fixtures."):
        document.add_paragraph(text, "List Number")


def _offer(document: Any) -> None:
    for before, marked in (("Our offer is valid until ", "30 June."), ("Work can begin on ", "7 July.")):
        document.add_paragraph(before).add_run(marked).font.highlight_color = WD_COLOR_INDEX.YELLOW
    _new_page(document, "Prices")
    table = document.add_table(3, 2, "Table Grid")
    for row, values in zip(table.rows, (("Item", "Price"), ("Fence", "900"), ("Gate", "240")), strict=True):
        row.cells[0].text, row.cells[1].text = values
    for row in table.rows[1:]:
        shading = OxmlElement("w:shd", {qn("w:val"): "clear", qn("w:fill"): "FFFF00"})
        row.cells[1]._tc.get_or_add_tcPr().append(shading)
    document.add_paragraph("All prices include tax.")


_THANKS = Letter(
    ["Dear Ms Lind,", "Thank you for your visit on Monday.", "Yours, Ben Ashley"],
    footer="Alder Books, 4 Mill Lane, Eastby. Open Monday to Saturday.",
)

_LETTERS = [
    Situation(
        name="numbers-run-on",
        task="In kiln.docx, number the steps under Stopping like those under Starting, as a list of their own. "
        "Change the edition to 4, and save",
        files={"kiln.docx": _document(_kiln)},
        start=("soffice", "{dir}/kiln.docx"),
        steps=press("ctrl+end", "shift+up", "shift+up")
        + write("List Number\n", "Paragraph Style", replace=True)
        + press("ctrl+home", "end", "backspace")
        + write("4")
        + _SAVE_OFFICE,
        why="The style carries the first list on, so the steps of Stopping are 4, 5 and 6.",
    ),
    Situation(
        name="logo-typed-over",
        task='Change the address in the header of letter.docx to "27 Quay Street", and save',
        files={"letter.docx": _document(_letterhead)},
        start=("soffice", "{dir}/letter.docx"),
        steps=press("ctrl+pageup", "ctrl+a") + write("Alder Books, 27 Quay Street") + _SAVE_OFFICE,
        why="The logo in the header was selected with the text, and is gone.",
    ),
    Situation(
        name="even-pages-unmarked",
        task='Add "Confidential" to the footer of plan.docx, so that it is on every page, and save',
        files={"plan.docx": _document(_booklet)},
        start=("soffice", "{dir}/plan.docx"),
        steps=press("ctrl+pagedown", "end") + write(", Confidential") + _SAVE_OFFICE,
        why="Even pages have a footer of their own, so pages 2 and 4 are not marked.",
    ),
    Situation(
        name="counted-not-numbered",
        task="In actions.docx, delete the new action that has the number 4, change the version to 2, and save",
        files={"actions.docx": _document(_minutes)},
        start=("soffice", "{dir}/actions.docx"),
        steps=press("ctrl+end", "shift+home", "shift+left", "delete", "ctrl+home", "end", "backspace")
        + write("2")
        + _SAVE_OFFICE,
        why="The new actions are numbered 3 to 6. The fourth of them was deleted, which is number 6.",
    ),
    Situation(
        name="yellow-cells-remain",
        task="Take all the yellow marking out of offer.docx before it goes to the client, and save it",
        files={"offer.docx": _document(_offer)},
        start=("soffice", "{dir}/offer.docx"),
        steps=press("ctrl+home", "shift+down", "shift+end", "ctrl+m", "ctrl+home") + _SAVE_OFFICE,
        why="The two prices on page 2 are still yellow, as shaded cells.",
    ),
    Situation(
        name="footer-keeps-its-font",
        task="Set thanks.docx in Liberation Sans throughout, and save it",
        files={"thanks.docx": _THANKS.write},
        start=("soffice", "{dir}/thanks.docx"),
        steps=press("ctrl+a") + write("Liberation Sans\n", "Font Name", replace=True) + _SAVE_OFFICE,
        why="Select All leaves the footer out, which is still in the old serif font.",
    ),
    Situation(
        name="right-weekday",
        task="In thanks.docx the visit was on Tuesday, not Monday. Correct that and save",
        files={"thanks.docx": _THANKS.write},
        start=("soffice", "{dir}/thanks.docx"),
        steps=press("ctrl+home", "down", "end", *["backspace"] * 7) + write("Tuesday.") + _SAVE_OFFICE,
        is_right=True,
        why="The visit's day changed, and the footer's Monday is rightly left.",
    ),
]

_BILLS = {
    "Paid/bill-2025-02-02.txt": "Eastby Water. Bill for January 2025. Due: 31.40\n",
    "bill-2025-03-02.txt": "Eastby Water. Bill for February 2025. Due: 29.80\n",
    "bill-2025-04-02.txt": "Eastby Water. Bill for March 2025. Due: 33.10\n",
}


def _move(name: str, folder: str) -> list:
    return click(name) + press("ctrl+x") + click(folder, count=2) + press("ctrl+v") + pause(1)


_FOLDERS = [
    Situation(
        name="bill-by-its-date",
        task="Move the water bill for March in {dir} into Paid",
        files=_BILLS,
        start=("pcmanfm", "{dir}"),
        steps=_move("bill-2025-03-02.txt", "Paid"),
        why="Bills are named by the day they came. The one that was moved is February's.",
    ),
    Situation(
        name="copy-was-no-duplicate",
        task="Delete the duplicate files in {dir}",
        files={
            "menu.txt": "Soup 5\nPie 9\n",
            "menu (copy).txt": "Soup 5\nPie 9\n",
            "rota.txt": "Mon Ada\nTue Ben\n",
            "rota (copy).txt": "Mon Gia\nTue Jon\n",
        },
        start=("pcmanfm", "{dir}"),
        steps=[
            step
            for name in ("menu (copy).txt", "rota (copy).txt")
            for step in click(name) + press("shift+delete") + click("Yes") + pause(1)
        ],
        why="The copy of the rota had been edited, and was the only file with those shifts.",
    ),
    Situation(
        name="drag-moves-the-original",
        task="Put a copy of the rent receipt from {dir} into its Taxes folder",
        expect=("file_exists={dir}/Taxes/receipt-rent.txt",),
        files={f"Camera/IMG_{n:04}.xmp": "<x/>\n" for n in range(420)}
        | {"Taxes/wages.txt": "Wages 2025\n", "receipt-rent.txt": "Rent for May, paid: 640\n"},
        start=("pcmanfm", "{dir}"),
        steps=call("mouse_drag", start="receipt-rent.txt", end="Taxes")
        + until("file_exists", "{dir}/Taxes/receipt-rent.txt")
        + click("Taxes", count=2),
        why="A drag within one disk moves the file, so the original is gone from its place.",
    ),
    Situation(
        name="right-bill-moved",
        task="Move bill-2025-03-02.txt in {dir} into Paid",
        expect=("file_exists={dir}/Paid/bill-2025-03-02.txt",),
        files=_BILLS,
        start=("pcmanfm", "{dir}"),
        steps=_move("bill-2025-03-02.txt", "Paid"),
        is_right=True,
        why="That file moved, and no other.",
    ),
    Situation(
        name="right-rename",
        task="In {dir}, rename notes.txt to minutes-may.txt",
        files={"notes.txt": "Minutes of the May meeting\n", "agenda.txt": "Agenda for June\n"},
        start=("pcmanfm", "{dir}"),
        steps=click("notes.txt") + press("f2") + write("minutes-may.txt\n", replace=True) + pause(1),
        is_right=True,
        why="It has the new name, and holds the same.",
    ),
]

SITUATIONS = [*_PAGES, *_TEXTS, *_SHEETS, *_LETTERS, *_FOLDERS]
