import smtplib

import pytest
from django.db import transaction

from authoring.notifications import EMAIL, notifications_of, send_emails
from core.models import Job, Membership
from tests.programme.programme import Visitor, decide, edit, submit, submitted


@pytest.fixture
def email(settings):
    settings.SENDS_EMAIL, settings.SITE_URL = True, "https://goldsmith.example.com"


def test_people_hear_of_what_others_did_and_reading_clears_the_count(author, reviewer, project):
    task = submitted(author, project)
    decide(reviewer, task, "changes_requested", "Add a plan.")
    submit(author, edit(author, task, plan="A plan"))
    assert "submitted again" in notifications_of(reviewer).get().text
    pages = Visitor(author, project)
    assert '>1<span class="visually-hidden"> new' in pages.get("tasks").text
    assert "Ravi Reviewer asked for changes to" in pages.client.get("/notifications/").text
    assert '"visually-hidden"> new' not in pages.get("tasks").text
    assert not Job.objects.filter(kind=EMAIL).exists()


def test_someone_who_has_left_the_project_hears_no_more(author, reviewer, project, email):
    first, second = submitted(author, project, "a"), submitted(author, project, "b")
    decide(reviewer, first)
    Membership.objects.filter(user=author).delete()
    decide(reviewer, second)
    assert (notifications_of(author).count(), Job.objects.filter(kind=EMAIL).count()) == (0, 1)


def test_a_job_sends_the_email_once(author, reviewer, project, email, mailoutbox, run_jobs):
    task = submitted(author, project, title="Two\nBcc: lines@example.com")
    decide(reviewer, task)
    assert not mailoutbox
    run_jobs()
    send_emails(Job.objects.get(kind=EMAIL))
    [mail] = mailoutbox
    assert (mail.recipients(), "\n" in mail.subject) == ([author.email], False)
    assert f"https://goldsmith.example.com/tasks/{task.pk}/" in mail.body


def test_a_decision_that_is_rolled_back_tells_nobody(author, reviewer, project, email):
    task = submitted(author, project)
    with transaction.atomic():
        decide(reviewer, task)
        transaction.set_rollback(True)
    assert not notifications_of(author).exists() and not Job.objects.filter(kind=EMAIL).exists()


def test_a_mail_server_that_refuses_fails_only_the_job(author, reviewer, project, email, run_jobs, monkeypatch):
    def refuse(*_):
        raise smtplib.SMTPServerDisconnected("closed")

    monkeypatch.setattr("django.core.mail.send_mail", refuse)
    decide(reviewer, submitted(author, project))
    run_jobs()
    assert "could not be sent to ada@example.com" in Job.objects.get(kind=EMAIL).error
    assert notifications_of(author).count() == 1
