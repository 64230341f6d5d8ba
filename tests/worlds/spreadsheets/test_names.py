"""What the grid shows for a reference, and what a download holds, reads back in every bundled world."""

import csv
import io
import json

import pytest

from authoring import judging
from authoring.data.sandboxed.reading import titles_around
from goldsmith_runtime.engine.session import open_session
from goldsmith_runtime.task_file.spec import TaskSpec, TaskWorld
from worlds.inputs.values import show
from worlds.spreadsheets.cells.lookup import SessionLookup
from worlds.spreadsheets.reading import read_rows
from worlds.spreadsheets.results import Choices
from worlds.spreadsheets.writing import write_csv

SEEDS = {"calendar": "larkspur", "csm": "tidewell", "erp": "wrenfield", "hr": "larkspur", "itsm": "harbourline"}
NAMESAKE = {"user": {"10": {"set": {"first_name": "Ravi", "last_name": "Chandran"}}}}


def opened(project, world, changes=None):
    spec = TaskSpec(id="names", worlds=[TaskWorld(world=world, seed=SEEDS[world], changes=changes or {})])
    return open_session(judging.case_of(project, spec).starts[world])


def read(session, table, column, cells, answers=None):
    file = io.StringIO()
    csv.writer(file, quoting=csv.QUOTE_ALL).writerows([[column, "unused"], *([cell, ""] for cell in cells)])
    return read_rows(file.getvalue(), session.world.tables[table], SessionLookup(session), Choices(answers or {}))


def values(reading, column):
    assert reading.ready, reading
    return [row.values[column] for row in reading.rows]


@pytest.mark.parametrize("world", SEEDS)
def test_every_reference_reads_back_as_it_is_shown_and_downloaded(project, world):
    with opened(project, world) as session:
        for table in session.world.tables.values():
            rows = session.rows(table.name)
            titles = titles_around(session, [(table, row) for row in rows])
            downloaded = read_rows(write_csv(table, rows), table, SessionLookup(session))
            for name, column in table.columns.items():
                if not (column.references or column.lists):
                    continue
                assert values(downloaded, name) == [row[name] for row in rows]
                if not (shown := {row[name]: show(column, row[name], titles) for row in rows if row[name]}):
                    continue
                with_ids = read(session, table.name, name, [f"{one.text} {one.detail}" for one in shown.values()])
                assert values(with_ids, name) == list(shown)
                by_name = read(session, table.name, name, [one.text for one in shown.values()])
                offered = {option.value for question in by_name.questions for option in question.options}
                for key, row in zip(shown, by_name.rows, strict=True):
                    assert not row.errors
                    assert row.values[name] == key if name in row.values else str(key) in offered


def test_a_row_that_is_named_after_a_person_goes_by_their_names(project):
    with opened(project, "hr") as session:
        [ravi] = session.rows("user", "last_name = 'Chandran'")
        [profile] = session.rows("hr_profile", "user_id = ?", (ravi["user_id"],))
        reading = read(session, "hr_case", "Opened for", ["Ravi Chandran", "Chandran, Ravi", ravi["email"]])
        assert values(reading, "opened_for") == [profile["hr_profile_id"]] * 3
        [row] = read(session, "hr_case", "Opened for", ["Ravi Chandron"]).rows
        assert row.errors["opened_for"].endswith("Did you mean “Ravi Chandran”?")


def test_namesakes_are_asked_about_and_told_apart_by_their_addresses(project):
    with opened(project, "hr", NAMESAKE) as session:
        [question] = read(session, "hr_case", "Opened for", ["Ravi Chandran"]).questions
        addresses = [row["email"] for row in session.rows("user", "last_name = 'Chandran'")]
        assert len(question.options) == 2
        assert all(any(address in option.label for option in question.options) for address in addresses)


def test_a_list_is_read_name_by_name(project):
    with opened(project, "hr", NAMESAKE) as session:
        cells = ["2, Chandran, Ravi"]
        [question] = read(session, "hr_criteria", "users", cells).questions
        [listed] = values(read(session, "hr_criteria", "users", cells, {question.id: "10"}), "users")
        assert json.loads(listed) == [2, 10]
        [row] = read(session, "hr_criteria", "users", ["2, Nobody"]).rows
        assert "holds “Nobody”, which names no user." in row.errors["users"]
