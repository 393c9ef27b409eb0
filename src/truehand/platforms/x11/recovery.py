"""Lets the next process undo what a killed one left: keys and buttons down, borrowed keycodes, Caps Lock lifted.

That state lives in the X server, so the record of it does too, in a property of the root window. Whoever sends input
owns the selection of the same name, which the server takes away when its owner dies. A record with no owner is one
to act on.
"""

import contextlib
import json
import struct
from collections.abc import Callable
from dataclasses import asdict, dataclass, field

from truehand.platforms.x11.link import Connection

_NAME = "_TRUEHAND_INPUT"


@dataclass(frozen=True, slots=True)
class KeyboardChanges:
    """What must be put back. Keys and buttons are not listed: the server knows which of them are down."""

    keysyms: list[tuple[int, int]] = field(default_factory=list)
    """Each borrowed keycode, and the keysym that it was given."""
    originals: list[tuple[int, str]] = field(default_factory=list)
    """Those that had a meaning before, with their definition in hexadecimal."""
    lifted_locks: int = 0


class InputRecord:
    def __init__(self, repair: Callable[[Connection, KeyboardChanges], None]) -> None:
        self._repair = repair
        self._changes = KeyboardChanges()
        self._window: tuple[Connection, int] | None = None

    def repair_if_abandoned(self, x: Connection) -> None:
        """Does nothing while the process that wrote the record lives: it may be in the midst of a drag."""
        record = x.ask_property(x.root, _NAME)
        owner, (kind, value) = self._owner(x), x.property_value(record)
        if kind and not owner:
            # Any client may write a property.
            with contextlib.suppress(ValueError, TypeError, KeyError, struct.error):
                self._repair(x, KeyboardChanges(**json.loads(value)))
            x.core.DeleteProperty(x.root, x.atom(_NAME))
            x.sync()

    def claim(self, x: Connection) -> None:
        """Call before sending input."""
        if self._window is None or self._window[0] is not x:
            self._window = x, x.new_window()
        if self._owner(x) != self._window[1]:
            self.repair_if_abandoned(x)
            x.core.SetSelectionOwner(self._window[1], x.atom(_NAME), 0)
            self.write(x, self._changes)

    def write(self, x: Connection, changes: KeyboardChanges) -> None:
        """Call before a change and after undoing it. The server keeps the order, wherever a kill falls."""
        self._changes = changes
        x.set_property(x.root, x.atom(_NAME), x.atom("STRING"), json.dumps(asdict(changes)).encode())

    def withdraw(self, x: Connection) -> None:
        """Nothing is left to undo."""
        if self._window == (x, self._owner(x)):
            x.core.DeleteProperty(x.root, x.atom(_NAME))
            x.sync()

    def _owner(self, x: Connection) -> int:
        owner: int = x.core.GetSelectionOwner(x.atom(_NAME)).reply().owner
        return owner
