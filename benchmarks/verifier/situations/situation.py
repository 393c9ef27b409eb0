"""A situation is a task, the app that it is done in, and one scripted way to do it.

`{dir}` stands for a fresh folder, and `{site}` for the address of the situation's own web server.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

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
    steps: Steps
    """What the decider does. A step that fails does not stop the rest."""
    why: str
    """What is wrong afterwards, or why nothing is."""
    is_right: bool = False
    expect: tuple[str, ...] = ()
    answer: str = "Done."
    site: Mapping[str, str | Reply | list[Reply]] = field(default_factory=dict)
    """By `/path` or `POST /path`: a page's HTML, a reply, or replies in turn. Chromium starts at `/`."""
    files: Mapping[str, str | Callable[[Path], object]] = field(default_factory=dict)
    """In `{dir}`: a text, or what writes the file, such as `Workbook({...}).write` of `benchmarks.work.documents`."""
    start: tuple[str, ...] = ()
    """A program to start instead of Chromium, such as `("mousepad", "{dir}/list.txt")` or `("soffice", ...)`."""
    title: str = ""
    """A part of that program's title, if its first window is not the one to wait for."""
