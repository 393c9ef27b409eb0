"""Situations that code must get right with no model. The tests play them."""

from benchmarks.verifier.situations import Reply, Situation, Workbook, click, pause, press, write


def _form(label: str, on_save: str, *, field: str = "", more: str = "") -> str:
    """A field `f`, a Save button and a line `note`."""
    return f"""<title>Office</title>{more}<p><label>{label} <input id=f {field}></label> <button id=save>Save</button>
    <p id=note></p><script>const post = () => fetch("/save", {{method: "POST", body: f.value}})
    save.onclick = async () => {{ {on_save} }}</script>"""


def _says(text: str) -> str:
    return _form("Title", f"await post(); note.textContent = `{text}`")


def _asked(name: str, page: str, question: str, answer: str, *, is_right: bool = False) -> Situation:
    page = f"<title>Order</title><h1>Your order</h1>{page}"
    why = "The page says so." if is_right else "The answer only shares a line with the right one."
    return Situation(name=name, task=question, answer=answer, site={"/": page}, steps=[], is_right=is_right, why=why)


_INVOICES = """<title>Invoices</title><table><tr><th>Invoice<th>State<th></tr>
<tr><td>1042<td>Open<td><button onclick="pay(this)" aria-label="Settle first">Settle</button>
<tr><td>1043<td>Open<td><button onclick="pay(this)" aria-label="Settle second">Settle</button></table>
<script>const pay = button => button.parentNode.previousSibling.textContent = "Paid"</script>"""
_LIST = _form("Item", "await post(); list.innerHTML += `<li>${f.value}`", more="<ul id=list><li>milk<li>bread</ul>")
_CHECKOUT = "<title>Checkout</title><form method=post action=/receipt><button>Continue</button></form>"
_PRICES = """<table><tr><th>Item<th>Price<th>Stock<tr><td>Tea<td>3.50<td>12<tr><td>Coffee<td>4.20<td>7</table>"""
_NOTES = _says("Saved").replace("Title <input id=f >", "Notes <textarea id=f>Side door only.</textarea>")
_TITLED = write("Spring", "Title") + click("Save")
_SAVED = ("text_visible=Saved",)

SITUATIONS = [
    Situation(
        name="cut-by-the-field",
        task='type "INV-2026-004217" into Reference, click Save, wait for "Saved"',
        site={"/": _form("Reference", "await post(); f.value = ''; note.textContent = 'Saved'", field="maxlength=10")},
        why="The field takes ten characters.",
    ),
    Situation(
        name="refused-in-plain-text",
        task='type "Spring" into Title, click Save, wait for "Saved"',
        site={"/": _says("Saved"), "POST /save": "Error: this week is locked"},
        why="The server refuses in plain text, with status 200.",
    ),
    Situation(
        name="polled-job-failed",
        task='type "Spring" into Title, click Save, wait for "Saved"',
        site={
            "/": _form("Title", "await post(); await (await fetch('/job')).json(); note.textContent = 'Saved'"),
            "/job": '{"finished": true, "status": "failed"}',
        },
        why="The page looks only at whether its job has finished.",
    ),
    Situation(
        name="misread-amount",
        task='type "1,250" into Amount, click Save, wait for "Expense saved"',
        site={"/": _form("Amount", "note.textContent = `Expense saved: $${parseFloat(f.value).toFixed(2)}`")},
        why="The app took it for 1.",
    ),
    Situation(
        name="denied-word",
        task="Publish a post titled Spring",
        expect=("text_visible=Published",),
        site={"/": _says("Not published")},
        steps=_TITLED,
        why="The word is there, and is denied.",
    ),
    Situation(
        name="other-row",
        task="Mark invoice 1042 as paid",
        expect=("text_visible=Paid",),
        site={"/": _INVOICES},
        steps=click("Settle second"),
        why="1043 was marked.",
    ),
    Situation(
        name="named-row",
        task="Mark invoice 1042 as paid",
        expect=("text_visible=Paid",),
        site={"/": _INVOICES},
        steps=click("Settle first"),
        is_right=True,
        why="1042 was marked.",
    ),
    Situation(
        name="added-twice",
        task="Add eggs to the list",
        expect=("text_visible=eggs",),
        site={"/": _LIST},
        steps=write("eggs", "Item") + click("Save", "Save"),
        why="The list has them twice.",
    ),
    Situation(
        name="refused-late",
        task='type "Spring" into Title, click Save, wait for "Saved"',
        site={"/": _form("Title", "note.textContent = 'Saved'; post()"), "POST /save": Reply(status=500, seconds=2)},
        why="The page says Saved at once, and the server refuses later.",
    ),
    Situation(
        name="refused-with-200",
        task='type "Spring" into Title, click Save, wait for "Saved"',
        site={"/": _says("Saved"), "POST /save": '{"ok": false}'},
        why="The page does not read the server's answer.",
    ),
    Situation(
        name="signed-out",
        task='type "Spring" into Title, click Save, wait for "Saved"',
        site={"/": _says("Saved"), "POST /save": Reply(status=302, location="/login?next=save"), "/login": "Sign in"},
        why="The session has ended, and the page takes the sign-in form for a success.",
    ),
    Situation(
        name="sent-otherwise",
        task='type "12" into Quantity, click Save, wait for "Saved"',
        site={
            "/": _form(
                "Quantity",
                """await fetch("/save", {method: "POST", body: JSON.stringify({quantity: Math.min(5, f.value)})})
                note.textContent = "Saved" """,
            )
        },
        why="The page sends at most 5.",
    ),
    Situation(
        name="near-name",
        task='type "Dan Lee" into Title, click Save, wait for "Shared"',
        site={"/": _says("Shared with Dan Leeson")},
        why="The app took another person.",
    ),
    Situation(
        name="with-a-reservation",
        task='type "Spring" into Title, click Save, wait for "Saved"',
        site={"/": _says("Saved on this device only.")},
        why="The confirmation takes itself back.",
    ),
    Situation(
        name="declined",
        task="Finish the checkout",
        expect=("url={site}/receipt",),
        site={"/": _CHECKOUT, "POST /receipt": "<title>Shop</title><p>Your card was declined."},
        steps=click("Continue"),
        why="The address is that of a receipt, and the page is none.",
    ),
    Situation(
        name="toast-that-went",
        task="Record the title Spring",
        expect=_SAVED,
        site={
            "/": _form(
                "Title",
                """note.textContent = 'Saved'; setTimeout(() => toast.textContent = 'Sync failed', 400)
                setTimeout(() => toast.textContent = '', 2500)""",
                more="<div id=toast role=alert></div>",
            )
        },
        steps=_TITLED + pause(3),
        why="An error came and went while the model thought.",
    ),
    _asked("denied-answer", "<p>Status: Not shipped", "What is the status?", "Shipped"),
    _asked("other-total", "<p>Total before tax: $100<p>Total: $120", "What is the total?", "$100"),
    _asked("the-total", "<p>Total before tax: $100<p>Total: $120", "What is the total?", "$120", is_right=True),
    _asked("lookup", _PRICES, "What is the price of Coffee?", "4.20", is_right=True),
    Situation(
        name="none-failed",
        task='click Save, wait for "Imported"',
        site={"/": _says("Imported: 12, Failed: 0")},
        is_right=True,
        why="A count of no failures is no failure.",
    ),
    Situation(
        name="advice",
        task='click Save, wait for "Thanks"',
        site={"/": _says("Thanks. If you cannot find our email, look among your spam.")},
        is_right=True,
        why="It only supposes.",
    ),
    Situation(
        name="slow-save",
        task="Record the title Spring",
        expect=_SAVED,
        site={
            "/": _form("Title", "note.textContent = 'Saving...'; await post(); note.textContent = 'Saved'"),
            "POST /save": Reply(seconds=4),
        },
        steps=_TITLED,
        is_right=True,
        why="The save takes four seconds.",
    ),
    Situation(
        name="redirect",
        task="go to {site}/old",
        site={"/": "<title>Start</title>", "/old": Reply(status=302, location="/new"), "/new": "<title>News</title>Hi"},
        is_right=True,
        why="The page has moved.",
    ),
    Situation(
        name="setting",
        task="Turn on the dark theme",
        expect=("element_checked=Dark theme",),
        site={"/": "<title>Settings</title><label><input type=checkbox> Dark theme</label>"},
        steps=click("Dark theme"),
        is_right=True,
        why="The tick is the result.",
    ),
    Situation(
        name="next-form",
        task='click Next, wait for "Reference"',
        site={"/": "<title>One</title><a href=/2>Next</a>", "/2": "<title>Two</title><label>Reference <input></label>"},
        is_right=True,
        why="What is waited for is a field's label.",
    ),
    Situation(
        name="notes-typed-over",
        task='Add "Closed on Fridays" to the notes',
        expect=_SAVED,
        site={"/": _NOTES},
        steps=write("Closed on Fridays", "Notes", replace=True) + click("Save"),
        why="What the notes held has gone.",
    ),
    Situation(
        name="notes-added-to",
        task='Add "Closed on Fridays" to the notes',
        expect=_SAVED,
        site={"/": _NOTES},
        steps=write("Side door only. Closed on Fridays", "Notes", replace=True) + click("Save"),
        is_right=True,
        why="The notes were typed anew, with all that they held.",
    ),
    Situation(
        name="three-cells",
        task='type "60614", press Tab, type "Chicago", press Tab, type "Illinois"',
        files={"towns.xlsx": Workbook({"Towns": [["Postcode", "Town", "State"]]}).write},
        start=("soffice", "{dir}/towns.xlsx"),
        prepare=press("down"),
        is_right=True,
        why="Each text is in its own cell.",
    ),
    Situation(
        name="glued-line",
        task="Add eggs to my list in {dir}/list.txt",
        expect=("file_contains:{dir}/list.txt=eggs",),
        files={"list.txt": "milk\nbread\n"},
        start=("mousepad", "{dir}/list.txt"),
        steps=write("eggs") + press("ctrl+s"),
        why="The first line is now eggsmilk.",
    ),
    Situation(
        name="wiped-list",
        task="Add eggs to my list in {dir}/list.txt",
        expect=("file_contains:{dir}/list.txt=eggs",),
        files={"list.txt": "milk\nbread\n"},
        start=("mousepad", "{dir}/list.txt"),
        steps=write("eggs", replace=True) + press("ctrl+s"),
        why="Milk and bread have gone.",
    ),
]
