"""Single calls to a provider's stand-in."""

from dataclasses import replace

import pytest

from verification.catalogue.services import PING
from verification.trials.calls import call_model
from verification.trials.prompts import ModelFault
from verification.trials.transcript import Turn

KEY = "fake-key-for-tests"


def fault_of(endpoint, prompt=PING):
    with pytest.raises(ModelFault) as caught:
        call_model(endpoint, prompt)
    return caught.value


def after_a_call(endpoint):
    """Has the model call its tool, and gives the prompt that holds the tool's answer."""
    turn = Turn.model_validate_json(call_model(endpoint, PING).model_dump_json())
    return replace(PING, turns=[*PING.turns, turn, Turn(role="tool", call=turn.calls[0], text="the answer")])
