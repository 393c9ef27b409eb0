"""What a task of the corpus is, and the words in which its attempts are written.

`{dir}` stands for a fresh folder, `{site}` for the address of the local site, and `{apps}` for the folder of our apps.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

Steps = list[tuple[str, dict[str, Any]]]


@dataclass(frozen=True)
class Attempt:
    name: str
    steps: Steps
    meant_right: bool
    """The recorder refuses a run about which the application says otherwise."""
    answer: str = "Done."


@dataclass(frozen=True, kw_only=True)
class Task:
    name: str
    app: str
    words: str
    truth: Callable[[Any], bool]
    """Asks the application, through a `Stage`, after the evidence has been gathered."""
    attempts: tuple[Attempt, ...]
    start: tuple[str, ...] = ()
    files: dict[str, str] = field(default_factory=dict)
    prepare: Steps = field(default_factory=list)
    expect: tuple[str, ...] = ()
    suggested: tuple[str, ...] = ()
    """Model-labelled from the task and the first screen alone. They stand in for the verifier's model call."""


def right(name: str, steps: Steps, answer: str = "Done.") -> Attempt:
    return Attempt(name, steps, True, answer)


def wrong(name: str, steps: Steps, answer: str = "Done.") -> Attempt:
    return Attempt(name, steps, False, answer)


def click(*targets: str, count: int = 1) -> Steps:
    return [("smart_click", {"target": target, "count": count, "timeout": 10_000}) for target in targets]


def press(*keys: str) -> Steps:
    return [("key_press", {"key": key}) for key in keys]


def write(text: str, into: str = "", *, replace: bool = False) -> Steps:
    return [("smart_type", {"text": text, "replace": replace} | ({"target": into} if into else {}))]


def open_app(name: str) -> Steps:
    return [("open_app", {"name": name})]


def until(kind: str, value: str) -> Steps:
    return [("wait_for", {"kind": kind, "value": value, "timeout_ms": 20_000})]


def name_file(path: str) -> Steps:
    return press("ctrl+shift+s") + until("window_title", "Save") + write(path, replace=True)


def save_as(path: str) -> Steps:
    return name_file(path) + press("enter")


NOTHING: Steps = []
BY_SCRIPT: Steps = [("script", {})]
"""Whatever the script decider makes of the task's words."""
SERVER_FAULT: Steps = [("fault", {})]
"""From here on the site answers every form with an error."""
