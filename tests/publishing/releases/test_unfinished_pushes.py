"""What the site knows and says of a push that was not finished."""

import pytest

from authoring.held_out import services as holdout
from core.jobs.running import run_job
from core.models import Job
from core.operations.retrying import retry
from goldsmith_runtime.errors import UserError
from publishing.hub import sending
from publishing.models import Push
from publishing.releases import pushing, services
from tests.hub_server import Refusal
from tests.programme.programme import Visitor
from tests.publishing.earlier import fill_in
from tests.publishing.releases.making import NAME, pushed

SOME, NOTHING = "was not finished, and some of the files may be there", "Nothing was sent"


def test_held_out_files_keep_the_public_split_away_and_the_release_here(release, hub):
    hub.faults["commit"] = Refusal(429, "Slow down")
    assert pushed(release, split="held-out").state == "failed"
    with pytest.raises(UserError, match="used for the other split"):
        pushed(release, private=False)
    with pytest.raises(UserError, match="its record stays"):
        services.delete_release(actor=None, release=release)


def test_the_record_outlives_a_worker_and_a_later_attempt_that_is_refused(release, hub, monkeypatch):
    def die(order, check, before):
        before(sending.Step(note="", done=0, total=1, sends=True))
        raise SystemExit

    job = pushing.push(actor=None, release=release, dataset=NAME, split="held-out").job
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(sending, "send", die)
        pushing.run_push(job)
    hub.faults["preupload"] = Refusal(403, "No")
    run_job(job.pk)
    assert SOME in Push.objects.get().failure()


def test_a_retry_does_not_mix_the_splits(release, admin, hub):
    hub.faults |= {"whoami": Refusal(429, "Slow down"), "commit": Refusal(429, "Slow down")}
    first = pushed(release)
    pushed(release, split="held-out")
    retry(actor=admin, job=first)
    run_job(first.pk)
    assert "used for the other split" in Job.objects.get(pk=first.pk).error


def test_the_page_and_the_command_say_what_may_have_arrived(release, project, lead, hub, command):
    for route, said in (("whoami", NOTHING), ("tag", SOME), ("whoami", SOME)):
        hub.faults[route] = Refusal(429, "Slow down")
        output = command("release", "push", "1.0", "--dataset", NAME)[1]
        assert [words for words in (SOME, NOTHING) if words in output] == [said]
    page = Visitor(lead, project).get("release", release.pk).text
    assert (page.count(NOTHING), page.count(SOME)) == (1, 2)


def test_tasks_whose_table_was_uploaded_are_published_though_no_commit_followed(release, hub, command):
    hub.faults["commit"] = Refusal(429, "Slow down")
    assert pushed(release, private=False).state == "failed" and hub.large
    assert "cannot be held out" in command("hold-out", "open")[1]


def test_a_hold_that_comes_as_a_push_begins_stops_every_upload(release, project, lead, hub, monkeypatch):
    def hold_and_send(*arguments, send=sending.send):
        holdout.hold_out(actor=lead, task=project.tasks.get(key="open"))
        return send(*arguments)

    monkeypatch.setattr(sending, "send", hold_and_send)
    assert "held out" in pushed(release).error
    assert hub.large == {} and NOTHING in Push.objects.get().failure()


def test_stored_pushes_are_judged_by_how_they_ended(release):
    endings = {"sent": "", "broken": "Hugging Face broke off.", "refused": "It is public. Nothing was sent."}
    for name, error in endings.items():
        job = pushing.push(actor=None, release=release, dataset=f"acme/{name}").job
        Job.objects.filter(pk=job.pk).update(attempts=1, state="failed" if error else "done", error=error)
    fill_in("0011_push_may_have_sent")
    assert {push.dataset for push in Push.objects.filter(may_have_sent=True)} == {"acme/sent", "acme/broken"}
