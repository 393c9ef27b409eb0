"""Sizes past which a request is refused at once, by name."""

from truehand.errors import TruehandError

REQUEST_BYTES = 4 * 1024 * 1024
TASK_CHARACTERS = 10_000
TYPED_CHARACTERS = 100_000
CLIPBOARD_CHARACTERS = 1_000_000
JSON_DEPTH = 32
RESULT_CHARACTERS = 20_000
TABLE_ROWS = 5000
BATCH_STEPS = 50
PATH_POINTS = 500
SCRIPT_CHARACTERS = 100_000
SCRIPT_CALLS = 2000
SCRIPT_SECONDS = 1800
SCRIPT_COMPUTING_SECONDS = 2
SCRIPT_BYTES = 128 * 1024 * 1024


def check_text(what: str, text: str, limit: int) -> None:
    """Refuse text that is too long, or that no application could receive."""
    if len(text) > limit:
        raise TruehandError("bad_arguments", f"{what} has {len(text):,} characters; the limit is {limit:,}.")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise TruehandError(
            "bad_arguments", f"{what} has half of a surrogate pair at position {error.start}."
        ) from None
    if "\0" in text:
        raise TruehandError("bad_arguments", f"{what} holds a NUL character.")
