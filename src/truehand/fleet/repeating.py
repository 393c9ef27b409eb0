"""One task for each row, on one desktop. A row is on record as begun before it may act, so it never runs twice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from truehand import tools
from truehand.agent.deciders.leftovers import Dialogs
from truehand.agent.loop import Options, Run
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.fleet.rejections import History
from truehand.fleet.row_deciders import RowRules
from truehand.fleet.row_tasks import RowTask
from truehand.platforms.base import Window
from truehand.runs import jobs
from truehand.runs.ledger import Entry, Ledger
from truehand.runs.report import Report
from truehand.sight import stack

MOST_BROKEN = 3
"""Rows running that went wrong with no word from the app."""
MOST_REJECTED = 20
"""Rows running that the app turned down, as it does when its session has expired."""


@dataclass
class _Streak:
    broken: int = 0
    rejected: int = 0


class RowJob:
    def __init__(self, job_id: str, session: Session, ledger: Ledger, setup: str = "") -> None:
        self._id, self._session, self._ledger, self._setup = job_id, session, ledger, setup
        self._history, self._streak = History(), _Streak()
        self._app: Window | None = None
        """The window that the setup left in front."""
        self._is_set_up = not setup

    def run(
        self,
        rows: Sequence[RowTask],
        on_begin: Callable[[RowTask], None] = lambda row: None,
        on_end: Callable[[RowTask, Report], None] = lambda row, report: None,
    ) -> None:
        """Raises if the job ends early. The rows that were not reached are left for the next one."""
        for row in rows:
            self._session.checkpoint()
            if not self._is_set_up or self._has_lost_the_app():
                self._set_up()
            on_begin(row)
            before = self._ledger.get(row.task.key)
            report, rules = self._attempt(row)
            if self._setup and self._streak != _Streak() and report.status == "failed" and not _has_acted(report):
                # The row before may have left the app on another page. This one has sent nothing.
                self._ledger.put(row.task.key, before)
                self._set_up()
                report, rules = self._attempt(row)
            # The fault is then in the task's words, and no row is to be used up by it.
            is_unknown = row is rows[0] and not rules.was_understood
            is_untouched = is_unknown or (report.status == "stopped" and not _has_acted(report))
            self._ledger.put(row.task.key, before if is_untouched else Entry(report.status, report.id))
            if not is_untouched:
                on_end(row, report)
            if is_unknown:
                raise _ending(report, report.message)
            self._go_on_after(report, rules)

    def _attempt(self, row: RowTask) -> tuple[Report, RowRules]:
        session, rules = self._session, RowRules(row, self._history)
        options = Options(
            expect=row.task.expect, data=row.values, deciders=rules.deciders, job=self._id, row=row.row.line
        )
        known = {window.id for window in session.sight.windows()}
        dialogs = Dialogs(session)
        dialogs.flow_begins(stack.active(session.sight.windows()))
        run = Run(row.task.text, session, options)
        self._ledger.put(row.task.key, Entry("running", run.report.id))
        report = run.execute()
        if report.status != "stopped":
            self._dismiss_popups(known, has_failed=report.status != "verified")
        dialogs.cancel()
        return report, rules

    def _dismiss_popups(self, known: set[int], *, has_failed: bool) -> None:
        """An open menu, or a dialog that is drawn inside a page."""
        session = self._session
        is_open = any(window.kind == "popup" and window.id not in known for window in session.sight.windows())
        if has_failed and not is_open:
            scene = session.sight.look(stack.front)
            is_page = scene.active is not None and scene.active.id in known
            is_open = is_page and any(node.role in ("dialog", "alertdialog") for node in scene.nodes)
        if is_open:
            session.view.focus = None
            tools.call(session, "key_press", {"key": "escape", "picture": "never"})

    def _set_up(self) -> None:
        run = Run(self._setup, self._session, Options(job=self._id))
        self._ledger.put(jobs.SETUP, Entry("running", run.report.id))
        report = run.execute()
        self._ledger.put(jobs.SETUP, Entry(report.status, report.id))
        if report.status not in ("verified", "unverified"):
            raise _ending(report, f"The setup ended as {report.status}: {report.message} (run {report.id})")
        self._app, self._is_set_up = stack.active(self._session.sight.windows()), True

    def _has_lost_the_app(self) -> bool:
        return self._app is not None and all(window.pid != self._app.pid for window in self._session.sight.windows())

    def _go_on_after(self, report: Report, rules: RowRules) -> None:
        streak = self._streak
        if report.status == "stopped":
            raise _ending(report, report.message)
        if report.status in ("verified", "unverified"):
            self._streak = _Streak()
        else:
            self._streak = (
                _Streak(0, streak.rejected + 1) if rules.refusal else _Streak(streak.broken + 1, streak.rejected)
            )
        if self._streak.broken == MOST_BROKEN:
            raise _ending(report, f"{MOST_BROKEN} rows running went wrong, so the job has ended. {report.message}")
        if self._streak.rejected == MOST_REJECTED:
            raise _ending(report, f"The app rejected {MOST_REJECTED} rows running, so the job has ended.")


def _has_acted(report: Report) -> bool:
    return any(step.executed and step.outcome for step in report.steps)


def _ending(report: Report, message: str) -> TruehandError:
    return TruehandError(report.status if report.status in ("stopped", "needs_approval") else "failed", message)
