"""All that a task gives a run to type and to open. Nothing on the screen can add to it."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import NamedTuple

from truehand.browser import address
from truehand.desktop import writing
from truehand.errors import TruehandError
from truehand.instructions.addresses import is_address
from truehand.instructions.quotes import SLOT, Lifted, NotUnderstood
from truehand.instructions.task import parse
from truehand.platforms.appnames import best_app
from truehand.platforms.base import App

_LONGEST_RUN = 3
_MOST_APP_MENTIONS = 40
_WELL_KNOWN = {
    "amazon": "amazon.com", "bing": "bing.com", "duckduckgo": "duckduckgo.com", "ebay": "ebay.com",
    "facebook": "facebook.com", "github": "github.com", "gitlab": "gitlab.com", "gmail": "mail.google.com",
    "google": "google.com", "google maps": "maps.google.com", "hacker news": "news.ycombinator.com",
    "imdb": "imdb.com", "instagram": "instagram.com", "linkedin": "linkedin.com", "netflix": "netflix.com",
    "openstreetmap": "openstreetmap.org", "reddit": "reddit.com", "spotify": "open.spotify.com",
    "stack overflow": "stackoverflow.com", "twitch": "twitch.tv", "twitter": "x.com", "whatsapp": "web.whatsapp.com",
    "wikipedia": "wikipedia.org", "youtube": "youtube.com",
}  # fmt: skip
_BARE_NAME = re.compile(
    rf"(?<![\w@./-])(?:{'|'.join(sorted(_WELL_KNOWN, key=len, reverse=True))})(?![\w@/-]|\.\w)", re.I | re.A
)
_WORD = re.compile(r"[^\s(\[{<,;:!?\ue000](?:\S*[^\s.,;:!?)\]}>])?")
_QUOTED_SITE = re.compile(rf"\b(?:(?:go|navigate|browse) to|open|visit) ({SLOT})", re.IGNORECASE)
_APP_CUE = re.compile(
    r"\b(?:open(?: up)?|launch|start|run|switch to|in|into|inside|with|using|use) (?:(?:the|an?|my) )?", re.IGNORECASE
)
_ENDS_A_NAME = re.compile(r"(?: app| application| window)?(?=\s*(?:$|[.,;:!]|(?:and|then|to|please)\b))", re.IGNORECASE)


class Mention(NamedTuple):
    app: App
    words: str
    """As they stand in the task: `in Mousepad`."""


@dataclass(frozen=True, slots=True, kw_only=True)
class TaskInputs:
    lifted: Lifted
    texts: tuple[str, ...]
    """Quoted strings first."""
    sites: tuple[str, ...]
    mentions: tuple[Mention, ...]
    asks_to_copy: bool
    asks_to_paste: bool

    @property
    def apps(self) -> dict[str, App]:
        return {mention.app.name: mention.app for mention in self.mentions}


def inputs_of(text: str, installed: Sequence[App]) -> TaskInputs:
    """Raises `NotUnderstood` if a quote is never closed: then nobody can tell a message from an instruction."""
    task = parse(text)
    if task.fault:
        raise NotUnderstood(task.fault)
    lifted = task.lifted
    return TaskInputs(
        lifted=lifted,
        texts=tuple(dict.fromkeys(_typeable([*lifted.strings, *_runs(lifted.outside)]))),
        sites=tuple(dict.fromkeys(_sites(lifted))),
        mentions=tuple(_mentions(lifted, installed)),
        asks_to_copy=task.asks_to("copy"),
        asks_to_paste=task.asks_to("paste"),
    )


def _runs(outside: str) -> Iterator[str]:
    """Each stands in the task just so. None reaches across a quoted string or a line."""
    for stretch in re.split(rf"{SLOT}|[\r\n\t]", outside):
        words = list(_WORD.finditer(stretch))
        for first, word in enumerate(words):
            yield from (stretch[word.start() : last.end()] for last in words[first : first + _LONGEST_RUN])


def _typeable(texts: Sequence[str]) -> Iterator[str]:
    for text in filter(None, texts):
        with contextlib.suppress(TruehandError):
            yield writing.typeable(text)


def _sites(lifted: Lifted) -> Iterator[str]:
    words = [_with_its_bracket(word) for word in _WORD.finditer(re.sub(SLOT, " ", lifted.outside))]
    words += [lifted.restore(slot) for slot in _QUOTED_SITE.findall(lifted.outside)]
    words += [_WELL_KNOWN[name.lower()] for name in _BARE_NAME.findall(lifted.outside)]
    for word in filter(is_address, words):
        with contextlib.suppress(TruehandError):
            yield address.normalized(word)


def _with_its_bracket(word: re.Match[str]) -> str:
    """`/wiki/Mercury_(planet)` keeps its last character."""
    is_open = word[0].count("(") > word[0].count(")") and word.string.startswith(")", word.end())
    return word[0] + ")" * is_open


def _mentions(lifted: Lifted, installed: Sequence[App]) -> Iterator[Mention]:
    outside = lifted.outside
    for cue in list(_APP_CUE.finditer(outside))[:_MOST_APP_MENTIONS]:
        words = list(re.finditer(rf"{SLOT}|[\w+#-]+", outside[cue.end() : cue.end() + 120]))[:_LONGEST_RUN]
        for last in reversed(words):
            end = cue.end() + last.end()
            name, ending = outside[cue.end() : end], _ENDS_A_NAME.match(outside, end)
            if re.search(SLOT, name) and not (re.fullmatch(SLOT, name) and cue[0].lower().startswith(("open", "la"))):
                continue
            app = _app_called(lifted.restore(name), installed)
            # A loose name, such as "text", counts only where nothing more follows it.
            if app and (ending or name.casefold() in _proper_names(app)):
                yield Mention(app, outside[cue.start() : ending.end() if ending else end])
                break


def _app_called(name: str, installed: Sequence[App]) -> App | None:
    """Only apps with a launcher count: many a common word is also a program."""
    with contextlib.suppress(TruehandError):
        return best_app(installed, name)
    return None


def _proper_names(app: App) -> set[str]:
    return {app.name.casefold(), *(PurePath(program).stem.casefold() for program in app.command[:1])}
