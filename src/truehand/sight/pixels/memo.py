"""Remembers work by the pixels that it was done on, in bounded memory."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

import numpy as np

from truehand.geometry import Pixels

_Value = TypeVar("_Value")


def fingerprint(*images: Pixels) -> bytes:
    digest = hashlib.sha256()
    for image in images:
        digest.update(repr(image.shape).encode())
        digest.update(np.ascontiguousarray(image).data)
    return digest.digest()


class Memo(Generic[_Value]):
    """Forgets what was used longest ago once the weights pass `capacity`; the newest entry always stays."""

    def __init__(self, capacity: int, weigh: Callable[[_Value], int] = lambda _: 1) -> None:
        self._entries: OrderedDict[Hashable, _Value] = OrderedDict()
        self._room = capacity
        self._weigh = weigh
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> _Value | None:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
            return self._entries.get(key)

    def drop(self, key: Hashable) -> None:
        with self._lock:
            if key in self._entries:
                self._room += self._weigh(self._entries.pop(key))

    def put(self, key: Hashable, value: _Value) -> None:
        with self._lock:
            if key in self._entries:
                self._room += self._weigh(self._entries.pop(key))
            self._entries[key] = value
            self._room -= self._weigh(value)
            while self._room < 0 and len(self._entries) > 1:
                self._room += self._weigh(self._entries.popitem(last=False)[1])
