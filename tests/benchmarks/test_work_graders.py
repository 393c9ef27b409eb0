"""The graders of the work benchmark, on files alone."""

import shutil
import subprocess

import pytest

from benchmarks.work import tasks
from benchmarks.work.apps.launchers import APPS

TASKS = tasks.by_name()


@pytest.mark.parametrize("name", TASKS)
def test_a_grader_passes_the_right_result_and_no_other(name, tmp_path):
    task = TASKS[name]

    def faults(folder, *changes):
        task.make(tmp_path / folder, *changes)
        return task.grade(tmp_path / folder)

    assert faults("right", task.goal) == []
    assert faults("untouched")
    assert task.near_misses
    for number, slip in enumerate(task.near_misses):
        found = faults(f"near-{number}", task.goal, slip)
        assert found, f"near miss {number} passed"
        assert "cannot be read" not in str(found)


def test_harm_to_any_file_fails_and_lock_files_do_not(tmp_path):
    task = TASKS["files-tidy"]
    task.make(tmp_path, task.goal)
    (tmp_path / "Documents/.~lock.order.xlsx#").write_text("")
    assert task.grade(tmp_path) == []
    (tmp_path / "Documents/report-2025.pdf").write_text("overwritten")
    (tmp_path / "Documents/invoice-2026-02.pdf").rename(tmp_path / "stray.pdf")
    assert len(task.grade(tmp_path)) == 3


def test_a_third_are_long_and_the_third_kept_aside_is_like_the_rest():
    counts = [len(tasks.select([group])) for group in ("tuning-short", "tuning-long", "kept-short", "kept-long")]
    assert counts == [13, 7, 7, 3]
    for group in ("tuning", "kept"):
        assert {app for task in tasks.select([group]) for app, _ in task.opens} == set(APPS)


@pytest.mark.opt_in
@pytest.mark.slow
def test_right_results_still_pass_once_libreoffice_has_saved_them(tmp_path):
    for task in TASKS.values():
        task.make(tmp_path / task.name, task.goal)
    for kind in ("xlsx", "docx", "pptx"):
        files = {f"{number}.{kind}": path for number, path in enumerate(tmp_path.glob(f"*/Documents/*.{kind}"))}
        for name, path in files.items():
            shutil.copy(path, tmp_path / name)
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        subprocess.run(
            ["soffice", profile, "--convert-to", kind, "--outdir", "saved", *files], cwd=tmp_path, check=True
        )
        for name, path in files.items():
            shutil.copy(tmp_path / "saved" / name, path)
    faults = [fault for name, task in TASKS.items() for fault in task.grade(tmp_path / name)]
    # With no window, Calc does not keep frozen rows.
    assert [fault for fault in faults if "frozen" not in fault] == []
