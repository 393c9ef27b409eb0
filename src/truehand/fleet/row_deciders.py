"""The usual deciders, held to the rules of data entry: a row is sent once, as it is, or not at all."""

import contextlib
import time
from collections.abc import Iterator
from dataclasses import replace

from truehand.agent import pipelines
from truehand.agent.deciders.skills.replay import Replay
from truehand.agent.decisions import Act, Decider, Decision, Done, GiveUp, Pass, Progress
from truehand.desktop import targets, writing
from truehand.desktop.conditions import Check
from truehand.desktop.events import Event, Sending
from truehand.errors import TruehandError
from truehand.fleet.rejections import AnswerWatch, History
from truehand.fleet.row_tasks import RowTask
from truehand.names import quoted
from truehand.nodes import Node
from truehand.platforms.base import Window
from truehand.safety.intent import Intent
from truehand.sight import stack

_TYPING = ("smart_type", "type_text")
_OWN = ("script", "skill")
"""The deciders that need no model."""


class RowRules:
    """For one attempt at one row. Give `deciders` to its run."""

    def __init__(self, row: RowTask, history: History) -> None:
        self._row, self._history = row, history
        self._began = time.monotonic()
        self._filled: set[str] = set()
        self._watch: AnswerWatch | None = None
        self._app: Window | None = None
        """The last window that was given input."""
        self.refusal = ""
        """The app's words, if it turned the row down."""
        self.was_understood = False
        """Whether any decider knew what to do with the task's words."""

    def deciders(self, progress: Progress) -> Iterator[Decider]:
        client = progress.session.client
        self._watch = AnswerWatch(progress.session, self._row.values, self._history)
        client.guards.append(self._keep_values_from_pressing_keys)
        client.listeners.append(self._hear)
        for decider in pipelines.deciders(progress, may_guess=False):
            yield _Held(decider, self)

    def decide(self, decider: Decider, progress: Progress) -> Decision:
        watch = self._watch
        assert watch
        if watch.has_submitted and (failed := [each for each in progress.rejections if each.status == "failed"]):
            return self._end(progress, failed[-1].reason)
        if words := watch.refusal():
            return self._refused(progress, words)
        decision = decider.decide(progress)
        self.was_understood |= isinstance(decider, Replay) or not isinstance(decision, Pass) or decider.name not in _OWN
        match decision:
            case Act(tool="wait_for", args=args) if watch.has_submitted and (check := _check_of(args)):
                said = watch.instead_of([check], _seconds_of(args))
                # The waiting is over either way, and the step only records how it ended.
                return self._refused(progress, said) if said else replace(decision, args=args | {"timeout_ms": 100})
            case Act(tool=tool) if tool in _TYPING:
                return self._into_a_clean_field(decision, progress)
            case Done() if checks := (*self._row.task.expect, *(decider.proof if isinstance(decider, Replay) else ())):
                said = watch.instead_of(checks, self._history.message_timeout * 2) if watch.has_submitted else None
                return self._refused(progress, said) if said else decision
            case Pass(reason) if watch.has_submitted or (decider.name == "script" and progress.taken):
                # A model might send the row a second time, or change it until the app takes it.
                return self._end(progress, reason or " ".join(each.reason for each in progress.rejections))
        return decision

    def _end(self, progress: Progress, reason: str) -> GiveUp:
        windows = progress.session.sight.windows()
        progress.passes.clear()
        if self._app and all(window.pid != self._app.pid for window in windows):
            told = " ".join(progress.session.machine.programs.crashes_since(self._began))
            return GiveUp(f"The app ended while the row was under way. {told}".strip(), "interrupted")
        answer = self._watch.now() if self._watch else None
        return self._refused(progress, answer.text) if answer else GiveUp(reason)

    def _refused(self, progress: Progress, words: str) -> GiveUp:
        self.refusal = words
        self._history.refusals.add(words)
        progress.passes.clear()
        return GiveUp(f"The app said: {quoted(words, 300)}")

    def _hear(self, event: Event) -> None:
        if isinstance(event, Sending) and event.window:
            self._app = event.window

    def _into_a_clean_field(self, act: Act, progress: Progress) -> Act:
        """A form's field may still hold an earlier row's value, so the first text for it replaces that."""
        text, target = act.args.get("text"), str(act.args.get("target") or "")
        field = self._field(target, progress)
        is_first = not {target, field and field.id} & self._filled
        self._filled |= {each for each in (target, field and field.id) if each}
        if act.args.get("replace"):
            return act
        is_clean = bool(text) and field is not None and field.handle is not None and field.value == ""
        is_in_a_form = _is_in_a_form(field, progress) if field else bool(target)
        if is_first and is_in_a_form and not is_clean:
            return replace(act, tool="smart_type", args=act.args | {"replace": True})
        # An empty cell leaves nothing to type.
        return act if text else Act("wait", {"seconds": 0.1})

    def _field(self, target: str, progress: Progress) -> Node | None:
        if not target:
            return progress.session.sight.look(stack.front).focused
        with contextlib.suppress(TruehandError):
            return targets.find(progress.session, target, timeout=0, prefer=writing.is_field).node
        return None

    def _keep_values_from_pressing_keys(self, intent: Intent) -> None:
        """In a field of one line, a cell's line break would submit the form. Its tab would leave any field."""
        is_multiline = any("multiline" in node.states and node.role != "terminal" for node in intent.controls)
        for key, name in (("\t", "tab"), ("\n", "line break"))[: 1 if is_multiline else 2]:
            starts = (value.partition(key)[0] + key for value in self._row.values if key in value)
            if intent.verb == "type" and any(start in intent.text for start in starts):
                raise TruehandError("blocked", f"A value of this row holds a {name}, which would press a key here.")


class _Held:
    def __init__(self, decider: Decider, rules: RowRules) -> None:
        self._decider, self._rules = decider, rules
        self.name = decider.name

    def decide(self, progress: Progress) -> Decision:
        return self._rules.decide(self._decider, progress)


def _is_in_a_form(field: Node, progress: Progress) -> bool:
    """As against a document, a cell or a terminal, to which each row adds."""
    if field.role not in ("textbox", "searchbox", "spinbutton", "combobox") or field.table:
        return False
    window = next((each for each in progress.session.sight.windows() if each.id == field.window), None)
    return "multiline" not in field.states or (window is not None and field.box.area < window.box.area / 2)


def _seconds_of(args: dict[str, object]) -> float:
    given = args.get("timeout_ms")
    return given / 1000 if isinstance(given, int | float) else 10


def _check_of(args: dict[str, object]) -> Check | None:
    with contextlib.suppress(TruehandError):
        return Check(str(args.get("kind")), str(args.get("value")), str(args.get("target") or ""))
    return None
