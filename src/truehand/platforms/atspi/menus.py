"""Lists a menu bar's commands without opening anything."""

import asyncio
import re

from truehand.platforms.atspi import large_containers
from truehand.platforms.atspi.items import Item, fetch_all
from truehand.platforms.atspi.vocabulary import Is, Role
from truehand.platforms.base import MenuEntry

_DEEPEST = 12
_MENUS = {Role.MENU, Role.POPUP_MENU}
_TOGGLES = {Role.CHECK_MENU_ITEM, Role.RADIO_MENU_ITEM}
_COMMANDS = _TOGGLES | {Role.MENU_ITEM, Role.MENU}
_CONTENT = {Role.MENU_BAR, Role.DOCUMENT_WEB, Role.TABLE, Role.TREE_TABLE, Role.LIST, Role.LIST_BOX, Role.TEXT}
_MODIFIER = re.compile(r"<(\w+)>")
_MODIFIER_NAMES = {"primary": "ctrl", "control": "ctrl"}


async def menu_entries(top: Item) -> list[MenuEntry]:
    """A menu bar that is drawn is preferred to one that is hidden."""
    level, hidden_bar = [top], None
    for _ in range(_DEEPEST):
        for bar in (item for item in level if item.role == Role.MENU_BAR):
            if bar.extents.area:
                return await _entries(bar, (), enabled=True)
            hidden_bar = hidden_bar or bar
        below = await asyncio.gather(*(_children(item) for item in level if item.role not in _CONTENT))
        level = [item for children in below for item in children if item.showing or item.role == Role.MENU_BAR]
    return await _entries(hidden_bar, (), enabled=True) if hidden_bar else []


async def _children(item: Item) -> list[Item]:
    if not 0 < item.child_count <= large_containers.CROWD or item.states & Is.MANAGING_DESCENDANTS:
        return []
    return await fetch_all(await item.remote.children(), item)


async def _entries(menu: Item, path: tuple[str, ...], *, enabled: bool) -> list[MenuEntry]:
    found = await asyncio.gather(*(_entry(item, path, enabled=enabled) for item in await _children(menu)))
    return [entry for entries in found for entry in entries]


async def _entry(item: Item, path: tuple[str, ...], *, enabled: bool) -> list[MenuEntry]:
    if len(path) > _DEEPEST:
        return []
    if item.role in _MENUS and item.parent and item.parent.role == Role.MENU_ITEM:
        return await _entries(item, path, enabled=enabled)  # Qt puts the menu inside the item that opens it.
    name = " ".join(item.name.split())
    # Only GTK 3 tells an item that was hidden from one whose menu is shut.
    if item.role not in _COMMANDS or not name or (item.toolkit == "gtk3" and not item.states & Is.VISIBLE):
        return []
    path, enabled = (*path, name), enabled and bool(item.states & (Is.SENSITIVE | Is.ENABLED))
    if item.child_count and item.toolkit != "gtk4":
        return await _entries(item, path, enabled=enabled)
    if len(path) == 1 and item.toolkit == "gtk4":
        return []  # A title. Its items do not exist until it is opened.
    checkable = item.role in _TOGGLES or item.states & (Is.CHECKED | Is.CHECKABLE)
    checked = bool(item.states & Is.CHECKED) if checkable else None
    binding = await item.remote.ask("Action.GetKeyBinding", "", "i", 0)
    return [MenuEntry(path, item.description.strip(), enabled, checked, _shortcut(binding))]


def _shortcut(binding: str) -> str:
    """`ctrl+s`, from ATK's `s;<Alt>f:s;<Primary>s` (mnemonic, way there, accelerator) or from Qt's `Ctrl+S`."""
    accelerator = binding.split(";", 2)[2] if binding.count(";") >= 2 else binding
    modifiers = [_MODIFIER_NAMES.get(name, name) for name in _MODIFIER.findall(accelerator.lower())]
    key = _MODIFIER.sub("", accelerator).lower()
    return "+".join([*modifiers, key]) if key else ""
