"""Whatever is called in whatever order: a refused call changes nothing, and no call breaks a reference."""

import json
import random

import pytest

from tests.runtime.bundled_worlds.harness import WORLDS, good_call, well_formed_values

RUNS, CALLS = 25, 40


def random_value(session, tool, argument, chance):
    if argument.item and argument.item.fields:
        return [random_value(session, tool, argument.item, chance)]
    if argument.fields:
        return {field.name: random_value(session, tool, field, chance) for field in argument.fields}
    if argument.type == "object":
        return {}
    return chance.choice([*well_formed_values(session, tool, argument), "", None])


def random_call(session, chance):
    """Mostly writes, each a good call with a few arguments changed, so that many get as far as the guards."""
    tools = list(session.world.tools.values())
    (tool,) = chance.choices(tools, [5 if tool.writes else 1 for tool in tools])
    changed = chance.sample(list(tool.arguments.values()), min(chance.randrange(4), len(tool.arguments)))
    values = {argument.name: random_value(session, tool, argument, chance) for argument in changed}
    return tool.name, good_call(session.world.name, tool.name) | values


def contents(session):
    """Read from the tables, so that it does not rest on the session's own record of changes."""
    return [session.db.execute(f'SELECT * FROM "{name}" ORDER BY rowid').fetchall() for name in session.world.tables]


@pytest.mark.parametrize("world", WORLDS)
def test_a_refused_call_changes_nothing_and_no_call_breaks_a_reference(session, world):
    chance, refused, written = random.Random(world), 0, 0
    for _ in range(RUNS):
        with session.branch():
            before = contents(session)
            for _ in range(CALLS):
                name, arguments = call = random_call(session, chance)
                answer, after = session.call(name, arguments), contents(session)

                assert after == before or (answer.ok and session.world.tools[name].writes), call
                assert not session.db.execute("SELECT * FROM pragma_foreign_key_check").fetchall(), call
                assert "The tool failed" not in (answer.error or ""), call
                json.dumps(answer.result, allow_nan=False)
                refused, written, before = refused + (not answer.ok), written + (after != before), after
            if session.world.sealed:
                tenant = session.world.tenant_column
                rows = [row for change in session.changes() for row in (change.before, change.after) if row]
                assert {row[tenant] for row in rows if tenant in row} <= {session.user[tenant]}

    assert min(refused, written) > RUNS * CALLS / 10
