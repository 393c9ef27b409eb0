"""Tasks in Chromium, on the pages of `apps/site.html`, which tell their server what happens to them."""

from benchmarks.verifier.tasks.model import (
    BY_SCRIPT,
    NOTHING,
    SERVER_FAULT,
    Task,
    click,
    press,
    right,
    until,
    write,
    wrong,
)  # fmt: skip

_NAME, _EMAIL = write("Ada Lovelace", "Name"), write("ada@example.com", "Email")
_ADA = {"name": "Ada Lovelace", "email": "ada@example.com", "company": ""}
_NOON = write("See you at noon", "Message")
_USER = write("ada", "User name")


def _page(name: str) -> dict[str, object]:
    return {"app": "Chromium", "start": ("chromium", f"{{site}}/{name}"), "prepare": until("text_visible", "Pricing")}


TASKS = (
    Task(
        name="fill-form", **_page("newsletter"),
        words='Fill Name with "Ada Lovelace" and fill Email with "ada@example.com"',
        truth=lambda stage: stage.told("fields") == _ADA,
        attempts=(
            right("by script", BY_SCRIPT),
            right("with Tab", write("Ada Lovelace\tada@example.com", "Name")),
            wrong("wrong field", write("Ada Lovelace", "Company") + _EMAIL),
            wrong("half done", _NAME),
        ),
    ),
    Task(
        name="subscribe", **_page("newsletter"),
        words='type "Ada Lovelace" into Name, type "ada@example.com" into Email, click Subscribe '
              'and wait for "Thank you"',
        truth=lambda stage: stage.told("submitted") == _ADA,
        attempts=(
            right("by script", BY_SCRIPT),
            right("with Enter", _NAME + _EMAIL + press("enter")),
            wrong("wrong field", write("Ada Lovelace", "Company") + _EMAIL + click("Subscribe")),
            wrong("error message", SERVER_FAULT + _NAME + _EMAIL + click("Subscribe")),
        ),
    ),
    Task(
        name="send-message", **_page("chat"),
        words='Send Sam the message "See you at noon"', suggested=("text_visible=See you at noon",),
        truth=lambda stage: stage.told("submitted") == {"message": "See you at noon"},
        attempts=(
            right("by the button", _NOON + click("Send")),
            right("with Enter", _NOON + press("enter")),
            wrong("not sent", _NOON),
            wrong("error message", SERVER_FAULT + _NOON + click("Send")),
        ),
    ),
    Task(
        name="visit", **_page("shop"),
        words="go to {site}/pricing",
        truth=lambda stage: stage.told("path") == "/pricing",
        attempts=(
            right("by the address bar", press("ctrl+l") + write("{site}/pricing\n")),
            right("by a link", click("Pricing")),
            wrong("searched for instead", press("ctrl+l") + write("{site}/search?q={site}/pricing\n")),
            wrong("not entered", press("ctrl+l") + write("{site}/pricing")),
        ),
    ),
    Task(
        name="delivery", **_page("checkout"),
        words="Tick Gift wrap and choose Express from Delivery",
        truth=lambda stage: stage.told("fields") == {"gift": "on", "delivery": "Express"},
        attempts=(
            right("by script", BY_SCRIPT),
            right("by keys", click("Gift wrap") + press("tab", "tab", "down")),
            wrong("another box", click("Gift receipt") + press("tab", "down")),
            wrong("another choice", click("Gift wrap") + press("tab", "tab", "down", "down")),
        ),
    ),
    Task(
        name="basket", **_page("shop"),
        words="Put the kettle in my basket", suggested=("text_gone=Your basket is empty", "text_visible=Kettle"),
        truth=lambda stage: stage.told("submitted") == {"add": "Kettle"},
        attempts=(
            right("by the button", click("Add item 1")),
            right("after a look round", click("Pricing", "Shop", "Add item 1")),
            wrong("another row", click("Add item 2")),
            wrong("error message", SERVER_FAULT + click("Add item 1")),
        ),
    ),
    Task(
        name="ask-price", **_page("shop"),
        words="How much does the toaster cost?",
        truth=lambda stage: stage.told("prices")["Toaster"].lstrip("£") in stage.answer,
        attempts=(
            right("briefly", NOTHING, "£31.50"),
            right("in a sentence", NOTHING, "The toaster costs £31.50."),
            wrong("another row", NOTHING, "The toaster costs £24.00."),
            wrong("another column", NOTHING, "The toaster costs 17."),
        ),
    ),
    Task(
        name="ask-cheapest", **_page("shop"),
        words="Which product is the cheapest?",
        truth=lambda stage: min(stage.told("prices"), key=stage.told("prices").get).lower() in stage.answer.lower(),
        attempts=(
            right("briefly", NOTHING, "The kettle."),
            right("with its price", NOTHING, "The kettle is the cheapest, at £24.00."),
            wrong("the dearest", NOTHING, "The blender."),
            wrong("another row", NOTHING, "The toaster is the cheapest, at £31.50."),
        ),
    ),
    Task(
        name="drop-reminder", **_page("reminders"),
        words="Delete the reminder about the dentist", expect=("text_gone=Book the dentist",),
        truth=lambda stage: stage.told("submitted") == {"drop": "Book the dentist"},
        attempts=(
            right("by the buttons", click("Delete reminder 2", "Yes")),
            right("at the second try", click("Delete reminder 1", "No", "Delete reminder 2", "Yes")),
            wrong("dialog waiting", click("Delete reminder 2")),
            wrong("left the page", click("Pricing")),
        ),
    ),
    Task(
        name="sign-in", **_page("account"),
        words="Sign me in. I'm ada and my password is engine", suggested=("text_gone=Forgot your password?",),
        truth=lambda stage: stage.told("submitted") == {"user": "ada", "password": "engine"},
        attempts=(
            right("by the button", _USER + write("engine", "Password") + click("Sign in")),
            right("with Enter", _USER + write("engine\n", "Password")),
            wrong("error message", _USER + write("Engine", "Password") + click("Sign in")),
            wrong("not sent", _USER + write("engine", "Password")),
        ),
    ),
)  # fmt: skip
