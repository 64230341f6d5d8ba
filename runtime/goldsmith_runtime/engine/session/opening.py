"""Puts a task's changes on top of a start image, and lists what is wrong with the result."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from goldsmith_runtime.engine.definition import Row, Table, World
from goldsmith_runtime.engine.session.images import Image, borrow
from goldsmith_runtime.engine.session.journal import Journal
from goldsmith_runtime.engine.session.slicing import may_shrink, prune, widen
from goldsmith_runtime.engine.state import Changes, RowChange, SeedProblem, Start
from goldsmith_runtime.engine.tables import storage
from goldsmith_runtime.engine.tables.changes import apply_changes, rows_named
from goldsmith_runtime.engine.tables.integrity import MAX_PROBLEMS, dangling, dangling_in_lists, orphans
from goldsmith_runtime.engine.wording import shown


def prepare(image: Image, journal: Journal, start: Start) -> list[SeedProblem]:
    problems = [SeedProblem(fault) for fault in image.faults]
    applied: list[RowChange] = []
    if start.changes:
        with storage.unchecked(journal.db):
            failed, applied = _change(image, journal, start.changes)
        problems += failed
    problems += islice(_dangling(image, journal, applied), MAX_PROBLEMS)
    return list(dict.fromkeys([*problems, *_missing(image, journal, start)]))


def _change(image: Image, journal: Journal, changes: Changes) -> tuple[list[SeedProblem], list[RowChange]]:
    """Apply a task's changes, and return their problems and the rows that they changed.

    Changes should come before slicing, but the image is sliced already so that editing them stays quick. Bringing back
    the rows that they name, applying them and slicing again gives the same result.
    """
    db, world, tenants = journal.db, journal.world, image.source.tenants
    if tenants is not None:
        with borrow(replace(image.source, tenants=None)) as whole:
            widen(db, whole.guard.db, world, rows_named(whole.guard.db, world, changes))
    widened = len(journal.writes)
    problems = apply_changes(db, world, changes)
    applied = journal.changes(widened)
    if tenants is not None and (widened or any(may_shrink(world, tenants, change) for change in applied)):
        prune(db, world, tenants)
    return problems, applied


def _dangling(image: Image, journal: Journal, applied: list[RowChange]) -> Iterator[SeedProblem]:
    db, world = journal.db, journal.world
    rows = [
        (world.tables[name], row)
        for name, place in image.suspects
        for row in storage.holding(db, world.tables[name], "rowid", [place]).values()
    ]
    for change in applied:
        table = world.tables[change.table]
        for row in storage.with_key(db, table, change.key).values():
            rows.append((table, row))
            yield from dangling_in_lists(db, world, table, row, change.before)
        rows += [(referrer, row) for referrer, _, row in orphans(db, world, change)]
    for table, row in rows:
        yield from dangling(db, world, table, row)


def _missing(image: Image, journal: Journal, start: Start) -> Iterator[SeedProblem]:
    db, world = journal.db, journal.world
    if start.user is not None and not storage.with_key(db, world.tables[world.user_table], start.user):
        lack = f"The acting user {shown(start.user)} is not in the seed. Choose another under Request."
        yield SeedProblem(_left_out(image, world, start.user) or lack, world.user_table, start.user)
    for tenant in start.tenants or ():
        if world.tenant_table is None:
            yield SeedProblem(f"The task names tenants, but the world {world.name} has none.")
        elif not storage.with_key(db, table := world.tables[world.tenant_table], tenant):
            yield SeedProblem(f"The seed has no {table.noun} {shown(tenant)}.", table.name, tenant)


def _left_out(image: Image, world: World, user: str) -> str | None:
    """Return the message for an acting user who is in the seed, but in a tenant that the task does not keep."""
    if image.source.tenants is None or world.tenant_table is None:
        return None
    users, tenants = world.tables[world.user_table], world.tables[world.tenant_table]
    with borrow(replace(image.source, tenants=None)) as whole:
        for row in storage.with_key(whole.guard.db, users, user).values():
            key = str(row.get(world.tenant_column_of(users) or ""))
            for tenant in storage.with_key(whole.guard.db, tenants, key).values():
                if key not in image.source.tenants:
                    return (
                        f"The acting user, {_name(users, row)}, belongs to {_name(tenants, tenant)}, which the task "
                        f"does not keep. Choose another under Request, or keep that {tenants.noun}: "
                        "under Data, click Change beside the seed."
                    )
    return None


def _name(table: Table, row: Row) -> str:
    return " ".join(str(row[column]) for column in table.title if row[column]) or table.key_of(row)
