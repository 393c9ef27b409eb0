"""What the judging model is asked, and how much of its answer is believed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from truehand.desktop import phrases
from truehand.names import quoted
from truehand.runs.report import Citation, Criterion
from truehand.verifier.evidence import Criteria, Evidence, Ruling
from truehand.verifier.exhibits import Exhibit, listing, select

NO_HARM = "Nothing was changed, lost, doubled or sent that the task does not ask for."
NOTHING_UNSEEN = (
    "The evidence is enough to be sure of those rulings. What it leaves out, and what nobody has looked at, "
    "need no look."
)
NOT_CITED = "No evidence that the judge cited was found."
_RIGHT_ANSWER = "The answer is right, and gives all that the task asks."
_WHOLE_TASK = "All that the task asks was done, with its own values, to the very things that it names."
_LONGEST_ANSWER = 20_000


class Weighed(NamedTuple):
    criteria: list[Criterion]
    cites_news: bool
    """Whether anything that is cited came about during the run."""
    is_whole: bool
    """Whether the judge was shown all that the run changed or sent."""


def standard_criteria(evidence: Evidence) -> Criteria:
    """For a mere question, and for a run that code has proved. They cost no request."""
    task = evidence.words
    texts = (_WHOLE_TASK,) * bool(task.work.text) + (_RIGHT_ANSWER,) * bool(task.question)
    return Criteria(texts, wants_answer=bool(task.question))


def subjects(evidence: Evidence, doubts: Sequence[str]) -> list[str]:
    """The task's criteria, the two that every task has, and each thing that code doubts."""
    texts = evidence.criteria.texts if evidence.criteria else ()
    explained = (
        f"The evidence explains this doubt, so that it is no fault of the outcome: {doubt}" for doubt in doubts
    )
    return [*texts, *([NO_HARM] if evidence.inputs else []), NOTHING_UNSEEN, *explained]


def prompt(evidence: Evidence, lines: Sequence[Exhibit], asked: Sequence[str]) -> str:
    date = f"\n(The run was on {evidence.date}.)" * bool(evidence.date)
    sections = [f"# The task\n{evidence.task}{date}", f"# Evidence\n{listing(lines)}"]
    if evidence.answer:
        sections.append(f"# The answer that was given\n{quoted(evidence.answer, _LONGEST_ANSWER)}")
    questions = "\n".join(f"{number}. {subject}" for number, subject in enumerate(asked, 1))
    return "\n\n".join([*sections, f"# Questions: is each of these true?\n{questions}"])


def weigh(evidence: Evidence, asked: Sequence[str]) -> Weighed:
    """A ruling counts only with a citation that is found. For the task's own criteria, input is none."""
    (lines, is_whole), rulings = select(evidence), {ruling.subject: ruling for ruling in evidence.rulings}
    own = evidence.criteria.texts if evidence.criteria else ()
    criteria, cites_news = [], False
    for subject in asked:
        ruling = rulings.get(subject, Ruling(subject=subject, met="unclear", reason="The judge did not rule on it."))
        found = [(line, quote) for number, quote in ruling.citations if (line := _look_up(number, quote, lines))]
        counts = any(line.kind != "input" or subject not in own or ruling.met == "no" for line, _ in found)
        detail = ruling.reason if counts or ruling.met == "unclear" else NOT_CITED
        citations = tuple(Citation(_place(line), quote) for line, quote in found)
        met = {"yes": True, "no": False}.get(ruling.met) if counts else None
        criteria.append(Criterion(subject, met, detail, citations))
        cites_news |= subject in own and any(line.kind in ("news", "picture") for line, _ in found)
    return Weighed(criteria, cites_news, is_whole and len(evidence.answer) <= _LONGEST_ANSWER)


def _place(line: Exhibit) -> str:
    return line.text if line.picture else ", ".join(filter(None, (line.source, line.section)))


def _look_up(number: int, quote: str, lines: Sequence[Exhibit]) -> Exhibit | None:
    """Models miscount, so the right words under a wrong number are looked for in the other lines."""
    cited = lines[number - 1 : number] if number > 0 else []
    if cited and cited[0].picture:
        return cited[0] if quote.strip() else None
    pieces = [piece for part in _bare(quote).split("...") if any(map(str.isalnum, piece := part.strip()))]
    elsewhere = [line for line in lines if not line.picture] if len("".join(pieces)) > 7 else []
    found = (line for line in (*cited, *elsewhere) if all(_has(line, piece) for piece in pieces))
    return next(found, None) if pieces else None


def _has(line: Exhibit, piece: str) -> bool:
    """A quote may break off in a word, but not in a number."""
    start, end = (r"(?<!\d)" * piece[0].isdigit(), r"(?!\d)" * piece[-1].isdigit())
    return re.search(start + re.escape(piece) + end, _bare(line.text)) is not None


def _bare(text: str) -> str:
    return phrases.folded(text.replace("\\", "")).replace('"', "").replace("'", "")
