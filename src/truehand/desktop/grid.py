"""Pointing by cell: a click is sent only once the cell leaves no doubt about what is meant."""

from dataclasses import asdict

from truehand.desktop import describe, pointer, seeing, targets
from truehand.desktop.session import Session
from truehand.desktop.values import Screenshot
from truehand.errors import TruehandError
from truehand.geometry import Box
from truehand.nodes import CONTROL_ROLES, Node
from truehand.sight import grid, stack
from truehand.sight.scene import CONTAINER_ROLES, Scene

_MOST_CANDIDATES = 8
_SLIVER = 2
_HALO = 4
"""Shadows and focus rings reach this far beyond an element's box."""
_EDGE_CONTRAST = 48


class TooCoarse(TruehandError):
    """The cell does not single out one element. The caller should be shown its finer grid."""


def at_cell(session: Session, cell: str) -> pointer.Place:
    area = session.viewport().area
    box = grid.cell_box(area, cell)

    def place() -> pointer.Aim:
        scene = session.sight.look(lambda ws: [*stack.front(ws), *(w for w in ws if w.frame.overlaps(box))])
        inside = elements_in(scene, box)
        if grid.can_divide(box):
            if len(inside) != 1 or _shows_more(session, box, inside[0]):
                raise _too_coarse(session, scene, grid.canonical(cell), inside)
        elif len(inside) != 1 or _is_surface(inside[0]):
            return pointer.at_point(session, box.center)()
        (node,) = inside
        window = next(window for window in scene.windows if window.id == node.window)
        found = targets.Found(node, window, scene)
        targets.require_operable(session, found)
        return pointer.Aim(targets.clear_point(session, found), scene, window, node, True)

    return place


def overlay(area: Box, within: str = "") -> seeing.Overlay:
    """The monitor's grid, or the one inside a cell."""
    level = grid.cells(area, within)
    if not level:
        raise TruehandError("bad_arguments", f"{grid.canonical(within)} is too small to divide. It can be clicked.")
    return lambda image, viewport: grid.draw(image, viewport, level)


def picture(session: Session, within: str = "") -> Screenshot:
    """What a model picks a cell from: the monitor under its grid, or one cell close up under the finer grid."""
    whole = session.viewport()
    viewport = grid.close_up(whole.area, within) if within else whole
    return seeing.screenshot(session, viewport, [overlay(whole.area, within)])


def elements_in(scene: Scene, box: Box) -> list[Node]:
    """What a click somewhere in the box could reach. A button's caption is not one more: the button takes it."""
    touching = [node for node in scene.nodes if node.role not in CONTAINER_ROLES and node.box.overlaps(box)]
    reached: list[Node] = []
    for node in sorted(touching, key=lambda node: (node.role not in CONTROL_ROLES, node.box.area)):
        taken = [other.box for other in reached if other.window == node.window]
        showing = scene.visible_parts(node.box.intersect(box), node.window)
        if any(min(free.width, free.height) >= _SLIVER for part in showing for free in stack.uncovered(part, taken)):
            reached.append(node)
    return reached


def _shows_more(session: Session, box: Box, node: Node) -> bool:
    """Whether something that sight did not list is drawn beside the element: it may be what is meant.

    A rule or a border has edges one way only; anything worth clicking has them both ways.
    """
    import numpy as np

    pixels = session.sight.capture(box)[..., :3].astype(np.int16)
    for rest in box.minus(node.box.grown(_HALO)):
        part = rest.within(box).crop(pixels)
        if all((np.abs(np.diff(part, axis=axis)) > _EDGE_CONTRAST).any() for axis in (0, 1)):
            return True
    return False


def _is_surface(node: Node) -> bool:
    """On these it matters where the click lands."""
    return node.role in ("slider", "scrollbar", "terminal", "img") or "multiline" in node.states


def _too_coarse(session: Session, scene: Scene, cell: str, inside: list[Node]) -> TooCoarse:
    viewport = session.viewport()
    first, *_, last = grid.cells(viewport.area, cell)
    holds = "more than one thing" if inside else "no known element"
    shown = inside[:_MOST_CANDIDATES]
    return TooCoarse(
        "ambiguous",
        f"{cell} holds {holds}, so nothing was sent. The image shows its finer grid: name a cell from {first} to "
        f"{last}.\n{describe.candidates(shown, viewport, scene)}".strip(),
        {"cell": cell, "candidates": [asdict(describe.element(node, scene, viewport)) for node in shown]},
    )
