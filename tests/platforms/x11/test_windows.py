import contextlib
import struct
from pathlib import Path

import psutil

from tests.support.probes import Probe
from tests.support.waiting import until
from truehand import platforms
from truehand.geometry import Box
from truehand.platforms.x11 import link


def chord(platform, *keys):
    for key in keys:
        platform.input.key(key, True)
    platform.input.release_all()


def of_kind(platform, kind):
    return next((window for window in platform.windows.list() if window.kind == kind), None)


def test_an_empty_desktop_shows_none_of_the_window_managers_own_windows(platform):
    assert platform.windows.list() == []


def test_windows_come_topmost_first_with_their_processes(platform, probe):
    gtk, tk = probe("gtk"), probe("tk")
    for top, below in ((tk, gtk), (gtk, tk)):
        top.start_afresh()
        listed = [(window.title, window.pid, window.active) for window in platform.windows.list()]
        assert listed == [(top.title, top.process.pid, True), (below.title, below.process.pid, False)]
    assert gtk.window.app.startswith("python")
    assert gtk.window.box[2:] == (400, 300)
    assert gtk.window.frame.encloses(gtk.window.box)
    assert gtk.window.frame.y < gtk.window.box.y


def test_a_minimized_window_is_restored_by_focus(platform, probe):
    app = probe("tk")
    platform.windows.minimize(app.window)
    until(lambda: app.window.minimized and not app.window.active)
    platform.windows.focus(app.window)
    until(lambda: app.window.active and not app.window.minimized)


def test_shadows_are_left_out_of_the_box(platform, probe, server):
    app = probe("tk")
    box = app.window.box
    with server.use() as x:
        x.set_property(
            app.window.id, x.atom("_GTK_FRAME_EXTENTS"), x.atom("CARDINAL"), struct.pack("4I", 1, 2, 3, 4), 32
        )
        x.sync()
    assert app.window.box == Box(box.x + 1, box.y + 3, box.width - 3, box.height - 7)


def test_a_menu_is_listed_on_top_while_it_is_open(platform, probe):
    app = probe("gtk")
    chord(platform, "ctrl", "m")
    menu = until(lambda: of_kind(platform, "popup"))
    assert [window.kind for window in platform.windows.list()[:2]] == ["popup", "normal"]
    assert (menu.pid, menu.parent) == (app.process.pid, app.window.id)
    chord(platform, "escape")
    until(lambda: not of_kind(platform, "popup"))


def test_a_tooltip_is_told_from_a_menu(platform, probe):
    app = probe("gtk")
    platform.input.move(app.window.box.center)
    platform.input.move(app.window.box.moved(3, 3).center)
    assert until(lambda: of_kind(platform, "tooltip")).pid == app.process.pid
    platform.input.move(Box(0, 0, 2, 2).center)
    until(lambda: not of_kind(platform, "tooltip"))


def test_a_modal_dialog_names_its_parent_and_is_idle_once_gone(platform, probe):
    app = probe("gtk")
    chord(platform, "ctrl", "d")
    dialog = until(lambda: (found := of_kind(platform, "dialog")) and found.active and found)
    assert (dialog.modal, dialog.parent) == (True, app.window.id)
    chord(platform, "escape")
    until(lambda: not of_kind(platform, "dialog"))
    assert platform.windows.wait_idle(dialog, 20)


def test_an_idle_app_has_handled_the_keys_sent(platform, probe):
    app = probe("gtk")
    for count in range(1, 6):
        platform.input.type("x" * 20, lambda: None)
        assert platform.windows.wait_idle(app.window, 20)
        assert app.text() == "x" * 20 * count


def test_a_frozen_app_is_not_idle_whether_or_not_it_takes_pings(platform, probe):
    for app in (probe("gtk"), probe("xterm")):
        with app.frozen():
            assert not platform.windows.wait_idle(app.window, 0.1)
        assert platform.windows.wait_idle(app.window, 20)


def test_a_spinner_is_idle_but_work_on_a_thread_is_not(platform):
    with Probe(platform, "gtk", "--spinner") as app:
        app.start_afresh()
        assert platform.windows.wait_idle(app.window, 20)
        chord(platform, "ctrl", "w")
        until(lambda: app.events("working"))
        assert not platform.windows.wait_idle(app.window, 0.2)
        Path(f"{app.log}.stop").touch()
        assert platform.windows.wait_idle(app.window, 20)


def test_a_terminal_is_busy_while_its_command_works(platform, tmp_path):
    script = 'touch "$0/began"; until [ -e "$0/stop" ]; do :; done; read line'
    terminal = platform.apps.launch(["xterm", "-e", "sh", "-c", script, str(tmp_path)])
    window = until(lambda: next((each for each in platform.windows.list() if each.pid == terminal.pid), None))
    until((tmp_path / "began").exists)
    assert not platform.windows.wait_idle(window, 0.2)
    (tmp_path / "stop").touch()
    assert platform.windows.wait_idle(window, 20)
    terminal.terminate()


def test_the_list_is_still_true_after_an_unused_connection_was_dropped(platform, probe, monkeypatch):
    app = probe("tk")
    with monkeypatch.context() as patch:
        patch.setattr(link, "_UNUSED_TICKS", 0)
        until(lambda: platform.windows._link._connection is None)
    app.start_afresh()
    platform.windows.minimize(app.window)
    until(lambda: app.window.minimized)


def test_windows_are_listed_and_focused_after_the_window_manager_has_died():
    before = set(psutil.Process().children())
    with contextlib.closing(platforms.start_virtual(640, 480)) as platform:
        (openbox,) = (child for child in set(psutil.Process().children()) - before if child.name() == "openbox")
        openbox.kill()
        openbox.wait(20)
        with Probe(platform, "gtk") as app:
            assert app.start_afresh().window.active
