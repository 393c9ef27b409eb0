"""One task on a fresh virtual desktop. This is the program that a worker runs, on this machine or on a Ray node."""

import os
import pickle
import sys
import threading
from collections.abc import Callable
from contextlib import closing

from truehand.agent.loop import Options, Run
from truehand.desktop.client import Client
from truehand.desktop.machine import Machine, open_platform
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.fleet.worker import STOP, Job, News


def perform(job: Job, tell: Callable[[News], None]) -> None:
    """Tells the report whenever it changes; or an error, if the task could not begin."""
    may_begin, stop = threading.Event(), threading.Event()
    threading.Thread(target=_obey, args=(may_begin, stop), name="truehand-orders", daemon=True).start()
    settings = job.settings.model_copy(update={"virtual": True})
    with closing(Machine(settings, lambda: open_platform(settings, copies_home=True))) as machine:
        try:
            machine.connection  # noqa: B018 - a desktop that cannot start is the fleet's fault, not this task's
            session = Session(Client(machine=machine, settings=settings, origin="run"), stop)
            run = Run(job.task.text, session, Options(expect=job.task.expect), tell)
        except TruehandError as error:
            tell(error)
            return
        may_begin.wait()
        run.execute()


def _obey(may_begin: threading.Event, stop: threading.Event) -> None:
    while order := os.read(sys.stdin.fileno(), 1):
        if order == STOP:
            stop.set()
        may_begin.set()
    # The fleet has died. The desktop clears itself away, and the report reads as interrupted.
    os._exit(1)


def main() -> None:
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as output:
        # Whatever a library prints must not pass for news.
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

        def tell(news: News) -> None:
            pickle.dump(news, output)
            output.flush()

        perform(pickle.load(sys.stdin.buffer), tell)


if __name__ == "__main__":
    main()
