"""Which controls an action could set off, whether by pointer, by key or by a typed character."""

from dataclasses import replace

from truehand.keys import Chord
from truehand.names import plain
from truehand.nodes import FIELD_ROLES, MENU_ROLES, TOGGLE_ROLES, Node
from truehand.safety import words
from truehand.safety.intent import Intent

_INERT_ROLES = FIELD_ROLES | {"checkbox", "radio", "switch", "tab", "columnheader", "heading", "document", "dialog"}
_SUBMIT_REACH = 8  # Field heights between a field and the button that Enter would press.
_CHARACTERS = {"space": " ", "enter": "\n", "tab": "\t"}
_OPTION_STEPS = {"down": 1, "right": 1, "up": -1, "left": -1}
_OPTION_JUMPS = frozenset({"home", "end", "pageup", "pagedown"})


def risk_of(control: Node) -> words.Risk | None:
    """What activating the control would risk, going by its name."""
    if control.role in _INERT_ROLES:
        return None
    if control.role == "button" or control.role in MENU_ROLES - TOGGLE_ROLES:
        # A button that shows only a sign says what it does in its description.
        is_worded = sum(map(str.isalpha, control.name)) > 1
        return words.risk_of_command(control.name if is_worded else control.description)
    return None if control.role in TOGGLE_ROLES else words.risk_of_label(control.name)


def takes_text(node: Node | None) -> bool:
    """Whether a typed character is text there. Anywhere else it is a key, and may be a mnemonic or a shortcut."""
    if node is None or (node.role == "combobox" and node.source == "accessibility" and "editable" not in node.states):
        return False
    return node.role in FIELD_ROLES or "editable" in node.states


def is_in_dialog(intent: Intent) -> bool:
    """Whether keys go to a dialog: a window of that kind, or one that a page or a browser draws in its own."""
    focus = intent.controls[:1]
    frames = [node for node in intent.around if node.role in ("dialog", "alert")]
    return any(window.kind == "dialog" for window in intent.windows) or any(
        frame.box.encloses(node.box) for frame in frames for node in focus
    )


def activated(intent: Intent) -> list[Node]:
    """The controls that the action could set off. In doubt, a control is included."""
    if intent.verb in ("click", "drag"):
        return list(intent.controls)
    if intent.verb not in ("key", "type"):
        return []
    focus = intent.controls[0] if intent.controls else None
    # Disabled ones count: the text before an Enter may be what enables them.
    buttons = [node for node in intent.around if node.role == "button"]
    return [
        *_by_mnemonic(intent, focus, buttons),
        *_by_choosing(intent, focus),
        *_by_enter_or_space(intent, focus, buttons),
    ]


def commands(intent: Intent) -> list[tuple[Chord, str]]:
    """The menu commands whose shortcut is the chord, or one of the typed characters."""

    def is_pressed(shortcut: Chord) -> bool:
        if intent.chord:
            return shortcut == intent.chord
        character = _CHARACTERS.get(shortcut.key, shortcut.key if len(shortcut.key) == 1 else None)
        return character is not None and set(shortcut.modifiers) <= {"shift"} and character in intent.text.lower()

    return [(shortcut, command) for shortcut, command in intent.shortcuts if is_pressed(shortcut)]


def _by_enter_or_space(intent: Intent, focus: Node | None, buttons: list[Node]) -> list[Node]:
    chord = intent.chord
    enter = chord.key == "enter" if chord else "\n" in intent.text
    space = chord.key == "space" if chord else " " in intent.text
    if not (enter or space):
        return []
    if focus is None or focus.role == "canvas":
        # Nothing says where the focus is, so any button may have it. Prose is taken to be going into a field,
        # though its Enter still presses a dialog's default button.
        is_prose = bool(intent.text.strip()) and not intent.tabbed and not (enter and is_in_dialog(intent))
        return [] if is_prose else [*buttons, *_menu_items(intent)]
    found = [] if takes_text(focus) else [*intent.controls, *_highlighted(intent)]
    if not enter or focus.role in ("button", "link", *MENU_ROLES):
        return found
    if chord and {"ctrl", "super"} & set(chord.modifiers):
        return found + [button for button in buttons if risk_of(button) == "commits"]
    if "multiline" in focus.states:
        return found
    return found + _highlighted(intent) + _default_button(focus, intent.around) + _submit_button(focus, buttons)


def _highlighted(intent: Intent) -> list[Node]:
    """The highlighted entry of an open list or a command palette. Enter takes it, though a field has the focus."""
    focus, popups = intent.controls[0], _menu_items(intent)
    opens_a_list = focus.role in ("combobox", "searchbox") or "expanded" in focus.states or is_in_dialog(intent)
    return [
        node
        for node in intent.around
        if "selected" in node.states and (node in popups or (opens_a_list and node.role in ("option", *MENU_ROLES)))
    ]


def _default_button(focus: Node, around: tuple[Node, ...]) -> list[Node]:
    """Each form of a page has one of its own, which follows its fields."""
    defaults = [node for node in around if "default" in node.states]
    following = around[around.index(focus) :] if focus in around else ()
    return [node for node in following if node in defaults][:1] or defaults


def _submit_button(field: Node, buttons: list[Node]) -> list[Node]:
    """The Send or Pay button that follows a field, which Enter in that field usually presses."""
    if field.role not in FIELD_ROLES or field.role == "searchbox":
        return []
    reach = field.box.height * _SUBMIT_REACH
    following = [button for button in buttons if field.box.y <= button.box.center.y <= field.box.bottom + reach]
    first = min((button.box.y for button in following), default=0)
    return [button for button in following if button.box.y < first + field.box.height and risk_of(button) == "commits"]


def _menu_items(intent: Intent) -> list[Node]:
    """The items of an open menu."""
    owners = {window.id for window in intent.windows if window.kind != "popup"}
    return [node for node in intent.around if node.window not in owners and "disabled" not in node.states]


def _by_mnemonic(intent: Intent, focus: Node | None, buttons: list[Node]) -> list[Node]:
    """Controls whose underlined letter may be among the keys. No tree says which that is, so any in the name counts."""
    chord = intent.chord
    held = set(chord.modifiers) - {"shift"} if chord else set()
    if held - {"alt"} or (chord and len(chord.key) > 1):
        return []
    items = [node for node in _menu_items(intent) if node.role in MENU_ROLES or node.source != "accessibility"]
    titles = [node for node in intent.around if node.role in MENU_ROLES and node not in items]
    # Qt's message boxes, LibreOffice's dialogs and all of Windows take the letter without Alt.
    is_bare = not takes_text(focus) and is_in_dialog(intent)
    found = []
    for letter in filter(str.isalnum, dict.fromkeys(chord.key if chord else intent.text.casefold())):
        opens_a_menu = any(title.name.casefold().startswith(letter) for title in titles)
        reachable = items + buttons if is_bare or (held and not opens_a_menu) else items
        # The letter in brackets, or else the initial, is nearly always the underlined one.
        likely = [node for node in reachable if _likely_mnemonic(node.name) == letter]
        found += likely or [node for node in reachable if letter in node.name.casefold()]
    return found


def _likely_mnemonic(name: str) -> str:
    """`d` for both `Delete` and `删除(D)`."""
    bare = name.casefold().rstrip(".… ")
    return bare[-2] if bare[-3:-2] == "(" and bare.endswith(")") else bare[:1]


def _by_choosing(intent: Intent, focus: Node | None) -> list[Node]:
    """The options that keys would choose in a closed drop-down. A list of actions runs each as it is chosen."""
    choices, key = intent.choices, intent.chord.key if intent.chord else ""
    if focus is None or not choices or (intent.chord and "alt" in intent.chord.modifiers):
        return []
    if key in _OPTION_STEPS and focus.value in choices:
        place = choices.index(focus.value) + _OPTION_STEPS[key]
        chosen = choices[place : place + 1] if place >= 0 else ()
    elif key in _OPTION_STEPS or key in _OPTION_JUMPS:
        chosen = choices
    else:
        initial = (key if len(key) == 1 else intent.text.strip()[:1]).casefold()
        chosen = tuple(choice for choice in choices if initial and plain(choice).startswith(initial))
    return [replace(focus, role="option", name=choice, states=frozenset()) for choice in chosen]
