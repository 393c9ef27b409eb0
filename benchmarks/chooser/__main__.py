"""Scores the local chooser on model-labelled paraphrases, against the live menus and buttons of three apps.

python -m benchmarks.chooser          tuning.toml, which it was tuned on
python -m benchmarks.chooser --kept   kept.toml too, the third that is kept aside
python -m benchmarks.chooser --fit    weights for models/choice/local.py, from tuning.toml alone
"""

import argparse
import tomllib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from truehand import Desktop
from truehand.agent.deciders.choice.command import commands_of
from truehand.agent.deciders.choice.command_request import request_in
from truehand.agent.deciders.choice.tally import FOR_INPUT
from truehand.agent.deciders.choice.task_inputs import inputs_of
from truehand.desktop.api import session_of
from truehand.models.choice import NONE, Ballot, LocalChooser, Question, local, sentences

PENALTY = 0.01


class Case(NamedTuple):
    app: str
    request: str
    right: list[str]

    @property
    def words(self):
        """What the chooser is given, or None where the decider would not ask it."""
        request = request_in(inputs_of(self.request, []))
        return request and request.words


def load(name):
    apps = tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))
    return [Case(app, *item) for app, labels in apps.items() for item in labels.items()]


def read_commands(apps):
    commands = {}
    with Desktop.virtual() as desktop:
        for app in apps:
            desktop.open_app(app)
            commands[app] = [command.option for command in commands_of(session_of(desktop))]
    return commands


def name_of(option):
    return " > ".join(option.path)


def score(title, cases, commands, model, *, explain):
    chooser, acted, right, needless = LocalChooser(lambda checkpoint: model), 0, 0, 0
    for case in filter(lambda case: case.words, cases):
        options = commands[case.app]
        ballot = Ballot(task=case.words, questions={"command": Question("choice", "", tuple(options))})
        vote = chooser.ask(ballot, lambda: None).votes["command"]
        chosen = next((name_of(option) for option in options if option.label == vote.label), NONE)
        acts = chosen != NONE and vote.confidence >= FOR_INPUT
        acted += acts
        right += acts and chosen in case.right
        needless += acts and not case.right
        if explain and (chosen not in case.right if acts else case.right):
            print(f"    {'WRONG' if acts else 'stops'} {vote.confidence:.2f} {case.request!r}: {chosen}")
    impossible = sum(not case.right for case in cases)
    print(
        f"{title}: acts on {acted} of {len(cases)} ({acted / len(cases):.0%}); right in {right} of those "
        f"({right / max(acted, 1):.0%}); acts on {needless} of the {impossible} that have no command"
    )


def fit(cases, commands, model):
    """Maximum likelihood, lightly penalised, by Newton's method."""
    tables, truths = [], []
    for case in filter(lambda case: case.words, cases):
        table = local.features(case.words, commands[case.app], model)
        # "None of these" is one more row, with a feature of its own.
        tables.append(np.pad(table, (0, 1)))
        tables[-1][-1, -1] = 1
        names = list(map(name_of, commands[case.app]))
        truths.append(names.index(case.right[0]) if case.right else -1)
    weights = np.zeros(tables[0].shape[1])
    for _ in range(100):
        slope, curvature = -PENALTY * weights, PENALTY * np.eye(len(weights))
        for table, truth in zip(tables, truths, strict=True):
            chances = local.probabilities(table[:-1, :-1], local.Weights(tuple(weights[:-1]), weights[-1]))
            centred = table - chances @ table
            slope, curvature = slope + centred[truth], curvature + centred.T @ (centred * chances[:, None])
        stride = np.linalg.solve(curvature, slope)
        weights += stride / max(1, np.abs(stride).max())
    *features, none = weights.round(2).tolist()
    return local.Weights(tuple(features), none)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for flag in ("--kept", "--fit", "--explain"):
        parser.add_argument(flag, action="store_true")
    flags = parser.parse_args()
    tuning, kept = load("tuning"), load("kept")
    commands = read_commands(dict.fromkeys(case.app for case in tuning))
    for case in tuning + kept:
        if missing := set(case.right) - set(map(name_of, commands[case.app])):
            raise SystemExit(f"This version of {case.app} has no {missing.pop()}.")
    sentence_model = sentences.SentenceModel(*sentences.fetch())
    for title, model in (("words and meaning", sentence_model), ("words alone", None)):
        if flags.fit:
            print(f"{title}: {fit(tuning, commands, model)}")
            continue
        score(f"{title}, tuned on", tuning, commands, model, explain=flags.explain)
        if flags.kept:
            score(f"{title}, kept aside", kept, commands, model, explain=False)


if __name__ == "__main__":
    main()
