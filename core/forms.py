from typing import Any

from django import forms

from core.models import Role
from goldsmith_runtime.errors import UserError


class PlainForm(forms.Form):
    """Says what is wrong with a value in our words, where Django would say "Ensure this value is…"."""

    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        for field in self.fields.values():
            field.error_messages = field.error_messages | _limits_of(field)


def _limits_of(field: forms.Field) -> dict[str, str]:
    said = {"invalid_choice": "That is not one of the choices, or is no longer. Choose another."}
    if isinstance(field, forms.CharField) and field.max_length:
        said["max_length"] = f"This can have up to {field.max_length:,} characters, and has %(show_value)s."
    if isinstance(field, forms.IntegerField) and field.min_value is not None and field.max_value is not None:
        said["min_value"] = said["max_value"] = f"Give a number from {field.min_value:,} to {field.max_value:,}."
    if isinstance(field, forms.DecimalField):
        said["max_decimal_places"] = f"Give up to {field.decimal_places} digits after the point."
    return said


def cleaned(form: forms.Form) -> dict[str, Any]:
    for field in form:
        if field.errors:
            raise UserError(f"{field.label}: {field.errors[0]}")
    return form.cleaned_data


def role_field() -> forms.ChoiceField:
    help_text = "A reviewer writes tasks and approves other people's."
    return forms.ChoiceField(choices=Role.choices, initial=Role.REVIEWER, help_text=help_text)


class MemberForm(PlainForm):
    email = forms.EmailField(max_length=254)
    role = role_field()


class ProjectForm(PlainForm):
    name = forms.CharField(max_length=100, widget=forms.TextInput(attrs={"autofocus": True}))
