"""The work benchmark's players, counting and table, with no desktop."""

import io
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image
from pydantic_ai.messages import ModelResponse, ToolCallPart, ToolReturnPart
from pydantic_ai.models.function import FunctionModel

from benchmarks.work import conversation, table
from benchmarks.work.conversation import Call, Picture
from benchmarks.work.model_player import ModelPlayer
from benchmarks.work.recording import Recording
from benchmarks.work.relay import Relay
from benchmarks.work.transcript import Transcript

TOOLS = [
    {"type": "function", "function": {"name": "press", "description": "Presses", "parameters": {"type": "object"}}}
]
FIRST = {"messages": [{"role": "system", "content": "Rules"}, {"role": "user", "content": "Errand"}], "tools": TOOLS}


def answered(reply):
    """The request that follows FIRST and that reply. Its picture is 100 tokens."""
    encoded = io.BytesIO()
    Image.new("RGB", (750, 100)).save(encoded, "PNG")
    content = [{"type": "text", "text": "Pressed"}, Picture(encoded.getvalue(), "image/png").as_part()]
    result = {"role": "tool", "tool_call_id": reply["tool_calls"][0]["id"], "content": content}
    return FIRST | {"messages": [*FIRST["messages"], reply, result]}


def test_a_relay_takes_a_turn_in_one_command_and_shows_only_what_is_new(tmp_path):
    relay = Relay(tmp_path)

    def run(command, text=""):
        return subprocess.run(tmp_path / command, input=text, capture_output=True, text=True, timeout=60).stdout

    def play():
        first = relay(FIRST)
        second = relay(answered(first))
        relay.close()
        return first, second

    with ThreadPoolExecutor() as thread:
        replies = thread.submit(play)
        opening = run("look")
        refusal = run("send", "press {oops")
        result = run("send", 'press {"key": "a\nb"}\npress\n')
        ending = run("send", '{"verdict": true}')
    assert all(word in opening for word in ("Rules", "press: Presses", "Errand"))
    assert refusal.startswith("Not sent")
    assert result.startswith("[press]\nPressed\nPICTURE: ")
    assert Image.open(result.split()[-1]).size == (750, 100)
    assert ending.startswith("ALL FINISHED")
    first, second = replies.result()
    assert conversation.calls_of(first) == [Call("press", {"key": "a\nb"}), Call("press", {})]
    assert second["content"] == '{"verdict": true}'


def test_a_model_gets_the_tools_and_the_results_of_its_own_calls():
    asked = []

    def model(messages, info):
        asked.append((messages, [tool.name for tool in info.function_tools]))
        return ModelResponse([ToolCallPart("press", {"key": "a"}, "its-own-id")])

    player = ModelPlayer(FunctionModel(model))
    reply = player(FIRST)
    player(answered(reply))
    messages, tools = asked[-1]
    (result,) = messages[-1].parts
    assert conversation.calls_of(reply) == [Call("press", {"key": "a"})]
    assert (len(messages), tools, type(result)) == (3, ["press"], ToolReturnPart)
    assert (result.tool_call_id, result.content[0]) == ("its-own-id", "Pressed")


def test_each_request_is_billed_for_the_schemas_and_the_whole_conversation(tmp_path):
    transcript, reply = Transcript(tmp_path, "A play"), conversation.reply([Call("press", {})])
    transcript.add("player", FIRST, reply)
    first = transcript.counts["text_tokens"]
    transcript.add("player", answered(reply), reply)
    said = conversation.text_tokens("press {}") + conversation.text_tokens("Pressed")
    assert first > conversation.text_tokens("Rules Errand press {} Presses")
    assert transcript.counts == {
        "turns": 2, "text_tokens": 2 * first + said, "picture_tokens": 100, "tokens_once": first + said + 100,
        "pictures": 1,
    }  # fmt: skip


def test_a_step_is_dropped_or_doubled_inside_a_batch_too():
    click, batch, done = Call("click", {}), Call("batch", {"steps": [{"n": 1}, {"n": 2}]}), Call("done", {})
    recording = Recording("a-task", "tools", [[click], [batch, done]])
    assert recording.spoiled(1, 0).turns == [[batch, done]]
    assert recording.spoiled(1, 2).turns == [[click, click], [batch, done]]
    assert recording.spoiled(3, 2).turns[1][0].args["steps"] == [{"n": 1}, {"n": 2}, {"n": 2}]
    with pytest.raises(ValueError, match="no step 4"):
        recording.spoiled(4, 0)


def test_the_table_holds_only_tasks_that_every_way_played_against_the_targets():
    def result(way, task, turns):
        return {"way": way, "task": task, "turns": turns, "long": False, "kept": False, "solved": True}

    results = [result("tools", "a", 3), result("bare", "a", 6), result("cua", "a", 4), result("tools", "b", 30)]
    assert "| Turns on short tasks, of the better rival's | at most 0.75 | 0.75: met |" in table.lines(results)
    results[2]["turns"] = 3
    assert "| Turns on short tasks, of the better rival's | at most 0.75 | 1.00: MISSED |" in table.lines(results)
