"""A conversation with tool calls. It is only ever added to, so a provider's cache and signatures stay valid."""

import json
import re
import uuid
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from pydantic import TypeAdapter
from pydantic_ai.computer_use import (
    COMPUTER_KIND,
    ComputerArgs,
    ComputerContent,
    ComputerResult,
    ComputerReturnPart,
)
from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
    UserContent,
    UserPromptPart,
)
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.native_tools import ComputerTool
from pydantic_ai.tools import ToolDefinition

from truehand.errors import TruehandError
from truehand.models import computer
from truehand.models.chat import Chat
from truehand.models.client import picture
from truehand.models.faults import BadToolCall
from truehand.runs.report import Usage

COMPUTER = "computer"
_ONLY_MARKUP = re.compile(r"(?:[\s`\],.]|</[\w|]+>)*")


class ToolSpec(NamedTuple):
    name: str
    description: str
    parameters: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Call:
    id: str
    tool: str
    args: dict[str, Any]
    fault: TruehandError | None = None
    """Why its arguments cannot be used."""
    actions: Sequence[computer.ComputerAction] = ()
    """For the vendor's own computer tool, in image space."""
    confirmation: str = ""
    """Why the vendor wants a person to approve it."""


class Turn(NamedTuple):
    remark: str
    calls: list[Call]
    usage: Usage
    fault: str = ""
    """Set if the server rejected the model's call, which then never came."""


def has_computer_tool(chat: Chat) -> bool:
    return ComputerTool in chat.client.model.profile.get("supported_native_tools", ())


class Conversation:
    def __init__(self, chat: Chat, system: str, tools: Sequence[ToolSpec], display: tuple[int, int] | None) -> None:
        """With a `display` size, the model also gets its vendor's computer tool."""
        self._client, self._system = chat.client, system
        self._parameters = ModelRequestParameters(
            function_tools=[
                ToolDefinition(name=name, description=description, parameters_json_schema=schema, strict=False)
                for name, description, schema in tools
            ]
        )
        if display:
            schema = TypeAdapter(ComputerArgs).json_schema()
            runner = ToolDefinition(name=COMPUTER, parameters_json_schema=schema, tool_kind=COMPUTER_KIND.id)
            self._parameters.function_tools.append(runner)
            self._parameters.native_tools.append(ComputerTool(display_size=display, optional=True))
        self._messages: list[ModelMessage] = []
        self._unsent: list[ModelRequestPart] = []
        self.images = self.characters = 0

    def say(self, text: str, images: Sequence[bytes] = ()) -> None:
        content: list[UserContent] = [text, *map(picture, images)]
        self._add(UserPromptPart(content if images else text), text, images)

    def answer(self, call: Call, text: str) -> None:
        self._add(ToolReturnPart(call.tool, text, call.id), text, ())

    def answer_computer(
        self, call: Call, text: str, images: Sequence[bytes], *, performed: int, failed: bool, approved: bool
    ) -> None:
        # Unless it is told that the actions changed, OpenAI's adapter sends the screenshot without the outcomes.
        result = ComputerResult(performed=performed, actions_changed=True)
        if failed:
            result["error"] = text
        if approved:
            result["confirmed"] = True
        content: ComputerContent = [text, *map(picture, images)]
        self._add(ComputerReturnPart(call.tool, content, call.id, metadata=result), text, images)

    def reply(self, checkpoint: Callable[[], None]) -> Turn:
        """Send what has been said since the last turn, and give the model's next one."""
        request, fault = ModelRequest(self._unsent, instructions=self._system), ""
        try:
            response = self._client.request([*self._messages, request], self._parameters, {"cache": True}, checkpoint)
            usage = self._client.usage(response)
        except BadToolCall as rejection:
            response, usage, fault = ModelResponse([]), Usage(), rejection.message
        if not response.tool_calls:
            written = _calls_in_prose(response.text or "", self._parameters.tool_defs)
            # A turn with nothing in it is refused when it is sent back.
            filler = [] if response.text else [TextPart("(nothing)")]
            response = replace(response, parts=[*response.parts, *written, *filler])
        calls = [_call(part) for part in response.tool_calls]
        self._messages += [request, _without_broken_arguments(response)]
        self._unsent = []
        return Turn(response.text or "", calls, usage, fault)

    def _add(self, part: ModelRequestPart, text: str, images: Sequence[bytes]) -> None:
        self._unsent.append(part)
        self.images += len(images)
        self.characters += len(text)


def _call(part: ToolCallPart) -> Call:
    args = _arguments(part)
    call = Call(part.tool_call_id, part.tool_name, args or {}, confirmation=computer.confirmation_of(part))
    try:
        if args is None:
            raise TruehandError(
                "bad_arguments", "The arguments were cut off or are not a JSON object. Send them again."
            )
        return replace(call, actions=computer.actions_of(part, args)) if part.tool_name == COMPUTER else call
    except TruehandError as fault:
        return replace(call, fault=fault)


def _arguments(part: ToolCallPart) -> dict[str, Any] | None:
    try:
        args = json.loads(part.args) if part.args and isinstance(part.args, str) else part.args or {}
    except (ValueError, RecursionError):
        return None
    return args if isinstance(args, dict) else None


def _without_broken_arguments(response: ModelResponse) -> ModelResponse:
    """Some servers parse the history, and would refuse every later request."""
    parts = [
        replace(part, args="{}") if isinstance(part, ToolCallPart) and _arguments(part) is None else part
        for part in response.parts
    ]
    return replace(response, parts=parts)


def _calls_in_prose(text: str, tools: Collection[str]) -> list[ToolCallPart]:
    """The call that a message ends with. One in the middle may only be talked about, or quoted from the screen."""
    for brace in re.finditer(r"\{\s*\"", text):
        try:
            value, end = json.JSONDecoder().raw_decode(text, brace.start())
        except (ValueError, RecursionError):
            continue
        name = value.get("name") or value.get("tool")
        args = next((value[key] for key in ("arguments", "parameters", "args") if key in value), None)
        if isinstance(name, str) and name in tools and isinstance(args, dict | str):
            # Mistral refuses an id that is not nine letters and digits.
            return [ToolCallPart(name, args, uuid.uuid4().hex[:9])] if _ONLY_MARKUP.fullmatch(text, end) else []
    return []
