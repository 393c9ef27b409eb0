"""Tools for windows, and for elements by their accessible properties."""

from typing import Annotated, Any, Literal

from truehand.desktop import describe, invoking, seeing, targets, windows
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.geometry import Viewport
from truehand.platforms.base import Window
from truehand.sight import stack
from truehand.tools import results
from truehand.tools.parameters import ProcessId
from truehand.tools.perception import bounds, elements_data
from truehand.tools.registry import tool
from truehand.tools.results import Result
from truehand.tools.schemas import doc

ControlType = Annotated[str, doc("A role, such as button or textbox.")]
Title = Annotated[str, doc("Part of the title.")]


@tool("reads", "look", monitor=True)
def get_windows(session: Session) -> Result:
    """The open windows, topmost first, with app, pid, centre and size. Quicker than read_screen when elements do
    not matter."""
    viewport, listed = session.viewport(), stack.applications(session.sight.windows())
    session.note_shown(stack.active(listed))
    text = "\n".join(describe.window_line(window, viewport) for window in listed) or "No window is open."
    return results.quoting(text, {"windows": [_window_data(window, viewport) for window in listed]})


@tool("reads", "look", monitor=True)
def get_active_window(session: Session) -> Result:
    """The window that keys would reach, as JSON."""
    window = windows.find(session)
    session.note_shown(window)
    return results.as_json(_window_data(window, session.viewport()), from_screen=True)


@tool("reads", "look", monitor=True)
def get_focused_element(session: Session) -> Result:
    """The control that keys would reach, as JSON."""
    scene = session.sight.look(stack.front)
    session.note_shown(scene.active)
    node = scene.focused
    if node is None or scene.active is None:
        raise TruehandError("not_found", "No element is known to have the focus: the active window does not tell.")
    data = {
        "id": node.id,
        "name": node.name,
        "automationId": node.automation_id,
        "controlType": node.role,
        "processId": scene.active.pid,
        "isEnabled": "disabled" not in node.states,
        "bounds": bounds(node, session.viewport()),
        "value": node.value,
    }
    return results.as_json(data, from_screen=True)


@tool("arranges", "window", core=True)
def focus_window(session: Session, processName: str = "", processId: int | None = None, title: Title = "") -> Result:
    """Bring an open window to the front, give it the keys, and list what it shows."""
    if not (processName or title or processId is not None):
        raise TruehandError("bad_arguments", "Give title, processName or processId.")
    return results.of_outcome(
        windows.focus(session, lambda: windows.find(session, title=title, app=processName, pid=processId))
    )


@tool("arranges", "window")
def minimize_window(session: Session, processName: str = "", processId: int | None = None, title: Title = "") -> Result:
    """Put a window out of the way without closing it. Default: the active one."""
    return results.of_outcome(
        windows.minimize(session, lambda: windows.find(session, title=title, app=processName, pid=processId))
    )


@tool("operates", "window", monitor=True)
def manage_window(
    session: Session,
    action: Literal["close", "maximize", "restore", "move"],
    title: Title = "",
    processId: int | None = None,
    x: Annotated[float | None, doc("For move: the left edge, with y the top. What is left out stays.")] = None,
    y: float | None = None,
    width: Annotated[float | None, doc("", gt=0)] = None,
    height: Annotated[float | None, doc("", gt=0)] = None,
) -> Result:
    """Close, maximize, restore, move or resize a window. Default: the active one. Closing needs approval."""
    given = (x, y, width, height)
    if (action == "move") == (given == (None,) * 4):
        raise TruehandError("bad_arguments", "x, y, width and height go with the action move, which needs one of them.")

    def choose() -> Window:
        return windows.find(session, title=title, pid=processId)

    if action == "move":
        viewport = session.viewport()
        # A corner off the screen is refused before the window is touched.
        viewport.to_desktop(x or 0, y or 0)
        return results.of_outcome(windows.move(session, choose, lambda frame: viewport.changed(frame, *given)))
    arrange = {"close": windows.close, "maximize": windows.maximize, "restore": windows.restore}[action]
    return results.of_outcome(arrange(session, choose))


@tool("reads", "look", monitor=True)
def find_element(
    session: Session, name: str = "", controlType: ControlType = "", automationId: str = "", processId: ProcessId = None
) -> Result:
    """The visible elements that match, with ids and positions. Shorter than read_screen when you know what you
    seek."""
    query = targets.Query(name, controlType, automationId)
    nodes, scene = targets.find_all(session, query, targets.of_process(processId))
    viewport = session.viewport()
    return results.quoting(describe.candidates(nodes, viewport, scene), elements_data(nodes, scene, viewport))


@tool("operates")
def invoke_element(
    session: Session,
    name: Annotated[str, doc("A name or id.")] = "",
    automationId: str = "",
    controlType: ControlType = "",
    processId: ProcessId = None,
    action: Literal["click", "set-value", "get-value", "focus", "expand", "collapse"] = "click",
    value: Annotated[str | None, doc("For set-value.")] = None,
) -> Result:
    """Operate an element through accessibility, without the pointer. Best for setting a slider's exact value or
    expanding a tree row; otherwise prefer smart_click."""
    query = targets.Query(name, controlType, automationId)
    if action == "set-value" and value is None:
        raise TruehandError("bad_arguments", "value: set-value needs one.")

    def find() -> targets.Found:
        prefer = (lambda node: node.value is not None or "editable" in node.states) if "value" in action else None
        return targets.find(session, query, targets.of_process(processId), prefer=prefer)

    if action != "get-value":
        return results.of_outcome(invoking.invoke(session, find, action, value or ""))
    node, _, scene = find()
    if "password" in node.states:
        raise TruehandError("blocked", "A password field is never read.")
    text = node.name if node.value is None else seeing.whole_value(session, scene, node) or ""
    return results.verbatim(text, {"value": text})


def _window_data(window: Window, viewport: Viewport) -> dict[str, Any]:
    return {
        "title": window.title,
        "processName": window.app,
        "processId": window.pid,
        "bounds": bounds(window, viewport),
        "isActive": window.active,
        "isMinimized": window.minimized,
    }
