"""Ollama's own chat route. Its OpenAI-style one ignores the context size, and silently cuts the task to fit."""

from collections.abc import Iterator, Sequence
from typing import Any

import httpx2
from pydantic_ai import exceptions
from pydantic_ai.messages import (
    BinaryContent,
    ModelMessage,
    ModelResponse,
    ModelResponsePart,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.settings import ModelSettings
from pydantic_ai.usage import RequestUsage

from truehand.models.endpoints import Endpoint

CONTEXT_TOKENS = 16_384
# A small model that loses its way never stops by itself.
_REPLY_TOKENS = 2048


class OllamaModel(Model):
    def __init__(self, endpoint: Endpoint, client: httpx2.AsyncClient) -> None:
        super().__init__(profile={"supports_json_schema_output": True})
        self._endpoint, self._client = endpoint, client

    @property
    def model_name(self) -> str:
        return self._endpoint.model

    @property
    def system(self) -> str:
        return "ollama"

    async def request(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ModelResponse:
        model_settings, parameters = self.prepare_request(model_settings, model_request_parameters)
        settings = dict(model_settings or {})
        system = [{"role": "system", "content": part.content} for part in parameters.instruction_parts or ()]
        functions = (
            {"name": tool.name, "description": tool.description, "parameters": tool.parameters_json_schema}
            for tool in parameters.function_tools
        )
        body: dict[str, Any] = {
            "model": self.model_name,
            "messages": [*system, *_written(messages)],
            "tools": [{"type": "function", "function": function} for function in functions],
            "options": {"num_ctx": CONTEXT_TOKENS, "num_predict": settings.get("max_tokens", _REPLY_TOKENS)},
            "stream": False,
            "truncate": False,
            "shift": False,
        }
        if parameters.output_object and parameters.output_mode == "native":
            body["format"] = parameters.output_object.json_schema
        if count := settings.get("openai_top_logprobs"):
            body |= {"logprobs": True, "top_logprobs": count}
        return self._read(await self._post(body))

    async def _post(self, body: dict[str, Any]) -> dict[str, Any]:
        key = self._endpoint.key
        headers = {"Authorization": f"Bearer {key.get_secret_value()}"} if key else {}
        try:
            response = await self._client.post(f"{self._endpoint.url}/api/chat", json=body, headers=headers)
        except httpx2.TransportError as error:
            raise exceptions.ModelConnectionError(self.model_name, str(error)) from error
        if not response.is_success:
            is_json = response.headers.get("content-type", "").startswith("application/json")
            said = response.json() if is_json else response.text
            raise exceptions.ModelHTTPError(response.status_code, self.model_name, said)
        return dict(response.json())

    def _read(self, reply: dict[str, Any]) -> ModelResponse:
        message = reply["message"]
        parts: list[ModelResponsePart] = [TextPart(message["content"])] if message.get("content") else []
        for call in message.get("tool_calls") or ():
            parts.append(ToolCallPart(call["function"]["name"], call["function"].get("arguments")))
        return ModelResponse(
            parts,
            model_name=self.model_name,
            usage=RequestUsage(
                input_tokens=reply.get("prompt_eval_count", 0), output_tokens=reply.get("eval_count", 0)
            ),
            provider_details={"logprobs": reply.get("logprobs")},
            finish_reason="length" if reply.get("done_reason") == "length" else "stop",
        )


def _written(messages: Sequence[ModelMessage]) -> Iterator[dict[str, Any]]:
    for message in messages:
        if isinstance(message, ModelResponse):
            calls = [{"function": {"name": c.tool_name, "arguments": c.args_as_dict()}} for c in message.tool_calls]
            yield {"role": "assistant", "content": message.text or "", "tool_calls": calls}
            continue
        for part in message.parts:
            if isinstance(part, ToolReturnPart):
                yield {"role": "tool", "tool_name": part.tool_name, "content": part.model_response_str()}
            elif isinstance(part, UserPromptPart):
                items = [part.content] if isinstance(part.content, str) else part.content
                yield {
                    "role": "user",
                    "content": "\n".join(item for item in items if isinstance(item, str)),
                    "images": [item.base64 for item in items if isinstance(item, BinaryContent)],
                }
