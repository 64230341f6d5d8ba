"""Chooses a project's tasks for an export, and hands them to a layout with all that they pin."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from django.db.models import QuerySet

from authoring import judging
from authoring.following_values.expanding import without_variants
from authoring.held_out.selectors import is_held_out
from authoring.held_out.services import listed
from authoring.models import State, Task
from authoring.pins import Pins
from authoring.secrecy import kinship
from authoring.secrecy.readers import note_readers
from authoring.selectors import hidden_by_solves
from authoring.validation.variants import stopped_variants, variants_of
from core import audit
from core.access import Actor, require
from core.files.scratch import Shelf
from core.jobs.progress import Progress
from core.models import Project, User
from core.writing import in_turn
from goldsmith_runtime.engine.sandbox import SandboxError
from goldsmith_runtime.english import counted
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.export_readers.manifest import Lineage
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.task_file.spec import SqlVerifier, StateVerifier, TaskSpec
from publishing.exports.held_out_data import Secrets
from publishing.exports.trial_dataset import trial_runs
from publishing.formats.layouts import LAYOUTS
from publishing.formats.writing.bundle import Bundle, Summary, bundle
from publishing.formats.writing.layout import ExportTask, Layout, TrialRun, file_name, marked_name
from worlds.models import AnyVersion

TASKS_AT_ONCE = 100
READERS_AT_ONCE = 2_000
GIVES_AWAY = "Its data holds changes that a held-out task made."


def prepare_export(
    *,
    actor: Actor,
    project: Project,
    tasks: Iterable[Task],
    layout: str,
    drafts: bool,
    held_out: bool = False,
    progress: Progress | None = None,
) -> Bundle:
    """Write the approved tasks that are not held out, and the others if asked. Pass many through `one_by_one`."""
    require_right(actor, project, held_out=held_out)
    chosen, progress = layout_named(layout), progress or Progress()
    progress.begin("Reading the tasks")
    kinship.gather_all_requests()
    # All are copied first, so that the export is of one moment however long it takes to write.
    copies, count, held, kept_back = Shelf[tuple[str, bool]](), 0, held_out_keys(project), []
    for task in tasks:
        count += 1
        if (approved := task.state == State.APPROVED) or drafts:
            if task.key in held and not held_out:
                kept_back.append(task.key)
            else:
                copies[task.key] = task.content, approved
    if not count:
        raise UserError(f"The project {project.slug} has no tasks to export.")
    if kept_back and not copies:
        raise AllHeldOut(f"Held out, and so left out of exports: {listed(kept_back)}.")
    if not copies:
        raise NothingApproved(f"Nothing is approved yet ({counted(count, 'draft')}).")
    progress.begin("Writing the tasks", total=len(copies))
    prepared = _prepared(project, copies.in_order_of_keys(), chosen, held, progress)
    footer = f"\nLeft out for being held out: {counted(len(kept_back), 'task')}.\n" if kept_back else ""
    export = bundle(chosen, prepared if held_out else _guarded(Secrets(project), prepared), project.name, footer)
    return replace(export, kept_back=kept_back)


def require_right(actor: Actor, project: Project, *, held_out: bool) -> None:
    require(actor, project, "manage" if held_out else "view")


def held_out_keys(project: Project) -> set[str]:
    return set(project.tasks.filter(is_held_out()).values_list("key", flat=True))


def one_by_one(tasks: QuerySet[Task]) -> Iterator[Task]:
    return tasks.only("project", "key", "content", "state").iterator(chunk_size=TASKS_AT_ONCE)


def layout_named(name: str) -> Layout:
    if name not in LAYOUTS:
        raise UserError(f"There is no layout called “{name}”. Choose one of {', '.join(LAYOUTS)}.")
    return LAYOUTS[name]


def _prepared(
    project: Project, copies: Iterator[tuple[str, bool]], layout: Layout, held: set[str], progress: Progress
) -> Iterator[ExportTask]:
    pins = Pins(project)
    while some := [(Task(content=content).spec, approved) for content, approved in islice(copies, TASKS_AT_ONCE)]:
        runs = trial_runs(project, [spec for spec, _ in some]) if layout.needs_trials else {}
        for spec, approved in some:
            yield for_export(pins, spec, layout, approved, runs.get(spec.id, []), held_out=spec.id in held)
            progress.step()


def _guarded(secrets: Secrets, tasks: Iterable[ExportTask]) -> Iterator[ExportTask]:
    for task in tasks:
        if any(secrets.given_away_by(each.spec) for each in (task, *task.variants)):
            task = replace(task, left_out_because=GIVES_AWAY, variants=[])
        yield task


def record_export(*, actor: Actor, project: Project, layout: str, export: Summary) -> None:
    """Log an export as its files are handed over, and note that the actor has seen its tasks' golds."""
    keys = (key for key, status in export.statuses.items() if status != "left_out")
    written = iter({export.parents.get(key, key) for key in keys})
    while actor and (some := list(islice(written, READERS_AT_ONCE))):
        with in_turn():
            note_readers(actor, project.tasks.filter(key__in=some).values_list("pk", flat=True))
    details = {"approved": export.approved, "drafts": export.drafts}
    if export.held_out:
        details["held_out"] = len(export.held_out)
    audit.record(actor=actor, project=project, action="export.made", subject=layout, **details)


def require_not_solving(person: User, project: Project, export: Summary) -> None:
    """Refuse an export that holds a task which the person has since begun to solve blind."""
    hidden = hidden_by_solves(person).filter(project=project).values_list("key", flat=True)
    if not export.statuses.keys().isdisjoint(hidden):
        raise UserError("This export would give away a task that you are solving blind. Finish the solve first.")


def require_none_held_since(project: Project, export: Summary, secrets: str) -> None:
    """Refuse an export with data that has been held out since. `secrets` is `Secrets.digest()` of that time."""
    if keys := (held_out_keys(project) & export.statuses.keys()).difference(export.held_out):
        raise UserError(f"Held out since this export was made: {listed(keys)}. Export again.")
    if not export.held_out and Secrets(project).digest() not in ("", secrets):
        raise UserError("This export's seeds may have data that has been held out since it was made. Export again.")


def zip_name(project: Project, layout: str, export: Summary) -> str:
    remarks = ("-unreviewed" if export.drafts else "") + ("-held-out" if export.held_out else "")
    return f"{file_name(project.slug)}-{layout}{remarks}.zip"


class AllHeldOut(UserError):
    """There are only held-out tasks, and they were not asked for."""


class NothingApproved(UserError):
    """There are only drafts, and they were not asked for."""


def for_export(
    pins: Pins,
    spec: TaskSpec,
    layout: Layout,
    approved: bool,
    trials: list[TrialRun],
    *,
    is_required: bool = False,
    held_out: bool = False,
) -> ExportTask:
    case = pins.case_of(spec if layout.keeps_variants else without_variants(spec))
    texts = {(policy.name, policy.digest): pins.text_of(policy) for policy in pins.policies_in(spec)}
    task = ExportTask(
        case, approved, _lineages(pins, spec), trials=trials, policies=texts, is_required=is_required, held_out=held_out
    )
    try:
        sql = _state_as_sql(case, layout) if layout.needs_state_as_sql else None
        stopped, variants = stopped_variants(pins.project, spec), []
        for name, variant in variants_of(pins.project, spec).items():
            # Ids are published, and a variant's name can give its answer away.
            named = variant.model_copy(update={"id": marked_name(spec.id[:190], f"{spec.id}/{name}", digits=8)})
            variants.append(for_export(pins, named, layout, approved, [], is_required=is_required, held_out=held_out))
            if name in stopped:
                variants[-1] = replace(variants[-1], left_out_because=f"A variant of it is stopped. {stopped[name]}")
    except SandboxError as error:
        return replace(task, left_out_because=task.unfinished(error))
    return replace(task, state_as_sql=sql, variants=variants)


def _state_as_sql(case: Case, layout: Layout) -> list[SqlVerifier] | None:
    if case.missing or not any(isinstance(verifier, StateVerifier) for verifier in case.task.verifiers):
        return None
    try:
        return judging.suggest(case, layout.lacked_tables(case))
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
