"""Judges a claim of done from the task and fresh evidence. It never hears the decider's account."""

from truehand.verifier.api import Verifier

__all__ = ["Verifier"]
