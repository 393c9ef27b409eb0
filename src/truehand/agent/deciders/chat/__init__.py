"""The chat deciders are not built yet."""

from truehand.agent.decisions import Decider, Progress


def deciders(progress: Progress) -> list[Decider]:
    return []
