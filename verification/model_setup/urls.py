from django.urls import path

from verification.model_setup import views

urlpatterns = [
    path("models", views.models, name="models"),
    path("models/new", views.edit, name="new-model"),
    path("models/<int:pk>", views.edit, name="model"),
    path("models/<int:pk>/test", views.test, name="test-model"),
    path("models/<int:pk>/remove", views.remove, name="remove-model"),
]
