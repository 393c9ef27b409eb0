import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.servers import Server
from tests.support.waiting import until
from truehand.server.app import listen


def test_an_answer_does_not_wait_for_the_clients_acknowledgement():
    with listen(0) as listener, socket.create_connection(listener.getsockname()), listener.accept()[0] as connection:
        assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_the_public_routes_need_no_token(server):
    get = server.anonymous.get
    assert get("/health").json().keys() == {"status", "version", "tools", "platform"}
    assert get("/tools").json()[0]["function"].keys() == {"name", "description", "parameters"}
    assert get("/tools?format=raw").json()[0].keys() == {"name", "description", "category", "parameters"}
    assert "smart_click" in get("/docs").text and "/execute/smart_click" in get("/openapi.json").json()["paths"]
    assert (server.home / "token").stat().st_mode & 0o777 == 0o600
    assert server.token not in server.output.read_text()


def test_no_token_a_foreign_origin_or_a_foreign_host_is_refused_before_any_action(server, gtk_form):
    def status(client, path="/execute/smart_click", **headers):
        return client.post(path, json={"target": "Apply"}, headers=headers).status_code

    assert [status(server.anonymous, path) for path in ("/execute/smart_click", "/task", "/mcp", "/stop")] == [401] * 4
    assert status(server.anonymous, Authorization="Bearer wrong") == 401
    assert [status(server.http, Origin=origin) for origin in ("https://example.org", "null", "http://localhost:1")] == [
        403
    ] * 3
    assert status(server.http, Host=f"example.org:{server.port}") == 403
    assert gtk_form.events("pressed") == []
    assert status(server.http, Origin=server.url) == 200
    assert gtk_form.events("pressed") == ["Apply"]


@pytest.mark.parametrize("path", ["/execute/mouse_hover", "/task", "/confirm"])
@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"\xff\xfe\x00",
        b"[]",
        b'{"x": NaN, "y": 1}',
        b'{"\\ud83d": 1}',
        b"[" * 100_000,
        b'{"x": 1' + b"0" * 5000 + b"}",
    ],
    ids=range(7),
)
def test_a_malformed_body_is_a_coded_400(server, path, body):
    response = server.http.post(path, content=body, headers={"Content-Type": "application/x-www-form-urlencoded"})
    assert (response.status_code, response.json()["code"]) == (400, "bad_arguments")


def test_too_large_a_body_and_an_unknown_tool_are_refused(server):
    assert server.http.post("/execute/type_text", content=iter([b" " * 2**20] * 5)).status_code == 413
    unknown = server.http.post("/execute/fly")
    assert unknown.status_code == 404 and "smart_click" in unknown.json()["available"]


def test_a_screenshot_comes_with_its_scale(server):
    response = server.http.get("/screenshot")
    assert response.content.startswith(b"\xff\xd8")
    assert [response.headers[f"X-{name}"] for name in ("Scale-Factor", "Screen-Width", "Screen-Height")] == [
        "1",
        "1280",
        "800",
    ]


@pytest.mark.parametrize("approved", [True, False])
def test_a_task_waits_for_confirm(server, gtk_form, approved):
    assert server.http.post("/confirm", json={"approved": True}).status_code == 404
    accepted = server.http.post("/task", json={"task": 'click Delete and wait for "Delete done"'}).json()
    until(lambda: server.status()["status"] == "waiting_confirm")
    assert "Delete" in server.status()["pending"]["question"]
    assert server.http.post("/task", json={"task": "click Apply"}).status_code == 409
    server.http.post("/confirm", json={"approved": approved})
    assert server.finished(accepted["id"])["status"] == ("verified" if approved else "failed")
    assert gtk_form.events("pressed") == ["Delete"] * approved
    assert server.http.get("/task-logs").json()[0]["id"] == accepted["id"]
    assert server.http.get("/task-logs/current").json()[0]["tool"] == "smart_click"


@pytest.mark.parametrize(
    ("tool", "args"), [("smart_click", {"target": "Delete"}), ("delegate_to_agent", {"task": "click Delete"})]
)
def test_a_token_holder_cannot_approve_their_own_call(server, gtk_form, tool, args):
    with ThreadPoolExecutor() as pool:
        call = pool.submit(server.execute, tool, **args)
        until(lambda: server.status()["pending"])
        assert server.http.post("/confirm", json={"approved": True}).status_code == 403
        assert server.http.post("/abort").json() == {"aborted": True}
        assert "stopped" in call.result()["text"]
    assert gtk_form.events("pressed") == []


def test_a_delegated_task_reports_its_verdict(server, gtk_form):
    answer = json.loads(server.execute("delegate_to_agent", task='type "Ada" into Name')["text"])
    assert (answer["success"], answer["verified"], answer["steps"], gtk_form.text("Name")) == (True, True, 1, "Ada")
    assert "verified" in server.execute("wait_for", kind="run_finished", value=answer["id"])["text"]


@pytest.mark.slow
def test_schemathesis_finds_no_server_error(tmp_path):
    # No app can start here: this desktop's PATH holds only what the desktop itself needs.
    programs = tmp_path / "bin"
    programs.mkdir()
    for name in ("Xvfb", "openbox", "dbus-daemon", "xkbcomp", "sh"):
        (programs / name).symlink_to(f"/usr/bin/{name}")
    env = {
        "PATH": str(programs),
        "XDG_DATA_DIRS": str(tmp_path),
        "HOME": str(tmp_path),
        "TRUEHAND_BROWSER": "no-such-browser",
    }
    with Server("serve", "--virtual", "--approve", "deny", "--size", "320x240", env=env) as server:
        assert "isError" not in server.execute("get_windows")
        # With no browser, a made-up address leads nowhere.
        assert server.execute("navigate_browser", url=server.url)["code"] == "unavailable"
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"]
        command += ["--header", f"Authorization: Bearer {server.token}", "--checks", "not_a_server_error"]
        command += ["--phases", "fuzzing", "--mode", "all", "--max-examples", "5", "--seed", "1", "--workers", "2"]
        # These end the server, or wait for as long as they are told to.
        command += ["--exclude-path-regex", r"^/(stop|events|doctor.*|execute/(wait|wait_for|smart_click|batch))$"]
        fuzzed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert fuzzed.returncode == 0, fuzzed.stdout[-4000:]
        assert "Traceback" not in server.output.read_text()
