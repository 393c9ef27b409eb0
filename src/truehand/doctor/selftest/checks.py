"""What every platform must do. Each check says what it saw, or raises a `TruehandError` that says what was wrong."""

import contextlib
from collections.abc import Callable
from itertools import combinations

from truehand.doctor.selftest import window as plan
from truehand.doctor.selftest.own_window import Event, OwnWindow
from truehand.errors import TruehandError
from truehand.geometry import Box, Point
from truehand.nodes import Node
from truehand.platforms.base import Button, Direction

SAMPLE = "Héllo, <World> ~ Привет ß 世界 😀\nline\ttwo"
_BORDER_UNITS = 12


def launching(own_window: OwnWindow) -> str:
    _require(own_window.process.poll() is None, "The test window has closed.")
    with contextlib.suppress(TruehandError):  # Some systems open it behind the terminal. `windows` reports a fault.
        own_window.platform.windows.focus(own_window.window())
    return f"opened a {own_window.toolkit} window"


def monitors(own_window: OwnWindow) -> str:
    found = own_window.platform.screen.monitors()
    _require(found and all(monitor.box.area and monitor.scale > 0 for monitor in found), f"The monitors are {found}.")
    for one, other in combinations(found, 2):
        mirrored = one.box[:2] == other.box[:2]
        _require(mirrored or not one.box.overlaps(other.box), f"Monitors {one.name} and {other.name} overlap.")
    return ", ".join(f"{monitor.box.width}x{monitor.box.height} at scale {monitor.scale:g}" for monitor in found)


def capture(own_window: OwnWindow) -> str:
    pad = own_window.pad()
    return f"saw the window's pad, {pad.width}x{pad.height} pixels at ({pad.x}, {pad.y})"


def windows(own_window: OwnWindow) -> str:
    own_window.platform.windows.focus(own_window.window())
    own_window.until(
        lambda: own_window.focused and own_window.window().active, lambda: "The window did not become active."
    )
    window, pad = own_window.window(), own_window.pad()
    _require(window.box.grown(1).encloses(pad), f"The window is listed at {window.box}, but its pad shows at {pad}.")
    _require(window.frame.encloses(window.box), f"The frame {window.frame} does not enclose the window {window.box}.")
    if not window.pid:
        return "listed and focused it; this desktop does not tell where windows are"
    slack = _BORDER_UNITS * pad.width / plan.PAD_WIDTH
    _require(window.box.width - pad.width <= slack, f"The window {window.box} is wider than what it draws, {pad}.")
    return "listed it where it shows, and focused it"


def pointer(own_window: OwnWindow) -> str:
    pad = own_window.pad()
    clicks: list[tuple[Button, Point]] = [
        ("left", Point(pad.right - 21, pad.bottom - 9)),
        ("right", Point(pad.x + 23, pad.y + 11)),
        ("middle", pad.center),
    ]
    own_window.take_focus()
    for button, point in clicks:
        own_window.forget()
        own_window.click(point, button)
        _expect_at(own_window, "press", button, pad, point)
        _expect_at(own_window, "release", button, pad, point)
    twice = Point(pad.x + pad.width // 4, pad.bottom - pad.height // 4)
    own_window.click(twice)
    own_window.click(twice)
    _expect_at(own_window, "double", "left", pad, twice)
    return "left, right, middle and double clicks landed where they were aimed"


def drag(own_window: OwnWindow) -> str:
    pad, hand = own_window.pad(), own_window.platform.input
    path = [Point(pad.x + pad.width * step // 8, pad.y + pad.height * step // 8) for step in range(1, 8)]
    own_window.forget()
    hand.move(path[0])
    hand.button("left", True)
    for point in path[1:]:
        hand.move(point)
    _expect_at(own_window, "drag", None, pad, path[-1])
    hand.button("left", False)
    _expect_at(own_window, "press", "left", pad, path[0])
    _expect_at(own_window, "release", "left", pad, path[-1])
    return "the button stayed down from start to end"


def scroll(own_window: OwnWindow) -> str:
    turns: dict[Direction, int] = {"down": 3, "up": 1, "right": 2, "left": 1}
    own_window.platform.input.move(own_window.pad().center)
    own_window.forget()
    for direction, notches in turns.items():
        own_window.platform.input.scroll(direction, notches)
    sent = [direction for direction, notches in turns.items() for _ in range(notches)]
    own_window.expect("Scrolling", lambda: [event["direction"] for event in own_window.events("scroll")], sent)
    return "each notch arrived, in all four directions"


def typing(own_window: OwnWindow, text: str = SAMPLE) -> str:
    own_window.clear()
    own_window.type(text)
    own_window.expect("Typing", lambda: own_window.text, text)
    return "Latin, Cyrillic, Chinese and an emoji arrived exactly"


def chords(own_window: OwnWindow) -> str:
    own_window.clear()
    own_window.forget()
    own_window.press("ctrl+shift+k", "k")
    own_window.expect(
        "The modifiers of ctrl+shift+k, then of k",
        lambda: [event["modifiers"] for event in own_window.events("key") if event["key"] == "k"],
        [["ctrl", "shift"], []],
    )
    own_window.clear()
    own_window.press("a", "c", "left", "shift+b", "right", "?", "x", "backspace")
    own_window.expect("Editing with keys", lambda: own_window.text, "aBc?")
    return "modifiers were held and let go, and named keys worked"


def clipboard(own_window: OwnWindow) -> str:
    board = own_window.platform.clipboard
    before = board.read()
    try:
        own_window.clear()
        board.write(SAMPLE)
        own_window.press("mod+v")
        own_window.expect("Pasting", lambda: own_window.text, SAMPLE)
        own_window.press("x", "mod+a", "mod+c")
        own_window.until(
            lambda: board.read() == SAMPLE + "x", lambda: "What the window copied is not on the clipboard."
        )
    finally:
        board.write(before or "")
    return "the window pasted what was written, and what it copied was read"


def accessibility(own_window: OwnWindow) -> str:
    platform = own_window.platform
    notes: list[str] = []
    sightings: list[Box | None] = [None]

    def look() -> Node | None:
        tree = platform.accessibility.read(
            [window for window in platform.windows.list() if window.pid == own_window.pid]
        )
        notes[:] = tree.notes
        button = next((node for node in tree.nodes if (node.role, node.name) == ("button", "OK")), None)
        sightings.append(button.box if button else None)
        return button if sightings[-1] == sightings[-2] else None

    _require(
        own_window.window().pid, "This desktop does not tell whose a window is, so controls are read by OCR alone."
    )
    own_window.take_focus()
    own_window.forget()
    own_window.press(plan.DIALOG_KEY)
    button = own_window.until(
        look, lambda: " ".join(["The dialog's OK button is not in the accessibility tree.", *notes])
    )
    own_window.click(button.box.center)
    own_window.until(
        lambda: own_window.events("answered"), lambda: f"The OK button is not at {button.box}, as it is said."
    )
    return "found a dialog's button by name, and a click on its box pressed it"


CHECKS: dict[str, Callable[[OwnWindow], str]] = {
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


def _expect_at(own_window: OwnWindow, kind: str, button: Button | None, pad: Box, point: Point) -> None:
    """To within one of the window's own units."""
    units_per_pixel = plan.PAD_WIDTH / pad.width
    x, y = (point.x - pad.x) * units_per_pixel, (point.y - pad.y) * units_per_pixel

    def matches(event: Event) -> bool:
        return event.get("button") == button and abs(event["x"] - x) <= 1 and abs(event["y"] - y) <= 1

    own_window.until(
        lambda: any(map(matches, own_window.events(kind))),
        lambda: (
            f"Sent a {button or 'left'} {kind} at ({x:g}, {y:g}), but the window got {own_window.events(kind)[-3:]}."
        ),
    )
