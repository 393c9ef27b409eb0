"""Text on the clipboard. Opening it waits on whoever holds it, and reading on whoever filled it."""

import ctypes
import time
from collections.abc import Iterator
from contextlib import contextmanager

from truehand import threads
from truehand.errors import TruehandError
from truehand.platforms.windows import session
from truehand.platforms.windows.api import kernel32, last_error, user32

_CF_UNICODETEXT = 13
_GMEM_MOVEABLE = 0x2
_HWND_MESSAGE = -3
_OPEN_SECONDS = 2.0
_SECONDS = 4.0
_LATE = "The app that owns the clipboard does not answer. Close it, or copy something else."


class WindowsClipboard:
    """Lines end in CR LF on the clipboard, or classic edit controls paste them as one; and in LF for callers."""

    def __init__(self) -> None:
        self._written = ""

    def read(self) -> str | None:
        text, written = threads.with_timeout(_read, _SECONDS, _LATE), self._written
        # Our own text comes back exactly, whichever line ends it had.
        return written if text == _with_crlf(written) else text and text.replace("\r\n", "\n")

    def version(self) -> int:
        return int(user32.GetClipboardSequenceNumber())

    def write(self, text: str) -> None:
        threads.with_timeout(lambda: _write(_with_crlf(text)), _SECONDS, _LATE)
        self._written = text


def _with_crlf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\n", "\r\n")


def _read() -> str | None:
    with _opened():
        if not user32.IsClipboardFormatAvailable(_CF_UNICODETEXT):
            return None
        memory = user32.GetClipboardData(_CF_UNICODETEXT)
        with _locked(memory) as address:
            data = ctypes.string_at(address, kernel32.GlobalSize(memory))
    return data.decode("utf-16-le", "replace").partition("\0")[0]


def _write(text: str) -> None:
    data = f"{text}\0".encode("utf-16-le")
    memory = kernel32.GlobalAlloc(_GMEM_MOVEABLE, len(data))
    try:
        with _locked(memory) as address:
            ctypes.memmove(address, data, len(data))
        with _opened():
            if not (user32.EmptyClipboard() and user32.SetClipboardData(_CF_UNICODETEXT, memory)):
                raise TruehandError("failed", f"Windows did not take the text (error {last_error()}). Try again.")
    except TruehandError:
        # On success the memory is the system's.
        kernel32.GlobalFree(memory)
        raise


@contextmanager
def _locked(memory: int | None) -> Iterator[int]:
    address = kernel32.GlobalLock(memory)
    if not address:
        raise TruehandError("failed", f"Windows gave no clipboard memory (error {last_error()}). Try again.")
    try:
        yield address
    finally:
        kernel32.GlobalUnlock(memory)


@contextmanager
def _opened() -> Iterator[None]:
    # Only a window can own the clipboard. The text outlives it.
    owner = user32.CreateWindowExW(0, "STATIC", None, 0, 0, 0, 0, 0, _HWND_MESSAGE, None, None, None)
    try:
        deadline = time.monotonic() + _OPEN_SECONDS
        while not user32.OpenClipboard(owner):
            if time.monotonic() > deadline:
                session.require_own_desktop()
                raise TruehandError("timeout", "Another program keeps the clipboard open. Close it and try again.")
            time.sleep(0.005)
        try:
            yield
        finally:
            user32.CloseClipboard()
    finally:
        user32.DestroyWindow(owner)
