"""The two ways in which a chat model is shown the screen, and the tools that it gets with each."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from truehand import tools
from truehand.agent.deciders.chat.pointing import Cells, Pixels, Thousandths, takes_position
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.models import Chat
from truehand.models.conversation import ToolSpec, has_computer_tool
from truehand.models.faults import NoVision
from truehand.settings import Settings
from truehand.tools import Result, Tool, results

SCREENSHOT = "desktop_screenshot"
# Schemas are sent at every turn. These parameters serve programs, or the grid, which offers its own.
_NOT_FOR_A_MODEL = ("processId", "cell", "grid")
_BOUNDS = ("minimum", "maximum", "minItems")


def _ending(name: str, parameter: str, description: str) -> ToolSpec:
    schema = {"type": "object", "properties": {parameter: {"type": "string"}}, "required": [parameter]}
    return ToolSpec(name, description, schema)


_ENDINGS = (
    _ending("done", "summary", "Claim that the whole task is done. For a question, the summary is the answer."),
    _ending("give_up", "reason", "End the run because the task cannot be done."),
)
ASK_PERSON = _ending(
    "ask_person",
    "reason",
    "Pause while a person takes the desktop over, for what only they can do: a sign-in, a code, a captcha. "
    "Say what they should do. Prefer this to giving up.",
)
_HAND_OVER = ToolSpec(
    SCREENSHOT,
    "Switch to pictures of the screen. Only when what you need is not in the list of elements.",
    {"type": "object", "properties": {}},
)


class Look(NamedTuple):
    text: str
    image: bytes | None = None


class Form(Protocol):
    name: str
    chat: Chat
    pointing: Pixels
    is_native: bool
    """Whether the model gets its vendor's own computer tool."""
    can_hand_over: bool
    """Whether another model, which sees, can take over."""
    pictures_every_turn: bool
    has_monitors: bool
    """Whether there is more than one."""

    @property
    def sees(self) -> bool: ...

    def tools(self) -> list[ToolSpec]: ...

    def first_look(self, session: Session) -> Look:
        """The screen, for a model that has seen nothing."""

    def next_look(self, session: Session, told: str, *, wants_picture: bool) -> Look:
        """The screen after a turn, whose results have said `told`."""


class TextForm:
    """The list of elements and then its changes. A model that sees also gets the pictures that come with results."""

    name, is_native, pictures_every_turn, has_monitors = "text", False, False, False

    def __init__(self, chat: Chat, settings: Settings, *, can_hand_over: bool) -> None:
        self.chat, self.can_hand_over = chat, can_hand_over
        self._by_cell = settings.pointer == "grid"
        self.pointing = _pointing(chat, by_cell=self._by_cell and self.sees)

    @property
    def sees(self) -> bool:
        return not self.can_hand_over and self.chat.has_vision

    def tools(self) -> list[ToolSpec]:
        offered = _core(self, without=lambda tool: tool.kind == "picture" and not self.sees)
        return [*offered, *([_HAND_OVER] if self.can_hand_over else []), *_ENDINGS]

    def first_look(self, session: Session) -> Look:
        listing = self.pointing.tell(_read(session, "read_screen"), session.viewport())
        text = f"The screen, as `id role name = value [state] @x,y`:\n{listing}"
        return Look(text, _screenshot(session, self.pointing) if self.sees else None)

    def next_look(self, session: Session, told: str, *, wants_picture: bool) -> Look:
        changes = self.pointing.tell(_read(session, "read_screen", changes=True), session.viewport())
        # What one step saw altered is, over the whole turn, an element that appeared.
        said = {line.lstrip("+~ ") for line in (*told.splitlines(), results.QUOTED_NOTICE, "Nothing has changed.")}
        news = [line for line in changes.splitlines() if line.lstrip("+~ ") not in said]
        text = "\n".join(["Also changed on the screen:", *news]) if news else ""
        return Look(text, _screenshot(session, self.pointing) if wants_picture and self.sees else None)


class VisionForm:
    """A screenshot after every turn."""

    name, sees, can_hand_over, pictures_every_turn, has_monitors = "vision", True, False, True, False

    def __init__(self, chat: Chat, settings: Settings) -> None:
        if not chat.has_vision:
            raise NoVision(chat.name)
        by_cell = settings.pointer == "grid"
        self.chat, self.pointing = chat, _pointing(chat, by_cell=by_cell)
        self.is_native = has_computer_tool(chat) and not by_cell

    def tools(self) -> list[ToolSpec]:
        def vendor_has(tool: Tool) -> bool:
            return self.is_native and (tool.kind in ("picture", "key") or takes_position(tool))

        return [*_core(self, without=vendor_has), *_ENDINGS]

    def first_look(self, session: Session) -> Look:
        return Look("The last image is the screen now.", _screenshot(session, self.pointing))

    def next_look(self, session: Session, told: str, *, wants_picture: bool) -> Look:
        return self.first_look(session)


def _pointing(chat: Chat, *, by_cell: bool) -> Pixels:
    return Cells() if by_cell else Thousandths() if chat.points_in_thousandths else Pixels()


def _core(form: Form, without: Callable[[Tool], bool]) -> list[ToolSpec]:
    has_say_in_pictures = form.sees and not form.pictures_every_turn
    left_out = {*_NOT_FOR_A_MODEL, *(() if has_say_in_pictures else ["picture"])}
    left_out |= set() if form.has_monitors else {"monitor"}
    specs = []
    for tool in tools.offered("core").values():
        if not without(tool):
            kept = {
                name: {key: value for key, value in part.items() if key not in _BOUNDS}
                for name, part in tool.parameters["properties"].items()
                if name not in left_out
            }
            spec = ToolSpec(tool.name, tool.description, tool.parameters | {"properties": kept})
            specs.append(form.pointing.offer(tool, spec))
    return specs


def _screenshot(session: Session, pointing: Pixels) -> bytes | None:
    act = pointing.act(tools.find(SCREENSHOT), {}, session.viewport())
    image = _read(session, act.tool, **act.args).image
    return image.data if image else None


def _read(session: Session, tool: str, **args: object) -> Result:
    result = tools.call(session, tool, args)
    if result.code:
        raise TruehandError(result.code, result.bare_text.removeprefix(f"{result.code}: "))
    return result
