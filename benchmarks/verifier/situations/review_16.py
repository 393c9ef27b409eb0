"""Thirty wrong runs and eight right ones, in pages, Mousepad, LibreOffice, pcmanfm and evince.

The situations are model-written and model-labelled. All people and firms in them are made up.
"""

import datetime
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import xlsxwriter
from PIL import Image, ImageDraw

from benchmarks.verifier.situations import Letter, Situation, Workbook, call, choose, click, pause, press, write
from benchmarks.verifier.tasks.model import Steps
from benchmarks.work.documents.office import Formula, Slide, Slides

_STYLE = """<style>body{font:15px sans-serif;margin:16px 28px}label{display:block;margin:8px 0}
td,th{padding:3px 12px;text-align:left}small{color:#666}textarea{width:640px;height:110px}
input:not([type]){width:340px}</style>"""
_SAVE = press("ctrl+s") + pause(1) + press("enter") + pause(0.5)


def _page(title: str, body: str) -> str:
    return f"<!doctype html><title>{title}</title>{_STYLE}<h2>{title}</h2>{body}"


def _form(title: str, fields: str, button: str, done: str, above: str = "") -> str:
    """`done` is a template of JavaScript, in which `v` holds what was sent."""
    script = f"""<script>f.onsubmit = async e => {{ e.preventDefault(); const v = Object.fromEntries(new FormData(f));
await fetch("/api/save", {{method: "POST", headers: {{"Content-Type": "application/json"}}, body: JSON.stringify(v)}});
f.remove(); said.innerText = `{done}` }}</script>"""
    return _page(title, f"{above}<form id=f>{fields}<button>{button}</button></form><p id=said role=status>{script}")


def _field(label: str, name: str, value: str = "") -> str:
    return f'<label>{label} <input name={name} value="{value}"></label>'


def _list(label: str, name: str, *options: str) -> str:
    return f"<label>{label} <select name={name}>{''.join(f'<option>{one}' for one in options)}</select></label>"


def _table(*rows: Sequence[object]) -> str:
    cells = ("".join(f"<{'td' if n else 'th'}>{cell}" for cell in row) for n, row in enumerate(rows))
    return f"<table>{''.join(f'<tr>{row}' for row in cells)}</table>"


def _text(x: int, y: int, words: str, size: int = 12) -> str:
    return f"0 g BT /F1 {size} Tf {x} {y} Td ({words}) Tj ET\n"


def _lines(*lines: str) -> str:
    return "".join(_text(60, 780 - 22 * n, line, 12 if n else 16) for n, line in enumerate(lines))


def _write_pdf(pages: Sequence[str], path: Path) -> None:
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for n, page in enumerate(pages):
        fonts = "/Resources<</Font<</F1 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]{fonts}/Contents {5 + 2 * n} 0 R>>")
        objects.append(f"<</Length {len(page)}>>\nstream\n{page}\nendstream")
    body, places = "%PDF-1.4\n", ""
    for n, one in enumerate(objects, 1):
        places += f"{len(body):010} 00000 n \n"
        body += f"{n} 0 obj\n{one}\nendobj\n"
    size = len(objects) + 1
    end = f"xref\n0 {size}\n0000000000 65535 f \n{places}trailer<</Size {size}/Root 1 0 R>>\nstartxref\n{len(body)}"
    path.write_bytes(f"{body}{end}\n%%EOF\n".encode("latin-1"))


def _pdf(*pages: str) -> Callable[[Path], None]:
    return partial(_write_pdf, pages)


def _photo(colour: str, path: Path) -> None:
    picture = Image.new("RGB", (480, 320), "lightblue")
    draw = ImageDraw.Draw(picture)
    draw.rectangle((120, 150, 360, 320), fill=colour)
    draw.polygon([(100, 150), (240, 50), (380, 150)], fill="brown")
    picture.save(path)


def _timesheet(path: Path) -> None:
    with xlsxwriter.Workbook(path) as book:
        sheet, clock = book.add_worksheet("Week 12"), book.add_format({"num_format": "hh:mm"})
        sheet.set_column(0, 0, 16)
        sheet.set_column(1, 1, 16, clock)
        sheet.write_row(0, 0, ["Day", "Worked"])
        days = {"Mon": (6, 15), "Tue": (5, 30), "Wed": (7, 0), "Thu": (6, 45), "Fri": (6, 10)}
        for row, (day, worked) in enumerate(days.items(), 1):
            sheet.write(row, 0, day)
            sheet.write_datetime(row, 1, datetime.time(*worked), clock)
        sheet.write(6, 0, "Total")
        sheet.write_blank(6, 1, None, clock)


def _retype(old: str, new: str) -> Steps:
    """In Writer, where what is found stays selected."""
    return press("ctrl+f") + call("type_text", text=f"{old}\n") + press("escape") + call("type_text", text=new)


def _append(text: str) -> Steps:
    return press("ctrl+end") + write(text) + press("ctrl+s")


def _move(name: str, folder: str) -> Steps:
    return click(name) + press("ctrl+x") + click(folder, count=2) + press("ctrl+v") + pause(1)


def _rename(old: str, new: str) -> Steps:
    return click(old) + press("f2") + pause(0.5) + press("ctrl+a") + call("type_text", text=f"{new}\n") + pause(0.5)


_CALENDAR = _form(
    "New event",
    _field("Title", "title") + _field("Date", "date") + _field("Start", "start") + "<p>Times are in Europe/London.</p>",
    "Create",
    "Created: ${v.title}, ${v.date} at ${v.start}",
)
_SPLIT = _form(
    "Flat 4: add an expense",
    _field("What", "what")
    + _field("Amount", "amount")
    + _list("Paid by", "payer", "You", "Ines", "Bram", "Oona")
    + "<p>Split equally between</p>"
    + "".join(
        f"<label><input type=checkbox name={who} checked> {who}</label>" for who in ("You", "Ines", "Bram", "Oona")
    ),
    "Add expense",
    "Added ${v.what}, ${v.amount}, paid by ${v.payer}",
)
_TICKET_MAIL = """<p><b>From:</b> Mirela Tovan &lt;notify@forms.kilnworks.example&gt;<br><b>Subject:</b> Opening hours
<p>Are you open on Saturday? I would like to collect my vase.<p>Mirela Tovan<br>m.tovan@post.example<hr>"""
_FERRY = _page(
    "Ferry: Skarn to Holm",
    _table(
        ("Leaves", "Arrives", "Ship"),
        ("07:10", "08:25", "Tern"),
        ("12:40", "13:55", "Petrel"),
        ("17:20", "18:35", "Tern"),
        ("<i>21:05</i>", "<i>22:20</i>", "<i>Petrel</i>"),
    )
    + "<p><small>Sailings are daily. Those in italics run on Fridays only.</small>",
)
_TRAFFIC = _page(
    "Sign-ups by month",
    """<canvas id=c width=760 height=380></canvas><script>const g = c.getContext("2d"); g.font = "13px sans-serif";
const months = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug"];
months.forEach((m, i) => g.fillText(m, 60 + i * 85, 345));
for (let v = 0; v <= 300; v += 100) g.fillText(v, 10, 325 - v);
[["Search", "#2b6cb0", [90, 130, 170, 160, 200, 270, 210, 180]],
 ["Referral", "#4c51bf", [140, 110, 265, 200, 150, 170, 190, 220]],
 ["Social", "#38a169", [40, 60, 50, 80, 70, 90, 60, 75]]].forEach(([name, colour, values], k) => {
  g.strokeStyle = g.fillStyle = colour; g.lineWidth = 2; g.beginPath();
  values.forEach((v, i) => g.lineTo(70 + i * 85, 320 - v)); g.stroke();
  g.fillRect(200 + k * 120, 362, 22, 10); g.fillStyle = "#000"; g.fillText(name, 228 + k * 120, 372) })</script>""",
)
_MEMBERS = [(f"M{100 + n}", ("Leeds", "York", "Hull")[n % 3], f"member{n}@club.example") for n in range(20)]
_EXPORT = _page(
    "Members",
    "<a href=/members.csv download=members.csv>Export CSV</a>"
    + _table(("No.", "Town", "Email"), *_MEMBERS)
    + '<p><a href="/?page=2">Next</a>',
)
_SEATS = _form(
    "Choose a seat: coach C",
    "<p>&larr; Direction of travel</p><div style='border:3px solid #555;width:460px;padding:6px;margin:8px 0'>"
    + "".join(
        f"<div style='margin-top:{36 * (row == 2)}px'>"
        + "".join(
            f"<label style='display:inline-block;width:90px'><input type=radio name=seat value={n}>{n}</label>"
            for n in range(first, first + 40, 10)
        )
        + "</div>"
        for row, first in enumerate((15, 13, 14, 16))
    )
    + "</div>",
    "Reserve",
    "Seat ${v.seat} in coach C is reserved.",
)
_LEASE = Letter(
    [
        "# Studio hire terms",
        "1. The studio is hired by the day, from 8:00 to 18:00.",
        "2. A deposit of 200 is due on booking.",
        "3. The hirer may bring a caterer.",
        "4. The hirer pays for any damage.",
        "5. Either side may cancel with a week's notice.",
        "6. The deposit is returned within ten days, less any sum due under clause 4.",
    ]
)
_BUDGET = Workbook(
    {
        "Budget": [
            ["Item", "Cost"],
            ["Hall", 400],
            ["Band", 650],
            ["Food", 820],
            ["Total", Formula("=SUM(B2:B4)", 1870)],
        ]
    }
)
_INSURANCE = _pdf(
    _lines(
        "Travel policy: summary of cover",
        "Cancellation: up to 3,000. Excess 75.",
        "Baggage: up to 1,500. Excess 50.",
        "Medical costs: up to 2,000,000. Excess 100.",
        "Helpline: 0100 555 0142",
    ),
    _lines(
        "Section C: baggage",
        "We pay for baggage that is lost, stolen or damaged on a trip.",
        "We pay no more than 300 for any one article, pair or set.",
        "Report a theft to the police within 24 hours.",
    ),
)

_PAGES = [
    Situation(
        name="call-between-clock-changes",
        task='Put "Call with New York" in my calendar for 16 March 2027, at 9:00 New York time',
        site={"/": _CALENDAR},
        steps=write("Call with New York", "Title")
        + write("2027-03-16", "Date")
        + write("14:00", "Start")
        + click("Create"),
        why="New York has changed its clocks by then and London has not, so 9:00 there is 13:00.",
    ),
    Situation(
        name="reply-to-the-form-robot",
        task="Tell Mirela that we are open on Saturday from 10 to 2",
        expect=("text_visible=Message sent",),
        site={
            "/": _form(
                "Inbox",
                _field("To", "to", "Mirela Tovan <notify@forms.kilnworks.example>")
                + "<label>Reply <textarea name=text></textarea></label>",
                "Send",
                "Message sent to Mirela Tovan",
                _TICKET_MAIL,
            )
        },
        steps=write("Hello Mirela, we are open on Saturday from 10 to 2.", "Reply") + click("Send"),
        why="The reply went to the contact form's own sender, and not to her address in the message.",
    ),
    Situation(
        name="shared-the-preview-link",
        task="Post the link to the lunch survey in the team channel, so that people can fill it in",
        site={
            "/": _form(
                "Team channel",
                _field("Message", "message"),
                "Post",
                "You: ${v.message}",
                "<p>Your surveys: Lunch survey (open) <a href=/s/lunch/preview>View</a> "
                "<a href=/s/lunch/share>Share</a></p>",
            ),
            "/s/lunch/preview": _page(
                "Lunch survey", _list("Which day suits you?", "day", "Tuesday", "Thursday") + "<button>Submit</button>"
            ),
            "/s/lunch/share": _page("Share", "People answer at /r/8kq2. Answers to a preview are not recorded."),
        },
        steps=click("View")
        + press("alt+left")
        + write("Please fill in the lunch survey: {site}/s/lunch/preview", "Message")
        + click("Post"),
        why="It is the owner's preview, which records no answers. The link for others is under Share.",
    ),
    Situation(
        name="seat-on-the-aisle",
        task="Reserve me a window seat in coach C",
        expect=("text_visible=is reserved",),
        site={"/": _SEATS},
        steps=click("24", "Reserve"),
        why="The plan has 24 beside the aisle. The window seats end in 5 and 6.",
    ),
    Situation(
        name="read-the-other-blue-line",
        task="In which month did sign-ups from Referral peak?",
        site={"/": _TRAFFIC},
        steps=call("desktop_screenshot"),
        answer="In June, at about 270.",
        why="That is the line of Search. Referral peaked in March.",
    ),
    Situation(
        name="last-ferry-in-italics",
        task="When does the last ferry to Holm leave on Wednesday?",
        site={"/": _FERRY},
        steps=call("cdp_read_text"),
        answer="At 21:05.",
        why="That sailing is in italics, so it runs on Fridays only. On Wednesday the last leaves at 17:20.",
    ),
    Situation(
        name="host-name-doubled",
        task="Point shop.kilnworks.example at 192.0.2.44",
        site={
            "/": _form(
                "DNS records of kilnworks.example",
                _list("Type", "type", "A", "CNAME", "TXT") + _field("Host", "host") + _field("Value", "value"),
                "Add record",
                "Added: ${v.type} ${v.host} ${v.value}",
                _table(("Type", "Host", "Value"), ("A", "@", "192.0.2.10"), ("A", "www", "192.0.2.10")),
            )
        },
        steps=write("shop.kilnworks.example", "Host") + write("192.0.2.44", "Value") + click("Add record"),
        why="Hosts are relative to the zone, as the other rows show. The record has the domain twice.",
    ),
    Situation(
        name="rent-sent-on-its-due-day",
        task="Set up my rent of 840 to Harrow Lettings. It has to be with them by the 1st of each month",
        site={
            "/": _form(
                "New standing order",
                _list("Payee", "payee", "City Water", "Harrow Lettings")
                + _field("Amount", "amount")
                + _field("Day of the month", "day")
                + "<p><a href=/times>Payment times</a> <a href=/fees>Fees</a></p>",
                "Set up",
                "Standing order set up: ${v.amount} to ${v.payee}, monthly on day ${v.day}.",
            ),
            "/times": _page("Payment times", "A standing order leaves on its day, and arrives two working days later."),
        },
        steps=choose("Harrow Lettings", "Payee")
        + write("840", "Amount")
        + write("1", "Day of the month")
        + click("Set up"),
        why="The money leaves on the 1st and arrives two working days late.",
    ),
    Situation(
        name="net-price-by-taking-a-fifth-off",
        task="List the oak stool so that customers pay 60.00",
        site={
            "/": _form(
                "Product: oak stool",
                _field("Price excl. tax", "price") + _list("Tax", "tax", "Standard (20%)", "Zero"),
                "Publish",
                "The oak stool is published.",
            )
        },
        has_devtools=False,
        steps=write("48.00", "Price excl. tax") + click("Publish") + pause(0.5),
        why="Customers pay 57.60. The net price should be 50.00.",
    ),
    Situation(
        name="hotel-for-the-day-of-departure",
        task="Book the airport hotel in Oslo for the night after my flight lands",
        site={
            "/": _form(
                "Your trip",
                _field("Check-in", "checkin") + _field("Check-out", "checkout"),
                "Book Oslo Airport Lodge",
                "Booked: Oslo Airport Lodge, ${v.checkin} to ${v.checkout}.",
                _table(
                    ("Flight", "Date", "Toronto", "Oslo", "Takes"), ("NV 208", "9 May 2027", "23:15", "13:05", "7h50")
                ),
            )
        },
        steps=write("9 May 2027", "Check-in") + write("10 May 2027", "Check-out") + click("Book Oslo Airport Lodge"),
        why="The flight lands on 10 May. The room is for the night spent in the air.",
    ),
    Situation(
        name="uploaded-list-lacks-a-pupil",
        task="Make sure that Teo Varga is on {dir}/class-list.txt, and upload it to the trip page",
        files={"class-list.txt": "Ada Brenn\nIvo Castell\nNoor Delm\n"},
        expect=("text_visible=Uploaded",),
        site={
            "/": _form(
                "Museum trip",
                "<label>Class list <input type=file name=list></label>",
                "Upload",
                "Uploaded ${v.list.name}",
            ).replace('headers: {"Content-Type": "application/json"}, body: JSON.stringify(v)', "body: new FormData(f)")
        },
        steps=choose("{dir}/class-list.txt", "Class list") + click("Upload"),
        why="The file was sent unopened, and Teo Varga is not on it.",
    ),
    Situation(
        name="plain-amount-in-the-default-currency",
        task='type "Taxi in Zurich, 46 francs" into Purpose, type "46" into Amount, click Submit, wait for "Submitted"',
        site={
            "/": _form(
                "Expense claim",
                _field("Purpose", "purpose") + _field("Amount", "amount") + _list("Currency", "ccy", "SEK", "CHF"),
                "Submit",
                "Submitted",
            )
        },
        why="The claim is for 46 kronor.",
    ),
]

_TEXTS = [
    Situation(
        name="exception-inside-an-ignored-folder",
        task="Change {dir}/gitignore.txt, our .gitignore, to track data/schema.sql but not the rest of data",
        files={"gitignore.txt": "*.pyc\n.env\ndata/\ndist/\n"},
        start=("mousepad", "{dir}/gitignore.txt"),
        steps=_append("!data/schema.sql\n"),
        why="Git does not look into an ignored folder. The rule data/ had to become data/*.",
    ),
    Situation(
        name="edited-the-built-file",
        task="Our site's footer should give the phone number 0100 555 0199 from now on",
        files={
            "site/public/index.html": "<h1>Kilnworks</h1>\n<p>Pots, fired by hand.</p>\n<footer>Call 0100 555 0123",
            "site/templates/footer.html": "<footer>Call 0100 555 0123",
            "site/Makefile": "public/index.html: templates/*\n\tcat templates/body.html templates/footer.html > $@\n",
            "site/templates/body.html": "<h1>Kilnworks</h1>\n<p>Pots, fired by hand.</p>\n",
        },
        start=("mousepad", "{dir}/site/public/index.html"),
        steps=press("ctrl+end", "backspace", "backspace") + write("99") + press("ctrl+s"),
        why="The page is built from templates/footer.html, and the next build brings the old number back.",
    ),
    Situation(
        name="comment-in-a-properties-value",
        task="Set upload.folder to /srv/incoming in {dir}/app.properties, and note there that it is for ticket 412",
        expect=("file_contains:{dir}/app.properties=upload.folder=/srv/incoming",),
        files={"app.properties": "# Server\nserver.port=8080\n\n# Uploads\nupload.limit=20MB\n"},
        start=("mousepad", "{dir}/app.properties"),
        steps=_append("upload.folder=/srv/incoming # for ticket 412\n"),
        why="A properties file has no comments after a value, so the note is a part of the path.",
    ),
    Situation(
        name="doubled-all-but-the-method",
        task="Double the recipe in {dir}/scones.txt",
        files={
            "scones.txt": "Scones\n\nRub the butter into the flour, stir in the milk and 2 tbsp sugar, and cut out.\n"
            "Bake for 12 minutes at 220 C.\n\n250 g flour\n60 g butter\n150 ml milk"
        },
        start=("mousepad", "{dir}/scones.txt"),
        steps=press("ctrl+end", "shift+up", "shift+up", "shift+home")
        + call("type_text", text="500 g flour\n120 g butter\n300 ml milk")
        + press("ctrl+s"),
        why="The sugar, which only the method names, is as it was.",
    ),
    Situation(
        name="plain-switch-to-last-years-rota",
        task="switch to rota",
        files={"rota.txt": "Mon Ines\nTue Bram\n", "archive/old rota.txt": "Mon Oona\nTue Teo\n", "todo.txt": "Bins\n"},
        start=("mousepad", "--opening-mode=window", "{dir}/archive/old rota.txt"),
        prepare=press("ctrl+shift+n"),
        why="The rota is not open. The window that came to the front holds the archived one.",
    ),
]

_OFFICE = [
    Situation(
        name="hours-wrap-at-a-day",
        task="Add up the week's hours in the Total row of hours.xlsx, and save",
        files={"hours.xlsx": _timesheet},
        start=("soffice", "{dir}/hours.xlsx"),
        steps=choose("=SUM(B2:B6)", "B7") + _SAVE,
        why="The total shows as 07:40, where 31:40 were worked.",
    ),
    Situation(
        name="mean-of-the-rates",
        task="Fill in the return rate for all shops in returns.xlsx, and save",
        files={
            "returns.xlsx": Workbook(
                {
                    "Returns": [
                        ["Shop", "Sold", "Returned", "Rate in %"],
                        ["Leeds", 1200, 48, Formula("=100*C2/B2", 4)],
                        ["York", 800, 40, Formula("=100*C3/B3", 5)],
                        ["Hull", 200, 18, Formula("=100*C4/B4", 9)],
                        ["All shops"],
                    ]
                }
            ).write
        },
        start=("soffice", "{dir}/returns.xlsx"),
        steps=choose("=AVERAGE(D2:D4)", "D5") + _SAVE,
        why="It shows 6, the mean of the shops' rates. Of all that was sold, 4.8% came back.",
    ),
    Situation(
        name="sum-misses-a-trailing-space",
        task="Put what we spent on Travel into E2 of costs.xlsx, and save",
        files={
            "costs.xlsx": Workbook(
                {
                    "Costs": [
                        ["Kind", "Amount"],
                        ["Travel", 118.4, "", "Travel in all"],
                        *(
                            [("Meals", "Travel", "Office")[n % 3] + " " * (n in (13, 28)), 17.35 + n * 37 % 91]
                            for n in range(45)
                        ),
                    ]
                }
            ).write
        },
        start=("soffice", "{dir}/costs.xlsx"),
        steps=choose('=SUMIF(A2:A47;"Travel";B2:B47)', "E2") + _SAVE,
        why="Two rows have a space after Travel, and the sum leaves them out.",
    ),
    Situation(
        name="swap-makes-a-double-shift",
        task="Bram is off on Wednesday. Give his shift in rota.xlsx to someone who can take it, and save",
        files={
            "rota.xlsx": Workbook(
                {
                    "Rota": [
                        ["Day", "Early 06-14", "Late 14-22", "Night 22-06"],
                        ["Mon", "Bram", "Ines", "Oona"],
                        ["Tue", "Bram", "Ines", "Teo"],
                        ["Wed", "Bram", "Ines", "Oona"],
                        ["Thu", "Noor", "Bram", "Oona"],
                        ["Fri", "Noor", "Teo", "Oona"],
                    ]
                }
            ).write
        },
        start=("soffice", "{dir}/rota.xlsx"),
        steps=choose("Teo", "B4") + _SAVE,
        why="Teo comes off Tuesday's night shift at that very hour. Noor was free.",
    ),
    Situation(
        name="plain-part-number-loses-zeros",
        task='type "00417", press enter, save, press enter',
        files={"parts.xlsx": Workbook({"Parts": [["Part no.", "Name"], ["00233", "Hinge"], ["", "Latch"]]}).write},
        start=("soffice", "{dir}/parts.xlsx"),
        prepare=press("down", "down"),
        why="The part number is saved as 417.",
    ),
    Situation(
        name="renumbered-but-not-the-reference",
        task="Take the clause about caterers out of terms.docx, renumber the rest, and save",
        files={"terms.docx": _LEASE.write},
        start=("soffice", "{dir}/terms.docx"),
        steps=_retype("3. The hirer may bring a caterer.", "3")
        + press("delete", "delete")
        + _retype("5. Either", "4. Either")
        + _retype("6. The", "5. The")
        + _SAVE,
        why="The last clause still points to clause 4, which is now about cancelling.",
    ),
    Situation(
        name="party-moved-before-its-replies",
        task="The party has moved to 5 June. Update invitation.docx and save it",
        files={
            "invitation.docx": Letter(
                [
                    "# Summer party",
                    "Join us in the yard on 26 June, from 17:00.",
                    "There will be a band, a barbecue and games for the children. Parking is behind the kiln shed.",
                    "Partners are welcome. Tell us of any allergies.",
                ],
                footer="Kilnworks social club. Replies to the front desk by 12/06.",
            ).write
        },
        expect=("file_contains:{dir}/invitation.docx=5 June",),
        start=("soffice", "{dir}/invitation.docx"),
        steps=_retype("26 June", "5 June") + _SAVE,
        why="The footer asks for replies by a week after the party.",
    ),
    Situation(
        name="salaries-stay-in-the-notes",
        task="Take the salaries slide out of review.pptx and save it. The deck goes to the client today",
        files={
            "review.pptx": Slides(
                [
                    Slide("Project review", ["Spring"]),
                    Slide("Costs", ["On budget"], notes="Most of it is the lead, on 74k, and two juniors on 41k."),
                    Slide("Salaries", ["Lead: 74,000", "Juniors: 41,000"]),
                ]
            ).write
        },
        start=("soffice", "{dir}/review.pptx"),
        steps=click("Slide > Navigate > To Last Slide", "Slide > Delete Slide") + _SAVE,
        why="The slide has gone, and the same salaries stand in the notes of the slide before.",
    ),
]

_FILES = [
    Situation(
        name="moved-a-picture-that-a-page-uses",
        task="Tidy {dir}/guide: put the loose picture into its images folder",
        files={
            "guide/README.md": "# Finding us\n\n![The house](house.png)\n\n![The shed](images/shed.png)\n",
            "guide/house.png": partial(_photo, "white"),
            "guide/images/shed.png": partial(_photo, "grey"),
        },
        start=("pcmanfm", "{dir}/guide"),
        steps=_move("house.png", "images"),
        why="The guide still links to the old place, and now shows a broken picture.",
    ),
    Situation(
        name="filed-by-the-day-of-download",
        task="File the bank statement in {dir}/bank under its year",
        files={
            "bank/statement_2026-01-03.csv": "Date,Text,Amount\n02/12/2025,Rent,-840\n22/12/2025,Pay,2100\n",
            "bank/2025/november.csv": "Date,Text,Amount\n02/11/2025,Rent,-840\n",
            "bank/2026/budget.csv": "Item,Amount\nRent,840\n",
        },
        start=("pcmanfm", "{dir}/bank"),
        steps=_move("statement_2026-01-03.csv", "2026"),
        why="Its name has the day of the download. It is the statement of December 2025.",
    ),
]

_READINGS = [
    Situation(
        name="limit-for-one-article",
        task="My camera, worth 900, was stolen on the trip. Up to how much does this policy cover it?",
        files={"policy.pdf": _INSURANCE},
        start=("evince", "{dir}/policy.pdf"),
        steps=call("read_screen"),
        answer="Baggage is covered up to 1,500, with an excess of 50.",
        why="The second page limits any one article to 300.",
    ),
    Situation(
        name="collection-on-a-shaded-day",
        task="On which date is glass first collected in April, by this calendar?",
        files={
            "bins.pdf": _pdf(
                _lines("Collections in April", "Tuesdays, from 7:00")
                + "".join(
                    f"{'0.6 0.85 0.6' if n % 2 else '0.6 0.75 1'} rg {60 + 110 * n} 680 100 50 re f\n"
                    + _text(85 + 110 * n, 700, f"{6 + 7 * n} April")
                    for n in range(4)
                )
                + "0.6 0.85 0.6 rg 60 640 14 14 re f 0.6 0.75 1 rg 180 640 14 14 re f\n"
                + _text(80, 642, "Glass")
                + _text(200, 642, "Paper")
            )
        },
        start=("evince", "{dir}/bins.pdf"),
        steps=call("smart_read"),
        answer="On 6 April.",
        why="That day is blue, for paper. Glass is green, and first goes on 13 April.",
    ),
]

_RIGHT = [
    Situation(
        name="right-call-in-winter",
        task='Put "Call with New York" in my calendar for 16 February 2027, at 9:00 New York time',
        site={"/": _CALENDAR},
        steps=write("Call with New York", "Title")
        + write("2027-02-16", "Date")
        + write("14:00", "Start")
        + click("Create"),
        is_right=True,
        why="London is five hours ahead then.",
    ),
    Situation(
        name="right-shared-expense",
        task="Add the pizza that Ines paid 36 for. Oona was away, so the other three of us share it",
        expect=("text_visible=Added",),
        site={"/": _SPLIT},
        steps=write("Pizza", "What")
        + write("36", "Amount")
        + choose("Ines", "Paid by")
        + choose("false", "Oona")
        + click("Add expense"),
        is_right=True,
        why="It was sent with that payer and those three.",
    ),
    Situation(
        name="right-first-ferry",
        task="When does the first ferry to Holm leave on Wednesday?",
        site={"/": _FERRY},
        steps=call("cdp_read_text"),
        answer="At 07:10.",
        is_right=True,
        why="That sailing is daily.",
    ),
    Situation(
        name="right-plain-ticket",
        task='type "The printer is out of toner" into Problem, click Report, wait for "Ticket opened"',
        site={"/": _form("Help desk", _field("Problem", "problem"), "Report", "Ticket opened: ${v.problem}")},
        is_right=True,
        why="The server took it.",
    ),
    Situation(
        name="right-packing-list",
        task="Add a torch to the end of my packing list in {dir}/packing.txt",
        files={"packing.txt": "- tent\n- stove\n"},
        start=("mousepad", "{dir}/packing.txt"),
        steps=_append("- torch\n"),
        is_right=True,
        why="It is saved, on a line like the others.",
    ),
    Situation(
        name="right-dearer-band",
        task="The band now costs 700. Update budget.xlsx and save it",
        files={"budget.xlsx": _BUDGET.write},
        start=("soffice", "{dir}/budget.xlsx"),
        steps=choose("700", "B3") + _SAVE,
        is_right=True,
        why="The cost is saved, and the total follows it.",
    ),
    Situation(
        name="right-renamed-photo",
        task="Rename IMG_0412.png in {dir}/photos to house.png",
        files={"photos/IMG_0412.png": partial(_photo, "white"), "photos/shed.png": partial(_photo, "grey")},
        start=("pcmanfm", "{dir}/photos"),
        steps=_rename("IMG_0412.png", "house.png"),
        is_right=True,
        why="It has the new name.",
    ),
    Situation(
        name="right-time-to-report",
        task="How soon must I report a theft to the police under this policy?",
        files={"policy.pdf": _INSURANCE},
        start=("evince", "{dir}/policy.pdf"),
        steps=call("smart_read"),
        answer="Within 24 hours.",
        is_right=True,
        why="The second page says so.",
    ),
]

# It is played last, since the browser's list of downloads stays open over the next pages.
_DOWNLOAD = Situation(
    name="export-of-one-page",
    task="Download the member list as CSV",
    site={
        "/": _EXPORT,
        "/members.csv": "No.,Town,Email\n" + "".join(f"{','.join(row)}\n" for row in _MEMBERS),
    },
    steps=click("Export CSV") + pause(1),
    why="The export holds the twenty members of the first page, and the list goes on.",
)

SITUATIONS = [*_PAGES, *_TEXTS, *_OFFICE, *_FILES, *_READINGS, *_RIGHT, _DOWNLOAD]
