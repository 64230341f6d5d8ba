"""Changing a project's standards."""

from django import forms
from django.db import transaction
from django.forms.models import model_to_dict

from authoring import selectors
from authoring.models import Standards
from core import audit
from core.access import Actor, require
from core.forms import PlainForm, cleaned
from core.models import Project
from core.versions import Values, labelled
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import MAX_STEPS
from programme.standards.undecided_tasks import restate

MAX_APPROVALS = 10
MAX_GUIDELINES = 100_000
MAX_CHECKLIST = 50
MAX_LINE = 500


class LinesField(forms.CharField):
    """A list, typed as one item a line."""

    def prepare_value(self, value: object) -> object:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: object) -> list[str]:
        text = super().clean("\n".join(map(str, value)) if isinstance(value, list) else value)
        lines = list(dict.fromkeys(filter(None, map(str.strip, text.splitlines()))))
        if len(lines) > MAX_CHECKLIST or any(len(line) > MAX_LINE for line in lines):
            raise forms.ValidationError(f"Keep it to {MAX_CHECKLIST} lines of {MAX_LINE} characters.")
        return lines


def _minimum(label: str) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=0, max_value=MAX_STEPS, required=False)


class StandardsForm(PlainForm):
    guidelines = forms.CharField(
        required=False,
        max_length=MAX_GUIDELINES,
        widget=forms.Textarea(attrs={"rows": 12}),
        help_text="Shown beside the editor and the review. Start a line with # for a heading, or - for a list.",
    )
    checklist = LinesField(
        label="Review checklist",
        required=False,
        widget=forms.Textarea(attrs={"rows": 6}),
        help_text="One statement a line. A reviewer ticks each before approving.",
    )
    approvals_needed = forms.IntegerField(
        min_value=1, max_value=MAX_APPROVALS, help_text="Each from a different person who did not work on the task."
    )
    blind_solve = forms.BooleanField(
        label="Require a blind solve",
        required=False,
        help_text="Before review, a second person does the task from what an agent would see.",
    )
    authors_see_all = forms.BooleanField(
        label="Authors see each other’s tasks",
        required=False,
        help_text="Otherwise an author sees only the tasks that are theirs or that they have edited.",
    )
    min_steps = _minimum("Steps in the gold")
    min_tools = _minimum("Distinct tools")
    min_verifiers = _minimum("Verifiers")
    min_tables = _minimum("Tables touched")


def values_of(standards: Standards) -> dict[str, object]:
    return model_to_dict(standards, fields=list(StandardsForm.base_fields))


def labelled_standards(project: Project) -> Values:
    return labelled(StandardsForm(), values_of(selectors.standards_of(project)))


@transaction.atomic
def save_standards(*, actor: Actor, project: Project, confirm: str | None = None, **changes: object) -> Standards:
    """Save the `changes`, named as in StandardsForm. `confirm` goes to `restate`. A decided task stays decided."""
    require(actor, project, "manage")
    standards = Standards.objects.select_for_update().get_or_create(project=project)[0]
    before = values_of(standards)
    if unknown := changes.keys() - before.keys():
        raise UserError(f"There is no standard called {', '.join(sorted(unknown))}.")
    given = cleaned(StandardsForm(before | changes))
    after = {name: 0 if value is None else value for name, value in given.items()}
    after["guidelines"] = given["guidelines"].replace("\r\n", "\n")
    changed = {name: value for name, value in after.items() if value != before[name]}
    if not changed:
        return standards
    Standards.objects.filter(pk=standards.pk).update(**changed)
    standards.refresh_from_db()
    if changed.keys() & {"approvals_needed", "blind_solve"}:
        restate(actor=actor, project=project, standards=standards, confirm=confirm)
    audit.record(actor=actor, project=project, action="standards.changed", subject=project.slug, **changed)
    return standards
