"""The flags that commands share, declared once."""

import functools
import inspect
import sys
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from truehand.cli.output import say
from truehand.errors import TruehandError

if TYPE_CHECKING:
    from truehand.settings import Settings

Group = Literal["Server", "Desktop", "Model", "Limits"]

_FLAGS: dict[Group, dict[str, tuple[Any, str, str | None]]] = {
    "Server": {
        "port": (int, "The server's port (3847).", "PORT"),
        "tools": (Literal["all", "core"], "Offer all tools, or only the core ones.", None),
        "call_seconds": (float, "Answer an MCP call within this long (52), for a client that waits longer.", "S"),
    },
    "Desktop": {
        "accept": (bool, "Agree, once, that Truehand may operate this desktop.", None),
        "virtual": (bool, "Use a private desktop (Linux). Its apps still have your files.", None),
        "sandbox": (bool, "Use a private desktop whose apps see none of your files (Linux).", None),
        "share": (list[str], "Let the sandbox read and write this folder. Repeatable.", "FOLDER"),
        "no_network": (bool, "Leave the sandbox's apps no network.", None),
        "sandbox_home": (str, "Keep the sandbox's home under this name, so that sign-ins last.", "NAME"),
        "size": (str, "The virtual desktop's size (1280x800).", "WxH"),
        "approve": (Literal["ask", "allow", "deny"], "For actions that send, delete or pay (ask).", None),
        "debug": (bool, "Trace on stderr why each target was chosen and each outcome given.", None),
        "allow": (list[str], "Approve this one control. Repeatable.", "NAME"),
    },
    "Model": {
        "provider": (str, "Such as anthropic, openai, gemini or ollama. Default: by the keys that are set.", "NAME"),
        "model": (str, "The model.", "ID"),
        "text_model": (str, "The model that reads the element list.", "ID"),
        "vision_model": (str, "The model that reads screenshots.", "ID"),
        "api_key": (str, "The provider's key. Its environment variable is safer.", "KEY"),
        "base_url": (str, "The provider's address; alone, an OpenAI-compatible one.", "URL"),
        "pipeline": (Literal["cascade", "vision", "choice"], "Which deciders drive a task (cascade).", None),
        "verify": (Literal["checks", "model"], "With checks, only code can verify a task (model).", None),
        "v2": (bool, "The same as --pipeline vision.", None),
        "pointer": (Literal["auto", "grid"], "With grid, a model points by naming cells.", None),
    },
    "Limits": {
        "max_steps": (int, "End a task after this many steps (200).", "N"),
        "max_seconds": (float, "End a task after this long (1800).", "S"),
        "max_cost": (float, "End a task past this cost.", "USD"),
        "keep_tabs": (bool, "Leave open the tabs that a choice run opened.", None),
    },
}


def with_settings(
    *shown: Group, first: Callable[[], None] | None = None
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command every shared flag, and pass it the settings in force as its first argument.

    Only the groups named show in its help, so one line of flags can serve all commands. `first` is the part of
    the command that must happen even if the settings are faulty. The rest is then tried without `config.toml`.
    """

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        _, *own = inspect.signature(command).parameters.values()
        shared = _parameters(shown, taken={parameter.name for parameter in own})

        @functools.wraps(command)
        def with_flags(**values: Any) -> None:
            if first:
                first()
            from truehand import settings

            flags = {parameter.name: values.pop(parameter.name) for parameter in shared}
            if flags.pop("v2"):
                flags["pipeline"] = "vision"
            try:
                chosen = settings.load(**flags)
            except TruehandError as error:
                if not first:
                    raise
                say(f"Warning: {error}", style="yellow", err=True)
                chosen = settings.for_reaching_server(flags.get("port"))
            command(chosen, **values)

        parameters = [*own, *shared]
        with_flags.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_flags.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return with_flags

    return decorate


def consenting(settings: "Settings", *, required: bool = True) -> "Settings":
    """Record `--accept`, or ask at a terminal. From here on the stored consent decides, so that it can be revoked."""
    from truehand.safety import consent

    if settings.accept:
        consent.give()
    elif required and not consent.is_given():
        if sys.stdin.isatty() and sys.stderr.isatty() and typer.confirm(f"{consent.NOTICE}\nDo you agree?", err=True):
            consent.give()
        consent.require()
    return settings.model_copy(update={"accept": False})


def _parameters(shown: Collection[Group], taken: Collection[str]) -> list[inspect.Parameter]:
    parameters = []
    for group, flags in _FLAGS.items():
        for name, (kind, text, metavar) in flags.items():
            spelling = f"--{name.replace('_', '-')}"
            option = typer.Option(
                spelling, help=text, metavar=metavar, rich_help_panel=group, hidden=group not in shown
            )
            if name not in taken:
                annotation = Annotated[kind | None, option]  # type: ignore[valid-type]
                parameters.append(
                    inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
                )
    return parameters
