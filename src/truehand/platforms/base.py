"""What Truehand needs of an operating system, as narrow protocols.

Rules for every back end:

- Positions are physical desktop pixels, and may be negative.
- Any thread may call any method. Only `Input` is called by one thread at a time.
- Every call into another program has a deadline.
- A fault is a `TruehandError`. A missing ability is `unavailable`, with the remedy.
- Nothing is printed: stdout may carry MCP.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol, TypedDict, Unpack, runtime_checkable

from truehand.geometry import Box, Pixels, Point
from truehand.keys import Modifier
from truehand.nodes import Node, TableRef
from truehand.platforms.watching import WatchInput

Button = Literal["left", "middle", "right", "back", "forward"]
Direction = Literal["up", "down", "left", "right"]
NodeAction = Literal["click", "set-value", "focus", "expand", "collapse", "scroll-into-view", "select-text"]
System = Literal["linux", "windows", "macos"]

SECRET_PREFIX = "TRUEHAND_SECRET_"
"""Of the variables that give named secrets."""


@dataclass(frozen=True, slots=True)
class Monitor:
    name: str
    box: Box
    scale: float = 1.0
    """Physical pixels per logical pixel."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Window:
    id: int
    title: str
    app: str
    """The process's name, such as `mousepad`."""
    pid: int
    """0 when unknown."""
    box: Box
    """What the app draws, without shadows."""
    frame: Box
    """`box` and its title bar and borders: what hides the windows below."""
    kind: Literal["normal", "dialog", "popup", "tooltip", "panel", "desktop", "overlay"] = "normal"
    """An `overlay` can be seen and clicked through, as a screen tint or a recorder's frame can."""
    app_id: str = ""
    """The window class, app id or bundle id."""
    active: bool = False
    minimized: bool = False
    """Also true on another workspace: the window does not show."""
    maximized: bool = False
    """Also true in full screen."""
    modal: bool = False
    parent: int | None = None


@dataclass(frozen=True, slots=True)
class Tree:
    """What accessibility says of some windows. A window with no tree simply has no nodes."""

    nodes: tuple[Node, ...] = ()
    """In reading order, only what shows, each box cut to its scrolled view, without mere layout containers."""
    notes: tuple[str, ...] = ()
    """For the caller: an app that did not answer, or how to turn a missing tree on."""


@dataclass(frozen=True, slots=True)
class TableRows:
    """Some consecutive rows of a table. Each has one text for every column."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    total: int | None
    """How many rows the table has, without its header."""
    note: str = ""
    """What was not read."""


@dataclass(frozen=True, slots=True)
class DocumentText:
    """The document in a window, with what is scrolled out of view."""

    text: str
    address: str = ""
    """Its URL, where the app tells it."""
    is_whole: bool = True
    """False if the time ran out before its end."""
    only_in_view: bool = False
    """The app tells nothing of what is out of view, as with slides."""


@dataclass(frozen=True, slots=True)
class MenuEntry:
    path: tuple[str, ...]
    description: str = ""
    enabled: bool = True
    checked: bool | None = None
    shortcut: str = ""


@dataclass(frozen=True, slots=True)
class App:
    name: str
    command: tuple[str, ...]
    aliases: tuple[str, ...] = ()
    """Its generic name, keywords, launcher id and window class."""
    file_types: tuple[str, ...] = ()
    """The MIME types that it opens, where its launcher tells."""


class Process(Protocol):
    @property
    def pid(self) -> int: ...

    def poll(self) -> int | None:
        """The exit status, or None while it runs."""

    def terminate(self) -> None: ...


class Screen(Protocol):
    def monitors(self) -> list[Monitor]:
        """As they are now, the primary first. It is called for every action, so it must be cheap."""

    def capture(self, box: Box) -> Pixels:
        """A fresh array that the caller owns, without the pointer. Parts on no monitor are black."""

    def locked(self) -> bool: ...


class Damage(Protocol):
    """Reports of where the screen was drawn on, which may have left the pixels as they were."""

    def since(self, mark: int | None) -> tuple[int, list[Box] | None]:
        """A new mark, and where there was drawing since `mark`. None if that is not known."""

    def wait(self, mark: int, timeout: float) -> None:
        """Return once there has been drawing since `mark`, or at the deadline."""

    def distrust(self) -> None:
        """Pixels changed without a report. From now on, nothing is known."""


class Input(Protocol):
    def pointer(self) -> Point | None:
        """Where the pointer is, whoever moved it; None where the system does not tell."""

    def move(self, point: Point) -> None: ...

    def button(self, button: Button, down: bool) -> None: ...

    def scroll(self, direction: Direction, notches: int) -> None: ...

    def key(self, key: str, down: bool) -> None:
        """`key` is in `keys.NAMED_KEYS` or is one character, which must work under any layout."""

    def type(self, text: str, checkpoint: Callable[[], None]) -> None:
        """Type exactly `text`, without the clipboard; newline is Enter, tab is Tab and U+007F is Delete.

        `checkpoint` is called at least every 50 ms, with no key down, and may raise to end the typing.
        The layout and Caps Lock are left as they were.
        """

    def release_all(self) -> None:
        """Let go of every key and button that this object holds down."""


class Windows(Protocol):
    """Every change is a request, which the app or the window manager may refuse. The caller checks the list."""

    def list(self) -> list[Window]:
        """Topmost first, with open menus and tooltips. It is polled, so it must be cheap."""

    def focus(self, window: Window) -> None:
        """Ask for the window to be shown if it is minimized, raised and focused."""

    def minimize(self, window: Window) -> None: ...

    def close(self, window: Window) -> None:
        """As its close button does: the app may ask about unsaved work, and is never killed."""

    def maximize(self, window: Window) -> None:
        """Ask for a window that shows to fill its monitor."""

    def restore(self, window: Window) -> None:
        """Ask for a maximized window that shows to take its earlier size. It is `focus` that undoes `minimize`."""

    def move(self, window: Window, box: Box) -> None:
        """Ask for `box` to be the `frame` of a window, freshly listed, that is neither minimized nor maximized.

        The app may round the size or keep a minimum.
        """

    def wait_idle(self, window: Window, timeout: float) -> bool:
        """Wait until the window's app has handled the input sent so far and has no work in hand.

        False if it still had at the deadline. True at once where the system cannot tell.
        """


class Accessibility(Protocol):
    def read(self, windows: Sequence[Window]) -> Tree:
        """Answers within 1.5 s however many apps are frozen. A popup comes with the windows of its app."""

    def refresh(self, node: Node) -> Node | None:
        """The same control now, with its whole value; None if it is gone or no longer shows."""

    def cover_at(self, node: Node, point: Point) -> str | None:
        """The name, maybe empty, of what its own app draws over the node there. None if nothing, or if unknown."""

    def offscreen(self, window: Window, sought: str = "") -> list[Node]:
        """Controls and text that are scrolled out of view, as far as they can be listed safely.

        A list that is too long to give whole may still give the items whose name holds `sought`.
        """

    def tables(self, window: Window) -> list[TableRef]:
        """The window's tables in reading order, with those that are scrolled out of view."""

    def table_rows(self, table: TableRef, offset: int, limit: int, columns: range | None = None) -> TableRows | None:
        """Up to `limit` rows after the first `offset`, in view or not. None if the app does not tell.

        A sheet gives its used range; with `columns`, exactly the cells asked for.
        """

    def document(self, window: Window) -> DocumentText | None:
        """The web page or text document in the window. None if there is none, or its app tells only what shows."""

    def caret(self, field: Node) -> int | None:
        """How many characters of a field lie before its caret. None if the system does not tell."""

    def choices(self, node: Node) -> list[str]:
        """The options of a drop-down, without opening it. Empty where they cannot be listed."""

    def menus(self, window: Window) -> list[MenuEntry]:
        """Every command of the window's menu bar, without opening a menu."""

    def perform(self, node: Node, action: NodeAction, value: str = "") -> None:
        """Returns even when the action opens a modal dialog.

        `select-text` is for paragraphs. It selects all of one, or with the value `end` puts the caret there.
        """


class LiveTree(Protocol):
    """Trees that are kept, and read again only where they are stale."""

    def invalidate(self, window: int, boxes: Sequence[Box]) -> None:
        """What the window has there may have changed."""

    def catch_up(self, window: int) -> None:
        """The window has drawn. Have an app that holds changes back from its tree hand them over. Does not wait."""

    def read(self, windows: Sequence[Window]) -> Tree:
        """As `Accessibility.read`, provided that every change of the windows' pixels was passed to `invalidate`."""


@runtime_checkable
class KeepsTrees(Protocol):
    """An `Accessibility` whose system has events."""

    def live_tree(self) -> LiveTree: ...


class Clipboard(Protocol):
    def read(self) -> str | None:
        """None when it holds no text."""

    def version(self) -> int:
        """Changes whenever anything is copied, also the same again."""

    def write(self, text: str) -> None: ...


class LaunchOptions(TypedDict, total=False):
    env: Mapping[str, str]
    """Added to the desktop's environment."""
    cwd: str | None
    stdout: int
    """A file descriptor. Without one, the output is discarded."""
    stderr: int


def without_secrets(environ: Mapping[str, str]) -> dict[str, str]:
    """For an app, in which a terminal's `env` would show them."""
    return {name: value for name, value in environ.items() if not name.upper().startswith(SECRET_PREFIX)}


class Apps(Protocol):
    def installed(self) -> list[App]: ...

    def find(self, name: str) -> App:
        """By name, generic name or command. Raises `not_found` with the nearest names."""

    def for_file(self, path: Path) -> App:
        """The app that opens this file or folder when its path is added to the command. Else `not_found`."""

    def launch(self, command: Sequence[str], **options: Unpack[LaunchOptions]) -> Process:
        """Start it on this desktop with accessibility on: no shell, and none of our standard streams."""


@dataclass(frozen=True, slots=True, kw_only=True)
class SandboxOptions:
    shares: tuple[Path, ...] = ()
    """Folders that apps may read and write, at the same paths."""
    network: bool = True
    home: str | None = None
    """The name of a home that outlasts the desktop."""
    copies_home: bool = False
    """Work on a copy of that home, so that many desktops can start from it at once."""


class Sandbox(Protocol):
    """Apps in a sandbox have paths, ports and pids of their own. This turns them into ours."""

    @property
    def profiles(self) -> Path:
        """Where apps keep their profiles, as they see it."""

    def host_path(self, path: Path) -> Path: ...

    def host_port(self, port: int) -> int:
        """The port of our loopback that leads to this port of theirs."""

    def host_pid(self, pid: int) -> int:
        """0 if there is no such process."""


@dataclass(frozen=True, kw_only=True)
class Platform:
    name: Literal["x11", "wayland", "windows", "macos"]
    system: System
    identity: str
    """The same in every process on this desktop, and safe in a file name. It names the input lock."""
    screen: Screen
    input: Input
    windows: Windows
    accessibility: Accessibility
    clipboard: Clipboard
    apps: Apps
    close: Callable[[], None]
    environ: Mapping[str, str]
    """The environment of a program on this desktop."""
    damage: Damage | None = None
    watch_input: WatchInput | None = None
    """None where a person's input cannot be heard."""
    scratch: Path | None = None
    """A virtual desktop's own folder, which goes when it does. None on a person's desktop."""
    sandbox: Sandbox | None = None

    def host_path(self, path: str | Path) -> Path:
        """Where this process finds the file that an app knows by `path`, which may be relative or begin with `~`.

        Read files only through this. In a sandbox it is another place, and a file that apps cannot see does not exist.
        """
        absolute = Path(os.path.expanduser(path)).absolute()  # noqa: PTH111 - Path.expanduser raises for ~name.txt
        return self.sandbox.host_path(absolute) if self.sandbox else absolute

    @property
    def mod(self) -> Modifier:
        return "super" if self.system == "macos" else "ctrl"
