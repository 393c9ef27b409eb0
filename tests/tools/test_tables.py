"""Tables in real applications: in element lists, in outcomes, and through read_table."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest

from tests.support import big_apps
from tests.support.pages import Pages
from tests.support.probes import SYSTEM_PYTHON
from tests.support.waiting import until
from truehand import TruehandError

PEOPLE = [[f"P{n}", "" if n % 2 else "Oslo", str(n)] for n in range(840)]


def listing_with(bench, part):
    return until(lambda: part in (text := bench.call("read_screen").text) and text, timeout=60)


def test_a_sheet_is_listed_as_rows_and_read_to_its_end(bench, tmp_path):
    book = openpyxl.Workbook()
    for row in [["Name", "City", "Age"], *PEOPLE[:119]]:
        book.active.append(row)
    book.active["F90"], book.active["C2"], book.active.freeze_panes = "stray", "=1+2", "A2"
    book.save(tmp_path / "people.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    bench.launch("soffice", profile, "--norestore", "--nologo", tmp_path / "people.xlsx", title="people")

    listing = listing_with(bench, "used A1:C120")
    assert '  A1 "Name","City","Age"\n  A2 "P0","Oslo","3"\n  A3 "P1","","1"\n' in listing
    assert len(listing) < 4200
    assert re.search(r'textbox "Font Size" = "\d+ pt"', listing)

    table = bench.desktop.table()
    assert (table.columns, table.total, table.note) == (list("ABCDEF"), 120, "")
    assert [row[:3] for row in table.rows[2:]] == PEOPLE[1:119]
    assert table.rows[89][5] == "stray"
    part = bench.call("read_table", offset=100, limit=2)
    assert "rows 101 to 102 of 120" in part.text and "offset=102" in part.text and '"P99","","99"' in part.text

    sidebar = {e.name: e.id for e in bench.desktop.elements() if e.name.startswith("Gallery")}
    bench.desktop.click("C2")
    until(lambda: bench.desktop.find("Input line").value == "=1+2")
    bench.desktop.type("7\n")
    assert bench.desktop.table(offset=1, limit=1).rows[0][:3] == ["P0", "Oslo", "7"]
    assert sidebar and sidebar.items() <= {e.name: e.id for e in bench.desktop.elements()}.items()

    scrolled = bench.desktop.press("pagedown").text
    assert "cell" not in scrolled.partition("sheet")[0]
    assert '  A1 "Name","City","Age"\n  A' in bench.call("read_screen").text, "frozen rows are listed"


def test_a_qt_grid_keeps_its_columns_and_its_ids(bench, tmp_path):
    with closing(sqlite3.connect(tmp_path / "people.db")) as database, database:
        database.execute("create table people (name, city, age)")
        database.executemany("insert into people values (?, ?, ?)", PEOPLE)
    settings = Path(tmp_path, "sqlitebrowser", "sqlitebrowser.conf")
    settings.parent.mkdir()
    settings.write_text("[checkversion]\nenabled=false\n")
    bench.launch("env", f"XDG_CONFIG_HOME={tmp_path}", "sqlitebrowser", tmp_path / "people.db", title="people.db")
    bench.desktop.click("Browse Data", timeout=30)

    listing = listing_with(bench, "of 840 rows")
    assert re.search(r'e\d+ y=\d+: "P1","","1"', listing)
    assert bench.call("read_screen", changes=True).text == "Nothing has changed."
    table = bench.desktop.table("P3", offset=790)
    assert (table.columns, table.rows, table.total) == (["name", "city", "age"], PEOPLE[790:], 840)

    for name in ("P400", "P800"):
        assert bench.desktop.set_value(f"{name} > age", 7).status == "confirmed"
    assert bench.desktop.set_value("P801 > city", "Lima").status == "confirmed"
    bench.desktop.click("Write Changes")
    with closing(sqlite3.connect(tmp_path / "people.db")) as database:
        changed = "select name from people where age in (7, '7') and name != 'P7' or city = 'Lima'"
        until(lambda: database.execute(changed).fetchall() == [("P400",), ("P800",), ("P801",)])


def test_a_gtk_list_is_read_beyond_its_view(bench):
    columns = ("--column=Name", "--column=City", "--column=Age")
    bench.launch("zenity", "--list", *columns, *(cell for row in PEOPLE[:90] for cell in row))
    listing_with(bench, "of 90 rows")
    table = bench.desktop.table()
    assert (table.columns, table.rows, table.total) == (["Name", "City", "Age"], PEOPLE[:90], 90)
    with pytest.raises(TruehandError, match="limit from 1 to"):
        bench.desktop.table(limit=0)
    assert bench.attempt("read_table", target="Invoices").code == "not_found"


def test_a_table_without_a_tree_is_guessed_and_said_to_be(bench):
    program = """
import tkinter as tk
from tkinter import ttk
root = tk.Tk()
ttk.Style().configure("Treeview", rowheight=26)
tree = ttk.Treeview(columns=("Name", "City", "Age"), show="headings", height=5)
for title in tree["columns"]:
    tree.heading(title, text=title)
for row in (("Ada", "London", 36), ("Bob", "", 41), ("Cyril", "Oslo", 27), ("Dora", "Lima", 58)):
    tree.insert("", "end", values=row)
tree.pack()
root.mainloop()
"""
    bench.launch(SYSTEM_PYTHON, "-c", program)
    listing_with(bench, "Dora")
    table = bench.desktop.table()
    assert table.columns == ["Name", "City", "Age"]
    assert table.rows == [["Ada", "London", "36"], ["Bob", "", "41"], ["Cyril", "Oslo", "27"], ["Dora", "Lima", "58"]]
    assert table.total is None and "guess" in table.note


SHOP = f"""<h1>Shop</h1><p>Some <b>bold</b> and <a href=#>linked</a> text.
<div style="display: flex; gap: 12px; align-items: center">
  <div style="width: 24px; height: 24px; background: red" onclick="tell('red')"></div>
  <div style="width: 24px; height: 24px; background: blue"></div>
  <div style="width: 200px; height: 6px; background: #999; position: relative">
    <div style="position: absolute; left: 50px; top: -6px; width: 18px; height: 18px; border-radius: 9px;
      background: #999"></div></div></div>
<p><button><img src="/img/trash-can_24px.png" width=16 height=16></button>
<button title=Rename><svg width=16 height=16><circle r=6 cx=8 cy=8 /></svg></button>
<button class="btn icon-close"><svg width=16 height=16><rect width=9 height=9 /></svg></button>
<input type=password value=hunter22 aria-label=Password>
<h2>Orders</h2><table><tr><th>Paid<th>Name<th>City<th>Age
{"".join(f"<tr><td><input type=checkbox {'checked' * (a == '1')}><td>{n}<td>{c}<td>{a}" for n, c, a in PEOPLE[:120])}
</table><h2>Totals</h2><table><tr><th>Net<th>Tax<tr><td colspan=2>none<tr><td>10<td>2</table>
<p><a href=#>Next ›</a><p>The end."""


def test_a_page_gives_its_tables_its_text_and_what_has_no_role(bench, tmp_path):
    flags = ("--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    with Pages() as pages:
        address = pages.add(SHOP, title="Shop")
        bench.launch("chromium", *flags, "--test-type", f"--user-data-dir={tmp_path}", f"--app={address}", title="Shop")
        listing = listing_with(bench, "of 120 rows")
        assert re.search(r'y=\d+: e\d+ checkbox \[checked\],"P1","","1"', listing)
        named = {(element.role, element.name): element.guessed for element in bench.desktop.elements()}
        wanted = {("button", "trash can"): True, ("button", "close"): True, ("button", "Rename"): False}
        assert wanted.items() <= named.items()
        assert {("shape", "blue square"), ("slider", "")} <= named.keys(), listing
        bench.desktop.click("red square")
        assert pages.told == ["red"]

        orders = bench.desktop.table()
        assert (orders.columns, orders.total) == (["Paid", "Name", "City", "Age"], 120)
        assert orders.rows == [["[x]" if row[2] == "1" else "[ ]", *row] for row in PEOPLE[:120]]
        for target in ("Totals", "table 2", "Tax"):
            assert bench.desktop.table(target).rows == [["none", ""], ["10", "2"]]
        assert 'link "Next ›"' in bench.desktop.table("Totals").note

        text = bench.call("smart_read").data["text"]
        assert text.startswith("Shop\nSome bold and linked text.\n") and text.endswith("10\t2\nNext ›\nThe end.")
        assert "[x]\tP1\t\t1\n" in text and "hunter22" not in text


@pytest.mark.parametrize("browser", [big_apps.chromium, big_apps.firefox])
def test_text_that_a_page_strikes_out_is_marked(bench, tmp_path, browser):
    (tmp_path / "times.html").write_text(
        "<meta charset=utf-8><title>Times</title><style>.off { text-decoration: line-through }</style>"
        "<table border><tr><th>At<th>Price<tr><td>20:10<td><s>12</s> 9 😀 <span class=off>no bikes</span> today"
        "<tr class=off><td>22:10<td>7 <a href=#>Book</a></table>"
    )
    browser(bench, tmp_path, tmp_path / "times.html")
    listing_with(bench, "22:10")
    assert bench.desktop.table().rows == [["20:10", "~~12~~ 9 😀 ~~no bikes~~ today"], ["~~22:10~~", "~~7~~ ~~Book~~"]]
    assert "~~22:10~~" in bench.call("smart_read").text
