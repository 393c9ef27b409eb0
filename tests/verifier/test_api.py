"""The verifier at work on real applications, with a scripted server standing in for the model."""

from contextlib import closing

import pytest

from tests.support.judge import judging
from tests.support.model_server import Failure, ModelServer, call
from tests.support.pages import Pages
from tests.support.waiting import until
from truehand import run
from truehand.agent.loop import Options, Run
from truehand.desktop.conditions import Check
from truehand.runs import store
from truehand.sight.pixels import PixelReader
from truehand.verifier import Verifier, storage
from truehand.verifier.gathering.collector import EvidenceCollector
from truehand.verifier.judge import Case

TASK = "make my order count"
APPLY, DONE = call("smart_click", target="Apply"), call("done", summary="Trust me: it is done.")


def by_model(bench, server, task=TASK, **options):
    return run(task, desktop=bench.desktop, base_url=server.url, model="scripted", **options)


def verifying(task, session, expect, spend):
    """Its listener goes with its own client."""
    return Verifier(task, session.with_client(listeners=[]), expect, spend)


def test_the_demo_task_is_verified(bench, tmp_path):
    path = tmp_path / "hello.txt"
    report = run(f'open Mousepad, type "Héllo, 世界" and save it as "{path}"', desktop=bench.desktop)
    assert (report.status, path.read_text()) == ("verified", "Héllo, 世界"), report.message
    assert [signal.value for signal in report.verdict.signals] == [True, True, True, True, True, False]


@pytest.mark.parametrize(("task", "app"), [("open the calculator", "galculator"), ("open the text editor", "mousepad")])
def test_any_app_of_the_kind_will_do_and_a_claim_can_be_made_again(bench, task, app):
    judge = verifying(task, bench.session, (), print).judge
    assert judge("Done.").status == "failed"
    bench.launch(app)
    assert judge("Done.").status == "verified"


def test_gathering_reads_no_pixels_that_a_tree_explains_and_leaves_the_view_alone(bench, gtk_form, monkeypatch):
    areas = []
    monkeypatch.setattr(PixelReader, "read", lambda _, pixels, *rest: areas.append(pixels[..., 0].size) or [])
    judge = verifying('wait for "Finished"', bench.session, [Check("text_visible", "Finished")], print).judge
    gtk_form.order("status_later", "Finished")
    assert judge("").status == "verified"
    # The form has one margin that its tree does not describe.
    assert max(areas, default=0) < gtk_form.window.box.area / 4
    assert (bench.session.view.scene, bench.session.view.focus) == (None, None)


def test_a_real_error_dialog_fails_a_run_whose_check_holds(bench, gtk_form):
    judge = verifying("finish up", bench.session, [Check("window_title", "Result")], print).judge
    bench.launch("zenity", "--error", "--title=Result", "--text=The disk is full.")
    verdict = judge("All done, no errors.")
    assert verdict.status == "failed" and "The disk is full." in verdict.reason


def test_a_dialog_that_is_about_to_close_fails_no_run(bench, gtk_form, monkeypatch):
    judge = verifying("finish up", bench.session, [Check("text_visible", "Apply done")], print).judge
    bench.desktop.click("Apply")
    dialog, collect = bench.launch("zenity", "--entry", "--modal"), EvidenceCollector.collect

    def collect_then_close(collector, **options):
        evidence = collect(collector, **options)
        monkeypatch.undo()
        bench.platform.windows.close(dialog)
        until(lambda: len(bench.windows()) == 1)
        return evidence

    monkeypatch.setattr(EvidenceCollector, "collect", collect_then_close)
    assert judge("Done.").status == "verified"


def test_red_words_are_noted_and_a_red_underline_is_not(bench):
    with Pages() as pages:
        style = "<style>p { font-size: 11px } u { text-decoration: underline wavy red }</style>"
        news = "<p style=color:red>no more room</p><p><u>Wexcombe</u></p>"
        bench.call("navigate_browser", url=pages.add(f"{style}<button onclick=\"outerHTML = '{news}'\">Go</button>"))
        with closing(EvidenceCollector("book it", bench.session.with_client(listeners=[]), ())) as collector:
            bench.desktop.click("Go")
            evidence = until(lambda: (now := collector.collect()).red and now)
    texts = {node.name: node.id in evidence.red for node in evidence.after.scene.nodes}
    assert (texts["no more room"], texts["Wexcombe"]) == (True, False)


def test_a_scroll_is_seen_in_what_moved(bench, gtk_form):
    down, up = (verifying(f"scroll {way}", bench.session, (), print).judge for way in ("down", "up"))
    bench.desktop.scroll("down", at="Row 2", amount=1)
    assert (down("").status, up("").status) == ("verified", "unverified")


def test_a_model_fixes_the_criteria_first_and_judges_cited_evidence_without_the_claim(bench, gtk_form, home):
    with ModelServer(APPLY, DONE, answers=judging("Apply done")) as server:
        report = Run(TASK, bench.using(keep_evidence=True, base_url=server.url, model="scripted"), Options()).execute()
    verdict, (first, *_, last) = report.verdict, server.requests
    assert (report.status, verdict.basis, gtk_form.events("pressed")) == ("verified", "model", ["Apply"])
    assert TASK in first.text and "Send me news" in first.text and first not in server.turns
    assert last.images and "Trust me" not in last.text
    assert all(one.met and one.citations[0].quote == "Apply done" for one in verdict.criteria)
    assert verdict.tokens["input"] and store.load(report.id).verdict == verdict
    assert Case(storage.load(store.folder_of(report.id))).verdict().criteria == verdict.criteria


def test_missing_evidence_is_named_and_may_be_shown_once(bench, gtk_form, home):
    with ModelServer(call("smart_click", target="Archive"), DONE, APPLY, DONE, answers=judging("Apply done")) as server:
        assert by_model(bench, server).status == "verified"
    told = server.turns[2].latest
    assert "The outcome is there" in told and "do not do the work again" in told and "--expect" not in told
    # A chance that is not taken leaves the verdict as it was.
    steps = call("smart_click", target="Archive"), DONE, call("give_up", reason="I cannot show it.")
    with ModelServer(*steps, answers=judging("Shipped")) as server:
        assert by_model(bench, server, "get it shipped").status == "unverified"


def test_a_model_may_object_to_a_models_run_whose_checks_hold(bench, gtk_form, home):
    steps = APPLY, DONE, call("give_up", reason="It is as it is.")
    with ModelServer(*steps, answers=judging("Apply done", met="no")) as server:
        report = by_model(bench, server, expect=["text_visible=Apply done"])
    assert (report.status, report.verdict.basis) == ("unverified", "model")
    assert "a model objects" in server.turns[2].latest and len(server.requests) == len(server.turns) + 1


def test_an_answer_is_judged_though_the_checks_hold(bench, gtk_form, home):
    steps = APPLY, call("done", summary="It is number 4417.")
    with ModelServer(*steps, answers=judging("Apply done", wants_answer=True)) as server:
        by_model(bench, server, "Get my order in. I need its number.", expect=["text_visible=Apply done"])
    assert "number 4417" in server.requests[-1].text


@pytest.mark.parametrize("reply", ["no JSON at all", Failure(400)])
def test_a_model_that_fails_leaves_the_run_unverified_and_says_so(bench, gtk_form, home, reply):
    with ModelServer(APPLY, DONE, answers=reply) as server:
        report = by_model(bench, server)
    assert report.status == "unverified" and "No model judged it" in report.message


def test_a_model_reviews_what_plain_instructions_sent_to_a_page(bench, home):
    with Pages() as pages, ModelServer(answers=judging("Saved as a draft", met="no")) as server:
        script = "tell(t.value); note.textContent = 'Saved as a draft'"
        url = pages.add(f'<label>Title <input id=t></label><button onclick="{script}">Keep</button><p id=note>')
        bench.call("navigate_browser", url=url)
        report = by_model(bench, server, 'type "Spring" into Title, click Keep, wait for "Saved"')
    assert report.status == "unverified", report.message
    assert (report.verdict.basis, len(server.requests)) == ("model", 1)
    assert "--expect" not in report.message


def test_a_model_reviews_where_a_plain_click_has_led(bench, home):
    with Pages() as pages, ModelServer(answers=judging("Confirm", met="no")) as server:
        last = pages.add("<h2>Cancellation</h2><button>Confirm</button>")
        bench.call("navigate_browser", url=pages.add(f"<a href={last}>Cancel booking</a>"))
        report = by_model(bench, server, 'click "Cancel booking", wait for "Cancellation"')
    assert (report.status, report.verdict.basis) == ("unverified", "model"), report.message


def test_a_model_reviews_what_shows_under_the_address_of_a_page(bench, home):
    with Pages() as pages, ModelServer(answers=judging("You need access", met="no")) as server:
        report = by_model(bench, server, f"go to {pages.add('<h1>You need access</h1>', path='/budget')}")
    assert (report.status, report.verdict.basis) == ("unverified", "model"), report.message


def test_a_model_reviews_an_edit_to_a_text_that_was_there_and_not_a_new_one(bench, home, tmp_path):
    with ModelServer(answers=judging("milk")) as server:
        task = f'open Mousepad, type "milk" and save it as "{tmp_path / "list.txt"}"'
        assert (by_model(bench, server, task).status, server.requests) == ("verified", [])
        assert (by_model(bench, server, 'type ", eggs"').status, len(server.requests)) == ("verified", 1)


@pytest.mark.parametrize(("name", "status"), [("old rota.txt", "unverified"), ("rota.txt", "verified")])
def test_a_model_reviews_a_window_that_was_found_by_a_part_of_its_name(bench, home, tmp_path, name, status):
    (tmp_path / name).touch()
    bench.launch("mousepad", tmp_path / name, title=name)
    bench.launch("galculator")
    with ModelServer(answers=judging("rota.txt", met="unclear")) as server:
        assert by_model(bench, server, "switch to rota").status == status


def test_plain_instructions_and_verify_checks_cost_no_judge(bench, gtk_form, home):
    with ModelServer(APPLY, DONE, answers=judging("Apply done")) as server:
        assert by_model(bench, server, "click Archive").status == "unverified"
        assert server.requests == []
        report = by_model(bench, server, verify="checks")
    assert (report.status, report.verdict.basis, server.requests) == ("unverified", "checks", server.turns)


@pytest.mark.parametrize(("later", "status"), [("Error: the mail could not be sent", "unverified"), ("", "verified")])
def test_an_error_that_comes_while_the_judge_rules_counts_and_a_toast_that_goes_does_not(bench, home, later, status):
    def slow_judge(request):
        pages.add(later, path="/news")
        until(lambda: "shown" in pages.told)
        until(lambda: all(node.name != "Sent" for node in bench.session.sight.look().nodes))
        return judging("Sent")(request)

    page = """<button onclick="note.textContent = 'Sent'">Go</button><p id=note></p><script>
    async function poll() {
      const news = (await (await fetch("/news")).text()).split("script>").pop().trim();
      if (news === "none") return setTimeout(poll, 300);
      note.textContent = news; tell("shown") }
    poll()</script>"""
    with Pages() as pages, ModelServer(answers=slow_judge) as server:
        pages.add("none", path="/news")
        bench.call("navigate_browser", url=pages.add(page))
        report = by_model(bench, server, 'click Go, wait for "Sent"')
    assert report.status == status, report.message
    assert later in report.message and len(server.requests) == 1
