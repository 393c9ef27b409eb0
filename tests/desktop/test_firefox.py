"""A page in Firefox, which has no debugging port here: only the screen and its tree tell of it."""

import json

import pytest

from tests.support import big_apps
from tests.support.desktops import Bench
from tests.support.forms.every_control import PAGE
from tests.support.waiting import until

# The list has five rows, and gives them other orders as it is paged. The title tells the test what the page holds.
EXTRAS = """\
<label>Key <input id=key></label>
<ul id=list></ul><button onclick="first += 5; draw()">Next</button>
<button onclick="document.title = told()">Tell</button>
<script>
const told = () => {
  const {Reference, Action, Town, Code, pressed, Story, Locked, ...rest} = state();
  return JSON.stringify({n: Date.now() % 1e6, ...rest, key: key.value, opened});
};
let first = 1, opened = [];
list.innerHTML = "<li><span></span> <button>Open</button>".repeat(5);
const draw = () => [...list.children].forEach((row, n) => {
  row.firstChild.textContent = `Order ${first + n}`;
  row.lastChild.onclick = () => opened.push(first + n);
});
draw();
</script>"""
VALUES = {
    "Name": "Zoë", "Country": "Region 41", "Quantity": 15, "Volume": 75, "Plan": "Pro", "Start": "2031-02-03",
    "Alarm": "14:30", "Notes": "one\ntwo", "Newsletter": True,
}  # fmt: skip


@pytest.fixture(scope="module")
def firefox(shared_desktop, tmp_path_factory):
    bench, folder = Bench(shared_desktop), tmp_path_factory.mktemp("firefox")
    (folder / "form.html").write_text(f"<!doctype html><meta charset=utf-8><title>Form</title>{PAGE}{EXTRAS}")
    try:
        big_apps.firefox(bench, folder, folder / "form.html")
        until(lambda: any((e.name, e.source) == ("Tell", "accessibility") for e in bench.desktop.elements()), 60)
        yield bench
    finally:
        bench.clear()


def state(bench):
    before = bench.windows()[0].title
    bench.desktop.click("Tell")
    return json.JSONDecoder().raw_decode(until(lambda: (title := bench.windows()[0].title) != before and title))[0]


def test_firefox_takes_every_kind_of_value(firefox, tmp_path):
    (tmp_path / "receipt.txt").write_text("x")
    values = VALUES | {"Attachment": tmp_path / "receipt.txt"}
    outcomes = [firefox.desktop.set_value(name, value) for name, value in values.items()]
    assert [outcome.text for outcome in outcomes if outcome.status != "confirmed"] == []
    assert (VALUES | {"Attachment": "receipt.txt"}).items() <= state(firefox).items()


def test_a_value_that_does_not_take_stops_what_was_to_follow(firefox):
    for target, value in (("Reference", "INV-2026-004217"), ("Locked", "true")):
        steps = [{"tool": "set_value", "args": {"target": target, "value": value}}]
        result = firefox.attempt("batch", steps=[*steps, {"tool": "smart_click", "args": {"target": "Next"}}])
        assert (result.code, result.sent, "did not take" in result.text) == ("failed", True, True), result.text
    assert firefox.desktop.find("Order 1")


def test_a_named_secret_is_filled_in_and_read_back_unseen(firefox, monkeypatch):
    monkeypatch.setenv("TRUEHAND_SECRET_KEY", "k3y-of-the-house")
    result = firefox.call("set_value", firefox.using(approve="allow"), target="Key", value="{secret:key}")
    assert (result.outcome.status, "house" in result.text) == ("confirmed", False), result.text
    assert state(firefox)["key"] == "k3y-of-the-house"


def test_the_id_of_a_button_whose_row_was_reused_is_stale(firefox):
    button = firefox.desktop.find("Order 2 > Open")
    firefox.desktop.click("Next")
    firefox.desktop.find("Order 7")
    assert firefox.attempt("smart_click", target=button.id).code == "stale"
    assert state(firefox)["opened"] == []


def test_the_cdp_tools_say_that_they_cannot_reach_it_and_open_no_other_browser(firefox):
    result = firefox.attempt("cdp_page_context")
    assert (result.code, "no debugging port" in result.text) == ("unavailable", True), result.text
    assert len(firefox.windows()) == 1
