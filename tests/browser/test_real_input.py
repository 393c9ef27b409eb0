"""The real pointer and keyboard on Chromium, at the places that the DOM reports."""

from contextlib import closing

import pytest

from tests.browser.conftest import Surfer
from tests.support.waiting import until
from truehand import Desktop

TARGETS = """<style>button { position: fixed; width: 6px; height: 6px; padding: 0; border: 0; background: red }</style>
<button aria-label=near style="left: 20px; top: 20px" onclick="tell('near')"></button>
<button aria-label=far style="right: 20px; bottom: 20px" onclick="tell('far')"></button>
<script>onresize = () => document.title = `Ratio ${devicePixelRatio.toFixed(2)}`</script>"""


def centres(surfer):
    boxes = {each["name"]: each["box"] for each in surfer.call("cdp_page_context").data["elements"]}
    return {name: (x + width / 2, y + height / 2) for name, (x, y, width, height) in boxes.items()}


def assert_targets_are_hit(surfer):
    surfer.told.clear()
    for x, y in centres(surfer).values():
        surfer.call("mouse_click", x=x, y=y)
    assert surfer.told == ["near", "far"]


def zoom(surfer, key, ratio):
    surfer.call("key_press", key=key)
    surfer.call("wait_for", kind="window_title", value=f"Ratio {ratio}")


def test_positions_hold_under_page_zoom_and_another_toolbar(surfer):
    surfer.open(TARGETS, host="localhost")
    zoom(surfer, "ctrl+=", "1.10")
    zoom(surfer, "ctrl+=", "1.25")
    surfer.call("key_press", key="ctrl+shift+b")
    assert_targets_are_hit(surfer)
    surfer.call("key_press", key="ctrl+shift+b")
    zoom(surfer, "ctrl+0", "1.00")


@pytest.mark.parametrize("tree", ["", "--disable-renderer-accessibility"])
def test_positions_hold_under_device_scale_with_or_without_a_tree(surfer, tree, tmp_path, monkeypatch):
    monkeypatch.setenv("TRUEHAND_BROWSER", surfer.wrapped_browser(tmp_path, f"--force-device-scale-factor=1.5 {tree}"))
    with closing(Desktop.virtual(size=(1600, 1000))) as desktop:
        scaled = Surfer(desktop, surfer.pages)
        scaled.open(TARGETS)
        zoom(scaled, "ctrl+=", "1.65")
        assert_targets_are_hit(scaled)


def test_a_file_is_uploaded_through_the_native_dialog_to_a_page_that_ignores_synthetic_events(surfer, tmp_path):
    file = tmp_path / "résumé 1.txt"
    file.write_text("Ten years of it")
    surfer.open("""<button onclick="event.isTrusted && chooser.click()">Attach</button> <p id=out></p>
        <input id=chooser type=file hidden><script>
        chooser.onchange = async (event) => {
          if (event.isTrusted) tell([chooser.files[0].name, await chooser.files[0].text()]);
        };</script>""")
    surfer.call("smart_click", target="Attach")
    surfer.call("wait_for", kind="window_title", value="Open File", timeout_ms=30_000)
    surfer.call("focus_window", title="Open File")
    surfer.call("key_press", key="ctrl+l")
    surfer.call("type_text", text=str(file))
    surfer.call("smart_click", target="Open")
    until(lambda: surfer.told == [["résumé 1.txt", "Ten years of it"]])


def test_a_drag_fires_the_pages_drop(surfer):
    surfer.open("""<style>div { position: fixed; top: 100px; width: 80px; height: 80px; background: #cde }</style>
        <div role=button draggable=true style="left: 100px" ondragstart="event.dataTransfer.setData('text', 'card')">
        Card</div><div role=button style="left: 400px" ondragover="event.preventDefault()"
        ondrop="event.preventDefault(); tell(event.dataTransfer.getData('text'))">Done</div>""")
    (start_x, start_y), (end_x, end_y) = centres(surfer).values()
    surfer.call("mouse_drag", startX=start_x, startY=start_y, endX=end_x, endY=end_y)
    until(lambda: surfer.told == ["card"])


def test_text_for_a_field_of_the_page_never_goes_to_the_address_bar(surfer):
    surfer.open("<input aria-label='Query' autofocus onchange='tell(value)'>")
    surfer.call("smart_click", target="Address and search bar")
    assert "Address and search bar" in surfer.call("get_focused_element").text
    surfer.call("smart_type", target="Query", text="owls\n")
    assert surfer.told == ["owls"]


def test_a_read_only_field_can_be_clicked_and_a_disabled_one_cannot(surfer):
    surfer.open("<input aria-label='Day' readonly onclick='tell(1)'><input aria-label='Hour' disabled>")
    surfer.call("smart_click", target="Day")
    assert "disabled" in surfer.refused("failed", "smart_click", target="Hour", timeout=0)
    assert surfer.told == [1]
