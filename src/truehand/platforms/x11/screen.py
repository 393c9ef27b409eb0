"""Monitors by RandR, and their pixels through memory shared with the server."""

import ctypes
import mmap
import os
import re
from collections.abc import Callable

import numpy as np
import xcffib
from xcffib.ffi import ffi

from truehand.errors import TruehandError
from truehand.geometry import Box, Pixels
from truehand.platforms.base import Monitor
from truehand.platforms.x11.link import Connection, Link

_Z_PIXMAP = 2
_ALL_PLANES = 0xFFFFFFFF


class X11Screen:
    def __init__(self, link: Link, locked: Callable[[], bool]) -> None:
        self._link = link
        self._locked = locked
        self._reader: _Reader | None = None

    def monitors(self) -> list[Monitor]:
        with self._link.use() as x:
            resources = x.ask_property(x.root, "RESOURCE_MANAGER")
            layout = self._reader_for(x).layout()
            names = [x.core.GetAtomName(name) if name else None for name, _ in layout]
            dpi = re.search(rb"^Xft\.dpi:\s*([1-9]\d+)", x.property_value(resources)[1], re.MULTILINE)
            return [
                Monitor(name.reply().name.to_string() if name else "screen", box, int(dpi[1]) / 96 if dpi else 1.0)
                for name, (_, box) in zip(names, layout, strict=True)
            ]

    def capture(self, box: Box) -> Pixels:
        with self._link.use() as x:
            reader = self._reader_for(x)
            try:
                return reader.capture(box)
            except xcffib.Error:
                return reader.capture(box)  # The screen shrank between the question and the picture.

    def locked(self) -> bool:
        return self._locked()

    def _reader_for(self, x: Connection) -> "_Reader":
        if self._reader is None or self._reader.x is not x:
            self._reader = _Reader(x, local=not self._link.address.host)
        return self._reader


class _Reader:
    """What belongs to one connection."""

    def __init__(self, x: Connection, *, local: bool) -> None:
        self.x = x
        randr = x.extension("randr")
        self._randr = randr if randr and randr.QueryVersion(1, 5).reply().minor_version >= 5 else None
        shm = x.extension("shm") if local else None
        self._shm = shm if shm and shm.QueryVersion().reply().minor_version >= 2 else None
        self._segment = 0
        self._memory: mmap.mmap | None = None
        self._depth = x.core.GetGeometry(x.root).reply().depth

    def layout(self) -> list[tuple[int, Box]]:
        """Each monitor's name atom and box, the primary first."""
        geometry = self.x.core.GetGeometry(self.x.root)
        monitors = self._randr.GetMonitors(self.x.root, True).reply().monitors if self._randr else []
        size = geometry.reply()
        whole = Box(0, 0, size.width, size.height)
        ordered = sorted(monitors, key=lambda monitor: (not monitor.primary, monitor.x, monitor.y))
        boxes = [(each.name, Box(each.x, each.y, each.width, each.height).intersect(whole)) for each in ordered]
        return [(name, box) for name, box in boxes if box.area] or [(0, whole)]

    def capture(self, box: Box) -> Pixels:
        if self._depth not in (24, 30, 32):
            raise TruehandError("unavailable", f"The screen has {self._depth}-bit colour. Start X with depth 24.")
        parts = [part for _, monitor in self.layout() if (part := monitor.intersect(box)).area]
        if box in parts:
            return self._read(box).copy()
        pixels = np.zeros((box.height, box.width, 4), np.uint8)
        for part in parts:
            part.within(box).crop(pixels)[:] = self._read(part)
        return pixels

    def _read(self, box: Box) -> Pixels:
        """A view that holds until the next read."""
        size = box.area * 4
        if self._shm and (self._memory is None or len(self._memory) < size):
            self._share(size)
        if self._shm and self._memory:
            self._shm.GetImage(self.x.root, *box, _ALL_PLANES, _Z_PIXMAP, self._segment, 0).reply()
            flat = np.frombuffer(self._memory, np.uint8, size)
        else:
            cookie = self.x.core.GetImage(_Z_PIXMAP, self.x.root, *box, _ALL_PLANES)
            reply = self.x.xcb.wait_for_reply(cookie.sequence)
            flat = np.frombuffer(bytes(reply.buf), np.uint8, size, offset=32)
        if self._depth == 30:
            packed = flat.view(np.uint32)
            flat = ((packed >> 2 & 0xFF) | (packed >> 4 & 0xFF00) | (packed >> 6 & 0xFF0000)).view(np.uint8)
        return flat.reshape(box.height, box.width, 4)

    def _share(self, size: int) -> None:
        """By descriptor: a System V segment could outlive us, and means another segment inside a container."""
        assert self._shm
        if self._segment:
            self._shm.Detach(self._segment)
        self._segment = self.x.xcb.generate_id()
        descriptor = os.memfd_create("truehand-screen")
        os.ftruncate(descriptor, size)
        self._memory = mmap.mmap(descriptor, size)
        # xcffib cannot pass descriptors. libxcb sends this one with the next request, and closes it.
        handle = ctypes.c_void_p(int(ffi.cast("uintptr_t", self.x.xcb._conn)))
        ctypes.CDLL("libxcb.so.1").xcb_send_fd(handle, descriptor)
        try:
            self._shm.AttachFd(self._segment, False, is_checked=True).check()
        except xcffib.Error:
            self._shm = None  # A forwarded socket carries no descriptors.
