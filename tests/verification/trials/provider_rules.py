"""What each provider refuses, withholds and caches. docs/developers/compatibility.md gives the source of each rule."""

import json
from dataclasses import replace

from tests.model_server import Reply
from tests.verification.trials.wire_formats import FORMATS

WITHOUT_REASONING = ("gpt-4.1", "plain-deployment")


def by_the_rules(provider, script):
    """Gives the script's reply only to a request that the provider would take."""
    cache = set()

    def answer(request):
        if provider in ("openai", "azure"):
            return _responses(request.body, lambda: script(request))
        if provider in ("anthropic", "bedrock"):
            fault = _claudes_refusal(request.body)
            return FORMATS[provider].error(400, fault) if fault else _cached(request.body, script(request), cache)
        if provider == "compatible" and any(map(_is_empty_answer, request.messages)):
            return FORMATS[provider].error(400, "An assistant's message needs content or tool calls.")
        return script(request)

    return answer


def _is_empty_answer(message):
    return message["role"] == "assistant" and not (message.get("content") or message.get("tool_calls"))


def _responses(body, reply_of):
    def refusal(status, parameter, message):
        return Reply({"error": {"message": message, "type": "invalid_request_error", "param": parameter}}, status)

    asks_for_reasoning = "reasoning.encrypted_content" in body.get("include", [])
    if body["model"] in WITHOUT_REASONING and asks_for_reasoning:
        return refusal(400, "include", "Encrypted content is not supported with this model.")
    if body["model"] in WITHOUT_REASONING and "reasoning" in body:
        return refusal(400, "reasoning.effort", "This model takes no reasoning effort.")
    reasoning = [item for item in body["input"] if item.get("type") == "reasoning"]
    if body.get("store") is False and not all(item.get("encrypted_content") for item in reasoning):
        return refusal(404, "input", "The item was not found, since nothing is stored.")
    reply = reply_of()
    if asks_for_reasoning or not isinstance(reply.body, dict) or "output" not in reply.body:
        return reply
    output = [{name: item[name] for name in item if name != "encrypted_content"} for item in reply.body["output"]]
    return replace(reply, body={**reply.body, "output": output})


def _claudes_refusal(body):
    thinking = body.get("additionalModelRequestFields", body).get("thinking", {})
    limit = body.get("max_tokens") or body["inferenceConfig"]["maxTokens"]
    if thinking.get("type") == "enabled" and not 1024 <= thinking["budget_tokens"] < limit:
        return "The token limit must be greater than the thinking budget, which is at least 1024."
    if _marks_in(body) > 4:
        return "At most 4 blocks may be marked for the cache."
    for message in body["messages"]:
        blocks = message["content"]
        if not blocks or any(isinstance(block, dict) and block.get("text") == "" for block in blocks):
            return "A message cannot be empty."
    return None


def _marks_in(body):
    return json.dumps(body).count('"cache_control"') + json.dumps(body).count('"cachePoint"')


def _cached(body, reply, cache):
    """900 of the 1,000 tokens are written to the cache, and then read. Neither counts them as input."""
    if not (_marks_in(body) and isinstance(reply.body, dict) and "usage" in reply.body):
        return reply
    prefix = json.dumps(body["system"])
    read, written = (900, 0) if prefix in cache else (0, 900)
    cache.add(prefix)
    if "max_tokens" in body:
        usage = {"input_tokens": 100, "cache_read_input_tokens": read, "cache_creation_input_tokens": written}
    else:
        usage = {"inputTokens": 100, "cacheReadInputTokens": read, "cacheWriteInputTokens": written}
    return replace(reply, body={**reply.body, "usage": reply.body["usage"] | usage})
