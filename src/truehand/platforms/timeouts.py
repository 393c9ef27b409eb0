"""Gives a deadline to system calls that have none, so that a frozen app cannot freeze us."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from truehand.errors import TruehandError

_Result = TypeVar("_Result")


def start(work: Callable[[], _Result]) -> Future[_Result]:
    """Not on an executor: its threads are joined at exit, and this call may never return."""
    future: Future[_Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, name="truehand-errand", daemon=True).start()
    return future


def finish(work: Callable[[], _Result], seconds: float, if_late: str) -> _Result:
    future = start(work)
    if not wait([future], seconds).done:
        raise TruehandError("timeout", if_late)
    return future.result()
