"""OpenAI's Responses route, with the acknowledgement of safety checks that pydantic-ai leaves out."""

from typing import Any

from pydantic_ai.messages import ModelMessage, ToolCallPart, ToolReturnPart
from pydantic_ai.models.openai import OpenAIResponsesModel

from truehand.models.computer import safety_checks_of


class ResponsesModel(OpenAIResponsesModel):
    """OpenAI refuses the result of a flagged computer call unless it names each check that a person approved."""

    async def _map_messages(self, messages: list[ModelMessage], *args: Any, **kwargs: Any) -> Any:
        instructions, items = await super()._map_messages(messages, *args, **kwargs)
        parts = [part for message in messages for part in message.parts]
        checks = {part.tool_call_id: safety_checks_of(part) for part in parts if isinstance(part, ToolCallPart)}
        approved = {
            part.tool_call_id: checks[part.tool_call_id]
            for part in parts
            if isinstance(part, ToolReturnPart) and (part.metadata or {}).get("confirmed")
        }
        written: list[Any] = items
        for item in written:
            if item.get("type") == "computer_call_output" and item["call_id"] in approved:
                item["acknowledged_safety_checks"] = approved[item["call_id"]]
        return instructions, written
