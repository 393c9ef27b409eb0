"""Clipboard text travels through a pipe to or from another program, which may never finish."""

import contextlib
import os
import select
import time

from truehand import limits
from truehand.errors import TruehandError

TEXT_TYPES = ("text/plain;charset=utf-8", "UTF8_STRING", "text/plain")
"""Best first."""

_SECONDS = 3.0
_MOST_BYTES = 4 * limits.CLIPBOARD_CHARACTERS


def receive(descriptor: int) -> str:
    """Read to the end, and close."""
    content = bytearray()
    deadline = time.monotonic() + _SECONDS
    try:
        while _ready(descriptor, select.POLLIN, deadline):
            if not (chunk := os.read(descriptor, 1 << 16)):
                return content.decode(errors="replace")
            content += chunk
            if len(content) > _MOST_BYTES:
                raise TruehandError(
                    "failed", f"The clipboard holds over {limits.CLIPBOARD_CHARACTERS:,} characters. Copy less."
                )
    finally:
        os.close(descriptor)
    raise TruehandError("timeout", f"The app that holds the clipboard did not hand it over within {_SECONDS:g} s.")


def give(descriptor: int, text: str) -> bool:
    """Write and close. False if the reader lost interest."""
    unsent = memoryview(text.encode())
    with contextlib.suppress(OSError):
        os.set_blocking(descriptor, False)
        while unsent and _ready(descriptor, select.POLLOUT, time.monotonic() + _SECONDS):
            unsent = unsent[os.write(descriptor, unsent) :]
    os.close(descriptor)
    return not unsent


def _ready(descriptor: int, event: int, deadline: float) -> bool:
    poller = select.poll()
    poller.register(descriptor, event)
    left = deadline - time.monotonic()
    return left > 0 and bool(poller.poll(left * 1000))
