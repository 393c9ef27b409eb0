"""What a person does on the dashboard's pages."""

from playwright.sync_api import expect


def button(place, name):
    return place.get_by_role("button", name=name, exact=True)


def go(page, view):
    page.get_by_role("link", name=view, exact=True).click()


def submit(page, task, *options):
    for option in options:
        page.get_by_label(option).check()
    page.get_by_label("Task", exact=True).fill(task)
    expect(button(page, "Run")).to_be_enabled()
    page.keyboard.press("Enter")


def expect_status(page, status):
    expect(page.locator(".progress header .badge")).to_have_text(status)
