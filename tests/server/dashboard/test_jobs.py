"""A `repeat` job in the history: one entry, with its rows."""

from playwright.sync_api import expect

from tests.server.dashboard.using import button, go
from tests.support.stored_runs import store_job, store_run
from tests.support.waiting import until
from truehand.runs import ledger, store


def test_a_job_is_one_entry_that_follows_its_ledger_and_opens_to_its_rows(page, server):
    store_run(server.home, "000", task="an older task")
    path = store_job(server.home, ["verified"] * 58 + ["failed", "running", None])
    with ledger.opened(path):
        go(page, "History")
        expect(page.locator(".runs .badge")).to_have_text(["Running", "Verified"])
    expect(page.locator(".runs .badge")).to_have_text(["Failed", "Verified"])
    expect(page.locator(".runs li").first).to_contain_text("58 verified, 1 failed, 1 interrupted, 1 pending")

    go(page, 'Book order "{Number}"')
    expect(page.locator(".runs .name").first).to_have_text("Setup: open Order book")
    button(page, "Show more rows").click()
    expect(page.locator(".runs .name").last).to_have_text("Row 62")
    page.get_by_label("Status").select_option("failed")
    go(page, 'Row 60: Book order "60"')
    go(page, "Row 60 of its job")
    expect(page.locator(".runs .badge")).to_have_text(["Failed"])

    go(page, "History")
    button(page, "Move to trash").first.click()
    expect(page.locator(".runs .name")).to_have_text(["an older task"])
    assert store.newest_ids() == ["000"] and len(ledger.read(path)) == 61
    button(page, "Undo").click()
    expect(page.locator(".runs .name")).to_have_count(2)
    until(lambda: not store.newest_ids(trashed=True))
