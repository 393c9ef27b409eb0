"""Each tool that the tests of pointing, writing and the browser do not already drive."""

import io
import json
import subprocess
import threading

import numpy as np
from PIL import Image

from tests.support.desktops import Bench
from tests.support.forms import Form
from tests.support.pages import Pages
from tests.support.probes import SYSTEM_PYTHON
from tests.support.waiting import until
from truehand import Desktop

NOISE = """
import os, tkinter as tk
root = tk.Tk(); root.title("Noise"); root.attributes("-fullscreen", True)
image = tk.PhotoImage(data=b"P6 3840 2160 255 " + os.urandom(3840 * 2160 * 3))
tk.Label(root, image=image, border=0).pack(); root.mainloop()
"""


def picture(result):
    return np.asarray(Image.open(io.BytesIO(result.image.data))).astype(int)


def test_screenshots_marks_and_zoom_show_the_same_place(bench, tk_form):
    x, y, width, height = bench.desktop.find("red circle").box
    plain, marked = (picture(bench.call("desktop_screenshot", marks=marks)) for marks in (False, True))
    assert plain.shape == (800, 1280, 3) and np.abs(marked - plain).max() > 100
    zoom = picture(bench.call("desktop_screenshot_region", x=x, y=y, width=width, height=height))
    assert zoom.shape[:2] == (height, width)
    assert np.abs(zoom[int(height / 2), int(width / 2)] - (255, 0, 0)).max() < 20


def test_noise_at_4k_is_an_image_under_a_megabyte():
    with Desktop.virtual(size=(3840, 2160)) as desktop:
        bench = Bench(desktop)
        bench.launch(SYSTEM_PYTHON, "-c", NOISE, title="Noise")
        until(lambda: picture(bench.call("desktop_screenshot")).mean() > 100)
        for tool, args in (
            ("desktop_screenshot", {}),
            ("desktop_screenshot_region", {"x": 0, "y": 0, "width": 426, "height": 299}),
        ):
            assert len(bench.call(tool, **args).to_json(tool)["image"]["data"]) < 1_000_000
        size = json.loads(bench.call("get_screen_size").text)
        assert (size["physicalWidth"], size["imageWidth"], size["imageHeight"], size["mouseScaleFactor"]) == (
            3840,
            1280,
            720,
            3,
        )


def test_read_screen_lists_elements_then_only_changes(bench, form):
    first = bench.call("read_screen")
    assert {("button", "Apply"), ("textbox", "Email")} <= {(e["role"], e["name"]) for e in first.data["elements"]}
    assert first.text.startswith('window "Order form"') and "untrusted" in first.text
    assert bench.call("read_screen", changes=True).text == "Nothing has changed."
    form.order("status", 'Shipped "today"')
    bench.desktop.wait_for("text_visible", "Shipped")
    changes = bench.call("read_screen", changes=True).text
    assert "Shipped" in changes and "Apply" not in changes


def test_text_is_read_by_ocr_and_by_scope(bench, gtk_form):
    bench.desktop.type("Ada Lovelace", into="Name")
    ocr = json.loads(bench.call("ocr_read_screen").text)
    apply = next(element for element in ocr["elements"] if element["text"] == "Apply")
    assert "Send me news" in ocr["fullText"] and ocr["coordinateSystem"] == "image"
    bench.call("mouse_click", x=apply["x"] + apply["width"] / 2, y=apply["y"] + apply["height"] / 2)
    assert gtk_form.events("pressed") == ["Apply"]
    bench.desktop.click("Name")
    assert bench.call("smart_read", scope="focused").data["text"] == "Ada Lovelace"
    assert bench.call("smart_read", target="Colour").data["text"] == "Red"
    assert "Name: Ada Lovelace" in bench.call("smart_read", processId=gtk_form.window.pid).text


def test_the_mouse_tools_reach_the_app(bench, tk_form):
    x, y = tk_form.window.box.right - 30, tk_form.window.box.bottom - 20
    assert bench.call("mouse_hover", x=x, y=y).data["outcome"] == "confirmed"
    bench.call("mouse_double_click", x=x, y=y)
    bench.call("mouse_right_click", x=x, y=y)
    bench.call("mouse_scroll", x=x, y=y, direction="up", amount="2")
    bench.call("mouse_drag", startX=x, startY=y, endX=x - 200, endY=y - 5)
    events = tk_form.events("pointer")
    assert [event[1] for event in events if event[0] == "ButtonPress"] == [1, 1, 3, 4, 4, 1]
    assert events[-1][:4] == ["ButtonRelease", 1, x - 200, y - 5]


def test_scrolling_tells_what_came_into_view_and_when_it_ends(bench, gtk_form):
    x, y = bench.desktop.find("Row 2").center
    assert 'button "Row 40"' in bench.call("mouse_scroll", x=x, y=y, direction="down", amount=60).text
    assert bench.call("mouse_scroll", x=x, y=y, direction="left").data["outcome"] == "unchanged"


def test_windows_are_listed_focused_and_minimized(bench, gtk_form, tmp_path):
    other = Form(bench, tmp_path, "tk", title="Second form")
    assert [window["title"] for window in bench.call("get_windows").data["windows"]] == ["Second form", "Order form"]
    assert bench.attempt("focus_window", title="form").code == "ambiguous"
    assert bench.attempt("focus_window", title="nowhere").code == "not_found"
    assert bench.call("minimize_window", processId=gtk_form.window.pid).data["outcome"] == "confirmed"
    assert bench.call("focus_window", title="order").data["outcome"] == "confirmed"
    active = json.loads(bench.call("get_active_window").text)
    assert (active["title"], active["processId"]) == ("Order form", gtk_form.window.pid)
    bench.call("key_press", key="f7")
    assert (gtk_form.events("key"), other.events("key")) == ([["F7", 0]], [])


def test_elements_are_found_and_invoked_through_accessibility(bench, gtk_form):
    fields = bench.call("find_element", controlType="ControlType.Edit").data["elements"]
    assert {field["name"] for field in fields} == {"Name", "Email", "Password"}
    for args in (
        {"name": "Email", "action": "set-value", "value": "a@b.c"},
        {"controlType": "slider", "action": "set-value", "value": 42},
        {"name": "Email", "action": "focus"},
        {"name": "Send me news"},
    ):
        assert bench.call("invoke_element", **args).data["outcome"] == "confirmed", args
    assert (gtk_form.text("Email"), gtk_form.events("volume"), gtk_form.events("toggled")) == ("a@b.c", [42], [True])
    assert bench.call("invoke_element", name="Email", action="get-value").data["value"] == "a@b.c"
    focused = json.loads(bench.call("get_focused_element").text)
    assert (focused["name"], focused["controlType"], focused["value"]) == ("Email", "textbox", "a@b.c")


def test_the_clipboard_and_shortcuts_work_with_an_app(bench, gtk_form):
    bench.call("write_clipboard", text="Grüße, 世界")
    bench.desktop.click("Name")
    bench.call("shortcuts_execute", intent="Paste")
    bench.call("type_text", text="!")
    for intent in ("select_all", "copy"):
        bench.call("shortcuts_execute", intent=intent)
    assert gtk_form.text("Name") == bench.call("read_clipboard").data["text"] == "Grüße, 世界!"
    assert bench.attempt("shortcuts_execute", intent="close all tabs").code == "not_found"
    listed = json.loads(bench.call("shortcuts_list", category="editing", context="terminal").text)
    assert {"intent": "copy", "category": "editing", "key": "ctrl+shift+c"} in listed["shortcuts"]


def test_a_batch_stops_at_the_first_error(bench, gtk_form):
    clicks = [{"tool": "smart_click", "args": {"target": name, "timeout": 0}} for name in ("Apply", "Absent", "Row 1")]
    result = bench.attempt("batch", steps=[{"tool": "wait", "args": {"seconds": 0.1}}, *clicks])
    assert (result.code, result.data["completed"], gtk_form.events("pressed")) == ("not_found", 2, ["Apply"])


def test_batches_from_two_clients_do_not_interleave(bench, gtk_form):
    bench.desktop.click("Name")

    def type_thrice(letter):
        bench.call("batch", steps=[{"tool": "type_text", "args": {"text": letter}}] * 3)

    clients = [threading.Thread(target=type_thrice, args=letter) for letter in "ab"]
    for client in clients:
        client.start()
    for client in clients:
        client.join()
    assert gtk_form.text("Name") in ("aaabbb", "bbbaaa")


def test_wait_for_and_verify_answer_from_the_screen(bench, gtk_form):
    gtk_form.order("status_later", "Shipped")
    bench.call("wait_for", kind="text_visible", value="Shipped")
    assert bench.attempt("wait_for", kind="window_gone", value="Order form", timeout_ms=50).code == "timeout"
    checks = [
        {"kind": "window_title", "value": "Order"},
        {"kind": "element_checked", "target": "Send me news", "value": True},
        {"kind": "element_value", "target": "Password", "value": "x"},
    ]
    assert [check["holds"] for check in bench.call("verify", checks=checks).data["checks"]] == [True, False, None]


def test_a_wait_in_vain_tells_of_a_text_that_is_scrolled_away(bench):
    with Pages() as pages:
        bench.call("navigate_browser", url=pages.add("<h1>Orders</h1><p style='margin-top: 2000px'>Order 17 is saved"))
        until(lambda: "out of view" in bench.attempt("wait_for", kind="text_visible", value="saved", timeout_ms=0).text)
        assert "out of view" not in bench.attempt("wait_for", kind="text_visible", value="sent", timeout_ms=0).text


def test_an_app_name_reaches_no_shell(bench, tmp_path):
    for name in (f"mousepad; touch {tmp_path}/x", f"$(touch {tmp_path}/x)", "Mouspad Deluxe 9"):
        assert bench.attempt("open_app", name=name).code == "not_found"
    assert (list(tmp_path.iterdir()), bench.windows()) == ([], [])


def test_a_frozen_app_is_named_and_other_windows_still_work(bench, gtk_form, tmp_path):
    other = Form(bench, tmp_path, "tk", title="Second form")
    other.order("move", 10, 30)
    subprocess.run(["kill", "-STOP", str(gtk_form.window.pid)], check=True)
    assert "Order form" in " ".join(bench.session.sight.look().notes) + bench.call("read_screen").text
    assert bench.session.sight.look().notes
    bench.call("smart_click", target="Install")
    assert other.events("pressed") == ["Install"]
