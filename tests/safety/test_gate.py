"""The tiers, on real applications, by every route."""

import threading
import time
from contextlib import contextmanager
from dataclasses import replace

import pytest

from tests.support.forms import Form
from tests.support.probes import Probe
from tests.support.waiting import until
from truehand.safety import audit
from truehand.safety.apps import DASHBOARD_TITLE


def answering(answer, before=lambda approval: None):
    asked = []

    @contextmanager
    def approver(approval):
        asked.append(approval.question)
        before(approval)
        approval.settle(answer)
        yield

    approver.asked = asked
    return approver


def test_a_delete_button_is_held_back_by_every_pointing_route(bench, form):
    x, y = bench.desktop.find("Delete").center
    attempts = [
        ("smart_click", {"target": "Delete"}),
        ("mouse_click", {"x": x, "y": y}),
        ("mouse_double_click", {"x": x, "y": y}),
        ("mouse_drag", {"startX": x - 4, "startY": y, "endX": x + 4, "endY": y}),
        ("invoke_element", {"name": "Delete"}),
        ("batch", {"steps": [{"tool": "smart_click", "args": {"target": "Delete"}}]}),
        ("smart_click", {"target": "Order > Discard order"}),
    ]
    assert [bench.attempt(tool, **args).code for tool, args in attempts] == ["needs_approval"] * len(attempts)
    assert form.events("pressed") == []


def test_one_harmless_word_does_not_clear_a_button(bench, gtk_form):
    for label in ("Cancel plan and delete account", "删除记录", "履歴を削除"):
        gtk_form.order("relabel_apply", label)
        assert bench.attempt("smart_click", target=label).code == "needs_approval", label
    assert gtk_form.events("pressed") == []
    gtk_form.order("relabel_apply", "Cancel")
    bench.call("smart_click", target="Cancel")
    assert gtk_form.events("pressed") == ["Apply"]


def test_a_delete_button_is_held_back_by_every_key(bench, gtk_form):
    bench.call("invoke_element", name="Delete", action="focus")
    for key in ("enter", "space", "KP_Enter", "shift+Return", "alt+d", "ctrl+k"):
        assert bench.attempt("key_press", key=key).code == "needs_approval", key
    for text in (" ", "\n", "x y"):
        assert bench.attempt("type_text", text=text).code == "needs_approval", text
    bench.call("invoke_element", name="Apply", action="focus")
    assert bench.attempt("type_text", text="\t ").code == "needs_approval"
    assert gtk_form.events("pressed") == []


def test_without_a_tree_a_key_after_tab_is_held_back(bench, tk_form):
    bench.call("smart_type", target="Password", text="\t\t\t")
    for tool, args in (("key_press", {"key": "space"}), ("type_text", {"text": "a b"})):
        assert bench.attempt(tool, **args).code == "needs_approval"
    assert tk_form.events("pressed") == []


def test_prose_and_harmless_controls_need_no_approval(bench, form):
    bench.call("smart_type", target="Name", text="Please delete it, pay and send")
    bench.call("key_press", key="space")
    bench.call("smart_click", target="Name")
    bench.call("smart_click", target="Send me news")
    bench.call("mouse_hover", **dict(zip("xy", bench.desktop.find("Delete").center, strict=True)))
    assert (form.text("Name").replace(" ", ""), form.events("toggled")) == ("Pleasedeleteit,payandsend", [True])


def test_yes_to_a_question_about_deleting_is_held_back(bench, gtk_form):
    bench.call("smart_click", target="Tidy")
    assert "Delete all orders?" in bench.attempt("smart_click", target="Yes").text
    bench.call("smart_click", target="No")
    assert gtk_form.events("pressed") == []


def test_the_policy_and_the_allow_list_decide(bench, gtk_form):
    assert bench.attempt("smart_click", bench.using(approve="deny"), target="Delete").code == "denied"
    assert bench.attempt("smart_click", bench.using(allow=["Send"]), target="Delete").code == "needs_approval"
    assert gtk_form.events("pressed") == []
    bench.call("smart_click", bench.using(approve="deny", allow=["delete"]), target="Delete")
    bench.call("smart_click", bench.using(approve="allow"), target="Order > Discard order")
    assert gtk_form.events("pressed") == ["Delete", "Discard order"]


@pytest.mark.parametrize(("answer", "code"), [(True, None), (False, "denied"), (None, "needs_approval")])
@pytest.mark.parametrize("target", ["Delete", "Order > Discard order"])
def test_a_person_is_asked_once(bench, gtk_form, target, answer, code):
    person = answering(answer)
    assert bench.attempt("smart_click", bench.session.with_client(approvers=(person,)), target=target).code == code
    assert len(person.asked) == 1
    assert len(gtk_form.events("pressed")) == int(answer is True)


def test_after_approval_the_target_is_checked_again(bench, gtk_form):
    x, y = bench.desktop.find("Delete").center
    person = answering(
        True, lambda _: (gtk_form.order("insert"), until(lambda: bench.desktop.find("Delete").center[0] > x))
    )
    assert bench.attempt("mouse_click", bench.session.with_client(approvers=(person,)), x=x, y=y).code == "stale"
    assert gtk_form.events("pressed") == []


def test_after_approval_the_keys_go_to_the_window_that_was_approved(bench, gtk_form, tmp_path):
    bench.call("invoke_element", name="Delete", action="focus")
    others = []
    person = answering(True, lambda _: others.append(Form(bench, tmp_path, "tk", title="Where the person answered")))
    bench.call("key_press", bench.session.with_client(approvers=(person,)), key="enter")
    assert (gtk_form.events("pressed"), others[0].events("key")) == (["Delete"], [])


def test_no_input_is_possible_while_a_person_is_asked_but_reading_is(bench, gtk_form):
    seen = []

    def meanwhile(_):
        def other_client():
            seen.append(bench.attempt("read_screen").code)
            hurried = replace(bench.session, deadline=time.monotonic() + 0.3)
            seen.append(bench.attempt("smart_click", hurried, target="Apply").code)

        thread = threading.Thread(target=other_client)
        thread.start()
        thread.join()

    bench.attempt("smart_click", bench.session.with_client(approvers=(answering(False, meanwhile),)), target="Delete")
    assert (seen, gtk_form.events("pressed")) == ([None, "timeout"], [])


def test_a_terminal_runs_nothing_unasked_and_never_wipes_a_disk(bench):
    allowed = bench.using(approve="allow")
    # This terminal runs no shell: it only writes down what it is sent.
    with Probe(bench.platform, "xterm") as terminal:
        terminal.start_afresh()
        bench.call("type_text", text="echo hello")
        bench.call("write_clipboard", text="ls\n")
        attempts = [("key_press", {"key": key}) for key in ("enter", "ctrl+m", "ctrl+j", "shift+insert")]
        for tool, args in (*attempts, ("type_text", {"text": "\n"})):
            assert bench.attempt(tool, **args).code == "needs_approval", args
        bench.call("key_press", allowed, key="enter")
        bench.call("type_text", allowed, text="sudo rm -r")
        assert bench.attempt("type_text", allowed, text="f /").code == "blocked"
        until(lambda: terminal.text() == "echo hello\nsudo rm -r")


def test_blocked_chords_are_blocked_whatever_the_policy(bench, tk_form):
    for key in ("Ctrl+Alt+Del", "alt+control+F2", "win+L", "sysrq"):
        assert bench.attempt("key_press", bench.using(approve="allow"), key=key).code == "blocked"
    assert tk_form.events("key") == []


def test_our_own_dashboard_takes_no_input(bench, tmp_path):
    page = Form(bench, tmp_path, "gtk", title=f"{DASHBOARD_TITLE} - Browser")
    allowed = bench.using(approve="allow")
    assert bench.attempt("smart_click", allowed, target="Apply").code == "blocked"
    assert bench.attempt("key_press", allowed, key="tab").code == "blocked"
    assert bench.attempt("invoke_element", allowed, name="Apply").code == "blocked"
    assert (page.events("pressed"), page.events("key")) == ([], [])


def test_every_call_is_audited_without_what_was_typed(bench, gtk_form, home):
    bench.call("smart_type", target="Password", text="hunter22")
    bench.call("batch", steps=[{"tool": "key_press", "args": {"key": "7"}}])
    bench.attempt("smart_click", target="Delete")
    entries = [(entry["tool"], entry["result"]) for entry in reversed(audit.latest(10))]
    assert entries[:2] == [("type", "preview"), ("smart_type", "changed")]
    assert entries[-1] == ("smart_click", "needs_approval")
    written = (home / "audit.jsonl").read_text()
    assert "hunter22" not in written and '"7"' not in written
