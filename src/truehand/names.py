"""How the names of controls are compared and quoted."""

import json
import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import TypeVar

_Item = TypeVar("_Item")
_DECORATION = re.compile(r"\s*\([&_]?[a-z]\)(?=[.…]*$)|[\s.:*!]+$")
_PUNCTUATION = str.maketrans(
    {**dict.fromkeys("‐‑‒–—―−", "-"), **dict.fromkeys('"‘’‚‛“”„‟ʼ「」『』', "'"), **dict.fromkeys("…⋯", "...")}
)
_UNSEEN = re.compile(r"[\x7f-\x9f\u2028-\u202e]")
_JSON = json.JSONEncoder(ensure_ascii=False)
# Only a pair is a quotation. Alone, they are the arrows of a pager.
_GUILLEMETS = re.compile(r"[«‹]\s?(\w[^«»‹›]*?)\s?[»›]|»(\w[^«»]*)«")


def plain(name: str) -> str:
    """`Save As…`, `save as` and `Save  As(A)...` are one name."""
    folded = plain_punctuation(unicodedata.normalize("NFKC", name).casefold())
    if not folded.isascii():
        folded = "".join(c for c in folded if unicodedata.category(c) != "Cf")
    folded = " ".join(folded.split())
    return _DECORATION.sub("", folded) or folded


def plain_punctuation(text: str) -> str:
    """Every kind of dash as `-`, of quotation mark as `'`, and of ellipsis as `...`."""
    return _GUILLEMETS.sub(lambda pair: f"'{pair[1] or pair[2]}'", text).translate(_PUNCTUATION).replace(" -- ", " - ")


def first_of(items: Sequence[_Item], most: int, show: Callable[[_Item], str] = str, separator: str = ", ") -> str:
    """`a, b and 3 more`."""
    return separator.join(map(show, items[:most])) + f" and {len(items) - most} more" * (len(items) > most)


def quoted(text: str, limit: int = 120) -> str:
    """Screen text on one line between quotes, so that it cannot pass for anything that Truehand says."""
    if len(text) > limit:
        text = f"{text[: limit * 2 // 3]}…{text[-(limit // 3) :]}"
    return _UNSEEN.sub(lambda c: f"\\u{ord(c[0]):04x}", _JSON.encode(text))
