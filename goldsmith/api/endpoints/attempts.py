"""Trying your own agent on a task, over MCP."""

from datetime import datetime

from pydantic import Field
from rest_framework.request import Request

from authoring import judging
from authoring.models import Task
from authoring.own_agent import services
from core.accounts.services import full_link
from core.models import User
from goldsmith.api.routing import endpoint
from goldsmith.api.shapes import Given, Shown
from goldsmith_runtime.results import Grade
from goldsmith_runtime.task_file.spec import Run


class McpAddress(Shown):
    url: str = Field(description="Not shown again.")


class OwnAttempt(Shown):
    is_open: bool
    closes_at: datetime
    run: Run
    grade: Grade | None = Field(description="Null until it is finished.")


class AttemptEnding(Given):
    reply: str = ""


@endpoint("GET tasks/<int:task>/attempt/", "view", OwnAttempt)
def read_attempt(user: User, task: Task) -> OwnAttempt | None:
    attempt = services.attempt_of(user, task)
    if attempt is None:
        return None
    case = judging.case_of(task.project, attempt.spec)
    grade = services.grade_of(attempt, case) if attempt.graded else None
    return OwnAttempt(is_open=attempt.is_open, closes_at=attempt.closes_at, run=attempt.run, grade=grade)


@endpoint("POST tasks/<int:task>/attempt/", "write", McpAddress, status=201)
def begin_attempt(user: User, request: Request, task: Task) -> McpAddress:
    """Replaces your earlier one."""
    return McpAddress(url=full_link(request, services.begin(actor=user, task=task)))


@endpoint("DELETE tasks/<int:task>/attempt/", "view")
def close_attempt(user: User, task: Task) -> None:
    services.close(actor=user, task=task)


@endpoint("POST tasks/<int:task>/attempt/finish/", "write", OwnAttempt)
def finish_attempt(user: User, task: Task, body: AttemptEnding) -> OwnAttempt | None:
    """Closes the address, and grades the run."""
    services.finish(actor=user, task=task, reply=body.reply)
    return read_attempt(user, task)
