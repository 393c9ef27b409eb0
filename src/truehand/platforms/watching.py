"""A person's keys and clicks, as a platform tells them while a demonstration is recorded."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Literal, NamedTuple

from truehand.geometry import Point
from truehand.keys import Modifier


class Keystroke(NamedTuple):
    time: float
    """On the monotonic clock."""
    key: str
    """The character that it gives, or one of `keys.NAMED_KEYS`. Empty if that cannot be told."""
    modifiers: tuple[Modifier, ...]


class ButtonEvent(NamedTuple):
    time: float
    button: Literal["left", "middle", "right"]
    is_down: bool
    point: Point
    modifiers: tuple[Modifier, ...]


WatchInput = Callable[[Callable[[Keystroke | ButtonEvent], None], str], AbstractContextManager[None]]
"""Tells a listener, on a thread of its own, while the context lasts. The text shows on the screen for as long."""
