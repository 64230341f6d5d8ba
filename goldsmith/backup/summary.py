"""What a backup holds, for a person and for a program."""

from goldsmith.backup.file import Header
from goldsmith_runtime.english import counted

COUNTED = {
    "core_project": ("project", "projects"),
    "core_user": ("person", "people"),
    "authoring_task": ("task", "tasks"),
    "verification_trial": ("trial", "trials"),
    "authoring_release": ("release", "releases"),
}


def contents(rows: dict[str, int]) -> str:
    counts = [counted(rows[table], *words) for table, words in COUNTED.items() if rows.get(table)]
    return ", ".join(counts) or "an empty site"


def facts(header: Header, rows: dict[str, int]) -> dict[str, object]:
    return {
        **header.model_dump(mode="json", include={"format", "made_at", "made_by", "database"}),
        "has_secret_key": bool(header.secret_key),
        **{many: rows.get(table, 0) for table, (_, many) in COUNTED.items()},
        "rows": sum(rows.values()),
    }
