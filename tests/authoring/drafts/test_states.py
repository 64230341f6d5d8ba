"""A task's columns `state` and `submission_id` are copies. Whatever happens, they say what the submissions say."""

import random
from contextlib import suppress
from importlib import import_module

from django.apps import apps
from django.db import connection

from authoring import judging, selectors
from authoring.history import edits as history
from authoring.models import Decision, State, Task
from core.jobs.running import claim, fail, run_job
from core.models import Job
from core.operations.retrying import retry
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.results import Finding, Place, Report
from programme.blind_solves import services as solving
from programme.review import services as review
from tests.authoring.editing import draft_of
from tests.programme.programme import decide, edit, member, now, require, written


def by_the_submissions(task):
    submission = selectors.current_submission(task)
    return (submission.state, submission.pk) if submission else (State.DRAFT, None)


def test_the_copy_follows_any_run_of_events(project, author, monkeypatch):
    chance, task = random.Random(1), written(author, project)
    reviewers = [member(project, f"R{n} Reviewer") for n in range(3)]
    faulty = Report([Finding("no_verifiers", "error", "Nothing checks this.", "key", Place("verifiers"))])
    monkeypatch.setattr(judging, "validate", lambda case: chance.choice([Report([])] * 4 + [faulty]))
    validations = Job.objects.filter(kind=review.VALIDATE)

    def submit():
        review.submit(actor=author, task=now(task), version=now(task).version)

    def work():
        for job in validations.filter(state="queued"):
            run_job(job.pk) if chance.random() < 0.75 else fail(claim(job.pk), "The worker stopped.")

    def retry_failed():
        for job in validations.filter(state="failed").order_by("-pk")[:1]:
            retry(actor=None, job=job)

    def solve():
        solver = member(project, f"S{chance.randrange(10**9)} Solver", "author")
        if begun := solving.start_next(actor=solver, project=project):
            solving.finish(actor=solver, solve=begun, reply="It cannot be done.")

    def judge():
        decide(chance.choice(reviewers), task, chance.choice([*Decision.values, "approved"]), "Because.")

    events = [
        *[submit, work, judge] * 3,
        retry_failed,
        solve,
        lambda: edit(author, task, request=f"Wording {chance.randrange(10**6)}"),
        lambda: history.undo(draft_of(author, now(task))),
        lambda: require(project, approvals_needed=chance.randint(1, 2), blind_solve=chance.random() < 0.5),
    ]
    copy_states = import_module("authoring.migrations.0002_task_state").copy_states
    copy_ids = import_module("authoring.migrations.0004_task_submission_id").copy_ids
    seen = set()
    for _ in range(250):
        with suppress(UserError):
            chance.choice(events)()
        state = now(task).state
        assert (state, now(task).submission_id) == by_the_submissions(now(task))
        if state not in seen:
            seen.add(state)
            Task.objects.update(state="", submission_id=0)
            copy_states(apps, connection.schema_editor())
            copy_ids(apps, connection.schema_editor())
            assert (now(task).state, now(task).submission_id) == by_the_submissions(now(task))
    assert seen == set(State)
