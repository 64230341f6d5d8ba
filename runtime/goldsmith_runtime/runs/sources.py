"""Values that a step takes from the answers to earlier steps."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from goldsmith_runtime.engine.definition import Table, World
from goldsmith_runtime.engine.state import Answer
from goldsmith_runtime.task_file.spec import Source, Step

Path = list[str | int]
# In a source's path, this stands for a list's position when the value may only be where it was picked: in that list.
ANY_POSITION = "*"


class Link(NamedTuple):
    """One value in a step's arguments, and where it came from."""

    key: str  # in the step's `sources`
    path: Path  # in the step's arguments
    value: object  # as it is stored
    source: Source

    def candidates(self, answers: Mapping[str, Answer]) -> list[object]:
        """List the values at the source, at any position of a list."""
        answer = answers.get(self.source.step)
        return list(values_at(answer.result, self.source.path, any_position=True)) if answer else []

    def is_choice(self, answers: Mapping[str, Answer]) -> bool:
        """Say whether the source offers several values to pick from."""
        return len(set(map(str, self.candidates(answers)))) > 1

    def followed(self, answers: Mapping[str, Answer]) -> object:
        """Return the value that the source gives, or None if it gives none."""
        # A row added to a list moves the others along, which must not aim the step at another row.
        if self.value in self.candidates(answers):
            return self.value
        answer = answers.get(self.source.step)
        return next(values_at(answer.result, self.source.path, any_position=False), None) if answer else None


def source_key(path: Path) -> str:
    """Spell a place in the arguments as `sources` does, such as "user_id" or "attendees.0.email"."""
    return ".".join(map(str, path))


def links_of(step: Step) -> list[Link]:
    if not step.sources:
        return []
    places = {source_key(path): (path, value) for path, value in leaves(step.arguments)}
    places |= {name: ([name], value) for name, value in step.arguments.items()}
    return [Link(key, *places[key], source) for key, source in step.sources.items() if key in places]


def lost_links(step: Step, answers: Mapping[str, Answer]) -> list[Link]:
    """List the links whose source gives no value. `answers` are those of the earlier steps, by id."""
    return [link for link in links_of(step) if link.followed(answers) is None]


def why_lost(link: Link, step: Step, gold: Sequence[Step]) -> str:
    """Finish the sentence "It took its value from …"."""
    ids = [one.id for one in gold]
    if link.source.step not in ids:
        return "a step that has been deleted"
    position = ids.index(link.source.step)
    fault = "now comes later" if position >= ids.index(step.id) else "no longer gives it"
    return f"step {position + 1}, which {fault}"


def followed_arguments(step: Step, answers: Mapping[str, Answer]) -> dict[str, object]:
    """Return a step's arguments with each linked value taken afresh. One whose source is gone stays as stored."""
    arguments = dict(step.arguments)
    # Inner places go first, since a link to the whole argument may give it another shape.
    for link in sorted(links_of(step), key=lambda link: -len(link.path)):
        if (value := link.followed(answers)) is not None:
            arguments = replaced(arguments, link.path, value)
    return arguments


def replaced(arguments: Mapping[str, object], path: Sequence[str | int], value: object) -> dict[str, object]:
    """Return a copy of the arguments with another value at a path that exists."""
    name, *rest = path
    return {**arguments, str(name): _replaced(arguments[str(name)], rest, value)}


def _replaced(whole: object, path: Sequence[str | int], value: object) -> object:
    if path and isinstance(whole, list):
        return [_replaced(item, path[1:], value) if place == path[0] else item for place, item in enumerate(whole)]
    return replaced(whole, path, value) if path and isinstance(whole, dict) else value


def values_at(value: object, path: Sequence[str | int], *, any_position: bool) -> Iterator[object]:
    if not path:
        if value is not None:
            yield value
        return
    head, inner = path[0], []
    if isinstance(value, dict) and head in value:
        inner = [value[head]]
    elif isinstance(value, list) and str(head).isdecimal():
        inner = value if any_position else value[int(head) : int(head) + 1]
    elif isinstance(value, list) and head == ANY_POSITION and any_position:
        inner = value
    for item in inner:
        yield from values_at(item, path[1:], any_position=any_position)


def leaves(value: object, path: Path | None = None) -> Iterator[tuple[Path, object]]:
    """Yield every plain value in an answer or an argument, with its path."""
    if isinstance(value, dict | list):
        for place, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, [*(path or []), place])
    elif value is not None:
        yield path or [], value


def table_of(world: World, record: Mapping[str, object]) -> Table | None:
    """Return the table that an answer's record is a row of: of those whose key it has, the most alike."""
    keyed = [table for table in world.tables.values() if all(column in record for column in table.key)]
    return max(keyed, key=lambda table: len(table.columns.keys() & record.keys()), default=None)
