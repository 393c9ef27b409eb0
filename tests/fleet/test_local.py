import json
import os
import signal
import socket

import pytest

from tests.support.servers import truehand
from truehand.runs import ledger, store

pytestmark = pytest.mark.slow


def statuses(tasks):
    return [(task["status"], task["skipped"]) for task in tasks]


def test_tasks_run_side_by_side_and_a_second_time_only_the_new_lines_do(fleet, home):
    fleet.write(fleet.note("one"), fleet.note("two"))
    status, first = fleet.run("--api-key", "sk-ant-not-a-real-key", "--base-url", os.environ["OLLAMA_HOST"])
    assert (status, statuses(first)) == (0, [("verified", False)] * 2)
    assert [(fleet.folder / name).read_text() for name in ("one", "two")] == ["one", "two"]
    assert {run["id"] for run in store.summaries()} == {task["run"] for task in first}
    assert not [path for path in home.rglob("*.json") if b"not-a-real-key" in path.read_bytes()]

    (fleet.folder / "one").unlink()
    fleet.write(fleet.brief(), fleet.note("two"), fleet.brief(), fleet.note("one"))
    status, second = fleet.run()
    assert (status, statuses(second)) == (0, [("verified", False), ("verified", True)] * 2)
    assert second[3]["run"] == first[0]["run"] and second[0]["run"] != second[2]["run"]
    assert not (fleet.folder / "one").exists()


def test_nobody_approves_and_the_exit_status_is_that_of_the_worst_task(fleet):
    fleet.write({"task": "open galculator and press alt+f4"}, fleet.brief())
    status, tasks = fleet.run()
    assert (status, [task["status"] for task in tasks]) == (5, ["needs_approval", "verified"])
    again = truehand("fleet", fleet.file)
    assert again.returncode == 5 and "1 needs_approval, 1 verified (2 from earlier)" in again.stdout


def test_a_task_whose_worker_died_is_repeated_only_when_asked(fleet):
    fleet.write(fleet.endless(), fleet.brief())
    fleet.start("--workers", 1)
    fleet.wait_for_a_step()
    family = fleet.family()
    next(member for member in family if "truehand.fleet.job" in member.cmdline()).kill()
    status, tasks = fleet.finish()
    assert (status, statuses(tasks)) == (1, [("interrupted", False), ("verified", False)])
    assert store.load(tasks[0]["run"]).status == "interrupted"
    fleet.wait_until_gone(family)

    assert statuses(fleet.run()[1]) == [("interrupted", True), ("verified", True)]
    _, repeated = fleet.run("--repeat", "interrupted", "--max-steps", 1)
    assert statuses(repeated) == [("failed", False), ("verified", True)]


@pytest.mark.parametrize("how", ["Ctrl+C", "truehand stop"])
def test_a_stop_ends_the_workers_and_leaves_the_rest_to_do(fleet, how):
    fleet.write(fleet.endless(), fleet.brief())
    fleet.start("--workers", 1)
    fleet.wait_for_a_step()
    family = fleet.family()
    fleet.process.send_signal(signal.SIGINT) if how == "Ctrl+C" else truehand("stop")
    status, tasks = fleet.finish()
    assert (status, [task["status"] for task in tasks]) == (130, ["stopped", "pending"])
    fleet.wait_until_gone(family)


def test_a_second_fleet_is_refused_and_a_killed_one_takes_its_desktops_with_it(fleet):
    fleet.write(fleet.endless())
    fleet.start("--state", fleet.folder / "state")
    fleet.wait_for_a_step()
    second = truehand("fleet", fleet.file, "--state", fleet.folder / "state")
    assert second.returncode == 1 and "Another Truehand is at work" in second.stderr
    family = fleet.family()
    fleet.process.kill()
    fleet.finish()
    fleet.wait_until_gone(family)
    assert fleet.run("--state", fleet.folder / "state", "--list")[1][0]["status"] == "interrupted"
    assert statuses(fleet.run("--state", fleet.folder / "state")[1]) == [("interrupted", True)]


def test_sandboxed_tasks_each_start_from_a_copy_of_the_kept_home(fleet, home):
    kept, outside = home / "sandbox-homes/work", fleet.folder / "outside.txt"
    kept.mkdir(parents=True)
    (kept / "signed-in.txt").touch()
    outside.touch()
    fleet.write(
        *({"task": "wait 0.1 seconds", "expect": [f"file_exists={path}"]} for path in ("~/signed-in.txt", outside))
    )
    assert [task["status"] for task in fleet.run("--sandbox-home", "work")[1]] == ["verified", "failed"]
    assert [path.name for path in kept.iterdir()] == ["signed-in.txt"]


def test_a_desktop_that_cannot_start_uses_up_no_task(fleet):
    fleet.write(fleet.brief(), fleet.brief(), fleet.brief())
    status, tasks = fleet.run(env={"PATH": str(fleet.folder)})
    assert (status, {task["status"] for task in tasks}) == (1, {"pending"})
    assert "apt install xvfb" in fleet.errors


def test_a_bad_line_stops_everything_before_it_begins(fleet):
    fleet.write(fleet.brief(), {"task": ""})
    assert fleet.run() == (2, None)
    assert "line 2" in fleet.errors and not store.newest_ids()


@pytest.mark.parametrize(
    ("stored", "says"), [({"format": 1, "tasks": {"a": {"status": "lost"}}}, "damaged"), ({"format": 2}, "Upgrade")]
)
def test_progress_that_cannot_be_read_is_left_alone_and_nothing_runs(fleet, stored, says):
    fleet.write(fleet.brief())
    path = ledger.path_for(fleet.file, fleet.folder)
    path.write_text(json.dumps(stored))
    assert fleet.run("--state", fleet.folder) == (1, None)
    assert says in fleet.errors and json.loads(path.read_text()) == stored


def test_progress_in_format_1_is_still_understood(fleet):
    fleet.write({"task": "open the calculator"})
    stored = {
        "format": 1,
        "tasks": {"b8ee8e677b63ecb4bb35778d-1": {"status": "unsure", "run": "20260101-120000-000abcd"}},
    }
    (fleet.folder / "tasks.jsonl.progress.json").write_text(json.dumps(stored))
    status, tasks = fleet.run("--state", fleet.folder)
    assert (status, statuses(tasks)) == (4, [("unsure", True)])


def test_an_unreachable_ray_is_told_and_uses_up_no_task(fleet):
    fleet.write(fleet.brief())
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        assert fleet.run("--ray", address) == (1, None)
    assert f"No Ray answers at {address}" in fleet.errors
    assert statuses(fleet.run("--list")[1]) == [("pending", False)]
