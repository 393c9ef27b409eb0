"""Noticing a message box that makes it useless to go on waiting."""

import re

from truehand.desktop import describe
from truehand.desktop.session import Session
from truehand.names import plain, quoted
from truehand.sight import quirks, stack
from truehand.vocabulary import words

_MESSAGE_ROLES = frozenset(
    {"text", "heading", "img", "shape", "button", "link", "checkbox", "dialog", "alert", "group"}
)
_GIVES_UP = re.compile(r"cancel|stop|abort|abbrechen|annuler|cancelar|отмена|取消|キャンセル")


def complaint(session: Session, awaited: str) -> str | None:
    """What a dialog in front says, if it tells of a failure or can only be acknowledged. None if it is about `awaited`.

    One that shows progress or asks for input is part of the work.
    """
    window = stack.active(session.sight.windows())
    if window is None or not (window.kind == "dialog" or quirks.is_browser(window)):
        return None
    nodes = session.sight.look(stack.front).nodes_in(window)
    title = describe.title(window)
    if window.kind != "dialog":
        frame = next((node for node in nodes if node.role == "dialog"), None)
        nodes = [node for node in nodes if frame and frame.box.encloses(node.box) and node.role != "document"]
        title = "dialog"
    message = " ".join(dict.fromkeys(node.name for node in nodes if node.role in ("text", "heading", "alert")))
    all_said = " ".join([window.title * (window.kind == "dialog"), *(node.name for node in nodes)])
    if not message or {node.role for node in nodes} - _MESSAGE_ROLES or plain(awaited) in plain(all_said):
        return None
    buttons = [plain(node.name) for node in nodes if node.role == "button"]
    is_notice = (
        len(buttons) == 1 and not _GIVES_UP.fullmatch(buttons[0]) and not words("message.busy").occur_in(message)
    )
    return (
        f"The {title} says {quoted(message, 400)}" if is_notice or words("message.failure").occur_in(all_said) else None
    )
