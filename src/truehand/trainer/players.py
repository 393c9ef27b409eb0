"""Three ways to play a round. Each goes through the public tools, and so through the one action path."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from truehand import tools
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.geometry import Point
from truehand.models import Chat
from truehand.nodes import Node, TableRef
from truehand.platforms.base import DocumentText, MenuEntry, NodeAction, TableRows, Tree, Window
from truehand.sight import grid
from truehand.tools import Result
from truehand.trainer.stage import Stage

MOST_QUESTIONS = 3
_REFUSALS = ("not_found", "ambiguous", "stale", "covered")
_INSTRUCTION = re.compile(r"Click\s+(the\s.+)")
_SYSTEM = (
    "The image shows a screen under a grid. Each cell has its label in its top left corner. "
    "Answer with the label of the cell that holds the centre of the thing to click."
)


class Move(NamedTuple):
    refusal: str = ""
    """Why no click was sent."""
    questions: int = 0


CellNamer = Callable[[Stage, bytes, list[str]], str | None]
"""Given a picture and the full names of its cells, picks one."""


def by_position(stage: Stage) -> Move:
    x, y = stage.session.viewport().to_image(stage.wanted_point())
    return Move(_refusal(use(stage.session, "mouse_click", x=x, y=y)))


def by_sight(session: Session) -> Move:
    """It is given no stage: the instruction, like the target, must be found on the screen."""
    instruction = _INSTRUCTION.search(use(session, "smart_read").text)
    if instruction is None:
        return Move("the instruction could not be read")
    return Move(_refusal(use(session, "smart_click", target=" ".join(instruction[1].split()))))


def by_grid(stage: Stage, name_cell: CellNamer) -> Move:
    session, cell = stage.session, ""
    result = use(session, "desktop_screenshot", grid=True)
    for questions in range(1, MOST_QUESTIONS + 1):
        assert result.image
        cell = name_cell(stage, result.image.data, list(grid.cells(session.viewport().area, cell))) or ""
        if not cell:
            return Move("the model named no cell", questions)
        result = use(session, "mouse_click", cell=cell)
        if result.code != "ambiguous":
            break
    return Move(_refusal(result), questions)


def right_cell(stage: Stage, _image: bytes, names: list[str]) -> str | None:
    """A stand-in that is never wrong. It shows the most that the grid allows a model."""
    area, point = stage.session.viewport().area, stage.wanted_point()
    level = grid.cells(area, names[0].rpartition("/")[0])
    return next((name for name in names if level[name].contains(point)), None)


def asking(chat: Chat) -> CellNamer:
    def name_cell(stage: Stage, image: bytes, names: list[str]) -> str | None:
        labels = {name.rpartition("/")[2]: name for name in names}
        schema = {
            "type": "object",
            "properties": {"cell": {"type": "string", "enum": list(labels)}},
            "required": ["cell"],
            "additionalProperties": False,
        }
        try:
            answer = chat.ask(
                system=_SYSTEM,
                prompt=stage.state.instruction,
                schema=schema,
                images=[image],
                checkpoint=stage.session.checkpoint,
            )
        except TruehandError as error:
            # A reply that was paid for and names no cell is the model's miss. Any other fault ends the bench.
            if "usage" not in error.data:
                raise
            return None
        return labels[answer.value["cell"]]

    return name_cell


def use(session: Session, tool: str, **args: object) -> Result:
    """A refusal to click is part of the score. Any other error would make the score meaningless."""
    result = tools.call(session, tool, args)
    if result.code and result.code not in _REFUSALS:
        raise TruehandError(result.code, result.bare_text.removeprefix(f"{result.code}: "))
    return result


def _refusal(result: Result) -> str:
    return result.text.partition("\n")[0] if result.code else ""


class NoAccessibility:
    """Stands in the platform for the blind row, so that nothing but pixels can reach the player."""

    def read(self, windows: Sequence[Window]) -> Tree:
        return Tree()

    def refresh(self, node: Node) -> Node | None:
        return None

    def cover_at(self, node: Node, point: Point) -> str | None:
        return None

    def offscreen(self, window: Window, sought: str = "") -> list[Node]:
        return []

    def tables(self, window: Window) -> list[TableRef]:
        return []

    def table_rows(self, table: TableRef, offset: int, limit: int, columns: range | None = None) -> TableRows | None:
        return None

    def document(self, window: Window) -> DocumentText | None:
        return None

    def caret(self, field: Node) -> int | None:
        return None

    def choices(self, node: Node) -> list[str]:
        return []

    def menus(self, window: Window) -> list[MenuEntry]:
        return []

    def perform(self, node: Node, action: NodeAction, value: str = "") -> None:
        raise TruehandError("unavailable", "The blind row has no accessibility.")
