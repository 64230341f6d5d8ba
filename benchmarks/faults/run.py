"""One run, from the first piece of work to the report. Import it once Django is set up."""

import time
from collections.abc import Callable
from contextlib import suppress

from django.db.models import Sum

from authoring.models import Notification, Submission
from benchmarks.faults import clients, damage
from benchmarks.faults.checks import CALLS_A_TRIAL, CHECKS
from benchmarks.faults.director import FAULTS, JOBS, WORK, Director, plans
from benchmarks.faults.servers import START_SECONDS
from benchmarks.faults.stage import Stage
from core.models import Job, Project
from publishing.models import Release
from tests.site import wait_for
from verification.models import Trial

REST_SECONDS = 300  # A job that is not done by then is stuck.
ORPHAN_SECONDS = 30
SHOWN = 10


def run(stage: Stage, faults: int, seed: int) -> bool:
    began = time.monotonic()
    Project.objects.create(slug="faults", name="Faults")
    record = clients.Record()
    kinds = (clients.Saver, clients.Importer, clients.Submitter, clients.Trier, clients.Releaser, clients.Pusher)
    people = {work: kind(stage, record) for work, kind in zip(WORK, kinds, strict=True)}
    director = Director(stage, people, seed)
    director.wait_until_up()
    _begin_work(people)
    for number, plan in enumerate(plans(seed, faults), 1):
        print(f"{time.monotonic() - began:5.0f} s  {number:3}  {plan.fault}, aimed at: {plan.work}", flush=True)
        director.strike(plan)
    for client in people.values():
        client.stop()
    _wait_at_most(REST_SECONDS, lambda: not Job.objects.filter(finished_at=None).exists())
    _wait_at_most(ORPHAN_SECONDS, lambda: not any(process.orphans() for process in stage.goldsmiths))
    director.wait_until_up()

    print(f"\n{faults} faults with seed {seed}, and the site at rest after {time.monotonic() - began:.0f} s.")
    is_well_aimed = _report_landings(director)
    _report_work(stage, record)
    return _report_checks(stage, record) and is_well_aimed


def _begin_work(people: dict[str, clients.Client]) -> None:
    """Returns once there is some of every kind."""
    releaser = people["build"]
    assert isinstance(releaser, clients.Releaser)
    task = f"tasks/{releaser.to_approve}"
    people["save"].ask("POST", f"{task}/submissions", json={"version": 1})
    wait_for(Submission.objects.filter(accepted=True).exists, START_SECONDS)
    releaser.ask("POST", f"{task}/reviews", json={"version": 1, "decision": "approved"})
    for client in people.values():
        client.start()
    wait_for(Release.objects.exclude(built_at=None).exists, START_SECONDS)
    people["push"].nudged.set()
    wait_for(lambda: releaser.record.pushes and Notification.objects.filter(task__key__startswith="unsound").exists())


def _wait_at_most(seconds: float, condition: Callable[[], bool]) -> None:
    with suppress(AssertionError):  # The checks say what is wrong.
        wait_for(condition, seconds)


def _report_landings(director: Director) -> bool:
    landed = director.landings()
    print("\nFaults that came in the middle of each kind of work:")
    print(f"{'':20}{'all':>5}" + "".join(f"{work:>12}" for work in WORK))
    for fault in FAULTS:
        total = sum(blow.fault == fault for blow in director.blows)
        print(f"{fault:20}{total:5}" + "".join(f"{landed[fault, work]:12}" for work in WORK))
    # Work can end in the instant before the signal, so a run must have aimed at every pair twice for this to bind.
    if len(director.blows) >= 2 * len(landed) and not all(landed.values()):
        print("FAILED: some fault never met some kind of work.")
        return False
    return True


def _report_work(stage: Stage, record: clients.Record) -> None:
    acknowledged = {name: len(done) for name, done in vars(record).items() if "answers" not in name}
    print("\nAcknowledged:", ", ".join(f"{count:,} {name}" for name, count in acknowledged.items()))
    print("Answers:", ", ".join(f"{count:,} {status}" for status, count in record.answers.most_common()))
    again = {work: Job.objects.filter(kind=kind, attempts__gt=1).count() for work, kind in JOBS.items()}
    print(f"Of {Job.objects.count():,} jobs, run again:", ", ".join(f"{count} {work}" for work, count in again.items()))
    print(f"Attempts that lost their worker: {Job.objects.aggregate(all=Sum('losses'))['all']}")
    calls, trials = len(stage.model.requests), Trial.objects.count()
    print(f"{trials:,} trials made {calls:,} calls, of which {calls - trials * CALLS_A_TRIAL} were made again\n")


def _report_checks(stage: Stage, record: clients.Record) -> bool:
    passed = True
    for check in CHECKS:
        problems = list(check(stage, record))
        print(f"{f'FAILED {len(problems)}' if problems else 'ok':10}{check.__doc__}")
        for problem in problems[:SHOWN]:
            print(f"{'':12}{problem}")
        passed = passed and not problems
    missed = list(damage.unnoticed(stage, record))
    noticed = f"The checks noticed {len(damage.HARMS) - len(missed)} of {len(damage.HARMS)} harms done on purpose."
    print(f"{'FAILED' if missed else 'ok':10}{noticed}", *missed)
    return passed and not missed
