"""Tools that work on the browser's current tab, through its DOM."""

import json
from dataclasses import asdict, replace
from typing import Annotated

from truehand import limits
from truehand.desktop.session import Session
from truehand.desktop.web import acting, navigation, operating, reading, tabs
from truehand.platforms.base import Direction
from truehand.safety import apps
from truehand.tools import results
from truehand.tools.registry import tool
from truehand.tools.results import Result
from truehand.tools.schemas import doc

Selector = Annotated[str, doc("CSS. It reaches into frames and open shadow roots.")]

_MOST_CONTROLS = 150


@tool("arranges")
def cdp_connect(session: Session) -> Result:
    """Attach to the browser, or start it. Only a check: the other cdp tools connect by themselves."""
    link = tabs.connect(session)
    listed = link.tabs()
    return results.quoting(
        f"Connected to {link.endpoint.product}. The current tab, of {len(listed)}, is {navigation.label(listed[0])}.",
        {"browser": link.endpoint.product, "tabs": len(listed)},
    )


@tool("reads", monitor=True)
def cdp_page_context(session: Session) -> Result:
    """List the page's links, buttons and fields, each with its position and CSS selector. Unlike read_screen, it
    includes those scrolled out of view."""
    document = reading.document(session)
    controls = sorted(document.dom.controls(), key=lambda control: control.in_view.is_empty)
    shown = controls[:_MOST_CONTROLS]
    lines = [navigation.label(document.tab), *map(document.line, shown)]
    if len(controls) > len(shown):
        lines.append("... and more, further away; cdp_click finds them by text.")
    elements = [
        asdict(document.described(each)) | {"selector": each.selector, "inView": not each.in_view.is_empty}
        for each in shown
    ]
    return results.quoting("\n".join(lines), {"title": document.title, "url": document.tab.url, "elements": elements})


@tool("reads")
def cdp_read_text(
    session: Session,
    selector: Selector = "body",
    maxLength: Annotated[int, doc("", ge=1, le=limits.CLIPBOARD_CHARACTERS)] = 3000,
) -> Result:
    """The exact text of the page or a part of it, in view or not. The quickest way to read a web page."""
    text = reading.text(session, selector)
    data = {"text": text[:maxLength], "length": len(text)}
    if len(text) > maxLength:
        text = f"{text[:maxLength]}\n[Cut at {maxLength:,} of {len(text):,} characters. Raise maxLength or narrow it.]"
    return results.verbatim(text, data)


@tool("operates", "click")
def cdp_click(
    session: Session, selector: Selector = "", text: Annotated[str, doc("Its visible text or label.")] = ""
) -> Result:
    """Click an element of the page, scrolling to it first, and say what changed. For the browser's own controls
    and dialogs, use smart_click."""
    return results.of_outcome(operating.click(session, selector, text))


@tool("operates", "type")
def cdp_type(
    session: Session,
    text: Annotated[str, doc("A tab or newline presses Tab or Enter.")],
    selector: Selector = "",
    label: Annotated[str, doc("The field's label or placeholder.")] = "",
) -> Result:
    """Replace the text of a field in the page, and read it back. With no field named, type at the caret."""
    return results.of_outcome(operating.type_text(session, text, selector, label))


@tool("operates")
def cdp_select_option(
    session: Session, selector: Selector, value: Annotated[str, doc("The option's value or text.")]
) -> Result:
    """Choose in a <select> without opening it. For other drop-downs, use set_value."""
    return results.of_outcome(operating.select_option(session, selector, value))


@tool("operates")
def cdp_evaluate(session: Session, javascript: str) -> Result:
    """Run JavaScript in the page and return its value. A person must approve it, so use it only when no other
    tool will do."""
    outcome, value = reading.evaluate(session, javascript)
    shown = f"It returned {json.dumps(value, ensure_ascii=False)}"
    result = results.of_outcome(
        replace(outcome, text=shown if outcome.status == "unchanged" else f"{outcome.text}\n{shown}")
    )
    return replace(result, data=result.data | {"value": value})


@tool("reads", "wait", monitor=True)
def cdp_wait_for_selector(
    session: Session, selector: Selector, timeout: Annotated[int, doc("Milliseconds.", ge=0, le=300_000)] = 10_000
) -> Result:
    """Return as soon as a matching element shows in the page. Use it for content that loads late."""
    document, element = reading.wait_for(session, selector, timeout / 1000)
    return results.quoting(f"It shows: {document.line(element)}", {"element": asdict(document.described(element))})


@tool("reads")
def cdp_list_tabs(session: Session) -> Result:
    """List the browser's tabs with their ids, the current one first."""
    listed = tabs.connect(session).tabs()
    lines = [f"{tab.id[: tabs.SHORT_ID]} {navigation.label(tab)}" for tab in listed]
    lines[0] += " (current)"
    data = [
        {"id": tab.id, "title": tab.title, "url": "" if apps.is_ours(tab.title) else tab.url, "current": not place}
        for place, tab in enumerate(listed)
    ]
    return results.quoting("\n".join(lines), {"tabs": data})


@tool("arranges", "window")
def cdp_switch_tab(
    session: Session, target: Annotated[str, doc("A tab's id, or part of its title or address.")]
) -> Result:
    """Bring a tab to the front, and list what it shows. The cdp tools work on the tab in front."""
    return results.of_outcome(navigation.switch_tab(session, target))


@tool("arranges", "scroll")
def cdp_scroll(
    session: Session, direction: Direction, amount: Annotated[int, doc("CSS pixels.", ge=1, le=1_000_000)] = 500
) -> Result:
    """Scroll the page, or its main pane, and say what came into view. For a smaller pane, use mouse_scroll."""
    return results.of_outcome(acting.scroll(session, direction, amount))
