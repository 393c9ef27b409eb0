"""The runs recorded in real applications, judged again."""

import pytest

from benchmarks.verifier import corpus, scorer
from benchmarks.verifier.tasks import TASKS


@pytest.fixture(scope="module")
def scored():
    return scorer.score(corpus.load())


def test_every_attempt_is_recorded(scored):
    written = {(task.name, attempt.name, attempt.meant_right) for task in TASKS for attempt in task.attempts}
    assert {(one.run.task, one.run.attempt, one.run.is_right) for one in scored} == written


def test_no_wrong_run_is_verified(scored):
    assert [scorer.line(one) for one in scored if one.is_verified and not one.run.is_right] == []


def test_no_right_run_is_failed(scored):
    assert [scorer.line(one) for one in scored if one.run.is_right and one.verdict.status == "failed"] == []


def test_right_runs_go_unverified_only_where_the_evidence_is_known_to_say_nothing(scored):
    missed = {one.run.task for one in scored if one.run.is_right and not one.is_verified}
    assert missed <= {"ask-cheapest", "click-sum", "confirm-name", "line-numbers", "window-seat", "wrap-lines"}
