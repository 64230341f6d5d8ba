"""Values that a step takes from the answers to earlier steps."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from verification.spec import Step
from worlds.engine.state import Answer

Path = list[str | int]


def followed_arguments(step: Step, answers: Mapping[str, Answer]) -> dict[str, Any]:
    """The step's arguments as the data now has them. A value whose source is gone stays as it was stored."""
    arguments = dict(step.arguments)
    for name, source in step.sources.items():
        answer = answers.get(source.step)
        if answer is None or name not in arguments:
            continue
        # A row added to a list moves the others along, which must not aim the step at another row.
        if arguments[name] in _values_at(answer.result, source.path, any_position=True):
            continue
        arguments[name] = next(_values_at(answer.result, source.path, any_position=False), arguments[name])
    return arguments


def _values_at(value: Any, path: Sequence[str | int], *, any_position: bool) -> Iterator[Any]:
    if not path:
        if value is not None:
            yield value
        return
    head, inner = path[0], []
    if isinstance(value, dict) and head in value:
        inner = [value[head]]
    elif isinstance(value, list) and str(head).isdecimal():
        inner = value if any_position else value[int(head) : int(head) + 1]
    for item in inner:
        yield from _values_at(item, path[1:], any_position=any_position)


def leaves(value: Any, path: Path | None = None) -> Iterator[tuple[Path, Any]]:
    """Every plain value in an answer or an argument, with the way to it."""
    if isinstance(value, dict | list):
        for place, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, [*(path or []), place])
    elif value is not None:
        yield path or [], value
