"""Ordinary situations that were written to fool the verifier, and the means to play and judge more.

This exports all that a file of situations needs. `examples.py` is one, and `__main__` plays it.
"""

from benchmarks.verifier.situations.situation import Reply, Situation, call, choose, pause
from benchmarks.verifier.tasks.model import click, press, save_as, until, write
from benchmarks.work.documents.office import Letter, Workbook

__all__ = [
    "Letter", "Reply", "Situation", "Workbook", "call", "choose", "click", "pause", "press", "save_as", "until", "write"
]  # fmt: skip
