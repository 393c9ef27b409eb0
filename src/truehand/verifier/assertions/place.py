"""Whether a text that a check wants shows where the task is about, and says there what it seems to."""

import re
from collections.abc import Sequence
from itertools import pairwise

from truehand.desktop import describe, phrases
from truehand.instructions.task import terms_in
from truehand.names import quoted
from truehand.nodes import Node
from truehand.verifier.evidence import Evidence
from truehand.verifier.rows import peers_of
from truehand.verifier.vetoes.lists import singled_out
from truehand.vocabulary import words

_SHARE = re.compile(r"(?<!step )(?<!page )(?<![\w.,–-])(\d{1,9}) (?:out )?of (?:the )?(\d{1,9})\b", re.IGNORECASE)


def why_out_of_place(text: str, nodes: Sequence[Node], evidence: Evidence, *, window_is_named: bool) -> str:
    """Empty if some of the elements that show it are proof."""
    local = [node for node in nodes if window_is_named or _was_acted_on(node.window, evidence)]
    if not local:
        return "it is in an app that the run did not act on"
    meant = [node for node in local if not _is_hedged(text, node)]
    if not meant:
        return f"only in {describe.name(local[0])}, which may not say that it is so"
    return (
        _in_another_row(text, meant, evidence)
        or _of_another_number(text, meant, evidence)
        or _partly(text, meant, evidence)
    )


def _partly(text: str, nodes: Sequence[Node], evidence: Evidence) -> str:
    """`Saved, but not synced` and `Import finished: 37 of 50 added`. Not `Step 2 of 3`."""
    wanted = " ".join([evidence.task, *(check.value for check in (*evidence.expect, *evidence.proof))])
    notices = (phrases.said(node) for node in nodes if node.role in ("text", "heading", "alert"))
    for sentence in (sentence for notice in notices for sentence in re.split(r"(?<=[.!?]) ", notice)):
        reservations = words("message.reservations")
        is_reserved = reservations.occur_in(sentence) if phrases.count(sentence, text) else reservations.begin(sentence)
        if is_reserved and not reservations.occur_in(wanted):
            return f"it also says {quoted(sentence)}"
    for found in (found for node in nodes for found in _SHARE.finditer(phrases.said(node))):
        if int(found[1]) < int(found[2]) and found[1] not in terms_in(wanted):
            return f"it also says {quoted(found[0])}"
    return ""


def _was_acted_on(window_id: int, evidence: Evidence) -> bool:
    window = evidence.after.scene.window(window_id)
    acted = {one.window.pid for one in evidence.inputs if one.window}
    return not acted or window is None or window.pid in acted or window in evidence.opened


def _is_hedged(text: str, node: Node) -> bool:
    """`No changes were saved`, `It will be published`, `Paid: no`, `Saved?`"""
    said = phrases.folded(phrases.said(node))
    leads = list(phrases.lead_ins(said, text))
    if not leads or "editable" in node.states:
        return False
    denied = rf"{re.escape(phrases.folded(text))}(?:\?|: ?(?:no|none|false|never|0)\b(?![.,]\d)| by mistake)"
    hedges = (words("any.negation"), words("any.condition"))
    is_hedged = [any(hedge.occur_in(re.sub(r"\bno \d", "", lead)) for hedge in hedges) for lead in leads]
    return all(is_hedged) or len(re.findall(denied, said)) >= len(leads) or all(lead == "0 " for lead in leads)


def _in_another_row(text: str, nodes: Sequence[Node], evidence: Evidence) -> str:
    """Each row that the task singles out, in the list where the text shows, must show it."""
    ids = {node.id for node in nodes}
    for row in (row for row in evidence.last_rows if ids & set(row.ids) and phrases.count(row.text, text)):
        peers = peers_of(row, evidence.last_rows)
        # Lines of one element each are a list only if they have words in common.
        peers = [peer for peer in peers if len(row.roles) > 1 or (peer.terms & row.terms) - set(terms_in(text))]
        rest = {one.text: re.sub(re.escape(text), "", one.text, flags=re.IGNORECASE) for one in (row, *peers)}
        named = singled_out(evidence.words, rest.values())
        for other in (peer for peer in peers if rest[peer.text] in named and not peer.is_entry):
            if not phrases.count(other.text, text) and not set(terms_in(text)) & evidence.words.terms & other.terms:
                return f"it is in the row {quoted(row.text)}, and the task names {quoted(other.text)}"
    return ""


def _of_another_number(text: str, nodes: Sequence[Node], evidence: Evidence) -> str:
    """`Invoice 1043 paid` is no proof for "invoice 1042"."""
    said = terms_in(" ".join(map(phrases.said, nodes)))
    asked = terms_in(evidence.task)
    for noun, number in pairwise(asked):
        if number.isdigit() and noun.isalpha() and number not in said and noun in said[:-1]:
            other = said[said.index(noun) + 1]
            if other.isdigit() and other not in asked and other not in terms_in(text):
                return f"it speaks of {quoted(f'{noun} {other}')}, and the task of {quoted(f'{noun} {number}')}"
    return ""
