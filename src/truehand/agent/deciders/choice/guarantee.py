"""The rule that the gate applies to every action of a choice-only run. What it does not know, it refuses."""

import re
from collections.abc import Iterator

from truehand.agent.deciders.choice.task_inputs import TaskInputs
from truehand.desktop import clipboard, conditions, shortcuts, writing
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.keys import Chord, parse_chord
from truehand.names import plain, quoted
from truehand.nodes import MENU_ROLES, Node
from truehand.platforms.base import Window
from truehand.safety.intent import Intent
from truehand.sight import stack

COPY_LINK = re.compile(r"copy link(?: address| location)?")
_LINK = re.compile(r"https?://[^\s\x00-\x1f\x7f]+")
_PASTE = re.compile(
    r"\b(?:paste|einfügen|coller|pegar|incolla|colar|plakken|wklej|klistra|вставить)\b|粘贴|貼上|貼り付け|붙여넣기"
)
_BROWSERS = re.compile(r"chrom(?:e|ium)|firefox|msedge|microsoft.edge|safari|brave|\bopera\b|vivaldi|epiphany", re.I)
_ENTER = Chord((), "enter")
_PLAIN_KEYS = (_ENTER, Chord((), "escape"), Chord((), "tab"))


class Guarantee:
    def __init__(self, inputs: TaskInputs, session: Session) -> None:
        self.inputs = inputs
        self._session = session
        self._pieces = {piece for text in inputs.texts for piece in _pieces(text)}
        self._copied: str | None = None
        self._before_copying: str | None = None
        """What the clipboard held when a browser's Copy Link was chosen."""

    def check(self, intent: Intent) -> None:
        if fault := self._fault(intent):
            raise refusal(fault)

    def note_step(self, *, has_worked: bool) -> None:
        """A link counts as this run's only if it came onto the clipboard with the step that copied it."""
        before, self._before_copying = self._before_copying, None
        if before is not None and has_worked:
            now = self._session.poll(lambda: (text := self._clipboard()) != before and text, 2)
            self._copied = now if now and _LINK.fullmatch(now) else None

    @property
    def may_paste(self) -> bool:
        return self.inputs.asks_to_paste and self._copied is not None and self._clipboard() == self._copied

    def _fault(self, intent: Intent) -> str | None:
        match intent.verb:
            case "move" | "scroll" | "window":
                return None
            case "click":
                # Only a middle click on a terminal has text.
                return "paste with the pointer" if intent.text else self._of_pressing(intent)
            case "key":
                return self._of_key(intent)
            case "type":
                is_given = intent.text in self._pieces
                return _of_place(intent) if is_given else "type text that the task does not give"
            case "open":
                return self._of_opening(intent)
            case "clipboard":
                return self._of_copying(intent.text)
        return "run a script" if intent.verb == "script" else f"{intent.verb} anything"

    def _of_pressing(self, intent: Intent) -> str | None:
        if any(map(_pastes, intent.controls)):
            return "use a Paste command, which would send whatever the clipboard holds"
        # A page can draw such a menu too, but not in a window of its own.
        in_menu = any(window.kind == "popup" for window in intent.windows)
        if in_menu and self.inputs.asks_to_copy and any(COPY_LINK.fullmatch(plain(n.name)) for n in intent.controls):
            self._before_copying = self._clipboard()
        return None

    def _of_key(self, intent: Intent) -> str | None:
        if intent.chord == _ENTER:
            is_known = any(node.role in MENU_ROLES for node in intent.controls)
            if not is_known and any(map(_pastes, _in_popups(intent))):
                return "press Enter in a menu where it might paste"
            return self._of_pressing(intent)
        if intent.chord in _PLAIN_KEYS or intent.chord == self._chord("go back", intent):
            return None
        if intent.chord != self._chord("paste", intent):
            return f"press {intent.chord}"
        return _of_place(intent) if self.may_paste else "paste anything but a link that it was told to copy and paste"

    def _of_opening(self, intent: Intent) -> str | None:
        inputs, app = self.inputs, intent.app
        if app is None:
            return None if intent.url in inputs.sites else f"open {quoted(intent.url)}, which the task does not name"
        is_named = app.name in inputs.apps or (inputs.sites and app == self._session.machine.browser.app())
        return None if is_named else f"open {quoted(app.name)}, which the task does not name"

    def _of_copying(self, text: str) -> str | None:
        session = self._session
        if not self.inputs.asks_to_copy:
            return "write to the clipboard unless the task says to copy"
        if text and text != conditions.address_of(session, session.sight.look(stack.front)):
            return "copy anything but a link"
        self._copied = text if _LINK.fullmatch(text) else None
        return None

    def _chord(self, name: str, intent: Intent) -> Chord:
        platform = self._session.platform
        shortcut = shortcuts.find(name, platform.system, shortcuts.context_of(stack.active(intent.windows)))
        return parse_chord(shortcut.key, platform.mod)

    def _clipboard(self) -> str:
        return clipboard.read(self._session) or ""


def refusal(deed: str) -> TruehandError:
    return TruehandError("blocked", f"In choice-only mode Truehand does not {deed}.")


def is_browser(window: Window | None) -> bool:
    return window is not None and window.kind == "normal" and bool(_BROWSERS.search(f"{window.app} {window.app_id}"))


def _pieces(text: str) -> Iterator[str]:
    """Typing passes the gate afresh after each Tab, and outside a document after each Enter too."""
    for whole in (text, f"{text}\n"):
        yield from filter(None, re.split(r"(?<=[\t\n])", whole))
        yield from filter(None, re.split(r"(?<=\t)", whole))
        yield from (whole[tab.end() :] for tab in re.finditer(r"^|\t(?=.)", whole, re.DOTALL))


def _of_place(intent: Intent) -> str | None:
    """Even the task's own text can paste, as a menu's mnemonic, or open an address, in a browser's address bar."""
    if any(map(_pastes, intent.controls)):
        return "type on a Paste command"
    if any(node.role in MENU_ROLES or node.source != "accessibility" for node in _in_popups(intent)):
        return "type into an open menu"
    # An action through the DOM has an address, and can only reach the page.
    if is_browser(stack.active(intent.windows)) and not intent.url:
        pages = [node.box for node in intent.around if node.role == "document"]
        if not any(page.contains(node.box.center) for page in pages for node in intent.controls):
            return "type in a browser anywhere but in a field that it can tell is part of the page"
    return None


def _in_popups(intent: Intent) -> list[Node]:
    popups = {window.id for window in intent.windows if window.kind == "popup"}
    return [node for node in intent.around if node.window in popups]


def _pastes(node: Node) -> bool:
    is_inert = writing.is_field(node) or node.role in ("link", "document")
    return not is_inert and _PASTE.search(plain(f"{node.name} {node.description}")) is not None
