"""Clicking, assigning and scrolling in the page, each as a step of the action path."""

from collections.abc import Callable
from dataclasses import replace

from truehand.browser.elements import DomElement, Hit, Rect
from truehand.desktop import describe
from truehand.desktop.action import Action, Step, acting
from truehand.desktop.outcome import Proof
from truehand.desktop.read_back import Check, of_click, of_state
from truehand.desktop.session import Session
from truehand.desktop.values import Outcome
from truehand.desktop.web import tabs
from truehand.desktop.web.document import Document
from truehand.desktop.web.navigation import follow, label, with_dialog
from truehand.desktop.web.tabs import Link
from truehand.errors import TruehandError
from truehand.geometry import Point
from truehand.names import quoted
from truehand.nodes import CONTROL_ROLES, TOGGLE_ROLES, Node
from truehand.platforms.base import Direction
from truehand.safety.intent import Intent
from truehand.sight import stack


def scroll(session: Session, direction: Direction, amount: int) -> Outcome:
    link = tabs.connect_to_page(session)

    def resolve() -> Step:
        document = Document(link)
        dom, by = document.dom, amount if direction in ("down", "right") else -amount
        scroller = dom.scroller(across=direction in ("left", "right"))
        start = dom.scroll(scroller)[0] if scroller else 0

        def send() -> None:
            if scroller:
                dom.scroll(scroller, by)

        def read_back() -> Proof:
            if scroller is None:
                return Proof(False, "but nothing on the page scrolls that way")
            now, end = dom.scroll(scroller)
            moved = f"it moved {abs(now - start)} px" if now != start else "but it goes no further"
            return Proof(now != start, f"{moved}, and is at {now} of {end}")

        return page_step(document, document.intent("scroll"), f"scrolled {direction}", send, read_back)

    with acting(session) as action:
        bring_into_view(Document(link))
        action.do(resolve)
        return outcome_of(action, link)


def bring_into_view(document: Document, element: DomElement | None = None) -> None:
    """An action of its own, so that raising the window and scrolling never pass for the effect of what follows."""
    link = document.link
    hit = document.dom.aim(element) if element else None
    is_hidden = element is not None and not (hit and hit.reaches)
    is_behind = document.window is not None and not document.window.active
    if not (is_hidden or is_behind):
        return

    def send() -> None:
        if is_behind:
            link.show(document.tab)
        if element and is_hidden:
            document.dom.reveal(element)

    def resolve() -> Step:
        # It has no outcome, so no element is read for it.
        scene = link.session.sight.look(lambda _: ())
        return Step(intent=document.bare_intent("scroll"), scene=scene, did="", send=send, window=document.window)

    with acting(link.session) as action:
        action.do(resolve)


def page_step(
    document: Document, intent: Intent, did: str, send: Callable[[], None], read_back: Callable[[], Proof] | None = None
) -> Step:
    def patient_read_back() -> Proof:
        """The input was sent, so a page that has gone, or asks something, is no fault."""
        try:
            return read_back() if read_back and not document.page.dialog else Proof(False)
        except TruehandError:
            document.session.checkpoint()
            return Proof(False)

    checked = patient_read_back if read_back else None
    return Step(intent=intent, scene=document.scene, did=did, send=send, window=document.window, read_back=checked)


def outcome_of(action: Action, link: Link, did: str = "") -> Outcome:
    outcome, first = action.outcome(did), action.steps[0]
    if outcome.target is None and first.intent.controls:
        target = replace(first.intent.controls[0], id="")
        outcome = replace(outcome, target=describe.element(target, first.scene, link.session.viewport()))
    try:
        tab = link.tabs()[0]
        if tab.url != first.intent.url:
            outcome = replace(outcome, text=f"{outcome.text}\nThe current tab is now {label(tab)}.")
        return with_dialog(link, tab, outcome)
    except (TruehandError, IndexError):
        link.session.checkpoint()
    if link.session.machine.browser.running() is None:
        raise TruehandError(
            "unavailable", "The browser ended just after the input was sent, so its effect is unknown. Navigate again."
        )
    # The action closed the last tab.
    return outcome


def require_enabled(element: DomElement) -> None:
    if "disabled" in element.states:
        raise TruehandError("failed", f"{name(element)} is disabled. Nothing was sent.")


def name(element: DomElement) -> str:
    return f"{element.role} {quoted(element.name or element.selector, 80)}"


def click_step(document: Document, element: DomElement) -> Step:
    """A trusted click, at a point where it reaches the element."""
    hit = _reaching(element, document.dom.aim(element))
    # The middle of a row may be its Delete button, and that is what the click would press.
    control = hit.top if hit.top.role in CONTROL_ROLES else element
    require_enabled(control)

    def send() -> None:
        document.page.hover(hit.x, hit.y)
        # Hovering can bring something else under the pointer.
        now = _reaching(element, document.dom.hit(element, hit.x, hit.y)).top
        if now.role in CONTROL_ROLES and (now.name, now.caption) != (hit.top.name, hit.top.caption):
            raise TruehandError("stale", f"{name(now)} came under the pointer. Nothing was pressed.", {"sent": False})
        document.page.click(hit.x, hit.y)
        follow(document.link, document.tab, document.page)

    # Plain text may be in something with a click handler, whose name then counts too.
    intent = document.intent("click", *([control] if control is hit.top else [element, hit.top]))
    point = _desktop_point(document, hit)
    twin = _twin(document, point, control)
    if twin:
        # The browser's own name for it also covers text that a style sheet draws.
        intent = replace(intent, controls=(*intent.controls, twin))
    step = page_step(document, intent, f"clicked {name(control)}", send, _click_proof(document, control))
    return replace(step, point=point, node=twin)


def _reaching(element: DomElement, hit: Hit | None) -> Hit:
    if hit is None:
        raise TruehandError(
            "covered", f"{name(element)} cannot be scrolled into view. Nothing was pressed.", {"sent": False}
        )
    if not hit.reaches:
        cover = f"{name(hit.top)} ({quoted(hit.top.selector)})"
        raise TruehandError(
            "covered", f"{name(element)} is covered by {cover}. Nothing was pressed; close that first.", {"sent": False}
        )
    return hit


def _desktop_point(document: Document, hit: Hit) -> Point | None:
    """The real pointer goes there too, so that hover effects are not taken for the click's."""
    point, scene = document.box(Rect(hit.x, hit.y, 0, 0)).center, document.scene
    under = stack.window_at(scene.windows, point)
    is_free = under and document.window and under.id == document.window.id
    return point if is_free and any(monitor.contains(point) for monitor in scene.monitors) else None


def _twin(document: Document, point: Point | None, control: DomElement) -> Node | None:
    under = document.scene.nodes_at(point) if point else []
    return next((node for node in under if node.handle is not None and node.role == control.role), None)


def _click_proof(document: Document, control: DomElement) -> Check | None:
    node = document.node(control)

    def current(_: Node) -> Node:
        return document.node(document.dom.current(control))

    if node.states & {"expanded", "collapsed"} and node.role not in TOGGLE_ROLES and "editable" not in node.states:
        return of_state(node, current, "expanded", "collapsed" in node.states)
    return of_click(node, current)


def assigning_step(document: Document, element: DomElement, field: str, value: str | int, option: str = "") -> Step:
    """Set a property of the element by script. Choosing Delete from a list of actions is a click on that `option`."""
    intent = document.intent("click" if option else "type", element, text="" if option else str(value))
    if option:
        intent = replace(intent, controls=(*intent.controls, replace(intent.controls[0], role="option", name=option)))
    return page_step(document, intent, "", lambda: document.dom.set(element, field, value))
