"""Following plays a gold, which must not happen while a transaction keeps everyone else from saving."""

import pytest
from django.db import connection

from authoring.appending.services import append_task
from authoring.data.seeds.services import share_as_new_seed
from authoring.data.services import DataDraft
from goldsmith_runtime.engine import sandbox
from tests.authoring.editing import draft_of
from tests.authoring.following_values.tasks import raised, task
from tests.authoring.following_values.test_several_worlds import HR, opened


@pytest.fixture
def played_under_lock(monkeypatch):
    depth, send, names = len(connection.atomic_blocks), sandbox.send, []

    def watched(function, *arguments, **options):
        if len(connection.atomic_blocks) > depth:
            names.append(function.here.__name__)
        return send(function, *arguments, **options)

    monkeypatch.setattr(sandbox, "send", watched)
    return names


def test_sharing_a_seed_plays_nothing_under_the_lock(desk_for, author, played_under_lock):
    spec = task(raised("Chair"), raised("Lamp"), reply="The lamp is INC-000044.")
    spec.worlds[0].changes = {"incident": {"INC_026": {"set": {"impact": "high"}}}}
    desk = desk_for(spec)

    share_as_new_seed(draft=DataDraft(author, desk.task, desk.task.version, "itsm"), name="busy")

    assert (desk.spec.worlds[0].seed, desk.spec.reply, played_under_lock) == ("busy", spec.reply, [])


def test_appending_a_task_in_another_world_plays_nothing_under_the_lock(desk_for, author, played_under_lock):
    first, second = desk_for(task(raised("Chair"))), desk_for(task(opened("Badge"), id="second", **HR))

    append_task(draft_of(author, first.task), second.pk)

    assert (len(first.spec.gold), played_under_lock) == (2, [])
