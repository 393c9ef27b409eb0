"""Drawn pictures, for what a real window cannot be made to show on demand."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

from truehand.geometry import Box
from truehand.sight.pixels import PixelReader, engine
from truehand.sight.pixels.memo import Memo

LINES = ["The first line", "Another, with 408 in it", "Quietly jumping foxes"]


def font(size=13):
    return ImageFont.truetype("DejaVuSans.ttf", size)


def pixels_of(image):
    return np.array(image.convert("RGBA"))[..., [2, 1, 0, 3]].copy()


def document(lines, top=10, size=13, paper="white", ink="black"):
    image = Image.new("RGB", (30 * size, 12 * size), paper)
    for row, line in enumerate(lines):
        ImageDraw.Draw(image).text((10, top + 1.6 * size * row), line, ink, font(size))
    return pixels_of(image)


def field(text, caret=None, selected=None):
    image = Image.new("RGB", (260, 50), "#ddd")
    draw = ImageDraw.Draw(image)
    draw.rectangle((10, 10, 240, 34), "white", "gray")

    def at(index):
        return 15 + round(font().getlength(text[:index]))

    if selected:
        draw.rectangle((at(selected[0]), 14, at(selected[1]) - 1, 30), "#9cf")
    draw.text((15, 15), text, "black", font())
    if caret is not None:
        draw.line((at(caret), 14, at(caret), 30), "black")
    return pixels_of(image)


def names(nodes):
    return [node.name for node in nodes]


@pytest.fixture
def recognised(monkeypatch):
    """The shape of each image that reaches the real recogniser."""
    shapes, recognise = [], engine.recognise
    monkeypatch.setattr(engine, "recognise", lambda ink: shapes.append(ink.shape) or recognise(ink))
    return shapes


@pytest.mark.parametrize("size", [10, 13, 26, 48])
@pytest.mark.parametrize(("paper", "ink"), [("white", "black"), ("#222", "#ccc"), ("#1a66d8", "white")])
def test_text_is_read_at_any_size_in_any_theme(reader, size, paper, ink):
    assert names(reader.read(document(LINES, size=size, paper=paper, ink=ink), "page")) == LINES


def test_each_word_has_its_own_box(reader):
    [line] = reader.read_text(document(["Save all files"]), "page")
    for word, before in zip(line.words, ["", "Save ", "Save all "], strict=True):
        assert abs(word.box.x - 10 - font().getlength(before)) <= 2
        assert abs(word.box.width - font().getlength(word.text)) <= 3


def test_only_a_changed_line_is_recognised_again(reader, recognised):
    reader.read(document(LINES), "page")
    recognised.clear()
    changed = [LINES[0], "Something else", LINES[2]]
    assert names(reader.read(document(changed), "page")) == changed
    assert len(recognised) == 1


def test_scrolled_text_and_a_second_window_of_it_cost_no_recognition(reader, recognised):
    before = reader.read(document(LINES), "page")
    recognised.clear()
    after = reader.read_text(document(LINES, top=47), "another")
    assert [node.box for node in after] == [node.box.moved(0, 37) for node in before]
    assert not recognised


def test_hidden_areas_are_left_out_until_they_show(reader):
    assert names(reader.read(document(LINES), "page", [Box(-5, 28, 900, 22)])) == [LINES[0], LINES[2]]
    assert names(reader.read(document(LINES), "page")) == LINES


def test_a_view_is_read_and_the_caller_may_then_reuse_its_memory(reader):
    screen = np.zeros((400, 600, 4), np.uint8)
    view = Box(30, 20, 390, 156).crop(screen)
    view[:] = document(LINES)
    assert names(reader.read(view, "page")) == LINES
    view[:] = document(["Replaced"])
    assert names(reader.read(view, "page")) == ["Replaced"]


@pytest.mark.parametrize("text", ["Hello world", "jumpy", "name", "1100", "O", ""])
def test_a_caret_at_either_end_is_not_read(text):
    for caret in (0, len(text)):
        assert [node.value for node in PixelReader().read(field(text, caret), "form")] == [text]


def test_a_caret_blinking_anywhere_in_the_text_changes_nothing(reader):
    text = "Fill in 1100 please"
    for caret in range(len(text) + 1):
        plain = reader.read(field(text), caret)
        assert [node.value for node in plain] == [text]
        assert reader.read(field(text, caret), caret) == plain


@pytest.mark.parametrize("text", ["a", "all", "Ctr", "gy"])
def test_a_newly_typed_l_is_not_taken_for_a_caret(reader, text):
    reader.read(field(text), "form")
    assert [node.value for node in reader.read(field(text + "l"), "form")] == [text + "l"]


@pytest.mark.parametrize("selected", [(0, 11), (0, 5), (6, 11), (1, 2), (3, 8)])
def test_selected_text_is_still_the_value(reader, selected):
    assert [node.value for node in reader.read(field("Hello world", selected=selected), "form")] == ["Hello world"]


def test_a_button_drawn_where_a_caret_was_is_a_button(reader):
    reader.read(field("Hello world", 11), "form")
    image = Image.new("RGB", (260, 50), "#ddd")
    ImageDraw.Draw(image).rectangle((50, 8, 150, 38), "#1a66d8")
    ImageDraw.Draw(image).text((100, 23), "Next", "white", font(), anchor="mm")
    assert [(node.role, node.name) for node in reader.read(pixels_of(image), "form")] == [("button", "Next")]


def test_underscores_are_not_taken_for_underlines(reader):
    assert names(reader.read(document(["open my_file_2 now"]), "page")) == ["open my_file_2 now"]


def test_text_on_a_photograph_is_found(reader):
    grain = np.random.default_rng(1).integers(20, 110, (60, 130, 3), np.uint8)
    image = Image.fromarray(cv2.resize(grain, (390, 180)))
    ImageDraw.Draw(image).text((40, 70), "Summer holiday", "white", font(22))
    assert names(reader.read_text(pixels_of(image), "photo")) == ["Summer holiday"]


def test_many_threads_get_their_own_answers(reader):
    lines = [f"Window number {number}" for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda line: reader.read(document([line]), "same")[0].name, lines)) == lines


def test_a_blank_area_loads_no_model_and_a_read_prints_nothing():
    script = """
import sys, numpy
from truehand.sight.pixels import PixelReader
reader = PixelReader()
assert "cv2" not in sys.modules
picture = numpy.full((80, 300, 4), 255, numpy.uint8)
assert reader.read(picture, 1) == [] and "onnxruntime" not in sys.modules
import cv2
cv2.putText(picture, "Hello", (10, 40), 0, 0.8, (0, 0, 0, 0))
assert [node.name for node in reader.read(picture, 1)] == ["Hello"] and "rapidocr" not in sys.modules
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


boxes = st.builds(Box, st.integers(-20, 150), st.integers(-20, 100), st.integers(1, 120), st.integers(1, 60))
colours = st.sampled_from(["white", "black", "red", "#ddd", "#1a66d8"])
strokes = st.tuples(st.sampled_from(["rectangle", "ellipse", "line", "text"]), boxes, colours)


@settings(max_examples=60)
@given(st.integers(0, 160), st.integers(0, 110), st.lists(strokes, max_size=8), st.lists(boxes, max_size=2))
def test_whatever_is_drawn_every_box_lies_within_the_picture(width, height, drawing, hidden):
    image = Image.new("RGB", (width, height), "white")
    draw = ImageDraw.Draw(image)
    for kind, box, colour in drawing:
        if kind == "text":
            draw.text(box[:2], "Ag_ 1.", colour, font(6 + box.height))
        else:
            getattr(draw, kind)((box.x, box.y, box.right, box.bottom), colour)
    for node in PixelReader().read(pixels_of(image), "any", hidden):
        assert node.box.area and Box(0, 0, width, height).encloses(node.box)


def test_a_memo_forgets_what_was_used_longest_ago():
    memo = Memo(5, len)
    memo.put("first", "aa")
    memo.put("second", "bb")
    memo.get("first")
    memo.put("third", "cc")
    assert [memo.get(key) for key in ("first", "second", "third")] == ["aa", None, "cc"]


def sentence(*parts, size=15):
    """Each part is text, or a tuple that holds a link. As in a browser, an underline breaks round tails."""
    image, left = Image.new("RGB", (40 * size, 4 * size), "white"), 10
    draw = ImageDraw.Draw(image)
    for part in parts:
        is_link = isinstance(part, tuple)
        text = part[0] if is_link else part
        right = left + font(size).getlength(text)
        if is_link:
            draw.line((left, 2 * size + 1, right - 1, 2 * size + 1), "#1558d6")
            draw.text((left, 2 * size), text, "white", font(size), "ls", stroke_width=1, stroke_fill="white")
        draw.text((left, 2 * size), text, "#1558d6" if is_link else "black", font(size), "ls")
        left = right
    return pixels_of(image)


@pytest.mark.parametrize(
    ("parts", "links"),
    [
        (["Try ", ("the guides",), ", then ask."], ["the guides"]),
        (["Our ", ("status page",), " has moved."], ["status page"]),
        (["See ", ("privacy policy",), " and ", ("API notes",)], ["privacy policy", "API notes"]),
        ([("Edit",), "  ", ("Train",)], ["Edit", "Train"]),
    ],
)
def test_a_link_is_its_underlined_words_and_no_more(reader, parts, links):
    assert names(node for node in reader.read(sentence(*parts), "page") if node.role == "link") == links


@pytest.mark.parametrize("size", [24, 26, 30])
@pytest.mark.parametrize("text", ["Zoom in", "Download all", "purple circle", "orange square"])
def test_bold_letters_are_not_taken_for_controls(reader, text, size):
    image = Image.new("RGB", (400, 70), "white")
    ImageDraw.Draw(image).text((10, 15), text, "black", ImageFont.truetype("DejaVuSans-Bold.ttf", size))
    assert names(reader.read(pixels_of(image), "page")) == [text]
