"""Sites on which only their releases said what was held out."""

import pytest

from authoring.drafts import services as drafts
from authoring.held_out.selectors import is_held_out, is_published
from authoring.models import Hold, Mark, Publication, Task
from core.models import Job
from goldsmith_runtime.errors import UserError
from programme.task_list.filters import Filter
from publishing.releases import pushing, services
from tests.backup.backups import FIXTURES, restore
from tests.programme.programme import edit
from tests.publishing.earlier import fill_in
from tests.publishing.releases.making import approve, files_of, released


def forget():
    Hold.objects.all().delete()
    Publication.objects.all().delete()
    Mark.objects.update(freed=False)
    Task.objects.update(request_mark="", freed_request="")


def upgrade():
    forget()
    fill_in("0010_holds_of_stored_releases")


def keys(condition):
    return sorted(Task.objects.filter(condition).values_list("key", flat=True))


def test_a_stored_site_is_filled_in_from_its_release(here):
    restore((FIXTURES[0] / "site.backup").read_bytes())
    assert keys(is_held_out()) == ["held-out"]
    assert {"approved", "must-refuse", "solved-blind"} < set(keys(is_published()))


def test_what_left_is_published_and_what_was_refused_or_only_built_is_not(add, project, unread):
    def release_of(key):
        add(key, tags=[key])
        return released(project, f"1-{key}", chosen=Filter(tag=key))

    endings = {"sent": "", "broken": "Hugging Face could not be reached, or broke off.", "refused": "Nothing was sent."}
    for key, error in endings.items():
        job = pushing.push(actor=None, release=release_of(key), dataset=f"acme/{key}").job
        Job.objects.filter(pk=job.pk).update(attempts=1, state="failed" if error else "done", error=error)
    files_of(release_of("downloaded"))
    files_of(deleted := release_of("gone"))
    services.delete_release(actor=None, release=deleted)
    add("built", tags=["built"])
    released(project, "1-gone", chosen=Filter(tag="built"))
    upgrade()
    assert keys(is_published()) == ["broken", "downloaded", "sent"]


def test_a_published_template_is_not_held_out_with_its_rewritten_copy(add, project, author, reviewer, unread):
    template = approve(reviewer, edit(author, add("open"), request="Reworded before it was copied."))
    copy = edit(author, drafts.duplicate_task(actor=author, task=template), request="Another thing.", tags=["secret"])
    files_of(first := released(project))
    approve(reviewer, copy)
    released(project, "2.0", hold_out_tag="secret")
    upgrade()
    assert keys(is_held_out()) == [copy.key] and keys(is_published()) == ["open"] and files_of(first)


def test_a_task_that_was_held_out_and_then_published_stays_held_out_until_a_lead_decides(release, project, command):
    forget()
    files_of(leaked := released(project, "1.2"))
    upgrade()
    assert keys(is_held_out()) == ["hidden"] and "hidden" in keys(is_published())
    with pytest.raises(UserError, match="what is held out: hidden"):
        files_of(leaked)
    assert released(project, "1.3", hold_out_tag="secret").splits.count() == 2
    assert command("hold-out", "hidden", "--lift", "It is public already")[0] == 0 and files_of(leaked)
