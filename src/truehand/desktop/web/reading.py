"""Reading the page, waiting for a part of it, and running a script in it."""

import contextlib
import json
from dataclasses import replace
from typing import Any

from truehand import limits
from truehand.browser.elements import DomElement
from truehand.desktop.action import Step, acting
from truehand.desktop.session import Session
from truehand.desktop.values import Outcome
from truehand.desktop.web import tabs
from truehand.desktop.web.acting import outcome_of, page_step
from truehand.desktop.web.document import Document, check_query
from truehand.errors import TruehandError
from truehand.names import quoted


def document(session: Session) -> Document:
    return Document(tabs.connect_to_page(session))


def text(session: Session, selector: str) -> str:
    check_query(selector=selector)
    found = document(session).dom.text(selector)
    if found is None:
        raise TruehandError("not_found", f"Nothing on the page matches {quoted(selector)}. Try body.")
    return found


def wait_for(session: Session, selector: str, timeout: float) -> tuple[Document, DomElement]:
    """The first match that shows. The page may be replaced meanwhile."""
    check_query(selector=selector)
    link = tabs.connect_to_page(session)
    hidden: list[DomElement] = []

    def showing() -> tuple[Document, DomElement] | None:
        try:
            now = Document(link)
            hidden[:] = now.dom.select(selector)
        except TruehandError as error:
            if error.code != "stale":
                raise
            return None
        return next(((now, element) for element in hidden if element.shows), None)

    if found := session.poll(showing, timeout, interval=0.05):
        return found
    seen = "matches only hidden elements" if hidden else "matches nothing"
    raise TruehandError("timeout", f"The time is up, and {quoted(selector)} still {seen}.")


def evaluate(session: Session, script: str) -> tuple[Outcome, Any]:
    """What the script did to the screen, and its value as JSON would hold it."""
    from truehand.browser.page import DialogOpen

    limits.check_text("javascript", script, limits.TYPED_CHARACTERS)
    if not script.strip():
        raise TruehandError("bad_arguments", "javascript is empty. Give an expression, such as document.title.")
    link = tabs.connect_to_page(session)
    values: list[Any] = []

    def resolve() -> Step:
        now = Document(link)
        # An approval is for this page: the action path refuses if another has taken its place.
        page = now.dom.select(":root")[:1]

        def send() -> None:
            for password in now.dom.passwords():
                session.secrets.add(password)
            with contextlib.suppress(DialogOpen):
                # Dates become text, and NaN null.
                values.append(json.loads(_to_json(now.dom.evaluate(script)), parse_constant=lambda _: None))

        intent = now.intent("script", text=script)
        roots = tuple(replace(now.node(root), id=root.key, role="document", name=now.title) for root in page)
        return page_step(now, replace(intent, controls=roots), "ran the script", send)

    with acting(session) as action:
        action.do(resolve)
        return outcome_of(action, link), values[0] if values else None


def _to_json(value: Any) -> str:
    try:
        return json.dumps(value, default=str)
    except (ValueError, RecursionError):
        raise TruehandError("failed", "The script ran, but its value refers to itself. Return plain data.") from None
