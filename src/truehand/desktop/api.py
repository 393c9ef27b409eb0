"""`Desktop`, the library's front: one plain verb an action."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, get_args

from truehand import settings
from truehand.desktop import (
    clipboard,
    conditions,
    describe,
    keyboard,
    menus,
    pointer,
    seeing,
    targets,
    windows,
    writing,
)
from truehand.desktop.machine import Machine
from truehand.desktop.session import Session
from truehand.desktop.values import Element, Outcome, Screenshot
from truehand.errors import TruehandError
from truehand.keys import parse_modifiers
from truehand.platforms.base import Button, Direction
from truehand.safety.approval import terminal_approvers
from truehand.sight import stack

Target = str | Element | tuple[float, float]
"""An id, a name, a menu path, a description, an element, or a point in image space."""


class Desktop:
    """The desktop that this process was started on. A refusal raises `TruehandError`, before any input."""

    def __init__(
        self,
        *,
        approve: settings.Approve | None = None,
        allow: Sequence[str] | None = None,
        deny_apps: Sequence[str] | None = None,
    ) -> None:
        self._open(virtual=False, approve=approve, allow=allow, deny_apps=deny_apps)

    @classmethod
    def virtual(
        cls,
        *,
        size: tuple[int, int] | None = None,
        approve: settings.Approve | None = None,
        allow: Sequence[str] | None = None,
        deny_apps: Sequence[str] | None = None,
        sandbox: bool | None = None,
        share: Sequence[str | Path] | None = None,
        no_network: bool | None = None,
        sandbox_home: str | None = None,
    ) -> Self:
        """A private desktop, on Linux. Its apps have the user's files and network, unless it is a `sandbox`.

        A sandbox sees only the folders in `share`. `no_network` cuts its apps off, and `sandbox_home` names a home
        that is kept. Each of the three implies `sandbox`. Raises `unavailable` if the sandbox cannot be made.
        """
        desktop = cls.__new__(cls)
        desktop._open(
            virtual=True,
            size=size and f"{size[0]}x{size[1]}",
            approve=approve,
            allow=allow,
            deny_apps=deny_apps,
            sandbox=sandbox,
            share=share,
            no_network=no_network,
            sandbox_home=sandbox_home,
        )
        return desktop

    def _open(self, **options: Any) -> None:
        # A program that makes a Desktop is its author's consent.
        chosen = settings.load(accept=True, **options)
        self._session = Session(machine=Machine(chosen), settings=chosen, approvers=terminal_approvers())
        self._session.connection  # noqa: B018 - a missing display is told now, not at the first action

    def close(self) -> None:
        self._session.machine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def screenshot(self, *, monitor: int | None = None) -> Screenshot:
        """One monitor, as JPEG. Later positions refer to the monitor last shown."""
        return seeing.screenshot(replace(self._session, monitor=monitor))

    def elements(self, *, monitor: int | None = None) -> list[Element]:
        """Everything that shows, the active window first."""
        session = replace(self._session, monitor=monitor)
        scene, nodes = seeing.read(session)
        return [describe.element(node, scene, session.viewport()) for node in nodes]

    def find(self, target: str, *, timeout: float = targets.PATIENCE) -> Element:
        node, _, scene = targets.find(self._session, target, timeout=timeout)
        return describe.element(node, scene, self._session.viewport())

    def read(self) -> str:
        """The text of the active window."""
        scene = self._session.sight.look(stack.front)
        self._session.note_shown(scene.active)
        return seeing.text_of(self._session, scene, scene.nodes)

    def click(
        self,
        target: Target,
        *,
        button: Button = "left",
        count: int = 1,
        modifiers: Sequence[str] = (),
        timeout: float = targets.PATIENCE,
    ) -> Outcome:
        press = self._press(button, count, modifiers)
        if isinstance(target, str):
            return menus.click_target(self._session, target, press, timeout=timeout)
        return pointer.click(self._session, self._place(target), press)

    def hover(self, target: Target) -> Outcome:
        return pointer.hover(self._session, self._place(target))

    def scroll(self, direction: Direction, *, at: Target | None = None, amount: int = 3) -> Outcome:
        """Turn the wheel `amount` notches, over `at` or the middle of the active window."""
        if direction not in get_args(Direction) or amount < 1:
            raise TruehandError("bad_arguments", "direction must be up, down, left or right, and amount at least 1.")
        place = self._place(at) if at else pointer.at_point(self._session, windows.find(self._session).box.center)
        return pointer.scroll(self._session, place, direction, amount)

    def drag(
        self,
        start: Target,
        end: Target,
        *,
        button: Button = "left",
        modifiers: Sequence[str] = (),
        seconds: float = pointer.DRAG_SECONDS,
    ) -> Outcome:
        return pointer.drag(
            self._session, self._place(start), self._place(end), self._press(button, 1, modifiers), seconds
        )

    def type(self, text: str, *, into: str | Element | None = None, replace: bool = False) -> Outcome:
        """Type where the focus is, or into a field: after its text, or with `replace` instead of it."""
        return writing.type_text(
            self._session, text, into=into.id if isinstance(into, Element) else into, overwrite=replace
        )

    def press(self, key: str) -> Outcome:
        """A key or chord: `enter`, `ctrl+s`, or `mod+s` for this system's shortcut key."""
        return keyboard.press(self._session, key)

    def open_app(self, name: str) -> Outcome:
        return windows.open_app(self._session, name)

    def focus(self, window: str) -> Outcome:
        """By part of its title, or by its app."""
        return windows.focus(self._session, lambda: windows.find(self._session, title=window))

    def minimize(self, window: str = "") -> Outcome:
        return windows.minimize(self._session, lambda: windows.find(self._session, title=window))

    def read_clipboard(self) -> str | None:
        return clipboard.read(self._session)

    def write_clipboard(self, text: str) -> Outcome:
        return clipboard.write(self._session, text)

    def check(self, kind: conditions.Kind, value: str, *, target: str = "") -> bool | None:
        """Whether a condition holds now; None if that cannot be told."""
        return conditions.evaluate(self._session, conditions.Check(kind, value, target)).holds

    def wait_for(self, kind: conditions.Kind, value: str, *, target: str = "", timeout: float = 10) -> None:
        """Return as soon as a condition holds, or raise `timeout`."""
        conditions.require(self._session, conditions.Check(kind, value, target), timeout)

    def _press(self, button: Button, count: int, modifiers: Sequence[str]) -> pointer.Press:
        names = [modifiers] if isinstance(modifiers, str) else list(modifiers)
        return pointer.Press(button, count, parse_modifiers(names, self._session.platform.mod))

    def _place(self, target: Target) -> pointer.Place:
        if isinstance(target, str | Element):
            return pointer.at_target(self._session, target if isinstance(target, str) else target.id)
        return pointer.at_point(self._session, self._session.to_desktop(*target))


def session_of(desktop: Desktop) -> Session:
    """For the rest of the package. It is not public."""
    return desktop._session
