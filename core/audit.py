"""The append-only record of who did what."""

from core.models import AuditEntry, Project, User


def record(*, actor: User | None, project: Project | None, action: str, subject: object, **details: object) -> None:
    """Call this in the transaction that makes the change, so that neither is stored without the other."""
    AuditEntry.objects.create(actor=actor, project=project, action=action, subject=str(subject), details=details)
