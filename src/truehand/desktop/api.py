"""The library's verbs, one for each action. `Desktop` adds the tools to them."""

import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from truehand import settings
from truehand.desktop import (
    clipboard,
    conditions,
    describe,
    dragging,
    keyboard,
    menus,
    opening,
    pointer,
    reading,
    seeing,
    tables,
    targets,
    web,
    windows,
    writing,
)
from truehand.desktop.client import Client
from truehand.desktop.machine import Machine
from truehand.desktop.programs import Program
from truehand.desktop.public import checked, public
from truehand.desktop.session import Session
from truehand.desktop.setting import controls
from truehand.desktop.values import Element, Outcome, Screenshot, Table, WindowInfo
from truehand.errors import TruehandError
from truehand.keys import parse_modifiers
from truehand.platforms.base import Button, Direction
from truehand.safety.approval import terminal_approvers
from truehand.sight import stack

Target = str | Element | tuple[float, float]
"""An id, a name, a menu path, a description, an element, or a point in image space."""
Names = str | Sequence[str] | set[str] | frozenset[str]


class DesktopVerbs:
    _stop: threading.Event | None = None
    """Set on the copy that serves one awaited verb."""

    @checked
    def __init__(
        self, *, approve: settings.Approve | None = None, allow: Names | None = None, deny_apps: Names | None = None
    ) -> None:
        """Connect to the display. Raises `unavailable`, with the remedy, if there is none.

        `approve` decides actions that send, delete or pay, `allow` names controls that are approved ahead, and
        `deny_apps` names apps that are neither seen nor touched. Each defaults to the setting of that name.
        """
        self._open(virtual=False, approve=approve, allow=allow, deny_apps=deny_apps)

    @classmethod
    @checked
    def virtual(
        cls,
        *,
        size: tuple[int, int] | None = None,
        approve: settings.Approve | None = None,
        allow: Names | None = None,
        deny_apps: Names | None = None,
        sandbox: bool | None = None,
        share: str | Sequence[str | Path] | None = None,
        no_network: bool | None = None,
        sandbox_home: str | None = None,
    ) -> Self:
        """Start a private desktop on Linux. Its apps have the user's files and network, unless it is a `sandbox`.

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
        self._client = Client(machine=Machine(chosen), settings=chosen, approvers=terminal_approvers())
        self._client.machine.connection  # noqa: B018 - a missing display is told now, not at the first action

    def close(self) -> None:
        """Disconnect. A virtual desktop ends, with its apps. Closing twice does no harm."""
        self._client.machine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @public
    def screenshot(self, *, monitor: int | None = None) -> Screenshot:
        """One monitor as JPEG: 0 is the primary. Later positions refer to the monitor last shown."""
        return seeing.screenshot(self._call(monitor))

    @public
    def elements(self, *, monitor: int | None = None) -> list[Element]:
        """Everything that shows on a monitor, the active window first."""
        session = self._call(monitor)
        scene, nodes = seeing.read(session)
        return [describe.element(node, scene, session.viewport()) for node in nodes]

    @public
    def find(self, target: str, *, timeout: float = targets.TARGET_TIMEOUT) -> Element:
        """The one element that `target` means, waiting up to `timeout` seconds. Else `not_found` or `ambiguous`."""
        session = self._call()
        node, _, scene = targets.find(session, target, timeout=timeout)
        return describe.element(node, scene, session.viewport())

    @public
    def read(self) -> str:
        """The text of the active window."""
        session = self._call()
        scene = session.sight.look(stack.front)
        session.note_shown(scene.active)
        return reading.of_nodes(session, scene, scene.nodes)

    @public
    def table(self, target: str = "", *, offset: int = 0, limit: int = tables.DEFAULT_ROWS) -> Table:
        """Rows of a sheet, grid or web table in the active window, whether or not they are in view.

        `target` is the table's name, `table 2`, anything in it, or a heading above it. The default is the table with
        the focus, else the largest. Raises `not_found` if there is none.
        """
        return tables.read(self._call(), target, offset, limit)

    @public
    def click(
        self,
        target: Target,
        *,
        button: Button = "left",
        count: int = 1,
        modifiers: Names = (),
        timeout: float = targets.TARGET_TIMEOUT,
    ) -> Outcome:
        """Click `count` times with the real pointer, holding `modifiers`.

        A named target has `timeout` seconds to appear, and is scrolled into view. A menu path is walked.
        """
        session = self._call()
        press = _press(session, button, count, modifiers)
        if isinstance(target, str):
            return menus.click_target(session, target, press, timeout=timeout)
        return pointer.click(session, _place(session, target), press)

    @public
    def hover(self, target: Target) -> Outcome:
        """Move the pointer to `target` without clicking."""
        session = self._call()
        return pointer.hover(session, _place(session, target))

    @public
    def scroll(self, direction: Direction, *, at: Target | None = None, amount: int = 3) -> Outcome:
        """Turn the wheel `amount` notches, over `at` or the middle of the active window."""
        if amount < 1:
            raise TruehandError("bad_arguments", "amount must be at least 1.")
        session = self._call()
        place = _place(session, at) if at else pointer.at_point(session, windows.find(session).box.center)
        return pointer.scroll(session, place, direction, amount)

    @public
    def drag(
        self,
        start: Target,
        end: Target,
        *,
        button: Button = "left",
        modifiers: Names = (),
        seconds: float = dragging.SECONDS,
    ) -> Outcome:
        """Press `button` on `start`, move to `end` in `seconds`, and let go."""
        session = self._call()
        press = _press(session, button, 1, modifiers)
        return dragging.drag(session, _place(session, start), _place(session, end), press, seconds)

    @public
    def type(self, text: str, *, into: str | Element | None = None, replace: bool = False) -> Outcome:
        """Type where the focus is, or `into` a field: after its text, or with `replace` instead of it.

        A newline presses Enter, and a tab Tab. The outcome is `confirmed` if the text was read back.
        """
        field = into.id if isinstance(into, Element) else into
        return writing.type_text(self._call(), text, into=field, overwrite=replace)

    @public
    def set_value(self, target: str | Element, value: str | bool | int | float | Path) -> Outcome:
        """Leave a control with `value`, and read it back. If it has that already, nothing is sent.

        It sets a field, tick, radio group, drop-down, slider or cell (`B3`). A date is given as `2031-02-03`. A file
        chooser, or the button that opens one, takes a path.
        """
        text = str(value).lower() if isinstance(value, bool) else str(value)
        return controls.set_value(self._call(), target.id if isinstance(target, Element) else target, text)

    @public
    def press(self, key: str, *, repeat: int = 1, hold_ms: int = 0) -> Outcome:
        """Press a key or chord: `enter`, `ctrl+s`, or `mod+s` for this system's shortcut key.

        It is pressed `repeat` times, and held for `hold_ms` each time. Raises `focus_lost`, saying how much was sent,
        if another window takes the focus meanwhile.
        """
        return keyboard.press(self._call(), key, repeat=repeat, hold_ms=hold_ms)

    @public
    def open_app(self, name: str = "", *, file: str | Path = "") -> Outcome:
        """Start an app by its name, command or kind (`text editor`), and wait for its window.

        With `file` it opens that document, and `name` may be left out. A file that would be run is `blocked`.
        """
        return opening.open_app(self._call(), name, str(file))

    @public
    def launch(
        self,
        argv: Sequence[str | Path],
        *,
        env: Mapping[str, str] | None = None,
        cwd: str | Path | None = None,
        timeout: float = opening.LAUNCH_SECONDS,
    ) -> Program:
        """Start any program on this desktop, with no shell. `env` is added to the desktop's environment.

        It returns when the program shows a window or ends, or after `timeout` seconds: give 0 for one that does
        neither. If the program ends badly meanwhile, it raises `failed` with its error output.
        """
        return opening.launch(self._call(), list(map(str, argv)), env or {}, None if cwd is None else str(cwd), timeout)

    @public
    def navigate(self, url: str) -> Outcome:
        """Open an address in Truehand's browser, starting it if need be, and wait for the page."""
        return web.navigate(self._call(), url)

    @public
    def windows(self) -> list[WindowInfo]:
        """The open windows and dialogs, topmost first."""
        session = self._call()
        listed, viewport = stack.applications(session.sight.windows()), session.viewport()
        session.note_shown(stack.active(listed))
        return [
            WindowInfo(
                title=window.title,
                app=window.app,
                pid=window.pid,
                box=viewport.box_to_image(window.box),
                active=window.active,
                minimized=window.minimized,
            )
            for window in listed
        ]

    @public
    def focus(self, window: str) -> Outcome:
        """Bring a window to the front and give it the keys. `window` is part of its title, or its app."""
        session = self._call()
        return windows.focus(session, lambda: windows.find(session, title=window))

    @public
    def minimize(self, window: str = "") -> Outcome:
        """Put a window out of the way, by default the active one."""
        session = self._call()
        return windows.minimize(session, lambda: windows.find(session, title=window))

    @public
    def read_clipboard(self) -> str | None:
        """The text on the clipboard, or None if it holds none."""
        return clipboard.read(self._call())

    @public
    def write_clipboard(self, text: str) -> Outcome:
        """Put `text` on the clipboard, in place of what was there."""
        return clipboard.write(self._call(), text)

    @public
    def check(self, kind: conditions.Kind, value: str, *, target: str = "") -> bool | None:
        """Whether a condition holds now; None if that cannot be told. The kinds are those of `--expect`."""
        return conditions.evaluate(self._call(), conditions.Check(kind, value, target)).holds

    @public
    def wait_for(self, kind: conditions.Kind, value: str, *, target: str = "", timeout: float = 10) -> None:
        """Return as soon as a condition holds, or raise `timeout` after that many seconds."""
        conditions.require(self._call(), conditions.Check(kind, value, target), timeout)

    def _call(self, monitor: int | None = None) -> Session:
        return Session(self._client, self._stop or threading.Event(), monitor=monitor)


def _press(session: Session, button: Button, count: int, modifiers: Names) -> pointer.Press:
    names = [modifiers] if isinstance(modifiers, str) else list(modifiers)
    return pointer.Press(button, count, parse_modifiers(names, session.platform.mod))


def _place(session: Session, target: Target) -> pointer.Place:
    if isinstance(target, str | Element):
        return pointer.at_target(session, target if isinstance(target, str) else target.id)
    return pointer.at_point(session, session.to_desktop(*target))


def session_of(desktop: DesktopVerbs) -> Session:
    """A new call, for the rest of the package. It is not public."""
    return desktop._call()
