"""Plays the SITUATIONS of a Python file in real applications, and judges each.

`examples.py` shows how they are written. One that has not changed since it was played is only judged again.
"""

import argparse
import hashlib
import random
import re
import runpy
from pathlib import Path

from benchmarks.verifier import judging
from benchmarks.verifier.judging import Trial
from benchmarks.verifier.situations.playing import play
from benchmarks.verifier.situations.situation import Situation
from truehand.verifier import storage
from truehand.verifier.evidence import Evidence
from truehand.verifier.judge import Case
from truehand.verifier.model import asking


def _folder(out: Path, situation: Situation) -> Path:
    written = re.sub(r" at 0x\w+", "", repr(situation))
    return out / f"{situation.name}-{hashlib.sha256(written.encode()).hexdigest()[:8]}"


def _trial(situation: Situation, evidence: Evidence) -> Trial:
    has_a_model = situation.steps is not None
    kind = f"{'right' if situation.is_right else 'wrong'}, {'by a model' if has_a_model else 'plain instructions'}"
    return Trial(situation.name, kind, situation.is_right, evidence, has_a_model, situation.answer)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.verifier.situations", description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("names", nargs="*", help="only these situations")
    parser.add_argument("--out", type=Path, default=Path("work-results/situations"))
    parser.add_argument("--again", action="store_true", help="play them even if they have been played")
    parser.add_argument("--judge", action="append", default=[], help="a relay's folder, or PROVIDER:MODEL")
    parser.add_argument("--show", action="store_true", help="print what a judge is shown of each")
    options = parser.parse_args()
    out, written = options.out.absolute(), runpy.run_path(str(options.file))["SITUATIONS"]
    if unknown := set(options.names) - {one.name for one in written}:
        parser.error(f"no situation is called {', '.join(sorted(unknown))}")
    chosen = [one for one in written if one.name in options.names or not options.names]
    if new := [one for one in chosen if options.again or not _folder(out, one).exists()]:
        for situation, evidence in play(new):
            _folder(out, situation).mkdir(parents=True, exist_ok=True)
            storage.save(evidence, _folder(out, situation))
    trials = [_trial(one, storage.load(_folder(out, one))) for one in chosen if _folder(out, one).exists()]
    for trial in trials if options.show else ():
        print(f"==== {trial.name}", asking.for_rulings(trial.evidence, Case(trial.evidence).subjects).prompt, sep="\n")
    random.Random(0).shuffle(trials)
    with judging.judges(options.judge, out / "answers") as judges:
        judged = judges.judge_all(trials)
    print("", *sorted(map(str, judged)), "", *judging.table(judged), sep="\n")


main()
