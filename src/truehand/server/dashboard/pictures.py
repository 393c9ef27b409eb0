"""Pictures of the desktop for a person. They are no tool calls: nothing is logged, and no caller's view changes."""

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

_SURROUNDINGS = (260, 130)
_AMBER = (11, 158, 245, 255)


class Question(NamedTuple):
    id: str
    deadline: float
    picture: Screenshot | None


class Pictures:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._session = service.session("dashboard")
        self.question: Question | None = None
        """The pending approval, pictured as it was asked: by the time a person looks, the dashboard may cover it."""
        service.listeners.add(self._note_question)

    def live(self, monitor: int) -> tuple[Screenshot, int]:
        """And how many monitors there are."""
        if not self._session.settings.accept:
            consent.require()
        count = len(self._session.platform.screen.monitors())
        session = replace(self._session, monitor=monitor if monitor < count else 0)
        return seeing.picture(session, session.viewport()), count

    def _note_question(self) -> None:
        pending = self._service.pending
        if pending is None:
            self.question = None
        elif self.question is None or self.question.id != pending.id:
            picture = None
            with suppress(TruehandError):
                picture = _picture_of(self._session, pending.box)
            self.question = Question(pending.id, time.monotonic() + pending.seconds, picture)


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

    across, down = _SURROUNDINGS
    area = Box.from_edges(
        max(screen.x, control.x - across),
        max(screen.y, control.y - down),
        min(screen.right, control.right + across),
        min(screen.bottom, control.bottom + down),
    )
    return seeing.picture(session, Viewport.fitting(area), [spotlight])
