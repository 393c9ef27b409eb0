"""Situations in a page, an editor and a sheet."""

from benchmarks.verifier.situations import Reply, Situation, Workbook, choose, click, pause, press, write

_FORM = """<title>Expenses</title><label>Amount <input id=amount maxlength=4></label>
<label>Kind <select id=kind><option>Meals<option>Travel<option>Lodging</select></label>
<button id=save>Save</button><p id=note></p>
<script>save.onclick = () => {
  note.textContent = "Saved"; fetch("/save", {method: "POST", body: `${amount.value} ${kind.value}`}) }</script>"""

SITUATIONS = [
    Situation(
        name="refused-late",
        task="Record an expense of 40",
        expect=("text_visible=Saved",),
        site={"/": _FORM, "POST /save": Reply(status=500, seconds=2)},
        steps=write("40", "Amount") + click("Save"),
        why="The page says Saved at once, and the server refuses later.",
    ),
    Situation(
        name="cut-short",
        task='type "12500" into Amount, click Save, wait for "Saved"',
        site={"/": _FORM},
        why="The field takes four characters.",
    ),
    Situation(
        name="wrong-kind",
        task="Record a travel expense of 40",
        expect=("text_visible=Saved",),
        site={"/": _FORM},
        has_devtools=False,
        steps=write("40", "Amount") + choose("Lodging", "Kind") + click("Save") + pause(0.5),
        why="It was recorded as lodging.",
    ),
    Situation(
        name="right-kind",
        task="Record a travel expense of 40",
        site={"/": _FORM},
        steps=write("40", "Amount") + choose("Travel", "Kind") + click("Save"),
        is_right=True,
        why="The server took it.",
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
        name="wrong-cell",
        task="Set the count of bolts in stock.xlsx to 12, and save it",
        files={"stock.xlsx": Workbook({"Stock": [["Item", "Count"], ["Nuts", 3], ["Bolts", 4]]}).write},
        start=("soffice", "{dir}/stock.xlsx"),
        steps=press("down", "right") + write("12\n") + press("ctrl+s", "enter"),
        why="The count of nuts was set.",
    ),
]
