import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.stored_runs import FORMAT_1, store_run
from truehand import TruehandError, storage
from truehand.runs import liveness, store


def listed(**options):
    return {summary["id"]: summary["status"] for summary in store.summaries(**options)}


def test_the_stored_run_of_format_1_opens(home):
    run_id = json.loads((FORMAT_1 / "report.json").read_bytes())["id"]
    shutil.copytree(FORMAT_1, home / "runs" / run_id)
    report = store.load(run_id)
    assert (report.task, report.status) == ("open the calculator, click 4, click 2", "verified")
    assert [step.tool for step in report.steps] == ["open_app", "smart_click", "smart_click"]
    assert report.steps[1].args == {"target": "4"} and report.steps[1].point
    assert len(report.verdict.signals) == 6
    assert store.without_lost_images(report, store.folder_of(run_id)) == report


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b'{"format": 1, "task": "cut sho',
        b"\xff\xfe\x00",
        b"[]",
        b"[" * 100_000,
        b'{"format": 1, "task": 7}',
        b'{"format": 1, "task": "x", "seconds": NaN}',
        b'{"format": 1, "task": "x", "steps": [{"n": 1}]}',
        None,
    ],
    ids=lambda content: repr(content)[:50],
)
def test_a_damaged_report_is_listed_as_damaged_and_hides_no_other(home, content):
    for run_id in "abc":
        store_run(home, run_id)
    path = home / "runs/b/report.json"
    path.unlink() if content is None else path.write_bytes(content)
    assert listed() == {"c": "verified", "b": "damaged", "a": "verified"}
    with pytest.raises(TruehandError, match=r"report\.json"):
        store.load("b")


def test_a_newer_format_is_refused_by_name(home):
    store_run(home, "later", format=2)
    assert listed() == {"later": "newer_format"}
    with pytest.raises(TruehandError, match="has format 2, and this Truehand reads up to 1"):
        store.load("later")


def test_a_run_is_running_only_while_its_process_holds_on(home):
    folder = store_run(home, "run", status="running")
    (folder / "003.jpg").unlink()
    with liveness.alive("run"):
        assert store.load("run").status == "running"
    report = store.load("run")
    assert report.status == "interrupted"
    assert [step.image for step in report.steps] == ["001.jpg", "002.jpg", None]


def test_history_is_searched_and_paged_newest_first(home):
    store_run(home, "1", task="Save the Résumé")
    store_run(home, "2", task="print the résumé", status="failed")
    store_run(home, "3", task="open the calculator")
    (home / "runs" / "stray-file").touch()
    assert list(listed()) == ["3", "2", "1"]
    assert list(listed(before="3")) == ["2", "1"]
    assert list(listed(search="RÉSUMÉ")) == ["2", "1"]
    assert list(listed(search="failed résumé")) == ["2"]


@given(st.lists(st.sampled_from(["..", ".", "/", "\\", "a", ".trash", "C:", "\0", "\n", "~", "%2e"])).map("".join))
def test_no_id_leads_outside_the_runs_folder(run_id):
    try:
        folder = store.folder_of(run_id)
    except TruehandError as error:
        assert error.code == "not_found"
    else:
        assert folder.resolve().parent == (storage.home() / "runs").resolve()


def test_neither_a_link_nor_an_image_name_leads_outside(home, tmp_path):
    outside = store_run(tmp_path, "elsewhere")
    folder = store_run(home, "run")
    (home / "runs" / "link").symlink_to(outside)
    (folder / "link.jpg").symlink_to(outside / "001.jpg")
    assert list(listed()) == ["run"]
    with pytest.raises(TruehandError, match="no run link"):
        store.load("link")
    for name in ("link.jpg", str(outside / "001.jpg"), "../run/001.jpg", "report.json"):
        assert store.image_path(folder, name) is None
