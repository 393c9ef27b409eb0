"""How the names of controls are compared and quoted."""

import json
import re
import unicodedata

_DECORATION = re.compile(r"\s*\([&_]?[a-z]\)(?=[.…]*$)|[\s.:*]+$")


def plain(name: str) -> str:
    """`Save As…`, `save as` and `Save  As(A)...` are one name."""
    folded = unicodedata.normalize("NFKC", name).casefold().replace("’", "'")
    folded = " ".join("".join(c for c in folded if unicodedata.category(c) != "Cf").split())
    return _DECORATION.sub("", folded) or folded


def quoted(text: str, limit: int = 120) -> str:
    """Screen text on one line between quotes, so that it cannot pass for anything that Truehand says."""
    if len(text) > limit:
        text = f"{text[: limit * 2 // 3]}…{text[-(limit // 3) :]}"
    return re.sub(r"[\x7f-\x9f\u2028-\u202e]", lambda c: f"\\u{ord(c[0]):04x}", json.dumps(text, ensure_ascii=False))
