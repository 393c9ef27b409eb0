"""Skills: what a model did once and was verified, or a person recorded, is done again with no model."""

from truehand.agent.deciders.skills import kept_checks, store, wording
from truehand.agent.deciders.skills.learning import SkillRecorder
from truehand.agent.deciders.skills.replay import Replay
from truehand.agent.decisions import Decider, Progress


def has_recording(task: str) -> bool:
    known = store.find(task, after=0)
    return known is not None and known.skill.is_recorded


def deciders(progress: Progress) -> list[Decider]:
    known = store.find(progress.task, after=len(progress.taken))
    if not progress.dry_run:
        SkillRecorder(progress, known.skill if known else None)
    if known is None and not progress.taken and (near := wording.near_miss(progress.task)):
        progress.passes.append(near)
    if known is None or progress.rejections:
        return []
    if progress.verifier:
        progress.verifier.adopt(known.skill.checks(known.values) or kept_checks.for_task(progress.task))
    return [Replay(known.skill, known.values)]
