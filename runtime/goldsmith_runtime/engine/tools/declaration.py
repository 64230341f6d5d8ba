"""The keys that a tool file may have, and their short forms."""

from typing import Annotated, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from goldsmith_runtime.engine.definition import Action, ValueType, WorldError
from goldsmith_runtime.errors import plain_cause

Match = Literal["equals", "ignoring_case", "contains", "after", "from", "before", "until"]
Name = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]{0,63}$")]


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _spelt_out(entry: object) -> dict[str, object]:
    """Expand the short forms of an argument: `name`, `name!`, `name: match` and `name: {options}`."""
    match list(entry.items()) if isinstance(entry, dict) else [(entry, {})]:
        case [(str() as name, str() | dict() as given)]:
            options = {"match": given} if isinstance(given, str) else given
            return {**options, "name": name.removesuffix("!"), "required": name.endswith("!")}
    raise ValueError("write an argument as `name`, `name!` or `name: {options}`")


Names = Annotated[list[str], BeforeValidator(_listed)]
Arguments = Annotated[list[Annotated["ArgumentDeclaration", BeforeValidator(_spelt_out)]], BeforeValidator(_listed)]


class Declaration(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


class Format(Declaration):
    """The shape that a text must have. GLOB patterns, since a user's regular expression could run for hours."""

    glob: Names
    never: Names = Field(default_factory=list)
    example: str


class ArgumentDeclaration(Declaration):
    name: Name
    required: bool
    about: str | None = None
    column: str | None = None
    type: ValueType | None = None
    many: bool = False
    separator: Annotated[str, Field(min_length=1)] | None = None
    fields: Arguments | None = None
    pairs: bool = False
    clears: bool = False
    choices: list[str] | None = None
    references: str | Literal[False] | None = None
    exists: bool | None = None
    format: Format | None = None
    named: bool = False
    min: int | float | None = None
    max: int | float | None = None
    tidy: Literal["trim", "lower"] | None = None
    match: Match | None = None
    where: str | None = None


class Guard(Declaration):
    refuse: str
    say: str


class ToolDeclaration(Declaration):
    action: Action
    table: str
    about: str
    permission: str | None = None
    find: Arguments = Field(default_factory=list)
    set: Arguments = Field(default_factory=list)
    inputs: Arguments = Field(default_factory=list)
    needs: Literal["any"] | list[Names] = Field(default_factory=list)
    decides: str | None = None
    only: str | None = None
    order: str | None = None
    by: str | None = None
    measure: str | None = None
    also: dict[Name, str] = Field(default_factory=dict)
    limit: str | None = None
    offset: str | None = None
    must_find: bool = False
    otherwise: dict[str, str | int | bool | None] | None = None
    every: bool = False
    values: dict[str, str] = Field(default_factory=dict)
    unique: list[Names] = Field(default_factory=list)
    repeatable: Literal[True] | Names = Field(default_factory=list)
    guards: list[Guard] = Field(default_factory=list)
    sql: str | None = None
    function: str | None = None
    then: Names = Field(default_factory=list)
    omit: Names = Field(default_factory=list)
    names: bool = False
    answer: object = None

    @model_validator(mode="before")
    @classmethod
    def _name_the_action(cls, body: object) -> dict[str, object]:
        """Split a line such as `update: incident` into the action and the table."""
        body = body if isinstance(body, dict) else {}
        actions = [action for action in get_args(Action) if action in body]
        if len(actions) != 1:
            raise ValueError(f"say what the tool does to which table, with one of {', '.join(get_args(Action))}")
        rest = {key: value for key, value in body.items() if key != actions[0]}
        return {**rest, "action": actions[0], "table": body[actions[0]]}


def read_tool(body: object) -> ToolDeclaration:
    try:
        return ToolDeclaration.model_validate(body)
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f"{part + 1 if isinstance(part, int) else part}: " for part in first["loc"])
        cause = "there is no such key" if first["type"] == "extra_forbidden" else plain_cause(first)
        raise WorldError(place + cause) from error
