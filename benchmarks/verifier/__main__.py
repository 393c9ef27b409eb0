"""`python -m benchmarks.verifier` scores the recorded runs. `--record` first plays them again in the real apps."""

import argparse
import sys

from benchmarks.verifier import corpus, scorer
from benchmarks.verifier.tasks import TASKS


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.verifier", description=__doc__)
    parser.add_argument("--record", nargs="*", metavar="TASK", help="these tasks, or all of them")
    parser.add_argument("--all", action="store_true", help="list every verdict, not only the mistaken ones")
    options = parser.parse_args()
    is_whole = True
    if options.record is not None:
        if unknown := set(options.record) - {task.name for task in TASKS}:
            parser.error(f"no task is called {', '.join(sorted(unknown))}")
        from benchmarks.verifier.recorder import record

        is_whole = record([task for task in TASKS if task.name in options.record or not options.record])
    scored = scorer.score(corpus.load())
    print(*scorer.table(scored), "", sep="\n")
    print(*(scorer.line(one) for one in scored if options.all or one.is_verified != one.run.is_right), sep="\n")
    return 0 if is_whole else 1


sys.exit(main())
