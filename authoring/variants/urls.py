from django.urls import path

from authoring.variants import views

urlpatterns = [
    path("", views.section, name="task-variants"),
    path("parameter/", views.parameter, name="task-parameter"),
    path("edit/", views.variant, name="task-variant"),
    path("gold/", views.gold, name="task-variant-gold"),
    path("verifiers/", views.verifiers, name="task-variant-verifiers"),
    path("users/", views.users, name="task-variant-users"),
]
