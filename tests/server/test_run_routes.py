import json
import shutil

import pytest

from tests.support.stored_runs import store_run


@pytest.fixture
def server(server):
    shutil.rmtree(server.home / "runs", ignore_errors=True)
    return server


def ids(server, **query):
    return [run["id"] for run in server.http.get("/runs", params=query).json()]


def events_of(response):
    for line in response.iter_lines():
        field, _, value = line.partition(": ")
        if field == "event":
            name = value
        elif field == "data":
            yield name, json.loads(value)


def test_history_comes_in_pages_and_can_be_searched(server):
    for number in range(52):
        store_run(server.home, f"{number:02}", task=f"task{number}")
    first = ids(server)
    assert (len(first), first[0], ids(server, before=first[-1])) == (50, "51", ["01", "00"])
    assert ids(server, search="task4", limit=2) == ["49", "48"]
    assert server.http.get("/runs?limit=0").json()["code"] == "bad_arguments"


def test_reports_that_cannot_be_read_hide_no_other(server):
    (store_run(server.home, "1") / "report.json").write_text("{")
    store_run(server.home, "2", format=2)
    store_run(server.home, "3", task="half \ud83d")
    assert [run["status"] for run in server.http.get("/runs").json()] == ["verified", "newer_format", "damaged"]
    assert "has format 2" in server.http.get("/runs/2").json()["error"]
    assert server.http.get("/runs/3/export").is_success


def test_trash_restore_and_delete(server):
    store_run(server.home, "1")
    assert server.http.delete("/runs/1").status_code == 400
    assert server.http.post("/runs/1/trash").is_success
    assert (ids(server), ids(server, trash=True), server.http.get("/runs/1").status_code) == ([], ["1"], 404)
    assert server.http.post("/runs/1/restore").is_success
    assert (ids(server), ids(server, trash=True)) == (["1"], [])
    server.http.post("/runs/1/trash")
    assert server.http.delete("/runs/1").is_success
    assert not list((server.home / "runs").rglob("*.jpg"))


@pytest.mark.parametrize(
    "path",
    [
        "/runs/%2e%2e/images/token",
        "/runs/1/images/..%2F..%2Ftoken",
        "/runs/1/images/report.json",
        "/runs/.trash",
        "/runs/%00",
        "/static/..%2Faccess.py",
    ],
)
def test_no_path_leads_outside(server, path):
    store_run(server.home, "1")
    assert server.http.get(path).status_code == 404


def test_an_export_takes_in_no_file_that_a_report_names_outside(server, tmp_path):
    other = store_run(tmp_path, "other")
    store_run(server.home, "1", steps=[], final_image=str(other / "final.jpg"))
    exported = server.http.get("/runs/1/export")
    assert "data:image/jpeg" not in exported.text
    assert exported.headers["content-disposition"] == 'attachment; filename="truehand-1.html"'


def test_events_tell_of_each_step_while_the_run_goes_on(server):
    with server.http.stream("GET", "/events") as response:
        events = events_of(response)
        assert next(data for name, data in events if name == "status")["status"] == "idle"
        run_id = server.http.post("/task", json={"task": "take a screenshot, wait 30 seconds"}).json()["id"]
        assert next(data for name, data in events if name == "run")["id"] == run_id

        step = next(data for name, data in events if name == "step")
        assert (step["run"], step["n"], step["tool"]) == (run_id, 1, "desktop_screenshot")
        assert server.http.get(f"/runs/{run_id}/images/{step['image']}").content.startswith(b"\xff\xd8")
        assert server.http.post(f"/runs/{run_id}/trash").status_code == 400

        server.http.post("/abort")
        assert next(data for name, data in events if name == "run")["status"] == "stopped"
    assert server.http.post(f"/runs/{run_id}/trash").is_success
    assert server.http.get(f"/runs/{run_id}").status_code == 404
