"""The gold's steps."""

from collections.abc import Callable

from pydantic import Field

from authoring.api.editing import Playback, case_of, edit, playback
from authoring.api.routing import endpoint
from authoring.api.shapes import Given, Position, TaskDetail, Versioned
from authoring.gold import recording
from authoring.models import Task
from authoring.workbench.fields import label_of
from core.errors import UserError
from core.models import User
from verification import services as verification
from verification.spec import Run, Step, TaskSpec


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
    return playback(case, verification.replay(case))


@endpoint("POST tasks/<int:task>/play/", "view", Playback)
def play_run(task: Task, body: RunToPlay) -> Playback:
    """Plays any calls from the task's start, and stores nothing."""
    case = case_of(task)
    return playback(case, verification.play(case, body.run))


@endpoint("POST tasks/<int:task>/steps/", "write", TaskDetail, status=201)
def add_step(user: User, task: Task, body: NewStep) -> Task:
    """An id that an earlier step generated is tied to that step, as in the recorder."""
    step = body.step.model_copy(update={"id": recording.unused_id(task.spec)})
    position = len(task.spec.gold) if body.position is None else body.position
    summary = f"Recorded the step “{label_of(step.name)}”"
    return _change(user, task, body.version, summary, lambda spec: spec.gold.insert(position, step))


@endpoint("PUT tasks/<int:task>/steps/<str:step>/", "write", TaskDetail)
def replace_step(user: User, task: Task, step: str, body: ChangedStep) -> Task:
    def change(spec: TaskSpec) -> None:
        spec.gold[recording.position_of(spec, step)] = body.step.model_copy(update={"id": step})

    return _change(user, task, body.version, f"Edited the step “{label_of(body.step.name)}”", change)


@endpoint("DELETE tasks/<int:task>/steps/<str:step>/", "write", TaskDetail)
def delete_step(user: User, task: Task, step: str, query: Versioned) -> Task:
    return _change(user, task, query.version, "Deleted a step", lambda spec: recording.remove(spec, step))


@endpoint("POST tasks/<int:task>/steps/<str:step>/move/", "write", TaskDetail)
def move_step(user: User, task: Task, step: str, body: StepMove) -> Task:
    def change(spec: TaskSpec) -> None:
        recording.move(spec, step, body.position - recording.position_of(spec, step))

    return _change(user, task, body.version, "Moved a step", change)


def _change(user: User, task: Task, version: int, summary: str, change: Callable[[TaskSpec], None]) -> Task:
    """Ids are tied to their steps before the change, so that they follow it, and after it for the new step."""

    def linked(spec: TaskSpec) -> None:
        case = case_of(task)
        if case.missing:
            raise UserError(" ".join(case.missing))
        worlds, played = case.worlds, verification.replay(case).steps
        recording.link_gold(worlds, spec, played)
        before = list(spec.gold)
        change(spec)
        for position, step in enumerate(spec.gold):
            if step not in before:
                recording.link_generated_ids(worlds, step, played[:position])

    return edit(user, task, version, summary, linked)
