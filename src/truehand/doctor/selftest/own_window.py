"""The self-test's window as the checks see it: where it is on the screen, and what it says it received."""

import contextlib
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

import cv2
import numpy as np

from truehand.doctor.selftest import window as plan
from truehand.errors import TruehandError
from truehand.geometry import Box, Pixels, Point
from truehand.keys import parse_chord
from truehand.platforms.base import Button, Platform, Window

_START_SECONDS = 20.0
_POLL_SECONDS = 0.01
_COLOUR_TOLERANCE = 45  # A monitor's colour profile shifts what is captured.

Event = dict[str, Any]
_Found = TypeVar("_Found")


def find_pad(pixels: Pixels) -> Box | None:
    def near(colour: tuple[int, int, int]) -> Any:
        middle = np.array(colour[::-1])
        return cv2.inRange(pixels[..., :3], middle - _COLOUR_TOLERANCE, middle + _COLOUR_TOLERANCE)

    corners, rest = near(plan.CORNER_COLOUR), near(plan.PAD_COLOUR)
    # Scaling blends the two colours where they meet, so each is found by itself.
    for outline in cv2.findContours(rest, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        box = Box(*cv2.boundingRect(outline))
        shaped = box.width >= plan.PAD_WIDTH / 2 and abs(box.width - box.height * plan.PAD_WIDTH / plan.PAD_HEIGHT) < 8
        quarter = Box(box.x, box.y, box.width // 2, box.height // 2)
        if shaped and quarter.crop(corners).mean() > 0.9 * 255 and box.crop(rest).mean() > 0.7 * 255:
            return box
    return None


class OwnWindow:
    def __init__(self, platform: Platform, toolkits: Sequence[str] = ("gtk", "tk"), timeout: float = 4.0) -> None:
        self.platform = platform
        self.timeout = timeout
        sandbox = platform.sandbox
        temporary = platform.environ["TMPDIR"] if sandbox else tempfile.gettempdir()
        self._folder = tempfile.TemporaryDirectory(
            prefix="truehand-self-test-", dir=platform.host_path(temporary), ignore_cleanup_errors=True
        )
        self._log = Path(self._folder.name, "log.jsonl")
        self._log.touch()
        self._events: list[Event] = []
        self._read_bytes = self._forgotten = 0
        self._unseen = False
        log = Path(temporary, *self._log.parts[-2:])
        # The window closes when its reader has gone. In a sandbox it cannot see us, but its first process ends with us.
        command = [sys.executable, "-m", plan.__name__, str(log), str(1 if sandbox else os.getpid()), *toolkits]
        self.process = platform.apps.launch(command)
        try:
            first = self._await_start()
        except TruehandError:
            self.close()
            raise
        self.pid: int = sandbox.host_pid(first["pid"]) if sandbox else first["pid"]
        self.toolkit: str = first["toolkit"]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.let_go()
        self.process.terminate()
        self._folder.cleanup()

    def let_go(self) -> None:
        with contextlib.suppress(TruehandError):
            self.platform.input.release_all()

    def until(self, look: Callable[[], _Found | None], failure: Callable[[], str], seconds: float = 0) -> _Found:
        deadline = time.monotonic() + (seconds or self.timeout)
        while not (found := look()):
            if time.monotonic() > deadline:
                raise TruehandError("failed", failure())
            time.sleep(_POLL_SECONDS)
        return found

    def forget(self) -> None:
        """`events` then gives only later ones."""
        self._forgotten = len(self._history())

    def events(self, kind: str) -> list[Event]:
        return [event for event in self._history()[self._forgotten :] if event["event"] == kind]

    def expect(self, what: str, received: Callable[[], object], wanted: object) -> None:
        self.until(lambda: received() == wanted, lambda: f"{what}: sent {wanted!r}, but the window got {received()!r}.")

    @property
    def text(self) -> str:
        return str(self._latest("text").get("text", ""))

    @property
    def focused(self) -> bool:
        return bool(self._latest("focus").get("has"))

    def window(self, title: str = plan.TITLE) -> Window:
        def look() -> Window | None:
            listed = (window for window in self.platform.windows.list() if window.title == title)
            return next((window for window in listed if window.pid in (self.pid, 0)), None)

        return self.until(look, lambda: f"The window {title!r} is not in the list of windows.")

    def pad(self) -> Box:
        """Where the pad is now, in two pictures running: a window may glide into place."""
        sightings: list[Box | None] = [None]

        def look() -> Box | None:
            sightings.append(self._sight_pad())
            return sightings[-1] if sightings[-1] == sightings[-2] else None

        failure = "The test window is not in the picture of the screen. Leave it uncovered, and check the permissions."
        if self._unseen and not self._sight_pad():  # One long wait is enough.
            raise TruehandError("failed", failure)
        self._unseen = True
        pad = self.until(look, lambda: failure)
        self._unseen = False
        return pad

    def click(self, point: Point, button: Button = "left") -> None:
        self.platform.input.move(point)
        self.platform.input.button(button, True)
        self.platform.input.button(button, False)

    def take_focus(self) -> None:
        if not self.focused:
            self.click(self.pad().center)
            self.until(lambda: self.focused, lambda: "The test window did not take the focus, so no key was sent.")

    def press(self, *chords: str) -> None:
        for chord in (parse_chord(text, self.platform.mod) for text in chords):
            self.require_focus()
            for key in (*chord.modifiers, chord.key):
                self.platform.input.key(key, True)
            for key in (chord.key, *reversed(chord.modifiers)):
                self.platform.input.key(key, False)

    def type(self, text: str) -> None:
        self.platform.input.type(text, self.require_focus)

    def clear(self) -> None:
        self.take_focus()
        self.press("mod+a", "backspace")
        self.expect("Selecting all and deleting", lambda: self.text, "")

    def require_focus(self) -> None:
        if not self.focused:
            raise TruehandError("focus_lost", "Another window took the focus. Run the test again, and leave it alone.")

    def _await_start(self) -> Event:
        def look() -> Event | None:
            ended = self.process.poll() is not None
            silent_end = {"message": f"it ended with status {self.process.poll()}"} if ended else None
            return self._latest("ready") or self._latest("error") or silent_end

        first = self.until(look, lambda: f"The test window did not open within {_START_SECONDS:g} s.", _START_SECONDS)
        if "message" in first:
            raise TruehandError(
                "unavailable", f"The test window cannot open ({first['message']}). Install GTK 3, or Python's tkinter."
            )
        return first

    def _sight_pad(self) -> Box | None:
        for monitor in self.platform.screen.monitors():
            if pad := find_pad(self.platform.screen.capture(monitor.box)):
                return pad.moved(monitor.box.x, monitor.box.y)
        return None

    def _latest(self, kind: str) -> Event:
        return next((event for event in reversed(self._history()) if event["event"] == kind), {})

    def _history(self) -> list[Event]:
        with self._log.open("rb") as file:
            file.seek(self._read_bytes)
            whole_lines = file.read().rpartition(b"\n")
        self._read_bytes += len(whole_lines[0] + whole_lines[1])
        self._events += map(json.loads, whole_lines[0].splitlines())
        return self._events
