"""Acts on a control without the pointer or the keyboard."""

import asyncio
import contextlib
import math
from collections.abc import Awaitable, Callable, Sequence

from dbus_fast import ErrorType, Message, MessageType, Variant

from truehand.errors import TruehandError
from truehand.nodes import Node
from truehand.platforms.atspi.describe import Handle
from truehand.platforms.atspi.items import Item, fetch, fetch_all
from truehand.platforms.atspi.remote import PREFIX, Remote
from truehand.platforms.atspi.sheets import cell_at
from truehand.platforms.atspi.vocabulary import Is, Role
from truehand.platforms.base import NodeAction

_CLICKS = (
    "click",
    "press",
    "toggle",
    "check",
    "uncheck",
    "jump",
    "open",
    "select",
    "showmenu",
    "activate",
    "dodefault",
)
_UNFOLDS = ("expand or contract", "expand or collapse", *_CLICKS)
_ANYWHERE = 6
_MOST_PAGES = 500
_BUSY_AFTER = 0.5


async def perform(node: Node, handle: Handle, action: NodeAction, value: str) -> None:
    found = await fetch(handle.remote)
    item = await cell_at(found, handle.cell) if handle.cell else found
    if not item or not item.states or item.states & Is.DEFUNCT:
        raise TruehandError("stale", f"{_called(node)} is gone. Read the screen again.")
    if action != "scroll-into-view" and not item.states & (Is.SENSITIVE | Is.ENABLED):
        raise TruehandError("failed", f"{_called(node)} is disabled.")
    match action:
        case "click":
            done = await _click(item)
        case "set-value":
            done = await _set_value(item, node, value)
        case "focus":
            done = await item.remote.ask("Component.GrabFocus", False)
        case "expand" | "collapse":
            done = await _unfold(item, action == "expand")
        case "select-text":
            done = await _select_text(handle, only_end=value == "end")
        case "scroll-into-view":
            done = await item.remote.ask("Component.ScrollTo", False, "u", _ANYWHERE) or await _page_to(item, handle)
    if not done:
        raise TruehandError(
            "unavailable", f"{_called(node)} does not take the action {action!r}. Use the mouse or the keyboard."
        )


def _called(node: Node) -> str:
    return f"The {node.role} {node.name!r}" if node.name else f"The {node.role}"


async def _click(item: Item) -> bool:
    # To activate a row or a field is to open or submit it, which one click does not do.
    if item.role in (Role.TEXT, Role.ENTRY, Role.PASSWORD_TEXT, Role.SPIN_BUTTON):
        return await item.remote.ask("Component.GrabFocus", False)
    if item.role == Role.TABLE_CELL and item.toolkit == "gtk3":
        return await _do(item.remote, ("toggle",)) or await item.remote.ask("Component.GrabFocus", False)
    if item.role != Role.ICON and await _do(item.remote, _CLICKS):
        return True
    parent = await item.remote.parent()
    if parent is None or not item.states & Is.SELECTABLE:
        return False
    return await parent.ask(
        "Selection.SelectChild", False, "i", await item.remote.ask("Accessible.GetIndexInParent", -1)
    )


async def _select_text(handle: Handle, *, only_end: bool) -> bool:
    remote = handle.remote
    length = await remote.get("Text.CharacterCount", 0)
    has_caret = await remote.ask("Text.SetCaretOffset", False, "i", length)
    if only_end or not length:
        return has_caret
    # The caret is to stay at the end. Impress puts it at the first of the two.
    is_on_slide = any(above.role == Role.DOCUMENT_PRESENTATION for above in await fetch_all(handle.route))
    return await remote.ask("Text.AddSelection", False, "ii", *((length, 0) if is_on_slide else (0, length)))


async def _unfold(item: Item, wanted: bool) -> bool:
    if not item.states & (Is.EXPANDABLE | Is.EXPANDED | Is.COLLAPSED):
        return False
    return bool(item.states & Is.EXPANDED) == wanted or await _do(item.remote, _UNFOLDS)


async def _do(remote: Remote, names: tuple[str, ...]) -> bool:
    """Does the first of `names` that the control has."""
    offered = await remote.actions() if "Action" in await remote.interfaces() else []
    name = next((name for name in names if name in offered), None)
    if name is None:
        return False
    index = offered.index(name)
    # ATK acts while it handles the call. If that opens a modal dialog, the connection which carried the call is deaf
    # until the dialog closes. So it goes over a private connection, and the bus can go on reading the dialog.
    if peer := await remote.app.new_peer():
        with contextlib.closing(peer):
            reply = await peer.send(remote.app.bus_name, remote.path, PREFIX + "Action", "DoAction", "i", [index])
        # No answer means that the call made the program quit.
        return reply.error_name in (None, ErrorType.DISCONNECTED.value)
    return await _accepted(remote.send("Action.DoAction", "i", index))


async def _accepted(reply: asyncio.Future[Message]) -> bool:
    """A program that opens a modal dialog may answer only once that closes."""
    if not (await asyncio.wait([reply], timeout=_BUSY_AFTER))[0]:
        return True
    return reply.result().message_type is not MessageType.ERROR and reply.result().body != [False]


async def _set_value(item: Item, node: Node, value: str) -> bool:
    interfaces = await item.remote.interfaces()
    if "Value" in interfaces and node.role in ("slider", "spinbutton", "scrollbar"):
        low, high = await _range(item.remote)
        try:
            number = float(value)
        except ValueError:
            number = math.nan
        if not low <= number <= high:
            raise TruehandError("bad_arguments", f"{_called(node)} takes a number from {low:g} to {high:g}.")
        return await _accepted(item.remote.set("Value.CurrentValue", Variant("d", number)))
    if "EditableText" in interfaces and item.states & Is.EDITABLE and not item.states & Is.READ_ONLY:
        return await _accepted(item.remote.send("EditableText.SetTextContents", "s", value))
    return False


async def _range(remote: Remote) -> tuple[float, float]:
    low, high = remote.get("Value.MinimumValue", -math.inf), remote.get("Value.MaximumValue", math.inf)
    return await low, await high


async def _page_to(item: Item, handle: Handle) -> bool:
    """GTK cannot be told to scroll to a control, so its scroll bars are moved a page at a time until that shows."""
    panes = [above for above in await fetch_all(handle.route[:-1]) if above.role == Role.SCROLL_PANE]
    if not panes:
        return item.showing
    bars = [bar for bar in await fetch_all(await panes[-1].remote.children()) if bar.role == Role.SCROLL_BAR]
    bars = [bar for bar in bars if bar.extents.area]
    upright = next((bar for bar in bars if bar.extents.height > bar.extents.width), None)
    level = next((bar for bar in bars if bar is not upright), None)
    pane = panes[-1].extents
    view = pane._replace(
        width=pane.width - (upright.extents.width if upright else 0),
        height=pane.height - (level.extents.height if level else 0),
    )

    async def shows() -> bool:
        box = await item.remote.extents()
        is_across = not level or (view.x <= box.x and min(box.right, box.x + view.width // 2) <= view.right)
        return (
            bool(box.area)
            and is_across
            and view.y <= box.y
            and min(box.bottom, box.y + view.height // 2) <= view.bottom
        )

    if await shows() or item.toolkit != "gtk3":
        return await shows()
    return await _page_until(
        shows, [(bar.remote, step // 2) for bar, step in ((level, view.width), (upright, view.height)) if bar]
    )


async def _page_until(shows: Callable[[], Awaitable[bool]], bars: Sequence[tuple[Remote, int]]) -> bool:
    """Tries each position of the first bar with each of the others. If none serves, all are put back."""
    if not bars:
        return await shows()
    (bar, step), *others = bars
    start = await bar.get("Value.CurrentValue", 0.0)
    low, high = await _range(bar)
    for page in range(min(_MOST_PAGES, math.ceil((high - low) / max(1, step)) + 1)):
        await bar.set("Value.CurrentValue", Variant("d", low + page * step))
        if await _page_until(shows, others):
            return True
    await bar.set("Value.CurrentValue", Variant("d", start))
    return False
