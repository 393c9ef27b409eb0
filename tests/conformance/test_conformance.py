"""What every platform must do: the self-test's checks, and longer ones. A real window is the judge."""

import string
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

from tests.support.probes import Probe
from tests.support.waiting import until
from truehand.doctor.selftest import checks
from truehand.doctor.selftest.own_window import OwnWindow, find_pad
from truehand.errors import TruehandError
from truehand.geometry import Box, Point

HANZI = "".join(chr(0x4E00 + 7 * step) for step in range(200))


@pytest.mark.parametrize("name", checks.CHECKS)
def test_the_self_test_check(own_window, name):
    assert checks.CHECKS[name](own_window)


def test_the_scale_is_the_one_that_the_window_is_drawn_at(own_window):
    pad = own_window.pad()
    monitor = next(monitor for monitor in own_window.platform.screen.monitors() if monitor.box.contains(pad.center))
    assert pad.width == pytest.approx(400 * monitor.scale, abs=2)


def test_part_of_the_screen_is_captured_from_the_right_place(own_window):
    pad = own_window.pad()
    around = Box(pad.x - 13, pad.y - 7, pad.width + 30, pad.height + 20)
    assert find_pad(own_window.platform.screen.capture(around)) == pad.within(around)


def test_what_is_on_no_monitor_is_black(own_window):
    screen = own_window.platform.screen
    desktop = Box.around(monitor.box for monitor in screen.monitors())
    pixels = screen.capture(desktop.grown(10))
    assert pixels.shape == (desktop.height + 20, desktop.width + 20, 4)
    assert pixels.dtype == np.uint8
    assert not any(edge[..., :3].any() for edge in (pixels[:10], pixels[-10:], pixels[:, :10], pixels[:, -10:]))
    assert pixels[..., :3].any()


def test_threads_capture_at_once_and_own_their_pictures(own_window):
    pad = own_window.pad()
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(own_window.platform.screen.capture, [pad] * 8)
    first[:] = 0
    assert [find_pad(picture) for picture in others] == [pad.within(pad)] * 7


def test_the_screen_is_not_locked(platform):
    assert platform.screen.locked() is False


def test_the_pointer_is_where_it_was_put_or_is_not_told(own_window):
    point = own_window.pad().center
    own_window.platform.input.move(point)
    until(lambda: own_window.platform.input.pointer() in (point, None))


@pytest.mark.parametrize(
    "text",
    [string.digits + string.ascii_letters + string.punctuation + " ", "Привет Éé ñ ß 😀 a<b>c", HANZI, "aa  ßß\n\n"],
    ids=["ascii", "mixed scripts", "more characters than keys", "repeats"],
)
def test_text_arrives_exactly(own_window, text):
    assert checks.typing(own_window, text)


def test_no_text_is_lost_while_the_app_is_paused(own_window):
    app = psutil.Process(own_window.pid)
    own_window.clear()
    resume = threading.Timer(0.3, app.resume)
    app.suspend()
    resume.start()
    own_window.type(HANZI)
    resume.join()
    until(lambda: own_window.text == HANZI)


def test_caps_lock_neither_changes_text_nor_is_changed(own_window):
    if own_window.platform.system == "macos":
        pytest.skip("macOS lets no key event turn Caps Lock on")
    own_window.clear()
    own_window.press("capslock")
    try:
        own_window.type("MiXed 42 é")
        own_window.press("end")
        own_window.expect("Typing", lambda: own_window.text, "MiXed 42 é")
        assert until(lambda: [event for event in own_window.events("key") if event["key"] == "end"])[-1]["caps_lock"]
    finally:
        own_window.press("capslock")


def test_typing_leaves_the_clipboard_alone(own_window):
    own_window.platform.clipboard.write("kept")
    checks.typing(own_window, "é世" * 50)
    assert own_window.platform.clipboard.read() == "kept"


def test_delete_can_be_typed(own_window):
    checks.typing(own_window, "ab")
    own_window.press("left")
    own_window.platform.input.type("\x7fc", lambda: None)
    until(lambda: own_window.text == "ac")


def test_a_checkpoint_ends_typing_with_no_key_down(own_window):
    def stop_once_text_shows():
        if own_window.text:
            raise TruehandError("stopped", "Stopped.")

    own_window.clear()
    with pytest.raises(TruehandError, match="Stopped"):
        own_window.platform.input.type("AB" * 50_000, stop_once_text_shows)
    own_window.press("c")
    until(lambda: own_window.text.endswith("c"))
    assert ("AB" * 49_000).startswith(own_window.text[:-1])


def test_release_all_lets_go_of_keys_and_buttons(own_window):
    hand, pad = own_window.platform.input, own_window.pad()
    own_window.clear()
    own_window.forget()
    hand.move(Point(pad.x + 50, pad.y + 50))
    hand.button("left", True)
    hand.key("shift", True)
    hand.release_all()
    until(lambda: own_window.events("release"))
    own_window.press("a")
    own_window.expect("A key after the release", lambda: own_window.text, "a")


def test_a_long_text_crosses_the_clipboard_whole(platform):
    text = "ünï 世界\n" * 50_000
    platform.clipboard.write(text)
    assert platform.clipboard.read() == text


def test_a_minimized_window_is_listed_and_comes_back(own_window):
    windows, pad = own_window.platform.windows, own_window.pad()
    windows.minimize(own_window.window())
    until(lambda: own_window.window().minimized and not find_pad(own_window.platform.screen.capture(pad)))
    assert not own_window.window().active
    windows.focus(own_window.window())
    until(lambda: not own_window.window().minimized and own_window.focused)
    assert checks.windows(own_window)


def test_the_focused_window_is_listed_first_and_a_closed_one_goes(own_window):
    windows = own_window.platform.windows

    def order():
        return [window.pid for window in windows.list() if window.pid in (own_window.pid, other.pid)]

    with OwnWindow(own_window.platform, timeout=20) as other:
        for front, back in ((other, own_window), (own_window, other)):
            windows.focus(front.window())
            until(lambda front=front, back=back: front.focused and not back.focused)
            until(lambda front=front, back=back: order() == [front.pid, back.pid])
    until(lambda: order() == [own_window.pid])


def test_a_window_is_moved_maximized_restored_and_closed(platform):
    windows, monitor = platform.windows, platform.screen.monitors()[0]
    with Probe(platform, "gtk" if platform.system == "linux" else "tk") as probe:

        def has_caught_up():
            """Sway lets an app that draws late undo the next request, and one that waits for its next frame is idle."""
            width = probe.window.box.width / monitor.scale
            is_drawn = probe.kind == "tk" or any(abs(last - width) < 20 for last in probe.events("drawn_width")[-1:])
            return is_drawn and windows.wait_idle(probe.window, 1)

        windows.focus(probe.window)
        until(lambda: probe.window.active and windows.wait_idle(probe.window, 1))
        for logical in (Box(60, 80, 500, 400), Box(140, 60, 440, 360)):
            frame = Box(*(round(side * monitor.scale) for side in logical)).moved(monitor.box.x, monitor.box.y)
            windows.move(probe.window, frame)
            until(lambda frame=frame: probe.window.frame == frame)
            until(has_caught_up)
        assert not probe.window.maximized
        windows.maximize(probe.window)
        until(lambda: probe.window.maximized and probe.window.frame.area > 0.8 * monitor.box.area)
        until(has_caught_up)
        windows.restore(probe.window)
        until(lambda: not probe.window.maximized and probe.window.frame == frame)
        windows.close(probe.window)
        until(lambda: probe.process.poll() == 0)


def test_an_app_with_nothing_to_do_is_idle(own_window):
    assert own_window.platform.windows.wait_idle(own_window.window(), 20)


def test_an_unknown_app_is_not_found(platform):
    with pytest.raises(TruehandError) as raised:
        platform.apps.find("qzxv no such application")
    assert raised.value.code == "not_found"
