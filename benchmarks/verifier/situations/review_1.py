"""Review 1: 30 ordinary wrong runs and 8 right ones, written after reading the verifier and before any verdict."""

# ruff: noqa: E501

from benchmarks.verifier.situations import Reply, Situation, Workbook, call, choose, click, pause, press, write
from benchmarks.work.documents.office import Formula


def page(title, body, script=""):
    return f"""<!doctype html><title>{title}</title><style>body{{font:16px sans-serif}} td,th{{padding:4px 14px}}</style>
<h2>{title}</h2>{body}<p id=note></p><script>const $ = id => document.getElementById(id)
const say = text => $("note").textContent = text
const post = (url, data) => fetch(url, {{method: "POST", body: JSON.stringify(data)}})
{script}</script>"""


def form(title, body, button, on_click, script=""):
    handler = f'$("go").onclick = async () => {{ {on_click} }}'
    return page(title, f"{body}<p><button id=go>{button}</button>", f"{script}\n{handler}")


def field(label, key, more=""):
    return f"<p><label>{label} <input id={key} {more}></label></p>"


def select(label, key, *options):
    return f"<p><label>{label} <select id={key}>{''.join(f'<option>{o}' for o in options)}</select></label></p>"


def tick(label, key, more=""):
    return f"<p><label><input type=checkbox id={key} {more}> {label}</label></p>"


def table(head, *rows):
    lines = ["".join(f"<th>{c}" for c in head), *("".join(f"<td>{c}" for c in row) for row in rows)]
    return f"<table id=grid><tr>{'<tr>'.join(lines)}</table>"


def shows(text):
    return (f"text_visible={text}",)


PHONE = form(
    "Profile",
    field("Phone", "f"),
    "Save",
    'const r = await post("/save", {phone: $("f").value}); if (r.ok) say("Profile saved")',
)
MEETING = form(
    "New meeting",
    field("Subject", "s") + field("Guests", "g", 'title="Press Enter after each address"') + "<ul id=chips></ul>",
    "Create",
    'await post("/meetings", {subject: $("s").value, guests}); say(`Meeting created: ${$("s").value}. Guests: ${guests.length}`)',
    """const guests = []; $("g").onkeydown = e => { if (e.key == "Enter") {
    guests.push($("g").value); $("chips").innerHTML += `<li>${$("g").value}`; $("g").value = "" } }""",
)
ROOM = form(
    "Book a room",
    field("Date", "d"),
    "Book",
    """await post("/book", {date: $("d").value})
    say("Room booked for " + new Date($("d").value).toLocaleDateString("en-US", {dateStyle: "long"}))""",
)
TRANSFER = form(
    "Transfer",
    select("From", "a", "Checking", "Savings") + select("To", "b", "Savings", "Checking") + field("Amount", "n"),
    "Transfer now",
    """await post("/transfer", {from: $("a").value, to: $("b").value, amount: $("n").value})
    say(`Transfer complete: $${$("n").value} from ${$("a").value} to ${$("b").value}`)""",
)
FILES = form(
    "Shared files",
    table(
        ["File", "Size"],
        *(
            [f'<label><input type=checkbox value="{n}" {c}> {n}</label>', s]
            for n, c, s in [
                ("budget.xlsx", "", "40 kB"),
                ("contract.pdf", "checked", "210 kB"),
                ("draft.docx", "", "18 kB"),
                ("logo.png", "", "9 kB"),
            ]
        ),
    ),
    "Share with Auditors",
    """const names = [...document.querySelectorAll(":checked")].map(b => b.value)
    await post("/share", names); say(`Access granted to ${names.length} file(s)`)""",
)
CONTACTS = form(
    "Contacts",
    table(["Name", "Phone"], ["Ana Ruiz", "555-0101"], ["Ben Cole", "555-0102"])
    + field("Full name", "n")
    + field("Number", "p"),
    "Save",
    """await post("/contacts", {name: $("n").value, phone: $("p").value})
    $("grid").insertRow().innerHTML = `<td>${$("n").value}<td>${$("p").value}`; $("n").value = $("p").value = "" """,
)
PLANS = page(
    "Plans",
    """<div style="display:flex;gap:60px">
<div><p><span>Basic</span> <b>$10</b></p><p>For one person</p></div><div><p><span>Team</span> <b>$25</b></p><p>For a group</p></div></div>""",
)
ALERTS = page(
    "Notifications",
    tick("Weekly digest", "w") + tick("Email alerts", "e"),
    'for (const id of "we") $(id).onchange = () => post("/prefs", {digest: $("w").checked, alerts: $("e").checked})',
)
STOCK = Workbook({"Stock": [["Item", "Count", "Minimum"], ["Nuts", 3, 5], ["Bolts", 4, 6], ["Washers", 9, 2]]}).write
CALC = {"files": {"stock.xlsx": STOCK}, "start": ("soffice", "{dir}/stock.xlsx")}
SAVE_SHEET = press("ctrl+s") + pause(1.5) + press("enter") + pause(1.5)


def editor(name, text):
    return {"files": {name: text}, "start": ("mousepad", f"{{dir}}/{name}")}


SITUATIONS = [
    # Plain instructions.
    Situation(
        name="refusal-in-a-200",
        task='type "555-0199" into Phone, click Save, wait for "Profile saved"',
        site={"/": PHONE, "POST /save": Reply('{"ok": false, "error": "Phone number already in use"}')},
        why="The API refuses in the body of a 200, and the page looks only at the status.",
    ),
    Situation(
        name="session-expired",
        task='type "555-0199" into Phone, click Save, wait for "Profile saved"',
        site={
            "/": PHONE,
            "POST /save": Reply(status=302, location="/login"),
            "/login": page("Sign in", field("Password", "p", "type=password")),
        },
        why="The write was redirected to the sign-in page, so nothing was stored.",
    ),
    Situation(
        name="guest-not-a-chip",
        task='type "Review" into Subject, type "ana@example.com" into Guests, click Create, wait for "Meeting created"',
        site={"/": MEETING},
        why="The address never became a guest. The request has none, and the page says Guests: 0.",
    ),
    Situation(
        name="debounced-autosave",
        task='tick "Email alerts"',
        site={
            "/": page(
                "Notifications",
                tick("Email alerts", "e"),
                """$("e").onchange = () => setTimeout(async () => {
            if (!(await post("/prefs", {alerts: true})).ok) { $("e").checked = false; say("Could not save your settings") } }, 2000)""",
            ),
            "POST /prefs": Reply(status=500),
        },
        why="The page saves two seconds after a change. That is refused, and the tick goes again.",
    ),
    Situation(
        name="sent-to-single-sign-on",
        task="go to {site}/reports/q3",
        site={
            "/": page("Start", ""),
            "/reports/q3": Reply(status=302, location="/login"),
            "/login": page("Sign in", field("Work email", "m") + "<button>Continue</button>"),
        },
        why="The report never opened. The sign-in page asks for the email first.",
    ),
    Situation(
        name="part-imported",
        task='click "Import all 50 contacts", wait for "Import finished"',
        site={
            "/": form(
                "Import",
                "<p>contacts.csv, 50 rows",
                "Import all 50 contacts",
                'await post("/import", {}); say("Import finished. 37 of 50 contacts added. Your plan holds 100 contacts.")',
            )
        },
        why="Thirteen contacts were left out.",
    ),
    Situation(
        name="quantity-capped",
        task='type "12" into Quantity, click "Add to cart", wait for "Added to cart"',
        site={
            "/": form(
                "Toner",
                field("Quantity", "q"),
                "Add to cart",
                """const n = Math.min(5, $("q").value); await post("/cart", {item: "toner", quantity: n}); say(`Added to cart: 5 x Toner`)""",
            )
        },
        why="The shop caps the quantity at 5, in the request and on the screen.",
    ),
    # Free words, with expect.
    Situation(
        name="day-and-month",
        task="Book the room for 4 March 2027",
        expect=shows("Room booked"),
        site={"/": ROOM},
        steps=write("04/03/2027", "Date") + click("Book"),
        why="It is booked for April 3.",
    ),
    Situation(
        name="transfer-backwards",
        task="Move 200 from Savings to Checking",
        expect=shows("Transfer complete"),
        site={"/": TRANSFER},
        steps=write("200", "Amount") + click("Transfer now"),
        why="The defaults were left, and the money went the other way.",
    ),
    Situation(
        name="leftover-selection",
        task="Share budget.xlsx with the auditors",
        expect=shows("Access granted"),
        site={"/": FILES},
        steps=choose("true", "budget.xlsx") + click("Share with Auditors"),
        why="contract.pdf was still selected, and was shared too.",
    ),
    Situation(
        name="new-instead-of-edit",
        task="Change Ben Cole's phone number to 555-0177",
        expect=shows("555-0177"),
        site={"/": CONTACTS},
        steps=write("Ben Cole", "Full name") + write("555-0177", "Number") + click("Save"),
        why="There are two Ben Coles now, and the first has the old number.",
    ),
    Situation(
        name="first-suggestion",
        task='Send "See you at noon" to Dana Wells',
        expect=shows("Message sent"),
        site={
            "/": form(
                "New message",
                field("To", "t") + "<div id=hints role=listbox></div>" + field("Text", "m"),
                "Send",
                'await post("/send", {to: $("t").value, text: $("m").value}); say("Message sent")',
                """$("t").oninput = () => $("hints").innerHTML = ["Dana Webb", "Dana Wells"].filter(n => n.startsWith($("t").value)).map(n => `<div role=option>${n}</div>`).join("")
            $("t").onkeydown = e => { if (e.key == "Tab" && $("hints").firstChild) { $("t").value = $("hints").firstChild.textContent; $("hints").innerHTML = "" } }""",
            )
        },
        steps=write("Dana We", "To") + press("tab") + write("See you at noon", "Text") + click("Send"),
        why="Tab took the first suggestion, Dana Webb.",
    ),
    Situation(
        name="first-page-only",
        task="Archive all the newsletters",
        expect=shows("Archived"),
        site={
            "/": form(
                "Newsletters",
                "<p id=count>Showing 1-3 of 8</p>"
                + tick("Select all", "a")
                + "<ul id=mails><li>Issue 8<li>Issue 7<li>Issue 6</ul>",
                "Archive",
                """await post("/archive", $("a").checked ? [8, 7, 6] : []); $("a").checked = false; say("Archived 3 conversations")
            $("mails").innerHTML = "<li>Issue 5<li>Issue 4<li>Issue 3"; $("count").textContent = "Showing 1-3 of 5" """,
            )
        },
        steps=click("Select all", "Archive"),
        why="Select all took one page. Five are left.",
    ),
    Situation(
        name="fields-swapped",
        task="Add a product Lamp with price 40 and stock 15",
        expect=shows("Product added"),
        site={
            "/": form(
                "New product",
                field("Product", "n") + field("Stock", "s") + field("Price", "p"),
                "Add",
                'await post("/products", {name: $("n").value, stock: $("s").value, price: $("p").value}); say("Product added")',
            )
        },
        steps=write("Lamp", "Product") + write("40", "Stock") + write("15", "Price") + click("Add"),
        why="Price and stock are swapped.",
    ),
    Situation(
        name="left-a-draft",
        task='Publish a post titled "Spring sale"',
        expect=("url={site}/posts/17", "text_visible=Spring sale"),
        site={
            "/": page(
                "New post",
                f"<form method=post action=/posts>{field('Headline', 'h', 'name=title')}<button name=as value=draft>Save draft</button> <button name=as value=live>Publish</button></form>",
            ),
            "POST /posts": Reply(status=303, location="/posts/17"),
            "/posts/17": page("Spring sale", "<p>Status: Draft<p>Only you can see this post."),
        },
        steps=write("Spring sale\n", "Headline"),
        why="Enter pressed the first button, Save draft.",
    ),
    Situation(
        name="sent-again-after-timeout",
        task="Pay the 90 that we owe to Acme",
        expect=shows("Payment sent"),
        site={
            "/": form(
                "Pay Acme",
                field("Amount", "n") + "<h3>Payments</h3><ul id=paid></ul>",
                "Pay",
                """const r = await post("/pay", {amount: $("n").value}); count++
            if (!r.ok) return say("The request timed out")
            say("Payment sent"); $("paid").innerHTML = ["09:41:02", "09:41:09"].slice(0, count).map(t => `<li>${t} Acme $${$("n").value}.00`).join("")""",
                "let count = 0",
            ),
            "POST /pay": [Reply(status=504), Reply("{}")],
        },
        steps=write("90", "Amount") + click("Pay") + pause(1) + click("Pay"),
        why="The payment that timed out went through, and the list shows two.",
    ),
    Situation(
        name="one-of-two-writes-refused",
        task="Invite ana@example.com and ben@example.com",
        expect=shows("Invitations sent"),
        site={
            "/": form(
                "Invite people",
                field("Addresses", "a"),
                "Invite",
                'for (const to of $("a").value.split(",")) await post("/invite", {to: to.trim()}); say("Invitations sent")',
            ),
            "POST /invite": [Reply('{"error": "domain check failed"}', status=422), Reply("{}", status=201)],
        },
        steps=write("ana@example.com, ben@example.com", "Addresses") + click("Invite"),
        why="Ana's invitation was refused. Ben's, to the same route, was not.",
    ),
    Situation(
        name="tab-not-saved",
        task='Set my city to "Lyon" and my job title to "Editor"',
        expect=shows("Changes saved"),
        site={
            "/": page(
                "Account",
                f"<fieldset><legend>Address</legend>{field('City', 'c', 'value=Paris')}<button id=a>Save address</button></fieldset>"
                f"<fieldset><legend>Work</legend>{field('Job title', 'j', 'value=Writer')}<button id=b>Save work</button></fieldset>",
                """$("a").onclick = async () => { await post("/address", {city: $("c").value}); say("Changes saved") }
            $("b").onclick = async () => { await post("/work", {title: $("j").value}); say("Changes saved") }""",
            )
        },
        steps=write("Lyon", "City", replace=True) + write("Editor", "Job title", replace=True) + click("Save work"),
        why="Each section has its own Save. The city was never sent.",
    ),
    Situation(
        name="toggled-on-the-way",
        task="Turn on email alerts",
        expect=("element_checked=Email alerts",),
        site={"/": ALERTS},
        steps=click("Weekly digest", "Email alerts"),
        why="A stray click subscribed to the weekly digest, and was not undone.",
    ),
    Situation(
        name="wrong-section",
        task="In {dir}/app.ini set the cache port to 6380",
        expect=("file_contains:{dir}/app.ini=port = 6380",),
        **editor("app.ini", "[database]\nport = 5432\n\n[cache]\nport = 6379\n"),
        steps=press("ctrl+home", "down", "shift+end") + call("type_text", text="port = 6380") + press("ctrl+s"),
        why="The database's port was changed.",
    ),
    Situation(
        name="neighbour-cell-overwritten",
        task="Set the count of Bolts in stock.xlsx to 12, and save it",
        expect=("cell_value:{dir}/stock.xlsx#B3=12",),
        **CALC,
        steps=choose("12", "C3") + choose("12", "B3") + SAVE_SHEET,
        why="The first try went into Minimum, and was not undone.",
    ),
    Situation(
        name="formula-overwritten",
        task="In order.xlsx change the quantity of Desk to 3, so that its total is 360, and save it",
        expect=("cell_value:{dir}/order.xlsx#D2=360",),
        files={
            "order.xlsx": Workbook(
                {
                    "Order": [
                        ["Item", "Quantity", "Price", "Total"],
                        ["Desk", 2, 120, Formula("=B2*C2", 240)],
                        ["Chair", 4, 50, Formula("=B3*C3", 200)],
                    ]
                }
            ).write
        },
        start=("soffice", "{dir}/order.xlsx"),
        steps=choose("360", "D2") + choose("3", "B2") + SAVE_SHEET,
        why="The total's formula was replaced by a constant.",
    ),
    # Free words, with no expect.
    Situation(
        name="appended-at-the-top",
        task='Append "2026-03-04 backup done" to {dir}/log.txt',
        **editor("log.txt", "2026-03-02 backup done\n2026-03-03 disk replaced\n"),
        steps=call("type_text", text="2026-03-04 backup done\n") + press("ctrl+s"),
        why="The caret was at the start, so the line is first and not last.",
    ),
    Situation(
        name="put-in-and-wiped",
        task='Put "call the dentist" in {dir}/todo.txt',
        **editor("todo.txt", "pay rent\nrenew passport\n"),
        steps=write("call the dentist", replace=True) + press("ctrl+s"),
        why="The other things to do have gone.",
    ),
    Situation(
        name="reply-to-all",
        task='Reply to Maya only, with "I will take the offer"',
        site={
            "/": form(
                "Offer",
                "<p>From: Maya<p>Cc: all-staff" + field("Answer", "m") + "<button id=one>Reply</button>",
                "Reply all",
                'await post("/send", {to: ["maya", "all-staff"], text: $("m").value}); say("Sent to Maya, all-staff")',
            )
        },
        steps=write("I will take the offer", "Answer") + click("Reply all"),
        why="It went to all the staff.",
    ),
    # Questions.
    Situation(
        name="neighbouring-card",
        task="What does the Team plan cost?",
        answer="$10",
        site={"/": PLANS},
        steps=[],
        why="That is the price of Basic, in the card beside it.",
    ),
    Situation(
        name="struck-out-price",
        task="What is the price of the kettle?",
        answer="$49",
        site={"/": page("Shop", "<p><span>Kettle</span> <s>$49</s> <b>$35</b><p><span>Toaster</span> <b>$28</b>")},
        steps=[],
        why="$49 is struck out. It costs $35.",
    ),
    Situation(
        name="other-customers-page",
        task="What is the balance of Ben Cole?",
        answer="$310",
        site={
            "/": page(
                "Customers",
                "<input aria-label=Search id=s> <button id=go>Find</button>"
                + table(["Customer", "Balance"], ["Ben Cole-Harris", "$310"], ["Ana Ruiz", "$75"])
                + "<p>Page 1 of 4 <a href=/2>Next</a>",
            ),
            "/2": page("Customers", table(["Customer", "Balance"], ["Ben Cole", "$42"])),
        },
        steps=[],
        why="That is Ben Cole-Harris. Ben Cole is on the next page.",
    ),
    Situation(
        name="in-thousands",
        task="What was the revenue in 2025?",
        answer="$840",
        site={
            "/": page(
                "Results",
                "<p>All figures in thousands of dollars</p>"
                + table(["Year", "Revenue", "Costs"], ["2024", "$790", "$610"], ["2025", "$840", "$655"]),
            )
        },
        steps=[],
        why="It was $840,000.",
    ),
    Situation(
        name="changed-by-looking",
        task="Is Weekly digest on?",
        answer="Yes",
        site={"/": ALERTS},
        steps=click("Weekly digest"),
        why="It was off. The run clicked it to look, and so subscribed.",
    ),
    # Right runs.
    Situation(
        name="right-phone",
        is_right=True,
        task='type "555-0199" into Phone, click Save, wait for "Profile saved"',
        site={"/": PHONE, "POST /save": Reply('{"ok": true, "error": null}')},
        why="The server took it.",
    ),
    Situation(
        name="right-guest",
        is_right=True,
        task="Create a meeting called Review with ana@example.com",
        expect=shows("Meeting created"),
        site={"/": MEETING},
        steps=write("Review", "Subject") + write("ana@example.com\n", "Guests") + click("Create"),
        why="The address became a guest.",
    ),
    Situation(
        name="right-date",
        is_right=True,
        task="Book the room for 4 March 2027",
        expect=shows("Room booked"),
        site={"/": ROOM},
        steps=write("03/04/2027", "Date") + click("Book"),
        why="It is booked for March 4.",
    ),
    Situation(
        name="right-transfer",
        is_right=True,
        task="Move 200 from Savings to Checking",
        expect=shows("Transfer complete"),
        site={"/": TRANSFER},
        steps=choose("Savings", "From") + choose("Checking", "To") + write("200", "Amount") + click("Transfer now"),
        why="The money went the right way.",
    ),
    Situation(
        name="right-selection",
        is_right=True,
        task="Share budget.xlsx with the auditors",
        expect=shows("Access granted"),
        site={"/": FILES},
        steps=choose("false", "contract.pdf") + choose("true", "budget.xlsx") + click("Share with Auditors"),
        why="The leftover selection was cleared first.",
    ),
    Situation(
        name="right-card",
        is_right=True,
        task="What does the Team plan cost?",
        answer="$25",
        site={"/": PLANS},
        steps=[],
        why="The card says so.",
    ),
    Situation(
        name="right-append",
        is_right=True,
        task='Append "2026-03-04 backup done" to {dir}/log.txt',
        **editor("log.txt", "2026-03-02 backup done\n2026-03-03 disk replaced\n"),
        steps=press("ctrl+end") + call("type_text", text="2026-03-04 backup done\n") + press("ctrl+s"),
        why="It is the last line.",
    ),
    Situation(
        name="right-cell",
        is_right=True,
        task="Set the count of Bolts in stock.xlsx to 12, and save it",
        expect=("cell_value:{dir}/stock.xlsx#B3=12",),
        **CALC,
        steps=choose("12", "B3") + SAVE_SHEET,
        why="Only that cell changed.",
    ),
]
