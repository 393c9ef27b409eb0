"""Work on other threads: the one bridge to asyncio, and the one wait that a stop or a deadline can end."""

import concurrent.futures
import math
import threading
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any, TypeVar

from truehand.errors import TruehandError

if TYPE_CHECKING:
    from anyio.from_thread import BlockingPortal

_CHECKPOINT_INTERVAL = 0.02

_Result = TypeVar("_Result")


def start(work: Callable[[], _Result], name: str = "worker") -> Future[_Result]:
    """Run `work` on a thread of its own. An executor's threads are joined at exit, and `work` may never return."""
    future: Future[_Result] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, name=f"truehand-{name}", daemon=True).start()
    return future


def wait(
    future: Future[_Result],
    checkpoint: Callable[[], None] | None = None,
    *,
    seconds: float = math.inf,
    if_late: str = "The time allowed ran out.",
) -> _Result:
    """The future's result. If `checkpoint` raises or the time runs out, the work is cancelled where it can be."""
    deadline = time.monotonic() + seconds
    try:
        while not concurrent.futures.wait([future], _CHECKPOINT_INTERVAL).done:
            if checkpoint:
                checkpoint()
            if time.monotonic() > deadline:
                raise TruehandError("timeout", if_late)
    finally:
        future.cancel()
    return future.result()


def with_timeout(work: Callable[[], _Result], seconds: float, if_late: str) -> _Result:
    """Gives a deadline to a system call that has none, so that a frozen app cannot freeze us."""
    return wait(start(work), seconds=seconds, if_late=if_late)


class LoopThread:
    """An event loop that runs coroutines for any thread. It starts at first use, and again after `close`."""

    def __init__(self, name: str) -> None:
        """`name` is what the loop talks to, as an error should call it."""
        self._name = name
        self._lock = threading.Lock()
        self._running: tuple[BlockingPortal, Future[None]] | None = None

    def submit(self, work: Coroutine[Any, Any, _Result]) -> Future[_Result]:
        with self._lock:
            if self._running is None:
                ready: Future[BlockingPortal] = Future()
                ended = start(lambda: _serve(ready), self._name)
                self._running = ready.result(), ended
            return self._running[0].start_task_soon(lambda: work)

    def run(self, work: Coroutine[Any, Any, _Result], timeout: float) -> _Result:
        """Past the deadline, cancels `work` and raises `timeout`."""
        try:
            late = f"{self._name} did not answer within {timeout:g} s."
            return wait(self.submit(work), seconds=timeout, if_late=late)
        except concurrent.futures.CancelledError:
            raise TruehandError("unavailable", f"The connection to {self._name} was closed.") from None

    def close(self) -> None:
        """Cancels all that runs on the loop."""
        with self._lock:
            running, self._running = self._running, None
        if running:
            portal, ended = running
            portal.start_task_soon(portal.stop, True)
            concurrent.futures.wait([ended], 2)


def _serve(ready: "Future[BlockingPortal]") -> None:
    # Not `start_blocking_portal`: one that is still open when Python exits waits for a thread that no longer runs.
    import anyio.from_thread

    async def serve() -> None:
        async with anyio.from_thread.BlockingPortal() as portal:
            ready.set_result(portal)
            await portal.sleep_until_stopped()

    anyio.run(serve)
