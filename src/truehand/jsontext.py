"""JSON from a caller, without nesting deep enough to exhaust the stack."""

import json
from typing import Any

from truehand import limits
from truehand.errors import TruehandError


def parse_json(text: str | bytes, what: str) -> Any:
    """NaN passes here, so that the field's own check can name it."""
    try:
        value = json.loads(text)
    except RecursionError:
        raise _too_deep(what) from None
    except ValueError as error:
        raise TruehandError("bad_arguments", f"{what} is not valid JSON: {error}.") from None
    check_depth(value, what)
    return value


def check_depth(value: object, what: str) -> None:
    level = [value]
    for _ in range(limits.JSON_DEPTH):
        containers = [item for item in level if isinstance(item, dict | list)]
        level = [child for item in containers for child in (item.values() if isinstance(item, dict) else item)]
    if any(isinstance(item, dict | list) for item in level):
        raise _too_deep(what)


def _too_deep(what: str) -> TruehandError:
    return TruehandError("bad_arguments", f"{what} is nested more than {limits.JSON_DEPTH} deep.")
