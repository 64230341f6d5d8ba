"""Shapes what a tool found or wrote into its answer."""

from collections.abc import Callable, Sequence

from goldsmith_runtime.engine.definition import Json, Row, WorldError
from goldsmith_runtime.engine.tools.declaration import ToolDeclaration
from goldsmith_runtime.engine.tools.parameters import Parameter
from goldsmith_runtime.engine.tools.snippets import PLACEHOLDER, Scope, Snippets

Shape = Callable[[Scope, list[Row]], Json]

_RESULTS: dict[str, Shape] = {
    "$rows": lambda _, rows: rows,
    "$row": lambda _, rows: rows[0] if rows else None,
    "$count": lambda _, rows: len(rows),
    "$total": lambda scope, rows: scope.total() if scope.total else len(rows),
    "$value": lambda _, rows: next(iter(rows[0].values())) if rows else None,
    "$pairs": lambda _, rows: {str(cells[0]): cells[-1] for cells in (list(row.values()) for row in rows)},
}
_USUAL = {"list": "$rows", "count": {"count": "$value"}, "delete": {"deleted_count": "$count"}}


def answer_shape(
    declared: ToolDeclaration, parameters: Sequence[Parameter], snippets: Snippets, reach: Sequence[str]
) -> Shape:
    template = declared.answer
    if template is None:
        several = declared.every or any(
            each.declared.many and not each.whole for each in parameters if each.role == "set"
        )
        template = "$rows" if several else "$pairs" if declared.by else _USUAL.get(declared.action, "$row")
    if declared.decides and not (isinstance(template, dict) and isinstance(template.get("message"), str)):
        raise WorldError("a tool with `decides` needs a `message` in its answer, to say what was overruled")
    shape = _compile(template, snippets, reach)
    if (otherwise := declared.otherwise) is not None:
        return lambda scope, rows: shape(scope, rows) if rows else dict(otherwise)
    if not declared.decides:
        return shape

    def with_note(scope: Scope, rows: list[Row]) -> Json:
        answer = shape(scope, rows)
        assert isinstance(answer, dict)  # Its template is one.
        return {**answer, "message": f"{answer['message']}{scope.overruled}"}

    return with_note


def _compile(template: object, snippets: Snippets, reach: Sequence[str]) -> Shape:
    if isinstance(template, dict):
        entries = [[_compile(part, snippets, reach) for part in (str(key), value)] for key, value in template.items()]
        return lambda scope, rows: {str(key(scope, rows)): value(scope, rows) for key, value in entries}
    if isinstance(template, list):
        items = [_compile(item, snippets, reach) for item in template]
        return lambda scope, rows: [item(scope, rows) for item in items]
    if not isinstance(template, str | int | float | None):
        raise WorldError(f"an answer holds only what JSON can; put {template} in quotes")
    if not isinstance(template, str) or not PLACEHOLDER.search(template):
        return lambda _scope, _rows: template
    if template in _RESULTS:
        return _RESULTS[template]
    alone = PLACEHOLDER.fullmatch(template)  # then the value keeps its type
    fill = snippets.getter(template, reach, shown=True) if alone else snippets.message(template, reach)
    return lambda scope, _rows: fill(scope)
