"""What keeping and showing reports costs: a long history, recording a run, and a server that nobody watches.

Each pair is timed in turns, so that a change in the machine's load falls on both. Run it with
`python -m benchmarks.history`.
"""

import json
import os
import statistics
import tempfile
import time
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from unittest import mock

import psutil

import truehand
from tests.support.servers import Server
from tests.support.stored_runs import FORMAT_1
from truehand.agent import loop
from truehand.runs.report import Report

PAGE_ROUNDS = 60
RUN_ROUNDS = 9
IDLE_SECONDS = 20
# Every click changes the display, so no step waits out an unchanged screen, which would hide the cost.
TASK = ", ".join(f"click {digit}" for digit in "12345678")


class NoRecorder:
    """Keeps the steps in memory, as the loop needs, and neither takes a picture nor writes a file."""

    def __init__(self, session, task, *_, **__):
        self.report = Report(id="unrecorded", task=task)

    def frame(self):
        return None

    def add(self, step, *_):
        self.report = replace(self.report, steps=(*self.report.steps, step))

    def finish(self, **ending):
        self.report = replace(self.report, **ending)


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def fill_history(home, count):
    report = json.loads((FORMAT_1 / "report.json").read_bytes())
    for number in range(count):
        folder = home / "runs" / f"20260101-000000-{number:07}"
        folder.mkdir(parents=True)
        (folder / "report.json").write_text(json.dumps(report | {"id": folder.name}))


def first_page():
    def fetch(server):
        assert len(server.http.get("/runs").json()) == 50

    with Server("serve") as few, Server("serve") as many:
        fill_history(few.home, 50)
        fill_history(many.home, 5000)
        turns = [(timed(lambda: fetch(few)), timed(lambda: fetch(many))) for _ in range(PAGE_ROUNDS)]
    short, long = map(statistics.median, zip(*turns, strict=True))
    print(f"first page of history: {short * 1000:.1f} ms with 50 runs, {long * 1000:.1f} ms with 5,000: ", end="")
    print(f"{long / short:.2f}x (target: at most 3x)")


def recording():
    def one_run(desktop, is_recorded):
        def run():
            report = truehand.run(TASK, desktop=desktop, expect=["text_visible=12345678"])
            assert report.status == "verified", report.message

        desktop.click("AC")
        with nullcontext() if is_recorded else mock.patch.object(loop, "Recorder", NoRecorder):
            return timed(run)

    with truehand.Desktop.virtual(size=(1920, 1080)) as desktop:
        desktop.open_app("calculator")
        one_run(desktop, True)
        turns = [(one_run(desktop, False), one_run(desktop, True)) for _ in range(RUN_ROUNDS)]
    bare, recorded = map(statistics.median, zip(*turns, strict=True))
    print(f"8 scripted clicks at 1920x1080: {bare:.2f} s unrecorded, {recorded:.2f} s recorded: ", end="")
    print(f"{recorded / bare - 1:+.1%} (target: at most +15%)")


def idling():
    with Server("start", "--virtual") as server:
        # It has worked and been watched, so whatever that leaves running is counted.
        with server.http.stream("GET", "/events"):
            server.finished(server.http.post("/task", json={"task": "open the calculator"}).json()["id"])
            server.http.get("/dashboard/screen").raise_for_status()
        process = psutil.Process(server.process.pid)
        share = process.cpu_percent(IDLE_SECONDS)
    print(f"idle server, nobody watching: {share:.1f}% of a core over {IDLE_SECONDS} s (target: under 1%)")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(TRUEHAND_HOME=str(Path(scratch, "home")), XDG_CONFIG_HOME=scratch, TRUEHAND_ACCEPT="1")
        first_page()
        recording()
        idling()


if __name__ == "__main__":
    main()
