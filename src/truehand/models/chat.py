"""A chat model as the rest of Truehand knows it."""

import json
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from truehand import settings as stored
from truehand.errors import TruehandError
from truehand.models import endpoints
from truehand.runs.report import Usage
from truehand.settings import Settings

if TYPE_CHECKING:
    from truehand.models.client import ModelClient

# Gemini, UI-TARS 1.0 and every Qwen but 2.5 were trained to point in thousandths of the image.
_THOUSANDTHS = re.compile(r"gemini|qwen-?(2-?vl|3)|ui-?tars(?!.*1\.5)", re.IGNORECASE)
_DIAGNOSIS_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    logprob: float
    rivals: dict[str, float]
    """The likeliest tokens at this place, with their log probabilities."""


@dataclass(frozen=True, slots=True)
class Answer:
    value: dict[str, Any]
    usage: Usage
    logprobs: tuple[Token, ...] = ()
    """The tokens of the reply, where the server tells them."""


class Chat:
    def __init__(self, endpoint: endpoints.Endpoint, *, has_cost_limit: bool = False) -> None:
        self.endpoint, self._has_cost_limit = endpoint, has_cost_limit

    @property
    def name(self) -> str:
        return f"{self.endpoint.provider.name}:{self.endpoint.model}"

    @property
    def has_vision(self) -> bool:
        return self.endpoint.has_vision and self.client.takes_images

    @property
    def points_in_thousandths(self) -> bool:
        return _THOUSANDTHS.search(self.endpoint.model) is not None

    @cached_property
    def client(self) -> "ModelClient":
        from truehand.models.client import ModelClient

        return ModelClient(self.endpoint, self.name, has_cost_limit=self._has_cost_limit)

    def ask(
        self,
        *,
        system: str,
        prompt: str,
        schema: dict[str, Any],
        images: Sequence[bytes] = (),
        checkpoint: Callable[[], None],
    ) -> Answer:
        """One request, whose answer fits the schema. `checkpoint` is called while it waits, and raises to end it."""
        import jsonschema

        reply = self.client.ask(system, prompt, schema, images, checkpoint)
        try:
            # A server that cannot hold a model to a schema lets it put words or a fence round the object.
            value, _ = json.JSONDecoder().raw_decode(reply.text, max(reply.text.find("{"), 0))
            jsonschema.validate(value, schema)
        except (ValueError, RecursionError, jsonschema.ValidationError):
            message = f"{self.name} did not answer in the form asked for. Try a more able --model."
            raise TruehandError("failed", message, {"usage": reply.usage}) from None
        tokens = (
            Token(token["token"], token["logprob"], {t["token"]: t["logprob"] for t in token.get("top_logprobs") or ()})
            for token in reply.logprobs
        )
        return Answer(value, reply.usage, tuple(tokens))


def find_chat(settings: Settings, *, vision: bool = False) -> Chat | None:
    """The text or the vision model: named by the settings, else by a provider's key, else a running Ollama's.

    None if nothing is set up. Settings that cannot work, such as a provider with no key, raise.
    """
    endpoint = endpoints.find(settings, vision=vision)
    return Chat(endpoint, has_cost_limit=settings.max_cost is not None) if endpoint else None


def diagnose(settings: Settings) -> str | None:
    """Make one tiny request, save the choice if it worked, and say so in a line. None if nothing is set up."""
    chat, seeing = find_chat(settings), find_chat(settings, vision=True)
    if chat is None or seeing is None:
        return None
    deadline = time.monotonic() + _DIAGNOSIS_SECONDS

    def checkpoint() -> None:
        if time.monotonic() > deadline:
            raise TruehandError("timeout", f"{chat.name} did not answer within {_DIAGNOSIS_SECONDS} s.")

    chat.client.greet(checkpoint)
    provider = chat.endpoint.provider
    choice = {"provider": provider.name, "model": chat.endpoint.model}
    if seeing.name != chat.name:
        choice["vision_model"] = seeing.endpoint.model if seeing.endpoint.provider is provider else seeing.name
    stored.save(**choice, **({"base_url": settings.base_url} if settings.base_url else {}))
    vision = f"{seeing.name} is the vision model" if seeing.has_vision else "there is no vision model"
    return f"{chat.name} answers, and {vision}. Saved in {stored.config_path()}."
