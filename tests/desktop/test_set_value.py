"""Every kind of control, set by its label, in each toolkit and in a page. The app is the judge."""

import pytest

from tests.support.forms import every_control
from tests.support.waiting import until
from truehand.desktop.web import page_driver

VALUES = {"Name": "Zoë", "Newsletter": True, "Country": "Region 41", "Quantity": 15}
WITH_A_TREE = {"Notes": "one\ntwo", "Volume": 75, "Plan": "Pro"}
IN_A_PAGE = {"Start": "2031-02-03", "Alarm": "14:30", "Town": "Lima"}
MORE = {
    "tk": {"Name": "Zoe", "Home": "Peru"},
    "gtk": WITH_A_TREE,
    "qt": WITH_A_TREE | {"Start": "2031-02-03"},
    "page": WITH_A_TREE | IN_A_PAGE,
    "dom": WITH_A_TREE | IN_A_PAGE,
}


@pytest.fixture(scope="module", params=MORE)
def lasting_controls(request, shared_desktop, tmp_path_factory):
    with every_control.opened(shared_desktop, tmp_path_factory.mktemp("controls"), request.param) as controls:
        yield controls


@pytest.fixture
def controls(lasting_controls, monkeypatch):
    if lasting_controls.way == "page":
        # As in a browser with no debugging port.
        monkeypatch.setattr(page_driver, "input_in_front", lambda *_: None)
    lasting_controls.reset()
    return lasting_controls


def test_each_kind_is_set_and_read_back_and_not_set_twice(controls):
    values = VALUES | MORE[controls.way]
    outcomes = [controls.bench.desktop.set_value(name, value) for name, value in values.items()]
    state = controls.state()
    assert {name: state[name] for name in values} == values, outcomes
    assert [outcome.text for outcome in outcomes if outcome.status != "confirmed"] == []
    if controls.way == "dom":
        until(lambda: controls.bench.desktop.find("Country").value == "Region 41")
    # What pixels read is never taken for the value, but a tick is.
    for name in ["Newsletter"] if controls.way == "tk" else values:
        again = controls.bench.call("set_value", target=name, value=values[name])
        assert (again.outcome.status, again.sent) == ("confirmed", False), again.text
    assert controls.state() == state


def test_a_value_that_a_control_cannot_take_changes_nothing(controls):
    before = controls.state()
    refusals = [("Newsletter", "perhaps", "bad_arguments"), ("Attachment", "/no/such/folder/a.txt", "not_found")]
    if controls.way != "tk":
        refusals += [("Country", "Atlantis", "not_found"), ("Volume", "101", "bad_arguments")]
        refusals += [
            ("Name", "a\nb", "bad_arguments"),
            ("Plan", "Gold", "not_found"),
            ("Free", "false", "bad_arguments"),
        ]
        refusals += [("Action", "Delete", "needs_approval"), ("Pay", "true", "needs_approval")]
    if "Start" in before:
        refusals += [("Start", "2031-02-30", "bad_arguments")]
    for name, value, code in refusals:
        result = controls.bench.attempt("set_value", target=name, value=value)
        assert result.code == code, result.text
    assert controls.state() == before


def test_a_file_chooser_is_given_a_path(controls, tmp_path):
    for name in ("résumé 1.txt", "résumé 1.txt.bak"):
        (tmp_path / name).write_text("x")
    missing = controls.bench.attempt("set_value", target="Attachment", value=str(tmp_path / "none.txt"))
    assert (missing.code, len(controls.bench.windows())) == ("not_found", 1), missing.text
    outcome = controls.bench.desktop.set_value("Attachment", tmp_path / "résumé 1.txt")
    assert (outcome.status, controls.state()["Attachment"].rpartition("/")[2]) == ("confirmed", "résumé 1.txt"), outcome


def test_typing_and_a_path_choose_too(controls):
    if controls.way != "dom":
        chosen = controls.bench.call("smart_click", target="Country > Peru")
        assert (chosen.outcome.status, controls.state()["Country"]) == ("confirmed", "Peru"), chosen.text
    if controls.way in ("page", "dom"):
        values = {"Country": "Chile", "Start": "2031-12-01", "Story": "one\ntwo"}
        results = [controls.fill(name, text) for name, text in values.items()]
        assert [result.text for result in results if not result.text.startswith("confirmed")] == []
        assert [controls.state()[name] for name in values] == ["Chile", "2031-12-01", ["one", "two"]]
