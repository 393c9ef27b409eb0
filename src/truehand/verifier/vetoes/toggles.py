"""Ticks that the run changed and left so, though the task says nothing of them."""

from collections.abc import Iterator

from truehand.desktop import describe
from truehand.desktop.conditions.controls import is_toggle
from truehand.instructions.task import terms_in
from truehand.verifier.assertions.base import Assessment
from truehand.verifier.evidence import Evidence


def objections(evidence: Evidence) -> Iterator[Assessment]:
    """A tick in a form that was then sent may be one that the form demands. One that is a setting is not."""
    task = evidence.words
    first = {node.id: "checked" in node.states for node in evidence.before.nodes if is_toggle(node)}
    since = evidence.since_the_last_commit[1:] if evidence.since_the_last_commit else evidence.inputs
    touched = {one.target.id for one in since if one.target and one.verb in ("click", "key")}
    flipped = [
        node
        for node in evidence.after.nodes
        if node.id in touched and node.role in ("checkbox", "switch") and node.id in first
        if first[node.id] != ("checked" in node.states)
    ]
    checked = {term for check in (*evidence.expect, *evidence.proof) for term in terms_in(check.written)}
    strays = [node for node in flipped if (task.work.terms | checked).isdisjoint(terms_in(node.name))]
    for node in strays[:1] if not task.work.text or len(strays) < len(flipped) else ():
        yield Assessment("doubtful", f"{describe.name(node)} was changed, and the task does not ask for that")
