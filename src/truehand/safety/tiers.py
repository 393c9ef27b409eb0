"""The tier of an action: run it, log it first, ask a person, or refuse."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal

from truehand.keys import Chord
from truehand.names import quoted
from truehand.nodes import FIELD_ROLES, MENU_ROLES, TOGGLE_ROLES, Node
from truehand.platforms.base import System
from truehand.safety import apps, terminals, words
from truehand.safety.intent import Intent

Tier = Literal["auto", "preview", "confirm", "blocked"]

_BLOCKED_KEYS = frozenset({"sysrq", "power", "sleep"})
# More modifiers than these do not make a chord safe.
_BLOCKED_CHORDS = (
    ({"ctrl", "alt"}, {"delete", "backspace", *(f"f{number}" for number in range(1, 13))}),
    ({"alt"}, {"printscreen"}),
)
_LOCKING_CHORDS = {
    "linux": (({"super"}, {"l"}), ({"ctrl", "alt"}, {"l"})),
    "windows": (({"super"}, {"l"}),),
    # Command+L is only the address bar there.
    "macos": (({"super", "ctrl"}, {"q"}), ({"super", "shift"}, {"q"})),
}
_INERT_ROLES = FIELD_ROLES | {"checkbox", "radio", "switch", "tab", "columnheader", "heading", "document", "dialog"}
_SUBMIT_REACH = 8  # Field heights between a field and the button that Enter would press.


@dataclass(frozen=True, slots=True)
class Ruling:
    tier: Tier
    reason: str = ""
    """Completes "This would ..."."""
    subject: str = ""
    """The name by which `--allow` approves it."""
    control: Node | None = None


def classify(intent: Intent, system: System, deny_apps: Collection[str]) -> Ruling:
    if reason := next(_reasons_to_block(intent, system, deny_apps), None):
        return Ruling("blocked", reason)
    if ruling := next(_reasons_to_confirm(intent), None):
        return ruling
    return Ruling("preview" if intent.verb == "type" else "auto")


def _reasons_to_block(intent: Intent, system: System, deny_apps: Collection[str]) -> Iterator[str]:
    if intent.chord and _is_blocked_chord(intent.chord, system):
        yield f"press {intent.chord}, which can lock, log out of or shut down the machine"
    if intent.app and apps.is_denied(intent.app, deny_apps):
        yield f"open {quoted(intent.app.name)}, which is in deny_apps"
    for window in intent.windows:
        if apps.is_denied(window, deny_apps):
            yield f"operate {quoted(window.app)}, which is in deny_apps"
    pages = [node.name for node in intent.around if node.role == "document"]
    if any(map(apps.is_ours, (intent.page_title, *pages, *(window.title for window in intent.windows)))):
        yield "operate Truehand's own dashboard or prompt, which only a person may do"
    if _in_terminal(intent) and (intent.text or _runs_a_command(intent)):
        typed = intent.line + intent.text
        if terminals.wipes_a_disk(typed):
            yield "give a terminal a command that wipes a disk"


def _is_blocked_chord(chord: Chord, system: System) -> bool:
    return chord.key in _BLOCKED_KEYS or any(
        held <= set(chord.modifiers) and chord.key in keys
        for held, keys in (*_BLOCKED_CHORDS, *_LOCKING_CHORDS[system])
    )


def _reasons_to_confirm(intent: Intent) -> Iterator[Ruling]:
    chord = intent.chord
    if intent.verb == "script":
        yield Ruling("confirm", f"run a script in the page: {quoted(intent.text, 600)}", "cdp_evaluate")
    if chord and chord.key == "f4" and "alt" in chord.modifiers:
        yield Ruling("confirm", f"close the window with {chord}", str(chord))
    if chord and chord.key == "delete" and "shift" in chord.modifiers:
        yield Ruling("confirm", f"delete for good with {chord}", str(chord))
    if _in_terminal(intent):
        if _runs_a_command(intent):
            yield Ruling("confirm", f"run {quoted(intent.line + intent.text, 600)} in a terminal", "enter")
        if intent.verb != "click":
            return
    if chord and words.risk_of_command(intent.command):
        yield Ruling("confirm", f"run the command {quoted(intent.command)} with {chord}", intent.command)
    for control in _activated(intent):
        if risk_of(control) or (intent.verb == "drag" and words.is_bin(control.name)):
            name = control.name or control.description
            yield Ruling("confirm", f"activate the {control.role} {quoted(name)}", name, control)
        elif words.agrees(control.name) and (question := _risky_question(intent)):
            reason = f"answer {quoted(control.name)} to {quoted(question, 200)}"
            yield Ruling("confirm", reason, control.name, control)


def risk_of(control: Node) -> words.Risk | None:
    if control.role in _INERT_ROLES:
        return None
    if control.role == "button" or control.role in MENU_ROLES - TOGGLE_ROLES:
        # A button that shows only a sign says what it does in its description.
        is_worded = sum(map(str.isalpha, control.name)) > 1
        return words.risk_of_command(control.name if is_worded else control.description)
    return None if control.role in TOGGLE_ROLES else words.risk_of_label(control.name)


def _in_terminal(intent: Intent) -> bool:
    focus = intent.controls[0] if intent.controls else None
    return any(terminals.is_terminal(window, focus) for window in intent.windows)


def _runs_a_command(intent: Intent) -> bool:
    return "\n" in intent.text or "\r" in intent.text or bool(intent.chord and terminals.runs_the_line(intent.chord))


def _activated(intent: Intent) -> list[Node]:
    """The controls that the action could set off."""
    if intent.verb in ("click", "drag"):
        return list(intent.controls)
    if intent.verb not in ("key", "type"):
        return []
    focus = intent.controls[0] if intent.controls else None
    chord = intent.chord
    enter = chord.key == "enter" if chord else "\n" in intent.text
    space = chord.key == "space" if chord else " " in intent.text
    # Disabled ones count: the text before an Enter may be what enables them.
    commands = [node for node in intent.around if node.role == "button"]
    found = _by_mnemonic(intent, commands)
    if not (enter or space):
        return found
    if focus is None or focus.role == "canvas":
        # Nothing says where the focus is, so any button may have it. Prose is taken to be going into a field.
        is_prose = bool(intent.text.strip()) and not intent.tabbed
        return found if is_prose else [*found, *commands, *_menu_items(intent)]
    if focus.role not in FIELD_ROLES and "editable" not in focus.states:
        found.append(focus)
    if not enter or focus.role in ("button", "link", *MENU_ROLES):
        return found
    if chord and {"ctrl", "super"} & set(chord.modifiers):
        return found + [button for button in commands if risk_of(button) == "commits"]
    if "multiline" in focus.states:
        return found
    return found + _default_button(focus, intent.around) + _submit_button(focus, commands)


def _default_button(focus: Node, around: tuple[Node, ...]) -> list[Node]:
    """Each form of a page has one of its own, which follows its fields."""
    defaults = [node for node in around if "default" in node.states]
    following = around[around.index(focus) :] if focus in around else ()
    return [node for node in following if node in defaults][:1] or defaults


def _menu_items(intent: Intent) -> list[Node]:
    """The items of an open menu."""
    owners = {window.id for window in intent.windows if window.kind != "popup"}
    return [node for node in intent.around if node.window not in owners and "disabled" not in node.states]


def _by_mnemonic(intent: Intent, commands: list[Node]) -> list[Node]:
    """Controls whose underlined letter this may be. No tree says which letter that is, so any in the name counts."""
    letters = intent.chord.key if intent.chord and len(intent.chord.key) == 1 else intent.text[:1].casefold()
    held = set(intent.chord.modifiers) - {"shift"} if intent.chord else set()
    if not letters.isalpha() or held - {"alt"}:
        return []
    reachable = [node for node in _menu_items(intent) if node.role in MENU_ROLES]
    titles = [node for node in intent.around if node.role in MENU_ROLES and node not in reachable]
    if held and not any(title.name.casefold().startswith(letters) for title in titles):
        reachable += commands
    # An initial is nearly always the underlined letter.
    initials = [node for node in reachable if node.name.casefold().startswith(letters)]
    return initials or [node for node in reachable if letters in node.name.casefold()]


def _submit_button(field: Node, commands: list[Node]) -> list[Node]:
    """The Send or Pay button that follows a field, which Enter in that field usually presses."""
    if field.role not in FIELD_ROLES or field.role == "searchbox":
        return []
    reach = field.box.height * _SUBMIT_REACH
    following = [button for button in commands if field.box.y <= button.box.center.y <= field.box.bottom + reach]
    first = min((button.box.y for button in following), default=0)
    return [button for button in following if button.box.y < first + field.box.height and risk_of(button) == "commits"]


def _risky_question(intent: Intent) -> str:
    """What a dialog asks, if Yes or OK would send or delete."""
    frames = [node.box for node in intent.around if node.role in ("dialog", "alert")]
    frames += [window.box for window in intent.windows if window.kind == "dialog"]
    texts = [node.name for node in intent.around if node.role in ("text", "heading", "dialog", "alert")
             and any(frame.overlaps(node.box) for frame in frames)]  # fmt: skip
    asks = any("?" in text or "？" in text for text in texts)
    return next((text for text in texts if asks and words.risk_of_question(text)), "")
