"""What a look asks of the app, counted in calls, and what listening keeps."""

import os
import signal
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.support.probes import SYSTEM_PYTHON
from tests.support.waiting import until
from truehand.geometry import Box
from truehand.platforms.atspi import events
from truehand.platforms.dbus import Connection
from truehand.platforms.dbus_peer import Peer
from truehand.sight import frames, live
from truehand.sight.frames import LiveFrame
from truehand.sight.reader import Sight

SCREEN = Box(0, 0, 1280, 800)


@pytest.fixture
def calls(monkeypatch):
    """The member of each D-Bus call, and the connection that it went by."""
    made = []

    def counting(send):
        def counted(connection, destination, path, interface, member, *rest):
            made.append((member, connection))
            return send(connection, destination, path, interface, member, *rest)

        return counted

    for kind in (Connection, Peer):
        monkeypatch.setattr(kind, "send", counting(kind.send))
    return made


def names(sight):
    return {node.name for node in sight.look().nodes}


def test_a_look_costs_by_what_changed(bench, gtk_form, calls):
    sight = Sight(bench.platform, lambda _: False)

    def cost(of):
        calls.clear()
        return of() and len(calls)

    until(lambda: "Apply" in names(sight))
    whole = cost(lambda: bench.platform.accessibility.read([gtk_form.window]))
    until(lambda: cost(sight.look) < whole / 8)
    gtk_form.order("remove_apply")
    until(lambda: "Apply" not in names(sight))
    assert "GetAll" in dict(calls)
    until(lambda: cost(sight.look) < whole / 8)


@pytest.mark.parametrize(("limit", "value"), [("IDLE_SECONDS", 0.05), ("MOST_EVENTS", 3)])
def test_listening_ends_when_nobody_looks_and_nothing_is_missed(bench, calls, monkeypatch, limit, value):
    window = bench.launch(SYSTEM_PYTHON, Path(__file__).with_name("restless_form.py"))
    sight = Sight(bench.platform, lambda _: False)
    until(lambda: "Urgent" in names(sight))
    listening = dict(calls)["RegisterEvent"]
    monkeypatch.setattr(events, limit, value)
    sight.look()

    def has_ended():
        os.kill(window.pid, signal.SIGUSR1)
        return not listening.connected

    until(has_ended)
    monkeypatch.undo()
    until(lambda: bench.platform.windows.wait_idle(window, 1))
    scene = sight.look()
    until(lambda: sight.trees.read(scene, [window]) == bench.platform.accessibility.read([window]))


def test_with_no_events_a_tree_holds_until_pixels_change(bench, gtk_form, monkeypatch):
    monkeypatch.setattr(live, "_LAG_SECONDS", 0.1)
    monkeypatch.setattr(live, "_OLDEST_SECONDS", 600)
    reads = []

    def read(windows):
        reads.append(windows)
        return bench.platform.accessibility.read(windows)

    sight = Sight(replace(bench.platform, accessibility=SimpleNamespace(read=read), damage=None), lambda _: False)
    until(lambda: reads.clear() or ("Apply" in names(sight) and not reads))
    gtk_form.order("remove_apply")
    until(lambda: "Apply" not in names(sight))


def test_only_what_was_drawn_is_captured(bench, gtk_form, monkeypatch):
    monkeypatch.setattr(frames, "_CHECK_SECONDS", 600)
    picture = LiveFrame(bench.platform, SCREEN)
    gtk_form.order("remove_apply")
    areas = until(lambda: [patch.area for patch in picture.update(SCREEN)])
    assert all(gtk_form.window.frame.encloses(area) for area in areas)
    until(lambda: not picture.changes() and (picture.frame.pixels == bench.platform.screen.capture(SCREEN)).all())


def test_drawing_that_is_not_reported_is_found_and_ends_the_trust(bench, gtk_form):
    doubts = []
    silent = SimpleNamespace(since=lambda mark: (0, []), distrust=lambda: doubts.append(True))
    picture = LiveFrame(replace(bench.platform, damage=silent), SCREEN)
    gtk_form.order("remove_apply")
    until(picture.changes)
    assert doubts


def test_a_target_that_changed_unseen_is_judged_as_it_is_now(bench, gtk_form, monkeypatch):
    x, y = bench.desktop.find("Apply").center
    with monkeypatch.context() as blind:
        blind.setattr(events.Listener, "_on_signal", lambda *_: None)
        sight = Sight(bench.platform, lambda _: False)
        blind.setattr(bench.session.sight, "trees", sight.trees)
        until(lambda: "Apply" in names(bench.session.sight))
        gtk_form.order("rename_apply", "Delete account")
        assert "Apply" in names(bench.session.sight)
        assert bench.attempt("mouse_click", x=x, y=y).code == "needs_approval"
    assert gtk_form.events("pressed") == []
