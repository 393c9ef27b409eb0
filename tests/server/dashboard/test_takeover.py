"""A person takes a sandboxed desktop over from the dashboard, in real Chromium. The site on it is the judge."""

import threading

import pytest
from playwright.sync_api import expect

from tests.server.dashboard.using import button, expect_status, go, submit
from tests.support.model_server import ModelServer, call
from tests.support.pages import Pages
from tests.support.servers import Server
from tests.support.waiting import until

pytestmark = pytest.mark.slow

USER, PASSWORD = "ada.lovelace", "Tr0ub4dor&3-ü"
SITE = """
<style>input, button { position: fixed; left: 40vw; width: 20vw; height: 10vh }</style>
<form onsubmit="tell([user.value, secret.value]); document.body.append(`Welcome ${user.value}, of ${secret.value}`);
                this.remove(); return false">
  <input id="user" aria-label="User" style="top: 40vh">
  <input id="secret" type="password" aria-label="Key" style="top: 55vh">
  <button style="top: 70vh">Sign in</button>
</form>
"""
PAD = """
<body style="height: 300vh" onpointerdown="from = event.screenX" onwheel="tell('wheel')"
  onpointerup="tell([from, event.screenX, event.screenY, event.shiftKey])">
"""


@pytest.fixture(scope="module")
def model():
    with ModelServer() as model:
        yield model


@pytest.fixture(scope="module")
def site():
    with Pages() as pages:
        yield pages


@pytest.fixture(scope="module")
def running_server(private_environment, model):
    flags = "--sandbox", "--debug", "--base-url", model.url, "--model", "scripted"
    with Server("start", *flags, env={"TRUEHAND_SECRET_SITE": "c0bol-59"}) as server:
        yield server


def point_at(page, x, y):
    """Move the mouse to this pixel of the desktop, which keeps its shape in the middle of its box."""
    picture = page.get_by_alt_text("The desktop now")
    expect(picture).to_have_js_property("naturalWidth", 1280)
    box = picture.bounding_box()
    scale = min(box["width"] / 1280, box["height"] / 800)
    page.mouse.move(box["x"] + box["width"] / 2 + (x - 640) * scale, box["y"] + box["height"] / 2 + (y - 400) * scale)


def take_over(page):
    button(page, "Take over").click()
    expect(page.get_by_label("The desktop's pointer and keyboard")).to_be_focused()


def test_a_run_asks_for_a_sign_in_and_what_is_typed_is_stored_nowhere(page, server, model, site):
    server.execute("navigate_browser", url=site.add(SITE))
    model.script.extend([call("ask_person", reason="Please sign in."), call("done", summary="Signed in.")])
    page.get_by_label("Expect").fill("text_visible=Welcome")
    submit(page, "Get me into my account on this site")
    expect(page.get_by_label("Help needed")).to_contain_text("Please sign in.")
    assert page.title().endswith("help needed")

    take_over(page)
    point_at(page, 640, 410)
    page.mouse.down()
    page.mouse.up()
    page.keyboard.type(USER + "x")
    for key in ("Backspace", "Tab"):
        page.keyboard.press(key)
    page.keyboard.type(PASSWORD[:6])
    page.context.grant_permissions(["clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", PASSWORD[6:] + "\n")
    page.keyboard.press("Control+v")
    page.keyboard.press("Enter")
    assert until(lambda: site.told).pop() == [USER, PASSWORD]
    page.keyboard.press("F6")
    page.keyboard.press("Enter")

    expect_status(page, "Verified")
    expect(page.locator(".progress .tool-name")).to_have_text(["ask_person", "take_over", "done"])
    assert "Welcome" in model.requests[-1].text
    stored = [path.read_bytes() for path in (*server.home.rglob("*"), server.output) if path.is_file()]
    told = [request.text.encode() for request in model.requests]
    assert not [text for text in (*stored, *told) if b"Tr0ub4" in text or USER.encode() in text]


def test_only_the_person_can_take_over_and_meanwhile_nobody_else_looks_or_acts(page, server, site):
    server.execute("navigate_browser", url=site.add(PAD))
    server.execute("read_screen")
    move = {"events": [{"kind": "move", "x": 5, "y": 5}]}
    assert server.http.post("/dashboard/takeover").json()["code"] == "denied"
    take_over(page)
    assert server.http.post("/dashboard/input", json=move).json()["code"] == "denied"
    assert server.http.delete("/dashboard/takeover").json()["code"] == "denied"
    assert server.http.get("/dashboard/screen").json()["code"] == "denied"
    for tool in ("desktop_screenshot", "read_screen", "smart_read", "read_clipboard", "cdp_read_text", "get_windows"):
        assert "taken this desktop over" in server.execute(tool)["text"], tool
    assert server.execute("mouse_click", x=500, y=500)["code"] == "unavailable"

    point_at(page, 300, 400)
    page.mouse.down()
    point_at(page, 900, 600)
    page.keyboard.down("Shift")
    page.mouse.up()
    page.keyboard.up("Shift")
    assert until(lambda: site.told).pop() == [pytest.approx(each, abs=2) for each in (300, 900, 600)] + [True]
    page.mouse.wheel(0, 120)
    assert until(lambda: site.told).pop() == "wheel"

    button(page, "Hand back").click()
    expect(page.locator("#state")).to_have_text("Idle")
    assert server.execute("mouse_click", x=500, y=500)["code"] == "stale"
    assert site.told == []
    assert "code" not in server.execute("mouse_hover", x=500, y=500)


def test_what_the_model_planned_before_a_takeover_is_not_done(page, server, model, site):
    asked, taken = threading.Event(), threading.Event()

    def slow_click(request):
        asked.set()
        taken.wait(60)
        return call("mouse_click", x=500, y=500)

    server.execute("navigate_browser", url=site.add(PAD))
    site.told.clear()
    model.script.extend([slow_click, call("give_up", reason="It is done already.")])
    run_id = server.http.post("/task", json={"task": "Get rid of the banner", "expect": ["text_visible=Gone"]}).json()[
        "id"
    ]
    assert asked.wait(60)
    take_over(page)
    taken.set()
    assert server.status()["status"] == "paused"
    button(page, "Hand back").click()

    report = server.finished(run_id)
    assert [(step["tool"], step["outcome"]) for step in report["steps"]][:2] == [
        ("take_over", None),
        ("mouse_click", "stale"),
    ]
    assert "done already" in report["message"] and site.told == []
    assert "A person has used the desktop" in model.requests[-1].text


def test_a_command_that_asks_for_another_sandbox_is_not_given_this_one(server):
    refused = server.truehand("call", "get_windows", "--no-network")
    assert refused.returncode == 2 and "has another" in refused.stdout + refused.stderr
    assert server.truehand("call", "get_windows", "--sandbox").returncode == 0


def test_a_skill_is_recorded_in_the_picture_and_replays_with_another_value(page, server, site):
    def record():
        server.execute("navigate_browser", url=site.add(SITE))
        go(page, "Skills")
        page.get_by_label("The task to record").fill('Sign "grace.hopper" in')
        button(page, "Record").click()
        expect(page.get_by_label("The desktop's pointer and keyboard")).to_be_focused()

    record()
    button(page, "Discard").click()
    expect(page.locator("#state")).to_have_text("Idle")

    record()
    for y, text in ((410, "grace.hopper"), (520, "c0bol-59")):
        point_at(page, 640, y)
        page.mouse.down()
        page.mouse.up()
        page.keyboard.type(text)
        expect(page.locator(".progress .step").last).to_contain_text("grace.hopper" if y == 410 else "{secret:")
    expect(page.locator(".progress")).to_be_visible()
    page.keyboard.press("Enter")
    assert until(lambda: site.told).pop() == ["grace.hopper", "c0bol-59"]
    expect(page.locator(".progress .step").last).to_contain_text("enter")
    button(page, "Keep as a skill").click()
    expect(page.locator(".summary h1")).to_have_text('Sign "{1}" in')
    expect(page.locator(".step").nth(1)).to_contain_text("{secret:site}")
    assert not [path for path in server.home.rglob("*") if path.is_file() and b"c0bol" in path.read_bytes()]

    server.execute("navigate_browser", url=site.add(SITE))
    button(page, "Use").click()
    submit(page, 'Sign "alan" in')
    expect(page.locator(".progress header h2")).to_have_text('Sign "alan" in')
    expect_status(page, "Verified")
    assert site.told.pop() == ["alan", "c0bol-59"]
