"""Real threads, each with a database connection of its own."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from authoring import selectors
from authoring.drafts import services as drafts
from authoring.models import Review, Solve, Submission
from authoring.signals import draft_saved
from core.models import Job
from goldsmith_runtime.errors import UserError
from programme.blind_solves import services as solving
from programme.queues import claims
from programme.review import services
from tests.authoring.editing import changed
from tests.programme.programme import member, now, require, submitted, written

pytestmark = pytest.mark.django_db(transaction=True)
ROUNDS = 5


@pytest.fixture(autouse=True)
def no_broker(monkeypatch):
    monkeypatch.setattr("goldsmith.celery.send", lambda job_id, queue: None)


def together(*acts):
    """What each returned, or the UserError that it raised."""
    start = threading.Barrier(len(acts))

    def run(act):
        connection.ensure_connection()
        start.wait()
        try:
            return act()
        except UserError as error:
            return error
        finally:
            connection.close()

    with ThreadPoolExecutor(len(acts)) as pool:
        return list(pool.map(run, acts))


def approving(reviewer, task):
    return lambda: services.decide(actor=reviewer, task=task, version=task.version, decision="approved")


def test_reviewers_who_claim_at_once_never_get_the_same_task(author, project):
    tasks = [submitted(author, project, f"t{n}") for n in range(4)]
    people = [member(project, f"R{n} Reviewer") for n in range(6)]
    given = together(*(lambda one=one: claims.claim_next(actor=one, project=project) for one in people))
    assert sorted(task.pk for task in given if task) == [task.pk for task in tasks]


def test_a_double_click_on_next_task_claims_one(author, reviewer, project):
    first, _ = submitted(author, project, "a"), submitted(author, project, "b")
    assert together(*[lambda: claims.claim_next(actor=reviewer, project=project)] * 4) == [first] * 4


def test_solvers_who_start_at_once_never_get_the_same_task(author, project):
    require(project, blind_solve=True)
    tasks = [submitted(author, project, key) for key in "ab"]
    people = [member(project, f"S{n} Solver", "author") for n in range(5)]
    together(*(lambda one=one: solving.start_next(actor=one, project=project) for one in people))
    assert sorted(Solve.objects.values_list("revision__task", flat=True)) == [task.pk for task in tasks]


def test_a_double_submit_makes_one_submission_and_one_job(author, project):
    for number in range(ROUNDS):
        task = written(author, project, f"t{number}")
        made = together(*[lambda task=task: services.submit(actor=author, task=task, version=task.version)] * 4)
        assert len({submission.pk for submission in made}) == 1
    assert (Submission.objects.count(), Job.objects.count()) == (ROUNDS, ROUNDS)


def test_an_approval_that_races_an_edit_never_covers_the_edit(author, reviewer, project):
    def change(spec):
        spec.plan = "Changed"

    for number in range(ROUNDS):
        task = submitted(author, project, f"t{number}")
        decided, edited = together(
            approving(reviewer, task),
            lambda task=task: changed(author, task, change),
        )
        assert (now(task).state, edited.spec.plan) == ("draft", "Changed")
        approved = [review.submission.revision.digest for review in list(selectors.reviews_of(task))]
        assert approved == ([] if isinstance(decided, drafts.EditConflict) else [task.digest])


def test_an_approval_waits_for_an_edit_under_way_and_is_then_refused(author, reviewer, project, monkeypatch):
    task, stored, answered = submitted(author, project), threading.Event(), threading.Event()

    def linger(sender, **_):  # the last thing that an edit does in its transaction
        stored.set()
        answered.wait(0.5)

    def approve():
        stored.wait()
        try:
            return approving(reviewer, task)()
        finally:
            answered.set()

    def change(spec):
        spec.plan = "Changed"

    monkeypatch.setattr(draft_saved, "send", linger)
    decided, _ = together(approve, lambda: changed(author, task, change))
    assert isinstance(decided, drafts.EditConflict) and not Review.objects.exists()


def test_of_decisions_made_at_once_only_those_needed_are_taken(author, project):
    require(project, approvals_needed=2)
    people = [member(project, f"R{n} Reviewer") for n in range(3)]
    for number in range(ROUNDS):
        task = submitted(author, project, f"t{number}")
        together(*(approving(person, task) for person in [*people, people[0]]))
        reviewers = [review.reviewer for review in list(selectors.reviews_of(task))]
        assert (now(task).state, len(reviewers), len(set(reviewers))) == ("approved", 2, 2)
