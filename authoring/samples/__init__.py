"""Model-written sample tasks: the task files beside this one, in a folder for each world."""

from dataclasses import dataclass
from pathlib import Path

from django.db import transaction

from authoring.drafts.services import import_task
from core.access import Actor
from core.models import Project
from core.projects import create_project
from goldsmith_runtime.engine.wording import shown
from goldsmith_runtime.engine.world_files import bundled_names, bundled_outline
from goldsmith_runtime.engine.world_files.schema import label_for
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import TaskSpec

FIRST = "itsm"  # the only set that the first project starts with, so that it is small and quick to make


@dataclass(frozen=True)
class SampleSet:
    name: str
    title: str
    size: int


def sample_sets() -> list[SampleSet]:
    return [
        SampleSet(name, bundled_outline(name).title if name in bundled_names() else label_for(name), len(files))
        for name, files in _files().items()
    ]


def sample_files(name: str) -> list[Path]:
    if name not in _files():
        raise UserError(f"There are no samples called {shown(name)}. Choose one of: {', '.join(_files())}.")
    return _files()[name]


def sample_tasks(name: str = FIRST) -> list[TaskSpec]:
    return [TaskSpec.model_validate_json(file.read_bytes()) for file in sample_files(name)]


@transaction.atomic
def create_sample_project(*, actor: Actor) -> Project:
    project = create_project(actor=actor, name="Samples")
    for spec in reversed(sample_tasks()):  # the task list shows the latest first
        # In nobody's name, so that someone who works alone is no editor of them and may review them.
        import_task(actor=None, project=project, spec=spec)
    return project


def _files() -> dict[str, list[Path]]:
    files: dict[str, list[Path]] = {}
    for file in sorted(Path(__file__).parent.glob("*/*.json")):
        files.setdefault(file.parent.name, []).append(file)
    return files
