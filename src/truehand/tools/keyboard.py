"""Tools that type, press keys and set values."""

from typing import Annotated

from truehand.desktop import keyboard, shortcuts, targets, windows, writing
from truehand.desktop.session import Session
from truehand.desktop.setting import controls
from truehand.sight import stack
from truehand.tools import results
from truehand.tools.parameters import ProcessId
from truehand.tools.registry import tool
from truehand.tools.results import Result
from truehand.tools.schemas import doc

Context = Annotated[str, doc("An app or site, such as firefox or gmail. Default: the active window.")]


@tool("operates", "type")
def type_text(session: Session, text: str) -> Result:
    """Type any Unicode text where the focus is, and read it back. A newline presses Enter. To name the field, use
    smart_type."""
    return results.of_outcome(writing.type_text(session, text))


@tool("operates", "key", core=True)
def key_press(
    session: Session,
    key: Annotated[str, doc("Such as enter, ctrl+s or mod+s (Ctrl or Command).")],
    repeat: Annotated[int, doc("", ge=1, le=keyboard.MOST_REPEATS)] = 1,
    hold_ms: Annotated[int, doc("", ge=0, le=keyboard.LONGEST_HOLD_MS)] = 0,
) -> Result:
    """Press one key or chord in the active window, and say what changed."""
    return results.of_outcome(keyboard.press(session, key, repeat=repeat, hold_ms=hold_ms))


@tool("operates", "type", core=True)
def smart_type(
    session: Session,
    text: str,
    target: Annotated[str, doc("The field's id or label. Default: the focused one.")] = "",
    processId: ProcessId = None,
    replace: Annotated[bool, doc("Replace its text instead of adding to it.")] = False,
) -> Result:
    """Focus a field, type any Unicode text, and read it back. A newline presses Enter."""
    with session.holding_input():
        if processId is not None and not target:
            windows.focus(session, lambda: windows.find(session, pid=processId))
        within = targets.of_process(processId)
        return results.of_outcome(
            writing.type_text(session, text, into=target or None, within=within, overwrite=replace)
        )


@tool("operates", "type", core=True)
def set_value(
    session: Session,
    target: Annotated[str, doc("Id or label; a cell such as B3; an open file chooser's title.")],
    value: Annotated[str, doc("Text, option, number, true or false, ISO date, or path.")],
) -> Result:
    """Leave a control with that value, and read it back: field, tick, radio group, drop-down, slider, date, cell,
    or a button that opens a file chooser."""
    return results.of_outcome(controls.set_value(session, target, value))


@tool("reads", "look")
def shortcuts_list(session: Session, category: shortcuts.Category | None = None, context: Context = "") -> Result:
    """The keyboard shortcuts known for this system and app, as JSON. Use it to find an intent for
    shortcuts_execute."""
    system = session.platform.system
    known = shortcuts.available(system, context or _active_app(session))
    listed = [
        {"intent": shortcut.intent, "category": shortcut.category, "key": shortcut.key}
        for shortcut in known
        if category in (None, shortcut.category)
    ]
    return results.as_json({"platform": system, "count": len(listed), "shortcuts": listed})


@tool("operates", "key")
def shortcuts_execute(
    session: Session, intent: Annotated[str, doc("Such as new tab, save as or undo.")], context: Context = ""
) -> Result:
    """Press the right shortcut for an intent on this system and app, when you do not know the keys."""
    shortcut = shortcuts.find(intent, session.platform.system, context or _active_app(session))
    return key_press(session, shortcut.key)


def _active_app(session: Session) -> str:
    return shortcuts.context_of(stack.active(session.sight.windows()))
