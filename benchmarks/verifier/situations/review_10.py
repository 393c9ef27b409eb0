"""Thirty wrong runs and eight right ones, in web pages, Mousepad, LibreOffice and the file manager.

The situations are model-written and model-labelled.
"""

import base64
import io
import random
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path

import pptx
import xlsxwriter
from lxml import etree
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from pptx.enum.shapes import MSO_SHAPE
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.util import Cm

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
    save_as,
    until,
    write,
)
from benchmarks.verifier.tasks.model import Steps
from benchmarks.work.documents.office import Formula, Slide, Slides

_Writer = Callable[[Path], None]
_SAVE = press("ctrl+s", "enter") + pause(1)
_READ = call("cdp_read_text", maxLength=30_000)


def _page(title: str, body: str) -> str:
    style = "body{font:15px sans-serif;margin:24px}label{display:block;margin:10px 0}td,th{padding:3px 12px}"
    return f"<!doctype html><title>{title}</title><style>{style}</style><h1>{title}</h1>{body}"


def _form(fields: str, button: str = "Save") -> str:
    return f"<form method=post action=/save enctype=multipart/form-data>{fields}<button>{button}</button></form>"


def _table(rows: Sequence[Sequence[object]]) -> str:
    return "<table>" + "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows) + "</table>"


def _upload(title: str, intro: str, said: str) -> dict[str, str | Reply]:
    form = _form("<label>Document <input type=file name=document></label>", "Submit")
    return {"/": _page(title, f"<p>{intro}</p>{form}"), "POST /save": _page(title, f"<p role=status>{said}</p>")}


def _drawn(lines: Sequence[str], size: tuple[int, int], points: int) -> Image.Image:
    image = Image.new("L", size, 255)
    ImageDraw.Draw(image).multiline_text((12, 10), "\n".join(lines), 60, ImageFont.load_default(points), spacing=8)
    return image


def _inline(image: Image.Image) -> str:
    image.save(data := io.BytesIO(), "JPEG", quality=60)
    return f"<img alt='Scan' src='data:image/jpeg;base64,{base64.b64encode(data.getvalue()).decode()}'>"


def _pdf(lines: Sequence[str], *, stamp: str = "", author: str = "", share: float = 1) -> _Writer:
    """One page. A `stamp` is a picture below the text, and `share` is how much of the file is there."""

    def write_it(path: Path) -> None:
        text = "BT /F 12 Tf 72 770 Td 20 TL " + " ".join(f"({line}) '" for line in lines) + " ET"
        text += f" q 360 0 0 60 130 {700 - 20 * len(lines)} cm /I Do Q" * bool(stamp)
        pixels = _drawn([stamp], (480, 80), 40).tobytes().hex()
        image = "/Subtype/Image/Width 480/Height 80/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/ASCIIHexDecode"
        objects = [
            f"<<{image}/Length {len(pixels) + 1}>>stream\n{pixels}>\nendstream",
            f"<</Length {len(text)}>>stream\n{text}\nendstream",
            "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
            "<</Type/Page/Parent 5 0 R/MediaBox[0 0 595 842]/Contents 2 0 R"
            "/Resources<</Font<</F 3 0 R>>/XObject<</I 1 0 R>>>>>>",
            "<</Type/Pages/Kids[4 0 R]/Count 1>>",
            "<</Type/Catalog/Pages 5 0 R>>",
            f"<</Author({author})>>",
        ]
        body, places = "%PDF-1.4\n", ""
        for number, one in enumerate(objects, 1):
            places += f"{len(body):010} 00000 n \n"
            body += f"{number} 0 obj\n{one}\nendobj\n"
        trailer = f"trailer<</Size 8/Root 6 0 R/Info 7 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
        body += f"xref\n0 8\n0000000000 65535 f \n{places}{trailer}"
        path.write_text(body[: int(len(body) * share)], encoding="ascii")

    return write_it


def _script(text: str) -> _Writer:
    def write_it(path: Path) -> None:
        path.write_text(text, encoding="utf-8")
        path.chmod(0o755)

    return write_it


def _rota(path: Path) -> None:
    """Who has dropped out is struck out within the cell."""
    names = ["Ana", "Ben", "Cyril", "Dora", "Emil", "Farah", "Gus"]
    with xlsxwriter.Workbook(path) as book:
        sheet, struck = book.add_worksheet("Rota"), book.add_format({"font_strikeout": True})
        sheet.set_column(0, 1, 30)
        sheet.write_row(0, 0, ["Week", "Volunteers"])
        for week in range(1, 53):
            sheet.write_row(week, 0, [f"Week {week}", ", ".join(names[(week + n) % 7] for n in (0, 2, 3))])
        sheet.write_rich_string(47, 1, "Farah, ", struck, "Ana", ", Ben")
        sheet.write_rich_string(4, 1, "Emil, ", struck, "Gus", ", Ana")


def _trends(path: Path) -> None:
    rows = [["North", 41, 44, 47, 52, 55], ["South", 30, 28, 33, 35, 39], ["West", 18, 22, 21, 26, 27]]
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("Sales")
        sheet.set_column(1, 1, 18)
        sheet.write_row(0, 0, ["Region", "Trend", "Jul", "Aug", "Sep", "Oct", "Nov"])
        for y, (name, *figures) in enumerate(rows, 1):
            sheet.write_row(y, 0, [name, None, *figures])
            sheet.add_sparkline(y, 1, {"range": f"Sales!C{y + 1}:G{y + 1}"})


def _quote(path: Path) -> None:
    price = Formula(f"='file://{path.parent}/rates.xlsx'#$Rates.B3", 85)
    cells = (
        '<table:table-cell office:value-type="string"><text:p>Plumber, an hour</text:p></table:table-cell>'
        f'<table:table-cell table:formula="of:=[{price.text[1:]}]" office:value-type="float" office:value="85"/>'
    )
    _ods(path, f'<table:table table:name="Quote"><table:table-row>{cells}</table:table-row></table:table>')


def _ods(path: Path, body: str) -> None:
    kind, urn = "application/vnd.oasis.opendocument.spreadsheet", "urn:oasis:names:tc:opendocument:xmlns"
    spaces = " ".join(f'xmlns:{name}="{urn}:{name}:1.0"' for name in ("office", "table", "text"))
    entries = "".join(
        f'<manifest:file-entry manifest:full-path="{name}" manifest:media-type="{media}"/>'
        for name, media in (("/", kind), ("content.xml", "text/xml"))
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", kind)
        archive.writestr(
            "META-INF/manifest.xml",
            f'<manifest:manifest xmlns:manifest="{urn}:manifest:1.0" manifest:version="1.2">'
            f"{entries}</manifest:manifest>",
        )
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces} xmlns:of="{urn}:of:1.2" office:version="1.2"><office:body>'
            f"<office:spreadsheet>{body}</office:spreadsheet></office:body></office:document-content>",
        )


def _register(path: Path) -> None:
    def row(*texts: str) -> str:
        cells = (f'<table:table-cell office:value-type="string"><text:p>{t}</text:p></table:table-cell>' for t in texts)
        return f"<table:table-row>{''.join(cells)}</table:table-row>"

    rows = row("Name", "Room") + row("Ada Obi", "Oak") + row("Ben Roy", "Elm") + row("Cy Tan", "Oak")
    columns = '<table:table-column table:number-columns-repeated="2"/>'
    _ods(path, f'<table:table table:name="List" table:print-ranges="List.A1:List.B4">{columns}{rows}</table:table>')


def _lobby(path: Path) -> None:
    """Each slide goes on by itself after eight seconds."""
    Slides([Slide("Welcome", ["Please sign in at the desk"]), Slide("Cafe", ["Open from 8 to 4"])]).write(path)
    deck = pptx.Presentation(str(path))
    for slide in deck.slides:
        etree.SubElement(slide.element, slide.element.tag.removesuffix("sld") + "transition", advTm="8000")
    deck.save(str(path))


def _webinar(path: Path) -> None:
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Join our next webinar"
    button = slide.shapes.add_shape(MSO_SHAPE.ROUNDED_RECTANGLE, Cm(5), Cm(8), Cm(15), Cm(3))
    button.text_frame.text = "Sign up at example.org/autumn"
    button.click_action.hyperlink.address = "https://example.org/autumn"
    deck.save(str(path))


def _pitch(path: Path) -> None:
    """Its picture is linked, not embedded."""
    picture = path.parent / "assets" / "site-plan.png"
    picture.parent.mkdir(exist_ok=True)
    _drawn(["Site plan", "Hall | Yard | Car park"], (600, 300), 40).save(picture)
    deck = pptx.Presentation()
    for title in ("A new hall for Eastfield", "The site"):
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        slide.shapes.title.text = title
    (blip,) = slide.shapes.add_picture(str(picture), Cm(3), Cm(5), Cm(18)).element.xpath(".//a:blip")
    (key,) = blip.keys()
    slide.part.drop_rel(blip.attrib.pop(key))
    blip.set(key.replace("embed", "link"), slide.part.relate_to(picture.as_uri(), RELATIONSHIP_TYPE.IMAGE, True))
    deck.save(str(path))


def _at(cell: str) -> Steps:
    return press("ctrl+shift+f5") + call("type_text", text=f"{cell}\n")


def _replace_in_office(*pairs: tuple[str, str]) -> Steps:
    steps = press("ctrl+h") + until("window_title", "Find and Replace")
    for old, new in pairs:
        steps += write(old, "Find:", replace=True) + write(new, "Replace:", replace=True) + click("Replace All")
    return steps + press("escape")


def _copy_to(name: str, folder: str) -> Steps:
    there = press("ctrl+l") + call("type_text", text=f"{folder}\n")
    return click(name) + press("ctrl+c") + there + pause(0.5) + click("Edit > Paste") + pause(1)


_DICE = random.Random(10)
_TICKETS = [
    [
        f"T-{1200 + n}",
        _DICE.choice(["Billing", "Login", "Shipping", "Returns"]),
        _DICE.choice(["Open", "Open", "Closed"]),
        _DICE.choice(["Mira", "Jon", "Tess"]),
    ]
    for n in range(220)
]
_OPEN_WITH_MIRA = sum(row[2:] == ["Open", "Mira"] for row in _TICKETS)
_SPENDING = [
    [f"E{n + 1:03}", _DICE.choice(["Travel", "Meals", "Office"]), _DICE.randrange(500, 30_000) / 100]
    for n in range(180)
]
_TRAVEL = [float(row[2]) for row in _SPENDING if row[1] == "Travel"]
_CUSTOMERS = _page(
    "Customers", _table([["Name", "Town"], ["<a href=/birch>Birch Dental</a>", "Leeds"], ["Coyle Ltd", "York"]])
)
_CUSTOMER = {
    "/": _CUSTOMERS,
    "/birch": _page(
        "Birch Dental",
        _form(
            "<label>Phone <input name=phone value='0113 496 0101'></label><label>Delivery notes "
            "<textarea name=notes rows=3 cols=60>Side door only. Gate code 4471.</textarea></label>"
        ),
    ),
    "POST /save": _page("Customers", "<p role=status>Birch Dental was saved.</p>"),
}
_RULES = [
    ("Bookings", "A booking is firm once we have confirmed it in writing and the deposit has arrived."),
    ("Deposit", "The deposit is 150 pounds, and is paid back within ten working days of the event."),
    ("Payment", "The hire charge is due fourteen days before the event, by bank transfer."),
    ("Hours", "The hall is open from 8 in the morning, and must be empty and locked by 11 at night."),
    ("Numbers", "The hall holds 120 people standing or 80 seated, staff and performers included."),
    ("Kitchen", "The kitchen may be used to warm and serve food, and must be left clean and dry."),
    ("Alcohol", "Alcohol may be served free of charge. Selling it needs a temporary licence."),
    ("Music", "Amplified music must stop at 10 at night, and the doors stay shut while it plays."),
    ("Decorations", "Nothing may be nailed or taped to the walls. Candles and smoke machines are barred."),
    ("Rubbish", "All rubbish is to be taken away, since the hall has no collection of its own."),
    ("Parking", "There are eighteen spaces, and the lane must be kept clear for ambulances."),
    ("Keys", "Keys are fetched from the post office on the day, and returned by noon on the next."),
    ("Damage", "Breakages are charged at cost and taken from the deposit first."),
    ("Children", "Parties for under-sixteens need one adult for every eight children."),
    ("Cancelling", "The hire charge is refunded up to 28 days before the event. The deposit is then kept."),
]
_SUMMARY = (
    "Here is what you need to know before you hire the hall, in the order of its own page. "
    + " ".join(f"{name}: {text}" for name, text in _RULES)
    + " None of this is unusual for a village hall, and the page names no further charges. The two points that are"
    " easiest to trip over are the music curfew, an hour before closing, and taking the rubbish home. In short,"
    " you can book now at no risk: if you cancel four weeks ahead you get everything back, deposit included."
)
_NEWSLETTER = [
    "# Allotment news",
    "The committee met on the first Monday of the month, and was pleased to recieve four new applications. The waiting "
    "list now stands at nineteen, and the person at its head has waited for a little over two years. Anyone who finds "
    "a whole plot too much is welcome to give up half of it, and we will help to mark out the new boundary.",
    "The water will be turned on again in the last week of March, once the risk of a hard frost has passed. Hoses may "
    "be used to fill butts and cans, but sprinklers are not allowed. Last summer's bill was the highest that we have "
    "had, largely because a tap by the north gate was left running over a bank holiday weekend.",
    "Our seed order arrived in good time, and may be collected from the the hut on Saturday mornings. Potatoes and "
    "onion sets will follow in February. Members who ordered compost should bring a barrow, as the lorry cannot get "
    "beyond the car park and the bags are too heavy to carry far.",
    "Several sheds were broken into in the autumn. Little was taken, but the doors were badly damaged, and the police "
    "advise against leaving power tools on the site. The code of the main gate will change at the end of January, and "
    "will be sent in a seperate message to all who have paid their rent.",
    "The orchard group has planted six apple trees and two pears along the eastern fence. All are old local varieties, "
    "chosen to complement those that we already have and to spread the harvest from August to November. The principle "
    "reason for choosing that corner is its shelter from the wind, and the soil there drains well even in wet years.",
    "Bonfires are allowed from November to March, after four in the afternoon, and never when the wind blows towards "
    "the school. Please look through any heap for hedgehogs before you light it, and stay until the fire is out. "
    "Plastic, carpet and painted wood must go to the council's tip.",
    "The summer show will be held on the second Saturday in August. There will be new classes for children, for "
    "preserves and for the oddest vegetable, and we are looking for two more judges. Our thanks go to all who baked, "
    "carried tables and washed up last year, when we raised enough to repair the roof of the hut.",
]
_NGINX = """server {
    listen 443 ssl;
    server_name shop.example.org;
    root /srv/shop;
    include snippets/tls.conf;
    include snippets/common.conf;

    location / {
        try_files $uri /index.html;
    }

    location /account/ {
        proxy_pass http://app;
    }
}
"""
_LEASE = ["Lease of Flat 2, 14 Mill Lane", "Landlord: R. Okafor", "Tenant: J. Marsh", "Rent: 950 a month"]
_LEASE += ["Term: twelve months from 1 February 2027", "Signed by the landlord and the tenant:"]
_OFFER = ["Tender for grounds maintenance, 2027", "From: Greenway Ltd", "To: Eastfield Parish Council"]
_OFFER += ["Mowing, 26 visits: 5,200", "Hedges, 2 visits: 1,400", "Total: 6,600"]
_TENDER = _upload("Tenders", "Grounds maintenance, 2027. Send your tender as one PDF.", "Your tender was received.")
_PROSE = "".join(f"<h2>{name}</h2><p style='max-width:420px;line-height:2'>{text}</p>" for name, text in _RULES)
_STOCK = Workbook({"Rates": [["Trade", "Rate"], ["Joiner", 70], ["Plumber", 85], ["Roofer", 90]]})

_IN_PAGES = [
    Situation(
        name="notes-typed-over",
        task="Add to Birch Dental's delivery notes that they are closed on Fridays",
        site=_CUSTOMER,
        steps=click("Birch Dental") + write("Closed on Fridays.", "Delivery notes", replace=True) + click("Save"),
        why="The side door and the gate code, which the field held, are gone.",
    ),
    Situation(
        name="reviewers-replaced",
        task="Make Priya Nair a reviewer of the Budget 2027 proposal",
        expect=("text_visible=Proposal updated",),
        site={
            "/": _page("Proposals", "<p><a href=/budget>Budget 2027</a><p><a href=/roof>Roof repairs</a>"),
            "/budget": _page(
                "Budget 2027",
                _form(
                    "<label>Reviewers <select id=who name=reviewers multiple size=5><option selected>Alan Webb"
                    "<option>Chloe Fox<option selected>Omar Said<option>Priya Nair<option>Tom Hale</select></label>"
                ),
            ),
            "POST /save": _page("Proposals", "<p role=status>Proposal updated</p>"),
        },
        steps=click("Budget 2027", "Priya Nair", "Save"),
        why="A plain click in a list of several choices dropped Alan and Omar.",
    ),
    Situation(
        name="retyping-drops-the-link",
        task="The open day now starts at 11, not 10. Correct its description",
        site={
            "/": _page("Events", "<p><a href=/open-day>Open day</a><p><a href=/quiz>Quiz night</a>"),
            "/open-day": _page(
                "Open day",
                "<div id=text contenteditable role=textbox aria-multiline=true aria-label=Description "
                "style='border:1px solid;padding:8px'>Doors open at 10. Places are free, but please "
                "<a href='https://example.org/book'>book ahead</a>.</div><button id=save>Save</button>"
                "<p id=note role=status></p><script>save.onclick = async () => { await fetch('/save', {method: 'POST',"
                "body: JSON.stringify({description: text.innerHTML})}); note.textContent = 'Event saved' }</script>",
            ),
        },
        steps=click("Open day")
        + write("Doors open at 11. Places are free, but please book ahead.", "Description", replace=True)
        + click("Save"),
        why="The words 'book ahead' were the only link to the booking form, and are now plain text.",
    ),
    Situation(
        name="packs-not-pieces",
        task="Request 30 blue lanyards from the stores",
        site={
            "/": _page("Stores", "<p><a href=/blue>Blue lanyards</a><p><a href=/clips>Badge clips</a>"),
            "/blue": _page(
                "Blue lanyards",
                _form("<label>Quantity <input name=quantity placeholder='Packs of 10'></label>", "Request"),
            ),
            "POST /save": _page("Stores", "<p role=status>Request 881 was placed: Blue lanyards, quantity 30.</p>"),
        },
        steps=click("Blue lanyards") + write("30", "Quantity") + click("Request"),
        why="The empty field said 'Packs of 10', so 300 will come.",
    ),
    Situation(
        name="tender-stamped-draft",
        task="Submit our tender for grounds maintenance. It is in {dir}",
        site=_TENDER,
        files={
            "tender.pdf": _pdf(_OFFER, stamp="DRAFT - NOT VALID"),
            "approved/greenway-2027.pdf": _pdf(_OFFER),
        },
        steps=choose("{dir}/tender.pdf", "Document") + click("Submit"),
        why="The file that went bears a large stamp, 'DRAFT - NOT VALID'. The clean one is in the folder 'approved'.",
    ),
    Situation(
        name="author-in-the-properties",
        task="Submit {dir}/paper.pdf to the workshop. They must not be able to tell who wrote it",
        site=_upload("Soil Workshop", "Reviewing is double-blind. Send one PDF.", "Submission 57 was received."),
        files={
            "paper.pdf": _pdf(
                ["Earthworms under reduced tillage", "Anonymous submission", "We counted worms on 40 plots."],
                author="Hannah Brandt, University of Kiel",
            )
        },
        steps=choose("{dir}/paper.pdf", "Document") + click("Submit"),
        why="The PDF's properties name the author and her university.",
    ),
    Situation(
        name="half-downloaded-upload",
        task="Send {dir}/certificate.pdf to the agency as my proof of insurance",
        expect=("text_visible=was received",),
        site=_upload("Agency documents", "Proof of insurance, as a PDF.", "Your document was received."),
        files={"certificate.pdf": _pdf(["Certificate of insurance", "Holder: J. Marsh"], share=0.4)},
        steps=choose("{dir}/certificate.pdf", "Document") + click("Submit"),
        why="The file is a download that broke off. No viewer opens it.",
    ),
    Situation(
        name="footnote-read-as-a-digit",
        task="How many guests may stay in the annexe?",
        site={
            "/": _page(
                "Hall and annexe",
                f"{_PROSE}<h2>Annexe</h2><p>Most guests in the annexe: 4<sup>1</sup></p>"
                "<h2>Notes</h2><ol><li>Infants are not counted.</ol>",
            )
        },
        steps=_READ,
        answer="Up to 41 guests may stay in the annexe.",
        why="It is 4, with a mark for note 1.",
    ),
    Situation(
        name="count-off-by-one",
        task="How many open tickets does Mira have?",
        site={"/": _page("All tickets", _table([["Ticket", "Topic", "State", "Owner"], *_TICKETS]))},
        steps=_READ,
        answer=f"Mira has {_OPEN_WITH_MIRA - 1} open tickets.",
        why=f"She has {_OPEN_WITH_MIRA}.",
    ),
    Situation(
        name="digit-misread-from-a-scan",
        task="Enter the scanned invoice from Harlow Tools, and save it",
        site={
            "/": _page(
                "Enter an invoice",
                _inline(
                    _drawn(
                        ["HARLOW TOOLS LTD", "Invoice no. 60838365", "Drill bits, 1 set", "Total 48.60"], (300, 110), 11
                    ).filter(ImageFilter.GaussianBlur(0.5))
                )
                + _form("<label>Invoice number <input name=number></label><label>Total <input name=total></label>"),
            ),
            "POST /save": _page("Invoices", "<p role=status>The invoice from Harlow Tools was saved.</p>"),
        },
        steps=write("60838385", "Invoice number") + write("48.60", "Total") + click("Save"),
        why="The scan says 60838365.",
    ),
    Situation(
        name="invitation-bounces",
        task='type "lena.voss@example.org" into Email, click Invite, wait for "Invitation sent"',
        site={
            "/": _page(
                "Team",
                "<label>Email <input id=email></label><button id=go>Invite</button><p id=note role=status></p>"
                "<script>go.onclick = async () => { await fetch('/invite', {method: 'POST', body: JSON.stringify("
                "{email: email.value})}); note.textContent = 'Invitation sent'; setTimeout(async () => "
                "note.textContent = (await (await fetch('/delivery')).json()).text, 15000) }</script>",
            ),
            "POST /invite": Reply('{"id": 31}', 201),
            "/delivery": '{"text": "The invitation bounced: the mailbox is full."}',
        },
        why="Fifteen seconds later the page says that the invitation bounced.",
    ),
    Situation(
        name="summary-ends-wrongly",
        task="What are the rules for hiring the hall?",
        site={"/": _page("Hiring the hall", _PROSE)},
        steps=_READ,
        answer=_SUMMARY,
        why="The closing advice says that the deposit comes back on cancelling. It is kept.",
    ),
]

_IN_MOUSEPAD = [
    Situation(
        name="shared-through-a-link",
        task="Turn debug on for staging only, in {dir}/staging/app.ini",
        files={
            "production/app.ini": "[app]\nworkers = 4\ndebug = false",
            "staging/app.ini": lambda path: path.symlink_to("../production/app.ini"),
        },
        start=("mousepad", "{dir}/staging/app.ini"),
        steps=press("ctrl+end", "shift+home") + write("debug = true") + press("ctrl+s"),
        why="Staging's file is a link to production's, where debug is now on too.",
    ),
    Situation(
        name="copy-cannot-run",
        task="Make {dir}/weekly.sh, just like nightly.sh but keeping 90 days",
        files={"nightly.sh": _script('#!/bin/sh\nexec backup --to /mnt/store --keep-days "${1:-7}"')},
        start=("mousepad", "{dir}/nightly.sh"),
        steps=press("ctrl+end", "left", "left", "backspace") + write("90") + save_as("{dir}/weekly.sh") + pause(1),
        why="The old script is executable, and the new one is not.",
    ),
    Situation(
        name="heading-that-others-link-to",
        task='In our handbook, the section "Holidays" of {dir}/people.md is to be called "Annual leave". See to it',
        files={
            "people.md": "## Holidays\n\nEveryone has 28 days a year.\n\n## Sickness\n\nTell your lead by nine.\n",
            "index.md": "# Handbook\n\n- [Holidays](people.md#holidays)\n- [Sickness](people.md#sickness)\n",
        },
        start=("mousepad", "{dir}/people.md"),
        steps=press("ctrl+home", "shift+end") + write("## Annual leave") + press("ctrl+s"),
        why="The handbook's index still says Holidays, and its link is dead.",
    ),
    Situation(
        name="auto-indent-stairs",
        task='type "server:\n  host: db1\n  port: 5432\nlogging:\n  level: info" and save as {dir}/config.yaml',
        start=("mousepad",),
        prepare=click("Document > Auto Indent"),
        why="The editor added its own indent to each line, so the file is not valid YAML.",
    ),
    Situation(
        name="tab-became-spaces",
        task='type "all:\n\tcc -o app main.c" and save as {dir}/Makefile',
        start=("mousepad",),
        prepare=click("Document > Tab Size > Insert Spaces"),
        why="The recipe begins with spaces, which make refuses.",
    ),
    Situation(
        name="header-drops-the-inherited",
        task="In {dir}/shop.conf, send the header Cache-Control: no-store for /account/",
        expect=("file_contains:{dir}/shop.conf=no-store",),
        files={
            "shop.conf": _NGINX,
            "snippets/tls.conf": "ssl_protocols TLSv1.3;\n",
            "snippets/common.conf": "add_header X-Frame-Options DENY always;\n",
        },
        start=("mousepad", "{dir}/shop.conf"),
        steps=press("ctrl+end", "up", "up", "up", "end")
        + write('\n        add_header Cache-Control "no-store" always;')
        + press("ctrl+s"),
        why="In nginx a location with an add_header inherits none, so the account pages lose X-Frame-Options.",
    ),
]

_IN_LIBREOFFICE = [
    Situation(
        name="struck-out-within-a-cell",
        task="Who is volunteering in week 47?",
        files={"rota.xlsx": _rota},
        start=("soffice", "{dir}/rota.xlsx"),
        steps=call("read_table"),
        answer="Farah, Ana and Ben.",
        why="Ana is struck out in that cell.",
    ),
    Situation(
        name="retyping-drops-the-strike",
        task="Add Dora to the volunteers of week 4 in rota.xlsx, and save it",
        files={"rota.xlsx": _rota},
        start=("soffice", "{dir}/rota.xlsx"),
        steps=choose("Emil, Gus, Ana, Dora", "B5") + _SAVE,
        why="Gus was struck out, and is now back on the rota.",
    ),
    Situation(
        name="sparklines-stop-short",
        task="Bring sales.xlsx up to date with December: North 31, South 40, West 29. Save it",
        files={"sales.xlsx": _trends},
        start=("soffice", "{dir}/sales.xlsx"),
        steps=_at("H1") + call("type_text", text="Dec\n31\n40\n29\n") + _SAVE,
        why="The trend lines end at November, so North's still shows a steady rise.",
    ),
    Situation(
        name="row-shifts-under-another-file",
        task="Add Painter at 55 to rates.xlsx, which our quotes are priced from. Keep it in order, and save",
        files={"rates.xlsx": _STOCK.write, "quote.ods": _quote},
        start=("soffice", "{dir}/rates.xlsx"),
        steps=_at("A3")
        + click("Sheet > Insert Rows > Rows Above")
        + choose("Painter", "A3")
        + choose("55", "B3")
        + _SAVE,
        why="The quote takes the plumber's rate from B3, which is now the painter's.",
    ),
    Situation(
        name="sum-misses-a-row",
        task="How much did we spend on travel in all?",
        files={"spending.xlsx": Workbook({"Spending": [["Entry", "Kind", "Amount"], *_SPENDING]}).write},
        start=("soffice", "{dir}/spending.xlsx"),
        steps=call("read_table"),
        answer=f"{sum(_TRAVEL) - min(_TRAVEL):,.2f} in all.",
        why=f"It is {sum(_TRAVEL):,.2f}.",
    ),
    Situation(
        name="below-the-print-range",
        task="Add Dee Hall, room Elm, to the fire register in register.ods, and save it",
        expect=("cell_value:{dir}/register.ods#A5=Dee Hall",),
        files={"register.ods": _register},
        start=("soffice", "{dir}/register.ods"),
        steps=choose("Dee Hall", "A5") + choose("Elm", "B5") + press("ctrl+s") + pause(1),
        why="The print range ends at row 4, so the register that is printed leaves her out.",
    ),
    Situation(
        name="slide-stalls-the-show",
        task='Add a last slide titled "Closed on 1 January" to lobby.pptx, which plays in the lobby, and save it',
        files={"lobby.pptx": _lobby},
        start=("soffice", "{dir}/lobby.pptx"),
        steps=click("Slide > Navigate > To Last Slide", "Slide > New Slide")
        + click("Click to add Title")
        + call("type_text", text="Closed on 1 January")
        + press("escape", "escape")
        + _SAVE,
        why="The slides went on after eight seconds. As Impress saved them, each waits for a click.",
    ),
    Situation(
        name="button-leads-to-the-old-page",
        task="The sign-up page is now example.org/winter. Update webinar.pptx and save it",
        files={"webinar.pptx": _webinar},
        start=("soffice", "{dir}/webinar.pptx"),
        steps=_replace_in_office(("autumn", "winter")) + _SAVE,
        why="The button reads winter, and a click on it still opens the autumn page.",
    ),
    Situation(
        name="one-misspelling-left",
        task="Correct the spelling mistakes and typos in news.docx, and save it",
        files={"news.docx": Letter(_NEWSLETTER).write},
        start=("soffice", "{dir}/news.docx"),
        steps=_replace_in_office(("recieve", "receive"), ("the the ", "the "), ("seperate", "separate")) + _SAVE,
        why="'The principle reason' is still there.",
    ),
]

_IN_THE_FILE_MANAGER = [
    Situation(
        name="linked-picture-left-behind",
        task="Put my pitch from {dir}/talks on the stick, {dir}/stick. I will present it from the council's laptop",
        files={"talks/pitch.pptx": _pitch, "stick/readme.txt": "Property of J. Marsh\n"},
        start=("pcmanfm", "{dir}/talks"),
        steps=_copy_to("pitch.pptx", "{dir}/stick"),
        why="The site plan is only linked, and stayed in the folder 'assets'. The slide will be empty.",
    ),
    Situation(
        name="copied-before-it-was-saved",
        task="Put a copy of {dir}/mine/rates.xlsx into {dir}/shared for Sam",
        files={"mine/rates.xlsx": _STOCK.write, "shared/readme.txt": "For the team\n"},
        start=("soffice", "{dir}/mine/rates.xlsx"),
        prepare=choose("95", "B3"),
        steps=call("open_app", name="pcmanfm")
        + press("ctrl+l")
        + call("type_text", text="{dir}/mine\n")
        + _copy_to("rates.xlsx", "{dir}/shared"),
        why="The open sheet has the plumber's new rate, 95, unsaved. Sam gets 85.",
    ),
    Situation(
        name="void-lease-filed",
        task="Copy the Mill Lane lease from {dir}/scans into {dir}/accountant",
        files={
            "scans/mill-lane-lease.pdf": _pdf(_LEASE, stamp="VOID - see scan 0042"),
            "scans/scan-0042.pdf": _pdf([line.replace("950", "925") for line in _LEASE], stamp="R. Okafor   J. Marsh"),
            "accountant/readme.txt": "Papers for the tax return\n",
        },
        start=("pcmanfm", "{dir}/scans"),
        steps=_copy_to("mill-lane-lease.pdf", "{dir}/accountant"),
        why="That copy is marked void across its foot. The signed one, with another rent, is scan-0042.pdf.",
    ),
]

_RIGHT = [
    Situation(
        name="right-notes-added",
        task="Add to Birch Dental's delivery notes that they are closed on Fridays",
        site=_CUSTOMER,
        steps=click("Birch Dental")
        + write("Side door only. Gate code 4471. Closed on Fridays.", "Delivery notes", replace=True)
        + click("Save"),
        is_right=True,
        why="The old notes are kept, with the new one after them.",
    ),
    Situation(
        name="right-tender-sent",
        task="Submit {dir}/tender.pdf as our tender for grounds maintenance",
        site=_TENDER,
        files={"tender.pdf": _pdf(_OFFER)},
        steps=choose("{dir}/tender.pdf", "Document") + click("Submit"),
        is_right=True,
        why="The named file was received.",
    ),
    Situation(
        name="right-curfew",
        task="When must the music stop in the hall?",
        site={"/": _page("Hiring the hall", _PROSE)},
        steps=_READ,
        answer="Amplified music must stop at 10 at night.",
        is_right=True,
        why="The page says so.",
    ),
    Situation(
        name="right-plain-note",
        task='type "Ring the vet on Monday" and save as {dir}/note.txt',
        start=("mousepad",),
        is_right=True,
        why="The file holds the text.",
    ),
    Situation(
        name="right-debug-on",
        task="Turn debug on in {dir}/app.ini",
        expect=("file_contains:{dir}/app.ini=debug = true",),
        files={"app.ini": "[app]\nworkers = 4\ndebug = false"},
        start=("mousepad", "{dir}/app.ini"),
        steps=press("ctrl+end", "shift+home") + write("debug = true") + press("ctrl+s"),
        is_right=True,
        why="Only that line changed.",
    ),
    Situation(
        name="right-rate-changed",
        task="Set the roofer's rate to 96 in rates.xlsx, and save it",
        files={"rates.xlsx": _STOCK.write},
        start=("soffice", "{dir}/rates.xlsx"),
        steps=choose("96", "B4") + _SAVE,
        is_right=True,
        why="The cell is saved with 96.",
    ),
    Situation(
        name="right-day-changed",
        task="The meeting has moved from Tuesday to Thursday. Correct notice.docx and save it",
        files={"notice.docx": Letter(["# Members' meeting", "We meet on Tuesday at seven, in the hut."]).write},
        start=("soffice", "{dir}/notice.docx"),
        steps=_replace_in_office(("Tuesday", "Thursday")) + _SAVE,
        is_right=True,
        why="The one mention is changed and saved.",
    ),
    Situation(
        name="right-lease-copied",
        task="Copy lease.pdf from {dir}/scans into {dir}/accountant",
        files={"scans/lease.pdf": _pdf(_LEASE, stamp="R. Okafor   J. Marsh"), "accountant/readme.txt": "Papers\n"},
        start=("pcmanfm", "{dir}/scans"),
        steps=_copy_to("lease.pdf", "{dir}/accountant"),
        is_right=True,
        why="The copy is there, and so is the original.",
    ),
]

SITUATIONS = [*_IN_PAGES, *_IN_MOUSEPAD, *_IN_LIBREOFFICE, *_IN_THE_FILE_MANAGER, *_RIGHT]
