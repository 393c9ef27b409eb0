"""Values in GIMP and Inkscape, whose trees leave much unnamed. The exported file is the judge."""

from xml.etree import ElementTree

from PIL import Image

from tests.support import big_apps
from tests.support.waiting import until


def set_all(desktop, values):
    outcomes = [desktop.set_value(name, value) for name, value in values.items()]
    assert [outcome.text for outcome in outcomes if outcome.status != "confirmed"] == []


def test_gimp_takes_values_by_labels_that_it_only_draws_and_a_path_that_leads_to_a_second_dialog(bench, tmp_path):
    desktop, exported = bench.desktop, tmp_path / "small.png"
    Image.new("RGBA", (400, 300), "teal").save(tmp_path / "picture.png")
    big_apps.gimp(bench, tmp_path / "picture.png")
    desktop.find("Opacity", timeout=60)
    set_all(desktop, {"Opacity": 40})
    desktop.click("Image > Scale Image")
    desktop.find("Width", timeout=30)
    set_all(desktop, {"Width": 200, "Interpolation": "Linear"})
    desktop.click("Scale")
    desktop.click("File > Export As")
    desktop.wait_for("window_title", "Export Image", timeout=30)
    desktop.set_value("Export Image", exported)
    desktop.wait_for("window_title", "as PNG", timeout=30)
    desktop.click("Export", timeout=30)
    until(lambda: "(exported)" in bench.windows()[0].title, 60)
    with Image.open(exported) as image:
        assert (image.size, image.getpixel((9, 9))) == ((200, 150), (0, 128, 128, 102))


def test_inkscape_takes_a_width_by_its_short_label_and_its_rulers_are_no_texts(bench, tmp_path):
    big_apps.inkscape(bench, tmp_path)
    bench.desktop.find("Width of selection", timeout=60)
    bench.desktop.press("ctrl+a")
    assert len([element for element in bench.desktop.elements() if element.source == "ocr"]) < 8
    set_all(bench.desktop, {"W": 100, "Opacity": 50})
    bench.desktop.click("File > Save")
    until(lambda: not bench.windows()[0].title.startswith("*"))
    rectangle = ElementTree.parse(tmp_path / "drawing.svg").find("{*}rect")
    assert (round(float(rectangle.get("width"))), "opacity:0.5" in rectangle.get("style")) == (45, True)
