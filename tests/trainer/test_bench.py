import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.support.model_server import ModelServer
from tests.support.waiting import until
from truehand.models import find_chat
from truehand.trainer import bench as trainer_bench
from truehand.trainer import players, stage
from truehand.trainer.bench import MODES, Shot, Tally, play, shares
from truehand.trainer.players import Move
from truehand.trainer.plot import scatter
from truehand.trainer.state import Click


def played(bench, row, targets, name_cell=players.right_cell):
    return list(play(bench.platform, bench.session.settings, row, targets=targets, seed=3, name_cell=name_cell))


def shot(result, dx=None, dy=None):
    return Shot("blind", 0, Click(mode="dots", instruction="", result=result, dx=dx, dy=dy, ms=1), Move())


def test_given_positions_are_hit_in_every_mode_at_a_fractional_zoom_and_scale(bench, monkeypatch):
    monkeypatch.setattr(trainer_bench, "SETUPS", [stage.Setup((1, 1), 0.9, 1.25, "light")])
    shots = played(bench, "calibration", 5)
    assert [(shot.click.mode, shot.click.result) for shot in shots] == [(mode, "hit") for mode in MODES]
    assert Tally.of(shots).worst_error < 1


def test_the_blind_player_hits_without_accessibility(bench, monkeypatch):
    asked = []
    monkeypatch.setattr(bench.platform.accessibility, "_read_by", lambda _, windows: asked.append(windows))
    assert Tally.of(played(bench, "blind", 5)).hits == 5
    assert not asked


def test_the_right_cells_lead_to_the_centre_in_three_questions(bench):
    tally = Tally.of(played(bench, "grid", 5))
    assert tally.hits == 5
    assert tally.mean_error < 2
    assert tally.most_questions <= 3


def test_a_model_is_asked_with_each_picture_and_its_mistakes_count(bench):
    with ModelServer(*[{"cell": "A1"}] * 3, {"cell": "nowhere"}) as server:
        chat = find_chat(bench.using(base_url=server.url, model="scripted").settings, vision=True)
        shots = played(bench, "grid", 2, players.asking(chat))
    assert [(shot.click.result, shot.move.questions) for shot in shots] == [("skipped", 3), ("skipped", 1)]
    assert len({image for request in server.requests for image in request.images}) == 4
    assert shots[0].click.instruction in server.requests[0].text


def test_the_page_tells_a_miss_and_a_seed_gives_the_same_round_again(bench):
    with stage.opened(bench.session, stage.SETUPS[0], seed=5, rounds=1, mode="chaos") as shown:
        first, centre = shown.state, shown.wanted_point()
        assert len(first.targets) > 35
        assert len({(target.kind, target.label) for target in first.targets}) == len(first.targets)

        bench.call("mouse_click", x=centre.x + 60, y=centre.y - 20)
        until(lambda: shown.state.status == "finished")
        (click,) = shown.state.clicks
        assert (click.result, shown.state.scores.misses) == ("miss", 1)
        assert (click.dx, click.dy) == pytest.approx((60, -20), abs=1)

        bench.call("key_press", key="f5")
        until(lambda: shown.state.status == "playing")
        assert shown.state.targets == first.targets


@given(st.integers(1, 5000))
def test_targets_are_shared_out_whole(targets):
    assert sum(shares(targets)) == targets
    assert 0 < min(shares(targets)) <= max(shares(targets)) <= 1000
    assert sum(share % len(MODES) > 0 for share in shares(targets)) <= 1


def test_misses_and_skips_count_against_the_rate_and_stay_out_of_the_error():
    tally = Tally.of([shot("hit", 3, 4), shot("hit", 0, 1), shot("miss", 200, 0), shot("skipped")])
    assert (tally.targets, tally.hits, tally.misses, tally.skipped) == (4, 2, 1, 1)
    assert (tally.mean_error, tally.worst_error) == (3, 5)


def test_the_plot_puts_a_click_on_the_side_where_it_landed():
    def mark_x(dx):
        image = Image.open(io.BytesIO(scatter({"Row": [shot("hit", dx, 0), shot("skipped")]})))
        row = [image.getpixel((x, image.height // 2)) for x in range(image.width)]
        return min(range(image.width), key=lambda x: row[x][0] - row[x][2]) - image.width / 2

    assert mark_x(-2) == pytest.approx(-mark_x(2), abs=6)
    assert mark_x(2) > 50
