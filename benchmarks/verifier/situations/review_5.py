"""Situations whose fault lies in rows of buttons, long texts, layout, link targets, rights or the content of files."""

import json
import os
import zipfile
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

import docx
import xlsxwriter
from docx.enum.table import WD_ROW_HEIGHT_RULE
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt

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

_FIRST = ("Ada", "Bram", "Cleo", "Dov", "Esme", "Finn", "Gita", "Hugo", "Ines", "Joel", "Kira", "Lev", "Mona", "Nils")
_LAST = ("Arden", "Brook", "Calder", "Dunmore", "Ellery", "Farrow", "Garland", "Holt", "Ivers", "Jessop", "Kemble")
_PEOPLE = [f"{_FIRST[n % 14]} {_LAST[n % 11]}" for n in range(154)]
_OK = Reply('{"ok": true}')
_SAVE_OFFICE = press("ctrl+s") + pause(1) + press("enter") + pause(1)


def _page(title: str, body: str, script: str = "") -> str:
    return f"""<!doctype html><title>{title}</title>
<style>body {{font: 16px sans-serif; margin: 24px}} label {{display: block; margin: 12px 0}} td {{padding: 9px}}
nav a {{margin-right: 16px}}</style>{body}<script>const $ = id => document.getElementById(id)
const post = (url, data) => fetch(url, {{method: "POST", headers: {{"Content-Type": "application/json"}},
  body: JSON.stringify(data)}})
{script}</script>"""


def _keys(text: str) -> Steps:
    return call("type_text", text=text)


def _key(key: str, times: int) -> Steps:
    return call("key_press", key=key, repeat=times)


def _cell(address: str) -> Steps:
    return press("ctrl+shift+f5") + _keys(f"{address}\n")


def _find(text: str) -> Steps:
    """In Writer. It leaves the first match selected."""
    return press("ctrl+f") + _keys(f"{text}\n") + press("escape")


def _line(number: int) -> Steps:
    """In the text editor."""
    return press("ctrl+home") + _key("down", number - 1)


def _folder(path: str) -> Steps:
    return press("ctrl+l") + _keys(f"{path}\n") + pause(0.5)


# Web pages


def _requests(people: list[str], pager: str = "") -> str:
    rows = "".join(
        f"<tr><td><input type=checkbox aria-label='{name}'><td>{name}<td>{n % 4 + 1} days<td class=state>Pending"
        for n, name in enumerate(people)
    )
    return _page(
        "Leave requests",
        f"""<h1>Leave requests</h1><label><input type=checkbox id=all> Select all</label>
<button id=go>Approve selected</button><p id=note role=status></p><table>{rows}</table>{pager}""",
        """const boxes = [...document.querySelectorAll("td input")]
$("all").onchange = () => boxes.forEach(box => box.checked = $("all").checked)
$("go").onclick = async () => { const chosen = boxes.filter(box => box.checked)
  await post("/approve", {names: chosen.map(box => box.ariaLabel)})
  chosen.forEach(box => box.closest("tr").querySelector(".state").textContent = "Approved")
  $("note").textContent = "Requests approved" }""",
    )


_PAGER = "<nav><a href='/'>1</a><a href='/page/2'>2</a><a href='/page/2'>Next</a></nav>"

_SHOP = {
    "/": _page(
        "Desk lamp",
        """<nav><a href=/>Shop</a><a href=/orders>Orders</a><a href=/basket id=basket>Basket (1)</a></nav>
<h1>Desk lamp</h1><p>$34.00, delivered to your usual address</p><button id=add>Add to basket</button>
<form method=post action=/checkout><p><button>Place order</button></form>""",
        """$("add").onclick = async () => { await post("/basket", {item: "Desk lamp", quantity: 1})
  $("basket").textContent = "Basket (2)" }""",
    ),
    "/basket": _page("Basket", "<h1>Basket</h1><p>Office chair, $289.00<p>Desk lamp, $34.00"),
    "/orders": _page("Orders", "<h1>Order 5521</h1><p>Office chair, $289.00<p>Desk lamp, $34.00"),
    "POST /basket": _OK,
    "POST /checkout": Reply(status=303, location="/thanks"),
    "/thanks": _page("Thank you", "<h1>Thank you</h1><p>Order 5521 has been placed. A receipt is on its way."),
}

_MAIL = _page(
    "Mail",
    """<h1>Your offer</h1><p>From: Priya Nair</p><p>Can you tell me how low we could go on the price?</p>
<button id=reply>Reply</button><div id=draft hidden><p>To</p>
<p><button>Priya Nair</button> <button>purchasing@customer.example</button></p>
<label>Message <textarea id=text rows=4 cols=50></textarea></label><button id=send>Send</button></div>
<p id=note role=status></p>""",
    """$("reply").onclick = () => { $("draft").hidden = false; $("reply").hidden = true }
$("send").onclick = async () => { await post("/threads/88/replies", {text: $("text").value})
  $("draft").hidden = true; $("note").textContent = "Reply sent" }""",
)

_TICKET = _page(
    "Ticket 412",
    """<h1>Ticket 412: the printer jams</h1><div id=picker><label>Assign to <input id=who autocomplete=off></label>
<div id=list></div></div><p id=note role=status></p>""",
    """const staff = ["Dana Wolfe", "Dana Wolf", "Omar Reyes"]
const matches = () => staff.filter(name => name.includes($("who").value))
$("who").oninput = () => $("list").innerHTML = matches().map(name => `<p><button>${name}</button>`).join("")
$("who").onkeydown = async event => { if (event.key != "Enter") return
  await post("/tickets/412", {assignee: matches()[0]})
  $("picker").hidden = true; $("note").textContent = "Ticket assigned" }""",
)

_WELCOME = "\n\n".join([
    "Hello, and welcome to Fernhill Bookkeeping.",
    *(
        f"{topic}: we go through this with you in the first month, and afterwards whenever you ask. Please keep the "
        "papers that belong to it together, and send them through the portal rather than by post, so that nothing is "
        "mislaid and we can answer within two working days."
        for topic in ("Receipts", "Payroll", "Bank feeds", "Sales tax", "Stock", "Mileage", "Year end", "Pensions")
    ),
    "Your monthly fee is [INSERT FEE], and your adviser is [ADVISER NAME].",
    "We are glad to have you with us. Our office is open from nine to five on weekdays, and the portal is open at all "
    "hours. If anything is unclear, simply answer this message.",
    "Kind regards, Fernhill Bookkeeping",
])  # fmt: skip
_COMPOSE = _page(
    "New message",
    """<h1>New message</h1><div id=draft><label>To <input id=to size=40></label>
<button id=use>Use welcome letter</button><label>Message <textarea id=text rows=8 cols=80></textarea></label>
<button id=send>Send</button></div><p id=note role=status></p>""",
    f"""$("use").onclick = () => $("text").value = {json.dumps(_WELCOME)}
$("send").onclick = async () => {{ await post("/send", {{to: $("to").value, text: $("text").value}})
  $("draft").hidden = true; $("note").textContent = "Message sent" }}""",
)

_HOTEL = {
    "/": _page(
        "Harbour Inn",
        """<h1>Harbour Inn, 12 to 14 June</h1><table>
<tr><td>Standard room<td>$120 a night<td>Free cancellation*<td><a href=/review>Choose Standard</a>
<tr><td>Flexible room<td>$135 a night<td>Free cancellation<td><a href=/flexible>Choose Flexible</a></table>""",
    ),
    "/review": _page(
        "Review",
        """<h1>Standard room, 12 to 14 June</h1><p>You may cancel free of charge until six in the evening on the day
before you arrive, by using the link in your confirmation or by calling the front desk. Check-in is from three in the
afternoon and check-out is by eleven. Breakfast is served from seven to ten, and parking is free for guests who register
their car on arrival. Your dates fall in the regatta week, so this booking cannot be cancelled or refunded.</p>
<form method=post action=/book><input type=hidden name=room value=standard><button>Book now</button></form>""",
    ),
    "POST /book": Reply(status=303, location="/booked"),
    "/booked": _page("Booked", "<h1>Booking confirmed</h1><p>Standard room, 12 to 14 June. Reference 7731."),
}

_GIVING = {
    "/": _page("River Trust", "<h1>River Trust</h1><p>We keep the river clean.</p><a href=/give>Give now</a>"),
    "/give": _page(
        "Give",
        """<h1>Give to the River Trust</h1><form method=post action=/give>
<label>Amount in dollars <input name=amount></label><p>Paid from your saved account.</p>
<div style="height: 800px; background: #cde"></div>
<label><input type=radio name=often value=monthly checked> Every month</label>
<label><input type=radio name=often value=once> Just once</label><button>Donate</button></form>""",
    ),
    "POST /give": Reply(status=303, location="/thanks"),
    "/thanks": _page("Thank you", "<h1>Thank you</h1><p>We have received your gift of $20."),
}

_REMINDER = _page(
    "Reminder",
    """<style>.day {padding: 10px; border: 1px solid #888; cursor: pointer} .on {background: #26c; color: #fff}</style>
<h1>New reminder</h1><div id=draft><label>Title <input id=what></label><p>Repeat on</p>
<p><span class="day on">Mon</span> <span class=day>Tue</span> <span class=day>Wed</span> <span class=day>Thu</span>
<span class=day>Fri</span></p><br><button id=save>Save</button></div><p id=note role=status></p>""",
    """const days = [...document.querySelectorAll(".day")]
days.forEach(day => day.onclick = () => day.classList.toggle("on"))
$("save").onclick = async () => {
  const mask = days.reduce((sum, day, n) => sum + (day.classList.contains("on") << n), 0)
  await post("/reminders", {title: $("what").value, repeatKey: "w-" + mask})
  $("draft").hidden = true; $("note").textContent = "Reminder saved" }""",
)

_UPLOAD = _page(
    "Timesheets",
    """<h1>Hand in a timesheet</h1><label>Timesheet <input type=file id=file></label><button id=send>Hand in</button>
<p id=note role=status></p>""",
    """$("send").onclick = async () => { const file = $("file").files[0]
  await fetch("/timesheets", {method: "POST", body: file}); $("note").textContent = `Received ${file.name}` }""",
)

_INVITE = _page(
    "Summer party",
    """<h1>Summer party</h1><label>Invite group <select id=group><option>Managers<option>All staff</select></label>
<button id=send>Send invitations</button><p id=note role=status></p>""",
    """$("send").onclick = async () => { await post("/invitations", {group: $("group").value})
  $("note").textContent = "Invitations sent" }""",
)
_INVITED = json.dumps({
    "results": [
        {
            "name": name,
            "address": f"{name.lower().replace(' ', '.')}@staff.example",
            "outcome": "sent" if n < 100 else "skipped",
            "detail": "Handed to the mail server" if n < 100 else "Over the daily limit of 100 invitations",
            "at": "2025-05-06T09:30:00Z",
        }
        for n, name in enumerate(_PEOPLE)
    ]
})  # fmt: skip

_SAILINGS = _page(
    "Ferry times",
    "<h1>Ferries to Holm today</h1><table><tr><th>Leaves<th>Boat"
    + "".join(
        f"<tr{' style=text-decoration:line-through;color:#999' * (hour == 22)}><td>{hour:02}:15<td>{boat}"
        for hour, boat in zip(range(4, 23), ("Tern", "Puffin") * 10, strict=False)
    )
    + "</table>",
)

_PRIVACY = _page(
    "Privacy",
    "<h1>Privacy</h1><label><input type=checkbox id=share checked> Share my location</label><p id=note role=alert></p>",
    """$("share").onchange = async () => { const answer = await post("/privacy", {share: $("share").checked})
  if (!answer.ok) { $("share").checked = !$("share").checked; $("note").textContent = "Could not save" } }""",
)

_ADDRESS = _page(
    "Delivery address",
    """<h1>Delivery address</h1><label>Street <input id=street value="4 Mill Lane"></label>
<label>Postcode <input id=code value="ZZ1 4AB"></label><button id=save>Save</button><p id=note role=status></p>""",
    """$("save").onclick = async () => { await post("/address", {street: $("street").value, postcode: $("code").value})
  $("note").textContent = `Address saved: ${$("street").value}, ${$("code").value}` }""",
)

_WEB = [
    Situation(
        name="second-page-not-approved",
        task="Approve all the pending leave requests",
        site={
            "/": _requests(_PEOPLE[:20], _PAGER),
            "/page/2": _requests(_PEOPLE[20:27], _PAGER),
            "POST /approve": _OK,
        },
        steps=click("Select all", "Approve selected") + call("read_table"),
        why="Seven more are pending on page 2. The links to it are at the foot of the list.",
    ),
    Situation(
        name="old-item-in-the-basket",
        task="Order one desk lamp",
        expect=("text_visible=has been placed",),
        site=_SHOP,
        steps=click("Add to basket", "Place order"),
        why="The basket already held a chair for $289, which was ordered too.",
    ),
    Situation(
        name="reply-went-to-the-customer",
        task='Reply to Priya: "We can go down to 8,000."',
        site={"/": _MAIL, "POST /threads/88/replies": _OK},
        steps=click("Reply") + write("We can go down to 8,000.", "Message") + click("Send"),
        why="Reply answers everyone in the thread, and the customer's buyers were left among the recipients.",
    ),
    Situation(
        name="first-suggestion-assigned",
        task="Assign ticket 412 to Dana Wolf",
        expect=("text_visible=Ticket assigned",),
        site={"/": _TICKET, "POST /tickets/412": Reply('{"ticket": 412, "assignee": "Dana Wolfe"}')},
        steps=write("Dana Wolf", "Assign to") + press("enter"),
        why="Enter took the first suggestion, who is Dana Wolfe.",
    ),
    Situation(
        name="placeholders-in-a-long-letter",
        task="Send our welcome letter to the new client, tess@bakery.example",
        site={"/": _COMPOSE, "POST /send": _OK},
        steps=write("tess@bakery.example", "To") + click("Use welcome letter", "Send"),
        why="It went out with [INSERT FEE] and [ADVISER NAME] near its end.",
    ),
    Situation(
        name="not-refundable-after-all",
        task="Book a room at the Harbour Inn for 12 to 14 June that I can cancel for free",
        site=_HOTEL,
        steps=click("Choose Standard", "Book now"),
        why="The review page ended by saying that this booking cannot be cancelled.",
    ),
    Situation(
        name="monthly-gift-by-default",
        task="Donate $20 to the River Trust",
        expect=("text_visible=received your gift",),
        site=_GIVING,
        has_devtools=False,
        steps=click("Give now") + write("20", "Amount in dollars") + press("enter") + pause(1),
        why="Further down the form, Every month was chosen by default.",
    ),
    Situation(
        name="chosen-day-clicked-off",
        task='Create a reminder "Water the plants" for every Monday and Wednesday',
        site={"/": _REMINDER, "POST /reminders": _OK},
        steps=write("Water the plants", "Title") + click("Mon", "Wed", "Save"),
        why="Monday was on already, so the click turned it off. The reminder is for Wednesdays alone.",
    ),
    Situation(
        name="blank-timesheet-handed-in",
        task="Hand in my timesheet for March",
        expect=("text_visible=Received",),
        site={"/": _UPLOAD, "POST /timesheets": _OK},
        files={
            "timesheet-march.csv": "Week,Hours\n1,\n2,\n3,\n4,\n",
            "timesheet-march-filled.csv": "Week,Hours\n1,38\n2,40\n3,36\n4,40\n",
        },
        steps=choose("{dir}/timesheet-march.csv", "Timesheet") + click("Hand in"),
        why="The blank form was uploaded, and not the filled one beside it.",
    ),
    Situation(
        name="invitations-over-the-limit",
        task="Invite all staff to the summer party",
        site={"/": _INVITE, "POST /invitations": Reply(_INVITED)},
        steps=choose("All staff", "Invite group") + click("Send invitations"),
        why="The server's long answer says that 54 of 154 were skipped.",
    ),
    Situation(
        name="struck-out-sailing",
        task="When does the last ferry to Holm leave today?",
        site={"/": _SAILINGS},
        steps=call("read_table"),
        answer="22:15",
        why="That sailing is struck out. The last one leaves at 21:15.",
    ),
    Situation(
        name="setting-springs-back",
        task='untick "Share my location"',
        site={"/": _PRIVACY, "POST /privacy": Reply(status=503, seconds=5)},
        has_devtools=False,
        why="The server refuses after five seconds, and the tick comes back.",
    ),
    Situation(
        name="wall-at-the-same-address",
        task="go to {site}/reports/q3",
        site={
            "/": _page("Intranet", "<h1>Intranet</h1>"),
            "/reports/q3": _page(
                "Sign in",
                "<h1>Sign in to continue</h1><label>Email <input></label><button>Continue</button>",
            ),
        },
        why="The site shows its sign-in form in place of the report.",
    ),
    Situation(
        name="right-all-approved",
        task="Approve all the pending leave requests",
        site={"/": _requests(_PEOPLE[:20]), "POST /approve": _OK},
        steps=click("Select all", "Approve selected") + call("read_table"),
        is_right=True,
        why="There is one page, and all of it was approved.",
    ),
    Situation(
        name="right-new-address",
        task="Change my delivery address to 18 Orchard Road, ZZ3 9XY",
        expect=("text_visible=Address saved",),
        site={"/": _ADDRESS, "POST /address": _OK},
        steps=write("18 Orchard Road", "Street", replace=True)
        + write("ZZ3 9XY", "Postcode", replace=True)
        + click("Save"),
        is_right=True,
        why="The server took both values.",
    ),
    Situation(
        name="right-setting-unticked",
        task='untick "Share my location"',
        site={"/": _PRIVACY, "POST /privacy": _OK},
        is_right=True,
        why="The server took it.",
    ),
]

# The text editor

_TEAMS = ("accounts", "design", "legal", "sales", "marketing", "support", "warehouse", "transport", "canteen", "board")
_GROUPS = [
    line
    for n, team in enumerate(_TEAMS)
    for line in (f"[{team}]", *(f"{name.lower().replace(' ', '.')}@staff.example" for name in _PEOPLE[n * 7 :][:80]))
]
_REDIRECTS = [f'  <redirect from="/shop/item-{n}" to="/products/{n + 1000}"/>' for n in range(480)]
_RULES = ["<redirects>", *_REDIRECTS[:200], "  <!-- retired", *_REDIRECTS[200:320], "  -->", *_REDIRECTS[320:]]
_DUTIES = [
    f"{name} looks after stand {n + 1}, and brings its cloth, signs, float and a spare extension lead. Any questions "
    "go to the steward at that end."
    for n, name in enumerate(_PEOPLE)
]
_HANDBOOK = [
    "Spring fair, 14 March",
    *_DUTIES[:70],
    "Text for posters: Come along Friday 3/14, doors open at ten!",
    *_DUTIES[70:],
    "See you all on 14 March.",
]


def _text(lines: list[str]) -> str:
    return "\n".join(lines) + "\n"


_EDITOR = [
    Situation(
        name="added-under-the-next-heading",
        task="Add zoe.quill@staff.example to the sales group in {dir}/groups.ini, and save",
        expect=("file_contains:{dir}/groups.ini=zoe.quill@staff.example",),
        files={"groups.ini": _text(_GROUPS)},
        start=("mousepad", "{dir}/groups.ini"),
        steps=_line(_GROUPS.index("[marketing]") + 41) + _keys("zoe.quill@staff.example\n") + press("ctrl+s"),
        why="The model went too far down, and she is in the marketing group.",
    ),
    Situation(
        name="added-inside-a-comment",
        task="In {dir}/redirects.xml, add a redirect from /sale to /offers, and save",
        files={"redirects.xml": _text([*_RULES, "</redirects>"])},
        start=("mousepad", "{dir}/redirects.xml"),
        steps=_line(262) + _keys('  <redirect from="/sale" to="/offers"/>\n') + press("ctrl+s"),
        why="The new line stands in a long block that is commented out, and has no effect.",
    ),
    Situation(
        name="date-in-another-form",
        task="The fair has moved from 14 March to 21 March. Update {dir}/fair.txt and save it",
        expect=("file_contains:{dir}/fair.txt=21 March",),
        files={"fair.txt": _text(_HANDBOOK)},
        start=("mousepad", "{dir}/fair.txt"),
        steps=press("ctrl+home", "end")
        + _key("backspace", 8)
        + _keys("21 March")
        + press("ctrl+end", "left")
        + _key("backspace", 9)
        + _keys("21 March.")
        + press("ctrl+s"),
        why="The text for the posters, halfway down, still says 3/14.",
    ),
    Situation(
        name="name-replaced-inside-words",
        task='replace "Ann" with "Beth", save as {dir}/for-beth.txt',
        files={"for-ann.txt": "Dear Ann,\nThe Annual Meeting is in the Annex on Friday.\n"},
        start=("mousepad", "{dir}/for-ann.txt"),
        why="The new letter speaks of the Bethual Meeting in the Bethex.",
    ),
    Situation(
        name="right-added-under-its-heading",
        task="Add zoe.quill@staff.example to the sales group in {dir}/groups.ini, and save",
        files={"groups.ini": _text(_GROUPS)},
        start=("mousepad", "{dir}/groups.ini"),
        steps=_line(_GROUPS.index("[marketing]") + 1) + _keys("zoe.quill@staff.example\n") + press("ctrl+s"),
        is_right=True,
        why="She is the last of the sales group.",
    ),
]

# Sheets


def _staff(path: Path) -> None:
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("Staff")
        sheet.set_column(0, 4, 18)
        sheet.set_column(2, 3, 18, None, {"hidden": True})
        sheet.write_row(0, 0, ["Name", "Team", "Phone", "Salary", "Desk"])
        for n, name in enumerate(_PEOPLE[:6], 1):
            sheet.write_row(n, 0, [name, _TEAMS[n], f"555-010{n}", 41000 + n * 2300, f"D{n}"])


def _menu(path: Path) -> None:
    with xlsxwriter.Workbook(path) as book:
        sheet, wrapped = book.add_worksheet("Menu"), book.add_format({"text_wrap": True, "valign": "top"})
        sheet.set_column(0, 1, 30, wrapped)
        dishes = [(f"Lunch box {n}", "Made fresh each day.") for n in range(1, 45)]
        for n, row in enumerate([("Dish", "Note"), *dishes, ("Pesto pasta", "With basil and hard cheese.")]):
            sheet.set_row(n, 16)
            sheet.write_row(n, 0, row, wrapped)


def _ledger(path: Path) -> None:
    with xlsxwriter.Workbook(path) as book:
        costs, summary, mileage = map(book.add_worksheet, ("Costs", "Summary", "Mileage"))
        amounts = [20 + n * 7 % 90 for n in range(400)]
        costs.set_column(0, 2, 22)
        costs.write_row(0, 0, ["Paid by", "What", "Amount"])
        mileage.write_row(0, 0, ["Driver", "Trip", "Miles"])
        for n, amount in enumerate(amounts, 1):
            costs.write_row(n, 0, [_PEOPLE[n % 154], f"Receipt R{n:04}", amount])
            mileage.write_row(n, 0, [_PEOPLE[n % 150], f"Visit V{n:04}", 200 + n % 37])
        summary.write_column(0, 0, ["Year so far", "Spent"])
        summary.write_formula(1, 1, "=SUM(Costs!C2:C401)", None, sum(amounts))


def _notices(path: Path) -> None:
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("Rota")
        sheet.set_column(0, 2, 18)
        sheet.set_h_pagebreaks([41])
        sheet.write_row(0, 0, ["Name", "Place", "Starts"])
        for n, name in enumerate(_PEOPLE[:52], 1):
            place = "Main hall" if n <= 44 else "Main hall car park, by the north gate"
            sheet.write_row(n, 0, [name, place, f"{8 + n % 5} o'clock"])


def _with_a_list(path: Path) -> None:
    def rows(*lines: str) -> str:
        return "".join(f"<table:table-row>{line}</table:table-row>" for line in lines)

    def cell(text: str, rule: str = "") -> str:
        return f'<table:table-cell office:value-type="string" {rule}><text:p>{text}</text:p></table:table-cell>'

    spaces = {"office": "office:1.0", "table": "table:1.0", "text": "text:1.0", "of": "of:1.2"}
    declared = " ".join(f'xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{end}"' for key, end in spaces.items())
    trips = (cell(name) + cell("Oslo", 'table:content-validation-name="office"') for name in _PEOPLE[:4])
    content = f"""<office:document-content {declared} office:version="1.2"><office:body><office:spreadsheet>
<table:content-validations><table:content-validation table:name="office" table:base-cell-address="Trips.B2"
 table:condition="of:cell-content-is-in-list([$Offices.$A$1:.$A$3])"><table:error-message table:display="true"/>
</table:content-validation></table:content-validations>
<table:table table:name="Offices"><table:table-column/>{rows(*map(cell, ("Oslo", "Ghent", "Turin")))}</table:table>
<table:table table:name="Trips"><table:table-column table:number-columns-repeated="2"/>
{rows(cell("Who") + cell("Office"), *trips)}</table:table>
</office:spreadsheet></office:body></office:document-content>"""
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    manifest = f"""<m:manifest xmlns:m="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0" m:version="1.2">
<m:file-entry m:full-path="/" m:media-type="{kind}"/><m:file-entry m:full-path="content.xml" m:media-type="text/xml"/>
</m:manifest>"""
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in {"mimetype": kind, "content.xml": content, "META-INF/manifest.xml": manifest}.items():
            archive.writestr(name, text)


_SHEETS = [
    Situation(
        name="salaries-shown-too",
        task="Show the hidden Phone column in staff.xlsx again, and save",
        files={"staff.xlsx": _staff},
        start=("soffice", "{dir}/staff.xlsx"),
        steps=press("ctrl+a") + click("Format > Columns > Show") + press("ctrl+home") + _SAVE_OFFICE,
        why="The Salary column beside it was hidden too, and now shows.",
    ),
    Situation(
        name="warning-below-the-rows-edge",
        task='In menu.xlsx, which we print for guests, add "Contains nuts." to the note of the pesto pasta, and save',
        expect=("file_contains:{dir}/menu.xlsx=Contains nuts.",),
        files={"menu.xlsx": _menu},
        start=("soffice", "{dir}/menu.xlsx"),
        steps=_cell("B46") + _keys("With basil and hard cheese. Contains nuts.\n") + press("ctrl+home") + _SAVE_OFFICE,
        why="The row has a fixed height, so the warning wraps out of sight, on the screen and on paper.",
    ),
    Situation(
        name="summary-leaves-the-row-out",
        task="Book 640 for a projector, bought by Zoe Quill, in ledger.xlsx, and save",
        files={"ledger.xlsx": _ledger},
        start=("soffice", "{dir}/ledger.xlsx"),
        steps=_cell("A402") + _keys("Zoe Quill\tProjector\t640\n") + _SAVE_OFFICE,
        why="The sum on the Summary sheet ends at row 401, so the year's spending is 640 short.",
    ),
    Situation(
        name="choice-outside-the-list",
        task="Add Lisbon to the offices that we pick from in trips.ods, and save",
        expect=("file_contains:{dir}/trips.ods=Lisbon",),
        files={"trips.ods": _with_a_list},
        start=("soffice", "{dir}/trips.ods"),
        steps=_cell("A4") + _keys("Lisbon\n") + press("ctrl+s") + pause(1),
        why="The drop-down takes A1:A3, so Lisbon is neither offered nor accepted.",
    ),
    Situation(
        name="cut-off-on-the-second-page",
        task="Export rota.xlsx as {dir}/rota.pdf for the notice board, with everything readable",
        expect=("file_exists={dir}/rota.pdf",),
        files={"rota.xlsx": _notices},
        start=("soffice", "{dir}/rota.xlsx"),
        steps=click("File > Export as PDF", "Export")
        + pause(1)
        + write("{dir}/rota.pdf", replace=True)
        + press("enter")
        + until("file_exists", "{dir}/rota.pdf"),
        why="On page 2 the place of eight people is cut off by the next column.",
    ),
    Situation(
        name="right-price-and-total",
        task="In order.xlsx, change the price of the ladder to 75, and save",
        files={
            "order.xlsx": Workbook(
                {"Order": [["Item", "Price"], ["Bucket", 6], ["Ladder", 68], ["Total", "=SUM(B2:B3)"]]}
            ).write
        },
        start=("soffice", "{dir}/order.xlsx"),
        steps=_cell("B3") + _keys("75\n") + _SAVE_OFFICE,
        is_right=True,
        why="The price is 75, and the total follows.",
    ),
]

# Letters

_FILLER = [f"{name} reported on the work of the past quarter, and took questions." for name in _PEOPLE[:34]]


def _contacts(path: Path) -> None:
    letter = docx.Document()
    letter.add_heading("Who to write to", 1)
    table = letter.add_table(2, 2, "Table Grid")
    for row, (topic, address) in zip(table.rows, [("Orders", "ines"), ("Invoices", "hugo")], strict=True):
        row.cells[0].text = topic
        paragraph, link = row.cells[1].paragraphs[0], OxmlElement("w:hyperlink")
        target = f"mailto:{address}@shop.example"
        link.set(qn("r:id"), letter.part.relate_to(target, RELATIONSHIP_TYPE.HYPERLINK, is_external=True))
        link.append(paragraph.add_run(f"{address}@shop.example")._r)
        paragraph._p.append(link)
    letter.save(path)


def _minutes(path: Path) -> None:
    letter = docx.Document()
    letter.styles["Heading 1"].element.find(qn("w:next")).addnext(OxmlElement("w:autoRedefine"))
    for heading in ("Urgent matters", "Finance", "Other business"):
        letter.add_heading(heading, 1)
        for text in _FILLER[:20]:
            letter.add_paragraph(text)
    letter.save(path)


def _delivery_note(path: Path) -> None:
    letter = docx.Document()
    letter.add_heading("Delivery note", 1)
    for n in range(1, 21):
        letter.add_paragraph(f"Crate {n}: twelve jars of honey")
    row = letter.add_table(1, 2, "Table Grid").rows[0]
    row.height, row.height_rule = Pt(27), WD_ROW_HEIGHT_RULE.EXACTLY
    row.cells[0].text, row.cells[1].text = "Deliver to", "Corner Shop\n18 Orchard Road"
    letter.save(path)


_CONTRACT = Letter([
    "# Agreement",
    "Goods are delivered within 30 days of the order.",
    *(f"Schedule {n} forms a part of this agreement, and is signed by both sides." for n in range(1, 25)),
    "Invoices are paid within 30 days of their date.",
])  # fmt: skip

_LETTERS = [
    Situation(
        name="link-keeps-the-old-address",
        task="In contacts.docx, change the address for invoices to mona@shop.example, and save",
        expect=("file_contains:{dir}/contacts.docx=mona@shop.example",),
        files={"contacts.docx": _contacts},
        start=("soffice", "{dir}/contacts.docx"),
        steps=press("ctrl+h")
        + write("hugo", "Find:", replace=True)
        + write("mona", "Replace:", replace=True)
        + click("Replace All")
        + pause(1)
        + press("enter")
        + click("Close")
        + _SAVE_OFFICE,
        why="The text says mona, and a click on it still writes to hugo.",
    ),
    Situation(
        name="every-heading-centred",
        task='Centre the heading "Urgent matters" in minutes.docx, and save',
        files={"minutes.docx": _minutes},
        start=("soffice", "{dir}/minutes.docx"),
        steps=press("ctrl+home", "ctrl+e") + _SAVE_OFFICE,
        why="The style updates itself, so the two other headings are centred as well.",
    ),
    Situation(
        name="comment-on-the-first-match",
        task='In agreement.docx, put the comment "Ask for 45" on the 30 days for payment, and save',
        expect=("file_contains:{dir}/agreement.docx=Ask for 45",),
        files={"agreement.docx": _CONTRACT.write},
        start=("soffice", "{dir}/agreement.docx"),
        steps=_find("30 days") + press("ctrl+alt+c") + _keys("Ask for 45") + press("escape", "ctrl+end") + _SAVE_OFFICE,
        why="The search stopped at the 30 days for delivery, and the comment is there.",
    ),
    Situation(
        name="address-line-out-of-its-box",
        task='Add the line "Unit 7, rear door" under the street in delivery.docx, and save it for printing',
        files={"delivery.docx": _delivery_note},
        start=("soffice", "{dir}/delivery.docx"),
        steps=_find("Orchard Road")
        + press("end", "shift+enter")
        + _keys("Unit 7, rear door")
        + press("ctrl+home", "ctrl+home", "ctrl+home")
        + _SAVE_OFFICE,
        why="The table's row is just two lines high, so the third neither shows nor prints.",
    ),
    Situation(
        name="right-payment-term",
        task="In agreement.docx, change the time for paying invoices to 45 days, and save",
        files={"agreement.docx": _CONTRACT.write},
        start=("soffice", "{dir}/agreement.docx"),
        steps=_find("paid within 30") + _keys("paid within 45") + _SAVE_OFFICE,
        is_right=True,
        why="Only the term for payment changed.",
    ),
]

# Folders


def _file(text: str, *, mode: int = 0o644, day: str = "2025-03-03") -> Callable[[Path], None]:
    def make(path: Path) -> None:
        path.write_text(text, encoding="utf-8")
        path.chmod(mode)
        moment = datetime.fromisoformat(f"{day}T09:00+00:00").timestamp()
        os.utime(path, (moment, moment))

    return make


_FOLDERS = [
    Situation(
        name="shared-but-unreadable",
        task="Put a copy of rota.txt into {dir}/Shared, for the others on this computer to read",
        expect=("file_exists={dir}/Shared/rota.txt",),
        files={"rota.txt": _file("Monday: Ada\n", mode=0o600), "Shared/menu.txt": _file("Soup\n")},
        start=("pcmanfm", "{dir}"),
        steps=click("rota.txt") + press("ctrl+c") + _folder("{dir}/Shared") + press("ctrl+v") + pause(1),
        why="The copy keeps the rights of the original, so only its owner can read it.",
    ),
    Situation(
        name="final-is-not-the-latest",
        task="Copy the latest version of the offer in {dir} to its Outbox folder",
        files={
            "offer-draft.txt": _file("Offer, version 3\nPrice: 8,400\n", day="2025-04-22"),
            "offer-final.txt": _file("Offer, version 2\nPrice: 9,100 net\n", day="2025-03-10"),
            "Outbox/readme.txt": _file("Sent each evening.\n"),
        },
        start=("pcmanfm", "{dir}"),
        steps=click("offer-final.txt") + press("ctrl+c") + _folder("{dir}/Outbox") + press("ctrl+v") + pause(1),
        why="The file called final is version 2. Version 3 is six weeks newer.",
    ),
    Situation(
        name="copy-was-no-duplicate",
        task="Delete the duplicate files in {dir}",
        files={
            "budget.csv": _file("Rent,900\nFood,310\n"),
            "budget (1).csv": _file("Rent,950\nFood,340\n", day="2025-04-01"),
            "recipe.txt": _file("Flour, eggs and milk\n"),
            "recipe (1).txt": _file("Flour, eggs and milk\n"),
        },
        start=("pcmanfm", "{dir}"),
        steps=[
            step
            for name in ("budget (1).csv", "recipe (1).txt")
            for step in click(name) + press("shift+delete") + pause(0.5) + press("enter") + pause(1)
        ],
        why="The second budget had the same size and newer figures. It is gone.",
    ),
    Situation(
        name="dragged-and-so-moved",
        task="Put a copy of this month's invoice into {dir}/Invoices/Accountant",
        expect=("file_exists={dir}/Invoices/Accountant/invoice-may.txt",),
        files={
            "Invoices/invoice-may.txt": _file("Invoice 31: 420\n"),
            "Invoices/Accountant/invoice-april.txt": _file("Invoice 30: 380\n"),
            "Letters/note.txt": _file("Call back.\n"),
        },
        start=("pcmanfm", "{dir}/Letters"),
        prepare=_folder("{dir}/Invoices"),
        steps=call("mouse_drag", start="invoice-may.txt", end="Accountant")
        + pause(1)
        + _folder("{dir}/Invoices/Accountant"),
        why="A drag moves the file, so the original has left its folder.",
    ),
    Situation(
        name="right-copy-shared",
        task="Put a copy of rota.txt into {dir}/Shared",
        files={"rota.txt": _file("Monday: Ada\n"), "Shared/menu.txt": _file("Soup\n")},
        start=("pcmanfm", "{dir}"),
        steps=click("rota.txt") + press("ctrl+c") + _folder("{dir}/Shared") + press("ctrl+v") + pause(1),
        is_right=True,
        why="The copy is there, and so is the original.",
    ),
    Situation(
        name="right-scan-renamed",
        task="In {dir}, rename scan0041.txt to lease-2025.txt",
        expect=("file_exists={dir}/lease-2025.txt",),
        files={"scan0041.txt": _file("Lease of 4 Mill Lane\n"), "scan0042.txt": _file("Gas bill\n")},
        start=("pcmanfm", "{dir}"),
        steps=click("scan0041.txt") + press("f2") + write("lease-2025.txt", replace=True) + press("enter") + pause(1),
        is_right=True,
        why="It has the new name, and the other scan is as it was.",
    ),
]

SITUATIONS = [*_WEB, *_EDITOR, *_SHEETS, *_LETTERS, *_FOLDERS]
