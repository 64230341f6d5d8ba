"""What a model is asked, and the ways in which asking can fail."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, Protocol

from goldsmith_runtime.providers.transcript import Turn, Usage

Examiner = Literal["judge", "simulator", "planner"]  # the parts that other models play in a trial
Part = Literal["agent"] | Examiner
NO_REPLY = "(no reply)"  # Stands for an empty answer in a later request, since providers refuse an empty message.


class Described(Protocol):
    """A tool, as far as an agent is told of it."""

    @property
    def name(self) -> str: ...
    @property
    def description(self) -> str: ...
    @property
    def input_schema(self) -> Mapping[str, object]: ...


def function_schema(tool: Described) -> dict[str, object]:
    """Describe a tool in OpenAI's shape, which ATIF and TRL use too."""
    function = {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}
    return {"type": "function", "function": function}


@dataclass(frozen=True)
class OfferedTool:
    name: str
    description: str
    input_schema: Mapping[str, object]

    @cached_property
    def characters(self) -> int:
        return len(self.name) + len(self.description) + len(json.dumps(self.input_schema))


@dataclass(frozen=True)
class Prompt:
    system: str
    turns: list[Turn]
    tools: list[OfferedTool] = field(default_factory=list)

    @property
    def characters(self) -> int:
        return len(self.system) + sum(tool.characters for tool in self.tools) + sum(map(characters_in, self.turns))


def question(instructions: str, text: str) -> Prompt:
    return Prompt(instructions, [Turn(role="user", text=text)])


def characters_in(turn: Turn) -> int:
    calls = sum(len(call.name) + len(call.malformed or json.dumps(call.arguments)) for call in turn.calls)
    return len(turn.text) + len(turn.reasoning) + calls


class ModelFault(Exception):
    """A call to a model gave no usable answer. The message is safe to show."""

    def __init__(self, message: str, *, passing: bool, usage: Usage | None = None) -> None:
        super().__init__(message)
        self.passing = passing  # whether it may go away, so that the call is worth trying again
        self.usage = usage


class Busy(ModelFault):
    """The provider wants the call made later: after `wait` seconds, if it says when."""

    def __init__(self, message: str, wait: float | None) -> None:
        super().__init__(message, passing=True)
        self.wait = wait


class CutOff(ModelFault):
    """The answer did not fit in the tokens that it was allowed."""

    def __init__(self, tokens: int, usage: Usage | None = None) -> None:
        message = f"The answer was cut off at {tokens:,} tokens, or at the end of the model's context."
        super().__init__(message, passing=False, usage=usage)
