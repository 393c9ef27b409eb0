"""What only a judge can use: whole pages, the screen before each commit, printed documents and their neighbours."""

import base64
import contextlib
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from truehand.desktop import seeing
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.safety.secrets import is_secret_field
from truehand.sight import quirks
from truehand.sight.scene import Scene
from truehand.verifier.evidence import Evidence, Page
from truehand.verifier.gathering import neighbours, pages, printed
from truehand.verifier.gathering.printed import Picture

_MOST_PAGES, _MOST_SCREENS, _MOST_HANDLED = 40, 10, 8
_FREE_SECONDS, _SHARE_OF_THE_RUN = 2.0, 0.05
"""How much these looks may slow a run. A page of 5,000 rows takes about a second."""


class CloserLook:
    def __init__(self, session: Session, began: float, *, with_first_screen: bool) -> None:
        self._session, self._began = session, began
        self._first_screen = self._screen() if with_first_screen else ""
        self._pages: deque[Page] = deque(maxlen=_MOST_PAGES)
        self._screens: deque[tuple[int, str]] = deque(maxlen=_MOST_SCREENS)
        self._spent = 0.0

    def before_input(self, step: int, scene: Scene) -> None:
        """A form goes when it is sent, and with it what only its colours or its closed sections told."""
        began = time.monotonic()
        if self._spent > _FREE_SECONDS + _SHARE_OF_THE_RUN * (began - self._began):
            return
        fields = [node for node in scene.nodes if node.value or is_secret_field(node)]
        # No secret can be masked in a picture.
        has_a_secret = any(map(is_secret_field, fields)) or self._session.secrets.occur_in([n.value for n in fields])
        if scene.read and not has_a_secret:
            with contextlib.suppress(TruehandError):
                self._screens.append((step, self._screen()))
        if quirks.is_browser(scene.active):
            self._pages.extend(filter(None, [pages.read(self._session, step - 1, self._began)]))
        self._spent += time.monotonic() - began

    def added_to(self, evidence: Evidence) -> Evidence:
        """With these, as things stand now."""
        last = pages.read(self._session, len(evidence.inputs), self._began)
        evidence = replace(
            evidence,
            pages=(*self._pages, *filter(None, [last])),
            handled=dict(islice(neighbours.handled(self._session, evidence), _MOST_HANDLED)),
            beside=tuple(neighbours.beside(self._session, evidence)),
            file_notes=dict(neighbours.notes(self._session, evidence)),
            date=time.strftime("%A, %Y-%m-%d at %H:%M UTC%z"),
        )
        found = [
            Picture("the screen at the end", self._screen(), is_telling=True),
            *printed.pictures(self._session, evidence),
            *printed.enlarged(self._session, evidence),
            *(self._of_the_page(last) if last else ()),
            *self._of_screens(evidence),
        ]
        return replace(
            evidence,
            pictures={one.name: one.jpeg for one in found if one.is_telling},
            spare_pictures={one.name: one.jpeg for one in found if not one.is_telling},
            pictured=tuple(dict.fromkeys(one.source for one in found if one.source)),
        )

    def _of_the_page(self, page: Page) -> Iterator[Picture]:
        for number, (stretch, picture) in enumerate(pages.pictures(self._session).items()):
            yield Picture(f"the page at the end, {stretch}", picture, not number, page.url)

    def _of_screens(self, evidence: Evidence) -> Iterator[Picture]:
        # An input that was refused has left a picture too.
        screens = {step: picture for step, picture in self._screens if step <= len(evidence.inputs)}
        sending = max(screens, key=lambda step: (_weight(step, evidence), step), default=0)
        for step, picture in reversed(screens.items()):
            if step > 1 or step == sending or not self._first_screen:
                is_telling = step == sending and _weight(step, evidence) > 0
                yield Picture(f"the screen just before step {step}", picture, is_telling)
        if self._first_screen and evidence.inputs:
            nodes = evidence.before.scene.nodes
            is_drawn = any(n.role == "canvas" for n in nodes) or not any(n.source == "accessibility" for n in nodes)
            is_telling = is_drawn and not (evidence.written_at or self._pages)
            yield Picture("the screen at the start", self._first_screen, is_telling)

    def _screen(self) -> str:
        return base64.b64encode(seeing.picture(self._session, self._session.viewport()).data).decode()


def _weight(step: int, evidence: Evidence) -> int:
    """2 for an input that sent something, and 1 for one that ended a form. Of an editor, its file tells more."""
    one, later = evidence.inputs[step - 1], evidence.inputs[step : step + 1]
    end = later[0].seconds if later else evidence.seconds + 1
    if any(request.is_write and one.seconds <= request.started < end for request in evidence.requests):
        return 2
    is_editor = one.window is not None and one.window.pid in evidence.document_apps
    return int(bool(one.form) and not is_editor and not (one.target and one.target.role == "link"))
