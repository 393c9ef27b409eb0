"""What an action would really do, as read from the screen. No caller's description of it enters here."""

from dataclasses import dataclass
from typing import Literal

from truehand.keys import Chord
from truehand.nodes import Node
from truehand.platforms.base import App, Window
from truehand.safety.named_secrets import SecretUse

Verb = Literal["move", "scroll", "click", "drag", "key", "type", "open", "window", "clipboard", "script"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Intent:
    verb: Verb
    """`move` covers hovering and focusing; `type` covers every way of filling a field."""
    windows: tuple[Window, ...] = ()
    """Those that receive it: two for a drag."""
    controls: tuple[Node, ...] = ()
    """What is under the point, or has the focus."""
    around: tuple[Node, ...] = ()
    """Everything else in the window, in reading order."""
    chord: Chord | None = None
    shortcuts: tuple[tuple[Chord, str], ...] = ()
    """The window's menu commands, each after its shortcut. Left empty where the keys can only be text."""
    choices: tuple[str, ...] = ()
    """The options of a closed drop-down that has the focus. Arrows and letters choose among them at once."""
    text: str = ""
    """What would be typed, pasted or run."""
    secrets: tuple[SecretUse, ...] = ()
    """The named secrets whose values are in `text`."""
    line: str = ""
    """In a terminal, what is already on the command line."""
    tabbed: bool = False
    """Tab has moved the focus to a control that cannot be identified."""
    app: App | None = None
    url: str = ""
    """The address to open, or that of the page which a DOM action works on."""
    page_title: str = ""
