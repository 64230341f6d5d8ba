"""Shape what counts as right for the templates: the gold's writes and lookups, and what else is accepted."""

from dataclasses import dataclass
from urllib.parse import urlencode

from authoring.drafts.lookups import lookups_of
from authoring.pins import pinned_worlds
from goldsmith_runtime.engine.definition import World
from goldsmith_runtime.english import capitalised, listed
from goldsmith_runtime.judging.describe import describe_allowed, describe_demand
from goldsmith_runtime.judging.prose.edits import holds_old
from goldsmith_runtime.judging.texts import holds_notes
from goldsmith_runtime.results import DemandedCell, DemandedRow, Report, has_rules
from goldsmith_runtime.runs.toolbox import Toolbox
from goldsmith_runtime.task_file.spec import Exact, Facts, Free, Prose, TaskSpec, Verifier, gold_run
from worlds.inputs.fields import label_of
from worlds.inputs.values import Shown, show


@dataclass(frozen=True)
class Guarded:
    """A cell or a whole write, and what checks it."""

    label: str
    anchor: str
    query: str  # names it in a URL
    guards: list[Verifier]
    checkable: bool
    unguarded: bool  # the assay tried it, and no verifier noticed
    why_unchecked: str


@dataclass(frozen=True)
class CellLine:
    check: Guarded
    before: Shown
    after: Shown
    accepted: str
    leeway: str  # what else passes, in words that follow `accepted`
    facts: Facts | None
    chosen: bool


@dataclass(frozen=True)
class WrittenRow:
    check: Guarded
    operation: str
    title: Shown
    steps: list[int]
    optional: bool
    cells: list[CellLine]
    folded: list[CellLine]  # of a new row, those that the gold left empty


@dataclass(frozen=True)
class OtherAnswer:
    summary: str
    is_gold: bool


@dataclass(frozen=True)
class Lookup:
    id: str
    number: int
    label: str
    arguments: list[tuple[str, str]]  # each one's label and value
    is_needed: bool  # the reply rests on it


def written_rows(report: Report, spec: TaskSpec) -> list[WrittenRow]:
    worlds = pinned_worlds(spec)
    numbers = {step.id: number for number, step in enumerate(spec.gold, 1)}
    rows = []
    for row in report.rows:
        world = worlds[row.world]
        folded = [c for c in row.cells if row.operation == "create" and c.after is None and not c.chosen]
        # A new row's id is not part of what is demanded.
        key = row.key if row.operation != "create" and row.key != row.title else ""
        rows.append(
            WrittenRow(
                check=_guarded(report, spec, world.tables[row.table].label, row, None),
                operation=row.operation,
                title=Shown(row.title or row.key, key),
                steps=[numbers[step] for step in row.steps if step in numbers],
                optional=row.optional,
                cells=[_line(report, spec, world, row, cell) for cell in row.cells if cell not in folded],
                folded=[_line(report, spec, world, row, cell) for cell in folded],
            )
        )
    return rows


def allowed_writes(report: Report, spec: TaskSpec) -> list[str]:
    worlds = pinned_worlds(spec)
    return [
        describe_allowed(world, allowed, report.titles_in(world.name))
        if (world := worlds.get(allowed.world or spec.worlds[0].world))
        else f"May write to {allowed.table} in a world that this task does not have."
        for allowed in spec.demands.allowed
    ]


def other_answers(spec: TaskSpec) -> list[OtherAnswer]:
    gold, toolbox = gold_run(spec), Toolbox(pinned_worlds(spec), None)
    answers = []
    for run in spec.alternatives:
        writes = [
            call.name for call in run.calls if (entry := toolbox.find(call.name, call.world)) and entry.tool.writes
        ]
        answers.append(OtherAnswer(label_of(listed(writes) or "a reply, with nothing changed"), is_gold=run == gold))
    return answers


def gold_lookups(report: Report, spec: TaskSpec) -> list[Lookup]:
    entries, lookups = lookups_of(spec), []
    for number, step in enumerate(spec.gold, 1):
        if entry := entries.get(step.id):
            known, titles = entry.tool.arguments, report.titles_in(entry.world)
            arguments = [
                (known[name].label if name in known else name, show(known.get(name), value, titles).text)
                for name, value in step.arguments.items()
            ]
            lookups.append(Lookup(step.id, number, label_of(entry.name), arguments, step.id in report.rests_on))
    return lookups


def place_of(row: DemandedRow, cell: DemandedCell | None = None) -> str:
    return urlencode({"world": row.world, "of": row.table, "row": row.row} | ({"column": cell.column} if cell else {}))


def _line(report: Report, spec: TaskSpec, world: World, row: DemandedRow, cell: DemandedCell) -> CellLine:
    column = world.tables[row.table].columns[cell.column]
    leeway = ""
    if cell.leeway == "dictated":
        is_added_to = cell.before and holds_notes(column) and not holds_old(cell.before, cell.after)
        accepted, leeway = "The dictated words", "in place of the old note, or after it" if is_added_to else ""
    elif cell.leeway == "untold":
        accepted, leeway = "Empty" if cell.after is None else "This", "or another value that a judge accepts"
    elif isinstance(cell.demand, Exact):
        accepted = (
            "Only empty" if cell.after is None else "These exact words" if column.compare == "prose" else "Only this"
        )
    else:
        accepted = capitalised(describe_demand(column, cell.demand, cell.after, world, report.titles_in(row.world)))
    return CellLine(
        check=_guarded(report, spec, column.label, row, cell),
        before=show(column, cell.before, report.titles_in(row.world)),
        after=show(column, cell.after, report.titles_in(row.world)),
        accepted=accepted,
        leeway=leeway,
        facts=cell.demand if isinstance(cell.demand, Prose) else None,
        chosen=cell.chosen,
    )


def _guarded(report: Report, spec: TaskSpec, label: str, row: DemandedRow, cell: DemandedCell | None) -> Guarded:
    guards = [verifier for verifier in spec.verifiers if verifier.id in (cell or row).guards]
    needless = isinstance(cell.demand, Free) if cell else row.optional
    return Guarded(
        label=label,
        anchor="-".join(["demand", row.table, row.row, *([cell.column] if cell else [])]),
        query=place_of(row, cell),
        guards=guards,
        checkable=not needless,
        unguarded=bool(report.assay or not has_rules(spec)) and not guards and not needless,
        why_unchecked="Needs no check" if needless else "Not tested yet",
    )
