"""The passwords that a desktop has been given, and the one redaction for all that leaves it.

Whoever is about to type into a secret field calls `add`. Results, reports, logs and skills go through `redact` or
`occur_in`, so nothing else needs to mask.
"""

import ast
import dataclasses
import html
import re
import threading
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, TypeVar, cast
from urllib.parse import quote, quote_plus

from rapidfuzz import fuzz

from truehand.errors import TruehandError
from truehand.geometry import Box
from truehand.jsontext import parse_json
from truehand.limits import SCRIPT_CHARACTERS
from truehand.names import quoted
from truehand.nodes import Node

MASK = "••••••"
NAME = r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}"
PLACEHOLDER = re.compile(rf"\{{secret:({NAME})\}}")
"""Stands for a named secret. It is no secret itself, and is never masked."""
SECRET_NAME = (
    r"pass(?:word|wort|code|phrase)|\b(?:pin|pwd|passwd|cvv|cvc)\b|kennwort|contraseña|mot de passe|senha|wachtwoord"
    r"|пароль|密码|密碼|パスワード|비밀번호"
)
"""A pattern for what such a field is called."""

_OFTEN_MISTYPED = ("password", "passphrase")
_FIELD_ARGUMENTS = ("target", "label", "selector", "name")
_TYPED_ARGUMENTS = ("text", "value")
_POSITIONAL = {"set_value": ("target", "value"), "smart_type": ("text", "target")}
_STRING = re.compile(r"""(["'])((?:\\.|(?!\1)[^\\])*)\1""")
_MOST_KEPT = 500
_SHORT = 3
_WORD_LIKE = 8
_QUOTE_LIMITS = (60, 80, 120, 200, 300)

_Value = TypeVar("_Value")


def is_secret_name(name: str) -> bool:
    """Also with a slip in it: text meant for `Pasword` is a password, though no such field will be found."""
    words = re.findall(r"\w+", name.casefold())
    return re.search(SECRET_NAME, name, re.IGNORECASE) is not None or any(
        fuzz.ratio(word, known) >= 85 for word in words for known in _OFTEN_MISTYPED
    )


def is_secret_field(node: Node) -> bool:
    return "password" in node.states or ("editable" in node.states and is_secret_name(node.name))


class Secrets:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._shown_as: dict[str, str] = {}
        self._matcher: tuple[re.Pattern[str], dict[str, str]] | None = None
        self._keyed: tuple[Box | None, str] = (None, "")

    def add(self, text: str, shown_as: str = MASK) -> None:
        """A single character is not kept, as masking it would spoil other text. The call that sent it is masked."""
        with self._lock:
            for secret in set() if PLACEHOLDER.search(text) else {text, text.strip("\t\n")}:
                if len(secret.strip()) > 1 and self._shown_as.get(secret, MASK) == MASK:
                    self._shown_as[secret] = shown_as
            for oldest in list(self._shown_as)[:-_MOST_KEPT]:
                del self._shown_as[oldest]
            self._matcher = None

    def add_key(self, field: Node, character: str) -> None:
        """Keys pressed one after another in a field make one secret. A field that was read alone has no id."""
        last_place, before = self._keyed
        before = before if last_place == field.box else ""
        self._keyed = field.box, before + character
        with self._lock:
            self._shown_as.pop(before, None)
        if len(before) >= _SHORT:
            self.add(before + character)

    def end_keys(self) -> None:
        """After other input, keys in the same place begin another secret."""
        self._keyed = None, ""

    def add_from_arguments(self, args: object) -> None:
        """A step that never runs never meets its field, so only the field's name can say that it is a secret."""
        for step in _mappings_in(args):
            if any(is_secret_name(str(step.get(key, ""))) for key in _FIELD_ARGUMENTS) and "kind" not in step:
                for key in _TYPED_ARGUMENTS:
                    if isinstance(typed := step.get(key), str | int) and not _is_tick(typed):
                        self.add(str(typed))

    def discard(self, text: str) -> None:
        with self._lock:
            self._shown_as.pop(text, None)
            self._matcher = None

    def clear(self) -> None:
        with self._lock:
            self._shown_as, self._matcher, self._keyed = {}, None, (None, "")

    def __contains__(self, text: object) -> bool:
        return text in self._shown_as

    def occur_in(self, value: object) -> bool:
        return self.redact(value) != value

    def redact(self, value: _Value) -> _Value:
        """A copy with each secret masked, through mappings, sequences and dataclasses."""
        with self._lock:
            if not self._shown_as:
                return value
            self._matcher = self._matcher or _matcher(self._shown_as)
            return cast(_Value, _redacted(value, *self._matcher))

    def redact_error(self, error: TruehandError) -> TruehandError:
        error.message, error.data = self.redact(error.message), self.redact(error.data)
        error.args = (error.code, error.message, error.data)
        return error


def without_typed(args: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of a call that typed into a secret field, however short the text was."""
    typed = (key for key in (*_TYPED_ARGUMENTS, "key") if key in args and not PLACEHOLDER.search(str(args[key])))
    return dict(args) | dict.fromkeys(typed, MASK)


def _is_tick(value: object) -> bool:
    """`Show password` is set to true."""
    return str(value).casefold() in ("true", "false", "on", "off", "yes", "no")


def _mappings_in(value: object) -> Iterator[Mapping[str, Any]]:
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        with suppress(TruehandError):
            value = parse_json(value, "arguments")
    if isinstance(value, Mapping):
        yield value
        if isinstance(code := value.get("code"), str):
            yield from _calls_in(code)
        value = [item for key, item in value.items() if key not in _TYPED_ARGUMENTS]
    for item in value if isinstance(value, list) else ():
        yield from _mappings_in(item)


def _calls_in(code: str) -> Iterator[Mapping[str, Any]]:
    """The arguments of each call in a script that are literals or name one. It is parsed here and never run."""
    code = code[:SCRIPT_CHARACTERS]
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        # Which text was meant for which field cannot be told, so any text on a field's line may be its value.
        for line in code.splitlines():
            texts = (match[2] for match in _STRING.finditer(line))
            yield from ({"target": line, "text": text} for text in texts if not is_secret_name(text))
        return
    variables = {
        name.id: node.value.value
        for node in nodes
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)
        for name in node.targets
        if isinstance(name, ast.Name)
    }

    def known(argument: ast.expr) -> object:
        return argument.value if isinstance(argument, ast.Constant) else variables.get(getattr(argument, "id", ""))

    for call in nodes:
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name):
            positional = zip(_POSITIONAL.get(call.func.id, ()), map(known, call.args), strict=False)
            yield dict(positional) | {word.arg or "": known(word.value) for word in call.keywords}


def _matcher(shown_as: Mapping[str, str]) -> tuple[re.Pattern[str], dict[str, str]]:
    masks = {spelling: mask for secret, mask in shown_as.items() for spelling in _spellings(secret)}
    patterns = map(_pattern, sorted(masks, key=len, reverse=True))
    return re.compile("|".join([PLACEHOLDER.pattern, *patterns])), masks


def _spellings(secret: str) -> set[str]:
    """As a result quotes and shortens it, as JSON within JSON holds it, and as an address or a page does."""
    shortened = {quoted(secret, limit)[1:-1] for limit in (*_QUOTE_LIMITS, len(secret))}
    encoded = secret.encode(errors="replace")
    return {secret, *shortened, quote(encoded, safe=""), quote_plus(encoded), html.escape(secret), ascii(secret)[1:-1]}


def _pattern(spelling: str) -> str:
    """What could be part of an ordinary word or number is masked only where it stands alone."""
    text = re.escape(spelling)
    if len(spelling) <= _SHORT:
        return rf'\A{text}\Z|(?<="){text}(?=")'
    if len(spelling) < _WORD_LIKE and spelling.isascii() and (spelling.isalpha() or spelling.isdigit()):
        alike = r"\d" if spelling.isdigit() else "[A-Za-z]"
        return rf"(?:(?<!{alike})|(?<=\\[nt])){text}(?!{alike})"
    return text


def _redacted(value: Any, pattern: re.Pattern[str], masks: Mapping[str, str]) -> Any:
    def inner(item: Any) -> Any:
        return _redacted(item, pattern, masks)

    if isinstance(value, str):
        return pattern.sub(lambda match: masks.get(match[0], match[0]), value)
    if isinstance(value, dict):
        # Models send a PIN as a number.
        typed = {key: str(value[key]) for key in _TYPED_ARGUMENTS if str(value.get(key)) in masks and key in value}
        return {key: inner(item) for key, item in (value | typed).items()}
    if isinstance(value, list | tuple):
        items = map(inner, value)
        return type(value)(*items) if hasattr(value, "_fields") else type(value)(items)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        # An element's handle is never shown, and leads to its connection and back to itself.
        fields = (field.name for field in dataclasses.fields(value) if field.init and field.name != "handle")
        # By chance, a picture in base64 may spell a PIN.
        fields = (name for name in fields if not value.__dataclass_fields__[name].metadata.get("is_picture"))
        return dataclasses.replace(value, **{name: inner(getattr(value, name)) for name in fields})
    return value
