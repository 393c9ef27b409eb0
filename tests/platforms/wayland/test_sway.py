"""What is particular to Wayland, on a real Sway. The conformance suite has the rest."""

import contextlib
import gc
import subprocess
import threading
from pathlib import Path

import psutil
import pytest

from tests.support.sway import headless_sway, swaymsg
from tests.support.waiting import until
from truehand import platforms
from truehand.doctor.selftest import checks, self_test
from truehand.doctor.selftest.own_window import OwnWindow
from truehand.errors import TruehandError
from truehand.geometry import Box, Point
from truehand.keys import NAMED_KEYS
from truehand.platforms.wayland import input as wayland_input
from truehand.platforms.wayland import sway as sway_ipc

LEFT = "resolution 800x600 position -800 0"
MAIN = "resolution 1200x1200 position 0 0 scale 1 transform normal"


@pytest.fixture(scope="module")
def sway():
    with headless_sway(MAIN, LEFT) as environ, contextlib.closing(platforms.connect(environ)) as platform:
        yield platform


@pytest.fixture
def own_window(sway):
    swaymsg(sway.environ, "focus output HEADLESS-1")
    with OwnWindow(sway, timeout=20) as own_window:
        own_window.window()
        yield own_window
    swaymsg(sway.environ, f"output HEADLESS-1 {MAIN}")


def recentre(own_window, output):
    swaymsg(own_window.platform.environ, f"[pid={own_window.pid}] move to output {output}, move position center")


def test_a_session_that_also_sets_display_gets_wayland_and_a_true_picture(sway, own_window):
    assert sway.environ["DISPLAY"]
    assert sway.name == "wayland"
    assert checks.capture(own_window)


def test_a_monitor_at_a_negative_origin_beside_one_of_another_scale(sway, own_window):
    swaymsg(sway.environ, "output HEADLESS-1 scale 2")
    found = [(monitor.box, monitor.scale) for monitor in sway.screen.monitors()]
    assert found == [(Box(0, 0, 1200, 1200), 2), (Box(-1600, 0, 800, 600), 1)]
    recentre(own_window, "HEADLESS-2")
    until(lambda: own_window.pad().x < 0)
    assert checks.windows(own_window) and checks.pointer(own_window)
    with pytest.raises(TruehandError, match="on no monitor"):
        sway.input.move(Point(-100, 10))


@pytest.mark.parametrize("setting", ["scale 1.5", "transform 90", "transform 180", "transform flipped-270"])
def test_a_scaled_or_turned_monitor_is_seen_upright_and_clicked_true(sway, own_window, setting):
    swaymsg(sway.environ, f"output HEADLESS-1 {setting}")
    recentre(own_window, "HEADLESS-1")
    until(lambda: own_window.window().box.encloses(own_window.pad()))
    assert checks.pointer(own_window)


def test_an_x11_app_takes_clicks_and_any_text(sway):
    with OwnWindow(sway, toolkits=["tk"], timeout=20) as own_window:
        for check in (checks.windows, checks.pointer, checks.drag, checks.chords, checks.clipboard):
            assert check(own_window)
        assert checks.typing(
            own_window, "".join(map(chr, range(0x430, 0x450))) + "".join(map(chr, range(0x4E00, 0x4EC8)))
        )


def test_a_terminal_takes_text_and_named_keys(sway, tmp_path):
    sway.apps.launch(["foot", "sh", "-c", 'cat > "$0"', str(tmp_path / "typed")])
    until(lambda: (tmp_path / "typed").exists() and any(w.app == "foot" and w.active for w in sway.windows.list()))
    sway.input.type("Héllo, 世界 😀\n", lambda: None)
    for key, down in (("ctrl", True), ("d", True), ("d", False), ("ctrl", False)):
        sway.input.key(key, down)
    until(lambda: not any(window.app == "foot" for window in sway.windows.list()))
    assert (tmp_path / "typed").read_text() == "Héllo, 世界 😀\n"


def test_every_named_key_arrives_as_a_key_of_its_own(own_window):
    own_window.take_focus()
    keys = sorted(NAMED_KEYS - {"f5", "menu", "capslock", "f10"})  # These open something, or stay on.
    own_window.press(*keys)
    until(lambda: len({event["key"] for event in own_window.events("key")}) == len(keys))


def test_a_frozen_app_is_not_flooded_until_the_compositor_drops_it(sway, own_window, monkeypatch):
    monkeypatch.setattr(wayland_input, "_APP_TIMEOUT", 0.2)
    own_window.clear()
    app = psutil.Process(own_window.pid)
    app.suspend()
    try:
        with pytest.raises(TruehandError, match="ended after 256 of 50,000 characters"):
            own_window.type("Ab" * 25_000)
        assert not sway.windows.wait_idle(own_window.window(), 0.05)
    finally:
        app.resume()
    until(lambda: own_window.text == "Ab" * 128)


def test_a_drag_that_the_window_reads_all_at_once_is_seen_to_its_end(sway, own_window):
    pad, app = own_window.pad(), psutil.Process(own_window.pid)
    own_window.click(pad.center)
    until(lambda: own_window.events("release") and sway.windows.wait_idle(own_window.window(), 1))
    app.suspend()
    try:
        sway.input.move(Point(pad.x + 10, pad.y + 10))
        sway.input.button("left", True)
        sway.input.move(Point(pad.x + 50, pad.y + 50))
    finally:
        app.resume()
    until(lambda: own_window.events("drag"))


def test_a_dialog_is_listed_above_its_parent_with_the_background_last(sway, own_window):
    own_window.take_focus()
    own_window.press("f5")
    dialog = own_window.window("Truehand question")
    assert (dialog.kind, dialog.parent) == ("dialog", own_window.window().id)
    assert [window.kind for window in sway.windows.list()] == ["dialog", "normal", "desktop", "desktop"]


def test_a_closed_window_is_not_found(sway, own_window):
    window = own_window.window()
    own_window.process.terminate()
    until(lambda: window.id not in [each.id for each in sway.windows.list()])
    with pytest.raises(TruehandError, match="has closed"):
        sway.windows.focus(window)


def test_a_picture_on_the_clipboard_is_no_text(sway):
    subprocess.run(["wl-copy", "--type", "image/png"], input=b"\x89PNG", env=sway.environ, check=True)
    until(lambda: subprocess.run(["wl-paste", "-l"], env=sway.environ, capture_output=True).stdout == b"image/png\n")
    assert sway.clipboard.read() is None


def test_without_sways_ipc_windows_are_still_listed_and_focused(sway, own_window, connect_without, monkeypatch):
    monkeypatch.setattr(sway_ipc, "find_socket", lambda *_: None)
    windows = connect_without(sway.environ).windows
    (first,) = windows.list()
    assert (first.title, first.pid, first.box) == ("Truehand self-test", 0, Box(0, 0, 1200, 1200))
    with OwnWindow(sway, timeout=20):
        until(lambda: len(windows.list()) == 2 and not own_window.focused)
        windows.focus(first)
        until(lambda: own_window.focused and windows.list()[0].id == first.id)
    until(lambda: len(windows.list()) == 1)


@pytest.mark.parametrize(
    ("lacking", "failing", "remedy"),
    [
        ("data_control", {"clipboard"}, "Install xdg-desktop-portal"),
        ("foreign_toplevel", {"windows", "accessibility"}, "switch with alt+tab"),
    ],
)
def test_a_missing_ability_names_its_remedy_and_the_rest_work(
    sway, connect_without, monkeypatch, lacking, failing, remedy
):
    if lacking == "foreign_toplevel":
        monkeypatch.setattr(sway_ipc, "find_socket", lambda *_: None)
    failed = [check for check in self_test(connect_without(sway.environ, lacking)) if not check.passed]
    assert {check.name for check in failed} == failing
    assert all(remedy in check.detail for check in failed)


def test_with_no_way_to_capture_there_is_an_error_and_never_a_black_picture(sway, connect_without):
    platform = connect_without(sway.environ, "screencopy")
    with pytest.raises(TruehandError, match="Install xdg-desktop-portal") as raised:
        platform.screen.capture(Box(0, 0, 10, 10))
    assert raised.value.code == "unavailable"
    platform.clipboard.write("still works")
    assert sway.clipboard.read() == "still works"


def test_connecting_and_closing_leaks_nothing(sway):
    def use():
        with contextlib.closing(platforms.connect(sway.environ)) as platform:
            platform.screen.capture(Box(0, 0, 10, 10))
            platform.input.key("é", True)

    use()
    gc.collect()
    us = psutil.Process()
    before = (us.num_fds(), threading.active_count())
    for _ in range(3):
        use()
    gc.collect()
    until(lambda: us.num_fds() <= before[0] and threading.active_count() <= before[1])


def test_a_compositor_that_has_gone_is_said_so_and_leaves_nothing():
    with headless_sway() as environ:
        platform = platforms.connect(environ)
    with contextlib.closing(platform), pytest.raises(TruehandError, match="compositor has ended"):
        platform.screen.monitors()
    assert not Path(environ["XDG_RUNTIME_DIR"]).exists()


@pytest.mark.parametrize("runtime", [False, True])
def test_an_unreachable_compositor_names_the_variables(tmp_path, runtime):
    environ = {"XDG_SESSION_TYPE": "wayland"} | ({"XDG_RUNTIME_DIR": str(tmp_path)} if runtime else {})
    with pytest.raises(TruehandError, match="XDG_RUNTIME_DIR") as raised:
        platforms.connect(environ)
    assert raised.value.code == "unavailable"
