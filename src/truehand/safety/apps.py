"""Apps that take no input: those in `deny_apps`, and Truehand's own pages and prompts."""

from collections.abc import Collection, Iterable

from truehand.platforms.base import App, Window

DASHBOARD_TITLE = "Truehand Dashboard"
PROMPT_TITLE = "Truehand Approval"


def is_denied(subject: Window | App, deny_apps: Collection[str]) -> bool:
    names = (subject.app, subject.app_id) if isinstance(subject, Window) else (subject.name, *subject.command[:1])
    return not _spellings(names).isdisjoint(name.casefold().removesuffix(".exe") for name in deny_apps)


def is_ours(title: str) -> bool:
    return DASHBOARD_TITLE in title or PROMPT_TITLE in title


def _spellings(names: Iterable[str]) -> set[str]:
    """`org.keepassxc.KeePassXC` and `/usr/bin/keepassxc` are both `keepassxc`."""
    bare = {name.casefold().replace("\\", "/").rsplit("/", 1)[-1].removesuffix(".exe") for name in names if name}
    return bare | {name.rsplit(".", 1)[-1] for name in bare}
