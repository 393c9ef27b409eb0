"""Operating an element through accessibility, without the pointer. The tiers apply just the same."""

from collections.abc import Callable
from typing import Literal

from truehand.desktop import describe, pointer, targets, writing
from truehand.desktop.action import Step, perform
from truehand.desktop.outcome import Proof
from truehand.desktop.session import Session
from truehand.desktop.values import Outcome
from truehand.errors import TruehandError
from truehand.names import quoted
from truehand.nodes import TOGGLE_ROLES, Node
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


def invoke(session: Session, find: Callable[[], targets.Found], operation: Operation, value: str = "") -> Outcome:
    with session.holding_input():
        node = find().node
        if node.handle is not None:
            return perform(session, lambda: _step(session, find(), operation, value))
        if operation == "set-value":
            return writing.type_text(session, value, into=node.id, overwrite=True)
        if operation == "click" or (operation == "focus" and writing.is_field(node)):
            return pointer.click(session, pointer.at_target(session, node.id), pointer.Press())
        raise TruehandError("unavailable", f"{describe.name(node)} was seen only as pixels. Use smart_click on it.")


def _step(session: Session, found: targets.Found, operation: Operation, value: str) -> Step:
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


def _read_back(session: Session, found: targets.Found, operation: Operation, value: str) -> Callable[[], Proof] | None:
    node = found.node
    tests: dict[Operation, Callable[[Node], Proof]] = {
        "focus": lambda now: Proof("focused" in now.states),
        "expand": lambda now: Proof("expanded" in now.states),
        "collapse": lambda now: Proof("collapsed" in now.states),
    }
    if "password" not in node.states:
        tests["set-value"] = lambda now: Proof(
            _same(now.value or "", value), f"it reads {quoted(now.value or '', 200)}"
        )
    if node.role in TOGGLE_ROLES:
        wanted = node.role == "radio" or "checked" not in node.states
        tests["click"] = lambda now: Proof(("checked" in now.states) == wanted)
    if operation not in tests:
        return None

    def read_back() -> Proof:
        now = session.sight.current(node, found.scene)
        return tests[operation](now) if now else Proof(False)

    return read_back


def _same(shown: str, wanted: str) -> bool:
    """A slider set to 5 may read 5.0."""
    return shown == wanted or ("." in shown and shown.rstrip("0").rstrip(".") == wanted)
