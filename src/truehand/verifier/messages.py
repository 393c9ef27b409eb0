"""What apps say, and what a message's wording tells. A document's words and a file's name are no messages."""

import re
from collections.abc import Collection, Iterator

from truehand.desktop import phrases
from truehand.nodes import CONTROL_ROLES, FIELD_ROLES, Node
from truehand.sight.scene import CONTAINER_ROLES, Scene
from truehand.verifier.evidence import Message
from truehand.vocabulary import words

_LONGEST_MESSAGE = 300
_CONTENT_ROLES = CONTROL_ROLES | CONTAINER_ROLES | {"cell", "row", "code", "shape", "img", "scrollbar", "rowheader"}


def messages_in(scene: Scene, red: Collection[str] = ()) -> Iterator[tuple[Message, Node]]:
    """Each with the element that it is, or begins with."""
    for window in scene.windows:
        nodes = scene.nodes_in(window)
        fields = [node.box for node in nodes if node.role in FIELD_ROLES or "editable" in node.states]
        texts = [
            node
            for node in nodes
            if node.role not in _CONTENT_ROLES
            and 0 < len(node.name) <= _LONGEST_MESSAGE
            and node.table is None
            and not node.is_paragraph
            and not any(box.encloses(node.box) for box in fields)
        ]
        # An error dialog's icon or title says so even where its words do not.
        names = [window.title, *(node.name for node in nodes if node.role in ("img", "alert"))]
        if window.kind == "dialog" and nodes and any(re.search(r"\berror$", name, re.IGNORECASE) for name in names):
            yield Message(" ".join(node.name for node in texts) or window.title, window.id, "error dialog"), nodes[0]
            continue
        # Toolkits call any dialog with a message an alert. Such a one is judged as a dialog.
        for alert in (node for node in nodes if node.role == "alert" and window.kind != "dialog"):
            inside = [node for node in texts if alert.box.contains(node.box.center)]
            texts = [node for node in texts if node not in inside]
            if text := " ".join(node.name for node in inside) or alert.name:
                yield Message(text, window.id, "alert"), alert
        yield from ((Message(node.name, window.id, "red text" if node.id in red else "text"), node) for node in texts)


def tells_of_failure(text: str) -> bool:
    """Not `Failed: 0`, `no errors`, `error.log`, or `If you cannot find our email`."""
    negation, failure = words("any.negation").pattern, words("message.failure").pattern
    denied = rf"{words('any.denial').pattern} {words('message.attempts').pattern}"
    pattern = rf"(?<![./-])(?:{failure}|{denied})(?![\w-]*\.\w)(?!(?: \w+)?:? ?(?:0|none)\b(?![.,]\d))"
    for sentence in re.split(r"(?<=[.!?]) ", phrases.folded(text)):
        for found in re.finditer(pattern, sentence):
            lead = sentence[: found.start()]
            if not words("any.supposing").begin(sentence) and not re.search(rf"(?:{negation}|\b0) (?:\w+ )?$", lead):
                return True
    return False


def tells_of_success(text: str) -> bool:
    return words("message.success").occur_in(text) and not words("any.denial").occur_in(text)


def is_error_page(text: str) -> bool:
    return (
        words("message.error_page").occur_in(text) or re.fullmatch(r"(?:error )?[45]\d\d|error", text, re.I) is not None
    )


def is_busy(text: str) -> bool:
    """`Saving...`. Without its dots, `Processing` may be the state of an order."""
    has_dots = phrases.as_typed(text).rstrip().endswith("...")
    return (has_dots and words("message.busy").occur_in(text)) or words("message.wait").occur_in(text)
