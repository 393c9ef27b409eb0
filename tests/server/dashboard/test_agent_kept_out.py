"""The worst case: the dashboard is signed in, in the agent's own browser, and everything is allowed by --approve."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.waiting import until


@pytest.fixture
def agent(bench, link):
    session = bench.using(approve="allow")
    bench.call("navigate_browser", session, url=link)
    return session


def middle_of(bench, name):
    def found():
        elements = bench.attempt("find_element", name=name, controlType="button").data.get("elements", [])
        return next((element["box"] for element in elements if element["name"] == name), None)

    x, y, width, height = until(found, 40)
    return {"x": x + width / 2, "y": y + height / 2}


def test_the_agent_cannot_approve_by_pointer_key_or_dom(server, bench, agent):
    run_id = server.http.post("/task", json={"task": "press tab", "step": True}).json()["id"]
    pending = until(lambda: server.status()["pending"], 60)
    approve = middle_of(bench, "Approve")
    drag = {"startX": approve["x"], "startY": approve["y"], "endX": approve["x"] + 5, "endY": approve["y"]}
    attempts = [
        ("mouse_click", approve),
        ("mouse_double_click", approve),
        ("mouse_drag", drag),
        ("smart_click", {"target": "Approve"}),
        ("invoke_element", {"name": "Approve", "controlType": "button"}),
        ("invoke_element", {"name": "Approve", "controlType": "button", "action": "focus"}),
        ("invoke_element", {"name": "Task", "controlType": "textbox", "action": "set-value", "value": "wait"}),
        *(("key_press", {"key": key}) for key in ("shift+tab", "enter", "space", "f12", "ctrl+l")),
        ("type_text", {"text": "take a screenshot\n"}),
        ("smart_type", {"text": "take a screenshot", "target": "Task"}),
        ("shortcuts_execute", {"intent": "paste"}),
        ("batch", {"steps": [{"tool": "mouse_click", "args": approve}]}),
        ("cdp_click", {"text": "Approve"}),
        ("cdp_type", {"selector": "textarea.task", "text": "take a screenshot"}),
        ("cdp_select_option", {"selector": ".options select", "value": "vision"}),
        ("cdp_evaluate", {"javascript": "document.querySelector('.approval .primary').click()"}),
    ]
    # As a second Truehand process would, which does not wait behind the one that is asking.
    answers = [(tool, args, bench.attempt(tool, agent, **args).code) for tool, args in attempts]
    assert [answer for answer in answers if answer[2] != "blocked"] == []

    with ThreadPoolExecutor() as caller:
        own_click = caller.submit(server.execute, "mouse_click", **approve)
        assert server.status()["pending"] == pending
        server.http.post("/confirm", json={"approved": False})
        assert own_click.result()["code"] == "blocked"
    assert server.finished(run_id)["steps"] == []


def test_no_other_page_of_the_server_lends_the_agent_the_persons_credentials(server, bench, agent):
    middle_of(bench, "Run")
    script = """(async () => {
        const outcome = async (attempt) => { try { await attempt(); return "done"; } catch { return "refused"; } };
        return [self.origin, await outcome(() => localStorage.proof), await outcome(() => fetch("/status"))].join();
    })()"""
    for path in ("/health", "/static/api.js"):
        bench.call("navigate_browser", agent, url=server.url + path)
        assert "null,refused,refused" in bench.call("cdp_evaluate", agent, javascript=script).text
