"""Three ways to ask where: for a box, for one of the elements, or for a cell of the grid."""

import contextlib
from dataclasses import replace
from typing import Any, NamedTuple, Protocol

from truehand.agent.deciders.choice import targets
from truehand.agent.deciders.choice.tally import Tally, Unsure
from truehand.agent.deciders.choice.targets import Target
from truehand.desktop import describe, seeing
from truehand.desktop.grid import TooCoarse, at_cell, overlay
from truehand.desktop.session import Session
from truehand.geometry import Box, Viewport
from truehand.models.choice import Ballot, Option, Question, Reach
from truehand.nodes import Node
from truehand.sight import grid
from truehand.sight.scene import CONTAINER_ROLES, Scene

_TARGET = "the one control that the next step of the task should click, type into or copy the link of"
PRESENT = Question("yes_no", f"Can {_TARGET} be reached on this screen, without scrolling?")
_SHORTEST_SIDE, _LONGEST_SIDE = 280, 1568
_SMALL_TARGET = 24
"""Pixels of the image."""
_SURE_BOX = 0.8


class Spot(NamedTuple):
    """The call that clicks it, and the element there if one is known."""

    tool: str
    args: dict[str, Any]
    node: Node | None


class Pointing(Protocol):
    @property
    def question(self) -> Question: ...

    def picture(self) -> bytes: ...

    def spot(self, tally: Tally, ballot: Ballot, least: float) -> Spot:
        """From the answers to `ballot`. It may ask again, to zoom."""


def best_for(reach: Reach, task: str, session: Session, scene: Scene, nodes: list[Node]) -> Pointing | None:
    """None if there is nothing that this chooser could point at."""
    found = [target for target in targets.of_elements(session, scene, nodes) if target.is_enabled]
    has_grid = reach.sees and len(grid.cells(session.viewport().area)) < reach.most_options
    if has_grid and session.settings.pointer == "grid":
        return Cells(session)
    if reach.has_box:
        return Boxes(session, scene)
    if not any(window.kind == "popup" for window in scene.windows):
        found += [target for target in targets.of_menus(session, scene) if target.is_enabled]
    if found:
        return Elements(session, targets.likeliest(task, found, reach.most_options - 1))
    return Cells(session) if has_grid and scene.active else None


def require_present(tally: Tally, least: float) -> None:
    tally.require("presence", "the target is on the screen", tally.vote("presence").confidence, least)


class Elements:
    def __init__(self, session: Session, found: list[Target]) -> None:
        self._session = session
        self._targets = {target.option.label: target for target in found}
        self.question = Question("choice", f"Which is {_TARGET}?", targets.options_of(found))

    def picture(self) -> bytes:
        return _picture(self._session, self._session.viewport())

    def spot(self, tally: Tally, ballot: Ballot, least: float) -> Spot:
        target = self._targets[tally.choice("target", least)]
        return Spot("smart_click", {"target": target.address}, target.what if isinstance(target.what, Node) else None)


class Boxes:
    question = Question("box", f"Locate {_TARGET}.")

    def __init__(self, session: Session, scene: Scene) -> None:
        self._session, self._scene, self._viewport = session, scene, session.viewport()

    def picture(self) -> bytes:
        return _picture(self._session, self._viewport)

    def spot(self, tally: Tally, ballot: Ballot, least: float) -> Spot:
        box, confidence = _located(tally, self._viewport)
        if min(self._viewport.box_to_image(box)[2:]) < _SMALL_TARGET or (confidence or 0.0) < _SURE_BOX:
            first, closer = box, self._zoomed(box)
            questions = {"target": self.question, "presence": PRESENT}
            tally.ask(replace(ballot, questions=questions, image=_picture(self._session, closer)))
            require_present(tally, least)
            box, confidence = _located(tally, closer)
            if confidence is None and first.contains(box.center):
                # The model rates no box, but it has found the same one twice.
                confidence = tally.vote("presence").confidence
        under = [node for node in self._scene.nodes_at(box.center) if node.role not in CONTAINER_ROLES]
        place = describe.place(box, self._viewport)
        tally.require("target", f"{describe.name(under[0])} {place}" if under else place, confidence, least)
        x, y = self._viewport.to_image(box.center)
        return Spot("mouse_click", {"x": x, "y": y}, under[0] if under else None)

    def _zoomed(self, box: Box) -> Viewport:
        """Twice as close, cut from the screen's own pixels."""
        screen = self._viewport.area
        width, height = max(screen.width // 2, box.width), max(screen.height // 2, box.height)
        x = min(max(box.center.x - width // 2, screen.x), screen.right - width)
        y = min(max(box.center.y - height // 2, screen.y), screen.bottom - height)
        zoom = min(self._viewport.width / width, self._viewport.height / height)
        return Viewport(Box(x, y, width, height), max(1, round(width * zoom)), max(1, round(height * zoom)))


class Cells:
    def __init__(self, session: Session) -> None:
        self._session, self._area = session, session.viewport().area
        self.question = self._question("")

    def picture(self, within: str = "") -> bytes:
        viewport = grid.close_up(self._area, within) if within else self._session.viewport()
        return _picture(self._session, viewport, overlay(self._area, within))

    def spot(self, tally: Tally, ballot: Ballot, least: float) -> Spot:
        cell = tally.choice("target", least)
        while True:
            with contextlib.suppress(TooCoarse):
                return Spot("mouse_click", {"cell": cell}, at_cell(self._session, cell)().node)
            tally.ask(replace(ballot, questions={"target": self._question(cell)}, image=self.picture(cell)))
            cell = f"{cell}/{tally.choice('target', least)}"

    def _question(self, within: str) -> Question:
        options = [Option(name.rpartition("/")[2]) for name in grid.cells(self._area, within)]
        return Question("choice", f"Which cell holds the centre of {_TARGET}?", (*options, targets.NO_OPTION))


def _picture(session: Session, viewport: Viewport, *overlays: seeing.Overlay) -> bytes:
    """Within JEV's limits on a side. Answers are fractions or labels, so stretching a picture moves none of them."""
    width, height = (min(max(side, _SHORTEST_SIDE), _LONGEST_SIDE) for side in (viewport.width, viewport.height))
    return seeing.picture(session, Viewport(viewport.area, width, height), overlays).data


def _located(tally: Tally, viewport: Viewport) -> tuple[Box, float | None]:
    vote = tally.vote("target")
    left, top, right, bottom = vote.edges or (0, 0, 0, 0)
    if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
        raise Unsure("the chooser's box is empty or lies outside the image")
    width, height = viewport.width, viewport.height
    in_image = (left * width, top * height, (right - left) * width, (bottom - top) * height)
    return viewport.box_to_desktop(in_image), vote.confidence
