"""What the real services refuse in a request. Each rule gives the status and the words of the refusal, or None.

Those of a protocol always apply. Those of one service are given to `ModelServer` as `rules`.
"""

import re
from itertools import pairwise

# The fields of ChatCompletionRequest in Mistral's SDK.
_MISTRAL_FIELDS = {
    "model", "messages", "temperature", "top_p", "max_tokens", "stream", "stop", "random_seed", "metadata",
    "response_format", "tools", "tool_choice", "presence_penalty", "frequency_penalty", "n", "prediction",
    "parallel_tool_calls", "reasoning_effort", "prompt_mode", "safe_prompt",
}  # fmt: skip


def of_protocol(path):
    by_route = {"/chat/completions": _openai_chat, "/responses": _openai_responses, "/messages": _anthropic}
    return [rule for ending, rule in (by_route | {":generateContent": _gemini}).items() if path.endswith(ending)]


def mistral(request):
    if extra := request.body.keys() - _MISTRAL_FIELDS:
        return 422, f"Extra inputs are not permitted: {min(extra)}"
    ids = [call["id"] for message in request.body["messages"] for call in message.get("tool_calls") or ()]
    if wrong := [each for each in ids if not re.fullmatch(r"[a-zA-Z0-9]{9}", each)]:
        return 400, f"Tool call id was {wrong[0]} but must be a-z, A-Z, 0-9, with a length of 9."
    return None


def mistrals_template(request):
    roles = [message["role"] for message in request.body["messages"]]
    return (400, "Unexpected role 'user' after role 'tool'") if ("tool", "user") in pairwise(roles) else None


def most_images(count, words):
    return lambda request: (400, words.format(sent=len(request.images))) if len(request.images) > count else None


def _openai_chat(request):
    messages = request.body["messages"]
    asked = [call["id"] for message in messages for call in message.get("tool_calls") or ()]
    if asked != [message["tool_call_id"] for message in messages if message["role"] == "tool"]:
        return 400, "An assistant message with 'tool_calls' must be followed by a tool message for each."
    return None


def _openai_responses(request):
    items = request.body["input"]
    outputs = {item["call_id"]: item for item in items if item.get("type", "").endswith("_call_output")}
    for call in (item for item in items if item.get("type") in ("computer_call", "function_call")):
        output = outputs.get(call["call_id"], {})
        if output.get("type") != f"{call['type']}_output":
            return 400, f"No tool output found for {call['call_id']}."
        acknowledged = [check["id"] for check in output.get("acknowledged_safety_checks", ())]
        if pending := [
            check["id"] for check in call.get("pending_safety_checks", ()) if check["id"] not in acknowledged
        ]:
            return 400, f"Computer tool has unacknowledged safety check for {pending}"
    return None


def _anthropic(request):
    contents = (message["content"] for message in request.body["messages"])
    blocks = [block for content in contents if isinstance(content, list) for block in content]
    if any(block["type"] == "text" and not block["text"].strip() for block in blocks):
        return 400, "messages: text content blocks must be non-empty"
    answered = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
    if answered != [block["id"] for block in blocks if block["type"] == "tool_use"]:
        return 400, "`tool_use` ids were found without `tool_result` blocks immediately after"
    return None


def _gemini(request):
    parts = [part for content in request.body["contents"] for part in content["parts"]]
    calls, responses = ([part[key] for part in parts if key in part] for key in ("functionCall", "functionResponse"))
    if [call["name"] for call in calls] != [response["name"] for response in responses]:
        return 400, "The number of function response parts must equal the number of function call parts."
    for call, response in zip(calls, responses, strict=True):
        if "safety_decision" in call["args"] and "safety_acknowledgement" not in response["response"]:
            return 400, "The safety decision of a function call must be acknowledged in its response."
    return None
