"""Turns a workbook's sheets into tables, inferring their types, keys, references and choices."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from goldsmith_runtime.engine.definition import Column, Reference, Table
from goldsmith_runtime.errors import UserError
from worlds.editor import proposing
from worlds.editor.names import id_pattern, name_for, singular
from worlds.editor.sandboxed.beginning import Source
from worlds.editor.sandboxed.cells import read_column, with_choices
from worlds.editor.sandboxed.questions import OpenQuestions
from worlds.editor.schema_text import ColumnPlan, table_sql
from worlds.spreadsheets.formats.workbook import workbook_sheets
from worlds.spreadsheets.layout.finding import Header, body_of, rows_in, top_lines
from worlds.spreadsheets.layout.header_lines import could_be_headings, likely_headers, units_in
from worlds.spreadsheets.layout.hidden_and_merged import hidden_columns_to_skip
from worlds.spreadsheets.results import Inquiry, Option, Question, first_notes
from worlds.spreadsheets.sheets import Line, Sheet, as_text, count_filled, in_quotes, is_filled, letter_of, squeezed

MAX_NOTES = 100
_NUMBERED = re.compile(r"([^{}]*[^{}\d])(\d{1,9})")
_FOR_READERS = ("readme", "instructions", "cover", "about")
_OWN_KIND = re.compile(r"(manager|parent|reports_to|supervisor)(_id)?")


@dataclass
class _Table:
    name: str
    sheet: str
    plans: dict[str, ColumnPlan] = field(default_factory=dict)
    values: dict[str, list[Any]] = field(default_factory=dict)
    key: str = ""
    pattern: str | None = None
    title: list[str] = field(default_factory=list)

    def names(self) -> dict[str, object]:
        """Return each row's key by its title, leaving out titles that rows share."""
        found: dict[str, object] = {}
        for key, *parts in zip(*(self.values[name] for name in (self.key, *self.title)), strict=True):
            title = " ".join(filter(None, parts)).casefold()
            found[title] = None if title in found else key
        return {title: key for title, key in found.items() if title and key is not None}


def from_workbook(data: bytes, answers: dict[str, str]) -> Source:
    tables: dict[str, _Table] = {}
    notes: list[str] = []
    questions: list[Question] = []
    for sheet in workbook_sheets(data, notes):
        table = _Table(name_for(singular(sheet.name.strip()), "table", tables), sheet.name.strip())
        prefix = f"{table.name}."  # An answer that names no table is for every sheet.
        inquiry = Inquiry(answers | {n.removeprefix(prefix): one for n, one in answers.items() if n.startswith(prefix)})
        try:
            if not (top := top_lines(sheet)):
                continue
            if squeezed(sheet.name) in _FOR_READERS and all(count_filled(cells) == 1 for _, cells in top):
                notes.append(f"The sheet {in_quotes(sheet.name)} was left out, since it holds no table.")
                continue
            if header := _header(sheet, top, inquiry):
                _read(table, header, inquiry)
        except UserError as error:
            raise UserError(f"sheet {in_quotes(sheet.name)}, {error}") from None
        tables[table.name] = table
        notes += [f"{table.sheet}: {note}" for note in inquiry.notes]
        for question in inquiry.questions:
            plan = table.plans.get(question.column or "")
            place = f"sheet {in_quotes(sheet.name)}" + (f", line {question.line}, {plan.label}" if plan else "")
            questions.append(replace(question, id=prefix + question.id, text=f"In {place}: {question.text}"))
    if questions:
        raise OpenQuestions(questions)
    tables = {name: table for name, table in tables.items() if table.plans}
    if not tables:
        raise UserError("every sheet is empty. Give each table a sheet, with its headings in the first row.")
    for table in tables.values():
        notes += _find_key(table, set(tables))
    for table in tables.values():
        for name in [name for name in table.plans if name not in (table.key, *table.title)]:
            notes += _find_reference(table, name, tables)
            if not table.plans[name].references:
                table.plans[name], table.values[name] = with_choices(table.plans[name], table.values[name], table.plans)
            if choices := table.plans[name].choices:
                listed = ", ".join(map(in_quotes, choices))
                notes.append(f"{table.sheet}: {table.plans[name].label} takes only {listed}. Add any other choices.")
    schema = "\n".join(table_sql(name, table.key, table.plans.values()) for name, table in tables.items())
    rows = {
        name: [dict(zip(table.values, row, strict=True)) for row in zip(*table.values.values(), strict=True)]
        for name, table in tables.items()
    }
    return Source(
        schema, rows, {name: _settings(table) for name, table in tables.items()}, first_notes(notes, MAX_NOTES)
    )


def _header(sheet: Sheet, top: list[Line], inquiry: Inquiry) -> Header | None:
    """Return the sheet's headings, or None while they have to be asked about."""
    headers = {str(line): Header(sheet, line, cells, 0, first) for first, (line, cells) in likely_headers(top)}
    first = next(iter(headers.values()))
    if len(headers) == 1 and could_be_headings(first.cells):
        return first
    options = [
        Option(line, f"Line {line}: {in_quotes(', '.join(map(as_text, filter(is_filled, header.cells))))}")
        for line, header in headers.items()
    ]
    options.append(Option("none", f"No line does, and the rows start on line {first.line}"))
    headers["none"] = Header(sheet, first.line - 1, [], 0, first.line)
    return headers.get(inquiry.ask(Question("headings", "Which line holds the headings?", options)) or "")


def _read(table: _Table, header: Header, inquiry: Inquiry) -> None:
    body = body_of(header, header.line + 1, inquiry.notes)
    lines = [header.cells, *(cells for _, cells in body)]
    labels = {}
    for position in sorted({position for cells in lines for position, cell in enumerate(cells) if is_filled(cell)}):
        heading = as_text(header.cells[position]) if position < len(header.cells) else ""
        labels[position] = " ".join(heading.split())[:100] or f"Column {letter_of(position)}"
    if units := units_in(body):
        inquiry.notes.append(f"Line {body.pop(0)[0]} holds units, which were added to the headings.")
        labels |= {position: f"{labels[position]} ({unit})" for position, unit in units.items()}
    for position in hidden_columns_to_skip(labels, header.sheet, inquiry):
        del labels[position]
    names: dict[int, str] = {}
    for position, label in labels.items():
        names[position] = name = name_for(label, "column", table.plans)
        table.plans[name] = ColumnPlan(name, label)
    columns = {name: Column(name, name, "text", "exact") for name in table.plans}
    body = rows_in(body, header.sheet, Table(table.name, table.sheet, table.sheet, (), columns, ()), names, inquiry)
    for position, name in names.items():
        cells = [(line, row[position] if position < len(row) else "") for line, row in body]
        table.plans[name], table.values[name] = read_column(table.plans[name], cells, inquiry)


def _find_key(table: _Table, tables: set[str]) -> list[str]:
    first = next(iter(table.plans))
    own = [f"{stem}{end}" for end in ("id", "code", "number", "no", "ref") for stem in (f"{table.name}_", "")]
    if re.search("(^|_)(id|sku|key)$", first) and first.removesuffix("_id") not in tables:
        own.append(first)
    notes = []
    for name in own:
        values = table.values.get(name)
        if values is not None and table.plans[name].kind in ("text", "integer"):
            if None not in values and len(set(values)) == len(values):
                table.key, table.pattern = name, _pattern(values)
                break
            notes.append(f"{table.sheet}: {table.plans[name].label} has gaps or repeats, so it is not the key.")
    else:
        table.key, table.pattern = name_for(f"{table.name} id", "id", table.plans), id_pattern(table.name)
        table.plans = {table.key: ColumnPlan(table.key, "ID")} | table.plans
        table.values[table.key] = [table.pattern.format(number + 1) for number in range(len(table.values[first]))]
        notes.append(f"{table.sheet} had no column of ids, so one was added.")
    texts = [name for name, plan in table.plans.items() if plan.kind in ("text", "prose") and name != table.key]
    table.title = proposing.title_columns(table.name, texts)
    for name in table.title:
        table.plans[name] = replace(table.plans[name], required=None not in table.values[name])
    return notes


def _pattern(keys: list[object]) -> str | None:
    """Return the pattern that the keys follow, such as B-{:03} for B-001 and B-002, so that new rows continue it."""
    found = [numbered for key in keys if (numbered := _NUMBERED.fullmatch(str(key)))]
    if len(found) < len(keys) or len({numbered[1] for numbered in found}) != 1:
        return None
    return f"{found[0][1]}{{:0{min(len(numbered[2]) for numbered in found)}}}"


def _find_reference(table: _Table, name: str, tables: dict[str, _Table]) -> list[str]:
    """Make a column a reference if each cell is the key or the title of a row in one table. Return notes on it."""
    plan, values = table.plans[name], table.values[name]
    filled = {value for value in values if value is not None}
    if not filled or plan.kind not in ("text", "integer"):
        return []

    def is_named(other: _Table) -> bool:
        return bool(_OWN_KIND.fullmatch(name)) if other is table else f"_{other.name}_" in f"_{name}_"

    for other in sorted(tables.values(), key=lambda other: not is_named(other)):
        # Any small numbers are some table's keys, and any two tables may share a name, so the heading must agree.
        if not is_named(other) and (plan.kind == "integer" or other is table):
            continue
        keys = other.names() | {str(key).casefold(): key for key in other.values[other.key]}
        strangers = sorted(str(value) for value in filled if str(value).casefold() not in keys)
        if not strangers:
            target = Reference(other.name, other.key)
            label = re.sub(r"(?i)[ _]id$", "", plan.label)
            table.plans[name] = replace(plan, label=label, kind=other.plans[other.key].kind, references=target)
            table.values[name] = [None if value is None else keys[str(value).casefold()] for value in values]
            return []
        if is_named(other) and len(strangers) < len(filled):
            cause = f"{in_quotes(strangers[0])} is not one row of {other.sheet}"
            return [f"{table.sheet}: {plan.label} was not made a reference, since {cause}."]
    return []


def _settings(table: _Table) -> dict[str, object]:
    columns: dict[str, dict[str, object]] = {name: {"label": plan.label} for name, plan in table.plans.items()}
    for name, plan in table.plans.items():
        if not (plan.choices or plan.references or name in (table.key, *table.title)):
            columns[name] |= proposing.column_settings(name, plan.kind)
    if table.pattern:
        columns[table.key]["pattern"] = table.pattern
    links = [name for name, plan in table.plans.items() if plan.references and plan.references.table != table.name]
    label = singular(table.sheet)
    plural = {"plural": table.sheet} if label != table.sheet or table.name in ("staff", "equipment", "stock") else {}
    return {"label": label, **plural, "title": table.title or links[:2] or [table.key], "columns": columns}
