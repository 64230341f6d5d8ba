from django.urls import path

from authoring.data.views import editing, exploring, grid, sheets

urlpatterns = [
    path("", grid.rows, name="task-data"),
    path("cell/", editing.cell, name="task-data-cell"),
    path("new/", editing.new_row, name="task-data-new"),
    path("delete/", editing.delete, name="task-data-delete"),
    path("filler/", editing.filler, name="task-data-filler"),
    path("upload/", sheets.upload, name="task-data-upload"),
    path("upload/preview/", sheets.preview, name="task-data-preview"),
    path("download/", sheets.download, name="task-data-download"),
    path("filter/", exploring.add_filter, name="task-data-filter"),
    path("changes/", exploring.changes, name="task-data-changes"),
    path("changes/revert/", exploring.revert, name="task-data-revert"),
    path("diagram/", exploring.diagram, name="task-data-diagram"),
    path("sql/", exploring.console, name="task-data-console"),
]
