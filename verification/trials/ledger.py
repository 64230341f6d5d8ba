"""The statements that every turn of every trial runs, each inside the caller's transaction.

They are in SQL because the ORM takes ten times longer to write them than the database takes to run them.
"""

from decimal import Decimal
from typing import Any

from django.db import connection
from django.utils import timezone

from core.models import Job

# A killed worker's calls drop out when its lease runs out.
OTHER_CALLS = """FROM verification_trial t JOIN core_job j ON j.id = t.job_id
    WHERE t.calling_id IS NOT NULL AND t.id != %s
    AND j.state = 'running' AND j.attempts = t.calling_attempt AND j.overdue_at > %s"""
STILL_OURS = """id = %s AND job_id = %s
    AND EXISTS (SELECT 1 FROM core_job j WHERE j.id = job_id AND j.state = 'running' AND j.attempts = %s)"""


def has_room(model_id: int, trial_id: int) -> bool:
    """Locks the model, so that workers count and take places in turn."""
    limit = _value(f"SELECT max_calls FROM verification_model WHERE id = %s {_lock()}", model_id)
    return bool(_value(f"SELECT count(*) {OTHER_CALLS} AND t.calling_id = %s", trial_id, _now(), model_id) < limit)


def locked_budget(project_id: int) -> Decimal | None:
    dollars = _value(f"SELECT dollars FROM verification_budget WHERE project_id = %s {_lock()}", project_id)
    return None if dollars is None else _amount(dollars)


def set_aside(project_id: int, trial_id: int) -> Decimal:
    """For the project's other calls that are under way."""
    query = f"SELECT sum(t.reserved) {OTHER_CALLS} AND t.project_id = %s"
    return _amount(_value(query, trial_id, _now(), project_id) or 0)


def update_trial(trial_id: int, job: Job, columns: dict[str, Any], *, unless_closed: bool = False) -> bool:
    """False, with nothing changed, if this attempt of the job has been given up for lost."""
    assignments = ", ".join(f"{column} = %s" for column in columns)
    condition = f"{STILL_OURS} AND outcome = ''" if unless_closed else STILL_OURS
    with connection.cursor() as cursor:
        statement = f"UPDATE verification_trial SET {assignments} WHERE {condition}"
        cursor.execute(statement, [*columns.values(), trial_id, job.pk, job.attempts])
        return bool(cursor.rowcount)


def insert_turn(trial_id: int, number: int, content: str) -> None:
    """A commit whose answer was lost is made again, so the turn may be there already."""
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO verification_savedturn (trial_id, number, content) VALUES (%s, %s, %s) ON CONFLICT DO NOTHING",
            [trial_id, number, content],
        )


def _value(query: str, *parameters: Any) -> Any:
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        row = cursor.fetchone()
    return row[0] if row else None


def _amount(value: Any) -> Decimal:
    return round(Decimal(value), 6)  # SQLite gives a float.


def _lock() -> str:
    """On SQLite, a transaction already has the database to itself."""
    return "FOR NO KEY UPDATE" if connection.vendor == "postgresql" else ""


def _now() -> Any:
    return connection.ops.adapt_datetimefield_value(timezone.now())
