"""The controls that a person has changed since the last command. Only the state in which each is left counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from truehand.agent.recording.line_editor import LineEditor
from truehand.agent.recording.timeline import Timeline, same_in
from truehand.nodes import Node
from truehand.platforms.base import Window
from truehand.safety.secrets import is_secret_field
from truehand.sight.scene import Scene

TICKS = frozenset({"checkbox", "switch"})


class Spot(NamedTuple):
    """A control, where it was seen."""

    node: Node
    window: Window
    scene: Scene


class Entry(NamedTuple):
    spot: Spot
    value: str | bool
    is_known: bool = True
    """False for a text that was pasted where it cannot be read."""


@dataclass
class _Change:
    spot: Spot
    editor: LineEditor
    is_ticked: bool
    last_input: float = 0.0
    choice: str | None = None
    was_set: bool = False
    """Keys or a choice went to it. A click into a field alone changes nothing."""


class Form:
    def __init__(self, timeline: Timeline, values: Sequence[str]) -> None:
        self._timeline, self._values = timeline, values
        self._changes: list[_Change] = []

    def touch(self, spot: Spot, moment: float, *, sets: bool = True) -> _Change:
        node = spot.node
        change = next((each for each in self._changes if _is_same(each.spot, spot)), None)
        if change is None:
            # What pixels read in an empty field is its placeholder or its caret.
            text = "" if node.handle is None or is_secret_field(node) else node.value or ""
            self._changes.append(change := _Change(spot, LineEditor(text), "checked" in node.states))
        change.was_set |= sets
        change.last_input = moment
        return change

    def take(self, moment: float) -> Iterator[Entry]:
        """The changes, as they stand when a command is given at `moment`."""
        changes, self._changes = self._changes, []
        for change in (each for each in changes if each.was_set):
            node = change.spot.node
            seen = self._timeline.last_seen(node, change.last_input, moment)
            if node.role in TICKS:
                yield Entry(change.spot, "checked" in seen.states if seen and node.handle else change.is_ticked)
            elif is_secret_field(node) or (seen and is_secret_field(seen)):
                hidden = seen if seen and is_secret_field(seen) and not is_secret_field(node) else node
                yield Entry(change.spot._replace(node=hidden), change.editor.text, change.editor.is_sure)
            else:
                keyed, shown = change.choice or change.editor.text, (seen.value or "") if seen else None
                told = shown if node.handle is not None else None
                given = (text for text in (told, keyed, shown) if text in self._values)
                fallback = told if told is not None else keyed if change.editor.is_sure else shown
                yield Entry(change.spot, next(given, fallback) or "", fallback is not None)


def _is_same(first: Spot, second: Spot) -> bool:
    return first.node.id == second.node.id or same_in(second.scene, first.node) == second.node
