"""Deciders that ask a chat model: one over the element list, one over screenshots."""

from truehand.agent.decisions import Decider, Progress
from truehand.models import find_chat


def deciders(progress: Progress) -> list[Decider]:
    settings = progress.session.settings
    seeing = find_chat(settings, vision=True)
    reading = find_chat(settings) if settings.pipeline == "cascade" else None
    if not (seeing or reading):
        return []

    from truehand.agent.deciders.chat.decider import ChatDecider
    from truehand.agent.deciders.chat.forms import TextForm, VisionForm
    from truehand.agent.deciders.chat.loop_detection import LoopDetector

    ruts = LoopDetector()
    vision = [ChatDecider(seeing, VisionForm(seeing, settings), ruts)] if seeing else []
    if reading is None:
        return [*vision]
    can_hand_over = seeing is not None and seeing.has_vision
    text = ChatDecider(reading, TextForm(reading, can_hand_over), ruts)
    return [text, *vision] if can_hand_over else [text]
