"""Real applications, read from their pixels alone and held to what each says of its own layout."""

import json
import math
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.support.probes import SYSTEM_PYTHON
from tests.support.waiting import until
from truehand.geometry import Box
from truehand.sight.pixels import PixelReader

HERE = Path(__file__).parent


def names(nodes, role):
    return [node.name for node in nodes if node.role == role]


def one(nodes, role, name):
    [node] = [node for node in nodes if (node.role, node.name) == (role, name)]
    return node


def read_when_drawn(platform, window, is_drawn):
    """The nodes of the first picture that satisfies `is_drawn` and then stays the same."""
    reader = PixelReader()

    def read():
        return reader.read(platform.screen.capture(window.box), window.id)

    def drawn():
        nodes = read()
        return is_drawn(nodes) and platform.windows.wait_idle(window, 1) and nodes == read() and nodes

    return until(drawn, timeout=60)


@pytest.fixture(scope="class", params=["classic", "dark", "default", "clam"])
def form(request, platform, launch, tmp_path_factory):
    layout = tmp_path_factory.mktemp("form") / "layout.json"
    with launch(SYSTEM_PYTHON, HERE / "form.py", request.param, layout) as window:
        until(lambda: layout.exists() and layout.read_text().endswith("\n"), timeout=30)
        boxes = {name: Box(*box).within(window.box) for name, box in json.loads(layout.read_text()).items()}
        yield window, read_when_drawn(platform, window, lambda nodes: "Canvas label" in names(nodes, "text")), boxes


class TestTkForm:
    def test_fields_have_their_labels_and_values(self, form):
        _, nodes, boxes = form
        fields = {node.name: node for node in nodes if node.role == "textbox"}
        assert {name: (node.value, sorted(node.states - {"editable"})) for name, node in fields.items()} == {
            "Name": ("Ada Lovelace", []),
            "Email": ("", []),
            "Password": (None, ["password"]),
            "PIN": (None, ["password"]),
            "Notes": ("first line\nand the second one", ["multiline"]),
        }
        assert all(math.dist(node.box.center, boxes[name].center) <= 1.5 for name, node in fields.items())

    def test_buttons_lie_where_tk_drew_them(self, form):
        _, nodes, boxes = form
        assert names(nodes, "button") == ["OK", "Cancel", "Install"]
        assert all(math.dist(n.box.center, boxes[n.name].center) <= 1.5 for n in nodes if n.role == "button")

    def test_toggles_have_their_labels_and_states(self, form):
        _, nodes, boxes = form
        toggles = [node for node in nodes if node.role in ("checkbox", "radio")]
        assert [(node.role, node.name, "checked" in node.states) for node in toggles] == [
            ("checkbox", "Subscribe", True),
            ("checkbox", "Remember me", False),
            ("radio", "Small", True),
            ("radio", "Large", False),
        ]
        assert all(boxes[node.name].encloses(node.box) for node in toggles)

    def test_menu_titles_and_list_items_stand_alone(self, form):
        texts = names(form[1], "text")
        assert texts[:4] == ["File", "Edit", "View", "Help"]
        assert {"Apple", "Banana", "Cherry pie"} <= set(texts)

    def test_shapes_on_the_canvas_are_named(self, form):
        _, nodes, boxes = form
        assert names(nodes, "shape") == ["red circle", "blue square", "green triangle"]
        assert one(nodes, "shape", "blue square").box.within(boxes["Canvas"]) == Box(65, 10, 36, 36)

    def test_the_caret_changes_nothing_whichever_picture_comes_first(self, form, platform):
        window, _, boxes = form
        first = platform.screen.capture(window.box)

        def blinked():
            picture = platform.screen.capture(window.box)
            return (boxes["Name"].crop(picture) != boxes["Name"].crop(first)).any() and [picture]

        [second] = until(blinked, timeout=30)
        reader = PixelReader()
        fields = [
            [node for node in reader.read(picture, surface) if node.box.overlaps(boxes["Name"])]
            for surface, pictures in enumerate([(first, second, first), (second, first, second)])
            for picture in pictures
        ]
        assert {(field.name, field.value, field.box) for [field] in fields} == {
            ("Name", "Ada Lovelace", fields[0][0].box)
        }

    def test_an_open_menu_gives_its_items_apart_from_their_shortcuts(self, form, platform):
        window, nodes, _ = form
        platform.input.move(one(nodes, "text", "File").box.moved(window.box.x, window.box.y).center)
        platform.input.button("left", True)
        platform.input.button("left", False)
        menu = until(lambda: next((w for w in platform.windows.list() if w.kind == "popup"), None), timeout=30)
        items = read_when_drawn(platform, menu, lambda nodes: len(nodes) >= 4)
        assert [node.name for node in items] == [
            text for item in ("Find", "Open", "Print", "Quit") for text in (item, f"Ctrl+{item[0]}")
        ]


def test_every_key_of_a_calculator_is_a_button(platform, launch):
    with launch("galculator") as window:
        nodes = read_when_drawn(platform, window, lambda nodes: len(nodes) > 20)
    assert {*"0123456789+-*/=.()%C", "AC", "sqrt", "+/-"} <= set(names(nodes, "button"))
    assert [node.value for node in nodes if node.role == "textbox"] == ["0"]


def test_a_file_manager_lists_each_name_whole_and_no_icon_as_text(platform, launch, tmp_path):
    files = ["Documents", "Holiday photos", "a long file name that wraps.txt", "notes.txt", "report.pdf"]
    for name in files:
        (tmp_path / name).touch() if "." in name else (tmp_path / name).mkdir()
    with launch("pcmanfm", tmp_path) as window:
        nodes = read_when_drawn(platform, window, lambda nodes: "report.pdf" in names(nodes, "text"))
    texts = names(nodes, "text")
    assert texts[:7] == ["File", "Edit", "View", "Bookmarks", "Go", "Tools", "Help"]
    assert set(files) <= set(texts)
    assert all(text.isascii() and len(text) > 1 for text in texts)


def test_a_terminal_gives_its_tightly_set_lines(platform, launch):
    lines = ["jumpy quagga typing", "The lifted bulkhead", "total 408 in /usr/share"]
    with launch("xterm", "-e", "sh", "-c", 'printf "%s\\n%s\\n%s" "$@"; exec cat', "sh", *lines) as window:
        nodes = read_when_drawn(platform, window, lambda nodes: len(nodes) >= 3)
    assert [node.name for node in nodes] == lines


@pytest.fixture(scope="class", params=[1, 2], ids=["scale 1", "scale 2"])
def page(request, platform, launch, tmp_path_factory):
    reports = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write((HERE / "page.html").read_bytes())

        def do_POST(self):
            reports.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        flags = [
            "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--disable-gpu",
            "--test-type",
            "--window-size=860,640",
            f"--force-device-scale-factor={request.param}",
            f"--user-data-dir={tmp_path_factory.mktemp('profile')}",
        ]
        with launch("chromium", *flags, f"--app=http://127.0.0.1:{server.server_port}/") as window:
            truth = until(lambda: reports, timeout=60)[0]
            nodes = read_when_drawn(platform, window, lambda nodes: len(nodes) > len(truth) * 0.8)
        server.shutdown()
    return nodes, truth, request.param


class TestWebPage:
    def test_every_control_and_shape_is_found_at_its_centre(self, page):
        nodes, truth, scale = page
        # The page's corner, since the browser draws a title bar of its own.
        _, x, y = next(entry for entry in truth if entry[0] == "textbox:Username")
        anchor = one(nodes, "textbox", "Username").box
        left, top = anchor.x + anchor.width / 2 - x, anchor.y + anchor.height / 2 - y
        missed = {}
        for what, x, y in truth:
            boxes = [node.box for node in nodes if f"{node.role}:{node.name}" == what]
            error = min(
                (math.dist((b.x + b.width / 2, b.y + b.height / 2), (left + x, top + y)) for b in boxes),
                default=math.inf,
            )
            # A link's box is its ink, and a slider's is its track.
            if error > (2.5 * scale if what.startswith(("link", "slider")) else 1.5):
                missed[what, x, y] = error
        assert not missed, str(missed)

    def test_values_and_states_are_true(self, page):
        nodes = page[0]
        assert {node.name: node.value for node in nodes if node.role in ("textbox", "combobox")} == {
            "Username": "",
            "Password": None,
            "Search": "",
            "Country": "Norway",
            "Comment": "Hello there\nsecond row",
            "City": "Oslo",
        }
        assert [node.name for node in nodes if "checked" in node.states] == ["Keep me in", "Monthly"]

    def test_table_cells_are_separate_texts(self, page):
        assert {"File", "Size", "Kind", "report.pdf", "12 KB", "Document"} <= set(names(page[0], "text"))


@pytest.mark.parametrize("pixels", [13, 14, 15])
def test_a_ticked_tk_box_is_still_one_under_the_pointer(platform, launch, pixels):
    program = f"""
import tkinter as tk
root = tk.Tk()
on = tk.IntVar(value=1)
tk.Checkbutton(text="Window seat", variable=on, font=("DejaVu Sans", -{pixels})).pack(padx=40, pady=40)
root.mainloop()
"""
    with launch(SYSTEM_PYTHON, "-c", program) as window:
        read_when_drawn(platform, window, bool)
        plain = platform.screen.capture(window.box).copy()
        platform.input.move(window.box.center)
        until(lambda: (platform.screen.capture(window.box) != plain).any())
        nodes = read_when_drawn(platform, window, bool)
    assert "checked" in one(nodes, "checkbox", "Window seat").states
