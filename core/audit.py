"""The append-only record of who did what."""

from core.models import AuditEntry, Project, User


def record(*, actor: User | None, project: Project | None, action: str, subject: object, **details: object) -> None:
    """Add an entry. Call this in the transaction that makes the change, so that both are stored or neither."""
    AuditEntry.objects.create(actor=actor, project=project, action=action, subject=str(subject), details=details)
