import json

import pytest
from typer.testing import CliRunner

from tests.support.servers import truehand
from tests.support.stored_runs import store_run, store_run_of_markup
from truehand.cli.runs import app
from truehand.errors import TruehandError


def runs(*arguments, status=0):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def ids(*options):
    return [run["id"] for run in json.loads(runs("list", "--json", *options).stdout)]


def test_with_no_runs_the_list_is_an_empty_array_or_advice(home):
    assert ids() == []
    assert "truehand run" in runs("list").stderr


def test_list_gives_a_line_a_run(home):
    store_run(home, "1", task="two\nlines")
    (store_run(home, "2") / "report.json").write_text("{")
    damaged, whole = runs("list").stdout.splitlines()
    assert damaged.split()[:2] == ["2", "damaged"]
    assert whole.split()[:2] == ["1", "verified"] and whole.endswith("two lines")
    assert (ids("--limit", 1), ids("--search", "lines")) == (["2"], ["1"])


def test_show_gives_the_steps_and_the_six_signals(home):
    folder = store_run(home, "1")
    shown = runs("show", "last").stdout
    stored = json.loads((folder / "report.json").read_bytes())
    assert all(step["image"] in shown and step["tool"] in shown for step in stored["steps"])
    assert all(signal["name"] in shown for signal in stored["verdict"]["signals"])
    assert json.loads(runs("show", "1", "--json").stdout).items() >= {"id": "1", "task": stored["task"]}.items()


@pytest.mark.parametrize("command", [["list"], ["show", "1"]])
def test_markup_and_control_codes_stay_text_in_the_terminal(home, command):
    store_run_of_markup(home, "1")
    shown = runs(*command).stdout
    assert "</script></title><img" in shown
    assert "\x1b" not in shown and "\x07" not in shown


def test_runs_go_to_the_trash_come_back_and_are_erased_only_from_there(home):
    for run_id in "123":
        store_run(home, run_id)
    assert "not in the trash" in runs("delete", "1", status=2).stderr
    assert "no run 9" in runs("trash", "1", "9", "2", "3", status=1).stderr
    runs("restore", "last")
    runs("delete", "1")
    assert (ids(), ids("--trash")) == (["3"], ["2"])
    runs("delete", "--all")
    assert (ids(), ids("--trash")) == (["3"], [])


def test_prune_moves_old_runs_to_the_trash(home):
    store_run(home, "1", started="2001-01-01T00:00:00+00:00")
    store_run(home, "2", started="2999-01-01T00:00:00+00:00")
    runs("prune")
    assert (ids(), ids("--trash")) == (["2"], ["1"])


def test_export_writes_one_file_with_the_pictures_in_it(home, tmp_path, monkeypatch):
    store_run(home, "1")
    monkeypatch.chdir(tmp_path)
    assert runs("export", "1").stdout.strip() == "truehand-1.html"
    assert (tmp_path / "truehand-1.html").read_text().count("data:image/jpeg;base64,") == 4


def test_export_replaces_an_earlier_export_and_says_so_but_no_other_file(home, tmp_path):
    store_run(home, "1")
    path = tmp_path / "thesis.html"
    path.write_text("mine")
    with pytest.raises(TruehandError, match="--force"):
        runs("export", "1", "-o", path)
    assert path.read_text() == "mine"
    runs("export", "1", "-o", path, "--force")
    assert "Replaced" in runs("export", "1", "-o", path).stderr


def test_a_search_finds_the_beginnings_of_words(home):
    store_run(home, "1", task="请打开计算器")
    store_run(home, "2", status="unverified")
    assert ids("--search", "verified") == ids("--search", "计算") == ["1"]


def test_an_id_cannot_reach_outside(home):
    store_run(home, "1")
    refused = truehand("runs", "delete", "../../runs")
    assert (refused.returncode, "is not a run id" in refused.stderr) == (1, True)
    assert ids() == ["1"]
