"""Whether a text is what typing and replacing should have made of it: nothing lost, nothing doubled, nothing stray."""

import re
from collections import Counter
from collections.abc import Sequence

from truehand.desktop import phrases
from truehand.instructions import kinds
from truehand.names import quoted
from truehand.verifier.assertions.base import Assessment

Edit = kinds.Type | kinds.Replace


def compare(now: str, starts: Sequence[str], edits: Sequence[Edit], *, is_exact: bool) -> Assessment:
    """`starts` are what the text may have been at first: none, if that is unknown.

    `is_exact` says that nothing but `edits` was to change it. The detail goes on a sentence, and quotes no typed text.
    """
    # Editors differ in whether a search minds case. With a capital in what is sought, it must.
    minds_case = any(isinstance(edit, kinds.Replace) and edit.minds_case for edit in edits)
    origins: Sequence[str | None] = starts or [None]
    ways = (0,) if minds_case else (0, re.I)
    tries = [_compare(now, start, edits, flags, is_exact) for start in origins for flags in ways]
    return next((found for found in tries if found.standing == "proven"), tries[0])


def _compare(now: str, start: str | None, edits: Sequence[Edit], flags: int, is_exact: bool) -> Assessment:
    kept = start
    pieces: list[str] = []
    for position, edit in enumerate(edits):
        if isinstance(edit, kinds.Type):
            kept, pieces = ("", [edit.text]) if edit.replace else (kept, [*pieces, edit.text])
            continue
        pattern, new = re.compile(re.escape(edit.old), flags), edit.new.replace("\\", r"\\")
        if kept is not None and not pattern.search(kept + "".join(pieces)):
            return Assessment("doubtful", f"held no {quoted(edit.old)} to replace")
        if part := _in_other_words(edit.old, (kept or "") + "".join(pieces), flags):
            return Assessment("doubtful", f"held {quoted(edit.old)} both as a word and within {quoted(part)}")
        kept, pieces = kept and pattern.sub(new, kept), [pattern.sub(new, piece) for piece in pieces]
        if position == len(edits) - 1 and now.count(edit.old) > now.count(edit.new) * edit.new.count(edit.old):
            return Assessment("broken", f"still holds {quoted(edit.old)}")
        if kept is None and edit.new not in now:
            return Assessment("doubtful", f"does not hold {quoted(edit.new)}")

    typed, text = _tidy("".join(pieces)), _tidy(now)
    wanted = [typed] if is_exact else [_tidy(piece) for piece in pieces]
    if not all(piece in text for piece in wanted):
        # An Enter between two texts may have sent the first away.
        is_last_there = "\n" in pieces[:-1] and _tidy(pieces[-1]) in text
        return Assessment("doubtful" if is_last_there else "broken", "does not hold the text")
    if kept is not None and is_exact:
        return _balance(text, _tidy(kept), typed)
    if kept and any(piece and text.count(piece) <= _tidy(kept).count(piece) and text != piece for piece in wanted):
        return Assessment("doubtful", "held that text before")
    return Assessment("proven", "holds the text")


def _in_other_words(old: str, text: str, flags: int) -> str:
    """Replacing `Ann` also spoils `Annual`, and `15` `2015`. Where it is never a word by itself, a part was meant."""
    around = r"\d*" if old.isdigit() else "[A-Za-z]*"
    words = re.findall(around + re.escape(old) + around, text, flags) if old.isascii() and old.isalnum() else []
    longer = [word for word in words if len(word) > len(old) and word[len(old) :] != "s"]
    return longer[0] if longer and any(len(word) == len(old) for word in words) else ""


def _balance(text: str, kept: str, typed: str) -> Assessment:
    """The caret may have been anywhere, so the characters are counted rather than placed."""
    found, due = Counter("".join(text.split())), Counter("".join((kept + typed).split()))
    if found == due and " " in typed and re.search(rf"[A-Za-z]{re.escape(typed)}[A-Za-z]", text):
        return Assessment("doubtful", "holds the text in the middle of a word")
    if found == due and (typed or text.split() == kept.split()):
        return Assessment("proven", "holds the text")
    if typed and text == kept:
        return Assessment("broken", "holds only what it held before")
    if not kept and not typed:
        return Assessment("broken", "is not empty")
    return Assessment("doubtful", "has lost some of its text" if due - found else "holds more than was to be typed")


def _tidy(text: str) -> str:
    """Editors indent, curl quotes, and end a file with a newline."""
    return "\n".join(" ".join(line.split()) for line in phrases.as_typed(text).strip().splitlines())
