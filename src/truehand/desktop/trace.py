"""`--debug`: why a target was chosen and an outcome given.

Typed text and the values of fields are never traced, since one may prove to be a password only later.
"""

import logging
from collections.abc import Sequence

from truehand.desktop.events import Acted, Event, Sending
from truehand.names import quoted
from truehand.nodes import Node

log = logging.getLogger("truehand.debug")


def enable() -> None:
    """To stderr, as stdout may carry MCP."""
    if not log.handlers:
        handler = logging.StreamHandler()
        handler.setFormatter(logging.Formatter("%(asctime)s.%(msecs)03d %(message)s", "%H:%M:%S"))
        log.addHandler(handler)
    log.setLevel(logging.DEBUG)
    log.propagate = False


def is_on() -> bool:
    return log.isEnabledFor(logging.DEBUG)


def nodes(listed: Sequence[Node], most: int = 5) -> str:
    shown = [f"{node.id} {node.role} {quoted(node.name, 40)} by {node.source}" for node in listed[:most]]
    return ", ".join(shown + ([f"and {len(listed) - most} more"] if len(listed) > most else [])) or "nothing"


def line_for(event: Event) -> str:
    match event:
        case Sending(intent=intent):
            text = f" of {len(intent.text)} characters" if intent.text and not event.is_secret else ""
            place = f" at {tuple(event.point)}" if event.point else ""
            app = f" in {event.window.app}" if event.window else ""
            return f"input: {intent.verb}{text}{place}{app}, reaching {nodes(intent.controls)}"
        case Acted(changes=changes, proof=proof):
            read_back = "there is none" if proof is None else "it holds" if proof.holds else "it does not hold"
            return (
                f"outcome: {event.outcome.status}. Read-back: {read_back}. Windows: {len(changes.opened)} opened, "
                f"{len(changes.closed)} closed. Elements: {len(changes.appeared)} appeared, {len(changes.went)} went, "
                f"{len(changes.altered)} altered, {len(changes.moved)} moved"
            )
    return ""
