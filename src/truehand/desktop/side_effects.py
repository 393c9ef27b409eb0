"""What an action did that the screen may not show: requests, downloads, saving, copying, a moved caret, a crash."""

import time
from contextlib import suppress
from typing import NamedTuple

from truehand.browser.activity import Download, Request
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.keys import CURSOR_KEYS
from truehand.names import quoted
from truehand.nodes import Node
from truehand.platforms.base import Window
from truehand.platforms.processes import file_shown_in
from truehand.safety.intent import Intent
from truehand.safety.secrets import is_secret_field
from truehand.sight import quirks, stack
from truehand.vocabulary import words

_ANSWER_SECONDS = 1.0
_DOWNLOAD_SECONDS = 5.0
_MOST_TOLD = 5
_CARET_LEAD = 20
_CLOCK_LAG_SECONDS = 0.02
"""A file's time comes from a coarser clock."""


class SideEffect(NamedTuple):
    line: str
    is_change: bool = True
    """Whether it shows that the action did something. If not, it is only told."""


class SideEffects:
    """Lasts for one action."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._browser_since: float | None = None
        self._tells_requests = False
        self._clipboard_before: int | None = None
        self._may_save_since: float | None = None
        self._caret_before: tuple[Node, int | None] | None = None

    def before_input(self, intent: Intent, window: Window | None) -> None:
        if self._may_save_since is None and _may_save(intent, window):
            self._may_save_since = time.time() - _CLOCK_LAG_SECONDS
        # A file manager empties the clipboard once it has moved what was cut.
        is_paste = intent.chord is not None and intent.chord.is_paste
        if self._clipboard_before is None and intent.verb in ("click", "key") and not is_paste:
            with suppress(TruehandError):
                self._clipboard_before = self._session.platform.clipboard.version()
        if self._caret_before is None and (field := _field_moved_in(intent)):
            self._caret_before = field, self._caret(field)
        if intent.url or quirks.is_browser(window):
            self._session.machine.browser.activity.note_input()
            self._browser_since = self._browser_since or time.monotonic()
            # What a page fetches as it loads or scrolls is no news.
            self._tells_requests |= intent.verb in ("click", "drag", "key", "type", "script")

    def collect(self) -> list[SideEffect]:
        crashes = map(SideEffect, self._session.machine.programs.crashes())
        return [*crashes, *self._in_browser(), *self._saved(), *self._on_clipboard()]

    def of_the_caret(self, focused: Node | None) -> list[SideEffect]:
        """A caret blinks, so its pixels do not tell that it has moved."""
        field, before = self._caret_before or (None, None)
        if not (field and focused and focused.id == field.id) or before is None:
            return []
        now, text = self._caret(focused), focused.value or ""
        if now is None or now == before:
            return []
        # A part of a secret would not be masked.
        may_quote = 0 < now <= len(text) and self._session.secrets.redact(text) == text
        lead = f", after {quoted(text[max(0, now - _CARET_LEAD) : now])}" if may_quote else ""
        return [SideEffect(f"caret: at {now}{lead}")]

    def _caret(self, field: Node) -> int | None:
        with suppress(TruehandError):
            return self._session.platform.accessibility.caret(field)
        return None

    def _saved(self) -> list[SideEffect]:
        window = stack.active(self._session.sight.windows()) if self._may_save_since else None
        if window and self._may_save_since and (path := file_shown_in(window.pid, window.title)):
            with suppress(OSError, TruehandError):
                if self._session.platform.host_path(path).stat().st_mtime >= self._may_save_since:
                    return [SideEffect(f"saved: {quoted(path, 200)} was written")]
        return []

    def _on_clipboard(self) -> list[SideEffect]:
        clipboard = self._session.platform.clipboard
        with suppress(TruehandError):
            if self._clipboard_before is not None and self._clipboard_before != clipboard.version():
                text = clipboard.read()
                holds = f"{len(text):,} characters: {quoted(text)}" if text else "something that is not text"
                return [SideEffect(f"copied: the clipboard holds {holds}")]
        return []

    def _in_browser(self) -> list[SideEffect]:
        """Waits a little for a download to end, and for the answer to what was sent to a server."""
        if not self._entries():
            return []
        for kind, seconds in ((Request, _ANSWER_SECONDS), (Download, _DOWNLOAD_SECONDS)):
            self._await(kind, seconds)
        entries = sorted(self._entries(), key=lambda entry: isinstance(entry, Request) and not entry.has_failed)
        effects = {str(entry): isinstance(entry, Download) or not entry.is_background for entry in entries}
        return [SideEffect(*each) for each in effects.items()][:_MOST_TOLD]

    def _await(self, kind: type[Request | Download], seconds: float) -> None:
        def has_ended() -> bool:
            awaited = (each for each in self._entries() if not (isinstance(each, Request) and each.is_background))
            return not any(isinstance(entry, kind) and entry.is_pending for entry in awaited)

        self._session.poll(has_ended, seconds)

    def _entries(self) -> list[Request | Download]:
        """A request that only reads shows its result on the page, unless it failed."""
        if self._browser_since is None:
            return []
        return [
            entry
            for entry in self._session.machine.browser.activity.since(self._browser_since)
            if isinstance(entry, Download) or (self._tells_requests and (entry.is_write or entry.has_failed))
        ]


def _field_moved_in(intent: Intent) -> Node | None:
    field = next(iter(intent.controls), None) if intent.chord and intent.chord.key in CURSOR_KEYS else None
    return field if field and field.handle and "editable" in field.states and not is_secret_field(field) else None


def _may_save(intent: Intent, window: Window | None) -> bool:
    """Listing an app's files is too slow to do after every action."""
    if window is None or quirks.is_browser(window):
        return False
    if window.kind == "dialog" or (intent.chord and intent.chord.key == "s" and intent.chord.modifiers):
        return True
    return intent.verb == "click" and any(words("control.confirms").occur_in(each.name) for each in intent.controls)
