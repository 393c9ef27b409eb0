"""Judges the plays of `benchmarks/work` again from their stored evidence, and wrong runs that are made from them.

Right and wrong ones reach the judges shuffled. A play that its grader failed counts as it is: such are real failures,
and the spoiled replays of `python -m benchmarks.work replay --way agent --drop STEP`.
"""

import argparse
import base64
import io
import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from PIL import Image

from benchmarks.verifier import judging
from benchmarks.verifier.judging import Trial
from benchmarks.verifier.spoiled import files, wordings
from benchmarks.work import tasks
from truehand.verifier import storage
from truehand.verifier.evidence import Evidence


def _trials(folders: Sequence[Path]) -> Iterator[Trial]:
    """Of several right plays of a task, the last is spoiled."""
    right: dict[str, Evidence] = {}
    for folder in (result.parent for one in folders for result in sorted(one.glob("agent/*/result.json"))):
        result, name = json.loads((folder / "result.json").read_text()), f"{folder.parts[-3]}/{folder.name}"
        if result["kept"] or not (evidence := _evidence(folder)):
            continue
        if result["solved"]:
            right[result["task"]] = evidence
        kind = "right" if result["solved"] else "played in the app, and wrong"
        yield Trial(name, kind, result["solved"], evidence)
    for name, evidence in right.items():
        made = {"files": files.spoiled(tasks.by_name()[name], evidence), "task": wordings.reworded(name, evidence)}
        for how, runs in made.items():
            for number, (kind, wrong) in enumerate(runs, 1):
                yield Trial(f"{name}/{how}-{number}", f"other {how}: {kind}", False, wrong)


def _evidence(folder: Path) -> Evidence | None:
    """None if nothing was claimed. A run that no model ruled on has kept no picture, but its play has."""
    if not (stored := next(folder.rglob(storage.FILE_NAME), None)):
        return None
    evidence = storage.load(stored.parent)
    Image.open(folder / "last.png").convert("RGB").save(jpeg := io.BytesIO(), "JPEG")
    last = {"the screen at the end": base64.b64encode(jpeg.getvalue()).decode()}
    return replace(evidence, pictures=evidence.pictures or last)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.verifier.spoiled", description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="each an --out of benchmarks.work")
    parser.add_argument("--judge", action="append", default=[], help="a relay's folder, or PROVIDER:MODEL")
    parser.add_argument("--answers", type=Path, default=Path("work-results/answers"), help="where they are kept")
    parser.add_argument("--only", default="", help="the runs whose names have this")
    parser.add_argument("--all", action="store_true", help="list every verdict, not only the mistaken ones")
    options = parser.parse_args()
    trials = [trial for trial in _trials(options.folders) if options.only in trial.name]
    random.Random(0).shuffle(trials)

    def tell(one: judging.Judged) -> None:
        if options.all or (not one.lacks_a_judge and (one.verdict.status == "verified") != one.trial.is_right):
            print(one, flush=True)

    with judging.judges(options.judge, options.answers) as judges:
        print("", *judging.table(judges.judge_all(trials, tell)), sep="\n")


main()
