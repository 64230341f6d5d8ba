"""The table of what counts as right, as its template shows it."""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlencode

from goldsmith_runtime.engine.definition import World
from goldsmith_runtime.english import capitalised
from goldsmith_runtime.judging.describe import describe_demand
from goldsmith_runtime.results import DemandedCell, DemandedRow, Report
from goldsmith_runtime.task_file.spec import Exact, Facts, Free, Prose, TaskSpec, Verifier
from worlds.forms.values import Shown, show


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


def written_rows(report: Report, spec: TaskSpec, worlds: Mapping[str, World]) -> list[WrittenRow]:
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


def place_of(row: DemandedRow, cell: DemandedCell | None = None) -> str:
    return urlencode({"world": row.world, "of": row.table, "row": row.row} | ({"column": cell.column} if cell else {}))


def _line(report: Report, spec: TaskSpec, world: World, row: DemandedRow, cell: DemandedCell) -> CellLine:
    column = world.tables[row.table].columns[cell.column]
    if isinstance(cell.demand, Exact):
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
        unguarded=bool(report.assay or not spec.verifiers) and not guards and not needless,
        why_unchecked="Needs no check" if needless else "Not tested yet",
    )
