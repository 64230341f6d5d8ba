"""Opens a session on rows that a test brings, and reads the cases of each bundled world.

A world's folder beside this file holds:
  rows.yaml      a few rows. The tests act as the first user
  effects.yaml   one good `call` of each tool, and what comes of it:
                   finds: the keys of the rows answered, in order    answers: the whole answer
                   writes: cells of each row created or changed      deletes: the keys of the rows removed
                   holds: a part of the answer, for one that is not made of rows
                   alongside: for an argument that works only with others, those others
                 A row of another table than the tool's is spelt "table key".
  refusals.yaml  for each tool: how a call differs from its good one, and words of the refusal
  values.yaml    if needed: values for the arguments that must have a form, by name
"""

from functools import cache
from pathlib import Path

import yaml

from goldsmith_runtime.engine.loading import bundled_world, load_world
from goldsmith_runtime.engine.seeds import pack_seed
from goldsmith_runtime.engine.session import open_session
from goldsmith_runtime.engine.state import Start
from goldsmith_runtime.engine.titles import title_of
from goldsmith_runtime.engine.world_files import bundled_folder, pack_world
from goldsmith_runtime.engine.world_files.yaml_text import read_yaml
from tests.runtime.engine.library import stored

WORLDS = sorted(path.parent.name for path in Path(__file__).parent.glob("*/effects.yaml"))
FRESH = {
    "boolean": [True, False],
    "integer": [1, 7, 15],
    "number": [7.5, 900],
    "instant": ["2020-01-01", "2030-01-01"],
    "object": [{"colour": "red"}, {"colour": "blue"}],
    "text": ["Novel", "Unheard of", "1", "2"],
}
FORMATTED = {"email": ["new@birch.example", "newer@birch.example"], "phone": ["+1-202-555-0198", "+1-202-555-0199"]}


@cache
def read_cases(world, name):
    return yaml.load((Path(__file__).parent / world / f"{name}.yaml").read_text(encoding="utf-8"), yaml.CSafeLoader)


def good_call(world, tool):
    return read_cases(world, "effects")[tool]["call"]


def every_tool():
    return [(world, tool) for world in WORLDS for tool in read_cases(world, "effects")]


def declarations(world):
    files = (bundled_folder(world) / "tools").glob("*.yaml")
    return {name: body for path in files for name, body in read_yaml(path.read_text(encoding="utf-8")).items()}


def open_cases(name, scratch, user=None):
    world, rows = bundled_world(name), read_cases(name, "rows")
    user = user or world.tables[world.user_table].key_of(rows[world.user_table][0])
    return open_rows(bundled_folder(name), rows, scratch, user)


def open_rows(world_folder, rows, scratch, user, clock="2026-03-02T09:00:00"):
    world_file = stored(scratch, pack_world(world_folder))
    seed_file = stored(scratch, pack_seed(load_world(world_file), rows))
    return open_session(Start(world_file, seed_file, user, clock))


def well_formed_values(session, tool, argument):
    """Values of the right kind: some that rows hold, and some that none does."""
    if argument.item:
        return [[value] for value in well_formed_values(session, tool, argument.item)]
    if argument.fields:
        each = {field: well_formed_values(session, tool, field) for field in argument.fields}
        least = {field.name: values[0] for field, values in each.items() if field.required}
        return [least | {field.name: value} for field, values in each.items() for value in values]
    if argument.choices:
        return list(argument.choices)
    if formed := _formed_values(session.world.name).get(argument.name):
        return formed
    if argument.title_of:
        return [title_of(session, argument.title_of, row) for row in session.rows(argument.title_of)]
    fresh = FORMATTED.get(argument.name.split("_")[-1], FRESH[argument.type])
    if target := argument.references:
        return [row[target.column] for row in session.rows(target.table)] + fresh[-1:]
    return fresh + [row[argument.column] for row in session.rows(tool.table) if row.get(argument.column) is not None]


def rows_in(answer, key):
    """The rows of an answer, which may be a row, a list of rows, or a list beside its count."""
    if isinstance(answer, list):
        return answer
    if key in answer:
        return [answer]
    (rows,) = (value for value in answer.values() if isinstance(value, list))
    assert {value for value in answer.values() if isinstance(value, int)} == {len(rows)}
    return rows


def keys_in(answer, key):
    return [row[key] for row in rows_in(answer, key)]


def part_of(answer, wanted):
    """The answer without the entries that `wanted` does not have."""
    if isinstance(answer, dict) and isinstance(wanted, dict):
        return {name: part_of(answer[name], wanted[name]) for name in wanted if name in answer}
    if isinstance(answer, list) and isinstance(wanted, list) and len(answer) == len(wanted):
        return list(map(part_of, answer, wanted))
    return answer


@cache
def _formed_values(world):
    return read_cases(world, "values") if (Path(__file__).parent / world / "values.yaml").exists() else {}
