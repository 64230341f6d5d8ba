"""Creates, updates and deletes rows. The session rolls a refused call back, so a check may follow a write."""

from collections.abc import Callable, Iterable, Sequence

from goldsmith_runtime.engine.definition import Given, Refusal, Row, SqlValue, World, WorldError
from goldsmith_runtime.engine.sql import quoted
from goldsmith_runtime.engine.tables import storage
from goldsmith_runtime.engine.tools.declaration import ToolDeclaration
from goldsmith_runtime.engine.tools.finding import Finder
from goldsmith_runtime.engine.tools.parameters import Parameter, column_named, leaves
from goldsmith_runtime.engine.tools.reading import moment, shown
from goldsmith_runtime.engine.tools.rows import answerable, any_row
from goldsmith_runtime.engine.tools.snippets import Scope, Snippets, bindable
from goldsmith_runtime.engine.values import row_of

ROWS_IN_REACH = {"create": ("new",), "update": ("old", "new"), "delete": ("old",)}


class Writer:
    def __init__(
        self,
        declared: ToolDeclaration,
        world: World,
        parameters: Sequence[Parameter],
        snippets: Snippets,
        guard: Callable[[Scope], None],
    ) -> None:
        table = world.tables[declared.table]
        rows, columns = ROWS_IN_REACH[declared.action], table.columns.values()
        self._table, self._guard, self._every = table, guard, declared.every
        self._finder = Finder(declared, world, parameters, snippets)
        self._settable = {parameter.name: parameter for parameter in parameters if parameter.role == "set"}
        self._values = {
            column_named(table, name).name: snippets.expression(sql, rows) for name, sql in declared.values.items()
        }
        self._then = [snippets.sql(statement, rows=rows, writes=True) for statement in declared.then]
        self._unique = [tuple(column_named(table, name).name for name in names) for names in declared.unique]
        self._unique += [names for names in table.unique if names not in self._unique]
        repeatable = table.columns if declared.repeatable is True else declared.repeatable
        self._repeatable = {column_named(table, name).name for name in repeatable}
        self._defaults = {column.name: column.default for column in columns if column.default is not None}
        stamps = ("created", "updated") if declared.action == "create" else ("updated",)
        self._stamped = [column.name for column in columns if column.stamp in stamps]
        self._by_key = " AND ".join(f"{quoted(name)} = ?" for name in table.key)
        self._check_declaration(declared)

    def create(self, scope: Scope) -> list[Row]:
        """Create one row, or one for each item where a `set` argument is a list."""
        given = scope.given
        for name, parameter in self._settable.items():
            if parameter.declared.many and not parameter.whole and name in given:
                return [self._insert(scope, _cells(self._settable, {**given, name: item})) for item in given[name]]
        return [self._insert(scope, _cells(self._settable, given))]

    def update(self, scope: Scope) -> list[Row]:
        rows = self._finder.all(scope) if self._every else [self._finder.one(scope)]
        return [self._update(scope, row) for row in rows]

    def _update(self, scope: Scope, old: Row) -> Row:
        scope.old = old
        changed = self._changed(old, _cells(self._settable, scope.given))
        changed.update(dict.fromkeys(self._stamped, scope.context.now))
        scope.new = new = {**old, **changed}
        for name, sql in self._values.items():
            new[name] = changed[name] = sql.run(scope).get
        answerable([new] if self._values else [])
        self._guard(scope)
        self._check_unique(scope, new, old)
        if changed:
            statement = storage.update_sql(self._table.name, tuple(changed), self._by_key)
            scope.context.db.execute(statement, [*changed.values(), *self._key(old)])
        self._follow_up(scope)
        return row_of(self._table, list(new.values()))

    def delete(self, scope: Scope) -> list[Row]:
        rows = self._finder.all(scope)
        if not rows:
            raise self._finder.nothing(scope)
        for row in rows:
            scope.old = row
            self._guard(scope)
            self._follow_up(scope)  # first, so that it can remove what refers to the row
            scope.context.db.execute(f"DELETE FROM {quoted(self._table.name)} WHERE {self._by_key}", self._key(row))
        return rows

    def _insert(self, scope: Scope, cells: Row) -> Row:
        context, table = scope.context, self._table
        stamps = dict.fromkeys(self._stamped, context.now)
        scope.new = new = {**self._defaults, **storage.next_ids(context.db, table), **stamps, **cells}
        tenant = context.world.tenant_column
        if tenant is not None and tenant in table.columns and tenant not in new:
            new[tenant] = context.tenant
        for name, sql in self._values.items():
            new[name] = sql.run(scope).get
        answerable([new] if self._values else [])
        self._guard(scope)
        self._check_unique(scope, new, None)
        context.db.execute(storage.insert_sql(table.name, tuple(new)), tuple(new.values()))
        # Read back for what SQLite filled in. RETURNING would do, at twice the cost.
        (stored,) = context.db.execute(f"SELECT * FROM {quoted(table.name)} WHERE rowid = last_insert_rowid()")
        scope.new = row = row_of(table, stored)
        self._follow_up(scope)
        return row

    def _changed(self, old: Row, cells: Row) -> Row:
        """Return the cells that differ. A call that would change none is refused, unless the tool is repeatable."""
        changed = {name: value for name, value in cells.items() if not self._same(name, old[name], value)}
        if changed or not self._settable or not self._repeatable.isdisjoint(cells):
            return changed
        if not cells:
            raise Refusal(f"Give at least one value to change: {', '.join(self._settable)}.")
        held = " and ".join(f"{name} is already {shown(old[name])}" for name in cells)
        raise Refusal(f"Nothing would change: {held}.")

    def _same(self, column: str, held: SqlValue, value: SqlValue) -> bool:
        if held != value and held and value and self._table.columns[column].type == "instant":
            try:
                return moment(str(held)) == moment(str(value))
            except (ValueError, OverflowError):
                return False
        return held == value

    def _check_unique(self, scope: Scope, new: Row, old: Row | None) -> None:
        """Refuse a duplicate. An update is checked only where it changes, since a seed may bring its own duplicates."""
        for names in self._unique:
            values = [new.get(name) for name in names]
            if None in values or (old is not None and values == [old[name] for name in names]):
                continue
            if any_row(scope.context.db, self._table.name, names, values):
                taken = " and ".join(
                    f"the same {name}" if self._table.columns[name].secret else f"{name} {shown(new[name])}"
                    for name in names
                    if name != scope.context.world.sealed_column_of(self._table) or len(names) == 1
                )
                raise Refusal(f"Another {self._table.noun} already has {taken}. Use that one, or give other values.")

    def _follow_up(self, scope: Scope) -> None:
        for statement in self._then:
            statement.run(scope).fetchall()

    def _key(self, row: Row) -> list[SqlValue]:
        return [row[name] for name in self._table.key]

    def _check_declaration(self, declared: ToolDeclaration) -> None:
        settable = self._settable.values()
        written = [parameter.column.name for parameter in leaves(settable) if parameter.column]
        if len(set(written)) < len(written):
            raise WorldError("two arguments set the same column")
        lists = sum(parameter.declared.many and not parameter.whole for parameter in settable)
        if lists > (declared.action == "create") or any(
            _holds_a_list(each.fields) for each in settable if not each.whole
        ):
            raise WorldError("only `create` takes a list under `set`, and only one: it makes a row for each item")
        if declared.action == "update" and not set(self._table.key).isdisjoint([*written, *self._values]):
            raise WorldError("an update cannot change a row's key")


def _holds_a_list(fields: Iterable[Parameter]) -> bool:
    return any(field.declared.many or _holds_a_list(field.fields) for field in fields)


def _cells(parameters: dict[str, Parameter], given: Given) -> Row:
    """Return the given values by the column that each sets."""
    cells = {}
    for name, value in given.items():
        if (parameter := parameters.get(name)) is None:
            continue
        if parameter.column:
            cells[parameter.column.name] = bindable(value)
        else:
            cells.update(_cells({field.name: field for field in parameter.fields}, value))
    return cells
