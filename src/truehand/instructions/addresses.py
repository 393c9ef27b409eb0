"""Telling a web address from an app's or a file's name."""

import re

_ADDRESS = re.compile(
    r"(?:https?|file)://\S+|about:blank"
    r"|(?:localhost|\d{1,3}(?:\.\d{1,3}){3}|(?:[\w-]+\.)+(?P<ending>[a-z]{2,24}))(?::\d+)?(?:[/?#]\S*)?",
    re.IGNORECASE,
)
_FILE_ENDINGS = re.compile(
    "txt|md|py|js|json|csv|pdf|docx?|od[ts]|xlsx?|pptx?|png|jpe?g|gif|svg|zip|log|html|xml|toml|ya?ml|ini|conf|sh|exe"
    "|mp4|desktop",
    re.IGNORECASE,
)


def is_address(text: str) -> bool:
    match = _ADDRESS.fullmatch(text)
    return match is not None and not _FILE_ENDINGS.fullmatch(match["ending"] or "")
