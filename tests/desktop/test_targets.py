"""Targets that are scoped, or out of view."""

import pytest

from tests.support import big_apps
from tests.support.forms import Form


@pytest.fixture
def workshop(bench, tmp_path):
    return Form(bench, tmp_path, "workshop", title="Workshop")


def test_a_target_is_scoped_by_its_row_group_or_window(bench, workshop):
    assert bench.attempt("smart_click", target="Edit").code == "ambiguous"
    for target in ("Carol > Edit", "Shipping > Change", "Workshop > Bob > Edit", "Owner 30 > Open"):
        bench.call("smart_click", target=target)
    refused = bench.attempt("smart_click", target="Dave > Edit", timeout=0)
    assert (refused.code, refused.data["sent"]) == ("not_found", False)
    assert workshop.events("pressed") == ["Edit Carol", "Change Shipping", "Edit Bob", "Open 30"]
    assert bench.desktop.find("Part 3 > Bin").name == "Bin 3"


def test_an_item_out_of_view_beats_a_sentence_that_mentions_it(bench, workshop):
    bench.call("smart_click", target="Item 38")
    assert workshop.events("pressed") == ["Item 38"]


def test_any_row_of_a_long_list_is_found_from_any_other(bench, workshop):
    for part in ("Part 400", "Part 800", "Part 2"):
        bench.call("smart_click", target=part)
        assert workshop.events("selected")[-1] == part


@pytest.mark.parametrize("name", ["Below", "Beside"])
def test_a_button_behind_a_scroll_bar_is_scrolled_to(bench, tmp_path, name):
    form = Form(bench, tmp_path, "pane", title="Pane")
    assert [element.name for element in bench.desktop.elements() if element.role == "button"] == ["Near"]
    bench.call("smart_click", target=name)
    assert form.events("pressed") == [name]


def test_a_menu_command_is_judged_by_its_state_when_the_menu_is_open(bench, tmp_path):
    big_apps.impress(bench, tmp_path, ["One", "Two", "Three"])
    assert bench.attempt("smart_click", target="Slide > Move > Slide to Start").code == "failed"
    bench.desktop.click("Three")
    bench.call("smart_click", target="Slide > Move > Slide to Start")
    slides = sorted(
        (e.box[1], e.name) for e in bench.desktop.elements() if e.name in ("One", "Two", "Three") and e.box[0] < 100
    )
    assert [name for _, name in slides] == ["Three", "One", "Two"]
