from django.urls import path

from authoring.transfer import views

urlpatterns = [
    path("p/<slug:slug>/import/", views.import_page, name="import"),
    path("p/<slug:slug>/export/", views.export_page, name="export"),
    path("p/<slug:slug>/export/losses/", views.export_losses, name="export-losses"),
    path("p/<slug:slug>/export/download/", views.download, name="export-download"),
]
