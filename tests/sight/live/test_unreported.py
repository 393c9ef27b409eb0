"""Changes of which an app reports nothing, or something false."""

from tests.support.pages import Pages
from tests.support.waiting import until
from truehand.platforms.atspi import events


def told(bench):
    return {node.name for node in bench.session.sight.look().nodes if node.source == "accessibility"}


def test_a_new_page_replaces_one_that_still_answers(bench, monkeypatch):
    with Pages() as pages:
        form = pages.add("<button>Save</button>", title="Orders")
        start = pages.add(f"<h1>All orders</h1><a href={form}>New</a>", title="Orders")
        bench.call("navigate_browser", url=start)
        until(lambda: "New" in told(bench))
        monkeypatch.setattr(events.Listener, "_on_signal", lambda *_: None)
        bench.call("smart_click", target="New")
        until(lambda: "Save" in (names := told(bench)) and "All orders" not in names)


def test_a_new_file_is_among_the_icons(bench, tmp_path):
    for name in ("ash", "elm", "fir", "oak"):
        (tmp_path / f"{name}.txt").touch()
    bench.launch("pcmanfm", tmp_path)
    until(lambda: "oak.txt" in told(bench))
    (tmp_path / "box.txt").touch()
    until(lambda: "box.txt" in told(bench))
