from django.urls import path

from authoring.data.seeds import views

urlpatterns = [
    path("", views.seeds, name="seeds"),
    path("<int:pk>/", views.seed, name="seed"),
    path("<int:pk>/check/", views.check, name="seed-check"),
    path("checks/<int:pk>/", views.check_progress, name="seed-check-progress"),
]
