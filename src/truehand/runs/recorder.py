"""Writes a run's report after every step, so that whatever ends the run leaves a whole one."""

import re
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, replace
from datetime import UTC, datetime
from typing import Any, NamedTuple

from truehand import storage
from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.geometry import Pixels, Viewport
from truehand.runs import store
from truehand.runs.report import Report, Step, Verdict
from truehand.sight import images

MASK = "••••••"
_LONGEST_TEXT = 4000


class Frame(NamedTuple):
    pixels: Pixels
    viewport: Viewport


class Recorder:
    def __init__(
        self, session: Session, task: str, expect: tuple[str, ...], on_change: Callable[[Report], None]
    ) -> None:
        self._session = session
        self._on_change = on_change
        self._start = time.monotonic()
        started = datetime.now(UTC).isoformat(timespec="seconds")
        self.report = Report(
            id=store.new_id(), task=task, started=started, pipeline=session.settings.pipeline, expect=expect
        )
        self._folder = storage.folder("runs", self.report.id)
        self._alive = store.liveness_lock(self._folder)
        self._alive.acquire()
        # Shrinking and encoding a picture can overlap the next step.
        self._painter = ThreadPoolExecutor(1, thread_name_prefix="truehand-recorder")
        self._pictures: list[Future[None]] = []
        self._write()

    def frame(self) -> Frame | None:
        """The screen now, if it can be seen."""
        try:
            viewport = self._session.viewport()
            return Frame(self._session.sight.capture(viewport.area), viewport)
        except TruehandError:
            return None

    def add(self, step: Step, before: Frame | None, cost_usd: float) -> None:
        image = self._paint(f"{step.n:03}.jpg", before, step.point)
        step = replace(step, image=image, text=step.text[:_LONGEST_TEXT])
        self.report = replace(self.report, steps=(*self.report.steps, step), cost_usd=cost_usd)
        self._write()

    def finish(self, **ending: Any) -> Report:
        try:
            self.report = replace(self.report, final_image=self._paint("final.jpg", self.frame(), None), **ending)
            self._painter.shutdown()
            self._write()
        except TruehandError as error:
            message = f"{error} The last whole report remains. The run had got this far: {self.report.message}"
            self.report = replace(self.report, status="failed", message=message)
            self._on_change(self.report)
        finally:
            self._painter.shutdown()
            self._alive.release()
        return self.report

    def _paint(self, name: str, frame: Frame | None, point: tuple[float, float] | None) -> str | None:
        if frame is None:
            return None

        def paint() -> None:
            image = images.shrink(*frame)
            if point:
                images.draw_pointer(image, point)
            storage.write_bytes(self._folder / name, images.encode(image))

        self._pictures.append(self._painter.submit(paint))
        return name

    def _write(self) -> None:
        self.report = replace(self._masked(self.report), seconds=round(time.monotonic() - self._start, 3))
        storage.write_json(self._folder / store.REPORT_NAME, asdict(self.report))
        self._on_change(self.report)
        for picture in [picture for picture in self._pictures if picture.done()]:
            self._pictures.remove(picture)
            picture.result()

    def _masked(self, report: Report) -> Report:
        """All steps each time: a text may prove to be a password only after it was first used."""
        secrets = sorted(filter(None, self._session.secrets), key=len, reverse=True)
        # A short one is masked only where it stands alone, or it would blot out ordinary words.
        pattern = "|".join(re.escape(s) if len(s) > 3 else rf"\A{re.escape(s)}\Z" for s in secrets)
        if not pattern:
            return report

        def mask(value: Any) -> Any:
            if isinstance(value, dict):
                return {key: mask(item) for key, item in value.items()}
            if isinstance(value, list):
                return [mask(item) for item in value]
            return re.sub(pattern, MASK, str(value)) if isinstance(value, str) or str(value) in secrets else value

        def mask_step(step: Step) -> Step:
            alternatives = tuple(replace(other, option=mask(other.option)) for other in step.alternatives)
            return replace(step, args=mask(step.args), text=mask(step.text), alternatives=alternatives)

        def mask_verdict(verdict: Verdict) -> Verdict:
            signals = tuple(replace(signal, detail=mask(signal.detail)) for signal in verdict.signals)
            return replace(verdict, reason=mask(verdict.reason), signals=signals)

        return replace(
            report,
            steps=tuple(map(mask_step, report.steps)),
            verdict=report.verdict and mask_verdict(report.verdict),
            message=mask(report.message),
            answer=mask(report.answer),
        )
