"""What xa11y leaves different from one system to the next."""

from __future__ import annotations

from typing import TYPE_CHECKING

from truehand.geometry import Box
from truehand.platforms.base import MenuEntry, Window

if TYPE_CHECKING:
    from xa11y import Element

_SAME_PLACE = 0.7
"""Overlap over union. Under 1, because shadows and title bars are counted differently."""


class Dialect:
    def prepare(self) -> None:
        """Called before each use. Raises if the system forbids it."""

    def roots(self, pid: int) -> list[Element]:
        """The top elements of a process's windows; none if it offers none."""
        import xa11y

        try:
            return xa11y.App.by_pid(pid, timeout=0).windows()
        except xa11y.SelectorNotMatchedError:
            return []

    def box(self, element: Element) -> Box:
        """In physical desktop pixels. Its area is 0 when the element has no place."""
        bounds = element.bounds
        return Box(bounds.x, bounds.y, bounds.width, bounds.height) if bounds else Box(0, 0, 0, 0)

    def role(self, element: Element) -> str:
        """xa11y's name for the role, or an ARIA name where the system knows better."""
        return element.role

    def name(self, element: Element) -> str:
        return element.name or ""

    def checked(self, element: Element) -> bool | None:
        """None if the element has no such state, or does not tell it."""
        return None if element.checked is None else element.checked == "on"

    def automation_id(self, element: Element) -> str:
        return ""

    def is_password(self, element: Element) -> bool:
        raise NotImplementedError

    def scrolls(self, element: Element) -> bool:
        """Whether what lies outside this element's box is hidden."""
        return element.role in ("list", "table", "web_area")

    def likeness(self, element: Element, window: Window) -> float:
        """Over 0 if the element may be this window; the highest is."""
        box = self.box(element)
        overlap = max(_overlap(box, window.frame), _overlap(box, window.box))
        if overlap < _SAME_PLACE or element.minimized:
            return 0
        return overlap + bool(window.title and (element.name or "").startswith(window.title))

    def shell_roots(self, window: Window) -> list[Element]:
        """Where to look for a window that belongs to the system's shell, such as a task bar."""
        return []

    def menus(self, window: Window) -> list[MenuEntry]:
        """xa11y sees neither check marks nor shortcuts, so each system lists its own menus."""
        return []

    def scroll_into_view(self, element: Element) -> None:
        element.scroll_into_view()


def _overlap(one: Box, other: Box) -> float:
    shared = one.intersect(other).area
    return shared and shared / (one.area + other.area - shared)
