import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from decimal import Decimal
from uuid import uuid4

import pytest
from django.db import IntegrityError, connection
from django.db.models import JSONField, Value

from core import blobs
from core.models import AuditEntry, Blob, Job, Project, User, Worker
from core.projects import project_named
from goldsmith.backup.dialects import dialect
from goldsmith.backup.restoring import work_held
from goldsmith_runtime.errors import UserError
from publishing.hub.tokens import save_token, token_of
from tests.backup.backups import edited, restore, saved, tables_in, unpacked
from verification.model_keys import endpoint_of
from verification.model_setup.services import save_model
from verification.models import Budget, JudgeCall, Model
from worlds.services import find_seed, save_policy

ODD = "\t tab \\N \\. \\\\ \r\n 'q' \"q\" %s \x7f \u2028 é 日本 🔧 \\u0000\n"
INSTANT = datetime(1999, 12, 31, 23, 59, 59, 999_999, UTC)


def job(project, **fields):
    return Job.objects.create(project=project, kind="test", queue="validation", overdue_at=INSTANT, **fields)


def store_keys(project):
    model = Model(name="Local", provider="compatible", model_id="m", base_url="http://127.0.0.1:1/v1")
    save_model(actor=None, model=model, key="a-model-key")
    save_token(actor=None, project=project, token="a-hub-token")


def test_every_value_comes_back_exactly(here, project):
    payload = {"z": [1.5, 2**62, None, True], "a": {"": ODD}}
    done = {"state": "done", "error": ODD * 500, "progress_note": ODD, "finished_at": INSTANT.replace(microsecond=0)}
    no_result, null_result = (
        job(project, payload=payload, **done),
        job(project, result=Value(None, JSONField()), **done),
    )
    Job.objects.filter(pk=(deleted := job(project).pk)).delete()
    Budget.objects.create(project=project, dollars=Decimal("99999999.000001"))
    model = Model.objects.create(name="Judge", provider="compatible", model_id="m")
    call = JudgeCall.objects.create(pk=uuid4(), project=project, model=model, reserved=1)
    contents = [b"", bytes(range(256)) * 10_000]
    digests = list(map(blobs.put, contents))
    Worker.objects.create(name="On the old machine", queues=[], seen_at=INSTANT)
    before, key = saved(), here.SECRET_KEY
    here.SECRET_KEY = "a later key"
    Project.objects.create(slug="later", name="Later")

    assert restore(before).keeps_sign_ins
    after = tables_in(saved())
    assert after["core_auditentry"].pop()["action"] == "site.restored" and after == tables_in(before)
    found = Job.objects.get(result__isnull=True, overdue_at=INSTANT, finished_at=done["finished_at"])
    assert (found, found.payload, found.error, found.progress_note) == (no_result, payload, ODD * 500, ODD)
    assert connection.vendor == "postgresql" or list(found.payload) == ["z", "a"]
    assert Job.objects.get(result=Value(None, JSONField())) == null_result
    assert Budget.objects.get().dollars == Decimal("99999999.000001")
    assert JudgeCall.objects.filter(pk=call.pk).exists()
    assert tables_in(before)["verification_judgecall"][0]["id"] == call.pk.hex
    assert [bytes(Blob.objects.get(pk=digest).content) for digest in digests] == contents
    assert job(project).pk == deleted + 1
    assert not Worker.objects.exists()
    assert here.SECRET_KEY == key == (here.HOME / "secret-key").read_text()
    with pytest.raises(IntegrityError, match="append-only"), connection.cursor() as cursor:
        cursor.execute("DELETE FROM core_auditentry")


def test_what_postgresql_cannot_hold_is_replaced_and_reported(here, project):
    job(project, error="NUL_HERE", payload={"text": "ODD_HERE"})
    odd = "\0 \ud83d 🔧 \\u0000"
    content = edited(saved(), b"ODD_HERE", json.dumps(json.dumps(odd)[1:-1])[1:-1].encode())
    altered = restore(edited(content, b"NUL_HERE", rb"a\u0000b")).altered
    found = Job.objects.values_list("error", "payload").get()
    if connection.vendor == "postgresql":
        assert (found, altered) == (("a\ufffdb", {"text": "\ufffd \ufffd 🔧 \\u0000"}), {"core_job": 2})
    else:
        assert (found, altered) == (("a\0b", {"text": odd}), {})


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'"vic@example.com"', b'"ada@example.com"', "The table core_user does not fit"),
        (b'[77, "helpdesk"', b'[78, "helpdesk"', "a row refers to one that is missing"),
    ],
)
@pytest.mark.sampled
def test_a_restore_that_fails_midway_changes_nothing(here, old, new, cause):
    project = Project.objects.create(pk=77, slug="helpdesk", name="Helpdesk")
    for name in ("ada", "vic"):
        user = User.objects.create(email=f"{name}@example.com", password="a-password-hash")
        project.memberships.create(user=user, role="author")
    faulty = edited(edited(saved(), old, new), here.SECRET_KEY.encode(), b"another-key")
    User.objects.create(email="lena@example.com")
    before, key = tables_in(saved()), here.SECRET_KEY
    with pytest.raises(UserError, match=cause) as refused:
        restore(faulty)
    assert "a-password-hash" not in str(refused.value)
    assert tables_in(saved()) == before
    assert here.SECRET_KEY == key == (here.HOME / "secret-key").read_text()
    assert not list(here.HOME.glob("*.part"))


def test_a_backup_is_of_one_instant_and_holds_no_writer_up(here, project, monkeypatch):
    def write():
        try:
            job(Project.objects.create(slug=f"p{Project.objects.count()}", name="Later"))
        finally:
            connection.close()

    def rows_after_a_write(shape):
        with ThreadPoolExecutor(1) as other:
            other.submit(write).result()
        return rows(shape)

    rows = dialect().rows
    monkeypatch.setattr(dialect(), "rows", rows_after_a_write)
    tables = tables_in(saved())
    assert (len(tables["core_project"]), tables["core_job"]) == (1, [])
    assert Job.objects.count() == len(tables)


def test_stored_keys_are_sealed_anew_for_a_site_whose_key_is_in_the_environment(here, project, monkeypatch):
    store_keys(project)
    content, in_home = saved(), here.SECRET_KEY
    monkeypatch.setenv("GOLDSMITH_SECRET_KEY", "given")
    here.SECRET_KEY = "given"
    restored = restore(content)
    assert (restored.unreadable, restored.keeps_sign_ins, here.SECRET_KEY) == ([], False, "given")
    assert (endpoint_of(Model.objects.get()).key, token_of(project)) == ("a-model-key", "a-hub-token")
    assert (here.HOME / "secret-key").read_text() == in_home


def test_a_key_from_the_environment_stays_out_and_what_it_sealed_is_named(here, project, monkeypatch):
    in_home, here.SECRET_KEY = here.SECRET_KEY, "given"
    monkeypatch.setenv("GOLDSMITH_SECRET_KEY", "given")
    store_keys(project)
    content = saved()
    assert b'"given"' not in unpacked(content)
    monkeypatch.delenv("GOLDSMITH_SECRET_KEY")
    here.SECRET_KEY = in_home
    unreadable = restore(content).unreadable
    assert unreadable == ["the key of the model Local", "the Hugging Face token of Helpdesk"]
    here.SECRET_KEY = "given"
    assert endpoint_of(Model.objects.get()).key == "a-model-key"


def test_going_back_from_a_newer_version_clears_its_tables_and_spares_those_of_others(here, project):
    content = saved()
    with connection.cursor() as cursor:
        cursor.execute("INSERT INTO django_migrations (app, name, applied) VALUES ('core', '0999_later', '2030-01-01')")
        cursor.execute("CREATE TABLE core_later (project_id bigint REFERENCES core_project (id))")
        cursor.execute("CREATE TABLE account_balances (amount integer)")
        with pytest.raises(UserError, match=r"A newer Goldsmith has used this database \(migration core.0999_later"):
            saved()
        assert work_held() == ["records of another version"]
        restore(content)
        assert {"core_later", "account_balances"} & set(connection.introspection.table_names()) == {"account_balances"}
        cursor.execute("DROP TABLE account_balances")


def test_a_site_is_empty_until_someone_puts_something_in_it(db):
    project = project_named(None)
    find_seed(project, "itsm", "harbourline")
    assert AuditEntry.objects.exists() and work_held() == []
    save_policy(actor=None, project=project, name="Ours", text="Be kind.")
    User.objects.create(name="Ada", email="ada@example.com")
    assert work_held() == ["accounts", "policies"]
