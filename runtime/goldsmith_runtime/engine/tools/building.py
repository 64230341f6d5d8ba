"""Compiles one declaration into a tool: checks first, then the action, then the answer."""

from collections.abc import Callable, Mapping, Sequence

import apsw

from goldsmith_runtime.engine.definition import CallContext, Json, Refusal, Row, Table, Tool, World, WorldError
from goldsmith_runtime.engine.tools.answers import answer_shape
from goldsmith_runtime.engine.tools.declaration import ToolDeclaration
from goldsmith_runtime.engine.tools.finding import Finder
from goldsmith_runtime.engine.tools.functions import shipped_function
from goldsmith_runtime.engine.tools.json_schema import object_schema
from goldsmith_runtime.engine.tools.parameters import Parameter, Role, Target, leaves, resolve
from goldsmith_runtime.engine.tools.reading import object_reader
from goldsmith_runtime.engine.tools.rows import answerable, check_references, presenter
from goldsmith_runtime.engine.tools.snippets import Rehearsal, Scope, Snippets
from goldsmith_runtime.engine.tools.writing import ROWS_IN_REACH, Writer
from goldsmith_runtime.engine.wording import no_such

Act = Callable[[Scope], list[Row]]
Guard = Callable[[Scope], None]

_ROLES: tuple[Role, ...] = ("find", "set", "inputs")
_KEYS_OF_ALL = {"action", "table", "about", "permission", "inputs", "needs", "guards", "omit", "names", "answer"}
_KEYS_WITH_SQL = {"sql", "must_find"}
_KEYS_WITH_FUNCTION = {"action", "table", "about", "permission", "inputs", "needs", "guards", "function"}
_KEYS = {
    "get": {"find", "only", "order", "otherwise"},
    "list": {"find", "only", "order", "also", "limit", "offset", "must_find"},
    "count": {"find", "only", "by", "measure"},
    "create": {"set", "values", "unique", "then"},
    "update": {"find", "only", "order", "every", "set", "values", "unique", "repeatable", "then"},
    "delete": {"find", "only", "decides", "then"},
}


def build_tool(name: str, declared: ToolDeclaration, world: World, rehearsal: Rehearsal) -> Tool:
    if declared.table not in world.tables:
        raise WorldError(no_such("table", declared.table, world.tables))
    target = Target(declared.action, world.tables[declared.table], world.tables)
    parameters = [resolve(argument, role, target) for role in _ROLES for argument in getattr(declared, role)]
    _check_keys(declared, parameters)
    snippets = Snippets(target, parameters, rehearsal)
    read = object_reader(parameters, declared.action, name)
    needs = _needs(declared)
    referring = {each.name: each for each in parameters if each.must_exist or each.fields}
    permit = _permit(name, declared.permission, world, snippets) if declared.permission else None
    work = _work(declared, world, parameters, snippets)
    if not declared.function:
        _check_effects(declared, parameters, snippets)

    def run(context: CallContext, arguments: Mapping[str, object]) -> Json:
        scope = Scope(context, read(arguments))
        if permit:
            permit(scope)
        if needs and not any(all(name in scope.given for name in names) for names in needs):
            raise Refusal(f"Give {', or '.join(' and '.join(names) for names in needs)}.")
        if referring:
            check_references(context, referring, scope.given)
        return work(scope)

    return Tool(
        name=name,
        description=declared.about.strip(),
        action=declared.action,
        table=declared.table,
        arguments={parameter.name: parameter.argument for parameter in parameters},
        input_schema=object_schema(parameters),
        run=run,
    )


def _work(
    declared: ToolDeclaration, world: World, parameters: Sequence[Parameter], snippets: Snippets
) -> Callable[[Scope], Json]:
    reach = () if declared.sql or declared.function else ROWS_IN_REACH.get(declared.action, ())
    guard = _guard(declared, snippets, reach)
    if declared.function:
        function = shipped_function(declared.function, declared, world)

        def call(scope: Scope) -> Json:
            guard(scope)
            return function(scope.context, scope.given)

        return call
    act = _action(declared, world, parameters, snippets, guard)
    answer = answer_shape(declared, parameters, snippets, () if declared.every else reach)
    present = presenter(declared, world)
    return lambda scope: answer(scope, present(scope.context, act(scope)))


def _action(
    declared: ToolDeclaration, world: World, parameters: Sequence[Parameter], snippets: Snippets, guard: Guard
) -> Act:
    if declared.sql:
        return _own_sql(declared, declared.sql, world.tables[declared.table], snippets, guard)
    if declared.action in ROWS_IN_REACH:
        writer = Writer(declared, world, parameters, snippets, guard)
        return {"create": writer.create, "update": writer.update, "delete": writer.delete}[declared.action]
    finder = Finder(declared, world, parameters, snippets)

    def find(scope: Scope) -> list[Row]:
        guard(scope)
        if declared.action == "get":
            return [finder.one(scope)] if declared.otherwise is None else finder.first(scope)
        if declared.action == "count":
            return finder.tally(scope)
        rows = finder.all(scope)
        if declared.must_find and not rows:
            raise finder.nothing(scope)
        return rows

    return find


def _own_sql(declared: ToolDeclaration, source: str, table: Table, snippets: Snippets, guard: Guard) -> Act:
    sql = snippets.sql(source, writes=declared.action in ROWS_IN_REACH)
    must_find = declared.must_find or declared.action == "get"

    def act(scope: Scope) -> list[Row]:
        guard(scope)
        cursor, rows, names = sql.run(scope), [], None
        for values in cursor:
            names = names or _public_columns(scope, cursor)
            row = {name: values[position] for position, name in names}
            rows.append(row | {name: bool(row[name]) for name in table.booleans if row.get(name) in (0, 1)})
        if must_find and not rows:
            raise Refusal(f"No {table.noun} matches these values. Check them, or search for it first.")
        return answerable(rows)

    return act


def _public_columns(scope: Scope, cursor: apsw.Cursor) -> list[tuple[int, str]]:
    """List a result's columns, except any named like a secret of some table, which a join with * would bring."""
    names = [name for name, _ in cursor.get_description()]
    secret = {name for _, name in scope.context.world.secrets}
    return [(position, name) for position, name in enumerate(names) if name not in secret]


def _permit(tool: str, permission: str, world: World, snippets: Snippets) -> Guard:
    if not world.permissions:
        raise WorldError("`permission` needs a `permissions` query in world.yaml")
    try:
        held = snippets.sql(world.permissions)
    except WorldError as error:
        raise WorldError(f"`permissions` in world.yaml: {error}") from error

    def check(scope: Scope) -> None:
        if (permission,) not in held.run(scope).fetchall():
            raise Refusal(f"You may not use {tool}: it needs the permission {permission}, which you do not have.")

    return check


def _guard(declared: ToolDeclaration, snippets: Snippets, reach: Sequence[str]) -> Guard:
    guards = [
        (snippets.test(guard.refuse, reach), snippets.message(guard.say.strip(), reach)) for guard in declared.guards
    ]

    def check(scope: Scope) -> None:
        for condition, message in guards:
            if condition.run(scope).fetchall():
                raise Refusal(message(scope))

    return check


def _needs(declared: ToolDeclaration) -> list[list[str]]:
    """List the sets of arguments of which a call must give one. An update or a delete needs a `find` by default."""
    unnamed = declared.action in ("update", "delete") and not any(each.required for each in declared.find)
    if declared.needs == "any" or (unnamed and not declared.needs):
        return [[argument.name] for argument in declared.find]
    return declared.needs


def _check_keys(declared: ToolDeclaration, parameters: Sequence[Parameter]) -> None:
    way = "function" if declared.function else "sql" if declared.sql else None
    allowed = _KEYS_OF_ALL | (_KEYS_WITH_SQL if declared.sql else _KEYS[declared.action])
    if extra := sorted(declared.model_fields_set - (_KEYS_WITH_FUNCTION if declared.function else allowed)):
        raise WorldError(f"`{extra[0]}` does not go with `{way or declared.action}`")
    if declared.action in ("get", "update", "delete") and not (declared.find or declared.only or way):
        raise WorldError("say which row is meant, with `find` or `only`")
    names = [parameter.name for parameter in parameters]
    if twice := [name for name in names if names.count(name) > 1]:
        raise WorldError(f"the argument {twice[0]} is declared twice")
    if unknown := [name for needed in _needs(declared) for name in needed if name not in names]:
        raise WorldError(f"needs: {unknown[0]} is not an argument of this tool")
    if declared.decides and declared.decides not in (argument.name for argument in declared.find):
        raise WorldError(f"decides: {declared.decides} is not an argument under `find`")


def _check_effects(declared: ToolDeclaration, parameters: Sequence[Parameter], snippets: Snippets) -> None:
    """Refuse an argument that reaches neither a column nor any SQL, since it would be ignored silently."""
    for parameter in parameters:
        overwritten = parameter.role == "set" and any(
            each.column and each.column.name in declared.values and f"$new.{each.column.name}" not in snippets.used
            for each in leaves([parameter])
        )
        only_in_sql = parameter.role == "inputs" or parameter.declared.where or overwritten
        if only_in_sql and f":{parameter.name}" not in snippets.used:
            raise WorldError(f"{parameter.name} would be ignored, since no SQL of this tool uses it")
