"""Writes a run's report after every step, so that whatever ends the run leaves a whole one."""

import json
import shutil
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import asdict, replace
from datetime import UTC, datetime
from typing import Any, NamedTuple

from truehand import storage
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.geometry import Pixels, Viewport
from truehand.runs import liveness, size_limit, store
from truehand.runs.masking import masked
from truehand.runs.report import Report, Step
from truehand.sight import images

_LONGEST_TEXT = 4000
_MOST_WITHHELD = 20
"""Of a row's last pictures, each of which waits in memory."""


class Frame(NamedTuple):
    pixels: Pixels
    viewport: Viewport


def frame_of(session: Session) -> Frame | None:
    """The screen now, if it can be seen."""
    try:
        viewport = session.viewport()
        return Frame(session.sight.capture(viewport.area), viewport)
    except TruehandError:
        return None


class Recorder:
    """Other threads read `report`, so it is only ever set to a masked one, and to an ended one last of all."""

    def __init__(
        self,
        session: Session,
        task: str,
        expect: tuple[str, ...],
        on_change: Callable[[Report], None],
        *,
        job: str = "",
        row: int = 0,
    ) -> None:
        """A row of a job keeps the pictures of its steps only if it goes wrong."""
        self._session = session
        self._on_change = on_change
        self._start = time.monotonic()
        started = datetime.now(UTC).isoformat(timespec="seconds")
        opened = Report(
            id=store.new_id(),
            task=task,
            started=started,
            pipeline=session.settings.pipeline,
            expect=expect,
            job=job,
            row=row,
        )
        self.report = masked(opened, session.secrets)
        self._folder = store.folder_of(self.report.id)
        # Shrinking and encoding a picture can overlap the next step.
        self._painter = ThreadPoolExecutor(1, thread_name_prefix="truehand-recorder")
        self._pictures: list[Future[None]] = []
        self._withheld: deque[Callable[[], None]] | None = deque(maxlen=_MOST_WITHHELD) if row else None
        with ExitStack() as held:
            held.enter_context(liveness.alive(self.report.id))
            self._open_folder()
            self._held = held.pop_all()
        on_change(self.report)

    def frame(self) -> Frame | None:
        return frame_of(self._session)

    def add(self, step: Step, before: Frame | None, cost_usd: float, later: Sequence[Step] = ()) -> None:
        """`later` are the further steps of a plan. Raises if the disk is full: a run does not go on unrecorded."""
        step = replace(step, image=self._paint(f"{step.n:03}.jpg", before, step.point))
        added = (replace(each, args=_storable(each.args)) for each in (step, *later))
        count = len(self.report.steps)
        report = self._updated(steps=(*self.report.steps, *added))
        # Cut only once it is masked, or half of a password could stay.
        cut = (replace(each, text=each.text[:_LONGEST_TEXT]) for each in report.steps[count:])
        self.report = replace(report, steps=(*report.steps[:count], *cut), cost_usd=cost_usd, seconds=self._seconds())
        self._write(self.report)
        self._on_change(self.report)
        while self._pictures and self._pictures[0].done():
            self._pictures.pop(0).result()

    def finish(self, **ending: Any) -> Report:
        with self._held:
            withheld, self._withheld = self._withheld, None
            for paint in withheld if withheld and ending["status"] != "verified" else ():
                self._painter.submit(paint)
            final_image = self._paint("final.jpg", self.frame(), None)
            self._painter.shutdown()
            report = self._updated(final_image=final_image, seconds=self._seconds(), **ending)
            report = store.without_lost_images(report, self._folder)
            try:
                self._write(report)
            except TruehandError as error:
                so_far = "" if report.message == error.message else f" The run had got this far: {report.message}"
                report = replace(report, status="failed", message=f"{error} The last whole report remains.{so_far}")
        if megabytes := self._session.settings.max_runs_mb:
            size_limit.enforce(megabytes, report.id)
        self.report = report
        self._on_change(report)
        return report

    def _open_folder(self) -> None:
        """The folder appears with its report already in it."""
        draft = storage.folder("runs", f".{self.report.id}")
        try:
            storage.write_json(draft / store.REPORT_NAME, asdict(self.report))
            draft.rename(self._folder)
        except OSError as error:
            raise TruehandError("failed", f"Cannot make {self._folder}: {error.strerror}.") from error
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def _paint(self, name: str, frame: Frame | None, point: tuple[float, float] | None) -> str | None:
        if frame is None:
            return None

        def paint() -> None:
            image = images.shrink(*frame)
            if point:
                images.draw_pointer(image, point)
            storage.write_bytes(self._folder / name, images.encode(image))

        if self._withheld is None:
            self._pictures.append(self._painter.submit(paint))
        else:
            self._withheld.append(paint)
        return name

    def _updated(self, **changes: Any) -> Report:
        return masked(replace(self.report, **changes), self._session.secrets)

    def _seconds(self) -> float:
        return round(time.monotonic() - self._start, 3)

    def _write(self, report: Report) -> None:
        storage.write_json(self._folder / store.REPORT_NAME, asdict(report))


def _storable(args: dict[str, Any]) -> dict[str, Any]:
    """A model's arguments may hold NaN or half of a surrogate pair, which no reader of JSON would take."""
    text = json.dumps(args, ensure_ascii=False).encode(errors="replace")
    storable: dict[str, Any] = json.loads(text, parse_constant=str)
    return storable
