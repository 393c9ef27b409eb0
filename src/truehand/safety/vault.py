"""Where named secrets are kept: the system's keyring, or the environment.

A keyring cannot be listed, so `secrets.json` has the names, and the places where each was approved. It has no values.
"""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import Literal, NamedTuple, TypeVar

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from truehand import storage, threads
from truehand.errors import TruehandError
from truehand.platforms.base import SECRET_PREFIX
from truehand.safety.secrets import NAME

FORMAT = 1
_SERVICE = "truehand"
_UNLOCK_SECONDS = 60.0

_Result = TypeVar("_Result")


class Listed(NamedTuple):
    name: str
    source: Literal["environment", "keyring"]
    places: list[str]


class _Index(BaseModel):
    format: int = FORMAT
    in_keyring: list[str] = []
    approved: dict[str, list[str]] = {}


def canonical(name: str) -> str:
    """`CRM-login` and `crm_login` are one secret, since they are one variable."""
    if not re.fullmatch(NAME, name):
        raise TruehandError("bad_arguments", f"{name[:70]!r} cannot name a secret. Use letters, digits, _ and -.")
    return re.sub(r"[.-]", "_", name.lower())


def variable(name: str) -> str:
    return SECRET_PREFIX + canonical(name).upper()


def get(name: str) -> str:
    """The environment wins. Raises `not_found`, or `unavailable` if there is no keyring to ask."""
    value = os.environ.get(variable(name)) or _in_keyring(
        name, lambda ring: ring.get_password(_SERVICE, canonical(name))
    )
    if not value:
        raise TruehandError(
            "not_found",
            f"There is no secret {name!r}. The user can run `truehand secrets set {name}`, or set {variable(name)}.",
        )
    return _checked(name, value)


def find(name: str) -> str | None:
    with suppress(TruehandError):
        return get(name)
    return None


def put(name: str, value: str) -> None:
    value = _checked(name, value)
    _in_keyring(name, lambda ring: ring.set_password(_SERVICE, canonical(name), value))
    with _editing() as index:
        index.in_keyring = sorted({*index.in_keyring, canonical(name)})


def delete(name: str) -> None:
    """Also forgets where it was approved. A variable stays: only its owner can unset it."""
    key = canonical(name)
    if key not in {each.name for each in listed()} | _read().approved.keys():
        raise TruehandError("not_found", f"There is no secret {name!r}. `truehand secrets list` names them.")
    if key in _read().in_keyring:
        _in_keyring(name, lambda ring: ring.get_password(_SERVICE, key) and ring.delete_password(_SERVICE, key))
    with _editing() as index:
        index.in_keyring = [other for other in index.in_keyring if other != key]
        index.approved.pop(key, None)


def listed() -> list[Listed]:
    index = _read()
    given = {key.removeprefix(SECRET_PREFIX).lower() for key in os.environ if key.startswith(SECRET_PREFIX)}
    given = {name for name in given if re.fullmatch(NAME, name) and os.environ.get(variable(name))}
    return [
        Listed(name, "environment" if name in given else "keyring", index.approved.get(name, []))
        for name in sorted(given | set(index.in_keyring))
    ]


def is_approved(name: str, place: str) -> bool:
    return place in _read().approved.get(canonical(name), ())


def approve(name: str, place: str) -> None:
    with _editing() as index:
        index.approved[canonical(name)] = sorted({*index.approved.get(canonical(name), ()), place})


def _checked(name: str, value: str) -> str:
    value = value.rstrip("\r\n")
    if not value or re.search(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", value):
        raise TruehandError("bad_arguments", f"The secret {name!r} must be one line of text, without tabs.")
    return value


def _in_keyring(name: str, use: Callable[[ModuleType], _Result]) -> _Result:
    import keyring

    remedy = f"Give the secret in the environment instead, as {variable(name)}."
    try:
        # A locked keyring waits for a person.
        return threads.with_timeout(lambda: use(keyring), _UNLOCK_SECONDS, f"The keyring did not answer. {remedy}")
    except TruehandError:
        raise
    except keyring.errors.NoKeyringError:
        raise TruehandError("unavailable", f"This system has no keyring. {remedy}") from None
    except Exception as error:  # each back end has faults of its own
        raise TruehandError("unavailable", f"The keyring refused ({type(error).__name__}). {remedy}") from None


def _path() -> Path:
    return storage.home() / "secrets.json"


def _read() -> _Index:
    try:
        return _Index.model_validate(storage.read_json(_path(), FORMAT)) if _path().exists() else _Index()
    except ValidationError as error:
        raise TruehandError("failed", f"{_path()} is damaged: {error.errors()[0]['msg']}.") from None


@contextmanager
def _editing() -> Iterator[_Index]:
    with FileLock(storage.folder("locks") / "secrets.lock"):
        index = _read()
        yield index
        storage.write_json(_path(), index.model_dump())
