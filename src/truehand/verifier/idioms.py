"""Several instructions that together mean one thing, such as the three that save a file through its dialog."""

import re
from collections.abc import Sequence
from dataclasses import replace

from truehand.instructions import kinds
from truehand.instructions.kinds import Instruction
from truehand.instructions.task import ABSOLUTE_PATH
from truehand.names import plain
from truehand.sight.matching import menu_path

SAVE, NEW, CLOSE, NEXT_FIELD = "save", "new file", "close window", "next field"
_SAVE_AS, _SELECT_ALL, _ENTER = "save as", "select all", "enter"
_MOD = r"(?:ctrl|control|cmd|command|mod)\+"
_COMMANDS = {
    SAVE: rf"save(?:file|document)?|{_MOD}s",
    _SAVE_AS: rf"saveas|{_MOD}shift\+s",
    NEW: rf"new(?:file|document)?|{_MOD}n",
    CLOSE: rf"closewindow|quit(?:app)?|exit|alt\+f4|{_MOD}q",
    NEXT_FIELD: r"tab|nextfield",
    _SELECT_ALL: rf"select(?:all(?:text)?|everything)|{_MOD}a",
    _ENTER: r"enter|return",
}


def simplify(instructions: Sequence[Instruction]) -> list[Instruction]:
    simple: list[Instruction] = []
    rest = instructions
    while rest:
        meant, used = _first(rest, simple[-1] if simple else None)
        simple.append(meant)
        rest = rest[used:]
    return simple


def _first(steps: Sequence[Instruction], previous: Instruction | None) -> tuple[Instruction, int]:
    """What the first steps mean, and how many of them that took."""
    if isinstance(previous, kinds.Type) and isinstance(steps[0], kinds.Type) and not steps[0].field:
        return replace(steps[0], field=previous.field), 1
    command = _command(steps[0])
    typing = steps[1] if len(steps) > 1 and isinstance(steps[1], kinds.Type) else None
    if typing and command in (SAVE, _SAVE_AS) and re.match(ABSOLUTE_PATH, typing.text) and len(steps) > 2:
        closing = steps[2]
        if _command(closing) == _ENTER or (
            isinstance(closing, kinds.Click) and plain(closing.target) in ("save", "ok")
        ):
            return kinds.SaveAs(typing.text), 3
    if command == _ENTER and isinstance(previous, kinds.Type) and not previous.field and len(steps) > 1:
        is_saved_next = isinstance(steps[1], kinds.SaveAs) or _command(steps[1]) == SAVE
        if is_saved_next or (typing and not typing.field):
            return kinds.Type("\n"), 1
    if typing and not typing.field:
        if command == _SELECT_ALL:
            return replace(typing, replace=True), 2
        if command in (NEW, NEXT_FIELD):
            return kinds.Shortcut(command), 1
    # On its own a new document or a Tab is a key like any other.
    return (kinds.Shortcut(command) if command in (SAVE, CLOSE) else _blind(steps[0], command)), 1


def _blind(step: Instruction, command: str) -> Instruction:
    return kinds.Press(f"the command {command}") if command in (NEW, NEXT_FIELD) else step


def _command(step: Instruction) -> str:
    match step:
        case kinds.Shortcut(words) | kinds.Press(words, 1):
            pass
        case kinds.Click(target, "left", 1) if len(menu_path(target)) > 1:
            words = menu_path(target)[-1]
        case kinds.Choose(option, source) if plain(source) in ("file", "file menu"):
            words = option
        case _:
            return ""
    squeezed = re.sub(r"\b(?:the|a|this|it)\b|\s", "", plain(words))
    return next((command for command, pattern in _COMMANDS.items() if re.fullmatch(pattern, squeezed)), "")
