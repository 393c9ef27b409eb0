import os
import subprocess
import time

import httpx2
import pytest

from tests.support.servers import COMMAND, free_port
from truehand.safety.apps import DASHBOARD_TITLE
from truehand.server.dashboard import access
from truehand.server.dashboard.access import Access


def sign_in(link):
    """The cookie's header, and the proof."""
    answer = httpx2.get(link, trust_env=False)
    return answer.headers.get("set-cookie"), answer.headers["location"].partition("#proof=")[2]


def get(server, path, cookie="", **options):
    headers = {"Cookie": cookie.partition(";")[0]} | options.pop("headers", {})
    return httpx2.get(server.url + path, headers=headers, trust_env=False, **options)


def code_of(link):
    return link.partition("code=")[2]


def test_the_link_sets_a_strict_cookie_once(server, link):
    cookie, proof = sign_in(link)
    assert cookie.startswith(f"truehand-{server.port}=")
    assert {"httponly", "samesite=strict"} <= set(cookie.lower().split("; "))
    assert get(server, "/status", cookie, params={"proof": proof}).is_success
    assert sign_in(link) == (None, "")


def test_the_cookie_counts_only_with_its_own_proof_and_from_its_own_origin(server, link):
    (cookie, proof), (_, other_proof) = sign_in(link), sign_in(Access(server.port).link())
    assert get(server, "/status", cookie).status_code == 401
    assert get(server, "/status", params={"proof": proof}).status_code == 401
    for wrong in (other_proof, "é"):
        assert get(server, "/status", cookie, params={"proof": wrong}).status_code == 401
    neighbour = {"Origin": f"http://127.0.0.1:{server.port + 1}"}
    assert get(server, "/status", cookie, params={"proof": proof}, headers=neighbour).status_code == 403


def test_the_token_gets_no_cookie_and_is_in_no_page(server):
    for path in ("/", "/sign-in", f"/sign-in?code={server.token}", "/dashboard/about", "/static/api.js"):
        answer = server.http.get(path)
        assert "set-cookie" not in answer.headers
        assert server.token not in answer.text + answer.headers.get("location", "")


def test_a_link_is_good_for_one_server_and_a_few_minutes(home, monkeypatch):
    earlier = Access(4000).link()
    server = Access(4000)
    assert server.redeem(code_of(earlier)) is None
    assert server.redeem(code_of(Access(4001).link())) is None
    cookie, late = server.redeem(code_of(server.link())), server.link()
    assert server.redeem(cookie) is None and not server.knows(code_of(late))

    later = time.time_ns() + (access.LINK_SECONDS + 1) * 10**9
    monkeypatch.setattr(time, "time_ns", lambda: later)
    assert server.redeem(code_of(late)) is None
    assert Access(4000).knows(cookie)
    later += access.COOKIE_SECONDS * 10**9
    assert not server.knows(cookie)


@pytest.mark.parametrize(
    "path", ["/runs", "/runs/1/export", "/events", "/dashboard/screen", "/dashboard/audit", "/dashboard/approvals/1"]
)
def test_nothing_is_shown_to_a_stranger(server, path):
    assert get(server, path).status_code == 401


def test_the_page_is_strict_unframed_and_titled_even_for_a_stranger(server):
    page = get(server, "/")
    assert (page.status_code, server.http.get("/").status_code) == (401, 200)
    assert f"<title>{DASHBOARD_TITLE}</title>" in page.text
    policy = page.headers["content-security-policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
    assert page.headers["x-frame-options"] == "DENY"


def test_the_dashboard_and_the_trainer_never_share_an_origin(server):
    assert get(server, "/trainer/").headers["location"] == f"http://localhost:{server.port}/trainer/"
    by_other_name = get(server, "/sign-in?code=1", headers={"Host": f"localhost:{server.port}"})
    assert by_other_name.headers["location"] == f"{server.url}/sign-in?code=1"


def test_the_command_opens_the_link_that_it_prints(server, tmp_path):
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    browser.chmod(0o700)
    server.env["BROWSER"] = str(browser)
    printed = server.truehand("dashboard").stdout
    assert (tmp_path / "opened").read_text() == printed
    assert sign_in(printed.strip())[0]


def test_the_command_starts_a_server_if_none_runs_and_a_watcher_does_not_hold_up_its_end(home):
    port = free_port()
    command = [*COMMAND, "dashboard", "--no-open", "--port", str(port)]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=os.environ, text=True, **pipes) as process:
        try:
            cookie, proof = sign_in(next(line for line in process.stdout if "/sign-in" in line).strip())
            options = {"headers": {"Cookie": cookie.partition(";")[0]}, "params": {"proof": proof}, "timeout": 30}
            with httpx2.stream("GET", f"http://127.0.0.1:{port}/events", trust_env=False, **options) as events:
                process.terminate()
                assert b"idle" in events.read()
        finally:
            process.terminate()
        assert "ERROR" not in process.communicate(timeout=30)[1]
