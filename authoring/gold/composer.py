"""The form in which a step is written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.http import QueryDict
from pydantic import ValidationError

from authoring.task_page.steps import tool_label
from goldsmith_runtime.engine.definition import Argument, Tool, World
from goldsmith_runtime.english import listed
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.results import PlayedStep
from goldsmith_runtime.runs.sources import links_of, lost_links
from goldsmith_runtime.runs.toolbox import Toolbox
from goldsmith_runtime.task_file.spec import Exchange, Source, Step
from worlds.inputs.fields import Field, Picker, as_text, build_field, read_field, typed_text

# With more optional fields than this, they wait behind buttons.
OPTIONAL_SHOWN = 4
EXCHANGES = Argument(
    "exchanges",
    "Before this call, the agent asks the user",
    "list",
    item=Argument(
        "exchange",
        "Question and answer",
        "object",
        fields=(Argument("question", "The agent asks", "text"), Argument("answer", "The user answers", "text")),
    ),
)


@dataclass(frozen=True)
class ToolChoice:
    value: str
    label: str
    world: str
    tool: Tool


@dataclass(frozen=True)
class ArgumentField:
    field: Field
    source: str  # as JSON
    hidden: bool


def tool_choices(worlds: Mapping[str, World]) -> dict[str, ToolChoice]:
    """Return the worlds' tools by the names that the agent calls them by."""
    return {
        entry.name: ToolChoice(entry.name, tool_label(worlds, entry.world, entry.tool), entry.world, entry.tool)
        for entry in Toolbox(worlds, None).tools
    }


def argument_fields(tool: Tool, step: Step, picker: Picker) -> list[ArgumentField]:
    arguments = sorted(tool.arguments.values(), key=lambda argument: not argument.required)
    crowded = sum(not argument.required for argument in arguments) > OPTIONAL_SHOWN
    return [
        ArgumentField(
            field=build_field(argument, f"argument.{argument.name}", step.arguments.get(argument.name), picker),
            source=source.model_dump_json() if (source := step.sources.get(argument.name)) else "",
            hidden=crowded and not argument.required and argument.name not in step.arguments,
        )
        for argument in arguments
    ]


def without_lost_values(step: Step, earlier: Sequence[PlayedStep]) -> Step:
    """Empty each field whose source is gone, since its old id may now be another record's."""
    lost = {str(link.path[0]) for link in lost_links(step, {played.id: played.answer for played in earlier})}
    arguments = {name: value for name, value in step.arguments.items() if name not in lost}
    sources = {name: source for name, source in step.sources.items() if name not in lost}
    return step.model_copy(update={"arguments": arguments | dict.fromkeys(lost), "sources": sources})


def exchanges_field(step: Step, picker: Picker) -> Field:
    return build_field(EXCHANGES, "exchanges", [exchange.model_dump() for exchange in step.exchanges], picker)


def read_step(choice: ToolChoice, data: QueryDict, clock: str, old: Step) -> Step:
    arguments: dict[str, object] = {}
    for name, argument in choice.tool.arguments.items():
        # A value that the form cannot spell, such as an imported empty text, stays while its field is untouched.
        untouched = name in old.arguments and data.getlist(f"argument.{name}") == [as_text(old.arguments[name])]
        if untouched:
            arguments[name] = old.arguments[name]
        elif (value := read_field(argument, f"argument.{name}", data, clock)) is not None:
            arguments[name] = value
    empty = [one.label for name, one in choice.tool.arguments.items() if one.required and name not in arguments]
    if empty and "expect_refusal" not in data:
        raise UserError(f"Fill in {listed(empty, 'and')} first.")
    exchanges = read_field(EXCHANGES, "exchanges", data, clock) or []
    return Step(
        id=old.id,
        name=choice.value,
        world=old.world if old.name == choice.value else None,
        arguments=arguments,
        sources=_sources(data, arguments, old),
        note=typed_text(data, "note"),
        expect_refusal="expect_refusal" in data,
        unknowable=[name for name in data.getlist("unknowable") if name in arguments],
        exchanges=[Exchange(question=one.get("question", ""), answer=one.get("answer", "")) for one in exchanges],
    )


def _sources(data: QueryDict, arguments: dict[str, object], old: Step) -> dict[str, Source]:
    sent = {name: _source(text) for name in arguments if (text := data.get(f"source.{name}"))}
    # A source that came back with another value is left over from before, and would put the old value back.
    stale = {link.key for link in links_of(old) if sent.get(link.key) == link.source}
    return {name: one for name, one in sent.items() if name not in stale or arguments[name] == old.arguments[name]}


def _source(text: str) -> Source:
    try:
        return Source.model_validate_json(text)
    except ValidationError:
        raise UserError("The page sent a value's source in a form that cannot be read. Reload it.") from None
