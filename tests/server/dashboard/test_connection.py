"""A tab outlives its server, and its sign-in."""

import contextlib

import pytest
from playwright.sync_api import expect

from tests.server.dashboard.using import button, expect_status, submit
from tests.support.servers import Server, free_port, on_desktop
from truehand.server.dashboard.access import Access


@pytest.fixture
def start(home):
    """Starts servers one after another, on one port and with one home."""
    port = free_port()
    with contextlib.ExitStack() as servers:
        yield lambda *flags, env=None: servers.enter_context(
            Server("start", *flags, port=port, env={"TRUEHAND_HOME": str(home)} | (env or {}))
        )


def test_a_tab_catches_up_after_a_restart_and_asks_before_it_shows_the_real_desktop(blank, start, bench):
    page, first = blank, start("--virtual")
    page.goto(Access(first.port).link())
    run_id = first.http.post("/task", json={"task": "wait 30 seconds"}).json()["id"]
    expect_status(page, "Running")
    page.goto(f"{first.url}/#/runs/{run_id}")
    expect(page.locator(".ending .badge")).to_have_text("Running")

    first.process.kill()
    expect(page.locator("#offline")).to_contain_text(f"truehand dashboard --virtual --port {first.port}")
    # To this server, the test's desktop is the user's own.
    start(env=on_desktop(bench.platform))
    warning = page.get_by_role("heading", name="The server now operates your real desktop")
    expect(warning).to_be_visible()
    page.reload()
    expect(warning).to_be_visible()
    button(page, "Go on with your real desktop").click()
    expect(page.locator(".ending .badge")).to_have_text("Interrupted")
    page.goto(f"{first.url}/#/")
    expect(page.locator(".elsewhere")).to_have_text("The latest runwait 30 secondsInterrupted")


def test_a_tab_shows_no_view_while_signed_out_and_works_again_after_a_sign_in_elsewhere(page, server):
    def break_the_stream():
        page.evaluate("stop()")

    page.context.clear_cookies()
    break_the_stream()
    expect(page.get_by_text("This browser is not signed in")).to_be_visible()
    page.evaluate("location.hash = '#/tools'")
    page.evaluate("location.hash = '#/'")
    expect(page.get_by_label("Task", exact=True)).to_have_count(0)

    page.context.new_page().goto(Access(server.port).link())
    submit(page, "wait 30 seconds")
    expect_status(page, "Running")
    button(page, "Stop").click()
    expect_status(page, "Stopped")
