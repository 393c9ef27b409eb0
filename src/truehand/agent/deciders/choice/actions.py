"""The actions of choice-only mode, and which of them are possible now."""

from collections.abc import Sequence
from typing import NamedTuple

from truehand.agent.deciders.choice.guarantee import Guarantee, is_browser
from truehand.agent.deciders.choice.tally import FOR_HARMLESS, FOR_INPUT
from truehand.desktop import writing
from truehand.models.choice import Option
from truehand.sight.scene import Scene


class Action(NamedTuple):
    description: str
    least: float
    """The confidence that it needs, and so do its target and its text."""


ACTIONS = {
    "click": Action("Click a control, or choose a menu command", FOR_INPUT),
    "double_click": Action("Double-click something, to open it", FOR_INPUT),
    "right_click": Action("Right-click something, for its menu", FOR_INPUT),
    "type": Action("Type text into a field", FOR_INPUT),
    "type_and_enter": Action("Type text into a field and press Enter, as for a search", FOR_INPUT),
    "enter": Action("Press Enter", FOR_INPUT),
    "escape": Action("Press Escape, to close a menu or a dialog", FOR_HARMLESS),
    "tab": Action("Press Tab, to go to the next field", FOR_HARMLESS),
    "back": Action("Go back to the previous page", FOR_HARMLESS),
    "scroll_down": Action("Scroll down", FOR_HARMLESS),
    "scroll_up": Action("Scroll up", FOR_HARMLESS),
    "open_website": Action("Open a website that the task names", FOR_HARMLESS),
    "open_app": Action("Open, or switch to, an app that the task names", FOR_HARMLESS),
    "copy_link": Action("Copy the address of a link on the page", FOR_INPUT),
    "copy_page_link": Action("Copy the address of this page", FOR_HARMLESS),
    "paste": Action("Paste the copied link into the field that has the focus", FOR_INPUT),
    "wait": Action("Wait a second for something to load", FOR_HARMLESS),
    "done": Action("The whole task has been done", FOR_HARMLESS),
    "give_up": Action("The task cannot be done", FOR_HARMLESS),
}


def possible(
    guarantee: Guarantee, scene: Scene, *, can_point: bool, texts: Sequence[str], apps: Sequence[str]
) -> tuple[Option, ...]:
    inputs, has_window, in_browser = guarantee.inputs, scene.active is not None, is_browser(scene.active)
    nodes = scene.nodes_in(scene.active) if scene.active else []
    # Pixels cannot rule out a field.
    has_field = any(writing.is_field(n) or n.role == "cell" or n.source != "accessibility" for n in nodes) or not nodes
    can_copy = inputs.asks_to_copy and in_browser
    conditions = {
        ("click", "double_click", "right_click"): can_point,
        ("type", "type_and_enter"): can_point and has_window and has_field and bool(texts),
        ("enter", "escape", "tab", "scroll_down", "scroll_up"): has_window,
        ("back",): in_browser,
        ("open_website",): bool(inputs.sites),
        ("open_app",): bool(apps),
        ("copy_link",): can_copy and can_point,
        ("copy_page_link",): can_copy,
        ("paste",): has_window and guarantee.may_paste,
    }
    barred = {name for names, holds in conditions.items() if not holds for name in names}
    return tuple(Option(name, action.description) for name, action in ACTIONS.items() if name not in barred)
