"""The driver for the browser's current tab: elements from its DOM, and input through DevTools."""

import contextlib
import re
from collections.abc import Iterator

from truehand.browser.elements import PICKER_FORMATS, DomElement
from truehand.desktop.action import Action, Step
from truehand.desktop.driver import Caret, Focus
from truehand.desktop.read_back import is_same_number
from truehand.desktop.session import Session
from truehand.desktop.setting.drop_downs import option_named
from truehand.desktop.targets import Filter
from truehand.desktop.values import Outcome
from truehand.desktop.web import tabs
from truehand.desktop.web.acting import assigning_step, bring_into_view, click_step, name, outcome_of, require_enabled
from truehand.desktop.web.document import Document, element_of
from truehand.desktop.web.navigation import follow
from truehand.errors import TruehandError
from truehand.names import quoted
from truehand.nodes import Node
from truehand.safety.intent import Intent
from truehand.sight import matching
from truehand.sight.scene import Scene

_KEYS = {"\n": "Enter", "\t": "Tab", " ": "Space"}


def input_in_front(session: Session, target: str, prefer: Filter) -> tuple["PageDriver", Node] | None:
    """The form control of that name, if the window in front is a page that the DOM reaches and has just one."""
    if not tabs.is_in_front(session):
        return None
    known = session.sight.identities.last_seen(target)
    is_selector = re.match(r"[#.\[][\w-]|\w+[#\[]", target) is not None
    # An id is the screen's. Only a colour or a file input, which the screen shows as a button, is better set here.
    if (len(matching.menu_path(target)) > 1 and not is_selector) or (known and known.role != "button"):
        return None
    try:
        driver = PageDriver(session, target if is_selector else "")
        element = driver.document.find(
            *((target, "") if is_selector else ("", known.name if known else target)), prefer
        )
    except TruehandError as error:
        if error.code not in ("not_found", "ambiguous", "covered", "bad_arguments"):
            raise
        return None
    if not (element.input_type or "editable" in element.states):
        return None
    bring_into_view(driver.document, element)
    return driver, driver.document.node(element)


class PageDriver:
    """See `Driver` for what each method does. With a `selector`, only its matches are found."""

    def __init__(self, session: Session, selector: str = "") -> None:
        self.session = session
        self._selector = selector
        self._link = tabs.connect_to_page(session)
        self.document = Document(self._link)
        """The page as it was last looked at."""

    @property
    def scene(self) -> Scene:
        return self.document.scene

    def find(self, target: str, prefer: Filter | None = None) -> Node:
        return self.document.node(self.reveal(target, prefer))

    def reveal(self, target: str, prefer: Filter | None = None) -> DomElement:
        """As `find`, without the look at the window that placing it on the desktop takes."""
        element = self.document.find(self._selector, target, prefer)
        bring_into_view(self.document, element)
        return element

    def current(self, node: Node) -> Node | None:
        with self._if_it_answers():
            return self.document.node(self.document.dom.current(element_of(node)))
        return None

    def text_in(self, field: Node, *, across_lines: bool = False) -> str | None:
        with self._if_it_answers():
            return self.document.dom.content(element_of(field))
        return None

    def click(self, action: Action, node: Node) -> Step:
        return self.click_element(action, element_of(node))

    def click_element(self, action: Action, element: DomElement) -> Step:
        return action.do(lambda: click_step(self._look(), self.document.dom.current(element)))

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

    def is_assigned(self, node: Node) -> bool:
        return element_of(node).is_picker or element_of(node).input_type == "select"

    def assign(self, action: Action, node: Node, value: str) -> str:
        element = element_of(node)
        require_enabled(element)
        if element.is_picker:
            shown = _picker_value(self.document, element, value)
            action.do(lambda: assigning_step(self._look(), element, "value", shown))
            return shown
        index, shown = _option(self.document, element, value)
        action.do(lambda: assigning_step(self._look(), element, "selectedIndex", index, option=shown))
        return shown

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


def _picker_value(document: Document, element: DomElement, value: str) -> str:
    taken = document.dom.sanitized(element, value.strip())
    if (
        is_same_number(taken, value)
        or taken.replace("T", " ") == value.strip().replace("T", " ")
        or taken == value.lower()
    ):
        return taken
    if element.input_type == "range":
        raise TruehandError("bad_arguments", f"{name(element)} cannot be {quoted(value)}. The nearest is {taken}.")
    example = PICKER_FORMATS[element.input_type]
    raise TruehandError("bad_arguments", f"{name(element)} takes a value such as {example}, not {quoted(value)}.")


def _option(document: Document, element: DomElement, value: str) -> tuple[int, str]:
    """The index and the text of the option with that value, or else that text."""
    options = document.dom.options(element) or []
    by_value = [index for index, option in enumerate(options) if option.value == value]
    labels = [option.label for option in options]
    index = by_value[0] if by_value else labels.index(option_named(value, labels))
    if options[index].is_disabled:
        raise TruehandError("failed", f"The option {quoted(labels[index])} is disabled. Nothing was sent.")
    return index, labels[index]
