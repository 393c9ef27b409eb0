"""Tools and the safety rules that need to know the window, on GNOME and KDE. Run them with scripts/test-desktops."""

import contextlib

import numpy as np
import pytest

from tests.support import shells
from tests.support.desktops import Bench
from tests.support.probes import Probe
from tests.support.waiting import until
from truehand import Desktop, platforms
from truehand.geometry import Box
from truehand.safety import consent

pytestmark = pytest.mark.opt_in

DESKTOPS = {
    "gnome": shells.headless_gnome,
    "gnome without the extension": lambda: shells.headless_gnome(extension=False),
    "kde": shells.headless_kde,
}


@pytest.fixture(scope="module", params=DESKTOPS)
def bench(request):
    with contextlib.ExitStack() as stack:
        platform = stack.enter_context(shells.allowed(stack.enter_context(DESKTOPS[request.param]())))
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        patch.setattr(platforms, "connect", lambda: platform)
        patch.setattr(consent, "is_given", lambda: True)
        yield Bench(stack.enter_context(Desktop(deny_apps=["python3"])))


def test_a_denied_app_is_masked_and_takes_no_keys(bench):
    with Probe(bench.platform, "gtk") as probe:
        until(lambda: probe.window.active)
        box = probe.window.box
        below_any_notification = Box.from_edges(box.x, box.center.y, box.right, box.bottom)
        (grey,) = np.unique(bench.session.sight.capture(below_any_notification)[..., :3])
        assert 0 < grey < 255
        assert bench.attempt("type_text", text="denied").code == "blocked"
        bench.platform.input.type("after", lambda: None)
        until(lambda: probe.text() == "after")


@pytest.mark.parametrize("app", ["mousepad", "featherpad"])
def test_an_editor_is_opened_typed_in_and_saved_from_its_menu(bench, tmp_path, app):
    if not bench.session.sight.lists_windows():
        pytest.skip("it would be read by OCR alone")
    note = tmp_path / "note.txt"
    note.touch()
    bench.launch(app, note, title=note.name)
    bench.call("type_text", text="Hello, shell")
    bench.call("smart_click", target="File")
    assert any(window.kind == "popup" and window.pid for window in bench.platform.windows.list())
    bench.call("smart_click", target="Save")
    until(lambda: note.read_text().strip() == "Hello, shell")
    bench.platform.windows.close(bench.windows()[0])
    until(lambda: not bench.windows())


def test_a_command_in_a_terminal_needs_approval(bench, tmp_path):
    if not bench.session.sight.lists_windows():
        pytest.skip("foot has no accessibility, so only the shell can tell of it")
    ran = tmp_path / "ran"
    # foot does not start on KWin's headless monitor, so there an X11 terminal is used.
    name = "xterm" if "DISPLAY" in bench.platform.environ else "foot"
    bench.launch(name, "-e", "sh")
    assert bench.attempt("type_text", text=f"touch {ran}\n").code == "needs_approval"
    assert not ran.exists()
