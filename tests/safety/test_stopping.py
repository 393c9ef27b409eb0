"""However a stop comes, it ends the input and leaves no key or button down."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.desktops import Bench
from tests.support.forms import Form
from tests.support.servers import on_desktop, truehand
from tests.support.waiting import until
from truehand import Desktop
from truehand.agent.loop import Options, Run
from truehand.desktop import pointer
from truehand.desktop.dragging import drag
from truehand.geometry import Point

LONG_TEXT = "THE QUICK BROWN FOX " * 5000


def person_moves_pointer(bench, x, y):
    subprocess.run(["xdotool", "mousemove", "--sync", str(x), str(y)], env=bench.platform.environ, check=True)


def nothing_is_held(bench, form):
    """Asked of the X server and of the app: a fresh click arrives with no modifier and no other button."""
    before = len(form.events("pointer"))
    x, y = form.window.box.right - 30, form.window.box.bottom - 20
    subprocess.run(["xdotool", "mousemove", str(x), str(y), "click", "2"], env=bench.platform.environ, check=True)
    press = until(lambda: form.events("pointer")[before:])[0]
    kinds = [event[0] for event in form.events("pointer")[:before]]
    return press == ["ButtonPress", 2, x, y, 0] and kinds.count("ButtonPress") == kinds.count("ButtonRelease")


def test_a_stop_ends_a_long_text(bench, tk_form):
    bench.desktop.click("Name")
    with ThreadPoolExecutor() as pool:
        typing = pool.submit(bench.attempt, "type_text", text=LONG_TEXT)
        until(lambda: "THE" in tk_form.log.read_text())
        bench.session.stop.set()
        assert typing.result().code == "stopped"
    assert 0 < len(tk_form.text("Name")) < len(LONG_TEXT)
    assert nothing_is_held(bench, tk_form)


def test_a_stop_ends_a_drag_and_lets_go(bench, tk_form):
    start = Point(tk_form.window.box.x + 200, tk_form.window.box.bottom - 20)
    places = [pointer.at_point(bench.session, point) for point in (start, Point(start.x + 100, start.y))]
    with ThreadPoolExecutor() as pool:
        dragging = pool.submit(drag, bench.session, *places, pointer.Press(modifiers=("ctrl", "shift")), 60)
        until(lambda: tk_form.events("pointer"))
        bench.session.stop.set()
        assert dragging.exception().code == "stopped"
    assert nothing_is_held(bench, tk_form)


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT])
@pytest.mark.parametrize(
    "action",
    ["drag('Ready', 'blue square', modifiers=['ctrl', 'shift'], seconds=60)", "type('THE FOX ' * 12000, into='Name')"],
    ids=["drag", "type"],
)
def test_a_signal_in_mid_action_leaves_nothing_down(bench, tk_form, action, ending):
    program = f"import truehand; truehand.Desktop().{action}"
    env = os.environ | on_desktop(bench.platform)
    process = subprocess.Popen([sys.executable, "-c", program], env=env, stderr=subprocess.DEVNULL)
    until(lambda: ("THE" if "type" in action else "ButtonPress") in tk_form.log.read_text(), timeout=60)
    process.send_signal(ending)
    assert process.wait(30) != 0
    assert nothing_is_held(bench, tk_form)


def test_a_person_in_a_corner_stops_input_but_our_own_move_there_does_not(bench, tk_form):
    bench.call("mouse_hover", x=0, y=0)
    bench.call("smart_click", target="Apply")
    person_moves_pointer(bench, 1279, 799)
    assert bench.attempt("smart_click", target="Install").code == "stopped"
    assert bench.attempt("read_screen").code is None
    person_moves_pointer(bench, 600, 20)
    bench.call("smart_click", target="Install")
    assert tk_form.events("pressed") == ["Apply", "Install"]


def test_a_run_pauses_until_the_person_is_still(bench, gtk_form):
    pauses, moved = [], threading.Event()

    def after_step(report):
        if len(report.steps) == 1 and not moved.is_set():
            person_moves_pointer(bench, 200, 100)
            moved.set()

    def on_pause(is_paused):
        pauses.append((is_paused, gtk_form.events("pressed")))

    Run("click Apply, then click Row 1", bench.session.with_client(on_pause=on_pause), Options(), after_step).execute()
    assert pauses == [(True, ["Apply"]), (False, ["Apply"])]
    assert gtk_form.events("pressed") == ["Apply", "Row 1"]


def test_the_stop_command_reaches_programs_that_were_running(home, tmp_path):
    with Desktop.virtual() as desktop:
        bench = Bench(desktop)
        form = Form(bench, tmp_path)
        assert truehand("stop").returncode == 0
        assert bench.attempt("smart_click", target="Apply").code == "stopped"
        assert form.events("pressed") == []
