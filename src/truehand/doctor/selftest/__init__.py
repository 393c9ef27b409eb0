"""Proves a desktop on a window of Truehand's own: the window, not Truehand, says what arrived."""

from collections.abc import Iterator
from dataclasses import dataclass

from truehand.errors import TruehandError
from truehand.platforms.base import Platform


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    passed: bool
    detail: str
    """What was seen, or the fault and its remedy."""


def self_test(platform: Platform) -> Iterator[Check]:
    """Open the window and give each check as it ends. Input goes only where the window is seen to be."""
    from truehand.doctor.selftest.checks import CHECKS
    from truehand.doctor.selftest.own_window import OwnWindow

    try:
        own_window = OwnWindow(platform)
    except TruehandError as error:
        yield Check("launching", False, error.message)
        return
    with own_window:
        for name, check in CHECKS.items():
            try:
                result = Check(name, True, check(own_window))
            except TruehandError as error:
                result = Check(name, False, error.message)
            own_window.let_go()
            yield result
