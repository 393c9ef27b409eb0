"""Shapes of tree that UI Automation and AX give and GTK does not, on stand-in elements."""

import sys
import threading
from dataclasses import dataclass, field
from types import SimpleNamespace

import pytest
import xa11y

from truehand.errors import TruehandError
from truehand.geometry import Box
from truehand.platforms.base import DocumentText, Window
from truehand.platforms.native_tree import Dialect, NativeTree, reader
from truehand.platforms.native_tree.walk import MAX_CHILDREN, VALUE_CHARACTERS

PAGE, SMALL, ROW = Box(0, 0, 600, 400), Box(100, 100, 200, 100), Box(110, 110, 80, 20)


@dataclass(eq=False)
class Element:
    role: str
    name: str | None = None
    bounds: Box | None = ROW
    inside: list = field(default_factory=list)
    value: str | None = None
    asked: int = 0
    visible = enabled = editable = True
    focused = selected = minimized = False
    description = numeric_value = checked = expanded = None
    actions = ("press",)

    def children(self):
        self.asked += 1
        return self.inside


class PlainDialect(Dialect):
    def is_password(self, element):
        return False


def window(number, box, kind="normal"):
    return Window(id=number, title="", app="app", pid=7, box=box, frame=box, kind=kind)


MAIN = window(1, PAGE)


@pytest.fixture
def tree_of(monkeypatch):
    monkeypatch.setattr(reader, "WALK_SECONDS", 20)
    monkeypatch.setattr(reader, "ANSWER_SECONDS", 25)

    def make(*elements, windows=(MAIN,)):
        app = SimpleNamespace(windows=lambda: [Element("window", bounds=PAGE, inside=list(elements))])
        monkeypatch.setattr(xa11y, "App", SimpleNamespace(by_pid=lambda pid, timeout: app))
        return NativeTree(PlainDialect(), lambda: list(windows))

    return make


def summary(tree, *windows):
    return [(node.role, node.name, node.window) for node in tree.read(windows or [MAIN]).nodes]


@pytest.mark.parametrize(("role", "kind"), [("dialog", "dialog"), ("menu", "popup")])
def test_a_sheet_or_menu_inside_a_window_belongs_to_its_own_window(tree_of, role, kind):
    top = window(2, SMALL, kind)
    nested = Element(role, bounds=SMALL, inside=[Element("button", "Inner")])
    tree = tree_of(Element("button", "Outer"), nested, windows=[top, MAIN])
    assert summary(tree, top, MAIN) == [("button", "Inner", 2), ("button", "Outer", 1)]
    assert summary(tree, MAIN) == [("button", "Outer", 1)]


def test_a_closed_menu_is_not_walked_and_a_label_does_not_repeat_its_control(tree_of):
    closed = Element("menu", bounds=None, inside=[Element("menu_item", "Open")])
    tree = tree_of(Element("menu_item", "File", inside=[Element("static_text", "File"), closed]))
    assert (summary(tree), closed.asked) == ([("menuitem", "File", 1)], 0)


def test_what_is_scrolled_out_of_a_list_is_offscreen(tree_of):
    rows = [Element("list_item", "Near"), Element("list_item", "Far", ROW.moved(0, 200))]
    tree = tree_of(Element("list", bounds=SMALL, inside=rows))
    assert summary(tree) == [("option", "Near", 1)]
    assert [node.name for node in tree.offscreen(MAIN)] == ["Far"]


def test_a_page_is_read_in_order_with_what_is_scrolled_away(tree_of):
    heights = {"Above": -500, "Here": 0, "Below": 900}
    lines = [Element("static_text", text, ROW.moved(0, down)) for text, down in heights.items()]
    page = Element("web_area", "Terms", PAGE, lines)
    assert tree_of(Element("button", "Back")).document(MAIN) is None
    tree = tree_of(Element("button", "Back"), page)
    assert tree.document(MAIN) == DocumentText("Above\nHere\nBelow")
    lines.append(Element("list", bounds=SMALL, inside=[Element("list_item")] * (MAX_CHILDREN + 1)))
    assert not tree.document(MAIN).is_whole


def test_a_huge_table_is_asked_once_and_left_to_ocr(tree_of):
    table = Element("table", bounds=SMALL, inside=[Element("table_row")] * (MAX_CHILDREN + 1))
    tree = tree_of(table, Element("button", "Save"))
    assert summary(tree) == summary(tree) == [("canvas", "", 1), ("button", "Save", 1)]
    assert table.asked == 1


def test_a_walk_that_runs_out_of_time_says_so_and_leaves_the_window_to_ocr(tree_of, monkeypatch):
    monkeypatch.setattr(reader, "WALK_SECONDS", -1)
    read = tree_of(Element("button", "Save")).read([MAIN])
    assert [(node.role, node.box) for node in read.nodes] == [("canvas", PAGE)]
    assert "Only part" in read.notes[0]


def test_a_long_value_is_whole_only_when_refreshed(tree_of):
    tree = tree_of(Element("text_area", value="x" * 50_000))
    (node,) = tree.read([MAIN]).nodes
    assert (len(node.value), len(tree.refresh(node).value)) == (VALUE_CHARACTERS, 50_000)


def test_a_button_on_the_next_page_is_not_the_one_on_the_last(tree_of):
    page = Element("web_area", "Basket", PAGE, [Element("button", "Continue")])
    tree = tree_of(page)
    (button,) = tree.read([MAIN]).nodes
    page.name = "Payment"
    assert tree.refresh(button) is None


def test_a_masked_value_is_a_password(tree_of):
    (node,) = tree_of(Element("text_field", "PIN", value="••••")).read([MAIN]).nodes
    assert (node.value, "password" in node.states) == (None, True)


def test_a_press_that_blocks_returns_and_the_app_is_still_read(tree_of, monkeypatch):
    monkeypatch.setattr(reader, "ACTION_SECONDS", 0.01)
    button, dialog_closed = Element("button", "Open"), threading.Event()
    button.press = dialog_closed.wait
    tree = tree_of(button)
    tree.perform(tree.read([MAIN]).nodes[0], "click")
    assert summary(tree) == [("button", "Open", 1)]
    dialog_closed.set()


def test_a_refused_permission_is_an_error_and_another_fault_is_a_note(tree_of):
    group = Element("group")
    tree = tree_of(group)

    def fail_with(error):
        def children():
            raise error

        group.children = children

    fail_with(xa11y.PlatformError("it crashed"))
    assert "it crashed" in tree.read([MAIN]).notes[0]
    fail_with(xa11y.PermissionDeniedError("turn it on"))
    with pytest.raises(TruehandError, match="turn it on"):
        tree.read([MAIN])


def test_without_xa11y_a_read_gives_a_note(tree_of, monkeypatch):
    tree = tree_of(Element("button", "Save"))
    monkeypatch.setitem(sys.modules, "xa11y", None)
    assert "xa11y did not load" in tree.read([MAIN]).notes[0]
    assert tree.offscreen(MAIN) == []


@pytest.mark.parametrize(("state", "role"), [(True, "switch"), (False, "switch"), (None, "button")])
def test_a_toggle_button_is_a_switch_only_when_its_state_is_known(tree_of, monkeypatch, state, role):
    monkeypatch.setattr(PlainDialect, "checked", lambda self, element: state)
    toggle = Element("button", "Bluetooth")
    toggle.actions = ("press", "toggle")
    read = tree_of(toggle).read([MAIN])
    assert [(node.role, "checked" in node.states) for node in read.nodes] == [(role, state is True)]
    assert ["'Bluetooth'" in note for note in read.notes] == ([True] if state is None else [])


def test_a_window_without_a_tree_is_named_in_a_note(tree_of):
    elsewhere = window(2, PAGE.moved(900, 0))
    assert "gives no accessibility tree" in tree_of(windows=[elsewhere]).read([elsewhere]).notes[0]
