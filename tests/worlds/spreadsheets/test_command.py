import json
import shlex
from argparse import ArgumentParser

import pytest

from goldsmith.cli import read_rows
from goldsmith_runtime.errors import UserError
from tests.worlds.spreadsheets.reader import SEED
from worlds.services import save_seed


@pytest.fixture
def command(project, tmp_path, capsys):
    def run(text, *flags, table="configuration_item"):
        (tmp_path / "rows.csv").write_text(text, encoding="utf-8")
        parser = ArgumentParser()
        read_rows.add_arguments(parser)
        arguments = ["itsm", table, str(tmp_path / "rows.csv"), "--json", "--project", project.slug, *flags]
        status = read_rows.run(parser.parse_args(arguments))
        printed = capsys.readouterr()
        return status, [json.loads(line) for line in printed.out.splitlines()], printed.err

    return run


def test_it_prints_one_row_a_line_in_a_new_home(new_site, tmp_path):
    (tmp_path / "rows.csv").write_bytes("Name;Owner;Cost\r\nÉcran;Noor Haddad;349,99\r\n".encode("cp1252"))

    done = new_site.run("read-rows", "itsm", "configuration_item", str(tmp_path / "rows.csv"), "--json")

    assert (done.returncode, json.loads(done.stdout)) == (0, {"name": "Écran", "owner_id": "USER_003", "cost": 349.99})


def test_an_error_names_its_line_and_column_and_no_row_is_printed(command):
    status, rows, said = command("Name,Cost\nScale,5\nCamera,dear\n")

    assert (status, rows) == (2, [])
    assert "line 3, column B (Cost): “dear” is not a number." in said


def test_a_question_offers_the_flags_that_answer_it(command):
    text = "Owner,Created,Price\nMaria Santos,03/02/2026,5\n"
    status, _, said = command(text)
    offered = [line.strip().split("  ")[0] for line in said.splitlines() if "USER_019" in line or "day first" in line]

    assert status == 2
    assert command(text, *shlex.split(" ".join(offered)), "--column", "C=cost") == (
        0,
        [{"owner_id": "USER_019", "created_on": "2026-02-03 00:00:00", "cost": 5}],
        "",
    )


def test_names_come_from_the_projects_own_seeds_unless_one_is_chosen(command, project):
    users = [{**user, "first_name": "Noor", "last_name": "Haddad"} for user in SEED["users"][:1]]
    rows = {"organization": SEED["organization"], "role": SEED["role"], "location": SEED["location"], "users": users}
    save_seed(actor=None, project=project, world="itsm", name="ours", rows=rows)

    assert command("Owner\nNoor Haddad")[1] == [{"owner_id": "USER_001"}]
    assert command("Owner\nNoor Haddad", "--seed", "harbourline")[1] == [{"owner_id": "USER_003"}]


def test_broken_json_is_refused_with_the_files_name_and_the_place(command):
    with pytest.raises(UserError, match=r"rows\.csv: The JSON, line 1, column 16"):
        command('[{"name": "a"},]')


def test_columns_are_printed_in_the_tables_order_and_what_was_assumed_is_said(command):
    _, rows, said = command("cost,name\nn/a,Scale")

    assert list(rows[0].items()) == [("name", "Scale"), ("cost", None)]
    assert "“n/a” was taken as empty" in said


def test_an_unknown_table_or_seed_is_named(command):
    with pytest.raises(UserError, match="did you mean 'users'"):
        command("name\nx", table="user")
    with pytest.raises(UserError, match="no seed 'nowhere'"):
        command("name\nx", "--seed", "nowhere")
