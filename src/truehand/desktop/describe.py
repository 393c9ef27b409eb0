"""Elements and windows in image space, as values for programs and as short lines for models."""

from collections.abc import Sequence, Set

from truehand.desktop.values import Element
from truehand.geometry import Box, Viewport
from truehand.names import quoted
from truehand.nodes import SURE_READING, Node
from truehand.platforms.base import Window
from truehand.sight.scene import Scene

GUESS = "(guess)"
_SIZED_ROLES = frozenset({"canvas", "slider", "scrollbar", "document", "dialog", "shape", "img"})
_UNSAID_STATES = frozenset({"editable", "multiline"})
_OPPOSITES = {"disabled": "enabled", "checked": "now off", "selected": "deselected"}
_VALUE_LENGTH = 400


def element(node: Node, scene: Scene, viewport: Viewport) -> Element:
    window = scene.window(node.window)
    return Element(
        id=node.id,
        role=node.role,
        name=node.name,
        value=node.value,
        box=viewport.box_to_image(node.box),
        source=node.source,
        states=tuple(sorted(node.states)),
        window=window.title if window else "",
        guessed=node.is_guess,
    )


def name(node: Node) -> str:
    """`button "Save"`"""
    return f"{node.role} {label(node)}".rstrip()


def label(node: Node) -> str:
    text = node.name or node.description
    return quoted(text, 200 if node.role == "text" else 80) if text else ""


def value(node: Node) -> str:
    return f"= {quoted(node.value, _VALUE_LENGTH)}" if node.value else ""


def states(held: Set[str]) -> str:
    """`[checked, focused]`, or nothing."""
    told = sorted(held - _UNSAID_STATES)
    return f"[{', '.join(told)}]" if told else ""


def line(node: Node, viewport: Viewport, *, mark_guess: bool = True, lost: Set[str] = frozenset()) -> str:
    """`e12 textbox "Name" = "Ada" [focused] @320,48`. The position is the centre. `lost` states are told as such."""
    where = place(node.box, viewport, sized=node.role in _SIZED_ROLES or "multiline" in node.states)
    held = {*node.states, *(_OPPOSITES[state] for state in lost if state in _OPPOSITES)}
    guess = GUESS if (mark_guess and node.is_guess) or node.confidence < SURE_READING else ""
    return " ".join(filter(None, (node.id, name(node), value(node), states(held), where, guess)))


def place(box: Box, viewport: Viewport, *, sized: bool = True) -> str:
    if not viewport.area.overlaps(box):
        return "(on another monitor)"
    x, y = viewport.to_image(box.center)
    _, _, width, height = viewport.box_to_image(box)
    return f"@{x:.0f},{y:.0f}" + (f" {width:.0f}x{height:.0f}" if sized else "")


def title(window: Window) -> str:
    kind = {"normal": "window", "popup": "menu or popup"}.get(window.kind, window.kind)
    return f"{kind} {quoted(window.title)}" if window.title and window.kind != "popup" else kind


def window_line(window: Window, viewport: Viewport) -> str:
    flags = [flag for flag in ("active", "modal", "minimized") if getattr(window, flag)]
    if window.kind == "popup":
        return f"{title(window)} {place(window.box, viewport)}"
    facts = ", ".join([f"{quoted(window.app, 40)} pid {window.pid}", *flags])
    return f"{title(window)} ({facts})" + ("" if window.minimized else f" {place(window.box, viewport)}")


def candidates(nodes: Sequence[Node], viewport: Viewport, scene: Scene) -> str:
    """One line each, with the text beside a twin so that the caller can tell them apart."""
    lines = []
    for node in nodes:
        row = [
            other
            for other in scene.nodes
            if other.window == node.window
            and other.name not in ("", node.name)
            and node.box.y <= other.box.center.y < node.box.bottom
        ]
        is_twin = sum(other.name == node.name for other in nodes) > 1
        beside = min(row, key=lambda other: abs(other.box.x - node.box.x)) if row and is_twin else None
        lines.append(line(node, viewport) + (f" beside {quoted(beside.name, 40)}" if beside else ""))
    return "\n".join(lines)
