"""A scripted reply in each vendor's wire format, checked against that vendor's own types."""

import json
from dataclasses import dataclass

INPUT_TOKENS, CACHED_TOKENS, OUTPUT_TOKENS = 1000, 400, 20


@dataclass
class Call:
    tool: str
    args: dict | str
    """Text is sent as it stands, so that it can be broken JSON."""

    @property
    def arguments(self):
        return self.args if isinstance(self.args, str) else json.dumps(self.args)


@dataclass
class Native:
    """A block, item or part in the vendor's own words."""

    content: dict


@dataclass
class Declined:
    """The model refuses, or for Gemini the prompt is blocked."""

    reason: str


@dataclass
class Logprobs:
    """For OpenAI chat and Ollama: `[(token, logprob, {rival: logprob})]`."""

    tokens: list

    @property
    def content(self):
        return [
            {"token": token, "logprob": logprob, "top_logprobs": [{"token": t, "logprob": p} for t, p in top.items()]}
            for token, logprob, top in self.tokens
        ]


def writer_for(path):
    routes = {
        "/chat/completions": openai_chat,
        "/responses": openai_responses,
        "/messages": anthropic,
        ":generateContent": gemini,
        "/api/chat": ollama,
    }
    return next((write for ending, write in routes.items() if path.endswith(ending)), None)


def openai_chat(request, parts, key):
    from openai.types.chat import ChatCompletion

    calls = [
        # Nine letters and digits, as Mistral's are.
        {"id": f"{key:x<6}{n:03}", "type": "function", "function": {"name": part.tool, "arguments": part.arguments}}
        for n, part in enumerate(_of(Call, parts))
    ]
    message = {"role": "assistant", "content": "".join(_of(str, parts)) or None, "tool_calls": calls or None}
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}
    for declined in _of(Declined, parts):
        message["refusal"] = declined.reason
    for logprobs in _of(Logprobs, parts):
        choice["logprobs"] = {"content": logprobs.content}
    usage = {
        "prompt_tokens": INPUT_TOKENS,
        "completion_tokens": OUTPUT_TOKENS,
        "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
        "prompt_tokens_details": {"cached_tokens": CACHED_TOKENS},
    }
    reply = {"id": key, "object": "chat.completion", "created": 1_790_000_000, "model": request.body["model"]}
    return _valid(ChatCompletion, reply | {"choices": [choice], "usage": usage, "provider": "scripted"})


def openai_responses(request, parts, key):
    from openai.types.responses import Response

    def item(n, part):
        common = {"id": f"item_{key}_{n}", "status": "completed"}
        if isinstance(part, str):
            content = [{"type": "output_text", "text": part, "annotations": []}]
            return common | {"type": "message", "role": "assistant", "content": content}
        if isinstance(part, Declined):
            content = [{"type": "refusal", "refusal": part.reason}]
            return common | {"type": "message", "role": "assistant", "content": content}
        common["call_id"] = f"call_{key}_{n}"
        if isinstance(part, Native):
            return common | part.content
        return common | {"type": "function_call", "name": part.tool, "arguments": part.arguments}

    usage = {
        "input_tokens": INPUT_TOKENS,
        "output_tokens": OUTPUT_TOKENS,
        "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
        "input_tokens_details": {"cached_tokens": CACHED_TOKENS, "cache_write_tokens": 0},
        "output_tokens_details": {"reasoning_tokens": 0},
    }
    reply = {"id": key, "object": "response", "created_at": 1_790_000_000, "model": request.body["model"]}
    reply |= {"status": "completed", "parallel_tool_calls": True, "tool_choice": "auto", "tools": [], "usage": usage}
    return _valid(Response, reply | {"output": [item(n, part) for n, part in enumerate(parts)]})


def anthropic(request, parts, key):
    from anthropic.types.beta import BetaMessage

    def block(n, part):
        if isinstance(part, str):
            return {"type": "text", "text": part}
        used = part.content if isinstance(part, Native) else {"name": part.tool, "input": part.args}
        return {"type": "tool_use", "id": f"toolu_{key}_{n}"} | used

    usage = {
        "input_tokens": INPUT_TOKENS - CACHED_TOKENS,
        "cache_read_input_tokens": CACHED_TOKENS,
        "output_tokens": OUTPUT_TOKENS,
    }
    reply = {"id": key, "type": "message", "role": "assistant", "model": request.body["model"], "usage": usage}
    reply["stop_reason"] = "tool_use" if _of(Call | Native, parts) else "end_turn"
    for declined in _of(Declined, parts):
        details = {"type": "refusal", "explanation": declined.reason}
        return _valid(BetaMessage, reply | {"content": [], "stop_reason": "refusal", "stop_details": details})
    return _valid(BetaMessage, reply | {"content": [block(n, part) for n, part in enumerate(parts)]})


def anthropic_stream(message):
    events = [{"type": "message_start", "message": message | {"content": [], "stop_reason": None}}]
    for index, block in enumerate(message["content"]):
        events.append({"type": "content_block_start", "index": index, "content_block": block})
        events.append({"type": "content_block_stop", "index": index})
    delta = {"stop_reason": message["stop_reason"], "stop_details": message.get("stop_details")}
    events.append({"type": "message_delta", "delta": delta, "usage": message["usage"]})
    events.append({"type": "message_stop"})
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


def gemini(request, parts, key):
    from google.genai.types import GenerateContentResponse

    def written(part):
        return {"text": part} if isinstance(part, str) else {"functionCall": {"name": part.tool, "args": part.args}}

    usage = {
        "promptTokenCount": INPUT_TOKENS,
        "cachedContentTokenCount": CACHED_TOKENS,
        "candidatesTokenCount": OUTPUT_TOKENS,
    }
    for declined in _of(Declined, parts):
        feedback = {"blockReason": "PROHIBITED_CONTENT", "blockReasonMessage": declined.reason}
        return _valid(GenerateContentResponse, {"promptFeedback": feedback, "usageMetadata": usage})
    candidate = {"content": {"role": "model", "parts": [written(part) for part in parts]}, "finishReason": "STOP"}
    model = request.path.rpartition("/")[2].partition(":")[0]
    return _valid(GenerateContentResponse, {"candidates": [candidate], "usageMetadata": usage, "modelVersion": model})


def ollama(request, parts, key):
    calls = [{"function": {"name": part.tool, "arguments": part.args}} for part in _of(Call, parts)]
    return {
        "message": {"role": "assistant", "content": "".join(_of(str, parts)), "tool_calls": calls},
        "logprobs": next((logprobs.content for logprobs in _of(Logprobs, parts)), None),
        "prompt_eval_count": INPUT_TOKENS,
        "eval_count": OUTPUT_TOKENS,
        "done": True,
    }


def _of(kind, parts):
    return [part for part in parts if isinstance(part, kind)]


def _valid(model, reply):
    model.model_validate(reply)
    return reply
