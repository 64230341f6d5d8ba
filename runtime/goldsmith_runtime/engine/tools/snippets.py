"""The SQL and the messages that a declaration holds, with their placeholders: `:argument` and `$fact`."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

import apsw

from goldsmith_runtime.engine.definition import CallContext, Given, Row, SqlValue, Table, WorldError
from goldsmith_runtime.engine.sql import quoted
from goldsmith_runtime.engine.sql.guard import QUERY, TOOL, Guard
from goldsmith_runtime.engine.sql.tokens import QUOTED_OR_COMMENT, tokeniser
from goldsmith_runtime.engine.tables.storage import next_ids
from goldsmith_runtime.engine.tools.parameters import Parameter, Target, column_named

PLACEHOLDER = re.compile(r"(?<![\w:$])[:$][A-Za-z_]\w*(?:\.[A-Za-z_]\w*)?")
_PLACEHOLDER_IN_SQL = tokeniser(rf"{PLACEHOLDER.pattern}|(?P<forbidden>[;?@])")
_READ_ONLY = replace(QUERY, rule="only `then`, and the `sql` of a tool that writes, may do more than read")
_REHEARSAL_SECONDS = 5.0

# A comparison of the clock with a date has to be done in whole days. These find its other side.
_OPERATOR = r"\s*(?:[<>!=]=|<>|[<>=]|\bIS(?:\s+NOT)?\b)\s*"
_COLUMN = r"""(?:(?P<owner>\$?\w+)\.)?"?(?P<column>\w+)"?"""
_LOOKUP = r"""\(SELECT "?(?P<column>\w+)"? FROM "?(?P<owner>\w+)"? WHERE [^()]*\)"""
_BEFORE = [re.compile(rf"(?<![\w:$.]){side}{_OPERATOR}\Z", re.IGNORECASE) for side in (_COLUMN, _LOOKUP)]
_AFTER = [re.compile(rf"{_OPERATOR}{side}(?![\w(.]|\s*\|\|)", re.IGNORECASE) for side in (_COLUMN, _LOOKUP)]
_REACH = 500  # characters


@dataclass(slots=True)
class Scope:
    """What placeholders stand for at one point in one call."""

    context: CallContext
    given: Given
    old: Row | None = None
    new: Row | None = None
    overruled: str = ""
    total: Callable[[], int] | None = None  # counts the matches of a list, whatever its limit


Getter = Callable[[Scope], Any]


@dataclass(frozen=True, slots=True)
class Sql:
    """SQL in which every placeholder has become a `?`, so that values are only ever bound."""

    text: str
    getters: tuple[Getter, ...] = ()

    def values(self, scope: Scope) -> list[SqlValue]:
        return [bindable(getter(scope)) for getter in self.getters]

    def run(self, scope: Scope) -> apsw.Cursor:
        return scope.context.db.execute(self.text, self.values(scope))


def bindable(value: Any) -> Any:
    """Turn a list or an object into JSON text, which SQL reads with json_each and ->>."""
    return json.dumps(value) if type(value) in (list, dict) else value


class Rehearsal:
    """Empty copies of a world's tables, on which SQL is prepared, never run, so that its faults show at load."""

    def __init__(self, tables: Mapping[str, Table]) -> None:
        self._guard = Guard()
        for table in tables.values():
            columns = ", ".join(map(quoted, table.columns))
            unique = "".join(f", UNIQUE ({', '.join(map(quoted, names))})" for names in (table.key, *table.unique))
            self._guard.db.execute(f"CREATE TABLE {quoted(table.name)} ({columns}{unique})")
        self._guard.db.execute("SELECT * FROM json_each('[]'), json_tree('[]')")  # their first use needs more rights

    def check(self, statement: str, bindings: int, *, writes: bool) -> None:
        self._guard.begin(TOOL if writes else _READ_ONLY, _REHEARSAL_SECONDS)
        try:
            self._guard.db.execute(f"EXPLAIN {statement}", [None] * bindings, can_cache=False).close(force=True)
        except apsw.Error as error:
            raise WorldError(f"the SQL is wrong: {self._guard.explain(error)}") from error
        except ValueError as error:
            raise WorldError("the SQL holds a character that is not text") from error
        finally:
            self._guard.end()

    def close(self) -> None:
        self._guard.close()


class Snippets:
    """Compiles one tool's SQL and messages, and notes which arguments they use."""

    def __init__(self, target: Target, parameters: Sequence[Parameter], rehearsal: Rehearsal) -> None:
        self.used: set[str] = set()
        self._table, self._tables, self._rehearsal = target.table, target.tables, rehearsal
        self._parameters = {parameter.name: parameter for parameter in parameters}

    def sql(self, source: str, *, rows: Sequence[str] = (), inside: str = "{}", writes: bool = False) -> Sql:
        """Compile SQL that may use `rows` ("old", "new"). A fragment is checked within the statement `inside`."""
        getters = []

        def bind(token: re.Match[str]) -> str:
            if not (word := token["bare"]):
                return token[0]
            if token["forbidden"]:
                raise WorldError(f"{word} is not allowed: write one statement, with :argument for a value")
            getters.append(self.getter(word, rows))
            self.used |= {word, word.partition(".")[0]}
            return "date(?)" if word == "$now" and _is_compared_with_date(token, self._table, self._tables) else "?"

        text = _PLACEHOLDER_IN_SQL.sub(bind, source.strip().removesuffix(";")) + "\n"  # ends a closing comment
        self._rehearsal.check(inside.replace("{}", text), len(getters), writes=writes)
        return Sql(text, tuple(getters))

    def condition(self, source: str) -> Sql:
        """Compile a condition on the rows of the tool's table."""
        return self.sql(_enclosed(source), inside=f"SELECT 1 FROM {quoted(self._table.name)} WHERE {{}}")

    def expression(self, source: str, rows: Sequence[str]) -> Sql:
        return self.sql(f"SELECT {_enclosed(source)}", rows=rows)

    def test(self, source: str, rows: Sequence[str]) -> Sql:
        """Compile a query that gives a row if the condition holds."""
        return self.sql(f"SELECT 1 WHERE {_enclosed(source)}", rows=rows)

    def message(self, source: str, rows: Sequence[str]) -> Callable[[Scope], str]:
        getters = {word: self.getter(word, rows, shown=True) for word in PLACEHOLDER.findall(source)}
        return lambda scope: PLACEHOLDER.sub(lambda word: _spoken(getters[word[0]](scope)), source)

    def getter(self, placeholder: str, rows: Sequence[str], *, shown: bool = False) -> Getter:
        head, _, part = placeholder[1:].partition(".")
        if placeholder[0] == ":":
            return self._argument(head, part)
        if placeholder == "$now":
            return lambda scope: scope.context.now
        if head == "user" and part:
            return self._user(part, shown)
        if head == "next" and part:
            return self._next(part)
        if head in rows and part:
            if column_named(self._table, part).secret and shown:
                raise WorldError(f"{part} is secret, so no message may show it")
            return lambda scope: getattr(scope, head).get(part)
        known = ["$now", "$user.column", "$next.table", *(f"${row}.column" for row in rows)]
        raise WorldError(f"there is no {placeholder} here, only {', '.join(known)}")

    def _argument(self, name: str, field: str) -> Getter:
        if name not in self._parameters:
            raise WorldError(f":{name} is not an argument of this tool")
        if not field:
            return lambda scope: scope.given.get(name)
        parameter = self._parameters[name]
        if parameter.declared.many or field not in (each.name for each in parameter.fields):
            raise WorldError(f":{name} is not an object with a field {field}")
        return lambda scope: (scope.given.get(name) or {}).get(field)

    def _user(self, name: str, shown: bool) -> Getter:
        columns = [table.columns[name] for table in self._tables.values() if name in table.columns]
        if not columns:
            raise WorldError(f"users have no column {name}")
        if shown and any(column.secret for column in columns):
            raise WorldError(f"{name} is secret, so no message may show it")
        return lambda scope: scope.context.user.get(name)

    def _next(self, name: str) -> Getter:
        table = self._tables.get(name)
        if table is None or len(table.key) != 1 or not table.columns[table.key[0]].pattern:
            raise WorldError(f"$next.{name} needs a table of that name whose key has a pattern")
        return lambda scope: next_ids(scope.context.db, table)[table.key[0]]


def _enclosed(fragment: str) -> str:
    """Put a fragment in brackets that it cannot close, so that it stays one expression."""
    depths = accumulate((sign == "(") - (sign == ")") for sign in QUOTED_OR_COMMENT.sub("", fragment))
    if min(depths, default=0) < 0:
        raise WorldError("the SQL closes a bracket that it did not open")
    return f"({fragment.strip().removesuffix(';')}\n)"


def _spoken(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_spoken, value))
    return "nothing" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _is_compared_with_date(now: re.Match[str], own: Table, tables: Mapping[str, Table]) -> bool:
    """Say whether the other side of this `$now` is a column that holds dates with no time of day."""
    sides = [pattern.search(now.string, max(0, now.start() - _REACH), now.start()) for pattern in _BEFORE]
    sides += [pattern.match(now.string, now.end()) for pattern in _AFTER]
    for side in filter(None, sides):
        named = own if side["owner"] in ("$old", "$new") else tables.get(side["owner"])
        holders = [table for table in ([named] if named else tables.values()) if side["column"] in table.columns]
        if holders and all(table.columns[side["column"]].date_only for table in holders):
            return True
    return False
