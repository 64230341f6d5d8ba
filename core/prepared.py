"""Queries that nearly every page asks. Django takes longer to build one and write its SQL than the database to answer.

    @prepared
    def _named(project: Blank, name: Blank) -> QuerySet[Seed]:
        return Seed.objects.filter(project=project, name=name)

    _named.first(project, "harbourline")

The function is called once, with blanks for its positional arguments. Each use fills those in, with a row, text, a
number or a time. Keyword arguments reach the function as they are, and each set of them has SQL of its own.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from copy import copy
from datetime import datetime
from functools import lru_cache
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Expression, Field, Model, QuerySet

Row = TypeVar("Row")
Value = Model | str | int | datetime | None


class Blank(Expression):
    def __init__(self, position: int) -> None:
        super().__init__(output_field=Field())
        self.position = position

    def as_sql(self, compiler: object, connection: object) -> tuple[str, Any]:
        return "%s", [self]


class _Statement(Generic[Row]):
    def __init__(self, queryset: QuerySet[Any, Row]) -> None:
        self.queryset = queryset
        self.compiler = queryset.query.clone().get_compiler(DEFAULT_DB_ALIAS, elide_empty=False)
        self.sql, self.parameters = self.compiler.as_sql()

    def filled(self, values: tuple[Value, ...]) -> list[Any]:
        return [_plain(values[one.position]) if isinstance(one, Blank) else one for one in self.parameters]

    def rows(self, values: tuple[Value, ...]) -> list[Row]:
        """Django runs it and makes the rows as ever, with a compiler that has its SQL ready."""
        compiler: Any = copy(self.compiler)
        compiler.connection = connections[DEFAULT_DB_ALIAS]  # Each thread has its own.
        compiler.as_sql = lambda: (self.sql, self.filled(values))
        queryset: Any = self.queryset.all()
        queryset.query.get_compiler = lambda *_, **__: compiler
        with bound_by_server():
            return list(queryset)


class prepared(Generic[Row]):
    def __init__(self, build: Callable[..., QuerySet[Any, Row]]) -> None:
        self.queryset = build  # for narrowing it further, with values in place of the blanks
        self._statement = lru_cache(maxsize=64)(self._prepare)

    def all(self, *values: Value, **shape: Hashable) -> list[Row]:
        return self._statement("all", len(values), **shape).rows(values)

    def first(self, *values: Value, **shape: Hashable) -> Row | None:
        return next(iter(self._statement("first", len(values), **shape).rows(values)), None)

    def exists(self, *values: Value, **shape: Hashable) -> bool:
        return bool(self._of_keys("SELECT EXISTS ({})", values, shape))

    def count(self, *values: Value, **shape: Hashable) -> int:
        return self._of_keys("SELECT COUNT(*) FROM ({}) AS counted", values, shape)

    def _of_keys(self, outer: str, values: tuple[Value, ...], shape: dict[str, Hashable]) -> int:
        statement = self._statement("keys", len(values), **shape)
        with bound_by_server(), connection.cursor() as cursor:
            cursor.execute(outer.format(statement.sql), statement.filled(values))
            return int(cursor.fetchone()[0])

    def _prepare(self, wanted: str, blanks: int, /, **shape: Hashable) -> _Statement[Row]:
        queryset: QuerySet[Any, Any] = self.queryset(*map(Blank, range(blanks)), **shape)
        if wanted == "keys":
            queryset = queryset.order_by().values("pk")
        return _Statement(queryset[:1] if wanted == "first" else queryset)


@contextmanager
def bound_by_server() -> Iterator[None]:
    """Meanwhile PostgreSQL gets values apart from the SQL, and keeps its plans. Not all of Django's SQL allows it."""
    database = connections[DEFAULT_DB_ALIAS]
    if database.vendor != "postgresql":
        yield
        return
    from psycopg import Cursor  # slow to import

    database.close_if_health_check_failed()
    database.ensure_connection()
    driver = database.connection
    usual = driver.cursor_factory, driver.prepare_threshold
    driver.cursor_factory, driver.prepare_threshold = Cursor, 0
    try:
        yield
    finally:
        driver.cursor_factory, driver.prepare_threshold = usual


def _plain(value: Value) -> object:
    if isinstance(value, datetime):
        return connection.ops.adapt_datetimefield_value(value)
    return value.pk if isinstance(value, Model) else value
