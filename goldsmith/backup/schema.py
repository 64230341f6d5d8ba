"""The tables that a set of migrations makes, told in terms that fit either database."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.migrations.loader import MigrationLoader
from django.db.models import Field, Model

from goldsmith.database import Migration

KINDS = {
    "integer": "Auto BigAuto SmallAuto Integer BigInteger SmallInteger "
    "PositiveInteger PositiveBigInteger PositiveSmallInteger",
    "text": "Char Text Slug",
    "boolean": "Boolean",
    "float": "Float",
    "decimal": "Decimal",
    "instant": "DateTime",
    "json": "JSON",
    "binary": "Binary",
    "uuid": "UUID",
}
KIND_OF_FIELD = {f"{field}Field": kind for kind, fields in KINDS.items() for field in fields.split()}

# What describes the processes of one installation, or is worked out again on demand.
LEFT_OUT = {"core_sentform", "core_worker", "operations_requestcount", "operations_sitekey", "transfer_piece"}


@dataclass(frozen=True)
class Shape:
    name: str
    fields: list["Field[Any, Any]"]
    counts_ids: bool

    @property
    def key(self) -> str:
        return next(str(field.column) for field in self.fields if field.primary_key)

    @property
    def columns(self) -> dict[str, str]:
        return {str(field.column): _kind(field) for field in self.fields}


def known_migrations() -> set[Migration]:
    return set(MigrationLoader(None).graph.nodes)


def shapes_after(migrations: Iterable[Migration]) -> dict[str, Shape]:
    """Describe each table as these migrations leave it, which may differ from today's models."""
    models = MigrationLoader(None).project_state(list(migrations)).apps.get_models(include_auto_created=True)
    shapes = [_shape(model) for model in models if model._meta.managed and not model._meta.proxy]
    return {shape.name: shape for shape in sorted(shapes, key=lambda shape: shape.name)}


def _shape(model: type[Model]) -> Shape:
    fields = [field for field in model._meta.local_fields if not field.generated]
    fields.sort(key=lambda field: not field.primary_key)
    return Shape(model._meta.db_table, fields, counts_ids=model._meta.auto_field is not None)


def _kind(field: Any) -> str:
    return _kind(field.target_field) if field.is_relation else KIND_OF_FIELD[field.get_internal_type()]
