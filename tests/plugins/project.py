"""A project, a person in each role, and the means to work on its tasks."""

import pytest

from core.jobs.running import run_job
from core.models import Job, Membership, Project, User
from tests.authoring.desk import Desk
from tests.authoring.importing import import_task


def person(name, project=None, role=None, **fields):
    user = User.objects.create(name=name, email=f"{name.split()[0].lower()}@example.com", **fields)
    if project:
        Membership.objects.create(project=project, user=user, role=role)
    return user


@pytest.fixture
def project(db):
    return Project.objects.create(slug="helpdesk", name="Helpdesk")


@pytest.fixture
def lead(project):
    return person("Lena Lead", project, "lead")


@pytest.fixture
def reviewer(project):
    return person("Ravi Reviewer", project, "reviewer")


@pytest.fixture
def author(project):
    return person("Ada Author", project, "author")


@pytest.fixture
def viewer(project):
    return person("Vic Viewer", project, "viewer")


@pytest.fixture
def outsider(db):
    return person("Otto Outsider")


@pytest.fixture
def admin(db):
    return person("Amir Admin", is_admin=True)


@pytest.fixture
def desk_for(project, author):
    return lambda spec, user=author: Desk(user, import_task(actor=user, project=project, spec=spec)[0])


@pytest.fixture
def run_jobs(db):
    """A function that runs every queued job in this thread, as a worker would, and raises what a handler raises."""

    def run():
        while job := Job.objects.filter(state="queued").order_by("id").first():
            run_job(job.id)

    return run
