"""Finds the control that a value is meant for, and sets it in the way that its kind takes."""

import contextlib
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from truehand.desktop import describe, menus, pointer, read_back
from truehand.desktop.action import Action, acting
from truehand.desktop.driver import Driver, is_field, named
from truehand.desktop.read_back import Check
from truehand.desktop.screen_driver import ScreenDriver
from truehand.desktop.session import Session
from truehand.desktop.setting import cells, dates, drop_downs, file_choosers, sliders
from truehand.desktop.typing_loop import Typing, typeable
from truehand.desktop.values import Outcome
from truehand.desktop.web import page_driver
from truehand.errors import TruehandError
from truehand.names import plain, quoted
from truehand.nodes import CONTROL_ROLES, TOGGLE_ROLES, Node, State
from truehand.safety.secrets import is_secret_field, is_secret_name
from truehand.sight import matching, quirks

_SELECTED_ROLES = frozenset({"option", "tab", "treeitem"})
_SWITCHES = {
    **dict.fromkeys(("true", "on", "yes", "1", "checked", "ticked", "selected"), True),
    **dict.fromkeys(("false", "off", "no", "0", "unchecked", "unticked", "unselected"), False),
}
_MOST_LISTED = 30


def set_value(session: Session, target: str, value: str) -> Outcome:
    """Leave the control that `target` means with `value`. If it has that already, nothing is sent.

    Raises `failed` if it then holds something else, so that a Save which is to follow is not pressed.
    """
    outcome = _set(session, target, typeable(value))
    proof = session.acted[-1].proof if outcome.status != "confirmed" and session.acted else None
    if proof and proof.refutes:
        raise TruehandError("failed", f"The value did not take: {outcome.text.partition(': ')[2]}", {"sent": True})
    return outcome


def _set(session: Session, target: str, value: str) -> Outcome:
    if is_secret_name(target) and plain(value) not in _SWITCHES:
        session.secrets.add(value)
    with session.holding_input():
        screen = ScreenDriver(session)
        if chooser := file_choosers.meant_by(screen, target, value):
            did = f"gave {quoted(value, 200)} to {describe.title(chooser)}"
            return _act(screen, did, lambda action: file_choosers.give(action, chooser, value))
        if outcome := _set_menu_toggle(screen, target, value):
            return outcome
        if found := page_driver.input_in_front(session, target, is_settable):
            return set_controls(found[0], [found[1]], value)
        controls = find_controls(screen, target, is_settable)
        require_whole_paragraph(controls[0], target)
        return set_controls(screen, controls, value)


def require_whole_paragraph(node: Node, target: str) -> None:
    """All of a paragraph is replaced, which is not what one means who names a few of its words, or a label."""
    text = (node.value or node.name).strip()
    if node.is_paragraph and not matching.is_id(target.strip()) and (not _is_called(node, target) or text[-1:] == ":"):
        raise TruehandError(
            "not_found",
            f"{quoted(target)} is in the paragraph {node.id}, {quoted(text)}. To replace all of that, give its id. "
            "For a part of it, use the app's Find and Replace.",
        )


def is_settable(node: Node) -> bool:
    """A part of a date is not: its name holds the whole date's."""
    return (is_field(node) or node.role in TOGGLE_ROLES or node.role == "slider") and not dates.is_part(node)


def find_controls(driver: Driver, target: str, prefer: Callable[[Node], bool]) -> list[Node]:
    """The control of that name; or the label of that name, and then the controls that it stands for."""
    if not isinstance(driver, ScreenDriver):
        return [driver.find(target, prefer)]
    node = cells.go_to(driver, target) or driver.find(target, lambda each: prefer(each) or _is_called(each, target))
    if node.is_paragraph:
        return [node]
    if parts := dates.parts_in(node, driver.scene.nodes):
        return [node, *parts]
    if beside := drop_downs.drawn_beside(node, driver.scene):
        return [node, *(_following(node, driver.scene.nodes) if beside.role == "radio" else [beside])]
    return [node, *_following(node, driver.scene.nodes)] if node.role in ("text", "heading", "group") else [node]


def takes_no_keys(driver: Driver, found: Sequence[Node]) -> bool:
    """Whether typing is no way to fill it: a date, a slider, or a drop-down that only chooses."""
    node = found[0]
    is_list = node.role == "combobox" and node.source == "accessibility" and "editable" not in node.states
    return is_list or driver.is_assigned(node) or bool(dates.parts_among(found[1:]))


def set_controls(driver: Driver, found: Sequence[Node], value: str) -> Outcome:
    """`found` is what `find_controls` gave."""
    node, *group = found
    if parts := dates.parts_among(group):
        if dates.show(parts, value):
            return _already(driver, node, f"holds {quoted(value)}")
        return _act(driver, _did(driver, node, value), lambda action: dates.fill(driver, action, parts, value))
    choices = [each for each in (group or found) if each.role in {"radio", *_SELECTED_ROLES}]
    if choices and (group or plain(value) not in _SWITCHES):
        return _switch(driver, _one_of(choices, node, value), True)
    node = group[0] if group else node
    if node.role in TOGGLE_ROLES | _SELECTED_ROLES or (node.role == "button" and plain(value) in _SWITCHES):
        # In a sheet, a tick is often an x or an empty cell.
        if (wanted := (_SWITCHES | {"x": True, "": False}).get(plain(value))) is None:
            raise TruehandError("bad_arguments", f"{describe.name(node)} takes true or false, not {quoted(value)}.")
        return _switch(driver, node, wanted)
    if _holds(driver, node, value):
        return _already(driver, node, f"holds {quoted(value)}")
    return _act(driver, _did(driver, node, value), lambda action: _send(driver, action, node, value))


def _send(driver: Driver, action: Action, node: Node, value: str) -> Check | None:
    # Lists, sliders and grids that a page draws itself are left to the screen, as in any other app.
    if isinstance(driver, ScreenDriver):
        if node.role == "slider":
            return sliders.slide(driver, action, node, value)
        if node.is_paragraph or quirks.is_text_cell(node):
            return _type(driver, action, node, value)
        if node.role == "cell":
            return cells.replace_text(driver, action, node, value)
        if node.role == "combobox" and (check := drop_downs.choose_if_listed(driver, action, node, value)):
            return check
    if driver.is_assigned(node):
        return read_back.of_text(node, driver.text_in, driver.assign(action, node, value), replaces=True)
    if node.role in ("button", "link") or file_choosers.is_opener(node, value):
        return file_choosers.open_and_give(driver, action, node, value)
    # A click on a label may leave the focus in some other field.
    if not is_field(node):
        raise TruehandError("not_found", f"{describe.name(node)} holds no value, and no control was found beside it.")
    return _type(driver, action, node, value)


def _type(driver: Driver, action: Action, field: Node, value: str) -> Check | None:
    takes_lines = "multiline" in field.states or field.is_paragraph or field.role == "cell"
    if "\t" in value or ("\n" in value and not takes_lines and field.source == "accessibility"):
        raise TruehandError("bad_arguments", f"{describe.name(field)} cannot hold a tab or a line break.")
    value = dates.as_shown_in(field, value)
    if isinstance(driver, ScreenDriver) and dates.has_sections(field, value):
        return dates.fill_sections(driver, action, field, value)
    # A number counts only once its field is left.
    commit = "\t" if field.role == "spinbutton" else ""
    if quirks.applies_on_enter(field, driver.scene.window(field.window)):
        commit = "\n"
    typing = Typing(driver, action, value + commit)
    typing.run(field, overwrite=True)
    if "\n" in value and field.is_paragraph:
        # The lines are now paragraphs among the others, and typing has looked for them in the whole document.
        return action.steps[-1].read_back
    return typing.check_of(field, partial(driver.text_in, across_lines="\n" in value), commit)


def _is_called(node: Node, target: str) -> bool:
    """Whether it is a paragraph of just those words."""
    words = re.escape(plain(target))
    return node.is_paragraph and re.fullmatch(read_back.LIST_MARK + words, plain(node.value or node.name)) is not None


def _switch(driver: Driver, node: Node, wanted: bool) -> Outcome:
    state: State = "selected" if node.role in _SELECTED_ROLES else "checked"
    said = f"{'' if wanted else 'not '}{state}"
    if (state in node.states) == wanted:
        return _already(driver, node, f"is {said}")
    if not wanted and (state == "selected" or node.role.endswith("radio")):
        raise TruehandError("bad_arguments", f"{describe.name(node)} is turned off by choosing another. Set that one.")

    def send(action: Action) -> Check:
        driver.click(action, node)
        return read_back.of_state(node, driver.current, state, wanted)

    return _act(driver, f"clicked {named(node)}", send)


def _set_menu_toggle(screen: ScreenDriver, target: str, value: str) -> Outcome | None:
    """For a path such as `View > Status Bar`."""
    path, window = matching.menu_path(target), screen.scene.active
    entry = None
    if len(path) > 1 and window and plain(value) in _SWITCHES:
        with contextlib.suppress(TruehandError):
            entry = menus.entry_at(screen.session, window, path)
    if entry is None or entry.checked is None:
        return None
    if entry.checked != _SWITCHES[plain(value)]:
        return menus.click_target(screen.session, target, pointer.Press())
    state = "checked" if entry.checked else "not checked"
    return Outcome(status="confirmed", text=f"confirmed: {quoted(target)} is {state} already. Nothing was sent.")


def _following(label: Node, nodes: Sequence[Node]) -> list[Node]:
    """The controls after a label, up to the next label. A text that only repeats a control's name is none."""
    after = [node for node in nodes[nodes.index(label) + 1 :] if node.window == label.window] if label in nodes else []
    names = {plain(node.name) for node in after if node.role in TOGGLE_ROLES}
    found: list[Node] = []
    for node in after:
        is_label = node.role in ("text", "heading") and sum(map(str.isalpha, node.name)) > 1
        is_far = not found and node.box.y > label.box.bottom + 3 * label.box.height
        if is_far or (is_label and plain(node.name) not in names and not (node.name == "Week" and not found)):
            break
        if node.role in CONTROL_ROLES:
            found.append(node)
    # Whatever follows a run of radio buttons, or a lone control, belongs to something else.
    return [node for node in found if node.role == found[0].role]


def _one_of(choices: list[Node], label: Node, value: str) -> Node:
    matches = matching.best(value, choices)
    if len(matches) == 1:
        return matches[0]
    listed = ", ".join(quoted(node.name, 60) for node in (matches or choices)[:_MOST_LISTED])
    if matches:
        raise TruehandError("ambiguous", f"{quoted(value)} may be any of {listed}.")
    raise TruehandError("not_found", f"{quoted(label.name)} has no choice {quoted(value)}. It has {listed}.")


def _holds(driver: Driver, node: Node, value: str) -> bool:
    """What pixels read may be a placeholder or a misreading, so it is never taken for the value."""
    if node.source != "accessibility" or node.value is None or node.role == "button" or is_secret_field(node):
        return False
    now = driver.text_in(node)
    return now in (value, dates.as_shown_in(node, value)) or (
        node.role in ("slider", "spinbutton") and read_back.is_same_number(now or "", value)
    )


def _did(driver: Driver, node: Node, value: str) -> str:
    is_secret = is_secret_field(node) or value in driver.session.secrets
    return f"set {named(node)} to {'a password' if is_secret else quoted(value, 200)}"


def _already(driver: Driver, node: Node, state: str) -> Outcome:
    target = describe.element(node, driver.scene, driver.session.viewport())
    return Outcome(
        status="confirmed", text=f"confirmed: {named(node)} {state} already. Nothing was sent.", target=target
    )


def _act(driver: Driver, did: str, send: Callable[[Action], Check | None]) -> Outcome:
    with acting(driver.session) as action:
        check = send(action)
        action.steps[-1] = replace(action.steps[-1], read_back=check)
        return driver.outcome(action, did)
