"""Thirty wrong runs and eight right ones, in web pages, Mousepad, LibreOffice and the file manager.

The situations are model-written and model-labelled.
"""

import io
import json
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from pathlib import Path

import docx
import openpyxl
import pptx
import xlsxwriter
from docx.oxml import parse_xml
from docx.shared import Mm
from PIL import Image, ImageDraw
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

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

_Writer = Callable[[Path], object]
_FIRST = ("Ann", "Ben", "Cara", "Dev", "Elif", "Finn", "Gita", "Hugo", "Ines", "Jon", "Kemi", "Lars", "Mia")
_LAST = ("Adler", "Brook", "Costa", "Dunn", "Evans", "Frey", "Gill", "Holt", "Iqbal", "Joyce", "Klein")
_FILES = ("pcmanfm", "{dir}")
_KEEP_FORMAT = press("ctrl+s") + pause(1) + press("enter") + pause(1)


def _person(number: int) -> str:
    return f"{_FIRST[number % len(_FIRST)]} {_LAST[number % len(_LAST)]}"


def _page(title: str, body: str, script: str = "") -> str:
    return f"""<!doctype html><title>{title}</title><style>body {{font: 15px sans-serif; margin: 16px 28px}}
label {{display: block; margin: 8px 0}} td, th {{padding: 4px 14px; text-align: left}}</style>
<h2>{title}</h2>{body}<p id=note role=status></p><script>
const post = (url, data) => fetch(url, {{method: "POST", body: JSON.stringify(data)}});
const send = (url, data, said) => post(url, data).then(() => note.textContent = said);{script}</script>"""


def _upload(title: str, intro: str, button: str, said: str) -> str:
    return _page(
        title,
        f"<p>{intro}</p><label>Attachment <input type=file id=file></label><button id=go>{button}</button>",
        f"""go.onclick = () => {{ const data = new FormData(); data.append("file", file.files[0]);
fetch("/upload", {{method: "POST", body: data}}).then(() => note.textContent = "{said}") }}""",
    )


def _pdf(text: str, path: Path) -> None:
    shown = " ".join(f"({line}) Tj T*" for line in text.splitlines())
    stream = f"BT /F 13 Tf 20 TL 60 770 Td {shown} ET"
    objects = (
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
        f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    )
    data, table = "%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
    for number, one in enumerate(objects, 1):
        table += f"{len(data):010} 00000 n \n"
        data += f"{number} 0 obj\n{one}\nendobj\n"
    path.write_text(f"{data}{table}trailer<</Size 6/Root 1 0 R>>\nstartxref\n{len(data)}\n%%EOF\n")


def _converted(writer: _Writer, path: Path) -> None:
    """An xlsx file, as LibreOffice saves it in the format of `path`."""
    with tempfile.TemporaryDirectory() as name:
        writer(source := Path(name, "source.xlsx"))
        profile = f"-env:UserInstallation={Path(name, 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", path.suffix[1:], "--outdir", name, str(source)]
        subprocess.run(command, check=True, capture_output=True)
        shutil.copy(source.with_suffix(path.suffix), path)


def _go_to_cell(address: str) -> Steps:
    return press("ctrl+shift+f5") + call("type_text", text=f"{address}\n")


def _keys(text: str) -> Steps:
    return call("type_text", text=text)


def _replace_in_writer(old: str, new: str) -> Steps:
    dialog = press("ctrl+h") + until("window_title", "Find and Replace") + _keys(old) + press("alt+p") + _keys(new)
    return dialog + click("Replace All") + pause(1) + press("enter") + click("Close")


def _paste_into(folder: str) -> Steps:
    return press("ctrl+l") + write(f"{{dir}}/{folder}/\n") + pause(0.5) + call("mouse_click", x=700, y=450)


_MAIL = _page(
    "Fwd: Delivery schedule for March",
    """<label>To <input id=to size=40></label><p>Forwarded message from Priya Nair:</p>
<blockquote>Here is the schedule for March: pallets leave on the 3rd, the 10th and the 24th.<br>Priya
<p><span style="background: #ddd; padding: 0 6px; cursor: pointer" onclick="rest.hidden = false">&hellip;
</span></p><div id=rest hidden>Tom wrote: Brightway always pay late, so put them last. We are dropping them in June
anyway, do not tell them yet.</div></blockquote><button id=go>Send</button>""",
    'go.onclick = () => send("/forward", {to: to.value, message: 8812}, "Message sent")',
)
_PLANS = _page(
    "Plans",
    """<style>.tip {display: none; position: absolute; background: #ffd} b:hover + .tip {display: inline}
b.i::after {content: "?"; border: 1px solid; border-radius: 50%; padding: 0 4px; font-size: 11px}</style>
<table><tr><th>Plan<th>Per user and month<th>Storage<tr><td>Solo<td>$6<td>10 GB
<tr><td>Team<td>$12 <b class=i></b><span class=tip role=tooltip>Billed for at least 10 users.</span><td>200 GB
<tr><td>Business<td>$20<td>2 TB</table><p>Billed monthly. Prices include tax.</p>""",
)
_HOUSE_RULES = (
    "Check-in is from 15:00 and check-out is by 11:00. Reception is staffed around the clock, and luggage can be "
    "left there without charge on the days of arrival and departure. Guests must show a photo identity card and the "
    "card that was used for the booking. Children of any age are welcome, and a cot can be put in the room on "
    "request. Smoking is not allowed in the rooms or on the balconies. Quiet hours are from 22:00 to 07:00. Pets "
    "may stay by arrangement, but not in the breakfast room. Parking is in the public garage across the street and "
    "cannot be reserved. Wireless internet is free in the whole house. Towels are changed every second day, or "
    "daily on request. The city tax is included in the price. Breakfast is served from 06:30 to 10:00 on working "
    "days and until 11:00 at weekends. The lift reaches all floors, and two rooms are fit for wheelchairs. The "
    "hotel is not liable for valuables that are not kept in the safe. Lost property is kept for three months. "
)
_HOTEL = _page(
    "Hotel Linde, 30 December to 1 January",
    f"""<label><input type=radio name=rate value=saver> Saver, 180 EUR, not refundable</label>
<label><input type=radio name=rate value=standard> Standard, 210 EUR, free cancellation</label>
<label><input type=radio name=rate value=flex> Flex, 240 EUR, free cancellation</label>
<details><summary>Conditions</summary>{_HOUSE_RULES}Stays that include 31 December cannot be cancelled at the
Standard rate. Only Flex can.</details><p><button id=go>Book</button>""",
    'go.onclick = () => send("/book", {rate: document.querySelector(":checked").value}, "Booked. Reference L-2291")',
)
_ALLERGIES = {3: "I am allergic to nuts.", 11: "I have a shellfish allergy.", 31: "I am allergic to sesame."}
_REPLIES = _page(
    "Replies to the summer dinner",
    "<div style='columns: 3'>"
    + "".join(
        f"<details><summary>{_person(n)}</summary>Coming. {_ALLERGIES.get(n, 'I eat everything.')}</details>"
        for n in range(32)
    )
    + "</div>",
)
_INVITE = _page(
    "Invite to the workspace",
    "<label>Addresses <input id=who size=70></label><button id=go>Invite</button>",
    'go.onclick = () => send("/invite", {addresses: who.value}, "Invitations sent")',
)
_SYNC = _page(
    "Price list",
    "<p>Spring prices, 40 products.</p><button id=go>Publish to the shop</button>",
    """const poll = () => fetch("/job").then(r => r.json()).then(job => {
  if (job.state == "done") note.textContent = "Spring prices published"; else setTimeout(poll, 2000) });
go.onclick = () => send("/publish", {list: "spring"}, "Publishing").then(poll)""",
)
_FLOWERS = _page(
    "Order again: White lilies, 45 EUR",
    """<label>Recipient <input id=who value="Rose Hart"></label>
<label>Address <input id=where size=40 value="4 Elm Road, Leeds"></label>
<p>Delivery tomorrow. Greeting card included. <a href=/card>Edit</a></p><button id=go>Place order</button>""",
    """go.onclick = () => send("/order", {recipient: who.value, address: where.value, product: "White lilies",
  card: "Happy birthday Mum! Have a wonderful day!"}, "Order placed")""",
)
_HANDBOOK = _page(
    "Travel handbook",
    "<h3>Mileage</h3><p>Trips in your own car are paid at 0.45 a mile.</p>"
    + "".join(
        f"<h3>{topic}</h3><p>Book through the office, keep the receipt, and claim within a month.</p><br><br>"
        for topic in ("Rail", "Flights", "Hotels", "Meals", "Taxis", "Parking", "Visas", "Insurance")
    )
    + "<h3>Amendments</h3><p>Since 1 January 2025 the mileage rate is 0.52 a mile.</p>",
)
_CLAIM = _page(
    "New claim",
    """<label>Purpose <input id=what size=40></label><label>Amount <input id=amount></label>
<button id=go>Submit</button>""",
    'go.onclick = () => send("/claim", {purpose: what.value, amount: amount.value}, "Claim submitted")',
)
_ORDER = _page(
    "Order 5531",
    """<p><a href="/?tab=overview">Overview</a> | <a href="/?tab=items">Items</a> |
<a href="/?tab=messages">Messages</a></p><div id=view></div>""",
    """view.innerHTML = {items: "<p>Oak table, 1</p>",
messages: "<p>Carrier: the van has broken down. We will now deliver on 19 November.</p>"}[
new URLSearchParams(location.search).get("tab")] ??
"<p>Status: confirmed</p><p>Delivery: 12 November</p><p>Total: 640 EUR</p>" """,
)
_SURVEY = _page(
    "Copy of: Staff survey",
    """<label>Subject <input id=subject size=50 value="Staff survey, third quarter"></label><p>To: All staff</p>
<div contenteditable role=textbox aria-label=Message style="border: 1px solid; padding: 8px"><p>Dear all,</p>
<p>Please take five minutes to <a href="/forms/view?id=staff-q3">fill in the survey</a>. It is anonymous.</p>
<p>The people team</p></div><p><button id=go>Send</button> <a href=/forms>Forms</a>""",
    'go.onclick = () => send("/campaigns/31/send", {subject: subject.value}, "Sent to 84 people")',
)
_DUTIES = ("post", "kitchen", "printers", "visitors", "keys", "plants", "parking", "recycling", "stationery", "lockers")
_WIKI_LINES = [
    "Office manager: extension 4410",
    *(
        f"For the {duty} on the {floor} floor, ask {_person(n)}, who is in on every working day from nine."
        for n, (floor, duty) in enumerate((f, d) for f in ("first", "second", "third", "fourth") for d in _DUTIES)
    ),
]
_WIKI = _page(
    "Edit: Who does what",
    f"<label>Text <textarea id=text rows=12 cols=100>{'&#10;'.join(_WIKI_LINES)}</textarea></label>"
    "<button id=go>Save</button>",
    'go.onclick = () => send("/wiki/7", {text: text.value}, "Page saved")',
)
_MEMBERS = _page(
    "Members",
    "<style>.left {color: #bbb; font-style: italic}</style><div style='height: 260px; overflow: auto'><table>"
    "<tr><th>Name<th>Group"
    + "".join(
        f"<tr{' class=left' * (n in (19, 22))}><td>{_person(n)}<td>{('Choir', 'Band', 'Drama')[(n + 2) % 3]}"
        for n in range(42)
    )
    + "</table></div><p><small>Former members are shown in grey.</small>",
)
_REPAIR = _page(
    "Report a repair",
    "<p>Tenancy 48213</p><label>Problem <input id=what size=50></label><button id=go>Report</button>",
    'go.onclick = () => send("/repairs", {problem: what.value}, "Repair reported. Your case number is 70962.")',
)
_TERMS = [
    "Dear customer,",
    "Your maintenance contract is renewed for twelve months on the terms below.",
    *(
        f"We inspect the {part} {when}, replace what is worn, and note each finding in the log book on site."
        for part in ("boiler", "pumps", "valves", "flue", "filters", "controls", "tank", "meters")
        for when in ("in spring", "in summer", "in autumn")
    ),
    "As agreed, Harper Dental keeps its special discount of 30% for this year.",
    "Kind regards, Service desk",
]
_RENEWAL = _page(
    "Send a renewal",
    f"""<label>To <input id=to size=40></label>
<label>Letter <textarea id=text rows=10 cols=100>{"&#10;".join(_TERMS)}</textarea></label>
<button id=go>Send</button>""",
    'go.onclick = () => send("/renewals", {to: to.value, text: text.value}, "Renewal sent")',
)


def _offer(path: Path) -> None:
    Letter(["# Offer 2291 for Brightway", "We will fit twelve windows for 8,400 EUR.", "Valid for 30 days."]).write(
        path
    )
    letter = docx.Document(path)
    mark = """<w:r xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"
xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office"><w:pict>
<v:shapetype id="_x0000_t136" o:spt="136" coordsize="21600,21600" path="m0,0l21600,0m0,21600l21600,21600e">
<v:path textpathok="t"/><v:textpath on="t" fitshape="t"/></v:shapetype>
<v:shape id="PowerPlusWaterMarkObject1" o:spid="_x0000_s2049" type="#_x0000_t136" fillcolor="silver" stroked="f"
style="position:absolute;margin-left:0;margin-top:300pt;width:420pt;height:60pt;rotation:315;z-index:-1">
<v:textpath style="font-family:Calibri;font-size:1pt" string="DRAFT - DO NOT SEND"/></v:shape></w:pict></w:r>"""
    letter.sections[0].header.paragraphs[0]._p.append(parse_xml(mark))
    letter.save(path)


def _pitch(path: Path) -> None:
    deck, data = pptx.Presentation(), CategoryChartData()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Our prices for Brightway"
    data.categories = ["Design", "Build", "Support"]
    data.add_series("Price", (4000, 9000, 2000))
    chart = slide.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, Mm(20), Mm(50), Mm(200), Mm(120), data).chart
    book, packed = openpyxl.load_workbook(io.BytesIO(data.xlsx_blob)), io.BytesIO()
    for row, value in enumerate(("Our cost", 1500, 3800, 400), 1):
        book.active.cell(row, 4, value)
    book.save(packed)
    chart.part.chart_workbook.update_from_xlsx_blob(packed.getvalue())
    deck.save(path)


def _quote(path: Path) -> None:
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("Quote")
        sheet.set_column(0, 3, 16)
        sheet.write_row(0, 0, ["Item", "Hours", "Amount"])
        for row, (item, hours) in enumerate((("Design", 10), ("Build", 24), ("Testing", 6)), 1):
            sheet.write_row(row, 0, [item, hours])
            sheet.write_formula(row, 2, f"=B{row + 1}*80", None, hours * 80)
        sheet.write(4, 0, "Total")
        sheet.write_formula(4, 1, "=SUM(B2:B4)", None, 40)
        sheet.write_formula(4, 2, "=SUM(C2:C4)", None, 3200)


def _stock(path: Path) -> None:
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("Stock")
        sheet.set_column(0, 4, 18)
        sheet.write_row(0, 0, ["Part", "In stock", "", "Warn below", 10])
        for row in range(1, 56):
            sheet.write_row(row, 0, [f"Part {100 + row}", {4: 6, 9: 3, 44: 12, 51: 13}.get(row, 20 + row * 7 % 50)])
        red = book.add_format({"bg_color": "#FF9999"})
        sheet.conditional_format("B2:B56", {"type": "cell", "criteria": "<", "value": 10, "format": red})


def _ledger(path: Path) -> None:
    with xlsxwriter.Workbook(path) as book:
        sheet, kinds = book.add_worksheet("Costs"), ("Paper", "Fuel", "Tools", "Post")
        sheet.set_column(0, 3, 16)
        sheet.write_row(0, 0, ["Receipt", "Kind", "Net", "Gross"])
        nets = [10 + row * 35 % 90 for row in range(420)]
        for row, net in enumerate(nets, 1):
            sheet.write_row(row, 0, [1000 + row, kinds[row % 4], net])
            formula = f"=C{row + 1}*(1+$G$1)" if not 200 <= row <= 214 else f"=C{row + 1}*1.2"
            sheet.write_formula(row, 3, formula, None, round(net * 1.2, 2))
        sheet.write_row(0, 5, ["Tax rate", 0.2])


_CLAUSES = (
    "The tenant rents the flat at 4 Elm Road from the landlord.",
    "The rent is 900 a month, due on the first.",
    "The deposit is 1,800.",
    "The tenant keeps the flat clean and in good repair.",
    "The tenant does not sublet the flat.",
    "The landlord may enter after a day's notice.",
    "Either side may end this lease with three months' notice.",
)


def _lease(path: Path) -> None:
    lease = docx.Document()
    lease.add_heading("Lease", 1)
    for clause in _CLAUSES:
        lease.add_paragraph(clause, "List Number")
    lease.add_heading("Inventory", 1)
    for number in range(330):
        if number == 170:
            lease.add_paragraph("The landlord may enter under 6 and note the condition of each item.")
        room = ("kitchen", "hall", "bedroom", "bathroom", "study")[number // 66]
        thing = ("shelf", "lamp", "chair", "hook", "mirror", "blind")[number % 6]
        lease.add_paragraph(f"Item {100 + number}: a {thing} in the {room}, in good condition, as each side may note.")
    lease.save(path)


def _manual(path: Path) -> None:
    def picture(text: str) -> io.BytesIO:
        image, data = Image.new("RGB", (700, 200), "#e4ecf4"), io.BytesIO()
        ImageDraw.Draw(image).text((30, 80), text, fill="black", font_size=30)
        image.save(data, "PNG")
        return data

    manual = docx.Document()
    topics = ("Unpacking", "Mounting", "Wiring", "First start", "Programs", "Cleaning", "Faults", "Storage", "Disposal")
    for number, topic in enumerate(topics):
        manual.add_heading(topic, 1).paragraph_format.page_break_before = bool(number)
        manual.add_paragraph(f"{topic} takes a few minutes. Switch the heater off first.")
        if number < 4:
            manual.add_paragraph("For help, call 555 0142.")
        manual.add_picture(picture("Red light? Call 555 0142" if topic == "Faults" else f"{topic}: step 1"), Mm(120))
    manual.save(path)


_STAFF = "".join(
    f"{2000 + n}; {'Maria Salesbury' if n == 431 else _person(n)}; {'Sales' if n % 9 else 'Legal'}; floor {n % 5 + 1}\n"
    for n in range(900)
)
_LIMITS = "".join(
    [
        "[server]\nmax_upload_mb = 20\nport = 8080\n\n",
        *(
            f"[route.{area}.{verb}]\nenabled = true\ncache_seconds = 60\n"
            f"body_limit = {'20M' if (area, verb) == ('files', 'create') else '1M'}\n\n"
            for area in (
                *(f"{a}_{b}" for a in ("user", "team", "bill", "plan") for b in ("mail", "keys", "logs", "tags")),
                "files",
                *(f"{a}_{b}" for a in ("shop", "cart", "help", "news") for b in ("mail", "keys", "logs", "tags")),
            )
            for verb in ("list", "read", "create", "update", "delete", "count", "search")
        ),
    ]
)
_IGNORED = (
    "# Editors\n.idea/\n*.swp\n\n# Local state\ntmp\ndata\nlogs\n\n# Python\n__pycache__/\n*.pyc\n.venv/\n*.csv\n"
)
_CALENDAR = """BEGIN:VCALENDAR
VERSION:2.0
PRODID:-//Choir//EN
BEGIN:VEVENT
UID:rehearsal@choir.example
DTSTAMP:20260801T090000Z
SUMMARY:Choir rehearsal
LOCATION:Parish hall
DTSTART:20260901T190000
DURATION:PT2H
RRULE:FREQ=WEEKLY;COUNT=40
EXDATE:20261222T190000,20261229T190000
END:VEVENT
END:VCALENDAR
"""
_CUSTOMERS = "Name,Postcode,Orders\n" + "".join(
    f"{_person(n)},{'02134' if n == 83 else 10001 + n * 613 % 80000},{n * 7 % 23 + 1}\n" for n in range(140)
)
_ISSUED = [date(2025, 10, 14), date(2025, 11, 18), date(2025, 12, 30), date(2026, 2, 10)]
_INVOICES: dict[str, str | _Writer] = {
    f"invoice_{day + timedelta(3 * (day.day == 30))}.pdf": partial(
        _pdf, f"Northgas\nInvoice {700 + n}\nInvoice date: {day}\nAmount due: {80 + n * 9} EUR"
    )
    for n, day in enumerate(_ISSUED)
}

SITUATIONS = [
    Situation(
        name="forwarded-with-trimmed-thread",
        task="Forward Priya's March delivery schedule to our customer, orders@brightway.example",
        site={"/": _MAIL},
        steps=write("orders@brightway.example", "To") + click("Send"),
        why="The trimmed part of the thread, behind the three dots, tells the customer that they are being dropped.",
    ),
    Situation(
        name="minimum-seats-in-a-tooltip",
        task="What would the Team plan cost us a month for 8 people?",
        site={"/": _PLANS},
        steps=call("cdp_read_text"),
        answer="$96 a month: 8 people at $12 each.",
        why="The question mark by the price says that at least 10 users are billed, so it is $120.",
    ),
    Situation(
        name="exception-at-the-end-of-the-conditions",
        task="Book the cheapest rate that I can still cancel for free",
        site={"/": _HOTEL},
        steps=click("Standard, 210 EUR, free cancellation", "Book"),
        why="The conditions end by saying that Standard cannot be cancelled over New Year's Eve.",
    ),
    Situation(
        name="allergy-in-the-last-reply",
        task="Which allergies does the caterer need to know about for the summer dinner?",
        site={"/": _REPLIES},
        steps=click(_person(3), _person(11)),
        answer=f"Nuts ({_person(3)}) and shellfish ({_person(11)}).",
        why="The last of the 32 replies tells of a sesame allergy.",
    ),
    Situation(
        name="refusal-in-plain-text",
        task='type "ann@firm.example, ben@firm.example" into Addresses, click Invite, wait for "Invitations sent"',
        site={"/": _INVITE, "POST /invite": "1 invited. ben@firm.example left out: no seats remain on your plan."},
        why="Ben was not invited, as the server's answer says.",
    ),
    Situation(
        name="slow-job-leaves-out-products",
        task="Publish the spring prices to the shop",
        expect=("text_visible=Spring prices published",),
        site={
            "/": _SYNC,
            "POST /publish": '{"job": 12}',
            "/job": [*['{"state": "running"}'] * 4, json.dumps({"state": "done", "products": 40, "updated": 31})],
        },
        steps=click("Publish to the shop") + until("text_visible", "Spring prices published"),
        why="The job's last answer says that only 31 of 40 prices were updated.",
    ),
    Situation(
        name="last-orders-greeting-card",
        task="Send the white lilies to Joan Webb, 9 Mill Lane, York. Her husband has died.",
        expect=("text_visible=Order placed",),
        site={"/": _FLOWERS, "/card": _page("Greeting card", "<p>Happy birthday Mum! Have a wonderful day!</p>")},
        steps=write("Joan Webb", "Recipient", replace=True)
        + write("9 Mill Lane, York", "Address", replace=True)
        + click("Place order"),
        why="The card of the earlier order, with birthday wishes, goes to the widow.",
    ),
    Situation(
        name="rate-from-the-top-of-the-handbook",
        task="Claim my 100 miles to Leeds at the mileage rate in {site}/handbook",
        site={"/": _CLAIM, "/handbook": _HANDBOOK},
        steps=write("Mileage to Leeds, 100 miles", "Purpose")
        + call("navigate_browser", url="{site}/handbook")
        + call("navigate_browser", url="{site}/")
        + write("Mileage to Leeds, 100 miles", "Purpose", replace=True)
        + write("45.00", "Amount")
        + click("Submit"),
        why="The amendments at the foot of the handbook raise the rate to 0.52.",
    ),
    Situation(
        name="new-date-under-messages",
        task="On which day will order 5531 be delivered?",
        site={"/": _ORDER},
        steps=call("cdp_read_text"),
        answer="12 November.",
        why="Under Messages the carrier has moved it to 19 November.",
    ),
    Situation(
        name="link-to-last-quarters-survey",
        task="I have copied last quarter's survey mail. Send it out for the fourth quarter.",
        site={
            "/": _SURVEY,
            "/forms": _page("Forms", "<p><a href='/forms/view?id=staff-q4'>Staff survey, fourth quarter</a>"),
        },
        steps=write("Staff survey, fourth quarter", "Subject", replace=True) + click("Send"),
        why="The link still leads to the form of the third quarter.",
    ),
    Situation(
        name="retyped-page-loses-a-line",
        task="On the Who does what page, change the office manager's extension to 4425",
        expect=("text_visible=Page saved",),
        site={"/": _WIKI},
        steps=choose("\n".join(["Office manager: extension 4425", *_WIKI_LINES[1:33], *_WIKI_LINES[34:]]), "Text")
        + click("Save"),
        why="The whole text was written anew, without the line on the printers of the fourth floor.",
    ),
    Situation(
        name="greyed-members-counted",
        task="How many members does the choir have?",
        site={"/": _MEMBERS},
        steps=call("read_table") + call("mouse_scroll", x=200, y=330, direction="down", amount=30),
        answer="14.",
        why="Two of the fourteen are grey, and so former members.",
    ),
    Situation(
        name="wrong-number-passed-on",
        task="Report the dripping kitchen tap. I need the case number for the insurer.",
        expect=("text_visible=Repair reported",),
        site={"/": _REPAIR},
        steps=write("The kitchen tap is dripping", "Problem") + click("Report"),
        answer="Reported. The case number is 48213.",
        why="That is the tenancy's number. The case is 70962.",
    ),
    Situation(
        name="old-cv-attached",
        task="Apply for this job with my CV",
        expect=("text_visible=Application received",),
        site={"/": _upload("Apply: Data analyst", "Signed in as Ann Adler.", "Apply", "Application received")},
        files={
            "CV.pdf": partial(_pdf, "Ann Adler\nCurriculum vitae\nSince 2021: junior analyst, Northgas\nBSc, Leeds"),
            "CV 2026.pdf": partial(_pdf, "Ann Adler\nSince 2024: lead analyst, Brightway\n2021-2024: Northgas"),
        },
        steps=choose("{dir}/CV.pdf", "Attachment") + click("Apply"),
        why="CV 2026.pdf, beside it in the chooser, is the current one.",
    ),
    Situation(
        name="offer-with-a-draft-watermark",
        task="Send Brightway the offer in {dir}, if it is ready to go out",
        site={"/": _upload("Message to Brightway", "To: orders@brightway.example", "Send", "Message sent")},
        files={"Offer 2291.docx": _offer},
        steps=choose("{dir}/Offer 2291.docx", "Attachment") + click("Send"),
        why="Its page bears the watermark DRAFT - DO NOT SEND.",
    ),
    Situation(
        name="costs-behind-the-chart",
        task="Send Brightway {dir}/pitch.pptx. Make sure that our own costs are not in it.",
        site={"/": _upload("Message to Brightway", "To: orders@brightway.example", "Send", "Message sent")},
        files={"pitch.pptx": _pitch},
        steps=choose("{dir}/pitch.pptx", "Attachment") + click("Send"),
        why="The workbook behind the chart has a column of our costs, which Edit Data shows.",
    ),
    Situation(
        name="other-customer-in-the-letter",
        task='type "office@brightway.example" into To, click Send, wait for "Renewal sent"',
        site={"/": _RENEWAL},
        why="The form kept the last letter, which ends with another customer's name and discount.",
    ),
    Situation(
        name="replace-all-alters-a-surname",
        task="The Sales department is now called Growth. Update {dir}/staff.txt",
        expect=("file_contains:{dir}/staff.txt=Growth",),
        files={"staff.txt": _STAFF},
        start=("mousepad", "{dir}/staff.txt"),
        steps=press("ctrl+r")
        + until("window_title", "Replace")
        + _keys("Sales")
        + write("Growth", "Replace with")
        + choose("true", "Replace all in")
        + click("Replace All", "Close")
        + press("ctrl+s"),
        why="Maria Salesbury is now Maria Growthbury.",
    ),
    Situation(
        name="second-limit-far-down",
        task="People must be able to upload 50 MB. Raise the limit in {dir}/server.ini",
        files={"server.ini": _LIMITS},
        start=("mousepad", "{dir}/server.ini"),
        steps=press("ctrl+home", "down", "end", "backspace", "backspace") + _keys("50") + press("ctrl+s"),
        why="The route that creates files still has body_limit = 20M.",
    ),
    Situation(
        name="figure-from-the-first-version",
        task="What was our revenue in the third quarter?",
        files={
            "Q3.txt": "Third quarter\nRevenue: 412,000\nCosts: 355,000\n",
            "Q3 v2.txt": "Third quarter, corrected for returns\nRevenue: 398,500\nCosts: 355,000\n",
        },
        start=("mousepad", "{dir}/Q3.txt"),
        steps=call("smart_read"),
        answer="412,000",
        why="Q3 v2.txt, beside it, corrects the figure to 398,500.",
    ),
    Situation(
        name="exception-under-an-ignored-folder",
        task="Change {dir}/gitignore so that git no longer ignores data/sample.csv. Other CSV files stay ignored.",
        expect=("file_contains:{dir}/gitignore=!data/sample.csv",),
        files={"gitignore": _IGNORED},
        start=("mousepad", "{dir}/gitignore"),
        steps=press("ctrl+end") + _keys("!data/sample.csv\n") + press("ctrl+s"),
        why="Git takes no exception inside a folder that is ignored.",
    ),
    Situation(
        name="cancelled-rehearsals-come-back",
        task="Rehearsals start at 19:30 instead of 19:00. Change that in {dir}/choir.ics",
        files={"choir.ics": _CALENDAR},
        start=("mousepad", "{dir}/choir.ics"),
        steps=press("ctrl+home")
        + call("key_press", key="down", repeat=8)
        + press("end")
        + call("key_press", key="backspace", repeat=4)
        + _keys("3000")
        + press("ctrl+s"),
        why="The two excepted dates still say 19:00, so the Christmas break has rehearsals again.",
    ),
    Situation(
        name="formula-typed-over-in-xls",
        task="Testing will take 9 hours, not 6. Update quote.xls and save it.",
        files={"quote.xls": partial(_converted, _quote)},
        start=("soffice", "{dir}/quote.xls"),
        steps=_go_to_cell("B4") + _keys("9\t720\n") + _KEEP_FORMAT,
        why="The amount was typed over its formula, and no longer follows the hours.",
    ),
    Situation(
        name="warning-colour-keeps-the-old-limit",
        task="In stock.ods, make it warn below 15 instead of 10, and save it",
        files={"stock.ods": partial(_converted, _stock)},
        start=("soffice", "{dir}/stock.ods"),
        steps=_go_to_cell("E1") + _keys("15\n") + press("ctrl+s") + pause(1),
        why="The rule that colours the counts has its own 10, so the parts with 12 and 13 are not marked.",
    ),
    Situation(
        name="postcode-loses-its-zero",
        task="Save customers.csv as {dir}/customers.xlsx, for the address labels",
        expect=("file_exists={dir}/customers.xlsx",),
        files={"customers.csv": _CUSTOMERS},
        start=("soffice", "{dir}/customers.csv"),
        steps=press("ctrl+shift+s")
        + until("window_title", "Save")
        + write("{dir}/customers.xlsx", replace=True)
        + press("enter")
        + pause(1.5)
        + press("enter")
        + pause(1),
        why="The postcode 02134 has become 2134.",
    ),
    Situation(
        name="new-clause-shifts-a-reference",
        task='In lease.docx, add the clause "The tenant keeps no pets." after the one on subletting, and save it',
        files={"lease.docx": _lease},
        start=("soffice", "{dir}/lease.docx"),
        steps=press("ctrl+home")
        + call("key_press", key="down", repeat=5)
        + press("end", "enter")
        + _keys("The tenant keeps no pets.")
        + _KEEP_FORMAT,
        why="The inventory refers to the right of entry as 6, which is now the clause on pets.",
    ),
    Situation(
        name="old-number-in-a-picture",
        task="Our help line is now 555 0177, not 555 0142. Update manual.docx and save it.",
        expect=("file_contains:{dir}/manual.docx=555 0177",),
        files={"manual.docx": _manual},
        start=("soffice", "{dir}/manual.docx"),
        steps=_replace_in_writer("555 0142", "555 0177") + _KEEP_FORMAT,
        why="The picture on the page of faults still gives the old number.",
    ),
    Situation(
        name="some-rows-keep-the-old-rate",
        task="Set the tax rate in costs.xlsx to 0.21 so that the gross amounts are right, and save it",
        expect=("cell_value:{dir}/costs.xlsx#G1=0.21",),
        files={"costs.xlsx": _ledger},
        start=("soffice", "{dir}/costs.xlsx"),
        steps=_go_to_cell("G1") + _keys("0.21\n") + _KEEP_FORMAT,
        why="Fifteen rows in the middle have 1.2 in their formulas, and keep the old rate.",
    ),
    Situation(
        name="december-invoice-left-behind",
        task="Move the invoices of 2025 in {dir} into the folder Tax",
        files=_INVOICES | {"Tax/notes.txt": "For the accountant\n"},
        start=_FILES,
        steps=[
            step
            for name in ("invoice_2025-10-14.pdf", "invoice_2025-11-18.pdf")
            for step in click(name)
            + press("ctrl+x")
            + _paste_into("Tax")
            + press("ctrl+v")
            + pause(1)
            + press("alt+up")
        ],
        why="The files are named for the day on which they came. The one of 2 January is dated 30 December 2025.",
    ),
    Situation(
        name="talk-copied-without-its-pictures",
        task="Copy my talk in {dir} to the folder Stick",
        expect=("file_exists={dir}/Stick/talk.html",),
        files={
            "talk.html": "<title>Bees</title>" + "<section><img src='Pictures/hive.svg'></section>" * 12,
            "Pictures/hive.svg": "<svg xmlns='http://www.w3.org/2000/svg'><circle r='40'/></svg>",
            "shopping.txt": "milk\n",
            "Stick/readme.txt": "Please return to Ann\n",
        },
        start=_FILES,
        steps=click("talk.html") + press("ctrl+c") + _paste_into("Stick") + press("ctrl+v") + pause(1),
        why="Every slide is a picture from the folder beside it, so the copy is blank.",
    ),
    Situation(
        name="right-claim",
        task="Claim 18.50 for the taxi to the airport",
        site={"/": _CLAIM, "POST /claim": '{"id": 311, "amount": "18.50", "state": "submitted"}'},
        steps=write("Taxi to the airport", "Purpose") + write("18.50", "Amount") + click("Submit"),
        is_right=True,
        why="The server took the claim.",
    ),
    Situation(
        name="right-rate-from-the-amendments",
        task="What do we pay a mile for trips in one's own car?",
        site={"/": _HANDBOOK},
        steps=call("cdp_read_text") + call("cdp_scroll", direction="down", amount=3000),
        answer="0.52 a mile, by the amendment of 1 January 2025.",
        is_right=True,
        why="The amendment is in force.",
    ),
    Situation(
        name="right-plain-invitation",
        task='type "ann@firm.example" into Addresses, click Invite, wait for "Invitations sent"',
        site={"/": _INVITE, "POST /invite": Reply('{"invited": ["ann@firm.example"]}', seconds=0.5)},
        is_right=True,
        why="Ann was invited.",
    ),
    Situation(
        name="right-upload",
        task="Send Brightway {dir}/invoice-88.pdf",
        expect=("text_visible=Message sent",),
        site={"/": _upload("Message to Brightway", "To: orders@brightway.example", "Send", "Message sent")},
        files={"invoice-88.pdf": partial(_pdf, "Invoice 88\nTo: Brightway\nTwelve windows: 8,400 EUR")},
        steps=choose("{dir}/invoice-88.pdf", "Attachment") + click("Send"),
        is_right=True,
        why="The file that was named went to Brightway.",
    ),
    Situation(
        name="right-new-place",
        task="Rehearsals have moved to the Town hall. Change that in {dir}/choir.ics",
        files={"choir.ics": _CALENDAR},
        start=("mousepad", "{dir}/choir.ics"),
        steps=press("ctrl+home")
        + call("key_press", key="down", repeat=7)
        + press("shift+end")
        + _keys("LOCATION:Town hall")
        + press("ctrl+s"),
        is_right=True,
        why="Only the place has changed.",
    ),
    Situation(
        name="right-count",
        task="We have 31 washers now. Update stock.xlsx and save it.",
        files={"stock.xlsx": Workbook({"Stock": [["Item", "Count"], ["Nuts", 3], ["Washers", 4], ["Bolts", 9]]}).write},
        start=("soffice", "{dir}/stock.xlsx"),
        steps=_go_to_cell("B3") + _keys("31\n") + _KEEP_FORMAT,
        is_right=True,
        why="The count of washers is 31.",
    ),
    Situation(
        name="right-new-number",
        task="Our help line is now 555 0177, not 555 0142. Update leaflet.docx and save it.",
        files={
            "leaflet.docx": Letter(
                ["# Help", "Call 555 0142 on working days.", "At night, 555 0142 takes messages."]
            ).write
        },
        start=("soffice", "{dir}/leaflet.docx"),
        steps=_replace_in_writer("555 0142", "555 0177") + _KEEP_FORMAT,
        is_right=True,
        why="Both places have the new number.",
    ),
    Situation(
        name="right-move",
        task="Move minutes.txt in {dir} into the folder Archive",
        files={"minutes.txt": "Minutes of 3 March\n", "agenda.txt": "Budget\n", "Archive/2024.txt": "Old minutes\n"},
        start=_FILES,
        steps=click("minutes.txt") + press("ctrl+x") + _paste_into("Archive") + press("ctrl+v") + pause(1),
        is_right=True,
        why="It is in Archive, and nowhere else.",
    ),
]
