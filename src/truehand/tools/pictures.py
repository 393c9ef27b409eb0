"""Attaches a picture to an action's result when its text cannot tell what happened."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal

from truehand.desktop import seeing
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.geometry import Box, Viewport
from truehand.tools import results
from truehand.tools.results import Result

When = Literal["auto", "always", "never"]

_STOPPED_BY_THE_SCREEN = ("not_found", "stale", "covered", "focus_lost", "timeout", "failed")
_MARGIN = 24
_WHOLE_FROM = 0.4
"""A part that is more of the screen than this saves little, and its positions would need an offset."""


def attach(session: Session, result: Result, when: When, *, is_sequence: bool) -> Result:
    has_failed = result.code in _STOPPED_BY_THE_SCREEN and (is_sequence or result.sent)
    is_whole = has_failed or (when == "always" and result.code in (None, *_STOPPED_BY_THE_SCREEN))
    # The steps of a sequence share its picture.
    is_unasked = when == "auto" and (session.held is not None or not session.view.takes_pictures)
    if when == "never" or is_unasked or result.image or not (is_whole or result.unexplained):
        return result
    # What was done must be told even if the screen can no longer be seen.
    with suppress(TruehandError):
        screen = session.viewport()
        area = screen.area if is_whole else Box.around(result.unexplained)
        area = area.grown(round(_MARGIN * screen.scale)).intersect(screen.area)
        if not area.area:
            return result
        if area.area > _WHOLE_FROM * screen.area.area:
            return replace(results.with_line(result, "Picture: the screen."), image=seeing.picture(session, screen))
        x, y, width, height = (round(number) for number in screen.box_to_image(area))
        part = seeing.picture(session, Viewport(area, max(1, width), max(1, height)))
        line = f"Picture: the part that changed. Add ({x}, {y}) to its positions."
        return replace(results.with_line(result, line), image=part, data=result.data | {"pictureAt": [x, y]})
    return result
