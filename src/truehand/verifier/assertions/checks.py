"""The check kinds, weighed against the first screen: what held then, or only echoes the keys, proves nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from truehand.desktop import describe, phrases, urls, windows, writing
from truehand.desktop.conditions import Check, Finding
from truehand.names import quoted
from truehand.nodes import Node
from truehand.platforms.base import Window
from truehand.verifier.assertions.base import Assessment, is_typed_into, one_named
from truehand.verifier.assertions.controls import state_of
from truehand.verifier.evidence import Evidence, FileState, Snapshot

KINDS = {"file": "is a file", "folder": "is a folder", "missing": "does not exist", "unreadable": "cannot be examined"}


@dataclass(frozen=True, slots=True)
class Checked:
    check: Check
    input_counts: bool
    """Whether filling in a control is itself the work. It is not where something must be sent or saved."""
    must_be_new: bool = True

    def assess(self, evidence: Evidence) -> Assessment:
        holds, detail = _FINDERS[self.check.kind](self.check, evidence.after)
        if not holds:
            return Assessment("unknown" if holds is None else "broken", detail)
        if not self.must_be_new:
            return Assessment("proven", detail)
        if self.check.kind == "text_visible":
            return self._of_text(evidence)
        if excuse := self._why_no_proof(evidence):
            return Assessment("held", f"{detail}, but {excuse}")
        titled = _titled(self.check, evidence.after) if self.check.kind == "window_title" else []
        return Assessment("proven", detail, titled[0].id if titled else None)

    def _of_text(self, evidence: Evidence) -> Assessment:
        text, within = self.check.value, _within(self.check, evidence.after)
        fresh = newly_showing(text, evidence, within)
        if not fresh:
            return Assessment("held", f"{quoted(text)} shows, but is not new")
        if not self.input_counts and any(map(is_typed_into, fresh)):
            return Assessment("held", f"{quoted(text)} shows, but is still in the field where it was typed")
        # A notice has one button at most. With more, the dialog is a question.
        buttons = [node for node in evidence.after.nodes if node.window == fresh[0].window and node.role == "button"]
        return Assessment("proven", f"{quoted(text)} now shows", fresh[0].window if len(buttons) < 2 else None)

    def _why_no_proof(self, evidence: Evidence) -> str:
        check, before, after = self.check, evidence.before, evidence.after
        if check.kind.startswith("file_"):
            file = after.files[check.subject]
            if file.written and file.kind == "file":
                return ""
            if check.subject not in before.files:
                return "it may have been so before the run"
        if _FINDERS[check.kind](check, before).holds:
            return "so it was before the run"
        if check.kind == "text_gone":
            return _why_only_left(check.value, evidence)
        if check.kind == "element_value" and not self.input_counts:
            node = _element(check, after)
            return "that is only what was typed" if node and is_typed_into(node) else ""
        return "that is only what was clicked" if check.kind == "element_checked" and not self.input_counts else ""


def _why_only_left(text: str, evidence: Evidence) -> str:
    """A text that was left behind, on another page or in another document, has not gone."""
    before, after = evidence.before, evidence.after
    was = phrases.showing(before.nodes, text)[0]
    if after.scene.window(was.window) and was.window not in after.scene.read:
        return "its window no longer shows"
    if "multiline" in was.states and was.handle is not None and all(node.id != was.id for node in after.nodes):
        return "its document no longer shows"
    # A form's own words go when it is sent.
    is_sent = any(is_typed_into(node) and node.value and node.window == was.window for node in evidence.departed)
    return "another page is open" if before.url != after.url and not is_sent else ""


def newly_showing(text: str, evidence: Evidence, within: Sequence[Window]) -> list[Node]:
    """The elements that show the text, in the windows that show it more often than they did."""
    fresh: list[Node] = []
    for window in within:
        now, was = (phrases.showing(shot.nodes_in([window]), text) for shot in (evidence.after, evidence.before))
        seen = [node for node in now if node in evidence.after.scene.nodes and evidence.was_in_view(node)]
        if _times(now, text) > _times(was, text):
            old = {(node.id, node.value) for node in was}
            fresh += [node for node in seen if (node.id, node.value) not in old] or seen
    return fresh


def _times(nodes: Sequence[Node], text: str) -> int:
    return sum(max(1, phrases.count(phrases.said(node), text)) for node in nodes)


def _within(check: Check, shot: Snapshot) -> list[Window]:
    return windows.matching(shot.windows, title=check.target) if check.target else list(shot.scene.windows)


def _text_visible(check: Check, shot: Snapshot) -> Finding:
    holds = bool(phrases.showing(shot.scene.nodes_in(*_within(check, shot)), check.value))
    return Finding(holds, f"{quoted(check.value)} is {'' if holds else 'not '}on the screen")


def _text_gone(check: Check, shot: Snapshot) -> Finding:
    if _text_visible(check, shot).holds:
        return Finding(False, f"{quoted(check.value)} is still on the screen")
    if phrases.showing(shot.nodes_in(_within(check, shot)), check.value):
        return Finding(None, f"{quoted(check.value)} is only covered or scrolled away")
    return Finding(True, f"{quoted(check.value)} is not on the screen")


def _element(check: Check, shot: Snapshot) -> Node | None:
    if not check.target:
        return shot.scene.focused
    in_front = shot.nodes_in(window for window in shot.windows if window.active)
    pools = ([n for n in nodes if n.value is not None or writing.is_field(n)] for nodes in (in_front, shot.nodes))
    return next(filter(None, (one_named(check.target, nodes) for nodes in (*pools, shot.nodes))), None)


def _element_value(check: Check, shot: Snapshot) -> Finding:
    node = _element(check, shot)
    if node is None:
        return Finding(
            None, f"no one element is named {quoted(check.target)}" if check.target else "nothing has the focus"
        )
    if "password" in node.states:
        return Finding(None, "a password cannot be read")
    value = node.name if node.value is None and not writing.is_field(node) else node.value or ""
    return Finding(value.strip() == check.value.strip(), f"{describe.name(node)} reads {quoted(value, 200)}")


def _element_checked(check: Check, shot: Snapshot) -> Finding:
    state = state_of(check.subject, shot)
    if state is None:
        return Finding(None, f"no one control named {quoted(check.subject)} has a state that can be read")
    return Finding(state == check.wanted, f"{quoted(check.subject)} is {'checked' if state else 'not checked'}")


def _titled(check: Check, shot: Snapshot) -> list[Window]:
    return windows.matching(shot.windows, title=check.value, app=check.target)


def _window(check: Check, shot: Snapshot) -> Finding:
    found = _titled(check, shot)
    detail = f"{describe.title(found[0])} is open" if found else f"no window is titled {quoted(check.value)}"
    return Finding(bool(found) == (check.kind == "window_title"), detail)


def _url(check: Check, shot: Snapshot) -> Finding:
    if shot.url is None:
        return Finding(None, "the active window shows no page whose address can be read")
    return Finding(urls.leads_to(check.value, shot.url), f"the address is {quoted(shot.url, 200)}")


def _clipboard(check: Check, shot: Snapshot) -> Finding:
    holds = check.value in (shot.clipboard or "") if check.value else not shot.clipboard
    return Finding(holds, f"the clipboard {'holds' if holds else 'does not hold'} {quoted(check.value)}")


def _file(check: Check, shot: Snapshot) -> Finding:
    name, file = quoted(check.subject), shot.files.get(check.subject, FileState("unreadable"))
    if file.kind == "unreadable":
        return Finding(None, f"{name} {KINDS[file.kind]}")
    if check.kind == "file_exists":
        return Finding((file.kind != "missing") == check.wanted, f"{name} {KINDS[file.kind]}")
    if file.kind != "file":
        return Finding(False, f"{name} {KINDS[file.kind]}")
    if file.text is None:
        return Finding(None, f"{name} cannot be read as text")
    holds = check.value in file.text
    return Finding(holds, f"{name} {'holds' if holds else 'does not hold'} {quoted(check.value)}")


_FINDERS: dict[str, Callable[[Check, Snapshot], Finding]] = {
    "text_visible": _text_visible,
    "text_gone": _text_gone,
    "element_value": _element_value,
    "element_checked": _element_checked,
    "window_title": _window,
    "window_gone": _window,
    "url": _url,
    "clipboard": _clipboard,
    "file_exists": _file,
    "file_contains": _file,
    "run_finished": lambda check, shot: Finding(None, "a run cannot be checked from inside one"),
}
