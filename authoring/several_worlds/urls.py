from django.urls import path

from authoring.several_worlds import views

urlpatterns = [
    path("worlds/add/", views.add_world, name="task-world-add"),
    path("worlds/remove/", views.remove_world, name="task-world-remove"),
    path("append/", views.append, name="task-append"),
    path("append/tasks/", views.other_tasks, name="task-append-choices"),
]
