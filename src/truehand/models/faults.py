"""Turns whatever a provider says went wrong into one line that names the remedy and holds no key."""

import re

from pydantic_ai import exceptions
from pydantic_ai.messages import ModelResponse

from truehand.errors import TruehandError
from truehand.models.endpoints import Endpoint

_LACKS = r"not support|unsupported|n't support|not (?:enabled|allowed|a)\b|only supported|no endpoints found"
_NO_IMAGE_PART = r"unknown variant|missing data|at most 0 "
_NO_VISION = re.compile(rf"(?=.*(?:image|vision|multi-?modal))(?=.*(?:{_LACKS}|{_NO_IMAGE_PART}))", re.I)
_NO_TOOLS = re.compile(rf"(?=.*(?:tool|function.call))(?=.*(?:{_LACKS}|requires --))", re.I)
_NO_CREDIT = re.compile(r"credit balance|insufficient (?:balance|credits)|(?:no|any|available) credits", re.I)
_TOO_LONG = re.compile(r"exceeds the (?:available )?context|context (?:length|window)", re.I)


class NoVision(TruehandError):
    def __init__(self, name: str) -> None:
        super().__init__("unavailable", f"{name} cannot see images. Name a model that can with --vision-model.")


class Refused(TruehandError):
    """The server would not take the request in this form."""


class TooLong(TruehandError):
    """The request does not fit the model's context."""


class BadToolCall(TruehandError):
    """The server checks the model's tool call itself, as Groq does, and found it malformed. The message says how."""


def is_transient(error: exceptions.ModelAPIError, *, is_first: bool) -> bool:
    """Whether the same request is worth sending again."""
    if _is_out_of_quota(error):
        return False
    if not isinstance(error, exceptions.ModelHTTPError):
        # A dropped connection or a garbled reply gets one more try; a server that is down should be told soon.
        return is_first
    said = server_message(error)
    is_busy = error.status_code in (408, 429) or error.status_code >= 500
    return is_busy and not (_NO_VISION.match(said) or _NO_TOOLS.match(said))


def explain(error: Exception, endpoint: Endpoint, name: str) -> TruehandError:
    said, status = server_message(error), getattr(error, "status_code", 0)
    if endpoint.key:
        said = said.replace(endpoint.key.get_secret_value(), "[key]")
    quote = said[:200].rstrip(". ")
    if _is_out_of_quota(error):
        remedy = "Add credit or raise the limit there, or use another --provider."
        return TruehandError("unavailable", f"The quota at {endpoint.host} for {name} is used up ({quote}). {remedy}")
    if _code(error) == "tool_use_failed":
        return BadToolCall("failed", f"{name} made a tool call that its server rejected: {said[:400]}")
    if status == 403:
        # The key is known, but the account may lack credit, this model or this region.
        return TruehandError("unavailable", f"{endpoint.host} does not let this key use {name}: {quote}.")
    if status == 401 or isinstance(error, exceptions.ModelAuthenticationError):
        where = " or ".join([*endpoint.provider.keys[:1], "--api-key"])
        return TruehandError("unavailable", f"{endpoint.host} rejected the key for {name}. Check {where}.")
    if isinstance(error, exceptions.ModelConnectionError):
        return TruehandError("unavailable", f"Cannot reach {endpoint.host} for {name}. Check that it is up.")
    if status == 413 or isinstance(error, exceptions.ModelContextWindowExceededError) or _TOO_LONG.search(said):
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


def refusal_in(response: ModelResponse, name: str) -> TruehandError | None:
    """The model or its vendor's filter declined. Asking again in other words would be working round that."""
    if response.finish_reason != "content_filter":
        return None
    details = response.provider_details or {}
    told = (details.get(key) for key in ("refusal", "block_reason_message", "block_reason"))
    reason = next(filter(None, told), None) or response.text or details.get("finish_reason") or "no reason given"
    return TruehandError("failed", f"{name} declined the task or the screen: {_one_line(reason)[:300].rstrip('.')}.")


def server_message(error: Exception) -> str:
    """What the server said, on one line. It may hold the key."""
    body = getattr(error, "body", None) or str(error) or type(error).__name__
    while isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        body = inner
    return _one_line(body)


def _is_out_of_quota(error: Exception) -> bool:
    is_said = getattr(error, "status_code", 0) == 402 or _NO_CREDIT.search(server_message(error)) is not None
    return is_said or isinstance(error, exceptions.ModelQuotaExceededError)


def _code(error: Exception) -> object:
    body = getattr(error, "body", None)
    inner = body.get("error", body) if isinstance(body, dict) else None
    return inner.get("code") if isinstance(inner, dict) else None


def _one_line(said: object) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in str(said)[:4000]).split())
