"""One set of find, type and toggle cases, on the screen and in the DOM. The app is the judge."""

import pytest

from tests.support.forms import every_control
from tests.support.forms.controls import START


@pytest.fixture(scope="module", params=["gtk", "qt", "page", "dom"])
def lasting_controls(request, shared_desktop, tmp_path_factory):
    with every_control.opened(shared_desktop, tmp_path_factory.mktemp("controls"), request.param) as controls:
        yield controls


@pytest.fixture
def controls(lasting_controls):
    lasting_controls.reset()
    return lasting_controls


def changed(controls):
    state = controls.state()
    return {name: state[name] for name in START if state[name] != START[name]}


def test_a_name_means_one_control_or_nothing_is_pressed(controls):
    near = controls.click("Subscribe")
    assert (near.code, '"Unsubscribe"' in near.text, near.data["sent"]) == ("not_found", True, False), near.text
    assert controls.click("Edit").code == "ambiguous"
    assert controls.fill("Unsubscribe", "x").code == "not_found"
    assert changed(controls) == {}
    for name in ("the unsubscribe button", 'Q1 - "plan"...'):
        assert controls.click(name).code is None
    assert changed(controls) == {"pressed": ["Unsubscribe", "Q1 — “plan”…"]}


def test_a_toggle_is_confirmed_only_if_it_turned(controls):
    assert controls.click("Newsletter").text.startswith("confirmed")
    assert "it is not checked" in (stuck := controls.click("Locked")).text and stuck.outcome.status != "confirmed"
    assert controls.click("Pro").text.startswith("confirmed")
    assert changed(controls) == {"Newsletter": True, "Plan": "Pro"}


def test_text_replaces_or_follows_and_is_read_back(controls):
    results = [controls.fill("Name", "Zoë 李"), controls.type(" & co"), controls.fill("Notes", "one\ntwo")]
    results += [controls.fill("Quantity", "15"), controls.fill("Reference", "x"), controls.fill("Reference", "")]
    assert [result.text for result in results if not result.text.startswith("confirmed")] == []
    assert changed(controls) == {"Name": "Zoë 李 & co", "Notes": "one\ntwo", "Quantity": 15}


def test_a_field_that_took_something_else_is_told_even_if_typing_went_on(controls):
    for text in ("INV-2026-004217", "INV-2026-004217\tfine", "INV-2026-004217\n"):
        result = controls.fill("Reference", text)
        assert result.outcome.status != "confirmed" and '"INV-2026-0"' in result.text.splitlines()[0], result.text
    assert changed(controls) == {"Reference": "INV-2026-0", "Notes": "fine"}


def test_typing_stops_before_a_button_and_says_what_was_sent(controls):
    # The form moves the focus to Pay by itself, after the fourth character.
    moved = controls.fill("Code", "1234 5678")
    assert (moved.code, moved.data["sent"]) == ("focus_lost", True) and "Sent 4 of 9 characters" in moved.text, moved
    tabbed = controls.fill("Code", "hi\t\t\t\t\t ")
    assert (tabbed.code, tabbed.data["sent"]) == ("needs_approval", True), tabbed.text
    assert "Sent 7 of 8 characters" in tabbed.text
    words = controls.type("hello there")
    assert (words.code, words.data["sent"]) == ("focus_lost", False) and 'button "Pay"' in words.text
    assert changed(controls) == {"Code": "hi"}


def test_a_key_does_not_choose_delete_in_a_closed_drop_down(controls):
    assert controls.fill("Notes", "x\t\t").code is None
    # GTK's drop-downs ignore letters.
    assert controls.way == "gtk" or controls.type("d").code == "needs_approval"
    assert controls.bench.attempt("key_press", key="down").code == "needs_approval"
    assert changed(controls) == {"Notes": "x"}
