"""The tool calls that carry out each plain instruction.

A flow is a generator, so it looks at the screen only after the step before has run.
"""

import contextlib
import dataclasses
import itertools
import re
from collections.abc import Collection, Iterator, Sequence

from truehand.agent.deciders.leftovers import Dialogs
from truehand.agent.decisions import Act
from truehand.desktop import conditions, describe, shortcuts, targets, windows
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.instructions import kinds
from truehand.names import plain, quoted
from truehand.nodes import FIELD_ROLES, TOGGLE_ROLES, Node
from truehand.platforms.base import Window
from truehand.sight import quirks, stack

_DIALOG_TIMEOUT = 10.0
_LONGEST_WAIT = 30.0
_MOST_QUESTIONS = 2
_DOCUMENT_INSTRUCTIONS = (kinds.Open, kinds.SwitchTo, kinds.SaveAs, kinds.Replace)
"""With one of these in a task, text that names no field is meant for a document, and not for a dialog."""


class Stuck(Exception):
    """The screen is not what the flow needs."""


class Flows:
    def __init__(self, session: Session | None) -> None:
        """Without a session, as in a dry run, each flow gives the steps that it would usually take."""
        self._session = session
        self._dialogs = Dialogs(session) if session else None
        self._is_about_a_document = False

    def acts_for(self, instructions: Sequence[kinds.Instruction]) -> Iterator[Act]:
        self._is_about_a_document = any(isinstance(each, _DOCUMENT_INSTRUCTIONS) for each in instructions)
        for instruction, then in itertools.zip_longest(instructions, instructions[1:]):
            fills_fields = all(isinstance(each, kinds.Type) and each.field for each in (instruction, then))
            for act in self._acts_for(instruction):
                yield dataclasses.replace(act, more_follows=fills_fields and act.tool == "smart_type")
        # A task that goes on after saving may answer the question itself.
        last = instructions[-1] if instructions else None
        if isinstance(last, kinds.Shortcut) and shortcuts.name_of(last.intent) == "save":
            yield from self._keep_the_format()

    def cancel(self) -> None:
        """Close the dialogs of a flow that did not get to its end."""
        if self._dialogs:
            self._dialogs.cancel()

    def _acts_for(self, instruction: kinds.Instruction) -> Iterator[Act]:
        match instruction:
            case kinds.Open(app):
                yield Act("open_app", {"name": app})
            case kinds.SwitchTo(name):
                is_open = self._session is None or self._window_named(name)
                yield Act("focus_window", {"title": name}) if is_open else Act("open_app", {"name": name})
            case kinds.GoTo(url):
                yield Act("navigate_browser", {"url": url})
            case kinds.Click(target, button, count):
                options = ({"button": button} if button != "left" else {}) | ({"count": count} if count > 1 else {})
                yield _click(self._in_menus(target), **options)
            case kinds.Type(text, field, replace):
                yield from self._type(text, field, replace)
            case kinds.Tick(target, on):
                yield from self._tick(self._in_menus(target), on)
            case kinds.Choose(option, source):
                yield from self._choose(option, source)
            case kinds.Press(key, times):
                yield from [Act("key_press", {"key": key})] * times
            case kinds.Shortcut(intent):
                yield Act("shortcuts_execute", {"intent": intent})
            case kinds.Scroll(direction, notches):
                yield Act("mouse_scroll", {**self._middle(), "direction": direction, "amount": notches})
            case kinds.Wait(seconds):
                while seconds > 0:
                    yield Act("wait", {"seconds": max(0.1, min(seconds, _LONGEST_WAIT))})
                    seconds -= _LONGEST_WAIT
            case kinds.WaitFor(text, gone):
                yield Act(
                    "wait_for", {"kind": "text_gone" if gone else "text_visible", "value": text, "timeout_ms": 30_000}
                )
            case kinds.SaveAs():
                yield from self._in_dialogs(self._save_as(str(instruction.full_path)))
            case kinds.Replace(old, new):
                yield from self._in_dialogs(self._replace(old, new, minds_case=instruction.minds_case))
            case kinds.TakeScreenshot():
                yield Act("desktop_screenshot", {})

    def _type(self, text: str, field: str, replace: bool) -> Iterator[Act]:
        # "into Mousepad" names an app, not a field.
        if (
            field
            and (window := self._window_named(field))
            and windows.is_of_app(window, field)
            and not self._shows(field)
        ):
            yield Act("focus_window", {"processId": window.pid})
            field = ""
        if field:
            yield Act("smart_type", {"text": text, "target": field} | ({"replace": True} if replace else {}))
        else:
            if self._is_about_a_document:
                self._require_the_document()
            yield Act("type_text", {"text": text})

    def _in_dialogs(self, flow: Iterator[Act]) -> Iterator[Act]:
        self._require_the_document()
        if self._dialogs:
            self._dialogs.flow_begins(self._active())
        yield from flow
        if self._dialogs:
            self._dialogs.flow_ends()

    def _require_the_document(self) -> None:
        if self._dialogs and (dialog := self._dialogs.in_the_way()):
            raise Stuck(f"The {describe.title(dialog)} was open before this task, and is in its way. Close it first.")

    def _tick(self, target: str, on: bool) -> Iterator[Act]:
        if self._session:
            try:
                checked = conditions.is_checked(self._session, target)
            except TruehandError as error:
                raise Stuck(error.message) from None
            if checked is None:
                raise Stuck(f"{quoted(target)} is nothing that can be ticked.")
            if checked == on:
                return
        yield _click(target)

    def _choose(self, option: str, source: str) -> Iterator[Act]:
        holder = self._find(source)
        is_list = holder is not None and holder.role not in ("combobox", "menuitem", "button", "textbox")
        if (holder is None or is_list) and self._shows(option):
            yield _click(option)
        else:
            yield _click(f"{source} > {option}")

    def _save_as(self, path: str) -> Iterator[Act]:
        document = self._active()
        yield self._command(r"save as", "save as")
        dialog = chooser = self._await_other_window(document, "a dialog to save with")
        yield Act("set_value", {"target": "file chooser", "value": path})
        if self._session is None or dialog is None:
            return
        for _ in range(_MOST_QUESTIONS):
            dialog = self._await_other_window(dialog, "the dialog to close")
            if dialog is None or document is None or dialog.id == document.id:
                return
            # Replacing a file is in the confirm tier, so a person is asked.
            button = self._named(r"replace|overwrite|yes", ("button",)) or quirks.keep_format_button(self._nodes())
            if button is None:
                return
            yield _click(button.id)
            self._session.poll(lambda: not self._is_open(chooser), _DIALOG_TIMEOUT)

    def _keep_the_format(self) -> Iterator[Act]:
        document = self._active()
        if self._session and document and quirks.is_office(document):
            self._session.platform.windows.wait_idle(document, _DIALOG_TIMEOUT)
        front = self._active()
        if front and front.kind == "dialog" and (keep := quirks.keep_format_button(self._nodes())):
            yield _click(keep.id)

    def _replace(self, old: str, new: str, *, minds_case: bool) -> Iterator[Act]:
        document = self._active()
        yield self._command(r"(?:(?:find|search) (?:and|&) )?replace", "find and replace")
        if self._session is None:
            yield from (Act("smart_type", {"text": text, "replace": True}) for text in (old, new))
            yield _click("Replace All")
            return
        substitute = self._session.poll(
            lambda: self._named(r"(?:replace|replacing).*|with", FIELD_ROLES), _DIALOG_TIMEOUT
        )
        sought = self._named(r"(?:find|search|to be replaced|look for).*", FIELD_ROLES, near=substitute)
        if substitute is None or sought is None:
            raise Stuck("No fields to find and replace with were found.")
        yield Act("smart_type", {"text": old, "target": sought.id, "replace": True})
        yield Act("smart_type", {"text": new, "target": substitute.id, "replace": True})
        for name in (r"replace all.*", *[r"match case|case.sensitive.*"] * minds_case):
            if (option := self._named(name, TOGGLE_ROLES)) and "checked" not in option.states:
                yield _click(option.id)
        button = self._named(r"replace all.*", ("button",))
        if button is None:
            raise Stuck("No Replace All button was found.")
        yield _click(button.id)
        for _ in range(quirks.REPLACE_DIALOGS):
            if document and (active := self._active()) and active.id != document.id:
                yield Act("key_press", {"key": "escape"})

    def _command(self, menu_name: str, intent: str) -> Act:
        """The app's own menu is surer than the usual shortcut."""
        paths = [path for path in self._menu_paths() if re.fullmatch(menu_name, plain(path[-1]))]
        return _click(" > ".join(paths[0])) if paths else Act("shortcuts_execute", {"intent": intent})

    def _in_menus(self, target: str) -> str:
        """The path of a command that is named alone and does not show."""
        if ">" in target or self._session is None or self._shows(target):
            return target
        paths = [path for path in self._menu_paths() if plain(path[-1]) == plain(target)]
        return " > ".join(paths[0]) if len(paths) == 1 else target

    def _menu_paths(self) -> list[tuple[str, ...]]:
        active = self._active()
        return (
            [entry.path for entry in self._session.platform.accessibility.menus(active)]
            if self._session and active
            else []
        )

    def _await_other_window(self, window: Window | None, what: str) -> Window | None:
        if self._session is None:
            return None

        def other() -> Window | None:
            active = self._active()
            return active if active and (window is None or active.id != window.id) else None

        found = self._session.poll(other, _DIALOG_TIMEOUT)
        if found is None or (window and found.pid != window.pid and found.kind != "dialog" and window.kind != "dialog"):
            raise Stuck(f"Waited in vain for {what}.")
        self._session.platform.windows.wait_idle(found, _DIALOG_TIMEOUT)
        # Between two dialogs, the document has the focus for a moment.
        found = other() or found
        self._session.note_shown(found)
        return found

    def _active(self) -> Window | None:
        return stack.active(self._session.sight.windows()) if self._session else None

    def _middle(self) -> dict[str, float]:
        if self._session is None:
            return {}
        viewport, active = self._session.viewport(), self._active()
        x, y = viewport.to_image((active.box.intersect(viewport.area) if active else viewport.area).center)
        return {"x": x, "y": y}

    def _window_named(self, name: str) -> Window | None:
        with contextlib.suppress(TruehandError):
            return windows.find(self._session, title=name) if self._session else None
        return None

    def _is_open(self, window: Window | None) -> bool:
        return bool(self._session and window and any(other.id == window.id for other in self._session.sight.windows()))

    def _nodes(self) -> Sequence[Node]:
        return self._session.sight.look(stack.front).nodes if self._session else ()

    def _find(self, target: str) -> Node | None:
        return next(iter(targets.Query(target).best(self._nodes())), None)

    def _shows(self, target: str) -> bool:
        return self._find(target) is not None

    def _named(self, pattern: str, roles: Collection[str], near: Node | None = None) -> Node | None:
        found = [node for node in self._nodes() if node.role in roles and re.fullmatch(pattern, plain(node.name))]

        def rank(node: Node) -> tuple[bool, int]:
            # A combo box and the entry inside it may share one name.
            return node.role == "combobox", abs(node.box.y - near.box.y) if near else 0

        return min(found, key=rank, default=None)


def _click(target: str, **options: object) -> Act:
    return Act("smart_click", {"target": target, **options})
