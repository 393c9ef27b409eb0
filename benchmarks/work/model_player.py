"""A player that is any model that pydantic-ai knows as PROVIDER:MODEL, with its key in the environment."""

from pydantic_ai import direct
from pydantic_ai.messages import (
    BinaryImage,
    ModelMessage,
    ModelRequest,
    ModelResponse,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from benchmarks.work import conversation
from benchmarks.work.conversation import Call, Message, Request


class ModelPlayer:
    def __init__(self, model: str | Model) -> None:
        self._model = model
        self._previous: Request | None = None
        # The model's own responses go back to it, since some carry signatures.
        self._history: list[ModelMessage] = []

    def __call__(self, request: Request) -> Message:
        messages = conversation.news(request, self._previous)
        history = [] if messages == conversation.news(request, None) else self._history
        unanswered = iter(history[-1].tool_calls if history and isinstance(history[-1], ModelResponse) else ())
        parts = []
        for message in messages:
            content = [
                part if isinstance(part, str) else BinaryImage(part.data, media_type=part.media_type)
                for part in conversation.parts_of(message)
            ]
            if message["role"] == "tool" and (call := next(unanswered, None)):
                parts.append(ToolReturnPart(call.tool_name, content, call.tool_call_id))
            elif content:
                parts.append(UserPromptPart(content))
        sections = conversation.instructions(request)
        system = "\n\n".join(f"{heading}:\n{text}" for heading, text in sections.items() if heading != "Tools")
        tools = [
            ToolDefinition(name=f["name"], description=f.get("description"), parameters_json_schema=f["parameters"])
            for f in (tool["function"] for tool in request.get("tools") or ())
        ]
        asked = [*history, ModelRequest(parts, instructions=system)]
        parameters = ModelRequestParameters(function_tools=tools)
        response = direct.model_request_sync(self._model, asked, model_request_parameters=parameters)
        self._previous, self._history = request, [*asked, response]
        calls = [Call(call.tool_name, call.args_as_dict()) for call in response.tool_calls]
        return conversation.reply(calls, response.text or "")
