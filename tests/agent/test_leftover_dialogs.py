"""A file that a person refused to replace stays as it is, whatever is run next. The file is the judge."""

import pytest

from tests.support import big_apps
from tests.support.waiting import until
from truehand import run
from truehand.agent.loop import Options, Run
from truehand.desktop.events import Sending

PRECIOUS = "years of work"


@pytest.fixture(params=["Mousepad", "FeatherPad", "LibreOffice Writer"])
def editor(request, bench, tmp_path):
    """An editor with its first window open, and a file of its own kind."""
    if request.param == "LibreOffice Writer":
        big_apps.writer(bench, tmp_path)
        until(lambda: (node := bench.session.sight.look().focused) and "editable" in node.states, 60)
    else:
        bench.desktop.open_app(request.param)
    path = tmp_path / ("precious.fodt" if "Writer" in request.param else "precious.txt")
    path.write_text(PRECIOUS)
    return request.param, path


def dialogs(bench):
    return [window for window in bench.windows() if window.kind == "dialog"]


def test_a_refused_save_leaves_no_dialog_and_one_that_is_left_takes_no_text(bench, editor):
    app, path = editor
    task = f'switch to {app}, type "Friday" and save it as "{path}"'
    refused = run(task, desktop=bench.desktop)
    assert (refused.status, dialogs(bench)) == ("needs_approval", []), refused.message

    # Someone else leaves the question open.
    bench.call("smart_click", target="File > Save As")
    until(lambda: (node := bench.session.sight.look().focused) and node.window in {w.id for w in dialogs(bench)})
    bench.session.view.focus = None
    print(bench.call("smart_type", text=f"{path}\n", replace=True).text)
    until(lambda: len(dialogs(bench)) == 2 or any("exists" in each.name for each in bench.desktop.elements()))
    blocked = run(task, desktop=bench.desktop)
    assert blocked.status == "failed" and "was open before this task" in blocked.message, blocked.message
    bench.session.view.focus = None
    assert bench.attempt("type_text", text="Friday").code in ("focus_lost", "needs_approval")
    letter = "r" if any(each.name == "Replace" for each in bench.desktop.elements()) else "y"
    for tool, args in (
        ("type_text", {"text": letter}),
        ("key_press", {"key": letter}),
        ("key_press", {"key": f"alt+{letter}"}),
    ):
        assert bench.attempt(tool, **args).code == "needs_approval", args
    assert path.read_bytes() == PRECIOUS.encode()


def test_a_stop_in_the_middle_of_a_save_closes_its_dialog(bench, tmp_path):
    def stop_at_the_name(event):
        if isinstance(event, Sending) and event.intent.text.endswith("notes.txt"):
            bench.session.stop.set()

    task = f'open Mousepad, type "x" and save as "{tmp_path}/notes.txt"'
    report = Run(task, bench.session.with_client(listeners=[stop_at_the_name]), Options()).execute()
    assert (report.status, dialogs(bench), (tmp_path / "notes.txt").exists()) == ("stopped", [], False)
