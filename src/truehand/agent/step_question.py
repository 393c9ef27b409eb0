"""Puts the next step to a person who goes step by step: in their words, and with the place marked."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from truehand.desktop import targets
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.geometry import Box
from truehand.names import quoted
from truehand.sight import matching

# Words of a tool's name that tell how it works, not what it does.
_MEANS = ("smart", "mouse", "cdp", "key")
_LOCATING = ("target", "x", "y", "processId")
_POINT_MARGIN = 16


def describe(session: Session, tool: str, args: Mapping[str, Any]) -> tuple[str, Box | None]:
    """The question, and the box of what the step aims at. `args` has its secrets masked."""
    verb = " ".join(word for word in tool.split("_") if word not in _MEANS)
    place, box = _place(session, args)
    given = {name: value for name, value in args.items() if name not in _LOCATING and value not in (None, False, "")}
    subject = next((name for name in ("text", "key", "value", "name", "url") if name in given), None)
    words = [verb, quoted(str(given.pop(subject)), 200), place and f"in {place}"] if subject else [verb, place]
    details = ", ".join(name if value is True else f"{name} {quoted(str(value), 80)}" for name, value in given.items())
    return f"Next step: {' '.join(filter(None, words))}{f' ({details})' if details else ''}.", box


def _place(session: Session, args: Mapping[str, Any]) -> tuple[str, Box | None]:
    target = args.get("target")
    with suppress(TruehandError, TypeError):
        if isinstance(target, str):
            # Only a menu's title shows before it is opened.
            first, *rest = matching.menu_path(target)
            node, _, _ = targets.find(session, first, timeout=0)
            named = f"the {node.role} {quoted(node.name)}" if node.name else f"the marked {node.role}"
            return quoted(target) if rest else named, node.box
        if "x" in args and "y" in args:
            return "the marked spot", Box(*session.viewport().to_desktop(args["x"], args["y"]), 1, 1).grown(
                _POINT_MARGIN
            )
    return quoted(str(target)) if target else "", None
