"""Windows that once defeated sight: an invisible overlay, a page half loaded, other scripts, and GTK 2."""

import socket

import pytest

from tests.support.pages import Pages
from tests.support.probes import SYSTEM_PYTHON
from tests.support.waiting import until
from truehand.sight.pixels import tesseract

OVERLAY = """
import gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
window = Gtk.Window(type=Gtk.WindowType.POPUP, title="Tint", app_paintable=True)
window.set_visual(window.get_screen().get_rgba_visual())
window.resize(1280, 800)
window.realize()
window.get_window().set_pass_through(True)
window.get_window().set_child_input_shapes()
window.show()
Gtk.main()
"""
WORDS = ["Сохранить", "저장하기", "Αποθήκευση", "Открыть файл", "파일 열기", "Поиск", "Save"]
BUTTONS = """
import sys, tkinter as tk
root = tk.Tk()
for word in sys.argv[1:]:
    tk.Button(text=word, command=lambda word=word: root.title(word)).pack(padx=40, pady=6)
root.mainloop()
"""


def test_a_clear_window_that_takes_no_input_hides_nothing(bench, gtk_form):
    compositor = bench.platform.apps.launch(["picom", "--backend", "xrender", "--config", "/dev/null"])
    try:
        bench.platform.apps.launch([SYSTEM_PYTHON, "-c", OVERLAY])
        until(lambda: [window for window in bench.platform.windows.list() if window.kind == "overlay"], timeout=30)
        assert bench.desktop.find("Name").source == "accessibility"
        assert bench.desktop.type("Ada", into="Name").status == "confirmed"
    finally:
        compositor.terminate()


def test_a_page_that_is_still_loading_is_said_to_be(bench, tmp_path):
    flags = ("--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    with Pages() as pages, socket.create_server(("127.0.0.1", 0)) as silent:
        script = f"http://127.0.0.1:{silent.getsockname()[1]}/late.js"
        address = pages.add(f'<h1>First half</h1><script src="{script}"></script><h1>Second half</h1>', title="Slow")
        bench.launch("chromium", *flags, "--test-type", f"--user-data-dir={tmp_path}", f"--app={address}", title="Slow")
        listing = until(lambda: "First half" in (text := bench.call("read_screen").text) and text, timeout=30)
        assert "still loading" in listing and "Second half" not in listing
        silent.close()
        until(lambda: "Second half" in (text := bench.call("read_screen").text) and "loading" not in text, timeout=30)


def test_other_scripts_are_read_by_tesseract(bench):
    bench.launch(SYSTEM_PYTHON, "-c", BUTTONS, *WORDS)
    until(lambda: len(bench.desktop.elements()) >= len(WORDS), timeout=30)
    assert [(element.role, element.name) for element in bench.desktop.elements()] == [("button", w) for w in WORDS]
    bench.desktop.click("저장하기")
    until(lambda: bench.windows()[0].title == "저장하기")


def test_without_tesseract_they_are_marked_and_the_remedy_is_given(bench, monkeypatch):
    monkeypatch.setattr(tesseract, "is_available", lambda: False)
    bench.launch(SYSTEM_PYTHON, "-c", BUTTONS, "Настройки", "Ρυθμίσεις", "Close")
    listing = until(lambda: "Close" in (text := bench.call("read_screen").text) and text, timeout=30)
    assert listing.count('button "(unread text)"') == 2 and "install Tesseract" in listing


@pytest.mark.parametrize("has_tree", [True, False])
def test_folders_in_a_gtk_2_list_are_never_ticked_boxes(bench, tmp_path, has_tree):
    for name in ("Invoices", "Letters", "Photos"):
        (tmp_path / name).mkdir()
    bench.launch(*([] if has_tree else ["env", "-u", "GTK_MODULES"]), "pcmanfm", tmp_path)
    bench.desktop.press("ctrl+4")
    bench.desktop.find("Photos", timeout=30)
    elements = bench.desktop.elements()
    assert {element.source == "accessibility" for element in elements} == {has_tree}
    assert not [element for element in elements if element.role in ("checkbox", "radio")]


def test_an_icon_has_the_focus_only_while_its_view_has(bench, tmp_path):
    (tmp_path / "Letters").mkdir()
    bench.launch("pcmanfm", tmp_path)
    bench.desktop.press("ctrl+1")
    bench.desktop.click("Letters", timeout=30)
    assert [element.name for element in bench.desktop.elements() if "focused" in element.states] == ["Letters"]
    bench.desktop.type(f"{tmp_path}/Letters\n", into="Folder location bar", replace=True)
    bench.desktop.wait_for("window_title", "Letters")
