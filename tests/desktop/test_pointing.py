import io
import subprocess

import numpy as np
import pytest
from PIL import Image

from tests.support.desktops import Bench
from tests.support.forms import Form
from tests.support.pages import Pages
from tests.support.waiting import until
from truehand import Desktop, TruehandError


def code_of(action, *args, **options):
    with pytest.raises(TruehandError) as refusal:
        action(*args, **options)
    return refusal.value.code


def centre_of_red(shot):
    pixels = np.asarray(Image.open(io.BytesIO(shot.data))).astype(int)
    rows, columns = np.nonzero((pixels[..., 0] > 200) & (pixels[..., 1] < 90))
    return (columns.mean() + 0.5, rows.mean() + 0.5) if rows.size else None


def dead_spot(form):
    box = form.window.box
    return box.x + box.width - 30, box.bottom - 20


def test_a_click_by_name_lands_and_tells_what_appeared(bench, form):
    outcome = bench.desktop.click("Apply")
    assert form.events("pressed") == ["Apply"]
    assert outcome.status == "changed"
    assert "Apply done" in [element.name for element in outcome.appeared]


def test_a_button_that_does_nothing_is_unchanged(bench, form):
    assert bench.desktop.click("Idle").status == "unchanged"


def test_a_check_box_is_read_back(bench, form):
    assert [bench.desktop.click("Send me news").status for _ in range(2)] == ["confirmed"] * 2
    assert form.events("toggled") == [True, False]


def test_a_menu_path_is_walked(bench, form):
    assert bench.desktop.click("Order > Archive").status == "changed"
    assert form.events("pressed") == ["Archive"]


def test_a_wrong_menu_path_leaves_no_menu_open(bench, form):
    assert code_of(bench.desktop.click, "Order > Explode", timeout=0) == "not_found"
    assert form.events("pressed") == []
    assert [window.kind for window in bench.session.sight.windows() if window.kind == "popup"] == []


def test_a_menu_toggle_is_confirmed(bench, gtk_form):
    assert bench.desktop.click("Order > Urgent").status == "confirmed"


def test_white_text_on_a_blue_button_and_shapes_on_a_canvas_are_targets(bench, tk_form):
    for target in ("Install", "red circle", "blue square"):
        bench.desktop.click(target)
    assert tk_form.events("pressed") == ["Install", "red circle", "blue square"]


def test_an_absent_ambiguous_or_disabled_target_sends_nothing(bench, tk_form):
    with pytest.raises(TruehandError, match=r'e\d+ button "Apply"') as absent:
        bench.desktop.click("Applesauce", timeout=0)
    with pytest.raises(TruehandError) as twins:
        bench.desktop.click("circle")
    assert (absent.value.code, twins.value.code) == ("not_found", "ambiguous")
    assert [c["name"] for c in twins.value.data["candidates"]] == ["red circle", "green circle"]
    assert code_of(bench.desktop.click, (1280, 10)) == "bad_arguments"
    assert tk_form.events("pointer") == []


def test_a_disabled_button_is_refused(bench, gtk_form):
    with pytest.raises(TruehandError, match="disabled"):
        bench.desktop.click("Later", timeout=0)


def test_a_target_that_is_scrolled_away_is_brought_into_view(bench, gtk_form):
    bench.desktop.click("Row 33")
    assert gtk_form.events("pressed") == ["Row 33"]


def test_buttons_counts_and_modifiers_arrive(bench, tk_form):
    bench.desktop.click(dead_spot(tk_form), button="right", count=2, modifiers=["Control", "shift"])
    presses = [event[1:] for event in tk_form.events("pointer") if event[0] == "ButtonPress"]
    assert presses == [[3, *dead_spot(tk_form), 0x5]] * 2


def test_a_dead_click_is_unchanged_while_a_caret_blinks_a_spinner_turns_and_a_clock_ticks(bench, tmp_path):
    for toolkit in ("gtk", "tk"):
        form = Form(bench, tmp_path, toolkit, title=toolkit, extras=["restless"])
        bench.desktop.click("Name")
        outcomes = [bench.desktop.click(dead_spot(form)) for _ in range(3)]
        assert [outcome.status for outcome in outcomes] == ["unchanged"] * 3, outcomes
        assert bench.desktop.click("Apply").status == "changed"
        bench.clear()


@pytest.mark.parametrize("order", [("insert",), ("move", 60, 70)])
def test_an_id_follows_its_control(bench, form, order):
    apply = bench.desktop.find("Apply")
    form.order(*order)
    until(lambda: bench.desktop.find("Apply").box != apply.box)
    bench.desktop.click(apply.id)
    assert form.events("pressed") == ["Apply"]


def test_an_id_read_from_pixels_holds_once_the_app_tells_of_its_controls(bench, form, monkeypatch):
    with monkeypatch.context() as silent:
        silent.setattr(bench.session.sight.trees, "read", lambda *_: bench.platform.accessibility.read([]))
        apply = bench.desktop.find("Apply")
    assert apply.source != "accessibility"
    bench.desktop.click(apply.id)
    assert form.events("pressed") == ["Apply"]


def test_an_id_is_stale_when_its_control_is_gone(bench, form):
    apply = bench.desktop.find("Apply")
    form.order("remove_apply")
    bench.desktop.wait_for("text_gone", "Apply")
    assert code_of(bench.desktop.click, apply.id) == "stale"
    assert code_of(bench.desktop.click, "e999999") == "not_found"
    assert form.events("pressed") == []


def test_an_id_is_covered_under_another_window(bench, form, tmp_path):
    apply = bench.desktop.find("Apply")
    cover = Form(bench, tmp_path, "tk", title="Cover", extras=["corner"])
    assert code_of(bench.desktop.click, apply.id) == "covered"
    assert "Apply" not in [element.name for element in bench.desktop.elements()]
    assert (form.events("pressed"), cover.events("pointer")) == ([], [])


def test_a_control_behind_a_modal_dialog_is_covered(bench, gtk_form):
    outcome = bench.desktop.click("Tidy")
    assert "Delete all orders?" in outcome.text
    assert code_of(bench.desktop.click, "Order") == "covered"


def test_a_drag_moves_a_slider(bench, gtk_form):
    x, y, width, height = next(e for e in bench.desktop.elements() if e.role == "slider").box
    outcome = bench.desktop.drag((x + 10, y + height - 15), (x + width - 2, y + height - 15))
    assert outcome.status == "changed"
    assert gtk_form.events("volume")[-1] == 100


def test_boxes_match_the_pixels_at_double_scale(bench, tmp_path):
    form = Form(bench, tmp_path, "gtk", env=["GDK_SCALE=2"])
    bench.desktop.click("Send me news")
    bench.desktop.type("Ada", into="Email")
    assert (form.events("toggled"), form.text("Email")) == ([True], "Ada")


@pytest.mark.parametrize("size", [(3000, 1900), (1024, 768), (1200, 2600)])
def test_a_small_target_in_the_far_corner_is_hit_at_its_place_in_the_image(size, tmp_path):
    with Desktop.virtual(size=size) as desktop:
        form = Form(Bench(desktop), tmp_path, "tk", extras=["corner"])
        until(lambda: (centre_of_red(desktop.screenshot()) or (0, 0))[0] > 700)
        shot = desktop.screenshot()
        assert shot.width <= 1280 and shot.width * shot.height <= 1_150_000
        desktop.click(centre_of_red(shot))
        assert form.events("pressed") == ["corner"]

        desktop.scroll("down", at=(100, 100))
        assert [event[:2] for event in form.events("pointer")].count(["ButtonPress", 5]) == 3


def test_positions_refer_to_the_monitor_last_shown(tmp_path):
    with Desktop.virtual(size=(3200, 1000)) as desktop:
        bench = Bench(desktop)
        form = Form(bench, tmp_path, "tk")
        form.order("move", 2000, 200)
        for name, geometry in (("*left", "1600/1x1000/1+0+0"), ("right", "1600/1x1000/1+1600+0")):
            output = "screen" if name == "*left" else "none"
            subprocess.run(["xrandr", "--setmonitor", name, geometry, output], env=bench.platform.environ, check=True)
        assert "Apply" not in [element.name for element in desktop.elements()]
        desktop.click(next(e for e in desktop.elements(monitor=1) if e.name == "Apply").center)
        assert form.events("pressed") == ["Apply"]
        assert code_of(desktop.screenshot, monitor=2) == "bad_arguments"


def test_a_dead_link_is_unchanged_though_the_browser_shows_its_address(bench):
    with Pages() as pages:
        page = '<a href="/away" onclick="window.clicks = 1; return false">Dead link</a>'
        bench.call("navigate_browser", url=pages.add(page))
        outcome = bench.desktop.click("Dead link")
        assert outcome.status == "unchanged", outcome.text
        assert bench.call("cdp_evaluate", bench.using(approve="allow"), javascript="window.clicks").data["value"] == 1
