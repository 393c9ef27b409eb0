"""A skill as a Python program that uses only the public library."""

import json
import keyword
import re
from collections.abc import Iterator, Sequence

from truehand.agent.deciders.skills import templates
from truehand.agent.deciders.skills.skill import Control, Skill, SkillStep
from truehand.names import quoted
from truehand.safety.named_secrets import names_in

_SHAPE = """\
# {title}
# Exported from the Truehand skill {id}. It starts from the screen that the skill starts from.

import sys

from truehand import Desktop, Outcome


def perform(desktop: Desktop{parameters}) -> None:
{body}
{helpers}

if __name__ == "__main__":
    if len(sys.argv) != {count}:
        sys.exit(f"usage: {{sys.argv[0]}}{usage}")
    with Desktop({options}) as desktop:
        perform(desktop, *sys.argv[1:])
"""
_READ_BACK = """

def read_back(outcome: Outcome) -> None:
    if outcome.status != "confirmed":
        sys.exit(outcome.text)
"""
_CALL = """

def call(desktop: Desktop, tool: str, **args: object) -> None:
    result = desktop.call(tool, args)
    if result.code:
        sys.exit(result.text)
"""
_TAKEN = ("desktop", "sys", "call", "perform", "read_back")


def as_python(skill: Skill) -> str:
    writer = _Writer(skill)
    body = "\n".join(f"    {line}" for line in writer.lines())
    secrets = sorted({f"secret:{name}" for step in skill.steps for text in step.templates for name in names_in(text)})
    source = _SHAPE.format(
        title=quoted(skill.title, 10_000)[1:-1].replace('\\"', '"').replace("coding", "Coding"),
        id=skill.id,
        parameters="".join(f", {name}: str" for name in writer.names.values()),
        body=body,
        helpers=_READ_BACK * ("    read_back(" in body) + _CALL * ("    call(" in body),
        count=len(writer.names) + 1,
        usage="".join(f" {name.upper()}" for name in writer.names.values()),
        options=f"allow={json.dumps(secrets)}" if secrets else "",
    )
    return source if "    read_back(" in body else source.replace("import Desktop, Outcome", "import Desktop")


class _Writer:
    def __init__(self, skill: Skill) -> None:
        self._skill = skill
        self.names: dict[int, str] = {}
        """Of the parameters, each after the field that it goes into."""
        for number in sorted(templates.places(skill.task) - skill.fixed.keys()):
            fields = (step.target.name for step in skill.steps if step.target and f"{{{number}}}" in step.args.values())
            name = re.sub(r"[^a-z0-9]+", "_", next(fields, "").casefold()).strip("_")
            is_free = (
                name.isidentifier() and not keyword.iskeyword(name) and name not in (*_TAKEN, *self.names.values())
            )
            self.names[number] = name if is_free else f"value{number}"

    def lines(self) -> Iterator[str]:
        skill, window = self._skill, None
        if skill.after:
            yield f"# The skill begins after {skill.after} steps of plain instructions, which are not part of it."
        for step in skill.steps:
            place = step.window
            if place and place != window and place.kind in ("normal", "dialog"):
                title, window = self._text(place.title.strip("*•● ") or place.app), place
                yield (
                    f'desktop.wait_for("window_title", {title})'
                    if place.kind == "dialog"
                    else f"desktop.focus({title})"
                )
            for setting in step.settings:
                if setting.state or setting.control.role != "radio":
                    state = json.dumps(setting.state, ensure_ascii=False)
                    state = state if isinstance(setting.state, str) else f'"{state}"'
                    yield f"desktop.set_value({self._target(setting.control)}, {state})"
            if step.question:
                yield f'if input({json.dumps(step.question + " [y/N] ")}) != "y":'
                yield '    sys.exit("Not approved.")'
            yield from self._step(step)
        for check in skill.proof:
            target = f", target={self._text(check.target)}" if check.target else ""
            yield f"desktop.wait_for({json.dumps(check.kind)}, {self._text(check.value)}{target})"

    def _step(self, step: SkillStep) -> Iterator[str]:
        args = {name: self._text(value) if isinstance(value, str) else repr(value) for name, value in step.args.items()}
        target = self._target(step.target) if step.target else args.get("target")
        args.pop("target", None)

        def options(*names: str) -> str:
            return "".join(f", {name}={args[name]}" for name in names if name in args)

        if step.leaves_checked is not None and " > " not in str(step.args.get("target", "")):
            yield f'desktop.set_value({target}, "{str(step.leaves_checked).lower()}")'
        elif step.tool == "smart_click":
            click = f"desktop.click({target}{options('button', 'count', 'modifiers')})"
            if step.leaves_checked is not None:
                yield f'if desktop.check("element_checked", "{str(not step.leaves_checked).lower()}", target={target}):'
            yield click if step.leaves_checked is None else f"    {click}"
        elif step.tool in ("set_value", "smart_type"):
            into = f", into={target}" if target else ""
            typing = f"desktop.type({args.get('text')}{into}{options('replace')})"
            line = typing if step.tool == "smart_type" else f"desktop.set_value({target}, {args['value']})"
            yield f"read_back({line})" if step.outcome == "confirmed" else line
        elif step.tool == "key_press":
            yield f"desktop.press({args['key']}{options('repeat', 'hold_ms')})"
        elif step.tool == "mouse_hover":
            yield f"desktop.hover({target})"
        elif step.tool == "mouse_scroll":
            yield f"desktop.scroll({args['direction']}{options('amount')})"
        elif step.tool == "navigate_browser":
            yield f"desktop.navigate({args['url']})"
        elif step.tool == "open_app":
            yield f"desktop.open_app({args.get('name', json.dumps(''))}{options('file')})"
        elif step.tool != "focus_window":
            args |= {"target": target} if target else {}
            yield f'call(desktop, "{step.tool}"{options(*filter(str.isidentifier, args))})'

    def _target(self, control: Control) -> str:
        name = control.name or control.role
        return self._text(f"{control.beside} > {name}" if control.beside else name)

    def _text(self, template: str) -> str:
        """An expression for a template: its literal parts and its parameters, joined."""
        numbers = range(1, len(templates.places(self._skill.task)) + 1)
        values: Sequence[str] = [self._skill.fixed.get(number, f"\0{number}\0") for number in numbers]
        parts = templates.fill(template, values).split("\0")
        written = [
            self.names[int(part)] if index % 2 else json.dumps(part, ensure_ascii=False)
            for index, part in enumerate(parts)
            if part
        ]
        return " + ".join(written) or '""'
