"""Dialogs that outlive a task: those that a flow must not leave, and those that an earlier one left."""

import contextlib
import time

from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.platforms.base import Window
from truehand.sight import stack

_MOST_NESTED = 4
_CLOSE_SECONDS = 3.0


class Dialogs:
    """Made when a task begins."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._from_before = {window.id for window in session.sight.windows()}
        self._flow: tuple[Window, set[int]] | None = None
        """While a flow has dialogs open: its document, and the windows that were there before it."""

    def in_the_way(self) -> Window | None:
        """The dialog from before this task that keys for the active app's document would go to."""
        windows = self._session.sight.windows()
        active = stack.active(windows)
        dialog = active and (stack.blocking_dialog(windows, active) or active)
        belongs_to_a_window = dialog and dialog.kind == "dialog" and (dialog.modal or dialog.parent)
        return dialog if dialog and belongs_to_a_window and dialog.id in self._from_before else None

    def flow_begins(self, document: Window | None) -> None:
        self._flow = (document, {window.id for window in self._session.sight.windows()}) if document else None

    def flow_ends(self) -> None:
        if not self._opened():
            self._flow = None

    def cancel(self) -> None:
        """Close what an unfinished flow opened, as a dialog's close button does.

        That presses no key and no button, so it confirms nothing, and can be done after a refusal or a stop.
        """
        with contextlib.suppress(TruehandError):
            for _ in range(_MOST_NESTED):
                if not (opened := self._opened()):
                    return
                self._session.platform.windows.close(opened[0])
                # Not `session.poll`, which ends at once after a stop.
                deadline = time.monotonic() + _CLOSE_SECONDS
                while opened[0].id in (window.id for window in self._opened()) and time.monotonic() < deadline:
                    time.sleep(0.02)

    def _opened(self) -> list[Window]:
        """Topmost first. A portal's file chooser belongs to another process, but names the document as its parent."""
        if self._flow is None:
            return []
        document, known = self._flow
        new = [w for w in self._session.connection.sight.windows() if w.kind == "dialog" and w.id not in known]
        parents = {document.id, *(window.id for window in new if window.parent == document.id)}
        return [window for window in new if window.pid == document.pid or window.parent in parents]
