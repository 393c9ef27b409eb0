"""Finding a phrase in what the screen says, without finding it inside another word or number."""

import re
from collections.abc import Iterable

from truehand.nodes import Node

# A page's name and address are not text on the screen.
_WORDLESS_ROLES = frozenset({"document", "shape", "scrollbar"})
_LONGEST_RUN = 4


def folded(text: str) -> str:
    return " ".join(text.casefold().replace("…", "...").replace("’", "'").replace("−", "-").split())


def count(text: str, phrase: str) -> int:
    """`Saved` is not in `Unsaved`, nor 408 in 4080, 408.5 or -408."""
    phrase = folded(phrase)
    if not phrase:
        return 0
    before = r"(?<![a-z0-9])" if re.match("[a-z0-9]", phrase[0]) else ""
    after = r"(?![a-z0-9])" if re.match("[a-z0-9]", phrase[-1]) else ""
    if phrase[0].isdigit():
        before += r"(?<!\d[.,])(?<!^-)(?<!\W-)"
    if phrase[-1].isdigit():
        after += r"(?![.,]\d)"
    return len(re.findall(before + re.escape(phrase) + after, folded(text)))


def said(node: Node) -> str:
    return "" if node.role in _WORDLESS_ROLES else f"{node.name} {node.value or ''}".strip()


def showing(nodes: Iterable[Node], phrase: str) -> list[Node]:
    """The element at which each showing of the phrase starts. A sentence may run over lines, or around a link."""
    worded = [node for node in nodes if said(node)]
    for span in range(1, _LONGEST_RUN + 1):
        runs = (worded[start : start + span] for start in range(len(worded) - span + 1))
        found = [run[0] for run in runs if run[0].window == run[-1].window and count(" ".join(map(said, run)), phrase)]
        if found:
            return found
    return []
