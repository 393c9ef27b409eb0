"""One action at a time holds a desktop's input: in arrival order within a process, and across processes too."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from truehand.errors import TruehandError

LOCK_TIMEOUT = 50.0
_POLL = 0.01


class InputLock:
    def __init__(self, path: Path) -> None:
        self._file = FileLock(path, thread_local=False)
        self._turn = threading.Condition()
        self._queue: deque[int] = deque()

    @contextmanager
    def held(self, checkpoint: Callable[[], None]) -> Iterator[None]:
        me = threading.get_ident()
        with self._turn:
            is_nested = me in self._queue
            if not is_nested:
                self._queue.append(me)
        if is_nested:
            yield
            return
        try:
            deadline = time.monotonic() + LOCK_TIMEOUT
            while not self._take(me):
                checkpoint()
                if time.monotonic() > deadline:
                    raise TruehandError(
                        "timeout", "Another action, or one that waits for approval, holds the input. Nothing was sent."
                    )
            try:
                yield
            finally:
                self._file.release()
        finally:
            with self._turn:
                self._queue.remove(me)
                self._turn.notify_all()

    def wait_until_free(self, timeout: float) -> None:
        with self._turn:
            self._turn.wait_for(lambda: not self._queue, timeout)

    def _take(self, me: int) -> bool:
        with self._turn:
            if not self._turn.wait_for(lambda: self._queue[0] == me, _POLL):
                return False
        try:
            self._file.acquire(timeout=_POLL, poll_interval=_POLL / 4)
        except Timeout:
            return False
        return True
