"""Which elements a name or description means. A near miss is offered to the caller, never acted on."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from truehand.geometry import Box
from truehand.names import plain
from truehand.nodes import CONTROL_ROLES, FIELD_ROLES, MENU_ROLES, TOGGLE_ROLES, Node
from truehand.sight.scene import CONTAINER_ROLES

_ROLE_WORDS: dict[str, Collection[str]] = {
    **dict.fromkeys(("field", "box", "input", "text field", "text box", "textbox", "text area", "entry"), FIELD_ROLES),
    **dict.fromkeys(("checkbox", "check box", "toggle", "switch", "radio", "radio button"), TOGGLE_ROLES),
    **dict.fromkeys(("menu", "menu item"), MENU_ROLES),
    **dict.fromkeys(("dropdown", "drop-down", "combo box", "combobox", "list"), ("combobox",)),
    **dict.fromkeys(("item", "row", "option", "folder", "file"), ("option", "cell", "treeitem", "text", *MENU_ROLES)),
    "icon": ("img", "shape", "button"),
    "label": ("text",),
    **{role: (role,) for role in ("button", "link", "tab", "slider", "cell", "text", "heading", "canvas")},
}
_NEVER_NAMES = frozenset({"textbox", "checkbox", "combobox", "dropdown", "slider", "canvas"})
_AUTOMATION_TYPES: dict[str, Collection[str]] = {
    "edit": ("textbox", "searchbox"),
    "document": ("document", "textbox"),
    "hyperlink": ("link",),
    "radiobutton": ("radio",),
    "tabitem": ("tab",),
    "listitem": ("option", "listitem"),
    "dataitem": ("cell",),
    "headeritem": ("columnheader",),
    "image": ("img",),
    "spinner": ("spinbutton",),
    "menuitem": MENU_ROLES,
}
# Letters that OCR takes for one another.
_LOOKALIKES = str.maketrans("il|1!0o5", "lllllOOs", " ")
_MISREAD_RATIO = 85
_NEIGHBOUR_LINES = 5
# A letter or digit of a script that puts spaces between its words: not Thai, Chinese or Japanese.
_IN_A_WORD = r"[^\W_\u0e00-\u0e7f\u3040-\u9fff]"


def is_id(target: str) -> bool:
    return re.fullmatch(r"e[1-9]\d{0,9}", target) is not None


def menu_path(target: str) -> list[str]:
    """The parts of `File > Save As`; one part for any other target."""
    parts = re.split(r"\s*(?:->|[>→›])\s*", target.strip())
    return parts if all(parts) else [target]


def roles_meant(control_type: str) -> Collection[str]:
    """Takes ARIA's names, and UI Automation's such as `ControlType.Edit`."""
    name = control_type.strip().casefold().removeprefix("controltype.")
    return _AUTOMATION_TYPES.get(name, (name,))


def best(target: str, nodes: Sequence[Node]) -> list[Node]:
    """The nodes that match equally well, and better than any other."""
    wanted = plain(target)
    name, roles = _split_role(wanted)
    # `Link` or `Tab` alone is more likely a name that is absent than a description.
    is_description = bool(name) or wanted.startswith("the ") or " " in wanted or wanted in _NEVER_NAMES
    of_role = [node for node in nodes if node.role in roles and is_description]
    # Pixels often cannot tell a link or a tab from text, so there the role is only a hint.
    drawn = [node for node in nodes if node.source != "accessibility"] if roles and name else []
    attempts: tuple[Callable[[], list[Node]], ...] = (
        lambda: _named(wanted, nodes, target),
        lambda: (_named(name, of_role, target) or _named(name, drawn, target)) if name else of_role,
        lambda: [node for node in nodes if target == node.automation_id or wanted == plain(node.description)],
        lambda: [node for node in nodes if node.value and wanted == plain(node.value)],
        lambda: _misread(wanted, nodes),
        lambda: _without_first_letter(wanted, nodes),
        lambda: _partial(wanted, nodes),
        lambda: _partial(name, of_role) if name else [],
    )
    for attempt in attempts if wanted else ():
        if found := attempt():
            return _preferred(found)
    return []


def whole(name: str, nodes: Sequence[Node]) -> list[Node]:
    """The nodes of just that name, as far as OCR can tell."""
    return _named(plain(name), nodes, name) or _misread(plain(name), nodes)


def best_names(target: str, names: Sequence[str]) -> list[str]:
    """`best`, among texts that have no place on the screen, such as the options of a closed list."""
    rows = enumerate(dict.fromkeys(names))
    nodes = [Node(role="text", name=name, box=Box(0, row, 1, 1), source="accessibility") for row, name in rows]
    return [node.name for node in best(target, nodes)]


def key_words(target: str) -> list[str]:
    """Words that every name matching `target` holds, by which a large page is narrowed down. None for a bare role."""
    name, _ = _split_role(plain(target))
    return re.findall(r"\w+", name.replace("ς", "σ")) or [sign for sign in name if sign not in " -'."]


def nearest(target: str, nodes: Sequence[Node], count: int = 5) -> list[Node]:
    wanted = plain(target)
    named = [node for node in nodes if node.name or node.role in FIELD_ROLES]
    return sorted(named, key=lambda node: -fuzz.WRatio(wanted, plain(node.name)))[:count]


def _split_role(wanted: str) -> tuple[str, Collection[str]]:
    """`the save button` is the name `save` and the role `button`."""
    wanted = wanted.removeprefix("the ")
    for words in sorted(_ROLE_WORDS, key=len, reverse=True):
        if wanted == words or wanted.endswith(f" {words}"):
            return wanted.removesuffix(words).strip(" \"'"), _ROLE_WORDS[words]
    return wanted, ()


def _named(name: str, nodes: Sequence[Node], as_written: str) -> list[Node]:
    found = _preferred([node for node in nodes if plain(node.name) in (name, name.removeprefix("the "))])
    return [node for node in found if node.name == as_written] or found


def _misread(wanted: str, nodes: Sequence[Node]) -> list[Node]:
    """OCR may get a letter wrong. Other lengths and other numbers mean other things."""

    def could_be(name: str) -> bool:
        if name.translate(_LOOKALIKES) == wanted.translate(_LOOKALIKES):
            return True
        if len(name) != len(wanted) or re.findall(r"\d+", name) != re.findall(r"\d+", wanted):
            return False
        # An underlined first letter turns File into Eile.
        return (name[0], name[1:]) == ("e", wanted[1:]) or fuzz.ratio(name, wanted) >= _MISREAD_RATIO

    return [node for node in nodes if node.source != "accessibility" and node.name and could_be(plain(node.name))]


def _without_first_letter(wanted: str, nodes: Sequence[Node]) -> list[Node]:
    """OCR may lose a menu item's first letter to its underline or its icon.

    The rest then starts in lower case, and a letter's width further in than the items around it. `Review` does
    neither, so it is not taken for `Preview`.
    """
    lines = [node for node in nodes if node.source == "ocr" and node.name]

    def is_indented(node: Node) -> bool:
        box = node.box
        return any(
            other.window == node.window
            and other.name[0].isupper()
            and 0 < abs(other.box.y - box.y) <= _NEIGHBOUR_LINES * other.box.height
            and 0.25 * other.box.height <= box.x - other.box.x <= 1.3 * other.box.height
            for other in lines
        )

    return [n for n in lines if n.name[0].islower() and plain(n.name) == wanted[1:] and is_indented(n)]


def _partial(wanted: str, nodes: Sequence[Node]) -> list[Node]:
    """Whole words inside a longer text. A control must begin with them: `Save` never means `Don't Save`."""
    pattern = re.compile(rf"(?<!{_IN_A_WORD}){re.escape(wanted)}(?!{_IN_A_WORD})")
    found = []
    for node in nodes:
        hit = pattern.search(plain(node.name))
        if not hit or node.role in CONTAINER_ROLES:
            continue
        is_command = node.role in CONTROL_ROLES - FIELD_ROLES - TOGGLE_ROLES and len(node.name.split()) < 5
        if hit.start() == 0 or not is_command:
            found.append(_narrowed(node, wanted))
    return found


def _narrowed(node: Node, wanted: str) -> Node:
    """A line of OCR text, with its box cut down to the wanted words."""
    count = len(wanted.split())
    for start in range(len(node.words) if node.role == "text" else 0):
        words = node.words[start : start + count]
        if plain(" ".join(word.text for word in words)).strip(",;!?\"'()") == wanted:
            return replace(node, box=Box.around(word.box for word in words))
    return node


def _preferred(nodes: list[Node]) -> list[Node]:
    """A control beats its label, a live one beats a disabled one, and one inside another counts once."""
    tests: tuple[Callable[[Node], bool], ...] = (
        lambda node: node.role not in CONTAINER_ROLES,
        lambda node: node.role in CONTROL_ROLES,
        lambda node: "disabled" not in node.states,
    )
    for test in tests:
        nodes = [node for node in nodes if test(node)] or nodes
    distinct: list[Node] = []
    for node in sorted(nodes, key=lambda node: node.box.area):
        if not any(kept.window == node.window and node.box.encloses(kept.box) for kept in distinct):
            distinct.append(node)
    return [node for node in nodes if node in distinct]
