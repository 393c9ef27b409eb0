"""Plays every attempt in the real application, and stores what the verifier's own collector saw."""

import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.verifier import corpus
from benchmarks.verifier.stage import staged
from benchmarks.verifier.tasks.model import Attempt, Task
from tests.support.desktops import Bench
from truehand import Desktop, TruehandError
from truehand.desktop.conditions import Check
from truehand.verifier.gathering.collector import EvidenceCollector
from truehand.verifier.gathering.waiting import settled


def record(tasks: Sequence[Task]) -> bool:
    """Whether every attempt went as it was written. A task with one that did not keeps its old runs."""
    with tempfile.TemporaryDirectory(prefix="desk-", ignore_cleanup_errors=True) as name:
        home = Path(name)
        for variable in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"):
            os.environ.pop(variable, None)
        os.environ.update(HOME=name, TRUEHAND_HOME=str(home / ".truehand"))
        # Apps offer their working folder in dialogs, and it must not be one of this machine's.
        os.chdir(home)
        with Desktop.virtual(size=(1280, 800), approve="allow") as desktop:
            return all([_record_task(task, Bench(desktop), home) for task in tasks])  # noqa: C419 - try them all


def _record_task(task: Task, bench: Bench, home: Path) -> bool:
    runs = []
    for attempt in task.attempts:
        try:
            runs.append(_play(task, attempt, bench, home))
        except (AssertionError, TruehandError) as error:
            print(f"{task.name}, {attempt.name}: {error}", file=sys.stderr)
    if len(runs) < len(task.attempts):
        return False
    corpus.save(task.name, runs)
    print(f"recorded {task.name}", file=sys.stderr)
    return True


def _play(task: Task, attempt: Attempt, bench: Bench, home: Path) -> corpus.Run:
    with staged(task, bench, home) as stage:
        expect, suggested = (tuple(Check.parse(stage.filled(t)) for t in ts) for ts in (task.expect, task.suggested))
        collector = EvidenceCollector(stage.filled(task.words), bench.session, expect)
        collector.adopt(suggested)
        stage.perform(attempt.steps)
        evidence = settled(collector, bench.session, attempt.answer * bool(collector.plan.question)).evidence
        collector.close()
        stage.answer = attempt.answer
        is_right = task.truth(stage)
    assert is_right == attempt.meant_right, f"the application says that it went {'right' if is_right else 'wrong'}"
    return corpus.Run(
        format=corpus.FORMAT, task=task.name, app=task.app, attempt=attempt.name, is_right=is_right, evidence=evidence
    )
