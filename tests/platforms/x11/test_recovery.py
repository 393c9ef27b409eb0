"""What follows a killed process or a dead server. The X server is the judge."""

import contextlib
import os
import subprocess
import sys

import pytest

from tests.support.waiting import until
from truehand import platforms
from truehand.errors import TruehandError
from truehand.geometry import Box, Point
from truehand.platforms.x11.address import Address
from truehand.platforms.x11.link import Link

# Each stops in mid-action, says so, and waits to be killed.
VICTIM = """
import itertools, sys
from truehand import platforms
from truehand.geometry import Point

def halt():
    print(flush=True)
    sys.stdin.read()

send, calls = platforms.connect().input, itertools.count()
"""
CHINESE = "send.type(''.join(map(chr, range(0x4E00, 0x5000))), lambda: next(calls) < 6 or halt())"
CTRL_DRAG = "send.move(Point(5, 5)); send.key('ctrl', True); send.button('left', True); halt()"
LATIN_CHORD = "send.key('shift', True); send.key('s', True); halt()"


@contextlib.contextmanager
def halted(platform, server, action):
    command = [sys.executable, "-c", VICTIM + action]
    with subprocess.Popen(command, env=platform.environ, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as victim:
        try:
            assert victim.stdout.readline()
            yield
        finally:
            victim.kill()
    with server.use() as x:
        until(lambda: not x.core.GetSelectionOwner(x.atom("_TRUEHAND_INPUT")).reply().owner)


def press(platform, key):
    for down in (True, False):
        platform.input.key(key, down)


@pytest.fixture
def state(server, run):
    def state():
        with server.use() as x:
            down, mask = any(x.core.QueryKeymap().reply().keys), x.core.QueryPointer(x.root).reply().mask
        return run("xmodmap", "-pke"), down, mask

    yield state
    run("setxkbmap", "-layout", "us")


@pytest.mark.parametrize(("layout", "action"), [("us", CHINESE), ("us", CTRL_DRAG), ("ru", LATIN_CHORD)])
def test_the_next_start_undoes_what_a_killed_process_left(platform, server, probe, run, state, layout, action):
    app = probe("gtk")
    run("setxkbmap", "-layout", layout)
    press(platform, "capslock")
    before = state()
    with halted(platform, server, action):
        left = state()
        platforms.connect(platform.environ).close()
        assert state() == left != before, "a living process keeps what it holds"
    platforms.connect(platform.environ).close()
    assert state() == before
    press(platform, "capslock")
    platform.input.type("世界 ok", lambda: None)
    until(lambda: app.text().endswith("世界 ok"))


def test_a_running_process_undoes_it_before_its_own_input(platform, server, probe, state):
    app = probe("gtk")
    with halted(platform, server, CTRL_DRAG):
        pass
    platform.input.move(app.window.box.center)
    platform.input.type("plain", lambda: None)
    until(lambda: app.text() == "plain")
    assert state()[1:] == (False, 0)


def test_a_layout_chosen_after_the_kill_is_left_alone(platform, server, probe, run, state):
    probe("gtk")
    run("setxkbmap", "-layout", "ru")
    with halted(platform, server, LATIN_CHORD):
        run("setxkbmap", "-layout", "gr")
        keymap = state()[0]
    platforms.connect(platform.environ).close()
    assert state() == (keymap, False, 0)


@contextlib.contextmanager
def xvfb(display):
    command = ["Xvfb", display, "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "320x240x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            assert process.stdout.readline()
            yield
        finally:
            process.terminate()


def test_a_server_that_takes_the_number_of_a_dead_one_is_never_used(tmp_path):
    # Far above the numbers that virtual desktops take.
    environ = {"DISPLAY": f":{1000 + os.getpid() % 9000}", "PATH": os.environ["PATH"]}
    with contextlib.ExitStack() as cleanup:
        with xvfb(environ["DISPLAY"]):
            platform = cleanup.enter_context(contextlib.closing(platforms.connect(environ)))
            platform.windows.list()
        cleanup.enter_context(xvfb(environ["DISPLAY"]))
        for call in 2 * [
            platform.screen.monitors,
            platform.windows.list,
            platform.clipboard.read,
            lambda: platform.screen.capture(Box(0, 0, 9, 9)),
            lambda: platform.input.move(Point(3, 3)),
            lambda: platform.input.key("ctrl", True),
            lambda: platform.input.type("text", lambda: None),
            lambda: platform.apps.launch(["true"]),
        ]:
            with pytest.raises(TruehandError, match="has gone") as refusal:
                call()
            assert refusal.value.code == "unavailable"
        with contextlib.closing(Link(Address.of(environ))) as link, link.use() as x:
            pointer = x.core.QueryPointer(x.root).reply()
        assert (pointer.root_x, pointer.root_y, pointer.mask) == (160, 120, 0)
