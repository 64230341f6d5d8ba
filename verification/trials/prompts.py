"""What a model is asked, and the ways in which asking can fail."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from verification.trials.transcript import Turn, Usage

Part = Literal["agent", "simulator", "planner", "judge"]


@dataclass(frozen=True)
class OfferedTool:
    name: str
    description: str
    input_schema: dict[str, Any]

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
    """A call gave no usable answer. The message is safe to show."""

    def __init__(self, message: str, *, passing: bool, wait: float | None = None, usage: Usage | None = None) -> None:
        super().__init__(message)
        self.passing = passing  # so worth trying again
        self.wait = wait  # seconds, where the provider names them
        self.usage = usage
