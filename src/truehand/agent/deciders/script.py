"""Carries out plain instructions with no model. What it cannot parse it passes on before it acts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from truehand.agent.deciders.flows import Flows, Stuck
from truehand.agent.decisions import Act, Decision, Done, Pass, Progress
from truehand.errors import TruehandError
from truehand.instructions import kinds
from truehand.instructions.quotes import NotUnderstood
from truehand.instructions.task import parse

_TRIVIAL = (kinds.Open, kinds.GoTo, kinds.Press, kinds.Shortcut, kinds.TakeScreenshot)


class ScriptDecider:
    name = "script"

    def __init__(self, *, only_trivial: bool = False) -> None:
        self._only_trivial = only_trivial
        self._acts: Iterator[Act] | None = None

    def decide(self, progress: Progress) -> Decision:
        if progress.rejections:
            return Pass()
        if progress.taken and (result := progress.taken[-1].result).code:
            return Pass(f"Step {len(progress.taken)} failed: {result.bare_text}")
        try:
            if self._acts is None:
                instructions = self._understand(progress)
                flows = Flows(None if progress.dry_run else progress.session)
                self._acts = flows.acts_for(instructions)
                progress.at_end.append(lambda status: flows.cancel())
            act = next(self._acts, None)
        except NotUnderstood as error:
            return Pass("" if self._only_trivial else f"Nothing was done by script: {error}.")
        except Stuck as error:
            return Pass(str(error))
        if act is None:
            return Done()
        return replace(act, later=tuple(self._acts)) if progress.dry_run else act

    def _understand(self, progress: Progress) -> Sequence[kinds.Instruction]:
        instructions = parse(progress.task).instructions()
        if self._only_trivial and not (len(instructions) == 1 and isinstance(instructions[0], _TRIVIAL)):
            raise NotUnderstood
        for instruction in instructions:
            if isinstance(instruction, kinds.Open):
                try:
                    progress.session.platform.apps.find(instruction.app)
                except TruehandError as error:
                    raise NotUnderstood(error.message.rstrip(".")) from None
        return instructions
