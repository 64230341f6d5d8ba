from django.urls import path

from authoring.own_agent import views

urlpatterns = [
    path("tasks/<int:pk>/own-agent/", views.section, name="task-own-agent"),
    path("tasks/<int:pk>/own-agent/calls/", views.live_calls, name="task-own-agent-calls"),
    path("tasks/<int:pk>/own-agent/close/", views.close, name="task-own-agent-close"),
    path("tasks/<int:pk>/own-agent/finish/", views.finish, name="task-own-agent-finish"),
    path("mcp", views.mcp, name="own-agent-mcp"),
]
