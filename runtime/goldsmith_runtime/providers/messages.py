"""Turns as pydantic-ai's messages, and its responses as turns."""

from pydantic_ai import messages as ai

from goldsmith_runtime.providers.answers import Answer, Finish, call_of, without_thinking
from goldsmith_runtime.providers.prompts import NO_REPLY, Prompt
from goldsmith_runtime.providers.transcript import Turn, Usage


def messages_of(prompt: Prompt) -> list[ai.ModelMessage]:
    messages: list[ai.ModelMessage] = []
    parts: list[ai.ModelRequestPart] = [ai.SystemPromptPart(prompt.system)]
    for turn in prompt.turns:
        if turn.role == "agent":
            messages += [ai.ModelRequest(parts), _response_of(turn)]
            parts = []
        elif turn.call:
            outcome = "success" if turn.ok else "failed"
            parts.append(ai.ToolReturnPart(turn.call.name, turn.text, turn.call.id, outcome=outcome))  # type: ignore[arg-type]
        else:
            parts.append(ai.UserPromptPart(turn.text))
    return [*messages, ai.ModelRequest(parts)]


def _response_of(turn: Turn) -> ai.ModelMessage:
    if turn.is_empty:
        return ai.ModelResponse([ai.TextPart(NO_REPLY)])
    return ai.ModelMessagesTypeAdapter.validate_python([turn.native])[0]


def answer_of(response: ai.ModelResponse) -> Answer:
    details = response.provider_details or {}
    reason = str(details.get("finish_reason") or "")
    # The library has no word for some endings, such as Gemini's OTHER.
    finish: Finish = response.finish_reason or ("error" if reason else None)
    # OpenAI has a field of its own for a model that declines. Azure's content filter uses it too, but is incomplete.
    if isinstance(refusal := details.get("refusal"), str) and details.get("status") == "completed":
        response.parts, finish = [ai.TextPart(refusal)], "stop"
    return Answer(_turn_of(response), finish, _whole(reason[:100]))


def _turn_of(response: ai.ModelResponse) -> Turn:
    text, thinking = without_thinking(_whole(response.text))
    counted = response.usage
    return Turn(
        role="agent",
        text=text,
        reasoning=_whole(response.thinking) or thinking,
        calls=[call_of(part.tool_call_id, part.tool_name, part.args) for part in response.tool_calls],
        native=ai.ModelMessagesTypeAdapter.dump_python([response], mode="json", exclude_none=True)[0],
        usage=Usage(
            input_tokens=counted.input_tokens,
            cached_tokens=counted.cache_read_tokens,
            cache_write_tokens=counted.cache_write_tokens,
            output_tokens=counted.output_tokens,
        ),
    )


def _whole(text: str | None) -> str:
    """Replace halves of surrogate pairs, which a model can send and no page or export could encode."""
    return (text or "").encode(errors="replace").decode().strip()
