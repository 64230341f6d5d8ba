from typing import Any

from django import forms

from core.errors import UserError
from core.models import Role


def cleaned(form: forms.Form) -> dict[str, Any]:
    for field in form:
        if field.errors:
            raise UserError(f"{field.label}: {field.errors[0]}")
    return form.cleaned_data


def role_field() -> forms.ChoiceField:
    help_text = "A reviewer writes tasks and approves other people's."
    return forms.ChoiceField(choices=Role.choices, initial=Role.REVIEWER, help_text=help_text)


class MemberForm(forms.Form):
    email = forms.EmailField(max_length=254)
    role = role_field()


class ProjectForm(forms.Form):
    name = forms.CharField(max_length=100, widget=forms.TextInput(attrs={"autofocus": True}))
