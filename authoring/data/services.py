"""The edits of a task's rows. Each is tried in the sandbox first, so one that breaks a constraint stores nothing."""

from dataclasses import dataclass, replace
from typing import Self

from authoring import judging
from authoring.data.sandboxed import deleting, differences, restoring, rows, sheets
from authoring.data.sandboxed.quoting import follow_data
from authoring.drafts.services import Draft
from authoring.following_values.services import follow_edit
from core.models import Project
from goldsmith_runtime.engine.definition import Row, Table
from goldsmith_runtime.engine.sandbox import PAGES
from goldsmith_runtime.engine.state import Changes, Start
from goldsmith_runtime.engine.wording import in_sentence
from goldsmith_runtime.english import counted
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.runs.sources import leaves
from goldsmith_runtime.task_file.spec import TaskSpec, TaskWorld
from worlds.models import SeedVersion
from worlds.services import find_seed
from worlds.spreadsheets.results import Choices

_follow_data_for_a_page = replace(follow_data, lane=PAGES)

MAX_FILLER = 1000


@dataclass
class DataDraft(Draft):
    """A draft, and the world whose data is being edited."""

    world: str

    @classmethod
    def of(cls, draft: Draft, world: str) -> Self:
        return cls(draft.actor, draft.task, draft.version, world, may_withdraw=draft.may_withdraw)

    @property
    def use(self) -> TaskWorld:
        return use_of(self.task.spec, self.world)

    def start(self) -> Start:
        self.require_write()
        case = judging.case_of(self.task.project, self.task.spec)
        if self.world not in case.starts:
            raise UserError(" ".join(case.missing))
        return case.starts[self.world]

    def latest_seed(self, name: str | None) -> SeedVersion:
        version = find_seed(self.task.project, self.world, name or "")
        if version is None:
            raise UserError(f"The project has no seed called {(name or '')[:80]}.")
        return version

    def set_changes(self, summary: str, changes: Changes) -> None:
        with self.editing(summary, follow=self.follow) as spec:
            use_of(spec, self.world).changes = changes

    def follow(self, project: Project, before: TaskSpec, after: TaskSpec) -> TaskSpec:
        """Follow a change of the data as any edit is followed, and mark each count or status that the reply quotes."""
        if after.reply and after.gold and after.worlds != before.worlds:
            old, new = judging.cases_of(project, [before, after])
            if not (old.missing or new.missing):
                return _follow_data_for_a_page(old, new, self.world, {}, {})[0]
        return follow_edit(project, before, after)


def use_of(spec: TaskSpec, world: str) -> TaskWorld:
    return next(use for use in spec.worlds if use.world == world)


def add_row(*, draft: DataDraft, table: Table, values: Row) -> str:
    """Add a row, and return its key."""
    edited = rows.add_row(draft.start(), table.name, values)
    key, title = edited.result
    draft.set_changes(f"Added {in_sentence(table.label)} {title}", edited.changes)
    return key


def set_cell(*, draft: DataDraft, table: Table, key: str, column: str, value: object) -> None:
    edited = rows.set_cells(draft.start(), table.name, key, {column: value})
    summary = f"Changed {table.columns[column].label} of {in_sentence(table.label)} {key}"
    draft.set_changes(summary, edited.changes)


def delete_row(*, draft: DataDraft, table: Table, key: str, heir: str | None) -> None:
    edited = deleting.delete_row(draft.start(), table.name, key, heir)
    draft.set_changes(f"Deleted {in_sentence(table.label)} {key}", edited.changes)


def add_filler(*, draft: DataDraft, table: Table, count: int) -> None:
    from authoring.data.sandboxed import filler  # Faker is slow to import

    start = draft.start()
    if not 1 <= count <= MAX_FILLER:
        raise UserError(f"Ask for 1 to {MAX_FILLER:,} rows at a time.")
    edited = filler.add_filler(start, table.name, count, words_in(draft.task.spec))
    draft.set_changes(f"Added {rows_of(table, count)} as filler", edited.changes)


def upload_rows(*, draft: DataDraft, table: Table, data: bytes | str, choices: Choices) -> str:
    """Add all of a spreadsheet's rows or none, and return a summary of what was done."""
    upload = sheets.try_upload(draft.start(), table.name, data, choices)
    if upload.changes is None:
        raise UserError(
            f"Nothing was added: some cells still have an error or wait for an answer. {upload.first_problem}".strip()
        )
    summary = f"Added {rows_of(table, upload.counts['new'])} and changed {upload.counts['changed']} from a spreadsheet"
    draft.set_changes(summary, upload.changes)
    return summary


def revert(*, draft: DataDraft, table: str, key: str, column: str | None) -> None:
    """Take back a change to a row or a cell. A deleted row comes back with all that its deletion took."""
    start = draft.start()
    is_deleted = not column and restoring.is_deleted(start.changes, table, key)
    if is_deleted and (back := restoring.restore_row(start, table, key, _deletion(draft, table, key))):
        others = {"row": back.result.rows, "reference": back.result.references}
        along = " and ".join(counted(count, noun) for noun, count in others.items() if count)
        draft.set_changes(f"Brought back {back.result.title}{along and f', with {along}'}", back.changes)
    else:
        edited = differences.revert(start, table, key, column)
        draft.set_changes(f"Took back a change to {key}", edited.changes)


def revert_all(*, draft: DataDraft) -> None:
    draft.set_changes("Took back every change to the seed", {})


def rows_of(table: Table, count: int) -> str:
    return counted(count, in_sentence(table.label), in_sentence(table.plural))


def words_in(spec: TaskSpec) -> set[str]:
    """Return the gold's arguments and the request's words, which include the ids of the rows that the task is about."""
    given = {str(value) for _, value in leaves([step.arguments for step in spec.gold])}
    return given | {word.strip(".,;:!?()") for word in spec.request.split()}


def _deletion(draft: DataDraft, table: str, key: str) -> restoring.Deletion:
    """Find the edit that deleted the row. An imported or copied task may have come without it."""
    after = draft.use.changes
    for snapshot in draft.task.snapshots.iterator(chunk_size=10):
        before = next((use.changes for use in snapshot.spec.worlds if use.world == draft.world), after)
        if not restoring.is_deleted(before, table, key):
            return restoring.Deletion(before, after)
        after = before
    return restoring.Deletion({}, {})
