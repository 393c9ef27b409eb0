"""A model may send `done` in the same turn as its last steps. It waits if those brought something unforeseen."""

from truehand.desktop.events import Acted, Event
from truehand.desktop.read_back import FieldRead
from truehand.desktop.session import Session
from truehand.names import quoted
from truehand.nodes import Node


class Surprises:
    """What has happened since the model was last shown the screen. It hears the steps inside scripts too."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._windows: set[int] = set()
        self._page_dialogs: list[Node] = []
        self._mismatch = ""
        self._has_acted = False
        session.client.listeners.append(self._hear)

    def reset(self) -> None:
        self._windows = {window.id for window in self._session.sight.windows()}
        self._page_dialogs, self._mismatch, self._has_acted = [], "", False

    def first(self) -> str:
        """Empty if there is none. A dialog that a later step closed is none."""
        if not self._has_acted:
            return ""
        new = (window for window in self._session.sight.windows() if window.id not in self._windows)
        names = [window.title for window in new if window.kind == "dialog" or window.modal]
        names += [node.name for node in self._page_dialogs]
        return f"the dialog {quoted(names[0], 120)} opened, and is still open" if names else self._mismatch

    def _hear(self, event: Event) -> None:
        proof = event.proof if isinstance(event, Acted | FieldRead) else None
        # A step that only led to a dialog is no surprise once that has been answered.
        if proof and not proof.holds and proof.detail and not (isinstance(event, Acted) and event.changes.opened):
            self._mismatch = f"a step did not read back as it was meant ({proof.detail.removeprefix('but ')})"
        if not isinstance(event, Acted):
            return
        self._has_acted = True
        showing = {node.id for node in event.scene.nodes}
        appeared = (node for node in event.changes.appeared if node.role == "dialog")
        self._page_dialogs = [node for node in (*self._page_dialogs, *appeared) if node.id in showing]
