"""Completes each declared argument from its table: type, choices, reference and description."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from goldsmith_runtime.engine.definition import Action, Argument, Column, Reference, Table, ValueType, WorldError
from goldsmith_runtime.engine.tools.declaration import ArgumentDeclaration, Match
from goldsmith_runtime.engine.wording import no_such

Role = Literal["find", "set", "inputs"]

_BOUNDS = {"after": "after", "from": "at or after", "before": "before", "until": "at or before"}


@dataclass(frozen=True, slots=True)
class Target:
    """What a tool does to which table, among the world's tables."""

    action: Action
    table: Table
    tables: Mapping[str, Table]


@dataclass(frozen=True, slots=True)
class Parameter:
    """An argument as its tool uses it."""

    argument: Argument
    declared: ArgumentDeclaration
    role: Role
    column: Column | None
    must_exist: Reference | None
    item: Argument | None = None  # of a list that is written as text
    fields: tuple["Parameter", ...] = ()

    @property
    def whole(self) -> bool:
        """Whether it is stored in one column as JSON."""
        return self.role == "set" and self.column is not None and self.column.json

    @property
    def name(self) -> str:
        return self.declared.name

    @property
    def several(self) -> bool:
        return self.declared.many or self.declared.separator is not None

    @property
    def single(self) -> Argument:
        """The argument, or each of its items if it is a list."""
        return self.item or self.argument.item or self.argument

    @property
    def match(self) -> Match:
        return self.declared.match or "equals"


def column_named(table: Table, name: str) -> Column:
    if name not in table.columns:
        raise WorldError(f"in {table.name} {no_such('column', name, table.columns)}")
    return table.columns[name]


def resolve(declared: ArgumentDeclaration, role: Role, target: Target) -> Parameter:
    try:
        if role != "find" and (declared.match or declared.where):
            raise WorldError("`match` and `where` belong to arguments under `find`")
        if role != "inputs" and (declared.pairs or declared.clears):
            raise WorldError("`pairs` and `clears` belong to arguments under `inputs`")
        is_object = declared.fields is not None or declared.pairs
        parameter = _object(declared, role, target) if is_object else _plain(declared, role, target)
    except WorldError as error:
        raise WorldError(f"{declared.name}: {error}") from error
    item = parameter.argument
    if declared.separator and (item.type != "text" or role == "set"):  # a form types it as one text
        return replace(parameter, argument=replace(item, type="text", choices=(), references=None), item=item)
    if not declared.many:
        return parameter
    listed = replace(item, type="list", choices=(), references=None, prose=False, fields=(), item=item)
    return replace(parameter, argument=listed)


def leaves(parameters: Iterable[Parameter]) -> Iterator[Parameter]:
    """Yield the parameters, with each object replaced by its fields."""
    for parameter in parameters:
        yield from leaves(parameter.fields) if parameter.fields and not parameter.whole else (parameter,)


def _object(declared: ArgumentDeclaration, role: Role, target: Target) -> Parameter:
    if role == "find" or not (declared.fields or declared.pairs):
        raise WorldError("an object goes under `set` or `inputs`, and has at least one field")
    column = target.table.columns.get(declared.column or declared.name)
    column = column if column and column.json and role == "set" else None
    fields = tuple(resolve(field, "inputs" if column else role, target) for field in declared.fields or ())
    argument = Argument(
        name=declared.name,
        label=_label(declared.name),
        type="object",
        description=declared.about or f"{_label(declared.name)}.",
        required=declared.required,
        column=column.name if column else None,
        fields=tuple(field.argument for field in fields),
    )
    return Parameter(argument, declared, role, column, None, fields=fields)


def _plain(declared: ArgumentDeclaration, role: Role, target: Target) -> Parameter:
    column = _column(declared, role, target.table)
    kind = declared.type or (column.type if column and not declared.named else "text")
    _check_options(declared, role, column, kind)
    if declared.named:
        return _named(declared, role, column, target)
    reference = _reference(declared, role, column, target)
    if declared.exists and not reference:
        raise WorldError("`exists` needs `references`")
    exact = column is not None and declared.match in (None, "equals")
    choices = declared.choices if declared.choices is not None else column.choices if column and exact else ()
    argument = Argument(
        name=declared.name,
        label=_field_label(declared, column, target.table),
        type=kind,
        description=declared.about or _describe(declared, role, column, reference, target),
        hint=declared.about or "",
        required=declared.required,
        choices=tuple(choices),
        references=reference,
        column=column.name if column else None,
        prose=column is not None and column.compare == "prose",
    )
    checked = role != "find" if declared.exists is None else declared.exists
    return Parameter(argument, declared, role, column, reference if checked else None)


def _check_options(declared: ArgumentDeclaration, role: Role, column: Column | None, kind: ValueType) -> None:
    if kind != "text" and (declared.format or declared.tidy or declared.match in ("contains", "ignoring_case")):
        raise WorldError("`format`, `tidy`, `contains` and `ignoring_case` are for text")
    if kind not in ("integer", "number") and declared.min is not None:
        raise WorldError("`min` is for numbers")
    if kind not in ("integer", "number", "text") and declared.max is not None:
        raise WorldError("`max` is for numbers, and for the length of text")
    if (declared.many or declared.separator) and declared.match not in (None, "equals"):
        raise WorldError("a list matches any of its values exactly, so it takes no `match`")
    if declared.separator and role == "set" and not (column and column.json):
        raise WorldError("under `set`, `separator` needs a column that holds JSON")


def _named(declared: ArgumentDeclaration, role: Role, column: Column | None, target: Target) -> Parameter:
    """Resolve an argument that gives a row by its title: a row that the column refers to, or else the tool's own."""
    reference = column.references if column else None
    if not (reference or (column is None and role == "find")) or declared.many or declared.separator or declared.type:
        raise WorldError("`named` is for one value of a column that refers to another table")
    other = target.tables[reference.table] if reference else target.table
    label = column.label if column else other.label
    plain = len(other.title) == 1 and other.title[0] not in other.references
    part = "part of the name, in any case," if declared.match == "contains" else "the full name"
    exact = declared.match != "contains"
    argument = Argument(
        name=declared.name,
        label=label,
        type="text",
        description=declared.about or f"{label}: {part} of an existing {other.noun}.",
        required=declared.required,
        references=Reference(other.name, other.title[0]) if plain and exact else None,
        title_of=other.name if exact and not plain else None,
        column=column.name if column else None,
    )
    return Parameter(argument, declared, role, column, None if role == "find" else reference)


def _field_label(declared: ArgumentDeclaration, column: Column | None, table: Table) -> str:
    """Return an argument's label. A form picks rows by name, so a field that takes one id is called after the row."""
    if column and not declared.many and not declared.separator:
        if column.references:
            return column.label
        if table.key == (column.name,):
            return table.label
    return column.label if column and column.name == declared.name else _label(declared.name)


def _column(declared: ArgumentDeclaration, role: Role, table: Table) -> Column | None:
    name = declared.column or declared.name
    if not declared.column and name not in table.columns:
        if declared.match in _BOUNDS:  # a bound on no named column is on when the row was made
            name = next((column.name for column in table.columns.values() if column.stamp == "created"), name)
        elif role == "inputs" or declared.where or (declared.named and role == "find"):
            return None
    column = column_named(table, name)
    if column.secret and role == "find":
        raise WorldError(f"{column.name} is secret, so no tool may search by it")
    return column


def _reference(declared: ArgumentDeclaration, role: Role, column: Column | None, target: Target) -> Reference | None:
    table = target.table
    if isinstance(declared.references, str):
        other, _, name = declared.references.partition(".")
        if other not in target.tables or name not in target.tables[other].columns:
            raise WorldError(f"`references` takes table.column, and there is no {declared.references}")
        return Reference(other, name)
    if declared.references is False or column is None:
        return None
    if column.references and not column.choices:
        return column.references
    names_a_row = (column.name,) == table.key or column.pattern is not None
    return Reference(table.name, column.name) if role == "find" and names_a_row else None


def _describe(
    declared: ArgumentDeclaration,
    role: Role,
    column: Column | None,
    reference: Reference | None,
    target: Target,
) -> str:
    subject = column.label if column else _label(declared.name)
    if declared.match in _BOUNDS:
        subject = "Created" if column and column.stamp == "created" else subject
        return f"{subject} {_BOUNDS[declared.match]} this."
    if declared.match == "contains":
        return f"{subject} contains this text, in any case."
    if declared.match == "ignoring_case":
        return f"{subject}, in any case."
    if reference:
        return f"{subject}: the {reference.column} of an existing {target.tables[reference.table].noun}."
    if role == "find":
        return f"{subject}, matched exactly."
    if column and column.default is not None and (target.action, role) == ("create", "set") and not declared.required:
        return f"{subject}. By default {json.dumps(column.default)}."
    return f"{subject}."


def _label(name: str) -> str:
    return re.sub(r"_|(?<=[a-z])(?=[A-Z][a-z])", " ", name).strip().capitalize()
