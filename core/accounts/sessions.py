"""Finding who is signed in, as Django and allauth do, but with prepared queries: every request starts with both."""

from allauth.account.auth_backends import AuthenticationBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from core.models import User
from core.prepared import Blank, prepared


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        if not (found := _live_session.first(self.session_key, timezone.now())):
            self._session_key = None
        return found


class Backend(AuthenticationBackend):  # type: ignore[misc]
    def get_user(self, user_id: int) -> User | None:
        return _active_user.first(user_id)


@prepared
def _live_session(key: Blank, now: Blank) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key, expire_date__gt=now)


@prepared
def _active_user(pk: Blank) -> QuerySet[User]:
    return User.objects.filter(pk=pk, is_active=True)
