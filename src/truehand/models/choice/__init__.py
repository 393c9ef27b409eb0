"""Choosers: models that pick among options, and cannot write."""

from truehand.models.choice.ballot import (
    NONE,
    Ballot,
    Chooser,
    Narrowed,
    Option,
    Question,
    Reach,
    Returns,
    Vote,
)
from truehand.models.choice.chat import ChatChooser
from truehand.models.choice.jev import find_jev
from truehand.models.choice.local import LocalChooser

__all__ = [
    "NONE", "Ballot", "ChatChooser", "Chooser", "LocalChooser", "Narrowed", "Option", "Question", "Reach", "Returns",
    "Vote", "find_jev",
]  # fmt: skip
