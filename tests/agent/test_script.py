"""Plain instructions, with no model."""

import json
from dataclasses import replace

import docx
import pytest

from benchmarks.work.documents.office import Letter
from tests.support import big_apps
from tests.support.waiting import until
from truehand import TruehandError, run


def test_a_form_is_filled_in(bench, gtk_form):
    report = run(
        'type "Ada" into Name, tick Send me news, tick Send me news, choose Green from Colour, then click Archive '
        'and wait for "Archive done"',
        desktop=bench.desktop,
    )
    assert report.status == "verified", report.message
    assert (gtk_form.text("Name"), gtk_form.events("toggled")) == ("Ada", [True])
    assert (gtk_form.events("chose"), gtk_form.events("pressed")) == (["Green"], ["Archive"])


def test_a_form_without_a_tree_is_filled_in(bench, tk_form):
    report = run(
        "fill Email with ada@example.org and click Install", desktop=bench.desktop, expect=["text_visible=Install done"]
    )
    assert report.status == "verified", report.message
    assert (tk_form.text("Email"), tk_form.events("pressed")) == ("ada@example.org", ["Install"])


@pytest.mark.parametrize("app", ["Mousepad", "FeatherPad"])
def test_text_is_replaced_and_saved(bench, tmp_path, app):
    path = tmp_path / "pets.txt"
    report = run(
        f'open {app}, type "a cat, a cat", replace "cat" with "dog" and save as "{path}"', desktop=bench.desktop
    )
    assert report.status == "verified", report.message
    assert path.read_text().strip() == "a dog, a dog"


@pytest.mark.parametrize("words", ["save the file", 'save it as "{}/copy.docx"'])
def test_saving_keeps_a_documents_format(bench, tmp_path, words):
    Letter(["The goods are weighed.", "They are sent."]).write(path := tmp_path / "terms.docx")
    big_apps.office(bench, path)
    until(lambda: "They are sent" in bench.call("read_screen").text, 60)
    report = run(f'type "Note: " and {words.format(tmp_path)}', desktop=bench.desktop)
    assert report.status == "verified", report.message
    saved = tmp_path / "copy.docx" if "copy" in words else path
    assert docx.Document(saved).paragraphs[0].text == "Note: The goods are weighed."


def test_a_name_that_the_chooser_completes_is_saved_as_it_was_given(bench, tmp_path):
    folder = tmp_path / "work"
    folder.mkdir()
    (folder / "notice.txt").write_text("3 May, if you may\n")
    bench.launch("mousepad", folder / "notice.txt", title="notice.txt")
    report = run(f'replace "May" with "June" and save it as "{folder}/note"', desktop=bench.desktop)
    assert report.status == "verified", report.message
    saved = {path.name: path.read_text() for path in folder.iterdir()}
    assert saved == {"notice.txt": "3 May, if you may\n", "note": "3 June, if you may\n"}


def test_a_file_is_saved_where_the_desktop_calls_no_window_a_dialog(bench, tmp_path, monkeypatch):
    listed, path = bench.platform.windows.list, tmp_path / "note.txt"
    bench.launch("mousepad")
    monkeypatch.setattr(
        bench.platform.windows,
        "list",
        lambda: [replace(w, kind="normal", modal=False, parent=None) if w.kind == "dialog" else w for w in listed()],
    )
    report = run(f'type "milk" and save it as "{path}"', desktop=bench.desktop)
    assert (report.status, path.read_text()) == ("verified", "milk"), report.message


def test_overwriting_a_file_needs_approval(bench, tmp_path):
    path = tmp_path / "precious.txt"
    path.write_text("years of work")
    report = run(f'open Mousepad, type "x" and save as "{path}"', desktop=bench.desktop)
    assert (report.status, path.read_text()) == ("needs_approval", "years of work")


def test_a_click_that_nothing_proves_is_not_verified(bench, gtk_form):
    assert run("click Apply", desktop=bench.desktop).status == "unverified"


def test_a_task_that_is_not_plain_is_passed_on_before_acting(bench, gtk_form):
    report = run("click Apply and then compose a sonnet", desktop=bench.desktop, pipeline="vision")
    assert (report.status, report.steps, gtk_form.events("pressed")) == ("failed", (), [])
    assert "API_KEY" in report.message


def test_a_dry_run_lists_the_steps_and_sends_nothing(bench, gtk_form):
    report = run('type "hunter22" into Password and click Apply', desktop=bench.desktop, dry_run=True)
    assert report.status == "dry_run"
    assert [(step.tool, step.executed) for step in report.steps] == [("smart_type", False), ("smart_click", False)]
    assert "hunter22" not in repr(report.steps)
    assert (gtk_form.events("key"), gtk_form.events("pressed")) == ([], [])


def test_limits_end_a_run(bench, gtk_form):
    report = run("press F7 five times", desktop=bench.desktop, max_steps=2)
    assert (report.status, "--max-steps" in report.message, len(gtk_form.events("key"))) == ("failed", True, 2)
    assert "--max-seconds" in run("wait 30 seconds", desktop=bench.desktop, max_seconds=0.5).message


def test_the_report_is_on_disk_with_its_pictures_and_no_password(bench, gtk_form, home):
    report = run('click Password and type "hunter22"', desktop=bench.desktop)
    folder = home / "runs" / report.id
    stored = json.loads((folder / "report.json").read_text())
    assert (stored["format"], stored["status"], stored["task"]) == (1, report.status, report.task)
    assert "hunter22" not in json.dumps([stored["steps"], stored["verdict"], stored["message"]])
    until(lambda: all((folder / step["image"]).exists() for step in stored["steps"]))


@pytest.mark.parametrize("task", [" ", "x" * 10_001], ids=["empty", "long"])
def test_a_task_out_of_bounds_is_refused(bench, task):
    with pytest.raises(TruehandError, match="task"):
        run(task, desktop=bench.desktop)
