"""Single calls to a provider's stand-in."""

from dataclasses import replace

import pytest

from goldsmith_runtime.providers.calls import call_model
from goldsmith_runtime.providers.prompts import ModelFault
from goldsmith_runtime.providers.transcript import Turn
from verification.model_setup.services import PING

KEY = "fake-key-for-tests"


def fault_of(endpoint, prompt=PING):
    with pytest.raises(ModelFault) as caught:
        call_model(endpoint, prompt)
    return caught.value


def after_a_call(endpoint):
    """Has the model call its tool, and gives the prompt that holds the tool's answer."""
    turn = Turn.model_validate_json(call_model(endpoint, PING).model_dump_json())
    return replace(PING, turns=[*PING.turns, turn, Turn(role="tool", call=turn.calls[0], text="the answer")])
