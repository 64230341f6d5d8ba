from django.urls import include, path

from publishing import task_views
from publishing.exports import views as export_views
from publishing.imports import views as import_views

urlpatterns = [
    path("p/<slug:slug>/import/", import_views.import_page, name="import"),
    path("p/<slug:slug>/import/<int:job>/", import_views.import_job, name="import-job"),
    path("p/<slug:slug>/export/", export_views.export_page, name="export"),
    path("p/<slug:slug>/export/losses/", export_views.export_losses, name="export-losses"),
    path("p/<slug:slug>/export/download/", export_views.download, name="export-download"),
    path("p/<slug:slug>/export/<int:job>/", export_views.export_job, name="export-job"),
    path("p/<slug:slug>/releases/", include("publishing.releases.urls")),
    path("p/<slug:slug>/trials/download/", export_views.download_trials, name="trials-download"),
    path("p/<slug:slug>/worlds/<slug:world>/download/", export_views.download_world, name="world-download"),
    path("tasks/<int:pk>/export/", task_views.section, name="task-export"),
]
