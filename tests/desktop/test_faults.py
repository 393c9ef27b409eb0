"""Things die in mid-action. The action ends with a code, and the tools work again wherever the desktop is left."""

import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.support.desktops import Bench
from tests.support.forms import Form
from tests.support.pages import Pages
from tests.support.waiting import alive, until
from truehand import Desktop
from truehand.desktop import pointer
from truehand.desktop.dragging import drag
from truehand.desktop.screen_driver import ScreenDriver
from truehand.geometry import Point

LONG_TEXT = "the quick brown fox " * 5000
DEADLINE = 52
"""A server's limit for one call."""


@pytest.fixture
def pool():
    with ThreadPoolExecutor() as pool:
        yield pool


@pytest.fixture
def own():
    """A desktop that may be ruined."""
    with Desktop.virtual() as desktop:
        yield Bench(desktop)


def start_typing(bench, form, pool):
    typing = pool.submit(bench.attempt, "smart_type", target="Name", text=LONG_TEXT)
    until(lambda: "the quick" in form.log.read_text())
    return typing


def start_dragging(bench, form, pool):
    start = Point(form.window.box.x + 200, form.window.box.bottom - 20)
    places = [pointer.at_point(bench.session, point) for point in (start, Point(start.x + 100, start.y))]
    dragging = pool.submit(drag, bench.session, *places, pointer.Press(), 40)
    until(lambda: "ButtonPress" in form.log.read_text())
    return dragging


def part_of(bench, *words):
    """Of this desktop alone: its processes carry its runtime folder."""
    runtime = bench.platform.environ["XDG_RUNTIME_DIR"]
    (process,) = (
        each
        for each in psutil.process_iter(["cmdline", "environ"])
        if (each.info["environ"] or {}).get("XDG_RUNTIME_DIR") == runtime
        and all(word in " ".join(each.info["cmdline"] or ()) for word in words)
    )
    return process


def shrink_screen(bench):
    for arguments in (
        "--newmode small 1 1024 1024 1024 1024 768 768 768 768",
        "--addmode screen small",
        "--output screen --mode small",
    ):
        subprocess.run(["xrandr", *arguments.split()], env=bench.platform.environ, check=True)


def assert_works(bench, form):
    bench.desktop.focus(form.window.title)
    bench.call("smart_click", target="Apply")
    assert form.events("pressed")[-1:] == ["Apply"]


def test_the_app_dies_under_typing(bench, tmp_path, pool):
    other = Form(bench, tmp_path, "tk", title="Other")
    bench.desktop.click("Name")
    form = Form(bench, tmp_path, "gtk")
    typing = start_typing(bench, form, pool)
    os.kill(form.window.pid, signal.SIGKILL)
    assert typing.result(DEADLINE).code == "focus_lost"
    assert other.text("Name") == ""
    assert_works(bench, other)


def test_the_app_dies_under_a_drag(bench, tmp_path, pool):
    other = Form(bench, tmp_path, "gtk", title="Other")
    form = Form(bench, tmp_path, "tk")
    dragging = start_dragging(bench, form, pool)
    os.kill(form.window.pid, signal.SIGKILL)
    assert dragging.exception(DEADLINE).code == "stale"
    assert other.events("pressed") == []
    assert_works(bench, other)


def test_the_browser_dies_under_a_click(own, pool):
    with Pages() as pages:
        own.call("navigate_browser", url=pages.add("<button onclick=\"tell('in'); for (;;);\">Spin</button>"))
        pid = own.windows()[0].pid
        clicking = pool.submit(own.attempt, "cdp_click", text="Spin")
        until(lambda: pages.told)
        os.kill(pid, signal.SIGKILL)
        assert clicking.result(DEADLINE).code == "unavailable"
        own.call("navigate_browser", url=pages.add("<button onclick=\"tell('again')\">Go</button>"))
        own.call("cdp_click", text="Go")
        assert pages.told == ["in", "again"]


def test_the_accessibility_bus_dies_under_typing(own, tmp_path, monkeypatch):
    form, text, send = Form(own, tmp_path, "gtk"), LONG_TEXT[:200], ScreenDriver.send_text

    def send_and_kill(*args):
        """Between two words: GTK itself aborts if a key comes before the bus's launcher has seen the bus die."""
        send(*args)
        monkeypatch.undo()
        assert form.text("Name") == "the"
        launcher = part_of(own, "at-spi-bus-launcher")
        part_of(own, "dbus-daemon", "accessibility.conf").kill()
        until(lambda: not alive(launcher))

    monkeypatch.setattr(ScreenDriver, "send_text", send_and_kill)
    # The keys do not need the bus, but the text can no longer be read back through it.
    assert own.call("smart_type", target="Name", text=text).data["outcome"] in ("changed", "confirmed")
    assert form.text("Name") == text
    assert_works(own, form)
    Form(own, tmp_path, "gtk", title="Later")
    assert own.desktop.find("Send me news").source == "accessibility"


def test_the_x_server_dies_under_typing(own, tmp_path, pool):
    typing = start_typing(own, Form(own, tmp_path, "gtk"), pool)
    part_of(own, "Xvfb").kill()
    assert typing.result(DEADLINE).code == "unavailable"
    assert {own.attempt(tool).code for tool in ("desktop_screenshot", "read_screen", "get_windows")} == {"unavailable"}


def test_the_resolution_changes_under_a_drag(own, tmp_path, pool):
    form = Form(own, tmp_path, "tk")
    own.call("desktop_screenshot")
    dragging = start_dragging(own, form, pool)
    shrink_screen(own)
    assert dragging.exception(DEADLINE).code == "stale"
    assert own.attempt("mouse_click", x=500, y=400).code == "stale"
    assert [event[0] for event in form.events("pointer")] == ["ButtonPress", "ButtonRelease"]
    assert own.call("desktop_screenshot").image.width == 1024
    own.desktop.click(own.desktop.find("Apply").center)
    assert form.events("pressed") == ["Apply"]


def test_a_locked_screen_is_neither_shown_nor_operated(bench, gtk_form, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(bench.platform.screen, "locked", lambda: True)
        calls = {
            "desktop_screenshot": {},
            "read_screen": {},
            "mouse_click": {"x": 9, "y": 9},
            "key_press": {"key": "a"},
        }
        for tool, args in calls.items():
            result = bench.attempt(tool, **args)
            assert (result.code, "locked" in result.text) == ("unavailable", True)
    assert gtk_form.events("key") == []
