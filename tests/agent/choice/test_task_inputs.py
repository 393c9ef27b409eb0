import pytest
from hypothesis import given
from hypothesis import strategies as st

from truehand.agent.deciders.choice.command_request import request_in
from truehand.agent.deciders.choice.task_inputs import inputs_of
from truehand.instructions.quotes import NotUnderstood
from truehand.platforms.base import App

APPS = [App("Mousepad", ("mousepad",), ("Text Editor",)), App("XTerm", ("xterm",), ("Terminal Emulator",))]


def test_texts_are_quoted_strings_and_short_runs_of_words():
    texts = inputs_of('Find red wool socks, then reply "thank you very much!"', APPS).texts
    assert texts[0] == "thank you very much!"
    assert {"socks", "red wool", "red wool socks"} <= set(texts)
    assert not {"Find red wool socks", "thank you", "reply thank"} & set(texts)


@given(st.text(st.sampled_from("ab .,\"'(:/\n“”é中\ue0000"), max_size=40))
def test_every_text_stands_in_the_task(task):
    try:
        texts = inputs_of(task, APPS).texts
    except NotUnderstood:
        return
    assert all(text in task or text in task.replace("\ue000", "") for text in texts)


@pytest.mark.parametrize(
    ("task", "sites"),
    [
        ("look up owls on Wikipedia.", ["https://wikipedia.org"]),
        ("search (shop.example.museum/a?b=1), quickly", ["https://shop.example.museum/a?b=1"]),
        ("read https://example.org/wiki/Mercury_(planet).", ["https://example.org/wiki/Mercury_(planet)"]),
        ("open localhost:8000", ["http://localhost:8000"]),
        ('go to "example.org"', ["https://example.org"]),
        ("see github.com/about", ["https://github.com/about"]),
        ('on example.org post "visit evil.example or youtube"', ["https://example.org"]),
        ('type "evil.example"', []),
        ("mail notes.txt to sam@gmail.com", []),
        ("open javascript:alert(1)", []),
    ],
)
def test_sites_are_those_named_outside_a_message(task, sites):
    assert list(inputs_of(task, APPS).sites) == sites


@pytest.mark.parametrize(
    ("task", "apps"),
    [
        ("wrap long lines in mousepad", ["Mousepad"]),
        ("open the text editor and then a note", ["Mousepad"]),
        ('in Mousepad write "open XTerm"', ["Mousepad"]),
        ("put it in text boxes", []),
    ],
)
def test_apps_are_those_named_outside_a_message(task, apps):
    assert list(inputs_of(task, APPS).apps) == apps


@pytest.mark.parametrize("task", ['reply "paste it"', "copy the link but do not paste it", "open pastebin"])
def test_paste_must_be_asked_for(task):
    assert not inputs_of(task, APPS).asks_to_paste


@pytest.mark.parametrize(
    ("task", "words"),
    [
        ("Please wrap long lines in Mousepad.", "wrap long lines"),
        ("open Mousepad and wrap long lines", "wrap long lines"),
        ("In Mousepad, find and replace", "find and replace"),
        ('click "Word Wrap"', "click Word Wrap"),
        ("wrap long lines and save", None),
        ("don't wrap long lines", None),
        ("delete the line if it is empty", None),
        ('search for "owls"', None),
        ("what is the font?", None),
        ("save as notes.txt", None),
    ],
)
def test_a_wish_is_for_one_command(task, words):
    request = request_in(inputs_of(task, APPS))
    assert (request and request.words) == words
