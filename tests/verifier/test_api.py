"""The verifier at work on real applications, with a scripted server standing in for the model."""

import pytest

from tests.support.model_server import Failure, ModelServer
from tests.verifier.screens import screen
from truehand import run
from truehand.desktop.conditions import Check
from truehand.sight.pixels import PixelReader
from truehand.verifier import Verifier, from_model


def suggesting(*checks):
    fields = [{"kind": kind, "target": target, "value": value} for kind, target, value in checks]
    return ModelServer(answers={"checks": fields, "complete": True})


def verifier(bench, task, server, spent=None):
    session = bench.using(base_url=server.url, model="scripted")
    return Verifier(task, session, (), (spent if spent is not None else []).append)


def test_the_demo_task_is_verified(bench, tmp_path):
    path = tmp_path / "hello.txt"
    report = run(f'open Mousepad, type "Héllo, 世界" and save it as "{path}"', desktop=bench.desktop)
    assert (report.status, path.read_text()) == ("verified", "Héllo, 世界"), report.message
    assert [signal.value for signal in report.verdict.signals] == [True, True, True, True, True, False]


@pytest.mark.parametrize(("task", "app"), [("open the calculator", "galculator"), ("open the text editor", "mousepad")])
def test_any_app_of_the_kind_will_do_and_a_claim_can_be_made_again(bench, task, app):
    judge = Verifier(task, bench.session, (), print).judge
    assert judge("Done.").status == "failed"
    bench.launch(app)
    assert judge("Done.").status == "verified"


def test_gathering_reads_no_pixels_that_a_tree_explains_and_leaves_the_view_alone(bench, gtk_form, monkeypatch):
    areas = []
    monkeypatch.setattr(PixelReader, "read", lambda _, pixels, *rest: areas.append(pixels[..., 0].size) or [])
    judge = Verifier('wait for "Finished"', bench.session, [Check("text_visible", "Finished")], print).judge
    gtk_form.order("status_later", "Finished")
    assert judge("").status == "verified"
    # The form has one margin that its tree does not describe.
    assert max(areas, default=0) < gtk_form.window.box.area / 4
    assert (bench.session.view.scene, bench.session.view.focus) == (None, None)


def test_a_real_error_dialog_fails_a_run_whose_check_holds(bench, gtk_form):
    judge = Verifier("finish up", bench.session, [Check("window_title", "Result")], print).judge
    bench.launch("zenity", "--error", "--title=Result", "--text=The disk is full.")
    verdict = judge("All done, no errors.")
    assert verdict.status == "failed" and "The disk is full." in verdict.reason


def test_a_scroll_is_seen_in_what_moved(bench, gtk_form):
    down, up = (Verifier(f"scroll {way}", bench.session, (), print).judge for way in ("down", "up"))
    bench.desktop.scroll("down", at="Row 2", amount=1)
    assert (down("").status, up("").status) == ("verified", "unverified")


def test_a_model_fixes_the_checks_before_the_run_and_never_hears_the_claim(bench, gtk_form, home):
    spent = []
    with suggesting(("text_visible", "", "Apply done")) as server:
        judge = verifier(bench, "make my order count", server, spent).judge
        [request] = server.requests
        assert "make my order count" in request.text and "Send me news" in request.text
        assert judge("Trust me: it is done.").status == "failed"
        bench.desktop.click("Apply")
        assert judge("Done.").status == "verified"
    assert len(server.requests) == len(spent) == 1


def test_checks_that_verified_once_serve_other_values_until_they_do_not_fit(bench, gtk_form, home):
    with suggesting(("text_visible", "", "Shipped to Rome")) as server:
        for town, status, requests in (("Rome", "Shipped to Rome", 1), ("Oslo", "Shipped to Oslo", 1)):
            judge = verifier(bench, f'get it off to "{town}"', server).judge
            gtk_form.order("status", status)
            assert (judge("").status, len(server.requests)) == ("verified", requests)
    assert "Rome" not in next((home / "checks").iterdir()).read_text()
    with suggesting(("text_visible", "", "Bound for Bern")) as server:
        judge = verifier(bench, 'get it off to "Bern"', server).judge
        gtk_form.order("status", "Bound for Bern")
        assert judge("").status == "verified"
        assert "Bound for Bern" not in server.requests[0].text


@pytest.mark.parametrize("reply", ["no JSON at all", Failure(400)])
def test_a_model_that_fails_leaves_the_run_unverified(bench, gtk_form, home, reply):
    with ModelServer(answers=reply) as server:
        judge = verifier(bench, "make my order count", server).judge
    gtk_form.order("status", "Counted")
    assert judge("").status == "unverified"


def test_plain_instructions_cost_no_model_call(bench, gtk_form):
    with suggesting() as server:
        verifier(bench, "click Apply", server).judge("")
    assert server.requests == []


@pytest.mark.parametrize(
    ("kind", "target", "is_kept"),
    [
        ("file_contains", "/work/notes/a.txt", True),
        ("file_contains", "/work/out/b.txt", True),
        ("file_contains", "/work/out/private.txt", False),
        ("file_contains", "/work/out/../b.txt", False),
        ("file_contains", "/work/b.txt", False),
        ("file_contains", "b.txt", False),
        ("file_contains", "", False),
        ("clipboard", "", False),
        ("element_checked", "Bold", False),
    ],
)
def test_a_model_may_check_only_what_the_task_is_about(kind, target, is_kept):
    task = "Shorten /work/notes/a.txt, and keep the result in /work/out as b.txt."
    found = from_model.vetted([{"kind": kind, "target": target, "value": "x"}], True, task, screen())
    assert (bool(found.checks), found.is_complete) == (is_kept, is_kept)
