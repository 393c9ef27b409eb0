"""Which model to ask, where, and with which key. A key goes only to the host that it was given for."""

import os
import tomllib
from dataclasses import dataclass
from urllib.parse import urlsplit

from pydantic import SecretStr

from truehand.errors import TruehandError
from truehand.models import local
from truehand.models.providers import BY_NAME, COMPATIBLE, HOSTED, OLLAMA, Provider
from truehand.settings import Settings, config_path, provider_key

_MODEL_SETTINGS = ("model", "text_model", "vision_model")


@dataclass(frozen=True, slots=True)
class Endpoint:
    provider: Provider
    url: str
    model: str
    key: SecretStr | None = None
    has_vision: bool = True
    """Taken to be so until the server says otherwise."""

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc.rpartition("@")[2]

    @property
    def is_on_this_machine(self) -> bool:
        return urlsplit(self.url).hostname in ("localhost", "127.0.0.1", "::1")


def find(settings: Settings, *, vision: bool) -> Endpoint | None:
    settings = _without_outdated_choice(settings)
    model = (settings.vision_model if vision else settings.text_model) or settings.model or ""
    provider = _chosen_provider(settings)
    prefix, _, rest = model.partition(":")
    # `mistral:7b` is also the name of a model in Ollama.
    is_ollamas = prefix == "mistral" and (provider is OLLAMA or not (provider or provider_key(BY_NAME[prefix].keys)))
    if rest and prefix in BY_NAME and not settings.base_url and not is_ollamas:
        own_key = settings.api_key if BY_NAME[prefix] == provider else None
        return _at(BY_NAME[prefix], None, own_key, rest, vision)
    if provider:
        return _at(provider, settings.base_url, settings.api_key, model, vision)
    if settings.api_key:
        raise TruehandError("bad_arguments", "--api-key does not show whose key it is. Add --provider or --base-url.")
    likeliest_first = sorted(HOSTED, key=lambda hosted: not model.startswith(hosted.model_prefixes))
    if provider := next((hosted for hosted in likeliest_first if provider_key(hosted.keys)), None):
        return _at(provider, None, None, model, vision)
    url = _checked(local.ollama_url())
    found = local.ollama_model(url, model, vision=vision)
    return Endpoint(OLLAMA, url, found.name, has_vision=found.has_vision) if found else None


def _without_outdated_choice(settings: Settings) -> Settings:
    """What `config.toml` chose belongs together: when a flag changes a part, what depends on that part lapses."""
    path = config_path()
    config = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.is_file() else {}
    saved = {name.replace("-", "_"): value for name, value in config.items()}
    now = dict(settings) | {"api_key": settings.api_key and settings.api_key.get_secret_value()}
    lapsed: tuple[str, ...] = ()
    if now["base_url"] != saved.get("base_url"):
        lapsed = ("provider", "api_key", *_MODEL_SETTINGS)
    elif now["provider"] != saved.get("provider") and ("provider" in saved or "base_url" in saved):
        lapsed = ("base_url", "api_key", *_MODEL_SETTINGS)
    elif now["model"] != saved.get("model"):
        lapsed = _MODEL_SETTINGS
    return settings.model_copy(update={name: None for name in lapsed if now[name] == saved.get(name)})


def _chosen_provider(settings: Settings) -> Provider | None:
    key = settings.api_key.get_secret_value() if settings.api_key else ""
    owner = next((hosted for hosted in HOSTED if key.startswith(hosted.key_prefixes)), None)
    if not settings.provider:
        return COMPATIBLE if settings.base_url else owner
    provider = BY_NAME.get(settings.provider.lower())
    if provider is None:
        raise TruehandError("bad_arguments", f"There is no provider {settings.provider!r}. Try: {', '.join(BY_NAME)}.")
    if owner not in (None, provider) and not settings.base_url:
        raise TruehandError("bad_arguments", f"--api-key is not a key of {provider.name}. Set --provider to its owner.")
    return provider


def _at(provider: Provider, url: str | None, key: SecretStr | None, model: str, vision: bool) -> Endpoint:
    key = key or provider_key(provider.keys)
    if key and not (key.get_secret_value().isascii() and key.get_secret_value().isprintable()):
        raise TruehandError("bad_arguments", f"The key for {provider.name} holds a character that no key has.")
    if provider is OLLAMA:
        url = _checked(url or local.ollama_url()).removesuffix("/v1")
        if found := local.ollama_model(url, model, vision=vision):
            return Endpoint(provider, url, found.name, key, found.has_vision)
        raise TruehandError("unavailable", "No Ollama with a chat model answers. Run `ollama serve` and `ollama pull`.")
    if provider is COMPATIBLE:
        url = _checked(url or "")
        return Endpoint(provider, url, model or local.first_model(url, key), key)
    if not (key or url):
        raise TruehandError("unavailable", f"There is no key for {provider.name}. Set {provider.keys[0]}.")
    url = _checked(url or os.environ.get(provider.url_variable) or provider.url)
    return Endpoint(provider, url, model or provider.model, key)


def _checked(url: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable():
            return url.rstrip("/")
    except ValueError:
        pass
    raise TruehandError("bad_arguments", "The model's address (--base-url) must be like http://localhost:8000/v1.")
