"""The evidence as numbered lines for the judging model. Its citations are looked up in these same lines."""

from truehand.verifier.exhibits.exhibit import Exhibit
from truehand.verifier.exhibits.selection import Shown, first_screen, listing, select

__all__ = ["Exhibit", "Shown", "first_screen", "listing", "select"]
