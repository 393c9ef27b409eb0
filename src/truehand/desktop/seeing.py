"""Screenshots and element lists, as a caller gets them."""

from collections.abc import Callable, Hashable, Mapping, Sequence

from truehand.desktop import compact, describe
from truehand.desktop.session import Session
from truehand.desktop.values import Screenshot
from truehand.geometry import Pixels, Viewport
from truehand.nodes import UNREAD_TEXT, Node
from truehand.platforms.base import Window
from truehand.sight import images, stack
from truehand.sight.reader import Chooser
from truehand.sight.scene import Scene

Overlay = Callable[[Pixels, Viewport], None]
LONG_VALUE = 500
_OTHER_SCRIPT = (
    "Some text could not be read from its pixels: a screenshot shows it. For scripts such as Cyrillic, Greek and "
    "Korean, install Tesseract with that language (on Debian, for example, tesseract-ocr-rus)."
)
_FROM_PIXELS = ", read from pixels: roles, labels and states are guesses"


def picture(session: Session, viewport: Viewport, overlays: Sequence[Overlay] = ()) -> Screenshot:
    """A picture for a record or a person. It does not count as shown to the caller."""
    image = images.shrink(session.sight.capture(viewport.area), viewport)
    for overlay in overlays:
        overlay(image, viewport)
    return Screenshot(
        data=images.encode(image),
        mime_type=images.MIME_TYPE,
        width=viewport.width,
        height=viewport.height,
        scale=viewport.scale,
    )


def screenshot(session: Session, viewport: Viewport | None = None, overlays: Sequence[Overlay] = ()) -> Screenshot:
    active = stack.active(session.connection.sight.windows())
    shot = picture(session, viewport or session.viewport(), overlays)
    session.note_shown(active)
    return shot


def read(session: Session, within: Chooser = stack.showing) -> tuple[Scene, list[Node]]:
    """The scene, and its elements on the caller's monitor, with open menus and the active window first."""
    area = session.viewport().area
    scene = session.sight.look(lambda windows: [w for w in within(windows) if w.frame.overlaps(area)])
    session.note_shown(scene.active)
    session.view.scene = scene
    nodes = [node for window in in_reading_order(scene) for node in scene.nodes_in(window)]
    return scene, [node for node in nodes if node.box.overlaps(area)]


def in_reading_order(scene: Scene) -> list[Window]:
    listed = [w for w in scene.windows if w.id in scene.read or w in stack.applications(scene.windows)]
    return sorted(listed, key=lambda window: (window.kind != "popup", not window.active))


def listing(
    scene: Scene, nodes: Sequence[Node], viewport: Viewport, sizes: Mapping[Hashable, str] | None = None
) -> str:
    """Each window on a line, with its elements below it."""
    lines = []
    for window in in_reading_order(scene):
        own = [node for node in nodes if node.window == window.id]
        is_drawn = any(node.is_guess for node in own) and all(node.source != "accessibility" for node in own)
        lines.append(describe.window_line(window, viewport) + _FROM_PIXELS * is_drawn)
        lines += [f" {line}" for line in compact.lines(own, viewport, sizes=sizes, mark_guesses=not is_drawn)]
    remedy = [_OTHER_SCRIPT] * any(node.name == UNREAD_TEXT for node in nodes)
    return "\n".join([*(lines or ["No window is open."]), *scene.notes, *remedy])


def whole_value(session: Session, scene: Scene, node: Node) -> str | None:
    """A list of elements holds only the start of a long text."""
    is_long = node.handle is not None and len(node.value or "") > LONG_VALUE
    return (session.sight.current(node, scene) or node).value if is_long else node.value
