"""Error messages that the run brought up. A document's words, a file's name and an old message are none."""

import re
from collections import Counter

from truehand.desktop import phrases, writing
from truehand.instructions.task import parse
from truehand.nodes import CONTROL_ROLES, Node
from truehand.verifier.evidence import Evidence

_COMPLAINT = re.compile(
    r"(?<!\bno )(?<!\b0 )(?<!without )(?<![\w./-])(?:"
    r"error(?:$|[:!]|\.(?!\w)| \d| (?:occurred|while|when|\w+ing)\b)|an? (?:\w+ )?error\b|failed\b|failure\b"
    r"|(?:can ?not|can't|could not|couldn't|unable to|was not|wasn't|not) (?:be )?"
    r"(?:sav|sen[dt]|open|f[io]u?nd|load|connect|creat|writ|read|deliver|reach|complet|delet|renam|mov|cop|access|allow)"
    r"|invalid\b|not (?:a )?valid|incorrect\b|wrong (?:user|password|e-?mail|code)|went wrong|denied\b|no such file"
    r"|is (?:required|missing)|already exists|try again|timed out|read-only file|no space left|please fill"
    r")(?![\w-]*\.\w)"
)
# A page that has just been opened may be about errors. Only these say that it is one.
_ERROR_PAGE = re.compile(
    r"^(?:error )?[45]\d\d\b(?:$|\W+(?:not|bad|forbidden|unauth|internal|service|gateway|error))|^(?:page )?not found"
    r"|^error(?: response)?$|site can't be reached|page isn't working|unable to connect|server (?:not found|error)"
    r"|\berr_[a-z_]+$|connection is not private|went wrong|^(?:invalid|incorrect|wrong) (?:user|password|e-?mail|cred)"
)
_LONGEST_MESSAGE = 300
_CONTENT_ROLES = CONTROL_ROLES | {"cell", "row", "code", "document", "shape", "canvas"}


def new_errors(evidence: Evidence) -> list[str]:
    before, after = evidence.before, evidence.after
    old = Counter(node.name for node in before.nodes)
    wanted = _asked_for(evidence)
    found = []
    for node in after.scene.nodes:
        old[node.name] -= 1
        if old[node.name] >= 0 or not _could_be_a_message(node, evidence):
            continue
        text = phrases.folded(node.name)
        is_new_page = after.url is not None and _page(after.url) != _page(before.url or "") and node.role != "alert"
        complaint = (_ERROR_PAGE if is_new_page and not _in_dialog(node, evidence) else _COMPLAINT).search(text)
        if complaint and not any(phrases.count(text, phrase) for phrase in wanted):
            found += [] if phrases.count(evidence.task, text) else [node.name]
    # An error dialog's icon or title says so even where its words do not.
    for window in evidence.opened:
        nodes = after.scene.nodes_in(window)
        names = [window.title, *(node.name for node in nodes if node.role in ("img", "alert"))]
        if window.kind == "dialog" and not found and any(re.search(r"\berror$", name, re.I) for name in names):
            message = " ".join(node.name for node in nodes if node.role == "text") or window.title
            found += [] if any(phrases.count(message, phrase) for phrase in wanted) else [message]
    return found


def _asked_for(evidence: Evidence) -> list[str]:
    """Complaints that were to be typed, or waited for. To expect `Saved` is not to ask for `Not saved`."""
    texts = [check.value for check in evidence.expect if check.kind == "text_visible"]
    texts += parse(evidence.task).values
    return [text for text in texts if _COMPLAINT.search(phrases.folded(text))]


def _could_be_a_message(node: Node, evidence: Evidence) -> bool:
    if node.role in _CONTENT_ROLES or node.role == "img" or len(node.name) > _LONGEST_MESSAGE:
        return False
    fields = (other for other in evidence.after.scene.nodes if other.window == node.window and writing.is_field(other))
    return evidence.was_in_view(node) and not any(field.box.encloses(node.box) for field in fields)


def _in_dialog(node: Node, evidence: Evidence) -> bool:
    window = evidence.after.scene.window(node.window)
    return window is not None and window.kind == "dialog"


def _page(url: str) -> str:
    """A form that comes back with a complaint often changes only the query."""
    return re.split(r"[?#]", url)[0]
