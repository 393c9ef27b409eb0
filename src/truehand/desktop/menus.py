"""Clicking by name, which includes walking a menu path such as `File > Save As`."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import replace

from rapidfuzz import process

from truehand.desktop import keyboard, pointer, targets
from truehand.desktop.action import Action, Step, acting
from truehand.desktop.outcome import Proof
from truehand.desktop.session import Session
from truehand.desktop.setting import drop_downs
from truehand.desktop.values import Outcome
from truehand.errors import TruehandError
from truehand.keys import Chord
from truehand.names import plain, quoted
from truehand.nodes import MENU_ROLES, Node
from truehand.platforms.base import MenuEntry, Window
from truehand.safety.intent import Intent
from truehand.sight import matching, quirks, scopes, stack
from truehand.sight.reader import Chooser


def click_target(
    session: Session,
    target: str,
    press: pointer.Press,
    within: Chooser = stack.showing,
    timeout: float = targets.TARGET_TIMEOUT,
) -> Outcome:
    path = matching.menu_path(target)
    if outcome := drop_downs.choose_by_path(session, target, within):
        return outcome
    if len(path) > 1 and not _names_an_element(session, target, within):
        return _walk(session, path, within, timeout)
    return pointer.click(session, pointer.at_target(session, target, within, timeout=timeout), press)


def entry_at(session: Session, window: Window, path: Sequence[str]) -> MenuEntry | None:
    """The command at this path. Raises if the app lists that menu and has no such command in it."""
    entries = session.platform.accessibility.menus(window)
    wanted = tuple(map(plain, path))
    paths = {tuple(map(plain, entry.path)): entry for entry in entries}
    if wanted in paths:
        return paths[wanted]
    is_submenu = any(known[: len(wanted)] == wanted for known in paths)
    if is_submenu or not any(known[: len(wanted) - 1] == wanted[:-1] for known in paths):
        # Some apps fill a menu only when it opens.
        return None
    nearest = process.extract(" > ".join(path), [" > ".join(entry.path) for entry in entries], processor=plain)
    names = "\n".join(quoted(name) for name, _, _ in nearest)
    raise TruehandError("not_found", f"There is no menu command {quoted(' > '.join(path))}. Nearest:\n{names}")


def _names_an_element(session: Session, target: str, within: Chooser) -> bool:
    """Rather than a path to walk. A link may be named `Home > Shoes`, and `Bob > Edit` is a button in a row."""
    scene = session.sight.look(lambda windows: [w for w in within(windows) if w.active])
    if targets.Query(target).best_in(scene, scene.nodes):
        return True
    first, *_, last = matching.menu_path(target)
    firsts = matching.best(first, scene.nodes)
    if any(scopes.opens_a_menu(node, scene) or node.handle is None or node.role == "link" for node in firsts):
        return False
    try:
        return bool(targets.find_all(session, targets.Query(target), within))
    except TruehandError as error:
        # Walking `Bob > Edit` in a row that has no Edit would click Bob, and then another row's.
        return isinstance(error, targets.OutOfView) or bool(firsts and matching.best(last, scene.nodes))


def _walk(session: Session, path: list[str], within: Chooser, timeout: float) -> Outcome:
    with acting(session) as action:
        title = pointer.at_target(session, path[0], _without_popups(within), prefer=_is_menu_item, timeout=timeout)
        aim = title()
        entry = entry_at(session, aim.window, path) if aim.window else None
        # Whether it is enabled is not asked yet: some apps update a menu's states only when it opens.
        # Approval is asked first, because a person who turns to answer closes the menu.
        assert aim.node
        command = replace(aim.node, role="menuitem", name=path[-1])
        if action.gate.authorize(
            Intent(verb="click", windows=(aim.window,) if aim.window else (), controls=(command,))
        ):
            action.refocus(aim.window)

        def click_title() -> Step:
            return replace(pointer.click_step(session, title(), pointer.Press()), read_back=None)

        was_open = bool(_popups(aim.scene.windows))
        if not (was_open and "selected" in aim.node.states):
            action.do(click_title)
            if was_open and _is_menu_item(aim.node) and not _popups(session.sight.windows()):
                action.do(click_title)  # The first click only closed the menu that was open.
        try:
            for depth, name in enumerate(path[1:], 2):
                read_back = _toggled(session, aim.window, entry) if depth == len(path) else None
                pointer.do_in_view(action, _item_step(session, name, timeout, read_back))
        except TruehandError as error:
            if error.code != "stopped":
                _close_menus(action, len(path))
            raise
        return action.outcome(f"chose {quoted(' > '.join(entry.path if entry else path))}")


def _item_step(
    session: Session, name: str, timeout: float, read_back: Callable[[], Proof] | None
) -> Callable[[], Step]:
    def newest_menu(windows: Sequence[Window]) -> list[Window]:
        # A page draws its menus inside its own window.
        return _popups(windows)[:1] or stack.front(windows)

    place = pointer.at_target(session, name, newest_menu, prefer=_is_menu_item, timeout=timeout)
    return lambda: replace(pointer.click_step(session, place(), pointer.Press()), read_back=read_back)


def _toggled(session: Session, window: Window | None, entry: MenuEntry | None) -> Callable[[], Proof] | None:
    if window is None or entry is None or entry.checked is None or quirks.has_stale_menus(window):
        return None

    def read_back() -> Proof:
        now = next((e for e in session.platform.accessibility.menus(window) if e.path == entry.path), None)
        if now is None:
            return Proof(False)
        state = "checked" if now.checked else "not checked"
        if now.checked != entry.checked:
            return Proof(True, f"it is {state}")
        # Some apps bring a menu up to date only as that opens.
        return Proof(False, f"its closed menu still calls it {state}, which may be out of date")

    return read_back


def _close_menus(action: Action, depth: int) -> None:
    """A path that failed halfway leaves nothing open."""
    session = action.session
    with contextlib.suppress(TruehandError):
        for _ in range(depth):
            if _popups(session.sight.windows()):
                action.do(lambda: keyboard.key_step(session, Chord((), "escape"), expected=None))


def _popups(windows: Sequence[Window]) -> list[Window]:
    return [window for window in stack.showing(windows) if window.kind == "popup"]


def _without_popups(within: Chooser) -> Chooser:
    return lambda windows: [window for window in within(windows) if window.kind != "popup"]


def _is_menu_item(node: Node) -> bool:
    return node.role in MENU_ROLES
