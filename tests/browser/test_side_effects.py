"""What a page did without showing it. The server and the disk are the judges."""

import socket
import time
from pathlib import Path

from tests.support.waiting import until
from truehand.browser import page
from truehand.browser.activity import Activity


def test_requests_are_effects_with_their_status_by_either_family_of_tools(surfer):
    slow = surfer.pages.add("", delay=8)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        surfer.open(f"""<script>ask = (url, method) => fetch(url, {{method, body: "1"}}).catch(() => {{}})</script>
            <button onclick="ask('/tell?key=sesame', 'POST')">Store</button>
            <button onclick="ask('/tell', 'PUT')">Refused</button>
            <button onclick="fetch('{slow}')">Slow</button>
            <button onclick="ask('http://127.0.0.1:{closed.getsockname()[1]}/', 'POST')">Offline</button>""")
        start = time.monotonic()
        for result in (surfer.call("cdp_click", text="Store"), surfer.call("smart_click", target="Store")):
            assert result.text.startswith("changed") and '/tell", HTTP 200' in result.text, result.text
        assert surfer.told == [1, 1]
        assert "failed with HTTP 501" in surfer.call("cdp_click", text="Refused").text
        assert "failed with net::ERR_CONNECTION_REFUSED" in surfer.call("cdp_click", text="Offline").text
    surfer.call("cdp_click", text="Slow")
    heard = surfer.session.machine.browser.activity.since(start)
    assert (heard[-1].url, heard[-1].is_pending, "sesame" in repr(heard)) == (slow, True, False)


def test_each_download_is_told_with_its_path(surfer, tmp_path):
    file = surfer.pages.add("figures", headers={"Content-Disposition": f"attachment; filename={tmp_path.name}.txt"})
    surfer.open(f'<a href="{file}">Report</a>')
    paths = []
    try:
        for _ in range(2):
            text = surfer.call("cdp_click", text="Report").text
            assert text.startswith("changed") and "downloaded: " in text, text
            paths.append(Path(text.partition('downloaded: "')[2].partition('"')[0]))
        assert paths[0] != paths[1] and all(path.read_text().endswith("figures") for path in paths)
    finally:
        for path in paths:
            path.unlink()
        surfer.attempt("key_press", key="escape")


def test_a_click_that_keeps_the_page_busy_is_said_to_have_been_sent(surfer, monkeypatch):
    gate = surfer.pages.add("", delay=3)
    wait = f"const wait = new XMLHttpRequest(); wait.open('GET', '{gate}', false); wait.send(); tell('done')"
    surfer.open(f'<button onclick="{wait}">Work</button>')
    monkeypatch.setattr(page, "_INPUT_SECONDS", 1)
    result = surfer.attempt("cdp_click", text="Work")
    assert (result.code, result.data["sent"], "The input was sent" in result.text) == ("timeout", True, True)
    until(lambda: surfer.told == ["done"])


def test_a_request_that_a_page_keeps_making_by_itself_is_known_as_such():
    activity = Activity()
    for _ in range(2):
        activity.add_request("POST", "https://example.org/heartbeat")
    activity.note_input()
    heard = [activity.add_request("POST", f"https://ada:pw@example.org/{path}?q=1") for path in ("heartbeat", "save")]
    assert [(each.url, each.is_background) for each in heard] == [
        ("https://example.org/heartbeat", True),
        ("https://example.org/save", False),
    ]
