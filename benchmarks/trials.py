"""Times one worker running 100 trials at once, against a scripted model that takes a second for each turn.

The agent is offered the tools that the gold uses, or with --all-tools all of the world's.
Run it from the project's root, on Linux: python -m benchmarks.trials
"""

import os
import subprocess
import sys
import time
from dataclasses import replace

from benchmarks.processes import own_seconds, peak_megabytes
from benchmarks.scratch import scratch_site
from tests.model_server import ModelServer, plays

TRIALS = 100
SECONDS_A_TURN = 1
TASK = "sample-escalate"


def measure(worker: subprocess.Popen[bytes]) -> bool:
    from authoring.samples import sample_tasks
    from core.projects import project_named
    from verification.trials.order import Order
    from verification.trials.services import start

    (spec,) = (spec for spec in sample_tasks() if spec.id == TASK)
    spec.tools = None if "--all-tools" in sys.argv else sorted({step.name for step in spec.gold})
    gold = plays(spec)

    def run(server: ModelServer, count: int) -> float:
        began = time.monotonic()
        model = server.add_model(f"scripted-{count}", max_calls=count)
        batch = start(actor=None, project=project_named(None), order=Order([spec], [model], count))
        while batch.trials.filter(outcome="").exists() and worker.poll() is None:
            time.sleep(0.1)
        others = list(batch.trials.exclude(outcome="pass").values_list("outcome", "cause", "error")[:3])
        assert not others, f"Every trial should have passed: {others}. The worker's exit status: {worker.poll()}."
        return time.monotonic() - began

    with ModelServer(gold) as server:
        run(server, 1)  # The worker imports the provider's library on its first call.
        turns, cpu_before = len(server.requests), own_seconds(worker.pid)
        server.script = lambda request: replace(gold(request), delay=SECONDS_A_TURN)
        seconds = run(server, TRIALS)
    ideal, megabytes = turns * SECONDS_A_TURN, peak_megabytes(worker.pid)
    print(f"{TRIALS} trials of {turns} turns: {seconds:.1f} s, {seconds / ideal:.2f} times the ideal {ideal} s")
    print(f"Peak memory of the worker and its sandboxes: {megabytes:.0f} MB")
    print(
        f"The worker's processor time: {(own_seconds(worker.pid) - cpu_before) / turns / TRIALS * 1000:.1f} ms a turn"
    )
    return seconds <= 1.3 * ideal and megabytes <= 500


def main() -> int:
    for name in ("DATABASE_URL", "REDIS_URL"):
        os.environ.pop(name, None)
    with scratch_site() as site:
        return 0 if measure(site.spawn("worker", "--queue", "trials")) else 1


if __name__ == "__main__":
    sys.exit(main())
