"""What a backup holds, for a person and for a program."""

from dataclasses import dataclass

from goldsmith.backup.file import Header
from goldsmith.backup.schema import Shape
from goldsmith_runtime.english import counted

COUNTED = {
    "core_project": ("project", "projects"),
    "core_user": ("person", "people"),
    "authoring_task": ("task", "tasks"),
    "verification_trial": ("trial", "trials"),
    "authoring_release": ("release", "releases"),
}


@dataclass
class Summary:
    header: Header
    shapes: dict[str, Shape]
    rows: dict[str, int]  # By table.

    def contents(self) -> str:
        counts = [counted(self.rows[table], *words) for table, words in COUNTED.items() if self.rows.get(table)]
        return ", ".join(counts) or "an empty site"

    def facts(self) -> dict[str, object]:
        return {
            **self.header.model_dump(mode="json", include={"format", "made_at", "made_by", "database"}),
            "has_secret_key": bool(self.header.secret_key),
            **{many: self.rows.get(table, 0) for table, (_, many) in COUNTED.items()},
            "rows": sum(self.rows.values()),
        }
