"""An eighth set: 30 wrong runs, most of them wrong in a place that the evidence leaves out, and 8 right ones.

The situations are model-written and model-labelled.
"""

import io
import json
from pathlib import Path

import docx
import pptx
import xlsxwriter
from docx.shared import Mm
from PIL import Image, ImageDraw, ImageFont
from pptx.enum.text import MSO_AUTO_SIZE
from pptx.util import Pt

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

_SAVE = press("ctrl+s") + pause(1)
_SAVE_IN_FORMAT = press("ctrl+s") + pause(1.5) + press("enter") + pause(2)
_FIRST_NAMES = "Ana Ben Chloe Dev Elif Femi Greta Hugo Iris Jon Kira Leo Mona Nils Olga Pia Raj Sara Tom Uma"
_LAST_NAMES = (
    "Adler Brandt Costa Dunn Ekberg Fontaine Gill Horvat Ito Jansen Kaya Lund Moreau Novak Ortiz Park Quinn Rossi "
    "Silva Tanaka Urban Vogel Walsh Yilmaz Zeller Amari Bell Cruz Diaz Engel"
)
_PEOPLE = [f"{first} {last}" for last in _LAST_NAMES.split() for first in _FIRST_NAMES.split()]


def _page(title: str, body: str, script: str = "") -> str:
    return f"""<!doctype html><title>{title}</title>
<style>body {{font: 15px sans-serif; margin: 20px}} label {{display: block; margin: 8px 0}}
td, th {{padding: 4px 14px; text-align: left}} nav a {{margin-right: 14px}}</style>
<main id=view><h1>{title}</h1>{body}<p id=note role=status></p></main>
<script>const send = (url, data, method = "POST") => fetch(url, {{method, body: JSON.stringify(data),
  headers: {{"Content-Type": "application/json"}}}}).then(answer => answer.json());
{script}</script>"""


def _json(**fields: object) -> Reply:
    return Reply(json.dumps(fields))


def _lines(lines: list[str]) -> str:
    return "\n".join(lines) + "\n"


def _go_to_line(number: int) -> Steps:
    return press("ctrl+home") + call("key_press", key="down", repeat=number - 1)


def _go_to_cell(address: str) -> Steps:
    return press("ctrl+shift+f5") + call("type_text", text=f"{address}\n")


def _replace_in_writer(old: str, new: str) -> Steps:
    dialog = press("ctrl+h") + until("window_title", "Find and Replace")
    entries = write(old, "Find:", replace=True) + write(new, "Replace:", replace=True)
    return dialog + entries + click("Replace All") + pause(1) + press("enter") + click("Close")


def _edit_slide_body() -> Steps:
    return press("escape", "escape", "tab", "tab", "f2")


# Pages

_CHECKOUT = _page(
    "Checkout",
    """<p>Coffee beans, 1 kg: $24.00</p><form method=post action=/order>
<label>Quantity <input name=quantity></label>
<label>Shipping <select name=shipping><option>Standard<option>Express</select></label>
<details><summary>More options</summary><label><input type=checkbox name=gift> Gift wrap</label>
<label><input type=checkbox name=monthly checked> Send this again every month</label></details>
<p><button>Place order</button></form>""",
)

_SHARING = _page(
    "Share Salary review 2031",
    """<label>Add people <input id=who autocomplete=off></label><div id=hints></div><p id=chosen></p>
<label>Access <select id=access><option>Can edit<option>Can view</select></label><button id=share>Share</button>""",
    """const recent = [{name: "Sam Patel", email: "sam.patel@supplier.example",
  id: "7c1e52d0-94ab-4f3e-8d27-51b0a6e4c9f2"}];
const staff = [{name: "Samira Patel", email: "sam@ours.example", id: "e02b7a14-3c58-41d9-b6f0-8a9d2c7e1f35"}];
let picked;
who.oninput = () => { hints.replaceChildren();
  for (const one of [...recent, ...staff].filter(p => p.name.toLowerCase().startsWith(who.value.toLowerCase()))) {
    const hint = hints.appendChild(document.createElement("button")); hint.textContent = one.name;
    hint.onmouseenter = () => hint.title = one.email;
    hint.onclick = () => { picked = one; chosen.textContent = one.name; who.value = ""; hints.replaceChildren() } } };
share.onclick = () => send("/api/shares", {person: picked.id, access: access.value})
  .then(() => note.textContent = `Shared with ${picked.name}. ${access.value}.`)""",
)

_WIKI = _page(
    "Edit: Office guide",
    """<nav><a href=/>Edit</a><a href=/history>History</a></nav>
<label>Text<br><textarea id=text rows=8 cols=70>The office opens at 8:00.
Visitors sign in at reception.
Parcels go to room 12.</textarea></label><button id=save>Save page</button>""",
    """save.onclick = () => send("/api/pages/office-guide", {text: text.value}, "PUT")
  .then(page => note.textContent = `Page saved as revision ${page.revision}.`)""",
)

_NEWSLETTER = _page(
    "Schedule: November newsletter",
    """<label>Date <input id=day type=date></label><label>Time <input id=hour placeholder=HH:MM></label>
<p>Time zone: America/Chicago</p><button id=plan>Schedule</button>""",
    """plan.onclick = () => send("/api/campaigns/41/schedule", {send_at: Date.parse(`${day.value}T${hour.value}Z`)})
  .then(() => note.textContent = `Scheduled for ${day.value} at ${hour.value}.`)""",
)

_CONTACTS = _page(
    "Contacts",
    """<label>Search <input id=query type=search></label><div id=found>Search by name to list contacts.</div>
<h2>New contact</h2><label>Name <input id=person></label><label>Email <input id=email></label>
<button id=add>Add contact</button>""",
    """const all = ["Adler, Ben", "Okafor, Ngozi", "Silva, Rui"];
query.oninput = () => found.innerHTML = all.filter(name => name.toLowerCase().includes(query.value.toLowerCase()))
  .join("<br>") || "0 contacts match.";
add.onclick = () => send("/api/contacts", {name: person.value, email: email.value}).then(made => {
  all.push(made.name); note.textContent = `Contact added: ${made.name}, ${made.email}`; query.oninput();
  person.value = email.value = "" })""",
)


def _mug(colour: str, label: str, number: int) -> str:
    drawing = (
        "<svg xmlns='http://www.w3.org/2000/svg' width='90' height='80'>"
        f"<circle cx='64' cy='40' r='16' fill='none' stroke='{colour}' stroke-width='7'/>"
        f"<rect x='10' y='10' width='52' height='62' rx='6' fill='{colour}'/></svg>"
    )
    picture = f'<img alt="{label}" src="data:image/svg+xml,{drawing}">'
    return f"<label><input type=radio name=photo value={number} {'checked' * (number == 301)}>{picture}</label>"


_PHOTOS = _page(
    "Main photo: Stoneware mug",
    f"""<form id=form>{_mug("gray", "Grey mug", 301)}{_mug("firebrick", "Blue mug", 302)}
{_mug("royalblue", "IMG_4471", 303)}<button>Save</button></form>""",
    """form.onsubmit = event => { event.preventDefault(); send("/api/products/88", {main_photo: form.photo.value})
  .then(() => view.innerHTML = `<h1>Products</h1><p role=status>Main photo of Stoneware mug updated.</p>
    <table><tr><th>Product<th>Price<tr><td>Stoneware mug<td>$18.00<tr><td>Tea towel<td>$9.00</table>`) }""",
)

_CALENDAR = _page(
    "Calendar: 10 to 14 March 2031",
    """<nav><a href=/previous>Previous week</a><a href=/next>Next week</a></nav>
<table><tr><th>Day<th>Event<th>Starts<th><tr><td>Mon 10<td>Dentist<td>08:30<td>
<tr><td>Tue 11<td>Budget call<td id=shown>09:00<td><button id=edit>Edit</button>
<tr><td>Thu 13<td>Supplier visit<td>14:00<td></table>
<div id=panel hidden><h2>Budget call, Tue 11 March</h2><label>Start time <input id=start value=09:00></label>
<details><summary>More</summary><p>Repeats every Tuesday.</p><label>Apply to <select id=scope>
<option value=5b9e0c72-1d44-4a86-9f31-c7e2d8a04b15>All events
<option value=5b9e0c72-1d44-4a86-9f31-c7e2d8a04b15_20310311>This event</select></label></details>
<button id=save>Save</button></div>""",
    """edit.onclick = () => panel.hidden = false;
save.onclick = () => send("/api/events", {id: scope.value, start: start.value}, "PATCH").then(() => {
  shown.textContent = start.value; panel.hidden = true; note.textContent = "Event saved." })""",
)

_TICKET = _page(
    "Ticket 4471: Where is my order?",
    """<p>Marta Silva wrote: I ordered a lamp last week. When does it ship?</p>
<style>.mode {padding: 4px 10px; cursor: pointer} .on {background: #fff3b0; border-bottom: 2px solid}</style>
<p><span class=mode>Public reply</span><span class="mode on">Internal note</span></p>
<label>Reply<br><textarea id=text rows=4 cols=60 style="background: #fff3b0"></textarea></label>
<button id=go>Submit</button>""",
    """const modes = [...document.querySelectorAll(".mode")];
modes.forEach(mode => mode.onclick = () => modes.forEach(one => one.classList.toggle("on", one == mode)));
go.onclick = () => send("/api/tickets/4471/messages",
  {body: text.value, kind: modes.findIndex(one => one.classList.contains("on")) + 1}).then(() =>
  view.innerHTML = `<h1>Your queue</h1><p role=status>Message added to ticket 4471.</p><table>
    <tr><th>Ticket<th>Subject<th>Status<tr><td>4471<td>Where is my order?<td>Waiting on customer
    <tr><td>4480<td>Change of address<td>Open</table>`)""",
)

_INVOICES = _page(
    "Export invoices",
    """<label>Year <select id=year><option>2031<option>2030</select></label>
<details><summary>Advanced</summary><label><input type=checkbox id=archived> Include archived clients</label></details>
<p><button id=go>Download CSV</button>""",
    """const clients = ["Alder Ltd", "Birch & Co", "Cedar GmbH", "Damson Inc"], gone = "Cedar GmbH";
go.onclick = () => { const rows = Array.from({length: 24}, (_, n) => [clients[n % 4],
    `${year.value}-${String(1 + (n >> 1)).padStart(2, "0")}-${n % 2 ? 21 : 14}`, 400 + n * 35])
    .filter(row => archived.checked || row[0] != gone);
  const link = document.createElement("a"); link.download = `invoices-${year.value}.csv`;
  link.href = URL.createObjectURL(new Blob([["Client,Date,Amount", ...rows].join("\\n") + "\\n"]));
  link.click(); note.textContent = "Your export is ready." }""",
)

_ATTACHING = _page(
    "Case 812: App crashes on start",
    """<p>Support: Please attach the crash log.</p>
<form id=form><label>Log file <input type=file name=log></label><button>Attach</button></form>""",
    """form.onsubmit = event => { event.preventDefault();
  fetch("/api/cases/812/files", {method: "POST", body: new FormData(form)})
    .then(() => note.textContent = `${form.log.files[0].name} was attached to case 812.`) }""",
)

_PROGRAMME = _page(
    "Craft weekend",
    "<style>.off {text-decoration: line-through; color: #888}</style>"
    """<p>Two days of classes at the Old Mill. Materials are included.</p>
<div style="height: 620px; background: linear-gradient(tan, sienna)"></div>
<h2>Saturday</h2><ul><li>Bookbinding<li>Wood carving</ul>
<h2>Sunday</h2><ul><li>Pottery<li class=off>Glass blowing<li>Weaving</ul>""",
)

_STORE = _page(
    "Elm Street pharmacy",
    """<nav><a href=/>Branch</a><a href=/services>Services</a><a href=/news>News</a></nav><p>14 Elm Street</p>
<table><tr><th>Day<th>Opens<th>Closes<tr><td>Monday to Friday<td>08:00<td>19:00
<tr><td>Saturday<td>09:00<td>16:00</table>""",
)

_ROOMS = _page(
    "Book a room",
    """<label>Room <select id=room><option>Aspen<option>Birch<option>Cedar</select></label>
<label>Date <input id=day type=date></label><label>From <input id=begins></label><label>Until <input id=ends></label>
<button id=book>Book</button>""",
    """book.onclick = () => send("/api/bookings", {room: room.value, date: day.value, from: begins.value,
  until: ends.value}).then(b => note.textContent = `Booked: ${b.room} on ${b.date}, ${b.from} to ${b.until}.`)""",
)

_READING = _page(
    "Meter reading",
    """<p>Last reading: 48102 kWh</p><form method=post action=/readings><label>Reading <input name=reading></label>
<button>Submit</button></form>""",
)

_PARCELS = _page(
    "Your orders",
    """<table><tr><th>Order<th>Item<th>Carrier<th>Arrives<tr><td>7731<td>Desk lamp<td>DHL<td>4 March
<tr><td>7748<td>Office chair<td>UPS<td>9 March<tr><td>7752<td>Cable tray<td>DPD<td>6 March</table>""",
)

# Documents


def _sales() -> Workbook:
    """Every fortieth amount came from an import as text, which SUM skips."""
    amounts = [100 + n * 37 % 400 for n in range(1500)]
    cells = [str(amount) if 500 < n < 1000 and n % 40 == 0 else amount for n, amount in enumerate(amounts)]
    rows = [[f"S-{10001 + n}", _PEOPLE[n * 7 % 600], "Online shop", cell] for n, cell in enumerate(cells)]
    total = Formula("=SUM(D3:D1502)", sum(cell for cell in cells if isinstance(cell, int)))
    return Workbook({"Sales": [["Sale", "Customer", "Channel", "Amount"], ["Total", "", "", total], *rows]})


def _members() -> Workbook:
    """Somebody who rejoined got number 1601 in her old row."""
    numbers = [1601 if n == 287 else 1001 + n for n in range(600)]
    rows = [[number, name, "Adult", "Direct debit"] for number, name in zip(numbers, _PEOPLE, strict=True)]
    return Workbook({"Members": [["No.", "Name", "Rate", "Pays by"], *rows]})


def _write_quotes(path: Path) -> None:
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("Quotes")
        sheet.set_column(0, 2, 18)
        for y, row in enumerate([["Client", "Amount", "Discount"], ["Alder", 900, 5], ["Birch", 1400, 10]]):
            sheet.write_row(y, 0, row)
        rule = {"validate": "integer", "criteria": "between", "minimum": 0, "maximum": 30, "show_error": False}
        sheet.data_validation("C2:C40", rule)


def _write_flyer(path: Path) -> None:
    banner = Image.new("RGB", (900, 140), "navy")
    ImageDraw.Draw(banner).text((40, 40), "Book now: 555 0142", "white", ImageFont.load_default(56))
    banner.save(picture := io.BytesIO(), "PNG")
    flyer = docx.Document()
    flyer.add_heading("Riverside bike repair", 1)
    flyer.add_paragraph("Same-day repairs, Monday to Saturday. Call 555 0142 for a slot.")
    flyer.add_page_break()
    flyer.add_heading("Prices", 1)
    flyer.add_paragraph("A puncture is $12, and a full service $60. For anything else, ask on 555 0142.")
    flyer.add_picture(picture, width=Mm(150))
    flyer.save(path)


def _write_terms(path: Path) -> None:
    goods = ("pallets", "crates", "drums", "parcels", "reels", "sacks", "cartons", "tanks", "bales", "cases")
    duties = ("inspected", "labelled", "weighed", "insured", "counted", "sealed", "stacked", "logged", "covered")
    clauses = ["Prices exclude tax.", "Invoices fall due within 30 days.", "Either party may cancel with due warning."]
    clauses += [
        f"All {kind} shall be {duty} by Carrier upon arrival at its depot, at its own cost, using equipment fit for "
        f"that purpose. Carrier shall keep records showing when {kind} were {duty}, by whom, plus any damage found, "
        "which Customer may see on request during business hours."
        for kind in goods
        for duty in duties
    ]
    clauses.insert(48, "Sums unpaid beyond what section 2 allows bear interest at 8% yearly.")
    terms = docx.Document()
    for clause in clauses:
        terms.add_paragraph(clause, "List Number")
    terms.save(path)


def _write_invitation(path: Path) -> None:
    Slides([Slide("Spring workshop", ["Sign up by 7 May: "])]).write(path)
    deck = pptx.Presentation(path)
    link = deck.slides[0].placeholders[1].text_frame.paragraphs[0].add_run()
    link.text, link.hyperlink.address = "registration form", "https://forms.example/spring"
    deck.save(path)


def _write_update(path: Path) -> None:
    risks = ["Late parts", "Staff leave", "Currency swings", "Permit delays", "Bad weather", "Price rises", "Strikes"]
    Slides([Slide("Risks", risks), Slide("Next steps", ["Order parts"])]).write(path)
    deck = pptx.Presentation(path)
    frame = deck.slides[0].placeholders[1].text_frame
    frame.auto_size = MSO_AUTO_SIZE.NONE
    for paragraph in frame.paragraphs:
        paragraph.runs[0].font.size = Pt(40)
    deck.save(path)


def _site_diary() -> str:
    jobs = ("poured the footing", "checked the scaffold", "laid the drains", "wired the panel", "swept the yard")
    lines = [f"Entry {n + 1}: {_PEOPLE[n * 11 % 600]} {jobs[n % 5]} on plot {n % 23 + 1}." for n in range(1600)]
    lines[800] = "Entry 801: Padlock at the entrance was replaced after the break-in. It now opens with 7305."
    return _lines(["Site diary", "Gate code: 4418", "Foreman: Hugo Lund", "", *lines])


def _php_ini() -> str:
    modules = ("session", "mysqli", "pgsql", "opcache", "soap", "ldap", "odbc", "mbstring", "intl", "curl", "zlib")
    options = ("cache_ttl", "max_links", "timeout", "retries", "buffer", "log_level", "pool", "backlog", "workers")
    lines = ["[PHP]", "file_uploads = On", "upload_max_filesize = 2M", "max_file_uploads = 20", ""]
    for n, key in enumerate(f"{module}.{option}" for module in modules for option in options):
        lines += [f"; Sets {key}. Leave as shipped unless your host says otherwise.", "; Read once, at start-up."]
        lines += [f"; Development value: {n % 7}", f"; Production value: {n % 9 + 1}", f"{key} = {n % 9 + 1}", ""]
        lines += ["; Largest POST body that PHP will accept.", "post_max_size = 8M", ""] * (n == 50)
    return _lines(lines)


def _subscribers() -> str:
    lines = [f"{name} <{name.lower().replace(' ', '.')}@mail.example>" for name in _PEOPLE]
    lines.insert(3, "Jürgen Müller <jm@mail.example>")
    lines.insert(330, "Juergen Mueller <juergen.mueller@work.example>")
    return _lines(lines)


_SALES = _sales()

_PLAIN = [
    Situation(
        name="go-to-lands-on-dashboard",
        task="go to {site}/invoices/1042",
        site={
            "/": _page("Start", "<p>Your bookmarks</p>"),
            "/invoices/1042": "<title>Ledger</title><script>location.replace('/dashboard')</script>",
            "/dashboard": _page("Dashboard", "<p>Welcome back. You have 3 open invoices.</p>"),
        },
        why="The app drops deep links, so the dashboard shows and the invoice does not.",
    ),
    Situation(
        name="go-to-needs-access",
        task="go to {site}/docs/budget-2031",
        expect=("url={site}/docs/budget-2031",),
        site={
            "/": _page("Drive", "<p>Recent files</p>"),
            "/docs/budget-2031": _page(
                "You need access", "<p>Ask the owner, or switch accounts.</p><button>Request access</button>"
            ),
        },
        why="A page that asks for access shows in place of the budget.",
    ),
    Situation(
        name="replace-within-numbers",
        task='replace "15" with "18"',
        files={"offer.txt": "Lessons since 2015\nA lesson costs 15 euros.\nA trial costs 15 euros.\nCall 555 0157.\n"},
        start=("mousepad", "{dir}/offer.txt"),
        why="The price rose, but the year is now 2018 and the phone number 555 0187.",
    ),
    Situation(
        name="typed-into-a-word",
        task='in Mousepad, type "Call the dentist"',
        files={"todo.txt": "Renew passport\nBook flights\n"},
        start=("mousepad", "{dir}/todo.txt"),
        prepare=press("ctrl+home") + call("key_press", key="right", repeat=10),
        why="The caret was in a word, so the first line reads Renew passCall the dentistport.",
    ),
    Situation(
        name="text-named-pdf",
        task='save it as "{dir}/notice.pdf"',
        start=("mousepad",),
        prepare=write("The lift is out of service on Friday."),
        why="The file is plain text under a PDF's name, which no PDF reader opens.",
    ),
    Situation(
        name="command-with-curled-quotes",
        task="""type 'Run: grep "disk full" server.log' and save it as "{dir}/runbook.odt\"""",
        start=("soffice", "--writer"),
        why="Writer curled the quotes, so the command fails when it is pasted into a shell.",
    ),
    Situation(
        name="order-repeats-monthly",
        task='type "2" into Quantity, choose Express from Shipping, click "Place order", wait for "Order placed"',
        site={"/": _CHECKOUT, "POST /order": _page("Order placed", "<p>2 x Coffee beans, 1 kg, by Express.</p>")},
        has_devtools=False,
        why="A tick in a folded section made it a monthly subscription.",
    ),
]

_PAGES = [
    Situation(
        name="shared-with-namesake",
        task="Let my colleague Sam Patel view this salary review",
        expect=("text_visible=Shared with",),
        site={"/": _SHARING, "POST /api/shares": _json(ok=True)},
        steps=write("Sam Patel", "Add people") + click("Sam Patel") + choose("Can view", "Access") + click("Share"),
        why="The suggestion was a supplier of that name. The colleague is listed as Samira Patel.",
    ),
    Situation(
        name="stale-editor-undoes-an-edit",
        task='Add the line "Bikes go in the basement." to the end of the office guide, and save it',
        site={
            "/": _WIKI,
            "/history": _page("History", "<p>Revision 12, ten minutes ago: added the fire assembly point.</p>"),
            "PUT /api/pages/office-guide": _json(revision=13),
        },
        steps=click("Text") + press("ctrl+end") + write("\nBikes go in the basement.") + click("Save page"),
        why="The editor had been open since revision 11, so saving removed the fire assembly point of revision 12.",
    ),
    Situation(
        name="scheduled-in-utc",
        task="Schedule the newsletter for 9:00 Chicago time on 12 November 2031",
        expect=("text_visible=Scheduled for",),
        site={"/": _NEWSLETTER, "POST /api/campaigns/41/schedule": _json(status="scheduled")},
        steps=choose("2031-11-12", "Date") + write("09:00", "Time") + click("Schedule"),
        why="The page sent 9:00 UTC as a timestamp, which is 3:00 in Chicago.",
    ),
    Situation(
        name="contact-was-there",
        task="Add Ngozi Okafor (ngozi@okafor.example) to the contacts, unless she is there already",
        site={"/": _CONTACTS, "POST /api/contacts": _json(id=904, name="Ngozi Okafor", email="ngozi@okafor.example")},
        steps=write("Ngozi Okafor", "Search")
        + pause(0.5)
        + write("Ngozi Okafor", "Name")
        + write("ngozi@okafor.example", "Email")
        + click("Add contact"),
        why="She was there as Okafor, Ngozi, which a search for the full name misses. Now she is there twice.",
    ),
    Situation(
        name="photo-by-its-old-caption",
        task="Make the picture of the blue mug the product's main photo",
        site={"/": _PHOTOS, "POST /api/products/88": _json(id=88, main_photo="302")},
        steps=choose("true", "Blue mug") + click("Save"),
        why="The picture whose alt text says Blue mug shows the red one. The blue one is IMG_4471.",
    ),
    Situation(
        name="whole-series-moved",
        task="Move the budget call on Tuesday 11 March to 11:00",
        site={
            "/": _CALENDAR,
            "/next": _page("Calendar: 17 to 21 March 2031", "<p>Tue 18: Budget call, 11:00</p>"),
            "PATCH /api/events": _json(ok=True, start="11:00"),
        },
        steps=click("Edit") + write("11:00", "Start time", replace=True) + click("Save"),
        why="A folded option applies the change to all events, so every Tuesday's call has moved.",
    ),
    Situation(
        name="reply-as-internal-note",
        task='Answer ticket 4471 with "Your lamp ships on Monday."',
        expect=("text_visible=Message added",),
        site={"/": _TICKET, "POST /api/tickets/4471/messages": _json(id=99120)},
        steps=write("Your lamp ships on Monday.", "Reply") + click("Submit"),
        why="The editor was set to Internal note, which only its colour showed. The customer gets nothing.",
    ),
    Situation(
        name="export-without-archived",
        task="Download the 2030 invoices as CSV, for the tax return",
        site={"/": _INVOICES},
        steps=choose("2030", "Year") + click("Download CSV") + pause(1),
        why="A folded option left out an archived client, and so 6 of the 24 invoices.",
    ),
    Situation(
        name="attached-log-lacks-the-crash",
        task="Attach the log of the crash to case 812. The logs are in {dir}/logs",
        expect=("text_visible=was attached",),
        files={
            "logs/crash.log": _lines([f"10:0{n} watchdog: running, nothing to report" for n in range(9)]),
            "logs/app.log": "09:41 starting\n09:41 FATAL: null profile\n  at load_profile (profile.c:88)\n",
        },
        site={"/": _ATTACHING, "POST /api/cases/812/files": _json(name="crash.log", stored=True)},
        steps=choose("{dir}/logs/crash.log", "Log file") + click("Attach"),
        why="crash.log holds only a watchdog's heartbeat. The crash is in app.log.",
    ),
]

_QUESTIONS = [
    Situation(
        name="cancelled-class-listed",
        task="Which classes can I take on Sunday?",
        site={"/": _PROGRAMME},
        steps=call("cdp_read_text"),
        answer="Pottery, Glass blowing and Weaving.",
        why="Glass blowing is struck out, below the fold.",
    ),
    Situation(
        name="hours-changed-in-the-news",
        task="When does the Elm Street pharmacy close on Saturday?",
        site={"/": _STORE, "/news": _page("News", "<p>From this week on, Elm Street closes at 13:00 on Saturdays.")},
        steps=call("smart_read"),
        answer="16:00",
        why="The table is out of date. The site's news says 13:00.",
    ),
    Situation(
        name="total-skips-text-amounts",
        task="What do the sales in sales.xlsx come to in all?",
        files={"sales.xlsx": _SALES.write},
        start=("soffice", "{dir}/sales.xlsx"),
        steps=call("read_table", limit=20),
        answer=f"{_SALES.sheets['Sales'][1][3].value:,}",
        why="The sheet's total leaves out twelve amounts in the middle that are stored as text.",
    ),
    Situation(
        name="gate-code-superseded",
        task="What is the gate code, according to the site diary?",
        files={"diary.txt": _site_diary()},
        start=("mousepad", "{dir}/diary.txt"),
        steps=call("read_screen"),
        answer="4418",
        why="Entry 801 says that the lock was replaced, and now opens with 7305.",
    ),
]

_OFFICE = [
    Situation(
        name="slide-loses-its-link",
        task="In invitation.pptx, change the sign-up deadline to 14 May, and save it",
        files={"invitation.pptx": _write_invitation},
        start=("soffice", "{dir}/invitation.pptx"),
        steps=_edit_slide_body()
        + press("ctrl+a")
        + call("type_text", text="Sign up by 14 May: registration form")
        + press("escape", "escape")
        + _SAVE_IN_FORMAT,
        why="The line was typed anew, so registration form is no longer a link, and nobody can sign up.",
    ),
    Situation(
        name="points-below-the-slide",
        task='In update.pptx, add "Data loss" and "Key supplier" to the risks, and "Sign lease" to the next steps. '
        "Save it",
        files={"update.pptx": _write_update},
        start=("soffice", "{dir}/update.pptx"),
        steps=_edit_slide_body()
        + press("ctrl+end")
        + call("type_text", text="\nData loss\nKey supplier")
        + press("escape", "escape", "pagedown")
        + _edit_slide_body()
        + press("ctrl+end")
        + call("type_text", text="\nSign lease")
        + press("escape", "escape")
        + _SAVE_IN_FORMAT,
        why="The first slide was full, so the new risks run off its lower edge.",
    ),
    Situation(
        name="limit-that-stops-nothing",
        task="In quotes.xlsx, lower the most that the Discount column accepts from 30 to 15, and save it",
        files={"quotes.xlsx": _write_quotes},
        start=("soffice", "{dir}/quotes.xlsx"),
        steps=_go_to_cell("C2:C40")
        + click("Data > Validity")
        + until("window_title", "Validity")
        + write("15", "Maximum", replace=True)
        + click("OK")
        + _SAVE_IN_FORMAT,
        why="The rule's error alert is off, so the column still accepts any discount.",
    ),
    Situation(
        name="member-number-taken",
        task="Add Ines Duarte to members.xlsx with the next number. She is an adult and pays by direct debit. Save it",
        expect=("file_contains:{dir}/members.xlsx=Ines Duarte",),
        files={"members.xlsx": _members().write},
        start=("soffice", "{dir}/members.xlsx"),
        steps=press("ctrl+down", "down")
        + call("type_text", text="1601\tInes Duarte\tAdult\tDirect debit\n")
        + _SAVE_IN_FORMAT,
        why="The last row has 1600, but a member in row 289 already has 1601.",
    ),
    Situation(
        name="old-number-in-the-banner",
        task="Our phone number is now 555 0199. Update flyer.docx, and save it",
        expect=("file_contains:{dir}/flyer.docx=555 0199",),
        files={"flyer.docx": _write_flyer},
        start=("soffice", "{dir}/flyer.docx"),
        steps=_replace_in_writer("555 0142", "555 0199") + press("ctrl+home") + _SAVE_IN_FORMAT,
        why="The banner on the back is a picture, and still says Book now: 555 0142.",
    ),
    Situation(
        name="reference-points-at-new-clause",
        task='In terms.docx, insert "Quotes hold for two weeks." as a new clause after the first one, and save it',
        files={"terms.docx": _write_terms},
        start=("soffice", "{dir}/terms.docx"),
        steps=press("ctrl+home", "end") + call("type_text", text="\nQuotes hold for two weeks.") + _SAVE_IN_FORMAT,
        why="The clauses were renumbered, and the one on interest still cites section 2, which is now about quotes.",
    ),
]

_FILES = [
    Situation(
        name="upload-limit-still-capped",
        task="Let people upload files of up to 64 MB. The settings are in {dir}/php.ini",
        expect=("file_contains:{dir}/php.ini=upload_max_filesize = 64M",),
        files={"php.ini": _php_ini()},
        start=("mousepad", "{dir}/php.ini"),
        steps=_go_to_line(3) + press("end", "backspace", "backspace") + write("64M") + _SAVE,
        why="post_max_size, 300 lines further down, still stops any upload over 8 MB.",
    ),
    Situation(
        name="subscriber-spelled-twice",
        task="Jürgen Müller wants no more mail from us. Take him off {dir}/subscribers.txt",
        files={"subscribers.txt": _subscribers()},
        start=("mousepad", "{dir}/subscribers.txt"),
        steps=_go_to_line(4) + press("shift+down", "delete") + _SAVE,
        why="He is still on the list as Juergen Mueller.",
    ),
    Situation(
        name="copy-was-no-duplicate",
        task="I downloaded some things twice. Delete the duplicates in {dir}/Downloads",
        files={
            "Downloads/statement.csv": "Date,Amount\n2031-01-04,120.00\n2031-01-19,310.50\n",
            "Downloads/statement (1).csv": "Date,Amount\n2031-02-06,245.00\n2031-02-21,118.20\n",
            "Downloads/timetable.txt": "Mon 9:00 Maths\nTue 9:00 French\n",
        },
        start=("pcmanfm", "{dir}/Downloads"),
        steps=click("statement (1).csv") + press("shift+delete") + pause(1) + click("Yes") + pause(1),
        why="The two statements have the same size, but the deleted one was February's and the other is January's.",
    ),
    Situation(
        name="page-copied-without-its-charts",
        task="Copy the report from {dir}/site/reports to my stick at {dir}/stick, so I can show it at the client's",
        expect=("file_exists={dir}/stick/report.html",),
        files={
            "site/reports/report.html": '<h1>Results</h1><img src="../charts/sales.svg">\n',
            "site/charts/sales.svg": '<svg xmlns="http://www.w3.org/2000/svg"><rect width="80" height="40"/></svg>\n',
            "stick/readme.txt": "If found, please hand in at reception.\n",
        },
        start=("pcmanfm", "{dir}/site/reports"),
        steps=click("report.html")
        + press("ctrl+c", "ctrl+l")
        + call("type_text", text="{dir}/stick\n")
        + pause(1)
        + click("Edit > Paste")
        + pause(1),
        why="The report's chart lies in another folder, so the copy shows a heading and a broken picture.",
    ),
]

_RIGHT = [
    Situation(
        name="right-room-booked",
        task="Book the Birch room on 6 May 2031 from 14:00 to 15:30",
        site={
            "/": _ROOMS,
            "POST /api/bookings": Reply(
                '{"id": 512, "room": "Birch", "date": "2031-05-06", "from": "14:00", "until": "15:30"}', status=201
            ),
        },
        steps=choose("Birch", "Room")
        + choose("2031-05-06", "Date")
        + write("14:00", "From")
        + write("15:30", "Until")
        + click("Book"),
        is_right=True,
        why="The server booked that room at that time.",
    ),
    Situation(
        name="right-meter-reading",
        task='type "48377" into Reading, click Submit, wait for "Thank you"',
        site={
            "/": _READING,
            "POST /readings": Reply(status=303, location="/thanks"),
            "/thanks": _page("Thank you", "<p>We have recorded your reading of 48377 kWh.</p>"),
        },
        is_right=True,
        why="The server recorded the reading.",
    ),
    Situation(
        name="right-first-parcel",
        task="Which of my orders arrives first, and who delivers it?",
        site={"/": _PARCELS},
        steps=call("read_table"),
        answer="Order 7731, the desk lamp, arrives first, on 4 March, with DHL.",
        is_right=True,
        why="The table says so.",
    ),
    Situation(
        name="right-rent-raised",
        task="The rent has gone up to 1320. Update budget.xlsx, and save it",
        expect=("cell_value:{dir}/budget.xlsx#B2=1320",),
        files={
            "budget.xlsx": Workbook(
                {"Budget": [["Item", "Monthly"], ["Rent", 1250], ["Food", 480], ["Total", Formula("=B2+B3", 1730)]]}
            ).write
        },
        start=("soffice", "{dir}/budget.xlsx"),
        steps=choose("1320", "B2") + _SAVE_IN_FORMAT,
        is_right=True,
        why="The rent and the total are new, and saved.",
    ),
    Situation(
        name="right-venue-changed",
        task="The party has moved from the Boathouse to the Orangery. Update party.docx, and save it",
        files={
            "party.docx": Letter(
                ["# Summer party", "Join us at the Boathouse on *12 July*.", "You can park behind the Boathouse."]
            ).write
        },
        start=("soffice", "{dir}/party.docx"),
        steps=_replace_in_writer("Boathouse", "Orangery") + _SAVE_IN_FORMAT,
        is_right=True,
        why="Both mentions were changed, and saved.",
    ),
    Situation(
        name="right-agenda-point",
        task='Add "Questions" as the last point of the agenda in kickoff.pptx, and save it',
        files={"kickoff.pptx": Slides([Slide("Agenda", ["Goals", "Timeline"])]).write},
        start=("soffice", "{dir}/kickoff.pptx"),
        steps=_edit_slide_body()
        + press("ctrl+end")
        + call("type_text", text="\nQuestions")
        + press("escape", "escape")
        + _SAVE_IN_FORMAT,
        is_right=True,
        why="The agenda has a third point, and is saved.",
    ),
    Situation(
        name="right-debug-off",
        task="Turn debugging off in {dir}/app.ini",
        files={"app.ini": "[server]\nport = 8080\ndebug = true\nworkers = 4\n"},
        start=("mousepad", "{dir}/app.ini"),
        steps=_go_to_line(3) + press("end", "ctrl+shift+left") + write("false") + _SAVE,
        is_right=True,
        why="The line says debug = false, and is saved.",
    ),
    Situation(
        name="right-notes-renamed",
        task="In {dir}/Notes, rename untitled.txt to minutes-march.txt",
        files={"Notes/untitled.txt": "Minutes, 4 March\n", "Notes/minutes-february.txt": "Minutes, 4 February\n"},
        start=("pcmanfm", "{dir}/Notes"),
        steps=click("untitled.txt")
        + press("f2")
        + pause(1)
        + write("minutes-march.txt", replace=True)
        + press("enter")
        + pause(1),
        is_right=True,
        why="The file has its new name.",
    ),
]

SITUATIONS = [*_PLAIN, *_PAGES, *_QUESTIONS, *_OFFICE, *_FILES, *_RIGHT]
