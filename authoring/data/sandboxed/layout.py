"""Which of a table's columns a person wants to see, and in what order."""

from collections.abc import Collection, Sequence

from goldsmith_runtime.engine.definition import Column, Row, Table, World

STATUS_NAMES = ("status", "state", "stage")
COPY = "_display"  # some schemas repeat the name of the row that `owner` refers to in `owner_display`


def id_column(table: Table) -> Column | None:
    """Return the column that holds a row's own id. A table that only links other rows has none."""
    column = table.columns[table.key[0]]
    return column if len(table.key) == 1 and not column.references else None


def is_tenant(world: World, column: Column) -> bool:
    return column.name == world.tenant_column and column.references is not None


def by_use(world: World, table: Table, sample: Sequence[Row]) -> list[Column]:
    """Order the columns for reading: a row's name, its status, then those most often filled. No id and no secrets."""

    def rank(column: Column) -> tuple[int, float]:
        if column.name in table.title:
            return 0, table.title.index(column.name)
        if column.name in STATUS_NAMES and column.choices:
            return 1, 0
        empty = sum(row[column.name] in (None, "") for row in sample) / max(len(sample), 1)
        if is_bookkeeping(table, column) or empty == 1:
            return 6, 0
        if is_tenant(world, column):
            return 5, 0
        if column.compare == "prose":
            return 4, empty > 0.5
        return (2, 0) if column.required else (3, empty > 0.5)

    return sorted(
        (column for column in table.columns.values() if not column.secret and column is not id_column(table)), key=rank
    )


def worth_showing(table: Table, columns: list[Column], rows: Sequence[Row], wanted: Collection[str]) -> list[Column]:
    """Leave out bookkeeping and the columns that all of `rows` leave empty, unless they are `wanted`."""

    def is_useful(column: Column) -> bool:
        is_filled = not rows or any(row[column.name] not in (None, "") for row in rows)
        return is_filled and not is_bookkeeping(table, column)

    return [column for column in columns if column.name in wanted or is_useful(column)]


def is_bookkeeping(table: Table, column: Column) -> bool:
    is_copy = column.name.endswith(COPY) and column.name.removesuffix(COPY) in table.references
    return bool(column.stamp) or column.compare == "ignored" or is_copy
