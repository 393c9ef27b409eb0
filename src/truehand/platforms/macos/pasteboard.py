"""Text on the general pasteboard. Reading waits on the app that promised it, or on a person's permission."""

from AppKit import NSPasteboard, NSPasteboardTypeString
from objc import autorelease_pool

from truehand import threads
from truehand.errors import TruehandError

_SECONDS = 4.0
_LATE = "The pasteboard did not answer. Allow pasting if macOS is asking, or copy something else."


class MacClipboard:
    def read(self) -> str | None:
        return threads.with_timeout(_read, _SECONDS, _LATE)

    def version(self) -> int:
        return threads.with_timeout(lambda: int(NSPasteboard.generalPasteboard().changeCount()), _SECONDS, _LATE)

    def write(self, text: str) -> None:
        threads.with_timeout(lambda: _write(text), _SECONDS, _LATE)


def _read() -> str | None:
    with autorelease_pool():
        text = NSPasteboard.generalPasteboard().stringForType_(NSPasteboardTypeString)
        return None if text is None else str(text)


def _write(text: str) -> None:
    with autorelease_pool():
        pasteboard = NSPasteboard.generalPasteboard()
        pasteboard.clearContents()
        if not pasteboard.setString_forType_(text, NSPasteboardTypeString):
            raise TruehandError("failed", "Another app took the pasteboard at the same moment. Try again.")
