"""Long numbers and codes that were copied with a slip. A model that misread one may misread it again as the judge."""

import re
from collections.abc import Iterator

from rapidfuzz import process
from rapidfuzz.distance import OSA

from truehand.names import quoted
from truehand.verifier.assertions.base import Assessment
from truehand.verifier.evidence import Evidence

_CODE = re.compile(r"\b[A-Za-z]{0,40}\d[A-Za-z\d]*(?:[ -][A-Z]{0,40}\d[A-Z\d]*\b)*")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d-\d\d-\d{4}")
_SHORTEST = 9
_MOST_SLIPS = 2


def objections(evidence: Evidence) -> Iterator[Assessment]:
    typed = [(step, one.text) for step, one in enumerate(evidence.inputs) if one.verb == "type" and _codes(one.text)]
    if not typed:
        return
    files = (file.text or "" for file in evidence.before.files.values())
    seen = _codes("\n".join((evidence.task, *(row.text for row in evidence.first_rows), *files)))
    last_step, kept = 0, _kept(evidence)
    for step, text in typed:
        rows = (row.text for one in evidence.inputs[last_step:step] for row in one.appeared)
        readings = (one.text for one in evidence.readings if last_step <= one.after <= step)
        seen |= _codes("\n".join((*rows, *readings)))
        last_step = step
        for code, written in _codes(text).items():
            if code in seen or code not in kept:
                continue
            near = process.extractOne(code, list(seen), scorer=OSA.distance, score_cutoff=_MOST_SLIPS)
            if near and not _is_next(code, near[0]):
                yield Assessment("doubtful", f"{quoted(written)} was typed, where {quoted(seen[near[0]])} was seen")
                return


def _kept(evidence: Evidence) -> dict[str, str]:
    """Those that were sent, were saved, or still show. The others have been put right."""
    sent = (node.value or "" for one in evidence.inputs for node in one.form)
    entered = (one.text for one in evidence.inputs if one.verb == "type" and one.commits)
    saved = (file.text or "" for file in evidence.after.files.values() if file.written)
    return _codes("\n".join((*sent, *entered, *saved, *(row.text for row in evidence.last_rows))))


def _codes(text: str) -> dict[str, str]:
    """Each as it is written, by its letters and digits. An account's number is written in groups, or not."""
    found = {re.sub("[ -]", "", code).upper(): code for code in _CODE.findall(_DATE.sub(";", text))}
    return {code: written for code, written in found.items() if len(code) >= _SHORTEST}


def _is_next(code: str, other: str) -> bool:
    """A new invoice has the number after the last."""
    ends = code[-3:], other[-3:]
    return code[:-3] == other[:-3] and all(map(str.isdecimal, ends)) and int(ends[0]) == int(ends[1]) + 1
