import json
import math
import threading

import pytest

from tests.support.jev_server import KEY, JevServer, pick
from tests.support.model_protocols import Logprobs
from tests.support.model_server import ModelServer
from truehand import settings
from truehand.errors import TruehandError
from truehand.models import find_chat
from truehand.models.choice import Ballot, ChatChooser, Option, Question, find_jev

OPTIONS = tuple(map(Option, ("click", "type", "type_and_enter", "wait")))
BALLOT = Ballot(task="a task", questions={"action": Question("choice", "What next?", OPTIONS)})


def ask_jev(server, key=KEY, checkpoint=lambda: None):
    return find_jev(settings.load(provider="jev", base_url=server.url, api_key=key)).ask(BALLOT, checkpoint)


def test_jev_is_asked_again_when_it_is_busy():
    with JevServer(429, 529, {"action": pick("wait", 0.7)}) as server:
        vote = ask_jev(server).votes["action"]
    assert (vote.label, vote.confidence) == ("wait", pytest.approx(0.6))


def test_a_rejected_key_is_named_and_not_shown():
    with JevServer() as server, pytest.raises(TruehandError, match="TYPESAFE_API_KEY") as raised:
        ask_jev(server, key="wrong-key")
    assert "wrong-key" not in str(raised.value)
    assert raised.value.__context__ is None


def test_a_request_to_jev_can_be_stopped_in_flight():
    release = threading.Event()

    def stop_once_asked():
        if server.requests:
            raise TruehandError("stopped", "Stopped.")

    with JevServer(lambda request: release.wait() and {}) as server:
        with pytest.raises(TruehandError, match="Stopped"):
            ask_jev(server, checkpoint=stop_once_asked)
        release.set()


def test_the_key_for_jev_does_not_go_to_a_chat_models_host(monkeypatch):
    with JevServer({}) as server, ModelServer() as other:
        monkeypatch.setenv("TYPESAFE_API_KEY", KEY)
        monkeypatch.setenv("TYPESAFE_BASE_URL", server.url)
        find_jev(settings.load(base_url=other.url, api_key="another")).ask(BALLOT, lambda: None)
    assert len(server.requests) == 1


def test_jev_with_no_key_names_the_remedy():
    assert find_jev(settings.load()) is None
    with pytest.raises(TruehandError, match="Set TYPESAFE_API_KEY"):
        find_jev(settings.load(provider="jev"))


def ask_chat(reply):
    with ModelServer(answers=reply) as server:
        chooser = ChatChooser(find_chat(settings.load(base_url=server.url, model="scripted")))
        return chooser.ask(BALLOT, lambda: None).votes["action"]


def test_a_chat_models_tokens_outweigh_its_boast():
    tokens = [
        ('{"action": "', 0.0, {}),
        ("type", math.log(0.8), {"type": math.log(0.8), "click": math.log(0.15)}),
        ('",', math.log(0.5), {'",': math.log(0.5), "_and": math.log(0.45)}),
        (' "action_confidence": 1.0}', 0.0, {}),
    ]
    vote = ask_chat([json.dumps({"action": "type", "action_confidence": 1.0}), Logprobs(tokens)])
    assert vote.rivals == pytest.approx({"type": 0.4, "type_and_enter": 0.36, "click": 0.15})
    assert vote.confidence == pytest.approx(0.2)


@pytest.mark.parametrize("reply", [{"action": "format", "action_confidence": 1.0}, {"action": "click"}, "Sure!"])
def test_a_chat_answer_outside_the_schema_is_no_vote(reply):
    with pytest.raises(TruehandError, match="form asked for"):
        ask_chat(reply)
