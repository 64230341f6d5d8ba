from django.urls import include, path

from authoring.samples import create_sample_project
from core import error_pages
from core.accounts.views import setup
from core.operations.probes import metrics
from verification.batches.metrics import trial_metrics

urlpatterns = [
    path("setup", setup, {"create_first_project": create_sample_project}, name="setup"),
    path("metrics", metrics, {"more": [trial_metrics]}, name="metrics"),
    path("", include("core.urls")),
    path("", include("verification.catalogue.urls")),
    path("", include("authoring.urls")),
]

handler400 = error_pages.bad_request
handler403 = error_pages.forbidden
handler404 = error_pages.not_found
handler500 = error_pages.server_error
