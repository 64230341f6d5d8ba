"""The download of a project's trials."""

import io

from django.http import FileResponse, HttpRequest
from django.views.decorators.http import require_POST

from core.access import current_user, get_project
from publishing.exports import trial_dataset


@require_POST
def download(request: HttpRequest, slug: str) -> FileResponse:
    user = current_user(request)
    content = trial_dataset.download(actor=user, project=get_project(user, slug), held_out="held_out" in request.POST)
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=f"{slug}-trials.zip")
