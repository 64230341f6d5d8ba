"""Picks the rows that a call means, from its `find` arguments."""

import json
from collections.abc import Callable, Iterator, Sequence

from goldsmith_runtime.engine.definition import Refusal, Row, SqlValue, Table, World
from goldsmith_runtime.engine.sql import in_any_case, quoted
from goldsmith_runtime.engine.tools.declaration import ToolDeclaration
from goldsmith_runtime.engine.tools.parameters import Parameter, column_named
from goldsmith_runtime.engine.tools.reading import shown
from goldsmith_runtime.engine.tools.rows import answerable, title_sql
from goldsmith_runtime.engine.tools.snippets import Scope, Snippets, Sql
from goldsmith_runtime.engine.values import row_of

_OPERATORS = {"equals": "=", "after": ">", "from": ">=", "before": "<", "until": "<="}


class Finder:
    def __init__(
        self, declared: ToolDeclaration, world: World, parameters: Sequence[Parameter], snippets: Snippets
    ) -> None:
        table = world.tables[declared.table]
        self._table, self._decides = table, declared.decides
        self._from = f"FROM {quoted(table.name)} WHERE "
        self._parameters = {parameter.name: parameter for parameter in parameters if parameter.role == "find"}
        self._filters = {
            name: _filter(parameter, world, table, snippets) for name, parameter in self._parameters.items()
        }
        self._only = [snippets.condition(declared.only)] if declared.only else []
        if tenant := world.sealed_column_of(table):
            self._only.append(Sql(f"{quoted(tenant)} = ?", (lambda scope: scope.context.tenant,)))
        self._also = {name: snippets.condition(source) for name, source in declared.also.items()}
        self._order = Sql("rowid")  # the order of the seed
        if declared.order:
            aliases = "".join(f", 1 AS {quoted(name)}" for name in self._also)
            order = snippets.sql(declared.order, inside=f"SELECT 1{aliases} {self._from}1 ORDER BY {{}}")
            self._order = Sql(f"{order.text}, rowid", order.getters)
        self._by = column_named(table, declared.by).name if declared.by else None
        self._measure = (
            snippets.sql(declared.measure, inside=f"SELECT {{}} {self._from}1") if declared.measure else None
        )
        self._page = None
        if declared.limit or declared.offset:
            limit, offset = (snippets.expression(source or "NULL", ()) for source in (declared.limit, declared.offset))
            text = f"LIMIT coalesce(({limit.text}), -1) OFFSET coalesce(({offset.text}), 0)"
            self._page = Sql(text, limit.getters + offset.getters)

    def all(self, scope: Scope) -> list[Row]:
        source, values = self._source(scope)
        also = "".join(f", {sql.text} AS {quoted(name)}" for name, sql in self._also.items())
        statement = f"SELECT *{also} {source} ORDER BY {self._order.text}"
        values = [value for sql in self._also.values() for value in sql.values(scope)] + values
        values += self._order.values(scope)
        if self._page:
            statement, values = f"{statement} {self._page.text}", values + self._page.values(scope)
            scope.total = lambda: self.count(scope)
        found = scope.context.db.execute(statement, values)
        rows = answerable(list(map(self._row_with_more, found))) if also else [row_of(self._table, r) for r in found]
        if rows and self._decides in scope.given:
            scope.overruled = self._overruled(scope, rows[0])
        return rows

    def one(self, scope: Scope) -> Row:
        for row in self.first(scope):
            return row
        raise self.nothing(scope)

    def first(self, scope: Scope) -> list[Row]:
        """Return at most one matching row, preferring those of the acting user's tenant."""
        source, values = self._source(scope)
        context, order = scope.context, self._order.text
        tenant = context.world.tenant_column
        if tenant in self._table.columns and tenant is not None:
            order = f"{quoted(tenant)} IS NOT ?, {order}"
            values.append(context.tenant)
        values += self._order.values(scope)
        found = context.db.execute(f"SELECT * {source} ORDER BY {order} LIMIT 1", values).fetchall()
        return [row_of(self._table, row) for row in found]

    def count(self, scope: Scope) -> int:
        source, values = self._source(scope)
        ((count,),) = scope.context.db.execute(f"SELECT count(*) {source}", values)
        return int(count)

    def tally(self, scope: Scope) -> list[Row]:
        """Count or measure the matches: all together, or for each value of the `by` column that is not empty."""
        source, values = self._source(scope)
        measure = self._measure or Sql("count(*)")
        values = measure.values(scope) + values
        if self._by is None:
            # The count makes one row of it, even if the measure is no aggregate.
            ((figure, _),) = scope.context.db.execute(f"SELECT {measure.text}, count(*) {source}", values)
            return answerable([{"count": figure}])
        by = quoted(self._by)
        grouped = f"SELECT {by}, {measure.text} {source} AND {by} IS NOT NULL GROUP BY 1"
        found = dict.fromkeys(self._asked_for(scope), 0)
        found.update(scope.context.db.execute(grouped, values))
        return answerable([{self._by: value, "count": figure} for value, figure in found.items()])

    def _row_with_more(self, values: Sequence[SqlValue]) -> Row:
        own = len(self._table.columns)
        more = {name: value for name, value in zip(self._also, values[own:], strict=True) if value is not None}
        return row_of(self._table, values[:own]) | more

    def _asked_for(self, scope: Scope) -> Iterator[SqlValue]:
        """Yield the values of the `by` column that the call names. They are answered even if no row has them."""
        for name, parameter in self._parameters.items():
            if name in scope.given and parameter.column and parameter.column.name == self._by:
                yield from scope.given[name] if parameter.several else [scope.given[name]]

    def nothing(self, scope: Scope) -> Refusal:
        asked = " and ".join(f"{name} {shown(scope.given[name])}" for name in self._applied(scope))
        if not asked:
            return Refusal(f"There is no such {self._table.noun}.")
        return Refusal(f"No {self._table.noun} matches {asked}. Check the spelling, or search for it first.")

    def _applied(self, scope: Scope) -> list[str]:
        if self._decides is not None and self._decides in scope.given:
            return [self._decides]
        return [name for name in self._filters if name in scope.given]

    def _source(self, scope: Scope) -> tuple[str, list[SqlValue]]:
        """Write FROM and WHERE with only the given filters, so that SQLite can use their indexes. apsw caches each."""
        conditions, values = [], []
        for condition in self._only + [self._filters[name] for name in self._applied(scope)]:
            conditions.append(condition.text)
            values += condition.values(scope)
        return self._from + (" AND ".join(conditions) or "1"), values

    def _overruled(self, scope: Scope, row: Row) -> str:
        differing = [
            f"{name} {shown(scope.given[name])}"
            for name, parameter in self._parameters.items()
            if name in scope.given and parameter.column and row[parameter.column.name] != scope.given[name]
        ]
        return f" Note that {self._decides} decided: it does not match {' or '.join(differing)}." if differing else ""


def _filter(parameter: Parameter, world: World, table: Table, snippets: Snippets) -> Sql:
    column = parameter.column
    if parameter.declared.where:
        return snippets.condition(parameter.declared.where)
    if column is None:  # `named`, of the tool's own rows
        return _test(parameter, title_sql(world, table, quoted(table.name)))
    subject = quoted(column.name)
    if column.json:
        test, items = _test(parameter, "value"), f"iif(json_valid({subject}), {subject}, NULL)"
        return Sql(f"EXISTS (SELECT 1 FROM json_each({items}) WHERE {test.text})", test.getters)
    if parameter.declared.named and (target := column.references):
        test = _test(parameter, title_sql(world, world.tables[target.table], "named"))
        keys = f"SELECT {quoted(target.column)} FROM {quoted(target.table)} AS named WHERE {test.text}"
        return Sql(f"{subject} IN ({keys})", test.getters)
    if column.type == "instant":  # Seeds spell instants in several ways, and a date is compared only with a date.
        subject = f"{'date' if column.date_only else 'datetime'}({subject})"
    return _test(parameter, subject)


def _test(parameter: Parameter, subject: str) -> Sql:
    name, declared = parameter.name, parameter.declared

    def condition(text: str, prepare: Callable[[str], str]) -> Sql:
        return Sql(f"{subject} {text}", (lambda scope: prepare(scope.given[name]),))

    if parameter.several:
        return condition("IN (SELECT value FROM json_each(?))", json.dumps)
    if declared.match == "contains":
        return condition("GLOB ?", lambda text: f"*{in_any_case(text)}*")
    if declared.match == "ignoring_case":
        return condition("GLOB ?", in_any_case)
    return Sql(f"{subject} {_OPERATORS[parameter.match]} ?", (lambda scope: scope.given[name],))
