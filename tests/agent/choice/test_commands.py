"""The local chooser on real apps. The suite has no sentence model, so words alone decide."""

import pytest

from tests.support.waiting import until
from truehand import run
from truehand.agent.deciders import choice
from truehand.models.choice import LocalChooser


@pytest.fixture
def fetches(monkeypatch):
    """One entry for each time that the sentence model was wanted."""
    asked = []
    monkeypatch.setattr(choice, "LocalChooser", lambda: LocalChooser(asked.append))
    return asked


def clicks(report):
    return [step.args["target"] for step in report.steps if step.tool == "smart_click"]


def test_with_no_key_long_lines_are_wrapped_once_and_stay_so(bench, home):
    report = run("wrap long lines in Mousepad", desktop=bench.desktop)
    assert report.status in ("verified", "unverified"), report.message
    assert report.steps[0].tool == "open_app"
    assert clicks(report) == ["Document", "Document > Word Wrap"]
    assert report.steps[-1].confidence >= 0.5

    # The app itself now draws the tick, which is all that stops a second click.
    again = run("wrap long lines in Mousepad", desktop=bench.desktop, pipeline="choice")
    assert clicks(again) == ["Document"]
    assert [window.kind for window in bench.session.sight.windows() if window.app == "mousepad"] == ["normal"]

    undone = run("stop wrapping lines", desktop=bench.desktop, pipeline="choice")
    assert clicks(undone) == ["Document", "Document > Word Wrap"]

    assert "disabled" in run("redo the last undone action", desktop=bench.desktop, pipeline="choice").message
    lost = run("translate this into French in Mousepad", desktop=bench.desktop)
    assert (lost.status, clicks(lost)) == ("unsure", [])


def test_it_acts_only_on_a_whole_task_for_one_command(bench, gtk_form, fetches, home):
    half_done = run("click Apply, then click Archived", desktop=bench.desktop)
    assert (half_done.status, "Step 2 failed" in half_done.message) == ("failed", True)
    for task in ("archive it and then apply", 'greet them with "Archive"', "never archive", "what is the colour?"):
        report = run(task, desktop=bench.desktop, pipeline="choice")
        assert (report.status, report.steps) == ("failed", ())
        assert "only picks one command" in report.message
    assert (gtk_form.events("pressed"), fetches) == (["Apply"], [])

    assert run("archive the order", desktop=bench.desktop, dry_run=True).status == "dry_run"
    run("archive the order", desktop=bench.desktop)
    assert gtk_form.events("pressed") == ["Apply", "Archive"]


def test_a_command_that_accounts_for_only_a_part_of_the_request_is_not_run(bench, home, tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("")
    editor = bench.launch("mousepad", path)
    bench.desktop.type("milk")
    missing = run("open Photoshop", desktop=bench.desktop)
    assert missing.status == "failed" and "Photoshop" in missing.message and "app" in missing.message
    for task in ("undo my last order", "print my holiday photos", "save the whales", "find a restaurant"):
        assert run(task, desktop=bench.desktop).status == "unsure", task
    # The editor has opened no dialog, saved nothing and undone nothing.
    assert ([window.id for window in bench.windows()], path.read_text()) == ([editor.id], "")
    run("save the document", desktop=bench.desktop)
    assert until(path.read_text) == "milk"
