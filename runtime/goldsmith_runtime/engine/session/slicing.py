"""Narrows a seed to some tenants: their rows, and all that those refer to.

A table with no tenant column keeps each row unless it refers to one that goes.
"""

from collections import defaultdict
from collections.abc import Collection

import apsw

from goldsmith_runtime.engine.definition import Reference, World
from goldsmith_runtime.engine.sql import quoted
from goldsmith_runtime.engine.state import RowChange
from goldsmith_runtime.engine.tables import storage
from goldsmith_runtime.engine.tables.storage import Selection


def prune(db: apsw.Connection, world: World, tenants: Collection[str]) -> None:
    """Delete the rows that the tenants do not need. The cost follows other tenants' rows, so a second pass is cheap."""
    foreign: Selection = {}
    for table in world.tables.values():
        if column := world.tenant_column_of(table):
            present = _distinct(db, table.name, column)
            foreign[table.name] = storage.holding(db, table, column, [t for t in present if str(t) not in tenants])
    doomed = _with_dependants(db, world, foreign)
    needed = _referred_from_outside(db, world, doomed)
    while any(needed.values()):
        saved = {name: {place: doomed[name].pop(place) for place in places} for name, places in needed.items()}
        needed = {
            name: {place for place in rows if place in doomed.get(name, ())}
            for name, rows in _referents(db, world, saved).items()
        }
        needed = {name: places for name, places in needed.items() if places}
    for name, rows in _with_dependants(db, world, {name: doomed[name] for name in foreign}).items():
        storage.delete(db, world.tables[name], rows)


def may_shrink(world: World, tenants: Collection[str], change: RowChange) -> bool:
    """Say whether this change may leave a slice with a row that its tenants do not need."""
    table = world.tables[change.table]
    tenant = world.tenant_column_of(table)
    if change.after is None:
        return True
    if change.before is None:
        return tenant is not None and str(change.after[tenant]) not in tenants
    return any(change.before[column] != change.after[column] for column in (*table.references, tenant) if column)


def widen(db: apsw.Connection, whole: apsw.Connection, world: World, wanted: Selection) -> None:
    """Bring rows of the whole seed back into a slice, with what they refer to and what depends on them."""
    while any(wanted.values()):
        added: Selection = {}
        for name, rows in wanted.items():
            present = storage.holding(db, world.tables[name], "rowid", rows)
            if missing := {place: row for place, row in rows.items() if place not in present}:
                storage.insert(db, world.tables[name], ((place, row.values()) for place, row in missing.items()))
                added[name] = missing
        wanted = _referents(whole, world, added)
        for name, rows in _dependants(whole, world, added).items():
            wanted[name].update(rows)


def _distinct(db: apsw.Connection, table: str, column: str) -> list[object]:
    """List a column's values by hopping along its index, where DISTINCT would read every row."""
    after = f"SELECT min({quoted(column)}) FROM {quoted(table)} WHERE {quoted(column)} > ?"
    values: list[object] = []
    value = float("-inf")
    while (value := db.execute(after, [value]).get) is not None:
        values.append(value)
    return values


def _referents(db: apsw.Connection, world: World, rows: Selection) -> Selection:
    values: dict[Reference, set[object]] = defaultdict(set)
    for name, placed in rows.items():
        for column, reference in world.tables[name].references.items():
            values[reference].update(row[column] for row in placed.values() if row[column] is not None)
    found: Selection = defaultdict(dict)
    for reference, held in values.items():
        found[reference.table].update(storage.holding(db, world.tables[reference.table], reference.column, held))
    return found


def _dependants(db: apsw.Connection, world: World, rows: Selection) -> Selection:
    """Find the rows without a tenant column that refer to these."""
    found: Selection = defaultdict(dict)
    for name, placed in rows.items():
        for table, column in world.referrers[name]:
            if not world.tenant_column_of(table):
                values = [row[table.references[column].column] for row in placed.values()]
                found[table.name].update(storage.holding(db, table, column, values))
    return found


def _with_dependants(db: apsw.Connection, world: World, rows: Selection) -> Selection:
    found: Selection = defaultdict(dict)
    while rows:
        for name, placed in rows.items():
            found[name].update(placed)
        rows = {
            name: new
            for name, placed in _dependants(db, world, rows).items()
            if (new := {place: row for place, row in placed.items() if place not in found[name]})
        }
    return found


def _referred_from_outside(db: apsw.Connection, world: World, rows: Selection) -> dict[str, set[int]]:
    """Find the places of the selected rows that some row outside the selection refers to."""
    found: dict[str, set[int]] = {}
    for name, placed in rows.items():
        left = dict(placed)
        for table, column in world.referrers[name]:
            if not left:
                break
            target = table.references[column].column
            places = {row[target]: place for place, row in left.items()}
            referred = db.execute(
                f"SELECT wanted.value FROM json_each(?) AS wanted WHERE EXISTS (SELECT 1 FROM {quoted(table.name)} AS t"
                f" WHERE t.{quoted(column)} = wanted.value AND t.rowid NOT IN (SELECT value FROM json_each(?)))",
                [storage.as_list(places), storage.as_list(rows.get(table.name, ()))],
            )
            for (value,) in referred:
                del left[places[value]]
        found[name] = placed.keys() - left.keys()
    return found
