from datetime import timedelta

from allauth.account.adapter import DefaultAccountAdapter
from django.http import HttpRequest

from core import audit
from core.limits import Limit, client_of
from core.models import User

OBVIOUS_MESSAGES = {"account/messages/logged_in.txt", "account/messages/logged_out.txt"}

# The tightest is of one client at one account, so that a stranger cannot lock its owner out with a few guesses.
AT_AN_ACCOUNT_FROM_A_CLIENT = Limit("sign-in at an account from a client", 5, timedelta(minutes=5))
FROM_A_CLIENT = Limit("sign-in from a client", 100, timedelta(minutes=5))
AT_AN_ACCOUNT = Limit("sign-in at an account", 100, timedelta(hours=1))


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = {
        **DefaultAccountAdapter.error_messages,
        "email_password_mismatch": "That email address and password do not match an account.",
        "too_many_login_attempts": "Too many failed attempts to sign in. Wait a few minutes, then try again.",
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def add_message(self, request: HttpRequest, level: int, template: str = "", *more: object, **named: object) -> None:
        if template not in OBVIOUS_MESSAGES:
            super().add_message(request, level, template, *more, **named)

    def authenticate(self, request: HttpRequest, **credentials: str) -> User | None:
        """Check a password. The attempt is counted first, so that many at once cannot slip past the limit."""
        email, client = credentials.get("email", "").lower(), client_of(request)
        counts = [(AT_AN_ACCOUNT_FROM_A_CLIENT, f"{email} {client}"), (FROM_A_CLIENT, client), (AT_AN_ACCOUNT, email)]
        if any(limit.spend(who) for limit, who in counts):
            raise self.validation_error("too_many_login_attempts")
        user: User | None = super().authenticate(request, **credentials)
        if user:
            for limit, who in counts:
                limit.refund(who)
            audit.record(
                actor=user, project=None, action="person.signed_in", subject=email, by="password", client=client
            )
        elif owner := User.objects.filter(email=email).first():
            audit.record(actor=owner, project=None, action="password.refused", subject=email, client=client)
        return user

    def set_password(self, user: User, password: str) -> None:
        super().set_password(user, password)
        audit.record(actor=user, project=None, action="password.chosen", subject=user.email)

    def logout(self, request: HttpRequest) -> None:
        if isinstance(user := request.user, User):
            audit.record(actor=user, project=None, action="person.signed_out", subject=user.email)
        super().logout(request)
