import contextlib
import itertools
import os
import signal
import subprocess
import threading

import pytest

from tests.support.waiting import until
from truehand.errors import TruehandError
from truehand.keys import NAMED_KEYS
from truehand.platforms.x11.keymap import keysym_of

ASCII = "".join(map(chr, range(32, 127)))
MIXED = f"Привет Éé ñ ß 😀 a<b>c {ASCII}\nend"
CJK = "".join(chr(0x4E00 + 7 * index) for index in range(200))
APPS = ["gtk", "tk", "chromium", "xterm"]


def carry_on():
    pass


def press(platform, *keys):
    for key in keys:
        platform.input.key(key, True)
    for key in reversed(keys):
        platform.input.key(key, False)


def expect(read, wanted):
    with contextlib.suppress(AssertionError):
        until(lambda: read() == wanted)
    assert read() == wanted


class Keyboard:
    def __init__(self, server, run):
        self._server = server
        self._run = run

    def use(self, layout, group=0):
        self._run("setxkbmap", "-layout", layout)
        with self._server.use() as x:
            x.extension("xkb").UseExtension(1, 0).reply()
            x.extension("xkb").LatchLockState(0x100, 2, 0, True, group, 0, False, 0)
            x.sync()

    def state(self):
        """The keymap, then the group, the locked modifiers and the keys that are down."""
        with self._server.use() as x:
            x.extension("xkb").UseExtension(1, 0).reply()
            state = x.extension("xkb").GetState(0x100).reply()
            down = any(x.core.QueryKeymap().reply().keys)
        return self._run("xmodmap", "-pke"), state.group, state.lockedMods, down


@pytest.fixture
def keyboard(server, run):
    keyboard = Keyboard(server, run)
    yield keyboard
    keyboard.use("us")


@pytest.mark.parametrize("kind", APPS)
@pytest.mark.parametrize(("layout", "group"), [("us", 0), ("de", 0), ("fr", 0), ("us,ru", 1)])
def test_text_is_exact_under_a_layout_chosen_while_running(platform, probe, keyboard, kind, layout, group):
    app = probe(kind)
    keyboard.use(layout, group)
    before = keyboard.state()
    platform.input.type(MIXED, carry_on)
    expect(app.text, MIXED)
    assert keyboard.state() == before
    assert before[1] == group


@pytest.mark.parametrize("kind", APPS)
def test_caps_lock_changes_nothing_and_stays_on(platform, probe, keyboard, kind):
    app = probe(kind)
    press(platform, "capslock")
    platform.input.type("MiXed 42 é", carry_on)
    press(platform, "a")
    expect(app.text, "MiXed 42 éa")
    assert keyboard.state()[2] == 2


@pytest.mark.parametrize("kind", APPS)
def test_nothing_is_lost_when_the_app_pauses_midway(platform, probe, keyboard, kind):
    app = probe(kind)
    before = keyboard.state()
    resume = threading.Timer(0.3, os.kill, (app.process.pid, signal.SIGCONT))
    calls = itertools.count()

    def pause_midway():
        if next(calls) == 3:
            os.kill(app.process.pid, signal.SIGSTOP)
            resume.start()

    platform.input.type(CJK, pause_midway)
    assert resume.ident
    expect(app.text, CJK)
    assert keyboard.state() == before


def test_a_stop_ends_typing_and_restores_the_keyboard(platform, probe, keyboard):
    app = probe("gtk")
    press(platform, "capslock")
    before = keyboard.state()

    def stop_once_begun():
        if app.text():
            raise TruehandError("stopped", "Stopped.")

    with pytest.raises(TruehandError, match="Stopped"):
        platform.input.type(CJK * 50, stop_once_begun)
    assert keyboard.state() == before
    assert platform.windows.wait_idle(app.window, 20)
    assert (CJK * 49).startswith(app.text())


def test_a_stop_is_heard_while_the_app_is_frozen(platform, probe, keyboard):
    app = probe("gtk")
    before = keyboard.state()
    calls = iter(range(10))
    with app.frozen(), pytest.raises(StopIteration):
        platform.input.type(CJK, lambda: next(calls))
    assert keyboard.state() == before


def test_a_picture_on_the_clipboard_outlasts_a_long_text(platform, probe, run, tmp_path):
    app = probe("gtk")
    picture = tmp_path / "picture.png"
    picture.write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    xclip = ["xclip", "-selection", "clipboard", "-t", "image/png"]
    subprocess.run([*xclip, picture], env=platform.environ, check=True, stderr=subprocess.DEVNULL)
    text = "A long line, déjà vu.\tAnd more.\n" * 40
    platform.input.type(text, carry_on)
    expect(app.text, text)
    assert run(*xclip, "-o") == picture.read_bytes()
    assert platform.clipboard.read() is None


@pytest.mark.parametrize("kind", ["gtk", "tk", "chromium"])
@pytest.mark.parametrize(("layout", "group"), [("us", 0), ("ru", 0), ("us,ru", 1)])
def test_chords_work_under_any_layout(platform, probe, keyboard, kind, layout, group):
    app = probe(kind)
    keyboard.use(layout, group)
    before = keyboard.state()
    for key in "s+?":
        press(platform, "ctrl", key)
    expect(lambda: app.events("chord"), ["ctrl+s", "ctrl++", "ctrl+?"])
    assert keyboard.state() == before


def test_named_keys_arrive(platform, probe):
    app = probe("gtk")
    wanted = {"f5": "F5", "f20": "F20", "pagedown": "Page_Down", "delete": "Delete", "super": "Super_L", "menu": "Menu"}
    for key in (*wanted, "enter", "space", "é"):
        press(platform, key)
    expect(app.text, "\n é")
    assert [name.replace("Next", "Page_Down") for name in app.events("key")] == list(wanted.values())


def test_every_named_key_has_a_keysym_of_its_own():
    assert len({keysym_of(key) for key in NAMED_KEYS}) == len(NAMED_KEYS)


def test_a_control_character_is_refused_before_any_key(platform, probe):
    app = probe("gtk")
    with pytest.raises(TruehandError, match=r"U\+0008") as refusal:
        platform.input.type("kept\b", carry_on)
    assert refusal.value.code == "bad_arguments"
    platform.input.type("one\r\ntwo", carry_on)
    expect(app.text, "one\ntwo")


def test_keys_are_let_go_from_another_thread(platform, probe, keyboard):
    probe("gtk")
    platform.input.key("ctrl", True)
    platform.input.key("?", True)
    assert keyboard.state()[3]
    thread = threading.Thread(target=platform.input.release_all)
    thread.start()
    thread.join()
    assert not keyboard.state()[3]


def test_keys_are_let_go_from_a_signal_handler_in_the_midst_of_typing(platform, probe, keyboard):
    probe("gtk")
    before = keyboard.state()

    def on_signal(*_):
        platform.input.release_all()
        raise SystemExit

    previous = signal.signal(signal.SIGVTALRM, on_signal)
    try:
        for microseconds in range(1000, 9000, 1000):
            with pytest.raises(SystemExit):
                # It repeats, since an exception raised inside a finaliser is lost.
                signal.setitimer(signal.ITIMER_VIRTUAL, microseconds / 1e6, 0.5)
                platform.input.type("ABC é" * 10_000, carry_on)
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            assert keyboard.state() == before
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def test_a_qt_app_gets_exact_text_and_is_then_idle(platform, tmp_path):
    file = tmp_path / "note.txt"
    file.touch()
    editor = platform.apps.launch(["featherpad", "--standalone", str(file)])
    window = until(
        lambda: next((each for each in platform.windows.list() if each.active and file.name in each.title), None)
    )
    assert platform.windows.wait_idle(window, 20)
    platform.input.type(f"Héllo 😀 {CJK}", carry_on)
    press(platform, "ctrl", "s")
    expect(lambda: file.read_text(encoding="utf-8").strip(), f"Héllo 😀 {CJK}")
    editor.terminate()
