"""django-allauth's forms, in Goldsmith's words."""

from datetime import timedelta

from allauth.account import forms
from django.core.exceptions import ValidationError

from core.limits import Limit

PASSWORD_CHANGES = Limit("change of password", 5, timedelta(minutes=1))


class SignInForm(forms.LoginForm):  # type: ignore[misc]
    def __init__(self, *arguments: object, **options: object) -> None:
        super().__init__(*arguments, **options)
        self.fields["login"].widget.attrs["autofocus"] = True


class ChangePasswordForm(forms.ChangePasswordForm):  # type: ignore[misc]
    def __init__(self, *arguments: object, **options: object) -> None:
        super().__init__(*arguments, **options)
        self.fields["oldpassword"].label = "Current password"
        self.fields["password1"].label = "New password"
        self.fields["password1"].help_text = "At least 8 characters."
        self.fields["password2"].label = "New password again"

    def clean_oldpassword(self) -> str:
        if PASSWORD_CHANGES.spend(str(self.user.pk)):
            raise ValidationError("Too many attempts. Wait a minute, then try again.")
        return str(super().clean_oldpassword())
