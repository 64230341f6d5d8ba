"""How each provider spells a tool call, a text and an error. Every answer reads 1,000 tokens and writes 100."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tests.model_server import Reply, calls, completion

ARGUMENTS = {"word": "hello"}
SIGNATURE = "c2lnbmF0dXJl"  # of the model's reasoning, which must come back with the next request


@dataclass
class Format:
    model: str
    path: str
    key_header: str
    calling: Reply
    saying: Callable[[str], Reply]
    error: Callable[[int, str], Reply]
    too_long: str
    effort_words: str  # in a request for high effort
    tool_answer: Callable[[Any], Any]  # finds it in a request
    ended: Callable[[Reply, str], Reply]  # gives a reply another reason for ending
    reasons: dict[str, list[str]]  # the provider's words for "length", "content_filter" and "error"


def _with(reply, **fields):
    return Reply({**reply.body, **fields})


def _first_with(key, name):
    return lambda reply, reason: _with(reply, **{key: [{**reply.body[key][0], name: reason}]})


def _response_ended(reply, reason):
    if reason == "failed":
        return _with(reply, status="failed", error={"code": "server_error", "message": "It broke."})
    return _with(reply, status="incomplete", incomplete_details={"reason": reason})


def _openai_error(status, message):
    code = "context_length_exceeded" if status == 400 else None
    return Reply({"error": {"message": message, "type": "error", "code": code}}, status)


def _response(*output):
    details = {"input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 0}}
    usage = {"input_tokens": 1000, "output_tokens": 100, "total_tokens": 1100, **details}
    head = {"id": "resp_1", "object": "response", "created_at": 1, "model": "gpt-5", "status": "completed"}
    return Reply({**head, "output": list(output), "usage": usage})


def _responses(path, key_header):
    call = {"type": "function_call", "id": "fc_1", "call_id": "c1", "name": "ping", "arguments": json.dumps(ARGUMENTS)}
    message = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed"}
    return Format(
        "gpt-5",
        path,
        key_header,
        _response({"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": SIGNATURE}, call),
        lambda text: _response({**message, "content": [{"type": "output_text", "text": text, "annotations": []}]}),
        _openai_error,
        "Your input exceeds the context window of this model.",
        '"effort":"high"',
        lambda body: body["input"][-1]["output"],
        _response_ended,
        {"length": ["max_output_tokens"], "content_filter": ["content_filter"], "error": ["failed"]},
    )


def _message(*content):
    head = {"id": "msg_1", "type": "message", "role": "assistant", "model": "claude-sonnet-4-5"}
    usage = {"input_tokens": 1000, "output_tokens": 100}
    reason = "tool_use" if any(block["type"] == "tool_use" for block in content) else "end_turn"
    return Reply({**head, "content": list(content), "stop_reason": reason, "usage": usage})


def _anthropic_error(status, message):
    kind = {400: "invalid_request_error", 401: "authentication_error", 429: "rate_limit_error", 500: "api_error"}
    return Reply({"type": "error", "error": {"type": kind[status], "message": message}}, status)


def _converse(*content):
    usage = {"inputTokens": 1000, "outputTokens": 100, "totalTokens": 1100}
    message = {"role": "assistant", "content": list(content)}
    reason = "tool_use" if any("toolUse" in block for block in content) else "end_turn"
    return Reply({"output": {"message": message}, "stopReason": reason, "usage": usage})


def _bedrock_error(status, message):
    kind = {400: "Validation", 401: "AccessDenied", 429: "Throttling", 500: "InternalServer"}
    return Reply({"message": message}, status, {"x-amzn-ErrorType": f"{kind[status]}Exception"})


def _candidate(*parts):
    candidate = {"content": {"role": "model", "parts": list(parts)}, "finishReason": "STOP"}
    usage = {"promptTokenCount": 1000, "candidatesTokenCount": 100, "totalTokenCount": 1100}
    return Reply({"candidates": [candidate], "usageMetadata": usage, "modelVersion": "gemini-2.5-pro"})


def _google(path):
    kind = {400: "INVALID_ARGUMENT", 401: "UNAUTHENTICATED", 429: "RESOURCE_EXHAUSTED", 500: "INTERNAL"}
    return Format(
        "gemini-2.5-pro",
        path,
        "x-goog-api-key",
        _candidate({"functionCall": {"name": "ping", "args": ARGUMENTS}, "thoughtSignature": SIGNATURE}),
        lambda text: _candidate({"text": text}),
        lambda status, message: Reply({"error": {"code": status, "message": message, "status": kind[status]}}, status),
        "The input token count (2000000) exceeds the maximum number of tokens allowed (1048576).",
        '"thinkingConfig"',
        lambda body: body["contents"][-1]["parts"][0]["functionResponse"]["response"],
        _first_with("candidates", "finishReason"),
        {
            "length": ["MAX_TOKENS"],
            "content_filter": ["SAFETY", "RECITATION"],
            "error": ["MALFORMED_FUNCTION_CALL", "OTHER"],
        },
    )


def _compatible():
    calling = calls("ping", ARGUMENTS)
    calling.body["choices"][0]["message"]["reasoning_content"] = SIGNATURE
    return Format(
        "scripted",
        "/chat/completions",
        "Authorization",
        calling,
        lambda text: completion({"content": text}),
        _openai_error,
        "This model's maximum context length is 8192 tokens.",
        '"reasoning_effort":"high"',
        lambda body: body["messages"][-1]["content"],
        _first_with("choices", "finish_reason"),
        {
            "length": ["length", "model_length"],
            "content_filter": ["content_filter"],
            "error": ["error", "abort", "insufficient_system_resource"],
        },
    )


FORMATS = {
    "openai": _responses("/responses", "Authorization"),
    "azure": _responses("/openai/v1/responses", "Authorization"),
    "anthropic": Format(
        "claude-sonnet-4-5",
        "/v1/messages",
        "Authorization",
        _message(
            {"type": "thinking", "thinking": "A ping.", "signature": SIGNATURE},
            {"type": "tool_use", "id": "c1", "name": "ping", "input": ARGUMENTS},
        ),
        lambda text: _message(*[{"type": "text", "text": text}] * bool(text)),
        _anthropic_error,
        "prompt is too long: 300000 tokens > 200000 maximum",
        '"thinking":{',
        lambda body: body["messages"][-1]["content"][0]["content"],
        lambda reply, reason: _with(reply, stop_reason=reason),
        {"length": ["max_tokens", "model_context_window_exceeded"], "content_filter": ["refusal"], "error": []},
    ),
    "bedrock": Format(
        "us.anthropic.claude-sonnet-4-5-20250929-v1:0",
        "/model/us.anthropic.claude-sonnet-4-5-20250929-v1%3A0/converse",
        "Authorization",
        _converse(
            {"reasoningContent": {"reasoningText": {"text": "A ping.", "signature": SIGNATURE}}},
            {"toolUse": {"toolUseId": "c1", "name": "ping", "input": ARGUMENTS}},
        ),
        lambda text: _converse(*[{"text": text}] * bool(text)),
        _bedrock_error,
        "Input is too long for requested model.",
        '"thinking":{',
        lambda body: body["messages"][-1]["content"][0]["toolResult"]["content"],
        lambda reply, reason: _with(reply, stopReason=reason),
        {
            "length": ["max_tokens"],
            "content_filter": ["content_filtered", "guardrail_intervened"],
            "error": ["malformed_model_output"],
        },
    ),
    "gemini": _google("/v1beta/models/gemini-2.5-pro:generateContent"),
    "vertex": _google("/v1beta1/publishers/google/models/gemini-2.5-pro:generateContent"),
    "compatible": _compatible(),
}
