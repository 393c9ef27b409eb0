"""The main pages in Firefox."""

import pytest

from tests.support.firefox import CONTROL, ENTER, headless_firefox
from tests.support.servers import Server
from tests.support.stored_runs import store_judged_run, store_skill
from tests.support.waiting import until

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def running_server(private_environment):
    with Server("start", "--virtual") as server:
        yield server


@pytest.fixture
def firefox(tmp_path):
    with headless_firefox(tmp_path) as firefox:
        yield firefox
    assert firefox.errors == []


def test_the_main_pages_work_in_firefox(firefox, link, server):
    def is_loaded(selector):
        return firefox.evaluate(f"document.querySelector('{selector}')?.naturalWidth > 0")["value"]

    firefox.open(link)
    firefox.find("#state", "Idle")
    firefox.click("label", "Step by step")
    firefox.click(".task")
    firefox.type("open Mousepad" + ENTER)
    firefox.click("button", "Approve")
    firefox.find(".progress .badge", "Verified")
    until(lambda: is_loaded(".frame img"))

    firefox.click("button", "Take over")
    firefox.find(".remote:focus")
    firefox.type("Hi there")
    firefox.type("as", holding=CONTROL)
    firefox.click("button", "Hand back")
    until(lambda: "Save As" in server.execute("get_windows")["text"])

    store_judged_run(server.home, "1")
    store_skill(server.home)
    firefox.click("nav a", "History")
    firefox.click(".runs a", "invoice 1042")
    firefox.find(".criteria", "screen at the end")
    until(lambda: is_loaded(".stage img"))
    firefox.click(".summary button", "Move to trash")
    firefox.find(".notice", "Moved to the trash")
    for view, sign in {"Trash": ".runs", "Skills": ".skills", "Audit log": ".audit", "Tools": ".tool"}.items():
        firefox.click("nav a", view)
        firefox.find(sign)
    firefox.click(".tool button", "Call")
    until(lambda: is_loaded(".result img"))
