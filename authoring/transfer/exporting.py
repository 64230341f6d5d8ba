"""Chooses a project's tasks for an export, and hands them to a layout with all that they pin."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import islice

from django.db.models import QuerySet

from authoring.formats.bundle import Bundle, bundle
from authoring.formats.layout import ExportTask, Layout, TrialRun
from authoring.formats.layouts import LAYOUTS
from authoring.formats.manifest import Lineage
from authoring.formats.scratch import Shelf
from authoring.models import State, Task
from authoring.transfer.trial_runs import trial_runs
from core import audit
from core.access import Actor, require
from core.errors import UserError
from core.jobs.progress import Progress
from core.models import Project
from verification import services as verification
from verification.judging.case import Case
from verification.judging.english import counted
from verification.pins import Pins
from verification.spec import SqlVerifier, StateVerifier, TaskSpec
from verification.variants.expanding import without_variants
from verification.variants.services import variants_of
from worlds.engine.sandbox import SandboxError
from worlds.models import AnyVersion

TASKS_AT_ONCE = 100


def prepare_export(
    *,
    actor: Actor,
    project: Project,
    tasks: Iterable[Task],
    layout: str,
    drafts: bool,
    progress: Progress | None = None,
) -> Bundle:
    """Only the approved tasks are written, unless `drafts`. Pass many tasks through `one_by_one`."""
    require(actor, project, "view")
    chosen, progress = layout_named(layout), progress or Progress()
    progress.begin("Reading the tasks")
    # All are copied first, so that the export is of one moment however long it takes to write.
    copies, count = Shelf[tuple[str, bool]](), 0
    for task in tasks:
        count += 1
        if (approved := task.state == State.APPROVED) or drafts:
            copies[task.key] = task.content, approved
    if not count:
        raise UserError(f"The project {project.slug} has no tasks to export.")
    if not copies:
        raise NothingApproved(f"Nothing is approved yet ({counted(count, 'draft')}).")
    progress.begin("Writing the tasks", total=len(copies))
    return bundle(chosen, _prepared(project, copies.in_order_of_keys(), chosen, progress), project.name)


def one_by_one(tasks: QuerySet[Task]) -> Iterator[Task]:
    return tasks.only("project", "key", "content", "state").iterator(chunk_size=TASKS_AT_ONCE)


def layout_named(name: str) -> Layout:
    if name not in LAYOUTS:
        raise UserError(f"There is no layout called “{name}”. Choose one of {', '.join(LAYOUTS)}.")
    return LAYOUTS[name]


def _prepared(
    project: Project, copies: Iterator[tuple[str, bool]], layout: Layout, progress: Progress
) -> Iterator[ExportTask]:
    pins = Pins(project)
    while some := [(Task(content=content).spec, approved) for content, approved in islice(copies, TASKS_AT_ONCE)]:
        runs = trial_runs(project, [spec for spec, _ in some]) if layout.needs_trials else {}
        for spec, approved in some:
            yield for_export(pins, spec, layout, approved, runs.get(spec.id, []))
            progress.step()


def record_export(*, actor: Actor, project: Project, layout: str, export: Bundle) -> None:
    details = {"approved": export.approved, "drafts": export.drafts}
    audit.record(actor=actor, project=project, action="export.made", subject=layout, **details)


class NothingApproved(UserError):
    """There are only drafts, and they were not asked for."""


def for_export(pins: Pins, spec: TaskSpec, layout: Layout, approved: bool, trials: list[TrialRun]) -> ExportTask:
    case = pins.case_of(spec if layout.keeps_variants else without_variants(spec))
    sql = _state_as_sql(case) if layout.needs_state_as_sql else None
    policies = pins.policies_in(spec)
    texts = {(policy.name, policy.digest): pins.text_of(policy) for policy in policies}
    variants = [
        for_export(pins, variant.model_copy(update={"id": variant_id(spec, name)}), layout, approved, [])
        for name, variant in variants_of(pins.project, spec).items()
    ]
    return ExportTask(case, approved, _lineages(pins, spec), sql, trials, texts, variants)


def variant_id(spec: TaskSpec, name: str) -> str:
    # Ids are published, and a variant's name can give its answer away.
    return f"{spec.id[:190]}-{hashlib.sha256(f'{spec.id}/{name}'.encode()).hexdigest()[:8]}"


def _state_as_sql(case: Case) -> list[SqlVerifier] | None:
    if case.missing or not any(isinstance(verifier, StateVerifier) for verifier in case.task.verifiers):
        return None
    try:
        return verification.suggest(case)
    except SandboxError:  # Running out of time must not weaken a sound task.
        raise
    except UserError:  # A draft's gold may be broken. The layout then says that the comparison is dropped.
        return None


def _lineages(pins: Pins, spec: TaskSpec) -> dict[tuple[str, str], Lineage]:
    named: list[tuple[str, AnyVersion | None]] = [(policy.name, policy) for policy in pins.policies_in(spec)]
    for use in spec.worlds:
        named.append((use.seed or "", pins.find_seed(use.world, use.seed or "", use.seed_hash)))
        named.append((use.world, pins.own_version(use.world, use.world_hash)))
    return {
        (name, version.digest): Lineage(version=version.number, hash=version.digest, earlier=pins.before(version))
        for name, version in named
        if version is not None
    }
