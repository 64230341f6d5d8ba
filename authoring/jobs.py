"""The jobs that workers run for this app."""

from authoring.making import moving as worlds
from authoring.notifications import services as notifications
from authoring.releases import building, publishing
from authoring.releases import services as releases
from authoring.review import services as review
from authoring.seeds import services as seeds
from authoring.trials import filtering
from core.jobs import handler

handler(notifications.EMAIL)(notifications.send_emails)
handler(publishing.PUSH, on_success=publishing.record_push)(publishing.run_push)
handler(releases.BUILD)(building.build)
handler(review.VALIDATE, on_failure=review.follow_job)(review.validate_submission)
handler(seeds.CHECK)(seeds.run_check)
handler(worlds.CHECK)(worlds.run_check)
handler(filtering.SORT, on_failure=filtering.give_up)(filtering.sort_tasks)
