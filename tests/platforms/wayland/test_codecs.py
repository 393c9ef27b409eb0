"""The pure parts: messages, keymaps, pixel formats and positions."""

import struct
from collections import deque

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from truehand.errors import TruehandError
from truehand.geometry import Box, Point
from truehand.keys import NAMED_KEYS
from truehand.platforms.base import Monitor
from truehand.platforms.wayland import keymap, layout, screencopy, wire
from truehand.platforms.wayland.outputs import Output

ARGUMENTS = st.one_of(
    st.tuples(st.just("i"), st.integers(-(2**31), 2**31 - 1)),
    st.tuples(st.just("u"), st.integers(0, 2**32 - 1)),
    st.tuples(st.just("f"), st.integers(-(2**31), 2**31 - 1).map(lambda steps: steps / 256)),
    st.tuples(st.just("s"), st.text()),
    st.tuples(st.just("a"), st.binary()),
    st.tuples(st.just("h"), st.integers(0, 99)),
)


@given(st.lists(ARGUMENTS, max_size=6))
def test_a_message_is_read_as_it_was_written(arguments):
    signature, values = "".join(kind for kind, _ in arguments), [value for _, value in arguments]
    body, descriptors = wire.encode(signature, values)
    assert len(body) % 4 == 0
    assert wire.decode(signature, body, deque(descriptors)) == values


def test_every_named_key_has_a_code_of_its_own():
    assert keymap.NAMED.keys() == NAMED_KEYS
    assert len({code for code, _ in keymap.NAMED.values()}) == len(NAMED_KEYS)


@given(st.lists(st.characters(min_codepoint=0xA1, categories=["L", "S"]), max_size=94))
def test_lent_characters_have_keys_of_their_own_that_they_keep(characters):
    keys = keymap.Keymap()
    keys.lend(characters[:10])
    early = [keys.stroke(character) for character in characters[:10]]
    keys.lend(characters)
    assert [keys.stroke(character) for character in characters[:10]] == early
    assert len({keys.stroke(character) for character in characters}) == len(set(characters))


def layout_of(symbols):
    parts = {"keycodes": "evdev", "types": "complete", "compat": "complete", "symbols": symbols}
    sections = " ".join(f'xkb_{section} {{ include "{name}" }};' for section, name in parts.items())
    return layout.typable(f"xkb_keymap {{ {sections} }};".encode())


def test_a_character_is_typable_only_if_every_layout_has_it():
    assert {"ü", "ß", "@", "z"} <= layout_of("pc+de").keys()
    assert "世" not in layout_of("pc+de")
    both = layout_of("pc+us+ru:2")
    assert "q" in both
    assert "ж" not in both


@pytest.mark.parametrize(
    ("code", "pixel"),
    [
        (b"\1\0\0\0", bytes([3, 2, 1, 0])),
        (b"XB24", bytes([1, 2, 3, 0])),
        (b"BG24", bytes([1, 2, 3])),
        (b"XR30", struct.pack("<I", 4 << 20 | 8 << 10 | 12)),
        (b"XB30", struct.pack("<I", 12 << 20 | 8 << 10 | 4)),
    ],
)
def test_every_pixel_format_gives_blue_green_red(code, pixel):
    shape = screencopy.Layout(int.from_bytes(code, "little"), 2, 2, 12)
    memory = bytes(12) + (bytes(len(pixel)) + pixel).ljust(12, b"\xff")
    into = np.zeros((2, 2, 4), np.uint8)
    screencopy.convert(screencopy.upright(memory, shape, 0, y_inverted=True), shape.format, into)
    assert into[..., :3].tolist() == [[[0, 0, 0], [3, 2, 1]], [[0, 0, 0], [0, 0, 0]]]


def test_an_unknown_pixel_format_is_refused():
    with pytest.raises(TruehandError, match="8-bit"):
        screencopy.convert(np.zeros((1, 1, 4), np.uint8), 0x12345678, np.zeros((1, 1, 4), np.uint8))


@given(st.sampled_from([1, 1.25, 1.5, 2, 3]), st.integers(0, 2399), st.integers(0, 1199))
def test_a_logical_position_lies_in_the_pixel_that_it_stands_for(scale, x, y):
    logical = Box(-700, 40, round(2400 / scale), round(1200 / scale))
    output = Output(1, Monitor("", Box(-2100, 120, 2400, 1200), scale), logical)
    across, down = output.to_logical(Point(x - 2100, y + 120))
    assert (int((across + 700) * scale), int((down - 40) * scale)) == (x, y)
    assert output.to_physical(logical) == output.monitor.box
