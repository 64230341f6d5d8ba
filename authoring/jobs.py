"""This app's jobs: what workers run, how an admin sees each, and what it takes to run a failed one again."""

from django.conf import settings
from django.urls import reverse

from authoring import notifications
from authoring.data.seeds import services as seeds
from authoring.data.versions import services as worlds
from core.jobs import handler
from core.models import Job
from core.operations.retrying import KINDS, Kind, Link
from worlds.models import Seed
from worlds.services import world_names

handler(notifications.EMAIL)(notifications.send_emails)
handler(seeds.CHECK)(seeds.run_check)
handler(worlds.CHECK)(worlds.run_check)


class Email(Kind):
    def obstacle(self, job: Job) -> str:
        return "" if settings.SENDS_EMAIL else "The site no longer sends email."


class SeedCheck(Kind):
    def subject(self, job: Job) -> Link | None:
        seed = Seed.objects.filter(pk=job.payload["seed"]).first()
        return Link(seed.name, reverse("seed", args=[job.project.slug, seed.pk])) if seed else None

    def obstacle(self, job: Job) -> str:
        return "" if Seed.objects.filter(pk=job.payload["seed"]).exists() else "The seed has been deleted."


class WorldCheck(Kind):
    def subject(self, job: Job) -> Link | None:
        return Link(job.payload["world"], reverse("worlds", args=[job.project.slug]))

    def obstacle(self, job: Job) -> str:
        return "" if job.payload["world"] in world_names(job.project) else "The world has been deleted."


KINDS.update(
    {
        notifications.EMAIL: Email("Email"),
        seeds.CHECK: SeedCheck("Check of a seed’s tasks"),
        worlds.CHECK: WorldCheck("Check of a world’s tasks"),
    }
)
