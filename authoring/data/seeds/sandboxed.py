"""Reads a seed's tenants, and packs a task's data as a seed. It runs in the sandbox, so it does not import Django."""

from dataclasses import replace

from authoring.data.sandboxed.reading import open_seed, open_whole
from goldsmith_runtime.engine.sandbox import LENGTHY, SECONDS_FOR_A_FILE, sandboxed
from goldsmith_runtime.engine.seeds import pack_seed
from goldsmith_runtime.engine.state import Start
from goldsmith_runtime.engine.titles import title_of
from goldsmith_runtime.errors import UserError

MAX_TENANTS_LISTED = 500


@sandboxed()
def tenants_of(start: Start) -> dict[str, str]:
    """Return the tenants' names by their keys."""
    with open_whole(start) as session:
        table = session.world.tables.get(session.world.tenant_table or "")
        if table is None:
            return {}
        return {
            table.key_of(row): title_of(session, table, row)
            for row in session.rows(table.name, limit=MAX_TENANTS_LISTED)
        }


@sandboxed(LENGTHY, seconds=SECONDS_FOR_A_FILE)
def packed_with_changes(start: Start) -> bytes:
    """Pack the whole seed with the task's changes, but refuse changes that would hand a fault on to other tasks."""
    start = replace(start, user=None)
    with open_seed(start) as seed:
        known = set(seed.problems)
    with open_whole(start) as session:
        for problem in session.problems:
            if problem not in known:
                raise UserError(f"Mend the task’s changes before you share them. {problem.message}")
        return pack_seed(session.world, {name: session.rows(name) for name in session.world.tables})
