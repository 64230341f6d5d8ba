import subprocess
import sys

from playwright.sync_api import expect

from authoring.data.versions.services import CHECK

FAIL_A_CHECK = """
import django
django.setup()
from django.db import transaction
from core.jobs import enqueue, running
from core.models import Project

with transaction.atomic():
    job = enqueue(project=Project.objects.get(), kind="%s", payload={"world": "itsm"}, actor=None, send=False)
    running.fail(running.claim(job.pk), "The <b>worker</b> broke.")
"""


def test_an_admin_sees_a_job_fail_and_retries_it(site, page, assert_accessible):
    page.locator("summary", has_text="Amir Admin").click()
    page.get_by_role("link", name="Jobs and workers").click()
    expect(page.get_by_role("region", name="Workers").get_by_text("Alive")).to_have_count(2)
    expect(page.get_by_text("No job has failed.")).to_be_visible()

    subprocess.run([sys.executable, "-c", FAIL_A_CHECK % CHECK], env=site.environment, check=True)
    expect(page.get_by_text("The <b>worker</b> broke.")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Retry job").click()
    expect(page.locator("#notices")).to_contain_text("is queued again")
    expect(page.get_by_role("region", name="Validation queue")).to_contain_text("Done in 24 hours1")
    expect(page.get_by_text("No job has failed.")).to_be_visible()
