"""A call of a vendor's own computer tool, read the same way whichever vendor made it.

pydantic-ai turns each vendor's call into its own actions, but then holds them to a short list of keys and buttons. So
they are read here before that check. The call itself is left as it is, since it goes back to the vendor unchanged.
"""

from typing import Any, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError
from pydantic_ai.messages import ToolCallPart

from truehand.errors import TruehandError

ActionType = Literal[
    "click", "mouse_move", "drag", "mouse_down", "mouse_up", "scroll", "type_text", "press_keys", "hold_keys",
    "key_down", "key_up", "wait", "screenshot", "zoom", "cursor_position",
]  # fmt: skip


class _Strict(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    pass


class Position(_Strict, frozen=True):
    x: int
    y: int


class Region(_Strict, frozen=True):
    left: int
    top: int
    right: int
    bottom: int


class ComputerAction(_Strict, frozen=True):
    """Positions are in image space. Keys are spelled as the vendor spelled them."""

    type: ActionType
    x: int | None = None
    y: int | None = None
    button: Literal["left", "middle", "right", "back", "forward"] = "left"
    count: int = 1
    modifiers: tuple[str, ...] = ()
    path: tuple[Position, ...] = ()
    direction: str = ""
    amount: int = 0
    text: str = ""
    keys: tuple[str, ...] = ()
    repeat: int = Field(1, ge=1)
    seconds: float = Field(1, ge=0)
    region: Region | None = None


_ACTIONS = TypeAdapter(list[ComputerAction])


def actions_of(part: ToolCallPart, args: dict[str, Any]) -> list[ComputerAction]:
    """Raises `bad_arguments` if any of them is malformed."""
    details = part.provider_details or {}
    actions = args.get("actions")
    match details:
        case {"gemini_call": {"name": "key_down" | "key_up" as name, "args": {"key": str(key)}}}:
            # pydantic-ai keeps only the modifiers that it knows, and only for some actions.
            actions = [{"type": name, "keys": [key]}]
        case {"computer_block": {"input": {"text": str(text)}}} if len(text) == 1 and text.isupper():
            # Claude writes keys as xdotool does, where `G` is a capital. pydantic-ai has lowered it.
            actions = [each | {"keys": ["shift", text]} if "keys" in each else each for each in actions or ()]
    try:
        return _ACTIONS.validate_python(actions)
    except ValidationError:
        raise TruehandError("bad_arguments", f"These are not valid actions: {str(actions)[:300]}.") from None


def confirmation_of(part: ToolCallPart) -> str:
    """Why the vendor wants a person to approve this call. Empty if it does not."""
    if checks := safety_checks_of(part):
        return " ".join(check.get("message") or check.get("code") or "no reason given" for check in checks)
    reason = (part.provider_details or {}).get("confirmation")
    return "" if reason is None else reason or "no reason given"


def safety_checks_of(part: ToolCallPart) -> list[dict[str, Any]]:
    """OpenAI's, which the call's result must acknowledge."""
    return list((part.provider_details or {}).get("computer_call", {}).get("pending_safety_checks") or ())
