"""PostgreSQL plans queries from statistics that it brings up to date only now and then."""

from django.db import connection


def refresh_statistics() -> None:
    """Update the statistics after adding many rows. With old ones, a query of a second can take an hour."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE (SKIP_LOCKED)")
