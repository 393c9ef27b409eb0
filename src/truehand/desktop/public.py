"""What every public method of the library shares: checked arguments, and results that hold no secret."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar, get_type_hints

from pydantic import ConfigDict, TypeAdapter, ValidationError

from truehand.desktop.client import Client
from truehand.errors import TruehandError

_CONFIG = ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False)


class _HasClient(Protocol):
    _client: Client


_Owner = TypeVar("_Owner", bound=_HasClient)
_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")


def checked(function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    """An argument of the wrong type raises `bad_arguments`, by name, before the function runs."""
    signature = inspect.signature(function)

    @functools.cache
    def adapter(name: str) -> TypeAdapter[Any] | None:
        hint = get_type_hints(function).get(name)
        # In a tuple, since pydantic takes no config for a bare dataclass.
        return hint and TypeAdapter(tuple[hint], config=_CONFIG)  # type: ignore[valid-type]

    @functools.wraps(function)
    def check(*args: _Parameters.args, **kwargs: _Parameters.kwargs) -> _Result:
        bound = signature.bind(*args, **kwargs)
        for name, value in bound.arguments.items():
            if known := adapter(name):
                bound.arguments[name] = _validated(known, name, value)
        return function(*bound.args, **bound.kwargs)

    return check


def public(
    method: Callable[Concatenate[_Owner, _Parameters], _Result],
) -> Callable[Concatenate[_Owner, _Parameters], _Result]:
    """`checked`, and whatever the method returns or raises is redacted."""
    run = checked(method)

    @functools.wraps(method)
    def redacting(self: _Owner, /, *args: _Parameters.args, **kwargs: _Parameters.kwargs) -> _Result:
        secrets = self._client.machine.secrets
        try:
            return secrets.redact(run(self, *args, **kwargs))
        except TruehandError as error:
            # Its cause may quote the secret too.
            raise secrets.redact_error(self._client.machine.programs.explain(error)) from None

    return redacting


def _validated(adapter: TypeAdapter[Any], name: str, value: object) -> object:
    try:
        (valid,) = adapter.validate_python((value,))
    except ValidationError as error:
        wanted = error.errors()[0]["msg"].removeprefix("Input should be ")
        raise TruehandError("bad_arguments", f"{name} should be {wanted}, not this {type(value).__name__}.") from None
    return valid
