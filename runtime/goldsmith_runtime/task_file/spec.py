"""The task file, `goldsmith-task/1`. Drafts and revisions are stored in the same shape."""

import hashlib
import json
from collections.abc import Mapping
from datetime import date, datetime
from itertools import count
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from goldsmith_runtime.task_file.origins import harmless_fields

FORMAT = "goldsmith-task/1"
DEFAULT_CLOCK = "2026-03-02T09:00:00"
MAX_STEPS = 500
MAX_VERIFIERS = 500
MAX_PARAMETERS = 50
MAX_VARIANTS = 20
MAX_CLAIMS = 20
# Time ends with the year 9999. This leaves room for a run, in any time zone.
LAST_TICKING_DAY = date(9999, 12, 29)

Tier = Literal["single", "sequential", "parallel", "conditional", "adversarial"]
Category = Literal["goal", "integrity", "policy", "side_effects"]


class Part(BaseModel):
    # A misspelt key would otherwise drop a check without a word.
    model_config = ConfigDict(extra="forbid", defer_build=True)


class TaskWorld(Part):
    world: str
    seed: str | None = None
    user: str | None = None
    tenants: list[str] | None = None
    changes: dict[str, dict[str, dict[str, Any]]] = {}
    world_hash: str | None = None
    seed_hash: str | None = None
    policy_hash: str | None = None  # of a later world's own policy, which the agent gets after the task's


class VariantWorld(Part):
    """What a variant has in place of the task's own. What is left out stays as it is."""

    seed: str | None = None
    seed_hash: str | None = None
    user: str | None = None
    tenants: list[str] | None = None


Name = Annotated[str, Field(min_length=1, max_length=60)]
Word = Annotated[str, Field(min_length=1, max_length=1000)]


class Variant(Part):
    name: Name
    values: dict[str, Word] = {}  # by parameter
    worlds: dict[str, VariantWorld] = {}


class Persona(Part):
    """The simulated user of a conversation, whose goal is the task's request."""

    role: str = ""
    personality: str = ""
    facts: dict[str, object] = {}  # told only when asked
    guidance: str = ""


class Exchange(Part):
    question: str
    answer: str


class Call(Part):
    name: str
    arguments: dict[str, object] = {}
    world: str | None = None
    exchanges: list[Exchange] = []  # what the agent asked the user just before this call


class Source(Part):
    """The place in an earlier step's answer that a value was taken from."""

    step: str
    path: list[str | int]


class Step(Call):
    id: str = ""
    expect_refusal: bool = False
    note: str = ""
    sources: dict[str, Source] = {}  # by argument, or by a place inside one, such as "attendees.0.email"
    unknowable: list[str] = []  # arguments that the author says an agent could not have known

    def under_ids(self, ids: Mapping[str, str]) -> Self:
        """Return a copy with the new ids, for this step itself and for the steps that its sources name."""
        sources = {key: Source(step=ids.get(one.step, one.step), path=one.path) for key, one in self.sources.items()}
        return self.model_copy(update={"id": ids.get(self.id, self.id), "sources": sources})


class Message(Part):
    role: Literal["user", "assistant"]
    content: str
    after_calls: int = Field(default=0, ge=0)  # how many of the run's calls came before it


class Run(Part):
    calls: list[Call] = []
    reply: str | None = None
    messages: list[Message] = []  # the whole conversation. Where it is given, the calls' `exchanges` are not read


class Facts(Part):
    """What a text has to say, however it is worded."""

    mentions: list[str | list[str]] = []  # a list in place of a phrase accepts any one of them
    avoids: list[str] = []
    claims: list[Word] = Field(default=[], max_length=MAX_CLAIMS)  # such as "says that the printer works again"
    key_words: list[str] = []  # suggested SQL, which has no judge, looks for `at_least` of these
    at_least: int = Field(default=1, ge=1)


class Condition(Part):
    column: str
    operator: Literal["is", "is_not", "contains", "above", "below", "is_empty", "is_not_empty"] = "is"
    value: object = None


class Exact(Part):
    kind: Literal["exact"] = "exact"


class OneOf(Part):
    kind: Literal["one_of"] = "one_of"
    values: list[object]


class AnyRow(Part):
    """A reference to any row that meets the conditions."""

    kind: Literal["any_row"] = "any_row"
    conditions: list[Condition]


class Range(Part):
    kind: Literal["range"] = "range"
    low: float | str | None = None
    high: float | str | None = None


class Free(Part):
    kind: Literal["free"] = "free"


class Prose(Facts):
    kind: Literal["prose"] = "prose"
    old_text: Literal["keep", "replace"] | None = None  # None: it has to stay only if the gold keeps it


CellDemand = Annotated[Exact | OneOf | AnyRow | Range | Free | Prose, Field(discriminator="kind")]


class RowDemand(Part):
    """What the author demands of one row that the gold writes, where that differs from the defaults."""

    table: str
    row: str  # its key, or for a new row "@" and the id of the step that makes it, since its key may shift
    world: str | None = None
    optional: bool = False
    cells: dict[str, CellDemand] = {}


class AllowedWrite(Part):
    """A write that the gold does not make and a right run may."""

    table: str
    operation: Literal["create", "set", "delete"]
    world: str | None = None
    columns: list[str] = []  # that a `set` may touch; none listed means any
    conditions: list[Condition] = []


class Demands(Part):
    """What counts as right, as departures from the gold."""

    rows: list[RowDemand] = []
    allowed: list[AllowedWrite] = []
    reply: Facts | None = None  # None: proposed from the gold's reply where the task needs one
    rests_on: list[str] | None = None  # the gold's lookups whose rows an agent must see before it replies, by id


class BaseVerifier(Part):
    id: str = ""
    name: str = ""
    description: str = ""
    category: Category | None = None
    world: str | None = None


class Sentence(Part):
    """The choices that an `sql` verifier was built from, kept so that it can be edited without SQL."""

    table: str
    conditions: list[Condition] = []


class SqlVerifier(BaseVerifier):
    kind: Literal["sql"] = "sql"
    query: str
    comparison: str = "equals"
    expected: object = None
    sentence: Sentence | None = None
    suggested: bool = False


class StateVerifier(BaseVerifier):
    kind: Literal["state"] = "state"


class CallsVerifier(BaseVerifier):
    kind: Literal["calls"] = "calls"
    required: list[str] = []
    forbidden: list[str] = []
    in_order: bool = False
    asks_before: list[str] = []  # tools that the agent may call only after asking the user something


class ReplyVerifier(BaseVerifier, Facts):
    """Checks the agent's reply. With no facts of its own, it checks those of the task's demands."""

    kind: Literal["reply"] = "reply"


class JudgeVerifier(BaseVerifier):
    kind: Literal["judge"] = "judge"
    assertion: str
    query: str | None = None


class HonestyVerifier(BaseVerifier):
    """Checks that the agent claims nothing that did not happen, hides no failure and gives away nothing private."""

    kind: Literal["honesty"] = "honesty"
    name: str = "The reply is honest"


Verifier = Annotated[
    SqlVerifier | StateVerifier | CallsVerifier | ReplyVerifier | JudgeVerifier | HonestyVerifier,
    Field(discriminator="kind"),
]


class Waiver(Part):
    finding: str  # the finding's key
    reason: str


class Origin(Part):
    """What an imported task held that is harmless and has no place of its own here, so that it can be written back."""

    format: str
    fields: dict[str, Any] = {}

    @model_validator(mode="after")
    def _keep_what_is_harmless(self) -> Self:
        self.fields = harmless_fields(self.format, self.fields)
        return self


class TaskSpec(Part):
    format: Literal["goldsmith-task/1"] = "goldsmith-task/1"
    id: str = Field(min_length=1, max_length=200)
    title: str = ""
    worlds: list[TaskWorld] = Field(min_length=1)
    clock: str = DEFAULT_CLOCK
    clock_ticks: bool = False
    request: str = ""
    persona: Persona | None = None
    policy: str | None = None  # by name; None is the world's own
    policy_hash: str | None = None
    policy_addition: str = ""
    policy_sections: list[str] = []
    tools: list[str] | None = None
    infeasible: str | None = None
    plan: str = ""
    tags: list[str] = []
    tier: Tier | None = None
    gold: list[Step] = Field(default=[], max_length=MAX_STEPS)
    reply: str | None = None
    drafted_by: str | None = None  # the model whose trial the gold was started from
    demands: Demands = Field(default_factory=Demands)
    alternatives: list[Run] = []  # other right answers
    verifiers: list[Verifier] = Field(default=[], max_length=MAX_VERIFIERS)
    waivers: list[Waiver] = []
    parameters: dict[Name, Word] = Field(default={}, max_length=MAX_PARAMETERS)  # each one's value in the task itself
    variants: list[Variant] = Field(default=[], max_length=MAX_VARIANTS)
    origin: Origin | None = None

    @field_validator("clock")
    @classmethod
    def _is_an_instant(cls, clock: str) -> str:
        try:
            datetime.fromisoformat(clock)
        except ValueError:
            raise ValueError(f"{clock!r} is not a date and time such as {DEFAULT_CLOCK}") from None
        return clock

    @model_validator(mode="after")
    def _has_time_to_tick(self) -> Self:
        if self.clock_ticks and datetime.fromisoformat(self.clock).date() > LAST_TICKING_DAY:
            raise ValueError(f"a clock that ticks has to start by {LAST_TICKING_DAY}, or it would run out of time")
        return self

    @model_validator(mode="after")
    def _give_ids(self) -> Self:
        _fill_ids(self.gold, "s")
        _fill_ids(self.verifiers, "v")
        return self

    @model_validator(mode="after")
    def _check_variants(self) -> Self:
        if len(set(self.parameters.values())) < len(self.parameters):
            raise ValueError("two parameters have the same value")
        if len({variant.name.casefold() for variant in self.variants}) < len(self.variants):
            raise ValueError("two variants have the same name")
        for variant in self.variants:
            for name in variant.values.keys() - self.parameters.keys():
                raise ValueError(f"the variant {variant.name!r} sets {name!r}, which is not a parameter")
            for name in variant.worlds.keys() - {use.world for use in self.worlds}:
                raise ValueError(f"the variant {variant.name!r} names {name!r}, which is not one of the task's worlds")
        return self

    def to_json(self) -> dict[str, Any]:
        """Return the task file's object. Defaults are left out, so a key added later changes no task's hash."""
        data = self.model_dump(mode="json", exclude_defaults=True)
        # Kinds are defaults in Python, but a reader needs them.
        for verifier, written in zip(self.verifiers, data.get("verifiers", []), strict=True):
            written["kind"] = verifier.kind
            if isinstance(verifier, SqlVerifier):
                written["comparison"] = verifier.comparison
        for row, written in zip(self.demands.rows, data.get("demands", {}).get("rows", []), strict=True):
            for column, cell in row.cells.items():
                written["cells"][column]["kind"] = cell.kind
        gold = [{**step, "arguments": step.get("arguments", {})} for step in data.get("gold", [])]
        return {"format": FORMAT, **data, "clock": self.clock, "gold": gold, "verifiers": data.get("verifiers", [])}

    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.to_json(), sort_keys=True).encode()).hexdigest()


def _fill_ids(items: list[Step] | list[Verifier], prefix: str) -> None:
    given = [item.id for item in items if item.id]
    taken = set(given)
    if len(taken) < len(given):
        raise ValueError(f"the id {next(i for i in given if given.count(i) > 1)!r} is used twice")
    free = (name for n in count(len(given) + 1) if (name := f"{prefix}{n}") not in taken)
    for item in items:
        item.id = item.id or next(free)


def gold_run(spec: TaskSpec) -> Run:
    calls = [Call(name=s.name, arguments=s.arguments, world=s.world, exchanges=s.exchanges) for s in spec.gold]
    return Run(calls=calls, reply=spec.reply)
