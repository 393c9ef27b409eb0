"""The step that operates an element through accessibility, without the pointer. The tiers apply just the same."""

from typing import Literal

from truehand.desktop import describe, read_back, targets
from truehand.desktop.action import Step
from truehand.desktop.session import Session
from truehand.nodes import Node, State
from truehand.safety.intent import Intent, Verb

Operation = Literal["click", "set-value", "focus", "expand", "collapse"]

_VERBS: dict[Operation, tuple[Verb, str]] = {
    "click": ("click", "invoked"),
    "set-value": ("type", "set the value of"),
    "focus": ("move", "focused"),
    # Some toolkits expand by running the default action.
    "expand": ("click", "expanded"),
    "collapse": ("click", "collapsed"),
}
_STATES: dict[Operation, State] = {"focus": "focused", "expand": "expanded", "collapse": "collapsed"}


def operation_step(session: Session, found: targets.Found, operation: Operation, value: str) -> Step:
    targets.require_operable(session, found)
    node, window, scene = found
    verb, did = _VERBS[operation]
    around = tuple(scene.nodes_in(window))
    return Step(
        intent=Intent(verb=verb, windows=(window,), controls=(node,), around=around, text=value),
        scene=scene,
        did=f"{did} {node.id} {describe.name(node)}",
        send=lambda: session.platform.accessibility.perform(node, operation, value),
        window=window,
        node=node,
        read_back=_read_back(session, found, operation, value),
    )


def _read_back(session: Session, found: targets.Found, operation: Operation, value: str) -> read_back.Check | None:
    def current(node: Node) -> Node | None:
        return session.sight.current(node, found.scene)

    def text_in(node: Node) -> str | None:
        now = current(node)
        return None if now is None or "password" in now.states else now.value or ""

    if operation == "click":
        return read_back.of_click(found.node, current)
    if operation == "set-value":
        return read_back.of_text(found.node, text_in, value, replaces=True)
    return read_back.of_state(found.node, current, _STATES[operation], True)
