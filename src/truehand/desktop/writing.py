"""Typing text, into a named field or wherever the focus is."""

import re

from truehand import limits
from truehand.desktop.action import acting
from truehand.desktop.driver import Driver, is_field
from truehand.desktop.screen_driver import ScreenDriver
from truehand.desktop.session import Session
from truehand.desktop.typing_loop import Typing
from truehand.desktop.values import Outcome
from truehand.errors import TruehandError
from truehand.safety.secrets import is_secret_name
from truehand.sight import stack
from truehand.sight.reader import Chooser

__all__ = ["is_field", "type_text", "type_with", "typeable"]


def type_text(
    session: Session, text: str, *, into: str | None = None, within: Chooser = stack.showing, overwrite: bool = False
) -> Outcome:
    """Type on the screen: after the text of the field `into`, or where the caret is."""
    return type_with(ScreenDriver(session, within), text, into=into, overwrite=overwrite)


def type_with(driver: Driver, text: str, *, into: str | None = None, overwrite: bool = False) -> Outcome:
    """The same through any driver."""
    session, text = driver.session, typeable(text)
    if not text and not overwrite:
        raise TruehandError("bad_arguments", "text is empty. To clear a field, use replace.")
    if into and is_secret_name(into):
        session.secrets.add(text)
    with session.holding_input():
        field = None if into is None else driver.find(into, is_field)
        with acting(session) as action:
            return driver.outcome(action, Typing(driver, action, text).run(field, overwrite=overwrite))


def typeable(text: str) -> str:
    """The text with its line ends as `\\n`. Raises `bad_arguments` if it is too long or holds a control character."""
    limits.check_text("text", text, limits.TYPED_CHARACTERS)
    text = re.sub(r"\r\n?", "\n", text)
    if control := re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", text):
        raise TruehandError(
            "bad_arguments", f"text holds the control character U+{ord(control[0]):04X}. Use key_press for keys."
        )
    return text
