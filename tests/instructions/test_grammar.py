import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from truehand.instructions.grammar import parse
from truehand.instructions.kinds import (
    Choose,
    Click,
    GoTo,
    Open,
    Press,
    Replace,
    SaveAs,
    Scroll,
    Shortcut,
    SwitchTo,
    Tick,
    Type,
    Wait,
    WaitFor,
)
from truehand.instructions.quotes import NotUnderstood

PLAIN = {
    'open Mousepad, type "Héllo, 世界" and save it as "/tmp/a b.txt"': [
        Open("Mousepad"),
        Type("Héllo, 世界"),
        SaveAs("/tmp/a b.txt"),
    ],
    "Please launch the text editor. Then write ‘it’s done and click OK’.": [
        Open("text editor"),
        Type("it’s done and click OK"),
    ],
    "open a terminal and then type ls": [Open("terminal"), Type("ls")],
    "go to example.org/a?b=c; click on Terms and Conditions": [
        GoTo("example.org/a?b=c"),
        Click("Terms and Conditions"),
    ],
    "open localhost:8000": [GoTo("localhost:8000")],
    "double-click notes.txt then right click the Trash icon": [
        Click("notes.txt", count=2),
        Click("Trash icon", "right"),
    ],
    "click File > Save As": [Click("File > Save As")],
    "press the OK button, press Ctrl+S and hit Tab 3 times": [Click("OK button"), Press("Ctrl+S"), Press("Tab", 3)],
    "press Enter twice": [Press("Enter", 2)],
    "enter „Ada“ into the Name field": [Type("Ada", "Name field")],
    "fill in Email with ada@example.org": [Type("ada@example.org", "Email", replace=True)],
    "tick 「Remember me」 and turn Word Wrap off": [Tick("Remember me", True), Tick("Word Wrap", False)],
    "choose Green from the Colour list": [Choose("Green", "Colour list")],
    "scroll down, wait 2 seconds, scroll up 5 times": [Scroll("down", 3), Wait(2), Scroll("up", 5)],
    'wait until "Saved" appears and wait for Loading to disappear': [WaitFor("Saved"), WaitFor("Loading", gone=True)],
    'find "cat" and replace it with "dog"': [Replace("cat", "dog")],
    "find and replace « cat » with « dog »": [Replace("cat", "dog")],
    "In Mousepad, select all, copy and open a new tab": [
        SwitchTo("Mousepad"),
        Shortcut("select all"),
        Shortcut("copy"),
        Shortcut("open new tab"),
    ],
    '1. open Mousepad\r\n2. type "a"\r\n': [Open("Mousepad"), Type("a")],
    r'type "say \"hi\"" and save as "C:\notes\"': [Type('say "hi"'), SaveAs("C:\\notes\\")],
}


@pytest.mark.parametrize("task", PLAIN)
def test_plain_instructions(task):
    assert parse(task) == PLAIN[task]


@pytest.mark.parametrize(
    "task",
    [
        "open Mousepad and write a poem about cats",
        "open Mousepad and type the answer",
        "open Mousepad and make the font bigger",
        "click Save if it is enabled",
        "click the button that looks cheapest",
        "check whether my mail has arrived",
        "do not click Delete",
        "what is on the screen?",
        'type "never closed',
        "press Tab 5000 times",
    ],
)
def test_anything_else_is_not_guessed_at(task):
    with pytest.raises(NotUnderstood):
        parse(task)


@given(st.text(min_size=1).filter(lambda text: not set(text) & set('"”\\»\u00a0\u202f')), st.sampled_from(['""', "“”"]))
def test_nothing_between_quotes_is_read_as_an_instruction(text, marks):
    task = f"type {marks[0]}{text}, then press Enter{marks[1]} and click OK"
    assert parse(task) == [Type(f"{text}, then press Enter"), Click("OK")]


WORDS = [
    "open",
    "type",
    "click",
    "and",
    ",",
    "then",
    '"',
    "'",
    "x",
    "into",
    "save",
    "as",
    "press",
    "2",
    "times",
    ">",
    "\n",
]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=12).map(" ".join))
def test_any_task_is_parsed_or_not_understood(task):
    with contextlib.suppress(NotUnderstood):
        assert parse(task)
