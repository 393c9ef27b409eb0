"""Each vendor's protocol and computer tool, through its own SDK, on a real app."""

import json
from contextlib import contextmanager

import pytest

from tests.support import model_rules
from tests.support.guestbook import DONE, GuestBook, signing
from tests.support.model_protocols import Declined, Native
from tests.support.model_server import Failure, ModelServer, call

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


def openai_call(*actions, checks=()):
    return Native({"type": "computer_call", "actions": list(actions), "pending_safety_checks": list(checks)})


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
        report = book.run(server, task="Just sign", pipeline="vision", expect="text_visible=Welcome", **access)
    assert "It signs." in person.asked[0]
    assert (report.status, book.events("pressed")) == (("verified", ["Sign"]) if agrees else ("stopped", []))
    assert not agrees or '"safety_acknowledgement": true' in json.dumps(server.turns[1].body)


SAFETY_CHECK = {"id": "cu_sc_1", "code": "malicious_instructions", "message": "The page gives orders."}


@pytest.mark.parametrize("agrees", [True, False])
def test_openais_safety_check_reaches_a_person_and_is_acknowledged_only_then(book, agrees):
    person = Person(agrees)
    with ModelServer(openai_call(openai_click(book.centre("Sign")), checks=[SAFETY_CHECK]), DONE) as server:
        access = reaching(server, "openai") | {"model": None, "approve": "allow", "approvers": (person,)}
        report = book.run(server, task="Just sign", pipeline="vision", expect="text_visible=Welcome", **access)
    assert "The page gives orders." in person.asked[0]
    assert (report.status, book.events("pressed")) == (("verified", ["Sign"]) if agrees else ("stopped", []))
    assert not server.refused


def test_a_flagged_call_that_was_skipped_is_not_acknowledged(book):
    flagged = openai_call(openai_click(book.centre("Sign")), checks=[SAFETY_CHECK])
    with ModelServer([call("smart_click", target="Nowhere", timeout=0), flagged], GIVE_UP) as server:
        report = book.run(server, pipeline="vision", model=None, **reaching(server, "openai"))
    assert "Enough." in report.message and not book.events("pressed")
    assert "acknowledged" not in json.dumps(server.turns[1].body)


def test_a_model_that_declines_ends_the_run_with_its_reason(book):
    with ModelServer(otherwise=Declined("Not with that.")) as server:
        report = book.run(server, model=None, **reaching(server, "anthropic"))
    assert (report.status, len(server.turns)) == ("failed", 1) and "Not with that." in report.message


def test_groq_gets_the_newest_three_pictures_and_a_rejected_call_is_corrected(book):
    rejected = Failure(400, "tool call validation failed: additionalProperties 'z' not allowed", code="tool_use_failed")
    rule = model_rules.most_images(3, "Too many images provided.  This model supports up to 3 images")
    script = [call("smart_read")] * 4 + [rejected, signing(), DONE]
    with ModelServer(*script, rules=[rule]) as server:
        report = book.run(server, pipeline="vision", provider="groq", api_key="k", model=None)
    assert (report.status, book.guests) == ("verified", ["Ada"]), report.message
    assert (len(server.refused), [len(request.images) for request in server.turns]) == (1, [1, 2, 3, 3, 3, 3, 3])
    assert "'z' not allowed" in server.turns[5].latest
    assert server.turns[-1].images[-1] not in server.turns[-2].images


@pytest.mark.parametrize("rules", [[], [model_rules.mistrals_template]], ids=["its own API", "served elsewhere"])
def test_mistral_finishes_a_task(book, rules):
    written_as_text = '{"name": "smart_read", "arguments": {}}'
    with ModelServer(written_as_text, signing(), DONE, rules=[model_rules.mistral, *rules]) as server:
        report = book.run(server, pipeline="vision", provider="mistral", api_key="k", model=None)
    assert (report.status, book.guests, len(server.refused)) == ("verified", ["Ada"], len(rules)), report.message
