"""AX, as xa11y reports it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from objc import autorelease_pool

from truehand.errors import TruehandError
from truehand.geometry import Box
from truehand.platforms.base import MenuEntry, Window
from truehand.platforms.macos import privacy
from truehand.platforms.macos.ax import AxElement
from truehand.platforms.macos.layout import Layout
from truehand.platforms.macos.screen import current_layout
from truehand.platforms.native_tree import Dialect

if TYPE_CHECKING:
    from xa11y import Element

_ROLES = {"AXPopover": "dialog", "AXMenuButton": "button", "AXSortButton": "columnheader", "AXSearchField": "searchbox"}
# AXMenuItemCmdModifiers. Command is held unless its bit is set.
_SHORTCUT_BITS = {4: "ctrl", 2: "alt", 1: "shift"}
_NO_COMMAND = 8
_REQUEST_SECONDS = 1.0
_STATUS_ITEM_SIDE = 400


class AxDialect(Dialect):
    def __init__(self) -> None:
        self._layout: Layout | None = None
        self._asked_for_tree: set[int] = set()
        self._shell: dict[tuple[int, int], list[Element]] = {}

    def prepare(self) -> None:
        privacy.require_accessibility()
        privacy.require_screen_recording()
        self._layout = current_layout()

    def roots(self, pid: int) -> list[Element]:
        if pid not in self._asked_for_tree:
            # Electron describes its pages only after this request. Other apps refuse it, and are unchanged.
            with autorelease_pool():
                AxElement.of_app(pid, _REQUEST_SECONDS).set("AXManualAccessibility", True)
            self._asked_for_tree.add(pid)
        return super().roots(pid)

    def box(self, element: Element) -> Box:
        return (self._layout or current_layout()).box_to_pixels(super().box(element))

    def role(self, element: Element) -> str:
        raw = element.raw
        return _ROLES.get(str(raw.get("ax_subrole"))) or _ROLES.get(str(raw.get("ax_role"))) or element.role

    def name(self, element: Element) -> str:
        """xa11y falls back on the description only when there is no title, but an icon button has an empty one."""
        return element.name or ("" if element.role == "static_text" else str(element.raw.get("AXDescription", "")))

    def checked(self, element: Element) -> bool | None:
        if element.role == "switch" and "AXValue" in element.raw:
            return element.raw["AXValue"] == 1
        return super().checked(element)

    def automation_id(self, element: Element) -> str:
        return element.stable_id or ""

    def is_password(self, element: Element) -> bool:
        return "AXSecureTextField" in (element.raw.get("ax_role"), element.raw.get("ax_subrole"))

    def scrolls(self, element: Element) -> bool:
        return element.raw.get("ax_role") == "AXScrollArea"

    def shell_roots(self, window: Window) -> list[Element]:
        """The menu bar and the Dock. Listing them asks every running app, so they are kept."""
        import xa11y

        key = (window.id, window.pid)
        if key not in self._shell and max(window.frame.width, window.frame.height) > _STATUS_ITEM_SIDE:
            roots = [surface.as_element() for surface in xa11y.ShellSurface.list() if surface.pid == window.pid]
            icons = [child for root in roots if root.raw.get("ax_role") == "AXApplication" for child in root.children()]
            self._shell[key] = roots + icons
        return self._shell.get(key, [])

    def menus(self, window: Window) -> list[MenuEntry]:
        with autorelease_pool():
            bar = AxElement.of_app(window.pid, _REQUEST_SECONDS).element("AXMenuBar")
            # The first is the Apple menu, which is the system's and can shut the machine down.
            return [entry for item in (bar.elements()[1:] if bar else ()) for entry in _entries(item, ())]

    def scroll_into_view(self, element: Element) -> None:
        # xa11y's own does nothing on macOS, and reports success.
        if "scroll_to_visible" not in element.actions:
            raise TruehandError("unavailable", "This control cannot scroll itself into view. Use the wheel instead.")
        element.perform_action("scroll_to_visible")


def _entries(item: AxElement, path: tuple[str, ...]) -> Iterator[MenuEntry]:
    title = str(item.get("AXTitle") or "")
    if not title:
        return
    if submenus := item.elements():
        for child in submenus[0].elements():
            yield from _entries(child, (*path, title))
    else:
        yield MenuEntry(
            (*path, title),
            enabled=item.get("AXEnabled") != 0,
            checked=True if item.get("AXMenuItemMarkChar") else None,
            shortcut=_shortcut(item),
        )


def _shortcut(item: AxElement) -> str:
    key = str(item.get("AXMenuItemCmdChar") or "")
    if not (key and key.isascii() and key.isprintable()):
        return ""
    bits = int(item.get("AXMenuItemCmdModifiers") or 0)
    names = [name for bit, name in _SHORTCUT_BITS.items() if bits & bit] + ([] if bits & _NO_COMMAND else ["super"])
    return "+".join([*names, "space" if key == " " else key.lower()])
