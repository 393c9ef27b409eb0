"""A run's clock stands still while it waits for a person."""

import time
from contextlib import closing, contextmanager
from dataclasses import replace

import pytest

from tests.support.model_server import ModelServer, call
from tests.support.waiting import until
from truehand.agent.loop import Options, Run
from truehand.agent.runner import Runner


@pytest.fixture
def runner(home):
    with closing(Runner()) as runner:
        yield runner


def clock_runs(run):
    """Whether it loses about as much time as passes."""
    began, before = time.monotonic(), run._session.remaining
    until(lambda: time.monotonic() > began + 0.2)
    return before - run._session.remaining > 0.1


def test_plain_instructions_wait_out_a_takeover_and_then_go_on(bench, gtk_form, runner):
    takeover = bench.session.machine.takeover
    runner.submit('wait for "Go on", click Apply', replace(bench.session), Options())
    assert clock_runs(runner.latest)
    with bench.session.holding_input():
        takeover.begin()
    try:
        gtk_form.order("status", "Go on")
        assert not clock_runs(runner.latest)
        assert gtk_form.events("pressed") == []
    finally:
        takeover.end()
        bench.session.view.takeovers = None
    until(lambda: runner.current is None, 60)
    assert "take_over" in [step.tool for step in runner.latest.report.steps]
    assert gtk_form.events("pressed") == ["Apply"]


def test_the_wait_for_an_answer_to_a_step_does_not_count(bench, gtk_form, runner):
    questions = []

    @contextmanager
    def approver(question):
        questions.append(question)
        yield

    runner.submit("click Apply", bench.session.with_client(approvers=(approver,)), Options(step=True))
    (question,) = until(lambda: questions)
    assert not clock_runs(runner.latest)
    question.settle(True)
    until(lambda: runner.current is None, 60)
    assert gtk_form.events("pressed") == ["Apply"]


def test_with_no_dashboard_a_model_is_not_offered_a_person_and_cannot_wait_for_one(bench, home):
    with ModelServer(call("ask_person", reason="Please sign in."), answers="{}") as model:
        report = Run("Get me into my account", bench.using(base_url=model.url, model="scripted"), Options()).execute()
    assert (report.status, report.message.endswith("Please sign in.")) == ("needs_approval", True)
    assert "ask_person" not in str(model.requests[-1].body["tools"])
