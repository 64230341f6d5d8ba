import re
from datetime import timedelta
from ipaddress import ip_network

import pytest
from django.core import mail
from django.core.cache import cache
from django.test import Client, RequestFactory
from django.utils import timezone

from core.accounts import services, tokens
from core.limits import client_of
from core.models import ApiToken, AuditEntry, Invitation, RateWindow, User
from goldsmith_runtime.errors import UserError
from tests.site import PASSWORD, wait_for

NEWCOMER = {"name": "Nia New", "email": "Nia@example.com", "password": PASSWORD}


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def is_signed_in(client):
    return client.get("/session").json()["signed_in"]


def token_works(token):
    return Client().get("/api/v1/me/", headers={"Authorization": f"Bearer {token}"}).status_code == 200


def invite(lead, places=1):
    page = signed_in(lead).post("/p/helpdesk/invitations", {"role": "author", "days": 7, "places": places})
    return re.search(r"/join/[\w-]+", page.text)[0]


def test_an_invitation_makes_an_account_with_its_role_and_is_then_used_up(client, lead):
    link = invite(lead)
    assert link.removeprefix("/join/") not in str([*Invitation.objects.values(), *AuditEntry.objects.values()])
    assert client.post(link, NEWCOMER).url == "/p/helpdesk/home/"
    assert User.objects.get(email="nia@example.com").memberships.get().role == "author"
    assert is_signed_in(client)
    assert "expired, been used" in Client().get(link).text


def test_an_invitation_adds_an_account_but_never_takes_it_over_or_lowers_a_role(lead, reviewer, outsider):
    link = invite(lead)
    assert "already has an account" in Client().post(link, NEWCOMER | {"email": outsider.email}).text
    signed_in(reviewer).post(link)
    signed_in(outsider).post(link)
    assert [person.memberships.get().role for person in (reviewer, outsider)] == ["reviewer", "author"]


@pytest.mark.parametrize(
    "end",
    [
        lambda lead: Invitation.objects.update(expires_at=timezone.now()),
        lambda lead: signed_in(lead).post(f"/p/helpdesk/invitations/{Invitation.objects.get().pk}/revoke"),
        lambda lead: lead.memberships.update(role="author"),
    ],
    ids=["expired", "revoked", "its maker is no longer a lead"],
)
def test_an_invitation_that_has_ended_lets_nobody_in(client, lead, end):
    link = invite(lead, places=5)
    end(lead)
    assert client.post(link, NEWCOMER).status_code == 422
    assert not User.objects.filter(name="Nia New").exists()


def test_a_token_is_shown_once_and_works_until_it_is_revoked(author):
    browser = signed_in(author)
    token = re.search(r"gsm_[\w-]+", browser.post("/tokens", {"name": "Nightly"}).text)[0]
    assert token not in browser.get("/tokens").text + str([*ApiToken.objects.values(), *AuditEntry.objects.values()])
    assert token_works(token)
    browser.post(f"/tokens/{ApiToken.objects.get().pk}/revoke")
    assert not token_works(token)


def test_a_token_expires(author):
    token = tokens.make_token(actor=author, name="Brief", days=1)
    assert token_works(token)
    ApiToken.objects.update(expires_at=timezone.now())
    assert not token_works(token)


def test_deactivation_ends_sessions_tokens_and_links_and_reactivation_revives_none(admin, author):
    browser, other_browser = signed_in(author), signed_in(author)
    token, link = tokens.make_token(actor=author, name="Script"), services.password_path(actor=admin, user=author)
    signed_in(admin).post(f"/people/{author.pk}", {"change": "deactivate"})
    assert (is_signed_in(browser), token_works(token), Client().get(link).status_code) == (False, False, 422)
    page = signed_in(admin).post(f"/people/{author.pk}", {"change": "reactivate"}, follow=True)
    assert (is_signed_in(other_browser), token_works(token), Client().get(link).status_code) == (False, False, 422)
    browser.post(page.context["link"], {"password": PASSWORD})
    assert browser.get("/p/helpdesk/").status_code == 200


def test_the_last_admin_stays(admin, lead):
    with pytest.raises(UserError, match="last admin"):
        services.set_active(actor=admin, user=admin, active=False)
    with pytest.raises(UserError, match="last admin"):
        services.set_admin(actor=admin, user=admin, admin=False)
    services.set_admin(actor=admin, user=lead, admin=True)
    services.set_active(actor=lead, user=admin, active=False)
    with pytest.raises(UserError, match="last admin"):
        services.set_admin(actor=lead, user=lead, admin=False)


def test_a_lost_password_is_reset_by_email_which_does_not_tell_who_has_an_account(client, settings, author):
    assert "Ask an admin" in client.post("/password/lost", {"email": author.email}).text
    settings.SENDS_EMAIL, settings.SITE_URL = True, "https://goldsmith.example.com"
    token = tokens.make_token(actor=author, name="Script")
    for email in ("nobody@example.com", "ADA@example.com"):
        assert f"If {email} has an account" in client.post("/password/lost", {"email": email}).text
    [message] = wait_for(lambda: mail.outbox)
    assert message.to == [author.email]
    link = re.search(r"https://goldsmith.example.com(\S+)", message.body)[1]
    client.post(link, {"password": PASSWORD})
    assert (is_signed_in(client), token_works(token), Client().get(link).status_code) == (True, False, 422)
    statuses = [client.post("/password/lost", {"email": "nobody@example.com"}).status_code for _ in range(3)]
    assert statuses == [200, 200, 422]


def sign_in(password, client="192.0.2.1"):
    cache.clear()  # As another process, with a memory of its own, would answer.
    data = {"login": "ada@example.com", "password": password}
    return Client().post("/sign-in", data, headers={"X-Forwarded-For": client}).status_code == 302


@pytest.mark.parametrize("behind_proxy", [True, False])
def test_wrong_passwords_hold_up_the_client_that_tried_them(settings, author, behind_proxy):
    settings.TRUSTED_PROXIES = [ip_network("127.0.0.1")] if behind_proxy else []
    services.choose_password(user=author, password=PASSWORD)
    assert all(sign_in(PASSWORD) for _ in range(6))
    assert not any(sign_in("wrong") for _ in range(5))
    assert not sign_in(PASSWORD)
    assert sign_in(PASSWORD, client="192.0.2.2") == behind_proxy
    RateWindow.objects.update(ends_at=timezone.now() - timedelta(seconds=1))
    assert sign_in(PASSWORD)
    assert AuditEntry.objects.filter(action="password.refused", subject=author.email).count() == 5


@pytest.mark.parametrize(
    ("peer", "forwarded", "expected"),
    [
        ("192.0.2.9", "198.51.100.1", "192.0.2.9"),
        ("10.0.0.1", "198.51.100.1, 192.0.2.9", "192.0.2.9"),
        ("::ffff:10.0.0.1", "192.0.2.9:4711, 10.0.0.2", "192.0.2.9"),
        ("10.0.0.1", "[2001:db8::7]:443", "2001:db8::/64"),
        ("10.0.0.1", "198.51.100.1, unknown", "10.0.0.1"),
    ],
)
def test_the_client_is_the_nearest_address_that_is_not_a_proxy(settings, peer, forwarded, expected):
    settings.TRUSTED_PROXIES = [ip_network("10.0.0.0/8")]
    assert client_of(RequestFactory().get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)) == expected
