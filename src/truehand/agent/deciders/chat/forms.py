"""The two ways in which a chat model is shown the screen."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from truehand import tools
from truehand.agent.deciders.chat.pointing import PICTURE_TOOLS, Cells, Pixels, Thousandths
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.models import Chat
from truehand.models.conversation import ToolSpec, has_computer_tool
from truehand.models.faults import NoVision
from truehand.settings import Settings
from truehand.tools import Result, results


def _last_word(name: str, parameter: str, description: str) -> ToolSpec:
    schema = {"type": "object", "properties": {parameter: {"type": "string"}}, "required": [parameter]}
    return ToolSpec(name, description, schema)


_LAST_WORDS = (
    _last_word("done", "summary", "Claim that the whole task is done. For a question, the summary is the answer."),
    _last_word("give_up", "reason", "End the run because the task cannot be done."),
)


class Look(NamedTuple):
    text: str
    image: bytes | None = None


class Form(Protocol):
    name: str
    pointing: Pixels
    sees: bool
    is_native: bool
    """Whether the model gets its vendor's own computer tool."""
    can_hand_over: bool

    def tools(self) -> list[ToolSpec]: ...

    def look(self, session: Session, told: str | None) -> Look:
        """The screen now. `told` is what this turn's results have said, or None if the model has seen nothing."""


class TextForm:
    name, sees, is_native = "text", False, False

    def __init__(self, chat: Chat, can_hand_over: bool) -> None:
        self.pointing = Thousandths() if chat.points_in_thousandths else Pixels()
        self.can_hand_over = can_hand_over

    def tools(self) -> list[ToolSpec]:
        description = "Switch to pictures of the screen. Only when what you need is not in the list of elements."
        switch = ToolSpec("desktop_screenshot", description, {"type": "object", "properties": {}})
        return [*_core(self.pointing, without=PICTURE_TOOLS), *([switch] if self.can_hand_over else []), *_LAST_WORDS]

    def look(self, session: Session, told: str | None) -> Look:
        result = _read(session, "read_screen", changes=told is not None)
        text = self.pointing.tell(result, session.viewport())
        if told is None:
            return Look(f"The screen, as `id role name = value [state] @x,y`:\n{text}")
        # What one step saw altered is, over the whole turn, an element that appeared.
        said = {line.lstrip("+~ ") for line in (*told.splitlines(), results.QUOTED_NOTICE, "Nothing has changed.")}
        news = [line for line in text.splitlines() if line.lstrip("+~ ") not in said]
        return Look("\n".join(["Also changed on the screen:", *news, results.QUOTED_NOTICE]) if news else "")


class VisionForm:
    name, sees, can_hand_over = "vision", True, False

    def __init__(self, chat: Chat, settings: Settings) -> None:
        if settings.pipeline == "vision" and not chat.has_vision:
            raise NoVision(chat.name)
        by_cell = settings.pointer == "grid"
        self.pointing = Cells() if by_cell else Thousandths() if chat.points_in_thousandths else Pixels()
        self.is_native = has_computer_tool(chat) and not by_cell

    def tools(self) -> list[ToolSpec]:
        twins = [name for name in tools.offered() if name.startswith("mouse_") or name in (*PICTURE_TOOLS, "key_press")]
        return [*_core(self.pointing, without=twins if self.is_native else ()), *_LAST_WORDS]

    def look(self, session: Session, told: str | None) -> Look:
        act = self.pointing.act("desktop_screenshot", {}, session.viewport())
        image = _read(session, act.tool, **act.args).image
        return Look("The last image is the screen now.", image.data if image else None)


def _core(pointing: Pixels, without: Sequence[str]) -> list[ToolSpec]:
    offered = (tool for tool in tools.offered("core").values() if tool.name not in without)
    return [pointing.offer(ToolSpec(tool.name, tool.description, tool.parameters)) for tool in offered]


def _read(session: Session, tool: str, **args: object) -> Result:
    result = tools.call(session, tool, args)
    if result.code:
        raise TruehandError(result.code, result.bare_text.removeprefix(f"{result.code}: "))
    return result
