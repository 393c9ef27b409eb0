"""Plays the arena with real input. Only the page says what was hit."""

import math
import statistics
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Literal, get_args

from truehand.desktop.client import Client
from truehand.desktop.machine import Machine
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.platforms.base import Platform
from truehand.settings import Settings
from truehand.trainer import players, stage
from truehand.trainer.players import CellNamer, Move
from truehand.trainer.stage import SETUPS, Stage
from truehand.trainer.state import Click, Mode

Row = Literal["calibration", "blind", "grid"]
ROWS: tuple[Row, ...] = get_args(Row)
MODES: tuple[Mode, ...] = get_args(Mode)
_VERDICT_SECONDS = 10


@dataclass(frozen=True, slots=True)
class Shot:
    row: Row
    setup: int
    click: Click
    move: Move


@dataclass(frozen=True, slots=True)
class Tally:
    targets: int
    hits: int
    misses: int
    skipped: int
    mean_error: float | None
    """Of the hits. A miss lies on some other target, at whatever distance."""
    worst_error: float | None
    median_ms: float
    mean_questions: float
    most_questions: int

    @classmethod
    def of(cls, shots: Sequence[Shot]) -> "Tally":
        clicks, questions = [shot.click for shot in shots], [shot.move.questions for shot in shots]
        errors = [math.hypot(click.dx or 0, click.dy or 0) for click in clicks if click.result == "hit"]
        return cls(
            targets=len(clicks),
            hits=len(errors),
            misses=sum(click.result == "miss" for click in clicks),
            skipped=sum(click.result == "skipped" for click in clicks),
            mean_error=statistics.fmean(errors) if errors else None,
            worst_error=max(errors, default=None),
            median_ms=statistics.median(click.ms for click in clicks),
            mean_questions=statistics.fmean(questions),
            most_questions=max(questions),
        )


def play(
    platform: Platform, settings: Settings, row: Row, *, targets: int, seed: int, name_cell: CellNamer
) -> Generator[Shot, None, None]:
    """One row, with the modes in turn, shared out among the setups. Every row of a seed gets the same rounds."""
    senses = replace(platform, accessibility=players.NoAccessibility()) if row == "blind" else platform
    ways: dict[Row, Callable[[Stage], Move]] = {
        "calibration": players.by_position,
        "blind": lambda shown: players.by_sight(shown.session),
        "grid": lambda shown: players.by_grid(shown, name_cell),
    }
    # The platform is its owner's to close.
    with closing(Machine(settings, lambda: replace(senses, close=lambda: None))) as machine:
        session = Session(
            Client(machine=machine, settings=settings.model_copy(update={"tools": "all"}), origin="trainer")
        )
        for number, rounds in enumerate(shares(targets)):
            with stage.opened(session, SETUPS[number], seed=seed * len(SETUPS) + number, rounds=rounds) as shown:
                for _ in range(rounds):
                    yield Shot(row, number, *_play_round(shown, ways[row]))


def shares(targets: int) -> list[int]:
    """Rounds for each setup, in whole tours of the modes as far as they go."""
    tours = [min(len(MODES), targets - start) for start in range(0, targets, len(MODES))]
    return [sum(tours[number :: len(SETUPS)]) for number in range(min(len(SETUPS), len(tours)))]


def _play_round(shown: Stage, player: Callable[[Stage], Move]) -> tuple[Click, Move]:
    played = len(shown.state.clicks)

    def is_judged() -> bool:
        return shown.session.poll(lambda: len(shown.state.clicks) > played, _VERDICT_SECONDS, interval=0.005)

    move = player(shown)
    if move.refusal or not is_judged():
        # Nothing was clicked, or something outside the field was.
        shown.session.platform.windows.focus(shown.window)
        shown.session.note_shown(shown.window)
        players.use(shown.session, "key_press", key="escape")
    if not is_judged() or len(shown.state.clicks) != played + 1:
        raise TruehandError("failed", "The arena is out of step with the bench. Leave its window alone, and run again.")
    return shown.state.clicks[played], move
