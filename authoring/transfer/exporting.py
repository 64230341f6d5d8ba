"""Chooses a project's tasks for an export, and hands them to a layout with all that they pin."""

import hashlib
from collections.abc import Sequence

from authoring.formats.bundle import Bundle, bundle
from authoring.formats.layout import ExportTask, Layout, TrialRun
from authoring.formats.layouts import LAYOUTS
from authoring.models import State, Task
from authoring.transfer.trial_runs import trial_runs
from core import audit
from core.access import Actor, require
from core.errors import UserError
from core.models import Project
from verification import services as verification
from verification.judging.case import Case
from verification.judging.english import counted
from verification.pins import Pins
from verification.spec import SqlVerifier, StateVerifier, TaskSpec
from verification.variants.expanding import without_variants
from verification.variants.services import variants_of
from worlds.engine.sandbox import SandboxError


def prepare_export(*, actor: Actor, project: Project, tasks: Sequence[Task], layout: str, drafts: bool) -> Bundle:
    """`tasks` carry their `state`. Only the approved ones are written, unless `drafts`."""
    require(actor, project, "view")
    if layout not in LAYOUTS:
        raise UserError(f"There is no layout called “{layout}”. Choose one of {', '.join(LAYOUTS)}.")
    if not tasks:
        raise UserError(f"The project {project.slug} has no tasks to export.")
    chosen = [task for task in tasks if drafts or task.state == State.APPROVED]
    if not chosen:
        raise NothingApproved(f"Nothing is approved yet ({counted(len(tasks), 'draft')}).")
    runs = trial_runs(project, [task.spec for task in chosen]) if LAYOUTS[layout].needs_trials else {}
    pins = Pins(project)
    prepared = [
        for_export(pins, task.spec, LAYOUTS[layout], task.state == State.APPROVED, runs.get(task.key, []))
        for task in chosen
    ]
    return bundle(LAYOUTS[layout], prepared, project.name)


def record_export(*, actor: Actor, project: Project, layout: str, export: Bundle) -> None:
    details = {"approved": export.approved, "drafts": export.drafts}
    audit.record(actor=actor, project=project, action="export.made", subject=layout, **details)


class NothingApproved(UserError):
    """There are only drafts, and they were not asked for."""


def for_export(pins: Pins, spec: TaskSpec, layout: Layout, approved: bool, trials: list[TrialRun]) -> ExportTask:
    case = pins.case_of(spec if layout.keeps_variants else without_variants(spec))
    sql = _state_as_sql(case) if layout.needs_state_as_sql else None
    policies = pins.policies_in(spec)
    versions = _versions(pins, spec) | {policy.digest: policy.number for policy in policies}
    texts = {(policy.name, policy.digest): pins.text_of(policy) for policy in policies}
    variants = [
        for_export(pins, variant.model_copy(update={"id": variant_id(spec, name)}), layout, approved, [])
        for name, variant in variants_of(pins.project, spec).items()
    ]
    return ExportTask(case, approved, versions, sql, trials, texts, variants)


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


def _versions(pins: Pins, spec: TaskSpec) -> dict[str, int]:
    seeds = [pins.find_seed(use.world, use.seed or "", use.seed_hash) for use in spec.worlds]
    own = [pins.own_version(use.world, use.world_hash) for use in spec.worlds]
    return {version.digest: version.number for version in (*seeds, *own) if version is not None}
