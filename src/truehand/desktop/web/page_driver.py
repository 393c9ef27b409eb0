"""The driver for the browser's current tab: elements from its DOM, and input through DevTools."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from truehand.desktop import writing
from truehand.desktop.action import Action, Step, acting
from truehand.desktop.driver import Caret, Focus
from truehand.desktop.session import Session
from truehand.desktop.targets import Filter
from truehand.desktop.values import Outcome
from truehand.desktop.web import tabs
from truehand.desktop.web.acting import bring_into_view, click_step, name, outcome_of, require_enabled
from truehand.desktop.web.document import Document, check_query, element_of
from truehand.desktop.web.navigation import follow
from truehand.errors import TruehandError
from truehand.names import quoted
from truehand.nodes import Node
from truehand.safety.intent import Intent
from truehand.safety.secrets import is_secret_name

_KEYS = {"\n": "Enter", "\t": "Tab", " ": "Space"}


def click(session: Session, selector: str, text: str) -> Outcome:
    """Click the element that the selector, the text or both mean."""
    check_query(selector=selector, text=text)
    with session.holding_input():
        driver = PageDriver(session, selector)
        node = driver.find(text)
        driver.new_text()
        with acting(session) as action:
            driver.click(action, node)
            outcome = driver.outcome(action)
    # It may be a clock's doing, so it is told but does not count as a change.
    if outcome.status == "unchanged" and (new := driver.new_text()):
        return replace(outcome, text=f"{outcome.text}\nOut of view, the page now says {quoted(' '.join(new), 300)}.")
    return outcome


def type_text(session: Session, text: str, selector: str, label: str) -> Outcome:
    """A field that is named has its text replaced. With none named, the text goes where the caret is."""
    is_named = bool(selector or label)
    if is_named or not writing.typeable(text):
        check_query(selector=selector, label=label)
    if is_secret_name(selector):
        session.secrets.add(text)
    with session.holding_input():
        driver = PageDriver(session, selector)
        if not is_named:
            bring_into_view(driver.document)
        return writing.type_with(driver, text, into=label if is_named else None, overwrite=is_named)


class PageDriver:
    """See `Driver` for what each method does. With a `selector`, only its matches are found."""

    def __init__(self, session: Session, selector: str = "") -> None:
        self.session = session
        self._selector = selector
        self._link = tabs.connect(session)
        self.document = Document(self._link)
        """The page as it was last looked at."""

    def find(self, target: str, prefer: Filter | None = None) -> Node:
        element = self.document.find(self._selector, target, prefer)
        bring_into_view(self.document, element)
        return self.document.node(element)

    def current(self, node: Node) -> Node | None:
        with self._if_it_answers():
            return self.document.node(self.document.dom.current(element_of(node)))
        return None

    def text_in(self, field: Node) -> str | None:
        with self._if_it_answers():
            return self.document.dom.content(element_of(field))
        return None

    def click(self, action: Action, node: Node) -> Step:
        return action.do(lambda: click_step(self._look(), self.document.dom.current(element_of(node))))

    def enter(self, action: Action, field: Node) -> None:
        element = element_of(field)
        require_enabled(element)
        if "editable" not in element.states:
            raise TruehandError("not_found", f"{name(element)} takes no text. cdp_page_context lists the fields.")

    def focus(self, field: Node | None = None) -> Focus:
        dom = self._look().dom
        # A named field is given the focus only once its text has passed the gate.
        element = dom.current(element_of(field)) if field else dom.focused()
        if element is None:
            raise TruehandError("focus_lost", "Nothing in the page has the focus. Give a selector or a label.")
        return Focus(self.document.scene, self.document.window, self.document.node(element))

    def intent(self, focus: Focus, text: str) -> Intent:
        assert focus.node
        return self.document.intent("type", element_of(focus.node), text=text)

    def send_text(self, focus: Focus, text: str, caret: Caret | None = None) -> None:
        assert focus.node
        document, element = self.document, element_of(focus.node)
        page = document.page
        page.focus()
        if caret and not document.dom.focus(element, caret):
            message = f"{name(element)} did not take the focus. Nothing was typed."
            raise TruehandError("focus_lost", message, {"sent": False})
        if element.is_picker and text not in ("\t", "\n"):
            document.dom.set(element, "value", text)
        elif caret == "all" and not text:
            page.press("Delete")
        elif "multiline" in element.states and text != "\t":
            # There a newline is text and no key, so that no chat box sends it.
            page.type(text, lambda: document.dom.new_line(element))
        elif text[-1:] in ("\t", "\n") or (text[-1:] == " " and "editable" not in element.states):
            page.type(text[:-1])
            page.require_no_dialog()
            page.press(_KEYS[text[-1]])
            follow(document.link, document.tab, page)
        else:
            page.type(text)

    def outcome(self, action: Action, did: str = "") -> Outcome:
        return outcome_of(action, self._link, did)

    def new_text(self) -> list[str]:
        """What the page has come to say since the last call, in view or not."""
        with self._if_it_answers():
            return self.document.dom.new_text()
        return []

    def _look(self) -> Document:
        self.document = Document(self._link)
        return self.document

    @contextlib.contextmanager
    def _if_it_answers(self) -> Iterator[None]:
        """After input, a page that has gone or asks something is no fault."""
        try:
            yield
        except TruehandError:
            self.session.checkpoint()
