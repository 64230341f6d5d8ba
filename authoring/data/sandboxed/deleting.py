"""Deleting a row without leaving a reference to it behind."""

from dataclasses import dataclass

from authoring.data.sandboxed.editor import MAX_CHANGED_ROWS, Edited, Editor, edit
from authoring.data.sandboxed.reading import existing, open_whole
from authoring.data.sandboxed.related import Referrers, as_list, listers_of, lists_with, referrers_of
from goldsmith_runtime.engine.definition import Row, Table
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.engine.state import Start
from goldsmith_runtime.engine.titles import listed_keys, title_of
from goldsmith_runtime.engine.values import BadValue
from goldsmith_runtime.errors import UserError


@dataclass(frozen=True)
class Consequences:
    title: str
    referrers: list[Referrers]
    deleted: dict[str, list[str]]  # the keys of all that would go, by table, the row's own too
    emptied: int  # references in rows that would stay
    obstacle: str = ""  # why the rows that refer to it cannot be let go


@sandboxed()
def consequences_of(start: Start, name: str, key: str) -> Consequences:
    with open_whole(start) as session:
        table = session.world.tables[name]
        row = existing(session, table, key)
        title = title_of(session, table, row)
        referrers = [*referrers_of(session, table, row), *lists_with(session, table, row)]
        try:
            _cascade(Editor(session, start, floors={}), table, row)
        except UserError as error:
            return Consequences(title, referrers, {name: [key]}, 0, str(error))
        deleted: dict[str, list[str]] = {}
        changes = session.changes()
        for change in changes:
            if change.after is None:
                deleted.setdefault(change.table, []).append(change.key)
        return Consequences(title, referrers, deleted, sum(change.operation == "set" for change in changes))


@sandboxed()
def delete_row(start: Start, name: str, key: str, heir: str | None) -> Edited[None]:
    """Delete a row, and point references to it at the row `heir`.

    With no heir, each reference is emptied, or its row is deleted too if it cannot be empty.
    """

    def delete(editor: Editor) -> None:
        table = editor.world.tables[name]
        row = existing(editor.session, table, key)
        if heir == key:
            raise UserError("Pick another row than the one that you are deleting.")
        if heir is not None:
            _hand_over(editor, table, row, existing(editor.session, table, heir))
        _cascade(editor, table, row)

    return edit(start, delete)


def _cascade(editor: Editor, first_table: Table, first: Row) -> None:
    waiting, written = [(first_table, first)], 0
    while waiting:
        table, row = waiting.pop()
        editor.delete(table, table.key_of(row))
        _replace_in_lists(editor, table, row, [])
        for other, column, referrer in _referring(editor, table, row):
            if (written := written + 1) > MAX_CHANGED_ROWS:
                raise UserError(
                    f"More than {MAX_CHANGED_ROWS:,} rows depend on this one, too many for one task to change."
                )
            if other.columns[column].required:
                waiting.append((other, referrer))
            else:
                editor.update(other, other.key_of(referrer), {column: None})


def _hand_over(editor: Editor, table: Table, row: Row, heir: Row) -> None:
    _replace_in_lists(editor, table, row, [table.key_of(heir)])
    for other, column, referrer in _referring(editor, table, row):
        value = {column: heir[other.references[column].column]}
        moved = referrer | value
        groups = [names for names in (other.key, *other.unique) if column in names]
        if any(editor.matching(other, {name: moved[name] for name in names}) for names in groups):
            continue  # the heir already has such a link, so this one goes with the row
        try:
            if column in other.key:
                editor.create(other, moved)
            else:
                editor.update(other, other.key_of(referrer), value)
        except BadValue as error:
            raise UserError(f"{other.label} {other.key_of(referrer)} cannot be handed over. {error}") from None


def _replace_in_lists(editor: Editor, table: Table, row: Row, heirs: list[str]) -> None:
    for other, column, listers in listers_of(editor.session, table, row):
        for lister in listers:
            keys = listed_keys(other.columns[column], lister[column])
            kept = [one for key in keys for one in (heirs if key == table.key_of(row) else [key])]
            editor.update(other, other.key_of(lister), {column: as_list(table, kept)})


def _referring(editor: Editor, table: Table, row: Row) -> list[tuple[Table, str, Row]]:
    return [
        (other, column, referrer)
        for other, column in editor.world.referrers[table.name]
        for referrer in editor.matching(other, {column: row[other.references[column].column]}, MAX_CHANGED_ROWS + 1)
    ]
