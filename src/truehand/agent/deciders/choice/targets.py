"""What can be clicked, as options: the elements that show, and the commands of the active window's menus."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from truehand.desktop import describe
from truehand.desktop.session import Session
from truehand.models.choice import NONE, Option, words
from truehand.names import quoted
from truehand.nodes import CONTROL_ROLES, Node
from truehand.platforms.base import MenuEntry
from truehand.sight.scene import Scene

NO_OPTION = Option(NONE, "none of these")


class Target(NamedTuple):
    option: Option
    what: Node | MenuEntry

    @property
    def address(self) -> str:
        """As `smart_click` takes it."""
        return self.what.id if isinstance(self.what, Node) else " > ".join(self.what.path)

    @property
    def is_enabled(self) -> bool:
        return "disabled" not in self.what.states if isinstance(self.what, Node) else self.what.enabled


def of_elements(session: Session, scene: Scene, nodes: Sequence[Node]) -> list[Target]:
    viewport = session.viewport()
    targets = []
    for node in nodes:
        if node.role not in ("document", "dialog", "alert", "scrollbar"):
            twins = [other for other in nodes if node.name and other.name == node.name][:2]
            line = describe.candidates([node, *twins[1:]], viewport, scene).partition("\n")[0]
            targets.append(Target(Option(node.id, line.partition(" ")[2], (node.name,), node.description), node))
    return targets


def of_menus(session: Session, scene: Scene) -> list[Target]:
    entries = session.platform.accessibility.menus(scene.active) if scene.active else []
    return [
        Target(Option(f"m{number}", _described(entry), entry.path, entry.description), entry)
        for number, entry in enumerate(entries, 1)
    ]


def likeliest(task: str, targets: Sequence[Target], room: int) -> list[Target]:
    """As many as a server takes, in their order. Those that share words with the task stay, then controls that show."""
    if len(targets) <= room:
        return list(targets)
    overlaps = words.overlaps(task, [target.option for target in targets])

    def worth(index: int) -> float:
        what = targets[index].what
        prior = 0.0 if isinstance(what, MenuEntry) else 0.3 if what.role in CONTROL_ROLES else 0.1
        return overlaps[index].explained + overlaps[index].named + prior + (_takes_text(what) * 0.7)

    return [targets[index] for index in sorted(sorted(range(len(targets)), key=worth, reverse=True)[:room])]


def options_of(targets: Iterable[Target]) -> tuple[Option, ...]:
    return (*(target.option for target in targets), NO_OPTION)


def _takes_text(what: Node | MenuEntry) -> bool:
    return isinstance(what, Node) and "editable" in what.states


def _described(entry: MenuEntry) -> str:
    state = {None: "", True: " [checked]", False: " [not checked]"}[entry.checked]
    return f"menu command {quoted(' > '.join(entry.path))}{state}"
