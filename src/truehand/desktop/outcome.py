"""Turns the evidence after an action into its outcome, and a short account that saves a screenshot."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from truehand.desktop import compact, describe, unexplained
from truehand.desktop.settle import SMALL
from truehand.desktop.side_effects import SideEffect
from truehand.desktop.values import Element, Outcome
from truehand.geometry import Box, Point, Viewport
from truehand.names import first_of, quoted
from truehand.nodes import Node
from truehand.sight import stack
from truehand.sight.changes import Changes
from truehand.sight.scene import Scene

_MOST_LISTED = 50
_LEAST_LISTED = 15
_MOST_GONE = 6
_MOST_MOVES = 3
_FOCUS_HOLDERS = frozenset({"group", "grid", "tablist"})


class Proof(NamedTuple):
    holds: bool
    detail: str = ""
    refutes: bool = False
    """The app itself tells of something else than was wanted, and not of the same thing in another format."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Observation:
    before: Scene
    scene: Scene
    changes: Changes
    effects: list[Box]
    proof: Proof | None
    is_submitting: bool
    """Text was typed and Enter pressed: the text showing is not yet the effect of Enter."""
    is_command: bool
    """A button or Enter, which may have done its work without showing it."""
    is_busy: bool
    is_moving: bool
    side_effects: Sequence[SideEffect] = ()

    @property
    def is_clear(self) -> bool:
        """Whether more waiting could teach nothing. A small change of pixels alone may be a spinner's."""
        if self.proof:
            return self.proof.holds
        changes = self.changes
        nodes = changes.appeared + changes.went if self.is_submitting else changes.nodes
        if changes.of_windows or any(node.source == "accessibility" for node in nodes):
            return True
        return bool(nodes) and any(max(box.width, box.height) > SMALL for box in self.effects)

    def unexplained_by(self, outcome: Outcome) -> list[Box]:
        changes = self.changes
        news = [node.box for node in (*changes.appeared, *changes.altered) if not node.table]
        if len(news) > _MOST_LISTED and f"\n{compact.CUT}" in outcome.text:
            return [Box.around(news)]
        if self.proof and self.proof.holds and not changes.opened:
            return []
        return unexplained.regions(changes, self.scene, self.effects)


def without_noise(changes: Changes, before: Scene, effects: Sequence[Box]) -> Changes:
    """A hover effect or a caret can make OCR read the same pixels another way. Such a change is none."""

    def real(nodes: Sequence[Node]) -> tuple[Node, ...]:
        return tuple(
            node
            for node in nodes
            if node.source == "accessibility" or node.window not in before.read or any(map(node.box.overlaps, effects))
        )

    return replace(
        changes,
        appeared=real(changes.appeared),
        went=real(changes.went),
        altered=real(changes.altered),
        moved=real(changes.moved),
    )


def outcome_of(
    viewport: Viewport, did: str, target: Node | None, point: Point | None, observation: Observation
) -> Outcome:
    changes, scene, proof = observation.changes, observation.scene, observation.proof
    # A dead button takes the focus too.
    only_focused = bool(point and changes.focused and changes.focused.box.contains(point))
    lines = list(change_lines(replace(changes, focused=None) if only_focused else changes, scene, viewport))
    if not lines and observation.effects:
        lines = [f"pixels changed {describe.place(Box.around(observation.effects), viewport)}, but no element did"]
    has_changed = bool(lines) or any(effect.is_change for effect in observation.side_effects)

    def elements(nodes: Sequence[Node]) -> tuple[Element, ...]:
        return tuple(describe.element(node, scene, viewport) for node in nodes)

    result = Outcome(
        status="confirmed" if proof and proof.holds else "changed" if has_changed else "unchanged",
        text="",
        target=describe.element(target, scene, viewport) if target else None,
        point=viewport.to_image(point) if point else None,
        appeared=elements(changes.appeared),
        went=elements(changes.went),
        altered=elements(changes.altered),
    )
    headline = f"{result.status}: {did}" + (f"; {proof.detail}." if proof and proof.detail else ".")
    if result.status == "unchanged" and proof and not point and scene.focused and "password" in scene.focused.states:
        headline += " A password cannot be read back, and a full field looks the same after more of it."
    elif result.status == "unchanged":
        seen = "It took the focus, but nothing else happened" if only_focused else "Nothing happened on screen"
        unseen = "It may still have worked, or be slow: check before you repeat it."
        headline += f" {seen}. {unseen if observation.is_command else 'If the app may be slow, use wait_for.'}"
    notes = [
        *(["The app is still busy or not responding."] if observation.is_busy else []),
        *(["The screen is still changing."] if observation.is_moving else []),
        *(note for note in scene.notes if changes.opened or observation.is_busy),
    ]
    return replace(
        result, text="\n".join([headline, *(effect.line for effect in observation.side_effects), *lines, *notes])
    )


def change_lines(changes: Changes, scene: Scene, viewport: Viewport, most: int = _MOST_LISTED) -> Iterator[str]:
    for window in changes.closed:
        yield f"closed: {describe.title(window)}"
    for label, windows in (("opened", changes.opened), ("moved or resized", changes.reshaped)):
        for window in windows:
            yield f"{label}: {describe.window_line(window, viewport)}"
    for window in changes.retitled:
        yield f"retitled: {describe.title(window)}"
    if (active := changes.activated) and active not in (*changes.opened, *(changes.retitled if changes.closed else ())):
        yield f"active: {describe.title(active) if changes.closed else describe.window_line(active, viewport)}"

    changes = _worth_telling(changes, scene)
    switched = [node for node in changes.altered if _was_only_switched(node, changes)]
    reselected = {n.id for n in changes.altered if n.id in changes.restated and n.table and n.table.is_sheet}
    altered = [node for node in changes.altered if node.id not in reselected and node not in switched]
    for sign, nodes in (("~", altered), ("+", changes.appeared)):
        told = compact.lines(nodes, viewport, among=scene.nodes, lost=changes.lost if sign == "~" else None, most=most)
        yield from (line if line.startswith((" ", "...")) else f"{sign} {line}" for line in told)
        most = max(_LEAST_LISTED, most - len(told))
    for word, is_disabled in (("enabled", False), ("disabled", True)):
        if now := [f"{n.id} {quoted(n.name, 40)}" for n in switched if ("disabled" in n.states) == is_disabled]:
            yield f"now {word}: {', '.join(now)}"
    if reselected and (selected := compact.selection(scene.nodes)):
        yield f"selected: {selected}"
    # A sheet's cells never go: they scroll out of view.
    if went := [node for node in changes.went if not (node.table and node.table.is_sheet)]:
        yield f"- {first_of(went, _MOST_GONE, describe.name)}"
    yield from _move_lines(changes, viewport)
    is_told = changes.focused in (*altered, *changes.appeared)
    if changes.focused and not is_told and (changes.focused.name or changes.focused.role not in _FOCUS_HOLDERS):
        yield f"focus: {describe.line(changes.focused, viewport)}"


def _worth_telling(changes: Changes, scene: Scene) -> Changes:
    """A window behind a modal dialog is told of when that closes. A container is listed only while it has the focus."""
    waiting = stack.blocked_ids(scene.windows) & {window.id for window in scene.windows if window not in changes.opened}

    def told(nodes: Sequence[Node]) -> tuple[Node, ...]:
        return tuple(node for node in nodes if node.window not in waiting and node.role not in _FOCUS_HOLDERS)

    return replace(
        changes,
        appeared=told(changes.appeared),
        went=told(changes.went),
        altered=told(changes.altered),
        moved=told(changes.moved),
    )


def _was_only_switched(node: Node, changes: Changes) -> bool:
    """A command became available or unavailable, as a dozen on a toolbar do at every edit."""
    lost = changes.lost.get(node.id, frozenset())
    is_command = node.role == "button" and bool(node.name) and "checked" not in {*node.states, *lost}
    return is_command and node.id in changes.restated and "disabled" in {*node.states, *lost}


def _move_lines(changes: Changes, viewport: Viewport) -> Iterator[str]:
    """Elements that moved alike are told together: that is a scroll."""
    by_shift: dict[Point, list[Node]] = {}
    for node in changes.moved:
        by_shift.setdefault(changes.shifts[node.id], []).append(node)
    groups = sorted(by_shift.items(), key=lambda group: -len(group[1]))
    for shift, (first, *others) in groups[:_MOST_MOVES]:
        far = " and ".join(
            f"{abs(part) / viewport.scale:.0f} px {ahead if part > 0 else back}"
            for part, back, ahead in ((shift.x, "left", "right"), (shift.y, "up", "down"))
            if abs(part) > 1
        )
        more = f"; so did {len(others)} more, whose ids still hold" if others else ""
        yield f"moved {far}: {describe.line(first, viewport)}{more}"
    if rest := sum(len(nodes) for _, nodes in groups[_MOST_MOVES:]):
        yield f"{rest} other elements moved; their ids still hold"
