"""`run`, the library's way to hand over a whole task."""

import threading
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace

from truehand import settings
from truehand.agent.loop import Options, Run
from truehand.desktop.api import Desktop, session_of
from truehand.desktop.conditions import Check
from truehand.runs.report import Report


def run(
    task: str,
    *,
    desktop: Desktop | None = None,
    expect: Sequence[str] = (),
    dry_run: bool = False,
    pipeline: settings.Pipeline | None = None,
    provider: str | None = None,
    model: str | None = None,
    base_url: str | None = None,
    api_key: str | None = None,
    max_steps: int | None = None,
    max_seconds: float | None = None,
    max_cost: float | None = None,
) -> Report:
    """Do a task, and report what the evidence shows. A task that fails is a report, not an exception.

    Each of `expect` is `KIND[:TARGET]=VALUE`, and must hold afterwards.
    """
    checks = tuple(map(Check.parse, [expect] if isinstance(expect, str) else expect))
    with nullcontext(desktop) if desktop else Desktop() as place:
        session = session_of(place)
        chosen = session.settings.overridden(
            pipeline=pipeline,
            provider=provider,
            model=model,
            base_url=base_url,
            api_key=api_key,
            max_steps=max_steps,
            max_seconds=max_seconds,
            max_cost=max_cost,
        )
        attempt = Run(
            task, replace(session, settings=chosen, stop=threading.Event()), Options(expect=checks, dry_run=dry_run)
        )
        try:
            return attempt.execute()
        finally:
            # Wherever the run left the focus is where the program goes on.
            session.view.focus = None
