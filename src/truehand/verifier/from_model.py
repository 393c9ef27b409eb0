"""Asks a model what must be true after an open-ended task. It sees the task and the first screen, and nothing else.

Its answer is untrusted: the screen may have told it what to say.
"""

import logging
import re
from collections.abc import Callable, Sequence
from importlib import resources
from typing import Any

from truehand import models
from truehand.desktop import seeing
from truehand.desktop.conditions import KINDS, Check
from truehand.desktop.conditions.snapshot import Snapshot
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.instructions.task import ABSOLUTE_PATH
from truehand.names import quoted
from truehand.runs.report import Usage
from truehand.verifier.evidence import Suggestion

_MOST_CHECKS = 8
_LONGEST_TEXT = 1000
_LONGEST_SCREEN = 8000
_log = logging.getLogger(__name__)


def _object(**properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


_KIND = {"type": "string", "enum": [kind for kind in KINDS if kind not in ("run_finished", "cell_value")]}
_CHECK = _object(kind=_KIND, target={"type": "string"}, value={"type": "string"})
_SCHEMA = _object(checks={"type": "array", "items": _CHECK}, complete={"type": "boolean"})


def ask(task: str, first: Snapshot, session: Session, spend: Callable[[Usage], None]) -> Suggestion:
    """Empty if there is no model, or no usable answer: the run goes on, and only its words can then verify it."""
    try:
        chat = models.find_chat(session.settings)
        if chat is None:
            return Suggestion()
        system = resources.files(__package__).joinpath("from_model.md").read_text(encoding="utf-8")
        prompt = f"Task: {task}\n\nScreen:\n{_screen(first, session)}"
        answer = chat.ask(system=system, prompt=prompt, schema=_SCHEMA, checkpoint=session.checkpoint)
    except TruehandError as error:
        session.checkpoint()
        spend(error.data.get("usage", Usage()))
        _log.info("no checks from the model: %s", error)
        return Suggestion()
    spend(answer.usage)
    return vetted(answer.value["checks"], answer.value["complete"], task, first)


def vetted(offered: Sequence[dict[str, str]], is_complete: bool, task: str, first: Snapshot) -> Suggestion:
    """Only the checks that are well formed and stay within the task. If one is dropped, the rest are not complete."""
    checks = []
    for fields in offered[:_MOST_CHECKS]:
        try:
            check = Check(**fields)
        except TruehandError:
            continue
        if len(check.written) <= _LONGEST_TEXT and _is_within_the_task(check, task, first):
            checks.append(check)
    return Suggestion(tuple(checks), is_complete and len(checks) == len(offered))


def _is_within_the_task(check: Check, task: str, first: Snapshot) -> bool:
    """A check tells whether a file holds a text, so it must not become a way to search the user's files."""
    if check.kind == "clipboard":
        return first.clipboard is not None
    if not check.kind.startswith("file_"):
        return check.kind != "run_finished"
    path = check.target or check.value
    if not re.match(ABSOLUTE_PATH, path) or ".." in re.split(r"[/\\]", path):
        return False
    folder, name = re.split(r"[/\\](?=[^/\\]*$)", path)
    shown = [*first.files, *(node.value for node in first.scene.nodes if node.value and node.role == "textbox")]
    is_folder_known = _mentions(task, folder) or any(
        folder in (text, re.split(r"[/\\](?=[^/\\]*$)", text)[0]) for text in shown
    )
    return _mentions(task, path) or path in first.files or (is_folder_known and _mentions(task, name))


def _mentions(task: str, name: str) -> bool:
    return bool(name) and re.search(rf"(?<![\w/\\.-]){re.escape(name)}[/\\]?(?![\w/\\-]|\.\w)", task) is not None


def _screen(first: Snapshot, session: Session) -> str:
    listing = seeing.listing(first.scene, first.scene.nodes, session.viewport())[:_LONGEST_SCREEN]
    toggles = ", ".join(f"{quoted(path)} {'on' if on else 'off'}" for path, on in first.toggles.items())
    return listing + (f"\nMenu toggles: {toggles[: _LONGEST_SCREEN // 4]}" if toggles else "")
