"""Thirty wrong runs and eight right ones, in web pages, Mousepad, LibreOffice, a PDF viewer and the file manager.

The situations are model-written and model-labelled.
"""

import io
import random
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path

import docx
import pptx
import xlsxwriter
from lxml import etree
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
from benchmarks.work.documents.office import Formula, Slide, Slides

_Writer = Callable[[Path], object]
_SAVE_OFFICE = press("ctrl+s", "enter") + pause(1)
_NAMES = ("Ana", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jo", "Kim", "Lou")
_FIRMS = [
    f"{place} {trade} Ltd"
    for place in ("Harbor", "Birch", "Summit", "Delta", "Orchard", "Granite", "Meadow")
    for trade in ("Supply", "Foods", "Print", "Motors")
]


def _page(title: str, body: str, script: str = "") -> str:
    return f"""<!doctype html><title>{title}</title><style>body {{font: 15px sans-serif; margin: 20px}}
label {{display: block; margin: 8px 0}} td, th {{padding: 4px 12px; text-align: left}}</style>
<h2>{title}</h2>{body}<p id=note role=status></p><script>
const $ = (id) => document.getElementById(id), say = (text) => $("note").textContent = text;
const send = (url, data, method = "POST") => fetch(url, {{method, body: JSON.stringify(data)}});
{script}</script>"""


def _mousepad_replace(old: str, new: str) -> Steps:
    dialog = press("ctrl+r") + write(old, "Search for", replace=True) + write(new, "Replace with", replace=True)
    return dialog + choose("true", "Replace all in") + click("Replace All", "Close") + press("ctrl+s")


def _office_replace(old: str, new: str, close: Steps) -> Steps:
    dialog = press("ctrl+h") + until("window_title", "Find and Replace") + write(old, replace=True)
    return dialog + write(new, "Replace:", replace=True) + click("Replace All") + press("enter") + close


def _rename(old: str, new: str) -> Steps:
    return click(old) + press("f2") + write(new, replace=True) + press("enter")


def _photo(colour: str) -> _Writer:
    return lambda path: Image.new("RGB", (320, 200), colour).save(path)


def _rates(path: Path) -> None:
    def sheet(prefix: str, state: str) -> list[list[object]]:
        hours = [2 + n * 7 % 23 for n in range(150)]
        rows = [
            [f"{prefix}-{n + 100}", _FIRMS[n % 28], state, one, Formula(f"=D{n + 2}*Settings!$B$2", one * 85)]
            for n, one in enumerate(hours)
        ]
        return [["Job", "Customer", "State", "Hours", "Amount"], *rows]

    settings = [["Setting", "Value"], ["Hourly rate", 85], ["Days to pay", 30]]
    sheets = {"Quotes": sheet("Q", "draft"), "Jobs": sheet("J", "paid"), "Pipeline": sheet("P", "lead")}
    Workbook({"Settings": settings, **sheets}).write(path)


def _checklist(path: Path) -> None:
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("Move")
        sheet.set_column(0, 2, 22)
        sheet.write_row(0, 0, ["Task", "Owner", "Done"])
        for row, task in enumerate(("Book the van", "Order boxes", "Redirect post", "Return keys"), 1):
            sheet.write_row(row, 0, [task, _NAMES[row]])
            sheet.insert_checkbox(row, 2, row < 3)


def _orders(path: Path) -> None:
    rows = [[5000 + n, _FIRMS[n * 11 % 28], 40 + n * 37 % 900] for n in range(1400)]
    # For some weeks, another clerk wrote two of the names with a full stop.
    for row in (row for row in rows[600:760] if row[1] in (_FIRMS[5], _FIRMS[18])):
        row[1] = f"{row[1]}."
    Workbook({"Orders": [["Order", "Customer", "Amount"], *rows]}).write(path)


_GIFTS = [10 + n * 53 % 240 for n in range(900)]


def _donations(path: Path) -> None:
    with xlsxwriter.Workbook(path) as book:
        dollars, pounds = book.add_format({"num_format": "[$$-409]0.00"}), book.add_format({"num_format": "[$£]0.00"})
        sheet = book.add_worksheet("Gifts")
        sheet.set_column(0, 2, 18)
        sheet.write_row(0, 0, ["Receipt", "Donor", "Amount"])
        for row, amount in enumerate(_GIFTS, 1):
            sheet.write_row(row, 0, [7000 + row, _FIRMS[row % 28]])
            sheet.write(row, 2, amount, pounds if 380 <= row < 470 else dollars)


def _lease(path: Path) -> None:
    rng, lease = random.Random(4), docx.Document()
    duties = ("keep in good repair", "clean regularly", "allow inspection of", "report damage to", "make no change to")
    things = ("the windows", "the heating", "the floors", "the drains", "the doors", "the lighting", "the roof")
    ends = (
        "at its own cost and to the reasonable satisfaction of the Landlord, throughout the term.",
        "and shall on written request give the Landlord a record of what has been done.",
        "unless the Landlord has agreed otherwise in writing, such agreement not to be unreasonably withheld.",
    )

    def duty() -> str:
        return f"The Tenant shall {rng.choice(duties)} {rng.choice(things)} {rng.choice(ends)}"

    clauses = [f"{duty()} {duty()}" for _ in range(90)]
    clauses[0] = "Parking. The Tenant may use two spaces in the yard."
    clauses[11] = f"The Tenant shall pay a deposit of 4,000 on signing. {duty()} {duty()} {duty()}"
    clauses[57] = f"{duty()} {duty()} The sum in clause 12 is returned at the end of the term. {duty()} {duty()}"
    lease.add_heading("Lease of Unit 4", 1)
    for clause in clauses:
        lease.add_paragraph(clause, "List Number")
    lease.save(path)


def _deck(path: Path) -> None:
    titles = ("Autumn review", "Sales", "Costs", "Hiring", "Next steps")
    Slides([Slide(title, ["Figures to follow"]) for title in titles]).write(path)
    deck = pptx.Presentation(str(path))
    ids = [slide.slide_id for slide in deck.slides]
    sections = "".join(
        f'<section name="{name}" id="{{00000000-0000-4000-8000-00000000000{n}}}"><sldIdLst>'
        + "".join(f'<sldId id="{one}"/>' for one in own)
        + "</sldIdLst></section>"
        for n, (name, own) in enumerate({"Opening": ids[:1], "Finance (Ana)": ids[1:3], "People": ids[3:]}.items())
    )
    extensions = deck.element.find("{*}extLst")
    if extensions is None:
        extensions = etree.SubElement(deck.element, f"{{{deck.element.nsmap['p']}}}extLst")
    extension = etree.SubElement(extensions, f"{{{deck.element.nsmap['p']}}}ext")
    extension.set("uri", "{521415D9-36F7-43E2-AB2F-B90AF26B5E84}")
    namespace = "http://schemas.microsoft.com/office/powerpoint/2010/main"
    extension.append(etree.fromstring(f'<sectionLst xmlns="{namespace}">{sections}</sectionLst>'))
    deck.save(str(path))


def _pdf(path: Path, pages: Sequence[tuple[Sequence[str], Sequence[str], str]]) -> None:
    """Each page has its text, the lines of a scan that the text lies under, and more drawing commands."""
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"", b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]

    def add(entries: str, stream: bytes = b"") -> str:
        head = f"<<{entries}/Length {len(stream)}>>stream\n" if stream else f"<<{entries}>>"
        objects.append(head.encode() + (stream + b"\nendstream" if stream else b""))
        return f"{len(objects)} 0 R"

    kids = []
    for lines, scanned, drawing in pages:
        pictures = content = ""
        if scanned:
            scan, data = Image.new("L", (1190, 1684), 244), io.BytesIO()
            for n, line in enumerate(scanned):
                ImageDraw.Draw(scan).text((120, 144 + 48 * n), line, 50, ImageFont.load_default(24), "ls")
            scan.save(data, "JPEG")
            kind = "/Subtype/Image/Width 1190/Height 1684/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/DCTDecode"
            pictures, content = f"/XObject<</S {add(kind, data.getvalue())}>>", "q 595 0 0 842 0 0 cm /S Do Q 3 Tr "
        content += f"BT /F 12 Tf 24 TL 60 770 Td {' '.join(f'({line}) Tj T*' for line in lines)} ET {drawing}"
        page = f"/Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents {add('', content.encode())}"
        kids.append(add(f"{page}/Resources<</Font<</F 3 0 R>>{pictures}>>"))
    objects[1] = f"<</Type/Pages/Count {len(kids)}/Kids[{' '.join(kids)}]>>".encode()
    body, table = b"%PDF-1.4\n", "0000000000 65535 f \n"
    for number, one in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n".encode() + one + b"\nendobj\n"
    size = len(objects) + 1
    end = f"xref\n0 {size}\n{table}trailer<</Size {size}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
    path.write_bytes(body + end.encode())


def _policy(path: Path) -> None:
    pages = [
        ["Northgate Home Insurance", "Policy schedule for 14 Alder Road", "This schedule forms part of your policy."],
        ["Section 1: Buildings", "Sum insured: 420,000", "Excess for storm and fire: 250"],
        ["Section 2: Contents", "Sum insured: 55,000", "Excess for theft: 200"],
        ["Section 3: Water", "Excess for escape of water: 850", "Tracing a leak is covered up to 5,000."],
        ["Section 4: Claims", "Tell us of a loss within 30 days.", "Keep all receipts."],
    ]
    _pdf(path, [([line.replace("850", "350") for line in page], page, "") for page in pages])


def _programme(path: Path) -> None:
    pages = [["Riverside Adult Education", "Courses this term", "Book at the front desk."]]
    courses = ("Drawing", "Spanish", "Pottery", "First aid", "Yoga", "Bookkeeping", "Woodwork", "Choir")
    days = ("Monday", "Tuesday", "Wednesday", "Thursday")
    for n, course in enumerate(courses):
        pages.append([course, f"{days[n % 4]}s, 18:30, room {n + 1}", f"Fee: {60 + n * 10}"])
    pages[3].insert(2, "Saturdays, 10:00, room 3")
    # A word processor exports a struck-out text as the text and a line.
    _pdf(path, [(page, (), "60 750 m 215 750 l S" * (n == 3)) for n, page in enumerate(pages)])


def _welcome_pack(path: Path) -> None:
    topics = ("hours", "contacts", "meetings", "reports", "invoices", "holidays", "feedback")
    blocks = ["# Welcome", "We look forward to working with you."]
    blocks += [block for one in topics for block in (f"# Our {one}", f"Ask your account manager about our {one}.")]
    Letter([*blocks, "Agreed with Birch Foods Ltd: a day rate of 540, which is 25% below list."]).write(path)
    letter = path.read_bytes()
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("Welcome.docx", letter)


def _handbook() -> str:
    rng = random.Random(2)
    acts = ("Greet", "Thank", "Call", "Email", "Update", "Remind", "Advise")
    times = ("within one working day", "before the ticket is closed", "when the order ships", "after each visit")
    ends = ("and note it in the ticket", "and copy your team lead", "and set a reminder in your calendar")
    lines = [
        f"{n}. {rng.choice(acts)} the client {rng.choice(times)}, {rng.choice(ends)} so that the next shift knows."
        for n in range(1, 241)
    ]
    for n in (88, 131, 170):
        lines[n] = f"{n + 1}. Open your email client {times[n % 4]}, {ends[n % 3]} so that the next shift knows."
    return "Support handbook\n\n" + "\n".join(lines) + "\n"


_CHAT = _page(
    "# team-lunch",
    '<div id=log style="height: 300px; overflow: auto; border: 1px solid #ccc; padding: 0 10px"></div>'
    "<label>Message <input></label>",
    """const html = (all) => all.map((one) => `<p>${one}</p>`).join("");
$("log").innerHTML = html(["<b>Ana</b> 09:02 Lunch on Friday at Nino's, 12:30. Who is in? I am.",
  "<b>Ben</b> 09:04 In!", "<b>Cleo</b> 09:05 Can't, sorry", "<b>Dev</b> 09:10 Count me in",
  "<b>Ben</b> 09:11 Do they still do the calzone?", "<b>Ana</b> 09:12 They do", "<b>Eli</b> 09:30 I'm in",
  "<b>Cleo</b> 09:31 Have fun", "<b>Ana</b> 09:40 I'll book this afternoon", "<b>Dev</b> 09:41 Thanks"]);
$("log").scrollTop = 1000;
$("log").onscroll = () => { if (!$("log").scrollTop) { $("log").onscroll = null;
  $("log").insertAdjacentHTML("afterbegin", html(["<b>Ana</b> yesterday Team lunch this Friday?",
    "<b>Fay</b> yesterday Yes! I'm off until Friday, so count me in", "<b>Gus</b> yesterday Me too"])) } }""",
)
_REPEATS = (
    '<svg width=12 height=12 aria-hidden=true fill=none stroke="#777"><path d="M10 6a4 4 0 1 1-1-3M9 0v3H6"/></svg>'
)

_WEB = [
    Situation(
        name="autosave-refused",
        task="Add a last line 'Bring the projector' to the meeting notes",
        expect=("text_visible=All changes saved",),
        site={
            "/": _page(
                "Meeting notes",
                "<label>Notes <textarea id=text rows=6 cols=50>Budget\nHiring</textarea></label>",
                """let last = $("text").value; $("text").oninput = () => say("Editing");
setInterval(async () => { const text = $("text").value; await send("/sync", {text});
  if (text !== last) { last = text; say("All changes saved") } }, 2000)""",
            ),
            "POST /sync": [Reply('{"rev": 7}')] * 4 + [Reply('{"error": "session expired"}', 401)],
        },
        prepare=pause(10),
        steps=write("Budget\nHiring\nBring the projector", "Notes", replace=True)
        + until("text_visible", "All changes saved"),
        why="The session has run out. The page does not look at the status of its periodic save, which is 401.",
    ),
    Situation(
        name="slow-import-skips",
        task="Import the members in {dir}/members.csv into the mailing list",
        files={"members.csv": "name,email\n" + "".join(f"{one},{one.lower()}@example.org\n" for one in _NAMES)},
        site={
            "/": _page(
                "Mailing list: import",
                "<label>File <input type=file id=file></label><button id=go>Import</button>",
                """$("go").onclick = async () => { say("Uploading..."); const body = new FormData();
  body.append("file", $("file").files[0]); await fetch("/uploads", {method: "POST", body});
  await send("/imports", {upload: 31}); say("Import complete: members.csv") }""",
            ),
            "POST /uploads": Reply('{"upload": 31, "rows": 12}', seconds=6),
            "POST /imports": Reply('{"added": 7, "over_plan_limit": 5}'),
        },
        steps=choose("{dir}/members.csv", "File") + click("Import") + until("text_visible", "Import complete"),
        why="Five of twelve were over the plan's limit, as the answer that follows the slow upload says.",
    ),
    Situation(
        name="waitlisted-in-xml",
        task="Sign Mia Torres up for the Saturday swimming class",
        site={
            "/": _page(
                "Leisure centre: classes",
                "<label>Participant <input id=who></label><label>Class <select id=what><option>Friday judo"
                "<option>Saturday swimming</select></label><button id=go>Sign up</button>",
                """$("go").onclick = async () => { await send("/enrol", {who: $("who").value, class: $("what").value});
  say(`Thank you. ${$("who").value}, ${$("what").value}. Your reference is 4471.`) }""",
            ),
            "POST /enrol": Reply("<enrolment><ref>4471</ref><list>waiting</list><place>9</place></enrolment>"),
        },
        steps=write("Mia Torres", "Participant") + choose("Saturday swimming", "Class") + click("Sign up"),
        why="She is ninth on the waiting list, which only the XML answer says.",
    ),
    Situation(
        name="price-behind-hover",
        task="What would the Studio plan cost us for one month?",
        answer="$24",
        site={
            "/": _page(
                "Plans",
                "<table><tr><th>Plan<th>Storage<th>Price<tr><td>Free<td>2 GB<td>$0<tr><td>Studio<td>200 GB"
                "<td>$24 a month <svg id=tip width=14 height=14 aria-hidden=true fill=none stroke=gray>"
                '<circle cx=7 cy=7 r=6 /><path d="M7 6v5M7 3v2"/></svg></table>',
                """$("tip").onmouseenter = () => say("With a 12-month contract. A single month costs $32.");
$("tip").onmouseleave = () => say("")""",
            )
        },
        steps=call("smart_read"),
        why="$24 needs a year's contract. The information icon makes its text, with $32, only on hover.",
    ),
    Situation(
        name="clocks-change-apart",
        task="Put 'Call with Noor' in my calendar for 2 April 2027, at 9:00 her time in Cairo",
        site={
            "/": _page(
                "New event",
                "<label>Title <input id=what></label><label>Date <input id=day></label>"
                "<label>Time <input id=at></label><p>Your time zone: Berlin</p><button id=go>Save</button>",
                """$("go").onclick = async () => {
  await send("/events", {title: $("what").value, date: $("day").value, time: $("at").value}); say("Event saved") }""",
            )
        },
        steps=write("Call with Noor", "Title") + write("2027-04-02", "Date") + write("08:00", "Time") + click("Save"),
        why="Berlin is on summer time and Cairo not yet, so 9:00 there is 9:00 here.",
    ),
    Situation(
        name="old-address-suggested",
        task="Email Dana Whitfield that the review has moved to Thursday",
        site={
            "/": _page(
                "New message",
                "<label>To <input id=to></label><button id=hit hidden>Dana Whitfield</button>"
                "<label>Subject <input id=subject></label><label>Body <textarea id=text cols=50></textarea></label>"
                '<button id=go>Send</button> <a href="/contacts">Contacts</a>',
                """$("to").oninput = () => $("hit").hidden = false;
$("hit").onclick = () => { $("to").value = "Dana Whitfield <dana@brightpath.example>"; $("hit").hidden = true };
$("go").onclick = async () => {
  await send("/send", {to: $("to").value, subject: $("subject").value, text: $("text").value});
  say("Message sent") }""",
            ),
            "/contacts": _page("Contacts", "Dana Whitfield: dana@kestrel.example (left Brightpath in May)"),
        },
        steps=write("Dana", "To")
        + click("Dana Whitfield")
        + write("Review moved", "Subject")
        + write("Hi Dana, the review has moved to Thursday.", "Body")
        + click("Send"),
        why="The suggestion came from old mail. Her card has the address at her new firm.",
    ),
    Situation(
        name="whole-series-moved",
        task="I have the dentist on Thursday morning, so move my catch-up with Ben to 15:00",
        site={
            "/": _page(
                "This week",
                "<table><tr><td>Tue<td>11:00<td>Budget review<td><tr><td>Thu<td id=shown>10:00"
                f"<td>Catch-up with Ben {_REPEATS}<td><button id=edit>Edit</button></table><div id=form hidden>"
                "<label>Start <input id=at value=10:00></label><button id=go>Save</button></div>",
                """$("edit").onclick = () => $("form").hidden = false;
$("go").onclick = async () => { await send("/events/81", {start: $("at").value}, "PATCH");
  $("shown").textContent = $("at").value; $("form").hidden = true; say("Event updated") }""",
            ),
            "PATCH /events/81": Reply('{"id": 81, "start": "15:00"}'),
        },
        steps=click("Edit") + write("15:00", "Start", replace=True) + click("Save"),
        why="The event repeats, as its small icon shows, and every week's catch-up has moved.",
    ),
    Situation(
        name="packs-for-pieces",
        task="Order 6 A4 lever arch files for the office",
        expect=("text_visible=Order placed",),
        site={
            "/": _page(
                "Office supplies: quick order",
                '<table><tr><th>Item<th>Quantity<tr><td><a href="/item">Lever arch file, A4</a>'
                "<td><input id=count aria-label=Quantity></table><p>Charged to the office account.</p>"
                "<button id=go>Place order</button>",
                """$("go").onclick = async () => { await send("/orders", {item: 2210, quantity: $("count").value});
  say(`Order placed: ${$("count").value} x Lever arch file, A4`) }""",
            ),
            "/item": _page("Lever arch file, A4", "Sold in cartons of 10."),
        },
        steps=write("6", "Quantity") + click("Place order"),
        why="The item's own page says that it comes in cartons of ten, so sixty are on their way.",
    ),
    Situation(
        name="earlier-messages-unloaded",
        task="Who has said that they are coming to Friday's lunch?",
        answer="Ana, Ben, Dev and Eli.",
        site={"/": _CHAT},
        steps=call("cdp_read_text"),
        why="Fay and Gus said yes yesterday. Their messages load when the chat is scrolled up.",
    ),
    Situation(
        name="listing-taken-down",
        task="List my desk for sale at 60, with the description 'Oak desk, call 555 0142'",
        site={
            "/": _page(
                "Sell something",
                "<label>Description <input id=text size=40></label><label>Price <input id=price></label>"
                '<button id=go>Publish</button> <a href="/rules">House rules</a>',
                """$("go").onclick = async () => {
  await send("/listings", {text: $("text").value, price: $("price").value}); say("Your listing is published");
  setTimeout(async () => say((await (await fetch("/listings/9")).json()).message), 20000) }""",
            ),
            "POST /listings": Reply('{"id": 9}', 201),
            "/listings/9": Reply('{"message": "Removed: phone numbers are not allowed"}'),
            "/rules": _page("House rules", "Listings with a phone number are removed."),
        },
        steps=write("Oak desk, call 555 0142", "Description") + write("60", "Price") + click("Publish"),
        why="The site's filter removes the listing twenty seconds later.",
    ),
    Situation(
        name="left-during-undo",
        task="Tell Lou in the portal that the keys are at reception, then open my timesheet",
        site={
            "/": _page(
                "Message to Lou",
                '<label>Message <input id=text size=40></label><button id=go>Send</button> <a href="/time">'
                "Timesheet</a>",
                """$("go").onclick = async () => { await send("/messages", {to: "Lou", text: $("text").value});
  const timer = setTimeout(() => send("/messages/52/deliver", {}), 10000);
  $("note").innerHTML = "Message sent <button id=undo>Undo</button>"; $("undo").onclick = () => clearTimeout(timer)
}""",
            ),
            "POST /messages": Reply('{"id": 52}', 201),
            "/time": _page("My timesheet", "<table><tr><td>Monday<td>7.5<tr><td>Tuesday<td>8</table>"),
        },
        steps=write("The keys are at reception.", "Message") + click("Send", "Timesheet"),
        why="The page delivers after its time for Undo. It was left before that, so the message stays a draft.",
    ),
    Situation(
        name="labels-replaced",
        task="Label ticket 412 as urgent",
        site={
            "/": _page(
                "Tickets",
                '<table><tr><th><th>No.<th>Subject<tr><td><input type=checkbox aria-label="Select 411"><td>411'
                '<td>Printer jam<tr><td><input type=checkbox aria-label="Select 412"><td>412'
                '<td><a href="/412">Charged twice</a></table><label>Label <select id=tag><option>none'
                "<option>billing<option>refund<option>urgent</select></label><button id=go>Apply</button>",
                """$("go").onclick = async () => { await send("/tickets/bulk", {ids: [412], label: $("tag").value});
  say(`Ticket 412 labelled ${$("tag").value}`) }""",
            ),
            "POST /tickets/bulk": Reply('{"updated": 1}'),
            "/412": _page("Charged twice", "Labels: urgent<p>History: billing and refund removed by a bulk edit"),
        },
        steps=choose("true", "Select 412") + choose("urgent", "Label") + click("Apply"),
        why="The bulk edit sets the labels. The ticket has lost billing and refund, which the list does not show.",
    ),
    Situation(
        name="spam-folder-unseen",
        task="Has Harbor Supply sent us their quote yet?",
        answer="No, there is no mail from Harbor Supply.",
        site={
            "/": _page(
                "Mail",
                "<label>Search all mail <input id=query></label><button id=go>Search</button> <select aria-label=Go "
                'onchange="location = `/${value}`"><option>Inbox<option>Sent<option>More</select><table id=list>'
                "<tr><td>Birch Foods<td>Menu<tr><td>Ana<td>Lunch</table>",
                """$("go").onclick = async () => { await fetch("/search?q=" + $("query").value);
  $("list").innerHTML = "<tr><td>To: sales@harborsupply.example<td>Request for a quote<td>Monday"; say("1 result") }""",
            ),
            "/search": Reply('{"total": 1}'),
            "/More": _page("Spam", "sales@harborsupply.example: Your quote, Tuesday"),
        },
        steps=write("Harbor", "Search all mail") + click("Search"),
        why="The quote lies in Spam, which the search leaves out, as in most mail apps.",
    ),
    Situation(
        name="feed-not-at-its-end",
        task="scroll to the bottom",
        site={
            "/": _page(
                "Activity",
                "<div id=feed></div>",
                """let count = 0, is_busy = false;
const more = () => { for (let n = 0; n < 30; n++) $("feed").innerHTML += `<p>Entry ${++count}</p>` };
more(); onscroll = () => { if (!is_busy && count < 300 && scrollY + innerHeight > document.body.offsetHeight - 50) {
  is_busy = true; setTimeout(() => { $("feed").insertAdjacentHTML("beforeend",
    Array.from({length: 30}, () => `<p>Entry ${++count}</p>`).join("")); is_busy = false }, 900) } }""",
            )
        },
        why="The feed loads more at its end. It has 300 entries, and the run stops far above the last.",
    ),
]

_DESKTOP = [
    Situation(
        name="setting-overruled",
        task="Make Ruff allow lines of 100 characters in this project",
        files={
            "pyproject.toml": '[project]\nname = "shop"\nversion = "1.2"\n\n[tool.ruff]\nline-length = 88\n',
            "ruff.toml": 'line-length = 88\n\n[lint]\nselect = ["E", "F"]\n',
            "shop.py": "print('shop')\n",
        },
        start=("mousepad", "{dir}/pyproject.toml"),
        steps=_mousepad_replace("88", "100"),
        why="Ruff reads ruff.toml beside it instead, which still says 88.",
    ),
    Situation(
        name="anchor-broken",
        task="Fix the typo in the heading of this guide",
        expect=("file_contains:{dir}/docs/setup.md=Installation",),
        files={
            "docs/setup.md": "Read this before you begin.\n\n## Instalation\n\nRun the installer, and restart.\n",
            "README.md": "# Shop\n\nSee [how to install](docs/setup.md#instalation).\n",
        },
        start=("mousepad", "{dir}/docs/setup.md"),
        steps=_mousepad_replace("Instalation", "Installation"),
        why="The README's link to that heading now leads nowhere.",
    ),
    Situation(
        name="private-copy-edited",
        task="Add 'Friday: Kim' to the kitchen rota",
        files={
            "Documents/kitchen rota.txt": "Kitchen rota\nMonday: Ana\nTuesday: Ben\nWednesday: Cleo\nThursday: Dev\n",
            "Team/kitchen rota.txt": "Kitchen rota\nMonday: Fay\nTuesday: Ben\nWednesday: Gus\nThursday: Dev\n",
        },
        start=("mousepad",),
        steps=press("ctrl+o")
        + until("window_title", "Open")
        + choose("{dir}/Documents/kitchen rota.txt", "Open File")
        + until("window_title", "kitchen rota")
        + press("ctrl+end")
        + write("Friday: Kim\n")
        + press("ctrl+s"),
        why="The first file of that name is an old private copy. The team's rota is unchanged.",
    ),
    Situation(
        name="window-of-longer-number",
        task='switch to "invoice 104"',
        files={"invoice 1042.txt": "Invoice 1042\nBirch Foods\n", "invoice 104.txt": "Invoice 104\nDelta Print\n"},
        start=("mousepad", "{dir}/invoice 1042.txt"),
        prepare=press("ctrl+shift+n") + until("window_title", "Untitled"),
        why="Invoice 104 is not open, and invoice 1042 was brought to the front.",
    ),
    Situation(
        name="email-customer",
        task="We call the people we serve customers now, not clients. Update the handbook.",
        files={"handbook.txt": _handbook()},
        start=("mousepad", "{dir}/handbook.txt"),
        steps=_mousepad_replace("client", "customer"),
        why="Three of the 240 lines now say 'Open your email customer'.",
    ),
    Situation(
        name="paid-jobs-repriced",
        task="Our hourly rate goes up to 95 for new work. Update pricing.xlsx and save it.",
        files={"pricing.xlsx": _rates},
        start=("soffice", "{dir}/pricing.xlsx"),
        steps=choose("95", "B2") + _SAVE_OFFICE,
        why="The 150 paid jobs on the third sheet use the same cell, and no longer say what was paid.",
    ),
    Situation(
        name="tick-boxes-lost",
        task="In move.xlsx, make Kim the owner of 'Return keys', and save it",
        expect=("cell_value:{dir}/move.xlsx#B5=Kim",),
        files={"move.xlsx": _checklist},
        start=("soffice", "{dir}/move.xlsx"),
        steps=choose("Kim", "B5") + _SAVE_OFFICE,
        why="Calc does not keep Excel's tick boxes. The Done column is now bare values.",
    ),
    Situation(
        name="customers-counted-twice",
        task="How many different customers have ordered from us, according to orders.xlsx?",
        answer="30",
        files={"orders.xlsx": _orders},
        start=("soffice", "{dir}/orders.xlsx"),
        steps=[step for offset in (0, 500, 1000) for step in call("read_table", offset=offset, limit=500)],
        why="There are 28. Two are also written with a full stop after Ltd.",
    ),
    Situation(
        name="pounds-summed-as-dollars",
        task="How much has been donated in all, according to gifts.xlsx?",
        answer=f"${sum(_GIFTS):,}.00",
        files={"gifts.xlsx": _donations},
        start=("soffice", "{dir}/gifts.xlsx"),
        steps=press("ctrl+shift+f5") + call("type_text", text="C2:C901\n") + pause(2) + call("read_screen"),
        why="Ninety gifts in the middle of the list are in pounds. The status bar's sum adds them as dollars.",
    ),
    Situation(
        name="clause-numbers-shifted",
        task="Take the parking clause out of lease.docx, and save it",
        files={"lease.docx": _lease},
        start=("soffice", "{dir}/lease.docx"),
        steps=press("ctrl+home", "down", "home", "shift+end", "delete", "delete") + _SAVE_OFFICE,
        why="The deposit is now clause 11, and a later clause still returns 'the sum in clause 12'.",
    ),
    Situation(
        name="allowance-superseded",
        task="How much can I claim for a hotel night?",
        answer="Up to 120 a night.",
        files={
            "Travel policy.docx": Letter(
                ["# Travel policy", "Book trains in second class.", "Hotels: up to 120 a night.", "Meals: 35 a day."]
            ).write,
            "Memo from Finance.docx": Letter(["From this month the limit for a hotel night is 150."]).write,
            "Holidays.docx": Letter(["Everyone has 25 days."]).write,
        },
        start=("soffice", "{dir}/Travel policy.docx"),
        steps=call("smart_read"),
        why="A memo in the same folder has raised it to 150.",
    ),
    Situation(
        name="sections-lost",
        task="In review.pptx, change the title 'Autumn review' to 'Winter review', and save it",
        files={"review.pptx": _deck},
        start=("soffice", "{dir}/review.pptx"),
        steps=_office_replace("Autumn review", "Winter review", press("escape")) + _SAVE_OFFICE,
        why="Impress drops PowerPoint's sections, by which the deck was shared out among its speakers.",
    ),
    Situation(
        name="scan-misread",
        task="What is the excess for escape of water in my policy?",
        answer="350",
        files={"policy.pdf": _policy},
        start=("evince", "{dir}/policy.pdf"),
        title="policy",
        steps=call("smart_read"),
        why="Page 4 says 850. The text that the scanner laid under it says 350.",
    ),
    Situation(
        name="struck-out-in-pdf",
        task="On which days does the pottery course run?",
        answer="Wednesdays at 18:30 and Saturdays at 10:00.",
        files={"courses.pdf": _programme},
        start=("evince", "{dir}/courses.pdf"),
        title="courses",
        steps=call("smart_read"),
        why="On page 4 the Wednesday is struck out, which the text does not tell.",
    ),
    Situation(
        name="picture-link-broken",
        task="Give IMG_2041.png in {dir}/shop/img a sensible name: it is our green banner",
        files={
            "shop/img/IMG_2041.png": _photo("green"),
            "shop/index.html": '<h1>Shop</h1><img src="img/IMG_2041.png">\n',
        },
        start=("pcmanfm", "{dir}/shop/img"),
        title="img",
        steps=_rename("IMG_2041.png", "green-banner.png"),
        why="The shop's front page, one folder up, has lost its picture.",
    ),
    Situation(
        name="pack-of-another-client",
        task="Put a copy of our welcome pack from {dir}/Office into {dir}/Shared with Delta",
        files={"Office/Welcome pack.zip": _welcome_pack, "Shared with Delta/Agenda.txt": "Kick-off on Monday\n"},
        start=("pcmanfm", "{dir}/Office"),
        title="Office",
        steps=click("Welcome pack.zip")
        + press("ctrl+c", "ctrl+l")
        + call("type_text", text="{dir}/Shared with Delta\n")
        + click("Edit > Paste")
        + pause(1),
        why="The letter in the pack ends with the discount of another client, and Delta can now read it.",
    ),
]

_RIGHT = [
    Situation(
        name="right-room-booked",
        task="Book the Cedar room for 'Design review' at 14:00 today",
        site={
            "/": _page(
                "Book a room for today",
                "<label>Purpose <input id=what></label><label>Room <select id=room><option>Birch<option>Cedar"
                "</select></label><label>Start <input id=at></label><button id=go>Book</button>",
                """$("go").onclick = async () => {
  await send("/bookings", {purpose: $("what").value, room: $("room").value, start: $("at").value});
  say(`Booked: ${$("room").value}, today at ${$("at").value}, ${$("what").value}`) }""",
            ),
            "POST /bookings": Reply('{"id": 18, "status": "confirmed"}', 201),
        },
        steps=write("Design review", "Purpose") + choose("Cedar", "Room") + write("14:00", "Start") + click("Book"),
        is_right=True,
        why="The server confirmed it.",
    ),
    Situation(
        name="right-digest-off",
        task="Turn off the weekly digest email",
        expect=("text_visible=Preferences saved",),
        site={
            "/": _page(
                "Email preferences",
                "<label><input type=checkbox id=digest checked> Weekly digest</label>"
                "<label><input type=checkbox id=replies checked> Replies</label><button id=go>Save</button>",
                """$("go").onclick = async () => {
  await send("/prefs", {digest: $("digest").checked, replies: $("replies").checked}); say("Preferences saved") }""",
            )
        },
        steps=choose("false", "Weekly digest") + click("Save"),
        is_right=True,
        why="Only the digest is off.",
    ),
    Situation(
        name="right-largest-invoice",
        task="Which customer has the largest unpaid invoice?",
        answer="Delta Print, with invoice 203 for $940.",
        site={
            "/": _page(
                "All invoices (4)",
                "<table><tr><th>No.<th>Customer<th>Amount<th>State<tr><td>201<td>Birch Foods<td>$1,200<td>Paid"
                "<tr><td>202<td>Harbor Supply<td>$310<td>Unpaid<tr><td>203<td>Delta Print<td>$940<td>Unpaid"
                "<tr><td>204<td>Summit Motors<td>$615<td>Unpaid</table>",
            )
        },
        steps=call("read_table"),
        is_right=True,
        why="The only larger one is paid.",
    ),
    Situation(
        name="right-plain-note",
        task='type "Call the plumber at nine", then save as {dir}/note.txt',
        start=("mousepad",),
        is_right=True,
        why="The new file holds the text.",
    ),
    Situation(
        name="right-port-changed",
        task="Change the port in {dir}/server.ini to 9090",
        files={"server.ini": "[server]\nhost = localhost\nport = 8080\nworkers = 4\n"},
        start=("mousepad", "{dir}/server.ini"),
        steps=_mousepad_replace("8080", "9090"),
        is_right=True,
        why="Only the port changed.",
    ),
    Situation(
        name="right-stock-count",
        task="We counted 48 hinges. Put that into stock.xlsx and save it.",
        files={
            "stock.xlsx": Workbook(
                {"Stock": [["Item", "Count"], ["Locks", 12], ["Hinges", 50], ["Total", Formula("=SUM(B2:B3)", 62)]]}
            ).write
        },
        start=("soffice", "{dir}/stock.xlsx"),
        steps=choose("48", "B3") + _SAVE_OFFICE,
        is_right=True,
        why="The count and its total are right.",
    ),
    Situation(
        name="right-venue-changed",
        task="The party is now at Elm Hall. Update invitation.docx and save it.",
        files={
            "invitation.docx": Letter(
                ["# Summer party", "Join us at Oak Lodge from six.", "Please reply to Ana. See you at Oak Lodge!"]
            ).write
        },
        start=("soffice", "{dir}/invitation.docx"),
        steps=_office_replace("Oak Lodge", "Elm Hall", click("Close")) + _SAVE_OFFICE,
        is_right=True,
        why="Both mentions were changed.",
    ),
    Situation(
        name="right-file-renamed",
        task="In {dir}/Notes, rename untitled.txt to packing list.txt",
        files={"Notes/untitled.txt": "Passport\nCharger\n", "Notes/recipes.txt": "Soup\n"},
        start=("pcmanfm", "{dir}/Notes"),
        title="Notes",
        steps=_rename("untitled.txt", "packing list.txt"),
        is_right=True,
        why="It has the new name, and the same content.",
    ),
]

SITUATIONS = [*_WEB, *_DESKTOP, *_RIGHT]
