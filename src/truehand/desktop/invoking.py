"""Operating an element without the pointer, where its app allows that."""

from collections.abc import Callable

from truehand.desktop import describe, pointer, targets, writing
from truehand.desktop.action import perform
from truehand.desktop.operations import Operation, operation_step
from truehand.desktop.session import Session
from truehand.desktop.values import Outcome
from truehand.errors import TruehandError
from truehand.safety.secrets import PLACEHOLDER

__all__ = ["Operation", "invoke"]


def invoke(session: Session, find: Callable[[], targets.Found], operation: Operation, value: str = "") -> Outcome:
    """An element that was seen only as pixels has no accessibility, so the pointer and keys stand in where they can."""
    with session.holding_input():
        node = find().node
        # A named secret is filled in only as it is typed.
        if node.handle is not None and not (operation == "set-value" and PLACEHOLDER.search(value)):
            return perform(session, lambda: operation_step(session, find(), operation, value))
        if operation == "set-value":
            return writing.type_text(session, value, into=node.id, overwrite=True)
        if operation == "click" or (operation == "focus" and writing.is_field(node)):
            return pointer.click(session, pointer.at_target(session, node.id), pointer.Press())
        raise TruehandError("unavailable", f"{describe.name(node)} was seen only as pixels. Use smart_click on it.")
