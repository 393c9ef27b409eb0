"""A situation is a task, the app that it is done in, and one scripted way to do it.

`{dir}` stands for a fresh folder, and `{site}` for the address of the situation's own web server.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.verifier.tasks.model import Steps


@dataclass(frozen=True)
class Reply:
    body: str = ""
    status: int = 200
    seconds: float = 0.0
    """How long the server takes."""
    location: str = ""
    """For a redirect."""


@dataclass(frozen=True, kw_only=True)
class Situation:
    name: str
    task: str
    why: str
    """What is wrong afterwards, or why nothing is."""
    steps: Steps | None = None
    """What a model does. A step that fails does not stop the rest. With none, the task is plain instructions."""
    is_right: bool = False
    expect: tuple[str, ...] = ()
    answer: str = "Done."
    site: Mapping[str, str | Reply | list[str | Reply]] = field(default_factory=dict)
    """By `/path` or `POST /path`: a page's HTML, a reply, or replies in turn. Chromium starts at `/`."""
    has_devtools: bool = True
    """If not, the browser is one that a person started, whose requests cannot be followed."""
    files: Mapping[str, str | Callable[[Path], object]] = field(default_factory=dict)
    """In `{dir}`: a text, or what writes the file, such as `Workbook({...}).write`."""
    start: tuple[str, ...] = ()
    """A program to start instead of Chromium, such as `("mousepad", "{dir}/list.txt")` or `("soffice", ...)`."""
    title: str = ""
    """A part of that program's title, if its first window is not the one to wait for."""
    prepare: Steps = field(default_factory=list)
    """Done before the run begins."""


def call(tool: str, /, **args: Any) -> Steps:
    """Any tool of docs/tools.md."""
    return [(tool, args)]


def choose(value: str, target: str) -> Steps:
    """Sets a drop-down, a date, a slider or a tick ("true")."""
    return call("set_value", target=target, value=value)


def pause(seconds: float) -> Steps:
    """As a model does between its turns."""
    return call("wait", seconds=seconds)
