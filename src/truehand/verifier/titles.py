"""What a window's title says: the name of what it shows, its file, and whether that is saved."""

import re
from pathlib import PurePath

from truehand.desktop import phrases
from truehand.instructions.task import ABSOLUTE_PATH
from truehand.names import plain

_SEPARATOR = re.compile(r" [-–—|] ")
_UNSAVED = re.compile(r"^[*•●]|[*•●](?: [-–—] |$)|\[modified\]| [-–—] edited$", re.IGNORECASE)


def is_unsaved(title: str) -> bool:
    return _UNSAVED.search(title) is not None


def path_in(title: str) -> str | None:
    found = re.match(rf"[*•●]? ?({ABSOLUTE_PATH}.+?)[*•●]?(?: [-–—] [^/\\]*)?$", title)
    return found[1] if found else None


def shows(title: str, path: str) -> bool:
    """Whether it has the file's name. GIMP, for one, leaves the ending out, and puts the rest in brackets."""
    return bool(phrases.count(title, PurePath(path).name)) or f"[{PurePath(path).stem}]" in title


def names(title: str, name: str, *, or_stem: bool = False) -> bool:
    """`Reports` is named by `Reports - Files` and `/home/ada/Reports`, but not by `Reports 2019`."""
    parts = [part.strip("*•● ") for part in _SEPARATOR.split(title)]
    parts += [re.split(r"[/\\]", part)[-1] for part in parts]
    parts += [part.rpartition(".")[0] for part in parts if or_stem]
    return plain(name) in map(plain, filter(None, parts))
