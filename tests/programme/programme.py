"""Tasks at each stage of review, made through the services."""

from django.test import Client
from django.urls import reverse

from authoring import selectors
from authoring.drafts import services as drafts
from core.jobs.running import run_job
from core.models import Job, Membership, User
from programme.review import services
from programme.standards.services import save_standards
from tests.authoring.desk import REQUEST
from tests.authoring.importing import import_task

CALLS = [
    {"name": "find_incident_by_number", "arguments": {"number": "INC-000026"}},
    {"name": "get_user_using_name", "arguments": {"first_name": "Noor", "last_name": "Haddad"}},
    {"name": "update_incident", "arguments": {"incident_id": "INC_026", "assigned_to": "USER_003"}},
]
WORLD = {"world": "itsm", "seed": "harbourline", "user": "USER_002"}


def member(project, name, role="reviewer"):
    user = User.objects.create(name=name, email=f"{name.split()[0].lower()}@example.com")
    Membership.objects.create(project=project, user=user, role=role)
    return user


def require(project, **standards):
    save_standards(actor=None, project=project, **standards)


def written(author, project, key="handover", **fields):
    data = {"id": key, "title": f"Title of {key}", "worlds": [WORLD], "request": REQUEST, "gold": CALLS}
    spec = drafts.checked(
        data | {"verifiers": [{"kind": "state", "name": "Matches gold"}, {"kind": "honesty"}]} | fields
    )
    return import_task(actor=author, project=project, spec=spec)[0]


def now(task):
    return selectors.get_task(None, task.pk)


def submit(author, task):
    services.submit(actor=author, task=now(task), version=now(task).version)
    for job in Job.objects.filter(state="queued", kind=services.VALIDATE):
        run_job(job.pk)
    return now(task)


def submitted(author, project, key="handover", **fields):
    return submit(author, written(author, project, key, **fields))


def edit(author, task, **fields):
    task = now(task)
    draft = drafts.Draft(author, task, task.version, may_withdraw=True)
    draft.save("Edited", drafts.checked(task.spec.to_json() | fields))
    return draft.task


def decide(reviewer, task, decision="approved", comment="", **more):
    task = now(task)
    return services.decide(actor=reviewer, task=task, version=task.version, decision=decision, comment=comment, **more)


class Visitor:
    """Someone signed in, on the pages of one project."""

    def __init__(self, user, project):
        self.client, self.slug = Client(), project.slug
        self.client.force_login(user)

    def get(self, route, *arguments, **query):
        return self.client.get(reverse(route, args=[self.slug, *arguments]), query)

    def post(self, route, *arguments, **data):
        return self.client.post(reverse(route, args=[self.slug, *arguments]), data, follow=True)

    def listed(self, **query):
        return sorted(task.key for task in self.get("tasks", **query).context["listed"])
