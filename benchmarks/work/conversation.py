"""What passes between a way and a player: chat requests in OpenAI's format, and how their tokens are counted."""

import base64
import io
import json
import math
import re
import uuid
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from PIL import Image

Message = dict[str, Any]
Request = dict[str, Any]
"""`messages`, and perhaps `tools` or `response_format`."""
Player = Callable[[Request], Message]

# Nearer to a real tokenizer than characters / 4, which is far too kind to ids, numbers and JSON.
_TOKEN = re.compile(r"[A-Za-z]{1,8}|\d{1,3}|\n+|[^\sA-Za-z\d]{1,2}")
_PIXELS_PER_TOKEN = 750


class Call(NamedTuple):
    tool: str
    args: dict[str, Any]


class Picture(NamedTuple):
    data: bytes
    media_type: str

    @property
    def suffix(self) -> str:
        return ".png" if self.media_type == "image/png" else ".jpg"

    def as_part(self) -> dict[str, Any]:
        url = f"data:{self.media_type};base64,{base64.b64encode(self.data).decode()}"
        return {"type": "image_url", "image_url": {"url": url}}


def reply(calls: list[Call], text: str = "") -> Message:
    written = [
        {"id": f"call_{uuid.uuid4().hex[:12]}", "type": "function",
         "function": {"name": call.tool, "arguments": json.dumps(call.args, ensure_ascii=False)}}
        for call in calls
    ]  # fmt: skip
    return {"role": "assistant", "content": text or None} | ({"tool_calls": written} if calls else {})


def calls_of(message: Message) -> list[Call]:
    functions = (call["function"] for call in message.get("tool_calls") or ())
    return [Call(function["name"], json.loads(function["arguments"] or "{}")) for function in functions]


def parts_of(message: Message) -> Iterator[str | Picture]:
    content = message.get("content") or ()
    for part in [{"text": content}] if isinstance(content, str) else content:
        if "image_url" in part:
            header, _, data = part["image_url"]["url"].partition(",")
            yield Picture(base64.b64decode(data), header.removeprefix("data:").partition(";")[0])
        else:
            yield part["text"]


def is_system(message: Message) -> bool:
    return message["role"] in ("system", "developer")


def instructions(request: Request) -> dict[str, str]:
    """The parts of a request that stay the same from turn to turn, by their headings."""
    functions = [tool["function"] for tool in request.get("tools") or ()]
    schema = (request.get("response_format") or {}).get("json_schema", {}).get("schema")
    sections = {
        "Instructions": "\n".join(p for m in request["messages"] if is_system(m) for p in parts_of(m)),
        "Tools": "\n\n".join(
            f"{f['name']}: {f.get('description', '')}\n{_compact(f['parameters'])}" for f in functions
        ),
        "Answer with one JSON object of this schema": _compact(schema) if schema else "",
    }
    return {heading: text for heading, text in sections.items() if text}


def news(request: Request, previous: Request | None) -> list[Message]:
    """The messages that a player who answered `previous` has not seen. All, if the conversation is another."""
    messages = [message for message in request["messages"] if not is_system(message)]
    replies = [number for number, message in enumerate(messages) if message["role"] == "assistant"]
    return messages[replies[-1] + 1 :] if previous and replies else messages


def text_tokens(text: str) -> int:
    return len(_TOKEN.findall(text))


def tokens(messages: list[Message]) -> tuple[int, int]:
    """Of text, and of pictures."""
    text = pictures = 0
    for message in messages:
        text += sum(text_tokens(f"{call.tool} {_compact(call.args)}") for call in calls_of(message))
        for part in parts_of(message):
            if isinstance(part, str):
                text += text_tokens(part)
            else:
                pictures += math.ceil(math.prod(Image.open(io.BytesIO(part.data)).size) / _PIXELS_PER_TOKEN)
    return text, pictures


def _compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
