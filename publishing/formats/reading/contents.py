"""What the readers find in the files of one import."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from core.files.limits import BrokenFile
from core.files.scratch import Shelf
from core.files.text import Flaw
from goldsmith_runtime.errors import MAX_FAULTS, plain_cause, too_many_faults
from goldsmith_runtime.task_file.spec import TaskSpec

Model = TypeVar("Model", bound=BaseModel)
SeedContent = str | dict[str, Any]  # SQL, or rows by table


@dataclass
class FoundTask:
    file: str
    spec: TaskSpec
    layout: str
    notes: list[str] = field(default_factory=list)
    policy_text: str | None = None  # where the task carries its own
    from_dataset: bool = False


class FoundTasks:
    """An import's tasks by id, in the order found. They are kept on disk, so `save` a task after changing it."""

    def __init__(self) -> None:
        self._shelf = Shelf[FoundTask]()
        self._layouts: dict[str, str] = {}  # by id

    def __iter__(self) -> Iterator[FoundTask]:
        return self._shelf.in_order_of_arrival()

    def __len__(self) -> int:
        return len(self._layouts)

    def add(self, task: FoundTask) -> None:
        """Keep one task for each id, though several files may hold it."""
        first = self.with_id(task.spec.id)
        if first is None:
            self.save(task)
        elif (first.spec, first.policy_text) != (task.spec, task.policy_text):
            # EnterpriseOps-Gym's dataset repeats each task with 5, 10 or 15 more tools.
            is_repeated = first.from_dataset and task.from_dataset and first.spec.request == task.spec.request
            if not is_repeated or first.spec.tools == task.spec.tools:
                cause = f"{first.file} has a different task with this id. Import one of them, or change an id."
                raise BrokenFile(task.file, cause, f"task {task.spec.id}")
            chosen = min(first, task, key=lambda found: len(found.spec.tools or ()))
            note = "It is in several configs of the dataset. The one with the fewest tools was taken."
            if note not in chosen.notes:
                chosen.notes.append(note)
            self.save(chosen)

    def save(self, task: FoundTask) -> None:
        self._shelf[task.spec.id], self._layouts[task.spec.id] = task, task.layout

    def with_id(self, key: str) -> FoundTask | None:
        return self._shelf[key] if key in self._layouts else None

    def of_layout(self, layout: str) -> Iterator[FoundTask]:
        return (self._shelf[key] for key, own in self._layouts.items() if own == layout)


@dataclass
class FoundSeed:
    file: str
    name: str
    world: str
    content: Callable[[], SeedContent]
    pinned_as: str | None = None  # the hash that the tasks of its export know it by


@dataclass
class FoundPolicy:
    file: str
    name: str
    text: str
    pinned_as: str | None = None


@dataclass
class FoundWorld:
    folder: str
    files: dict[str, str] = field(default_factory=dict)
    policy: str = ""
    seeds: list[tuple[str, str, Callable[[], SeedContent]]] = field(default_factory=list)  # file, name and content
    notes: list["FileNote"] = field(default_factory=list)


@dataclass(frozen=True)
class FileNote:
    file: str
    note: str


@dataclass
class Contents:
    tasks: FoundTasks = field(default_factory=FoundTasks)
    seeds: list[FoundSeed] = field(default_factory=list)
    policies: list[FoundPolicy] = field(default_factory=list)
    notes: list[FileNote] = field(default_factory=list)


class Foreign(BaseModel):
    """A part of another project's format. Unknown keys are allowed, and `task_file.origins` says which are kept."""

    model_config = ConfigDict(extra="allow", defer_build=True, coerce_numbers_to_str=True)


def validated(model: type[Model], data: object) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        if error.error_count() > MAX_FAULTS:
            raise Flaw((), too_many_faults(error)) from None
        # A misspelt key is reported as both unknown and missing, and the first is the more useful.
        first = min(error.errors(), key=lambda details: details["type"] != "extra_forbidden")
        raise Flaw(_path_in(data, first), f"{plain_cause(first)}.") from None


def _path_in(data: Any, error: ErrorDetails) -> list[str | int]:
    """Return an error's place, without the names of union members that pydantic puts between the keys."""
    path = []
    for part in error["loc"]:
        if (isinstance(data, dict) and part in data) or (isinstance(data, list) and isinstance(part, int)):
            path.append(part)
            data = data[part]  # type: ignore[index]
    return [*path, error["loc"][-1]] if error["type"] == "missing" else path
