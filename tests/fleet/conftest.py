import json
import os
import subprocess

import psutil
import pytest

from tests.support.servers import COMMAND
from tests.support.waiting import alive, until
from truehand.runs import store


class Fleet:
    """A task file, and `truehand fleet` on it. `prefix` goes before the command."""

    def __init__(self, folder):
        self.folder = folder
        self.file = folder / "tasks.jsonl"
        self.prefix = []
        self.process = None

    def write(self, *tasks):
        self.file.write_text("".join(json.dumps(task) + "\n" for task in tasks))

    def note(self, name):
        """A task that Mousepad judges, by the file that it saves."""
        path = self.folder / name
        task = f'open Mousepad, type "{name}" and save it as "{path}"'
        return {"task": task, "expect": [f"file_contains:{path}={name}"]}

    def brief(self):
        """A task that is soon verified."""
        return {"task": "wait 0.1 seconds", "expect": [f"file_exists={self.file}"]}

    def endless(self):
        return {"task": "wait 0.1 seconds" + ", wait 30 seconds" * 5}

    def start(self, *flags, env=None):
        self.process = subprocess.Popen(
            [*self.prefix, *COMMAND, "fleet", str(self.file), "--json", *map(str, flags)],
            env=os.environ | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def finish(self):
        """The exit status, and each task's standing."""
        output, self.errors = self.process.communicate(timeout=150)
        assert "Traceback" not in self.errors
        return self.process.returncode, json.loads(output)["tasks"] if output else None

    def run(self, *flags, env=None):
        self.start(*flags, env=env)
        return self.finish()

    def wait_for_a_step(self):
        until(lambda: any(run["status"] == "running" and run["steps"] for run in store.summaries()), 120)

    def family(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    @staticmethod
    def wait_until_gone(processes):
        assert processes
        until(lambda: not any(map(alive, processes)))


@pytest.fixture
def fleet(tmp_path, home):
    fleet = Fleet(tmp_path)
    yield fleet
    if fleet.process and fleet.process.poll() is None:
        fleet.process.kill()
        fleet.process.communicate()
