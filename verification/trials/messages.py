"""Turns as pydantic-ai's messages, and its responses as turns."""

from pydantic_ai import messages as ai

from verification.trials.answers import call_of
from verification.trials.prompts import Prompt
from verification.trials.transcript import Turn, Usage


def messages_of(prompt: Prompt) -> list[ai.ModelMessage]:
    messages: list[ai.ModelMessage] = []
    parts: list[ai.ModelRequestPart] = [ai.SystemPromptPart(prompt.system)]
    for turn in prompt.turns:
        if turn.role == "agent":
            messages += [ai.ModelRequest(parts), *ai.ModelMessagesTypeAdapter.validate_python([turn.native])]
            parts = []
        elif turn.call:
            outcome = "success" if turn.ok else "failed"
            parts.append(ai.ToolReturnPart(turn.call.name, turn.text, turn.call.id, outcome=outcome))  # type: ignore[arg-type]
        else:
            parts.append(ai.UserPromptPart(turn.text))
    return [*messages, ai.ModelRequest(parts)]


def turn_of(response: ai.ModelResponse) -> Turn:
    # OpenAI has a field of its own for a model that declines.
    refusal = (response.provider_details or {}).get("refusal")
    if isinstance(refusal, str) and not response.parts:
        response.parts = [ai.TextPart(refusal)]
    counted = response.usage
    return Turn(
        role="agent",
        text=_whole(response.text),
        reasoning=_whole(response.thinking),
        calls=[call_of(part.tool_call_id, part.tool_name, part.args) for part in response.tool_calls],
        native=ai.ModelMessagesTypeAdapter.dump_python([response], mode="json", exclude_none=True)[0],
        usage=Usage(
            input_tokens=counted.input_tokens,
            cached_tokens=counted.cache_read_tokens,
            output_tokens=counted.output_tokens,
        ),
    )


def _whole(text: str | None) -> str:
    """A model can send half of a surrogate pair, which no page or export could then encode."""
    return (text or "").encode(errors="replace").decode().strip()
