import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from truehand import TruehandError
from truehand.keys import MODIFIERS, NAMED_KEYS, Chord, parse_chord


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("Ctrl + S", "ctrl+s"),
        ("control-shift-Page_Up", "ctrl+shift+pageup"),
        ("shift ctrl page down", "ctrl+shift+pagedown"),
        ("ctrl++", "ctrl++"),
        ("ctrl+minus", "ctrl+-"),
        ("ctrl+_", "ctrl+_"),
        ("⌘⇧s", "shift+super+s"),
        ("ArrowLeft", "left"),
        ("G", "shift+g"),
        (" ", "space"),
        ("win", "super"),
    ],
)
def test_usual_spellings(text, canonical):
    assert str(parse_chord(text)) == canonical


def test_mod_is_the_system_s_own():
    assert (str(parse_chord("mod+s")), str(parse_chord("mod+s", "super"))) == ("ctrl+s", "super+s")


@pytest.mark.parametrize(
    ("text", "advice"), [("entr", "enter"), ("a+b", "one chord"), ("", "one chord"), ("f25", "not a key")]
)
def test_a_wrong_key_gets_advice(text, advice):
    with pytest.raises(TruehandError, match=advice):
        parse_chord(text)


@given(st.sets(st.sampled_from(MODIFIERS)), st.sampled_from([*sorted(NAMED_KEYS - set(MODIFIERS)), *"az09+-=/é"]))
def test_a_chord_reads_back_as_written(held, key):
    chord = Chord(tuple(modifier for modifier in MODIFIERS if modifier in held), key)
    assert parse_chord(str(chord)) == chord


@given(st.text())
def test_any_text_is_a_key_or_a_coded_error(text):
    with contextlib.suppress(TruehandError):
        key = parse_chord(text).key
        assert key in NAMED_KEYS or len(key) == 1
