"""The questions that only some roles need: text, numbers, labels and placeholders."""

import asyncio
import math
import re

from truehand.platforms.atspi import icon_names
from truehand.platforms.atspi.items import Item
from truehand.platforms.atspi.remote import Remote
from truehand.platforms.atspi.vocabulary import Is, Role

EMBEDDED_OBJECT = "\ufffc"
_LABELLED_BY = 2
_BULLETS = "●•"
_BULLET, _NUMBERING = re.compile(r"^[•◦▪]\s*"), re.compile(r"^\w{1,4}\.\s")
_MOST_EMBEDDED = 200
_LONGEST_LINK = 200
_MOST_CHOICES = 2000
_PAGE_POLLS, _PAGE_POLL_SECONDS = 14, 0.05

_TYPED_IN = {Role.TEXT, Role.ENTRY, Role.SPIN_BUTTON, Role.TERMINAL}
_NUMERIC = {Role.SLIDER, Role.DIAL, Role.PROGRESS_BAR, Role.LEVEL_BAR}
_LABELLED = _TYPED_IN | _NUMERIC | {Role.PASSWORD_TEXT, Role.COMBO_BOX}
_CONTROLS = _LABELLED | {
    Role.PUSH_BUTTON,
    Role.TOGGLE_BUTTON,
    Role.CHECK_BOX,
    Role.RADIO_BUTTON,
    Role.SWITCH,
    Role.LINK,
}
_ICONS = {Role.IMAGE, Role.PUSH_BUTTON, Role.TOGGLE_BUTTON, Role.LINK, Role.SECTION, Role.STATIC}
_LARGEST_ICON = 128
_PROSE = {Role.PARAGRAPH, Role.SECTION, Role.HEADING, Role.ICON, Role.TABLE_CELL, Role.LIST_ITEM, Role.LABEL}
_BLOCKS = {Role.PARAGRAPH, Role.SECTION, Role.HEADING, Role.LIST, Role.LIST_ITEM}


def has_details(item: Item) -> bool:
    """False for the commonest leaves, which saves a task for each."""
    return item.web or not item.name or item.role not in (Role.PUSH_BUTTON, Role.TOGGLE_BUTTON, Role.LABEL)


async def add_details(item: Item, limit: int | None) -> None:
    """`limit` is the most characters of a value to fetch. A password is never asked for."""
    remote, role = item.remote, item.role
    if role in _CONTROLS:
        await _add_names(item)
    if item.web and role == Role.IMAGE and item.name and icon_names.is_placeholder(await remote.attributes()):
        item.name = ""
    if item.web and role in _ICONS and not item.name.strip() and max(item.extents[2:]) <= _LARGEST_ICON:
        item.icon_name = await _icon_name(item)
    is_on_slide = role == Role.PARAGRAPH and any(up.role == Role.DOCUMENT_PRESENTATION for up in item.ancestors())
    if is_on_slide and item.states & Is.FOCUSED and await remote.get("Text.CaretOffset", 0) < 0:
        item.states &= ~Is.FOCUSED  # It keeps saying so after the caret has left its shape.
    if role == Role.PASSWORD_TEXT:
        item.masked = True
    elif role == Role.SPIN_BUTTON and item.web:
        item.text = await _web_number(remote)
    elif role in _TYPED_IN or item.is_rich_editor:
        item.text = await text_of(remote, limit, from_end=role == Role.TERMINAL, nested=item.web)
        if item.toolkit == "gtk4" and await _is_drawn_masked(remote, item.text):
            item.text, item.masked = None, True
    elif role in _NUMERIC:
        number = await remote.get("Value.CurrentValue", math.nan)
        item.text = None if math.isnan(number) else f"{number:.10g}"
    elif role == Role.COMBO_BOX:
        item.text = await choice_of(item, limit)
    elif role == Role.INTERNAL_FRAME and item.toolkit == "gecko" and not item.web:
        await _wait_for_page(item)
    elif role == Role.DOCUMENT_WEB:
        attributes: dict[str, str] = await remote.ask("Document.GetAttributes", {})
        item.text = attributes.get("URI") or attributes.get("DocURL")
    elif (
        item.web
        and item.toolkit == "gecko"
        and (role == Role.LIST_ITEM or (role == Role.LABEL and not item.child_count))
    ):
        # Firefox names these after all that is in them, and gives their own words no object.
        words = _BULLET.sub("", await _sentence(remote, limit))
        item.text = words if _NUMBERING.sub("", words).strip() else None
        item.name = item.name if item.states & (Is.SELECTABLE | Is.FOCUSABLE) else ""
    elif role in _PROSE and not item.name and item.toolkit != "chromium" and "Text" in await remote.interfaces():
        # Chromium alone gives each run of text an object of its own.
        item.text = await (_sentence if item.web else text_of)(remote, limit)


async def _sentence(remote: Remote, limit: int | None) -> str:
    """The object's own text, with the words of the links that stand in the middle of it."""
    text = await remote.ask("Text.GetText", "", "ii", 0, -1)
    parts = text[:limit].split(EMBEDDED_OBJECT)
    worded = [index for index, part in enumerate(parts) if part.strip()]
    between = range(worded[0], min(worded[-1], _MOST_EMBEDDED)) if worded else range(0)
    for index, words in zip(between, await asyncio.gather(*(_link_text(remote, n) for n in between)), strict=True):
        parts[index] += words
    return "".join(parts)


async def _link_text(remote: Remote, index: int) -> str:
    link = await remote.find("Hypertext.GetLink", "i", index)
    inner = link and await link.find("Hyperlink.GetObject", "i", 0)
    return (
        await text_of(inner, _LONGEST_LINK)
        if inner and await inner.role() in (Role.LINK, Role.STATIC, Role.TEXT)
        else ""
    )


async def text_of(remote: Remote, limit: int | None, *, from_end: bool = False, nested: bool = False) -> str:
    length = await remote.get("Text.CharacterCount", 0)
    wanted = length if limit is None else min(length, limit)
    start = length - wanted if from_end else 0
    text = await remote.ask("Text.GetText", "", "ii", start, start + wanted) if wanted > 0 else ""
    if nested and EMBEDDED_OBJECT in text:
        first, *rest = text.split(EMBEDDED_OBJECT, _MOST_EMBEDDED)
        inner = await asyncio.gather(*(_embedded_text(remote, index, limit) for index in range(len(rest))))
        text = first
        for (part, is_block), after in zip(inner, rest, strict=True):
            text += ("\n" if is_block and text else "") + (part.removesuffix("\n") if is_block else part) + after
    return text.replace(EMBEDDED_OBJECT, "")[:limit]


async def _embedded_text(remote: Remote, index: int, limit: int | None) -> tuple[str, bool]:
    link = await remote.find("Hypertext.GetLink", "i", index)
    inner = link and await link.find("Hyperlink.GetObject", "i", 0)
    if inner is None or (role := await inner.role()) == Role.PASSWORD_TEXT:
        return "", False
    return await text_of(inner, limit, nested=True), role in _BLOCKS


async def _add_names(item: Item) -> None:
    remote = item.remote
    # A combo box is named after its choice, so its label is wanted all the same.
    needs_label = not item.web and (not item.name or item.role == Role.COMBO_BOX)
    labels = remote.related(_LABELLED_BY) if needs_label else None
    if item.web or (not item.name and item.role in _LABELLED):
        attributes = await remote.attributes()
        item.placeholder = attributes.get("placeholder-text") or attributes.get("placeholder", "")
        item.automation_id = attributes.get("id", "") if item.web else item.automation_id
    if labels:
        item.label = " ".join([await label.get("Accessible.Name", "") for label in await labels])


async def _wait_for_page(frame: Item) -> None:
    """Firefox fetches a page, and then its names and its text, only when it is first asked for each."""
    for _ in range(_PAGE_POLLS):
        page = await frame.remote.child(0)
        if page and await _is_described(page):
            frame.child_count = max(1, frame.child_count)
            return
        await asyncio.sleep(_PAGE_POLL_SECONDS)


async def _is_described(page: Remote) -> bool:
    states, extents, labels, length = page.states(), page.extents(), page.labels(), page.get("Text.CharacterCount", 0)
    is_filled = not (await labels).child_count or await length > 0
    return bool(await states & Is.SHOWING and (await extents).area and is_filled)


async def _icon_name(item: Item) -> str:
    name = icon_names.from_attributes(await item.remote.attributes())
    if not name and item.role == Role.LINK:
        name = icon_names.from_address(await item.remote.ask("Hyperlink.GetURI", "", "i", 0))
    return name


async def choice_of(item: Item, limit: int | None) -> str | None:
    """What a combo box shows."""
    remote = item.remote
    if item.toolkit in ("gtk3", "gtk4"):
        chosen = await remote.find("Selection.GetSelectedChild", "i", 0)
        return chosen and await chosen.get("Accessible.Name", "")
    if item.toolkit == "qt":
        return item.name
    if text := await text_of(remote, limit):
        return text
    options = None if item.states & Is.EDITABLE else await remote.child(0)
    chosen = options and await options.find("Selection.GetSelectedChild", "i", 0)
    if options and item.toolkit == "chromium":
        # After a script has chosen, no option is selected until the list is opened, and of a list with groups the
        # first option may be given instead. The box still tells the right number.
        told = await remote.attributes()
        place, size = (int(told.get(name, "0")) for name in ("posinset", "setsize"))
        is_flat = size == await options.get("Accessible.ChildCount", 0)
        if place and not (chosen and is_flat) and place <= size == len(every := await _options(options)):
            chosen = every[place - 1]
    return await chosen.get("Accessible.Name", "") if chosen else ""


async def caret(field: Remote) -> int | None:
    offset = await field.get("Text.CaretOffset", -1)
    return offset if offset >= 0 else None


async def choices(combo_box: Remote) -> list[str]:
    """Every toolkit keeps the options in a menu or a list, which is the combo box's first child."""
    holder = await combo_box.child(0)
    names = [option.get("Accessible.Name", "") for option in (await _options(holder) if holder else ())]
    return [name for answer in names if (name := " ".join((await answer).split()))]


async def _options(holder: Remote) -> list[Remote]:
    """Also those within groups. None of a list that is too long."""
    if await holder.get("Accessible.ChildCount", 0) > _MOST_CHOICES:
        return []
    found = []
    for child, role in [(child, child.role()) for child in await holder.children()]:
        found += await child.children() if await role == Role.PANEL else [child]
    return found


async def _web_number(remote: Remote) -> str:
    """While a number is edited, Chromium may go on telling its old text. A part of a date has no text at all."""
    attributes = await remote.attributes()
    told = attributes.get("valuetext", "")
    if attributes.get("tag") == "input":
        return told if attributes.get("text-input-type") == "number" and told else await text_of(remote, None)
    # A part that is set has two digits.
    return "" if told == "0" and "placeholder" in attributes else told or await text_of(remote, None)


async def _is_drawn_masked(remote: Remote, text: str) -> bool:
    """GTK 4 calls a masked entry plain text, and may give its secret away. Asked by character, it gives the mask."""
    if not text:
        return False
    drawn = await remote.ask("Text.GetStringAtOffset", "", "iu", 0, 0)
    return bool(drawn) and drawn in _BULLETS + "*" and (drawn != text[0] or not text.strip(_BULLETS))
