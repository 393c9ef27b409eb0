"""Recording: a person does a task once, and it becomes a skill."""

from truehand.agent.recording.demonstration import Demonstration, Recorded

__all__ = ["Demonstration", "Recorded"]
