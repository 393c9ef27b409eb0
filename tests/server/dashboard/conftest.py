import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from truehand.server.dashboard.access import Access

OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
TIMEOUT_MS = 40_000
expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture
def server(running_server, monkeypatch):
    """On the desktop of `bench`, idle and with no runs. The test shares its home, as its user would."""
    monkeypatch.setenv("TRUEHAND_HOME", str(running_server.home))
    yield running_server
    if run_id := running_server.status()["id"]:
        running_server.http.post("/abort")
        running_server.finished(run_id)
    for folder in ("runs", "skills", "jobs"):
        shutil.rmtree(running_server.home / folder, ignore_errors=True)


@pytest.fixture
def link(server):
    return Access(server.port).link()


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)


@pytest.fixture
def blank(chromium):
    """A tab in which an uncaught error, or anything that the policy forbids, fails the test."""
    faults = []
    with chromium.new_context(viewport={"width": 1280, "height": 800}) as context:
        context.set_default_timeout(TIMEOUT_MS)
        context.on("weberror", lambda fault: faults.append(fault.error.message))
        context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        yield context.new_page()
    assert faults == []


@pytest.fixture
def page(blank, link):
    """The dashboard, signed in."""
    blank.goto(link)
    expect(blank.locator("#state")).to_have_text("Idle")
    return blank
