"""The tasks. Whoever tunes Truehand must not read `kept.py`, or the transcripts of its tasks."""

from collections.abc import Sequence
from functools import cache

from benchmarks.work.tasks.task import Task


@cache
def by_name() -> dict[str, Task]:
    from benchmarks.work.tasks import kept, long, short

    return {task.name: task for module in (short, long, kept) for task in (make() for make in module.TASKS)}


def select(names: Sequence[str]) -> list[Task]:
    """Each name is a task's, or a group's: `tuning`, `kept`, or either with `-short` or `-long`."""
    chosen = []
    for name in names:
        if not (matching := [task for task in by_name().values() if name in _names(task)]):
            raise ValueError(f"There is no task or group {name!r}. `list` gives the tasks.")
        chosen += matching
    return chosen


def _names(task: Task) -> tuple[str, ...]:
    group = "kept" if task.is_kept else "tuning"
    return task.name, group, f"{group}-{'long' if task.is_long else 'short'}"
