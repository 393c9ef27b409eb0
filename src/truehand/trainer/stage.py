"""The arena in a browser window of its own, at a chosen place, zoom and device scale."""

import contextlib
import math
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import urlencode

import psutil

from truehand import storage
from truehand.browser import program
from truehand.browser.address import BLANK
from truehand.browser.browser import START_SECONDS
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.geometry import Box, Point
from truehand.platforms.base import Window
from truehand.trainer import arena
from truehand.trainer.state import State

_TITLE = "Click trainer"
_PAGE = (960, 600)
"""In CSS pixels, where the monitor has room."""
_MARGIN = 40
_UNWANTED_FLAGS = ("--remote-debugging-port", "--start-maximized", BLANK)


class Setup(NamedTuple):
    place: tuple[float, float]
    """Across and down the monitor's free room, from 0 to 1."""
    zoom: float
    device_scale: float
    theme: Literal["light", "dark"]


SETUPS = (
    Setup((0.1, 0.1), 1, 1, "dark"),
    Setup((1, 1), 1.25, 1, "light"),
    Setup((0.6, 0.3), 1, 1.5, "dark"),
    Setup((0, 0.9), 0.9, 1.25, "light"),
    Setup((0.9, 0), 0.67, 2, "dark"),
)


@dataclass(frozen=True, slots=True)
class Stage:
    session: Session
    board: arena.Board
    window: Window

    @property
    def state(self) -> State:
        return self.board.state

    def wanted_point(self) -> Point:
        """The centre of the wanted target on the desktop. The page lies at the foot of its window."""
        state = self.state
        box = next((w.box for w in self.session.sight.windows() if w.id == self.window.id), self.window.box)
        border = max(0, (box.width - state.page.width) // 2)
        # At a fractional scale the page is rounded up, and overhangs the window's far edges.
        left, top = box.x + border, max(box.y, box.bottom - border - state.page.height)
        return Point(round(left + state.wanted.x), round(top + state.wanted.y))


@contextlib.contextmanager
def opened(session: Session, setup: Setup, *, seed: int, rounds: int, mode: str = "tour") -> Iterator[Stage]:
    board = arena.Board()
    with contextlib.ExitStack() as cleanup:
        url = cleanup.enter_context(arena.served(board))
        url += "?" + urlencode({"mode": mode, "seed": seed, "rounds": rounds, "theme": setup.theme})
        profile = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="truehand-", ignore_cleanup_errors=True))
        known = {window.id for window in session.sight.windows()}
        process = session.platform.apps.launch(_command(session, setup, Path(profile), url))
        cleanup.callback(_end, process.pid)

        def its_window() -> Window | None:
            windows = session.sight.windows() if board.state.status == "playing" else ()
            return next((w for w in windows if w.id not in known and _TITLE in w.title and w.active), None)

        window = session.poll(its_window, START_SECONDS)
        if window is None:
            raise TruehandError("unavailable", "The browser did not show the arena. `truehand doctor` checks it.")
        if not math.isclose(board.state.page.scale, setup.zoom * setup.device_scale, rel_tol=0.01):
            raise TruehandError("unavailable", "The browser ignored the zoom or the device scale. Try Chromium.")
        session.platform.windows.wait_idle(window, START_SECONDS)
        session.note_shown(window)
        yield Stage(session, board, window)


def _command(session: Session, setup: Setup, profile: Path, url: str) -> list[str]:
    program.prepare(profile)
    # Chromium's zoom levels are powers of 1.2.
    zoom = {"partition": {"default_zoom_level": {"x": math.log(setup.zoom, 1.2)}}}
    storage.write_json(profile / "Default" / "Preferences", zoom | {"translate": {"enabled": False}})
    usual = program.command(session.machine.browser.app(), profile, 0, throwaway=True)
    x, y, width, height = (round(side / setup.device_scale) for side in _window(session.viewport().area, setup))
    return [
        *(part for part in usual if not part.startswith(_UNWANTED_FLAGS)),
        f"--force-device-scale-factor={setup.device_scale}",
        f"--window-position={x},{y}",
        f"--window-size={width},{height}",
        f"--app={url}",
    ]


def _window(monitor: Box, setup: Setup) -> Box:
    room, scale = monitor.grown(-_MARGIN), setup.zoom * setup.device_scale
    width, height = min(room.width, round(_PAGE[0] * scale)), min(room.height, round(_PAGE[1] * scale))
    across, down = setup.place
    return Box(
        room.x + round(across * (room.width - width)), room.y + round(down * (room.height - height)), width, height
    )


def _end(pid: int) -> None:
    with contextlib.suppress(psutil.Error):
        browser = psutil.Process(pid)
        for member in [*browser.children(recursive=True), browser]:
            with contextlib.suppress(psutil.Error):
                member.kill()
        browser.wait(5)
