"""Reads YAML that a user wrote, refusing what would be lost silently or would exhaust the process."""

from collections.abc import Iterator
from typing import Any

import yaml

from goldsmith_runtime.engine.definition import WorldError

MAX_VALUES = 100_000
MAX_DEPTH = 20
MAX_CHARACTERS = 10_000_000  # with each alias written out
MAX_DIGITS = 1_000


def read_yaml(text: str) -> Any:
    """Parse YAML. An error names the line where there is one, and the caller adds the file."""
    try:
        _check_size(text)
        loader = yaml.CSafeLoader(text)
        root = loader.get_single_node()
        if root is None:
            return None
        _check_nodes(root)
        return loader.construct_document(root)
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise WorldError(f"{line}this is not YAML ({error.problem})") from error
    except (yaml.YAMLError, ValueError) as error:
        raise WorldError(f"this is not YAML ({str(error)[:200]})") from error
    except (LookupError, AttributeError, TypeError, OverflowError) as error:  # as PyYAML's constructors let out
        raise WorldError("a value does not fit its tag, such as !!int") from error


def _check_size(text: str) -> None:
    """Refuse deep or large YAML before its tree is built, since libyaml's builder would crash on a deep file."""
    depth = 0
    for count, event in enumerate(yaml.parse(text, yaml.CSafeLoader)):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise WorldError(f"it is nested more than {MAX_DEPTH} deep")
        if count > 3 * MAX_VALUES:  # A value is at most a key, a start and an end.
            raise WorldError(f"it holds more than {MAX_VALUES:,} values")


def _check_nodes(root: yaml.Node) -> None:
    """Refuse a key written twice, of which YAML would keep one silently, and aliases that multiply without end."""
    waiting, characters = [(root, 0)], 0
    for _ in range(MAX_VALUES):
        if not waiting:
            return
        node, depth = waiting.pop()
        if depth > MAX_DEPTH:
            raise WorldError(f"it is nested more than {MAX_DEPTH} deep")
        if not isinstance(node, yaml.ScalarNode):
            waiting.extend((child, depth + 1) for child in _children(node))
        elif (characters := characters + len(node.value)) > MAX_CHARACTERS:
            raise WorldError(f"its aliases repeat more than {MAX_CHARACTERS:,} characters")
        elif len(node.value) > MAX_DIGITS and node.tag.endswith((":int", ":float")):
            raise WorldError(f"line {node.start_mark.line + 1}: the number has too many digits")
    raise WorldError(f"it holds more than {MAX_VALUES:,} values")


def _children(node: yaml.Node) -> Iterator[yaml.Node]:
    if isinstance(node, yaml.SequenceNode):
        yield from node.value
        return
    seen = set()
    for key, value in node.value:
        if not isinstance(key, yaml.ScalarNode):
            raise WorldError(f"line {key.start_mark.line + 1}: a key must be a plain word")
        if key.value in seen:
            raise WorldError(f"line {key.start_mark.line + 1}: {key.value} is written twice")
        seen.add(key.value)
        yield value
