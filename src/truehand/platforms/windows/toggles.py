"""Reads UI Automation's toggle pattern, which xa11y passes on only for check boxes and radio buttons.

Switches and toggle buttons are buttons to UI Automation. xa11y hides its element, so the control is found again by a
hit test.
"""

import uuid
from contextlib import ExitStack
from ctypes import byref, c_int
from ctypes.wintypes import RECT

from truehand.geometry import Box
from truehand.platforms.windows.api import box_of, ole32
from truehand.platforms.windows.com import IN_PROCESS, Interface

_AUTOMATION = uuid.UUID("ff48dba4-60ef-4201-aa87-54103eef594e").bytes_le
_I_AUTOMATION = uuid.UUID("30cbe57d-d9d0-452a-ab13-7ac5ac4825ee").bytes_le
_I_TOGGLE_PATTERN = uuid.UUID("94cf8058-9b8d-4ab9-8bfd-4cd0a33c8c70").bytes_le
_TOGGLE_PATTERN_ID = 10015
_STATES = {0: False, 1: True}

# Each method's place in its interface's table.
_ELEMENT_FROM_POINT, _GET_CONTROL_VIEW_WALKER = 7, 14
_GET_CURRENT_PATTERN_AS, _GET_CURRENT_BOUNDING_RECTANGLE = 14, 43
_GET_PARENT_ELEMENT = 3
_GET_CURRENT_TOGGLE_STATE = 4

_LEVELS = 4
"""The hit may be the control's label or knob, so its ancestors are tried too."""


def state_at(box: Box) -> bool | None:
    """Whether the toggle with exactly this box is on. None if it is covered, neither on nor off, or cannot be read."""
    # A POINT is passed by value, in one register.
    point = (box.center.x & 0xFFFFFFFF) | (box.center.y & 0xFFFFFFFF) << 32
    with ExitStack() as held:
        automation, walker, element = (held.enter_context(Interface()) for _ in range(3))
        found = (
            ole32.CoCreateInstance(_AUTOMATION, None, IN_PROCESS, _I_AUTOMATION, byref(automation)) == 0
            and automation.call(_GET_CONTROL_VIEW_WALKER, byref(walker))
            and automation.call(_ELEMENT_FROM_POINT, point, byref(element))
        )
        for _ in range(_LEVELS):
            if not (found and element.value):
                break
            if _box(element) == box and (state := _state(element)) is not None:
                return state
            child, element = element, held.enter_context(Interface())
            found = walker.call(_GET_PARENT_ELEMENT, child, byref(element))
    return None


def _box(element: Interface) -> Box:
    rect = RECT()
    element.call(_GET_CURRENT_BOUNDING_RECTANGLE, byref(rect))
    return box_of(rect)


def _state(element: Interface) -> bool | None:
    state = c_int(-1)
    with Interface() as pattern:
        # An element without the pattern answers with success and no pointer.
        element.call(_GET_CURRENT_PATTERN_AS, _TOGGLE_PATTERN_ID, _I_TOGGLE_PATTERN, byref(pattern))
        read = pattern.value and pattern.call(_GET_CURRENT_TOGGLE_STATE, byref(state))
    return _STATES.get(state.value) if read else None
