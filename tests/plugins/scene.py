"""A project with one of everything, for the tests that visit every route."""

from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from authoring.data.seeds.services import check_latest
from core.accounts import invitations, tokens
from core.accounts.services import path_to_choose_password
from core.jobs.queueing import QUEUES
from core.models import Worker
from goldsmith_runtime.task_file.spec import Call
from programme.blind_solves.services import add_call, start_next
from programme.comments import add_comment
from programme.targets.services import add_target
from programme.task_list.filters import Filter, save_filter
from publishing.exports import jobs as export_jobs
from publishing.formats.reading.files import InputFile
from publishing.imports import jobs as import_jobs
from publishing.releases.services import create_release
from tests.model_server import plays
from tests.programme import programme
from verification.trials.order import Order
from verification.trials.services import start
from worlds.editor import services as making
from worlds.services import find_seed

DESKS = b"CREATE TABLE incident (id INTEGER PRIMARY KEY, assigned_to TEXT); INSERT INTO incident VALUES (1, 'Front');"


@pytest.fixture
def scene(project, lead, author, model_server, run_jobs, monkeypatch, unread):
    """One of everything that an address can name. What belongs to a person is the owner's."""
    owner = programme.member(project, "Olga Owner", "lead")
    programme.require(project, blind_solve=True)
    programme.submitted(author, project, "to-solve")
    solve = start_next(actor=owner, project=project)
    add_call(actor=owner, solve=solve, position=0, call=Call(**programme.CALLS[0]))
    programme.require(project, blind_solve=False)
    task = programme.submitted(author, project)
    model = model_server(plays(task.spec)).add_model()
    monkeypatch.setenv("HF_ENDPOINT", model.base_url)
    batch = start(actor=lead, project=project, order=Order([task.spec], [model]))
    seed = find_seed(project, "itsm", "harbourline").seed
    job = check_latest(actor=owner, seed=seed)
    programme.decide(lead, programme.submitted(author, project, "approved"))
    release = create_release(actor=lead, project=project, version="1.0", licence="cc-by-4.0")
    policy = InputFile("policy.md", 8, lambda: b"Be kind.")
    imported = import_jobs.start(actor=owner, project=project, order=import_jobs.Order(), files=[policy])
    approved = project.tasks.filter(key="approved")
    exported = export_jobs.start(actor=owner, project=project, tasks=approved, layout="goldsmith", drafts=True)
    run_jobs()
    Worker.objects.create(name="For the health check", queues=QUEUES, seen_at=timezone.now() + timedelta(days=1))
    invitation, link = invitations.invite(actor=lead, project=project, role="viewer", days=1, places=5)
    tokens.make_token(actor=owner, name="Spare")
    small = making.create_world(actor=lead, project=project, title="Desks", file="desks.sql", data=DESKS)
    making.publish(actor=lead, world=small, edits=small.edits)
    own = making.copy_world(actor=author, project=project, title="My desks", source=small.name)
    making.publish(actor=author, world=own, edits=own.edits)
    newcomer = programme.member(project, "Nia New", "author")
    ids = {
        "project": project.slug,
        "task": task.pk,
        "version": 1,
        "step": "s1",
        "world": "itsm",
        "table": "incident",
        "key": "INC_026",
        "submission": task.revisions.get().submissions.get().pk,
        "comment": add_comment(actor=lead, task=task, anchor="step/s1", text="Why?").pk,
        "solve": solve.pk,
        "release": release.pk,
        "rest": "unknown",
        "own": own.name,
        "tool": next(iter(making.draft_of(own).tools)),
        "seed": seed.pk,
        "job": job.pk,
        "import": imported.pk,
        "export": exported.pk,
        "model": model.pk,
        "batch": batch.pk,
        "trial": batch.trials.get().pk,
        "target": add_target(actor=lead, project=project, count=5).pk,
        "saved": save_filter(actor=owner, project=project, name="Mine", chosen=Filter()).pk,
        "invitation": invitation.pk,
        "secret": link.rpartition("/")[2],
        "token": owner.api_tokens.get().pk,
        "person": newcomer.pk,
        "password_token": path_to_choose_password(newcomer).rpartition("/")[2],
    }
    return SimpleNamespace(ids=ids, owner=owner, task=task)
