"""What a person did, and what the screen showed meanwhile. An input is understood from the looks around it."""

from bisect import bisect_left
from dataclasses import dataclass, field
from typing import NamedTuple

from truehand.nodes import CONTROL_ROLES, FIELD_ROLES, Node
from truehand.platforms.base import Window
from truehand.platforms.watching import ButtonEvent, Keystroke
from truehand.sight import stack
from truehand.sight.scene import Scene

LAG = 0.08
"""Seconds that an app is given to show an input."""
_SLOW_LAG = 1.0


class Look(NamedTuple):
    began: float
    ended: float
    scene: Scene


class Input(NamedTuple):
    event: Keystroke | ButtonEvent
    window: Window
    """Under the pointer, or with the focus, just as it happened."""


@dataclass
class Timeline:
    looks: list[Look] = field(default_factory=list)
    inputs: list[Input] = field(default_factory=list)

    def before(self, moment: float) -> Scene:
        return self.looks[max(0, self._index(moment) - 1)].scene

    def between(self, start: float, end: float) -> list[Scene]:
        """The scenes that show the input at `start` and nothing of that at `end`, latest first."""
        looks = self.looks[self._index(start + LAG) : self._index(end)]
        # Pixels are captured as a look begins, however long reading them takes.
        return [look.scene for look in reversed(looks) if look.ended < end or _is_of_pixels(look.scene)]

    def under(self, click: Input, previous: float, commanded: float) -> tuple[Scene, Window]:
        """The scene in which the click was aimed, given the times of the last input and of the last command."""
        assert isinstance(click.event, ButtonEvent)
        moment, point = click.event.time, click.event.point
        index = self._index(moment)
        # A look that the click fell into may show what the click did.
        earlier = list(reversed(self.looks[max(0, index - 2) : index]))
        whole = next((look for look in earlier if look.ended < moment), None)
        if whole and whole.began > previous + 3 * LAG:
            window = stack.window_at(whole.scene.windows, point)
            if window and window.id in whole.scene.read:
                return whole.scene, window
        # The person was quicker than the looks, so the window is the one that was listed at the click.
        is_current = whole and whole.began > commanded + LAG
        has_it = whole and any(node.role in CONTROL_ROLES for node in whole.scene.nodes_at(point))
        if whole and is_current and has_it and (window := whole.scene.window(click.window.id)):
            # It is listed a moment late, when the click itself may have resized it. So may an earlier command, slowly.
            is_in_place = (window.box.x, window.box.y) == (click.window.box.x, click.window.box.y)
            if window.box == click.window.box or (is_in_place and whole.began > commanded + _SLOW_LAG):
                return whole.scene, window
        for look in (*earlier, *self.looks[index : index + 5]):
            window = look.scene.window(click.window.id)
            if window and window.box == click.window.box and look.scene.nodes_in(window):
                return look.scene, window
        return self.before(moment), click.window

    def last_seen(self, node: Node, start: float, end: float) -> Node | None:
        """The control as it was left between two inputs."""
        return next(filter(None, (same_in(scene, node) for scene in self.between(start, end))), None)

    def _index(self, moment: float) -> int:
        return bisect_left(self.looks, moment, key=lambda look: look.began)


def same_in(scene: Scene, node: Node) -> Node | None:
    """A field that pixels found is known by its place, since typing may change its name."""
    if node.handle is not None:
        return next((other for other in (*scene.nodes, *scene.covered) if other.handle == node.handle), None)
    roles = FIELD_ROLES if node.role in FIELD_ROLES else {node.role}
    alike = [other for other in scene.nodes if other.window == node.window and other.role in roles]
    found = [other for other in alike if other.name == node.name]
    return (
        found[0] if len(found) == 1 else next((other for other in alike if other.box.contains(node.box.center)), None)
    )


def _is_of_pixels(scene: Scene) -> bool:
    return all(node.handle is None for node in scene.nodes)
