"""UI Automation, as xa11y reports it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from ctypes import byref, c_void_p
from typing import TYPE_CHECKING

from truehand.platforms.base import MenuEntry, Window
from truehand.platforms.native_tree import Dialect
from truehand.platforms.windows import toggles
from truehand.platforms.windows.api import ole32, text_from, user32
from truehand.platforms.windows.toplevels import GWL_STYLE

if TYPE_CHECKING:
    from xa11y import App, Element

_HEADER_ITEM = 50035
_ES_MULTILINE, _ES_PASSWORD = 0x4, 0x20
_MF_BYPOSITION, _MF_UNAVAILABLE, _MF_CHECKED = 0x400, 0x3, 0x8
_MENU_DEPTH = 8
_EDIT_CLASS = re.compile(r"(^|\.|rich)edit", re.IGNORECASE)
_SECRET_LABEL = re.compile(r"password|passwd|passphrase|passcode", re.IGNORECASE)


class UiaDialect(Dialect):
    def __init__(self) -> None:
        # xa11y joins COM on one thread and is then called from others, which needs the apartment to outlive it.
        ole32.CoIncrementMTAUsage(byref(c_void_p()))
        self._pane_apps: dict[int, App] = {}

    def roots(self, pid: int) -> list[Element]:
        """By process, xa11y finds only an app whose top element is a window. Electron's, and many others, are panes.

        It does find any app that is in the foreground, and what it then gives works for as long as the process lives.
        """
        import xa11y

        if roots := super().roots(pid):
            return roots
        with suppress(xa11y.SelectorNotMatchedError):
            if (front := xa11y.App.foreground(timeout=0)).pid == pid:
                self._pane_apps[pid] = front
        with suppress(KeyError, xa11y.SelectorNotMatchedError):  # Never in front, or its process has ended.
            return self._pane_apps[pid].windows()
        return []

    def role(self, element: Element) -> str:
        if element.role == "table_cell" and element.raw.get("control_type_id") == _HEADER_ITEM:
            return "columnheader"
        if element.role == "static_text" and _class(element) == "TermControl":
            return "terminal"
        # Chromium's drawing surface, which lies behind the page that its tree does describe.
        if _class(element) == "Intermediate D3D Window":
            return "presentation"
        # Editors and web pages are both documents to UI Automation.
        if element.role == "web_area" and _EDIT_CLASS.search(_class(element)):
            return "text_area"
        if element.role == "text_field" and _edit_style(element) & _ES_MULTILINE:
            return "text_area"
        return element.role

    def checked(self, element: Element) -> bool | None:
        if element.checked is None and "toggle" in element.actions and element.visible:
            return toggles.state_at(self.box(element))
        return super().checked(element)

    def automation_id(self, element: Element) -> str:
        return str(element.raw.get("automation_id", ""))

    def is_password(self, element: Element) -> bool:
        """xa11y does not pass on IsPassword. Apps withhold or mask such values; this is the second line."""
        labels = f"{_class(element)} {self.automation_id(element)} {element.name}"
        labelled = self.role(element) == "text_field" and _SECRET_LABEL.search(labels)
        return bool(labelled or _edit_style(element) & _ES_PASSWORD)

    def likeness(self, element: Element, window: Window) -> float:
        return _handle(element) == window.id

    def shell_roots(self, window: Window) -> list[Element]:
        import xa11y

        return [surface.as_element() for surface in xa11y.ShellSurface.list()]

    def menus(self, window: Window) -> list[MenuEntry]:
        return list(_entries(user32.GetMenu(window.id), (), enabled=True))


def split_label(label: str) -> tuple[str, str]:
    """`Save &As...<tab>Ctrl+Shift+S` is a name, in which `&` marks the access key, and a shortcut."""
    name, _, shortcut = label.partition("\t")
    return re.sub(r"\(&\w\)|&(&?)", r"\1", name).strip(), shortcut.strip()


def _entries(menu: int | None, path: tuple[str, ...], *, enabled: bool) -> Iterator[MenuEntry]:
    if not menu or len(path) > _MENU_DEPTH:
        return
    for position in range(user32.GetMenuItemCount(menu)):
        label = text_from(lambda *buffer, at=position: user32.GetMenuStringW(menu, at, *buffer, _MF_BYPOSITION))
        name, shortcut = split_label(label)
        if not name:
            continue
        state = user32.GetMenuState(menu, position, _MF_BYPOSITION)
        usable = enabled and not state & _MF_UNAVAILABLE
        if submenu := user32.GetSubMenu(menu, position):
            yield from _entries(submenu, (*path, name), enabled=usable)
        else:
            # An item that is not checked looks the same as one that cannot be.
            checked = True if state & _MF_CHECKED else None
            yield MenuEntry((*path, name), enabled=usable, checked=checked, shortcut=shortcut)


def _class(element: Element) -> str:
    return str(element.raw.get("class_name", ""))


def _handle(element: Element) -> int:
    found = re.fullmatch(r"hwnd:(0x[0-9a-f]+)", element.stable_id or "")
    return int(found[1], 16) if found else 0


def _edit_style(element: Element) -> int:
    handle = _handle(element)
    return user32.GetWindowLongW(handle, GWL_STYLE) if handle and _EDIT_CLASS.search(_class(element)) else 0
