from django.urls import path

from publishing.releases import views

urlpatterns = [
    path("", views.releases, name="releases"),
    path("new/", views.new, name="release-new"),
    path("new/count/", views.count, name="release-count"),
    path("<int:pk>/", views.release, name="release"),
    path("<int:pk>/progress/", views.progress, name="release-progress"),
    path("<int:pk>/build/", views.build, name="release-build"),
    path("<int:pk>/delete/", views.delete, name="release-delete"),
    path("<int:pk>/download/", views.download, name="release-download"),
    path("<int:pk>/push/", views.push, name="release-push"),
    path("<int:pk>/push/cancel/", views.cancel_push, name="release-push-cancel"),
    path("<int:pk>/token/", views.token, name="release-token"),
]
