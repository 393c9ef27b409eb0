"""Demonstrations made by xdotool, from outside Truehand, and replayed with other values in a window that has moved."""

import dataclasses
import json
import signal
import subprocess
import sys

import pytest

from tests.support import file_keyring
from tests.support.desktops import Bench
from tests.support.orders import HERE, PASSWORD, Orders
from tests.support.pages import Pages
from tests.support.servers import COMMAND
from tests.support.waiting import until
from truehand import Desktop, TruehandError, run
from truehand.agent.deciders.skills import store
from truehand.agent.recording import Demonstration
from truehand.desktop.client import Client
from truehand.desktop.machine import Machine
from truehand.desktop.session import Session
from truehand.sight import quirks

TASK = 'Book order "{}" for "{}" over "{}", gift "{}", to "{}"'


class Person:
    """Each act waits until the app has taken it. Only the recorder's looks are waited for beyond that."""

    def __init__(self, bench, demonstration=None):
        self._bench, self._demonstration = bench, demonstration

    def do(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self._bench.platform.environ, check=True)
        if self._demonstration:
            looks = self._demonstration._timeline.looks
            moment = looks[-1].ended
            until(lambda: looks[-1].began > moment + 0.3)
        return self

    def click(self, name, role=None):
        found = until(
            lambda: [
                e
                for e in self._bench.desktop.elements()
                if e.name.rstrip(":") == name and (e.role == role if role else e.role != "text")
            ]
        )
        return self.do("mousemove", *map(round, found[0].center), "click", 1)

    def fill_in_an_order(self, *, has_a_list):
        self.click("Number").do("type", "7001\tAdda")
        self.do("key", "BackSpace", "BackSpace", "a")
        x, y, *_ = self._bench.windows()[0].box
        self.do("mousemove", x + 4, y + 200, "click", 1)
        self.click("Amount").do("type", "99").click("Gift").click("Amount").do(
            "key", "End", "BackSpace", "BackSpace", "7", "0"
        )
        if has_a_list:
            self.click("Country", "combobox").click("Peru")
        self.click("Add")


def demonstrate(bench, task, act):
    demonstration = Demonstration(bench.session, task)
    demonstration.start()
    try:
        act(Person(bench, demonstration))
        return demonstration.finish()
    finally:
        demonstration.close()


def summary(order):
    return [order.get(name) for name in ("Number", "Name", "Amount", "Gift", "Country")]


@pytest.mark.parametrize("toolkit", ["gtk", "tk"])
def test_a_demonstration_replays_with_other_values_and_exports_as_a_program(bench, tmp_path, home, toolkit):
    orders, has_a_list = Orders(tmp_path), toolkit == "gtk"
    task = TASK if has_a_list else TASK.partition(", to")[0]
    bench.launch(*orders.command(toolkit), title="Order book")
    first = task.format("7001", "Ada", "70", "yes", "Peru")
    recorded = demonstrate(bench, first, lambda person: person.fill_in_an_order(has_a_list=has_a_list))
    assert [step.tool for step in recorded.skill.steps] == ["set_value"] * (4 + has_a_list) + ["smart_click"], recorded
    assert (recorded.notes, recorded.lines[-1]) == ([], "Proof: text_visible=Added order {1}")

    bench.clear()
    bench.launch(*orders.command(toolkit, place=(600, 280)), title="Order book")
    report = run(task.format("8120", "Grace", "5", "no", "Norway"), desktop=bench.desktop)
    assert report.status == "verified", report.message
    assert summary(orders.events("order")[-1]) == ["8120", "Grace", "5", False, "Norway" if has_a_list else None]
    if toolkit == "tk":
        return

    near = run(first.replace("Book order", "Book the order"), desktop=bench.desktop, dry_run=True)
    assert recorded.skill.id in near.message and not near.steps
    program = tmp_path / "book.py"
    program.write_bytes(subprocess.run([*COMMAND, "skills", "export", recorded.skill.id], capture_output=True).stdout)
    assert 'desktop.set_value("Amount", amount)' in program.read_text()
    subprocess.run(
        [sys.executable, program, "9", 'Jo "J"', "1", "yes", "Chile"], env=bench.platform.environ, check=True
    )
    assert summary(orders.events("order")[-1]) == ["9", 'Jo "J"', "1", True, "Chile"]


@pytest.mark.slow
def test_a_demonstration_in_a_web_form_replays_in_a_moved_window(home):
    with Pages() as pages, Desktop.virtual() as desktop:
        bench = Bench(desktop)
        desktop.navigate(pages.add((HERE / "page.html").read_text(), title="Order book"))
        first = TASK.format("7001", "Ada", "70", "yes", "Peru")
        recorded = demonstrate(bench, first, lambda person: person.fill_in_an_order(has_a_list=True))
        assert [step.tool for step in recorded.skill.steps] == ["set_value"] * 5 + ["smart_click"], recorded

        bench.call("manage_window", action="move", x=400, y=120, width=700, height=600)
        report = run(TASK.format("8120", "Grace", "5", "no", "Norway"), desktop=desktop)
        assert report.status == "verified", report.message
        assert list(map(summary, pages.told)) == [
            ["7001", "Ada", "70", True, "Peru"],
            ["8120", "Grace", "5", False, "Norway"],
        ]


def test_the_command_shows_that_it_records_names_the_password_and_keeps_nothing_of_a_denied_app(bench, tmp_path, home):
    orders, person = Orders(tmp_path), Person(bench)
    bench.launch(*orders.command("gtk", "locked"), title="Order book")
    bench.launch("zenity", "--entry", "--title=Vault", title="Vault")
    env = (
        bench.platform.environ
        | file_keyring.environment(tmp_path)
        | {"TRUEHAND_HOME": str(home), "TRUEHAND_DENY_APPS": "zenity"}
    )
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, "record", "Sign me in", "--json"], env=env, **streams) as recording:
        try:
            assert "Recording" in recording.stderr.readline()
            assert tuple(bench.platform.screen.capture(bench.session.layout()[0])[1, 640, :3]) == (0x20, 0x10, 0xC0)
            person.do("type", "master key").do("key", "Return")
            until(lambda: len(bench.windows()) == 1)
            person.click("Password").do("type", f"{PASSWORD}x").do("key", "BackSpace").click("Sign in")
            bench.desktop.wait_for("text_visible", "Signed in")
        finally:
            recording.send_signal(signal.SIGINT)
        output, said = recording.communicate()
    steps = json.loads(output or pytest.fail(said))["steps"]
    assert [(step["target"]["name"], step["args"]) for step in steps] == [
        ("Password", {"value": "{{secret:password}"}),
        ("Sign in", {}),
    ]
    assert "keyring" in said and PASSWORD in (tmp_path / "keyring.json").read_text()
    kept = said + "".join(path.read_text(errors="ignore") for path in home.rglob("*") if path.is_file())
    assert PASSWORD not in kept and "master" not in kept and "Vault" not in kept

    bench.clear()
    bench.launch(*orders.command("gtk", "locked", place=(500, 300)), title="Order book")
    replay = subprocess.run([*COMMAND, "run", "Sign me in"], env=env, **streams, check=False)
    assert (replay.returncode, orders.events("signed_in")) == (0, [True, True]), replay.stdout


def test_typing_a_menu_and_a_file_chooser_replay_in_a_real_editor(bench, tmp_path, home):
    def act(person):
        person.do("type", "helo").do("key", "BackSpace").do("type", "lo").click("File").click("Save As...")
        bench.desktop.wait_for("window_title", "Save As")
        person.click("Name", "textbox").do("key", "ctrl+a").do("type", tmp_path / "a.txt")
        bench.desktop.wait_for("element_value", str(tmp_path / "a.txt"), target="Name")
        # GTK drops an Enter that comes before it has enabled Save.
        until(lambda: not quirks.late_default_buttons(bench.session.sight.look().nodes))
        person.do("key", "Return")
        bench.desktop.wait_for("window_title", "a.txt")

    bench.launch("mousepad", "--disable-server")
    demonstrate(bench, f'Write "hello" and keep it as "{tmp_path / "a.txt"}"', act)
    bench.clear()
    bench.launch("mousepad", "--disable-server")
    report = run(f'Write "bye" and keep it as "{tmp_path / "b.txt"}"', desktop=bench.desktop)
    assert report.status == "verified", report.message
    assert (tmp_path / "b.txt").read_text() == "bye"


def test_where_input_cannot_be_heard_it_says_what_to_do_instead(bench, home):
    deaf = dataclasses.replace(bench.platform, name="wayland", watch_input=None, close=lambda: None)
    machine = Machine(bench.session.settings, lambda: deaf)
    with pytest.raises(TruehandError, match=r"needs X11.*plain instructions") as caught:
        Demonstration(Session(Client(machine=machine, settings=machine.settings)), "Do it").start()
    machine.close()
    assert (caught.value.code, store.ids()) == ("unavailable", [])
