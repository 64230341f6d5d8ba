from django.urls import include, path

from authoring.samples import create_sample_project
from core import error_pages
from core.accounts.views import setup
from core.operations.probes import metrics
from verification.trials.metrics import trial_metrics

urlpatterns = [
    path("setup", setup, {"create_first_project": create_sample_project}, name="setup"),
    path("metrics", metrics, {"more": [trial_metrics]}, name="metrics"),
    path("", include("core.urls")),
    path("p/<slug:slug>/worlds/", include("worlds.editor.urls")),
    path("", include("authoring.urls")),
    path("", include("verification.urls")),
    path("", include("programme.urls")),
    path("", include("publishing.urls")),
    path("api/v1/", include("goldsmith.api.urls")),
]

handler400 = error_pages.bad_request
handler403 = error_pages.forbidden
handler404 = error_pages.not_found
handler500 = error_pages.server_error
