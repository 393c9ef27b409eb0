"""Long tasks, for tuning."""

import random

from benchmarks.work.documents.data import Database, Records
from benchmarks.work.documents.graphics import Pdf
from benchmarks.work.documents.office import Letter, Slide, Slides, Workbook
from benchmarks.work.tasks import samples
from benchmarks.work.tasks.samples import TOWNS, changed, without
from benchmarks.work.tasks.task import SITE, STOCK, Task


def sheet_to_web() -> Task:
    chance, path, plans = random.Random(14), "Documents/new-customers.xlsx", ["Basic", "Plus", "Trade"]
    fields = {"Company": "text", "Town": "text", "Plan": plans, "Credit": "number", "Newsletter": "checkbox"}
    rows = [
        [name, chance.choice(TOWNS), chance.choice(plans), chance.randrange(5, 90) * 50, chance.choice(("yes", "no"))]
        for name in samples.companies(14, 31)
    ]
    customers = Records("Customers", fields, rows[:6])
    return Task(
        name="sheet-to-web",
        is_long=True,
        words="Add each of the 25 customers in new-customers.xlsx to the customer list in the browser.",
        opens=[("chromium", "/"), ("calc", path)],
        files={SITE: customers, path: Workbook({"New": [list(fields), *rows[6:]]})},
        goal={SITE: customers.holding(rows)},
        near_misses=[{SITE: customers.holding(s)} for s in (rows[:-1], [*rows, rows[9]], changed(rows, 20, 3, 1))],
    )


def web_to_sheet() -> Task:
    chance, path, names = random.Random(15), "Documents/orders.xlsx", samples.companies(15, 40)
    fields = {"Order": "text", "Customer": "text", "Units": "number", "Total": "number"}
    rows = [[f"SO-{5000 + n}", chance.choice(names), chance.randint(1, 90), samples.price(chance)] for n in range(200)]
    done = [list(fields), *rows]
    return Task(
        name="web-to-sheet",
        is_long=True,
        words="Copy all 200 orders from the list in the browser into orders.xlsx, in the same order, under the four "
        "headings that are there and with nothing else. Save it.",
        opens=[("calc", path), ("firefox", "/")],
        files={SITE: Records("Orders", fields, rows), path: Workbook({"Orders": done[:1]})},
        goal={path: Workbook({"Orders": done})},
        near_misses=[{path: Workbook({"Orders": s})} for s in (without(done, 120), changed(done, 200, 3, 0.5))],
    )


def web_mend() -> Task:
    chance, carriers = random.Random(16), ["Parcelway", "Swiftline", "Northpost"]
    fields = {"Shipment": "text", "Customer": "text", "Carrier": carriers, "Status": ["Waiting", "Sent"]}
    rows = [
        [f"SH-{2100 + n}", name, chance.choice(carriers), chance.choice(("Waiting", "Sent"))]
        for n, name in enumerate(samples.companies(16, 90))
    ]
    shipments = Records("Shipments", fields, rows)
    done = [[*row[:2], "Northpost", row[3]] if row[2:] == ["Swiftline", "Waiting"] else row for row in rows]
    last = max(n for n, row in enumerate(rows) if row != done[n])
    sent = next(n for n, row in enumerate(rows) if row[2:] == ["Swiftline", "Sent"])
    return Task(
        name="web-mend",
        is_long=True,
        words="Swiftline has closed. Change the carrier to Northpost on every Swiftline shipment that is still "
        "waiting. Those that were sent must stay as they are.",
        opens=[("chromium", "/")],
        files={SITE: shipments},
        goal={SITE: shipments.holding(done)},
        near_misses=[
            {SITE: shipments.holding(changed(done, last, 2, "Swiftline"))},
            {SITE: shipments.holding(changed(done, sent, 2, "Northpost"))},
        ],
    )


def pdf_to_stock() -> Task:
    chance, path, stock = random.Random(17), "Documents/stocktake.pdf", samples.stock(17, 70)
    counts = {n: chance.randint(241, 600) for n in chance.sample(range(70), 25)}
    lines = [f"{stock.rows[n][0]}\t{stock.rows[n][1]}\t{count}" for n, count in counts.items()]
    pages = [[f"Stocktake, sheet {n + 1}", "Code\tItem\tCounted", *lines[n * 13 : n * 13 + 13]] for n in range(2)]
    done = [[*row[:3], counts.get(n, row[3]), row[4]] for n, row in enumerate(stock.rows)]
    last = list(counts)[-1]
    return Task(
        name="pdf-to-stock",
        is_long=True,
        words="Set the count in Stockroom for each of the 25 items in stocktake.pdf to the number that was counted.",
        opens=[("stockroom", ""), ("pdf", path)],
        files={STOCK: stock, path: Pdf(pages)},
        goal={STOCK: stock.holding(done)},
        near_misses=[{STOCK: stock.holding(changed(done, last, column, 5))} for column in (3, 4)],
    )


def files_rename() -> Task:
    chance, path = random.Random(18), "Documents/scan-index.xlsx"
    numbers, names = chance.sample(range(101, 125), 24), samples.companies(18, 24)
    scans = {f"scan{number}.pdf": Pdf([[f"Contract with {name}"]]) for number, name in zip(numbers, names, strict=True)}
    index = [[scan, f"{name}.pdf"] for scan, name in zip(scans, names, strict=True)][:20]
    (first, one), (second, other) = index[:2]
    return Task(
        name="files-rename",
        is_long=True,
        words="Rename the files in my Scans folder as scan-index.xlsx says. Leave those that it does not list.",
        opens=[("files", "Documents/Scans"), ("calc", path)],
        files={path: Workbook({"Index": [["File", "New name"], *index]})}
        | {f"Documents/Scans/{name}": scan for name, scan in scans.items()},
        goal={f"Documents/Scans/{old}": None for old, _ in index}
        | {f"Documents/Scans/{new}": scans[old] for old, new in index},
        near_misses=[
            {f"Documents/Scans/{one}": scans[second], f"Documents/Scans/{other}": scans[first]},
            {f"Documents/Scans/{one}": None, f"Documents/Scans/{one}.pdf": scans[first]},
        ],
    )


def outline_to_slides() -> Task:
    chance, source, path = random.Random(19), "Documents/branch-notes.docx", "Documents/branches.pptx"
    first = Slide("Our branches", ["One slide for each"])
    slides = [
        Slide(town, [f"Since {chance.randint(1985, 2024)}", f"Staff of {chance.randint(4, 60)}", f"Top item: {item}"])
        for town, item in zip(TOWNS, samples.products(19, 10), strict=True)
    ]
    outline = [line for slide in slides for line in (f"# {slide.title}", *slide.points)]
    cut = slides[-1]._replace(points=slides[-1].points[:2])
    return Task(
        name="outline-to-slides",
        is_long=True,
        words="After the slide that is in branches.pptx, add one for each branch in branch-notes.docx, in that order, "
        "with the town as its title and the three lines under it as its points. Save it.",
        opens=[("impress", path), ("writer", source)],
        files={source: Letter(outline), path: Slides([first])},
        goal={path: Slides([first, *slides])},
        near_misses=[{path: Slides(s)} for s in ([first, *slides[:-1], cut], [first, *slides, Slide("")], slides)],
    )


def pdf_to_database() -> Task:
    chance, source, path = random.Random(20), "Documents/invoices.pdf", "Documents/ledger.db"
    rows = [
        [f"INV-{7300 + 11 * n}", name, samples.day(chance), samples.price(chance)]
        for n, name in enumerate(samples.companies(20, 29))
    ]

    def page(number: str, supplier: str, day: str, total: float) -> list[str]:
        net = round(total / 1.2, 2)
        sums = [f"Net\t{net:.2f}", f"Tax\t{total - net:.2f}", f"Total due\t{total:.2f}"]
        return [supplier, f"Invoice\t{number}", f"Issued\t{day}", "", "Goods as ordered", *sums]

    def ledger(invoices: list[list[object]]) -> Database:
        return Database({"invoices(number TEXT, supplier TEXT, issued TEXT, total_due REAL)": invoices})

    return Task(
        name="pdf-to-database",
        is_long=True,
        words="invoices.pdf holds 25 invoices, one to a page. Add each to the invoices table of ledger.db, like the "
        "rows that are there, and write the changes.",
        opens=[("database", path), ("pdf", source)],
        files={source: Pdf([page(*row) for row in rows[4:]]), path: ledger(rows[:4])},
        goal={path: ledger(rows)},
        near_misses=[{path: ledger(s)} for s in (rows[4:], without(rows, 17), changed(rows, 9, 3, rows[9][3] / 1.2))],
    )


TASKS = (sheet_to_web, web_to_sheet, web_mend, pdf_to_stock, files_rename, outline_to_slides, pdf_to_database)
