"""The tier of an action: run it, log it first, ask a person, or refuse."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal

from truehand.keys import Chord
from truehand.names import quoted
from truehand.nodes import Node
from truehand.platforms.base import System
from truehand.safety import apps, terminals, words
from truehand.safety.activation import activated, commands, risk_of
from truehand.safety.intent import Intent

Tier = Literal["auto", "preview", "confirm", "blocked"]

_QUESTION_REACH = 8  # Button heights.
_BLOCKED_KEYS = frozenset({"sysrq", "power", "sleep"})
# More modifiers than these do not make a chord safe.
_BLOCKED_CHORDS = (
    ({"ctrl", "alt"}, {"delete", "backspace", *(f"f{number}" for number in range(1, 13))}),
    ({"alt"}, {"printscreen"}),
)
_LOCKING_CHORDS = {
    "linux": (({"super"}, {"l"}), ({"ctrl", "alt"}, {"l"})),
    "windows": (({"super"}, {"l"}),),
    # Command+L is only the address bar there.
    "macos": (({"super", "ctrl"}, {"q"}), ({"super", "shift"}, {"q"})),
}


@dataclass(frozen=True, slots=True)
class Ruling:
    tier: Tier
    reason: str = ""
    """Completes "This would ..."."""
    subject: str = ""
    """The name by which `--allow` approves it."""
    control: Node | None = None


def classify(intent: Intent, system: System, deny_apps: Collection[str]) -> Ruling:
    if reason := next(_reasons_to_block(intent, system, deny_apps), None):
        return Ruling("blocked", reason)
    if ruling := next(_reasons_to_confirm(intent), None):
        return ruling
    return Ruling("preview" if intent.verb == "type" else "auto")


def _reasons_to_block(intent: Intent, system: System, deny_apps: Collection[str]) -> Iterator[str]:
    if intent.chord and _is_blocked_chord(intent.chord, system):
        yield f"press {intent.chord}, which can lock, log out of or shut down the machine"
    if intent.app and apps.is_denied(intent.app, deny_apps):
        yield f"open {quoted(intent.app.name)}, which is in deny_apps"
    for window in intent.windows:
        if apps.is_denied(window, deny_apps):
            yield f"operate {quoted(window.app)}, which is in deny_apps"
    pages = [node.name for node in intent.around if node.role == "document"]
    if any(map(apps.is_ours, (intent.page_title, *pages, *(window.title for window in intent.windows)))):
        yield "operate Truehand's own dashboard or prompt, which only a person may do"
    if _in_terminal(intent) and (intent.text or _runs_a_command(intent)):
        typed = intent.line + intent.text
        if terminals.wipes_a_disk(typed):
            yield "give a terminal a command that wipes a disk"


def _is_blocked_chord(chord: Chord, system: System) -> bool:
    return chord.key in _BLOCKED_KEYS or any(
        held <= set(chord.modifiers) and chord.key in keys
        for held, keys in (*_BLOCKED_CHORDS, *_LOCKING_CHORDS[system])
    )


def _reasons_to_confirm(intent: Intent) -> Iterator[Ruling]:
    chord = intent.chord
    if intent.verb == "script":
        yield Ruling("confirm", f"run a script in the page: {quoted(intent.text, 600)}", "cdp_evaluate")
    if chord and chord.key == "f4" and "alt" in chord.modifiers:
        yield Ruling("confirm", f"close the window with {chord}", str(chord))
    if chord and chord.key == "delete" and "shift" in chord.modifiers:
        yield Ruling("confirm", f"delete for good with {chord}", str(chord))
    if _in_terminal(intent):
        if _runs_a_command(intent):
            yield Ruling("confirm", f"run {quoted(intent.line + intent.text, 600)} in a terminal", "enter")
        if intent.verb != "click":
            return
    for shortcut, command in commands(intent):
        if words.risk_of_command(command):
            yield Ruling("confirm", f"run the command {quoted(command)} with {shortcut}", command)
    for control in activated(intent):
        if risk_of(control) or (intent.verb == "drag" and words.is_bin(control.name)):
            name = control.name or control.description
            yield Ruling("confirm", f"activate the {control.role} {quoted(name)}", name, control)
        elif words.agrees(control.name) and (question := _risky_question(intent, control)):
            reason = f"answer {quoted(control.name)} to {quoted(question, 200)}"
            yield Ruling("confirm", reason, control.name, control)


def _in_terminal(intent: Intent) -> bool:
    focus = intent.controls[0] if intent.controls else None
    return any(terminals.is_terminal(window, focus) for window in intent.windows)


def _runs_a_command(intent: Intent) -> bool:
    return "\n" in intent.text or "\r" in intent.text or bool(intent.chord and terminals.runs_the_line(intent.chord))


def _risky_question(intent: Intent, answer: Node) -> str:
    """What a dialog asks, if Yes or OK would send or delete."""
    frames = [node.box for node in intent.around if node.role in ("dialog", "alert")]
    frames += [window.box for window in intent.windows if window.kind == "dialog"]
    if answer.source != "accessibility":
        # Pixels do not tell a dialog that is drawn inside a window, so what stands above its button counts.
        reach = answer.box.grown(_QUESTION_REACH * answer.box.height)
        frames.append(reach._replace(height=answer.box.y - reach.y))
    texts = [node.name for node in intent.around if node.role in ("text", "heading", "dialog", "alert")
             and any(frame.overlaps(node.box) for frame in frames)]  # fmt: skip
    asks = any("?" in text or "？" in text for text in texts)
    return next((text for text in texts if asks and words.risk_of_question(text)), "")
