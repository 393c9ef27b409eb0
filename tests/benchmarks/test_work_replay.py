"""Recorded solutions, sent again to the real apps and graded."""

from pathlib import Path

import pytest

from benchmarks.work import tasks
from benchmarks.work.play import ROOT, play
from benchmarks.work.recording import Recording

pytestmark = pytest.mark.slow


def solution(name):
    return Recording.load(Path(ROOT, "benchmarks/work/solutions", f"{name}.json"))


@pytest.mark.parametrize("name", ["files-tidy", "stock-edit"])
def test_a_recorded_solution_solves_its_task_over_mcp(name, tmp_path):
    result = play(tasks.by_name()[name], "tools", tmp_path, solution(name).player())
    assert (result["faults"], result["ending"]) == ([], "done"), (tmp_path / "transcript.md").read_text()


def test_the_agent_with_one_step_dropped_fails_by_just_that_step(tmp_path):
    recording = solution("chromium-board")
    drag = next(number for number, step in enumerate(recording.steps(), 1) if step.tool == "mouse_drag")
    result = play(tasks.by_name()[recording.task], "agent", tmp_path, recording.spoiled(drag, 0).player())
    assert len(result["faults"]) == 2
    assert all("Print tickets" in fault for fault in result["faults"])
    assert result["ending"] != "verified"
