"""Refuses a change to shared data that was made on an older view of it.

A version is a short hash of each value that a form showed. So nothing has to count edits, and comparing a version with
the present values says which of them have changed. Tasks and worlds, which keep a history, count their edits instead.
"""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal

from django import forms
from django.db import transaction
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html
from django_htmx.http import reswap, retarget

from core.templating import shortened
from goldsmith_runtime.errors import UserError

FIELD = "seen"
Values = Mapping[str, object]  # By the label that the person reads.


class Secret(str):
    """Stands for a value that is compared but never shown, such as an encrypted key."""


class Stale(UserError):
    def __init__(self, seen: str, now: Values) -> None:
        self.seen, self.now, self.version = seen, now, version_of(now)
        self.changes = {label: _shown(value) for label, value in now.items() if not _saw(seen, label, value)}
        said = " ".join(f"{label} is now {shortened(text, 200)}." for label, text in self.changes.items())
        super().__init__(f"Someone changed this after you opened it, so nothing was saved. {said}")

    def merged(self, form: forms.Form, typed: Mapping[str, object]) -> dict[str, object]:
        """Return the values to show again: this person's changes, and the present values of all other fields."""
        labels = {name: str(form[name].label) for name in typed}
        return {
            name: self.now[labels[name]] if _saw(self.seen, labels[name], value) else value
            for name, value in typed.items()
        }


def version_of(values: Values) -> str:
    return ".".join(_hash(label, value) for label, value in values.items())


def labelled(form: forms.Form, values: Mapping[str, object]) -> Values:
    return {str(form[name].label): value for name, value in values.items()}


def seen_by(request: HttpRequest) -> str:
    return request.POST.get(FIELD, "")


def version_input(version: str) -> str:
    return format_html('<input type="hidden" name="{}" value="{}">', FIELD, version)


@contextmanager
def unchanged(owner: Model, seen: str, read: Callable[[], Values], wanted: Values | None = None) -> Iterator[None]:
    """Run a change with `owner` locked, or raise Stale if `read` gives other values than those that were `seen`.

    Nothing is checked without a version. A value that has meanwhile become the `wanted` one is no conflict.
    """
    with transaction.atomic():
        list(type(owner)._default_manager.select_for_update(no_key=True).filter(pk=owner.pk).values("pk"))
        now, agreed = read() if seen else {}, version_of(wanted or {})
        if not all(_saw(seen, *item) or _saw(agreed, *item) for item in now.items()):
            raise Stale(seen, now)
        yield


def in_place_of(part: str, page: HttpResponse) -> HttpResponse:
    """Have htmx replace only the element with the id `part`, taking it from this page."""
    page["HX-Reselect"] = f"#{part}"
    return reswap(retarget(page, f"#{part}"), "outerHTML")


def _saw(seen: str, label: object, value: object) -> bool:
    return _hash(label, value) in seen.split(".")


def _hash(label: object, value: object) -> str:
    return hashlib.sha256(f"{label}\0{_text(value)}".encode(errors="replace")).hexdigest()[:10]


def _text(value: object) -> str:
    """Return the same text for a value whether it was read from a form or from the database."""
    match value:
        case None:
            return ""
        case bool():
            return "on" if value else "off"
        case Decimal():
            return f"{value.normalize():f}"
        case list() | QuerySet():
            return "\n".join(map(_text, value))
    return str(value).replace("\r\n", "\n").strip()


def _shown(value: object) -> str:
    text = _text(value)
    return "another one" if text and isinstance(value, Secret) else text or "empty"
