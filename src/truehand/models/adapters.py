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
        model = infer_model(f"{adapter}:{endpoint.model}", lambda name: provider)
    else:
        from pydantic_ai.models.openai import OpenAIChatModel
        from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

        provider = OpenAICompatibleProvider(
            endpoint.provider.name, profile={"supports_json_schema_output": True}, **access
        )
        model = OpenAIChatModel(endpoint.model, provider=provider)
    # Retrying is the line's job, the same for every provider.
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
