import io

import numpy as np
from PIL import Image

from tests.support.desktops import Bench
from tests.support.forms import Form
from truehand import Desktop


def test_a_denied_app_takes_no_input_and_shows_in_no_text_or_image(tmp_path):
    with Desktop.virtual(deny_apps=["Python3", "mousepad"], approve="allow") as desktop:
        bench = Bench(desktop)
        vault = Form(bench, tmp_path, "gtk", title="Bank of Secrets")
        box = vault.window.box
        x, y = box.center

        reads = ("read_screen", "get_windows", "get_active_window", "ocr_read_screen", "smart_read")
        told = repr([bench.call(tool) for tool in reads] + [bench.attempt("smart_click", target="Apply", timeout=0)])
        assert "Secrets" not in told and "Email" not in told

        image = np.asarray(Image.open(io.BytesIO(desktop.screenshot().data)))
        assert np.ptp(box.grown(-16).crop(image)) <= 2

        attempts = [
            ("mouse_click", {"x": x, "y": y}),
            ("mouse_scroll", {"x": x, "y": y, "direction": "down"}),
            ("mouse_drag", {"startX": 20, "startY": 20, "endX": x, "endY": y}),
            ("type_text", {"text": "a"}),
            ("key_press", {"key": "ctrl+c"}),
            ("open_app", {"name": "Mousepad"}),
        ]
        assert [bench.attempt(tool, **args).code for tool, args in attempts] == ["blocked"] * len(attempts)
        assert (vault.events("key"), vault.events("pressed"), vault.events("scrolled")) == ([], [], [])
