"""The one typing loop: a text goes in pieces, each through the gate, and each field is read back."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from truehand import limits
from truehand.desktop import describe, keyboard, read_back
from truehand.desktop.action import Action, Step
from truehand.desktop.driver import Caret, Driver, Focus, is_field, named
from truehand.desktop.outcome import Proof
from truehand.desktop.places import place_of
from truehand.errors import TruehandError
from truehand.names import quoted
from truehand.nodes import MENU_ROLES, TOGGLE_ROLES, Node
from truehand.safety import activation, tiers
from truehand.safety.intent import Intent
from truehand.safety.named_secrets import SecretUse
from truehand.safety.secrets import is_secret_field
from truehand.sight import quirks, stack

_PRESSED_ROLES = TOGGLE_ROLES | {"button", "link"}
_MESSAGE_ROLES = _PRESSED_ROLES | {"text", "heading", "img", "dialog", "alert", "group"}
_LONGEST_BURST = 500
"""Characters that are handed to the driver at once. If typing is cut short, the count is known at least this well."""
_READ_SECONDS = 0.5
_MOST_LISTED = 8


def typeable(text: str) -> str:
    """The text with its line ends as `\\n`. Raises `bad_arguments` if it is too long or holds a control character."""
    limits.check_text("text", text, limits.TYPED_CHARACTERS)
    text = re.sub(r"\r\n?", "\n", text)
    if control := re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", text):
        raise TruehandError(
            "bad_arguments", f"text holds the control character U+{ord(control[0]):04X}. Use key_press for keys."
        )
    return text


class Typing:
    """One text, sent in pieces. A Tab, an Enter or a pressed button can move the focus to a Delete button, so each
    piece ends there, and the next one passes the gate afresh.
    """

    def __init__(self, driver: Driver, action: Action, text: str) -> None:
        self._driver, self._action, self._session = driver, action, driver.session
        # The one place where a named secret becomes its value.
        self._filled = self._session.client.secret_rights.fill(text, self._session.secrets)
        self._written, self._text = text, self._filled.text
        self._is_named = False
        self._sent = 0
        self._unsure = 0
        """Characters after those that are on their way."""
        self._steps: list[Step] = []
        self._unread: tuple[Node, str, read_back.Check] | None = None
        self._mismatches: list[str] = []
        self._matched = 0

    def run(self, field: Node | None, *, overwrite: bool) -> str:
        """Type it all, and say what was typed where. The last step's read-back stands for the whole."""
        caret: Caret | None = "all" if overwrite else "end" if field else None
        self._is_named = field is not None
        if field:
            self._driver.enter(self._action, field)
        try:
            self._steps.append(self._action.do(lambda: self._step(self._driver.focus(field), caret)))
            while self._sent < len(self._text):
                self._read_last_field()
                self._steps.append(self._action.do(lambda: self._step(self._driver.focus(), None)))
        except TruehandError as error:
            if self._sent or self._unsure:
                raise keyboard.after_part(error, self._part_sent()) from error
            raise
        if self._mismatches:
            self._read_last_field()
            self._action.steps[-1] = replace(self._steps[-1], read_back=None)
        elif self._matched and (check := self._steps[-1].read_back):
            self._action.steps[-1] = replace(self._steps[-1], read_back=partial(_of_last, check, self._matched))
        node = field or self._steps[0].node
        place = f" into {named(node)}" if node and (field or node.role not in _PRESSED_ROLES) else ""
        shown = "a password" if self._is_secret() and not self._filled.spans else quoted(self._written, 60)
        return "; ".join([f"typed {shown}{place}", *self._mismatches])

    def check_of(self, field: Node, text_in: Callable[[Node], str | None], commit: str) -> read_back.Check:
        """That the field holds just this text, without the key that commits it."""
        text, is_secret = self._text.removesuffix(commit), bool(self._filled.spans)
        return read_back.of_text(field, text_in, text, replaces=True, is_secret=is_secret)

    def _step(self, focus: Focus, caret: Caret | None) -> Step:
        node, rest = focus.node, self._text[self._sent :]
        if node and is_secret_field(node):
            self._session.secrets.add(self._text)
        if caret == "all" and focus.is_terminal:
            raise TruehandError(
                "unavailable",
                "A terminal has no field whose text can be replaced. Clear the line first: in a shell, press ctrl+e "
                "and then ctrl+u. Nothing was typed.",
            )
        piece = self._next_piece(focus, rest, caret)
        intent = self._driver.intent(focus, piece)
        if names := self._filled.names_in(self._sent, self._sent + len(piece)):
            place = place_of(focus.window, node, focus.scene, intent.url)
            intent = replace(intent, secrets=tuple(SecretUse(name, place) for name in names))
        _require_a_place_for(rest, intent)
        is_multiline = node is not None and "multiline" in node.states
        keys = () if self._keeps_tabs(node) else ("\t",) if is_multiline else ("\t", "\n")
        key = piece[-1] if piece.endswith(keys) else ""
        body, check = piece.removesuffix(key), None
        if node and is_field(node) and not focus.is_terminal and (body or caret == "all"):
            text_in = partial(self._driver.text_in, across_lines="\n" in body)
            # Several paragraphs are looked for in their document, which may hold others.
            replaces = caret == "all" and not (node.is_paragraph and "\n" in body and self._is_named)
            check = read_back.of_text(node, text_in, body, replaces=replaces, is_secret=bool(intent.secrets))

        def send() -> None:
            self._unread = (node, body, check) if node and check else None
            self._send_body(focus, intent, body, caret)
            if key == "\t" or (key and self._may_submit(focus, intent, is_fresh=not body)):
                self._send(focus, key)

        return Step(
            intent=intent,
            scene=focus.scene,
            did="",
            send=send,
            window=focus.window,
            node=node,
            needs_focus=not intent.url,
            # An Enter that submits is an effect of its own, which the field's text does not prove.
            read_back=None if key == "\n" else check,
        )

    def _next_piece(self, focus: Focus, rest: str, caret: Caret | None) -> str:
        node = focus.node
        if focus.is_terminal:
            return rest
        if node and "multiline" in node.states:
            stops = "" if self._keeps_tabs(node) else "\t"
        elif (node and node.role in MENU_ROLES) or (node is None and len(stack.front(focus.scene.windows)) > 1):
            # In an open menu, any letter may be a command.
            return rest[:1]
        elif quirks.opens_a_path_field(focus.window, rest) and not (self._sent or caret or (node and is_field(node))):
            return rest[:1]
        else:
            stops = "\t\n " if node and node.role in _PRESSED_ROLES else "\t\n"
        return rest[: min((rest.index(stop) + 1 for stop in stops if stop in rest), default=len(rest))]

    def _keeps_tabs(self, node: Node | None) -> bool:
        """An editor takes Tab as text. That shows when it still has the focus after one."""
        tabbed = (step.node for step in self._steps if step.node and step.intent.text.endswith("\t"))
        return node is not None and "multiline" in node.states and any(_is_same(node, other) for other in tabbed)

    def _send_body(self, focus: Focus, intent: Intent, body: str, caret: Caret | None) -> None:
        """A form may move the focus on by itself when a field is full, and a space would then press a button."""
        field = focus.node
        may_advance = field and field.handle and is_field(field) and "multiline" not in field.states
        is_watched = may_advance and any(map(activation.risk_of, (n for n in intent.around if n.role == "button")))
        bursts = re.findall(f".{'[^ ]' if is_watched else '.'}{{0,{_LONGEST_BURST - 1}}}", body, re.DOTALL)
        for number, burst in enumerate(bursts or [""] * (caret is not None)):
            if number and is_watched and field:
                now = self._driver.current(field)
                if not (now and "focused" in now.states):
                    _require_a_field(focus, self._driver.focus())
            self._send(focus, burst, None if number else caret)

    def _may_submit(self, focus: Focus, intent: Intent, *, is_fresh: bool) -> bool:
        """The text may have brought up a list whose first entry is Delete. Enter then becomes a piece of its own."""
        if is_fresh or focus.is_terminal or not (focus.node and focus.node.handle and is_field(focus.node)):
            return True
        self._read_last_field()
        now = self._driver.focus()
        _require_a_field(focus, now)
        system = self._session.platform.system
        rulings = [tiers.classify(each, system, ()) for each in (intent, self._driver.intent(now, "\n"))]
        return rulings[1].tier == "preview" or rulings[1].subject == rulings[0].subject

    def _send(self, focus: Focus, text: str, caret: Caret | None = None) -> None:
        self._unsure = len(text)
        try:
            self._driver.send_text(focus, text, caret)
        except TruehandError as error:
            self._unsure *= error.data.get("sent") is not False
            if self._sent:
                error.data.pop("sent", None)
            raise
        self._sent, self._unsure = self._sent + len(text), 0

    def _read_last_field(self) -> None:
        """Before the next piece or an Enter can change it."""
        if self._unread and self._unread[0].handle:
            field, typed, check = self._unread
            proof = check()
            if proof.detail and not proof.holds:
                proof = Proof(True) if self._session.poll(lambda: check().holds, _READ_SECONDS) else check()
            self._matched += proof.holds
            self._session.emit(read_back.FieldRead(field=field, typed=typed, proof=proof))
            if proof.detail and not proof.holds:
                self._mismatches.append(proof.detail.replace("but it now reads", f"but {describe.name(field)} read", 1))
        self._unread = None

    def _part_sent(self) -> str:
        sent, total = self._sent, len(self._text)
        if self._unsure > 1:
            return f"between {sent:,} and {sent + self._unsure:,} of {total:,} characters"
        shown = "" if self._is_secret() or self._filled.spans or not sent else f" ({quoted(self._text[:sent], 60)})"
        return f"{sent + self._unsure:,} of {total:,} characters{shown}"

    def _is_secret(self) -> bool:
        return (
            any(step.node and is_secret_field(step.node) for step in self._steps) or self._text in self._session.secrets
        )


def _of_last(check: read_back.Check, earlier: int) -> Proof:
    proof = check()
    detail = proof.detail.replace("it now reads", "the last now reads", 1)
    parts = "the part" if earlier == 1 else f"each of the {earlier} parts"
    return (
        proof._replace(detail=detail and f"{parts} before the last was read back in its field, and {detail}")
        if proof.holds
        else proof
    )


def _require_a_field(before: Focus, now: Focus) -> None:
    if before.node and now.node and now.node.role in ("button", "link"):
        raise TruehandError(
            "focus_lost", f"The app moved the focus from {describe.name(before.node)} to {describe.name(now.node)}."
        )


def _require_a_place_for(text: str, intent: Intent) -> None:
    """Words are meant for a field. Sent to a button or a message box, they would press the one or answer the other."""
    words = text.partition("\t")[0]
    node, window = next(iter(intent.controls), None), stack.active(intent.windows)
    in_dialog = activation.is_in_dialog(intent)
    if not re.search(r"[^\W\d_]{2}", words) or (in_dialog and words.startswith(quirks.PATH_STARTS)):
        return
    if node and node.role in {*_PRESSED_ROLES, "tab"} and node.source == "accessibility":
        # Elsewhere the app may take letters whatever has the focus, as a calculator does.
        is_misplaced = in_dialog or " " in words or "\n" in words
    else:
        roles = {other.role for other in intent.around if other.source == "accessibility"}
        is_misplaced = in_dialog and not (node and is_field(node)) and "button" in roles and roles <= _MESSAGE_ROLES
    if is_misplaced:
        place = " in ".join([*map(describe.name, intent.controls[:1]), *([describe.title(window)] if window else [])])
        advice = "Answer that dialog, or name" if in_dialog else "Name"
        fields = ", ".join([named(other) for other in intent.around if is_field(other)][:_MOST_LISTED])
        advice += f" a field: {fields}" if fields else " a field"
        raise TruehandError("focus_lost", f"The focus is on {place}, which takes no text. {advice}. Nothing was sent.")


def _is_same(first: Node, second: Node) -> bool:
    return (first.id, first.handle) == (second.id, second.handle)
