"""Typing in the page. Tab and Enter can move the focus to a Delete button, so what follows each is gated afresh."""

import re
from collections.abc import Callable

from truehand.browser.elements import DomElement
from truehand.desktop import writing
from truehand.desktop.action import Step, acting
from truehand.desktop.outcome import Proof
from truehand.desktop.session import Session
from truehand.desktop.values import Outcome
from truehand.desktop.web import tabs
from truehand.desktop.web.acting import bring_into_view, name, outcome_of, page_step, require_enabled
from truehand.desktop.web.document import Document, check_query
from truehand.desktop.web.navigation import follow
from truehand.errors import TruehandError
from truehand.names import quoted
from truehand.safety.secrets import is_secret_name

_KEYS = {"\n": "Enter", "\t": "Tab", " ": "Space"}


def type_text(session: Session, text: str, selector: str, label: str) -> Outcome:
    """A field that is named has its text replaced. With none named, the text goes where the caret is."""
    text = rest = writing.typeable(text)
    is_named = bool(selector or label)
    if is_named or not text:
        check_query(selector=selector, label=label)
    if is_secret_name(f"{selector} {label}"):
        session.secrets.add(text)
    link = tabs.connect(session)

    def find(document: Document) -> DomElement:
        return _field(document, selector, label) if is_named else _focused(document)

    def resolve() -> Step:
        document = Document(link)
        element = _focused(document) if action.steps else find(document)
        piece = _next_piece(rest, element)
        if document.is_secret(element):
            session.secrets.add(text)
            session.secrets.add(piece)
        return _piece_step(document, element, piece, overwrite=is_named and not action.steps)

    with acting(session) as action:
        bring_into_view(link, find)
        while rest or not action.steps:
            try:
                rest = rest[len(action.do(resolve).intent.text) :]
            except TruehandError as error:
                if not action.steps:
                    raise
                typed = f"After {len(text) - len(rest)} of {len(text)} characters"
                raise TruehandError(error.code, f"{typed}: {error}", error.data) from error
        shown = "a password" if text in session.secrets else quoted(text, 60)
        return outcome_of(action, link, f"typed {shown} into {action.steps[0].did}")


def _field(document: Document, selector: str, label: str) -> DomElement:
    element = document.find(selector, label, field=True)
    require_enabled(element)
    if "editable" not in element.states:
        raise TruehandError("not_found", f"{name(element)} takes no text. cdp_page_context lists the fields.")
    return element


def _focused(document: Document) -> DomElement:
    if element := document.dom.focused():
        return element
    raise TruehandError("focus_lost", "Nothing in the page has the focus. Give a selector or a label.")


def _next_piece(text: str, element: DomElement) -> str:
    stop = re.search(f"[{_pressed_in(element)}]", text)
    return text[: stop.end()] if stop else text


def _pressed_in(element: DomElement) -> str:
    """The characters that act as keys there. In a field of several lines a newline is text, so no chat sends it."""
    if "editable" not in element.states:
        return "\t\n "
    return "\t" if "multiline" in element.states else "\t\n"


def _piece_step(document: Document, element: DomElement, piece: str, *, overwrite: bool) -> Step:
    dom, page = document.dom, document.page
    is_field = "editable" in element.states
    body, key = (piece[:-1], piece[-1]) if piece.endswith(tuple(_pressed_in(element))) else (piece, "")

    def send() -> None:
        page.focus()
        if overwrite and not dom.focus(element, select_all=True):
            raise TruehandError("focus_lost", f"{name(element)} did not take the focus. Nothing was typed.")
        _require_focus(document, element, "Nothing was typed.")
        if element.is_picker and (body or overwrite):
            dom.set(element, "value", body)
        elif body:
            page.type(body)
        elif overwrite:
            page.press("Delete")
        if key and not page.dialog:
            if key != "\t":
                _require_focus(document, element, f"{_KEYS[key]} was not pressed.")
            page.press(_KEYS[key])
            follow(document.link, document.tab, page)

    # An Enter that submits is an effect of its own, which the field's text does not prove.
    read_back = _read_back(document, element, body, overwrite) if is_field and not key else None
    return page_step(document, document.intent("type", element, text=piece), name(element), send, read_back)


def _require_focus(document: Document, element: DomElement, consequence: str) -> None:
    if "focused" not in document.dom.current(element).states:
        raise TruehandError("focus_lost", f"The page moved the focus away from {name(element)}. {consequence}")


def _read_back(document: Document, element: DomElement, typed: str, overwrite: bool) -> Callable[[], Proof]:
    before = document.dom.content(element)

    def read_back() -> Proof:
        now = document.dom.content(element)
        holds = now == typed or (not (overwrite or element.is_picker) and now.count(typed) > before.count(typed))
        if document.is_secret(element):
            return Proof(holds, "" if holds else "but the field holds something else")
        return Proof(holds, f"{'it' if holds else 'but it'} now reads {quoted(now, 200)}")

    return read_back
