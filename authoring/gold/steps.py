"""Played steps as the recorder, a review and a finding's proof show them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from authoring.gold import answers
from authoring.workbench.fields import label_of
from authoring.workbench.values import Shown, ShownChange, show, show_change
from verification.results import PlayedStep, Replay
from verification.spec import Step
from worlds.engine.definition import Tool, World


@dataclass(frozen=True)
class ShownArgument:
    label: str
    value: Shown
    from_step: int | None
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
    def broken(self) -> bool:
        return self.played.answer.ok == self.recorded.expect_refusal


def tool_of(worlds: Mapping[str, World], played: PlayedStep) -> Tool | None:
    world = worlds.get(played.world)
    return world.tools.get(played.name.removeprefix(f"{played.world}__")) if world else None


def show_steps(worlds: Mapping[str, World], replay: Replay, gold: Sequence[Step] = ()) -> list[ShownStep]:
    """`gold` adds the author's notes and marks, when the run is the gold."""
    recorded = gold or [Step(name=played.name) for played in replay.steps]
    numbers = {step.id: number for number, step in enumerate(gold, 1)}
    shown = []
    for number, (played, step) in enumerate(zip(replay.steps, recorded, strict=True), 1):
        world = worlds.get(played.world)
        shown.append(
            ShownStep(
                number=number,
                label=_label(worlds, played),
                played=played,
                recorded=step,
                arguments=_arguments(tool_of(worlds, played), played, step, replay, numbers),
                summary=answers.summary(world, played.answer.result, replay.titles_in(played.world)) if world else "",
                changes=[
                    show_change(worlds[played.world], change, replay.titles_in(played.world))
                    for change in played.changes
                ],
            )
        )
    return shown


def _label(worlds: Mapping[str, World], played: PlayedStep) -> str:
    tool = tool_of(worlds, played)
    return (
        f"{label_of(tool.name)} ({worlds[played.world].title})" if tool and len(worlds) > 1 else label_of(played.name)
    )


def _arguments(
    tool: Tool | None, played: PlayedStep, step: Step, replay: Replay, numbers: Mapping[str, int]
) -> list[ShownArgument]:
    shown = []
    for name, value in played.arguments.items():
        argument = tool.arguments.get(name) if tool else None
        source = step.sources.get(name)
        shown.append(
            ShownArgument(
                label=argument.label if argument else name,
                value=show(argument, value, replay.titles_in(played.world)),
                from_step=numbers.get(source.step) if source else None,
                unknowable=name in step.unknowable,
            )
        )
    return shown
