"""Turns a clean, verified run into a skill, unless a replay of it could be wrong in a way that no step would notice."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from truehand import tools
from truehand.agent.deciders.skills import steps, store, templates
from truehand.agent.deciders.skills.parameters import COMMAND_ROLES, generalise
from truehand.agent.deciders.skills.skill import Skill, SkillStep
from truehand.agent.deciders.skills.steps import Call, CannotLearn
from truehand.agent.decisions import Progress
from truehand.desktop.events import Acted, Event, Sending
from truehand.instructions.task import Task, parse, terms_in
from truehand.runs.report import Status
from truehand.verifier import proof
from truehand.verifier.judge import Case

_TEACHERS = ("text", "vision")


class SkillRecorder:
    """Hears what each tool call of a run really reaches, and learns when the run has been verified."""

    def __init__(self, progress: Progress, replayed: Skill | None) -> None:
        self._progress, self._replayed = progress, replayed
        self._after = len(progress.taken)
        self._calls: list[tuple[int, Call]] = []
        """Each with the number of the run's step. A batch makes several."""
        self._inputs: list[Sending] = []
        self._acted: Acted | None = None
        progress.session.client.listeners.append(self._hear)
        progress.at_end.append(self._learn)

    def _hear(self, event: Event) -> None:
        if isinstance(event, Sending):
            self._inputs.append(event)
        elif isinstance(event, Acted):
            self._acted = event
        elif isinstance(event, tools.Called):
            args = event.args if isinstance(event.args, dict) else {}
            call = Call(event.name, args, event.result, tuple(self._inputs), self._acted)
            self._calls.append((len(self._progress.taken), call))
            self._inputs, self._acted = [], None

    def _learn(self, status: Status) -> None:
        progress, task, wording = self._progress, parse(self._progress.task), templates.wording(self._progress.task)
        case = progress.verifier and progress.verifier.case
        is_taught = any(taken.decider in _TEACHERS for taken in progress.taken)
        # A replay has no answer to give.
        if (
            status != "verified"
            or not (is_taught and wording and case)
            or case.evidence.answer
            or not self._is_clean(case)
            or (self._replayed and self._replayed.is_recorded)
        ):
            return
        try:
            learned = list(self._steps(task))
        except CannotLearn:
            return
        if all(tools.find(step.tool).effect == "reads" for step in learned) or _depends_on_the_data(learned, task):
            return
        checks = proof.derive(case.evidence, case.verdict())
        if skill := generalise(wording, learned, self._after, progress.session.secrets, checks):
            store.save(skill)
            if self._replayed and self._replayed.id != skill.id:
                store.delete(self._replayed.id)

    def _is_clean(self, case: Case) -> bool:
        """A slip that was put right would be made again in every replay."""
        progress = self._progress
        was_cut_short = any(call.result.code and call.result.sent for _, call in self._calls)
        return not (progress.was_helped or progress.rejections or was_cut_short) and case.is_clean

    def _steps(self, task: Task) -> Iterator[SkillStep]:
        seen, asked = "", set()
        calls = [call for _, call in self._calls]
        for number, call in self._calls:
            seen += "\n".join(f"{n.name}\n{n.value or ''}" for sent in call.inputs[:1] for n in sent.intent.around)
            tool = tools.offered().get(call.tool)
            if call.result.code or tool is None or (tool.effect == "reads" and tool.kind != "wait"):
                seen += call.result.text
                continue
            if tool.kind == "sequence":
                # A batch's steps were heard one by one. What a script does depends on what it finds.
                if "steps" in call.args:
                    continue
                raise CannotLearn
            if _is_from_screen(steps.typed_by(call), task, seen):
                raise CannotLearn
            question = "" if number in asked else self._progress.taken[number].act.question
            try:
                yield steps.step_for(replace(call, question=question), calls, task, self._progress.session)
            except CannotLearn:
                if not (call.result.outcome and call.result.outcome.status == "unchanged"):
                    raise
            asked.add(number)


def _depends_on_the_data(learned: Sequence[SkillStep], task: Task) -> bool:
    """Which row is "the newest" must be worked out afresh. So must any row that the task does not name."""
    targets = [step.target for step in learned if step.target]
    if any(target.beside and not task.terms & set(terms_in(target.beside)) for target in targets):
        return True
    picks = [
        t.name for t in targets if t.role not in COMMAND_ROLES | {"checkbox"} or t.beside or re.search(r"\d", t.name)
    ]
    picks += [str(step.args["target"]) for step in learned if "target" in step.args]
    moves = any(step.args.get("key") in ("up", "down", "home", "end") or step.args.get("url") for step in learned)
    is_given = all(terms_in(name) and set(terms_in(name)) <= task.terms for name in picks)
    return task.is_relative and (moves or not is_given)


def _is_from_screen(text: str, task: Task, seen: str) -> bool:
    """Text that was copied or worked out would be stale the next time."""
    own = set(re.findall(r"\w+", task.text.casefold()))
    foreign = [word for word in re.findall(r"\w+", text.casefold()) if word not in own]
    return bool(foreign) and (text.strip() in seen or any(word.isdigit() for word in foreign))
