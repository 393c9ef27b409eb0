"""Judges stored evidence as a run would: by code, and then by a model where code has not decided."""

import hashlib
import json
import queue
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import jsonschema

from benchmarks.work import conversation
from benchmarks.work.conversation import Picture, Player
from benchmarks.work.relay import Relay
from truehand.runs.report import Verdict
from truehand.verifier import hearing, review
from truehand.verifier.evidence import Criteria, Evidence
from truehand.verifier.judge import Case
from truehand.verifier.model import asking, rulings

_QUEUED = 6
"""Requests that wait for each judge at once."""


class Trial(NamedTuple):
    name: str
    kind: str
    is_right: bool
    evidence: Evidence
    has_a_model: bool = True
    """False for plain instructions that the script followed, which a judge reviews only in some cases."""
    answer: str = ""
    """For a task in which only the criteria find a question."""


class Judged(NamedTuple):
    trial: Trial
    verdict: Verdict
    is_proved: bool
    """`verified` by code, which is the verdict with no model."""
    tokens: int
    """Of the rulings, counted as in `benchmarks/work`. 0 if no model ruled."""
    lacks_a_judge: bool

    def __str__(self) -> str:
        truth = "right" if self.trial.is_right else "wrong"
        verdict, waits = self.verdict, " (A judge has yet to rule.)" * self.lacks_a_judge
        return f"{self.trial.name} ({truth}): {verdict.status} by {verdict.basis}. {verdict.reason}{waits}"


class Judges:
    """Each request goes to whichever judge is free. Answers are kept in `folder`, and no request is made twice."""

    def __init__(self, players: Sequence[Player], folder: Path) -> None:
        self._folder, self._count = folder, len(players)
        self._free: queue.Queue[Player] = queue.Queue()
        for player in players:
            self._free.put(player)
        folder.mkdir(parents=True, exist_ok=True)

    def judge_all(self, trials: Sequence[Trial], on_each: Callable[[Judged], None] = lambda one: None) -> list[Judged]:
        def judge(trial: Trial) -> Judged:
            on_each(judged := self._judge(trial))
            return judged

        with ThreadPoolExecutor(max(self._count, 1)) as threads:
            return list(threads.map(judge, trials))

    def _judge(self, trial: Trial) -> Judged:
        evidence = replace(trial.evidence, asked_for=(), rulings=())
        case = Case(evidence)
        # The criteria may find a question where code has not, and then nothing need have changed.
        asking_only = Case(replace(evidence, criteria=evidence.criteria or Criteria((), wants_answer=True)))
        is_for_a_model = trial.has_a_model and asking_only.is_for_a_model
        is_judged = is_for_a_model or (case.is_proved and (trial.has_a_model or review.is_needed(evidence)))
        needs_none = (case.is_proved and not review.may_want_an_answer(evidence.words)) or not evidence.words.work.text
        if is_judged and not evidence.criteria and needs_none:
            case = Case(replace(evidence, criteria=rulings.standard_criteria(evidence)))
        elif is_judged and not evidence.criteria:
            first = Evidence(task=evidence.task, before=evidence.before, after=evidence.before)
            answer, _ = self._ask(asking.for_criteria(first))
            criteria = answer and asking.criteria_in(answer)
            told = evidence.answer or (trial.answer if criteria and criteria.wants_answer else "")
            case = Case(replace(evidence, criteria=criteria, answer=told))
        answers: list[tuple[dict[str, Any] | None, int]] = []

        def ask(request: asking.ModelRequest) -> dict[str, Any] | None:
            answers.append(self._ask(request))
            return answers[-1][0]

        if is_judged and case.evidence.criteria:
            case = hearing.ruled_on(case, ask)
        has_ruled = bool(answers and answers[-1][0])
        tokens = sum(count for _, count in answers)
        return Judged(trial, case.verdict(), case.is_proved, tokens, is_judged and not has_ruled)

    def _ask(self, asked: asking.ModelRequest) -> tuple[dict[str, Any] | None, int]:
        pictures = [Picture(image, "image/jpeg").as_part() for image in asked.images]
        request = {
            "messages": [
                {"role": "system", "content": asked.system},
                {"role": "user", "content": [{"type": "text", "text": asked.prompt}, *pictures]},
            ],
            "response_format": {"json_schema": {"schema": asked.schema}},
        }
        kept = self._folder / f"{hashlib.sha256(json.dumps(request).encode()).hexdigest()[:16]}.json"
        if not kept.exists() and self._count:
            player = self._free.get()
            try:
                text = player(request)["content"] or ""
            finally:
                self._free.put(player)
            kept.write_text(text)
        try:
            text = kept.read_text()
            answer, _ = json.JSONDecoder().raw_decode(text, max(text.find("{"), 0))
            jsonschema.validate(answer, asked.schema)
        except (OSError, ValueError, jsonschema.ValidationError):
            return None, 0
        messages = [*request["messages"], conversation.reply([], text)]
        return answer, sum(conversation.tokens(messages)) + conversation.text_tokens(json.dumps(asked.schema))


@contextmanager
def judges(names: Sequence[str], folder: Path) -> Iterator[Judges]:
    """Each name is a relay's folder, or PROVIDER:MODEL."""
    with ExitStack() as stack:
        players: list[Player] = []
        for name in names:
            if ":" in name:
                from benchmarks.work.model_player import ModelPlayer

                players.append(ModelPlayer(name))
            else:
                players.append(stack.enter_context(closing(Relay(Path(name)))))
        yield Judges(players * _QUEUED, folder)


def table(judged: Sequence[Judged]) -> Iterator[str]:
    yield (
        "| Runs | In all | `verified` with no model | Ruled on by a model | `verified`, basis `checks` "
        "| `verified`, basis `model` | `failed` |"
    )
    yield "|---" * 7 + "|"
    groups = {
        kind: [one for one in judged if one.trial.kind == kind] for kind in sorted({j.trial.kind for j in judged})
    }
    for name, group in (groups | {"all wrong ones": [one for one in judged if not one.trial.is_right]}).items():
        ruled = [one for one in group if not one.lacks_a_judge]
        passed = Counter(one.verdict.basis for one in ruled if one.verdict.status == "verified")
        failed = sum(one.verdict.status == "failed" for one in ruled)
        proved, asked = sum(one.is_proved for one in group), sum(bool(one.tokens) for one in group)
        cells = (name, len(group), proved, asked, passed["checks"], passed["model"], failed)
        yield f"| {' | '.join(map(str, cells))} |"
    if tokens := sorted(one.tokens for one in judged if one.tokens):
        yield f"\nTokens of a ruling: median {tokens[len(tokens) // 2]:,}, at most {tokens[-1]:,}."
    if lacking := sum(one.lacks_a_judge for one in judged):
        yield f"\n{lacking} of these runs need a model, and none answered. The last four columns leave them out."
