"""Turns whatever a provider says went wrong into one line that names the remedy and holds no key."""

import re

from pydantic_ai import exceptions

from truehand.errors import TruehandError
from truehand.models.endpoints import Endpoint

_LACKS = r"not support|unsupported|n't support|not (?:enabled|allowed|a)\b|only supported|no endpoints found"
_NO_VISION = re.compile(rf"(?=.*(?:image|vision|multi-?modal))(?=.*(?:{_LACKS}|unknown variant|missing data))", re.I)
_NO_TOOLS = re.compile(rf"(?=.*(?:tool|function.call))(?=.*(?:{_LACKS}|requires --))", re.I)
_TOO_LONG = re.compile(r"exceeds the (?:available )?context|context (?:length|window)", re.I)


class NoVision(TruehandError):
    def __init__(self, name: str) -> None:
        super().__init__("unavailable", f"{name} cannot see images. Name a model that can with --vision-model.")


class Refused(TruehandError):
    """The server would not take the request in this form."""


class TooLong(TruehandError):
    """The request does not fit the model's context."""


def may_pass(error: exceptions.ModelAPIError, *, is_first: bool) -> bool:
    """Whether the same request is worth sending again."""
    if isinstance(error, exceptions.ModelQuotaExceededError):
        return False
    if not isinstance(error, exceptions.ModelHTTPError):
        # A dropped connection or a garbled reply gets one more try; a server that is down should be told soon.
        return is_first
    said = _said(error)
    is_busy = error.status_code in (408, 429) or error.status_code >= 500
    return is_busy and not (_NO_VISION.match(said) or _NO_TOOLS.match(said))


def explain(error: Exception, endpoint: Endpoint, name: str) -> TruehandError:
    said, status = _said(error), getattr(error, "status_code", 0)
    if endpoint.key:
        said = said.replace(endpoint.key.get_secret_value(), "[key]")
    quote = said[:200].rstrip(". ")
    if status == 401 or isinstance(error, exceptions.ModelAuthenticationError):
        where = " or ".join([*endpoint.provider.keys[:1], "--api-key"])
        return TruehandError("unavailable", f"{endpoint.host} rejected the key for {name}. Check {where}.")
    if isinstance(error, exceptions.ModelConnectionError):
        return TruehandError("unavailable", f"Cannot reach {endpoint.host} for {name}. Check that it is up.")
    if isinstance(error, exceptions.ModelContextWindowExceededError) or _TOO_LONG.search(said):
        return TooLong("failed", f"The task and the screen do not fit the context of {name}. Use a larger --model.")
    if _NO_VISION.match(said):
        return NoVision(name)
    if _NO_TOOLS.match(said):
        return TruehandError("unavailable", f"{name} cannot call tools. Use another --model, or --pipeline choice.")
    if status == 404:
        return TruehandError("unavailable", f"{endpoint.host} does not have {name} ({quote}). Check --model.")
    if status in (400, 422):
        return Refused("failed", f"{name} refused the request (HTTP {status}): {quote}.")
    if status:
        return TruehandError("unavailable", f"{name} is not serving (HTTP {status}): {quote}. Try again later.")
    return TruehandError("failed", f"{name} gave no usable reply: {quote}.")


def _said(error: Exception) -> str:
    body = getattr(error, "body", None) or str(error) or type(error).__name__
    while isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        body = inner
    return " ".join("".join(c if c.isprintable() else " " for c in str(body)[:4000]).split())
