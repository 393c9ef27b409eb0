"""`run`, the library's way to hand over a whole task."""

from collections.abc import Sequence
from contextlib import nullcontext

from truehand import settings
from truehand.agent.loop import Options, Run
from truehand.desktop.api import session_of
from truehand.desktop.conditions import Check
from truehand.desktop.public import checked
from truehand.library.desktop import Desktop
from truehand.runs.report import Report


@checked
def run(
    task: str,
    *,
    desktop: Desktop | None = None,
    expect: str | Sequence[str] = (),
    dry_run: bool = False,
    pipeline: settings.Pipeline | None = None,
    provider: str | None = None,
    model: str | None = None,
    base_url: str | None = None,
    api_key: str | None = None,
    max_steps: int | None = None,
    max_seconds: float | None = None,
    max_cost: float | None = None,
    verify: settings.Verify | None = None,
) -> Report:
    """Do a task, and report what the evidence shows. A task that fails is a report, not an exception.

    Each of `expect` is `KIND[:TARGET]=VALUE`, and must hold afterwards. With `dry_run` nothing is sent. With no
    `desktop`, the one that this process was started on is used. The other arguments override the settings of their
    names. Raises `bad_arguments` for a request that cannot be run at all.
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
            verify=verify,
        )
        attempt = Run(task, session.with_client(settings=chosen), Options(expect=checks, dry_run=dry_run))
        try:
            return attempt.execute()
        finally:
            # Wherever the run left the focus is where the program goes on.
            session.view.focus = None
