"""Giving a path to a file chooser, of any toolkit, with or without a tree."""

import re
from pathlib import Path, PurePath

from truehand.desktop import describe, read_back
from truehand.desktop.action import Action
from truehand.desktop.driver import Driver, is_field
from truehand.desktop.outcome import Proof
from truehand.desktop.read_back import Check
from truehand.desktop.screen_driver import ScreenDriver
from truehand.desktop.session import Session
from truehand.desktop.typing_loop import Typing
from truehand.errors import TruehandError
from truehand.names import plain, quoted
from truehand.nodes import Node
from truehand.platforms.base import Window
from truehand.sight import matching, quirks, stack

_ANY_CHOOSER = re.compile(
    r"(?:the )?(?:(?:file|open|save|save as|upload) )?(?:chooser|picker|dialog)|file ?(?:name)?|path|save as"
)
_ACCEPTS = re.compile(r"open|save|select|choose|upload|import|export|insert|attach|ok")
_WRITES = re.compile(r"\b(?:save|export|create|new)\b")
_READS = re.compile(r"\b(?:open|upload|import|insert|attach)\b")
_SAVE_TITLE = re.compile(r"save(?: file)?(?: as)?")
"""Some Wayland compositors do not say which windows are dialogs."""
_OPENING_SECONDS = 10.0
_CLOSING_SECONDS = 1.5


def meant_by(screen: ScreenDriver, target: str, path: str) -> Window | None:
    """The chooser in front, if `target` is its title, its Open or Save button, or just says that it is a chooser."""
    dialog = screen.scene.active
    if dialog is None or not (dialog.kind == "dialog" or _SAVE_TITLE.fullmatch(plain(dialog.title))):
        return None
    nodes, wanted = screen.scene.nodes_in(dialog), plain(target)
    accepting = [node for node in nodes if node.role in ("button", "text") and _ACCEPTS.fullmatch(plain(node.name))]
    named = [node for node in nodes if node.id == target] or matching.whole(target, nodes)
    if any(node not in accepting and node.role != "dialog" for node in named):
        return None
    is_the_dialog = _ANY_CHOOSER.fullmatch(wanted) or f" {wanted} " in f" {plain(dialog.title)} "
    return dialog if (named and _is_path(path)) or (is_the_dialog and (accepting or _is_path(path))) else None


def is_opener(node: Node, value: str) -> bool:
    """Pixels may take a flat Browse button for text."""
    return node.source != "accessibility" and _is_path(value) and not is_field(node)


def open_and_give(driver: Driver, action: Action, button: Node, path: str) -> Check:
    """Press a button that opens a chooser, and give that the path."""
    session = driver.session
    if not _is_path(path):
        raise TruehandError(
            "bad_arguments", f"{describe.name(button)} holds no value. If it opens a file chooser, give a whole path."
        )
    _require(session, path, is_read=False)
    known = {window.id for window in stack.showing(session.sight.windows())}
    driver.click(action, button)

    def opened() -> Window | None:
        return next((w for w in stack.applications(stack.showing(session.sight.windows())) if w.id not in known), None)

    chooser = session.poll(opened, _OPENING_SECONDS)
    if chooser is None:
        raise TruehandError("failed", f"{describe.name(button)} was clicked, but no file chooser opened.")
    session.platform.windows.wait_idle(chooser, _OPENING_SECONDS)
    action.refocus(chooser)
    try:
        closed = give(action, chooser, path)
    except TruehandError as error:
        if error.code == "not_found":
            session.platform.windows.close(chooser)
            session.poll(lambda: not _is_open(session, chooser), _CLOSING_SECONDS)
        raise
    # A page's file input tells the name of its file: as its value in the DOM, and within its name in a tree.
    if isinstance(button.value, str) and button.role == "button":
        named = read_back.of_text(button, driver.text_in, PurePath(path).name, replaces=True)
        return lambda: named() if (proof := closed()).holds else proof

    def check() -> Proof:
        now = driver.current(button) if (proof := closed()).holds and button.handle else None
        is_empty = now is not None and quirks.tells_of_no_file(now)
        return Proof(False, "but the page has not taken the file", refutes=True) if is_empty else proof

    return check


def give(action: Action, chooser: Window, path: str) -> Check:
    """Type the path and accept it. A question that follows, such as whether to replace the file, is left open."""
    session = action.session
    if "\t" in path or "\n" in path or not path:
        raise TruehandError("bad_arguments", "A file chooser takes one path, without a tab or a line break.")
    screen = ScreenDriver(session, window=chooser)
    focus = screen.focus()
    buttons = [node.name for node in focus.scene.nodes_in(chooser) if node.role == "button"]
    words = plain(" ".join([chooser.title, *(name for name in buttons if _ACCEPTS.fullmatch(plain(name)))]))
    if _is_path(path):
        _require(session, path, is_read=bool(_READS.search(words)) and not _WRITES.search(words))
    known = {window.id for window in focus.scene.windows}
    typed = str(Path(path).expanduser()) if path.startswith("~") else path

    def new_dialog() -> Window | None:
        return next((w for w in session.sight.windows() if w.kind == "dialog" and w.id not in known), None)

    if not (focus.node and is_field(focus.node) and focus.node.role != "searchbox"):
        screen.press(action, quirks.location_key(session.platform.system))

    def enter_path() -> None:
        Typing(screen, action, typed).run(None, overwrite=True)
        for key in quirks.keys_to_drop_completion(screen.focus().node, typed):
            screen.press(action, key)
        if quirks.cancels_on_enter(chooser):
            _click_accept(screen, action, chooser)
        else:
            screen.press(action, "enter")

    def is_answered() -> bool:
        return not _is_open(session, chooser) or new_dialog() is not None

    enter_path()
    # A chooser that is still loading the path's folder may drop Enter, or only open that folder.
    if not session.poll(is_answered, _CLOSING_SECONDS) and not _is_at_work(screen, chooser):
        try:
            enter_path()
        except TruehandError as error:
            if error.code != "focus_lost" or not is_answered():
                raise
    session.poll(is_answered, _OPENING_SECONDS if _is_at_work(screen, chooser) else _CLOSING_SECONDS)

    def check() -> Proof:
        if dialog := new_dialog():
            return Proof(False, f"but {describe.title(dialog)} has opened, and waits for an answer")
        return (
            Proof(False, "but the chooser is still open", refutes=True)
            if _is_open(session, chooser)
            else Proof(True, "the chooser took it and closed")
        )

    return check


def _is_at_work(screen: ScreenDriver, chooser: Window) -> bool:
    """It has taken the path, and stays open, busy or with its buttons disabled, while the file is written."""
    session = screen.session
    if not _is_open(session, chooser):
        return False
    buttons = [node for node in session.sight.look(stack.front).nodes_in(chooser) if node.role == "button"]
    accepting = [node for node in buttons if _ACCEPTS.fullmatch(plain(node.name))]
    is_disabled = bool(accepting) and all("disabled" in node.states for node in accepting)
    return is_disabled or not session.platform.windows.wait_idle(chooser, _CLOSING_SECONDS)


def _click_accept(screen: ScreenDriver, action: Action, chooser: Window) -> None:
    """The last button, in any language. A list of completions takes the first click, and Escape would lose the path."""
    has_list = len(stack.front(screen.session.sight.windows())) > 1
    buttons = [node for node in screen.focus().scene.nodes_in(chooser) if node.role == "button"]
    named = [node for node in buttons if _ACCEPTS.fullmatch(plain(node.name))]
    if not buttons:
        raise TruehandError("failed", "The path was typed, but the chooser's Open button was not found. Click that.")
    button = max(named or buttons, key=lambda node: node.box.right + node.box.bottom)
    screen.click(action, button)
    if has_list and _is_open(screen.session, chooser):
        screen.click(action, button)


def _is_path(value: str) -> bool:
    return value.startswith("~") or PurePath(value).is_absolute()


def _is_open(session: Session, chooser: Window) -> bool:
    return any(window.id == chooser.id for window in stack.showing(session.sight.windows()))


def _require(session: Session, path: str, *, is_read: bool) -> None:
    """The file must be there if it is to be read, and its folder in any case."""
    needed = path if is_read else str(PurePath(path).parent)
    if not session.platform.host_path(needed).exists():
        raise TruehandError("not_found", f"There is no {'file' if is_read else 'folder'} {quoted(needed, 300)}.")
