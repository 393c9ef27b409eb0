"""What a conversation opens with: the task, and a bounded account of the run so far."""

from collections.abc import Sequence

from truehand.agent.decisions import Progress, Taken
from truehand.runs.report import Verdict
from truehand.tools import results

_STEPS, _STEP_LENGTH, _READING_LENGTH = 24, 160, 600
_REMARKS, _REMARK_LENGTH = 12, 400


def opening(progress: Progress, remarks: Sequence[str]) -> str:
    sections = [f"The task:\n{progress.task}"]
    if progress.taken:
        lines = [_line(number, taken) for number, taken in enumerate(progress.taken, 1)][-_STEPS:]
        heading = f"Steps 1 to {len(progress.taken)} have been taken. Go on from there, and do not redo what worked."
        sections.append("\n".join([heading, *lines, results.QUOTED_NOTICE]))
        sections += [f"Why you are taking over: {reason[:_READING_LENGTH]}" for reason in progress.passes[-1:]]
    if remarks:
        sections.append("\n".join(["You said earlier:", *(remark[:_REMARK_LENGTH] for remark in remarks[-_REMARKS:])]))
    sections += map(rejection, progress.rejections[-1:])
    return "\n\n".join(sections)


def rejection(verdict: Verdict) -> str:
    evidence = [f"- {signal.name}: {signal.detail[:_READING_LENGTH]}" for signal in verdict.signals if signal.detail]
    return "\n".join(
        [f"The claim of done was checked and rejected: {verdict.reason}", *evidence, results.QUOTED_NOTICE]
    )


def _line(number: int, taken: Taken) -> str:
    text = taken.result.bare_text
    is_reading = taken.result.text.startswith(results.VERBATIM_NOTICE)
    gist = repr(text[:_READING_LENGTH]) if is_reading else text.partition("\n")[0][:_STEP_LENGTH]
    return f"{number}. {taken.act.tool}: {gist}"
