"""`doctor`, `grant` and `consent`."""

from contextlib import closing
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from truehand.cli.flags import consenting, with_settings
from truehand.cli.output import say, say_json
from truehand.errors import TruehandError

if TYPE_CHECKING:
    from truehand.settings import Settings

_MARKS = {"ok": "green", "warn": "yellow", "fail": "red"}


@with_settings("Desktop", "Model")
def doctor(
    settings: "Settings",
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as an array.")] = False,
    self_test: Annotated[bool, typer.Option("--self-test", help="Also click and type in a window of its own.")] = False,
) -> None:
    """Try each ability, and give a remedy for each fault."""
    from truehand.desktop.client import Client
    from truehand.desktop.machine import Machine
    from truehand.desktop.session import Session
    from truehand.doctor import findings

    settings = consenting(settings, required=self_test)
    found = []
    with closing(Machine(settings)) as machine:
        for finding in findings.examine(
            Session(Client(machine=machine, settings=settings, origin="doctor")), self_test=self_test
        ):
            found.append(finding)
            if not as_json:
                say(f"{finding.status:<5}", style=_MARKS[finding.status], end="")
                say(f"{finding.name:<20}{finding.detail}")
    if as_json:
        say_json([asdict(finding) for finding in found])
    raise typer.Exit(int(any(finding.status == "fail" for finding in found)))


@with_settings()
def grant(settings: "Settings") -> None:
    """Request the permissions that this system asks for. On GNOME, also install the extension that lists windows."""
    from truehand.platforms import permissions

    needed = permissions.request()
    for permission in needed:
        outcome = f"granted. {permission.note}" if permission.granted else permission.remedy
        say(f"{permission.name}: {outcome.strip()}")
    if not needed:
        say("This desktop has no permission to grant.")
    raise typer.Exit(int(not all(permission.granted for permission in needed)))


def consent(
    accept: Annotated[bool, typer.Option("--accept", help="Agree.")] = False,
    revoke: Annotated[
        bool, typer.Option("--revoke", help="Withdraw. Running servers stop at their next call.")
    ] = False,
    status: Annotated[bool, typer.Option("--status", help="Only say; the exit status is 2 if not given.")] = False,
) -> None:
    """Give, withdraw or show your agreement that Truehand may operate this desktop."""
    from truehand.safety import consent as agreement

    if accept + revoke + status > 1:
        raise TruehandError("bad_arguments", "Give one of --accept, --revoke and --status.")
    if accept:
        say(agreement.NOTICE)
        agreement.give()
    elif revoke:
        agreement.revoke()
    say("Consent is given." if agreement.is_given() else "Consent is not given. `truehand consent --accept` gives it.")
    raise typer.Exit(0 if agreement.is_given() or revoke else 2)
