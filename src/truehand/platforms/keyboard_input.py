"""Reading a person's answer from this process's terminal, in a way that can be called off."""

import os
import sys
import threading

_POLL = 0.02


def is_available() -> bool:
    if not (sys.stdin and sys.stderr and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    if sys.platform == "win32":
        return True
    else:  # noqa: RET505
        # A background job that touches its terminal is suspended.
        try:
            return os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
        except OSError:
            return True


if sys.platform == "win32":
    import msvcrt

    def discard_pending() -> None:
        while msvcrt.kbhit():
            msvcrt.getwch()

    def read_line(cancelled: threading.Event) -> str | None:
        line = ""
        while not cancelled.wait(_POLL):
            while msvcrt.kbhit():
                character = msvcrt.getwche()
                if character == "\r":
                    return line
                line = line[:-1] if character == "\b" else line + character
        return None

else:
    import select
    import termios

    def discard_pending() -> None:
        termios.tcflush(sys.stdin, termios.TCIFLUSH)

    def read_line(cancelled: threading.Event) -> str | None:
        while not cancelled.is_set():
            if select.select([sys.stdin], [], [], _POLL)[0]:
                return os.read(sys.stdin.fileno(), 1024).decode(errors="replace")
        return None
