"""What counts as proof, and what speaks against a run."""

import pytest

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
    with_dialog,
    written,
)  # fmt: skip

READY, SAVED = screen(text("Ready")), screen(text("Saved"))


def test_there_are_six_signals_each_with_a_detail():
    signals = verdict("tidy up", READY, with_dialog("Oh", text("Could not save"), behind=[text("Ready")])).signals
    assert [(signal.name, signal.value) for signal in signals] == [
        ("pixel_difference", True), ("window_state", True), ("focus_change", True), ("ocr_change", True),
        ("task_assertions", None), ("new_errors", True),
    ]  # fmt: skip
    assert '"Could not save"' in signals[3].detail and 'dialog "Oh"' in signals[1].detail
    assert all(signal.detail for signal in signals)


def test_change_alone_is_unverified():
    assert status("tidy up", READY, screen(text("Tidy"), windows=[window("Other", 3)])) == "unverified"


def test_one_false_assertion_outweighs_every_other_signal():
    after = screen(text("Saved", window=3), windows=[window("Other", 3)])
    assert status("tidy up", READY, after, expect=["text_visible=Saved", "text_visible=Sent"]) == "failed"


@pytest.mark.parametrize("task", ["tidy up", "click Apply"])
def test_a_claim_with_nothing_changed_is_rejected(task):
    found = verdict(task, READY, READY)
    assert (found.status, found.reason) == ("failed", "Nothing has changed since the task began.")


@pytest.mark.parametrize("task", ["press ctrl+c", "find my last order", "Summarise this page", "make sure it is tidy"])
def test_a_task_that_may_leave_no_trace_is_not_rejected_for_that(task):
    assert status(task, READY, READY, answer="Lorem.") == "unverified"


@pytest.mark.parametrize("source", ["expect", "proof"])
def test_text_that_was_there_before_proves_nothing(source):
    checks = {source: ["text_visible=Saved"]}
    assert status("keep my work", READY, SAVED, **checks) == "verified"
    assert status("keep my work", SAVED, screen(text("Saved"), text("Other")), **checks) == "unverified"
    assert status("keep my work", SAVED, screen(text("Saved"), text("Saved", key="2")), **checks) == "verified"


def test_text_that_a_scroll_brings_into_view_is_not_new():
    before = screen(text("Ready"), offscreen=(text("Saved"),))
    assert status("keep my work", before, SAVED, expect=["text_visible=Saved"]) == "unverified"


@pytest.mark.parametrize("check", ["text_visible=late", "element_value:Message=late"])
def test_an_echo_of_the_keys_does_not_prove_a_send(check):
    before, after = screen(field("Message")), screen(field("Message", "late"), text("Preview: late"))
    assert status("Let Sam know I am late", before, after, proof=[check]) == "unverified"
    assert status("send word that I am late", before, after, expect=[check]) == "unverified"
    assert status("write down how I am", before, after, expect=[check]) == "verified"


def test_a_file_that_was_there_before_proves_no_save():
    old = {"/n.txt": stored("hi")}
    before, after = screen(document("hi"), files=old), screen(document("hi"), text("Busy"), files=old)
    assert status("keep it", before, after, expect=["file_contains:/n.txt=hi"]) == "unverified"
    assert status("save as /n.txt", before, after) == "failed"
    assert status("save as /n.txt", before, screen(document("hi"), files={"/n.txt": written("hi")})) == "verified"


def test_a_text_that_is_merely_out_of_sight_has_not_gone():
    before = screen(document("call the dentist"), url="a")
    hidden = {
        "minimized": screen(windows=[window(minimized=True, active=False)], url="a"),
        "another tab": screen(document("", key="new"), url="a"),
        "scrolled": screen(offscreen=(document("call the dentist"),), url="a"),
    }
    for way, after in hidden.items():
        assert status("drop that", before, after, expect=["text_gone=dentist"]) == "unverified", way
    assert status("drop that", before, screen(document(""), url="a"), expect=["text_gone=dentist"]) == "verified"


@pytest.mark.parametrize(
    "message", ["Could not be saved.", "Not saved", "Error: disk full", "Upload failed", "Email is required"]
)
def test_an_error_in_words_alone_fails_only_a_run_that_no_check_proves(message):
    after = screen(text("Saved"), text(message))
    found = verdict("keep my work", READY, after, expect=["text_visible=Saved"])
    assert found.status == "unverified" and message in found.reason
    assert status("keep my work", READY, after) == "failed"
    assert (
        status("keep my work", READY, screen(text("Saved"), node("alert", message)), expect=["text_visible=Saved"])
        == "failed"
    )


@pytest.mark.parametrize(
    "harmless",
    [
        document("Error: the upload failed"), node("cell", "Failed"), text("error.log"), text("failed-builds.txt"),
        text("Finished with 0 errors"), text("No error"), node("button", "Try again"), text("Could not connect"),
    ],
    ids=lambda one: one.name or "document",
)  # fmt: skip
def test_error_words_in_content_or_from_before_are_no_new_error(harmless):
    before = screen(text("Could not connect"), document(""))
    assert status("keep my work", before, screen(text("Saved"), harmless), expect=["text_visible=Saved"]) == "verified"


def test_an_error_that_the_task_waits_for_is_no_fault():
    assert status('click Go and wait for "Invalid code"', READY, screen(text("Invalid code."))) == "verified"


def test_a_page_about_errors_is_not_an_error_page():
    before = screen(url="https://a.test/")
    article, missing = (screen(text(words), url="https://b.test/") for words in ("Why we failed", "404 Not Found"))
    assert (status("go to b.test", before, article), status("go to b.test", before, missing)) == ("verified", "failed")


def test_a_dialog_that_still_waits_is_not_done():
    buttons = node("button", "Yes"), node("button", "No")
    after = with_dialog("Sure?", text("Overwrite report?"), *buttons, files={"/r": written("x")})
    found = verdict("export it", screen(files={"/r": MISSING}), after, expect=["file_exists=/r"])
    assert (found.status, found.reason) == ("failed", 'Dialog "Sure?" is still waiting.')
    assert status("export it", READY, after, expect=["text_visible=report"]) == "failed"


def test_a_dialog_may_be_what_was_asked_for():
    after = with_dialog("Print", node("button", "Cancel"), node("button", "Print"))
    assert status("click File > Print", READY, after) == "verified"
    assert status("bring up printing", READY, after, expect=["window_title=Print"]) == "verified"
    assert status("press ctrl+p", READY, after) == "unverified"


def test_an_app_may_open_with_a_dialog_but_the_work_in_it_may_not_end_in_one():
    apps, before = {"notes": ("Notes",)}, screen(windows=[], files={"/n.txt": MISSING})
    after = with_dialog("Keep this format?", behind=[document("x")], files={"/n.txt": written("x")})
    assert status("open notes", before, after, apps=apps) == "verified"
    assert status('open notes, type "x" and save as /n.txt', before, after, apps=apps) == "failed"
