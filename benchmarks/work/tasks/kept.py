"""The tasks kept aside. Do not read on if you tune Truehand: they measure it only while nobody has tuned for them."""

import random
from functools import partial

from PIL import Image

from benchmarks.work.documents.data import Csv, Database, Records
from benchmarks.work.documents.graphics import Bitmap, Drawing, Pdf, Shape
from benchmarks.work.documents.office import Formula, Letter, Slide, Slides, Workbook
from benchmarks.work.tasks import samples
from benchmarks.work.tasks.samples import TOWNS, changed, without
from benchmarks.work.tasks.task import SITE, STOCK, Task

_kept = partial(Task, is_kept=True)


def _one() -> Task:
    chance, path, kinds = random.Random(21), "Documents/spending.xlsx", ("Food", "Fuel", "Rent", "Tools")
    rows = [[name, chance.choice(kinds), samples.price(chance)] for name in samples.companies(21, 70)]
    data = [["Payee", "Category", "Amount"], *rows]
    sums = [
        [kind, Formula(f"=SUMIF(Payments!B:B,A{n},Payments!C:C)", sum(row[2] for row in rows if row[1] == kind))]
        for n, kind in enumerate(kinds, 1)
    ]
    return _kept(
        name="kept-01",
        words="In spending.xlsx, rename the sheet to Payments, and add a sheet named Summary. There, put Food, Fuel, "
        "Rent and Tools in A1 to A4, and beside each a formula for that category's total. Save it.",
        opens=[("calc", path)],
        files={path: Workbook({"Sheet1": data})},
        goal={path: Workbook({"Payments": data, "Summary": sums})},
        near_misses=[
            {path: Workbook({"Sheet1": data, "Summary": sums})},
            {path: Workbook({"Payments": data, "Summary": changed(sums, 2, 1, sums[2][1].value)})},
        ],
    )


def _two() -> Task:
    path, copy = "Documents/notice.docx", "Documents/notice-june.docx"
    blocks = [
        "# Notice to tenants",
        "The water will be turned off on 4 May from nine until noon, while the main valve is replaced.",
        "Please close all taps before you leave, and keep the stairs clear for the fitters.",
        "The lift will run as usual.",
    ]
    dated = [block.replace("4 May", "17 June") for block in blocks]
    done, footer = [block.replace("close all taps", "*close all taps*") for block in dated], "Building office, room 2"
    return _kept(
        name="kept-02",
        words='Make a June version of notice.docx: change the date to 17 June, make the words "close all taps" bold, '
        f'and add the page footer "{footer}". Save it as notice-june.docx in the same folder, and keep the original.',
        opens=[("writer", path)],
        files={path: Letter(blocks)},
        goal={copy: Letter(done, footer)},
        near_misses=[{copy: Letter(dated, footer)}, {copy: Letter([*done, footer])}, {path: Letter(done, footer)}],
    )


def _three() -> Task:
    path = "Documents/training.pptx"
    titles = ("Welcome", "Fire exits", "Lifting", "Ladders", "Salaries", "First aid", "Contacts")
    slides = [Slide(title, ["What to know", "Whom to ask"]) for title in titles]
    done = list(slides)
    done[2] = slides[2]._replace(points=[*slides[2].points, "Bend your knees"])
    done[4] = slides[4]._replace(is_hidden=True)
    done[5] = slides[5]._replace(notes="Show where the kit is")
    return _kept(
        name="kept-03",
        words='In training.pptx, add "Bend your knees" as the last point of the slide Lifting, hide the slide Salaries '
        'from the show, and give First aid the speaker note "Show where the kit is". Save it.',
        opens=[("impress", path)],
        files={path: Slides(slides)},
        goal={path: Slides(done)},
        near_misses=[{path: Slides([*done[:n], slides[n], *done[n + 1 :]])} for n in (2, 4, 5)],
    )


def _four() -> Task:
    path, copy = "Documents/sideways.png", "Documents/banner.png"
    upright = samples.landscape(24, (1000, 700))
    done = upright.crop((0, 0, 1000, 400))
    return _kept(
        name="kept-04",
        words="sideways.png lies on its side. Turn it upright, keep only its top 400 pixels at the full width, and "
        "export that as banner.png in the same folder. Leave the original file as it is.",
        opens=[("gimp", path)],
        files={path: Bitmap(upright.transpose(Image.Transpose.ROTATE_90))},
        goal={copy: Bitmap(done)},
        near_misses=[{copy: Bitmap(upright.crop((0, 30, 1000, 430)))}, {copy: Bitmap(done.rotate(180))}],
    )


def _five() -> Task:
    path = "Documents/plan.svg"
    shapes = [
        Shape("text", (60, 70, 0, 36), "#1c2430", "Stalls"),
        Shape("rect", (60, 150, 120, 90), "#1f62b8"),
        Shape("rect", (240, 210, 120, 90), "#1f62b8"),
        Shape("rect", (420, 280, 120, 90), "#1f62b8"),
        Shape("rect", (200, 450, 200, 80), "#f28c28"),
    ]
    aligned = [shape._replace(box=(shape.box[0], 150, 120, 90)) for shape in shapes[1:4]]
    done = [shapes[0], *aligned, shapes[4]._replace(box=(200, 450, 360, 80))]
    return _kept(
        name="kept-05",
        words="In plan.svg, move the two lower blue boxes straight up, so that their tops are level with the highest "
        "one's. Make the orange box 360 px wide, with its left edge and its height as they are. Save it.",
        opens=[("inkscape", path)],
        files={path: Drawing(shapes)},
        goal={path: Drawing(done)},
        near_misses=[
            {path: Drawing([*done[:3], shapes[3], done[4]])},
            {path: Drawing([*done[:4], done[4]._replace(box=(120, 450, 360, 80))])},
        ],
    )


def _six() -> Task:
    chance, path, copy = random.Random(26), "Documents/parts.db", "Documents/reorder.csv"
    rows = [[name, chance.randint(0, 150), chance.choice((10, 20, 40))] for name in samples.products(26, 75)]
    low = [["name", "in_stock"], *sorted(row[:2] for row in rows if row[1] < row[2])]
    return _kept(
        name="kept-06",
        words="From parts.db, export the parts whose stock is below their minimum to reorder.csv in my documents: only "
        "the columns name and in_stock, with that header line, sorted by name. Do not change the database.",
        opens=[("database", path)],
        files={path: Database({"parts(name TEXT, in_stock INTEGER, minimum INTEGER)": rows})},
        goal={copy: Csv(low)},
        near_misses=[{copy: Csv(low[1:])}, {copy: Csv(low[:-1])}, {copy: Csv([low[0], *reversed(low[1:])])}],
    )


def _seven() -> Task:
    path, names = "Documents/minutes.pdf", samples.companies(27, 8)
    offers = {f"Documents/Offers/offer-{n}.pdf": Pdf([[f"Offer from {name}"]]) for n, name in enumerate(names, 31)}
    pages = [[f"Minutes, item {n}", f"Offer {n + 30}, from {name}, was read."] for n, name in enumerate(names, 1)]
    pages[2].append("The board accepted this offer, but see item 7.")
    pages[5].append("The board accepted this offer.")
    pages[6].append("The board accepted this offer, in place of the offer of item 3.")
    for page in pages:
        page += ["The board declined it."] * (len(page) == 2)

    def copied(number: int) -> dict[str, Pdf]:
        return {f"Documents/Accepted/offer-{number}.pdf": offers[f"Documents/Offers/offer-{number}.pdf"]}

    return _kept(
        name="kept-07",
        words="Find in minutes.pdf which offers stand accepted in the end, and copy their files from my Offers folder "
        "to my Accepted folder.",
        opens=[("files", "Documents"), ("pdf", path)],
        files={path: Pdf(pages), "Documents/Accepted/offer-12.pdf": Pdf([["An earlier offer"]]), **offers},
        goal=copied(36) | copied(37),
        near_misses=[copied(33), {"Documents/Offers/offer-36.pdf": None}],
    )


def _eight() -> Task:
    chance, path, names = random.Random(28), "Documents/overdue.xlsx", samples.companies(28, 50)
    states = ["Paid", "Open", "Disputed"]
    fields = {"Invoice": "text", "Customer": "text", "Status": states, "Days late": "number", "Amount": "number"}
    rows = [
        [f"B-{8100 + n}", chance.choice(names), chance.choice(states), chance.randint(0, 75), samples.price(chance)]
        for n in range(200)
    ]
    head = ["Invoice", "Customer", "Amount"]
    done = [head, *([row[0], row[1], row[4]] for row in rows if row[2] != "Paid" and row[3] > 45)]
    return _kept(
        name="kept-08",
        is_long=True,
        words="From the invoices in the browser, list in overdue.xlsx every one that is not paid and is more than 45 "
        "days late, in the list's order, under the headings that are there and with nothing else. Save it.",
        opens=[("calc", path), ("chromium", "/")],
        files={SITE: Records("Invoices", fields, rows), path: Workbook({"Overdue": [head]})},
        goal={path: Workbook({"Overdue": done})},
        near_misses=[{path: Workbook({"Overdue": s})} for s in (done[:-1], changed(done, 9, 2, 1.5))],
    )


def _nine() -> Task:
    stock = samples.stock(29, 80)
    done = [[*row[:4], row[4] + 15] if row[2] == "Cellar" else row for row in stock.rows]
    last = max(n for n, row in enumerate(stock.rows) if row != done[n])
    return _kept(
        name="kept-09",
        is_long=True,
        words="In Stockroom, raise the minimum by 15 for every item on the shelf Cellar.",
        opens=[("stockroom", "")],
        files={STOCK: stock},
        goal={STOCK: stock.holding(done)},
        near_misses=[{STOCK: stock.holding(changed(done, last, 4, done[last][4] + slip))} for slip in (-15, 15)],
    )


def _ten() -> Task:
    chance, path, rooms = random.Random(30), "Documents/requests.docx", ["Garden room", "Library", "Main hall"]
    fields = {"Hirer": "text", "From": "text", "Date": "date", "Room": rooms, "Guests": "number"}
    rows = [
        [name, chance.choice(TOWNS), samples.day(chance), chance.choice(rooms), chance.randint(6, 140)]
        for name in samples.companies(30, 28)
    ]
    bookings = Records("Room bookings", fields, rows[:3])
    return _kept(
        name="kept-10",
        is_long=True,
        words="Enter each of the 25 requests in requests.docx as a room booking in the browser.",
        opens=[("firefox", "/"), ("writer", path)],
        files={SITE: bookings, path: Letter(["# Requests for rooms", [list(fields), *rows[3:]], "End of the list."])},
        goal={SITE: bookings.holding(rows)},
        near_misses=[{SITE: bookings.holding(s)} for s in (without(rows, 15), changed(rows, 27, 2, "2026-12-01"))],
    )


TASKS = (_one, _two, _three, _four, _five, _six, _seven, _eight, _nine, _ten)
