"""Moving a slider to a number."""

import math

from truehand.desktop import describe, read_back
from truehand.desktop.action import Action
from truehand.desktop.read_back import Check
from truehand.desktop.screen_driver import ScreenDriver
from truehand.errors import TruehandError
from truehand.names import quoted
from truehand.nodes import Node

_MOST_PRESSES = 1000
_REACTION_SECONDS = 0.5


def slide(driver: ScreenDriver, action: Action, slider: Node, value: str) -> Check:
    """By accessibility, or with the arrow keys if it ignores that, as one that a web page draws itself does."""
    if slider.handle is None:
        raise TruehandError("unavailable", f"{describe.name(slider)} was seen only as pixels. Drag it with mouse_drag.")
    if not math.isfinite(wanted := _number(value)):
        raise TruehandError("bad_arguments", f"{describe.name(slider)} takes a number, not {quoted(value)}.")

    def position_after(start: float) -> float:
        driver.session.poll(lambda: _number(driver.text_in(slider)) != start, _REACTION_SECONDS)
        return _number(driver.text_in(slider))

    start = _number(driver.text_in(slider))
    try:
        driver.assign(action, slider, value)
    except TruehandError as error:
        if error.code != "unavailable":
            raise
    if position_after(start) == start:
        key = "right" if wanted > start else "left"
        driver.perform(action, slider, "focus")
        driver.press(action, key)
        step = (now := position_after(start)) - start
        if step and math.isfinite(step) and (times := min(round((wanted - now) / step), _MOST_PRESSES)) > 0:
            driver.press(action, key, times)
    return read_back.of_text(slider, driver.text_in, value, replaces=True)


def _number(text: str | None) -> float:
    try:
        return float(text or "")
    except ValueError:
        return math.nan
