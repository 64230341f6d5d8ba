"""The gold's steps."""

from pydantic import Field

from authoring.drafts.services import Draft
from authoring.gold import edits
from authoring.models import Task
from goldsmith.api.editing import Playback, case_of, playback
from goldsmith.api.routing import endpoint
from goldsmith.api.shapes import Given, Position, TaskDetail, Versioned
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.task_file.spec import Run, Step
from worlds.inputs.fields import label_of


class NewStep(Versioned):
    step: Step
    position: Position | None = Field(default=None, description="From 0. The default is the end.")


class ChangedStep(Versioned):
    step: Step


class StepMove(Versioned):
    position: Position


class RunToPlay(Given):
    run: Run


@endpoint("GET tasks/<int:task>/replay/", "view", Playback)
def replay_gold(task: Task) -> Playback:
    case = case_of(task)
    return playback(case, Episode.of_gold(case).state())


@endpoint("POST tasks/<int:task>/play/", "view", Playback)
def play_run(task: Task, body: RunToPlay) -> Playback:
    """Plays any calls from the task's start, and stores nothing."""
    case = case_of(task)
    return playback(case, Episode(case, body.run).state())


@endpoint("POST tasks/<int:task>/steps/", "write", TaskDetail, status=201)
def add_step(draft: Draft, body: NewStep) -> None:
    """A value that an earlier step's answer gave is tied to that step, as in the recorder."""
    position = len(draft.task.spec.gold) if body.position is None else body.position
    edits.add_step(draft, body.step, position, label_of(body.step.name))


@endpoint("PUT tasks/<int:task>/steps/<str:step>/", "write", TaskDetail)
def replace_step(draft: Draft, step: str, body: ChangedStep) -> None:
    edits.replace_step(draft, step, body.step, label_of(body.step.name))


@endpoint("DELETE tasks/<int:task>/steps/<str:step>/", "write", TaskDetail)
def delete_step(draft: Draft, step: str, query: Versioned) -> None:
    edits.delete_step(draft, step)


@endpoint("POST tasks/<int:task>/steps/<str:step>/move/", "write", TaskDetail)
def move_step(draft: Draft, step: str, body: StepMove) -> None:
    edits.move_step(draft, step, body.position)
