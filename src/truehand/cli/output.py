"""Printing. Text from the screen or a task is never markup here, and never a terminal's control code."""

import json
import re
import sys
from typing import TYPE_CHECKING, Any

import typer

if TYPE_CHECKING:
    from truehand.runs.report import Report, Step

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_COLOURS = {
    "confirmed": "green", "changed": "green", "verified": "green", "dry_run": "cyan", "unchanged": "yellow",
    "unverified": "yellow", "unsure": "yellow", "needs_approval": "yellow", "running": "cyan",
}  # fmt: skip


def harmless(text: str) -> str:
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)


def say(text: str, *, style: str | None = None, err: bool = False, end: str = "\n") -> None:
    encoding = (sys.stderr if err else sys.stdout).encoding or "utf-8"
    printable = harmless(text).encode(encoding, "backslashreplace").decode(encoding)
    typer.secho(printable + end, fg=style, err=err, nl=False)


def say_json(value: Any) -> None:
    print(json.dumps(value, indent=1))


def say_step(step: "Step", *, err: bool = False) -> None:
    args = json.dumps(step.args, ensure_ascii=False)
    say(f"{step.n:>3}. {step.tool} {args if len(args) <= 160 else args[:159] + '…'}", err=err)
    if step.text or step.outcome:
        colour = _COLOURS.get(step.outcome, "red") if step.outcome else None
        say(f"     {step.text.partition(chr(10))[0][:240]} ({step.seconds:.2f} s)", style=colour, err=err)


def say_ending(report: "Report", *, err: bool = False) -> None:
    from truehand.runs import store

    cost = f", ${report.cost_usd:.4f}" if report.cost_usd else ""
    say(f"{report.status} ({report.seconds:.1f} s{cost})", style=_COLOURS.get(report.status, "red"), err=err, end=": ")
    say(report.message, err=err)
    if report.answer:
        say(report.answer, err=err)
    say(f"Report: {store.folder_of(report.id) / store.REPORT_NAME}", err=err)


def exit_code(code: str) -> int:
    return {"bad_arguments": 2, "no_consent": 2, "needs_approval": 5, "stopped": 130}.get(code, 1)
