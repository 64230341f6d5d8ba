from django.urls import path

from authoring.transfer import export_views, import_views

urlpatterns = [
    path("p/<slug:slug>/import/", import_views.import_page, name="import"),
    path("p/<slug:slug>/import/<int:job>/", import_views.import_job, name="import-job"),
    path("p/<slug:slug>/export/", export_views.export_page, name="export"),
    path("p/<slug:slug>/export/losses/", export_views.export_losses, name="export-losses"),
    path("p/<slug:slug>/export/download/", export_views.download, name="export-download"),
    path("p/<slug:slug>/export/<int:job>/", export_views.export_job, name="export-job"),
]
