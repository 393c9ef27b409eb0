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
    r"(?:the )?(?:(?:file|open|save|save as|upload) )?(?:chooser|picker|dialog)|file ?(?:name)?|path"
)
_ACCEPTS = re.compile(r"open|save|select|choose|upload|import|export|insert|attach|ok")
_WRITES = re.compile(r"\b(?:save|export|create|new)\b")
_READS = re.compile(r"\b(?:open|upload|import|insert|attach)\b")
_OPENING_SECONDS = 10.0
_CLOSING_SECONDS = 1.5


def meant_by(screen: ScreenDriver, target: str, path: str) -> Window | None:
    """The chooser in front, if `target` is its title, its Open or Save button, or just says that it is a chooser."""
    dialog = screen.scene.active
    if dialog is None or dialog.kind != "dialog":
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
    if not (isinstance(button.value, str) and button.role == "button"):
        return closed
    # A page's file input tells the name of its file.
    named = read_back.of_text(button, driver.text_in, PurePath(path).name, replaces=True)
    return lambda: named() if (proof := closed()).holds else proof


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
    for _ in range(quirks.CHOOSER_ATTEMPTS):
        Typing(screen, action, typed).run(None, overwrite=True)
        # A chooser completes the name as it is typed, and Enter would take that too.
        field = screen.focus().node
        if field and field.source == "accessibility" and is_field(field) and field.value != typed:
            screen.press(action, "delete")
        if quirks.cancels_on_enter(chooser):
            _click_accept(screen, action, chooser)
        else:
            screen.press(action, "enter")
        if session.poll(lambda: not _is_open(session, chooser) or new_dialog(), _CLOSING_SECONDS):
            break

    def check() -> Proof:
        if dialog := new_dialog():
            return Proof(False, f"but {describe.title(dialog)} has opened, and waits for an answer")
        return (
            Proof(False, "but the chooser is still open", refutes=True)
            if _is_open(session, chooser)
            else Proof(True, "the chooser took it and closed")
        )

    return check


def _click_accept(screen: ScreenDriver, action: Action, chooser: Window) -> None:
    """The last button, in any language. A list of completions would take the click."""
    if len(stack.front(screen.session.sight.windows())) > 1:
        screen.press(action, "escape")
    buttons = [node for node in screen.focus().scene.nodes_in(chooser) if node.role == "button"]
    named = [node for node in buttons if _ACCEPTS.fullmatch(plain(node.name))]
    if not buttons:
        raise TruehandError("failed", "The path was typed, but the chooser's Open button was not found. Click that.")
    screen.click(action, max(named or buttons, key=lambda node: node.box.right + node.box.bottom))


def _is_path(value: str) -> bool:
    return value.startswith("~") or PurePath(value).is_absolute()


def _is_open(session: Session, chooser: Window) -> bool:
    return any(window.id == chooser.id for window in stack.showing(session.sight.windows()))


def _require(session: Session, path: str, *, is_read: bool) -> None:
    """The file must be there if it is to be read, and its folder in any case."""
    needed = path if is_read else str(PurePath(path).parent)
    if not session.platform.host_path(needed).exists():
        raise TruehandError("not_found", f"There is no {'file' if is_read else 'folder'} {quoted(needed, 300)}.")
