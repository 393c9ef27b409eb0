"""The part of a play that runs inside its namespaces: `worker TASK WAY FOLDER SCRATCH SOURCE [TRUEHAND FLAG...]`."""

import json
import sys
from multiprocessing.connection import Client
from pathlib import Path

from benchmarks.work import agent_way, stage, tool_ways
from benchmarks.work.conversation import Message, Request
from benchmarks.work.tasks import by_name

MOST_TURNS = {"short": 40, "long": 120}


def main(name: str, way: str, folder: Path, scratch: Path, source: str, flags: list[str]) -> None:
    task = by_name()[name]
    most_turns = MOST_TURNS["long" if task.is_long else "short"]

    def ask(role: str, request: Request) -> Message | None:
        with Client(str(scratch / "players")) as players:
            players.send((role, request))
            return players.recv()

    with stage.staged(task, scratch, truehand_home=folder / "truehand") as environ:
        environ["PYTHONPATH"] = source
        (folder / "first.png").write_bytes(stage.still_screenshot(environ))
        if way == "agent":
            outcome = agent_way.run(task.prompt, environ, ask, most_turns, flags)
        else:
            outcome = tool_ways.run(way, task.prompt, environ, ask, most_turns, flags)
        # An app may still be saving, if the last turn did not wait to see it.
        (folder / "last.png").write_bytes(stage.still_screenshot(environ, quiet=1.5, longest=10))
    (scratch / "outcome.json").write_text(json.dumps(outcome))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]), Path(sys.argv[4]), sys.argv[5], sys.argv[6:])
