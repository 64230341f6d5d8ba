from django import forms
from django.contrib.auth.password_validation import validate_password

from core.accounts.invitations import MAX_DAYS, MAX_PLACES
from core.forms import PlainForm, role_field
from core.models import Project


class PasswordForm(PlainForm):
    password = forms.CharField(
        strip=False,
        validators=[validate_password],
        help_text="At least 8 characters.",
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
    )


class NewAccountForm(PasswordForm):
    name = forms.CharField(max_length=100, widget=forms.TextInput(attrs={"autofocus": True, "autocomplete": "name"}))
    email = forms.EmailField(max_length=254, widget=forms.EmailInput(attrs={"autocomplete": "username"}))
    field_order = ["name", "email", "password"]


class PersonForm(PlainForm):
    name = forms.CharField(max_length=100)
    email = forms.EmailField(max_length=254, help_text="They sign in with it. You get a link to send them.")
    project = forms.ModelChoiceField(Project.objects.all(), required=False, to_field_name="slug", empty_label="None")
    role = role_field()
    is_admin = forms.BooleanField(required=False, label="Admin: adds people and opens every project")


class InvitationForm(PlainForm):
    role = role_field()
    places = forms.IntegerField(label="People who can use it", min_value=1, max_value=MAX_PLACES, initial=1)
    days = forms.IntegerField(label="Days until it expires", min_value=1, max_value=MAX_DAYS, initial=7)


class TokenForm(PlainForm):
    name = forms.CharField(max_length=100, help_text="What will use it, such as “Nightly export”.")
    days = forms.IntegerField(
        label="Days until it expires", min_value=1, max_value=3650, required=False, help_text="If empty, it never does."
    )


class LostPasswordForm(PlainForm):
    email = forms.EmailField(max_length=254, widget=forms.EmailInput(attrs={"autofocus": True}))
