"""Lets a run be stopped while a library call blocks."""

import concurrent.futures
import threading
from collections.abc import Callable
from typing import TypeVar

_Result = TypeVar("_Result")


def interruptibly(work: Callable[[], _Result], checkpoint: Callable[[], None]) -> _Result:
    future: concurrent.futures.Future[_Result] = concurrent.futures.Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    checkpoint()
    # Not an executor's thread, which would keep a stopped process alive.
    threading.Thread(target=run, name="truehand-chooser", daemon=True).start()
    while not concurrent.futures.wait([future], timeout=0.02).done:
        checkpoint()
    return future.result()
