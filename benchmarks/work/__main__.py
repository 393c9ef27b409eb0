"""Plays tasks, replays recorded calls, and prints the comparison. README.md has the method."""

import argparse
import json
import shlex
import signal
import sys
from contextlib import ExitStack, closing
from pathlib import Path

from benchmarks.work import table, tasks
from benchmarks.work.conversation import Player
from benchmarks.work.play import play
from benchmarks.work.recording import Recording
from benchmarks.work.relay import Relay


def _player(name: str | None, stack: ExitStack) -> Player | None:
    """A relay's folder, or PROVIDER:MODEL."""
    if name and ":" in name:
        from benchmarks.work.model_player import ModelPlayer

        return ModelPlayer(name)
    return stack.enter_context(closing(Relay(Path(name)))) if name else None


def _say(result: table.Result) -> None:
    # The faults of a task that is kept aside would tell what it is about.
    print(json.dumps({k: v for k, v in result.items() if not (result["kept"] and k in ("faults", "message"))}))


def _play(options: argparse.Namespace, stack: ExitStack) -> None:
    chosen = tasks.select(options.tasks)
    if options.way == "agent" and not options.judge:
        raise ValueError("The agent's verifier needs a player of its own: give --judge.")
    player, judge = _player(options.player, stack), _player(options.judge, stack)
    failures = 0
    for task in chosen:
        folder = options.out / options.way / task.name
        if not (folder / "result.json").exists():
            try:
                _say(play(task, options.way, folder, player, judge, shlex.split(options.flags)))
            except RuntimeError as error:
                failures += 1
                print(error, file=sys.stderr)
    sys.exit(bool(failures))


def _replay(options: argparse.Namespace, stack: ExitStack) -> None:
    recording = Recording.load(options.recording)
    if options.steps:
        for number, step in enumerate(recording.steps(), 1):
            print(number, step.tool, json.dumps(step.args, ensure_ascii=False))
        return
    name, way = recording.task, options.way or recording.way
    for word, step, times in (("drop", options.drop, 0), ("double", options.double, 2)):
        if step is not None:
            recording, name = recording.spoiled(step, times), f"{name}-{word}-{step}"
    folder = options.out / way / name
    if options.recording.resolve().is_relative_to(folder.resolve()):
        raise ValueError("The replay would replace its own recording: give another --out.")
    judge = _player(options.judge, stack)
    _say(play(tasks.by_name()[recording.task], way, folder, recording.player(), judge, shlex.split(options.flags)))


def _list(options: argparse.Namespace, stack: ExitStack) -> None:
    for task in tasks.by_name().values():
        print(f"{task.name:<20}{'long' if task.is_long else 'short':<7}{'' if task.is_kept else task.words}")


def _table(options: argparse.Namespace, stack: ExitStack) -> None:
    print("\n".join(table.lines(table.load(options.folders))))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.work", description=__doc__)
    commands = parser.add_subparsers(required=True)

    def command(function, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(function.__name__.lstrip("_"), help=summary, description=summary)
        added.set_defaults(function=function)
        return added

    command(_list, "List the tasks.")
    command(_table, "Compare the ways.").add_argument("folders", type=Path, nargs="+", help="each an --out")
    playing = command(_play, "Play tasks one after another. Those with a result in --out are skipped.")
    playing.add_argument("way", choices=table.WAYS)
    playing.add_argument("tasks", nargs="+", help="names, or: tuning, kept, tuning-short, kept-long and so on")
    playing.add_argument("--player", required=True, help="a relay's folder, or PROVIDER:MODEL")
    replaying = command(_replay, "Send recorded calls again, and grade what they leave.")
    replaying.add_argument("recording", type=Path, help="a task's folder in an --out, or its calls.json")
    replaying.add_argument("--way", choices=("tools", "agent"), help="for Truehand's calls; default: as recorded")
    replaying.add_argument("--steps", action="store_true", help="only list the steps, with their numbers")
    spoiling = replaying.add_mutually_exclusive_group()
    spoiling.add_argument("--drop", type=int, metavar="STEP")
    spoiling.add_argument("--double", type=int, metavar="STEP")
    for either in (playing, replaying):
        either.add_argument("--out", type=Path, default=Path("work-results"))
        either.add_argument("--judge", help="who answers the agent's verifier: another relay, or PROVIDER:MODEL")
        either.add_argument("--flags", default="", help="more flags for truehand, as --flags='--verify checks'")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.stdout.reconfigure(line_buffering=True)
    with ExitStack() as stack:
        try:
            options.function(options, stack)
        except (ValueError, FileNotFoundError) as error:
            parser.error(str(error))


if __name__ == "__main__":
    main()
