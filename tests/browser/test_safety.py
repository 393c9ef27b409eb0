"""The DOM is no way round the tiers."""

import json
from contextlib import nullcontext

from tests.support.waiting import until
from truehand.desktop import web
from truehand.safety.apps import DASHBOARD_TITLE


def test_delete_is_held_back_however_it_is_made(surfer):
    framed = surfer.pages.add("<button id=framed onclick=\"tell('framed')\">Delete</button>", host="localhost")
    surfer.open(f"""<style>#drawn::after {{ content: "Delete" }}</style><body onclick="tell(event.target.id)">
        <button><span id=icon>✕</span> Delete</button> <input id=input type=submit value=Delete>
        <button id=aria aria-label="Delete file">✕</button> <button id=lying aria-label=Keep>Delete</button>
        <button id=picture><img alt=Delete width=20 height=20></button> <button id=drawn></button>
        <label id=label for=input>Carry on</label> <span id=plain>Delete</span>
        <div id=row style="text-align: center">. <button>Delete</button> .</div>
        <button id=sign title=Delete>✕</button> <b title=Delete><svg id=bare width=20 height=20></svg></b>
        <div role=dialog>Delete 3 files? <button id=yes>Yes</button></div>
        <select id=action onchange="tell('chosen')"><option>Keep<option>Delete</select>
        <iframe src="{framed}"></iframe>""")
    buttons = ("icon", "input", "aria", "lying", "picture", "drawn", "sign", "yes", "framed")
    for name in (*buttons, "label", "plain", "row", "bare"):
        surfer.refused("denied", "cdp_click", selector=f"#{name}")
    surfer.refused("denied", "cdp_select_option", selector="#action", value="Delete")
    surfer.refused("denied", "cdp_evaluate", javascript="tell('script')")
    surfer.refused("denied", "batch", steps=[{"tool": "cdp_click", "args": {"selector": "#input"}}])
    assert surfer.told == []
    surfer.call("cdp_click", surfer.using(allow=["Delete"]), selector="#input")
    assert surfer.told == ["input"]


def test_keys_that_would_press_delete_are_held_back(surfer):
    surfer.open("""<form onsubmit="tell('submitted'); return false"><input id=name><button>Delete</button></form>
        <form onsubmit="tell(query.value); return false"><input id=query></form>""")
    for text in ("a\n", "a\t\n", "a\t "):
        surfer.refused("denied", "cdp_type", selector="#name", text=text)
    surfer.call("cdp_type", selector="#query", text="how to delete a file\n")
    assert surfer.told == ["how to delete a file"]


def test_a_password_arrives_and_is_never_returned(surfer):
    surfer.open("""<input id=a><input id=b type=password oninput="tell(this.value)">
        <input id=c type=password value=prefilled><button onclick="b.type = 'text'">Show</button>""")
    allowed = surfer.using(approve="allow")
    answers = [
        surfer.call("cdp_type", selector="#a", text="ada\thunter2"),
        surfer.call("cdp_type", selector="#b", text="hunter2"),
        surfer.call("cdp_evaluate", allowed, javascript="({values: [b.value, c.outerHTML]})"),
        surfer.attempt("cdp_evaluate", allowed, javascript="throw new Error(c.value)"),
        surfer.call("cdp_read_text", selector="input"),
        surfer.call("cdp_wait_for_selector", selector="#c"),
    ]
    assert answers[1].outcome.status == "confirmed"
    surfer.call("cdp_click", text="Show")
    answers.append(surfer.call("cdp_page_context"))
    assert surfer.told[-1] == "hunter2"
    assert "hunter2" in surfer.session.secrets
    everything = json.dumps([answer.to_json("") for answer in answers])
    assert "hunter2" not in everything
    assert "prefilled" not in everything


def test_a_plain_field_that_is_labelled_as_a_secret_is_one(surfer):
    surfer.open('<label>PIN <input id=a oninput="tell(this.value)"></label>')
    answers = [surfer.call("cdp_type", selector="#a", text="804271"), surfer.call("cdp_page_context")]
    assert surfer.told[-1] == "804271"
    assert "804271" not in json.dumps([answer.to_json("") for answer in answers])


def test_the_dashboard_is_neither_read_nor_operated(surfer):
    page = "<body onclick=\"tell('clicked')\"><button>Approve</button><input><select><option>a</select>"
    url = surfer.pages.add(page, title=DASHBOARD_TITLE)
    web.navigate(surfer.session, f"{url}?key=sesame")
    allowed = surfer.using(approve="allow")
    for tool, args in {
        "cdp_page_context": {},
        "cdp_read_text": {},
        "cdp_click": {"text": "Approve"},
        "cdp_type": {"selector": "input", "text": "x"},
        "cdp_select_option": {"selector": "select", "value": "a"},
        "cdp_evaluate": {"javascript": "tell('script')"},
        "cdp_wait_for_selector": {"selector": "button"},
        "cdp_scroll": {"direction": "down"},
    }.items():
        surfer.refused("blocked", tool, allowed, **args)
    assert "sesame" not in json.dumps(surfer.call("cdp_list_tabs").to_json(""))
    assert web.current_url(surfer.session) is None

    surfer.open(f'<iframe src="{url}"></iframe>')
    assert "Approve" not in surfer.call("cdp_read_text").text
    surfer.refused("not_found", "cdp_click", text="Approve")
    surfer.refused("blocked", "cdp_switch_tab", target=DASHBOARD_TITLE)
    assert surfer.told == []
    surfer.open("Without the frame")
    # Truehand itself would not close it.
    surfer.session.machine.browser.running().close(web.tab_ids(surfer.session)[1])


def test_a_browser_in_deny_apps_is_not_read(surfer):
    surfer.open("Private")
    denied = surfer.using(deny_apps=[surfer.windows()[0].app])
    for tool in ("cdp_read_text", "cdp_list_tabs"):
        surfer.refused("blocked", tool, denied)


def test_a_confirm_dialog_waits_for_the_desktop_tools_and_their_tiers(surfer):
    surfer.open("<button onclick=\"tell(confirm('Delete all mail?'))\">Tidy</button>", title="Mail")
    assert 'confirm dialog is open: "Delete all mail?"' in surfer.call("cdp_click", text="Tidy").text
    assert "dialog is open" in surfer.refused("covered", "cdp_read_text")
    assert "Mail" in surfer.titles()
    until(lambda: surfer.desktop.find("OK").source == "accessibility")
    surfer.refused("denied", "smart_click", target="OK")
    assert surfer.told == []
    surfer.call("smart_click", target="Cancel")
    until(lambda: surfer.told == [False])
    assert "Tidy" in surfer.call("cdp_read_text").text


def test_an_approval_is_not_spent_on_a_button_that_took_the_place_of_the_one_asked_about(surfer):
    surfer.open("<p id=row><button onclick=\"tell('first')\">Delete</button></p>")

    def swap_and_approve(approval):
        script = "row.innerHTML = `<button onclick=\"tell('second')\">Delete</button>`"
        web.reading.document(surfer.session).dom.evaluate(script)
        approval.settle(True)
        return nullcontext()

    asking = surfer.using(approve="ask").with_client(approvers=(swap_and_approve,))
    surfer.refused("stale", "cdp_click", asking, text="Delete")
    assert surfer.told == []
