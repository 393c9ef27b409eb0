"""What every platform must do. Each check says what it saw, or raises a `TruehandError` that says what was wrong."""

import contextlib
from collections.abc import Callable
from itertools import combinations

from truehand.doctor.selftest import window as plan
from truehand.doctor.selftest.witness import Event, Witness
from truehand.errors import TruehandError
from truehand.geometry import Box, Point
from truehand.nodes import Node
from truehand.platforms.base import Button, Direction

SAMPLE = "Héllo, <World> ~ Привет ß 世界 😀\nline\ttwo"
_BORDER_UNITS = 12


def launching(witness: Witness) -> str:
    _require(witness.process.poll() is None, "The test window has closed.")
    with contextlib.suppress(TruehandError):  # Some systems open it behind the terminal. `windows` reports a fault.
        witness.platform.windows.focus(witness.window())
    return f"opened a {witness.toolkit} window"


def monitors(witness: Witness) -> str:
    found = witness.platform.screen.monitors()
    _require(found and all(monitor.box.area and monitor.scale > 0 for monitor in found), f"The monitors are {found}.")
    for one, other in combinations(found, 2):
        mirrored = one.box[:2] == other.box[:2]
        _require(mirrored or not one.box.overlaps(other.box), f"Monitors {one.name} and {other.name} overlap.")
    return ", ".join(f"{monitor.box.width}x{monitor.box.height} at scale {monitor.scale:g}" for monitor in found)


def capture(witness: Witness) -> str:
    pad = witness.pad()
    return f"saw the window's pad, {pad.width}x{pad.height} pixels at ({pad.x}, {pad.y})"


def windows(witness: Witness) -> str:
    witness.platform.windows.focus(witness.window())
    witness.until(lambda: witness.focused and witness.window().active, lambda: "The window did not become active.")
    window, pad = witness.window(), witness.pad()
    _require(window.box.grown(1).encloses(pad), f"The window is listed at {window.box}, but its pad shows at {pad}.")
    _require(window.frame.encloses(window.box), f"The frame {window.frame} does not enclose the window {window.box}.")
    if not window.pid:
        return "listed and focused it; this desktop does not tell where windows are"
    slack = _BORDER_UNITS * pad.width / plan.PAD_WIDTH
    _require(window.box.width - pad.width <= slack, f"The window {window.box} is wider than what it draws, {pad}.")
    return "listed it where it shows, and focused it"


def pointer(witness: Witness) -> str:
    pad = witness.pad()
    clicks: list[tuple[Button, Point]] = [
        ("left", Point(pad.right - 21, pad.bottom - 9)),
        ("right", Point(pad.x + 23, pad.y + 11)),
        ("middle", pad.center),
    ]
    witness.take_focus()
    for button, point in clicks:
        witness.forget()
        witness.click(point, button)
        _expect_at(witness, "press", button, pad, point)
        _expect_at(witness, "release", button, pad, point)
    twice = Point(pad.x + pad.width // 4, pad.bottom - pad.height // 4)
    witness.click(twice)
    witness.click(twice)
    _expect_at(witness, "double", "left", pad, twice)
    return "left, right, middle and double clicks landed where they were aimed"


def drag(witness: Witness) -> str:
    pad, hand = witness.pad(), witness.platform.input
    path = [Point(pad.x + pad.width * step // 8, pad.y + pad.height * step // 8) for step in range(1, 8)]
    witness.forget()
    hand.move(path[0])
    hand.button("left", True)
    for point in path[1:]:
        hand.move(point)
    _expect_at(witness, "drag", None, pad, path[-1])
    hand.button("left", False)
    _expect_at(witness, "press", "left", pad, path[0])
    _expect_at(witness, "release", "left", pad, path[-1])
    return "the button stayed down from start to end"


def scroll(witness: Witness) -> str:
    turns: dict[Direction, int] = {"down": 3, "up": 1, "right": 2, "left": 1}
    witness.platform.input.move(witness.pad().center)
    witness.forget()
    for direction, notches in turns.items():
        witness.platform.input.scroll(direction, notches)
    sent = [direction for direction, notches in turns.items() for _ in range(notches)]
    witness.expect("Scrolling", lambda: [event["direction"] for event in witness.events("scroll")], sent)
    return "each notch arrived, in all four directions"


def typing(witness: Witness, text: str = SAMPLE) -> str:
    witness.clear()
    witness.type(text)
    witness.expect("Typing", lambda: witness.text, text)
    return "Latin, Cyrillic, Chinese and an emoji arrived exactly"


def chords(witness: Witness) -> str:
    witness.clear()
    witness.forget()
    witness.press("ctrl+shift+k", "k")
    witness.expect(
        "The modifiers of ctrl+shift+k, then of k",
        lambda: [event["modifiers"] for event in witness.events("key") if event["key"] == "k"],
        [["ctrl", "shift"], []],
    )
    witness.clear()
    witness.press("a", "c", "left", "shift+b", "right", "?", "x", "backspace")
    witness.expect("Editing with keys", lambda: witness.text, "aBc?")
    return "modifiers were held and let go, and named keys worked"


def clipboard(witness: Witness) -> str:
    board = witness.platform.clipboard
    before = board.read()
    try:
        witness.clear()
        board.write(SAMPLE)
        witness.press("mod+v")
        witness.expect("Pasting", lambda: witness.text, SAMPLE)
        witness.press("x", "mod+a", "mod+c")
        witness.until(lambda: board.read() == SAMPLE + "x", lambda: "What the window copied is not on the clipboard.")
    finally:
        board.write(before or "")
    return "the window pasted what was written, and what it copied was read"


def accessibility(witness: Witness) -> str:
    platform = witness.platform
    notes: list[str] = []
    sightings: list[Box | None] = [None]

    def look() -> Node | None:
        tree = platform.accessibility.read([window for window in platform.windows.list() if window.pid == witness.pid])
        notes[:] = tree.notes
        button = next((node for node in tree.nodes if (node.role, node.name) == ("button", "OK")), None)
        sightings.append(button.box if button else None)
        return button if sightings[-1] == sightings[-2] else None

    _require(witness.window().pid, "This desktop does not tell whose a window is, so controls are read by OCR alone.")
    witness.take_focus()
    witness.forget()
    witness.press(plan.DIALOG_KEY)
    button = witness.until(look, lambda: " ".join(["The dialog's OK button is not in the accessibility tree.", *notes]))
    witness.click(button.box.center)
    witness.until(lambda: witness.events("answered"), lambda: f"The OK button is not at {button.box}, as it is said.")
    return "found a dialog's button by name, and a click on its box pressed it"


CHECKS: dict[str, Callable[[Witness], str]] = {
    check.__name__: check
    for check in (
        launching,
        monitors,
        capture,
        windows,
        pointer,
        drag,
        scroll,
        chords,
        typing,
        clipboard,
        accessibility,
    )
}
"""Accessibility is last, because its dialog stays open if it fails."""


def _require(condition: object, failure: str) -> None:
    if not condition:
        raise TruehandError("failed", failure)


def _expect_at(witness: Witness, kind: str, button: Button | None, pad: Box, point: Point) -> None:
    """To within one of the window's own units."""
    units_per_pixel = plan.PAD_WIDTH / pad.width
    x, y = (point.x - pad.x) * units_per_pixel, (point.y - pad.y) * units_per_pixel

    def matches(event: Event) -> bool:
        return event.get("button") == button and abs(event["x"] - x) <= 1 and abs(event["y"] - y) <= 1

    witness.until(
        lambda: any(map(matches, witness.events(kind))),
        lambda: f"Sent a {button or 'left'} {kind} at ({x:g}, {y:g}), but the window got {witness.events(kind)[-3:]}.",
    )
