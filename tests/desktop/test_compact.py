from hypothesis import given
from hypothesis import strategies as st

from truehand import cell_addresses
from truehand.desktop import compact
from truehand.geometry import Box, Viewport
from truehand.nodes import Node, TableRef
from truehand.sight.tables import text_in, visible_tables

VIEWPORT = Viewport.fitting(Box(0, 0, 1280, 800))
SHEET, GRID = TableRef(1, "Stock", is_sheet=True), TableRef(2)


def node(role, name, x, y, **rest):
    return Node(role=role, name=name, box=Box(x, y, 40, 20), source="accessibility", id=f"e{x}.{y}", **rest)


def cell(row, column, value, **rest):
    return node("cell", cell_addresses.address(row, column), 40 * column, 20 * row, value=value, table=SHEET, **rest)


@given(st.integers(0, 2**20), st.integers(0, 2**14))
def test_an_address_gives_back_its_row_and_column(row, column):
    assert cell_addresses.position(cell_addresses.address(row, column)) == (row, column)


@given(st.lists(st.lists(st.sampled_from(["", "a", "b"]), min_size=2, max_size=2), max_size=6), st.randoms())
def test_cells_keep_their_columns_whichever_are_missing(body, chance):
    rows = [["n", "x", "y"], *(["row", *row] for row in body)]
    nodes = [node("cell", t, 40 * x, 20 * y, table=GRID) for y, row in enumerate(rows) for x, t in enumerate(row) if t]
    chance.shuffle(nodes)
    (table,) = visible_tables(nodes)
    assert [list(map(text_in, row)) for row in table.rows] == rows


def test_a_sheet_tells_no_blank_rows_and_addresses_the_cell_after_a_hidden_column():
    selected = {"states": frozenset({"selected"})}
    cells = [cell(0, 0, ""), cell(0, 1, "a", **selected), cell(0, 2, "", **selected), cell(0, 3, 'b"\n')]
    title, *rows = compact.lines([*cells, cell(0, 5, "c"), cell(1, 0, "")], VIEWPORT)
    assert "selected B1:C1" in title
    assert rows == [r' B1 "a","","b\"\n" F1 "c"']


def test_a_column_of_check_boxes_stays_in_its_table():
    row = [node("checkbox", "", 0, 0, table=GRID), node("cell", "Ada", 40, 0, table=GRID)]
    assert compact.lines(row, VIEWPORT) == ["table, columns at x=20,60:", ' e40.0 y=10: e0.0 checkbox,"Ada"']


def test_only_a_crowded_window_puts_a_toolbar_on_one_line():
    bar = [node("button", name, 40 * n, 0) for n, name in enumerate(["New", "", "Save"])]
    fields = [node("textbox", f"Field {n}", 0, 40 + 20 * n) for n in range(compact.CROWDED)]
    assert compact.lines(bar, VIEWPORT)[0] == 'e0.0 button "New" @20,10'
    assert compact.lines(bar + fields, VIEWPORT)[0] == 'buttons @20-100,10: e0.0 "New", e40.0 @60, e80.0 "Save"'


def test_past_the_limit_texts_give_way_before_controls():
    nodes = [*(node("text", f"Line {n}", 0, 20 * n) for n in range(5)), node("button", "OK", 0, 200)]
    assert compact.lines(nodes, VIEWPORT, most=2) == [
        'e0.0 text "Line 0" @20,10',
        'e0.200 button "OK" @20,210',
        "... and 4 more; read_screen lists them",
    ]


def test_a_sliver_of_a_row_at_the_edge_of_the_view_is_not_merged_into_its_neighbour():
    rows = (("Ada", 730, 36), ("Bob", 765, 35), ("Eve", 799, 1))
    cells = [
        Node(role="cell", name=name, box=Box(x, y, 100, height), source="accessibility")
        for name, y, height in rows
        for x in (0, 100)
    ]
    (table,) = visible_tables(cells)
    assert [[node.name for cell in row for node in cell] for row in table.rows] == [["Ada"] * 2, ["Bob"] * 2]
