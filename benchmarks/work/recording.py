"""The calls of a play, turn by turn: a player that sends them again, perhaps with a step dropped or doubled."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.work import conversation
from benchmarks.work.conversation import Call, Message, Player, Request

_LAST_WORDS = ("done", "give_up")


@dataclass(frozen=True)
class Recording:
    task: str
    way: str
    turns: list[list[Call]]

    @classmethod
    def load(cls, path: Path) -> "Recording":
        stored = json.loads((path / "calls.json" if path.is_dir() else path).read_text())
        return cls(stored["task"], stored["way"], [[Call(*call) for call in turn] for turn in stored["turns"]])

    def save(self, path: Path) -> None:
        turns = ",\n".join(f" {json.dumps(turn, ensure_ascii=False)}" for turn in self.turns)
        path.write_text(f'{{"task": "{self.task}", "way": "{self.way}", "turns": [\n{turns}\n]}}\n')

    def steps(self) -> list[Call]:
        """What `spoiled` numbers from 1: each call but the last word, and each step of a batch."""
        return [step for turn in self.turns for call in turn for step in _steps(call)]

    def spoiled(self, step: int, times: int) -> "Recording":
        """With that step made 0 or 2 times."""
        if not 1 <= step <= len(self.steps()):
            raise ValueError(f"There is no step {step}: the recording has {len(self.steps())}.")
        turns, passed = [], 0
        for turn in self.turns:
            calls = []
            for call in turn:
                index, count = step - 1 - passed, len(_steps(call))
                passed += count
                if not 0 <= index < count:
                    calls.append(call)
                elif _is_batch(call):
                    steps = call.args["steps"]
                    steps = [*steps[:index], *[steps[index]] * times, *steps[index + 1 :]]
                    calls += [Call(call.tool, call.args | {"steps": steps})] if steps else []
                else:
                    calls += [call] * times
            turns += [calls] if calls else []
        return replace(self, turns=turns)

    def player(self) -> Player:
        """If its claim of done is turned down, it gives up."""
        turns = iter(self.turns)
        claimed = any(call.tool in _LAST_WORDS for turn in self.turns[-1:] for call in turn)
        endings = iter([] if claimed else [[Call("done", {"summary": "Done."})]])

        def answer(request: Request) -> Message:
            ending = [Call("give_up", {"reason": "The recording has ended."})]
            return conversation.reply(next(turns, None) or next(endings, ending))

        return answer


def _is_batch(call: Call) -> bool:
    return call.tool == "batch" and isinstance(call.args.get("steps"), list)


def _steps(call: Call) -> list[Call]:
    if _is_batch(call):
        return [Call("batch step", step) for step in call.args["steps"]]
    return [] if call.tool in _LAST_WORDS else [call]
