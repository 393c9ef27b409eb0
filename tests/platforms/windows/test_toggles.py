"""Reading the toggle pattern, from stand-in COM objects whose method tables are laid out as in UIAutomationClient.h."""

import ctypes
from ctypes import c_int, c_int32, c_void_p
from ctypes.wintypes import LONG, RECT
from types import SimpleNamespace

import pytest

from truehand.geometry import Box, Point
from truehand.platforms.windows import toggles
from truehand.platforms.windows.api import function_type

SWITCH, KNOB, PAGE = Box(-300, 40, 100, 30), Box(-260, 45, 20, 20), Box(-800, 0, 800, 600)


class Automation:
    """`chain` is what a hit test finds, then its ancestors: each a box, and a toggle state or None."""

    def __init__(self, chain):
        self.chain = chain
        self.references = 0
        self.hit_tests = []
        self._kept, self._levels = [], {}

    def CoCreateInstance(self, _class, _outer, _context, _interface, out):
        walker = {3: lambda child, out: self._element(self._levels[child] + 1, out)}
        return self._give(out, {7: self._element_from_point, 14: lambda out: self._give(out, walker)})

    def _element_from_point(self, point, out):
        self.hit_tests.append(Point(c_int32(point).value, c_int32(point >> 32).value))
        return self._element(0, out)

    def _element(self, level, out):
        if level == len(self.chain):
            return 0
        box, state = self.chain[level]
        pattern = {4: lambda out: write(out, c_int(state))}
        methods = {
            14: lambda number, _, out: self._give(out, pattern) if number == 10015 and state is not None else 0,
            43: lambda out: write(out, RECT(box.x, box.y, box.right, box.bottom)),
        }
        self._give(out, methods)
        self._levels[c_void_p.from_address(out).value] = level
        return 0

    def _give(self, out, methods):
        table = (c_void_p * 50)()
        for place, method in {2: lambda: self._release(), **methods}.items():
            count = method.__code__.co_argcount - hasattr(method, "__self__")
            callback = function_type(LONG, *[c_void_p] * (1 + count))(lambda _, *rest, method=method: method(*rest))
            table[place] = ctypes.cast(callback, c_void_p)
            self._kept.append(callback)
        instance = c_void_p(ctypes.addressof(table))
        self._kept += [table, instance]
        self.references += 1
        return write(out, c_void_p(ctypes.addressof(instance)))

    def _release(self):
        self.references -= 1
        return 0


def write(address, value):
    ctypes.memmove(address, ctypes.byref(value), ctypes.sizeof(value))
    return 0


@pytest.mark.parametrize(
    ("chain", "state"),
    [
        ([(SWITCH, 1), (PAGE, None)], True),
        ([(KNOB, None), (SWITCH, None), (SWITCH, 0)], False),
        ([(SWITCH, 2)], None),
        ([(KNOB, 1), (PAGE, None)], None),
        ([], None),
    ],
    ids=["on", "off, hit on its knob", "neither", "covered by another toggle", "nothing there"],
)
def test_the_state_is_that_of_the_toggle_with_the_same_box(monkeypatch, chain, state):
    automation = Automation(chain)
    monkeypatch.setattr(toggles, "ole32", SimpleNamespace(CoCreateInstance=automation.CoCreateInstance))
    assert toggles.state_at(SWITCH) is state
    assert (automation.hit_tests, automation.references) == ([SWITCH.center], 0)
