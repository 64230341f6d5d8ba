"""The jobs that workers run for this app."""

from authoring.making import moving as worlds
from authoring.notifications import services as notifications
from authoring.releases import building, publishing
from authoring.releases import services as releases
from authoring.review import services as review
from authoring.seeds import services as seeds
from authoring.transfer import export_jobs, import_jobs, regrading
from authoring.trials import filtering
from core.jobs import handler

handler(notifications.EMAIL)(notifications.send_emails)
handler(publishing.PUSH, on_success=publishing.record_push, is_long=True)(publishing.run_push)
handler(releases.BUILD, is_long=True)(building.build)
handler(import_jobs.IMPORT, is_long=True)(import_jobs.run)
handler(regrading.REGRADE, is_long=True)(regrading.run)
handler(export_jobs.EXPORT, is_long=True)(export_jobs.run)
handler(review.VALIDATE, on_failure=review.follow_job)(review.validate_submission)
handler(seeds.CHECK)(seeds.run_check)
handler(worlds.CHECK)(worlds.run_check)
handler(filtering.SORT, on_failure=filtering.give_up)(filtering.sort_tasks)
