"""A new password link ends the earlier ones, and an invitation can raise a role."""

import re

import pytest
from django.test import Client

from core.accounts import invitations, reset
from core.accounts.services import password_path
from tests.forms import opened, signed_in


def works(path):
    return Client().get(path).status_code == 200


def link_in(text):
    return re.search(r"/password/\d+/[\w-]+", text)[0]


def test_a_new_password_link_ends_the_old_one_and_nothing_else(admin, author):
    their_browser = signed_in(author)

    def from_the_page():
        return link_in(signed_in(admin).post(f"/people/{author.pk}/password-link", follow=True).text)

    first, second = from_the_page(), from_the_page()
    assert (works(first), works(second)) == (False, True)
    third = link_in(signed_in(admin).post(f"/api/v1/people/{author.pk}/password-link/").json()["link"])
    assert (works(second), works(third)) == (False, True)
    assert their_browser.get("/projects").status_code == 200


def test_an_emailed_link_and_an_admin_s_end_each_other(author, monkeypatch):
    sent = []
    monkeypatch.setattr(reset.threading, "Thread", lambda target, args: sent.append(link_in(args[1])) or Unstarted)
    by_admin = password_path(actor=None, user=author)
    for _ in range(2):
        reset.email_password_link(email=author.email, client="127.0.0.1")
    assert [works(path) for path in (by_admin, *sent)] == [False, False, True]
    password_path(actor=None, user=author)
    assert not works(sent[1])


class Unstarted:
    start = staticmethod(lambda: None)


@pytest.mark.parametrize(("role", "then", "places"), [("lead", "lead", 1), ("viewer", "author", 2)])
def test_an_invitation_raises_a_role_and_never_lowers_one(lead, author, project, role, then, places):
    invitation, path = invitations.invite(actor=lead, project=project, role=role, days=1, places=2)
    assert "You are an author here" in signed_in(author).get(path).text
    signed_in(author).post(path)
    invitation.refresh_from_db()
    assert (author.memberships.get().role, invitation.places_left) == (then, places)
    assert project.audit_entries.filter(action="invitation.accepted").count() == 2 - places


@pytest.mark.parametrize("typed", [{"role": "viewer"}, {"remove": ""}])
def test_the_link_that_someone_used_does_not_undo_a_lead_s_later_decision(lead, outsider, project, typed):
    _, path = invitations.invite(actor=lead, project=project, role="reviewer", days=1, places=5)
    signed_in(outsider).post(path)
    opened(lead, "/p/helpdesk/members", f"/p/helpdesk/members/{outsider.pk}").send(**typed)
    assert "Ask for a new invitation" in signed_in(outsider).post(path).text
    assert not outsider.memberships.filter(role="reviewer").exists()
    _, later = invitations.invite(actor=lead, project=project, role="reviewer", days=1, places=1)
    signed_in(outsider).post(later)
    assert outsider.memberships.get().role == "reviewer"
