"""A real model on loopback. Opt-in: docs/developers/development.md says how to run it."""

import os

import pytest

from tests.verification.trials.tasks import FIND, task
from verification.model_setup.services import model_at
from worlds.services import save_policy

URL = os.environ.get("REAL_MODEL_URL")


@pytest.mark.skipif(not URL, reason="Set REAL_MODEL_URL to an OpenAI-compatible server on 127.0.0.1.")
def test_a_real_model_completes_a_trial_with_a_real_tool_call(project, start, run_jobs):
    save_policy(actor=None, project=project, name="short", text="You help a service desk. Use your tools.")
    spec = task(
        policy="short",
        request="Find the incident with the number INC-000039.",
        tools=["find_incident_by_number"],
        gold=[{"name": "find_incident_by_number", "arguments": FIND}],
        verifiers=[{"kind": "calls", "name": "Looks it up", "required": ["find_incident_by_number"]}],
    )
    model = model_at(actor=None, name=os.environ.get("REAL_MODEL_NAME", "local"), base_url=URL)
    model.max_tokens = 200  # A very small model can run on for many minutes.
    model.save()
    # Nor does it call the tool every time.
    for _ in range(5):
        batch = start(spec, model, max_steps=4)
        run_jobs()
        trial = batch.trials.get()
        print(
            trial.outcome,
            trial.error,
            *(f"{turn.role}: {turn.calls or turn.text[:200]}" for turn in trial.turns),
            sep="\n",
        )
        if (
            looked_up := any(turn.call and "Crane tablets" in turn.text for turn in trial.turns)
            and trial.outcome == "pass"
        ):
            break
    assert looked_up
    assert trial.input_tokens > 0
    assert not any(turn.usage.estimated for turn in trial.turns if turn.usage)
