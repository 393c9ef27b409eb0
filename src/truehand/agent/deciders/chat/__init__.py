"""Deciders that ask a chat model."""

from truehand.agent.decisions import Decider, Progress
from truehand.models import find_chat


def deciders(progress: Progress) -> list[Decider]:
    """One conversation. There are two only where the text model and the vision model differ."""
    settings = progress.session.settings
    seeing = find_chat(settings, vision=True)
    reading = find_chat(settings) if settings.pipeline == "cascade" else None
    if not (seeing or reading):
        return []

    from truehand.agent.deciders.chat.decider import ChatDecider
    from truehand.agent.deciders.chat.forms import TextForm, VisionForm
    from truehand.agent.deciders.chat.loop_detection import LoopDetector

    forms: list[TextForm | VisionForm] = []
    if reading:
        is_one_model = seeing is not None and seeing.endpoint == reading.endpoint
        can_hand_over = seeing is not None and not is_one_model and seeing.has_vision
        forms.append(TextForm(reading, settings, can_hand_over=can_hand_over))
    if seeing and (reading is None or can_hand_over):
        forms.append(VisionForm(seeing, settings))
    loops = LoopDetector()
    return [ChatDecider(form, loops) for form in forms]
