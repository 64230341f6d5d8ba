"""People take turns at a worker, whatever the order in which their jobs were sent."""

import pytest

from core import jobs
from core.jobs.turns import Turns
from core.models import Job


@pytest.fixture
def queued(project):
    return lambda actor: jobs.enqueue(project=project, kind="validate_submission", payload={}, actor=actor).pk


def finish(job):
    Job.objects.filter(pk=job).update(state=Job.State.DONE)


def test_one_person_s_many_jobs_do_not_all_go_first(queued, author, reviewer):
    many, other, done = [queued(author) for _ in range(3)], queued(reviewer), []
    Turns("validation", threads=5).serve(many[0], lambda job, person: (done.append(job), finish(job)))
    assert done == [many[0], other, many[1], many[2]]


def test_one_person_never_holds_every_thread(queued, author, reviewer):
    turns, hers, begun = Turns("validation", threads=2), [queued(author), queued(author)], []

    def run(job, person):
        begun.append(job)
        if job == hers[0]:  # While it runs, the other thread gets the next two messages.
            turns.serve(hers[1], run)
            assert begun == hers[:1]
            turns.serve(theirs := queued(reviewer), run)
            assert begun == [hers[0], theirs]
        finish(job)

    turns.serve(hers[0], run)
    assert len(begun) == 3 and begun[-1] == hers[1]
