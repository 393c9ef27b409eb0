"""What each kind of wording requires."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.verifier.screens import (
    MISSING,
    document,
    field,
    node,
    screen,
    status,
    stored,
    text,
    verdict,
    window,
    written,
)
from truehand.desktop.conditions.snapshot import FileState
from truehand.documents.content import DAMAGED

EMPTY = screen(windows=[])
NOTES = {"notes": ("Notes", "notes")}


def editor(content, file=None, title="/n.txt - Notes"):
    return screen(document(content), title=title, files={"/n.txt": file or stored("old")})


def test_an_app_is_known_by_its_process_and_not_by_a_title():
    apps = {"calculator": ("Galculator", "galculator")}
    real, named = (screen(windows=[one]) for one in (window("Sums", app="galculator"), window("calculator - Notes")))
    assert status("open the calculator", EMPTY, real, apps=apps) == "verified"
    assert status("open the calculator", EMPTY, named, apps=apps) == "failed"


def test_an_app_that_stays_in_the_background_was_not_switched_to():
    behind = screen(windows=[window("Mail", 2, app="mail"), window(active=False)])
    assert status("switch to notes", behind, behind, apps=NOTES) == "failed"
    assert status("switch to notes", behind, screen(), apps=NOTES) == "verified"


@pytest.mark.parametrize(
    ("now", "expected"),
    [("old new", "verified"), ("newold", "verified"), ("old", "failed"), ("old ne", "failed"), ("old NEW", "failed"),
     ("old newnew", "unverified"), ("new", "unverified")],
)  # fmt: skip
def test_typing_adds_the_text_once_and_loses_nothing(now, expected):
    assert status('type "new"', editor("old"), editor(now)) == expected


def test_text_that_the_field_already_held_was_not_typed():
    assert status('type "old"', editor("old"), editor("old")) == "failed"


def test_text_in_a_dialog_is_not_in_the_document():
    windows = [window("Find", 2, kind="dialog"), window(active=False)]
    after = screen(document(""), field("Find", "hi", "focused", window=2), windows=windows)
    assert status('open notes and type "hi"', EMPTY, after, apps=NOTES) == "failed"


@pytest.mark.parametrize(
    ("task", "right", "wrong"),
    [
        ('type "a cat", replace "cat" with "dog" and save as /n.txt', "olda dog", "olda cat"),
        ('select all, type "x", press enter, type "y" and press ctrl+s', "x\ny", "xy"),
        ('type "x", press enter and save', "oldx\n", "old"),
        ('type "x", click File > Save As, type "/n.txt" and press enter', "oldx", "old"),
        ('replace "old" with "older" and save it', "older", "olderer"),
        ('Append "x" to /n.txt, please.', "old\nx", "x"),
        ('make a note /n.txt containing "x"', "x", "y"),
    ],
)
def test_a_saved_file_holds_the_text_as_edited(task, right, wrong):
    before = editor("old")
    assert status(task, before, editor(right, written(right))) == "verified"
    assert status(task, before, editor(right, written(wrong))) != "verified"
    assert status(task, before, editor(right)) == "failed"


def test_a_saved_file_outlives_its_window():
    task, before = (
        'open notes, type "x", save as /n.txt and close the window',
        screen(windows=[], files={"/n.txt": MISSING}),
    )
    files = {"/n.txt": written("x")}
    assert status(task, before, screen(windows=[], files=files), apps=NOTES) == "verified"
    assert status(task, before, screen(document("x"), files=files), apps=NOTES) == "failed"


def test_an_unsaved_mark_speaks_against_a_task_that_says_save():
    after = editor("better", title="*/n.txt - Notes")
    assert status("improve the wording and save", editor("old"), after, proof=["text_gone=old"]) == "failed"


def test_a_folder_is_made_only_if_it_is_new():
    task, new = "create a folder called Bills in /d", FileState("folder", written=True)
    before, after = (screen(files={"/d/Bills": state}) for state in (MISSING, new))
    assert (status(task, before, after), status(task, after, after)) == ("verified", "unverified")


def test_the_last_instruction_about_a_control_counts():
    off, on = screen(node("checkbox", "Bold")), screen(node("checkbox", "Bold", None, "checked"))
    assert (status("tick Bold, then untick Bold", on, off), status("tick Bold, untick Bold", off, on)) == (
        "verified",
        "failed",
    )


def test_a_menu_toggle_is_found_by_its_name():
    off, on = (screen(toggles={"View > Word Wrap": state}) for state in (False, True))
    assert status("enable word wrap in Notes", off, on) == "verified"
    assert status("click View > Word Wrap", off, on) == "verified"
    assert status("wrap long lines", off, on) == "unverified"


def test_an_unchecked_step_leaves_the_run_unverified_until_something_proves_it():
    before, after = screen(field("Name")), screen(field("Name", "Ada"), text("Sent"))
    assert status('type "Ada" into Name and click Send', before, after) == "unverified"
    assert status('type "Ada" into Name, click Send and wait for "Sent"', before, after) == "verified"
    assert status('type "Ada" into Name, click Send, wait for "Sent" and press F5', before, after) == "unverified"


def test_a_form_may_be_emptied_when_sent_but_not_sent_wrong():
    task, before = 'type "Ada" into Name, click Send and wait for "Sent"', screen(field("Name"), field("Town"))
    wrong = field("Name"), field("Town", "Ada")
    assert status(task, before, screen(field("Name"), field("Town"), text("Sent"))) == "verified"
    assert status(task, before, screen(*wrong, text("Sent"))) == "unverified"
    assert status(task, before, screen(text("Sent")), departed=wrong) == "unverified"


def test_clicking_a_field_and_typing_is_typing_into_it():
    task, before = "click Name, type Ada, click Town and type Rome", screen(field("Name"), field("Town"))
    assert status(task, before, screen(field("Name", "Ada"), field("Town", "Rome"))) == "verified"
    assert status(task, before, screen(field("Name", "Rome"), field("Town", "Ada"))) != "verified"


def test_typing_goes_on_in_the_field_last_named():
    before, after = screen(field("Town", "", "focused"), field("Name")), screen(field("Town"), field("Name", "Ada L"))
    assert status('type "Ada" into Name, then type " L"', before, after) == "verified"


def test_a_password_is_never_quoted():
    form = screen(node("textbox", "Password", None, "editable", "password"))
    assert "hunter2" not in str(verdict('type "hunter2" into Password', form, form))


def test_a_page_that_was_already_open_is_no_visit_to_its_site():
    deep = screen(url="https://c.test/shop")
    assert (status("go to c.test", deep, deep), status("go to c.test", screen(), deep)) == ("failed", "verified")


def test_a_link_that_meets_a_sign_in_page_has_not_opened_its_own():
    def after(*nodes):
        return screen(node("tab", "Invoices", None, "selected"), *nodes, title="Invoices")

    before, password = screen(node("link", "Invoices")), field("Password", None, "password")
    assert status("click Invoices", before, after(text("Invoice 7"))) == "verified"
    assert status("click Invoices", before, after(password)) == "unverified"


@pytest.mark.parametrize(
    ("task", "was", "now", "expected"),
    [
        ('replace "15" with "18"', "15 euros", "18 euros", "verified"),
        ('replace "15" with "18"', "15 euros since 2015", "18 euros since 2018", "unverified"),
        ('type "call Jo"', "passport: ", "passport: call Jo", "verified"),
        ('type "call Jo"', "passport", "passcall Joport", "unverified"),
    ],
)
def test_an_edit_that_lands_within_another_word_or_number_is_doubted(task, was, now, expected):
    assert status(task, screen(document(was)), screen(document(now))) == expected


@pytest.mark.parametrize(("title", "expected"), [("invoice 104.txt", "verified"), ("invoice 1042.txt", "unverified")])
def test_a_window_with_a_longer_number_is_not_the_one_asked_for(title, expected):
    assert status('switch to "invoice 104"', screen(), screen(title=title)) == expected


@pytest.mark.parametrize(("title", "expected"), [("/a/budget.txt", "verified"), ("/a/old-budget.txt", "unverified")])
def test_a_window_with_a_longer_file_name_is_not_the_one_asked_for(title, expected):
    assert status("switch to budget.txt", screen(), screen(title=title)) == expected


def test_a_file_that_is_not_what_its_name_says_is_not_saved():
    saved = replace(written(""), document=None, fault=DAMAGED, is_damaged=True)
    before, after = (screen(document("Lift"), files={"/n.pdf": state}) for state in (MISSING, saved))
    assert status("save as /n.pdf", before, after) == "unverified"


_PIECES = [
    "open notes", "switch to Mail", 'type "x"', 'type "" into Name', "clear the Name field", "press enter", "press tab",
    "click Name", "double click it", "select all", "save", "save as /n.txt", 'replace "" with "\\1"',
    "tick Bold", "close window", "press ctrl+n",
    'choose "" from ""', 'wait for " "', 'wait for "x"', "scroll down", "go to c.test",
    "tell me what it is", 'click ""', 'switch to ""', 'tick ""',
]  # fmt: skip


@given(st.lists(st.sampled_from(_PIECES), min_size=1, max_size=6).map(", ".join) | st.text(min_size=1), st.text())
def test_any_task_gets_a_verdict_and_an_empty_desktop_verifies_none(task, answer):
    assert verdict(task, editor("old"), editor("oldx", written("oldx")), apps=NOTES, answer=answer).reason
    assert status(task, EMPTY, EMPTY, apps=NOTES, answer=answer) != "verified"
