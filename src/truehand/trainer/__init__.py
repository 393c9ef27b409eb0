"""A click arena for people and programs, and the bench that plays it with real input."""

from truehand.trainer.arena import routes

__all__ = ["routes"]
