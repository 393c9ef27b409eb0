"""Watches a person do a task, and keeps it as a skill. Keys are held in memory only, and never written anywhere."""

import itertools
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from dataclasses import dataclass

import psutil

from truehand import limits, threads
from truehand.agent.deciders.skills import store, templates, wording
from truehand.agent.deciders.skills.parameters import generalise
from truehand.agent.deciders.skills.skill import Skill
from truehand.agent.recording import steps
from truehand.agent.recording.form import Entry
from truehand.agent.recording.interpreter import Meaning, interpret
from truehand.agent.recording.timeline import Input, Look, Timeline
from truehand.desktop.conditions import Check
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.instructions.passwords import passwords_in
from truehand.instructions.task import parse
from truehand.names import quoted
from truehand.nodes import CONTROL_ROLES
from truehand.platforms.base import Window
from truehand.platforms.watching import ButtonEvent, Keystroke
from truehand.safety import vault
from truehand.safety.apps import is_denied, is_ours
from truehand.safety.secrets import PLACEHOLDER, is_secret_field
from truehand.safety.terminals import is_terminal
from truehand.sight import stack
from truehand.verifier import messages, proof
from truehand.verifier.evidence import Evidence
from truehand.verifier.gathering.collector import EvidenceCollector

_LOOK_INTERVAL = 0.02
_MOST_ANSWERS = 2
"""More new texts than this are a new page, whose content may differ next time."""
_NO_WATCHING = (
    "Recording needs X11, and this desktop is {}. Record in an X11 session or on a virtual desktop, "
    "write the task as plain instructions, or let a model do it once."
)


@dataclass(frozen=True)
class Recorded:
    skill: Skill
    lines: list[str]
    """Its steps and its proof, for a person."""
    notes: list[str]
    """What the person should know or do before it is replayed."""


class Demonstration:
    def __init__(self, session: Session, task: str, expect: Sequence[Check] = ()) -> None:
        limits.check_text("task", task, limits.TASK_CHARACTERS)
        words = templates.wording(task)
        if words is None or not task.strip():
            raise TruehandError(
                "bad_arguments", 'Say what the task is, with its values in quotes: Add "Ada" to the list'
            )
        self._session, self._task, self._wording, self._expect = session, parse(task), words, tuple(expect)
        for password in passwords_in(task):
            session.secrets.add(password)
        self._timeline = Timeline()
        self._watching = ExitStack()
        self._own: set[int] = set()
        self._collector: EvidenceCollector | None = None
        self.ended = threading.Event()
        """Set when the person presses Pause, or the screen can no longer be read."""

    def start(self, notice: str = "Truehand is recording keys and clicks. Pause ends it.") -> None:
        """`notice` is shown on the screen meanwhile. Raises `unavailable` where input cannot be watched."""
        session, platform = self._session, self._session.platform
        if platform.watch_input is None:
            raise TruehandError("unavailable", _NO_WATCHING.format(platform.name))
        # The terminal that this was started from, in which it will also be ended.
        active, ancestors = stack.active(session.sight.windows()), {each.pid for each in psutil.Process().parents()}
        self._own = {w.id for w in session.sight.windows() if is_terminal(w, None) and w.pid in ancestors}
        self._own |= {active.id} if active and is_terminal(active, None) and not platform.scratch else set()
        with ExitStack() as watching:
            self._collector = EvidenceCollector(self._task.text, session, self._expect)
            watching.callback(self._collector.close)
            self._look()
            watching.callback(self._await_the_last_look, threads.start(self._keep_looking, "recording"))
            watching.enter_context(platform.watch_input(self._hear, notice))
            self._watching = watching.pop_all()

    def lines(self) -> list[str]:
        """The steps so far."""
        meanings = interpret(self._timeline, self._task.values)
        try:
            made = steps.draft(meanings, self._task, dict.fromkeys(_passwords(meanings), "…"))
        except TruehandError as error:
            return [error.message]
        shown = [step.with_texts(lambda text: self._without_stand_ins(text, made.values)) for step in made.steps]
        return self._session.secrets.redact([wording.step_line(step) for step in shown])

    def close(self) -> None:
        """Stop watching, and keep nothing."""
        self._watching.close()

    def finish(self) -> Recorded:
        """Saves the skill, in place of any for the same words. Raises `failed` if there is none to save."""
        self._watching.close()
        assert self._collector
        meanings = interpret(self._timeline, self._task.values)
        made = steps.draft(meanings, self._task, self._name_passwords(meanings))
        if not made.steps:
            raise TruehandError("failed", "No skill was kept: nothing was typed or clicked.")
        for password in made.passwords:
            self._session.secrets.add(password.value or "", f"{{secret:{password.name}}}")
        evidence = self._collector.collect()
        checks = proof.derive(evidence) or proof.derive(evidence, answers=_answers(evidence)) or self._expect
        words = self._wording._replace(values=tuple(made.values))
        skill = generalise(words, made.steps, 0, self._session.secrets, checks)
        if skill is None:
            raise TruehandError("failed", "No skill was kept: it would hold a password. Write it as {secret:NAME}.")
        fixed = {number: self._task.values[number - 1] for number in skill.fixed}
        skill = skill.model_copy(update={"is_recorded": True, "fixed": fixed})
        notes = [note for password in made.passwords for note in _keep(password)]
        notes += [
            f"No step used {quoted(value)} as it stands, so it is no parameter: a task must have just this value."
            for value in fixed.values()
        ]
        if not skill.proof:
            notes.append("Nothing showed that it worked. A replay needs --expect, or a model, to be verified.")
        store.save(skill)
        return Recorded(skill, wording.lines(skill), notes)

    def _hear(self, event: Keystroke | ButtonEvent) -> None:
        if isinstance(event, Keystroke) and event.key == "pause":
            self.ended.set()
            return
        with suppress(TruehandError):
            windows = self._session.connection.sight.windows()
            window = stack.active(windows) if isinstance(event, Keystroke) else stack.window_at(windows, event.point)
            # Keys that no window has may be meant for the lock screen.
            if window and self._may_watch(window) and not self._session.platform.screen.locked():
                self._timeline.inputs.append(Input(event, window))

    def _may_watch(self, window: Window) -> bool:
        return not (
            window.id in self._own or is_ours(window.title) or is_denied(window, self._session.settings.deny_apps)
        )

    def _keep_looking(self) -> None:
        try:
            while not self.ended.wait(_LOOK_INTERVAL):
                self._look()
        finally:
            self.ended.set()

    def _await_the_last_look(self, looking: Future[None]) -> None:
        self.ended.set()
        looking.result()
        self._look()

    def _look(self) -> None:
        looks, began = self._timeline.looks, time.monotonic()
        scene = self._session.sight.look(
            lambda windows: [w for w in windows if w.kind != "panel" and self._may_watch(w)]
        )
        looks.append(Look(began, time.monotonic(), looks[-1].scene if looks and looks[-1].scene == scene else scene))

    def _without_stand_ins(self, text: str, values: Sequence[str]) -> str:
        return self._task.values[values.index(text)] if text in values else text

    def _name_passwords(self, meanings: Sequence[Meaning]) -> dict[str, str]:
        """By the secret that has this value already; else as the task names it; else after its field."""
        typed = {text: entry for text, entry in _passwords(meanings).items() if text not in self._task.values}
        in_task = PLACEHOLDER.findall(self._task.text)
        known = (
            {name: vault.find(name) for name in (*in_task, *(each.name for each in vault.listed()))} if typed else {}
        )
        names: dict[str, str] = {}
        for text, entry in typed.items():
            base = steps.suggested_name(entry.spot)
            numbered = (base if number == 1 else f"{base}_{number}" for number in itertools.count(1))
            candidates = itertools.chain(
                (name for name, value in known.items() if value == text),
                (name for name in in_task if known[name] is None or not entry.is_known),
                (name for name in numbered if name not in known),
            )
            names[text] = next(name for name in candidates if name not in names.values())
        return names


def _answers(evidence: Evidence) -> list[str]:
    """What the app newly says at the end, in any language. The person has shown that this is how success looks."""
    old = {node.name for node in evidence.before.nodes}
    labels = {node.name.rstrip(":") for node in evidence.after.nodes if node.role in CONTROL_ROLES}
    said = (message.text for message, _ in messages.messages_in(evidence.after.scene))
    new = [text for text in said if text not in old and text.rstrip(":") not in labels]
    is_an_answer = len(new) <= _MOST_ANSWERS and not any(map(messages.tells_of_failure, new))
    return [text for text in new if is_an_answer and not messages.is_busy(text)]


def _passwords(meanings: Sequence[Meaning]) -> dict[str, Entry]:
    return {str(one.value): one for one in meanings if isinstance(one, Entry) and is_secret_field(one.spot.node)}


def _keep(password: steps.Password) -> list[str]:
    """The person has typed it there, which approves that place."""
    name = password.name
    vault.approve(name, password.place)
    if (stored := vault.find(name)) and password.value in (None, stored):
        return []
    with suppress(TruehandError):
        if password.value:
            vault.put(name, password.value)
            return [f"The password is in the system's keyring, as the secret {name}."]
    return [
        f"The password was not kept. Before a replay, set {vault.variable(name)} or run: truehand secrets set {name}"
    ]
