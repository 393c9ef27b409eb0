"""Where the screen has been drawn on, by the Damage extension.

The server gathers the areas into one region and sends one event until that is collected, so nothing piles up while
nobody asks.
"""

import struct
import time
from collections import deque
from typing import Any

from xcffib.damage import ReportLevel

from truehand.geometry import Box
from truehand.platforms.x11.address import Address
from truehand.platforms.x11.link import Connection, Link

_REMEMBERED = 2048


class X11Damage:
    def __init__(self, address: Address) -> None:
        self._link = Link(address, self._on_event)
        self._tracking: tuple[Connection, int, int] | None = None
        self._drawn: deque[Box] = deque(maxlen=_REMEMBERED)
        self._count = 0
        self._is_pending = False
        self._is_trusted = True

    def close(self) -> None:
        self._link.close()

    def since(self, mark: int | None) -> tuple[int, list[Box] | None]:
        with self._link.use() as x:
            self._collect(x)
            if mark is None or not self._is_trusted or self._count - mark > len(self._drawn):
                return self._count, None
            return self._count, [self._drawn[index] for index in range(mark - self._count, 0)]

    def wait(self, mark: int, timeout: float) -> None:
        deadline = time.monotonic() + timeout
        self._link.dispatch()
        while not self._is_pending and self._count == mark and (left := deadline - time.monotonic()) > 0:
            self._link.wait(left)
            self._link.dispatch()

    def distrust(self) -> None:
        self._is_trusted = False

    def _collect(self, x: Connection) -> None:
        damage, fixes = x.extension("damage"), x.extension("xfixes")
        if damage is None or fixes is None or not self._is_trusted:
            self._is_trusted = False
            return
        if self._tracking is None or self._tracking[0] is not x:
            # Each must be told a version before it takes any other request.
            damage.QueryVersion(1, 1).discard_reply()
            fixes.QueryVersion(2, 0).discard_reply()
            self._tracking = x, x.xcb.generate_id(), x.xcb.generate_id()
            damage.Create(self._tracking[1], x.root, ReportLevel.NonEmpty)
            fixes.CreateRegion(self._tracking[2], 0, [])
            # What was drawn between two connections is not known.
            self._drawn.clear()
            self._count += 1
        _, tracker, region = self._tracking
        self._link.dispatch()
        self._is_pending = False
        damage.Subtract(tracker, 0, region)
        boxes = [Box(*sides) for sides in struct.iter_unpack("=hhHH", x.raw(fixes.FetchRegion(region))[32:])]
        self._drawn += boxes
        self._count += len(boxes)

    def _on_event(self, x: Connection, event: Any) -> None:
        self._is_pending = True
