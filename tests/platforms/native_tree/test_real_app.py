"""The xa11y adapter against a real GTK app. xa11y speaks AT-SPI here, behind the API that it has on every system."""

import sys
from pathlib import Path

import psutil
import pytest

from tests.support.waiting import until
from truehand.errors import TruehandError
from truehand.platforms import start_virtual
from truehand.platforms.native_tree import Dialect, NativeTree, reader

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs a virtual desktop")


class AtspiDialect(Dialect):
    def is_password(self, element):
        return element.raw.get("atspi_role") == "password text"

    def scrolls(self, element):
        return element.raw.get("atspi_role") == "viewport"


class Form:
    def __init__(self, platform, log):
        self.platform, self.log = platform, log
        log.touch()
        self.tree = NativeTree(AtspiDialect(), platform.windows.list)
        self.process = platform.apps.launch(["/usr/bin/python3", str(Path(__file__).with_name("form.py")), str(log)])

    def read(self):
        return self.tree.read(self.platform.windows.list())

    def node(self, name):
        return until(lambda: next((node for node in self.read().nodes if node.name == name), None))

    def logged(self, line):
        return until(lambda: line in self.log.read_text().splitlines())


@pytest.fixture(scope="module")
def form(tmp_path_factory):
    platform = start_virtual(800, 700)
    with pytest.MonkeyPatch.context() as patch:
        # xa11y finds the desktop through this process's environment, once.
        for name in "DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR":
            patch.setenv(name, platform.environ[name])
        patch.setattr(reader, "WALK_SECONDS", 20)
        patch.setattr(reader, "ANSWER_SECONDS", 25)
        form = Form(platform, tmp_path_factory.mktemp("form") / "log")
        try:
            form.node("Ask")
            yield form
        finally:
            platform.close()


def test_controls_come_in_order_with_roles_values_and_states(form):
    nodes = form.read().nodes
    start = [node.name for node in nodes].index("Name")
    name, secret, remember, drawing, step = nodes[start : start + 5]
    assert (name.role, name.value, "editable" in name.states) == ("textbox", "Ada", True)
    assert (secret.role, secret.value, "password" in secret.states) == ("textbox", None, True)
    assert (remember.role, "checked" in remember.states) == ("checkbox", True)
    assert (drawing.role, drawing.box.height) == ("canvas", 60)
    assert (step.role, step.name) == ("button", "Step 0")


def test_a_click_on_a_box_presses_that_button(form):
    form.platform.input.move(form.node("Save").box.center)
    for down in True, False:
        form.platform.input.button("left", down)
    assert form.logged("clicked Save")


def test_what_is_scrolled_away_is_cut_off_and_listed_apart(form):
    assert 0 < form.node("Step 1").box.height < form.node("Step 0").box.height
    assert "Step 4" not in [node.name for node in form.read().nodes]


def test_a_value_is_set_and_read_back(form):
    name = form.node("Name")
    form.tree.perform(name, "set-value", "Привет")
    assert form.logged("name Привет")
    assert form.tree.refresh(name).value == "Привет"
    form.tree.perform(name, "set-value", "Ada")


def test_a_control_stays_itself_when_another_is_inserted_above_it(form):
    save = form.node("Save")
    form.tree.perform(form.node("Insert other"), "click")
    until(lambda: form.tree.refresh(save).box.y > save.box.y)
    assert form.node("Save").handle == save.handle


def test_a_control_goes_stale_rather_than_become_its_new_twin(form):
    remove = form.node("Remove")
    form.tree.perform(form.node("Insert twin"), "click")
    until(lambda: form.tree.refresh(remove) is None)
    with pytest.raises(TruehandError) as refusal:
        form.tree.perform(remove, "click")
    assert refusal.value.code == "stale"


def test_an_action_that_opens_a_modal_dialog_returns(form):
    ask = form.node("Ask")
    form.tree.perform(ask, "click")
    assert until(lambda: [window for window in form.platform.windows.list() if window.title == "Question"])
    for down in True, False:
        form.platform.input.key("escape", down)
    assert form.logged("answered -4")


def test_a_frozen_app_is_named_and_is_read_again_once_it_thaws(form, monkeypatch):
    app = psutil.Process(form.process.pid)
    app.suspend()
    try:
        with monkeypatch.context() as patch:
            patch.setattr(reader, "ANSWER_SECONDS", 0.1)
            first = form.read()
        # The second read does not wait at all.
        for tree in first, form.read():
            assert not tree.nodes
            assert "python3 did not answer" in tree.notes[0]
    finally:
        app.resume()
    assert form.node("Save")
