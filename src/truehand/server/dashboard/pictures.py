"""Pictures of the desktop for a person. They are no tool calls: nothing is logged, and no caller's view changes."""

import threading
import time
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from truehand.desktop import seeing
from truehand.desktop.session import Session
from truehand.desktop.values import Screenshot
from truehand.errors import TruehandError
from truehand.geometry import Box, Pixels, Viewport
from truehand.safety import consent
from truehand.server.service import Service
from truehand.sight import stack

_LEAST_WIDTH = 440
_MARGIN = 60
_AMBER = (11, 158, 245, 255)


class LiveView(NamedTuple):
    picture: Screenshot
    monitors: int
    windows: int


class Question(NamedTuple):
    id: str
    deadline: float
    picture: Screenshot | None


class Pictures:
    def __init__(self, service: Service, session: Session) -> None:
        self._service = service
        self._session = session
        self._question: Question | None = None
        self._noting = threading.Lock()
        service.listeners.add(self._note_question)

    def live(self, monitor: int) -> LiveView:
        if not self._session.settings.accept:
            consent.require()
        count = len(self._session.platform.screen.monitors())
        session = replace(self._session, monitor=monitor if monitor < count else 0)
        windows = stack.applications(session.sight.windows())
        return LiveView(seeing.picture(session, session.viewport()), count, len(windows))

    def question(self) -> Question | None:
        """The pending approval, pictured as it was asked: by the time a person looks, the dashboard may cover it."""
        self._note_question()
        return self._question

    def _note_question(self) -> None:
        with self._noting:
            pending = self._service.pending
            if pending is None:
                self._question = None
            elif self._question is None or self._question.id != pending.id:
                deadline, picture = time.monotonic() + pending.seconds, None
                with suppress(TruehandError):
                    picture = _picture_of(self._session, pending.box)
                self._question = Question(pending.id, deadline, picture)


def _picture_of(session: Session, control: Box | None) -> Screenshot:
    monitors = (monitor.box for monitor in session.platform.screen.monitors())
    screen = next((box for box in monitors if control and box.contains(control.center)), None)
    if control is None or screen is None:
        return seeing.picture(session, session.viewport())

    def spotlight(image: Pixels, viewport: Viewport) -> None:
        shown = Box(*(round(side) for side in viewport.box_to_image(control))).grown(3)
        lit = shown.crop(image).copy()
        image[..., :3] = image[..., :3] * 0.6
        shown.grown(3).crop(image)[:] = _AMBER
        shown.crop(image)[:] = lit

    return seeing.picture(session, Viewport.fitting(_surroundings(control, screen)), [spotlight])


def _surroundings(control: Box, screen: Box) -> Box:
    """Twice as wide as high, with the control as near its middle as the screen's edges allow."""
    wanted = max(_LEAST_WIDTH, control.width + 2 * _MARGIN, 2 * (control.height + 2 * _MARGIN))
    width, height = min(wanted, screen.width), min(wanted // 2, screen.height)
    left = min(max(screen.x, control.center.x - width // 2), screen.right - width)
    top = min(max(screen.y, control.center.y - height // 2), screen.bottom - height)
    return Box(left, top, width, height)
