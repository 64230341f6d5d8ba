"""Keeps a task's labels and marks in step with its content."""

from authoring.models import Label, Task
from authoring.secrecy import kinship
from goldsmith_runtime.task_file.spec import TaskSpec


def seed_label(world: str, seed: str) -> str:
    return as_label(f"{world}/{seed}")


def as_label(text: str) -> str:
    return text.replace("\0", "")[: Label.MAX_LENGTH]


def store_labels(task: Task, spec: TaskSpec, before: TaskSpec | None = None) -> None:
    # Not whenever the request changes: half-typed requests would make kin of unrelated tasks.
    if before is None or spec.gold != before.gold:
        kinship.mark(task, spec)
    elif (spec.request, spec.variants) != (before.request, before.variants):
        kinship.follow_edit(task)
    if before is not None:
        if _labels(spec) == _labels(before):
            return
        task.labels.all().delete()
    Label.objects.bulk_create(labels_of(task, spec))


def labels_of(task: Task, spec: TaskSpec) -> list[Label]:
    return [Label(task=task, kind=kind, value=value, digest=digest) for kind, value, digest in _labels(spec)]


def _labels(spec: TaskSpec) -> list[tuple[str, str, str]]:
    named = {
        Label.Kind.WORLD: [use.world for use in spec.worlds],
        Label.Kind.TAG: spec.tags,
        Label.Kind.TOOL: [step.name for step in spec.gold],
        Label.Kind.SECTION: spec.policy_sections,
    }
    plain = {(kind.value, as_label(value), "") for kind, values in named.items() for value in values}
    seeds = {
        (Label.Kind.SEED.value, seed_label(use.world, use.seed), (use.seed_hash or "")[:64])
        for use in spec.worlds
        if use.seed
    }
    return sorted(plain | seeds)
