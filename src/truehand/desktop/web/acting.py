"""Clicking, choosing and scrolling in the page. Each is a step of the action path, and is read back from the DOM."""

from collections.abc import Callable
from dataclasses import replace

from truehand.browser.elements import DomElement, Hit, Option, Rect
from truehand.desktop import describe
from truehand.desktop.action import Action, Step, acting
from truehand.desktop.outcome import Proof
from truehand.desktop.read_back import Check, of_click, of_state
from truehand.desktop.session import Session
from truehand.desktop.values import Outcome
from truehand.desktop.web import tabs
from truehand.desktop.web.document import Document, check_query
from truehand.desktop.web.navigation import follow, label, with_dialog
from truehand.desktop.web.tabs import Link
from truehand.errors import TruehandError
from truehand.geometry import Point
from truehand.names import plain, quoted
from truehand.nodes import CONTROL_ROLES, TOGGLE_ROLES, Node
from truehand.platforms.base import Direction
from truehand.safety.intent import Intent
from truehand.sight import stack

Finder = Callable[[Document], DomElement]

_MOST_OPTIONS = 30


def select_option(session: Session, selector: str, value: str) -> Outcome:
    check_query(selector=selector)
    link = tabs.connect(session)

    def find(document: Document) -> DomElement:
        return document.find(selector, "")

    with acting(session) as action:
        document = Document(link)
        bring_into_view(document, find(document))
        action.do(lambda: _select_step(Document(link), find, value))
        return outcome_of(action, link)


def scroll(session: Session, direction: Direction, amount: int) -> Outcome:
    link = tabs.connect(session)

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

    with acting(link.session) as action:
        action.do(lambda: page_step(document, document.intent("scroll"), "", send))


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


def _select_step(document: Document, find: Finder, value: str) -> Step:
    element = find(document)
    require_enabled(element)
    options = document.dom.options(element)
    if options is None:
        raise TruehandError("not_found", f"{name(element)} is not a <select>. Open it and choose with cdp_click.")
    index = _option_index(options, value)
    chosen = options[index]

    def read_back() -> Proof:
        now = document.dom.current(element).value or ""
        return Proof(now == chosen.label, f"{'it' if now == chosen.label else 'but it'} now shows {quoted(now)}")

    # Choosing "Delete" from a list of actions is a click on that option.
    intent = document.intent("click", element)
    option = replace(intent.controls[0], role="option", name=chosen.label)
    return page_step(
        document,
        replace(intent, controls=(*intent.controls, option)),
        f"chose {quoted(chosen.label)} in {name(element)}",
        lambda: document.dom.set(element, "selectedIndex", index),
        read_back,
    )


def _option_index(options: list[Option], value: str) -> int:
    found = [index for index, option in enumerate(options) if option.value == value]
    found += [index for index, option in enumerate(options) if plain(option.label) == plain(value)]
    if not found:
        listed = ", ".join(quoted(option.label, 60) for option in options[:_MOST_OPTIONS])
        more = f" and {len(options) - _MOST_OPTIONS} more" if len(options) > _MOST_OPTIONS else ""
        raise TruehandError("not_found", f"There is no option {quoted(value)}. The options are {listed}{more}.")
    if options[found[0]].is_disabled:
        raise TruehandError("failed", f"The option {quoted(options[found[0]].label)} is disabled. Nothing was sent.")
    return found[0]
