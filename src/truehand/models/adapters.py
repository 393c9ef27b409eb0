"""Makes pydantic-ai's model for an endpoint. Only the SDK that it needs is imported."""

import logging
from typing import Any

import httpx2
from pydantic_ai import exceptions
from pydantic_ai.models import Model, infer_model
from pydantic_ai.providers import infer_provider_class

from truehand.models.endpoints import Endpoint
from truehand.models.providers import OLLAMA

_NO_SUCH_ROUTE = (404, 405)

# At every request with the computer tool, Google's SDK warns that it will not run the tools itself.
logging.getLogger("google_genai.models").addFilter(lambda record: "(AFC)" not in record.getMessage())


def model_for(endpoint: Endpoint, client: httpx2.AsyncClient) -> Model:
    if endpoint.provider is OLLAMA:
        from truehand.models.ollama import OllamaModel

        return OllamaModel(endpoint, client)
    # Given no key, an SDK would take one from the environment.
    access: dict[str, Any] = {"api_key": endpoint.key or "none", "base_url": endpoint.url, "http_client": client}
    if adapter := endpoint.provider.adapter:
        maker: Any = infer_provider_class(adapter)
        provider = maker(**access)
        if adapter == "openai-responses":
            from truehand.models.openai_responses import ResponsesModel

            model: Model = ResponsesModel(endpoint.model, provider=provider)
        else:
            model = infer_model(f"{adapter}:{endpoint.model}", lambda name: provider)
    else:
        from pydantic_ai.models.openai import OpenAIChatModel
        from pydantic_ai.profiles.openai import OpenAIModelProfile
        from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

        profile = OpenAIModelProfile(supports_json_schema_output=True)
        if endpoint.provider.name == "mistral":
            # It refuses the field, and takes the older `max_tokens`.
            profile["openai_chat_supports_max_completion_tokens"] = False
        provider = OpenAICompatibleProvider(endpoint.provider.name, profile=profile, **access)
        model = OpenAIChatModel(endpoint.model, provider=provider)
    # `ModelClient` does the retrying, the same for every provider.
    provider.client.max_retries = 0
    return model


def without_responses(model: Model, endpoint: Endpoint, error: exceptions.ModelAPIError) -> Model | None:
    """The chat route, for a server that stands in for OpenAI and has no Responses route."""
    is_elsewhere = endpoint.provider.adapter == "openai-responses" and endpoint.url != endpoint.provider.url
    if not (is_elsewhere and getattr(error, "status_code", 0) in _NO_SUCH_ROUTE):
        return None
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
    from pydantic_ai.providers.openai import OpenAIProvider

    if not isinstance(model, OpenAIResponsesModel):
        return None
    return OpenAIChatModel(endpoint.model, provider=OpenAIProvider(openai_client=model.client))
