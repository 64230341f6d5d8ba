import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import call_command

from goldsmith.cli import main

HEAVY = ["celery", "pyarrow", "openpyxl", "faker", "core.views", "django.db.migrations.loader"]


def test_with_no_command_the_commands_are_listed(capsys):
    with pytest.raises(SystemExit):
        main([])
    assert "Start the site and a worker" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "variables", "message"),
    [
        (["polish"], {}, "invalid choice: 'polish'"),
        (["serve", "--port", "99999"], {}, "a port is a number"),
        (["password-link", "nobody@example.com"], {}, "Nobody has an account"),
        (["worlds"], {"GOLDSMITH_HOME": __file__}, "as GOLDSMITH_HOME"),
        (["worlds"], {"DATABASE_URL": "mysql://user:hunter2@127.0.0.1/site"}, "DATABASE_URL must look like"),
        (["worlds"], {"DATABASE_URL": "postgresql://user:hunter2#@127.0.0.1/site"}, "DATABASE_URL cannot be read"),
        (["worlds"], {"REDIS_URL": "localhost"}, "REDIS_URL must look like"),
        (["worlds"], {"GOLDSMITH_URL": "example.com"}, "GOLDSMITH_URL must look like"),
        (["worlds"], {"GOLDSMITH_EMAIL_URL": "smtp://user:hunter2@127.0.0.1:port"}, "EMAIL_URL must look like"),
        (["worlds"], {"GOLDSMITH_EMAIL_URL": "smtp://user:hunter2@127.0.0.1"}, "needs GOLDSMITH_URL"),
    ],
)
def test_what_cannot_be_done_exits_2_with_a_plain_message(new_site, arguments, variables, message):
    done = new_site.run(*arguments, **variables)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert "hunter2" not in done.stderr


def test_export_on_an_empty_home_says_that_there_is_nothing_to_write(new_site, tmp_path):
    done = new_site.run("export", tmp_path / "out", "--format", "goldsmith", "--json")
    assert (done.returncode, done.stdout, (tmp_path / "out").exists()) == (0, "", False)
    assert "nothing was written" in done.stderr


def test_a_command_that_finds_no_task_names_the_other_projects(new_site, tmp_path):
    (tmp_path / "rules.md").write_text("Be kind.")
    new_site.run("import", tmp_path / "rules.md", "--project", "helpdesk")
    done = new_site.run("validate", "--json")
    assert (done.returncode, done.stdout) == (0, "")
    assert done.stderr == "The project default has no tasks. --project can name another: helpdesk.\n"


def test_a_damaged_database_is_reported_plainly(empty_site):
    empty_site.home.mkdir()
    (empty_site.home / "goldsmith.sqlite3").write_text("This is no database. " * 100)
    done = empty_site.run("worlds", DATABASE_URL="")
    assert (done.returncode, done.stderr) == (2, "goldsmith worlds: Cannot use the database: file is not a database\n")


def test_commands_that_start_together_on_an_empty_home_all_work(empty_site):
    with ThreadPoolExecutor(3) as pool:
        runs = list(pool.map(empty_site.run, ["replay"] * 3))
    assert [done.returncode for done in runs] == [0, 0, 0], [done.stderr for done in runs]


def test_grading_starts_without_the_heavy_libraries(new_site, tmp_path):
    (tmp_path / "runs.jsonl").touch()
    new_site.run("worlds")
    report = new_site.run("grade", tmp_path / "runs.jsonl", PYTHONPROFILEIMPORTTIME="1").stderr
    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "core.blobs" in imported
    assert imported & set(HEAVY) == set()


def test_the_migrations_match_the_models(db):
    output = io.StringIO()
    call_command("makemigrations", dry_run=True, stdout=output)
    assert output.getvalue() == "No changes detected\n"
