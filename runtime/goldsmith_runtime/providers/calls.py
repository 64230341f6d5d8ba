"""One call to a model, and whether its answer is the model's own or the provider's fault."""

from goldsmith_runtime.providers.answers import EMPTY, FILTERED, Answer
from goldsmith_runtime.providers.endpoint import CHARACTERS_IN_A_TOKEN, Endpoint
from goldsmith_runtime.providers.prompts import CutOff, ModelFault, Prompt, characters_in
from goldsmith_runtime.providers.transcript import Turn, Usage

SHORTEST_REPLY = 256  # tokens


def call_model(endpoint: Endpoint, prompt: Prompt, max_tokens: int | None = None) -> Turn:
    """Make one attempt, and return the answer as an agent's turn. Raise a ModelFault if there is none to use.

    `max_tokens` lowers the endpoint's limit for this call.
    """
    # The providers' libraries take seconds to import.
    if endpoint.provider == "compatible":
        from goldsmith_runtime.providers.compatible import request
    else:
        from goldsmith_runtime.providers.hosted import request

    max_tokens = max_tokens or endpoint.max_tokens
    answer = request(endpoint, prompt, max_tokens)
    usage = _priced(answer.turn, prompt, endpoint)
    _require_whole(answer, prompt, usage, max_tokens)
    return answer.turn.model_copy(update={"usage": usage})


def check_endpoint(endpoint: Endpoint) -> None:
    """Raise BadSetting for a setting that cannot be honoured. A compatible server is sent every one as it is."""
    if endpoint.provider != "compatible" and (endpoint.effort or endpoint.base_model or endpoint.region):
        from goldsmith_runtime.providers.settings import check_settings

        check_settings(endpoint)


def shortest_answer(endpoint: Endpoint) -> int:
    """Return the fewest tokens that a call may be limited to. A model is never made to think less than it is set to."""
    thinking = 0
    if endpoint.provider != "compatible" and endpoint.effort:
        from goldsmith_runtime.providers.settings import thinking_budget

        thinking = thinking_budget(endpoint)
    return min(thinking + SHORTEST_REPLY, endpoint.max_tokens)


def _require_whole(answer: Answer, prompt: Prompt, usage: Usage, max_tokens: int) -> None:
    turn = answer.turn
    if answer.fault:
        answer.fault.usage = None if usage.estimated else usage
        raise answer.fault
    # Some servers say that they ended with a tool call, and close its arguments, when the limit has cut it short.
    # Those that do not count reasoning towards the limit can pass it, so there only a broken call shows the cut.
    is_broken = any(call.malformed is not None for call in turn.calls)
    is_at_limit = usage.output_tokens == max_tokens or (usage.output_tokens > max_tokens and is_broken)
    if answer.finish == "length" or (is_at_limit and not usage.estimated):
        raise CutOff(max_tokens, usage)
    if answer.finish == "content_filter":
        raise ModelFault(FILTERED, passing=False, usage=usage)
    if answer.finish == "error":
        raise ModelFault(f"The provider did not finish the answer: {answer.reason}", passing=True, usage=usage)
    if answer.finish == "tool_call" and not turn.calls:
        raise ModelFault("The provider says that a tool was called, but sent no call.", passing=True, usage=usage)
    # A model may have nothing to add to its work. A first answer that is empty cannot be told from a broken server's.
    if turn.is_empty and not (answer.finish == "stop" and any(each.role == "agent" for each in prompt.turns)):
        raise ModelFault(EMPTY, passing=True, usage=usage)


def _priced(turn: Turn, prompt: Prompt, endpoint: Endpoint) -> Usage:
    usage = turn.usage
    if usage is None or not (usage.input_tokens or usage.output_tokens):
        read, written = prompt.characters // CHARACTERS_IN_A_TOKEN, characters_in(turn) // CHARACTERS_IN_A_TOKEN
        usage = Usage(input_tokens=read, output_tokens=written, estimated=True)
    return usage.model_copy(update={"cost": endpoint.price.of(usage)}) if endpoint.price else usage
