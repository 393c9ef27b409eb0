import json
import os
import pty
import re
import signal
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from tests.support.servers import COMMAND, Server, on_desktop, truehand
from tests.support.waiting import until


@pytest.mark.slow
def test_the_demo_task_ends_verified_with_exactly_that_text(tmp_path, home):
    path = tmp_path / "hello.txt"
    done = truehand("run", "--virtual", "--accept", f'open Mousepad, type "Héllo, 世界" and save it as "{path}"')
    assert done.returncode == 0, done.stdout + done.stderr
    assert path.read_text() == "Héllo, 世界"
    assert "1. open_app" in done.stdout and "\nverified" in done.stdout
    assert json.loads(Path(done.stdout.split("Report: ")[1].strip()).read_text())["status"] == "verified"


def test_importing_and_help_need_no_display_and_load_nothing_heavy():
    check = "import sys, truehand, truehand.cli; sys.exit(len({'numpy', 'pydantic', 'cv2'} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
    assert "doctor" in truehand("--help").stdout


@pytest.mark.parametrize(
    ("arguments", "status", "says"),
    [
        (["run", "open Mousepad"], 1, "DISPLAY"),
        (["run", " "], 2, "empty"),
        (["run", "x", "--expect", "happy=yes"], 2, "text_visible"),
        (["run", "x", "--virtual", "--size", "big"], 2, "WIDTHxHEIGHT"),
        (["call", "read_screen", "{"], 2, "JSON"),
        (["status"], 1, "truehand start"),
    ],
)
def test_a_fault_is_one_clear_message(arguments, status, says):
    done = truehand(*arguments)
    assert done.returncode == status and says in done.stdout + done.stderr and "Traceback" not in done.stderr


def test_nothing_runs_before_consent(home):
    env = {"TRUEHAND_ACCEPT": ""}
    refused = truehand("run", "--virtual", "open Mousepad", env=env)
    assert refused.returncode == 2 and "consent --accept" in refused.stderr
    flags = ("--accept", "--status", "--revoke", "--status")
    assert [truehand("consent", flag, env=env).returncode for flag in flags] == [0, 0, 0, 2]


def test_json_is_alone_on_stdout_and_the_exit_status_tells_the_ending(bench, gtk_form):
    done = truehand("run", "click Delete", "--json", env=on_desktop(bench.platform))
    assert (done.returncode, json.loads(done.stdout)["status"]) == (5, "needs_approval")


@pytest.mark.parametrize(("answer", "status", "pressed"), [(b"y\n", 0, ["Delete"]), (b"\n", 1, [])])
def test_a_person_approves_at_the_terminal_and_typing_ahead_does_not_count(bench, gtk_form, answer, status, pressed):
    ours, theirs = pty.openpty()
    command = [*COMMAND, "run", "click Delete", "--expect", "text_visible=Delete done"]
    process = subprocess.Popen(
        command, env=os.environ | on_desktop(bench.platform), stdin=theirs, stdout=theirs, stderr=theirs
    )
    os.write(ours, b"y\n")
    shown = b""
    while b"[y/N]" not in shown:
        shown += os.read(ours, 4096)
    os.write(ours, answer)
    assert (process.wait(60), gtk_form.events("pressed")) == (status, pressed)
    os.close(ours)
    os.close(theirs)


def test_ctrl_c_stops_a_run_and_keeps_its_report(bench, gtk_form):
    command = [*COMMAND, "run", "click Apply and wait 60 seconds", "--json"]
    process = subprocess.Popen(command, env=os.environ | on_desktop(bench.platform), stdout=subprocess.PIPE)
    until(lambda: gtk_form.events("pressed"), timeout=60)
    process.send_signal(signal.SIGINT)
    assert (json.loads(process.communicate()[0])["status"], process.returncode) == ("stopped", 130)


def test_call_task_status_and_stop_talk_to_the_server(bench, gtk_form):
    with Server("start", env=on_desktop(bench.platform)) as server:
        found = json.loads(server.truehand("call", "find_element", '{"name": "Apply"}', "--json").stdout)
        server.truehand("call", "smart_click", json.dumps({"target": found["data"]["elements"][0]["id"]}))
        image = Path(server.truehand("call", "desktop_screenshot").stdout.splitlines()[-1])
        assert image.read_bytes().startswith(b"\xff\xd8")
        image.unlink()
        assert server.truehand("call", "--virtual", "smart_click", '{"target": "Apply"}').returncode == 2
        assert server.truehand("task", 'type "Ada" into Name').returncode == 0
        assert (gtk_form.events("pressed"), gtk_form.text("Name")) == (["Apply"], "Ada")

        assert server.truehand("status").stdout.startswith("idle")
        busy = server.truehand("serve")
        assert busy.returncode == 1 and f"port {server.port}" in busy.stderr
        assert server.truehand("stop").returncode == 0
        assert server.process.wait(30) == 0


def test_a_stranger_on_the_port_is_neither_stopped_nor_shown_the_token(home):
    seen = []

    class Stranger(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append((self.command, self.headers["Authorization"]))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b'{"status": "ok"}')

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Stranger) as stranger:
        threading.Thread(target=stranger.serve_forever, args=(0.01,), daemon=True).start()
        done = truehand("stop", "--port", stranger.server_port)
        stranger.shutdown()
    assert done.returncode == 1 and "another program" in done.stderr
    assert seen == [("GET", None)]


@pytest.mark.slow
def test_the_doctor_tries_everything():
    done = truehand("doctor", "--virtual", "--json", "--self-test")
    findings = {finding["name"]: finding["status"] for finding in json.loads(done.stdout)}
    assert {findings[name] for name in ("capture", "input", "accessibility", "ocr", "browser")} == {"ok"}, done.stdout
    assert (done.returncode, findings["model"]) == (0, "warn"), done.stdout
    assert truehand("doctor").returncode == 1


def test_control_codes_from_the_screen_do_not_reach_the_terminal(bench):
    bench.call("write_clipboard", text="\x1b]2;owned\x07[bold]x")
    shown = truehand("call", "read_clipboard", env=on_desktop(bench.platform)).stdout
    assert "\x1b" not in shown and "[bold]x" in shown


@pytest.mark.parametrize("fault", ["a typo", "no TOML", "a bad variable", "an unwritable home"])
def test_stop_depends_on_nothing_else(bench, gtk_form, home, fault):
    env = on_desktop(bench.platform)
    program = "from truehand import Desktop\nd = Desktop()\nd.click('Name')\nwhile True: d.press('x')"
    process = subprocess.Popen([sys.executable, "-c", program], env=os.environ | env, stderr=subprocess.PIPE, text=True)
    until(lambda: gtk_form.text("Name"), timeout=60)
    if fault == "an unwritable home":
        # Permissions do not bind root, but nobody can put a file in a folder's place.
        for name in ("stop", "token"):
            (home / name).mkdir()
    else:
        (home / "config.toml").write_text({"a typo": "max-step = 50", "no TOML": "[["}.get(fault, ""))
    done = truehand("stop", env=env | ({"TRUEHAND_MAX_STEPS": "many"} if fault == "a bad variable" else {}))
    assert done.returncode == 0, done.stderr
    assert "truehand stop" in process.communicate(timeout=60)[1]
    assert done.stderr


def test_debug_tells_why_and_no_secret(bench, gtk_form):
    done = truehand("run", 'type "tr0ub4dor" into Password, click Apply', "--debug", env=on_desktop(bench.platform))
    assert gtk_form.text("Password") == "tr0ub4dor"
    assert re.search(r'target: "Apply" best matches e\d+ button "Apply" by accessibility', done.stderr), done.stderr
    assert (
        "gate: click has the tier auto" in done.stderr and "outcome: changed. Read-back: there is none" in done.stderr
    )
    assert "tr0ub4dor" not in done.stderr + done.stdout
