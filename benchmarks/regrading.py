"""Times grading stored trials again after an upgrade, where the rules decide every one.

Each task has 20 trials, and no two of a task's runs begin with the same call.
Run it from the project's root: python -m benchmarks.regrading [TRIALS]
"""

import json
import sys
import time

from benchmarks.scratch import scratch_site

TRIALS_A_TASK = 20
TASK = "sample-escalate"


def measure(count: int) -> None:
    from authoring.judging import pin
    from authoring.samples import sample_tasks
    from core.jobs.progress import Progress
    from core.projects import project_named
    from verification import upgrades
    from verification.models import Batch, Model, SavedTurn, Trial, store_spec
    from verification.trials.selectors import outdated

    project = project_named(None)
    spec = pin(project, next(spec for spec in sample_tasks() if spec.id == TASK))
    model = Model.objects.create(name="gone", provider="compatible")
    batch = Batch.objects.create(project=project, k=TRIALS_A_TASK, single_request=False, judge_prose=True)
    opening = {"role": "system", "text": "The policy. " * 1000, "tools": sorted({step.name for step in spec.gold})}
    for task in range(count // TRIALS_A_TASK):
        key = f"task-{task}"
        same = {"batch": batch, "project": project, "model": model, "task_key": key, "position": 0}
        same |= {"spec_blob": store_spec(spec.model_copy(update={"id": key})), "ending": "finished", "outcome": "fail"}
        for trial in Trial.objects.bulk_create(Trial(number=number, **same) for number in range(TRIALS_A_TASK)):
            calls = [{"name": spec.gold[0].name, "arguments": {"number": f"INC-{trial.number:06}"}}]
            calls += [{"name": step.name, "arguments": step.arguments} for step in spec.gold]
            turns = [opening, {"role": "user", "text": spec.request}]
            for call in ({"id": "1", **call} for call in calls):
                turns += [{"role": "agent", "calls": [call]}, {"role": "tool", "call": call, "text": "A row. " * 100}]
            turns.append({"role": "agent", "text": "Done."})
            saved = (SavedTurn(trial=trial, number=n, content=json.dumps(turn)) for n, turn in enumerate(turns))
            SavedTurn.objects.bulk_create(saved)
    began, count = time.monotonic(), Trial.objects.filter(outdated()).count()
    upgrades.regrade(project, progress=Progress())
    seconds = time.monotonic() - began
    assert Trial.objects.filter(outcome="pass").count() == count, "Every trial should have passed."
    print(f"{count:,} trials: {seconds:.1f} s, or {seconds / count * 1000:.1f} ms each")


def main() -> None:
    with scratch_site():
        measure(int(sys.argv[1]) if sys.argv[1:] else 4000)


if __name__ == "__main__":
    main()
