"""A hosted model's settings in its provider's terms. One that cannot be sent is refused, never left out."""

from typing import Any, cast

from pydantic_ai.settings import ModelSettings

from goldsmith_runtime.providers.clients import is_known, may_reason_unseen, profile_of
from goldsmith_runtime.providers.endpoint import BadSetting, Endpoint
from goldsmith_runtime.providers.prompts import Prompt

RESPONSES_API = ("openai", "azure")
GOOGLE = ("gemini", "vertex")
# Older Claude and Gemini models take a number of tokens to think with, in place of an effort.
CLAUDE_BUDGETS = {"minimal": 1024, "low": 2048, "medium": 10_000, "high": 16_384, "xhigh": 32_768, "max": 32_768}
GEMINI_BUDGETS = {"low": 2048, "medium": 8192, "high": 24_576, "xhigh": 24_576, "max": 24_576}
SMALLEST_BUDGET = 1024
ROOM_FOR_THE_ANSWER = 4096


def check_settings(endpoint: Endpoint) -> None:
    """Raise BadSetting for what the model would ignore or its provider reject. This needs no key, and calls nobody."""
    profile, name, effort = profile_of(endpoint), endpoint.usual_name, endpoint.effort
    has_api_key = endpoint.key and not endpoint.key.startswith("{")
    if endpoint.provider == "vertex" and has_api_key and endpoint.region not in ("", "global"):
        raise BadSetting("region", "Vertex AI serves an API key from anywhere. For one region, use a service account.")
    if endpoint.base_model and not is_known(endpoint):
        raise BadSetting("base_model", f"Goldsmith knows no model of this provider named {name}.")
    if not effort:
        return
    if endpoint.provider == "bedrock" and not is_known(endpoint):
        advice = "Give the id of the model behind this one, such as anthropic.claude-sonnet-4-5-20250929-v1:0."
        raise BadSetting("base_model", f"Each model on Bedrock takes its effort in its own way. {advice}")
    if effort == "none" and (profile.get("thinking_always_enabled") or profile.get("google_supports_thinking_level")):
        raise BadSetting("effort", f"{name} always reasons. Choose another effort, or the model's default.")
    takes_effort = profile.get("bedrock_thinking_variant" if endpoint.provider == "bedrock" else "supports_thinking")
    # The Responses API is sent the effort of a model that we do not know, and refuses one that it cannot take.
    is_sent_anyway = endpoint.provider in RESPONSES_API and may_reason_unseen(endpoint)
    is_so_already = effort == "none" and endpoint.provider != "bedrock"  # Some there reason, and cannot be told not to.
    if not (takes_effort or is_sent_anyway or is_so_already):
        advice = "Choose the model's default, or say which model is behind that id."
        raise BadSetting("effort", f"No reasoning effort can be set for {name}. {advice}")
    if thinking_budget(endpoint) >= endpoint.max_tokens:
        raise BadSetting("max_tokens", f"Reasoning alone needs {SMALLEST_BUDGET:,} tokens, so allow more than that.")


def settings_for(endpoint: Endpoint, prompt: Prompt, max_tokens: int) -> ModelSettings:
    check_settings(endpoint)
    settings: dict[str, Any] = {"max_tokens": max_tokens, "request_timeout": endpoint.timeout, **_reasoning(endpoint)}
    if endpoint.provider != "bedrock":  # whose client has these set
        settings |= {"timeout": endpoint.timeout, "max_retries": 0}
    if endpoint.provider in RESPONSES_API:
        settings["openai_store"] = False
    # The others cache unasked. Writing to the cache costs extra, and only the agent's prompt is ever read again.
    if endpoint.provider in ("anthropic", "bedrock") and prompt.tools:
        settings["cache"] = True
    return cast(ModelSettings, settings)


def _reasoning(endpoint: Endpoint) -> dict[str, Any]:
    profile, provider, effort = profile_of(endpoint), endpoint.provider, endpoint.effort
    if not effort:
        return {}
    if provider in RESPONSES_API and not profile.get("supports_thinking"):
        return {"openai_reasoning_effort": effort} if may_reason_unseen(endpoint) else {}
    if provider == "anthropic" and effort == "none" and not profile.get("thinking_enabled_by_default"):
        return {"anthropic_thinking": {"type": "disabled"}}  # An alias may stand for a model that thinks unasked.
    settings: dict[str, Any] = {"thinking": effort != "none" and effort}
    if budget := thinking_budget(endpoint):
        thinking = {"type": "enabled", "budget_tokens": budget}
        if provider in GOOGLE:
            settings["google_thinking_config"] = {"include_thoughts": True, "thinking_budget": budget}
        elif provider == "bedrock":
            settings["bedrock_additional_model_requests_fields"] = {"thinking": thinking}
        else:
            settings["anthropic_thinking"] = thinking
    return settings


def thinking_budget(endpoint: Endpoint) -> int:
    """Return the tokens that the model may think with, which count towards its limit. Zero if it takes no number."""
    profile, budgets = profile_of(endpoint), {}
    if endpoint.provider in GOOGLE and not profile.get("google_supports_thinking_level"):
        budgets = GEMINI_BUDGETS
    elif endpoint.provider == "anthropic" or profile.get("bedrock_thinking_variant") == "anthropic":
        budgets = {} if profile.get(f"{endpoint.provider}_supports_adaptive_thinking") else CLAUDE_BUDGETS
    fitting = max(endpoint.max_tokens - ROOM_FOR_THE_ANSWER, endpoint.max_tokens // 2, SMALLEST_BUDGET)
    return min(budgets.get(endpoint.effort, 0), fitting)
