"""Assertions about check boxes, menu toggles and choices."""

from dataclasses import dataclass

from truehand.desktop import describe, phrases
from truehand.desktop.conditions.controls import KIND_OF_CONTROL, one_named, state_of
from truehand.names import plain, quoted
from truehand.nodes import Node
from truehand.sight.matching import menu_path
from truehand.verifier.assertions.base import Assessment
from truehand.verifier.evidence import Evidence
from truehand.verifier.vetoes.requests import LOGIN

_SELECTABLE_ROLES = frozenset({"option", "tab", "treeitem", "listitem", "cell", "radio", "menuitemradio"})


@dataclass(frozen=True, slots=True)
class Ticked:
    target: str
    on: bool

    def assess(self, evidence: Evidence) -> Assessment:
        state = state_of(self.target, evidence.after, evidence.departed)
        if state is None:
            return Assessment("unknown", f"no one control named {quoted(self.target)} has a state that can be read")
        detail = f"{quoted(self.target)} is {'checked' if state else 'not checked'}"
        active = evidence.after.scene.active
        return Assessment("proven" if state == self.on else "broken", detail, active.id if active else None)


@dataclass(frozen=True, slots=True)
class Chosen:
    option: str
    source: str

    def assess(self, evidence: Evidence) -> Assessment:
        nodes, source = (*evidence.after.nodes, *evidence.departed), KIND_OF_CONTROL.sub("", self.source)
        boxes = [node for node in nodes if node.role == "combobox"]
        if box := one_named(self.source, boxes) or one_named(source, boxes):
            holds = plain(box.value or "") == plain(self.option)
            detail = f"{describe.name(box)} reads {quoted(box.value or '')}"
            return Assessment("proven" if holds else "broken", detail, box.window)
        path = f"{source} > {self.option}"
        for target in (path, self.option):
            if state_of(target, evidence.after, evidence.departed) is not None:
                return Ticked(target, True).assess(evidence)
        return Clicked(path).assess(evidence)


@dataclass(frozen=True, slots=True)
class Clicked:
    """A click is proven only where the control's own name or state says what it does."""

    target: str

    def assess(self, evidence: Evidence) -> Assessment:
        name, after = menu_path(self.target)[-1], evidence.after
        was, now = state_of(self.target, evidence.before), state_of(self.target, after)
        if None not in (was, now) and was != now:
            return Assessment("proven", f"{quoted(self.target)} is now {'checked' if now else 'not checked'}")
        node, old = one_named(name, after.scene.nodes), one_named(name, evidence.before.nodes)
        # A browser's tab takes the name of the page that a link led to.
        is_link = old is not None and old.role == "link"
        if node and _is_picked(node) and not (old and _is_picked(old)) and not is_link:
            return Assessment("proven", f"{describe.name(node)} is now selected", node.window)
        active = after.scene.active
        first = active and evidence.before.scene.window(active.id)
        # A command opens a window of its name, and a link a page. A button's work does not end there.
        leads_there = active and (len(menu_path(self.target)) > 1 if first is None else is_link)
        if is_link and not LOGIN.search(name) and any("password" in one.states for one in after.nodes):
            return Assessment("unknown", f"the page after the click on {quoted(self.target)} asks for a password")
        if (
            active
            and leads_there
            and phrases.count(active.title, plain(name)) > phrases.count(first.title if first else "", plain(name))
        ):
            return Assessment("proven", f"{describe.title(active)} has opened", active.id)
        return Assessment("unknown", f"nothing shows what the click on {quoted(self.target)} did")


def _is_picked(node: Node) -> bool:
    if "editable" in node.states:
        return "focused" in node.states
    return node.role in _SELECTABLE_ROLES and bool(node.states & {"selected", "checked"})
