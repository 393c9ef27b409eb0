"""Checks on the present state of the desktop. Each answers true, false or unknown, and says what it saw."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from truehand.desktop import clipboard, describe, menus, phrases, seeing, targets, urls, web, windows, writing
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.names import quoted
from truehand.nodes import TOGGLE_ROLES, Node
from truehand.sight import matching, stack
from truehand.sight.scene import Scene

Kind = Literal[
    "text_visible", "text_gone", "element_value", "element_checked", "window_title", "window_gone",
    "url", "clipboard", "file_exists", "file_contains", "run_finished",
]  # fmt: skip

LARGEST_FILE = 20_000_000
_TRUTHS = dict.fromkeys(("true", "yes", "on", "1", "checked"), True) | dict.fromkeys(
    ("false", "no", "off", "0", "unchecked"), False
)


@dataclass(frozen=True, slots=True)
class Check:
    kind: Kind
    value: str
    target: str = ""

    def __post_init__(self) -> None:
        if self.kind not in get_args(Kind):
            raise TruehandError("bad_arguments", f"{self.kind!r} is not a check kind. Use {', '.join(get_args(Kind))}.")
        if self.kind == "file_contains" and not self.target:
            raise TruehandError("bad_arguments", "file_contains needs the file's path as its target.")
        if self.kind == "element_checked" and self.target and self.value.casefold() not in _TRUTHS:
            raise TruehandError("bad_arguments", "element_checked takes the value true or false.")
        takes_empty = self.kind in ("element_value", "clipboard") or (self.kind == "file_exists" and self.target)
        if not self.value.strip() and not takes_empty:
            raise TruehandError("bad_arguments", f"{self.kind} needs a value.")

    @classmethod
    def parse(cls, text: str) -> "Check":
        """`KIND[:TARGET]=VALUE`, cut at the first `=`, then at the first `:`."""
        head, equals, value = text.partition("=")
        if not equals:
            raise TruehandError("bad_arguments", f"{text!r} is not KIND[:TARGET]=VALUE, such as text_visible=Saved.")
        kind, _, target = head.partition(":")
        return cls(kind.strip(), value, target)  # type: ignore[arg-type]

    @property
    def subject(self) -> str:
        """The control or file that an `element_checked` or file check is about."""
        return self.target or self.value

    @property
    def wanted(self) -> bool:
        """Whether that control is to be checked, or that file to exist."""
        return _TRUTHS.get(self.value.casefold(), True) if self.target else True

    @property
    def written(self) -> str:
        return f"{self.kind}{f':{self.target}' if self.target else ''}={self.value}"

    def __str__(self) -> str:
        return f"{self.kind}{f' of {quoted(self.target)}' if self.target else ''} {quoted(self.value)}"


class Finding(NamedTuple):
    holds: bool | None
    detail: str


def evaluate(session: Session, check: Check) -> Finding:
    try:
        return _CHECKS[check.kind](session, check)
    except TruehandError as error:
        if error.code in ("not_found", "ambiguous", "stale", "covered") and check.kind != "run_finished":
            return Finding(None, error.message)
        raise


def require(session: Session, check: Check, timeout: float) -> Finding:
    """Wait until the check holds, or raise `timeout` with what was last seen."""
    finding = Finding(None, "")

    def holds() -> bool | None:
        nonlocal finding
        finding = evaluate(session, check)
        return finding.holds

    session.poll(holds, timeout, interval=0.04)
    if not finding.holds:
        raise TruehandError("timeout", f"Waited in vain for {check}: {finding.detail}")
    if check.kind != "run_finished":
        session.note_shown(stack.active(session.sight.windows()))
    return finding


def showing_text(session: Session, text: str, window_title: str = "") -> tuple[list[Node], Scene]:
    """The elements that show this text, in the windows with that title or in any."""
    for thorough in (False, True):
        scene = session.sight.look(
            lambda all_: windows.matching(all_, title=window_title) if window_title else all_, thorough=thorough
        )
        whole = (replace(node, value=seeing.whole_value(session, scene, node)) for node in scene.nodes)
        if found := phrases.showing(whole, text):
            break
    return found, scene


def _text_visible(session: Session, check: Check) -> Finding:
    found, scene = showing_text(session, check.value, check.target)
    if found:
        return Finding(True, f"{describe.line(found[0], session.viewport())} shows it")
    nearest = ", ".join(describe.name(node) for node in matching.nearest(check.value, scene.nodes, 3))
    return Finding(False, "it is not on the screen" + (f"; nearest: {nearest}" if nearest else ""))


def _text_gone(session: Session, check: Check) -> Finding:
    found, scene = showing_text(session, check.value, check.target)
    if not found and phrases.showing(scene.covered, check.value):
        return Finding(None, "it is only hidden behind another window")
    return Finding(not found, f"{describe.name(found[0])} still shows it" if found else "it is not on the screen")


def _element_value(session: Session, check: Check) -> Finding:
    if check.target:
        node, _, scene = targets.find(session, check.target, prefer=lambda n: n.value is not None, timeout=0)
    else:
        scene = session.sight.look(stack.front)
        if scene.focused is None:
            return Finding(None, "no element is known to have the focus")
        node = scene.focused
    if "password" in node.states:
        return Finding(None, "a password cannot be read")
    value = seeing.whole_value(session, scene, node)
    value = node.name if value is None and not writing.is_field(node) else value or ""
    return Finding(value.strip() == check.value.strip(), f"{describe.name(node)} reads {quoted(value, 200)}")


def _element_checked(session: Session, check: Check) -> Finding:
    target = check.subject
    checked = is_checked(session, target)
    if checked is None:
        return Finding(None, f"{quoted(target)} has no state that can be read")
    return Finding(checked == check.wanted, f"{quoted(target)} is {'checked' if checked else 'not checked'}")


def is_checked(session: Session, target: str) -> bool | None:
    """For a check box, radio button or switch, or a menu command by its path."""
    path, active = matching.menu_path(target), stack.active(session.sight.windows())
    if len(path) > 1 and active:
        entry = menus.entry_at(session, active, path)
        return entry.checked if entry else None
    try:
        node = targets.find(session, target, prefer=lambda node: node.role in TOGGLE_ROLES, timeout=0).node
    except targets.OutOfView as away:
        node = away.node
    if node.role in TOGGLE_ROLES or "checked" in node.states:
        return "checked" in node.states
    return None


def _window_title(session: Session, check: Check) -> Finding:
    listed = stack.applications(session.sight.windows())
    found = windows.matching(listed, title=check.value, app=check.target)
    titles = ", ".join(quoted(window.title) for window in found or listed) or "none"
    return Finding(bool(found), f"{'there is' if found else 'the windows are'} {titles}")


def _window_gone(session: Session, check: Check) -> Finding:
    present = _window_title(session, check)
    return Finding(not present.holds, present.detail)


def address_of(session: Session, scene: Scene) -> str | None:
    """Of the page in the active window. Where its tree gives none, the browser is asked about its topmost one."""
    nodes = scene.nodes_in(scene.active) if scene.active else []
    told = next((node.value for node in nodes if node.role == "document" and node.value), None)
    return told or web.current_url(session)


def _url(session: Session, check: Check) -> Finding:
    address = address_of(session, session.sight.look(stack.front))
    if address is None:
        return Finding(None, "the active window shows no page whose address can be read")
    return Finding(urls.leads_to(check.value, address), f"the address is {quoted(address, 200)}")


def _clipboard(session: Session, check: Check) -> Finding:
    text = clipboard.read(session) or ""
    holds = check.value in text if check.value else not text
    return Finding(holds, f"the clipboard holds {quoted(text)}")


def path_of(check: Check) -> Path:
    """The file that a `file_exists` or `file_contains` check is about."""
    text = check.subject
    try:
        return Path(text).expanduser().absolute()
    except RuntimeError as error:
        raise TruehandError("bad_arguments", f"{quoted(text)}: {error}") from None


def _file_exists(session: Session, check: Check) -> Finding:
    path = path_of(check)
    try:
        exists = path.exists()
    except OSError as error:
        return Finding(None, f"{quoted(str(path))} cannot be examined: {error.strerror}")
    return Finding(exists == check.wanted, f"{quoted(str(path))} {'exists' if exists else 'does not exist'}")


def _file_contains(session: Session, check: Check) -> Finding:
    path = path_of(check)
    name = quoted(str(path))
    try:
        if not path.is_file():
            return Finding(False, f"{name} is not a file" if path.exists() else f"{name} does not exist")
        if path.stat().st_size > LARGEST_FILE:
            return Finding(None, f"{name} is over the limit of {LARGEST_FILE:,} bytes")
        holds = check.value in path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError):
        return Finding(None, f"{name} cannot be read as UTF-8 text")
    # The file's own text stays out of the answer: this is a check, not a way to read files.
    return Finding(holds, f"{name} {'holds' if holds else 'does not hold'} the text")


def _run_finished(session: Session, check: Check) -> Finding:
    run = session.require_runs().summary(check.value)
    return Finding(
        run["status"] != "running", f"its status is {run['status']} after {run['steps']} steps. {run['message']}"
    )


_CHECKS: dict[Kind, Callable[[Session, Check], Finding]] = {
    "text_visible": _text_visible,
    "text_gone": _text_gone,
    "element_value": _element_value,
    "element_checked": _element_checked,
    "window_title": _window_title,
    "window_gone": _window_gone,
    "url": _url,
    "clipboard": _clipboard,
    "file_exists": _file_exists,
    "file_contains": _file_contains,
    "run_finished": _run_finished,
}
