import csv
import io

import pytest
from django.db import DatabaseError, connection, transaction
from django.test.utils import CaptureQueriesContext

from core import audit
from core.models import AuditEntry
from programme.audit_log import log
from programme.blind_solves.services import start_next
from tests.programme import programme
from tests.programme.programme import Visitor


def sentences(visitor, **query):
    return [(line.sentence, line.revision) for line in visitor.get("audit", **query).context["lines"]]


def test_the_log_says_who_did_what_to_which_revision(project, lead, author, reviewer):
    task = programme.submit(author, programme.edit(author, programme.written(author, project), plan="Look first."))
    programme.decide(reviewer, task)
    audit.record(actor=lead, project=None, action="token.made", subject="Of the site")
    visitor = Visitor(lead, project)
    assert sentences(visitor) == [
        ("Ravi Reviewer approved “Title of handover”", 2),
        ("Ada Author submitted “Title of handover”", 2),
        ("Ada Author edited “Title of handover”", 2),
        ("Ada Author created “Title of handover”", 1),
    ]
    filters = [{"person": reviewer.pk}, {"action": "task.edited"}, {"q": "title of"}, {"until": "2001-01-01"}]
    assert [len(sentences(visitor, **query)) for query in filters] == [1, 1, 4, 0]
    assert "Enter a valid date" in visitor.get("audit", since="soon").text


def test_a_task_that_a_lead_is_solving_blind_is_left_out(project, lead, author):
    programme.require(project, blind_solve=True)
    programme.submitted(author, project)
    start_next(actor=lead, project=project)
    assert sentences(Visitor(lead, project)) == [("Goldsmith changed the standards", None)]


def test_the_download_has_every_entry_and_its_text_stays_text(project, lead, monkeypatch):
    monkeypatch.setattr(log, "ENTRIES_AT_ONCE", 2)
    subjects = ["=1+1", " @SUM(A1)", "-2", 'Zoë, "hi"\nagain', "plain"]
    for subject in subjects:
        audit.record(actor=lead, project=project, action="thing.polished", subject=subject)
    content = b"".join(Visitor(lead, project).get("audit", download="csv", action="thing.polished"))
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))[::-1]
    assert [row["Subject"] for row in rows] == ["'=1+1", "' @SUM(A1)", "'-2", *subjects[3:]]
    assert rows[-1]["What"] == "Lena Lead polished the thing plain"
    assert AuditEntry.objects.last().action == "audit.downloaded"


def test_the_page_makes_as_many_queries_for_many_entries_as_for_few(project, lead, author):
    visitor, counts = Visitor(lead, project), []
    for keys in ("a", "bcdefg"):
        for key in keys:
            programme.written(author, project, key)
        with CaptureQueriesContext(connection) as queries:
            visitor.get("audit")
            counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.django_db(transaction=True)
def test_the_database_itself_refuses_to_change_an_entry(project, lead):
    audit.record(actor=lead, project=project, action="task.approved", subject="printer")
    own = {"sqlite": "REPLACE INTO {0} SELECT * FROM {0}", "postgresql": "TRUNCATE {0}"}[connection.vendor]
    for statement in ("UPDATE {0} SET subject = 'other'", "DELETE FROM {0}", own):
        with pytest.raises(DatabaseError, match="append-only"), transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(statement.format(AuditEntry._meta.db_table))
    assert AuditEntry.objects.get().subject == "printer"
