"""`run_script`, on a real form that logs what it receives."""

import json
import re
import threading

import pytest

from tests.support.waiting import until
from truehand import limits, tools
from truehand.server.service import Service


def script(bench, code, session=None):
    return bench.attempt("run_script", session, code=code)


def audited(home):
    return [json.loads(line) for line in (home / "audit.jsonl").read_text().splitlines()]


def test_a_script_loops_branches_and_computes_and_each_call_is_audited(bench, home, gtk_form):
    code = """
names = [e["name"] for e in read_screen()["elements"] if e["role"] == "button" and e["name"].startswith("Row")]
for name in names[:3]:
    if int(name.split()[1]) % 2:
        print(name, smart_click(target=name)["outcome"])
try:
    smart_click("Nowhere", timeout=0)
except RuntimeError as error:
    print(str(error).split(":")[0])
smart_type(text=6 * 7, target="Name")
{"name": smart_read(target="Name")["text"], "rows": (1, 3)}
"""
    result = script(bench, code)
    assert result.code is None, result.text
    assert (gtk_form.events("pressed"), gtk_form.text("Name")) == (["Row 1", "Row 3"], "42")
    assert result.data["printed"] == "Row 1 changed\nRow 3 changed\nnot_found\n"
    assert result.data["value"] == {"name": "42", "rows": [1, 3]}
    assert "Printed:\n Row 1 changed" in result.text and "untrusted" in result.text
    called = ["read_screen", *["smart_click"] * 3, "smart_type", "smart_read", "run_script"]
    assert [entry["tool"] for entry in audited(home) if entry["tool"] in called] == called
    ending_in_a_read = script(bench, "read_screen()").text
    assert 'button "Apply"' in ending_in_a_read and "source" not in ending_in_a_read


def test_an_error_gives_its_line_what_was_done_and_the_screen(bench, gtk_form):
    result = script(
        bench, "smart_click(target='Apply')\nprint('applied')\nsmart_click(target='Nowhere', timeout=0)\nx()"
    )
    assert (result.code, result.data["line"], result.data["sent"]) == ("not_found", 3, True)
    assert result.text.startswith("not_found: the script ended at line 3 (`smart_click(target='Nowhere'")
    assert "1. smart_click: changed: clicked" in result.text and " applied" in result.text and result.image
    assert gtk_form.events("pressed") == ["Apply"]


def test_a_refusal_cannot_be_caught_and_what_was_held_is_let_go(bench, gtk_form):
    code = "try:\n    smart_click(target='Delete')\nexcept BaseException:\n    smart_click(target='Apply')"
    result = script(bench, code, bench.using(approve="deny"))
    assert (result.code, result.data["line"], gtk_form.events("pressed")) == ("denied", 2, [])
    assert script(bench, "hold(input='shift', down=True)\n1 / 0").code == "failed"
    bench.call("key_press", key="f7")
    assert gtk_form.events("key")[-1] == ["F7", 0]


@pytest.mark.parametrize(
    ("code", "error", "said"),
    [
        ("wait(seconds=0.1)\nx = (", "bad_arguments", "line 2 .*sent no input. SyntaxError"),
        ("def f(row):\n    return row[3]\nf([])", "failed", "line 2 .*IndexError"),
        ("smart_clik(target='Save')", "failed", "NameError"),
        ("wait(seconds=99)", "bad_arguments", "seconds"),
        ("wait(1, seconds=1)", "bad_arguments", "by name: seconds"),
        ("run_script(code='1')", "bad_arguments", "cannot be a step"),
        ("open('{folder}/note.txt').read()", "failed", "no files, network or processes"),
        ("from pathlib import Path\nPath('{folder}/new.txt').write_text('x')", "failed", "no files"),
        ("import os\nos.environ", "failed", "no files"),
        ("import socket", "failed", "No module named 'socket'"),
        ("import subprocess", "failed", "No module named 'subprocess'"),
        ("while True:\n    pass", "timeout", "computed for 2 s"),
        ("rows = 'x' * 10**9", "failed", "MB of memory"),
        ("def f():\n    f()\nf()", "failed", "RecursionError"),
        ("while True:\n    get_screen_size()", "failed", "limit of 20 calls"),
        ("#" * (limits.SCRIPT_CHARACTERS + 1), "bad_arguments", "the limit is"),
    ],
    ids=lambda value: value[:24],
)
def test_a_script_ends_at_a_fault_or_a_limit_and_names_it(bench, tmp_path, monkeypatch, code, error, said):
    monkeypatch.setattr(limits, "SCRIPT_CALLS", 20)
    (tmp_path / "note.txt").write_text("private")
    result = script(bench, code.replace("{folder}", str(tmp_path)))
    assert result.code == error and re.search(said, result.text), result.text
    assert "private" not in result.text and not (tmp_path / "new.txt").exists()


def test_a_script_has_a_time_limit(bench, monkeypatch):
    monkeypatch.setattr(limits, "SCRIPT_SECONDS", 0.3)
    assert script(bench, "import time\ntime.sleep(600)").code == "timeout"


@pytest.mark.parametrize(
    "code",
    ["10**5000", "float('nan'), b'\\xff', {1, 2}, {(1, 2): 3}", "class A: pass\nA(), len", "print('x' * 10**7, 'end')"],
)
def test_any_value_and_any_amount_of_print_can_be_sent_to_a_client(bench, code):
    result = script(bench, code)
    assert result.code is None and len(result.text) <= limits.RESULT_CHARACTERS
    assert "print" not in code or ("beginning is cut" in result.text and result.bare_text.endswith("x end"))
    json.dumps(result.to_json("run_script"), allow_nan=False)


def test_a_password_in_a_script_is_in_no_result_or_log_even_if_its_line_is_never_reached(bench, home, gtk_form):
    typed = script(bench, "word = 'tulip' + '-4471'\nsmart_type(target='Password', text=word)\nprint(word)")
    unreached = script(bench, "1 / 0; set_value('Password', 'daisy-9902'); smart_type(target='PIN', text='771234')")
    assert gtk_form.text("Password") == "tulip-4471"
    told = repr((typed, unreached, audited(home)))
    assert not [secret for secret in ("tulip-4471", "daisy-9902", "771234") if secret in told]


def test_stop_ends_a_script(bench, gtk_form):
    def stop_after_a_key():
        until(lambda: '"F7"' in gtk_form.log.read_text())
        bench.session.stop.set()

    threading.Thread(target=stop_after_a_key).start()
    result = script(bench, "while True:\n    try:\n        key_press(key='f7')\n    except Exception:\n        pass")
    assert result.code == "stopped" and len(gtk_form.events("key")) <= result.data["calls"]


def test_a_long_script_outlives_its_call_and_is_awaited_or_aborted_as_a_run_is(bench, gtk_form):
    service = Service(bench.session.machine, has_agent=False)

    def begin(code):
        begun = service.submit(service.session("mcp"), "run_script", {"code": code}, seconds=2.2).result()
        assert begun.data["status"] == "running" and begun.data["id"] in begun.text
        return {"kind": "run_finished", "value": begun.data["id"], "timeout_ms": 60_000}

    waiting = begin("wait_for(kind='text_visible', value='Go on', timeout_ms=60_000)\nsmart_click('Apply')\n'all done'")
    assert service.status()["status"] == "acting"
    assert tools.call(service.session("mcp"), "wait_for", waiting | {"timeout_ms": 2500}).code == "timeout"
    gtk_form.order("status", "Go on")
    told = tools.call(service.session("mcp"), "wait_for", waiting).text
    assert "finished" in told and "all done" in told and gtk_form.events("pressed") == ["Apply"]

    waiting = begin("import time\ntime.sleep(600)\nsmart_click('Apply')")
    assert service.abort()
    assert "stopped" in tools.call(service.session("mcp"), "wait_for", waiting).text
    assert (service.status()["status"], gtk_form.events("pressed")) == ("idle", ["Apply"])
