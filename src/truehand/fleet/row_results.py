"""A job's rows, and where each stands: from the ledger and the reports, and on into the results file."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from truehand import storage
from truehand.fleet import results_file, rows, summary
from truehand.fleet.row_tasks import RowTask, Template
from truehand.instructions.passwords import passwords_in
from truehand.runs import jobs, ledger
from truehand.runs.ledger import Entry
from truehand.runs.report import Report
from truehand.safety.secrets import Secrets

_UNDER_WAY = "Its process ended before the row did."


class RowResults:
    def __init__(self, template: Template, path: Path, sheet: str | None, out: Path | None, state: Path | None) -> None:
        """Reads and checks everything. `state` is the ledger's folder, if not Truehand's home."""
        self._template, self._path, self._out = template, path, out
        self._file = rows.read(path, template.columns, sheet)
        self.tasks = template.tasks(self._file)
        if out:
            results_file.require_free(out, path)
        # In a folder that the user names the file's name is enough, so the two can be moved together.
        self._of_file = _digest(os.fsencode(path.name if state else path.resolve()) + (sheet or "").encode())
        self.job_id = self._of_file + _digest(" ".join(template.text.split()).encode(errors="replace"))
        self.ledger_path = (state or storage.home() / "jobs") / f"{self.job_id}.progress.json"
        self._standings: dict[str, summary.Standing] = {}
        self._under_way: RowTask | None = None

    @property
    def standings(self) -> list[summary.Standing]:
        return list(self._standings.values())

    def of(self, row: RowTask) -> summary.Standing:
        return self._standings[row.task.key]

    def was_run_in_other_words(self) -> bool:
        """Whether rows of this file have been tried by another task, and none by this one."""
        paths = self.ledger_path.parent.glob(f"{self._of_file}*.progress.json")
        tried = [path for path in paths if ledger.read(path).keys() - {jobs.SETUP}]
        return bool(tried) and self.ledger_path not in tried

    def load(self, entry_of: Callable[[str], Entry | None]) -> None:
        for row in self.tasks:
            self._set(row, entry_of(row.task.key), is_new=False)
        self._write()

    def begin_job(self, secrets: Secrets) -> None:
        for password in passwords_in(self._template.text):
            secrets.add(password)
        record = jobs.JobRecord(
            id=self.job_id,
            task=secrets.redact(self._template.text),
            file=self._path.name,
            started=datetime.now(UTC).isoformat(timespec="seconds"),
            ledger=str(self.ledger_path.resolve()),
            rows={row.task.key: row.row.line for row in self.tasks},
        )
        jobs.save(record)

    def begin(self, row: RowTask) -> None:
        """The file calls the row interrupted until it has ended, so it is true whenever this process dies."""
        self._under_way = row
        self._standings[row.task.key] = replace(self.of(row), status="interrupted", message=_UNDER_WAY, run=None)
        self._write()

    def end(self, row: RowTask, report: Report) -> None:
        self._under_way = None
        self._set(row, Entry(report.status, report.id), is_new=True)

    def finish(self, entry_of: Callable[[str], Entry | None]) -> None:
        if row := self._under_way:
            entry = entry_of(row.task.key)
            self._set(
                row, replace(entry, status="interrupted") if entry and entry.status == "running" else entry, is_new=True
            )
        self._write()

    def _set(self, row: RowTask, entry: Entry | None, *, is_new: bool) -> None:
        # The wording, and not the row's own task, which may hold a password from a column.
        task = replace(row.task, text=self._template.text, expect=())
        self._standings[row.task.key] = summary.standing(task, entry, is_new=is_new)

    def _write(self) -> None:
        if self._out:
            ended = ((row.row, self.of(row)) for row in self.tasks)
            results_file.write(self._out, self._file, ((row, (s.status, s.message, s.run or "")) for row, s in ended))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
