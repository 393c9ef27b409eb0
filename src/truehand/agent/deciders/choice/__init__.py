"""Choice-only mode: a chooser picks among options, and the action path lets through only what the task gave."""

from truehand.agent.deciders.choice.command import CommandDecider
from truehand.agent.deciders.choice.confinement import Confined
from truehand.agent.deciders.choice.decider import ChoiceDecider
from truehand.agent.decisions import Decider, Progress
from truehand.models import find_chat
from truehand.models.choice import ChatChooser, Chooser, LocalChooser, find_jev


def deciders(progress: Progress) -> list[Decider]:
    settings = progress.session.settings
    chooser: Chooser | None = find_jev(settings)
    # A cascade comes this far only when there is no chat model.
    if chooser is None and settings.pipeline == "choice" and (chat := find_chat(settings)):
        chooser = ChatChooser(chat)
    if chooser:
        return [Confined(lambda guarantee: ChoiceDecider(chooser, guarantee))]
    # The local chooser knows nothing of earlier steps, and would only bury the reason why they stopped.
    if progress.taken or progress.rejections:
        return []
    return [Confined(lambda guarantee: CommandDecider(LocalChooser(), guarantee.inputs))]
