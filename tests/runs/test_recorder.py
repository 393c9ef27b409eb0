import json
import multiprocessing
import os
import random
import stat
import tempfile
import time

import pytest
from PIL import Image

import truehand
from tests.support.servers import on_desktop
from tests.support.waiting import until
from truehand.agent.loop import Options, Run
from truehand.runs import store
from truehand.runs.recorder import Recorder
from truehand.runs.report import Step
from truehand.safety.secrets import MASK

# Taking a screenshot is quick, so such a run spends much of its time writing its report.
SCREENSHOTS = ", ".join(["take a screenshot"] * 100)


@pytest.fixture
def fill_disk(monkeypatch):
    """After the call, every file that Truehand replaces is really written to the device that is always full."""
    make_draft = tempfile.mkstemp

    def draft_on_full_disk(**options):
        descriptor, path = make_draft(**options)
        with open("/dev/full", "wb") as full:  # noqa: PTH123
            os.dup2(full.fileno(), descriptor)
        return descriptor, path

    return lambda: monkeypatch.setattr(tempfile, "mkstemp", draft_on_full_disk)


def test_a_run_is_private_marks_its_clicks_and_masks_its_password(home, bench, gtk_form):
    task = 'type "tr0ub4dor" into Name, type "tr0ub4dor" into Password, click Apply'
    seen = []
    report = Run(task, bench.session, Options(), seen.append).execute()
    assert gtk_form.text("Password") == "tr0ub4dor"

    folder = store.folder_of(report.id)
    assert store.load(report.id) == report == seen[-1]
    stored = json.loads((folder / "report.json").read_bytes())
    assert stored["task"] == task.replace("tr0ub4dor", MASK)
    assert "tr0ub4dor" not in json.dumps(stored)
    assert [step.args["text"] for step in report.steps[:2]] == [MASK, MASK]
    assert {stat.S_IMODE(path.stat().st_mode) for path in (folder, folder.parent)} == {0o700}
    assert {stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()} == {0o600}

    x, y = map(round, report.steps[-1].point)
    for name, is_marked in ((report.steps[-1].image, True), (report.final_image, False)):
        with Image.open(folder / name) as picture:
            red, green, _ = picture.getpixel((x + 16, y))
        assert (red - green > 80) == is_marked


def test_arguments_that_json_cannot_hold_leave_the_report_readable(home, bench):
    recorder = Recorder(bench.session, "task", (), lambda report: None)
    args = {"x": float("nan"), "text": "half \ud83d"}
    recorder.add(Step(n=1, decider="chat", tool="mouse_click", args=args, executed=False), None, 0.0)
    assert store.load(recorder.finish(status="failed").id).steps[0].args == {"x": "NaN", "text": "half ?"}


def test_on_a_full_disk_the_run_ends_and_the_last_whole_report_remains(home, bench, fill_disk):
    def fill_after_two_steps(report):
        if len(report.steps) == 2:
            fill_disk()

    report = Run(SCREENSHOTS, bench.session, Options(), fill_after_two_steps).execute()
    assert report.status == "failed" and len(report.steps) <= 3
    assert "No space left on device" in report.message and "The last whole report remains" in report.message
    stored = store.load(report.id)
    assert (stored.status, len(stored.steps)) == ("interrupted", 2)
    assert not list(store.folder_of(report.id).glob(".*"))


def test_on_a_full_disk_no_run_begins(home, bench, fill_disk):
    fill_disk()
    with pytest.raises(truehand.TruehandError, match="No space left on device"):
        Run("take a screenshot", bench.session, Options())
    assert list((home / "runs").iterdir()) == []


def run_until_killed(environment):
    os.environ.update(environment)
    truehand.run(SCREENSHOTS, max_steps=1000)


def test_sigkill_at_any_moment_leaves_a_readable_report(home, bench):
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload([__name__, "truehand.agent.api", "truehand.platforms.x11", "cv2"])
    chance, lengths = random.Random(0), set()
    for kills in range(20):
        run = processes.Process(target=run_until_killed, args=(dict(os.environ) | on_desktop(bench.platform),))
        run.start()
        try:
            until(lambda kills=kills: len(store.newest_ids()) > kills, 60)
            run_id, steps = store.newest_ids()[0], chance.randrange(8)
            until(lambda run_id=run_id, steps=steps: len(store.load(run_id).steps) >= steps, 60)
            time.sleep(chance.uniform(0, 0.03))
            assert store.load(run_id).status == "running"
        finally:
            run.kill()
            run.join()

        report = store.load(run_id)
        assert (report.status, report.task) == ("interrupted", SCREENSHOTS)
        assert [step.n for step in report.steps] == list(range(1, len(report.steps) + 1))
        assert len(report.steps) >= steps
        for name in filter(None, (step.image for step in report.steps)):
            with Image.open(store.folder_of(run_id) / name) as picture:
                picture.load()
        lengths.add(len(report.steps))
    assert len(lengths) > 3
