import io
import threading
import traceback

import pytest
from PIL import Image

from tests.support import model_rules
from tests.support.model_protocols import Declined, Logprobs
from tests.support.model_server import HANG, Failure, ModelServer
from truehand import TruehandError, models, settings
from truehand.models import providers

SCHEMA = {"type": "object", "properties": {"pick": {"enum": ["a", "b"], "type": "string"}}, "required": ["pick"]}
KEY = "secret-0123456789"
JPEG = b"\xff\xd8\xff\xe0 not much of a picture"


def chat_at(server, provider=None, **flags):
    url = server.root if provider in ("anthropic", "gemini") else server.url
    return models.find_chat(settings.load(base_url=url, provider=provider, api_key=KEY, **flags))


def ask(chat, checkpoint=lambda: None, **more):
    return chat.ask(system="Pick one.", prompt="Which?", schema=SCHEMA, checkpoint=checkpoint, **more)


def failure_of(server, **more):
    with pytest.raises(TruehandError) as caught:
        ask(chat_at(server), **more)
    assert "\n" not in caught.value.message
    assert KEY not in "".join(traceback.format_exception(caught.value))
    return caught.value


@pytest.mark.parametrize("provider", [hosted.name for hosted in providers.HOSTED])
def test_every_provider_answers_through_its_sdk(provider):
    with ModelServer({"pick": "b"}) as server:
        answer = ask(chat_at(server, provider))
    assert answer.value == {"pick": "b"}
    assert (answer.usage.input_tokens, answer.usage.output_tokens) == (1000, 20)
    # There is no public price list for Alibaba.
    assert answer.usage.cost_usd > 0 or provider == "alibaba"
    assert "Pick one." in server.requests[0].text
    assert any(KEY in value for value in server.requests[0].headers.values())


def test_a_compatible_server_is_held_to_the_schema_and_tells_logprobs():
    with ModelServer(['{"pick": "a"}', Logprobs([("a", -0.1, {"a": -0.1, "b": -2.4})])]) as server:
        answer = ask(chat_at(server), images=[JPEG])
    body = server.requests[0].body
    assert body["model"] == "scripted"
    assert body["response_format"]["json_schema"]["schema"]["properties"]["pick"]["enum"] == ["a", "b"]
    assert len(server.requests[0].images) == 1
    assert answer.logprobs == (models.Token("a", -0.1, {"a": -0.1, "b": -2.4}),)


def test_pictures_are_joined_for_a_server_that_takes_only_one():
    Image.new("RGB", (40, 30)).save(jpeg := io.BytesIO(), "JPEG")
    with ModelServer(Failure(400, "this model only supports one image"), {"pick": "a"}, {"pick": "b"}) as server:
        answer = ask(chat_at(server), images=[jpeg.getvalue()] * 2)
    assert [len(request.images) for request in server.requests] == [2, 1, 1]
    assert "left out" not in server.requests[-1].text
    assert (answer.value, answer.usage.input_tokens) == ({"pick": "b"}, 2000)


def test_a_server_that_takes_no_schema_is_asked_in_words():
    with ModelServer(Failure(400, "unknown field response_format"), 'Sure:\n```json\n{"pick": "a"}\n```') as server:
        assert ask(chat_at(server)).value == {"pick": "a"}
    assert '"enum"' in server.requests[1].text


def test_a_stand_in_for_openai_without_the_responses_route_gets_the_chat_route():
    with ModelServer({"pick": "a"}, listings={"/v1/responses": Failure(404)}) as server:
        assert ask(chat_at(server, "openai")).value == {"pick": "a"}


@pytest.mark.parametrize("reply", ["No idea.", {"pick": "c"}, '{"pick": '])
def test_an_answer_outside_the_schema_is_an_error(reply):
    with ModelServer(reply) as server:
        assert "form asked for" in failure_of(server).message


@pytest.mark.parametrize("provider", [None, "anthropic", "openai"])
def test_a_busy_server_is_tried_again(provider, no_back_off):
    with ModelServer(Failure(429), Failure(500), Failure(529), {"pick": "a"}) as server:
        assert ask(chat_at(server, provider)).value == {"pick": "a"}


def test_retries_are_bounded(no_back_off):
    with ModelServer(otherwise=Failure(503, f"overloaded\nfor {KEY}")) as server:
        assert "HTTP 503" in failure_of(server).message
    assert len(server.requests) == 6


def test_a_rejected_key_is_told_at_once_and_never_repeated():
    with ModelServer(otherwise=Failure(401, f"Incorrect API key provided: {KEY}")) as server:
        assert "rejected the key" in failure_of(server).message
    assert len(server.requests) == 1


def test_an_unreachable_server_is_named():
    with ModelServer() as server:
        pass
    assert f"Cannot reach {server.root.removeprefix('http://')}" in failure_of(server).message


def test_a_key_does_not_follow_a_redirect():
    with ModelServer({"pick": "a"}) as elsewhere:
        moved = Failure(307, headers={"Location": f"{elsewhere.url}/messages"})
        with ModelServer(otherwise=moved) as server, pytest.raises(TruehandError):
            ask(chat_at(server, "anthropic"))
    assert not elsewhere.requests


def test_a_model_has_vision_until_its_server_says_otherwise():
    with ModelServer(Failure(500, "image input is not supported")) as server:
        chat = chat_at(server)
        assert chat.has_vision
        with pytest.raises(TruehandError, match="cannot see images"):
            ask(chat, images=[JPEG])
        assert not chat.has_vision


def test_a_call_in_flight_can_be_stopped():
    asked = threading.Event()

    def checkpoint():
        if asked.is_set():
            raise TruehandError("stopped", "Stopped.")

    with ModelServer(lambda request: asked.set() or HANG) as server:
        assert failure_of(server, checkpoint=checkpoint).code == "stopped"


def test_the_diagnosis_saves_the_choice_and_not_the_key(home):
    assert models.diagnose(settings.load()) is None
    with ModelServer("OK") as server:
        assert "scripted answers" in models.diagnose(settings.load(base_url=server.url, api_key=KEY))
    assert KEY not in (home / "config.toml").read_text()
    assert models.find_chat(settings.load()).name == "openai-compatible:scripted"


def test_a_failed_diagnosis_saves_nothing(home):
    with ModelServer(Failure(401)) as server, pytest.raises(TruehandError, match="rejected"):
        models.diagnose(settings.load(base_url=server.url))
    assert not (home / "config.toml").exists()


def test_the_diagnosis_sends_mistral_only_the_fields_that_it_takes(home):
    with ModelServer("OK", rules=[model_rules.mistral]) as server:
        assert "answers" in models.diagnose(settings.load(base_url=server.url, provider="mistral", api_key=KEY))
    assert server.requests[0].body["max_tokens"] == 64


@pytest.mark.parametrize("provider", [None, "anthropic", "openai", "gemini"])
def test_a_refusal_or_a_blocked_prompt_is_told_with_its_reason_and_not_asked_again(provider):
    with ModelServer(otherwise=Declined("Not with that.")) as server, pytest.raises(TruehandError) as caught:
        ask(chat_at(server, provider))
    assert "declined the task or the screen: Not with that." in caught.value.message
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("provider", "failure"),
    [
        ("openai", Failure(429, "You exceeded your current quota.", code="insufficient_quota")),
        ("deepseek", Failure(402, "Insufficient Balance")),
        ("anthropic", Failure(400, "Your credit balance is too low to access the Anthropic API.")),
    ],
)
def test_an_exhausted_quota_is_told_at_once_with_its_remedy(provider, failure):
    with ModelServer(otherwise=failure) as server, pytest.raises(TruehandError, match=r"is used up.*Add credit"):
        ask(chat_at(server, provider))
    assert len(server.requests) == 1


def test_a_cost_limit_that_cannot_be_kept_is_not_silent(caplog):
    with ModelServer(otherwise={"pick": "a"}) as server:
        with pytest.raises(TruehandError, match=r"No price is known for alibaba.*--max-cost"):
            ask(chat_at(server, "alibaba", max_cost=1))
        local = chat_at(server, max_cost=1)
        assert ask(local).value == ask(local).value == {"pick": "a"}
    assert caplog.text.count("--max-cost cannot limit it") == 1
