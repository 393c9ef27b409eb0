"""What only a judge can use: whole pages, the screen before each commit, printed documents and their neighbours."""

import base64
import contextlib
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import PurePath

from truehand import documents
from truehand.desktop import seeing
from truehand.desktop.events import Sending
from truehand.desktop.session import Session
from truehand.documents import printing
from truehand.errors import TruehandError
from truehand.names import quoted
from truehand.safety.secrets import is_secret_field
from truehand.sight import quirks
from truehand.verifier.evidence import Evidence, Input, Page
from truehand.verifier.gathering import neighbours, pages
from truehand.verifier.rows import is_web_page

_MOST_PAGES, _MOST_SCREENS, _MOST_PRINTED, _MOST_HANDLED = 30, 6, 2, 8
_MOST_PARTS = 2000
"""Of a document that is printed."""


class CloserLook:
    def __init__(self, session: Session, began: float, *, with_first_screen: bool) -> None:
        self._session, self._began = session, began
        self._first_screen = self._screen() if with_first_screen else ""
        self._pages: list[Page] = []
        self._screens: deque[tuple[int, str]] = deque(maxlen=_MOST_SCREENS)

    def before_commit(self, step: int, one: Input, event: Sending) -> None:
        """A form goes when it is sent, and with it what only its colours or its closed sections told."""
        secrets = self._session.secrets
        # No secret can be masked in a picture.
        if not (any(map(is_secret_field, one.form)) or secrets.occur_in([node.value for node in one.form])):
            with contextlib.suppress(TruehandError):
                self._screens.append((step, self._screen()))
        is_in_page = one.window and any(map(is_web_page, event.scene.nodes_in(one.window)))
        if is_in_page and len(self._pages) < _MOST_PAGES:
            self._pages += filter(None, [pages.read(self._session, step - 1, self._began)])

    def added_to(self, evidence: Evidence) -> Evidence:
        """With these, as things stand now."""
        last = pages.read(self._session, len(evidence.inputs), self._began)
        shown = {"the screen at the end": self._screen()}
        spare: dict[str, str] = {}
        for name, picture, is_telling in (*self._printed(evidence), *self._others(evidence, has_a_page=bool(last))):
            (shown if is_telling else spare)[name] = picture
        return replace(
            evidence,
            pages=(*self._pages, *filter(None, [last])),
            pictures=shown,
            spare_pictures=spare,
            handled=dict(islice(neighbours.handled(self._session, evidence), _MOST_HANDLED)),
            namesakes=tuple(neighbours.namesakes(self._session, evidence)),
            date=time.strftime("%A, %Y-%m-%d at %H:%M UTC%z"),
        )

    def _others(self, evidence: Evidence, *, has_a_page: bool) -> Iterator[tuple[str, str, bool]]:
        for number, (stretch, picture) in enumerate(pages.pictures(self._session).items() if has_a_page else ()):
            yield f"the page at the end, {stretch}", picture, not number
        # Of an editor, its file tells more. A link sends no form.
        inputs = ((step, evidence.inputs[step - 1]) for step, _ in self._screens)
        sending = [
            step
            for step, one in inputs
            if one.form and not (one.window and one.window.pid in evidence.document_apps)
            if not (one.target and one.target.role == "link")
        ]
        for step, picture in reversed(self._screens):
            yield f"the screen just before step {step}", picture, [step] == sending[-1:]
        if self._first_screen and evidence.inputs:
            nodes = evidence.before.scene.nodes
            is_drawn = any(n.role == "canvas" for n in nodes) or not any(n.source == "accessibility" for n in nodes)
            yield "the screen at the start", self._first_screen, is_drawn and not (evidence.written_at or self._pages)

    def _printed(self, evidence: Evidence) -> Iterator[tuple[str, str, bool]]:
        files = evidence.after.files
        used = [p for p, file in files.items() if file.document and (file.written or p in evidence.open_files)]
        printable = (path for path in used if self._is_printable(path, evidence))
        for path in sorted(printable, key=lambda path: not files[path].written)[:_MOST_PRINTED]:
            was, now = evidence.before.file(path).document, files[path].document
            assert now
            sought = [change.after.text for change in documents.changes(was, now) if change.after] if was else []
            for number, (caption, picture) in enumerate(self._sheets(path, sought)):
                # Few sheets are ever printed.
                is_telling = files[path].written and not number and now.kind != "sheets"
                yield f"{quoted(path, 300)} as it prints now, {caption}", picture, is_telling

    def _is_printable(self, path: str, evidence: Evidence) -> bool:
        """LibreOffice is given only what it has had open, and nothing out of a sandbox."""
        document = evidence.after.files[path].document
        if document is None or document.kind == "pdf":
            return document is not None
        is_small = PurePath(path).suffix.lower() in printing.OFFICE_SUFFIXES and len(document.parts) <= _MOST_PARTS
        was_open = any(map(quirks.is_office, evidence.windows_showing(path)))
        return is_small and was_open and not self._session.platform.sandbox

    def _sheets(self, path: str, sought: list[str]) -> list[printing.Sheet]:
        # The file may have changed since it was read. PDFium's faults are RuntimeErrors.
        with contextlib.suppress(OSError, RuntimeError):
            file = self._session.platform.host_path(path)
            is_office = file.suffix.lower() in printing.OFFICE_SUFFIXES
            data = printing.as_pdf(file, self._session.checkpoint) if is_office else file.read_bytes()
            return printing.sheets(data, sought) if data else []
        return []

    def _screen(self) -> str:
        return base64.b64encode(seeing.picture(self._session, self._session.viewport()).data).decode()
