"""A check, weighed against the run: what held before, only echoes the keys, or shows elsewhere proves nothing."""

from dataclasses import dataclass, replace

from truehand.desktop.conditions import Check
from truehand.desktop.conditions.snapshot import Span
from truehand.names import plain
from truehand.verifier import messages
from truehand.verifier.assertions import place
from truehand.verifier.assertions.base import Assessment
from truehand.verifier.evidence import Evidence
from truehand.vocabulary import words


@dataclass(frozen=True, slots=True)
class Checked:
    check: Check
    input_counts: bool | None = None
    """Whether filling in a control is itself the work. If None, the task's words and the screen tell."""
    must_be_new: bool = True

    def assess(self, evidence: Evidence) -> Assessment:
        check = self.check
        holds, detail = check.rule.find(evidence.after)
        if not holds:
            return Assessment("unknown" if holds is None else "broken", detail)
        if not self.must_be_new:
            return Assessment("proven", detail)
        news = check.rule.news(_without_what_came_back(evidence) if check.kind == "text_visible" else evidence)
        if news.excuse or (news.is_input and not self._input_counts(evidence, is_typed=bool(news.nodes))):
            return Assessment("held", f"{detail}, but {news.excuse or 'that is only what was typed or clicked'}")
        if check.kind == "text_visible" and (
            doubt := place.why_out_of_place(check.value, news.nodes, evidence, window_is_named=bool(check.target))
        ):
            return Assessment("doubtful", f"{detail}, but {doubt}")
        return Assessment("proven", detail, news.window)

    def _input_counts(self, evidence: Evidence, *, is_typed: bool) -> bool:
        if self.input_counts is not None:
            return self.input_counts
        task = evidence.words
        if task.plain and not task.commits:
            return True
        if not is_typed:
            return not awaits_a_button(evidence) or (not task.commits and task.says("task.fills"))
        if self.check.kind == "text_visible" and not task.says("task.types"):
            return False
        was_confirmed = self.check.kind == "element_value" and _was_confirmed(evidence)
        return was_confirmed or (not task.commits and (task.says("task.fills") or not awaits_a_button(evidence)))


def _without_what_came_back(evidence: Evidence) -> Span:
    """A `Saved` from before the run is new again if it went, and came back when a form was sent."""
    sent = evidence.since_the_last_commit
    again = {message.text for one in sent if sent[0].form for message in one.messages}
    again |= _said_by_the_next_page(evidence)
    scene = evidence.before.scene
    before = replace(
        evidence.before,
        scene=replace(scene, nodes=tuple(n for n in scene.nodes if n.name not in again or n.handle is None)),
    )
    return Span(before=before, after=evidence.after, departed=evidence.departed, changed=evidence.changed)


def _said_by_the_next_page(evidence: Evidence) -> set[str]:
    """A site may answer each form with the same page. What that says counts anew, if nothing else is news.

    Its fixed texts come anew too, so the form must have been emptied, or the words must tell of success.
    """
    sent = evidence.since_the_last_commit
    writes = (one for one in evidence.requests if sent and one.is_write and one.started >= sent[0].seconds)
    if not any(one.status and not one.has_failed for one in writes) or any(one.messages for one in sent):
        return set()
    old = {node.handle for node in evidence.before.nodes}
    filled = {node.name for node in sent[0].form if node.role == "textbox" and node.value}
    fields = [node for node in evidence.after.nodes if node.role == "textbox" and node.handle not in old]
    is_emptied = {node.value or "" for node in fields if node.name in filled} == {""}
    said = (message.text for message, node in messages.messages_in(evidence.after.scene) if node.handle not in old)
    return {text for text in said if is_emptied or messages.tells_of_success(text)}


def awaits_a_button(evidence: Evidence) -> bool:
    """A setting takes effect at once, unless its window has an Apply button that was not pressed after it."""
    active = evidence.after.scene.active
    nodes = evidence.after.nodes_in([active] if active else [])
    buttons = (node for node in nodes if node.role == "button" and "disabled" not in node.states)
    # An editor's Save is for its document, and not for the ticks in its menus.
    is_editor = any(
        "multiline" in node.states and node.box.area * 3 > (active.box.area if active else 0) for node in nodes
    )
    has_one = not is_editor and any(words("control.confirms").begin(plain(node.name)) for node in buttons)
    return has_one and not _was_confirmed(evidence)


def _was_confirmed(evidence: Evidence) -> bool:
    """Whether such a button was pressed after the last entry, and something came of it."""
    for one in reversed(evidence.inputs):
        if (
            one.commits
            and one.target
            and one.verb == "click"
            and words("control.confirms").begin(plain(one.target.name))
        ):
            return bool(
                one.appeared or one.windows or any(r.is_write and r.started >= one.seconds for r in evidence.requests)
            )
        if one.verb == "type" or (one.verb == "click" and not one.commits):
            break
    return False
