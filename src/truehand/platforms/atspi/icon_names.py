"""A name for an icon that has neither a label nor a title: what its file, its class or its link is called."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

THEMED = "-symbolic"
"""GTK names an image after its icon in the theme."""
_ICON_CLASS = re.compile(r"(?:^|\s)(?:fa|bi|mdi|glyphicon|lucide|codicon|(?:[\w-]+[-_])?icon)[-_]+([a-z][\w-]*)")
_STYLES = frozenset({"solid", "regular", "light", "brands", "fw", "xs", "sm", "lg", "xl", "only", "button", "btn"})
_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_HASH = re.compile(r"\b(?=[a-z]*\d)[\da-f]{6,}\b", re.IGNORECASE)
_FILLER = frozenset({"icon", "icons", "ic", "img", "image", "btn", "px", "dp", "svg", "png"})
_MOST_WORDS = 4


def from_attributes(attributes: Mapping[str, str]) -> str:
    """`trash can` for `src="img/trash-can_24px.png"` or for `class="fa fa-trash-can"`. Empty if nothing tells."""
    classes = [name for name in _ICON_CLASS.findall(attributes.get("class", "")) if name not in _STYLES]
    return from_address(attributes.get("src", "")) or next(filter(None, map(_words, classes)), "")


def from_theme(name: str) -> str:
    return _words(name.removesuffix(THEMED)) if name.endswith(THEMED) else ""


def is_placeholder(attributes: Mapping[str, str]) -> bool:
    """Whether an image's name is only Chromium's offer to have it described."""
    return "roledescription" in attributes and "explicit-name" not in attributes


def from_address(address: str) -> str:
    try:
        parts = urlsplit(address)
    except ValueError:
        return ""
    return _words(PurePosixPath(unquote(parts.path)).stem) if parts.scheme in ("", "http", "https", "file") else ""


def _words(identifier: str) -> str:
    words = [word.lower() for word in _WORD.findall(_HASH.sub(" ", identifier.replace("_", " ")))]
    words = [word for word in words if word not in _FILLER]
    return " ".join(words) if len(words) <= _MOST_WORDS else ""
