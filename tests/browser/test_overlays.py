"""The real pointer on elements that a page lays other things over."""

from contextlib import closing

import pytest

from tests.browser.conftest import Surfer
from truehand import Desktop

UNDER = """<button style="position: absolute; left: 300px; top: 100px; width: 120px; height: 60px"
    onclick="tell('under')">Under</button>"""
BANNER = """<div style="position: fixed; z-index: 1; inset: 0 0 auto; height: 200px; background: #eee"
    onclick="tell('banner')" role=region aria-label=Cookies></div>"""
COVERED = {
    "after it": (UNDER + BANNER, "Cookies"),
    "before it": (BANNER + UNDER, "Cookies"),
    "backdrop": (UNDER + '<div style="position: fixed; inset: 0; background: #0008"></div>', "an overlay"),
    "over its frame": (
        f"<iframe width=600 height=300 srcdoc='{UNDER.replace(chr(39), '&apos;')}'></iframe>{BANNER}",
        "Cookies",
    ),
}
REACHED = {
    "a corner is clear": UNDER + BANNER.replace("200px", "140px"),
    "clicks pass through": UNDER + '<div style="position: fixed; inset: 0; pointer-events: none">Toast</div>',
    "its label": """<input id=box type=checkbox onchange="tell('under')">
        <label for=box style="position: absolute; left: 0; padding: 0 0 60px 250px">Under</label>""",
}


@pytest.mark.parametrize(("page", "cover"), COVERED.values(), ids=COVERED)
def test_an_element_under_an_overlay_is_not_clicked(surfer, page, cover):
    surfer.open(page)
    surfer.call("wait_for", kind="text_visible", value="Under")
    assert cover in surfer.refused("covered", "smart_click", target="Under")
    assert surfer.told == []


@pytest.mark.parametrize("page", REACHED.values(), ids=REACHED)
def test_an_element_that_a_click_can_reach_is_clicked(surfer, page):
    surfer.open(page)
    surfer.call("smart_click", target="Under")
    assert surfer.told == ["under"]


@pytest.mark.parametrize(
    "place", ["280px; top: 80px; width: 200px; height: 100px", "300px; top: 100px; width: 120px; height: 60px"]
)
def test_a_delete_button_over_a_harmless_one_is_held_back(surfer, place):
    surfer.open(f"""{UNDER}<button style="position: absolute; left: {place}" onclick="tell('gone')">Delete</button>""")
    x, y = surfer.desktop.find("Under", timeout=10).center
    surfer.refused("denied", "mouse_click", x=x, y=y)
    assert surfer.told == []


def test_an_overlay_is_found_under_device_scale(surfer, tmp_path, monkeypatch):
    monkeypatch.setenv("TRUEHAND_BROWSER", surfer.wrapped_browser(tmp_path, "--force-device-scale-factor=1.5"))
    with closing(Desktop.virtual(size=(1600, 1000))) as desktop:
        scaled = Surfer(desktop, surfer.pages)
        scaled.open(REACHED["a corner is clear"])
        scaled.call("smart_click", target="Under")
    assert surfer.told == ["under"]


def test_a_button_behind_its_panes_scroll_bar_is_scrolled_to(surfer):
    surfer.open("""<div style="width: 300px; height: 200px; overflow: scroll; position: relative">
        <div style="width: 900px; height: 900px"></div>
        <button style="position: absolute; top: 187px; left: 10px" onclick="tell('below')">Below</button>
        <button style="position: absolute; top: 60px; left: 287px" onclick="tell('beside')">Beside</button></div>""")
    for name in ("Beside", "Below"):
        surfer.call("smart_click", target=name)
    assert surfer.told == ["beside", "below"]
