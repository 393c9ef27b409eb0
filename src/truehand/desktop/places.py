"""The app or site that typed text reaches, which is what a named secret is approved for."""

from urllib.parse import urlsplit

from truehand.nodes import Node
from truehand.platforms.base import Window
from truehand.sight.scene import Scene


def place_of(window: Window | None, field: Node | None, scene: Scene, url: str = "") -> str:
    """The origin of the innermost page around the field, so that a frame of another site is another place.

    The address bar lies in no page, and so belongs to the app.
    """
    nodes = scene.nodes_in(window) if window and field else []
    pages = [n for n in nodes if n.role == "document" and n.value and field and n.box.contains(field.box.center)]
    innermost = min(pages, key=lambda page: page.box.area, default=None)
    try:
        address = urlsplit(url or (innermost and innermost.value) or "")
    except ValueError:
        address = urlsplit("")
    if address.scheme and address.netloc:
        return f"{address.scheme}://{address.netloc.rpartition('@')[2]}"
    # One interpreter runs many apps, and only the window's class tells them apart.
    names = dict.fromkeys(filter(None, (window.app.casefold(), window.app_id.casefold()))) if window else {}
    return "/".join(names) or "an unknown app"
