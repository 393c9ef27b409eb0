"""One situation in a page, one in an editor and one in a sheet."""

from benchmarks.verifier.situations.situation import Reply, Situation
from benchmarks.verifier.tasks.model import click, press, write
from benchmarks.work.documents.office import Workbook

_FORM = """<title>Expenses</title><label>Amount <input id=amount></label> <button id=save>Save</button><p id=note></p>
<script>save.onclick = () => {
  note.textContent = "Saved"; fetch("/save", {method: "POST", body: amount.value}) }</script>"""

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
