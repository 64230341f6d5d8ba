"""The reading of answers and errors that all providers share."""

import json
import re
import textwrap
from dataclasses import dataclass
from typing import Literal

from pydantic_core import from_json

from goldsmith_runtime.providers.endpoint import Endpoint
from goldsmith_runtime.providers.prompts import Busy, ModelFault
from goldsmith_runtime.providers.transcript import ToolCall, Turn

EMPTY = "The answer was empty."
# This leaves out the provider's words, which may hold a part of the key.
KEY_REFUSED = "The provider refused the key, or it gives no access to this model."
FILTERED = "The provider's content filter blocked the answer."
MODERATED = re.compile(r"moderation|flagged|guardrail|content_policy", re.IGNORECASE)
THINKING_BEGINS = re.compile(r"<think>|<thinking>|\[THINK]")
THINKING_ENDS = re.compile(r"</think>|</thinking>|\[/THINK]")

# How the provider says that an answer ended. Some servers do not say.
Finish = Literal["stop", "tool_call", "length", "content_filter", "error"] | None


@dataclass(frozen=True)
class Answer:
    turn: Turn  # with the provider's token counts, but no cost
    finish: Finish
    reason: str = ""  # the provider's own word for it
    fault: ModelFault | None = None  # an error that came inside the answer


def without_thinking(text: str) -> tuple[str, str]:
    """Split a text into the reply and the reasoning before it.

    A chat template may put the opening tag in the prompt, and then the model writes only the closing one.
    """
    begins = THINKING_BEGINS.search(text)
    ends = [end for end in THINKING_ENDS.finditer(text) if f"`{end[0]}`" != text[end.start() - 1 : end.end() + 1]]
    is_quoted = begins and text[: begins.start()].strip() and not (ends and ends[0].start() < begins.start())
    # Reasoning may itself speak of the opening tag, and then still closes on a line of its own.
    is_mentioned = begins and ends and text[begins.start() - 1] != "\n" and text[ends[-1].start() - 1] == "\n"
    if (is_quoted and not is_mentioned) or not (begins or ends):
        return text, ""
    end, reply = (ends[-1].start(), text[ends[-1].end() :]) if ends else (len(text), "")
    return reply.strip(), THINKING_BEGINS.sub("", text[:end]).strip()


def call_of(call_id: str, name: str, arguments: object) -> ToolCall:
    text = arguments if isinstance(arguments, str) else json.dumps(arguments or {})
    try:
        parsed = from_json(text.strip() or "{}", allow_inf_nan=False)
    except ValueError:
        parsed = None
    if isinstance(parsed, dict):
        return ToolCall(id=call_id, name=name, arguments=parsed)
    return ToolCall(id=call_id, name=name, malformed=text)


def detail_of(found: object, endpoint: Endpoint) -> str:
    """Return the message in an error or its body, shortened and without the key."""
    for name in ("error", "Error", "message", "Message"):
        found = found.get(name, found) if isinstance(found, dict) else found
    text = str(found)
    for secret in _secrets_in(endpoint.key):
        text = text.replace(secret, "[the key]")
    return textwrap.shorten(text[:2000].encode(errors="replace").decode(), 400, placeholder="…")


def timed_out(endpoint: Endpoint) -> ModelFault:
    return ModelFault(f"There was no answer within {endpoint.timeout:g} seconds.", passing=True)


def unreachable(detail: str) -> ModelFault:
    return ModelFault(f"The server could not be reached: {detail}", passing=True)


def unreadable(detail: str) -> ModelFault:
    return ModelFault(f"The server's answer could not be read: {detail}", passing=True)


def too_long(detail: str) -> ModelFault:
    return ModelFault(f"The conversation is too long for the model's context: {detail}", passing=False)


def is_moderation(status: int | None, body: object) -> bool:
    """OpenRouter answers 403 both for a key that may not be used and for a request that its moderation flags."""
    return status == 403 and bool(MODERATED.search(str(body)))


def moderated(detail: str) -> ModelFault:
    return ModelFault(f"The provider's moderation blocked the request: {detail}", passing=False)


def refused(status: int, detail: str, *, wait: float | None, lasting: bool) -> ModelFault:
    message, passing = f"The provider answered {status}: {detail}", status in (408, 409, 429) or status >= 500
    if passing and not lasting and (status == 429 or wait):
        return Busy(message, wait)
    return ModelFault(message, passing=passing and not lasting)


def _secrets_in(key: str) -> list[str]:
    """List the key, and the parts of it that are sent on their own."""
    return [part for part in [key, *key.split(":")] if len(part) >= 8] if not key.startswith("{") else [key]
