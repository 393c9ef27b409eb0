"""The text of an object and of everything in it, in view or not: a table's cell, a paragraph, or a whole page."""

import asyncio
import math
import re

from truehand.platforms.atspi import icon_names
from truehand.platforms.atspi.details import EMBEDDED_OBJECT, choice_of
from truehand.platforms.atspi.items import fetch
from truehand.platforms.atspi.large_containers import CROWD
from truehand.platforms.atspi.remote import Answer, Remote
from truehand.platforms.atspi.vocabulary import Is, Role

CELLS = {Role.TABLE_CELL, Role.COLUMN_HEADER, Role.ROW_HEADER, Role.TABLE_COLUMN_HEADER, Role.TABLE_ROW_HEADER}
_TOGGLES = {Role.CHECK_BOX, Role.RADIO_BUTTON, Role.SWITCH}
_NUMBERS = {Role.SLIDER, Role.PROGRESS_BAR, Role.LEVEL_BAR}
_FIELDS = {Role.ENTRY, Role.SPIN_BUTTON, Role.COMBO_BOX}
_WIDGETS = _TOGGLES | _NUMBERS | _FIELDS | {Role.PUSH_BUTTON, Role.TOGGLE_BUTTON, Role.IMAGE, Role.LABEL}
_INLINE = {
    Role.LINK, Role.STATIC, Role.TEXT, Role.MARK, Role.SUBSCRIPT, Role.SUPERSCRIPT, Role.CONTENT_DELETION,
    Role.CONTENT_INSERTION,
}  # fmt: skip
_AT_ONCE = 64
_DEEPEST = 120
_MOST_RUNS = 100
_OWN_WORDS = re.compile(rf"[^\s{EMBEDDED_OBJECT}](?:[^\n{EMBEDDED_OBJECT}]*[^\s{EMBEDDED_OBJECT}])?")


class ContentReader:
    """Reads from the start, and leaves out whatever it has not reached by the deadline. It reads no password."""

    def __init__(self, seconds: float = math.inf) -> None:
        self._deadline = asyncio.get_running_loop().time() + seconds
        self.is_whole = True

    def has_time(self) -> bool:
        self.is_whole &= asyncio.get_running_loop().time() < self._deadline
        return self.is_whole

    async def text(self, remote: Remote) -> str:
        """Blocks are on lines of their own, and a tab stands between the cells of a row."""
        return (await self._read(remote, 0))[1]

    async def _read(self, remote: Remote, depth: int) -> tuple[int, str]:
        role = await remote.role()
        if role == Role.PASSWORD_TEXT or depth > _DEEPEST:
            return role, ""
        if role in _TOGGLES:
            return role, _tick(await remote.states())
        if role in _NUMBERS:
            number = await remote.get("Value.CurrentValue", math.nan)
            return role, "" if math.isnan(number) else f"{number:.10g}"
        if role == Role.IMAGE and icon_names.is_placeholder(await remote.attributes()):
            return role, ""
        if role == Role.COMBO_BOX:
            item = await fetch(remote)
            return role, await choice_of(item, None) or ""
        text = await self._own_text(remote)
        if text is None:
            return role, await self._without_text(remote, role, depth)
        if remote.app.toolkit in ("chromium", "gecko") and _OWN_WORDS.search(text):
            text = await _mark_struck_out(remote, text)
        if EMBEDDED_OBJECT in text:
            text = await self._with_embedded(remote, text, depth)
        elif not text and role in _WIDGETS - _FIELDS:
            text = await remote.get("Accessible.Name", "")
        if role == Role.SECTION and (await remote.attributes()).get("display", "").startswith("inline"):
            role = Role.STATIC
        return role, text

    async def _own_text(self, remote: Remote) -> str | None:
        # Asking an object for an interface that it lacks makes GTK print warnings, and Qt gives nothing for it.
        if remote.app.toolkit != "chromium" and "Text" not in await remote.interfaces():
            return None
        answer: Answer[str | None] = remote.ask("Text.GetText", None, "ii", 0, -1)
        return await answer

    async def _without_text(self, remote: Remote, role: int, depth: int) -> str:
        labels = await remote.labels()
        if 0 < labels.child_count <= CROWD or (labels.child_count and role == Role.TABLE):
            parts = await self._read_all(await remote.children(), depth)
            if role == Role.TABLE_CELL and remote.app.toolkit in ("gtk3", "gail"):
                return " ".join(text for _, text in parts if text)
            return _joined("", [(*part, "") for part in parts])
        if role == Role.TABLE_CELL and not labels.name and remote.app.toolkit in ("gtk3", "gail", "qt"):
            states = await remote.states()
            # Qt offers to toggle every cell, and means its selection.
            toggles = remote.app.toolkit != "qt" and "toggle" in await remote.actions()
            return _tick(states) if toggles or states & (Is.CHECKED | Is.CHECKABLE) else ""
        return labels.name

    async def _with_embedded(self, remote: Remote, text: str, depth: int) -> str:
        first, *rest = text.split(EMBEDDED_OBJECT)
        links = [remote.find("Hypertext.GetLink", "i", index) for index in range(len(rest))]
        asked = [link.find("Hyperlink.GetObject", "i", 0) if (link := await answer) else None for answer in links]
        parts = await self._read_all([await answer if answer else None for answer in asked], depth)
        return _joined(first, [(*part, after) for part, after in zip(parts, rest, strict=False)])

    async def _read_all(self, remotes: list[Remote | None] | list[Remote], depth: int) -> list[tuple[int, str]]:
        async def read(remote: Remote | None) -> tuple[int, str]:
            return await self._read(remote, depth + 1) if remote else (Role.STATIC, "")

        parts: list[tuple[int, str]] = []
        for start in range(0, len(remotes), _AT_ONCE):
            if start and not self.has_time():
                break
            parts += await asyncio.gather(*map(read, remotes[start : start + _AT_ONCE]))
        return parts


async def _mark_struck_out(remote: Remote, text: str) -> str:
    """As `~~12~~ 9`, since an old price or a cancelled train differs from a valid one in nothing else."""
    marked, start = "", 0
    for _ in range(_MOST_RUNS):
        attributes, end = await remote.text_run(start)
        if end <= start:
            break
        is_struck = attributes.get("strikethrough") == "true" or "text-line-through-style" in attributes
        marked += _OWN_WORDS.sub(r"~~\g<0>~~", text[start:end]) if is_struck else text[start:end]
        if (start := end) >= len(text):
            break
    # Firefox pads each emoji to the length that it has in UTF-16.
    return (marked + text[start:]).replace("\ufeff", "")


def _tick(states: int) -> str:
    return "[x]" if states & Is.CHECKED else "[ ]"


def _joined(first: str, parts: list[tuple[int, str, str]]) -> str:
    """Each part is an inner object's role, its text, and the outer text that follows it."""
    pieces = [first]
    last_role = 0
    for role, text, after in parts:
        if role in CELLS:
            pieces += ["\t" * (last_role in CELLS), " ".join(text.split())]
        elif role in _INLINE:
            pieces += [" " * (role == last_role == Role.LINK), text]
        elif role in _WIDGETS:
            pieces += [" " * (last_role not in _WIDGETS), f"{text.strip()} ".lstrip()]
        elif text.strip():
            pieces += ["\n", text, "\n"]
        pieces.append(after)
        last_role = 0 if after else role
    return "\n".join(line.strip(" ") for line in "".join(pieces).split("\n") if line.strip())
