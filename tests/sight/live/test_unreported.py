"""Changes of which an app reports nothing, or something false."""

import asyncio
from unittest.mock import AsyncMock

from tests.support import big_apps
from tests.support.pages import Pages
from tests.support.waiting import until
from truehand.geometry import Box
from truehand.platforms.atspi import events, sheets
from truehand.platforms.atspi.kept_tree import KeptTree
from truehand.platforms.atspi.vocabulary import Is


def told(bench):
    return {node.name for node in bench.session.sight.look().nodes if node.source == "accessibility"}


def test_a_new_page_replaces_one_that_still_answers(bench, monkeypatch):
    with Pages() as pages:
        form = pages.add("<button>Save</button>")
        start = pages.add(f"<h1>All orders</h1><a href={form}>New</a>", headers={"Cache-Control": "max-age=600"})
        bench.call("navigate_browser", url=start)
        until(lambda: "New" in told(bench))
        monkeypatch.setattr(events.Listener, "take", AsyncMock(side_effect=lambda _: events.ChangedObjects()))
        bench.call("smart_click", target="New")
        until(lambda: "Save" in (names := told(bench)) and "All orders" not in names)


def test_a_new_file_is_among_the_icons(bench, tmp_path):
    for name in ("ash", "elm", "fir", "oak"):
        (tmp_path / f"{name}.txt").touch()
    bench.launch("pcmanfm", tmp_path)
    until(lambda: "oak.txt" in told(bench))
    (tmp_path / "box.txt").touch()
    until(lambda: "box.txt" in told(bench))


def test_cells_that_have_lapsed_are_not_all_made_again(bench, tmp_path):
    window = big_apps.calc(bench, tmp_path)
    until(lambda: {"Save", "F30"} <= told(bench) and bench.platform.windows.wait_idle(window, 1), 60)
    bench.call("key_press", key="down")
    cell = bench.session.sight.look().focused
    app, last = cell.handle.remote.app, cell.handle.route[-1]
    run = bench.platform.accessibility._thread.run

    async def has_lapsed():
        """All of them: one that lapses in the middle of a read makes it start afresh."""
        await asyncio.sleep(0.5)
        marks = app.sheet_layouts[cell.handle.remote.path].places
        return not any([await one.states() for one in (last, *marks, *app.cells.values())])

    until(lambda: run(has_lapsed(), 10), 60)
    made = app.cells_made
    assert 'cell "A3" = "r2c0"' in bench.call("key_press", key="down").text
    assert app.cells_made - made < 200


def test_a_cursor_move_that_is_told_before_it_is_drawn_makes_few_cells(bench, tmp_path, monkeypatch):
    window = big_apps.calc(bench, tmp_path)
    until(lambda: {"Save", "F30"} <= told(bench) and bench.platform.windows.wait_idle(window, 1), 60)
    app = bench.session.sight.look().focused.handle.remote.app
    redrawn, on_the_header = KeptTree.discard_redrawn, set()

    def only_the_header(tree, _, windows):
        cursor = [item.box for item in tree._last.values() if item.cell and item.states & Is.FOCUSED]
        on_the_header.update(Box(box.x - 1, box.center.y, 1, 1) for box in cursor)
        redrawn(tree, on_the_header, windows)

    monkeypatch.setattr(KeptTree, "discard_redrawn", only_the_header)
    told(bench)
    made = app.cells_made
    bench.call("key_press", key="down")
    until(lambda: (cell := bench.session.sight.look().focused) and cell.name == "A2")
    assert app.cells_made - made < 50


def test_a_cell_that_lapses_in_the_middle_of_a_read_is_made_again(bench, tmp_path, monkeypatch):
    big_apps.calc(bench, tmp_path)
    until(lambda: "F30" in told(bench), 60)
    fetch_all = sheets.fetch_all

    def after_a_lapse(remotes, sheet):
        return fetch_all([remote._replace(path=f"{remote.path}0000") for remote in remotes], sheet)

    monkeypatch.setattr(sheets, "fetch_all", after_a_lapse)
    bench.call("key_press", key="down")
    until(lambda: (cell := bench.session.sight.look().focused) and cell.name == "A2")
    assert all(node.name for node in bench.session.sight.look().nodes if node.role == "cell")


def test_a_button_that_moves_before_chromium_tells_so_is_still_one_button(bench, home):
    script = "tell(1); setTimeout(() => list.innerHTML += '<li>eggs', 10)"
    with Pages() as pages:
        bench.call("navigate_browser", url=pages.add(f'<ul id=list></ul><button onclick="{script}">Save</button>'))
        results = [bench.call("smart_click", target="Save").text for _ in range(4)]
        assert pages.told == [1] * 4, results
