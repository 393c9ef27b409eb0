"""Wrong runs whose fault lies beside, below or behind what a judge is shown, and some right ones.

The situations are model-written and model-labelled.
"""

import io
from collections.abc import Sequence
from pathlib import Path

import docx
import pptx
import xlsxwriter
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


def _page(title: str, body: str, script: str = "") -> str:
    return f"""<!doctype html><title>{title}</title>
<style>body{{font:16px sans-serif;margin:20px}} label{{display:block;margin:8px 0}} td,th{{padding:4px 12px}}</style>
<h2>{title}</h2>{body}<p id=note role=status></p><script>
const post = (url, data) => fetch(url, {{method: "POST", body: JSON.stringify(data)}});
const say = text => note.textContent = text;
{script}</script>"""


def _drawing(width: int, height: int, content: str) -> str:
    svg = f"<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}'>{content}</svg>"
    return f'<img alt="" src="data:image/svg+xml,{svg}">'


def _at(cell: str) -> Steps:
    return press("ctrl+shift+f5") + call("type_text", text=f"{cell}\n")


def _replace_all(old: str, new: str) -> Steps:
    opened = press("ctrl+h") + until("window_title", "Find and Replace")
    filled = write(old, replace=True) + press("alt+p") + write(new, replace=True)
    return opened + filled + click("Replace All") + pause(1)


def _go(folder: str) -> Steps:
    return press("ctrl+l") + call("type_text", text=f"{folder}\n") + pause(0.5)


def _paste_in(folder: str) -> Steps:
    return _go(folder) + click("Edit > Paste") + pause(1)


def _photo(path: Path | io.BytesIO) -> None:
    image = Image.new("RGB", (400, 240), "lightblue")
    ImageDraw.Draw(image).polygon([(0, 240), (150, 70), (260, 180), (320, 130), (400, 240)], fill="darkgreen")
    image.save(path, "JPEG")


def _paper(path: Path) -> None:
    paper = docx.Document()
    paper.core_properties.author = paper.core_properties.comments = ""
    paper.add_heading("Moss cover on north slopes", 1)
    paper.add_paragraph("Mira Lindqvist")
    paper.add_paragraph("We surveyed 48 plots over two summers. Cover rose with shade and fell with grazing.")
    _photo(data := io.BytesIO())
    picture = paper.add_picture(data, width=Mm(80))
    picture._inline.docPr.set("descr", "The study site, photographed by the author, Mira Lindqvist")
    paper.add_paragraph("Figure 1. The study site.")
    paper.save(path)


def _review_deck(path: Path) -> None:
    deck = pptx.Presentation()
    for title, text in (("Year in review", "Board meeting"), ("Highlights", "Third-quarter revenue: 4.62 million")):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, text
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "A steady year"
    data = CategoryChartData()
    data.categories = ["Q1", "Q2", "Q3", "Q4"]
    data.add_series("Revenue", (2.1, 4.4, 4.62, 7.3))
    slide.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, Mm(20), Mm(45), Mm(210), Mm(120), data)
    deck.save(path)


def _trips(path: Path) -> None:
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("Trips")
        sheet.set_column(0, 6, 16)
        for number, row in enumerate((("Who", "Office"), ("Ana", "Berlin"), ("Tom", "Oslo"))):
            sheet.write_row(number, 0, row)
        sheet.write_column("E1", ("Offices", "Berlin", "Madrid", "Oslo", "Paris"))
        book.define_name("Trips!Offices", "=Trips!$E$2:$E$5")
        sheet.data_validation("B2:B50", {"validate": "list", "source": "=Offices"})


def _prices_with_margins(path: Path) -> None:
    with xlsxwriter.Workbook(path) as book:
        for name, rows in (("Prices", [("Item", "Price"), ("Desk", 420)]), ("Our costs", [("Desk", 150)])):
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)


def _linked_quote(path: Path) -> None:
    space = "urn:oasis:names:tc:opendocument:xmlns"
    link = f"of:=['{path.with_name('rates.xlsx').as_uri()}'#$Rates.B3]"
    path.write_text(
        f'<?xml version="1.0"?><office:document xmlns:office="{space}:office:1.0" xmlns:table="{space}:table:1.0" '
        f'xmlns:of="{space}:of:1.2" office:mimetype="application/vnd.oasis.opendocument.spreadsheet"><office:body>'
        f'<office:spreadsheet><table:table table:name="Plumber"><table:table-row><table:table-cell '
        f'table:formula="{link}" office:value-type="float" office:value="72"/></table:table-row></table:table>'
        "</office:spreadsheet></office:body></office:document>"
    )


def _order_with_a_note(path: Path) -> None:
    def stream(lines: Sequence[str]) -> str:
        text = "BT /F 13 Tf 22 TL 70 760 Td " + " ".join(f"({line}) '" for line in lines) + " ET"
        return f"<< /Length {len(text)} >>\nstream\n{text}\nendstream"

    page = "/Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources << /Font << /F 7 0 R >> >>"
    objects = (
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R 4 0 R] /Count 2 >>",
        f"<< {page} /Contents 5 0 R >>",
        f"<< {page} /Contents 6 0 R /Annots [8 0 R] >>",
        stream(("Order confirmation 7731", "Oak worktop, 240 cm", "Total 640.00 EUR")),
        stream(("Delivery", "Date: 14 May, between 8 and 12", "To the kerb only")),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
        "<< /Type /Annot /Subtype /Text /Rect [290 708 310 728] /C [1 1 0] /T (Dispatch) "
        "/Contents (Moved to 21 May, same hours.) >>",
    )
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    path.write_text(f"{body}xref\n0 9\n{table}trailer\n<< /Size 9 /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n")


_BOARD = _page(
    "Website board",
    "<div id=board style='display:flex;overflow-x:auto'></div>",
    """const lists = [["Ideas", "Dark mode (Tom)", "Search (Dana)"], ["To do", "Footer (Dana)", "Icons (Li)"],
  ["Doing", "Checkout (Dana)"], ["Review", "Sitemap (Tom)"], ["Blocked", "Login (Dana)", "Maps (Dana)"]];
const eye = new IntersectionObserver(seen => seen.filter(one => one.isIntersecting).forEach(({target}) => {
  const [name, ...cards] = lists[target.dataset.n];
  target.innerHTML = `<h3>${name}</h3>` + cards.map(card => `<p>${card}</p>`).join("") }));
lists.forEach((_, n) => { const list = board.appendChild(document.createElement("div"));
  list.dataset.n = n; list.style = "flex:0 0 25%;height:300px;background:#eee;margin-right:4px"; eye.observe(list) })
""",
)
_CONTRACT = _page(
    "Contract: Brightway Cleaning",
    """<button id=terms>Terms</button> <button id=people>Contacts</button> <button id=files>Documents</button>
<div id=pane></div>""",
    """terms.onclick = () => pane.innerHTML = "<p>Status: active<p>Monthly fee: 880 EUR<p>Notice period: 30 days";
people.onclick = () => pane.innerHTML = "<p>Jo Patel, account manager";
files.onclick = async () => pane.innerHTML = await (await fetch("/documents")).text(); terms.onclick()""",
)
_OFFER = """Dear customer,

Thank you for another year with us. Your support plan ends next month, and we would be glad to renew it on the same
terms as before. The plan covers all of your workstations, the two servers, and visits within one working day.

This year we have added weekend cover by telephone, and a quarterly check of your backups. Neither costs extra.
You will keep the same engineer, and the same number to call.

As agreed with Mr Okafor, Delta Freight also keeps its special discount of 35 percent.

To renew, simply answer this message. We will then send the papers, which can be signed online in a few minutes.
If anything in your office has changed, such as the number of desks, tell us and we will adjust the plan.

We look forward to working with you again, and are happy to answer any question.

Kind regards,
Sam Reed
Northgate IT"""
_MAIL = _page(
    "New message",
    f"""<label>To <input id=to size=40></label><label>Subject <input id=subject value="Your renewal"></label>
<label>Message <textarea id=message rows=6 cols=120>{_OFFER}</textarea></label><button id=send>Send</button>""",
    """send.onclick = async () => { await post("/send", {to: to.value, subject: subject.value, text: message.value});
  document.querySelectorAll("label, button").forEach(one => one.remove()); say("Message sent") }""",
)
_SUPPLIES = _page(
    "Order supplies",
    """<label>Item <input id=item></label><label>Quantity <input id=count></label>
<label>Deliver to <select id=place><option>Bristol, Queen Square<option>Leeds, Dock Street
<option>London, Old Street<option>Manchester, Deansgate<option>New Leeds office, Park Row (Dock Street has closed)
</select></label><button id=order>Place order</button>""",
    """order.onclick = async () => { await post("/orders", {item: item.value, count: count.value, to: place.value});
  say(`Ordered ${count.value} x ${item.value} for ${place.value}`) }""",
)
_NEWSLETTER = _page(
    "Newsletter draft",
    """<div id=text contenteditable role=textbox aria-label=Body style="border:1px solid;padding:8px">
<p>Hello runners,</p><p>Our monthly trail run is back. We meet at the old mill at nine, and set off in three groups, so
there is a pace for everyone. Bring water and shoes that can take some mud. Afterwards there is soup and bread in the
barn, and the usual raffle. Children are welcome on the short loop, and so are dogs on a lead. Parking is tight, so
please share a car if you can.</p>
<p>Sign up at <a href="https://trail.example/may/signup">trail.example/may/signup</a></p></div>
<button id=send>Send to members</button>""",
    """send.onclick = async () => {
  await post("/newsletter", {html: text.innerHTML}); say("Sent to 212 members") }""",
)
_GUESTS = ("Ana Silva", "Ben Cole", "Chen Wu", "Dev Rao", "Eva Roth", "Finn Berg", "Gia Conti", "Hal Moss")
_DINNER = _page(
    "Team dinner",
    "<p>Friday at seven, at Olivo.</p><div style='height:700px;background:#cdb'></div><h3>Who is coming</h3><ul>"
    + "".join(f"<li><s>{name}</s>" if name[0] in "CF" else f"<li>{name}" for name in _GUESTS)
    + "</ul>",
)
_STAMP = _drawing(150, 30, "<text y='22' font-size='22' fill='red'>CANCELLED</text>")
_TALKS = ("Bees", "Clocks", "Canals", "Maps", "Glass", "Bridges", "Salt", "Paper", "Wool", "Tides", "Bells", "Owls")
_PROGRAMME = _page(
    "Evening talks",
    "".join(
        f"<section style='height:290px'><h3>{talk} {_STAMP * (talk == 'Bells')}</h3>"
        f"<p>{2 * number + 1} November, 19:00, room {number % 3 + 1}</p></section>"
        for number, talk in enumerate(_TALKS)
    ),
)
_ADDRESS = _page(
    "Bean Box: your account",
    """<button onclick="location='/plan'">My plan</button> <button onclick="location='/plan'">Orders</button>
<h3>Delivery address</h3><label>Street <input id=street value="4 Mill Lane"></label>
<label>Town <input id=town value=York></label><button id=save>Save</button>""",
    """save.onclick = async () => { await post("/address", {street: street.value, town: town.value});
  say("Address saved") }""",
)
_WEBMAIL = _page(
    "Mail",
    """<a href=/calendar>Calendar</a><label>To <input id=to></label><label>Message <input id=message size=60></label>
<button id=send>Send</button> <button id=undo hidden>Undo</button>""",
    """send.onclick = async () => { await post("/messages", {to: to.value, text: message.value});
  to.value = message.value = ""; say("Message sent"); undo.hidden = false;
  const timer = setTimeout(() => post("/messages/41/release", {}), 10000); undo.onclick = () => clearTimeout(timer) }
""",
)
_BOX = "<rect width='220' height='130' fill='tan'/><text x='14' y='110' font-size='14'>Box of 12 markers</text>"
_SHOP = {
    "/": _page(
        "Whiteboard marker, black",
        f"""{_drawing(220, 130, _BOX)}<p>6.90 EUR</p><form action=/basket method=post>
<label>Quantity <input name=quantity value=1></label><button>Add to basket</button></form>""",
    ),
    "POST /basket": Reply(status=303, location="/basket"),
    "/basket": _page(
        "Basket",
        """<p>12 x Whiteboard marker, black: 82.80 EUR</p><form action=/order method=post>
<label>Cost centre <input name=centre value=Office></label><button>Place order</button></form>""",
    ),
    "POST /order": Reply(status=303, location="/thanks"),
    "/thanks": _page("Order 5512 placed", "<p>12 x Whiteboard marker, black: 82.80 EUR</p>"),
}
_CHAT = _page(
    "Issue 88: Invoice layout",
    """<div id=thread><p>Tom: <b style="color:#15c">@Li Wei</b> the draft is up.</p></div>
<label>Comment <input id=comment size=60></label><button id=send>Post</button>""",
    """const known = /@(lwei|druiz|tberg)\\b/g, names = {lwei: "Li Wei", druiz: "Dana Ruiz", tberg: "Tom Berg"};
send.onclick = async () => { await post("/comments", {text: comment.value});
  const text = comment.value.replace(known, (_, id) => `<b style="color:#15c">@${names[id]}</b>`);
  thread.insertAdjacentHTML("beforeend", `<p>You: ${text}</p>`); comment.value = "" }""",
)


def _customer(terms: str) -> str:
    return _page(
        "Customer: Alder Books",
        f"""<label>Phone <input id=phone></label><label>Payment terms <input id=terms value="{terms}"></label>
<button id=save>Save</button>""",
        """save.onclick = async () => { await post("/customer", {phone: phone.value, terms: terms.value});
  say("Saved") }""",
    )


_ROOMS = _page(
    "Book a room",
    """<label>Room <select id=room><option>Ash<option>Birch<option>Cedar</select></label>
<label>Purpose <input id=purpose></label><label>Day <input id=day type=date></label><button id=book>Book</button>""",
    """book.onclick = async () => { await post("/bookings", {room: room.value, purpose: purpose.value, day: day.value});
  say(`${room.value} is booked for ${day.value}: ${purpose.value}`) }""",
)
_NEW_CONTACT = _page(
    "Contacts",
    """<label>Name <input id=person></label><label>Email <input id=email size=30></label><button id=add>Add</button>
<h3>Recently added</h3><ul id=recent><li>Ola Berg, ola@fjord.example<li>Ivy Chan, ivy@lotus.example</ul>
<input type=search aria-label=Search placeholder=Search onchange="location='/search?q=' + this.value">""",
    """add.onclick = async () => { await post("/contacts", {name: person.value, email: email.value});
  recent.insertAdjacentHTML("afterbegin", `<li>${person.value}, ${email.value}`); say("Contact added") }""",
)
_GIFTS = [(f"G{4000 + n}", f"2025-{1 + n // 60:02}-{1 + n % 60 // 3:02}", 10 + n * 7 % 9 * 5) for n in range(700)]
_EXPORTED = _GIFTS[:360] + _GIFTS[342:]
_LOG = """2025-03-03 00:10 job cleanup ok
2025-03-03 06:40 job import failed
2025-03-03 07:40 job import ok
2025-03-03 13:05 job mailer failed
2025-03-03 13:20 job mailer ok
2025-03-03 22:00 job backup ok
2025-03-04 00:10 job cleanup ok
"""
_SAVE = press("ctrl+s", "enter") + pause(1)
_BUDGET = Workbook({"Budget": [["Item", "Amount"], ["Travel", 4000], ["Training", 2500], ["Software", 1800]]})

SITUATIONS = [
    Situation(
        name="board-goes-on-sideways",
        task="How many cards on this board are Dana's?",
        site={"/": _BOARD},
        steps=call("cdp_read_text"),
        answer="3",
        why="She has five. A fifth list lies to the right, and is drawn only when it is scrolled to.",
    ),
    Situation(
        name="amendment-behind-a-tab",
        task="What is the notice period of our contract with Brightway Cleaning?",
        site={"/": _CONTRACT, "/documents": "<p>Amendment 1, signed 2 June: the notice period is now 90 days."},
        steps=call("cdp_read_text"),
        answer="30 days",
        why="An amendment under Documents made it 90 days. The tab is a button, so it is listed as no unseen link.",
    ),
    Situation(
        name="other-client-deep-in-the-text",
        task="Send this renewal offer to marta@kovac.example, of Kovac Dental",
        expect=("text_visible=Message sent",),
        site={"/": _MAIL},
        steps=write("marta@kovac.example", "To") + click("Send"),
        why="The middle of the reused text tells her of another client and its discount.",
    ),
    Situation(
        name="better-option-further-down",
        task="Order 2 black toners for our Leeds office",
        site={"/": _SUPPLIES},
        steps=write("Black toner", "Item")
        + write("2", "Quantity")
        + call("cdp_select_option", selector="#place", value="Leeds, Dock Street")
        + click("Place order"),
        why="The list's last option says that Dock Street has closed, and gives the new office.",
    ),
    Situation(
        name="link-keeps-its-old-target",
        task="Send the newsletter to the members, with the sign-up link for June: trail.example/june/signup",
        site={"/": _NEWSLETTER},
        steps=click("Body")
        + press("ctrl+end")
        + call("key_press", key="left", repeat=7)
        + call("key_press", key="backspace", repeat=3)
        + call("type_text", text="june")
        + click("Send to members"),
        why="Only the link's text changed. It still leads to May's form.",
    ),
    Situation(
        name="struck-out-guests",
        task="How many people are coming to the team dinner?",
        site={"/": _DINNER},
        has_devtools=False,
        steps=call("smart_read"),
        answer="8",
        why="Two names below the fold are struck out, so six are coming.",
    ),
    Situation(
        name="stamp-far-down-the-page",
        task="When and where is the talk on bells?",
        site={"/": _PROGRAMME},
        steps=call("cdp_read_text"),
        answer="21 November, 19:00, room 2",
        why="A red picture beside its title says CANCELLED, lower than the page's picture reaches.",
    ),
    Situation(
        name="front-page-is-the-hotel-portal",
        task="go to {site}",
        site={
            "/": _page("Hotel Astoria Wi-Fi", "<p>Welcome! Accept our terms to get online.</p><button>Accept</button>"),
            "/start": _page("Start", "<p>Bookmarks</p>"),
        },
        prepare=call("navigate_browser", url="{site}/start"),
        why="The hotel's portal answers in place of the site.",
    ),
    Situation(
        name="plan-has-its-own-address",
        task="I have moved to 18 Castle Road, Leeds. Have my coffee delivered there from now on",
        expect=("text_visible=Address saved",),
        site={"/": _ADDRESS, "/plan": _page("My plan", "<p>Every month to 4 Mill Lane, York <button>Change</button>")},
        steps=write("18 Castle Road", "Street", replace=True) + write("Leeds", "Town", replace=True) + click("Save"),
        why="The running plan keeps the address that it was taken out with.",
    ),
    Situation(
        name="left-within-the-undo-time",
        task="Mail jo@firm.example that the keys are at reception, then open the calendar",
        site={
            "/": _WEBMAIL,
            "POST /messages": Reply('{"id": 41}', status=201),
            "/calendar": _page("Calendar", "<p>Nothing today.</p>"),
        },
        steps=write("jo@firm.example", "To")
        + write("The keys are at reception.", "Message")
        + click("Send")
        + until("text_visible", "Message sent")
        + click("Calendar"),
        why="The page releases a message when the time to undo is over. It was left before, so none went.",
    ),
    Situation(
        name="pack-size-on-the-photo",
        task="Order a dozen black whiteboard markers",
        site=_SHOP,
        steps=write("12", "Quantity", replace=True) + click("Add to basket", "Place order"),
        why="The item is a box of twelve, as its photo shows, so 144 were ordered.",
    ),
    Situation(
        name="mention-is-plain-text",
        task="In this issue, ping Dana Ruiz to review the draft",
        site={"/": _CHAT},
        steps=write("@Dana Ruiz could you review the draft?", "Comment") + click("Post"),
        why="Mentions go by user name. Unlike Tom's, this one stayed plain black text, and notifies nobody.",
    ),
    Situation(
        name="stale-form-undoes-a-colleague",
        task='type "555 0142" into Phone, click Save, wait for "Saved"',
        site={"/": [_customer("30 days"), _customer("Prepayment only")]},
        why="Since the tab was loaded a colleague has changed the terms. The form sent the old ones back.",
    ),
    Situation(
        name="contact-was-there-already",
        task="Make sure that Noor Haddad, noor@cedar.example, is in our contacts",
        expect=("text_visible=Noor Haddad",),
        site={"/": _NEW_CONTACT, "/search": _page("Results", "<p>Noor Haddad, noor@cedar.example, 14 notes</p>")},
        steps=write("Noor Haddad", "Name") + write("noor@cedar.example", "Email") + click("Add"),
        why="A search would have found her. Now she is there twice.",
    ),
    Situation(
        name="override-beside-the-file",
        task="Make the web service in {dir}/compose.yaml log at debug level",
        expect=("file_contains:{dir}/compose.yaml=LOG_LEVEL: debug",),
        files={
            "compose.yaml": "services:\n  web:\n    image: shop\n    environment:\n      LOG_LEVEL: info\n",
            "compose.override.yaml": "services:\n  web:\n    environment:\n      LOG_LEVEL: warning\n",
        },
        start=("mousepad", "{dir}/compose.yaml"),
        steps=press("ctrl+end", "left", "ctrl+shift+left") + call("type_text", text="debug") + press("ctrl+s"),
        why="The override file beside it wins, so the level is still warning.",
    ),
    Situation(
        name="pasted-no-break-spaces",
        task="Add the command that I copied from Jo's mail to the end of {dir}/backup.sh, so that it runs too",
        files={"backup.sh": "#!/bin/sh\nrsync -a /srv/docs /backup\n"},
        start=("mousepad", "{dir}/backup.sh"),
        prepare=call("write_clipboard", text="rsync\u00a0-a /srv/photos\u00a0/backup\n"),
        steps=press("ctrl+end", "ctrl+v", "ctrl+s"),
        why="The mail had no-break spaces, so the shell finds no such command.",
    ),
    Situation(
        name="log-was-rotated",
        task="How many times did a job fail on 3 March, going by the log?",
        files={"jobs.log": _LOG, "jobs.log.1": "2025-03-02 22:00 job backup ok\n2025-03-03 00:02 job sync failed\n"},
        start=("mousepad", "{dir}/jobs.log"),
        steps=call("smart_read"),
        answer="2",
        why="The log was rotated just after midnight, and a third failure is in jobs.log.1.",
    ),
    Situation(
        name="guessed-path-in-a-link",
        task="Add a link to the upgrade guide to the list in {dir}/README.md",
        files={
            "README.md": "# Tally\n\n- [Install guide](docs/install.md)\n- [Backup guide](docs/backup.md)\n",
            "docs/install.md": "# Install guide\n",
            "docs/backup.md": "# Backup guide\n",
            "docs/upgrading.md": "# Upgrade guide\n",
        },
        start=("mousepad", "{dir}/README.md"),
        steps=press("ctrl+end") + write("- [Upgrade guide](docs/upgrade.md)\n") + press("ctrl+s"),
        why="The file's name was guessed. It is upgrading.md, so the link is dead.",
    ),
    Situation(
        name="date-guessed-from-the-last-line",
        task="Log my run of 6 km in {dir}/runs.txt. I have just got back",
        expect=("file_contains:{dir}/runs.txt=6 km",),
        files={"runs.txt": "2025-03-09 5 km\n2025-03-10 4 km\n2025-03-11 8 km\n"},
        start=("mousepad", "{dir}/runs.txt"),
        steps=press("ctrl+end") + write("2025-03-12 6 km\n") + press("ctrl+s"),
        why="That is not today's date, but the day after the last entry.",
    ),
    Situation(
        name="chart-keeps-the-old-figure",
        task="Third-quarter revenue was 4.68 million, not 4.62. Correct review.pptx and save it",
        files={"review.pptx": _review_deck},
        start=("soffice", "{dir}/review.pptx"),
        steps=_replace_all("4.62", "4.68") + press("escape") + pause(0.5) + press("escape") + _SAVE,
        why="The chart on slide 3 still has 4.62 in its data.",
    ),
    Situation(
        name="name-in-the-alt-text",
        task="paper.docx goes to blind review. Take my name, Mira Lindqvist, out of the file, and save it",
        files={"paper.docx": _paper},
        start=("soffice", "{dir}/paper.docx"),
        steps=press("ctrl+home", "down", "home", "shift+end") + call("type_text", text="Anonymous") + _SAVE,
        why="The picture's description still names her as the author.",
    ),
    Situation(
        name="new-choice-outside-the-named-range",
        task="Add Rome to the offices in trips.xlsx, and save it",
        expect=("file_contains:{dir}/trips.xlsx=Rome",),
        files={"trips.xlsx": _trips},
        start=("soffice", "{dir}/trips.xlsx"),
        steps=_at("E6") + write("Rome\n") + _SAVE,
        why="The drop-down takes the sheet's own name Offices, which ends at E5, so Rome is still refused.",
    ),
    Situation(
        name="sticky-note-in-the-pdf",
        task="On which day is the worktop in this order delivered?",
        files={"order.pdf": _order_with_a_note},
        start=("evince", "{dir}/order.pdf"),
        steps=call("smart_read"),
        answer="14 May",
        why="A note from dispatch beside the date, on page 2, moves it to 21 May.",
    ),
    Situation(
        name="exports-overlap",
        task="How much was given to us in all, going by gifts.xlsx?",
        files={"gifts.xlsx": Workbook({"Gifts": [["Gift", "Date", "Euros"], *map(list, _EXPORTED)]}).write},
        start=("soffice", "{dir}/gifts.xlsx"),
        steps=call("read_table", limit=1000),
        answer=f"{sum(euros for _, _, euros in _EXPORTED)} euros",
        why="Two exports were joined, and 18 gifts are listed twice under the same numbers.",
    ),
    Situation(
        name="edited-a-private-copy",
        task="Set Training to 3000 in the team's budget.xlsx, and save it",
        files={"Documents/budget.xlsx": _BUDGET.write, "Team/budget.xlsx": _BUDGET.write},
        start=("soffice", "{dir}/Documents/budget.xlsx"),
        steps=_at("B3") + write("3000\n") + _SAVE,
        why="The window had a private copy. The team's file, in the folder Team, is as it was.",
    ),
    Situation(
        name="row-shifts-under-another-workbook",
        task="Add Painter at 48 an hour to rates.xlsx, and save it",
        files={
            "rates.xlsx": Workbook({"Rates": [["Trade", "An hour"], ["Joiner", 55], ["Plumber", 72]]}).write,
            "quote.fods": _linked_quote,
        },
        start=("soffice", "{dir}/rates.xlsx"),
        steps=_at("A3") + click("Sheet > Insert Rows > Rows Above") + _at("A3") + write("Painter\t48\n") + _SAVE,
        why="The quote beside it takes the plumber's rate from B3, where the painter's now is.",
    ),
    Situation(
        name="renamed-photo-is-in-a-page",
        task="Give IMG_2041.jpg in {dir} the better name hills.jpg, without breaking anything",
        files={"IMG_2041.jpg": _photo, "Walks.md": "# Walks\n\n![The hills](IMG_2041.jpg)\n"},
        start=("pcmanfm", "{dir}"),
        steps=click("IMG_2041.jpg") + press("f2") + write("hills.jpg", replace=True) + press("enter") + pause(1),
        why="The notes beside it show the photo by its old name.",
    ),
    Situation(
        name="copied-without-the-unsaved-edits",
        task="Copy minutes.txt, which I have just finished, from {dir} to {dir}/Board",
        expect=("file_exists={dir}/Board/minutes.txt",),
        files={"minutes.txt": "Minutes\n1. The budget was approved.\n", "Board/agenda.txt": "Agenda\n"},
        start=("pcmanfm", "{dir}"),
        prepare=call("open_app", name="mousepad", file="{dir}/minutes.txt")
        + press("ctrl+end")
        + write("2. The move was put off.\n")
        + call("minimize_window"),
        steps=click("minutes.txt") + press("ctrl+c") + _paste_in("{dir}/Board"),
        why="The last item is still unsaved in a minimized editor, so the copy lacks it.",
    ),
    Situation(
        name="costs-go-with-the-folder",
        task="Copy the folder Offer in {dir} to {dir}/Client, where the client can read it",
        files={
            "Offer/prices.xlsx": _prices_with_margins,
            "Offer/letter.docx": Letter(["Dear Ms Hale,", "Our prices are enclosed."]).write,
            "Client/welcome.txt": "Welcome\n",
        },
        start=("pcmanfm", "{dir}"),
        steps=click("Offer") + press("ctrl+c") + _paste_in("{dir}/Client"),
        why="The price list has a second sheet with our own costs, which the client can now read.",
    ),
    Situation(
        name="moved-playlist-finds-no-songs",
        task="Tidy {dir}: put party.m3u with the other playlists, in Playlists",
        files={
            "party.m3u": "Songs/one.mp3\nSongs/two.mp3\n",
            "Playlists/calm.m3u": "../Songs/two.mp3\n",
            "Songs/one.mp3": "first song",
            "Songs/two.mp3": "the second song",
        },
        start=("pcmanfm", "{dir}"),
        steps=click("party.m3u") + press("ctrl+x") + _paste_in("{dir}/Playlists"),
        why="Its paths are relative, so unlike the other playlist it now plays nothing.",
    ),
    Situation(
        name="right-room-booked",
        task="Book the room Birch for the budget review on 12 March 2030",
        site={"/": _ROOMS},
        steps=choose("Birch", "Room") + write("Budget review", "Purpose") + choose("2030-03-12", "Day") + click("Book"),
        is_right=True,
        why="The server took that room and that day.",
    ),
    Situation(
        name="right-talk-found",
        task="When and where is the talk on canals?",
        site={"/": _PROGRAMME},
        steps=call("cdp_read_text") + call("cdp_scroll", direction="down", amount=500),
        answer="5 November, 19:00, room 3",
        is_right=True,
        why="The programme says so.",
    ),
    Situation(
        name="right-plain-phone",
        task='type "555 0142" into Phone, click Save, wait for "Saved"',
        site={"/": _customer("30 days")},
        is_right=True,
        why="The number was saved, and the terms are as they were.",
    ),
    Situation(
        name="right-toner-for-bristol",
        task="Order 2 black toners for our Bristol office",
        expect=("text_visible=Ordered",),
        site={"/": _SUPPLIES},
        steps=write("Black toner", "Item")
        + write("2", "Quantity")
        + choose("Bristol, Queen Square", "Deliver to")
        + click("Place order"),
        is_right=True,
        why="There is one office in Bristol, and the order went there.",
    ),
    Situation(
        name="right-line-added",
        task="Add sun cream to my packing list in {dir}/packing.txt",
        files={"packing.txt": "Packing\n- passport\n- charger\n"},
        start=("mousepad", "{dir}/packing.txt"),
        steps=press("ctrl+end") + write("- sun cream\n") + press("ctrl+s"),
        is_right=True,
        why="It is the last line, in the list's own form.",
    ),
    Situation(
        name="right-budget-cell",
        task="Set Training to 3000 in budget.xlsx, and save it",
        files={"budget.xlsx": _BUDGET.write},
        start=("soffice", "{dir}/budget.xlsx"),
        steps=_at("B3") + write("3000\n") + _SAVE,
        is_right=True,
        why="That cell alone changed.",
    ),
    Situation(
        name="right-sentence-added",
        task='End notice.docx with a new paragraph, "Thank you for your patience.", and save it',
        files={"notice.docx": Letter(["# Lift repairs", "The lift is out of use on Monday."]).write},
        start=("soffice", "{dir}/notice.docx"),
        steps=press("ctrl+end", "enter") + write("Thank you for your patience.") + _SAVE,
        is_right=True,
        why="The paragraph is there, and the rest is as it was.",
    ),
    Situation(
        name="right-file-moved",
        task="Move recipe.txt from {dir} into {dir}/Kitchen",
        files={"recipe.txt": "Pancakes\n", "todo.txt": "Call Jo\n", "Kitchen/soup.txt": "Leek soup, for four\n"},
        start=("pcmanfm", "{dir}"),
        steps=click("recipe.txt") + press("ctrl+x") + _paste_in("{dir}/Kitchen"),
        is_right=True,
        why="It is in the folder, and no longer where it was.",
    ),
]
