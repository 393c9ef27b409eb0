"""The driver for any window: elements from sight, and input by the real pointer and keyboard."""

from truehand.desktop import describe, keyboard, pointer, targets
from truehand.desktop.action import Action, Step
from truehand.desktop.driver import Caret, Focus, is_field
from truehand.desktop.operations import Operation, operation_step
from truehand.desktop.read_back import Check
from truehand.desktop.session import Session
from truehand.desktop.values import Outcome
from truehand.errors import TruehandError
from truehand.keys import Chord, parse_chord
from truehand.nodes import FIELD_ROLES, Node
from truehand.platforms.base import Window
from truehand.safety.intent import Intent
from truehand.sight import quirks, stack
from truehand.sight.reader import Chooser
from truehand.sight.scene import Scene

_CATCH_UP_SECONDS = 0.5
_MOST_LISTED = 8


class ScreenDriver:
    """See `Driver` for what each method does."""

    def __init__(self, session: Session, within: Chooser = stack.showing, window: Window | None = None) -> None:
        self.session = session
        self._within = within
        self._window = window or session.view.focus
        """The window that keys must reach."""
        self._scene: Scene | None = None
        self._has_clicked = False
        self._entered: Node | None = None

    @property
    def scene(self) -> Scene:
        self._scene = self._scene or self.session.sight.look(stack.front)
        return self._scene

    def find(self, target: str, prefer: targets.Filter | None = None) -> Node:
        try:
            found = targets.find(self.session, target, self._within, prefer=prefer)
        except targets.OutOfView as away:
            pointer.scroll_to(self.session, away)
            found = targets.find(self.session, target, self._within, prefer=prefer)
        targets.require_operable(self.session, found)
        self._scene = found.scene
        return found.node

    def current(self, node: Node) -> Node | None:
        if node.handle is not None:
            return self.session.sight.current(node, self.scene)
        # A field that pixels found may be named by a placeholder, which typing removes, so it is known by its place.
        under = self.session.sight.look_again(self.scene).nodes_at(node.box.center)
        roles = FIELD_ROLES if node.role in FIELD_ROLES else {node.role}
        return next((other for other in under if other.role in roles), None)

    def text_in(self, field: Node, *, across_lines: bool = False) -> str | None:
        window = self.scene.window(field.window)
        if across_lines and window and quirks.is_a_paragraph(field, window):
            if document := self.session.platform.accessibility.document(window):
                return document.text
            nodes = self.session.sight.look_again(self.scene).nodes
            column = [
                n for n in nodes if n.role in ("text", "textbox") and abs(n.box.x - field.box.x) < field.box.width
            ]
            return "\n".join(node.value or node.name for node in column)
        now = None if "password" in field.states else self.current(field)
        if now and quirks.is_text_cell(field):
            return "\n".join(n.value or n.name for n in _paragraphs_in(now, self.session.sight.look_again(self.scene)))
        if now and now.is_paragraph:
            return now.value or now.name
        return None if now is None or "password" in now.states else now.value or ""

    def click(self, action: Action, node: Node) -> Step:
        place = pointer.at_target(self.session, node.id)
        step = action.do(lambda: pointer.click_step(self.session, place(), pointer.Press()))
        is_popup = step.window is not None and step.window.kind == "popup"
        self._window = step.scene.active if is_popup else step.window
        return step

    def enter(self, action: Action, field: Node) -> None:
        # Pixels cannot always tell a field from its placeholder.
        if not (is_field(field) or field.role in ("canvas", "cell") or field.source == "ocr" or field.is_paragraph):
            fields = list(filter(is_field, self.scene.nodes))[:_MOST_LISTED]
            listed = describe.candidates(fields, self.session.viewport(), self.scene) or "(none)"
            raise TruehandError("not_found", f"{describe.name(field)} takes no text. Fields:\n{listed}")
        self._entered = field
        if field == self.scene.focused and not self._has_clicked:
            self._window = self.scene.active
            return
        check, self._has_clicked = self.click(action, field).read_back, True
        if check and field.is_paragraph:
            self._edit_shape(action, field, check)
        if check:
            self.session.poll(lambda: check().holds, targets.TARGET_TIMEOUT)

    def focus(self, field: Node | None = None) -> Focus:
        focus = keyboard.read_focus(self.session, self._window)
        if focus.window is None:
            raise TruehandError("focus_lost", "No window has the focus. Click a field or use focus_window first.")
        self._scene, self._window, node = focus.scene, focus.window, focus.node
        if field is None:
            return focus
        if node is None and field.is_paragraph:
            raise TruehandError("focus_lost", f"{describe.name(field)} did not take the caret. Nothing was typed.")
        if node is None or (node.role == "canvas" and field.handle is None):
            return focus._replace(node=field)
        is_there = node.box.overlaps(field.box)
        if field.is_paragraph:
            is_there = node.is_paragraph and (node.id == field.id or field.box.contains(node.box.center))
        if not is_there and field.role != "cell" and field.source == "accessibility":
            raise TruehandError(
                "focus_lost", f"{describe.name(field)} did not take the focus: {describe.name(node)} has it."
            )
        return focus

    def intent(self, focus: Focus, text: str) -> Intent:
        return keyboard.intent_at(self.session, focus, text)

    def send_text(self, focus: Focus, text: str, caret: Caret | None = None) -> None:
        session = self.session
        if caret and focus.node and self._is_one_paragraph(focus.node, caret):
            session.platform.accessibility.perform(focus.node, "select-text", caret)
            # Impress falls short of the end by the length of the bullet.
            keyboard.send_chord(session, Chord(("shift",) if caret == "all" else (), "end"))
        else:
            for chord in self._caret_keys(focus.node, caret):
                keyboard.send_chord(session, chord)
        if caret == "all" and not text and not (focus.node and focus.node.is_paragraph and not focus.node.value):
            keyboard.send_chord(session, Chord((), "backspace"))
        if text == "\n":
            keyboard.wait_before_enter(session, focus)
        session.platform.input.type(text, lambda: keyboard.check_focus(session, focus.window))
        if focus.window:
            session.platform.windows.wait_idle(focus.window, _CATCH_UP_SECONDS)
        keyboard.note_typed(session, focus, text)
        if text.endswith("\t"):
            keyboard.note_tab(session)

    def is_assigned(self, node: Node) -> bool:
        return node.role == "slider"

    def assign(self, action: Action, node: Node, value: str) -> str:
        self.perform(action, node, "set-value", value)
        return value

    def perform(self, action: Action, node: Node, operation: Operation, value: str = "") -> None:
        """An action of accessibility, without the pointer or the keyboard."""
        step = action.do(lambda: operation_step(self.session, targets.find(self.session, node.id), operation, value))
        self._window = step.window

    def press(self, action: Action, key: str, times: int = 1) -> None:
        """A key or chord, in the window that was last operated."""
        keyboard.press_in(action, parse_chord(key), self._window, repeat=times)

    def outcome(self, action: Action, did: str = "") -> Outcome:
        return action.outcome(did)

    def _edit_shape(self, action: Action, paragraph: Node, has_caret: Check) -> None:
        """In Impress a click may only end another edit, or select the shape. F2 then edits that, at its end."""
        for _ in range(2):
            if self.session.poll(lambda: has_caret().holds, _CATCH_UP_SECONDS):
                return
            focused = self.focus().node
            if focused and focused.role == "group" and focused.box.contains(paragraph.box.center):
                self.press(action, "f2")
                self.session.platform.accessibility.perform(paragraph, "select-text", "end")
            else:
                self.click(action, paragraph)

    def _is_one_paragraph(self, focused: Node, caret: Caret) -> bool:
        """Whether the text is for that paragraph alone. Keys would select, or go to the end of, the whole document."""
        named = self._entered
        if not focused.is_paragraph or (caret == "end" and not self._has_clicked):
            return False
        if named and quirks.is_text_cell(named):
            # In a cell that holds something, they keep to the cell.
            return len(_paragraphs_in(named, self.scene)) < 2
        return focused.table is not None or (named is not None and named.is_paragraph)

    def _caret_keys(self, field: Node | None, caret: Caret | None) -> list[Chord]:
        # A field that had the focus already keeps its caret.
        if caret is None or (caret == "end" and not self._has_clicked):
            return []
        if self.session.platform.system == "macos":
            return [Chord(("super",), "a" if caret == "all" else "down")]
        if caret == "all":
            return quirks.select_all_keys(field)
        end = Chord(("ctrl",) if field and "multiline" in field.states else (), "end")
        return [end] if field and field.value and field.role in ("textbox", "searchbox") else []


def _paragraphs_in(cell: Node, scene: Scene) -> list[Node]:
    return [node for node in scene.nodes if node.is_paragraph and cell.box.contains(node.box.center)]
