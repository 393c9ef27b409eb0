"""Whole tasks in real Chromium, through the real SDK."""

from tests.support.jev_server import box, pick
from truehand import run
from truehand.desktop import web

SEARCH = """<form action="/found"><input name="q" aria-label="Search" style="position: fixed; inset: 30vh 20vw;
width: 60vw; height: 20vh"></form><a href="/found?q=owls" target="_blank">All about owls</a>"""
FOUND = """<script>const q = new URLSearchParams(location.search).get("q"); tell(q);
document.write(`<h1>3 results for ${q}</h1>`)</script>"""
NOTE = """<a href="/story?id=7">The story</a> <input aria-label="Note" oninput="tell(this.value)">"""
OPEN, DONE = {"action": pick("open_website")}, {"action": pick("done")}


def test_a_search_takes_one_request_a_step_and_is_verified(jev, browser):
    browser.pages.add(FOUND, path="/found")
    search = {"action": pick("type_and_enter"), "text": pick("barn owls"), "target": box(0.2, 0.4, 0.8, 0.55)}
    server = jev(OPEN, search, DONE)
    task = f"search for barn owls on {browser.pages.add(SEARCH)}"
    report = run(task, desktop=browser.desktop, pipeline="choice", expect=["text_visible=3 results"])
    assert (report.status, browser.pages.told) == ("verified", ["barn owls"]), report.message
    assert (len(server.requests), server.refusals) == (3, [])
    assert all(len(request.images) == 1 for request in server.requests)
    assert web.tab_ids(browser.session) == browser.own_tabs


def test_only_the_tabs_that_its_steps_opened_are_closed(jev, browser):
    persons = []

    def open_a_tab_meanwhile(request):
        persons.append(browser.session.machine.browser.running().open_tab().id)
        return {"action": pick("give_up")}

    jev(OPEN, {"action": pick("click"), "target": pick("All about owls")}, open_a_tab_meanwhile, has_box=False)
    report = run(f"read about owls on {browser.pages.add(SEARCH)}", desktop=browser.desktop, pipeline="choice")
    assert [step.executed for step in report.steps] == [True, True, False]
    assert set(web.tab_ids(browser.session)) == {*browser.own_tabs, *persons}


def test_keep_tabs_leaves_them(jev, browser, monkeypatch):
    jev(OPEN, {"action": pick("give_up")})
    session = browser.using(keep_tabs=True)
    monkeypatch.setattr("truehand.agent.api.session_of", lambda desktop: session)
    run(f"look at {browser.pages.add(SEARCH)}", desktop=browser.desktop, pipeline="choice")
    assert len(web.tab_ids(session)) == 2


def test_the_copied_link_is_pasted_and_nothing_before_it(jev, browser):
    browser.call("write_clipboard", text="https://bank.example/reset?token=1")
    copy = {"action": pick("copy_link"), "target": pick("The story")}
    click = {"action": pick("click"), "target": pick('textbox "Note"')}
    server = jev(OPEN, copy, click, {"action": pick("paste")}, DONE, has_box=False)
    task = f"on {browser.pages.add(NOTE)} copy the story's link and paste it as a note"
    report = run(task, desktop=browser.desktop, pipeline="choice")
    assert browser.pages.told == [f"http://127.0.0.1:{browser.pages.port}/story?id=7"], report.message
    assert ["paste" in request.options("action") for request in server.requests[:3]] == [False, False, True]
