import pytest

from core import audit
from core.models import AuditEntry


@pytest.mark.parametrize(
    "tamper",
    [
        lambda entry: entry.save(),
        lambda entry: entry.delete(),
        lambda entry: AuditEntry.objects.update(action="other"),
        lambda entry: entry.project.audit_entries.all().delete(),
    ],
)
def test_an_entry_cannot_be_changed_or_deleted(project, lead, tamper):
    audit.record(actor=lead, project=project, action="task.approved", subject="printer", revision=3)
    with pytest.raises(TypeError):
        tamper(AuditEntry.objects.get())
    entry = AuditEntry.objects.get()
    assert (entry.actor, entry.action, entry.subject, entry.details) == (
        lead,
        "task.approved",
        "printer",
        {"revision": 3},
    )
