"""Signing in through a provider that behaves as Microsoft Entra ID does."""

import re

import pytest

from tests.access.openid_provider import Provider
from tests.access.openid_site import Browser, invitation, site_with
from tests.site import PASSWORD


@pytest.fixture(scope="module")
def site(sites):
    with site_with(Provider(as_entra=True), sites) as site:
        yield site


def arrive(site, subject, *, invited=False, **claims):
    site.provider.claims, browser = {"sub": subject, "name": "Some One", **claims}, Browser(site)
    if invited:
        browser.get(invitation(site))
    browser.page = browser.get("/sign-in/oidc")
    return browser


def with_password(site, email):
    browser = Browser(site)
    browser.submit(invitation(site), name="Some One", email=email, password=PASSWORD)
    return browser


def connecting_link(browser):
    return re.search(r'href="(/single-sign-on/connect[^"]*)', browser.get("/single-sign-on").text)[1]


def connect(site, browser, subject, **claims):
    site.provider.claims = {"sub": subject, **claims}
    return browser.get(connecting_link(browser)).text


@pytest.mark.parametrize("claim", ["email", "preferred_username"])
def test_an_invited_person_gets_in_and_comes_back_under_any_address(site, claim):
    email = f"{claim}@guest.example"
    browser = arrive(site, claim, invited=True, **{claim: email.upper()})
    assert (browser.email, browser.get("/p/samples/").status_code) == (email, 200)
    assert arrive(site, claim, email="amir@example.com").email == email
    assert "could not sign in again" in browser.submit("/single-sign-on").text


@pytest.mark.parametrize("invited", [False, True])
@pytest.mark.parametrize(
    "claims",
    [
        {"email": "amir@example.com"},
        {"email": "amir@example.com", "xms_edov": False},
        {"email": "amir@example.com", "xms_edov": "0"},
        {"email": "amir@example.com", "verified_primary_email": ["amir@example.com"]},
        {"preferred_username": "amir@example.com", "xms_edov": True},
        {"preferred_username": "+1 202 555 0100"},
    ],
)
def test_claiming_an_address_gives_nobody_its_account(site, claims, invited):
    refused = arrive(site, "claimant", invited=invited, **claims)
    assert (refused.email, "choose Single sign-on" in refused.page.text) == (None, True)


def test_only_an_address_whose_domain_is_verified_counts_as_at_a_listed_domain(site):
    assert arrive(site, "sam", email="sam@staff.example").email is None
    assert arrive(site, "sam", email="sam@staff.example", xms_edov=True).email == "sam@staff.example"


def test_someone_with_an_account_connects_it_and_can_undo_that(site):
    browser = with_password(site, "kim@guest.example")
    assert "Your account is connected" in connect(site, browser, "kim", email="another@guest.example")
    assert arrive(site, "kim").email == "kim@guest.example"
    assert "signs in to another account" in connect(site, with_password(site, "lee@guest.example"), "kim")
    browser.submit("/single-sign-on")
    assert arrive(site, "kim").email is None


def test_only_the_accounts_own_page_starts_a_connection(site):
    browser, other = with_password(site, "noa@guest.example"), with_password(site, "eli@guest.example")
    site.provider.claims = {"sub": "eli", "email": "noa@guest.example"}
    for link in (connecting_link(other), "/single-sign-on/connect", "/sign-in/oidc?process=connect&data=1"):
        browser.get(link)
    assert "/sign-in" in Browser(site).get(connecting_link(other)).url
    assert arrive(site, "eli").email is None


def test_a_second_tab_does_not_replace_a_connection(site):
    browser = with_password(site, "ada@guest.example")
    stale = connecting_link(browser)
    connect(site, browser, "ada")
    site.provider.claims = {"sub": "ada-again"}
    assert "Disconnect it first" in browser.get(stale).text


def test_whoever_claimed_an_address_loses_the_account_to_its_verified_owner(site):
    squatter = arrive(site, "not-pat", invited=True, email="pat@staff.example")
    assert squatter.email == "pat@staff.example"
    assert arrive(site, "pat", email="pat@staff.example", xms_edov=True).email == "pat@staff.example"
    assert (squatter.email, arrive(site, "not-pat", email="pat@staff.example").email) == (None, None)
    assert arrive(site, "later-pat", email="pat@staff.example", xms_edov=True).email is None


def test_whoever_claimed_an_address_loses_the_account_to_a_password_link(site):
    squatter = arrive(site, "not-joy", invited=True, email="joy@guest.example")
    link = re.search(r"/password/\d+/[\w-]+", site.run("password-link", "joy@guest.example").stdout)[0]
    Browser(site).submit(link, password=PASSWORD)
    assert (squatter.email, arrive(site, "not-joy").email) == (None, None)


def test_the_address_for_all_tenants_is_refused_with_the_remedy(sites):
    with site_with(Provider(as_entra=True, tenant="common"), sites) as site:
        refused = arrive(site, "sam", invited=True, email="sam@staff.example")
        assert (refused.email, "GOLDSMITH_OIDC_ISSUER" in refused.page.text) == (None, True)
