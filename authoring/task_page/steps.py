"""Played steps as the recorder, a review and a finding's proof show them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from goldsmith_runtime.engine.definition import Tool, World
from goldsmith_runtime.engine.state import Answer
from goldsmith_runtime.results import PlayedStep, Replay
from goldsmith_runtime.runs.sources import links_of, lost_links, why_lost
from goldsmith_runtime.task_file.spec import Step
from worlds.inputs import answers
from worlds.inputs.fields import label_of
from worlds.inputs.values import Shown, ShownChange, show, show_change


@dataclass(frozen=True)
class ShownArgument:
    label: str
    value: Shown
    from_steps: list[int]
    lost_from: str  # the value's source, if that no longer gives it
    unknowable: bool


@dataclass(frozen=True)
class ShownStep:
    number: int
    label: str
    played: PlayedStep
    recorded: Step
    arguments: list[ShownArgument]
    summary: str
    changes: list[ShownChange]

    @property
    def has_lost_value(self) -> bool:
        return any(argument.lost_from for argument in self.arguments)

    @property
    def broken(self) -> bool:
        return self.has_lost_value or self.played.answer.ok == self.recorded.expect_refusal


def tool_of(worlds: Mapping[str, World], played: PlayedStep) -> Tool | None:
    world = worlds.get(played.world)
    return world.tools.get(played.name.removeprefix(f"{played.world}__")) if world else None


def tool_label(worlds: Mapping[str, World], world: str, tool: Tool) -> str:
    return label_of(tool.name) + (f" ({worlds[world].title})" if len(worlds) > 1 else "")


def show_steps(worlds: Mapping[str, World], replay: Replay, gold: Sequence[Step] = ()) -> list[ShownStep]:
    """Prepare played steps for a page. If the run is the gold, pass `gold` to add the author's notes and marks."""
    recorded = gold or [Step(name=played.name) for played in replay.steps]
    numbers = {step.id: number for number, step in enumerate(gold, 1)}
    shown, earlier = [], dict[str, Answer]()
    for number, (played, step) in enumerate(zip(replay.steps, recorded, strict=True), 1):
        world, tool, titles = worlds.get(played.world), tool_of(worlds, played), replay.titles_in(played.world)
        lost = {link.path[0]: why_lost(link, step, gold) for link in lost_links(step, earlier)}
        earlier[step.id] = played.answer
        arguments = []
        for name, value in played.arguments.items():
            argument = tool.arguments.get(name) if tool else None
            sources = {link.source.step for link in links_of(step) if link.path[0] == name}
            arguments.append(
                ShownArgument(
                    label=argument.label if argument else name,
                    value=show(argument, value, titles),
                    from_steps=sorted(numbers[one] for one in sources if one in numbers),
                    lost_from=lost.get(name, ""),
                    unknowable=name in step.unknowable,
                )
            )
        shown.append(
            ShownStep(
                number=number,
                label=tool_label(worlds, played.world, tool) if tool else label_of(played.name),
                played=played,
                recorded=step,
                arguments=arguments,
                summary=answers.summary(world, played.answer.result, titles) if world else "",
                changes=[show_change(worlds[played.world], change, titles) for change in played.changes],
            )
        )
    return shown
