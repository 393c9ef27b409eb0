"""What the dashboard says to a person around a task, and what it keeps for them."""

import io
import re

import pytest
from filelock import FileLock
from PIL import Image
from playwright.sync_api import expect

from tests.server.dashboard.using import button, expect_status, go, submit
from truehand.instructions.task import parse


def test_a_step_is_put_in_plain_words_and_marked_and_double_clicks_count_once(page, server, bench, gtk_form):
    elements = server.execute("read_screen")["text"]
    apply_id = re.search(r'(e\d+) button "Apply"', elements)[1]
    task = f'click {apply_id}, type "Ada" into Name, click Order > Archive'
    page.get_by_label("Step by step").check()
    page.get_by_label("Task", exact=True).fill(task)
    button(page, "Run").dblclick()
    expect(page.locator(".question")).to_have_text('Next step: click the button "Apply".')
    address = page.get_by_alt_text("The control in question").evaluate("image => image.src")
    assert Image.open(io.BytesIO(page.request.get(address).body())).width < 640
    button(page, "Approve").dblclick()
    expect(page.locator(".question")).to_contain_text('Next step: type "Ada" in the textbox "Name"')
    button(page, "Approve").dblclick()
    expect(page.locator(".question")).to_have_text('Next step: click "Order > Archive".')
    button(page, "Approve").click()
    expect(page.get_by_role("link", name="Open the report")).to_be_visible()
    expect(page.locator(".notice.error")).to_have_count(0)
    assert (gtk_form.events("pressed")[0], gtk_form.text("Name")) == ("Apply", "Ada")

    # The picture of a step is from before its menu opened, so its ring is on the menu's title.
    (run,) = server.http.get("/runs").json()
    title = bench.desktop.find("Order")
    assert tuple(server.finished(run["id"])["steps"][2]["point"]) == pytest.approx(title.center, abs=1)


def test_a_refusal_speaks_to_the_person_and_leaves_the_task_in_its_box(page, gtk_form):
    box = page.get_by_label("Task", exact=True)
    submit(page, "click Delete")
    button(page, "Deny").click()
    expect(page.locator(".message")).to_have_text(re.compile(r"and you said no\.$"))
    expect(box).to_have_value("click Delete")
    submit(page, "click Idle")
    expect(page.locator(".message")).not_to_contain_text("Delete")
    expect(page.locator(".progress")).not_to_contain_text("--expect")
    submit(page, 'type "Ada" into Name')
    expect_status(page, "Verified")
    expect(box).to_have_value("")


def test_the_listed_instructions_are_understood_without_a_model(page):
    page.get_by_text("What works without a model").click()
    examples = page.locator(".instructions code").all_inner_texts()
    assert len(examples) > 20 and all(parse(example).instructions() for example in examples)


def test_a_tools_form_and_result_outlast_a_visit_to_another_view(page, bench):
    go(page, "Tools")
    button(page, "write_clipboard").click()
    page.locator("#field-text").fill("kept")
    button(page, "Call").click()
    expect(page.locator(".result .badge")).to_be_visible()
    go(page, "History")
    go(page, "Tools")
    expect(page.locator("#field-text")).to_have_value("kept")
    expect(page.locator(".result .badge")).to_be_visible()


def test_the_doctor_can_be_stopped_and_its_findings_outlast_the_page(page, server, bench):
    go(page, "Doctor")
    # Its check of the pointer then has to wait.
    with FileLock(server.home / "locks" / f"{bench.platform.identity}.lock"):
        button(page, "Run the checks").click()
        expect(page.locator(".findings")).to_contain_text("capture")
        button(page, "Stop").click()
        expect(page.get_by_text("Stopped. Nothing more is sent.")).to_be_visible()
        expect(page.get_by_text("Stopped before the end")).to_be_visible()
    page.reload()
    expect(page.locator(".findings")).to_contain_text("capture")
    expect(page.locator("header time")).to_be_visible()
