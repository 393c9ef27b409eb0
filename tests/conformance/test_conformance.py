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
from truehand.doctor.selftest.witness import Witness, find_pad
from truehand.errors import TruehandError
from truehand.geometry import Box, Point

HANZI = "".join(chr(0x4E00 + 7 * step) for step in range(200))


@pytest.mark.parametrize("name", checks.CHECKS)
def test_the_self_test_check(witness, name):
    assert checks.CHECKS[name](witness)


def test_the_scale_is_the_one_that_the_window_is_drawn_at(witness):
    pad = witness.pad()
    monitor = next(monitor for monitor in witness.platform.screen.monitors() if monitor.box.contains(pad.center))
    assert pad.width == pytest.approx(400 * monitor.scale, abs=2)


def test_part_of_the_screen_is_captured_from_the_right_place(witness):
    pad = witness.pad()
    around = Box(pad.x - 13, pad.y - 7, pad.width + 30, pad.height + 20)
    assert find_pad(witness.platform.screen.capture(around)) == pad.within(around)


def test_what_is_on_no_monitor_is_black(witness):
    screen = witness.platform.screen
    desktop = Box.around(monitor.box for monitor in screen.monitors())
    pixels = screen.capture(desktop.grown(10))
    assert pixels.shape == (desktop.height + 20, desktop.width + 20, 4)
    assert pixels.dtype == np.uint8
    assert not any(edge[..., :3].any() for edge in (pixels[:10], pixels[-10:], pixels[:, :10], pixels[:, -10:]))
    assert pixels[..., :3].any()


def test_threads_capture_at_once_and_own_their_pictures(witness):
    pad = witness.pad()
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(witness.platform.screen.capture, [pad] * 8)
    first[:] = 0
    assert [find_pad(picture) for picture in others] == [pad.within(pad)] * 7


def test_the_screen_is_not_locked(platform):
    assert platform.screen.locked() is False


def test_the_pointer_is_where_it_was_put_or_is_not_told(witness):
    point = witness.pad().center
    witness.platform.input.move(point)
    until(lambda: witness.platform.input.pointer() in (point, None))


@pytest.mark.parametrize(
    "text",
    [string.digits + string.ascii_letters + string.punctuation + " ", "Привет Éé ñ ß 😀 a<b>c", HANZI, "aa  ßß\n\n"],
    ids=["ascii", "mixed scripts", "more characters than keys", "repeats"],
)
def test_text_arrives_exactly(witness, text):
    assert checks.typing(witness, text)


def test_no_text_is_lost_while_the_app_is_paused(witness):
    app = psutil.Process(witness.pid)
    witness.clear()
    resume = threading.Timer(0.3, app.resume)
    app.suspend()
    resume.start()
    witness.type(HANZI)
    resume.join()
    until(lambda: witness.text == HANZI)


def test_caps_lock_neither_changes_text_nor_is_changed(witness):
    if witness.platform.system == "macos":
        pytest.skip("macOS lets no key event turn Caps Lock on")
    witness.clear()
    witness.press("capslock")
    try:
        witness.type("MiXed 42 é")
        witness.press("end")
        witness.expect("Typing", lambda: witness.text, "MiXed 42 é")
        assert until(lambda: [event for event in witness.events("key") if event["key"] == "end"])[-1]["caps_lock"]
    finally:
        witness.press("capslock")


def test_typing_leaves_the_clipboard_alone(witness):
    witness.platform.clipboard.write("kept")
    checks.typing(witness, "é世" * 50)
    assert witness.platform.clipboard.read() == "kept"


def test_a_checkpoint_ends_typing_with_no_key_down(witness):
    def stop_once_text_shows():
        if witness.text:
            raise TruehandError("stopped", "Stopped.")

    witness.clear()
    with pytest.raises(TruehandError, match="Stopped"):
        witness.platform.input.type("AB" * 50_000, stop_once_text_shows)
    witness.press("c")
    until(lambda: witness.text.endswith("c"))
    assert ("AB" * 49_000).startswith(witness.text[:-1])


def test_release_all_lets_go_of_keys_and_buttons(witness):
    hand, pad = witness.platform.input, witness.pad()
    witness.clear()
    witness.forget()
    hand.move(Point(pad.x + 50, pad.y + 50))
    hand.button("left", True)
    hand.key("shift", True)
    hand.release_all()
    until(lambda: witness.events("release"))
    witness.press("a")
    witness.expect("A key after the release", lambda: witness.text, "a")


def test_a_long_text_crosses_the_clipboard_whole(platform):
    text = "ünï 世界\n" * 50_000
    platform.clipboard.write(text)
    assert platform.clipboard.read() == text


def test_a_minimized_window_is_listed_and_comes_back(witness):
    windows, pad = witness.platform.windows, witness.pad()
    windows.minimize(witness.window())
    until(lambda: witness.window().minimized and not find_pad(witness.platform.screen.capture(pad)))
    assert not witness.window().active
    windows.focus(witness.window())
    until(lambda: not witness.window().minimized and witness.focused)
    assert checks.windows(witness)


def test_the_focused_window_is_listed_first_and_a_closed_one_goes(witness):
    windows = witness.platform.windows

    def order():
        return [window.pid for window in windows.list() if window.pid in (witness.pid, other.pid)]

    with Witness(witness.platform, patience=20) as other:
        for front, back in ((other, witness), (witness, other)):
            windows.focus(front.window())
            until(lambda front=front, back=back: front.focused and not back.focused)
            until(lambda front=front, back=back: order() == [front.pid, back.pid])
    until(lambda: order() == [witness.pid])


def test_a_window_is_moved_maximized_restored_and_closed(platform):
    windows, monitor = platform.windows, platform.screen.monitors()[0]
    with Probe(platform, "gtk" if platform.system == "linux" else "tk") as probe:
        windows.focus(probe.window)
        until(lambda: probe.window.active and windows.wait_idle(probe.window, 1))
        for logical in (Box(60, 80, 500, 400), Box(140, 60, 440, 360)):
            frame = Box(*(round(side * monitor.scale) for side in logical)).moved(monitor.box.x, monitor.box.y)
            windows.move(probe.window, frame)
            until(lambda frame=frame: probe.window.frame == frame)
        assert not probe.window.maximized
        windows.maximize(probe.window)
        until(lambda: probe.window.maximized and probe.window.frame.area > 0.8 * monitor.box.area)
        windows.restore(probe.window)
        until(lambda: not probe.window.maximized and probe.window.frame == frame)
        windows.close(probe.window)
        until(lambda: probe.process.poll() == 0)


def test_an_app_with_nothing_to_do_is_idle(witness):
    assert witness.platform.windows.wait_idle(witness.window(), 20)


def test_an_unknown_app_is_not_found(platform):
    with pytest.raises(TruehandError) as raised:
        platform.apps.find("qzxv no such application")
    assert raised.value.code == "not_found"
