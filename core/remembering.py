"""Not asking the database the same thing again. Building a query costs more than most take to run."""

import re
from collections.abc import Callable
from contextvars import ContextVar
from functools import partial
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from django.db import connection, transaction
from django.http import HttpRequest, HttpResponse

from core.models import Project

P = ParamSpec("P")
Answer = TypeVar("Answer")

TAKES_A_LOCK = re.compile(r" FOR (NO KEY )?UPDATE")

_in_this_request: ContextVar[dict[object, Any] | None] = ContextVar("in_this_request", default=None)


def middleware(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def remembering(request: HttpRequest) -> HttpResponse:
        known: dict[object, Any] = {}

        def forget_on_a_change(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
            if not sql.startswith("SELECT") or TAKES_A_LOCK.search(sql):
                known.clear()
            return execute(sql, *rest)

        token = _in_this_request.set(known)
        try:
            with connection.execute_wrapper(forget_on_a_change):
                return get_response(request)
        finally:
            _in_this_request.reset(token)

    return remembering


class once_a_request(Generic[P, Answer]):
    """The first answer stands until the request ends, writes or takes a lock. Outside a request it asks each time."""

    def __init__(self, look_up: Callable[P, Answer]) -> None:
        self.look_up = look_up

    def __call__(self, *arguments: P.args, **named: P.kwargs) -> Answer:
        known = _in_this_request.get() or {}
        if (key := (self, arguments, *named.items())) in known:
            answer: Answer = known[key]
            return answer
        return self.is_known(self.look_up(*arguments, **named), *arguments, **named)

    def is_known(self, answer: Answer, /, *arguments: P.args, **named: P.kwargs) -> Answer:
        """For when another query has brought the answer along."""
        if (known := _in_this_request.get()) is not None:
            known[self, arguments, *named.items()] = answer
        return answer


def for_good(look_up: Callable[Concatenate[Project, P], Answer]) -> Callable[Concatenate[Project, P], Answer]:
    """For rows that are never changed or deleted. What was found and committed is kept until the process ends."""
    known: dict[object, Answer] = {}

    def remembered(project: Project, /, *arguments: P.args, **named: P.kwargs) -> Answer:
        # With its time, since a database that is emptied gives out the same ids again.
        if (key := (project.pk, project.created_at, arguments, *named.items())) in known:
            return known[key]
        if answer := look_up(project, *arguments, **named):
            transaction.on_commit(partial(known.__setitem__, key, answer))
        return answer

    return remembered
