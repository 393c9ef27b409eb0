"""Asks a server that has no default model which models it has."""

import os
import re
from typing import Any, NamedTuple

from pydantic import SecretStr

_SECONDS = 3
# A proxy from the environment cannot reach this machine's own servers.
DIRECT: dict[str, Any] = {"all://127.0.0.1": None, "all://localhost": None}


class Installed(NamedTuple):
    name: str
    has_vision: bool


def ollama_url() -> str:
    """OLLAMA_HOST as Ollama reads it: the scheme and the port may be left out."""
    host = os.environ.get("OLLAMA_HOST", "").strip().rstrip("/") or "127.0.0.1"
    if "://" in host:
        return host
    host = "127.0.0.1" + host if host.startswith(":") else host.replace("0.0.0.0", "127.0.0.1")
    return f"http://{host}" if re.search(r":\d+$", host) else f"http://{host}:11434"


def ollama_model(url: str, wanted: str, *, vision: bool) -> Installed | None:
    """The wanted model, or else the newest of those best able to do the job. None if there is no Ollama."""
    listed = _fetch(f"{url}/api/tags").get("models")
    if listed is None:
        return None
    # A cloud model would send the screen off this machine, so it is used only when named.
    names = [wanted] if wanted else [model["name"] for model in listed if not model.get("remote_host")]
    needs = ("completion", "vision", "tools") if vision else ("completion", "tools")
    abilities = {name: _fetch(f"{url}/api/show", {"model": name}).get("capabilities") for name in names}
    known = {name: ("completion", "vision", "tools") if able is None else able for name, able in abilities.items()}
    best = max(names, key=lambda name: [need in known[name] for need in needs], default=None)
    return Installed(best, "vision" in known[best]) if best and (wanted or "completion" in known[best]) else None


def first_model(url: str, key: SecretStr | None) -> str:
    """Of an OpenAI-compatible server. One that lists none serves its one model under any name."""
    headers = {"Authorization": f"Bearer {key.get_secret_value()}"} if key else {}
    match _fetch(f"{url}/models", headers=headers):
        case {"data": [{"id": str(name)}, *_]}:
            return name
    return "default"


def _fetch(url: str, body: dict[str, str] | None = None, headers: dict[str, str] | None = None) -> dict[str, Any]:
    import httpx2

    try:
        with httpx2.Client(timeout=_SECONDS, mounts=DIRECT) as client:
            answer = client.request("POST" if body else "GET", url, json=body, headers=headers).json()
    except (httpx2.HTTPError, ValueError):
        return {}
    return answer if isinstance(answer, dict) else {}
