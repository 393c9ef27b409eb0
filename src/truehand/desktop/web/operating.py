"""What the tools that click, type and choose in the page do: the shared loops, through the page's driver."""

from dataclasses import replace

from truehand.desktop import writing
from truehand.desktop.action import acting
from truehand.desktop.session import Session
from truehand.desktop.setting import controls
from truehand.desktop.values import Outcome
from truehand.desktop.web.acting import bring_into_view, name
from truehand.desktop.web.document import check_query, element_of
from truehand.desktop.web.page_driver import PageDriver
from truehand.errors import TruehandError
from truehand.names import quoted
from truehand.safety.secrets import is_secret_name


def click(session: Session, selector: str, text: str) -> Outcome:
    """Click the element that the selector, the text or both mean."""
    check_query(selector=selector, text=text)
    with session.holding_input():
        driver = PageDriver(session, selector)
        element = driver.reveal(text)
        driver.new_text()
        with acting(session) as action:
            driver.click_element(action, element)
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


def select_option(session: Session, selector: str, value: str) -> Outcome:
    """Choose in a `<select>`, by an option's value or its text."""
    check_query(selector=selector)
    with session.holding_input():
        driver = PageDriver(session, selector)
        node = driver.find("")
        if (element := element_of(node)).input_type != "select":
            raise TruehandError("not_found", f"{name(element)} is not a <select>. Use set_value for other drop-downs.")
        return controls.set_controls(driver, [node], value)
