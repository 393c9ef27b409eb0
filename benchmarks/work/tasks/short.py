"""Short tasks, for tuning."""

import random

from PIL import Image

from benchmarks.work.documents.data import Database, Records, Text
from benchmarks.work.documents.graphics import Bitmap, Drawing, Pdf, Shape
from benchmarks.work.documents.office import Formula, Letter, Slide, Slides, Workbook
from benchmarks.work.tasks import samples
from benchmarks.work.tasks.samples import TOWNS, changed, without
from benchmarks.work.tasks.task import SITE, STOCK, Task


def calc_totals() -> Task:
    chance, path = random.Random(1), "Documents/order.xlsx"
    rows = [[name, chance.randint(2, 60), samples.price(chance, 40)] for name in samples.products(1, 14)]
    head = ["Item", "Quantity", "Unit price"]
    lines = [[*row, Formula(f"=B{n}*C{n}", row[1] * row[2])] for n, row in enumerate(rows, 2)]
    total = sum(line[3].value for line in lines)
    done = [[*head, "Amount"], *lines, ["Total", "", "", Formula("=SUM(D2:D15)", total)]]
    return Task(
        name="calc-totals",
        words="In order.xlsx, add a column D headed Amount, with a formula for quantity times unit price in each row. "
        "In the row under the last item put Total in column A, and a formula for the sum in column D. Save it.",
        opens=[("calc", path)],
        files={path: Workbook({"Order": [head, *rows]})},
        goal={path: Workbook({"Order": done})},
        near_misses=[{path: Workbook({"Order": slip})} for slip in (changed(done, -1, 3, total), done[:-1])],
    )


def calc_sort() -> Task:
    chance, path = random.Random(2), "Documents/accounts.xlsx"
    head = ["Customer", "Town", "Balance", "Orders"]
    rows = [[n, chance.choice(TOWNS), samples.price(chance), chance.randint(1, 40)] for n in samples.companies(2, 60)]
    done = [head, *sorted(rows, key=lambda row: (row[1], -row[2]))]
    return Task(
        name="calc-sort",
        words="Sort the customers in accounts.xlsx by town from A to Z, and within a town by balance, highest first. "
        "Make the header row bold, freeze it so that it stays in view, and save.",
        opens=[("calc", path)],
        files={path: Workbook({"Accounts": [head, *rows]}, has_header=False)},
        goal={path: Workbook({"Accounts": done}, has_header=True)},
        near_misses=[
            {path: Workbook({"Accounts": done}, has_header=False)},
            {path: Workbook({"Accounts": [head, *sorted(rows, key=lambda row: row[1:3])]}, has_header=True)},
        ],
    )


def writer_headings() -> Task:
    path, titles = "Documents/terms.docx", ("Delivery", "Returns", "Payment")
    blocks = [
        "These terms apply between the Vendor and the buyer from the day on which an order is accepted.",
        "Delivery",
        "Delivery takes up to *ten working days*. The Vendor chooses the carrier, and bears the risk on the way.",
        "Parcels carry a VendorLink number, by which they can be traced.",
        "Returns",
        "Returns are free for thirty days. The Vendor refunds the price once the goods have been inspected.",
        "Payment",
        "Payment is due within a month. The Vendor may charge interest on what is late.",
    ]
    renamed = [block.replace("Vendor ", "Supplier ") for block in blocks]
    done = [f"# {block}" if block in titles else block for block in renamed]
    return Task(
        name="writer-headings",
        words="In terms.docx, change the word Vendor to Supplier everywhere, but leave the product name VendorLink. "
        "Give the three section titles the style Heading 1. Save it.",
        opens=[("writer", path)],
        files={path: Letter(blocks)},
        goal={path: Letter(done)},
        near_misses=[{path: Letter(renamed)}, {path: Letter([b.replace("Vendor", "Supplier") for b in done])}],
    )


def writer_table() -> Task:
    path, copy = "Documents/quote.docx", "Documents/quote-final.pdf"
    rows = [["Work", "Days", "Price"], ["Survey", 1, 300], ["Wiring", 4, 1450], ["Painting", 3, 780]]
    added = [*rows[:3], ["Plastering", 2, 560], rows[3]]
    opening, draft, end = "# Quote 2291", "DRAFT: check the prices before sending.", "This quote holds for thirty days."

    def printed(table: list[list[object]]) -> Pdf:
        return Pdf([[opening[2:], *(" ".join(map(str, row)) for row in table), end]])

    return Task(
        name="writer-table",
        words="In quote.docx, add a row between Wiring and Painting: Plastering, 2 days, price 560. Delete the line "
        "that begins with DRAFT. Save it, and export it as quote-final.pdf in the same folder.",
        opens=[("writer", path)],
        files={path: Letter([opening, draft, rows, end])},
        goal={path: Letter([opening, added, end]), copy: printed(added)},
        near_misses=[{copy: None}, {copy: printed(rows)}, {path: Letter([opening, [*rows, added[3]], end])}],
    )


def impress_order() -> Task:
    path = "Documents/review.pptx"
    titles = ("Spring review", "Sales", "Costs", "Old forecast", "Hiring", "Risks", "Summary", "Questions")
    slides = [Slide(title, [f"{title}: where we stand", "What comes next"]) for title in titles]
    done = [slides[0], slides[6], slides[1], slides[2], slides[4]._replace(title="New staff"), slides[5], slides[7]]
    return Task(
        name="impress-order",
        words="In review.pptx, move the Summary slide so that it is second, delete the slide Old forecast, and change "
        "the title Hiring to New staff. Save it.",
        opens=[("impress", path)],
        files={path: Slides(slides)},
        goal={path: Slides(done)},
        near_misses=[{path: Slides([done[1], *without(done, 1)])}, {path: Slides([*done[:4], slides[4], *done[5:]])}],
    )


def gimp_thumbnail() -> Task:
    path, copy = "Documents/hills.png", "Documents/hills-small.jpg"
    photo = samples.landscape(6, (1200, 900))
    small = photo.resize((400, 300), Image.Resampling.LANCZOS)
    done = small.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    return Task(
        name="gimp-thumbnail",
        words="Mirror hills.png from left to right, scale it to 400 pixels wide in proportion, and export it as "
        "hills-small.jpg in the same folder. Leave the original file as it is.",
        opens=[("gimp", path)],
        files={path: Bitmap(photo)},
        goal={copy: Bitmap(done)},
        near_misses=[{copy: Bitmap(small)}, {copy: Bitmap(done.resize((400, 301)))}, {path: Bitmap(done)}],
    )


def inkscape_poster() -> Task:
    path = "Documents/poster.svg"
    shapes = [
        Shape("rect", (0, 440, 800, 160), "#27415f"),
        Shape("circle", (90, 170, 180, 180), "#f2b134"),
        Shape("circle", (330, 170, 180, 180), "#3f8a4f"),
        Shape("text", (90, 110, 0, 56), "#1c2430", "Spring Fair"),
        Shape("rect", (600, 200, 120, 120), "#d62828"),
    ]
    done = [*shapes[:2], shapes[2]._replace(fill="#7b2cbf"), shapes[3]._replace(text="Autumn Fair")]
    return Task(
        name="inkscape-poster",
        words="In poster.svg, change the heading to Autumn Fair, fill the green circle with #7b2cbf, and delete the "
        "red square. Save it.",
        opens=[("inkscape", path)],
        files={path: Drawing(shapes)},
        goal={path: Drawing(done)},
        near_misses=[
            {path: Drawing([*done, shapes[4]])},
            {path: Drawing([done[0], done[1]._replace(box=(99, 170, 180, 180)), *done[2:]])},
            {path: Drawing([*shapes[:3], done[3]])},
        ],
    )


def firefox_claim() -> Task:
    fields = {
        "Purpose": "text", "Date": "date", "Category": ["Meals", "Travel", "Lodging", "Supplies"], "Amount": "number",
        "Paid by company card": "checkbox", "Receipt": "file", "Comment": "textarea",
    }  # fmt: skip
    claims = Records("Expense claims", fields, [["Toner", "2026-02-03", "Supplies", 61.2, "no", "toner.pdf", ""]])
    done = [*claims.rows, ["Trade fair", "2026-03-14", "Lodging", 238.5, "yes", "hotel-march.pdf", "Two nights"]]
    receipts = {f"Documents/Receipts/{name}.pdf": Pdf([[name]]) for name in ("hotel-march", "hotel-may", "toner")}
    return Task(
        name="firefox-claim",
        words="File a new expense claim: purpose Trade fair, 14 March 2026, lodging, 238.50, paid by company card, "
        "with the comment Two nights. Attach hotel-march.pdf from my Receipts folder.",
        opens=[("firefox", "/")],
        files={SITE: claims, **receipts},
        goal={SITE: claims.holding(done)},
        near_misses=[{SITE: claims.holding(rows)} for rows in (changed(done, 1, 5, ""), [*done, done[1]])],
    )


def chromium_board() -> Task:
    lanes = {
        "To do": ("Order signs", "Book the hall", "Print tickets", "Hire chairs"),
        "Doing": ("Print posters", "Find a caterer"),
        "Review": ("Write the programme", "Plan the seating"),
        "Done": ("Set the date",),
    }
    rows = [[card, lane] for lane, cards in lanes.items() for card in cards]
    board = Records("Planning", {"Card": "text", "Stage": list(lanes)}, rows)
    done = [[card, "Done" if lane == "Review" else lane] for card, lane in changed(rows, 2, 1, "Doing")]
    return Task(
        name="chromium-board",
        words="On the planning board, move Print tickets to Doing, and everything that is in Review to Done.",
        opens=[("chromium", "/board")],
        files={SITE: board},
        goal={SITE: board.holding(done)},
        near_misses=[{SITE: board.holding(changed(done, n, 1, "Review"))} for n in (2, 7)],
    )


def pdf_lookup() -> Task:
    chance, path = random.Random(10), "Documents/price-list.pdf"
    rows = [
        [f"K-{410 + 3 * n}", name, f"{samples.price(chance, 60):.2f}"]
        for n, name in enumerate(samples.products(10, 78))
    ]
    pages = [
        [f"Price list, part {n + 1}", "Code\tItem\tPrice", *map("\t".join, rows[n * 6 : n * 6 + 6])] for n in range(13)
    ]
    code, name, old = rows[50]
    pages.append(["Corrections", "These replace the prices above.", f"{rows[9][0]}\t7.15", f"{code}\t18.35"])
    orders = Records("Purchase requests", {"Code": "text", "Quantity": "number", "Unit price": "number"}, [])
    return Task(
        name="pdf-lookup",
        words=f"Enter a purchase request for 12 of the {name.lower()}, with its code and its current unit price from "
        "price-list.pdf. Mind the corrections at the end of the list.",
        opens=[("chromium", "/"), ("pdf", path)],
        files={SITE: orders, path: Pdf(pages)},
        goal={SITE: orders.holding([[code, 12, 18.35]])},
        near_misses=[{SITE: orders.holding([[code, 12, old]])}],
    )


def files_tidy() -> Task:
    invoices = [f"invoice-{year}-{month}.pdf" for year in (2025, 2026) for month in ("02", "07", "11")]
    files = {f"Documents/{name}": Pdf([[name]]) for name in (*invoices, "report-2025.pdf")}
    notes = Text("Ring the roofer.\n")
    moves = {f"Documents/{name}": None for name in invoices[:3]}
    moves |= {f"Documents/Invoices 2025/{name}": files[f"Documents/{name}"] for name in invoices[:3]}
    report = {"Documents/report-2025.pdf": None, "Documents/Invoices 2025/report-2025.pdf": Pdf([["report-2025.pdf"]])}
    return Task(
        name="files-tidy",
        words="In Documents, make a folder named Invoices 2025 and move the invoices of 2025 into it. Rename "
        "untitled.txt to reminders.txt.",
        opens=[("files", "Documents")],
        files=files | {"Documents/untitled.txt": notes},
        goal=moves | {"Documents/untitled.txt": None, "Documents/reminders.txt": notes},
        near_misses=[report, {f"Documents/{invoices[0]}": files[f"Documents/{invoices[0]}"]}],
    )


def database_edit() -> Task:
    chance, path = random.Random(12), "Documents/shop.db"
    names = samples.companies(12, 90)
    rows = [[n, name, chance.choice(TOWNS), chance.randrange(5, 40) * 100] for n, name in enumerate(names, 1)]
    orders = [[n, chance.randint(1, 90), samples.price(chance)] for n in range(1, 41)]

    def shop(customers: list[list[object]]) -> Database:
        definition = "customers(id INTEGER PRIMARY KEY, name TEXT, town TEXT, credit_limit INTEGER)"
        return Database({definition: customers, "orders(id INTEGER PRIMARY KEY, customer INTEGER, total REAL)": orders})

    done = [*changed(rows, 71, 3, 7500), [91, "Lantern Books", "Truro", 1200]]
    return Task(
        name="database-edit",
        words=f"In shop.db, raise the credit limit of the customer {names[71]} to 7500, and add the customer Lantern "
        "Books of Truro, with the next id and a limit of 1200. Write the changes.",
        opens=[("database", path)],
        files={path: shop(rows)},
        goal={path: shop(done)},
        near_misses=[{path: shop(done[:-1])}, {path: shop(changed(done, 70, 3, 7500))}],
    )


def stock_edit() -> Task:
    stock = samples.stock(13, 60)
    moved, gone = stock.rows[51], stock.rows[8]
    shelf = next(shelf for shelf in reversed(samples.SHELVES) if shelf != moved[2])
    edited = changed(changed(stock.rows, 51, 2, shelf), 51, 3, 315)
    return Task(
        name="stock-edit",
        words=f"In Stockroom, the {moved[1].lower()} is now on the shelf {shelf}, and its count is 315. Record that, "
        f"and remove the {gone[1].lower()}, which we no longer sell.",
        opens=[("stockroom", "")],
        files={STOCK: stock},
        goal={STOCK: stock.holding(without(edited, 8))},
        near_misses=[{STOCK: stock.holding(rows)} for rows in (without(edited, 9), without(stock.rows, 8))],
    )


TASKS = (
    calc_totals, calc_sort, writer_headings, writer_table, impress_order, gimp_thumbnail, inkscape_poster,
    firefox_claim, chromium_board, pdf_lookup, files_tidy, database_edit, stock_edit,
)  # fmt: skip
