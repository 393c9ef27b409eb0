"""`trainer`: the click arena, and its bench."""

import contextlib
import secrets
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from truehand.cli.flags import consenting, with_settings
from truehand.cli.output import say
from truehand.errors import TruehandError

if TYPE_CHECKING:
    from truehand.platforms.base import Platform
    from truehand.settings import Settings
    from truehand.trainer.bench import Row, Shot

_PANEL = "Bench"
# Larger than a screenshot, so that positions are scaled as on most desktops.
_SCREEN = (1920, 1080)
_MOST_FAULTS = 20
_COLUMNS = "{:<9}{:>8}{:>8}{:>8}{:>9}{:>10}{:>10}{:>11}{:>12}"


@with_settings("Server", "Desktop", "Model")
def trainer(
    settings: "Settings",
    bench: Annotated[bool, typer.Option("--bench", help="Play it in a real browser.", rich_help_panel=_PANEL)] = False,
    targets: Annotated[int, typer.Option(min=1, max=5000, help="For each row.", rich_help_panel=_PANEL)] = 500,
    row: Annotated[
        Literal["calibration", "blind", "grid"] | None, typer.Option(help="Only this row.", rich_help_panel=_PANEL)
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, max=10**8, help="Default: a fresh one.", rich_help_panel=_PANEL)
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Where the PNG of the errors goes.", rich_help_panel=_PANEL)
    ] = None,
    here: Annotated[
        bool, typer.Option("--here", help="On this desktop, not a virtual one.", rich_help_panel=_PANEL)
    ] = False,
) -> None:
    """Serve the click arena on 127.0.0.1, or measure how well Truehand clicks in it."""
    if not bench:
        _serve(settings.port)
        return
    from truehand import storage
    from truehand.trainer.bench import ROWS
    from truehand.trainer.plot import scatter

    plot = plot or storage.folder("trainer") / "errors.png"
    if not plot.parent.is_dir():
        raise TruehandError("bad_arguments", f"--plot: there is no folder {plot.parent}.")
    seed = secrets.randbelow(10**6) if seed is None else seed
    played = _play(consenting(settings), [row] if row else ROWS, targets, seed, here)
    storage.write_bytes(plot, scatter(played))
    say(f"\nPlot: {plot}")


def _serve(port: int) -> None:
    from truehand.server.app import listen
    from truehand.trainer import arena

    with listen(port) as listener:
        say(f"The click trainer is at http://127.0.0.1:{port}/ and its state at /getTrainerState. Ctrl+C ends it.")
        arena.server(port).run([listener])


def _play(
    settings: "Settings", rows: Sequence["Row"], targets: int, seed: int, here: bool
) -> dict[str, Sequence["Shot"]]:
    from rich.console import Console
    from rich.progress import track

    from truehand.models import find_chat
    from truehand.trainer import bench, players

    chat = find_chat(settings, vision=True) if "grid" in rows else None
    name_cell, namer = (
        (players.asking(chat), chat.name) if chat and chat.has_vision else (players.right_cell, "stand-in: upper bound")
    )
    titles = {"calibration": "Calibration (positions given)", "blind": "Blind (pixels only)", "grid": f"Grid ({namer})"}
    played: dict[str, Sequence[Shot]] = {}
    console = Console(stderr=True)
    with contextlib.closing(_desktop(settings, here)) as platform:
        say(f"Seed {seed}. Errors are screen pixels from the target's centre, over the hits.")
        for row in rows:
            start = time.monotonic()
            playing = bench.play(platform, settings, row, targets=targets, seed=seed, name_cell=name_cell)
            with contextlib.closing(playing):
                shots = list(
                    track(playing, row, targets, console=console, transient=True, disable=not console.is_terminal)
                )
            played[titles[row]] = shots
            say(f"\n{titles[row]}, {time.monotonic() - start:.0f} s", style="cyan")
            _say_table(shots)
    return played


def _desktop(settings: "Settings", here: bool) -> "Platform":
    from truehand import platforms

    if not here:
        try:
            return platforms.start_virtual(*(settings.screen_size if "size" in settings.model_fields_set else _SCREEN))
        except TruehandError as error:
            if settings.virtual or error.code != "unavailable":
                raise
            say(str(error), style="yellow", err=True)
    say("The bench takes this desktop's pointer. `truehand stop` ends it.", style="yellow", err=True)
    return platforms.connect()


def _say_table(shots: Sequence["Shot"]) -> None:
    from truehand.trainer.bench import MODES, Tally

    has_questions = any(shot.move.questions for shot in shots)
    heads = (
        "mode",
        "hit",
        "rate",
        "missed",
        "skipped",
        "mean px",
        "worst px",
        "median ms",
        "questions" * has_questions,
    )
    say(_COLUMNS.format(*heads).rstrip())
    for mode in (*MODES, "all"):
        if chosen := [shot for shot in shots if mode in (shot.click.mode, "all")]:
            tally = Tally.of(chosen)
            counts = f"{tally.hits}/{tally.targets}", f"{tally.hits / tally.targets:.1%}", tally.misses, tally.skipped
            errors = ("-" if error is None else f"{error:.2f}" for error in (tally.mean_error, tally.worst_error))
            questions = f"{tally.mean_questions:.1f}, max {tally.most_questions}" * has_questions
            say(_COLUMNS.format(mode, *counts, *errors, f"{tally.median_ms:.0f}", questions).rstrip())
    for shot in [shot for shot in shots if shot.click.result != "hit"][:_MOST_FAULTS]:
        where = f"{shot.click.result} in {shot.click.mode}, setup {shot.setup + 1}"
        say(f"  {where}: {shot.click.instruction}. {shot.move.refusal}".rstrip())
