"""What must be true afterwards, from the task's own words."""

from dataclasses import dataclass

from truehand.desktop.conditions import Check
from truehand.instructions import grammar, kinds
from truehand.instructions.quotes import NotUnderstood


@dataclass(frozen=True, slots=True)
class Derived:
    checks: tuple[Check, ...] = ()
    is_complete: bool = False
    """Whether the checks, if they hold, show the whole task done."""


def derive(task: str) -> Derived:
    try:
        instructions = grammar.parse(task)
    except NotUnderstood:
        return Derived()
    checks: list[Check] = []
    typed: list[str] = []
    is_complete = True
    for instruction in instructions:
        match instruction:
            case kinds.Open(name) | kinds.SwitchTo(name):
                checks.append(Check("window_title", name))
            case kinds.GoTo(url):
                checks = [Check("url", url)]
            case kinds.Type(text, field, replace):
                typed.append(text)
                checks.append(Check("element_value", text, field) if replace else Check("text_visible", text))
            case kinds.Tick(target, on):
                checks.append(Check("element_checked", str(on).lower(), target))
            case kinds.WaitFor(text, gone):
                checks, is_complete = [Check("text_gone" if gone else "text_visible", text)], True
            case kinds.SaveAs():
                path = str(instruction.full_path)
                checks = [Check("file_exists", path), *(Check("file_contains", text, path) for text in typed)]
                is_complete = True
            case kinds.Wait():
                pass
            case _:
                checks, is_complete = [], False
    return Derived(tuple(checks), is_complete and bool(checks))
