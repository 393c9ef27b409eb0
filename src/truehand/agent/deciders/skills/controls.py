"""Knowing a window or a control again. Near is not enough: `Save` is not `Save draft`."""

import re
from collections.abc import Sequence

from truehand.agent.deciders.skills.skill import Control, Place
from truehand.names import plain
from truehand.nodes import Node
from truehand.platforms.base import Window


def is_place(window: Window, place: Place) -> bool:
    return (window.app, window.kind, _steady(window.title)) == (place.app, place.kind, _steady(place.title))


def is_control(node: Node, control: Control) -> bool:
    return (node.role, plain(name_of(node))) == (control.role, plain(control.name))


def name_of(node: Node) -> str:
    return node.name or node.description


def state_of(node: Node) -> bool | str:
    """Whether it is ticked, or what a list shows."""
    return node.value or "" if node.role == "combobox" else "checked" in node.states


def matching(control: Control, nodes: Sequence[Node]) -> list[Node]:
    alike = [node for node in nodes if is_control(node, control)]
    return [node for node in alike if not control.beside or plain(_beside(node, nodes)) == plain(control.beside)]


def describe(node: Node, nodes: Sequence[Node]) -> Control | None:
    """None if nothing but its position tells it from another."""
    for beside in ("", _beside(node, nodes)):
        control = Control(role=node.role, name=name_of(node), beside=beside)
        if all(other.id == node.id for other in matching(control, nodes)):
            return control
    return None


def _beside(node: Node, nodes: Sequence[Node]) -> str:
    """The first name in its row, which is what a row is usually known by."""
    row = [
        other
        for other in nodes
        if other.window == node.window
        and other.name not in ("", node.name)
        and node.box.y <= other.box.center.y < node.box.bottom
        and not other.box.encloses(node.box)
    ]
    return min(row, key=lambda other: other.box.x).name if row else ""


def _steady(title: str) -> str:
    """Without the mark of unsaved work, a count of unread things, or the number of an untitled document."""
    return " ".join(re.sub(r"[*•●]|\(\d+\)|(?<=untitled) ?\d+", "", title.casefold()).split())
