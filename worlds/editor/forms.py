"""The table and tool forms: what they show, and what a filled one says."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from django.http import QueryDict

from goldsmith_runtime.engine.definition import Column, Reference, Table, Tool, World
from goldsmith_runtime.errors import UserError
from worlds.editor import guards
from worlds.editor.editing import Body, TablePlan, arguments_of, set_arguments
from worlds.editor.names import name_for
from worlds.editor.schema_text import KINDS, ColumnPlan
from worlds.inputs.fields import as_text, typed_text

KeyFinder = Callable[[Reference, str], str]  # gives the key of the row that a typed name means

NEW_COLUMNS = 2
FINDS = {"": "No", "optional": "May give it", "contains": "May give part of it", "required": "Must give it"}
SETS = {"": "No", "optional": "May give it", "required": "Must give it"}


@dataclass(frozen=True)
class ColumnRow:
    field: str
    plan: ColumnPlan
    is_key: bool = False

    @property
    def default(self) -> str:
        default = self.plan.default
        return ("yes" if default else "no") if isinstance(default, bool) else as_text(default)


@dataclass(frozen=True)
class GuardRow:
    sentence: guards.Sentence | None
    sql: str = ""
    say: str = ""


def column_rows(table: Table) -> list[ColumnRow]:
    rows = [ColumnRow(f"column.{name}", ColumnPlan.of(c), name in table.key) for name, c in table.columns.items()]
    return rows + [ColumnRow(f"new.{number}", ColumnPlan("", "")) for number in range(NEW_COLUMNS)]


def read_table(world: World, table: Table, data: QueryDict) -> TablePlan:
    columns: list[ColumnPlan] = []
    for row in column_rows(table):
        label = typed_text(data, f"{row.field}.label") or row.plan.label
        if row.is_key or (label and f"{row.field}.kind" not in data and row.plan.name):
            columns.append(replace(row.plan, label=label))
        elif label and f"{row.field}.remove" not in data:
            taken = {name.lower() for name in (*table.columns, *(column.name for column in columns))}
            plan = replace(row.plan, label=label, name=row.plan.name or name_for(label, "column", taken))
            columns.append(_read_column(world, table, row, plan, data))
        elif not label and any(typed_text(data, f"{row.field}.{part}") for part in ("choices", "default")):
            raise UserError("Give the new column a name.")
    label, plural = (typed_text(data, name) for name in ("label", "plural"))
    return TablePlan(label, plural, data.getlist("title"), columns, irreversible="irreversible" in data)


def _read_column(world: World, table: Table, row: ColumnRow, plan: ColumnPlan, data: QueryDict) -> ColumnPlan:
    kind, default = (typed_text(data, f"{row.field}.{part}") for part in ("kind", "default"))
    plan = _read_choices(row.field, replace(plan, required=f"{row.field}.required" in data), data)
    is_referred_to = any(t.references[c].column == plan.name for t, c in world.referrers[table.name])
    if plan.renamed and (plan.references or is_referred_to):
        raise UserError(f"The choices of {plan.label} link the rows of two tables, so they cannot be renamed.")
    default = dict(plan.renamed).get(default, default)
    target = world.tables.get(kind.removeprefix("table:")) if kind.startswith("table:") else None
    if kind in KINDS:
        plan = replace(plan, kind=kind, references=None)
    elif target is None:
        raise UserError(f"Choose what {plan.label} holds.")
    elif not plan.references or plan.references.table != target.name:
        key = target.columns[target.key[0]]
        plan = replace(plan, kind=ColumnPlan.of(key).kind, references=Reference(target.name, key.name))
    if plan.choices and KINDS[plan.kind][2] != "text":
        raise UserError(f"{plan.label} has choices, so it must hold text.")
    if (default, plan.kind, plan.choices) == (row.default, row.plan.kind, row.plan.choices):
        return plan
    column = Column(plan.name, plan.label, KINDS[plan.kind][2], "exact", choices=plan.choices, date_only=kind == "date")
    return replace(plan, default=guards.typed_value(column, default, plan.label) if default else None)


def _read_choices(field: str, plan: ColumnPlan, data: QueryDict) -> ColumnPlan:
    """Read a column's choices. Each has its own box, so typing over one renames it, and emptying one removes it."""
    typed = {}
    for number, choice in enumerate(plan.choices):
        text = typed_text(data, name) if (name := f"{field}.choice.{number}") in data else choice
        # A box drops line breaks and outer spaces, which is no rename.
        typed[str(number)] = choice, choice if text == re.sub("[\r\n]", "", choice).strip() else text
    renamed = {old: new for old, new in typed.values() if new and new != old}
    added = [line.strip() for line in typed_text(data, f"{field}.choices").splitlines()]
    for name in renamed.keys() & {*renamed.values(), *added}:
        raise UserError(
            f"In {plan.label}, “{name}” would be renamed and another choice would take its name. To change the order,"
            " use the arrows. To rename both, save one and then the other."
        )
    ordered = [typed[number][1] for number in (*data.getlist(f"{field}.order"), *typed) if number in typed]
    if len(added) == 1 and "," in added[0] and not plan.choices:  # This may be one choice or a list of them.
        raise UserError(f"“{added[0]}” would be the only choice of {plan.label}. Put each choice on a line of its own.")
    choices = tuple(filter(None, dict.fromkeys([*ordered, *added])))
    ticked = {typed[number][1] for number in data.getlist(f"{field}.irreversible") if number in typed}
    irreversible = tuple(choice for choice in choices if choice in ticked)
    return replace(plan, choices=choices, renamed=tuple(renamed.items()), irreversible=irreversible)


def roles_of(tool: Tool, body: Body) -> dict[str, dict[str, str]]:
    """Return the ways in which this kind of tool can take a column, under `find` and under `set`."""
    if "sql" in body or "function" in body:
        return {}
    finds = {} if tool.action == "create" else {"find": FINDS}
    return finds | ({"set": SETS} if tool.action in ("create", "update") else {})


def way_of(body: Body, role: str, column: str) -> str:
    required, options = arguments_of(body, role).get(column, (None, {}))
    if required is None:
        return ""
    return "required" if required else "contains" if options.get("match") == "contains" else "optional"


def guard_rows(world: World, tool: Tool, body: Body) -> list[GuardRow]:
    """Return a row for each of the tool's guards, and an empty row for a new one."""
    said = [(guard["refuse"].strip(), guard["say"].strip()) for guard in body.get("guards", [])]
    rows = [GuardRow(guards.read_sentence(world, tool, sql), sql, say) for sql, say in said]
    return [*rows, GuardRow(guards.Sentence())]


def read_tool(world: World, tool: Tool, body: Body, data: QueryDict, key_for: KeyFinder | None = None) -> Body:
    """Return the declaration with the form's changes. What the form does not show stays as it is."""
    body = body | {"about": typed_text(data, "about")}
    if not body["about"]:
        raise UserError("Say what the tool does. The agent chooses among tools by that.")
    for role, ways in roles_of(tool, body).items():
        arguments = arguments_of(body, role)
        for name in world.tables[tool.table].columns:
            way = data.get(f"{role}.{name}")
            if way in ways and way != way_of(body, role, name):
                options = {key: value for key, value in arguments.get(name, (0, {}))[1].items() if key != "match"}
                arguments[name] = way == "required", options | ({"match": way} if way == "contains" else {})
                if not way:
                    del arguments[name]
        set_arguments(body, role, arguments)
    rows = enumerate(guard_rows(world, tool, body))
    found = [guard for n, row in rows if (guard := _read_guard(world, tool, row, f"guard.{n}", data, key_for))]
    body.pop("guards", None)
    return body | ({"guards": found} if found else {})


def _read_guard(
    world: World, tool: Tool, row: GuardRow, field: str, data: QueryDict, key_for: KeyFinder | None
) -> dict[str, str] | None:
    subject, operator, value, sql, say = (
        typed_text(data, f"{field}.{part}") for part in ("subject", "operator", "value", "sql", "say")
    )
    if f"{field}.remove" in data or not (subject or value or sql or say):
        return None
    sentence = guards.Sentence(subject, operator, value)
    if key_for and sentence != row.sentence and (target := guards.row_named_by(world, tool, sentence)):
        sentence = replace(sentence, value=key_for(target, value))
    refuse = sql or guards.as_sql(world, tool, sentence)
    if not say:
        raise UserError("Say what the agent is told when the guard refuses a call.")
    return {"refuse": refuse, "say": say}
