"""What a server will not take in a request. No list of that stays true, so it is learned from the refusal."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from pydantic_ai.messages import (
    BinaryImage,
    ModelMessage,
    ModelRequest,
    ModelResponse,
    TextPart,
    ToolReturnPart,
    UserPromptPart,
)

_TOO_MANY_IMAGES = re.compile(r"too many images|number of images|supports one image|\b\d+ image(?:s\b|\(s\))", re.I)
_USER_AFTER_TOOL = "Unexpected role 'user' after role 'tool'"
_GAP = 12
_LEFT_OUT = "(An earlier picture is left out.)"


@dataclass(slots=True)
class ServerLimits:
    most_images: int | None = None
    takes_user_after_tool: bool = True
    """Mistral's chat template does not, on servers other than Mistral's own."""

    def learn(self, refusal: str, sent: Sequence[ModelMessage]) -> bool:
        """True if the refusal names a limit that `fit` will meet from now on."""
        images = _count_images(sent)
        if images > 1 and _TOO_MANY_IMAGES.search(refusal):
            # The other numbers in such a message are how many were sent, and the status.
            named = [number for number in map(int, re.findall(r"\b\d{1,4}\b", refusal)) if 0 < number < images]
            self.most_images = max(named, default=images // 2)
            return True
        if self.takes_user_after_tool and _USER_AFTER_TOOL in refusal:
            self.takes_user_after_tool = False
            return True
        return False

    def takes(self, images: int) -> bool:
        return self.most_images is None or images <= self.most_images

    def joined_to_fit(self, images: Sequence[bytes]) -> Sequence[bytes]:
        """For pictures of which none may be left out. If there are too many, they go one below another."""
        if self.takes(len(images)):
            return images
        from PIL import Image

        opened = [Image.open(io.BytesIO(data)) for data in images]
        size = max(one.width for one in opened), sum(one.height + _GAP for one in opened)
        sheet = Image.new("RGB", size, "magenta")
        for index, one in enumerate(opened):
            sheet.paste(one, (0, sum(above.height + _GAP for above in opened[:index])))
        sheet.save(jpeg := io.BytesIO(), "JPEG", quality=80)
        return [jpeg.getvalue()]

    def fit(self, messages: Sequence[ModelMessage]) -> Sequence[ModelMessage]:
        """A copy within the limits. The newest pictures are the ones kept."""
        if self.most_images is not None:
            messages = _without_first_images(messages, _count_images(messages) - self.most_images)
        if not self.takes_user_after_tool:
            messages = [piece for message in messages for piece in _with_assistant_between(message)]
        return messages


def _count_images(messages: Sequence[ModelMessage]) -> int:
    parts = (part for message in messages for part in message.parts)
    contents = (part.content for part in parts if isinstance(part, UserPromptPart | ToolReturnPart))
    return sum(isinstance(item, BinaryImage) for content in contents if isinstance(content, list) for item in content)


def _without_first_images(messages: Sequence[ModelMessage], count: int) -> list[ModelMessage]:
    notes = iter([_LEFT_OUT] * count)

    def thinned(part: Any) -> Any:
        if not (isinstance(part.content, list) and any(isinstance(item, BinaryImage) for item in part.content)):
            return part
        return replace(part, content=[next(notes, it) if isinstance(it, BinaryImage) else it for it in part.content])

    return [
        replace(message, parts=list(map(thinned, message.parts))) if isinstance(message, ModelRequest) else message
        for message in messages
    ]


def _with_assistant_between(message: ModelMessage) -> Iterator[ModelMessage]:
    if isinstance(message, ModelResponse):
        yield message
        return
    for number, (_, parts) in enumerate(groupby(message.parts, lambda part: isinstance(part, UserPromptPart))):
        if number:
            yield ModelResponse([TextPart("OK")])
        yield replace(message, parts=list(parts))
