import pytest

from tests.support.forms import Form
from truehand.geometry import Box, Point
from truehand.sight import grid

SCREEN = Box(0, 0, 1280, 800)


def cell_at(point, within=""):
    return next(name for name, box in grid.cells(SCREEN, within).items() if box.contains(point))


def box_of(bench, name):
    element = next(found for found in bench.call("read_screen").data["elements"] if found["name"] == name)
    return Box(*map(round, element["box"]))


def narrow_down(bench, point, session=None):
    """Name finer and finer cells round the point, for as long as the tool asks for one."""
    results = [bench.attempt("mouse_click", session, cell=cell_at(point))]
    while results[-1].code == "ambiguous":
        results.append(bench.attempt("mouse_click", session, cell=cell_at(point, results[-1].data["cell"])))
    return results


def test_the_grid_gets_finer_until_one_element_is_left_and_its_centre_is_clicked(bench, form):
    apply = box_of(bench, "Apply")
    *doubts, last = narrow_down(bench, Point(apply.right - 6, apply.bottom - 6))

    assert 1 <= len(doubts) <= 2
    assert all(doubt.image and doubt.outcome is None for doubt in doubts)
    assert "Apply" in [candidate["name"] for candidate in doubts[0].data["candidates"]]
    assert last.outcome.status == "changed"
    assert last.outcome.point == pytest.approx(apply.center, abs=1)
    assert form.events("pressed") == ["Apply"]


def test_a_lone_element_takes_one_question(bench, tmp_path):
    form = Form(bench, tmp_path, "tk", extras=["corner"])
    assert bench.call("mouse_click", cell="p10").outcome.point == pytest.approx((1265, 785), abs=1)
    assert form.events("pressed") == ["corner"]


def test_a_place_with_no_element_is_clicked_only_in_the_finest_cell(bench, tk_form):
    window = tk_form.window.box
    *doubts, last = narrow_down(bench, spot := Point(window.right - 30, window.bottom - 20))

    assert len(doubts) == 2
    assert last.outcome.status == "unchanged"
    ((x, y),) = {(x, y) for _, _, x, y, _ in tk_form.events("pointer")}
    assert (x, y) == pytest.approx(spot, abs=2)


def test_something_drawn_beside_the_one_listed_element_is_not_taken_for_it(bench, gtk_form):
    menu = box_of(bench, "Order")
    # The cell is to hold the menu and, above it, the title bar's icon, which no tree lists.
    frame = gtk_form.window.frame
    gtk_form.order("move", 170, 240 - 2 - (menu.bottom - frame.y))
    result = bench.attempt("mouse_click", cell="C3")
    assert result.code == "ambiguous"
    assert [candidate["name"] for candidate in result.data["candidates"]] == ["Order"]


def test_a_cell_goes_through_the_gate(bench, gtk_form):
    results = narrow_down(bench, box_of(bench, "Delete").center, bench.using(approve="deny"))
    assert results[-1].code == "denied"
    assert gtk_form.events("pressed") == []


def test_pictures_come_with_and_without_the_grid(bench):
    for tool, args in (
        ("desktop_screenshot", {}),
        ("desktop_screenshot_region", {"cell": "D4"}),
        ("desktop_screenshot_region", {"x": 200, "y": 200, "width": 300, "height": 200}),
    ):
        bare, ruled = (bench.call(tool, grid=wanted, **args).image for wanted in (False, True))
        assert (bare.width, bare.height) == (ruled.width, ruled.height)
        assert bare.data != ruled.data
    assert "D4/B2" in bench.call("desktop_screenshot_region", cell="d4", grid=True).text


@pytest.mark.parametrize(
    ("tool", "args"),
    [
        ("mouse_click", {}),
        ("mouse_click", {"x": 5}),
        ("mouse_click", {"x": 5, "y": 5, "cell": "A1"}),
        ("mouse_click", {"cell": "Z99"}),
        ("desktop_screenshot_region", {"x": 5, "y": 5}),
        ("desktop_screenshot_region", {"x": 5, "cell": "A1"}),
        ("desktop_screenshot_region", {"cell": "A1/A1/A1", "grid": True}),
    ],
)
def test_a_place_that_is_not_clear_is_refused(bench, tool, args):
    assert bench.attempt(tool, **args).code == "bad_arguments"
