"""OpenID Connect. django-allauth speaks the protocol; this module loads only on a site that has a provider."""

import logging
from collections.abc import Callable
from typing import Any, NoReturn

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from allauth.socialaccount.providers.openid_connect import views
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from requests import RequestException

from core.accounts import invitations
from core.accounts.identities import account_for
from core.accounts.services import start_session
from core.errors import UserError

logger = logging.getLogger(__name__)


class OpenIdAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> NoReturn:
        """Takes over from allauth, whose own rules for linking and signing up are not ours."""
        claims = sociallogin.account.get_provider_account().get_user_data()
        user = account_for(
            subject=sociallogin.account.uid,
            verified_email=next((one.email for one in sociallogin.email_addresses if one.verified), None),
            name=str(claims.get("name") or ""),
            invitation=invitations.find(request.session.pop(invitations.IN_SESSION, "")),
        )
        start_session(request, user, by="OpenID Connect")
        raise ImmediateHttpResponse(redirect(sociallogin.get_redirect_url(request) or "home"))

    def on_authentication_error(
        self, request: HttpRequest, provider: Any, error: Any = None, exception: Any = None, extra_context: Any = None
    ) -> NoReturn:
        # Only the exception's kind: its text can quote the provider's answer, with tokens in it.
        logger.warning("A sign-in through OpenID Connect failed: %s, %s", error, type(exception).__name__)
        raise UserError(f"{settings.OIDC_NAME} did not sign you in. Go back to the sign-in page and try again.")


@login_not_required
def through_provider(request: HttpRequest, provider_id: str, step: Callable[..., HttpResponse]) -> HttpResponse:
    try:
        return step(request, provider_id)
    except RequestException as error:
        logger.warning("The OpenID provider cannot be reached: %s", error)
        raise UserError(f"{settings.OIDC_NAME} cannot be reached. Try again, or sign in with a password.") from error


# allauth finds these by their names.
urlpatterns = [
    path("sign-in/<slug:provider_id>", through_provider, {"step": views.login}, name="openid_connect_login"),
    path(
        "sign-in/<slug:provider_id>/callback",
        through_provider,
        {"step": views.callback},
        name="openid_connect_callback",
    ),
]
