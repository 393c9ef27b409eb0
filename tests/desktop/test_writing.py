import re
import string
import threading

import pytest

from tests.support.forms import Form
from tests.support.probes import Probe
from tests.support.waiting import until
from truehand import TruehandError


def test_text_goes_into_the_labelled_field_and_is_read_back(bench, form):
    outcomes = [bench.desktop.type("Ada", into="Name"), bench.desktop.type("ada@example.org", into="Email")]
    assert (form.text("Name"), form.text("Email")) == ("Ada", "ada@example.org")
    assert [outcome.status for outcome in outcomes] == ["confirmed"] * 2, outcomes


def test_text_is_added_after_what_is_there_or_replaces_it(bench, form):
    bench.desktop.type("a rather long first value", into="Name")
    bench.desktop.click("Email")
    bench.desktop.type(" too", into="Name")
    assert form.text("Name") == "a rather long first value too"
    bench.desktop.type("Grace", into="Name", replace=True)
    assert form.text("Name") == "Grace"
    bench.desktop.type("", into="Name", replace=True)
    assert form.text("Name") == ""


def test_any_text_arrives_exactly(bench, form):
    text = "Привет Éé ñ ß 😀 a<b>c " + string.printable[:95]
    bench.desktop.type(text, into="Name")
    assert form.text("Name") == text


def test_tab_and_newline_move_on_and_submit(bench, gtk_form):
    bench.desktop.type("Ada\n", into="Name")
    assert (gtk_form.text("Name"), gtk_form.events("pressed")) == ("Ada", ["Enter in Name"])


def test_a_password_is_typed_but_never_told(bench, form):
    told = [bench.call("smart_type", text="hunter22", target="Password"), bench.call("read_screen")]
    told += [bench.attempt("smart_read", target="Password"), bench.attempt("get_focused_element")]
    assert form.text("Password") == "hunter22"
    assert "hunter22" not in repr(told)
    assert told[0].data["outcome"] == "changed"


def test_keys_do_not_follow_a_window_that_took_the_focus(bench, form, tmp_path):
    thief = Form(bench, tmp_path, "tk", title="Thief")
    thief.order("move", 850, 20)
    bench.desktop.focus("Order form")
    bench.desktop.click("Name")
    bench.platform.windows.focus(thief.window)
    bench.session.poll(lambda: bench.windows()[0].title == "Thief" and bench.windows()[0].active, 10)
    for attempt in (lambda: bench.desktop.type("secret plan"), lambda: bench.desktop.press("a")):
        with pytest.raises(TruehandError, match="Thief") as refusal:
            attempt()
        assert refusal.value.code == "focus_lost"
    assert thief.events("key") == []
    bench.desktop.type(
        "secret plan",
        into=next(e for e in bench.desktop.elements() if (e.window, e.name) == ("Order form", "Name")),
    )
    assert form.text("Name") == "secret plan"


def test_every_spelling_of_a_key_has_the_same_effect(bench, gtk_form):
    bench.desktop.click("Name")
    for key in ("enter", "Return", "RETURN"):
        bench.desktop.press(key)
    assert bench.attempt("key_press", key="notakey").code == "bad_arguments"
    assert gtk_form.events("key") == [["Return", 0]] * 3


@pytest.mark.parametrize("text", ["", "a\x1bb", "a\0b", "\ud83d", "x" * 100_001], ids=range(5))
def test_text_that_cannot_be_typed_is_refused(bench, text):
    assert bench.attempt("type_text", text=text).code == "bad_arguments"


def test_a_button_is_no_field(bench, gtk_form):
    result = bench.attempt("smart_type", text="x", target="Apply")
    assert result.code == "not_found" and 'textbox "Email"' in result.text
    assert gtk_form.events("pressed") == []


def test_a_blocking_save_dialog_is_reported_and_takes_any_name(bench, tmp_path):
    desktop, path = bench.desktop, tmp_path / "résumé 1.txt"
    desktop.open_app("mousepad")
    assert desktop.type("one\n\ttwo\n\tthree").status == "confirmed"
    assert 'dialog "Save As"' in desktop.click("File > Save As").text
    assert 'closed: dialog "Save As"' in desktop.type(f"{path}\n", into="Name", replace=True).text
    assert path.read_text() == "one\n\ttwo\n\tthree"


def test_a_path_that_is_typed_at_a_choosers_list_arrives_whole(bench, tmp_path):
    (path := tmp_path / "notes two.txt").write_text("Two")
    bench.launch("mousepad", "--disable-server")
    bench.desktop.press("ctrl+o")
    bench.call("wait_for", kind="window_title", value="Open File")
    bench.desktop.type(f"{path}\n")
    bench.call("wait_for", kind="window_title", value="notes two.txt")


def test_a_key_is_repeated_or_held(bench, gtk_form):
    bench.desktop.type("abcdef", into="Name")
    assert "pressed backspace 4 times" in bench.call("key_press", key="backspace", repeat=4).text
    bench.desktop.press("x", repeat=2)
    assert gtk_form.text("Name") == "abxx"
    # The X server repeats a key that stays down.
    bench.call("key_press", key="z", hold_ms=1200)
    assert gtk_form.text("Name").startswith("abxxzz")
    assert bench.attempt("key_press", key="a", repeat=0).code == "bad_arguments"


def test_a_repeated_or_held_key_never_answers_the_dialog_that_it_opened(bench, gtk_form):
    for args, sent in (({"repeat": 3}, "Sent 1 of 3 presses"), ({"hold_ms": 5000, "key": "enter"}, "held down")):
        bench.call("invoke_element", name="Tidy", action="focus")
        result = bench.attempt("key_press", **{"key": "space"} | args)
        assert (result.code, result.data["sent"], sent in result.text) == ("focus_lost", True, True), result.text
        bench.call("smart_click", target="No")
    assert gtk_form.events("pressed") == []


def test_typing_that_another_window_cuts_short_says_how_much_was_sent(bench, gtk_form, tmp_path):
    thief = Form(bench, tmp_path, "tk", title="Thief")
    bench.desktop.focus("Order form")
    bench.desktop.click("Name")

    def steal():
        until(lambda: gtk_form.log.stat().st_size > 5000)
        bench.platform.windows.focus(thief.window)

    threading.Thread(target=steal).start()
    result = bench.attempt("type_text", text="x" * 16_000)
    assert (result.code, result.data["sent"]) == ("focus_lost", True)
    least, most = (
        int(n.replace(",", "")) for n in re.search(r"between (\S+) and (\S+) of 16,000", result.text).groups()
    )
    assert least <= len(gtk_form.text("Name")) + len(thief.events("key")) <= most


def test_a_terminals_line_is_not_replaced_blindly(bench):
    with Probe(bench.platform, "xterm") as terminal:
        terminal.start_afresh()
        bench.call("type_text", text="abc")
        result = bench.attempt("smart_type", text="xyz", replace=True)
        assert (result.code, result.data["sent"], "ctrl+u" in result.text) == ("unavailable", False, True)
        bench.call("type_text", text="!")
        until(lambda: terminal.text() == "abc!")


def test_a_save_names_the_file_that_it_wrote_and_only_then(bench, tmp_path):
    (path := tmp_path / "notes.txt").write_text("")
    bench.launch("mousepad", path, title="notes.txt")
    bench.desktop.type("Hello")
    assert "saved:" not in bench.desktop.press("ctrl+shift+s").text
    assert "saved:" not in bench.desktop.press("escape").text
    assert f'saved: "{path}" was written' in bench.desktop.press("ctrl+s").text
    assert path.read_text() == "Hello"


def test_a_key_that_only_moves_the_caret_says_where_to(bench, gtk_form):
    bench.call("smart_type", target="Name", text="Ada King")
    texts = [bench.call("key_press", key=key).text for key in ("ctrl+left", "home", "home")]
    assert [text.partition(":")[0] for text in texts] == ["changed", "changed", "unchanged"]
    assert 'caret: at 4, after "Ada "' in texts[0] and "caret: at 0" in texts[1]
