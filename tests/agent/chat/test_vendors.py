"""Each vendor's protocol and computer tool, through its own SDK, on a real app."""

import json
from contextlib import contextmanager

import pytest
from pydantic_ai import computer_use as vendor

from tests.support.guestbook import DONE, GuestBook, signing
from tests.support.model_protocols import Native
from tests.support.model_server import ModelServer, call
from truehand import TruehandError, tools
from truehand.agent.deciders.chat.native import Native as Translator

GIVE_UP = call("give_up", reason="Enough.")


@pytest.fixture
def book(bench, tmp_path, home):
    return GuestBook(bench, tmp_path)


def reaching(server, provider):
    return {"provider": provider, "base_url": server.url if provider == "openai" else server.root, "api_key": "k"}


def anthropic_script(field, button):
    def use(name, **args):
        return Native({"name": name, "toolset_name": "computer", "input": args})

    return [use("left_click", coordinate=field), use("type", text="Ada")], use("left_click", coordinate=button)


def openai_call(*actions):
    return Native({"type": "computer_call", "actions": list(actions), "pending_safety_checks": []})


def openai_click(point):
    return {"type": "click", "button": "left", "x": point[0], "y": point[1]}


def openai_script(field, button):
    return openai_call(openai_click(field), {"type": "type", "text": "Ada"}), openai_call(openai_click(button))


def gemini_click(point, **more):
    return call("click", x=round(point[0] / 1.28), y=round(point[1] / 0.8), **more)


def gemini_script(field, button):
    return [gemini_click(field), call("type", text="Ada")], gemini_click(button)


@pytest.mark.parametrize(
    ("provider", "script", "native_tool"),
    [
        ("anthropic", anthropic_script, "computer_toolset_"),
        ("openai", openai_script, '"type": "computer"'),
        ("gemini", gemini_script, "computerUse"),
    ],
)
def test_a_vendors_own_computer_tool_finishes_a_task(book, provider, script, native_tool):
    with ModelServer(*script(list(book.centre("Name")), list(book.centre("Sign"))), DONE) as server:
        report = book.run(server, pipeline="vision", model=None, **reaching(server, provider))
    assert (report.status, book.guests) == ("verified", ["Ada"]), report.message
    assert [step.tool for step in report.steps] == ["mouse_click", "type_text", "mouse_click", "done"]
    assert native_tool in json.dumps(server.turns[0].body["tools"])
    assert [len(request.images) for request in server.turns] == [1, 2, 3]
    assert "Welcome, Ada" in server.turns[2].text
    assert report.cost_usd == pytest.approx(sum(step.cost_usd for step in report.steps)) and report.cost_usd > 0
    assert report.steps[0].tokens == {"input": 1000, "output": 20, "cached": 400}


@pytest.mark.parametrize("provider", ["anthropic", "openai", "gemini"])
def test_a_vendors_function_calls_finish_a_task(book, provider):
    with ModelServer(signing(), DONE) as server:
        report = book.run(server, model=None, **reaching(server, provider))
    assert (report.status, book.guests) == ("verified", ["Ada"]), report.message
    assert provider != "anthropic" or "cache_control" in json.dumps(server.turns[1].body)


def test_ollamas_own_route_carries_calls_results_and_screenshots(book):
    with ModelServer(signing(), DONE, listings={"/api/tags": {"models": []}}) as server:
        report = book.run(server, pipeline="vision", provider="ollama")
    assert (report.status, book.guests) == ("verified", ["Ada"]), report.message
    roles = [message["role"] for message in server.turns[1].body["messages"]]
    assert roles == ["system", "user", "assistant", "tool", "tool", "user"]
    assert (server.turns[1].path, len(server.turns[1].images)) == ("/api/chat", 2)


def test_a_native_action_that_fails_is_answered_with_the_reason_and_the_screen(book):
    off_screen = Native({"name": "left_click", "toolset_name": "computer", "input": {"coordinate": [5000, 1]}})
    with ModelServer(off_screen, GIVE_UP) as server:
        book.run(server, pipeline="vision", model=None, **reaching(server, "anthropic"))
    assert "outside the image" in server.turns[1].text
    assert len(server.turns[1].images) == 2


class Person:
    def __init__(self, answer):
        self.answer, self.asked = answer, []

    @contextmanager
    def __call__(self, approval):
        self.asked.append(approval.question)
        approval.settle(self.answer)
        yield


@pytest.mark.parametrize("agrees", [True, False])
def test_a_vendors_safety_check_reaches_a_person_even_when_all_is_allowed(book, agrees):
    flagged = gemini_click(
        book.centre("Sign"), safety_decision={"decision": "require_confirmation", "explanation": "It signs."}
    )
    person = Person(agrees)
    with ModelServer(flagged, DONE) as server:
        access = reaching(server, "gemini") | {"model": None, "approve": "allow", "approvers": (person,)}
        report = book.run(server, pipeline="vision", expect="text_visible=Welcome", **access)
    assert "It signs." in person.asked[0]
    assert (report.status, book.events("pressed")) == (("verified", ["Sign"]) if agrees else ("stopped", []))
    assert not agrees or '"safety_acknowledgement": true' in json.dumps(server.turns[1].body)


def test_every_native_action_becomes_a_valid_call_or_a_refusal(bench):
    translator = Translator(bench.session, in_thousandths=False)
    corner = vendor.Point(x=1, y=2)
    actions = [
        vendor.MouseMove(x=10, y=20),
        vendor.Click(count=2, modifiers=("ctrl",)),
        vendor.MouseDown(),
        vendor.MouseMove(x=30, y=40),
        vendor.MouseUp(),
        vendor.Drag(path=(corner, vendor.Point(x=3, y=4))),
        vendor.Scroll(direction="down", amount=2),
        vendor.PressKeys(keys=("ctrl", "+"), repeat=2),
        vendor.Wait(seconds=99),
        vendor.Zoom(region=vendor.Region(left=1, top=2, right=11, bottom=22)),
    ]
    acts = [act for meaning in map(translator.translate, actions) if not isinstance(meaning, str) for act in meaning]
    for act in acts:
        tools.find(act.tool).validate(act.args)
    assert [(act.tool, *act.args.values()) for act in acts] == [
        ("mouse_hover", 10, 20),
        ("mouse_click", 10, 20, 2, ["ctrl"]),
        ("mouse_drag", 10, 20, 30, 40),
        ("mouse_drag", 1, 2, 3, 4),
        ("mouse_scroll", 3, 4, "down", 2),
        *[("key_press", "ctrl++")] * 2,
        ("wait", 30),
        ("desktop_screenshot_region", 1, 2, 10, 20),
    ]
    with pytest.raises(TruehandError, match="hold_keys"):
        translator.translate(vendor.HoldKeys(keys=("a",), seconds=1))
    with pytest.raises(TruehandError, match="from 0 to 1000"):
        Translator(bench.session, in_thousandths=True).translate(vendor.Click(x=640, y=960))
