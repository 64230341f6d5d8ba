"""What the endpoints that work on one task share."""

from dataclasses import asdict

from django.http import Http404

from authoring import judging
from authoring.data.services import DataDraft
from authoring.drafts.services import Draft
from authoring.models import Task
from goldsmith.api.shapes import Shown
from goldsmith_runtime.engine.tables.changes import as_task_changes
from goldsmith_runtime.results import Replay
from goldsmith_runtime.runs.case import Case


class Played(Shown):
    id: str
    name: str
    world: str
    arguments: dict[str, object]
    ok: bool
    result: object
    error: str | None


class Playback(Shown):
    steps: list[Played]
    changes_by_world: dict[str, dict[str, dict[str, dict[str, object]]]]


def case_of(task: Task) -> Case:
    return judging.case_of(task.project, task.spec)


def draft_in(draft: Draft, world: str) -> DataDraft:
    if world not in (use.world for use in draft.task.spec.worlds):
        raise Http404
    return DataDraft.of(draft, world)


def played_steps(replay: Replay) -> list[Played]:
    return [
        Played(id=step.id, name=step.name, world=step.world, arguments=step.arguments, **asdict(step.answer))
        for step in replay.steps
    ]


def playback(case: Case, replay: Replay) -> Playback:
    """Shape a replay for an answer. A Replay itself is never shown, since its rows have their secret columns."""
    worlds = case.worlds
    changes = {name: as_task_changes(worlds[name], rows) for name, rows in replay.changes.items()}
    return Playback(steps=played_steps(replay), changes_by_world=changes)
