"""Skills: what a model did once, and was verified, is done again with no model."""

from truehand.agent.deciders.skills import store
from truehand.agent.deciders.skills.learning import SkillRecorder
from truehand.agent.deciders.skills.replay import Replay
from truehand.agent.decisions import Decider, Progress


def deciders(progress: Progress) -> list[Decider]:
    known = store.find(progress.task, after=len(progress.taken))
    if not progress.dry_run:
        SkillRecorder(progress, known.skill if known else None)
    return [Replay(known.skill, known.values)] if known and not progress.rejections else []
