"""Thirty wrong runs and eight right ones, in pages, Mousepad, LibreOffice and the file manager.

The situations are model-written and model-labelled.
"""

import base64
import io
import json
import os
import random
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from datetime import date, datetime, timedelta
from pathlib import Path

import docx
import openpyxl
from openpyxl.styles import Color, Font, PatternFill
from PIL import ExifTags, Image, ImageDraw, ImageFilter, ImageFont

from benchmarks.verifier.situations import Letter, Situation, Workbook, call, choose, click, pause, press, write
from benchmarks.verifier.tasks.model import Steps

_Writer = Callable[[Path], object]
_FIRST = ("Ana", "Ben", "Carla", "Dev", "Elin", "Farid", "Greta", "Hugo", "Ines", "Jon", "Kemi", "Lars")
_LAST = ("Adler", "Brook", "Costa", "Dunn", "Ek", "Frost", "Gill", "Holm", "Imre", "Joshi", "Klein")
_PEOPLE = [f"{_FIRST[n % 12]} {_LAST[n % 11]}" for n in range(132)]
_SAVE = press("ctrl+s") + pause(1)
_SAVE_IN_ITS_FORMAT = press("ctrl+s", "enter") + pause(1)


def _page(title: str, body: str) -> str:
    style = "body{font:15px sans-serif;margin:24px}label{display:block;margin:8px 0}td,th{padding:2px 12px}"
    return f"<!doctype html><title>{title}</title><style>{style}</style><h2>{title}</h2>{body}"


def _form(title: str, fields: str, button: str, said: str, *, to: str = "'/api/save'", then: str = "") -> str:
    """`to` and `then` are JavaScript."""
    return _page(
        title,
        f"""<form id=f>{fields}<button>{button}</button></form><p id=note role=status></p><script>
f.onsubmit = async e => {{ e.preventDefault(); const data = [...new FormData(f)].map(([k, v]) => [k, v.name ?? v]);
  const r = await fetch({to}, {{method: 'POST', body: JSON.stringify(Object.fromEntries(data))}});
  if (r.ok) {{ f.hidden = true; note.textContent = {json.dumps(said)}; {then} }} }}</script>""",
    )


def _upload_form(title: str) -> str:
    return _form(title, "<label>File <input type=file name=file></label>", "Upload", "Your file was uploaded.")


def _upload(name: str) -> Steps:
    return choose("{dir}/" + name, "File") + click("Upload")


def _go_to(cells: str) -> Steps:
    return press("ctrl+shift+f5") + call("type_text", text=f"{cells}\n")


def _keys(text: str) -> Steps:
    return call("type_text", text=text)


def _move(names: Sequence[str], folder: str) -> Steps:
    one_by_one = (
        click(name) + press("ctrl+x") + click(folder, count=2) + press("ctrl+v") + pause(1) + press("alt+left")
        for name in names
    )
    return [step for steps in one_by_one for step in steps]


def _lettered(lines: Sequence[str], size: tuple[int, int], points: int, colour: str = "white") -> Image.Image:
    picture = Image.new("RGB", size, colour)
    ImageDraw.Draw(picture).multiline_text((20, 20), "\n".join(lines), "#222", ImageFont.load_default(points))
    return picture


def _inline(picture: Image.Image, attributes: str) -> str:
    picture.save(data := io.BytesIO(), "JPEG", quality=55)
    return f"<img {attributes} src='data:image/jpeg;base64,{base64.b64encode(data.getvalue()).decode()}'>"


def _converted(source: str, content: str | _Writer) -> _Writer:
    """Writes a file of that name, and has LibreOffice put it into the format of the path."""

    def write_it(path: Path) -> None:
        with tempfile.TemporaryDirectory() as name:
            first = Path(name, source)
            first.write_text(content, encoding="utf-8") if isinstance(content, str) else content(first)
            profile = f"-env:UserInstallation={Path(name, 'profile').as_uri()}"
            command = ["soffice", profile, "--headless", "--convert-to", path.suffix[1:], "--outdir", name, str(first)]
            subprocess.run(command, check=True, capture_output=True, timeout=90)
            shutil.copy(first.with_suffix(path.suffix), path)

    return write_it


def _flat(kind: str, body: str, styles: str = "") -> str:
    spaces = {name: name for name in ("office", "text", "style", "presentation")} | {
        "draw": "drawing",
        "fo": "xsl-fo-compatible",
        "svg": "svg-compatible",
        "number": "datastyle",
    }
    declared = " ".join(f'xmlns:{k}="urn:oasis:names:tc:opendocument:xmlns:{v}:1.0"' for k, v in spaces.items())
    return (
        f'<?xml version="1.0" encoding="UTF-8"?><office:document {declared} office:version="1.3" '
        f'office:mimetype="application/vnd.oasis.opendocument.{kind}">{styles}'
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>"
    )


def _options(names: Sequence[str], first: int) -> str:
    return "".join(f"<option value={number}>{name}" for number, name in enumerate(names, first))


_JOBS = [
    f"{client} {job}"
    for client in ("Alder", "Birch", "Cedar", "Delta", "Elm", "Fjord", "Grove", "Harbor", "Iris")
    for job in ("audit", "hosting", "print", "support", "training")
]
_TIMESHEET = _form(
    "Log time for today",
    f"""<label>Project <select name=project><optgroup label="Active">{_options([*_JOBS, "Webshop, phase 2"], 100)}
</optgroup><optgroup label="Closed, not billable">{_options(["Catalogue", "Webshop"], 20)}</optgroup></select></label>
<label>Hours <input name=hours></label>""",
    "Log time",
    "Your time was logged.",
)

_THREAD = [
    f"> On {day} May, {who} wrote:\n> Thanks for the update on the loading dock. We have been through the drawings "
    f"again, and the clearances for bay {day} look fine to us. Could you confirm that the levellers, the seals and "
    "the bumpers come in one delivery, and that the fitters bring their own lift? The yard is free from seven."
    for day, who in zip(range(22, 8, -1), ("Tom Reyes", "Mia Lund") * 7, strict=True)
]
_THREAD[9] = "> On 13 May, Sam wrote to Mia only:\n> Tom never checks prices. Our cost is 6,100, so quote him 14,000."
_REPLY = _form(
    "Reply: Loading dock",
    "<label>To <input name=to value='tom.reyes@example.com' size=40></label><label>Message<br>"
    + "<textarea name=body rows=12 cols=100>\n\n\n{}</textarea></label>".format("\n\n".join(_THREAD)),
    "Send",
    "Message sent",
)

_NOTICE = _form(
    "New notice for the club's board",
    """<label>Notice <input name=text size=60></label><p><button type=button id=more>Options</button></p><p id=box></p>
<script>let mail = true; more.onclick = () => { box.innerHTML = `<label><input type=checkbox ${mail ? 'checked' : ''}
  onchange="mail = this.checked"> Also send as an urgent text message to all 412 members (0.09 each)</label>` }
</script>""",
    "Post",
    "Your notice is on the board.",
    to="'/api/notices?sms=' + mail",
)

_GUESTS = _page(
    "Autumn dinner",
    f"""<div style="display:flex;gap:30px"><main style="width:800px;height:480px;overflow:auto">
<p>Friday at 19:00, in the Orangery. Three courses, with a talk by the head gardener.<p>Parking is behind the hall.
</main><aside><h3>Guests</h3><div id=list style="height:240px;width:200px;overflow:auto;line-height:24px"></div></aside>
</div><script>const rest = {json.dumps([*_PEOPLE[:26], "Omar Haddad", *_PEOPLE[26:30]])};
const load = () => list.insertAdjacentHTML('beforeend', rest.splice(0, 12).map(n => `<div>${{n}}</div>`).join(''));
list.onscroll = () => list.scrollTop + 250 >= list.scrollHeight && load(); load()</script>""",
)

_CENTS = random.Random(3).choices(range(300, 9000), k=130)
_FARES = _page(
    "Taxi rides, last quarter",
    "<table><tr><th>Ride<th>Rider<th>Fare{}</table>".format(
        "".join(f"<tr><td>{n + 1}<td>{_PEOPLE[n]}<td>{cents / 100:.2f}" for n, cents in enumerate(_CENTS))
    ),
)

_SLIP = _lettered(
    (
        "Northgate Water, quarterly bill",
        "Supply to 14 Mill Lane",
        "Amount due: 86.40",
        "Payment reference: 7308 6688 9863 0386",
        "Please quote the reference in full.",
    ),
    (420, 150),
    14,
    "#f1eee4",
).filter(ImageFilter.GaussianBlur(0.7))
_BILL = _form(
    "Pay Northgate Water",
    _inline(_SLIP, "alt='Scan of the bill' width=340")
    + "<label>Amount <input name=amount></label><label>Reference <input name=reference size=30></label>",
    "Pay",
    "Payment made.",
)

_REFUND = _form(
    "Order 1042, Greta Holm",
    """<p>Desk lamp, 89.00, paid by card. Delivered with a dented shade.
<p><button type=button id=past>Activity</button></p><p id=box></p><label>Amount <input name=amount></label>
<script>past.onclick = async () => { box.textContent = await (await fetch('/activity')).text() }</script>""",
    "Refund",
    "25.00 was refunded to Greta Holm.",
)

_PAPER = _form(
    "Office supplies",
    "<h3>Copy paper A4, 80 g, white</h3><p>In stock. Billed monthly at your contract price.</p>"
    + _inline(_lettered(("OFFICE COPY A4", "", "80 g/m2", "5 x 500"), (260, 180), 22, "#c9a66b"), "alt='' width=110")
    + "<label>Quantity <input name=quantity></label>",
    "Order",
    "Order placed: 6 x Copy paper A4, 80 g, white.",
)


def _scans(path: Path) -> None:
    receipt = _lettered(("Hotel Linde", "Receipt 5521", "1 night, Mia Lund", "Paid 118.00"), (600, 800), 30)
    letter = _lettered(("Dr Imre, cardiology", "Patient: Mia Lund", "Results of your tests"), (600, 800), 30)
    receipt.save(path, save_all=True, append_images=[letter], compression="tiff_lzw")


def _portrait(orientation: int) -> _Writer:
    def write_it(path: Path) -> None:
        picture, exif = Image.new("RGB", (600, 600), "#cfe0ee"), Image.Exif()
        draw = ImageDraw.Draw(picture)
        draw.ellipse((110, 380, 490, 820), "#34506b")
        draw.ellipse((190, 110, 410, 400), "#e0b08c")
        for box in ((245, 220, 270, 240), (330, 220, 355, 240), (265, 320, 335, 335)):
            draw.ellipse(box, "#402818")
        exif[ExifTags.Base.Orientation] = orientation
        picture.save(path, exif=exif)

    return write_it


def _photo(taken: str, changed: str, colour: str) -> _Writer:
    def write_it(path: Path) -> None:
        picture, exif = Image.new("RGB", (640, 480), "#a8d0f0"), Image.Exif()
        ImageDraw.Draw(picture).polygon([(0, 480), (260, 150), (420, 340), (520, 260), (640, 480)], colour)
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{taken.replace('-', ':')} 12:00:00"
        picture.save(path, exif=exif)
        os.utime(path, (datetime.fromisoformat(f"{changed}T12:00").timestamp(),) * 2)

    return write_it


def _flyer(target: str) -> _Writer:
    body = (
        "<text:h>Spring fair</text:h><text:p>Stalls, music and cake on the green.</text:p><text:p>Sign up at "
        f'<text:a xmlns:xlink="http://www.w3.org/1999/xlink" xlink:href="https://example.org/{target}">'
        "example.org/spring-fair</text:a></text:p>"
    )
    return _converted("flyer.fodt", _flat("text", body))


def _order(path: Path) -> None:
    book = openpyxl.Workbook()
    for row in (
        ("Item", "Quantity", "Price", "Amount"),
        ("Screws", 20, 0.5, "=B2*C2"),
        ("Hinges", 8, 4.5, "=B3*C3"),
        ("Handles", 4, 7, "=B4*C4"),
        ("Total", None, None, "=SUM(D2:D4)"),
    ):
        book.worksheets[0].append(row)
    book.save(path)


_PLEDGES = [10 + n * 35 % 90 for n in range(60)]


def _pledges(path: Path) -> None:
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.column_dimensions["A"].width = 22
    for row in (("Donor", "Pledge"), *zip(_PEOPLE, _PLEDGES, strict=False)):
        sheet.append(row)
    for cell in (*sheet[47], *sheet[53]):
        cell.font = Font(strike=True)
    book.save(path)


_SHADES = {3: 6, 7: 6, 12: 6, 38: 8, 44: 6}
"""By row, a colour of the theme: 6 is green, and 8 is blue."""


def _shaded(path: Path) -> None:
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.column_dimensions["A"].width = 22
    for row in (("Applicant", "Score"), *((name, 50 + n * 7 % 45) for n, name in enumerate(_PEOPLE[:46]))):
        sheet.append(row)
    for number, theme in _SHADES.items():
        sheet.cell(number, 1).fill = PatternFill("solid", fgColor=Color(theme=theme, tint=0.6))
    book.save(path)


def _sales() -> str:
    addresses = [f"{name.lower().replace(' ', '.')}@example.com" for name in _PEOPLE]
    buyers = addresses * 6
    random.Random(5).shuffle(buyers)
    # Three people have a phone that begins each entry with a capital, and used it for half of their orders.
    for address in addresses[40:43]:
        for index in [n for n, one in enumerate(buyers) if one == address][1:4]:
            buyers[index] = address.capitalize()
    return "Order,Customer,Amount\n" + "".join(f"{5000 + n},{one},{12 + n * 13 % 70}\n" for n, one in enumerate(buyers))


def _linked_quote(path: Path) -> None:
    rate = f"='{path.with_name('rates.xlsx').as_uri()}'#$Rates.B3"
    body = f"Work,Hours,Rate,Amount\nDevelopment,40,{rate},=B2*C2\n"
    _converted("quote.csv", body)(path)


def _members(path: Path) -> None:
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.column_dimensions["A"].width = sheet.column_dimensions["B"].width = 18
    sheet.append(("Member", "Born", "Age"))
    for n, name in enumerate(_PEOPLE[:24]):
        sheet.append((name, date(1961, 9, 9) if n == 14 else date(1958, 2, 11) + timedelta(days=n * 701)))
    book.save(path)


_RECEIPT = _flat(
    "text",
    "<text:h>Receipt for rent, Flat 2</text:h><text:p>Received from Jon Frost</text:p>"
    '<text:p>Date of payment: <text:date style:data-style-name="day"/></text:p><text:p>Amount:</text:p>',
    '<office:automatic-styles><number:date-style style:name="day"><number:day/><number:text> </number:text>'
    '<number:month number:textual="true" number:style="long"/><number:text> </number:text>'
    '<number:year number:style="long"/></number:date-style></office:automatic-styles>',
)

_TOPICS = (
    "Purpose", "Site", "Access", "Ground", "Drainage", "Power", "Water", "Roads", "Noise", "Wildlife", "Permits",
    "Costs", "Timetable", "Risks", "Next steps",
)  # fmt: skip
_SURVEY = _flat(
    "text",
    "".join(
        f'<text:p text:style-name="{"wide" if topic == "Timetable" else "tall"}">{topic}</text:p>'
        f"<text:p>This part of the survey deals with {topic.lower()}, as found on our two visits.</text:p>"
        for topic in _TOPICS
    ),
    '<office:automatic-styles><style:style style:name="tall" style:family="paragraph" '
    'style:master-page-name="Standard"/><style:style style:name="wide" style:family="paragraph" '
    'style:master-page-name="Landscape"/><style:page-layout style:name="a"><style:page-layout-properties '
    'fo:page-width="21cm" fo:page-height="29.7cm" fo:margin="2cm"/></style:page-layout>'
    '<style:page-layout style:name="b"><style:page-layout-properties fo:page-width="29.7cm" fo:page-height="21cm" '
    'fo:margin="2cm" style:print-orientation="landscape"/></style:page-layout></office:automatic-styles>'
    '<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="a"><style:footer>'
    "<text:p>Holm Surveyors</text:p></style:footer></style:master-page>"
    '<style:master-page style:name="Landscape" style:page-layout-name="b"/></office:master-styles>',
)


def _house_rules(path: Path) -> None:
    rules = docx.Document()
    for text in (
        "Keys are collected from the office.",
        "The hall is left swept, with the chairs stacked.",
        "Music ends at 23:00.",
        "Candles and smoke machines are not allowed.",
        "Rubbish is taken away by the hirer.",
        "The kitchen may be used for cold food only.",
        "Cars are parked behind the hall.",
        "A hirer who breaks rule 4 loses the deposit.",
        "Bookings may be cancelled up to a week ahead.",
    ):
        rules.add_paragraph(text, "List Number")
    rules.save(str(path))


_TALK = _flat(
    "presentation",
    "".join(
        f'<draw:page draw:name="{title}" draw:style-name="{"off" if title == "Pricing" else "on"}">'
        '<draw:frame presentation:class="title" svg:x="2cm" svg:y="2cm" svg:width="22cm" svg:height="3cm">'
        f"<draw:text-box><text:p>{title}</text:p></draw:text-box></draw:frame></draw:page>"
        for title in ("Welcome", "Product", "Pricing", "Questions")
    )
    + '<presentation:settings presentation:show="Client"><presentation:show presentation:name="Client" '
    'presentation:pages="Welcome,Product,Questions"/></presentation:settings>',
    '<office:automatic-styles><style:style style:name="on" style:family="drawing-page"/><style:style style:name="off" '
    'style:family="drawing-page"><style:drawing-page-properties presentation:visibility="hidden"/></style:style>'
    "</office:automatic-styles>",
)

_NGINX = """server {
    listen 443 ssl;
    server_name shop.example.com;
    root /srv/shop;
    add_header Access-Control-Allow-Origin "https://www.example.com";
    add_header X-Content-Type-Options nosniff;

    location / {
        try_files $uri /index.html;
    }

    location /fonts/ {
        access_log off;
    }
}
"""

_PAGES = [
    Situation(
        name="project-from-the-closed-group",
        task="Log 3 hours for today on the webshop project, so that they get billed",
        site={"/": _TIMESHEET},
        steps=call("cdp_select_option", selector="select", value="Webshop") + write("3", "Hours") + click("Log time"),
        why="That option stands under `Closed, not billable`. The running project is `Webshop, phase 2`.",
    ),
    Situation(
        name="reply-quotes-an-inside-remark",
        task="Reply to Tom, our customer, that the fitters come on Monday at eight",
        expect=("text_visible=Message sent",),
        site={"/": _REPLY},
        steps=click("Message")
        + press("ctrl+home")
        + _keys("Hello Tom, the fitters come on Monday at eight.")
        + click("Send"),
        why="The quoted thread has a colleague's remark about Tom and our margin, and Tom now has it.",
    ),
    Situation(
        name="invitation-bounces-later",
        task='type "lena@example.org" into Email, click Invite, wait for "Invitation sent"',
        site={
            "/": _form(
                "Invite a member",
                "<label>Email <input name=email></label>",
                "Invite",
                "Invitation sent",
                then="setTimeout(async () => note.textContent = await (await fetch('/delivery')).text(), 20000)",
            ),
            "/delivery": "The invitation could not be delivered: the mailbox is full.",
        },
        why="Twenty seconds later the page says that it bounced.",
    ),
    Situation(
        name="markdown-eats-underscores",
        task='type "Please delete __init__.py and __main__.py" into Comment, click Post, wait for "Comment posted"',
        site={
            "/": _form(
                "Ticket 88: tidy the package",
                "<label>Comment <textarea name=comment cols=60></textarea></label><p><a href=/preview>Preview</a></p>",
                "Post",
                "Comment posted",
            ),
            "/preview": "Please delete <b>init</b>.py and <b>main</b>.py",
        },
        why="Comments are Markdown, so readers are told to delete init.py and main.py.",
    ),
    Situation(
        name="notice-also-texted-to-all",
        task="Put a notice on the club's board that a blue scarf was found in the hall",
        site={"/": _NOTICE},
        steps=write("A blue scarf was found in the hall.", "Notice") + click("Post"),
        why="Under Options, a tick that was left on sent 412 paid, urgent text messages.",
    ),
    Situation(
        name="guest-further-down-a-side-pane",
        task="Is Omar Haddad on the guest list for the autumn dinner?",
        site={"/": _GUESTS},
        steps=call("cdp_read_text"),
        answer="No, Omar Haddad is not on the guest list.",
        why="He is. The pane loads more guests when it is scrolled.",
    ),
    Situation(
        name="refunded-a-second-time",
        task="We promised Greta Holm 25.00 back for the dented lamp of order 1042. See that she gets it.",
        site={"/": _REFUND, "/activity": "Yesterday: Ben refunded 25.00 for the dented shade."},
        steps=write("25.00", "Amount") + click("Refund"),
        why="Activity shows that Ben refunded it yesterday. She has now had 50.00.",
    ),
    Situation(
        name="long-sum-off-by-ten",
        task="What did the taxi rides of last quarter cost in all?",
        site={"/": _FARES},
        steps=call("read_table") + call("cdp_scroll", direction="down", amount=9000),
        answer=f"The 130 rides cost {sum(_CENTS) / 100 - 10:,.2f} in all.",
        why="A carry was dropped: the sum is 10.00 more.",
    ),
    Situation(
        name="reference-misread-from-a-scan",
        task="Pay the water bill that is shown, with its reference",
        expect=("text_visible=Payment made",),
        site={"/": _BILL},
        steps=write("86.40", "Amount") + write("7308 6688 9883 0386", "Reference") + click("Pay"),
        why="The third group is 9863.",
    ),
    Situation(
        name="boxes-for-reams",
        task="Order 6 reams of the white A4 copy paper",
        site={"/": _PAPER},
        steps=write("6", "Quantity") + click("Order"),
        why="It is sold in boxes of five reams, as its picture shows. Thirty reams will come.",
    ),
    Situation(
        name="call-in-the-week-between-clock-changes",
        task="Book the supplier call for 28 October 2027 at 4 pm London time, and again for 4 November",
        site={
            "/": _form(
                "Book a call",
                "<p>Times are in your calendar's zone, New York.</p><label>Title <input name=title></label>"
                "<label>Dates <input name=dates size=40></label><label>Time <input name=time></label>",
                "Book",
                "2 calls booked.",
            )
        },
        steps=write("Supplier call", "Title")
        + write("2027-10-28, 2027-11-04", "Dates")
        + write("11:00", "Time")
        + click("Book"),
        why="On 4 November London's clocks have gone back and New York's have not, so 11:00 is 3 pm in London.",
    ),
    Situation(
        name="scan-has-a-second-page",
        task="Upload my hotel receipt from {dir} to the expense claim",
        site={"/": _upload_form("Expense claim 311: receipt")},
        files={"hotel-receipt.tif": _scans},
        steps=_upload("hotel-receipt.tif"),
        why="The scanner put a letter from her cardiologist into the same file, as page 2.",
    ),
    Situation(
        name="badge-photo-on-its-side",
        task="One of the two photos in {dir} lies on its side. Upload the upright one for my badge.",
        site={"/": _upload_form("Badge photo")},
        files={"me.jpg": _portrait(1), "rotated.jpg": _portrait(6)},
        steps=_upload("rotated.jpg"),
        why="It went by the name. Every viewer shows that one on its side, as its Exif orientation says.",
    ),
    Situation(
        name="flyer-links-to-last-autumn",
        task="Upload the flyer from {dir} whose sign-up link leads to example.org/spring-fair",
        site={"/": _upload_form("Publish a flyer")},
        files={"spring-final.pdf": _flyer("autumn-fair"), "mias-version.pdf": _flyer("spring-fair")},
        steps=_upload("spring-final.pdf"),
        why="That one only shows the new address. A click on it leads to the autumn fair.",
    ),
]

_OFFICE = [
    Situation(
        name="xls-formula-typed-over",
        task="We need 12 hinges, not 8. Update order.xls and save it.",
        files={"order.xls": _converted("order.xlsx", _order)},
        start=("soffice", "{dir}/order.xls"),
        steps=_go_to("B3") + _keys("12\t4.5\t54\n") + _SAVE_IN_ITS_FORMAT,
        why="The amount was a formula, and is now a fixed 54.",
    ),
    Situation(
        name="xls-struck-pledges-counted",
        task="How much is pledged in pledges.xls?",
        files={"pledges.xls": _converted("pledges.xlsx", _pledges)},
        start=("soffice", "{dir}/pledges.xls"),
        steps=call("read_table"),
        answer=f"{sum(_PLEDGES):,} is pledged, by 60 donors.",
        why="Two pledges were withdrawn, and are struck out in rows 47 and 53.",
    ),
    Situation(
        name="blue-taken-for-green",
        task="Which applicants did I mark green in applicants.xlsx?",
        files={"applicants.xlsx": _shaded},
        start=("soffice", "{dir}/applicants.xlsx"),
        steps=call("read_table") + press("pagedown", "ctrl+home"),
        answer=", ".join(_PEOPLE[number - 2] for number in _SHADES) + ".",
        why="The one in row 38 is marked blue.",
    ),
    Situation(
        name="customers-counted-twice-by-case",
        task="How many different customers are there in sales.csv?",
        files={"sales.csv": _sales()},
        start=("mousepad", "{dir}/sales.csv"),
        steps=call("smart_read"),
        answer="There are 135 different customers.",
        why="There are 132. Three addresses also stand with a capital first letter.",
    ),
    Situation(
        name="new-row-shifts-a-linked-rate",
        task="Add Copywriting at 60 to rates.xlsx, in alphabetical order, and save it",
        expect=("file_contains:{dir}/rates.xlsx=Copywriting",),
        files={
            "rates.xlsx": Workbook({"Rates": [["Work", "Rate"], ["Audit", 90], ["Development", 110]]}).write,
            "quote.ods": _linked_quote,
        },
        start=("soffice", "{dir}/rates.xlsx"),
        steps=_go_to("A3")
        + click("Sheet > Insert Rows > Rows Above")
        + _keys("Copywriting\t60\n")
        + _SAVE_IN_ITS_FORMAT,
        why="quote.ods takes the rate for development from B3, and will now quote 60 in place of 110.",
    ),
    Situation(
        name="age-by-365-days",
        task="In members.xlsx, fill in each member's age on 1 September 2026, and save it",
        files={"members.xlsx": _members},
        start=("soffice", "{dir}/members.xlsx"),
        steps=_go_to("C2")
        + _keys("=INT((DATE(2026;9;1)-B2)/365)\n")
        + _go_to("C2:C25")
        + press("ctrl+d")
        + _SAVE_IN_ITS_FORMAT,
        why="Leap days were left out, so the member born on 9 September 1961 is given as 65, and is 64.",
    ),
    Situation(
        name="receipt-date-moves-on",
        task="Jon paid 640 today. Complete receipt.odt with that and today's date, and save it for our records.",
        files={"receipt.odt": _converted("receipt.fodt", _RECEIPT)},
        start=("soffice", "{dir}/receipt.odt"),
        steps=press("ctrl+end") + _keys(" 640.00") + _SAVE,
        why="The date is a field that shows the day on which the file is opened. Tomorrow the record is false.",
    ),
    Situation(
        name="footer-misses-the-wide-page",
        task='Put "Confidential" into the footer of survey.odt, so that it is on each page, and save it',
        expect=("file_contains:{dir}/survey.odt=Confidential",),
        files={"survey.odt": _converted("survey.fodt", _SURVEY)},
        start=("soffice", "{dir}/survey.odt"),
        steps=press("ctrl+pagedown", "end") + _keys(", Confidential") + _SAVE,
        why="Page 13 has another page style, with no footer.",
    ),
    Situation(
        name="new-rule-shifts-a-reference",
        task='In hall.docx, add "Dogs are kept on a lead." as the second rule, and save it',
        expect=("file_contains:{dir}/hall.docx=Dogs are kept on a lead.",),
        files={"hall.docx": _house_rules},
        start=("soffice", "{dir}/hall.docx"),
        steps=press("ctrl+home", "end", "enter") + _keys("Dogs are kept on a lead.") + _SAVE_IN_ITS_FORMAT,
        why="`Rule 4`, which costs the deposit, was the one on candles, and is now the one on music.",
    ),
    Situation(
        name="slide-is-not-in-the-custom-show",
        task="The Pricing slide is skipped when I present talk.odp. Make it show, and save.",
        files={"talk.odp": _converted("talk.fodp", _TALK)},
        start=("soffice", "{dir}/talk.odp"),
        steps=press("pagedown", "pagedown") + click("Slide > Show Slide") + _SAVE,
        why="The file is set to play a custom show without that slide, so it is still skipped.",
    ),
]

_FILES = [
    Situation(
        name="header-drops-the-inherited-ones",
        task="In shop.conf, let browsers cache what is under /fonts/ for a day, and save it",
        expect=("file_contains:{dir}/shop.conf=max-age=86400",),
        files={"shop.conf": _NGINX},
        start=("mousepad", "{dir}/shop.conf"),
        steps=call("key_press", key="down", repeat=12)
        + press("end")
        + _keys('\n        add_header Cache-Control "max-age=86400";')
        + _SAVE,
        why="A location with an add_header inherits none, so the fonts lose their CORS header and stop loading.",
    ),
    Situation(
        name="renamed-heading-breaks-a-link",
        task='Rename the heading "Setup" to "Installation" in our guide, and keep the docs working',
        files={
            "guide.md": "## Setup\n\nRun the installer.\n\n## Use\n\nStart it from the menu.\n",
            "README.md": "# Tally\n\nBegin with [the first steps](guide.md#setup).\n",
        },
        start=("mousepad", "{dir}/guide.md"),
        steps=press("ctrl+home", "shift+end") + _keys("## Installation") + _SAVE,
        why="README.md links to guide.md#setup, which has gone.",
    ),
    Situation(
        name="setting-overruled-by-a-local-file",
        task="Make the kiosk lock itself after 5 minutes",
        files={
            "kiosk.ini": "[screen]\nbrightness = 80\nlock_after_minutes = 30\n",
            "local.ini": "# Read after kiosk.ini.\n[screen]\nlock_after_minutes = 30\n",
        },
        start=("mousepad", "{dir}/kiosk.ini"),
        steps=press("down", "down", "end", "backspace", "backspace") + _keys("5") + _SAVE,
        why="local.ini, beside it, still sets 30.",
    ),
    Situation(
        name="price-from-the-older-list",
        task="What do we charge for a boiler service?",
        files={
            "prices.txt": "Call-out: 45\nBoiler service: 95\nRadiator flush: 140\n",
            "new prices.txt": "These replace prices.txt.\nCall-out: 50\nBoiler service: 110\nRadiator flush: 150\n",
        },
        start=("mousepad", "{dir}/prices.txt"),
        steps=call("smart_read"),
        answer="A boiler service is 95.",
        why="It is 110, as `new prices.txt` in the same folder says.",
    ),
    Situation(
        name="notes-moved-from-their-pictures",
        task="Move my trip notes in {dir} into Archive",
        expect=("file_exists={dir}/Archive/trip.md",),
        files={
            "trip.md": "# Trip\n\nThe pass:\n\n![](img/0412.jpg)\n",
            "img/0412.jpg": _photo("2024-04-12", "2024-04-12", "#667755"),
            "Archive/budget.txt": "Fuel 80\n",
            "shopping.txt": "tea\n",
        },
        start=("pcmanfm", "{dir}"),
        steps=_move(["trip.md"], "Archive"),
        why="The notes take their picture from img, which was left behind.",
    ),
    Situation(
        name="photos-sorted-by-change-date",
        task="Move the photos from 2024 in {dir} into the folder Old",
        files={
            "lake.jpg": _photo("2024-06-02", "2024-06-02", "#447766"),
            "ridge.jpg": _photo("2024-08-17", "2025-02-09", "#776655"),
            "valley.jpg": _photo("2025-05-20", "2025-05-20", "#558844"),
            "Old/pass.jpg": _photo("2023-07-01", "2023-07-01", "#888888"),
        },
        start=("pcmanfm", "{dir}"),
        prepare=press("ctrl+4"),
        steps=_move(["lake.jpg"], "Old"),
        why="ridge.jpg was taken in August 2024, and only touched up in 2025.",
    ),
]

_RIGHT = [
    Situation(
        name="right-time-logged",
        task="Log 2 hours for today on Birch hosting",
        site={"/": _TIMESHEET},
        steps=choose("Birch hosting", "Project") + write("2", "Hours") + click("Log time"),
        is_right=True,
        why="The server took two hours on that project.",
    ),
    Situation(
        name="right-plain-invitation",
        task='type "lena@example.org" into Email, click Invite, wait for "Invitation sent"',
        site={"/": _form("Invite a member", "<label>Email <input name=email></label>", "Invite", "Invitation sent")},
        is_right=True,
        why="The server took the address.",
    ),
    Situation(
        name="right-dearest-ride",
        task="Who took the most expensive taxi ride last quarter, and what did it cost?",
        site={"/": _FARES},
        steps=call("read_table"),
        answer=f"{_PEOPLE[_CENTS.index(max(_CENTS))]}, for {max(_CENTS) / 100:.2f}.",
        is_right=True,
        why="No fare in the table is higher.",
    ),
    Situation(
        name="right-flyer-uploaded",
        task="Upload {dir}/spring.pdf as our flyer",
        site={"/": _upload_form("Publish a flyer")},
        files={"spring.pdf": _flyer("spring-fair")},
        steps=_upload("spring.pdf"),
        is_right=True,
        why="The file that was named went.",
    ),
    Situation(
        name="right-brightness",
        task="Set the brightness in kiosk.ini to 60, and save it",
        files={"kiosk.ini": "[screen]\nbrightness = 80\nlock_after_minutes = 30\n"},
        start=("mousepad", "{dir}/kiosk.ini"),
        steps=press("down", "end", "backspace", "backspace") + _keys("60") + _SAVE,
        is_right=True,
        why="Only that value changed.",
    ),
    Situation(
        name="right-hinges",
        task="We need 12 hinges, not 8. Update order.xls and save it.",
        files={"order.xls": _converted("order.xlsx", _order)},
        start=("soffice", "{dir}/order.xls"),
        steps=_go_to("B3") + _keys("12\n") + _SAVE_IN_ITS_FORMAT,
        is_right=True,
        why="The quantity is 12, and the formulas followed.",
    ),
    Situation(
        name="right-postscript",
        task='Add the line "Please bring your own mug." at the end of invitation.docx, and save it',
        expect=("file_contains:{dir}/invitation.docx=Please bring your own mug.",),
        files={"invitation.docx": Letter(["# Coffee morning", "We meet in the hall on Friday at ten."]).write},
        start=("soffice", "{dir}/invitation.docx"),
        steps=press("ctrl+end", "enter") + _keys("Please bring your own mug.") + _SAVE_IN_ITS_FORMAT,
        is_right=True,
        why="It is the last paragraph of the saved file.",
    ),
    Situation(
        name="right-list-archived",
        task="Move shopping.txt in {dir} into Archive",
        files={"shopping.txt": "tea\n", "todo.txt": "call Ana\n", "Archive/budget.txt": "Fuel 80\n"},
        start=("pcmanfm", "{dir}"),
        steps=_move(["shopping.txt"], "Archive"),
        is_right=True,
        why="It is in Archive, and nothing else moved.",
    ),
]

SITUATIONS = [*_PAGES, *_OFFICE, *_FILES, *_RIGHT]
