"""One task on a fresh virtual desktop. This is the program that a worker runs, on this machine or on a Ray node."""

import os
import sys
import threading
from contextlib import closing
from multiprocessing.connection import Connection

from truehand.agent.loop import Options, Run
from truehand.desktop.machine import Machine
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.fleet.worker import Job


def perform(job: Job, line: Connection) -> None:
    """Sends the report whenever it changes; or an error, if the task could not begin."""
    may_begin, stop = threading.Event(), threading.Event()
    threading.Thread(target=_obey, args=(line, may_begin, stop), name="truehand-orders", daemon=True).start()
    settings = job.settings.model_copy(update={"virtual": True})
    with closing(Machine(settings)) as machine:
        try:
            machine.connection  # noqa: B018 - a desktop that cannot start is the fleet's fault, not this task's
            session = Session(machine=machine, settings=settings, origin="run", stop=stop)
            run = Run(job.task.text, session, Options(expect=job.task.expect), line.send)
        except TruehandError as error:
            line.send(error)
            return
        may_begin.wait()
        run.execute()


def _obey(line: Connection, may_begin: threading.Event, stop: threading.Event) -> None:
    try:
        while True:
            if line.recv() == "stop":
                stop.set()
            may_begin.set()
    except (EOFError, OSError):
        # Nobody watches any more. The desktop clears itself away, and the report reads as interrupted.
        os._exit(1)


if __name__ == "__main__":
    _line = Connection(int(sys.argv[1]))
    os.set_inheritable(_line.fileno(), False)
    perform(_line.recv(), _line)
