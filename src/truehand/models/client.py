"""The one way a request reaches a model: it can be stopped in flight, is retried, and fails in one line."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import httpx2
from pydantic_ai import direct, exceptions
from pydantic_ai.messages import BinaryImage, ModelMessage, ModelRequest, ModelResponse, UserContent, UserPromptPart
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.models.openai import OpenAIChatModelSettings
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings

from truehand import threads
from truehand.errors import TruehandError
from truehand.models import adapters, faults, local
from truehand.models.endpoints import Endpoint
from truehand.models.providers import COMPATIBLE, OLLAMA
from truehand.models.server_limits import ServerLimits
from truehand.runs.report import Usage

_BACK_OFF = (0.5, 1, 2, 4, 8)
_LONGEST_PAUSE = 60
_TOP_LOGPROBS = 20

# One loop and one client for the process, so that the verifier and the deciders share a warm connection.
_LOOP = threads.LoopThread("The model")
# A redirect would carry the key's header to a host that it was not given for.
_CLIENT = httpx2.AsyncClient(timeout=httpx2.Timeout(600, connect=10), follow_redirects=False, mounts=local.DIRECT)
_log = logging.getLogger(__name__)


class Reply(NamedTuple):
    text: str
    usage: Usage
    logprobs: Sequence[dict[str, Any]]


class ModelClient:
    def __init__(self, endpoint: Endpoint, name: str, *, has_cost_limit: bool) -> None:
        self._endpoint, self.name, self._has_cost_limit = endpoint, name, has_cost_limit
        self._limits = ServerLimits()
        self.model = adapters.model_for(endpoint, _CLIENT)
        self.takes_images = endpoint.has_vision and self.model.profile.get("supports_image_input", True)
        self._holds_to_schema = self.model.profile.get("supports_json_schema_output", False)

    def greet(self, checkpoint: Callable[[], None]) -> None:
        hello = ModelRequest([UserPromptPart("Reply with the word OK.")])
        self.request([hello], ModelRequestParameters(), {"max_tokens": 64}, checkpoint)

    def ask(
        self, system: str, prompt: str, schema: dict[str, Any], images: Sequence[bytes], checkpoint: Callable[[], None]
    ) -> Reply:
        images = self._limits.joined_to_fit(images)
        content: list[UserContent] = [prompt, *map(picture, images)]
        message = ModelRequest([UserPromptPart(content if images else prompt)], instructions=system)
        settings: OpenAIChatModelSettings = {}
        if self._holds_to_schema and self._endpoint.provider in (OLLAMA, COMPATIBLE):
            settings = {"openai_logprobs": True, "openai_top_logprobs": _TOP_LOGPROBS}
        if images and not self.takes_images:
            raise faults.NoVision(self.name)
        parameters = ModelRequestParameters(
            output_mode="native" if self._holds_to_schema else "prompted",
            output_object=OutputObjectDefinition(schema, name="answer"),
        )
        try:
            response = self.request([message], parameters, settings, checkpoint)
        except faults.Refused:
            if not self._holds_to_schema:
                raise
            self._holds_to_schema = False
            return self.ask(system, prompt, schema, images, checkpoint)
        if not self._limits.takes(len(images)):
            # The limit was learned from this very request, which then went without some of its pictures.
            again = self.ask(system, prompt, schema, images, checkpoint)
            return again._replace(usage=again.usage + self.usage(response))
        return Reply(response.text or "", self.usage(response), (response.provider_details or {}).get("logprobs") or ())

    def request(
        self,
        messages: Sequence[ModelMessage],
        parameters: ModelRequestParameters,
        settings: ModelSettings,
        checkpoint: Callable[[], None],
    ) -> ModelResponse:
        """The model's reply. Every failure, and a reply that declines, is raised as a `TruehandError`."""
        checkpoint()
        try:
            response = threads.wait(_LOOP.submit(self._retry(messages, parameters, settings)), checkpoint)
        except TruehandError:
            raise
        except Exception as error:
            # The SDKs' errors can quote the key, so none is let out, even as a cause.
            fault = faults.explain(error, self._endpoint, self.name)
        else:
            if refusal := faults.refusal_in(response, self.name):
                raise refusal
            return response
        self.takes_images &= not isinstance(fault, faults.NoVision)
        raise fault

    def usage(self, response: ModelResponse) -> Usage:
        try:
            cost = 0.0 if self._endpoint.provider is OLLAMA else float(response.cost().total_price)
        except (LookupError, ValueError):
            cost = 0.0
            self._note_no_price()
        used = response.usage
        return Usage(used.input_tokens, used.output_tokens, used.cache_read_tokens, cost)

    def _note_no_price(self) -> None:
        if not self._has_cost_limit:
            return
        message = f"No price is known for {self.name}, so --max-cost cannot limit it."
        if not (self._endpoint.provider is COMPATIBLE and self._endpoint.is_on_this_machine):
            raise TruehandError("unavailable", f"{message} Leave it out, and use --max-steps or --max-seconds.")
        # Most likely it is free, but it may be a proxy for one that is not.
        _log.warning("%s", message)
        self._has_cost_limit = False

    async def _retry(
        self, messages: Sequence[ModelMessage], parameters: ModelRequestParameters, settings: ModelSettings
    ) -> ModelResponse:
        pauses = iter(_BACK_OFF)
        while True:
            sent = self._limits.fit(messages)
            try:
                return await direct.model_request(
                    self.model, sent, model_settings=settings, model_request_parameters=parameters, instrument=False
                )
            except exceptions.ModelAPIError as error:
                if simpler := adapters.without_responses(self.model, self._endpoint, error):
                    self.model = simpler
                    continue
                if self._limits.learn(faults.server_message(error), sent):
                    continue
                pause = next(pauses, None)
                if pause is None or not faults.is_transient(error, is_first=pause == _BACK_OFF[0]):
                    raise
                await asyncio.sleep(min(error.retry_after or pause, _LONGEST_PAUSE))


def picture(data: bytes) -> BinaryImage:
    return BinaryImage(data, media_type="image/png" if data.startswith(b"\x89PNG") else "image/jpeg")
