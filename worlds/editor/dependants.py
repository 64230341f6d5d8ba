"""Keeps a world's guards meaning what they meant when a column that they look at changes."""

import re

from goldsmith_runtime.engine.definition import Column, World
from goldsmith_runtime.engine.world_files import Files
from goldsmith_runtime.errors import UserError
from worlds.editor import guards
from worlds.editor.editing import put_tool, tool_body

_USER_CELL = re.compile(r"\$user\.(\w+)")


def require_user_columns(files: Files, before: World, after: World) -> None:
    """Refuse to take a column from the users while a tool reads it. The tool would load, and find it always empty."""
    old, new = before.tables[before.user_table], after.tables[after.user_table]
    if lost := old.columns.keys() - new.columns.keys():
        for name in after.tools:
            for column in sorted(lost & set(_USER_CELL.findall(repr(tool_body(files, name)[1])))):
                raise UserError(
                    f"The tool {name} looks at the acting user’s {old.columns[column].label}, which {new.plural} would"
                    " not have. Change that first."
                )


def follow_in_guards(files: Files, before: World, after: World) -> None:
    """Write each guard again whose column holds another kind of value, or refuse if its sentence no longer fits."""
    if before.schema == after.schema:
        return
    for name in sorted(before.tools.keys() & after.tools.keys()):
        old, new = guards.subjects_of(before, before.tools[name]), guards.subjects_of(after, after.tools[name])
        changed = {sql for sql, (_, column) in old.items() if sql not in new or _kind(column) != _kind(new[sql][1])}
        body = tool_body(files, name)[1] if changed else {}
        followed = []
        for guard in body.get("guards", []):
            sentence = guards.read_sentence(before, before.tools[name], guard["refuse"].strip())
            if sentence and sentence.subject in changed:
                guard = guard | {"refuse": _rewritten(after, name, sentence, *old[sentence.subject])}
            followed.append(guard)
        if followed != body.get("guards", []):
            put_tool(files, name, body | {"guards": followed}, after.tools[name].table)


def _kind(column: Column) -> tuple[object, ...]:
    return column.type, column.date_only, column.references, bool(column.choices)


def _rewritten(world: World, tool: str, sentence: guards.Sentence, label: str, was: Column) -> str:
    stopped = f"A guard of the tool {tool} looks at {label}, and would no longer mean the same. Change it first."
    _, now = guards.subjects_of(world, world.tools[tool]).get(sentence.subject, ("", None))
    if now is None or (sentence.value and now.references not in (None, was.references)):
        raise UserError(stopped)
    is_ordered = sentence.operator in ("<", ">")
    if now.type == "text" and was.type != "text" and (is_ordered or was.type in ("instant", "boolean")):
        raise UserError(stopped)
    try:
        return guards.as_sql(world, world.tools[tool], sentence)
    except UserError as error:
        raise UserError(f"{stopped} {error}") from None
