"""Finding a phrase in what the screen says, without finding it inside another word or number."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from truehand.nodes import Node
from truehand.vocabulary import WORD_CHARACTER, words

# A page's name and address are not text on the screen.
_WORDLESS_ROLES = frozenset({"document", "shape", "scrollbar"})
_LONGEST_RUN = 4
_TYPOGRAPHY = str.maketrans(dict(zip("‘’“”–—−\u00a0\u202f\r", "''\"\"---  \n", strict=True)) | {"…": "..."})
# 408 is in 408.00, but not in 408.5.
_NO_FRACTION = r"(?!{0}\d*[1-9])(?!\d)"


def as_typed(text: str) -> str:
    """Without what apps and systems do to a text by themselves: curled quotes, long dashes, line endings."""
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").translate(_TYPOGRAPHY)


def folded(text: str) -> str:
    return " ".join(as_typed(text).casefold().split())


def count(text: str, phrase: str) -> int:
    """`Saved` is not in `Unsaved`, nor 408 in 4080, 408.5 or -408."""
    return sum(1 for _ in lead_ins(text, phrase))


def lead_ins(text: str, phrase: str) -> Iterator[str]:
    """For each place where the text has the phrase, the words before it in its clause."""
    text, phrase = folded(text), folded(phrase)
    if not phrase or phrase not in text:
        return
    before = f"(?<!{WORD_CHARACTER})" if re.match(WORD_CHARACTER, phrase[0]) else ""
    after = f"(?!{WORD_CHARACTER})" if re.match(WORD_CHARACTER, phrase[-1]) else ""
    if phrase[0].isdigit():
        before += r"(?<!\d[.,])(?<!^-)(?<!\W-)"
    if phrase[-1].isdigit():
        after += r"(?![.,]\d{3})" + _NO_FRACTION.format("[.,]")
    for found in re.finditer(before + re.escape(phrase) + after, text):
        yield re.split(r"[.,;:!?] | - |[。，]", text[max(0, found.start() - 200) : found.start()])[-1]


def contains(text: str, part: str) -> bool:
    """As in a file, where case matters and a part of a word counts. `timeout=30` is still not in `timeout=300`."""
    text, part = as_typed(text), as_typed(part)
    before = r"(?<!\d)(?<!\d\.)(?<!\W-)" if part[0].isdigit() else ""
    after = _NO_FRACTION.format(r"\.") if part[-1].isdigit() else ""
    return part in text and re.search(before + re.escape(part) + after, text) is not None


def said(node: Node) -> str:
    return "" if node.role in _WORDLESS_ROLES else f"{node.name} {node.value or ''}".strip()


def showing(nodes: Iterable[Node], phrase: str, *, denied_too: bool = False) -> list[Node]:
    """The element at which each showing of the phrase starts. A sentence may run over lines, or around a link.

    `Published` does not show in `Not published`, unless `denied_too` is set or somebody typed that.
    """
    denial = re.compile(rf"{words('any.denial').pattern} ?$", re.IGNORECASE)

    def shows(run: list[Node]) -> bool:
        is_literal = denied_too or any("editable" in node.states for node in run)
        return any(is_literal or not denial.search(lead) for lead in lead_ins(" ".join(map(said, run)), phrase))

    worded = [node for node in nodes if said(node)]
    for span in range(1, _LONGEST_RUN + 1):
        runs = (worded[start : start + span] for start in range(len(worded) - span + 1))
        if found := [run[0] for run in runs if run[0].window == run[-1].window and shows(run)]:
            return found
    return []
