"""OpenID Connect. django-allauth speaks the protocol; this module loads only on a site that has a provider."""

import logging
import re
from collections.abc import Callable
from typing import NoReturn

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter, get_adapter
from allauth.socialaccount.models import SocialLogin
from allauth.socialaccount.providers.openid_connect import views
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.crypto import constant_time_compare, salted_hmac
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods
from requests import RequestException

from core.access import current_user
from core.accounts import identities, invitations
from core.accounts.services import start_session
from goldsmith_runtime.errors import UserError

logger = logging.getLogger(__name__)

# Entra ID's shared addresses name no issuer, only a pattern, so no token from them can be checked.
_OF_ALL_TENANTS = re.compile(r"/(common|organizations)/v2\.0($|/)")


class OpenIdAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> NoReturn:
        """Sign the person in by our own rules for linking and making accounts, in place of allauth's."""
        arrival = _arrival(sociallogin)
        if connecting := sociallogin.state.get("data"):  # Only `connect` can set it.
            if connecting != request.user.pk:
                raise UserError("You are no longer signed in to the account that was to be connected.")
            identities.connect(user=current_user(request), arrival=arrival)
            raise ImmediateHttpResponse(redirect("single-sign-on"))
        invitation = invitations.find(request.session.pop(invitations.IN_SESSION, ""))
        start_session(request, identities.account_for(arrival, invitation), by="OpenID Connect")
        raise ImmediateHttpResponse(redirect(sociallogin.get_redirect_url(request) or "home"))

    def on_authentication_error(
        self,
        request: HttpRequest,
        provider: object,
        error: object = None,
        exception: object = None,
        extra_context: object = None,
    ) -> NoReturn:
        # Only the exception's kind: its text can quote the provider's answer, with tokens in it.
        logger.warning("A sign-in through OpenID Connect failed: %s, %s", error, type(exception).__name__)
        raise UserError(f"{settings.OIDC_NAME} did not sign you in. Go back to the sign-in page and try again.")


def _arrival(login: SocialLogin) -> identities.Arrival:
    """Read the claims from userinfo and from the id token, which is where Microsoft Entra ID verifies an address."""
    claims, token = login.account.get_provider_account().get_user_data(), login.account.extra_data.get("id_token", {})
    verdict = claims.get("email_verified", token.get("email_verified"))
    source = claims if "email_verified" in claims else token  # A verdict is on the address that came with it.
    is_verified = str(token.get("xms_edov") if verdict is None else verdict).lower() in ("true", "1")
    verified = _address(source.get("email")) if is_verified else None
    # Entra ID has no `email` for someone without a mailbox, whose user name is in the form of one.
    claimed = _address(claims.get("email")) or _address(token.get("email")) or _address(token.get("preferred_username"))
    return identities.Arrival(
        subject=login.account.uid,
        name=str(claims.get("name") or ""),
        email=verified or (claimed if verdict is None else None),
        is_vouched_for=verified is not None,
    )


def _address(claim: object) -> str | None:
    if not isinstance(claim, str) or len(claim) > 254:
        return None
    try:
        validate_email(claim)
    except ValidationError:
        return None
    # Not lower(), which would turn a Kelvin sign into a k, and so one person's address into another's.
    return claim.encode().lower().decode()


@login_not_required
def through_provider(request: HttpRequest, provider_id: str, step: Callable[..., HttpResponse]) -> HttpResponse:
    if _OF_ALL_TENANTS.search(settings.OIDC_ISSUER):
        raise UserError(
            f"{settings.OIDC_NAME} is set up for every organisation at once. Ask an admin to put your own "
            "tenant's id in GOLDSMITH_OIDC_ISSUER, and sign in with a password until then."
        )
    try:
        return step(request, provider_id)
    except RequestException as error:
        logger.warning("The OpenID provider cannot be reached: %s", error)
        raise UserError(f"{settings.OIDC_NAME} cannot be reached. Try again, or sign in with a password.") from error


@never_cache
@require_http_methods(["GET", "POST"])
def connection(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    if request.method == "POST":
        identities.disconnect(user=user)
        return redirect("single-sign-on")
    context = {"is_connected": identities.of(user).exists(), "key": _connecting_key(request)}
    return render(request, "account/single_sign_on.html", context)


@require_GET
def connect(request: HttpRequest) -> HttpResponse:
    """Start connecting an account. It is a GET, since no form may lead to another site, so a key stops forgery."""
    if not constant_time_compare(request.GET.get("key", ""), _connecting_key(request)):
        return redirect("single-sign-on")
    return through_provider(request, "oidc", _leave_to_connect)


def _connecting_key(request: HttpRequest) -> str:
    return salted_hmac(__name__, request.session.session_key or "", algorithm="sha256").hexdigest()


def _leave_to_connect(request: HttpRequest, provider_id: str) -> HttpResponse:
    provider = get_adapter().get_provider(request, provider_id)
    # The person sees whose account they connect, even if someone is signed in at the provider already.
    choices = {"data": request.user.pk, "auth_params": {"prompt": "login"}}
    response: HttpResponse = provider.redirect(request, process="connect", **choices)
    return response


urlpatterns = [
    path("single-sign-on", connection, name="single-sign-on"),
    path("single-sign-on/connect", connect, name="single-sign-on-connect"),
    # allauth finds these two by their names.
    path("sign-in/<slug:provider_id>", through_provider, {"step": views.login}, name="openid_connect_login"),
    path(
        "sign-in/<slug:provider_id>/callback",
        through_provider,
        {"step": views.callback},
        name="openid_connect_callback",
    ),
]
