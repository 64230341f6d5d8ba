from django.urls import path

from core.operations import probes, views

urlpatterns = [
    path("healthz", probes.healthz, name="healthz"),
    path("healthz/web", probes.healthz, {"with_workers": False}, name="healthz-web"),
    path("jobs", views.jobs, name="jobs"),
    path("jobs/retry", views.retry_all, name="retry-jobs"),
    path("jobs/<int:job>/retry", views.retry, name="retry-job"),
]
