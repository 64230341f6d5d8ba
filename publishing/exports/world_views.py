"""The download of one of a project's own worlds."""

import io

from django.http import FileResponse
from django.views.decorators.http import require_GET

from publishing.exports import world_archive
from worlds.editor.views.page import WorldPage, world_view


@require_GET
@world_view
def download(page: WorldPage) -> FileResponse:
    content = io.BytesIO(world_archive.export_world(actor=page.user, world=page.own))
    return FileResponse(content, as_attachment=True, filename=f"{page.own.name}.world.zip")
