"""Typing text, into a named field or wherever the focus is."""

from truehand.desktop.action import acting
from truehand.desktop.driver import Driver, is_field
from truehand.desktop.screen_driver import ScreenDriver
from truehand.desktop.session import Session
from truehand.desktop.setting import cells, controls, dates
from truehand.desktop.typing_loop import Typing, typeable
from truehand.desktop.values import Outcome
from truehand.errors import TruehandError
from truehand.nodes import TOGGLE_ROLES, Node
from truehand.safety.named_secrets import names_in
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
        found = [] if into is None else controls.find_controls(driver, into, _is_whole_field)
        sets_a_tick = overwrite and bool(found) and found[0].role in TOGGLE_ROLES
        if found and (sets_a_tick or controls.takes_no_keys(driver, found)) and not {"\t", "\n"} & set(text):
            return controls.set_controls(driver, found, text)
        field = found[0] if found else None
        if into and field and overwrite:
            controls.require_whole_paragraph(field, into)
        with acting(session) as action:
            # Only the typing loop fills in a secret.
            if isinstance(driver, ScreenDriver) and not names_in(text) and cells.enter_sheet(driver, action, field):
                return driver.outcome(action, cells.type_table(driver, action, text, overwrite=overwrite))
            return driver.outcome(action, Typing(driver, action, text).run(field, overwrite=overwrite))


def _is_whole_field(node: Node) -> bool:
    return (is_field(node) or node.role == "slider") and not dates.is_part(node)
