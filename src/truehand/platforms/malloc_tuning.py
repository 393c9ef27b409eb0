"""Keeps a long-lived process from hoarding the frames that it has freed."""

import ctypes
import sys

_M_ARENA_MAX = -8
_ARENAS = 2


def share_between_threads() -> None:
    """glibc gives threads heaps of their own, and each keeps what it once held: that doubles a busy server.

    This sets the allocator of the whole process, so it is for Truehand's commands and not for the library.
    """
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, _ARENAS)


def release_freed() -> None:
    """Give freed memory back to the system. glibc keeps blocks of up to 32 MB, and the next peak adds to them."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
