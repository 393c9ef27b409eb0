"""A person uses the dashboard in real Chromium. A form on the desktop is the judge of what was done."""

import io
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.server.dashboard.using import button, expect_status, go, submit
from tests.support.stored_runs import MARKUP, store_run, store_run_of_markup
from truehand.safety import audit
from truehand.safety.apps import DASHBOARD_TITLE


def expect_loaded(picture):
    expect(picture).to_have_js_property("naturalWidth", 1280)


def test_a_task_is_submitted_watched_and_opened_as_a_report(page, gtk_form):
    live_view = page.get_by_alt_text("The desktop now")
    expect_loaded(live_view)
    first_frame = live_view.get_attribute("src")
    page.get_by_label("Expect").fill("text_visible=Apply done")
    submit(page, 'type "Ada" into Name, wait for "Go on", click Apply')
    expect(page.locator(".progress .step")).to_have_text([re.compile("smart_type.*Confirmed.*Ada")])
    expect(live_view).not_to_have_attribute("src", first_frame)
    expect(button(page, "Run")).to_be_disabled()

    gtk_form.order("status", "Go on")
    expect_status(page, "Verified")
    assert (gtk_form.text("Name"), gtk_form.events("pressed")) == ("Ada", ["Apply"])
    go(page, "Open the report")
    expect(page.locator(".signals li")).to_have_count(6)
    expect_loaded(page.get_by_alt_text("After step 1"))


def test_a_person_sees_the_control_and_denies_then_approves(page, gtk_form):
    submit(page, "click Delete")
    expect(page.locator(".question")).to_contain_text('"Delete"')
    assert DASHBOARD_TITLE in page.title()
    address = page.get_by_alt_text("The control in question").evaluate("image => image.src")
    picture = Image.open(io.BytesIO(page.request.get(address).body())).convert("L")
    # All but the control is dimmed, and the control is in the middle.
    left, top, right, bottom = picture.point(lambda shade: shade > 200 and 255).getbbox()
    assert left < picture.width / 2 < right < left + 150 and top < picture.height / 2 < bottom < top + 60

    button(page, "Deny").click()
    expect_status(page, "Failed")
    assert gtk_form.events("pressed") == []
    submit(page, "click Delete")
    button(page, "Approve").click()
    expect(page.locator(".progress .step")).to_contain_text("Changed")
    assert gtk_form.events("pressed") == ["Delete"]


def test_a_tool_calls_request_is_settled_by_the_person_and_not_by_the_token(page, server, gtk_form):
    go(page, "Audit log")
    with ThreadPoolExecutor() as caller:
        call = caller.submit(server.execute, "smart_click", target="Delete")
        expect(button(page, "Approve")).to_be_enabled()
        assert server.http.post("/confirm", json={"approved": True}).status_code == 403
        button(page, "Approve").click()
        assert call.result()["data"]["outcome"] == "changed"
    assert gtk_form.events("pressed") == ["Delete"]


def test_a_dry_run_sends_nothing_and_step_by_step_waits_for_each_answer(page, gtk_form):
    submit(page, "click Apply, click Idle", "Dry run")
    expect_status(page, "Dry run")
    page.get_by_label("Dry run").uncheck()
    page.get_by_label("Step by step").check()
    button(page, "Run").click()
    expect(page.locator(".question")).to_contain_text("Apply")
    assert gtk_form.events("pressed") == []
    button(page, "Approve").click()
    expect(page.locator(".question")).to_contain_text("Idle")
    button(page, "Deny").click()
    expect_status(page, "Stopped")
    assert gtk_form.events("pressed") == ["Apply"]


@pytest.mark.parametrize("by_key", [False, True])
def test_stop_ends_the_task(page, bench, by_key):
    submit(page, "wait 30 seconds, wait 30 seconds")
    expect(page.locator(".working")).to_contain_text("wait")
    page.keyboard.press("Shift+Escape") if by_key else button(page, "Stop").click()
    expect_status(page, "Stopped")
    expect(page.locator(".progress .step")).to_have_count(1)


def test_every_view_fits_a_narrow_window_with_stop_in_view(page, server):
    store_run(server.home, "1", task="x" * 2000, message="y" * 2000)
    page.set_viewport_size({"width": 800, "height": 400})
    for view, sign in {"runs": ".runs", "runs/1": ".trace", "tools": ".tool", "doctor": ".empty", "": ".live"}.items():
        page.goto(f"{server.url}/#/{view}")
        expect(page.locator(sign)).to_be_visible()
        page.evaluate("scrollTo(9999, 9999)")
        assert page.evaluate("scrollX") == 0
        expect(button(page, "Stop")).to_be_in_viewport(ratio=1)


def test_runs_are_searched_trashed_restored_and_erased(page, server):
    go(page, "History")
    expect(page.get_by_text("No runs yet")).to_be_visible()
    folder = store_run(server.home, "1", task="water the plants")
    store_run(server.home, "2", task="feed the cat")
    (store_run(server.home, "3") / "report.json").write_text("{")
    page.reload()
    expect(page.locator(".runs .badge")).to_have_text(["Damaged", "Verified", "Verified"])
    page.get_by_label("Search").fill("plants")
    expect(page.locator(".runs .name")).to_have_text(["water the plants"])

    button(page, "Move to trash").click()
    expect(page.get_by_text("No run matches")).to_be_visible()
    go(page, "Trash")
    button(page, "Restore").click()
    expect(page.get_by_text("The trash is empty")).to_be_visible()
    assert folder.is_dir()

    page.goto(f"{server.url}/#/runs/1")
    button(page.locator(".summary"), "Move to trash").click()
    expect(page.locator(".runs li")).to_have_count(2)
    go(page, "Trash")
    button(page, "Erase").click()
    button(page, "Cancel").click()
    assert (server.home / "runs/.trash/1").is_dir()
    button(page, "Erase").click()
    button(page, "Erase for good").click()
    expect(page.get_by_text("The trash is empty")).to_be_visible()
    assert not folder.exists() and not (server.home / "runs/.trash/1").exists()


def test_a_run_is_run_again_from_the_history(page, server, bench):
    store_run(server.home, "1", task="wait 0.1 seconds", expect=["window_gone=Nothing"], pipeline="cascade")
    go(page, "History")
    button(page, "Run again").click()
    button(page, "Run").click()
    # Until then Live shows the server's last run, which has a report too.
    expect(page.locator(".progress header h2")).to_have_text("wait 0.1 seconds")
    expect(page.get_by_role("link", name="Open the report")).to_be_visible()
    again = server.http.get(f"/runs/{server.http.get('/runs').json()[0]['id']}").json()
    assert (again["id"] != "1", again["task"], again["expect"]) == (True, "wait 0.1 seconds", ["window_gone=Nothing"])


def test_a_report_is_walked_by_keyboard(page, server):
    store_run(server.home, "1")
    page.goto(f"{server.url}/#/runs/1")
    button(page, "Move to trash").focus()
    for key in ("Tab", "ArrowRight", "Tab", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.get_by_role("heading", name="Step 3 of 3")).to_be_visible()
    expect(page.get_by_alt_text("Before step 3")).to_have_attribute("src", re.compile("003.jpg"))
    expect(page.get_by_alt_text("After step 3")).to_have_attribute("src", re.compile("final.jpg"))


def test_markup_stays_text_in_the_dashboard_and_in_an_export_that_needs_no_server(page, server, tmp_path):
    def expect_plain_report():
        expect(page.locator(".summary h1")).to_have_text(MARKUP)
        expect(page.locator(".choices [role=meter]").first).to_have_attribute("aria-valuenow", "75")
        expect(page.locator(".facts")).to_contain_text("1,200 input")
        expect(page.get_by_alt_text("Before step 1")).to_have_js_property("naturalWidth", 560)
        expect(page.locator("b, img[src=x]")).to_have_count(0)
        assert page.title().startswith("Truehand")

    store_run_of_markup(server.home, "1")
    go(page, "History")
    page.locator(".runs a").click()
    expect_plain_report()
    with page.expect_download() as download:
        go(page, "Export")
    download.value.save_as(tmp_path / "run.html")

    page.context.set_offline(True)
    page.goto((tmp_path / "run.html").as_uri())
    expect_plain_report()
    assert server.token not in (tmp_path / "run.html").read_text()


def test_the_tool_panel_is_made_from_the_schemas_and_its_calls_are_audited(page, server, gtk_form):
    go(page, "Tools")
    expect(page.locator(".index button")).to_have_count(len(server.http.get("/tools").json()))
    button(page, "Call").click()
    expect_loaded(page.get_by_alt_text("The tool's picture"))
    button(page, "smart_type").click()
    page.locator("#field-text").fill("<b>Ada</b>")
    page.locator("#field-target").fill("Name")
    page.locator("#field-replace").select_option("true")
    button(page, "Call").click()
    expect(page.locator(".result pre").first).to_contain_text("<b>Ada</b>")
    assert gtk_form.text("Name") == "<b>Ada</b>"
    go(page, "Audit log")
    expect(page.locator("tbody tr").first).to_contain_text("smart_type")


def test_the_live_view_is_not_audited_and_is_sent_only_when_it_changes(page, bench):
    before = audit.latest(1)
    with page.expect_response(lambda response: "/dashboard/screen" in response.url and response.status == 204):
        pass
    assert audit.latest(1) == before


def test_tabs_out_of_sight_leave_the_browser_a_connection_for_stop(page, server):
    for _ in range(6):
        tab = page.context.new_page()
        # No tab of a headless browser is ever hidden.
        tab.add_init_script("Object.defineProperty(document, 'hidden', {value: true})")
        tab.goto(f"{server.url}/#/doctor")
        expect(tab.get_by_text("Not checked yet")).to_be_visible()
    button(page, "Stop").click()
    expect(page.get_by_text("Nothing was under way")).to_be_visible()


def test_the_doctor_examines_on_request(page, bench):
    go(page, "Doctor")
    button(page, "Run the checks").click()
    expect(page.locator(".findings li", has_text="the pointer moved")).to_contain_text("OK", timeout=120_000)


def test_the_trainer_opens_without_the_persons_credentials(page, server):
    with page.context.expect_page() as opened:
        go(page, "Trainer")
    trainer = opened.value
    expect(trainer).to_have_title(re.compile("Trainer", re.IGNORECASE))
    assert DASHBOARD_TITLE not in trainer.title()
    reach = trainer.evaluate("async () => [opener, localStorage.getItem('proof'), (await fetch('/status')).status]")
    assert reach == [None, None, 401]


def test_the_theme_follows_the_system_until_one_is_chosen(page):
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_css("background-color", "rgb(15, 17, 21)")
    page.locator("#theme").click()
    page.reload()
    expect(page.locator("html")).to_have_css("background-color", "rgb(245, 246, 248)")


def test_a_spent_link_says_how_to_get_another(page, link):
    page.context.clear_cookies()
    page.goto(link)
    expect(page.get_by_text("That link has been used")).to_be_visible()
    expect(page.get_by_text("truehand dashboard", exact=True)).to_be_visible()
