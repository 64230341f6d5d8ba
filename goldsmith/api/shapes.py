"""What several endpoints take and give."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, field_serializer

from authoring.models import State
from goldsmith_runtime.task_file.spec import TaskSpec

Id = Annotated[int, Field(ge=1, le=2**31 - 1)]
Position = Annotated[int, Field(ge=0, le=2**31 - 1)]
JobState = Literal["queued", "running", "done", "failed"]


class Given(BaseModel):
    """A body or a query. Unknown keys are refused, since a misspelt one would otherwise be ignored."""

    model_config = ConfigDict(extra="forbid", defer_build=True)


class Shown(BaseModel):
    """An answer, read from an object's attributes. Nothing that is not named in it leaves the site."""

    model_config = ConfigDict(from_attributes=True, defer_build=True)


class Paging(Given):
    page: Id = 1
    page_size: int = Field(default=50, ge=1, le=500)


class Versioned(Given):
    version: Id = Field(description="The task's version as you last read it. If it has moved on, the answer is 409.")
    withdraw: bool | None = Field(
        default=None,
        exclude=True,
        description="Whether an edit may make a draft of a task that is handed in or approved. If not, the answer is "
        "422. Left out, it may if you are the task's author or a lead.",
    )


class Person(Shown):
    id: int
    name: str
    email: str


class TaskSummary(Shown):
    id: int
    key: str = Field(description="The id in its task file.")
    title: str
    state: State
    version: int
    digest: str
    tier: str
    step_count: int
    verifier_count: int
    author: Person | None
    updated_at: datetime
    archived_at: datetime | None


class HoldsTaskFile(Shown):
    spec: TaskSpec

    @field_serializer("spec")
    def _as_task_file(self, spec: TaskSpec) -> dict[str, object]:
        return spec.to_json()


class TaskDetail(HoldsTaskFile, TaskSummary):
    pass


class JobStatus(Shown):
    id: int
    kind: str
    state: JobState
    progress_done: int
    progress_total: int
    result: object
    error: str
    created_at: datetime
    finished_at: datetime | None


class Counted(Shown):
    count: int


class ErrorDetail(Shown):
    code: str
    message: str
    details: dict[str, object]


class Error(Shown):
    error: ErrorDetail
