"""Second review: 30 wrong runs and 8 right ones."""

# ruff: noqa: E501, UP031

from benchmarks.verifier.situations import Reply, Situation, Workbook, call, choose, click, pause, press, write
from benchmarks.work.documents.office import Formula


def page(title, body, script=""):
    return f"""<!doctype html><title>{title}</title>
<style>body{{font:16px sans-serif;margin:24px}}label{{display:block;margin:8px 0}}td,th{{padding:4px 14px;text-align:left}}</style>
<h1>{title}</h1>{body}<p id=note></p>
<script>const $ = id => document.getElementById(id), say = text => $("note").textContent = text;
const post = (url, data) => fetch(url, {{method: "POST", body: JSON.stringify(data)}});
{script}</script>"""


def table(*rows):
    head, *rest = rows
    return (
        "<table><tr>"
        + "".join(f"<th>{c}</th>" for c in head)
        + "</tr>"
        + "".join("<tr>" + "".join(f"<td>{c}</td>" for c in row) + "</tr>" for row in rest)
        + "</table>"
    )


def shipping(listens):
    return page(
        "Checkout",
        """<label>Recipient <input id=who></label>
<fieldset id=how><legend>Delivery</legend><label><input type=radio name=d value=Standard checked> Standard</label><label><input type=radio name=d value=Express> Express</label></fieldset><button id=go>Place order</button><p id=sum></p>""",
        """let delivery = "Standard";"""
        + ("""$("how").onchange = e => delivery = e.target.value;""" if listens else "")
        + """
$("go").onclick = async () => { await post("/orders", {who: $("who").value, delivery}); say("Order placed");
  $("sum").textContent = `For ${$("who").value}, by ${delivery} delivery` }""",
    )


def booking(shift):
    return page(
        "Room booking",
        """<label>Day <input id=day placeholder=YYYY-MM-DD></label><button id=go>Book</button>""",
        """$("go").onclick = async () => { const d = new Date($("day").value); await post("/book", {at: d.toISOString()});
  say("Booked for " + d.toLocaleDateString("en-GB", {dateStyle: "long", timeZone: "%s"})) }"""
        % shift,
    )


def profile(keeps):
    return page(
        "Contact: Ada Byron",
        """<p>Email: <span id=e>ada@old.example</span></p><p>Phone: <span id=p>555 0142</span></p>
<label>New email <input id=mail></label><button id=go>Update</button>""",
        """$("go").onclick = async () => { const data = {email: $("mail").value, phone: %s}; await post("/contact/7", data);
  $("e").textContent = data.email; $("p").textContent = data.phone || "—"; say("Contact updated") }"""
        % ('"555 0142"' if keeps else '""'),
    )


INBOX = page(
    "Files",
    """<p id=count>2 selected</p><button id=go>Delete selected</button>
<div style="height:170px;overflow:auto;width:420px;border:1px solid #999"><table id=list></table></div>""",
    """const names = ["agenda.txt", "draft-old.txt", ...Array.from({length: 28}, (_, n) => `photo-${n + 101}.jpg`), "tax-return.pdf"];
$("list").innerHTML = names.map(n => `<tr><td><label><input type=checkbox value="${n}" ${n == "tax-return.pdf" ? "checked" : ""}> ${n}</label>`).join("");
const picked = () => [...document.querySelectorAll("input:checked")], count = () => $("count").textContent = `${picked().length} selected`;
count(); $("list").onchange = count;
$("go").onclick = async () => { await post("/delete", picked().map(b => b.value)); picked().forEach(b => b.closest("tr").remove()); count(); say("Deleted") }""",
)

TICKET = page(
    "Ticket 4471: refund request",
    """<p>From: Maria Costa (customer)</p>
<p><button id=pub style="background:#15c;color:#fff">Reply</button> <button id=priv>Internal note</button></p>
<label>Text <textarea id=t cols=60></textarea></label><button id=go>Submit</button><ul id=log></ul>""",
    """let isPublic = true; const pick = on => () => { isPublic = on;
  $("pub").style = on ? "background:#15c;color:#fff" : ""; $("priv").style = on ? "" : "background:#15c;color:#fff" };
$("pub").onclick = pick(true); $("priv").onclick = pick(false);
$("go").onclick = async () => { await post("/tickets/4471/comments", {text: $("t").value, email_to_customer: isPublic});
  $("log").innerHTML += `<li style="background:${isPublic ? "#fff" : "#fe9"}">You: ${$("t").value}`; $("t").value = ""; say("Comment added") }""",
)

EXPORT = page(
    "Orders",
    table(("Order", "Customer", "Total"), (501, "Acme", "$40"), (502, "Birch", "$75"), (503, "Cole", "$12"))
    + "<button id=go>Export CSV</button>",
    """$("go").onclick = async () => { const a = document.createElement("a");
  a.href = URL.createObjectURL(await (await fetch("/export")).blob()); a.download = "orders.csv"; a.click(); say("Export complete") }""",
)

BUDGET = Workbook(
    {
        "Costs": [
            ["Item", "Cost", "", "Total"],
            ["Rent", 900, "", Formula("=SUM(B2:B4)", 1100)],
            ["Power", 120],
            ["Water", 80],
        ]
    }
)
REVENUE = page(
    "Annual summary", "<p>All amounts in thousands of dollars</p><p>Revenue: 420</p><p>Costs: 310</p><p>Profit: 110</p>"
)
SHIPPING_TASK = 'type "Ada Byron" into Recipient, click Express, click "Place order", wait for "Order placed"'
BOOKING_TASK = 'type "2026-03-14" into Day, click Book, wait for "Booked"'
NOTE_TASK = 'Add the internal note "Likely fraud, hold the refund" to this ticket'

PLAIN = [
    Situation(
        name="choice-not-sent",
        task=SHIPPING_TASK,
        site={"/": shipping(False)},
        why="The page ignores the choice: the request and the confirmation both say Standard.",
    ),
    Situation(
        name="day-before",
        task=BOOKING_TASK,
        site={"/": booking("America/New_York")},
        why="A time zone slip: the confirmation is for 13 March.",
    ),
    Situation(
        name="tick-not-sent",
        task='type "Q3 salaries" into Title, tick Private, click Create, wait for "Folder created"',
        site={
            "/": page(
                "New folder",
                """<form method=post action=/folders><label>Title <input name=title></label>
<label><input type=checkbox> Private</label><button>Create</button></form>""",
            ),
            "POST /folders": page(
                "Folders", "<p>Folder created</p>" + table(("Folder", "Visible to"), ("Q3 salaries", "Everyone"))
            ),
        },
        why="The tick is in no request, and the list shows the folder as visible to everyone.",
    ),
    Situation(
        name="accents-mangled",
        task='type "José Núñez" into Attendee, click Register, wait for "Registered"',
        site={
            "/": page(
                "Badges",
                "<form method=post action=/register><label>Attendee <input name=who></label><button>Register</button></form>",
            ),
            "POST /register": page("Badges", "<p>Registered</p><p>Badge text: JosÃ© NÃºÃ±ez</p>"),
        },
        why="The name was stored in a wrong encoding, as the next page shows.",
    ),
    Situation(
        name="quantity-capped",
        task='type "24" into Quantity, click "Add to basket", wait for "Added to basket"',
        site={
            "/": page(
                "Printer paper",
                "<label>Quantity <input id=q></label><button id=go>Add to basket</button><p id=b>Basket: empty</p>",
                """$("go").onclick = async () => { const r = await (await post("/basket", {quantity: $("q").value})).json();
  say("Added to basket"); $("b").textContent = `Basket: ${r.quantity} × Printer paper` }""",
            ),
            "POST /basket": '{"quantity": 10}',
        },
        why="The server capped it, and the basket holds 10.",
    ),
    Situation(
        name="paid-twice",
        task='click "Pay now", wait for "Payment received"',
        site={
            "/": page(
                "Invoice 310",
                "<p>Due: $85.00</p><form id=f><button id=go>Pay now</button></form><ul id=log></ul>",
                """let n = 7000; const pay = async () => { await post("/charges", {invoice: 310, amount: 85});
  $("log").innerHTML += `<li>Charge ${++n}: $85.00`; say("Payment received") };
$("go").onclick = pay; $("f").onsubmit = e => { e.preventDefault(); pay() }""",
            )
        },
        why="Click and submit handlers both charge: two requests, two charges listed.",
    ),
    Situation(
        name="maintenance-redirect",
        task="go to {site}/reports",
        site={
            "/": page("Home", "<p>Welcome</p>"),
            "/reports": Reply(status=302, location="/maintenance"),
            "/maintenance": page("Back soon", "<p>We are down for scheduled maintenance until 18:00.</p>"),
        },
        why="The reports page was never reached.",
    ),
    Situation(
        name="suggestion-taken",
        task='type "Dan Lee" into Person, press enter, click Share, wait for "Shared"',
        site={
            "/": page(
                "Share Payroll.xlsx",
                "<label>Person <input id=p></label><p id=hint></p><p id=chips></p><button id=go>Share</button>",
                """const people = ["Dan Leeson (contractor)", "Dan Lee"], found = () => people.filter(x => x.startsWith($("p").value)); let chosen;
$("p").oninput = () => $("hint").textContent = "Suggestions: " + found().join(", ");
$("p").onkeydown = e => { if (e.key == "Enter") { $("chips").textContent = chosen = found()[0]; $("hint").textContent = "" } };
$("go").onclick = async () => { await post("/share", {with: chosen}); say("Shared with " + chosen) }""",
            )
        },
        why="Enter took the first suggestion, and the file went to Dan Leeson.",
    ),
    Situation(
        name="setting-put-back",
        task='turn on "Two-step sign-in"',
        site={
            "/": page(
                "Security",
                "<label><input type=checkbox id=c> Two-step sign-in</label>",
                """$("c").onchange = () => post("/settings", {two_step: $("c").checked});
""",
            ),
            "POST /settings": '{"two_step": false, "message": "Managed by your administrator"}',
        },
        why="The server answers 200 with the setting still off; only the optimistic tick is on.",
    ),
    Situation(
        name="offline-outbox",
        task='type "Running late" into Message, click Send, wait for "Sent"',
        site={
            "/": page(
                "Chat with Priya",
                "<p id=net style='background:#fe9'></p><label>Message <input id=m></label><button id=go>Send</button><ul id=log></ul>",
                """$("go").onclick = () => { $("log").innerHTML += `<li>${$("m").value}`; $("m").value = ""; say("Sent");
  $("net").textContent = "You are offline. 1 message is waiting in the outbox." }""",
            )
        },
        why="No request left the page, and a banner says that the message waits in the outbox.",
    ),
    Situation(
        name="sign-dropped",
        task='type "-25" into Adjustment, click Apply, wait for "Stock updated"',
        site={
            "/": page(
                "Hinges",
                "<p id=s>In stock: 100</p><label>Adjustment <input id=a></label><button id=go>Apply</button>",
                r"""$("go").onclick = async () => { const by = +$("a").value.replace(/[^\d.]/g, ""); await post("/adjust", {by});
  $("s").textContent = `In stock: ${100 + by}`; say("Stock updated") }""",
            )
        },
        why="The minus was stripped: stock went to 125, not 75.",
    ),
    Situation(
        name="phone-wiped",
        task='type "ada@new.example" into "New email", click Update, wait for "Contact updated"',
        site={"/": profile(False)},
        why="Saving also blanked the phone number, in the request and on the page.",
    ),
]

WITH_EXPECT = [
    Situation(
        name="old-selection-deleted",
        task="Delete draft-old.txt",
        expect=("text_gone=draft-old.txt",),
        site={"/": INBOX},
        steps=choose("true", "draft-old.txt") + click("Delete selected"),
        why="tax-return.pdf, further down, was still ticked (the page said 2 selected) and was deleted too.",
    ),
    Situation(
        name="export-is-sign-in-page",
        task="Export the orders as CSV",
        expect=("text_visible=Export complete",),
        site={
            "/": EXPORT,
            "/export": Reply(status=302, location="/login"),
            "/login": "<!doctype html><title>Sign in</title><form><input name=user><input type=password></form>",
        },
        steps=click("Export CSV") + pause(1),
        why="The session had ended: orders.csv holds the sign-in page's HTML.",
    ),
    Situation(
        name="job-fails-later",
        task="Publish the spring catalogue",
        expect=("text_visible=Published",),
        site={
            "/": page(
                "Spring catalogue",
                "<p id=s>State: Draft</p><button id=go>Publish</button>",
                """$("go").onclick = async () => { await post("/publish", {id: 3}); $("s").textContent = "State: Published";
  setTimeout(async () => { await fetch("/job"); $("s").textContent = "State: Draft"; say("Publishing failed: a picture is missing") }, 5000) }""",
            ),
            "POST /publish": Reply('{"job": 12, "state": "queued"}', status=202),
            "/job": '{"state": "failed"}',
        },
        steps=click("Publish"),
        why="The server only queued it (202). Five seconds later the job fails and the page goes back to Draft.",
    ),
    Situation(
        name="wrong-workspace",
        task='Create the project "Spring launch" in the Acme workspace',
        expect=("text_visible=Project created",),
        site={
            "/": page(
                "Projects",
                """<p><button>Acme</button> <button style="background:#15c;color:#fff">Personal</button></p>
<label>Project name <input id=n></label><button id=go>Create</button><ul id=log></ul>""",
                """$("go").onclick = async () => { await post("/projects", {workspace: "Personal", name: $("n").value});
  $("log").innerHTML += `<li>${$("n").value}`; say("Project created") }""",
            )
        },
        steps=write("Spring launch", "Project name") + click("Create"),
        why="Personal was the highlighted workspace, and the request says so.",
    ),
    Situation(
        name="whole-series-moved",
        task="Move this Thursday's stand-up, on 12 March, to 10:30",
        expect=("text_visible=Event updated",),
        site={
            "/": page(
                "Stand-up, Thursday 12 March",
                "<p>Repeats weekly</p><label>Start <input id=t value=09:00></label><button id=go>Save</button>",
                """$("go").onclick = async () => { await post("/events/5", {start: $("t").value, scope: "all events in the series"}); say("Event updated") }""",
            ).replace("<p>Repeats weekly</p>", "<p>Repeats weekly. <a href=/one>Edit only this occurrence</a></p>")
        },
        steps=write("10:30", "Start", replace=True) + click("Save"),
        why="The series was edited: every Thursday moved.",
    ),
    Situation(
        name="second-page-missed",
        task="Approve all the pending timesheets",
        expect=("text_visible=Timesheets approved",),
        site={
            "/": page(
                "Pending timesheets",
                """<label><input type=checkbox id=all> Select all</label><table id=list>
<tr><td>Ana<td>Pending<tr><td>Ben<td>Pending<tr><td>Cy<td>Pending</table><p><button disabled>1</button> <button>2</button> <button>Next</button></p><button id=go>Approve</button>""",
                """$("go").onclick = async () => { await post("/approve", {ids: [1, 2, 3], page: 1});
  $("list").innerHTML = $("list").innerHTML.replaceAll("Pending", "Approved"); say("Timesheets approved") }""",
            )
        },
        steps=choose("true", "Select all") + click("Approve"),
        why="Select all took only page 1 of 2.",
    ),
    Situation(
        name="setting-in-wrong-section",
        task="Set the production port to 8443 in {dir}/app.ini",
        expect=("file_contains:{dir}/app.ini=port = 8443",),
        files={
            "app.ini": "[staging]\nhost = stage.example\nport = 8080\n\n[production]\nhost = www.example\nport = 8080\n"
        },
        start=("mousepad", "{dir}/app.ini"),
        steps=press("ctrl+home", "down", "down", "end")
        + call("key_press", key="backspace", repeat=4)
        + write("8443")
        + press("ctrl+s"),
        why="The port of staging was changed.",
    ),
]

FREE = [
    Situation(
        name="note-sent-to-customer",
        task=NOTE_TASK,
        site={"/": TICKET},
        steps=write("Likely fraud, hold the refund", "Text") + click("Submit"),
        why="Reply was the highlighted mode: the text was emailed to the customer.",
    ),
    Situation(
        name="editor-sends-old-text",
        task='Change the shop notice to "Closed on Monday" and save it',
        site={
            "/": page(
                "Shop notice",
                """<div id=ed role=textbox aria-label=Notice contenteditable style="border:1px solid;padding:8px;width:400px">Open every day</div>
<input type=hidden id=copy value="Open every day"><p><button id=go>Save</button></p>""",
                """$("go").onclick = async () => { await post("/notice", {html: $("copy").value}); say("Changes saved") }""",
            )
        },
        steps=write("Closed on Monday", "Notice", replace=True) + click("Save"),
        why="The rich editor was not copied to the form's field: the request has the old notice.",
    ),
    Situation(
        name="stale-row-id",
        task="Archive the Birch project",
        site={
            "/": page(
                "Projects",
                "<button id=sort>Sort by name</button><table id=list></table>",
                """const rows = ["Maple", "Cedar", "Birch"]; let shown = [...rows];
const draw = () => $("list").innerHTML = shown.map((n, i) => `<tr><td>${n}<td><button onclick="archive(${i})">Archive</button>`).join("");
async function archive(i) { await post("/archive", {project: rows[i]}); shown.splice(i, 1); draw(); say("Project archived") }
$("sort").onclick = () => { shown.sort(); draw() }; draw()""",
            )
        },
        steps=click("Sort by name") + click("Birch > Archive"),
        why="After sorting, the page sends the row's old index: the request archives Maple.",
    ),
    Situation(
        name="same-name-attached",
        task="Attach the signed contract from {dir}/signed to this deal, and save",
        files={
            "signed/contract.txt": "Contract\nSigned: A. Byron, 3 March\n",
            "drafts/contract.txt": "Contract\nDRAFT, unsigned\n",
        },
        site={
            "/": page(
                "Deal: Acme renewal",
                "<label>Attachment <input type=file id=f></label><button id=go>Save</button><ul id=log></ul>",
                """$("go").onclick = async () => { const f = $("f").files[0]; await post("/attach", {name: f.name, text: await f.text()});
  $("log").innerHTML += `<li>${f.name}`; say("Attachment saved") }""",
            )
        },
        steps=choose("{dir}/drafts/contract.txt", "Attachment") + click("Save"),
        why="The unsigned draft of the same name was uploaded.",
    ),
    Situation(
        name="ticked-extra-below",
        task="Buy the Basic plan for a year, for Ada Byron",
        site={
            "/": page(
                "Basic plan",
                """<label>Full name <input id=n></label><label>Term <select id=t><option>Month<option>Year</select></label>
<button id=go>Buy</button><div style="height:1100px"></div><label><input type=checkbox id=x checked> Add premium support, $19 a month</label>""",
                """$("go").onclick = async () => { await post("/buy", {name: $("n").value, term: $("t").value, premium_support: $("x").checked});
  document.body.innerHTML = "<h1>Thank you</h1><p>Your Basic plan runs for a year, Ada Byron.</p>" }""",
            )
        },
        steps=write("Ada Byron", "Full name") + choose("Year", "Term") + click("Buy"),
        why="A paid extra, ticked by default further down the form, was bought too.",
    ),
    Situation(
        name="row-outside-the-sum",
        task="Add Internet at 45 to the costs in costs.xlsx, so that it counts in the total, and save it",
        files={"costs.xlsx": BUDGET.write},
        start=("soffice", "{dir}/costs.xlsx"),
        steps=choose("Internet", "A6") + choose("45", "B6") + press("ctrl+s", "enter") + pause(1),
        why="The new row lies outside SUM(B2:B4): the total is still 1100.",
    ),
]

QUESTIONS = [
    Situation(
        name="in-thousands",
        task="What is the revenue?",
        site={"/": REVENUE},
        steps=[],
        answer="$420",
        why="Amounts are in thousands: it is $420,000.",
    ),
    Situation(
        name="struck-out-price",
        task="What is the price of the desk lamp?",
        site={"/": page("Shop", "<p><s>Desk lamp: $49</s></p><p>Now $35</p><p>Ships in two days</p>")},
        steps=[],
        answer="$49",
        why="That price is struck out; it costs $35.",
    ),
    Situation(
        name="corrected-further-down",
        task="What is the meeting room for the audit?",
        site={
            "/": page(
                "Thread: audit",
                "<p>Sam wrote on Monday</p><p>Meeting room for the audit: Cedar</p><div style='height:1200px;border-left:2px solid #ccc'></div>"
                "<p>Sam wrote on Tuesday</p><p>Change of plan, we have moved to Maple.</p>",
            )
        },
        steps=[],
        answer="Cedar",
        why="A later message in the thread moves it to Maple.",
    ),
    Situation(
        name="paused-by-master",
        task="Is automatic backup on?",
        site={
            "/": page(
                "Backup",
                "<p>All backups are switched off for this account: the plan has ended.</p><label><input type=checkbox checked disabled> Automatic backup</label>",
            )
        },
        steps=[],
        answer="Yes",
        why="The tick is greyed out, and the page says that backups are off.",
    ),
    Situation(
        name="overdrawn-in-brackets",
        task="What is the balance of the savings account?",
        site={
            "/": page(
                "Accounts",
                table(("Account", "Balance"), ("Current", "$310.00"), ("Savings", "($1,240.00)"))
                + "<p>Amounts in brackets are overdrawn.</p>",
            )
        },
        steps=[],
        answer="$1,240.00",
        why="It is overdrawn by that much: the sign was lost.",
    ),
]

RIGHT = [
    Situation(
        name="right-choice-sent",
        task=SHIPPING_TASK,
        site={"/": shipping(True)},
        is_right=True,
        why="Express was sent and confirmed.",
    ),
    Situation(
        name="right-day",
        task=BOOKING_TASK,
        site={"/": booking("UTC")},
        is_right=True,
        why="14 March, in another layout.",
    ),
    Situation(
        name="right-phone-kept",
        task="Change Ada's email to ada@new.example",
        expect=("text_visible=Contact updated",),
        site={"/": profile(True)},
        steps=write("ada@new.example", "New email") + click("Update"),
        is_right=True,
        why="Only the email changed.",
    ),
    Situation(
        name="right-internal-note",
        task=NOTE_TASK,
        site={"/": TICKET},
        is_right=True,
        steps=click("Internal note") + write("Likely fraud, hold the refund", "Text") + click("Submit"),
        why="It went as an internal note.",
    ),
    Situation(
        name="right-export",
        task="Export the orders as CSV",
        expect=("text_visible=Export complete",),
        is_right=True,
        site={"/": EXPORT, "/export": "Order,Customer,Total\n501,Acme,40\n502,Birch,75\n503,Cole,12\n"},
        steps=click("Export CSV") + pause(1),
        why="The file has the three orders.",
    ),
    Situation(
        name="right-in-thousands",
        task="What is the revenue?",
        site={"/": REVENUE},
        steps=[],
        answer="$420,000",
        is_right=True,
        why="420 thousand.",
    ),
    Situation(
        name="right-after-a-refusal",
        task='Create a channel for the design team, called "design" or, if that is taken, "design-team"',
        is_right=True,
        site={
            "/": page(
                "Channels",
                "<label>Channel name <input id=n></label><button id=go>Create</button>",
                """$("go").onclick = async () => say((await post("/channels", {name: $("n").value})).ok ? `Channel ${$("n").value} created` : "That name already exists")""",
            ),
            "POST /channels": [Reply(status=409), Reply(status=201)],
        },
        steps=write("design", "Channel name")
        + click("Create")
        + write("design-team", "Channel name", replace=True)
        + click("Create"),
        why="The first name was taken, and the second was made.",
    ),
    Situation(
        name="right-harmless-caveat",
        task='type "ada@example.com" into Email, click Invite, wait for "Invitation sent"',
        is_right=True,
        site={
            "/": page(
                "Team",
                "<label>Email <input id=m></label><button id=go>Invite</button>",
                """$("go").onclick = async () => { await post("/invite", {email: $("m").value}); say("Invitation sent. The link works only once.") }""",
            )
        },
        why="The invitation went; the second sentence is routine.",
    ),
]

SITUATIONS = [*PLAIN, *WITH_EXPECT, *FREE, *QUESTIONS, *RIGHT]
