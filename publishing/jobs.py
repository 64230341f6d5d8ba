"""The jobs that workers run for this app."""

from core.jobs import handler
from publishing.exports import jobs as export_jobs
from publishing.imports import jobs as import_jobs
from publishing.imports import regrading
from publishing.releases import building, pushing
from publishing.releases import services as releases

handler(pushing.PUSH, on_success=pushing.record_push, is_long=True)(pushing.run_push)
handler(releases.BUILD, is_long=True)(building.build)
handler(import_jobs.IMPORT, is_long=True)(import_jobs.run)
handler(regrading.REGRADE, is_long=True)(regrading.run)
handler(export_jobs.EXPORT, is_long=True)(export_jobs.run)
