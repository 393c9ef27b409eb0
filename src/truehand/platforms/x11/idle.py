"""Finds out when an app has dealt with the input sent to it."""

import secrets
import time
from collections.abc import Callable
from typing import Any

from xcffib.xproto import ClientMessageEvent, EventMask

from truehand.platforms.processes import cpu_seconds, is_busy, run_count
from truehand.platforms.x11.address import Address
from truehand.platforms.x11.link import Connection, Link

_POLL_SECONDS = 0.0005
_SLICE_SECONDS = 0.01
_REST_CHECKS = 3
_POINTER_ROOT = 1
# For apps that answer no ping: one that has had this much processor time has read its events, though it never rests.
_AMPLE_CPU_SECONDS = 0.25
# For apps that answer no ping and run on another machine, of which nothing can be seen.
_BLIND_SECONDS = 0.1


class Idle:
    def __init__(self, address: Address) -> None:
        self._link = Link(address, self._on_event)
        self._unanswered: set[int] = set()

    def close(self) -> None:
        self._link.close()

    def wait_idle(self, window: int, pid: int, timeout: float) -> bool:
        deadline = time.monotonic() + timeout
        if self._ping(window, deadline, lambda: None) is False:
            return False
        while self._exists(window) and not self._rests(pid, descendants=True):
            if time.monotonic() >= deadline:
                return False
            time.sleep(_POLL_SECONDS)
        return True

    def wait_read(self, window: int, timeout: float, checkpoint: Callable[[], None]) -> bool:
        """Wait until the app has read the keys sent so far, and so no longer needs the keymap that they had."""
        if not window:
            return True
        deadline = time.monotonic() + timeout
        if (answered := self._ping(window, deadline, checkpoint)) is not None:
            return answered
        with self._link.use() as x:
            pid = x.owner_pid(x.ask_owner(window))
        if not pid:
            time.sleep(_BLIND_SECONDS if self._exists(window) else 0)
            return True
        ample = cpu_seconds(pid) + _AMPLE_CPU_SECONDS
        while not (self._stays_at_rest(pid) or cpu_seconds(pid) > ample):
            if time.monotonic() >= deadline:
                return False
            checkpoint()
            time.sleep(_POLL_SECONDS)
        return True

    def key_receiver(self) -> int:
        """The app's window that keys go to now; 0 when there is none."""
        with self._link.use() as x:
            window: int = x.core.GetInputFocus().reply().focus
            if window == _POINTER_ROOT:
                window = x.core.QueryPointer(x.root).reply().child
            focused = window
            while window and window != x.root:
                protocols, tree = x.ask_property(window, "WM_PROTOCOLS"), x.core.QueryTree(window)
                found, reply = x.numbers(protocols), x.raw(tree)
                if found:
                    return window
                window = int.from_bytes(reply[12:16], "little")
            return 0 if focused == x.root else focused

    def _stays_at_rest(self, pid: int) -> bool:
        """The server may serve us twice before an app that waits for it, so it is also left alone for a while."""
        used = run_count(pid)
        for _ in range(_REST_CHECKS):
            time.sleep(_POLL_SECONDS)
            if not self._rests(pid, descendants=False) or run_count(pid) != used:
                return False
        return True

    def _rests(self, pid: int, *, descendants: bool) -> bool:
        """An app also sleeps while it waits for the X server, so look again once the server has caught up."""
        if is_busy(pid, descendants=descendants):
            return False
        used = run_count(pid)
        with self._link.use() as x:
            x.sync()
            x.sync()
        return not is_busy(pid, descendants=False) and run_count(pid) == used

    def _exists(self, window: int) -> bool:
        with self._link.use() as x:
            return bool(x.raw(x.core.GetGeometry(window)))

    def _ping(self, window: int, deadline: float, checkpoint: Callable[[], None]) -> bool | None:
        """Whether the app answered in time; None when it takes no pings, or the window went."""
        token = secrets.randbits(31) + 1
        with self._link.use() as x:
            if x.atom("_NET_WM_PING") not in x.numbers(x.ask_property(window, "WM_PROTOCOLS")):
                return None
            self._unanswered.add(token)
            # Qt answers with the second mask, other toolkits with the first.
            x.watch(x.root, EventMask.SubstructureNotify | EventMask.StructureNotify)
            x.send_message(window, 0, window, "WM_PROTOCOLS", x.atom("_NET_WM_PING"), token, window)
        try:
            while self._exists(window):
                self._link.dispatch()
                if token not in self._unanswered:
                    return True
                if time.monotonic() >= deadline:
                    return False
                checkpoint()
                self._link.wait(min(_SLICE_SECONDS, deadline - time.monotonic()))
            return None
        finally:
            with self._link.use() as x:
                self._unanswered.discard(token)
                if not self._unanswered:
                    x.watch(x.root, 0)

    def _on_event(self, x: Connection, event: Any) -> None:
        if isinstance(event, ClientMessageEvent) and event.data.data32[0] == x.atom("_NET_WM_PING"):
            self._unanswered.discard(event.data.data32[1])
