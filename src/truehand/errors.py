"""The one exception that Truehand raises on purpose."""

from typing import Any, Literal

Code = Literal[
    "bad_arguments",
    "not_found",
    "ambiguous",
    "stale",
    "covered",
    "focus_lost",
    "blocked",
    "needs_approval",
    "denied",
    "no_consent",
    "stopped",
    "timeout",
    "unavailable",
    "failed",
]


class TruehandError(Exception):
    """A refusal or fault. `code` is for programs; the message names the cause and the remedy."""

    def __init__(self, code: Code, message: str, data: dict[str, Any] | None = None) -> None:
        super().__init__(code, message, data)
        self.code = code
        self.message = message
        self.data = data or {}

    def __str__(self) -> str:
        return self.message
