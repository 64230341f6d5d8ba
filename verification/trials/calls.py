"""One call to a model."""

from verification.trials.answers import EMPTY
from verification.trials.endpoint import CHARACTERS_IN_A_TOKEN, Endpoint
from verification.trials.prompts import ModelFault, Prompt, characters_in
from verification.trials.transcript import Turn, Usage


def call_model(endpoint: Endpoint, prompt: Prompt) -> Turn:
    """Makes one attempt, and gives the answer as an agent's turn. Raises a ModelFault if there is none to use."""
    # The hosted providers' libraries take seconds to import.
    if endpoint.provider == "compatible":
        from verification.trials.compatible import request
    else:
        from verification.trials.hosted import request

    answer = request(endpoint, prompt)
    turn = answer.turn.model_copy(update={"usage": _priced(answer.turn, prompt, endpoint)})
    if answer.finish_reason == "length" and not turn.calls:
        message = f"The answer was cut off at {endpoint.max_tokens:,} tokens, or at the end of the model's context."
        raise ModelFault(message, passing=False, usage=turn.usage)
    if not (turn.text or turn.calls):
        blocked = answer.finish_reason == "content_filter"
        message = "The provider's content filter blocked the answer." if blocked else EMPTY
        raise ModelFault(message, passing=not blocked, usage=turn.usage)
    return turn


def _priced(turn: Turn, prompt: Prompt, endpoint: Endpoint) -> Usage:
    usage = turn.usage
    if usage is None or not (usage.input_tokens or usage.output_tokens):
        read, written = prompt.characters // CHARACTERS_IN_A_TOKEN, characters_in(turn) // CHARACTERS_IN_A_TOKEN
        usage = Usage(input_tokens=read, output_tokens=written, estimated=True)
    if endpoint.price is None:
        return usage
    cost = endpoint.price.of(usage.input_tokens, usage.output_tokens, usage.cached_tokens)
    return usage.model_copy(update={"cost": cost})
