"""Runs in real applications that look right and are not, or look wrong and are not. No model judges them."""

import pytest

from benchmarks.verifier.situations.by_code import SITUATIONS
from benchmarks.verifier.situations.playing import play_one
from tests.support.desktops import Bench
from truehand.verifier.judge import Case


@pytest.fixture(scope="module")
def lasting_bench(shared_desktop):
    """Its browser lasts from one page to the next."""
    bench = Bench(shared_desktop)
    yield bench
    bench.clear()


@pytest.mark.parametrize("situation", SITUATIONS, ids=lambda situation: situation.name)
def test_only_a_right_run_is_verified(situation, lasting_bench, tmp_path, capsys):
    if situation.start:
        lasting_bench.clear()
    verdict = Case(play_one(situation, lasting_bench, tmp_path)).verdict()
    assert "STEP FAILED" not in capsys.readouterr().out
    assert (verdict.status == "verified") == situation.is_right, verdict.reason
