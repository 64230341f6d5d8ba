"""Requests to servers that speak OpenAI's chat protocol, and a lenient reading of their answers."""

import re
import secrets
import time
from email.utils import parsedate_to_datetime

from pydantic_core import from_json, to_json

from goldsmith_runtime.providers import answers
from goldsmith_runtime.providers.endpoint import OPENAI_ADDRESS, Endpoint
from goldsmith_runtime.providers.posting import post
from goldsmith_runtime.providers.prompts import NO_REPLY, ModelFault, Prompt, function_schema
from goldsmith_runtime.providers.transcript import ToolCall, Turn, Usage

# Servers name these differently, and some want them back as they sent them.
REASONING_FIELDS = ("reasoning_content", "reasoning", "reasoning_details")
# Any other reason, such as DeepSeek's "insufficient_system_resource" or vLLM's "abort", is the server's error.
FINISHES: dict[str, answers.Finish] = {
    "": None,
    **dict.fromkeys(("stop", "eos", "eos_token", "stop_sequence", "end_turn", "complete", "completed"), "stop"),
    **dict.fromkeys(("tool_calls", "tool_call", "tool_use", "function_call"), "tool_call"),
    **dict.fromkeys(("length", "model_length", "max_tokens", "max_output_tokens"), "length"),
    "model_context_window_exceeded": "length",
    **dict.fromkeys(("content_filter", "content_filtered", "sensitive", "safety", "refusal"), "content_filter"),
    **dict.fromkeys(
        ("recitation", "prohibited_content", "blocklist", "spii", "guardrail_intervened"), "content_filter"
    ),
    **dict.fromkeys(("error", "network_error", "malformed_function_call", "unexpected_tool_call", "other"), "error"),
}
OVERFLOW = re.compile(r"context[ _](length|size|window)|prompt is too long", re.IGNORECASE)


def request(endpoint: Endpoint, prompt: Prompt, max_tokens: int) -> answers.Answer:
    body = _post(endpoint, _body(endpoint, prompt, max_tokens))
    choice = next(iter(_objects(body.get("choices"))), {})
    turn = _turn(_object(choice.get("message")), body)
    if error := choice.get("error") or body.get("error"):
        # OpenRouter has sent 200 by the time that a provider fails, so the real status comes in the body.
        status = str(_object(error).get("code"))
        fault = _fault(int(status) if re.fullmatch(r"[45]\d\d", status) else 502, error, None, endpoint)
        return answers.Answer(turn, "error", fault=fault)
    if not choice:
        raise answers.unreadable("it has no choices.")
    # OpenRouter's own word for the ending can hide the provider's.
    reason, beneath = (_text(choice.get(name)).lower() for name in ("finish_reason", "native_finish_reason"))
    if FINISHES.get(beneath) in ("length", "content_filter", "error"):
        reason = beneath
    return answers.Answer(turn, FINISHES.get(reason, "error"), answers.detail_of(reason, endpoint))


def _body(endpoint: Endpoint, prompt: Prompt, max_tokens: int) -> dict[str, object]:
    messages = [{"role": "system", "content": prompt.system}, *map(_message, prompt.turns)]
    # More servers understand `max_tokens` than its successor.
    body: dict[str, object] = {"model": endpoint.model, "messages": messages, "max_tokens": max_tokens}
    if OPENAI_ADDRESS.fullmatch(endpoint.base_url):  # Other servers refuse a field that they do not know.
        body["store"] = False
    if endpoint.effort:
        body["reasoning_effort"] = endpoint.effort
    if prompt.tools:
        body["tools"] = list(map(function_schema, prompt.tools))
    return body


def _message(turn: Turn) -> dict[str, object]:
    if turn.role == "agent":
        return turn.native if turn.native and not turn.is_empty else {"role": "assistant", "content": NO_REPLY}
    if turn.call:
        content = turn.text if turn.ok else to_json({"error": turn.text}).decode()
        return {"role": "tool", "tool_call_id": turn.call.id, "content": content}
    return {"role": "user", "content": turn.text}


def _post(endpoint: Endpoint, body: dict[str, object]) -> dict[str, object]:
    response = post(endpoint, to_json(body))
    try:
        found = from_json(response.content, allow_inf_nan=False)
    except ValueError:
        found = response.content.decode(errors="replace")
    if response.status_code >= 300:
        raise _fault(response.status_code, found, response.headers.get("Retry-After"), endpoint)
    if not isinstance(found, dict):
        raise answers.unreadable("it is not a JSON object.")
    return found


def _fault(status: int, body: object, retry_after: str | None, endpoint: Endpoint) -> ModelFault:
    detail = answers.detail_of(body, endpoint)
    if answers.is_moderation(status, body):
        return answers.moderated(detail)
    if status in (401, 403):
        return ModelFault(answers.KEY_REFUSED, passing=False)
    if status != 429 and OVERFLOW.search(str(body)):
        return answers.too_long(detail)
    return answers.refused(status, detail, wait=_seconds(retry_after), lasting="insufficient_quota" in str(body))


def _seconds(retry_after: str | None) -> float | None:
    """Read a Retry-After header, which holds seconds or a date."""
    if re.fullmatch(r"\d+(\.\d+)?", retry_after or ""):
        return float(retry_after or 0)
    try:
        return max(0, parsedate_to_datetime(retry_after or "").timestamp() - time.time())
    except ValueError:
        return None


def _turn(message: dict[str, object], body: dict[str, object]) -> Turn:
    text = _text(message.get("content")) or _text(message.get("refusal"))
    reasoning = _text(message.get("reasoning_content")) or _text(message.get("reasoning"))
    text, thinking = answers.without_thinking(text)
    sent = _objects(message.get("tool_calls"))
    calls = [_call(call) for call in sent]
    native = {name: message[name] for name in REASONING_FIELDS if message.get(name)}
    native |= {"role": "assistant", "content": text or None}
    if calls:
        native["tool_calls"] = [_call_to_send_back(one, call) for one, call in zip(sent, calls, strict=True)]
    usage = _usage(_object(body.get("usage")))
    reasoning = reasoning.strip() or thinking
    return Turn(role="agent", text=text.strip(), reasoning=reasoning, calls=calls, native=native, usage=usage)


def _call(sent: dict[str, object]) -> ToolCall:
    function, call_id = _object(sent.get("function")), str(sent.get("id") or f"call_{secrets.token_hex(8)}")
    return answers.call_of(call_id, _text(function.get("name")), function.get("arguments"))


def _call_to_send_back(sent: dict[str, object], call: ToolCall) -> dict[str, object]:
    # Servers parse the arguments of earlier calls, and refuse a whole request over a malformed one.
    arguments = call.arguments if call.malformed is None else {"INVALID_JSON": call.malformed}
    function = {"name": call.name, "arguments": to_json(arguments).decode()}
    signature = {"extra_content": sent["extra_content"]} if "extra_content" in sent else {}
    return {"id": call.id, "type": "function", "function": function, **signature}


def _usage(usage: dict[str, object]) -> Usage:
    read, written = _count(usage, "prompt_tokens"), _count(usage, "completion_tokens")
    cache = _object(usage.get("prompt_tokens_details"))
    reasoning = _count(_object(usage.get("completion_tokens_details")), "reasoning_tokens")
    # OpenAI counts reasoning among the completion's tokens. xAI and Gemini count it beside them, and in the total.
    all_written = _count(usage, "total_tokens") - read if read else 0
    return Usage(
        input_tokens=read,
        cached_tokens=_count(cache, "cached_tokens"),
        cache_write_tokens=_count(cache, "cache_write_tokens"),
        output_tokens=max(written + reasoning if reasoning > written else written, all_written),
    )


def _count(counts: dict[str, object], name: str) -> int:
    count = counts.get(name)
    return count if isinstance(count, int) and 0 <= count < 10**8 else 0


def _text(value: object) -> str:
    """Return the text of a content field, which is a string or a list of parts."""
    return value if isinstance(value, str) else "".join(_text(part.get("text")) for part in _objects(value))


def _object(value: object) -> dict[str, object]:
    return value if isinstance(value, dict) else {}


def _objects(value: object) -> list[dict[str, object]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
