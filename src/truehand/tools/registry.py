"""The one list of tools. MCP, REST, the command line and the agent all call through `call`."""

import difflib
import inspect
import logging
import time
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any, Literal, TypeVar

from truehand.desktop.events import Event
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.jsontext import check_depth
from truehand.safety import audit, consent
from truehand.settings import ToolSet
from truehand.tools import pictures, results, schemas
from truehand.tools.results import Result

Effect = Literal["reads", "arranges", "operates"]
"""`arranges` changes what shows; `operates` can do whatever the app can, destructive things too."""

Kind = Literal[
    "look", "picture", "wait", "click", "hover", "scroll", "drag", "key", "hold", "type", "open", "window",
    "sequence", "task", "other",
]  # fmt: skip
"""What a tool does, for code that must not know tools by name.

`look` and `picture` send, start and await nothing. `sequence` calls other tools, and `task` starts a run.
"""

_Function = TypeVar("_Function", bound=Callable[..., Result])
_log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Tool:
    function: Callable[..., Result]
    effect: Effect
    kind: Kind
    is_core: bool
    takes_monitor: bool

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def category(self) -> str:
        return self.function.__module__.rpartition(".")[2]

    @property
    def only_looks(self) -> bool:
        """Whether a dry run may call it."""
        return self.kind in ("look", "picture")

    @property
    def description(self) -> str:
        return " ".join((inspect.getdoc(self.function) or "").split())

    @cached_property
    def parameters(self) -> dict[str, Any]:
        return schemas.flat_schema(self._model)

    def validate(self, args: object) -> dict[str, Any]:
        check_depth(args, "arguments")
        return schemas.validate(self._model, self.parameters, args)

    @property
    def takes_picture(self) -> bool:
        return self.effect != "reads" and self.kind != "task"

    @property
    def _shared(self) -> dict[str, Any]:
        """The parameters that the registry handles, each with its type and default."""
        monitor = Annotated[int | None, schemas.doc("0 is the primary.")]
        shared = {"monitor": (monitor, None)} if self.takes_monitor else {}
        return shared | ({"picture": (pictures.When | None, None)} if self.takes_picture else {})

    @cached_property
    def _model(self) -> type[schemas.Arguments]:
        return schemas.model_of(self.function, shared=self._shared)


@dataclass(frozen=True, kw_only=True)
class Called(Event):
    """A tool has returned. The steps of a batch or a script are heard one by one, and then the whole."""

    name: str
    args: object
    result: Result


_tools: dict[str, Tool] = {}


def tool(
    effect: Effect, kind: Kind = "other", *, core: bool = False, monitor: bool = False
) -> Callable[[_Function], _Function]:
    """Register a function. Its module is its category, its docstring its description, its types its schema."""

    def register(function: _Function) -> _Function:
        _tools[function.__name__] = Tool(
            function=function, effect=effect, kind=kind, is_core=core, takes_monitor=monitor
        )
        return function

    return register


def offered(tool_set: ToolSet = "all") -> dict[str, Tool]:
    return {name: tool for name, tool in _tools.items() if tool.is_core or tool_set == "all"}


def definitions(tools: Iterable[Tool], format: Literal["raw", "openai", "anthropic"]) -> list[dict[str, Any]]:
    """The tools as a model's API takes them."""
    shaped = []
    for each in tools:
        named: dict[str, Any] = {"name": each.name, "description": each.description}
        function = named | {"parameters": each.parameters}
        shapes = {
            "raw": function | {"category": each.category},
            "openai": {"type": "function", "function": function},
            "anthropic": named | {"input_schema": each.parameters},
        }
        shaped.append(shapes[format])
    return shaped


def find(name: str, tool_set: ToolSet = "all") -> Tool:
    tools = offered(tool_set)
    if name not in tools:
        near = ", ".join(difflib.get_close_matches(name[:60], tools, cutoff=0.4)) or ", ".join(tools)
        raise TruehandError("not_found", f"There is no tool {name[:60]!r}. Try: {near}.")
    return tools[name]


def call(caller: Session, name: str, args: object) -> Result:
    """Run a tool. Every fault comes back as a result with a code, and no result holds a secret."""
    start, session, secrets = time.monotonic(), replace(caller, sent=[], acted=[]), caller.secrets
    session.trace(lambda: f"call: {name[:60]}")
    try:
        result = _run(session, name, args)
    except TruehandError as error:
        result = results.with_facts(results.of_error(secrets.redact_error(error)), session)
    except Exception as error:
        _log.error("%s failed\n%s", name, secrets.redact(traceback.format_exc()))
        fault = TruehandError("failed", f"{name} met an unexpected {type(error).__name__}: {error}")
        result = results.with_facts(results.of_error(fault), session)
    caller.sent.extend(session.sent)
    result = secrets.redact(result)
    verdict = result.code or (result.outcome.status if result.outcome else "ok")
    session.trace(lambda: f"result: {name[:60]}: {verdict}")
    try:
        logged = secrets.redact(args) if isinstance(args, dict) and result.code != "bad_arguments" else {}
        audit.record(session.client.origin, name, logged, verdict, time.monotonic() - start)
    except TruehandError as error:
        # What was done must still be told.
        _log.warning("%s", error)
    session.emit(Called(name=name, args=args, result=result))
    return result


def _run(session: Session, name: str, args: object) -> Result:
    check_depth(args, "arguments")
    session.secrets.add_from_arguments(args)
    chosen = find(name, session.settings.tools)
    values = chosen.validate(args)
    if not session.settings.accept:
        consent.require()
    session.checkpoint()
    if (monitor := values.pop("monitor", None)) is not None:
        session = replace(session, monitor=monitor)
    picture: pictures.When = values.pop("picture", None) or "auto"
    try:
        result = chosen.function(session, **values)
    except TruehandError as error:
        result = results.of_error(session.secrets.redact_error(session.machine.programs.explain(error)))
    result = results.with_facts(result, session)
    return (
        pictures.attach(session, result, picture, is_sequence=chosen.kind == "sequence")
        if chosen.takes_picture
        else result
    )
