"""The gold's steps."""

from pydantic import Field

from authoring import judging
from authoring.gold import recording
from authoring.models import Task
from core.models import User
from goldsmith.api.editing import Playback, case_of, edit, playback
from goldsmith.api.routing import endpoint
from goldsmith.api.shapes import Given, Position, TaskDetail, Versioned
from goldsmith_runtime.task_file.spec import Run, Step, TaskSpec
from worlds.forms.fields import label_of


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
    return playback(case, judging.replay(case))


@endpoint("POST tasks/<int:task>/play/", "view", Playback)
def play_run(task: Task, body: RunToPlay) -> Playback:
    """Plays any calls from the task's start, and stores nothing."""
    case = case_of(task)
    return playback(case, judging.play(case, body.run))


@endpoint("POST tasks/<int:task>/steps/", "write", TaskDetail, status=201)
def add_step(user: User, task: Task, body: NewStep) -> Task:
    """A value that an earlier step's answer gave is tied to that step, as in the recorder."""
    position = len(task.spec.gold) if body.position is None else body.position
    summary = f"Recorded the step “{label_of(body.step.name)}”"
    return edit(user, task, body.version, summary, lambda spec: recording.add(task.project, spec, body.step, position))


@endpoint("PUT tasks/<int:task>/steps/<str:step>/", "write", TaskDetail)
def replace_step(user: User, task: Task, step: str, body: ChangedStep) -> Task:
    summary = f"Edited the step “{label_of(body.step.name)}”"
    return edit(user, task, body.version, summary, lambda spec: recording.replace(task.project, spec, step, body.step))


@endpoint("DELETE tasks/<int:task>/steps/<str:step>/", "write", TaskDetail)
def delete_step(user: User, task: Task, step: str, query: Versioned) -> Task:
    return edit(user, task, query.version, "Deleted a step", lambda spec: recording.remove(spec, step))


@endpoint("POST tasks/<int:task>/steps/<str:step>/move/", "write", TaskDetail)
def move_step(user: User, task: Task, step: str, body: StepMove) -> Task:
    def change(spec: TaskSpec) -> None:
        recording.move(spec, step, body.position - recording.position_of(spec, step))

    return edit(user, task, body.version, "Moved a step", change)
