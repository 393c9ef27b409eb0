"""Programs that are frozen or have no tree, and a bus that is missing or dies."""

import asyncio
import contextlib
import os
import signal
import subprocess

import pytest
from dbus_fast import Variant

from tests.support.waiting import until
from truehand.errors import TruehandError
from truehand.geometry import Box
from truehand.platforms.atspi import AtSpi, session
from truehand.platforms.base import Tree, Window
from truehand.platforms.dbus import DAEMON, PROPERTIES, Connection, session_address
from truehand.threads import LoopThread

LAUNCHER = "org.a11y.Bus", "/org/a11y/bus"


def call(address, *arguments):
    async def work():
        return await (await Connection.open(address)).call(*arguments)

    with contextlib.closing(LoopThread("test")) as thread:
        return thread.run(work(), 20)[:1]


def status(desk, member, signature, *arguments):
    body = ["org.a11y.Status", *arguments]
    return call(session_address(desk.platform.environ), *LAUNCHER, PROPERTIES, member, signature, body)


def test_a_frozen_app_is_named_and_waited_for_once(desk, monkeypatch):
    with desk.form(3) as frozen, desk.run("galculator") as calculator:
        save = frozen.find("button", "Save")
        calculator.find("button", "7")
        windows, name = frozen.windows() + calculator.windows(), frozen.window().app
        os.kill(frozen.pid, signal.SIGSTOP)

        def read_both():
            tree = desk.atspi.read(windows)
            return len(tree.notes) == 1 and "7" in [node.name for node in tree.nodes] and tree

        (note,) = until(read_both).notes
        assert note.startswith(name) and "not responding" in note

        waits, wait = [], asyncio.wait
        monkeypatch.setattr(
            session.asyncio, "wait", lambda *a, timeout: waits.append(timeout) or wait(*a, timeout=timeout)
        )
        with pytest.raises(TruehandError, match="not responding"):
            desk.atspi.perform(save, "click")
        assert max(waits) < 0.1

        os.kill(frozen.pid, signal.SIGCONT)
        assert frozen.find("button", "Save").handle == save.handle


def test_the_screen_reader_is_never_switched_on(desk):
    with desk.form(3) as form:
        form.find("button", "Save")
    (found,) = status(desk, "GetAll", "s")
    assert (found["IsEnabled"].value, found["ScreenReaderEnabled"].value) == (True, False)


@pytest.fixture
def cold(desk):
    """A desktop on which nothing has asked for accessibility."""
    status(desk, "Set", "ssv", "IsEnabled", Variant("b", False))
    subprocess.run(["xprop", "-root", "-remove", "AT_SPI_BUS"], env=desk.platform.environ, check=True)
    yield desk
    desk.atspi.enable()


def test_chromium_without_its_flag_gets_the_remedy(cold):
    with cold.chromium(accessible=False) as browser:
        until(lambda: "--force-renderer-accessibility" in str(browser.read().notes))


def test_a_cold_qt_app_gets_the_remedy(cold):
    with cold.run("featherpad", "--standalone", accessible=False) as editor:
        until(lambda: "QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1" in str(editor.read().notes))
        assert not editor.read().nodes


def test_a_window_that_can_have_no_tree_is_ordinary(desk):
    with desk.run("/usr/bin/python3", "-c", "import tkinter; tkinter.Tk().mainloop()") as tk:
        until(lambda: tk.read() == Tree())
        assert desk.atspi.menus(tk.window()) == desk.atspi.offscreen(tk.window()) == []


def test_reading_goes_on_after_the_bus_is_killed(desk):
    with desk.form(3) as form:
        form.find("button", "Save")
    (address,) = call(session_address(desk.platform.environ), *LAUNCHER, "org.a11y.Bus", "GetAddress")
    (daemon,) = call(address, *DAEMON, "GetConnectionUnixProcessID", "s", [DAEMON[0]])
    os.kill(daemon, signal.SIGKILL)
    until(lambda: not desk.atspi.read([]).notes)
    with desk.form(3) as form:
        desk.atspi.perform(form.find("button", "Save"), "click")
        form.logged("clicked Save")


@pytest.mark.parametrize("address", [None, "nonsense", "unix:path={folder}/absent"])
def test_without_a_bus_a_read_gives_the_remedy(tmp_path, address):
    box = Box(0, 0, 10, 10)
    window = Window(id=1, title="", app="", pid=1, box=box, frame=box)
    environ = {"DBUS_SESSION_BUS_ADDRESS": address.format(folder=tmp_path)} if address else {}
    with contextlib.closing(AtSpi(environ)) as atspi:
        atspi.enable()
        tree = atspi.read([window])
        assert not tree.nodes and "at-spi2-core" in tree.notes[0]
        with pytest.raises(TruehandError) as refusal:
            atspi.menus(window)
        assert refusal.value.code == "unavailable"


def test_thousands_of_calls_can_be_in_flight(desk):
    async def work():
        connection = await Connection.open(session_address(desk.platform.environ))
        return await asyncio.gather(*[connection.send(*DAEMON, "GetId") for _ in range(3000)])

    with contextlib.closing(LoopThread("test")) as thread:
        assert not [reply for reply in thread.run(work(), 60) if reply.error_name]
