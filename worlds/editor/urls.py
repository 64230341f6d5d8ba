from django.urls import include, path

from worlds.editor.views import editing, tools, worlds

world_patterns = [
    path("", editing.tables, name="world"),
    path("tables/<slug:table>/", editing.table, name="world-table"),
    path("tables/<slug:table>/new-tool/", tools.new_tool, name="world-new-tool"),
    path("tools/<slug:tool>/", tools.tool, name="world-tool"),
    path("tools/<slug:tool>/try/", tools.try_tool, name="world-try"),
    path("pick/", tools.pick, name="world-pick"),
    path("policy/", editing.policy, name="world-policy"),
    path("settings/", editing.settings, name="world-settings"),
    path("files/", editing.files, name="world-files"),
    path("publish/", worlds.publish, name="world-publish"),
    path("adopt/", worlds.adopt, name="world-adopt"),
    path("delete/", worlds.delete, name="world-delete"),
]

urlpatterns = [
    path("", worlds.worlds, name="worlds"),
    path("new", worlds.new_world, name="new-world"),  # With no slash, so that a world can be called "new".
    path("<slug:world>/", include(world_patterns)),
]
