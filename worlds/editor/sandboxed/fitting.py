"""Fits a seed to another version of its world, and refuses a version that would lose or strand its values."""

from collections import Counter
from pathlib import Path

from goldsmith_runtime.engine.definition import Table, World
from goldsmith_runtime.engine.loading import made_world
from goldsmith_runtime.engine.sandbox import LENGTHY, SECONDS_FOR_A_FILE, sandboxed
from goldsmith_runtime.engine.seeds import PackedSeed, Rows, packed_from_json, unpack_seed
from goldsmith_runtime.english import counted, listed, quoted
from goldsmith_runtime.errors import UserError
from worlds.editor.choice_literals import Place
from worlds.editor.renaming import Renames

Tables = dict[str, Table]


@sandboxed(LENGTHY, seconds=SECONDS_FOR_A_FILE)
def fit_seeds(
    packed_world: bytes, seeds: dict[str, Path], renames: Renames, held_to: Tables | None
) -> dict[str, PackedSeed]:
    """Drop the tables and columns that the world lacks, fill new columns with their defaults, and rename choices."""
    world, fitted = made_world(packed_world), {}
    for name, file in seeds.items():
        rows = _fitted_rows(world, unpack_seed(file.read_bytes()), renames)
        try:
            fitted[name] = packed_from_json(world, rows)
        except UserError as error:
            raise UserError(
                f"The rows of the seed “{name}” would no longer fit: {str(error).rstrip('.')}."
                " If the column is new and required, give it a default."
            ) from None
        if held_to is not None:
            _require_choices(name, rows, held_to, world.tables)
    return fitted


def replaced_columns(before: Tables, after: Tables) -> dict[Place, str]:
    """Return each column that goes as another column or table comes, which may be a rename, with words for that."""
    found = {}
    for name, table in before.items():
        if name not in after:
            if added := after.keys() - before.keys():
                found[name, table.key[0]] = f"the table {name} and add {listed(sorted(added))}"
        elif added := after[name].columns.keys() - table.columns.keys():
            for column in sorted(table.columns.keys() - after[name].columns.keys()):
                found[name, column] = f"the column {name}.{column} and add {listed(sorted(added))}"
    return found


@sandboxed(LENGTHY, seconds=SECONDS_FOR_A_FILE)
def require_empty(seeds: dict[str, Path], replaced: dict[Place, str]) -> None:
    for name, file in seeds.items():
        rows = unpack_seed(file.read_bytes())
        for (table, column), words in replaced.items():
            if any(row.get(column) is not None for row in rows.get(table, ())):
                raise UserError(
                    f"This would remove {words}, and the seed “{name}” would lose what it has there. To rename it,"
                    " change its label and keep its name. To replace it, remove it in one save and add in the next."
                )


def _fitted_rows(world: World, seed: Rows, renames: Renames) -> Rows:
    rows = {
        name: [{c.name: row.get(c.name, c.default) for c in world.tables[name].columns.values()} for row in held]
        for name, held in seed.items()
        if name in world.tables
    }
    for (table, column), names in renames.items():
        for row, stored in zip(rows.get(table, ()), seed.get(table, ()), strict=True):
            if stored.get(column) in names:
                row[column] = names[stored[column]]
    return rows


def _require_choices(seed: str, rows: Rows, before: Tables, after: Tables) -> None:
    """Refuse values that were allowed and would not be. An imported seed may bring others, and those stay."""
    for table in (after[name] for name in rows if name in before):
        for name, column in table.columns.items():
            old = before[table.name].columns.get(name)
            if old is None or not column.choices or old.choices == column.choices:
                continue
            allowed = {None, "", *column.choices, *column.former_choices}
            held = Counter(row[name] for row in rows[table.name] if row[name] not in allowed)
            if lost := {value: count for value, count in held.items() if not old.choices or value in old.choices}:
                many = counted(sum(lost.values()), table.noun, table.plural_noun)
                raise UserError(
                    f"In the seed “{seed}”, {many} would be left with {column.label} {listed(map(quoted, lost), 'or')},"
                    " which would not be a choice. Keep it as one, or type another name over it, and the rows will"
                    " follow. In the files, declare that under renamed_choices."
                )
