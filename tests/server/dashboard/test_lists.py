"""The history, the trash, reports and skills, as a hasty person or one with only a keyboard uses them."""

import re

import pytest
from playwright.sync_api import expect

from tests.server.dashboard.using import button, go
from tests.support.stored_runs import store_job, store_judged_run, store_long_run, store_run, store_skill
from truehand.runs import liveness, store, trash
from truehand.safety import audit

NARROW = {"width": 375, "height": 700}
# What a person cannot see or reach: it sticks out of the window, or out of a box that does not scroll.
CLIPPED = """() => [...document.querySelectorAll("a, button, input, select, td, .badge")].filter((element) => {
  const box = element.getBoundingClientRect();
  if (!box.width || element.closest(".filmstrip")) return false;
  const card = element.closest(".card, nav, body").getBoundingClientRect();
  return box.left < Math.max(0, card.left) - 1 || box.right > Math.min(innerWidth, card.right) + 1;
}).map((element) => element.outerHTML.slice(0, 100))"""


def names(page):
    return page.locator(".runs .name")


def store_many(server, count):
    for number in range(count):
        store_run(server.home, f"{number:03}", task=f"task {number}")


def test_a_double_click_moves_one_run_and_undo_brings_it_back(page, server):
    def slow_double_click(control):
        """The list has changed by the second click."""
        control.hover()
        for count in (1, 2):
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            expect(names(page)).to_have_count(2)

    store_many(server, 3)
    go(page, "History")
    slow_double_click(button(page, "Move to trash").first)
    button(page, "Undo").click()
    expect(names(page)).to_have_count(3)
    assert store.newest_ids(trashed=True) == []

    for run_id in store.newest_ids():
        trash.put(run_id)
    go(page, "Trash")
    slow_double_click(button(page, "Restore").first)
    go(page, "History")
    expect(names(page)).to_have_text(["task 2"])
    expect(page.locator(".notice.error")).to_have_count(0)


def test_the_history_and_live_follow_a_run_of_another_process(page, server):
    with liveness.alive("1"):
        store_run(server.home, "1", task="feed the cat", status="running")
        expect(page.locator(".elsewhere")).to_contain_text("In another processfeed the cat")
        go(page, "History")
        expect(page.locator(".runs .badge")).to_have_text(["Running"])
    expect(page.locator(".runs .badge")).to_have_text(["Interrupted"])
    button(page, "Run again").focus()
    store_run(server.home, "2")
    expect(page.locator(".runs .badge")).to_have_text(["Verified", "Interrupted"])
    expect(button(page, "Run again").last).to_be_focused()


def test_emptying_the_trash_spares_a_run_that_was_restored_meanwhile(page, server):
    store_many(server, 4)
    for run_id in store.newest_ids():
        trash.put(run_id)
    go(page, "Trash")
    go(page, "task 3")
    expect(page.get_by_alt_text("Before step 1")).to_have_js_property("naturalWidth", 560)
    button(page, "Restore").click()
    expect(button(page, "Move to trash")).to_be_visible()

    go(page, "Trash")
    button(page, "Empty the trash").click()
    expect(page.get_by_text("Erase 3 runs for good?")).to_be_visible()
    trash.restore("001")
    button(page, "Erase for good").click()
    expect(page.get_by_text("Erased 2 runs. 1 run had left the trash.")).to_be_visible()
    expect(page.get_by_text("The trash is empty")).to_be_visible()
    assert store.newest_ids() == ["003", "001"]


def test_a_search_finds_what_the_rows_show_and_outlasts_a_visit_to_a_result(page, server):
    store_many(server, 60)
    store_run(server.home, "0", task="old", started="2025-03-14T12:00:00+00:00")
    store_run(server.home, "x", task="doubted", status="unverified", message="It could not be verified.")
    go(page, "History")
    page.get_by_label("Status").select_option("unverified")
    expect(names(page)).to_have_text(["doubted"])
    page.get_by_label("Status").select_option("")
    page.get_by_label("Search").fill("mar 14")
    expect(names(page)).to_have_text(["old"])
    page.get_by_label("Search").fill("verified")
    expect(names(page).first).to_have_text("task 59")

    result = page.get_by_role("link", name="task 20", exact=True)
    result.click()
    expect(page.locator(".summary h1")).to_have_text("task 20")
    page.go_back()
    expect(page.get_by_label("Search")).to_have_value("verified")
    expect(result).to_be_in_viewport()
    expect(result).to_be_focused()

    audit.record("rest", "smart_click", {}, "not_found")
    audit.record("rest", "get_windows", {}, "ok")
    go(page, "Audit log")
    page.get_by_label("Filter").fill("Not found")
    expect(page.locator("tbody tr")).to_have_text([re.compile("smart_click")])


def test_undo_is_the_next_key_and_the_keyboard_keeps_its_place(page, server):
    store_many(server, 30)
    go(page, "History")
    page.get_by_role("link", name="task 20", exact=True).focus()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(button(page, "Undo")).to_be_focused()
    page.keyboard.press("Escape")
    expect(button(page.locator("li", has_text="task 19"), "Move to trash")).to_be_focused()
    page.keyboard.press("Enter")
    expect(button(page, "Undo")).to_be_focused()
    page.keyboard.press("Enter")
    expect(names(page)).to_have_count(29)
    assert store.newest_ids(trashed=True) == ["020"]


def test_a_report_opens_at_the_step_that_ended_it_and_gives_its_figures(page, server):
    store_long_run(server.home, "1")
    page.goto(f"{server.url}/#/runs/1")
    expect(page.get_by_role("heading", name="Step 26 of 26")).to_be_visible()
    for chosen in page.locator("[aria-current=true]").all():
        expect(chosen).to_be_in_viewport(ratio=0.9)
    expect(page.locator(".figures")).to_contain_text("27,300 tokens$0.0520")
    expect(page.locator(".facts")).to_contain_text("1,000 input, 50 output, 800 cached")
    assert page.locator(".ending").inner_text() == "Needs approval\nNobody approved this:\nSend"


def test_a_verdict_shows_its_basis_and_the_evidence_for_each_criterion(page, server):
    store_judged_run(server.home, "1")
    page.goto(f"{server.url}/#/runs/1")
    expect(page.locator(".answer")).to_have_text("Answer $120")
    expect(page.locator(".verdict header")).to_contain_text("independent model")
    expect(page.locator(".criteria .sign")).to_have_text(["Met", "Unknown"])
    expect(page.locator(".criteria figure")).to_have_text("Total: <b>$120</b>screen at the end")
    expect(page.locator(".figures")).to_contain_text("1,000 tokens")


def test_skills_are_listed_read_and_deleted(page, server):
    go(page, "Skills")
    expect(page.get_by_text("No skills yet")).to_be_visible()
    path = store_skill(server.home)
    path.with_name("0123456789.json").write_text("{")
    expect(page.locator(".runs .badge")).to_have_text(["Damaged"])
    go(page, 'Get "{1}" into the guest book')
    expect(page.locator(".step").first).to_contain_text('text: "{1}"')
    button(page, "Delete").click()
    button(page, "Erase for good").click()
    expect(names(page)).to_have_text(["0123456789"])
    assert not path.exists()


@pytest.mark.parametrize("width", [375, 700])
def test_nothing_is_cut_off_on_a_narrow_screen(page, server, width):
    store_long_run(server.home, "1", task="x" * 300)
    store_judged_run(server.home, "2")
    store_run(server.home, "3")
    trash.put("3")
    store_skill(server.home)
    store_job(server.home, ["verified", "needs_approval", None])
    audit.record("rest", "smart_click", {"target": "y" * 60}, "needs_approval", 1)
    page.set_viewport_size(NARROW | {"width": width})
    views = {"runs": ".runs", "runs/1": ".trace", "runs/2": ".criteria", "trash": ".runs", "runs/3": ".trace"}
    views |= {"skills": ".skills", "tools/mouse_drag": ".fields", "audit": ".audit", "doctor": ".empty", "": ".live"}
    views |= {"jobs/job1": ".job", "runs/002": ".trace", "skills/8b9f00497e": ".steps"}
    for view, sign in views.items():
        page.goto(f"{server.url}/#/{view}")
        expect(page.locator(sign)).to_be_visible()
        assert page.evaluate(CLIPPED) == [], view
