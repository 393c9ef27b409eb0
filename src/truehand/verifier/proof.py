"""Checks that code can test when a skill is replayed, drawn from what showed its first run done."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from truehand.desktop import phrases
from truehand.desktop.conditions import Check
from truehand.instructions.task import terms_in
from truehand.runs.report import Verdict
from truehand.verifier import messages
from truehand.verifier.assertions.checks import Checked
from truehand.verifier.evidence import Evidence
from truehand.verifier.judge import judge

_MOST_CHECKS = 12


def derive(evidence: Evidence, verdict: Verdict | None = None, answers: Sequence[str] = ()) -> tuple[Check, ...]:
    """Empty unless they alone would have verified this run. A model's verdict keeps them to what it cited.

    `answers` are messages that are known to have followed success, whatever their wording.
    """
    quotes = (citation.quote for one in (verdict.criteria if verdict else ()) for citation in one.citations)
    cited = "\n".join((*quotes, *answers))
    candidates = dict.fromkeys((*evidence.expect, *_in_files(evidence), *_on_the_screen(evidence, cited)))
    proof = tuple(check for check in candidates if Checked(check).assess(evidence).standing == "proven")[:_MOST_CHECKS]
    # `Added order 7` says all that `7` does, which may also stand in a field or in an earlier message.
    shown = [check.value for check in proof if check.kind == "text_visible" and not check.target]
    implied = {Check("text_visible", a) for a in shown if any(a != b and phrases.count(b, a) for b in shown)}
    proof = tuple(check for check in proof if check not in implied or check in evidence.expect)
    alone = replace(evidence, expect=(), proof=proof, criteria=None, rulings=())
    # Where a document was written, nothing on the screen can stand for it.
    is_whole = not any(file.written for file in evidence.after.files.values()) or any("file" in c.kind for c in proof)
    return proof if proof and (is_whole or evidence.expect) and judge(alone).status == "verified" else ()


def _in_files(evidence: Evidence) -> Iterator[Check]:
    for path, file in evidence.after.files.items():
        if file.written and file.kind == "file":
            values = (value for value in evidence.words.values if value.strip() and value not in path)
            yield from (Check("file_contains", value, path) for value in values)


def _on_the_screen(evidence: Evidence, cited: str) -> Iterator[Check]:
    task, before, after = evidence.words, evidence.before, evidence.after
    for value in filter(str.strip, task.values):
        yield Check("text_gone" if task.says("task.removes") else "text_visible", value)
    for message, _ in messages.messages_in(after.scene):
        is_cited = any(
            phrases.count(message.text, quote) or phrases.count(quote, message.text) for quote in cited.splitlines()
        )
        if (is_cited or messages.tells_of_success(message.text)) and (text := _steady(message.text, evidence.task)):
            yield Check("text_visible", text)
    ticked = (one.target for one in evidence.inputs if one.target and one.read_back and "checked" in one.detail)
    for name in (node.name for node in ticked if node.name):
        yield from (Check("element_checked", state, name) for state in ("true", "false"))
    for path, on in after.toggles.items():
        yield from [Check("element_checked", str(on).lower(), path)] if before.toggles.get(path, on) != on else []


def _steady(message: str, task: str) -> str:
    """Its longest stretch without a number that the task does not give, such as an order's or a total."""
    given = set(terms_in(task))
    marked = re.sub(r"\S*\d\S*", lambda found: found[0] if set(terms_in(found[0])) <= given else "\0", message)
    stretch = max(marked.split("\0"), key=len).strip(" .,:;!#-")
    return stretch if len(stretch) > 3 else ""
