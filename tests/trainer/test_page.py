"""A person plays the arena in real Chromium, less tidily than the bench does."""

import shutil

from playwright.sync_api import sync_playwright

from tests.support.waiting import until
from truehand.trainer import arena

OVERLAPPING = """() => [...document.querySelectorAll("dt, dd")].filter((each) => each.scrollWidth > each.clientWidth
  || each.getBoundingClientRect().right > innerWidth).length"""


def test_only_a_first_press_on_the_field_counts_and_a_game_outlasts_stray_input():
    board = arena.Board()
    with arena.served(board) as url, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"]).new_page()
        page.goto(f"{url}?mode=buttons&seed=1")
        until(lambda: board.state.targets)
        page.locator("#instruction").click()
        page.mouse.dblclick(board.state.wanted.x, board.state.wanted.y)
        shown_at = page.evaluate("performance.now()")
        page.get_by_role("button", name="buttons", exact=True).click()

        page.get_by_text("New game").focus()
        page.keyboard.press("Tab")
        assert page.evaluate("document.activeElement.closest('#field')") is None

        page.set_viewport_size({"width": 375, "height": 700})
        until(lambda: board.state.page.width == 375)
        least_ms = page.evaluate("performance.now()") - shown_at
        page.mouse.click(board.state.wanted.x, board.state.wanted.y)
        until(lambda: len(board.state.clicks) > 1)
        assert [click.result for click in board.state.clicks] == ["hit", "hit"]
        assert board.state.clicks[1].ms >= least_ms
        assert page.evaluate(OVERLAPPING) == 0
