"""Calls COM objects through their method tables."""

import ctypes
from ctypes import c_void_p
from ctypes.wintypes import LONG
from typing import Any, Self

from truehand.platforms.windows.api import function_type

QUERY_INTERFACE, _RELEASE = 0, 2
IN_PROCESS = 0x1


class Interface(c_void_p):
    """A pointer for COM to fill, which is released when its `with` block ends."""

    def call(self, method: int, *arguments: Any) -> bool:
        """Whether the method at that place succeeded. Each argument is a pointer or a number: one register holds it."""
        table = ctypes.cast(self, ctypes.POINTER(ctypes.POINTER(c_void_p)))[0]
        function = function_type(LONG, *[c_void_p] * (1 + len(arguments)))(table[method])
        return bool(function(self, *arguments) == 0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.value:
            self.call(_RELEASE)
