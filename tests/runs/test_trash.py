from datetime import UTC, datetime, timedelta

import pytest

from tests.support.stored_runs import store_run
from truehand import TruehandError
from truehand.runs import liveness, store, trash


def days_ago(days):
    return (datetime.now(UTC) - timedelta(days=days)).isoformat()


def test_a_run_comes_back_from_the_trash_whole(home):
    folder = store_run(home, "run")
    files = {path.name: path.read_bytes() for path in folder.iterdir()}
    trash.put("run")
    assert (store.newest_ids(), store.newest_ids(trashed=True)) == ([], ["run"])
    with pytest.raises(TruehandError, match="is in the trash"):
        store.load("run")
    trash.restore("run")
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == files


def test_a_run_is_erased_only_from_the_trash(home):
    folder = store_run(home, "run")
    (folder / "report.json").write_text("damaged")
    with pytest.raises(TruehandError, match="not in the trash"):
        trash.erase("run")
    trash.put("run")
    trash.erase("run")
    assert [path.name for path in (home / "runs").rglob("*")] == [".trash"]


def test_a_run_under_way_stays(home):
    store_run(home, "run", status="running", started=days_ago(99))
    with liveness.alive("run"):
        assert list(trash.old_ids(days=1, keep=0)) == []
        with pytest.raises(TruehandError, match="under way"):
            trash.put("run")


def test_restoring_overwrites_nothing(home):
    store_run(home, "run", task="first")
    trash.put("run")
    store_run(home, "run", task="second")
    with pytest.raises(TruehandError, match="in the way"):
        trash.restore("run")
    assert (store.load("run").task, store.load("run", trashed=True).task) == ("second", "first")


def test_old_runs_are_told_by_when_they_began(home):
    for run_id, days in (("1", 90), ("2", 31), ("3", 29)):
        store_run(home, run_id, started=days_ago(days))
    assert list(trash.old_ids(days=30, keep=0)) == ["2", "1"]
    assert list(trash.old_ids(days=30, keep=2)) == ["1"]
