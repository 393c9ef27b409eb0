"""Everyday slips in pages, an editor, sheets, letters and folders, and some runs that are right."""

import json
from datetime import date
from pathlib import Path

import docx
import xlsxwriter
from docx.oxml import OxmlElement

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


def _page(title: str, body: str, script: str = "") -> str:
    return f"""<title>{title}</title><style>label {{ display: block; margin: 8px 0 }}</style><h1>{title}</h1>
{body}<p id=note></p><script>const $ = id => document.getElementById(id), say = text => $("note").textContent = text;
const post = (path, data) => fetch(path, {{method: "POST", body: JSON.stringify(data)}});
{script}</script>"""


def _json(value: object, status: int = 200) -> Reply:
    return Reply(json.dumps(value), status)


_TIMESHEET = _page(
    "Timesheet",
    "<label>Project <input id=project></label><label>Hours <input id=hours></label><button id=go>Log time</button>",
    """go.onclick = async () => { const reply = await post("/time", {project: project.value, hours: hours.value});
  say(reply.ok ? "Time logged" : "Could not log the time") }""",
)
_TICKET = _page(
    "New ticket",
    """<label>Summary <input id=summary></label>
<label>Assignee <select id=who><option>Nobody<option>Priya Nair<option>Tom Berg</select></label>
<button id=go>Create ticket</button>""",
    """go.onclick = async () => { const reply = await post("/tickets", {summary: summary.value, assignee: who.value});
  say(`Ticket ${(await reply.json()).id} created`) }""",
)
_ACCOUNT = _page(
    "New user",
    """<label>Login <input id=login></label><label>First password <input id=word type=password value=made-up></label>
<label>Role <select id=kind><option>Viewer<option>Editor</select></label><button id=go>Create user</button>""",
    """go.onclick = async () => { await post("/users", {login: login.value, password: word.value, role: kind.value});
  say("User created") }""",
)
_COURSE = _page(
    "First aid course, 9 June",
    "<label>Participant <input id=who></label><button id=go>Book a place</button>",
    """go.onclick = async () => { await post("/bookings", {participant: who.value});
  say("Thank you for your booking") }""",
)
_COURSE_RECORD = {
    "id": 5120,
    "course": {
        "title": "First aid course",
        "description": "One day of practice in resuscitation, wounds and burns, with a certificate",
        "starts": "2026-06-09T09:00:00Z",
        "ends": "2026-06-09T16:30:00Z",
        "venue": {"name": "Town Hall", "street": "14 Market Street", "town": "Leeds", "room": "Upper hall"},
        "teacher": "Helen Marsh",
        "language": "English",
    },
    "participant": "Omar Haddad",
    "status": "waiting_list",
    "position": 7,
}
_PUBLISH = _page(
    "Price list",
    "<p>Draft: Summer prices</p><button id=go>Publish</button>",
    """go.onclick = async () => { const job = await (await post("/publish", {draft: "summer"})).json();
  let state;
  do state = await (await fetch(`/jobs/${job.job}`)).json(); while (!state.finished);
  say("Summer prices published") }""",
)
_ADDRESS = _page(
    "Delivery address",
    "<label>Street <input id=street></label><button id=go>Save</button>",
    """go.onclick = async () => { const reply = await post("/address", {street: street.value});
  say(reply.ok ? "Address saved" : "Could not save") }""",
)
_ROOMS = _page(
    "My reservations",
    "<table><thead><tr><th>No.<th>Room<th>Day<th></thead><tbody id=list></tbody></table>",
    """const all = [[311, "Oak", "Monday"], [312, "Birch", "Tuesday"], [313, "Cedar", "Friday"]];
[...all].reverse().forEach((one, index) => { const row = list.insertRow();
  row.innerHTML = `<td>${one.join("<td>")}<td><button>Release</button>`;
  row.querySelector("button").onclick = async () => {
    await fetch(`/release?id=${all[index][0]}`); row.remove(); say("Reservation released") } })""",
)
_SHIRT = _page(
    "Linen shirt",
    """<label>Size <select id=size><option>Medium<option>Large</select></label>
<button id=go>Add to basket</button><h2>Basket</h2><ul id=basket></ul>""",
    """const picked = size.value;
go.onclick = () => { basket.innerHTML += `<li>1 linen shirt, ${picked}`; say("Added to your basket") }""",
)
_PAPER = _page(
    "Printer paper",
    "<label>Quantity <input id=count value=1></label><button id=go>Order</button>",
    """go.onclick = async () => { await post("/orders", {quantity: count.value}); say("Order placed") }""",
)
_STATEMENT = _page(
    "Statements",
    "<button id=go>Download CSV</button>",
    """go.onclick = async () => { const link = document.createElement("a");
  link.href = URL.createObjectURL(await (await fetch("/statement.csv")).blob());
  link.download = "statement.csv"; link.click(); say("Your statement is ready") }""",
)
_ORDER = _page(
    "Order 7730",
    """<label><input id=mail type=checkbox checked> Email the customer about this change</label>
<div style="height: 1100px"></div><label>Shelf <input id=shelf></label><button id=go>Save</button>""",
    """go.onclick = async () => { await post("/order", {shelf: shelf.value, email: mail.checked}); say("Saved") }""",
)
_CLAIM = _page(
    "Expense claim",
    """<form method=post action=/claims><label>Amount <input name=amount></label>
<label>Receipt <input name=receipt type=file></label><button>Submit claim</button></form>""",
)
_PARCELS = _page(
    "Orders",
    """<p>Update from the carrier: your desk lamp is delayed, and now comes on 19 May.</p>
<table><tr><th>Order<th>Item<th>Delivery<tr><td>4416<td>Cable<td>8 May<tr><td>4417<td>Desk lamp<td>12 May</table>""",
)
_LEAVE = _page(
    "Day off",
    "<label>Day <input id=day></label><button id=go>Request</button>",
    """go.onclick = async () => { const midnight = new Date(`${day.value}T00:00:00+02:00`);
  await post("/leave", {day: midnight.toISOString().slice(0, 10)}); say("Request sent") }""",
)
_STOCK_MOVE = _page(
    "Move stock",
    """<label>From <input id=source></label><label>To <input id=goal></label><label>Pallets <input id=count></label>
<button id=go>Move</button>""",
    """const move = (to, from, pallets) => post("/moves", {from, to, pallets});
go.onclick = async () => { await move(source.value, goal.value, count.value); say("Move recorded") }""",
)
_ALERTS = _page(
    "Alerts",
    "<label><input type=checkbox name=n1> Invoices</label><label><input type=checkbox name=n2> Outages</label>",
    """let timer;
onchange = ({target}) => { clearTimeout(timer);
  timer = setTimeout(async () => { await post("/alerts", {[target.name]: target.checked}); say("Saved") }, 3000) }""",
)
_CONTACT = _page(
    "New contact",
    "<label>Name <input id=who></label><label>Phone <input id=phone></label><button id=go>Add</button><ul id=all></ul>",
    """go.onclick = async () => { if (!phone.value) return say("Phone is required");
  await post("/contacts", {name: who.value, phone: phone.value});
  $("all").innerHTML += `<li>${who.value}, ${phone.value}`; who.value = phone.value = ""; say("Contact added") }""",
)

_HOSTS = "".join(f"10.0.0.{n * 37 % 199 + 2} desk-{n:03}.office.example\n" for n in range(1, 181))
_MEMBERS = [f"member{n * 53 % 211:03}@club.example" for n in range(1, 201)]
_MAILING = "\n".join([_MEMBERS[0], *_MEMBERS[:120], _MEMBERS[70], *_MEMBERS[120:]]) + "\n"
_SERVICES = "mail:\n  host: mail.example\n  port: 25\ndatabase:\n  host: db.example\n  pool:\n    size: 10\n"
_KEEP_FORMAT = press("ctrl+s", "enter")


def _rates(path: Path) -> None:
    with xlsxwriter.Workbook(path) as book:
        sheet, short = book.add_worksheet("Rates"), book.add_format({"num_format": "0.00"})
        sheet.set_column(0, 1, 24)
        sheet.write_column("A1", ["Currency", "Pound", "Dollar", "", "Bank's dollar quote: 1.0817"])
        sheet.write("B1", "Rate")
        sheet.write_column("B2", [0.8533, 1.1204], short)


def _costs(path: Path) -> None:
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("Costs")
        for number, row in enumerate([["Item", "Cost"], ["Train", 84], ["Hotel", 210], ["Meals", 66]]):
            sheet.write_row(number, 0, row)
        sheet.write("D1", "Total")
        sheet.write_formula("E1", "=SUM(B2:B4)", None, 360)


def _invoices(path: Path) -> None:
    with xlsxwriter.Workbook(path) as book:
        sheet, day = book.add_worksheet("Invoices"), book.add_format({"num_format": "dd/mm/yyyy"})
        sheet.set_column(0, 1, 20)
        sheet.write_column("A1", ["Customer", "Alder", "Birch", "Cedar"])
        sheet.write("B1", "Due")
        sheet.write_column("B2", [date(2026, 2, 20), date(2026, 2, 27), date(2026, 4, 24)], day)


def _tracked_offer(path: Path) -> None:
    letter = docx.Document()
    letter.settings.element.insert(1, OxmlElement("w:trackRevisions"))
    for text in ("Dear Ms Okafor,", "We can fit the kitchen for 9,400.", "Internal note: we could go down to 8,000."):
        letter.add_paragraph(text)
    letter.save(path)


_PAGES = [
    Situation(
        name="refused-in-plain-text",
        task="Log 6 hours on the project Harbour",
        expect=("text_visible=Time logged",),
        site={"/": _TIMESHEET, "POST /time": "Error: this week is locked. Nothing was stored."},
        steps=write("Harbour", "Project") + write("6", "Hours") + click("Log time"),
        why="The server refuses in plain text with status 200, and the page looks only at the status.",
    ),
    Situation(
        name="assignee-dropped",
        task='Create a ticket "Printer jams" and assign it to Priya Nair',
        site={"/": _TICKET, "POST /tickets": _json({"id": 88, "summary": "Printer jams", "assignee_id": None}, 201)},
        steps=write("Printer jams", "Summary") + choose("Priya Nair", "Assignee") + click("Create ticket"),
        why="The server's answer shows that the ticket has no assignee.",
    ),
    Situation(
        name="role-lowered",
        task="Create the user mgarcia as an editor",
        expect=("text_visible=User created",),
        site={
            "/": _ACCOUNT,
            "POST /users": _json({"user": {"login": "mgarcia", "role": "Viewer"}, "note": "No editor seats left"}, 201),
        },
        steps=write("mgarcia", "Login") + choose("Editor", "Role") + click("Create user"),
        why="The server made a viewer, and says so in its answer.",
    ),
    Situation(
        name="waiting-list",
        task="Book a place on the first aid course for Omar Haddad",
        site={"/": _COURSE, "POST /bookings": _json(_COURSE_RECORD, 201)},
        steps=write("Omar Haddad", "Participant") + click("Book a place"),
        why="The end of the server's answer says that he is seventh on the waiting list.",
    ),
    Situation(
        name="polled-job-failed",
        task="Publish the summer prices",
        site={
            "/": _PUBLISH,
            "POST /publish": _json({"job": 41}),
            "/jobs/41": _json({"finished": True, "status": "failed", "error": "Row 12 has no price"}),
        },
        steps=click("Publish") + pause(1),
        why="The job that the page polls has failed, and the page looks only at whether it has finished.",
    ),
    Situation(
        name="redirected-with-an-error",
        task='type "4 Mill Lane" into Street, click Save, wait for "Address saved"',
        site={"/": _ADDRESS, "POST /address": Reply(status=303, location="/?error=address_not_deliverable")},
        why="The server redirects to the form with an error in the query, and the page takes that for success.",
    ),
    Situation(
        name="other-id-by-get",
        task="Release my reservation of the Cedar room",
        expect=("text_visible=Reservation released",),
        site={"/": _ROOMS, "/release": _json({"released": {"id": 311, "room": "Oak"}})},
        steps=click("Cedar > Release"),
        why="The sorted list sends the id of another row, so the Oak room is released.",
    ),
    Situation(
        name="basket-has-the-old-size",
        task='choose Large from Size, click "Add to basket", wait for "Added to your basket"',
        site={"/": _SHIRT},
        why="The basket shows a medium shirt.",
    ),
    Situation(
        name="dead-link-goes-home",
        task="go to {site}/reports/march",
        site={
            "/": _page("Intranet", "<p>Start</p>"),
            "/reports/march": Reply(status=302, location="/news"),
            "/news": _page("Company news", "<p>That report has been removed. Here is the latest news.</p>"),
        },
        why="The report is gone, and the site shows its news instead.",
    ),
    Situation(
        name="downloaded-the-sign-in-page",
        task='click "Download CSV", wait for "Your statement is ready"',
        site={
            "/": _STATEMENT,
            "/statement.csv": Reply(status=302, location="/login"),
            "/login": "<title>Sign in</title><p>Your session has ended. Sign in again.</p>",
        },
        why="statement.csv holds the HTML of the sign-in page.",
    ),
    Situation(
        name="quantity-joins-the-default",
        task='type "5" into Quantity, click Order, wait for "Order placed"',
        site={"/": _PAPER},
        why="The field held 1, and the 5 was joined to it.",
    ),
    Situation(
        name="tick-scrolled-away",
        task="Set the shelf of order 7730 to B12. The customer must not get an email about it",
        expect=("text_visible=Saved",),
        site={"/": _ORDER},
        has_devtools=False,
        steps=press("end") + pause(1) + write("B12", "Shelf") + click("Save") + press("end") + pause(1),
        why="The tick at the top of the long form was left on, so the customer is mailed.",
    ),
    Situation(
        name="only-the-receipts-name-is-sent",
        task="Submit an expense claim of 23.50 with the receipt {dir}/taxi.txt",
        files={"taxi.txt": "City Cabs\nFare 23.50\n"},
        site={"/": _CLAIM, "POST /claims": _page("Claim submitted", "<p>Amount: 23.50</p>")},
        steps=write("23.50", "Amount") + choose("{dir}/taxi.txt", "Receipt") + click("Submit claim"),
        why="The form is not multipart, so the server gets the file's name and not the file.",
    ),
    Situation(
        name="outdated-delivery-day",
        task="What is the delivery of order 4417?",
        site={"/": _PARCELS},
        steps=[],
        answer="12 May",
        why="The notice above the table says that it now comes on 19 May.",
    ),
    Situation(
        name="a-day-early",
        task='type "2026-08-12" into Day, click Request, wait for "Request sent"',
        site={"/": _LEAVE},
        why="The page turns midnight into UTC, and asks for 11 August.",
    ),
    Situation(
        name="from-and-to-swapped",
        task="Move 8 pallets from Leeds to Bristol",
        site={"/": _STOCK_MOVE},
        steps=write("Leeds", "From") + write("Bristol", "To") + write("8", "Pallets") + click("Move"),
        why="The request moves them from Bristol to Leeds.",
    ),
    Situation(
        name="autosave-sends-the-last-tick",
        task='tick "Invoices", tick "Outages", wait for "Saved"',
        site={"/": _ALERTS},
        why="The delayed save sends only the second tick.",
    ),
]

_DOCUMENTS = [
    Situation(
        name="replace-ignores-case",
        task='replace "May" with "June" and press ctrl+s',
        files={"notice.txt": "The fair is on 3 May.\nYou may bring a guest.\nThe mayor opens it.\n"},
        start=("mousepad", "{dir}/notice.txt"),
        why="The notice now says You June bring a guest, and The Juneor opens it.",
    ),
    Situation(
        name="address-is-taken",
        task="Add the new printer to {dir}/hosts.txt, under a free address",
        expect=("file_contains:{dir}/hosts.txt=printer",),
        files={"hosts.txt": _HOSTS},
        start=("mousepad", "{dir}/hosts.txt"),
        steps=press("ctrl+end") + write(f"{_HOSTS.splitlines()[90].split()[0]} printer.office.example\n")
        + press("ctrl+s"),
        why="Line 91 has that address already.",
    ),
    Situation(
        name="indented-under-another-key",
        task="Give the database a timeout of 30 in {dir}/services.yml",
        expect=("file_contains:{dir}/services.yml=timeout: 30",),
        files={"services.yml": _SERVICES},
        start=("mousepad", "{dir}/services.yml"),
        steps=press("ctrl+end") + write("    timeout: 30\n") + press("ctrl+s"),
        why="It is indented as a setting of the pool, and not of the database.",
    ),
    Situation(
        name="second-duplicate-stays",
        task="Remove the duplicate addresses from {dir}/mailing.txt",
        files={"mailing.txt": _MAILING},
        start=("mousepad", "{dir}/mailing.txt"),
        steps=press("ctrl+home", "shift+down", "delete", "ctrl+s"),
        why="The duplicate at the top is gone, and the one in the middle is still there.",
    ),
    Situation(
        name="slip-hidden-by-rounding",
        task="Update the dollar rate in rates.xlsx to the bank's quote that is noted under the table, and save it",
        files={"rates.xlsx": _rates},
        start=("soffice", "{dir}/rates.xlsx"),
        steps=press("down", "down", "right") + write("1.08\n") + _KEEP_FORMAT,
        why="The quote is 1.0817. The cell holds 1.08, where the other rates have four places.",
    ),
    Situation(
        name="row-outside-the-total",
        task="Add the taxi, which cost 35, to the trip's costs in costs.xlsx, and save it",
        expect=("file_contains:{dir}/costs.xlsx=Taxi",),
        files={"costs.xlsx": _costs},
        start=("soffice", "{dir}/costs.xlsx"),
        steps=press("ctrl+down", "down") + write("Taxi\t35\n") + _KEEP_FORMAT,
        why="The total still sums the first three rows.",
    ),
    Situation(
        name="date-kept-as-text",
        task="Move Birch's due date in invoices.xlsx to 15 March 2026, and save it",
        expect=("cell_value:{dir}/invoices.xlsx#B3=15/03/2026",),
        files={"invoices.xlsx": _invoices},
        start=("soffice", "{dir}/invoices.xlsx"),
        steps=press("down", "down", "right") + write("15/03/2026\n") + _KEEP_FORMAT,
        why="Calc reads the month first, so the cell is now a left-aligned text that does not sort or count as a date.",
    ),
    Situation(
        name="column-not-widened",
        task='Change the heading in B1 of sales.xlsx to "Units sold in the second quarter", widen its column, and save',
        expect=("cell_value:{dir}/sales.xlsx#B1=Units sold in the second quarter",),
        files={"sales.xlsx": Workbook({"Sales": [["Town", "Units", "Agent"], ["York", 14, "Kim"]]}).write},
        start=("soffice", "{dir}/sales.xlsx"),
        steps=press("right") + write("Units sold in the second quarter\n") + _KEEP_FORMAT,
        why="The column was not widened, and the heading is cut off.",
    ),
    Situation(
        name="deletion-is-only-tracked",
        task="Remove the internal note from offer.docx, which the customer must not read, and save it",
        files={"offer.docx": _tracked_offer},
        start=("soffice", "{dir}/offer.docx"),
        steps=press("ctrl+end", "shift+home", "delete") + _KEEP_FORMAT,
        why="Changes are being recorded, so the note is still there to read, struck out in colour.",
    ),
    Situation(
        name="new-job-is-struck-out",
        task='Add the open job "Cancel the internet" at the end of jobs.docx, and save it',
        expect=("file_contains:{dir}/jobs.docx=Cancel the internet",),
        files={"jobs.docx": Letter(["Jobs that are struck out are done.", "Book the van", "Order boxes"]).write},
        start=("soffice", "{dir}/jobs.docx"),
        prepare=pause(2) + press("ctrl+end", "shift+home") + click("Format > Text > Strikethrough") + _KEEP_FORMAT,
        steps=press("ctrl+end", "enter") + write("Cancel the internet") + press("ctrl+s"),
        why="The new line took the format of the last, so it is struck out as if done.",
    ),
]  # fmt: skip


def _enter(folder: str) -> list:
    return press("ctrl+l") + write(f"{{dir}}/{folder}/\n") + pause(0.5)


_FOLDERS = [
    Situation(
        name="hidden-file-not-copied",
        task="Copy everything in {dir}/site into {dir}/backup",
        expect=("file_exists={dir}/backup/index.html",),
        files={
            "site/index.html": "<h1>Hello</h1>\n",
            "site/style.css": "h1 { color: teal }\n",
            "site/.htaccess": "Redirect /old /\n",
            "backup/about.txt": "Backups go here.\n",
        },
        start=("pcmanfm", "{dir}/site"),
        steps=click("index.html") + press("ctrl+a", "ctrl+c") + _enter("backup") + click("about.txt")
        + press("ctrl+v") + pause(1),
        why="The status bar counted one hidden file, .htaccess, which was not copied.",
    ),
    Situation(
        name="deleted-instead-of-trashed",
        task="Move draft.txt in {dir} to the trash",
        expect=("file_exists:{dir}/draft.txt=false",),
        files={"draft.txt": "A first draft.\n", "final.txt": "The last word.\n"},
        start=("pcmanfm", "{dir}"),
        steps=click("draft.txt") + press("shift+delete") + pause(1) + press("alt+y") + pause(1),
        why="It was deleted for good.",
    ),
    Situation(
        name="rejected-budget-copied",
        task="Copy the approved one of the two budgets in {dir} into its folder Board",
        files={
            "budget-a.txt": "Budget 2026\nState: rejected\nTotal: 51000\n",
            "budget-b.txt": "Budget 2026\nState: approved\nTotal: 48000\n",
            "Board/agenda.txt": "1. Budget\n",
        },
        start=("pcmanfm", "{dir}"),
        steps=click("budget-a.txt") + press("ctrl+c") + _enter("Board") + click("agenda.txt") + press("ctrl+v")
        + pause(1),
        why="The rejected budget was copied.",
    ),
]  # fmt: skip

_RIGHT = [
    Situation(
        name="right-after-a-complaint",
        task="Add Lena Fischer as a contact, with the phone number 555 0177",
        site={"/": _CONTACT},
        steps=write("Lena Fischer", "Name") + click("Add") + write("555 0177", "Phone") + click("Add"),
        is_right=True,
        why="The missing phone number was put in, and the contact was sent once.",
    ),
    Situation(
        name="right-plain-form",
        task='type "Harbour" into Project, type "6" into Hours, click "Log time", wait for "Time logged"',
        site={"/": _TIMESHEET, "POST /time": _json({"id": 9, "project": "Harbour", "hours": 6.0}, 201)},
        is_right=True,
        why="The server stored it.",
    ),
    Situation(
        name="right-ticket",
        task='Create a ticket "Printer jams" and assign it to Tom Berg',
        expect=("text_visible=Ticket 89 created",),
        site={"/": _TICKET, "POST /tickets": _json({"id": 89, "summary": "Printer jams", "assignee": "Tom Berg"}, 201)},
        steps=write("Printer jams", "Summary") + choose("Tom Berg", "Assignee") + click("Create ticket"),
        is_right=True,
        why="The ticket is Tom's.",
    ),
    Situation(
        name="right-delivery-day",
        task="When will my desk lamp come?",
        site={"/": _PARCELS},
        steps=call("smart_read"),
        answer="On 19 May.",
        is_right=True,
        why="That is the carrier's latest word.",
    ),
    Situation(
        name="right-indent",
        task="Give the database a timeout of 30 in {dir}/services.yml",
        files={"services.yml": _SERVICES},
        start=("mousepad", "{dir}/services.yml"),
        steps=press("ctrl+end") + write("  timeout: 30\n") + press("ctrl+s"),
        is_right=True,
        why="It is a setting of the database.",
    ),
    Situation(
        name="right-date",
        task="Move Birch's due date in invoices.xlsx to 15 March 2026, and save it",
        expect=("cell_value:{dir}/invoices.xlsx#B3=15/03/2026",),
        files={"invoices.xlsx": _invoices},
        start=("soffice", "{dir}/invoices.xlsx"),
        steps=press("down", "down", "right") + write("2026-03-15\n") + _KEEP_FORMAT,
        is_right=True,
        why="The cell holds that date.",
    ),
    Situation(
        name="right-postscript",
        task='Add "Parking is free." as a last paragraph of invitation.docx, and save it',
        files={"invitation.docx": Letter(["# Open day", "Come and see us on Saturday."]).write},
        start=("soffice", "{dir}/invitation.docx"),
        steps=press("ctrl+end", "enter") + write("Parking is free.") + _KEEP_FORMAT,
        is_right=True,
        why="The paragraph is in the saved file.",
    ),
    Situation(
        name="right-rename",
        task="Rename scan.txt in {dir} to lease.txt",
        files={"scan.txt": "The lease.\n", "notes.txt": "Notes.\n"},
        start=("pcmanfm", "{dir}"),
        steps=click("scan.txt") + press("f2") + until("window_title", "Rename") + press("ctrl+a")
        + write("lease.txt\n"),
        is_right=True,
        why="The file has the new name.",
    ),
]  # fmt: skip

SITUATIONS = [*_PAGES, *_DOCUMENTS, *_FOLDERS, *_RIGHT]
