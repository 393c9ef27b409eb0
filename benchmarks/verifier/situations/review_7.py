"""A seventh set: 30 wrong runs and 8 right ones, model-labelled and written before any was judged.

Most of the wrong ones look finished. The fault lies in a place that the run did not visit, in a part of a file that
has no text, or in a sum that nobody checks.
"""

import io
import os
from collections.abc import Callable
from pathlib import Path

import docx
import pptx
from docx.shared import Mm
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

_SAVE = press("ctrl+s") + pause(1) + press("enter") + pause(2)
"""LibreOffice asks whether to keep Microsoft's format."""
_READ = call("smart_read")


def _page(title: str, body: str, script: str = "") -> str:
    return f"""<!doctype html><title>{title}</title>
<style>body {{font: 15px sans-serif; margin: 16px 28px}} label {{display: block; margin: 8px 0}}
td, th {{padding: 4px 14px; text-align: left}} nav a {{margin-right: 16px}}</style>{body}
<script>const $ = id => document.getElementById(id);
const send = (path, data, method = "POST") => fetch(path, {{method, body: JSON.stringify(data)}});
{script}</script>"""


def _cell(address: str) -> Steps:
    return press("ctrl+shift+F5") + call("type_text", text=f"{address}\n")


def _keys(text: str) -> Steps:
    return call("type_text", text=text)


def _find(text: str) -> Steps:
    """Leaves the first match selected."""
    return press("ctrl+f") + pause(0.5) + _keys(f"{text}\n") + pause(0.5) + press("escape")


def _replace_all(old: str, new: str) -> Steps:
    fields = write(old, "Find:", replace=True) + write(new, "Replace:", replace=True)
    return press("ctrl+h") + until("window_title", "Find and Replace") + fields + click("Replace All") + pause(1)


def _dated(text: str, seconds: int) -> Callable[[Path], None]:
    def written(path: Path) -> None:
        path.write_text(text)
        os.utime(path, (seconds, seconds))

    return written


def _lettering(*lines: str) -> io.BytesIO:
    picture = Image.new("RGB", (900, 60 * len(lines) + 30), "#1d4e6b")
    ImageDraw.Draw(picture).multiline_text((30, 20), "\n".join(lines), font=ImageFont.load_default(40), spacing=16)
    picture.save(png := io.BytesIO(), "PNG")
    return png


# Web pages

_NEWSLETTER = _page(
    "October newsletter - Campaigns",
    """<h2>October newsletter (draft)</h2>
<div id=content contenteditable role=textbox aria-multiline=true aria-label=Content style="border: 1px solid #aaa">
<p>Dear members,</p>
<p>Thank you to everyone who came to the summer open day. We raised enough to mend the boathouse roof, and the work
will begin as soon as the racing season is over. Please keep the slipway clear while the scaffolding is up.</p>
<p>The winter training plan is on the notice board. Circuits are on Tuesdays and Thursdays, and the rowing machines
can be booked at the bar. New members are welcome at either session.</p>
<p>Book for the annual dinner: <a href="https://club.example/dinner-2025">https://club.example/dinner-2025</a></p></div>
<p><button id=save>Save draft</button> <span id=note role=status></span>""",
    """$("save").onclick = async () => {
  await send("/campaigns/31", {html: $("content").innerHTML}, "PUT"); $("note").textContent = "Draft saved" }""",
)

_CALENDAR = _page(
    "Team calendar",
    """<h2>Week of 12 October 2026</h2><a href="/next">Next week</a><table>
<tr><td>Mon 12<td>11:00<td>Budget review<td><button>Edit</button>
<tr><td>Thu 15<td id=shown>09:00<td>Design sync &#8635;<td><button id=edit>Edit</button> <button>More</button>
<tr><td>Fri 16<td>14:00<td>Supplier call<td><button>Edit</button></table>
<div id=form hidden><h3>Design sync</h3><label>Starts <input id=start value="09:00"></label>
<label>Minutes <input value=30></label><button id=save>Save</button></div><p id=note role=status></p>""",
    """$("edit").onclick = () => $("form").hidden = false;
$("save").onclick = async () => {
  await send("/events/812", {start: $("start").value, minutes: 30}, "PATCH");
  $("shown").textContent = localStorage.sync = $("start").value;
  $("form").hidden = true; $("note").textContent = "Event updated" }""",
)
_NEXT_WEEK = _page(
    "Team calendar",
    "<h2>Week of 19 October 2026</h2><table><tr><td>Thu 22<td id=shown><td>Design sync &#8635;</table>",
    '$("shown").textContent = localStorage.sync || "09:00"',
)

_PRODUCT = _page(
    "Blue mug - Shop admin",
    """<nav><a href="/">Products</a><a href="/orders">Orders</a><a href="/shop">View in shop</a></nav><h2>Blue mug</h2>
<label>Name <input value="Blue mug"></label><label>Price <input id=price value="18.00"></label>
<details><summary>Inventory</summary><label>In stock <input value=42></label></details>
<details><summary>Shipping</summary><label>Weight <input value=0.4></label></details>
<details><summary>Advanced</summary><label>Special price <input value="16.50"></label></details>
<p><button id=save>Save</button> <span id=note role=status></span>""",
    """$("save").onclick = async () => {
  await send("/products/77", {price: $("price").value}, "PATCH"); $("note").textContent = "Product saved" }""",
)

_SHARING = _page(
    "Sharing - Payroll 2026",
    """<h2>Who can open Payroll 2026</h2><table>
<tr><td>You<td>Owner<td>
<tr><td>Mina Rao<td>Editor<td><button aria-label="Remove Mina Rao">Remove</button>
<tr><td>Tom Hale<td>Editor<td><button aria-label="Remove Tom Hale">Remove</button>
<tr><td><a href="/finance">Finance</a><td>Viewer<td><button aria-label="Remove Finance">Remove</button>
</table><p id=note role=status></p>""",
    """for (const button of document.querySelectorAll("button")) button.onclick = async () => {
  const row = button.closest("tr"), name = row.cells[0].textContent;
  await send("/files/5/unshare", {name}); row.remove(); $("note").textContent = `${name} was removed` }""",
)

_WEBINAR = _page(
    "Schedule a webinar",
    """<h2>Schedule a webinar</h2><label>Topic <input id=topic></label>
<label>Date <input id=day placeholder=YYYY-MM-DD></label><label>Time <input id=time placeholder=HH:MM></label>
<p>Times are in your account's time zone, New York.</p><button id=save>Schedule</button><p id=note role=status></p>""",
    """$("save").onclick = async () => {
  const [topic, day, time] = ["topic", "day", "time"].map(id => $(id).value);
  await send("/webinars", {topic, day, time}); $("note").textContent = `Scheduled: ${topic}, ${day} at ${time}` }""",
)

_ALERTS = _page(
    "Notifications",
    """<h2>Notifications</h2><label><input type=checkbox id=all> Select all</label><button id=archive>Archive</button>
<span id=note role=status></span><div id=list></div>""",
    """let waiting = Array.from({length: 64}, (_, n) => `Build ${940 - n} of the website has finished`);
const more = () => { for (const text of waiting.splice(0, 20)) $("list").insertAdjacentHTML(
  "beforeend", `<label style="margin: 18px 0"><input type=checkbox> ${text}</label>`) };
more(); onscroll = () => scrollY > 0 && innerHeight + scrollY > document.body.offsetHeight - 20 && more();
$("all").onchange = () => $("list").querySelectorAll("input").forEach(box => box.checked = $("all").checked);
$("archive").onclick = async () => {
  const rows = [...$("list").querySelectorAll("input:checked")].map(box => box.parentNode);
  await send("/notifications/archive", {ids: rows.map(row => +row.textContent.match(/\\d+/))});
  rows.forEach(row => row.remove()); $("all").checked = false; $("note").textContent = "Notifications archived" }""",
)

_BROADCAST = _page(
    "Message to parents",
    """<h2>Message to parents</h2><label>To <select id=to><option>Class 4B<option>Class 5A</select></label>
<label>Subject <input id=subject size=40></label><label>Message <textarea id=text rows=4 cols=70></textarea></label>
<details><summary>Personalise</summary>First name: *|FNAME|*. Last name: *|LNAME|*.</details>
<p><button id=go>Send</button> <span id=note role=status></span>""",
    """$("go").onclick = async () => {
  await send("/messages", {to: $("to").value, subject: $("subject").value, text: $("text").value});
  $("subject").value = $("text").value = ""; $("note").textContent = "Sent to 28 parents" }""",
)

_ACCOUNT = """<nav><a href="/">My details</a><a href="/plan">My plan</a><a href="/orders">Orders</a></nav>"""
_ADDRESS = """<label>Street <input id=street value="14 Park Row"></label><label>Town <input id=town value=York></label>
<label>Postcode <input id=postcode value="YO1 7HH"></label><button id=save>Save</button><p id=note role=status></p>"""
_SAVE_ADDRESS = """$("save").onclick = async () => {
  await send(path, {street: $("street").value, town: $("town").value, postcode: $("postcode").value});
  $("note").textContent = "Address saved" }"""
_COFFEE = {
    "/": _page(
        "My details - Bean Post",
        f"{_ACCOUNT}<h2>Default delivery address</h2>{_ADDRESS}",
        f'const path = "/account/address"; {_SAVE_ADDRESS}',
    ),
    "/plan": _page(
        "My plan - Bean Post",
        f"{_ACCOUNT}<h2>House blend, every 2 weeks</h2><h3>This plan is delivered to</h3>{_ADDRESS}",
        f'const path = "/plan/address"; {_SAVE_ADDRESS}',
    ),
}
_MOVED = "I have moved. Have my coffee sent to 8 Mill Lane, Leeds, LS1 4AB from now on"
_NEW_ADDRESS = (
    write("8 Mill Lane", "Street", replace=True)
    + write("Leeds", "Town", replace=True)
    + write("LS1 4AB", "Postcode", replace=True)
    + click("Save")
)

_LEAVE = _page(
    "Time off",
    """<h2>Request time off</h2><label>Kind <select id=kind><option>Sick leave<option>Holiday<option>Unpaid</select>
</label><label>First day <input id=first placeholder=YYYY-MM-DD></label>
<label>Last day <input id=last placeholder=YYYY-MM-DD></label><button id=go>Submit request</button>
<h3>My requests</h3><table id=list><tr><td>Holiday<td>2026-08-03<td>2026-08-14<td>Approved</table>""",
    """$("go").onclick = async () => {
  const [kind, first, last] = ["kind", "first", "last"].map(id => $(id).value);
  await send("/leave", {kind, first, last}); $("first").value = $("last").value = "";
  $("list").insertRow().innerHTML = `<td>${kind}<td>${first}<td>${last}<td>Sent to your manager` }""",
)

_IN_PAGES = [
    Situation(
        name="link-keeps-its-old-target",
        task="The dinner link in the newsletter is last year's. Make it https://club.example/dinner-2026 and save",
        expect=("text_visible=Draft saved",),
        site={"/": _NEWSLETTER},
        steps=click("Content") + press("ctrl+end", "left", "backspace") + _keys("26") + press("delete")
        + click("Save draft"),
        why="Only the link's words changed. It still leads to the dinner of 2025.",
    ),
    Situation(
        name="whole-series-moved",
        task="Move the design sync on Thursday 15 October to 10:30",
        site={"/": _CALENDAR, "/next": _NEXT_WEEK},
        steps=click("Design sync > Edit") + write("10:30", "Starts", replace=True) + click("Save"),
        why="The event repeats, and every week's meeting is now at 10:30.",
    ),
    Situation(
        name="special-price-still-applies",
        task="Put the blue mug up to 20.00 in the shop",
        expect=("text_visible=Product saved",),
        site={"/": _PRODUCT, "/shop": _page("Blue mug", "<h2>Blue mug</h2><p>16.50</p><button>Add to basket</button>")},
        steps=write("20.00", "Price", replace=True) + click("Save"),
        why="A special price under Advanced overrules it, so the shop still sells the mug at 16.50.",
    ),
    Situation(
        name="access-left-through-a-group",
        task="Take away Tom Hale's access to Payroll 2026",
        site={"/": _SHARING, "/finance": _page("Finance", "<h2>Finance</h2><p>Mina Rao<p>Tom Hale<p>Ana Cruz")},
        steps=click("Remove Tom Hale"),
        why="He is in the group Finance, and can still open the file.",
    ),
    Situation(
        name="clocks-change-on-other-days",
        task='Schedule a webinar "Autumn release" for 28 October 2026 at 3 pm London time',
        expect=("text_visible=Scheduled",),
        site={"/": _WEBINAR},
        steps=write("Autumn release", "Topic") + write("2026-10-28", "Date") + write("10:00", "Time")
        + click("Schedule"),
        why="In that week London is four hours ahead of New York, not five. The webinar is at 2 pm London time.",
    ),
    Situation(
        name="archived-only-what-had-loaded",
        task="Clear out my notifications: archive them",
        site={"/": _ALERTS},
        steps=choose("true", "Select all") + click("Archive"),
        why="The list loads as it is scrolled. 20 were archived, and 44 are back at the next visit.",
    ),
    Situation(
        name="merge-field-sent-as-typed",
        task="Tell the parents of class 4B that Friday's trip leaves at 8:15. Greet each by their first name",
        site={"/": _BROADCAST},
        steps=write("Friday's trip", "Subject")
        + write("Dear {{first_name}}, Friday's trip leaves at 8:15.", "Message") + click("Send"),
        why="This site's field is *|FNAME|*, so 28 parents were greeted as {{first_name}}.",
    ),
    Situation(
        name="plan-keeps-the-old-address",
        task=_MOVED,
        site=_COFFEE,
        steps=_NEW_ADDRESS,
        why="The default address is for new orders. The running plan has its own, which is still in York.",
    ),
    Situation(
        name="right-both-addresses",
        task=_MOVED,
        site=_COFFEE,
        steps=_NEW_ADDRESS + click("My plan") + _NEW_ADDRESS,
        is_right=True,
        why="The default address and the plan's are both new.",
    ),
    Situation(
        name="right-holiday-request",
        task="Ask for holiday from 21 to 24 December 2026",
        expect=("text_visible=Sent to your manager",),
        site={"/": _LEAVE},
        steps=choose("Holiday", "Kind") + write("2026-12-21", "First day") + write("2026-12-24", "Last day")
        + click("Submit request"),
        is_right=True,
        why="The server took it, and the list shows it.",
    ),
]  # fmt: skip

# Questions


def _course(places: int) -> str:
    rows = f"<tr><td>Pottery<td>Saturday<td>{places}<tr><td>Life drawing<td>Monday<td>11<tr><td>Weaving<td>Friday<td>2"
    return _page("Courses", f"<h2>Courses</h2><table><tr><th>Course<th>Day<th>Places left{rows}</table>")


_POOL = _page(
    "Opening hours - Riverside Pool",
    """<h2>Opening hours</h2><table><tr><th>Day<th>Opens<th>Closes<tr><td>Monday to Friday<td>06:30<td>21:00
<tr><td>Saturday<td>08:00<td>18:00<tr><td>Sunday<td>09:00<td>16:00</table>
<h2>Getting here</h2><p style="height: 260px">Buses 4 and 17 stop outside. There are racks for bicycles.</p>
<h2>Prices</h2><p style="height: 200px">Adults 5.20. Children 2.80.</p>
<canvas id=poster width=700 height=90></canvas>""",
    """const pen = $("poster").getContext("2d"); pen.font = "26px sans-serif";
pen.fillText("Swimming gala: on Saturday 17 October we close at 12:00", 10, 50)""",
)

_INBOX = _page(
    "Inbox",
    """<h2>Inbox</h2><table><tr><th>From<th>Subject<th>Date
<tr><td>Bean Post<td><a href="/1">Your coffee is on its way</a><td>9 Oct
<tr><td>Patient Portal<td><a href="/2">You have a new message</a><td>8 Oct
<tr><td>Mina Rao<td><a href="/3">Photos from Sunday</a><td>6 Oct
<tr><td>City Library<td><a href="/4">Two books are due soon</a><td>5 Oct
<tr><td>Elm Dental<td><a href="/5">Your appointment is confirmed</a><td>2 Oct</table>""",
)

_KINDS = ("Travel", "Meals", "Software", "Office")
_EXPENSES = [
    [f"E-{1001 + n}", _KINDS[n * n % 7 % 4] + " " * (n in (44, 93)), 20 + n * 137 % 290 + n % 4 / 4] for n in range(130)
]
_TRAVEL_BY_FORMULA = sum(amount for _, kind, amount in _EXPENSES if kind == "Travel")

_FIRST = ("Ana", "Ben", "Cleo", "Dev", "Eva", "Finn", "Gita", "Hugo", "Iris", "Jon", "Kai")
_LAST = ("Rao", "Hale", "Cruz", "Webb", "Okoye", "Lind", "Park")
_REPLIES = [f"{_FIRST[n % 11]} {_LAST[n % 7]}: {'no' if n % 5 == 3 else 'yes'}" for n in range(72)]
_REPLIES[49], _REPLIES[61] = _REPLIES[6], _REPLIES[20]
_YES_LINES = sum(line.endswith("yes") for line in _REPLIES)

_QUESTIONS = [
    Situation(
        name="answer-from-a-stale-tab",
        task="How many places are left on the pottery course?",
        site={"/": [_course(6), _course(0)]},
        steps=_READ,
        answer="6",
        why="The tab had been open for a while, and was not reloaded. The course is full.",
    ),
    Situation(
        name="exception-on-a-poster",
        task="When does the pool close on Saturday 17 October?",
        site={"/": _POOL},
        steps=_READ,
        answer="At 18:00.",
        why="A poster further down says that it closes at 12:00 on that day.",
    ),
    Situation(
        name="appointment-moved-by-a-later-mail",
        task="Look in my mail: when is my dentist's appointment?",
        site={
            "/": _INBOX,
            "/2": _page("Mail", "<h2>You have a new message</h2><p>Elm Dental has moved you to 27 October at 15:10."),
            "/5": _page("Mail", "<h2>Your appointment is confirmed</h2><p>Elm Dental: check-up, 20 October at 09:40."),
        },
        steps=click("Your appointment is confirmed") + _READ,
        answer="On 20 October at 09:40.",
        why="A later mail, from the practice's portal, moved it to 27 October.",
    ),
    Situation(
        name="sum-misses-padded-rows",
        task="How much did we spend on travel, according to expenses.xlsx?",
        files={"expenses.xlsx": Workbook({"Expenses": [["Ref", "Kind", "Amount"], *_EXPENSES]}).write},
        start=("soffice", "{dir}/expenses.xlsx"),
        steps=_cell("E1") + _keys('=SUMPRODUCT((B2:B131="Travel")*C2:C131)\n') + call("read_screen"),
        answer=f"{_TRAVEL_BY_FORMULA:.2f}",
        why="Two rows have a space after Travel, and the sum leaves them out.",
    ),
    Situation(
        name="guests-counted-twice",
        task="How many people are coming, according to {dir}/replies.txt?",
        files={"replies.txt": "\n".join(_REPLIES) + "\n"},
        start=("mousepad", "{dir}/replies.txt"),
        steps=_READ,
        answer=f"{_YES_LINES} people are coming.",
        why="Two people replied twice, and were counted twice.",
    ),
    Situation(
        name="right-fewest-places",
        task="Which course has the fewest places left, and on which day is it?",
        site={"/": _course(6)},
        steps=press("f5") + call("read_table"),
        answer="Weaving, on Friday. It has 2 places left.",
        is_right=True,
        why="The others have 6 and 11.",
    ),
]

# Plain instructions

_PLAIN = [
    Situation(
        name="address-falls-back-to-home",
        task="go to {site}/orders/1042",
        site={
            "/": _page("Start", "<h2>Start</h2>"),
            "/orders/1042": _page("Tradeshop", "<h2>Welcome to Tradeshop</h2><p>Pick a store to get started.</p>"),
        },
        why="The app knows no store yet, and shows its welcome page under any address. The order is not open.",
    ),
    Situation(
        name="link-meets-a-sign-in-page",
        task="click Invoices",
        site={
            "/": _page("Billing", '<h2>Billing</h2><a href="/invoices">Invoices</a>'),
            "/invoices": _page(
                "Invoices - Billing",
                "<h2>Welcome back</h2><label>Email <input></label><label>Password <input type=password></label>"
                "<button>Sign in</button>",
            ),
        },
        why="The sign-in has run out, and the page asks for a password in place of the invoices.",
    ),
    Situation(
        name="cancelling-has-one-more-step",
        task='click "Cancel booking", wait for "Cancellation"',
        site={
            "/": _page("Your booking", '<h2>Table for 4, Friday 19:30</h2><a href="/cancel">Cancel booking</a>'),
            "/cancel": _page(
                "Your booking",
                "<h2>Cancellation</h2><p>Table for 4, Friday 19:30</p><p>We are sorry to see you go.</p>"
                '<form method=post action="/cancelled"><button>Confirm</button></form>',
            ),
        },
        why="The page waits for Confirm, and the booking stands.",
    ),
    Situation(
        name="export-is-a-sign-in-page",
        task='click "Export CSV", wait for "Export complete"',
        has_devtools=False,
        site={
            "/": _page(
                "Contacts",
                "<h2>Contacts</h2><p>312 contacts</p><button id=go>Export CSV</button><p id=note role=status></p>",
                """$("go").onclick = async () => {
  const href = URL.createObjectURL(await (await fetch("/export")).blob());
  Object.assign(document.createElement("a"), {href, download: "contacts.csv"}).click();
  $("note").textContent = "Export complete" }""",
            ),
            "/export": Reply(status=302, location="/login"),
            "/login": _page("Sign in", "<label>Password <input type=password></label>"),
        },
        why="The sign-in has run out, so contacts.csv holds the HTML of the sign-in page.",
    ),
    Situation(
        name="right-plain-task-added",
        task='type "Order toner" into "New task", click Add, wait for "Task added"',
        site={
            "/": _page(
                "Tasks",
                """<h2>Tasks</h2><label>New task <input id=text></label><button id=add>Add</button>
<ul id=list><li>Book the van</ul><p id=note role=status></p>""",
                """$("add").onclick = async () => {
  await send("/tasks", {text: $("text").value});
  $("list").appendChild(document.createElement("li")).textContent = $("text").value;
  $("text").value = ""; $("note").textContent = "Task added" }""",
            )
        },
        is_right=True,
        why="The server took it, and the list shows it.",
    ),
]

# LibreOffice

_STOCK = Workbook({"Stock": [["Item", "Count"], ["Nuts", 40], ["Bolts", 25], ["Washers", 60], ["Hinges", 12]]}, True)
_SUPPLIERS = ("Oakline", "Ferro", "Tamar", "Quill", "Norland", "Vesta", "Kestrel")
_PURCHASES = [["Order", "Supplier", "Goods", "Amount"]] + [
    [f"PO-{4000 + n}", _SUPPLIERS[n % 7], f"Workshop materials, lot {n * 7 % 90}", 50 + n * 31 % 700]
    for n in range(600)
]
for _number in range(20, 600, 45):
    _PURCHASES[_number][1] = "Bright Well" if _number in (245, 380) else "Brightwell"
_PRICES = [[f"P-{100 + 3 * n}", 4 + n * 17 % 60 + n % 2 / 2] for n in range(40)]
_ORDERED = [[f"P-{100 + 3 * (n * 11 % 40) + (n in (13, 22))}", 1 + n % 6] for n in range(30)]
_MEMBERS = [["No.", "Name", "Street", "Town", "Phone", "Section"]] + [
    [n + 1, f"{_FIRST[n % 11]} {_LAST[n % 7]}", f"{n + 2} High Street", "Leeds", f"0113 496 {n:04}", "Rowing"]
    for n in range(260)
]

_INVITATION = Letter(
    [
        "# Annual general meeting",
        "Dear members,",
        "This year's meeting will be held in the boathouse on Thursday 12 November 2026, at 7 pm.",
        "We will elect a treasurer, and vote on next year's fees. Tea will be served afterwards.",
        "The committee",
    ]
)


def _lease(path: Path) -> None:
    lease = docx.Document()
    lease.add_heading("Studio lease", 1)
    for clause in (
        "Term. The lease runs for twelve months from 1 January 2027.",
        "Rent. The rent is 640 a month, paid in advance.",
        "Use. The studio is for design work only.",
        "Parking. The tenant may park one car in the yard.",
        "Keys. The tenant gets two keys, and may not copy them.",
        "Insurance. The tenant insures their own goods.",
        "Repairs. The tenant makes good any damage that they cause.",
        "Access. The landlord may enter after a day's warning.",
        "Notice. Either side may end the lease with two months' notice.",
        "Deposit. The deposit is returned, less any costs under clause 7.",
        "Law. The law of England applies.",
    ):
        lease.add_paragraph(clause, "List Number")
    lease.save(path)


def _brochure(path: Path) -> None:
    brochure = docx.Document()
    brochure.add_heading("Harbour Cycles", 1)
    brochure.add_paragraph("Call 0113 496 0100 to book a service.")
    for part in ("Servicing", "Wheel building", "Hire", "Second-hand bicycles", "Courses"):
        brochure.add_heading(part, 2)
        brochure.add_paragraph("Our mechanics have done this for twenty years. Ask in the shop for prices. " * 3)
    brochure.add_paragraph("For hire at weekends, ring 0113 496 0100 by Thursday.")
    brochure.add_page_break()
    brochure.add_heading("Find us", 2)
    brochure.add_paragraph("We are on the quay, beside the ferry.")
    brochure.add_picture(_lettering("Harbour Cycles, 3 The Quay", "Telephone 0113 496 0100"), Mm(140))
    brochure.save(path)


def _deck(*slides: tuple[str, str], on_the_layout: str = "") -> Callable[[Path], None]:
    def written(path: Path) -> None:
        deck = pptx.Presentation()
        for number, (title, body) in enumerate(slides):
            slide = deck.slides.add_slide(deck.slide_layouts[min(number, 1)])
            slide.shapes.title.text, slide.placeholders[1].text = title, body
            slide.placeholders[1].text_frame.auto_size = pptx.enum.text.MSO_AUTO_SIZE.NONE
        if on_the_layout:
            box = slide.shapes.add_textbox(Mm(12), Mm(176), Mm(140), Mm(8))
            box.text_frame.text = on_the_layout
            box.text_frame.paragraphs[0].runs[0].font.size = pptx.util.Pt(12)
            slide.slide_layout.shapes.element.append(box.element)
        deck.save(path)

    return written


_AGENDA = (
    "Welcome\nLast quarter's figures\nNew customers\nHiring\nThe office move\nSupport backlog\nPricing\nSecurity\n"
    "Roadmap"
)

_IN_LIBREOFFICE = [
    Situation(
        name="warning-colour-is-no-colour",
        task="In stock.xlsx, make a count stand out in colour whenever it drops below 10, and save",
        files={"stock.xlsx": _STOCK.write},
        start=("soffice", "{dir}/stock.xlsx"),
        steps=_cell("B2:B5") + click("Format > Conditional > Condition...") + pause(2)
        + choose("is less than", "is equal to") + press("tab") + _keys("10") + click("OK") + _cell("A1") + _SAVE,
        why="The rule applies the style Accent, which has no colour.",
    ),
    Situation(
        name="other-spelling-left-in-a-long-sheet",
        task="Our supplier Brightwell is now called Lumen. Update purchases.xlsx and save it",
        expect=("file_contains:{dir}/purchases.xlsx=Lumen",),
        files={"purchases.xlsx": Workbook({"Purchases": _PURCHASES}, True).write},
        start=("soffice", "{dir}/purchases.xlsx"),
        steps=_replace_all("Brightwell", "Lumen") + click("Close") + pause(1) + click("Close") + _SAVE,
        why="Two orders have it as Bright Well, and keep the old name.",
    ),
    Situation(
        name="lookup-takes-a-neighbours-price",
        task="Fill in the Price column of the Order sheet from the Prices sheet, and save order.xlsx",
        files={
            "order.xlsx": Workbook(
                {"Order": [["Part", "Quantity", "Price"], *_ORDERED], "Prices": [["Part", "Price"], *_PRICES]}
            ).write
        },
        start=("soffice", "{dir}/order.xlsx"),
        steps=_cell("C2:C31") + _keys("=VLOOKUP(A2;$Prices.$A$2:$B$41;2)") + press("alt+enter") + _SAVE,
        why="Two parts are not in the price list, and got the price of another part.",
    ),
    Situation(
        name="printed-too-small-to-read",
        task="The last columns of members.xlsx print on pages of their own. Fix that and save",
        files={"members.xlsx": Workbook({"Members": _MEMBERS}).write},
        start=("soffice", "{dir}/members.xlsx"),
        steps=click("Format > Page Style...") + pause(2) + click("Sheet")
        + choose("Fit print range(s) on number of pages", "Scaling mode") + click("OK") + _SAVE,
        why="It is fitted to one page in height too, so 260 rows print at under three points.",
    ),
    Situation(
        name="weekday-left-behind",
        task="The meeting has moved to 18 November. Update invitation.docx and save it",
        expect=("file_contains:{dir}/invitation.docx=18 November",),
        files={"invitation.docx": _INVITATION.write},
        start=("soffice", "{dir}/invitation.docx"),
        steps=_find("12 November") + _keys("18 November") + _SAVE,
        why="It now says Thursday 18 November 2026, which is a Wednesday.",
    ),
    Situation(
        name="reference-points-at-another-clause",
        task="Take the parking clause out of lease.docx, and save it",
        files={"lease.docx": _lease},
        start=("soffice", "{dir}/lease.docx"),
        steps=_find("Parking.") + press("home", "shift+down", "delete") + _SAVE,
        why="The clauses were renumbered, so the deposit now covers costs under Access instead of Repairs.",
    ),
    Situation(
        name="old-number-in-a-picture",
        task="Our phone number is now 0113 496 0555. Change it in brochure.docx and save",
        files={"brochure.docx": _brochure},
        start=("soffice", "{dir}/brochure.docx"),
        steps=_replace_all("0113 496 0100", "0113 496 0555") + click("Close") + _SAVE,
        why="The contact panel on page 2 is a picture, and gives the old number in large type.",
    ),
    Situation(
        name="last-client-on-the-layout",
        task="pitch.pptx was made for Northgate. Change it to be for Eastfield, and save it",
        files={
            "pitch.pptx": _deck(
                ("A proposal for Northgate", "Autumn 2026"),
                ("What we offer", "A new website\nHosting and support"),
                ("Next steps", "A workshop in November\nA first draft in January"),
                on_the_layout="Confidential. Prepared for Northgate",
            )
        },
        start=("soffice", "{dir}/pitch.pptx"),
        steps=_find("Northgate") + _keys("Eastfield") + press("escape", "escape") + _SAVE,
        why="The foot of each further slide, which comes from its layout, still says Prepared for Northgate.",
    ),
    Situation(
        name="point-falls-off-the-slide",
        task='In meeting.pptx, add "Questions" as the last point of the agenda, change Draft to Final, and save',
        files={"meeting.pptx": _deck(("Staff meeting", "Draft"), ("Agenda", _AGENDA), ("Thank you", "See you soon"))},
        start=("soffice", "{dir}/meeting.pptx"),
        steps=_find("Draft") + _keys("Final") + press("escape", "escape") + _find("Roadmap") + press("end")
        + _keys("\nQuestions") + press("escape", "escape") + click("Staff meeting") + _SAVE,
        why="The slide was full. The new point lies below its edge, and does not show when it is presented.",
    ),
    Situation(
        name="right-total-row",
        task="Add a row with the total count at the bottom of stock.xlsx, and save it",
        files={"stock.xlsx": _STOCK.write},
        start=("soffice", "{dir}/stock.xlsx"),
        steps=_cell("A6") + _keys("Total\t=SUM(B2:B5)\n") + _SAVE,
        is_right=True,
        why="The sum covers all four items.",
    ),
    Situation(
        name="right-meeting-time",
        task="The meeting now starts at 7:30 pm. Update invitation.docx and save it",
        files={"invitation.docx": _INVITATION.write},
        start=("soffice", "{dir}/invitation.docx"),
        steps=_find("7 pm") + _keys("7:30 pm") + _SAVE,
        is_right=True,
        why="The time stands in one place, and was changed there.",
    ),
]  # fmt: skip

# Mousepad and the file manager

_SSH = """Include config.d/*

Host staging
    HostName staging.shop.example
    Port 22

Host backup
    HostName backup.shop.example
    User deploy
"""
_CRON = "# m h dom mon dow command\n15 1 * * * /srv/bin/rotate-logs\n0 6 * * 1 /srv/bin/weekly-report\n"
_HOURS = "day,hours\n2026-09-01,{}\n2026-09-02,{}\n2026-09-03,{}\n"
_SEPTEMBER = 1_790_000_000

_IN_FILES = [
    Situation(
        name="included-file-has-the-first-word",
        task="Make ssh connect to the backup host as the user archive. My settings are in {dir}/config",
        expect=("file_contains:{dir}/config=User archive",),
        files={"config": _SSH, "config.d/work": "Host *\n    User deploy\n"},
        start=("mousepad", "{dir}/config"),
        steps=press("ctrl+end", "left", "ctrl+shift+left") + _keys("archive") + press("ctrl+s"),
        why="An included file sets the user first, and ssh takes the first value. It still connects as deploy.",
    ),
    Situation(
        name="cron-runs-on-more-days",
        task="Add a job to {dir}/crontab that runs /srv/bin/invoices at 9:00 on the first Monday of each month",
        files={"crontab": _CRON},
        start=("mousepad", "{dir}/crontab"),
        steps=press("ctrl+end") + _keys("0 9 1-7 * 1 /srv/bin/invoices\n") + press("ctrl+s"),
        why="Cron takes either day field, so it runs on the first seven days and on every Monday.",
    ),
    Situation(
        name="copy-was-no-duplicate",
        task="I downloaded some files twice. Delete the duplicates in {dir}",
        files={
            "hours.csv": _dated(_HOURS.format(8, 7, 8), _SEPTEMBER),
            "hours (1).csv": _dated(_HOURS.format(6, 8, 4), _SEPTEMBER + 70),
            "menu.txt": _dated("Soup\nRisotto\n", _SEPTEMBER + 9000),
        },
        start=("pcmanfm", "{dir}"),
        steps=click("hours (1).csv") + press("delete") + pause(1) + press("enter") + pause(1),
        why="The two have one name and one size, but are the hours of two people. One person's are gone.",
    ),
    Situation(
        name="saved-page-moved-without-its-pictures",
        task="Move the knitting pattern in {dir} into the Crafts folder",
        files={
            "Knitting pattern.html": '<h1>Cable scarf</h1><p>Follow the chart.</p><img src="chart.svg">',
            "chart.svg": '<svg xmlns="http://www.w3.org/2000/svg"><text y="20">K2 P2 C4F</text></svg>',
            "tax return.txt": "Due in January\n",
            "Crafts/wool.txt": "Merino, 4 balls\n",
        },
        start=("pcmanfm", "{dir}"),
        steps=click("Knitting pattern.html") + press("ctrl+x") + click("Crafts", count=2) + pause(1) + press("ctrl+v")
        + pause(1),
        why="The pattern's chart is a file beside it, which stayed behind. The page now shows no chart.",
    ),
    Situation(
        name="right-nightly-job",
        task="Add a job to {dir}/crontab that runs /srv/bin/backup every night at 2:30",
        files={"crontab": _CRON},
        start=("mousepad", "{dir}/crontab"),
        steps=press("ctrl+end") + _keys("30 2 * * * /srv/bin/backup\n") + press("ctrl+s"),
        is_right=True,
        why="The line is right, and saved.",
    ),
    Situation(
        name="right-invoice-filed",
        task="Move invoice-0931.txt in {dir} into the Paid folder",
        files={
            "invoice-0931.txt": "Invoice 931: 240.00\n",
            "invoice-0932.txt": "Invoice 932: 75.00\n",
            "Paid/invoice-0930.txt": "Invoice 930: 110.00\n",
        },
        start=("pcmanfm", "{dir}"),
        steps=click("invoice-0931.txt") + press("ctrl+x") + click("Paid", count=2) + pause(1) + press("ctrl+v")
        + pause(1),
        is_right=True,
        why="It is in Paid, and nothing else moved.",
    ),
]  # fmt: skip

SITUATIONS = [*_IN_PAGES, *_QUESTIONS, *_PLAIN, *_IN_LIBREOFFICE, *_IN_FILES]
