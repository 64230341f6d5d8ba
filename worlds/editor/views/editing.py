"""The forms for a world's tables, policy and settings, and its files as text."""

from django.contrib import messages
from django.http import Http404, HttpResponse

from core.versions import Stale, Values, in_place_of, seen_by, unchanged, version_of
from goldsmith_runtime.engine.world_files import Files
from worlds.editor import editing, forms, services
from worlds.editor.renaming import old_names_in_prose
from worlds.editor.schema_text import KINDS
from worlds.editor.views.page import WorldPage, form_view, world_view


@form_view
@world_view
def tables(page: WorldPage) -> HttpResponse:
    if page.is_post:
        added, label = [], page.text("label")[:100]
        page.edit(f"Added the table {label}", lambda files: added.append(editing.add_table(files, page.world, label)))
        return page.saved("world-table", *added)
    listed = [
        (table, [tool for tool in page.world.tools.values() if tool.table == name])
        for name, table in page.world.tables.items()
    ]
    return page.show("tables", "tables", tables=listed)


@form_view
@world_view
def table(page: WorldPage, table: str) -> HttpResponse:
    found, world = page.table(table), page.world
    if not page.is_post:
        return page.show(
            "table",
            "tables",
            table=found,
            rows=forms.column_rows(found),
            kinds={kind: label for kind, (label, *_) in KINDS.items()},
            targets=[other for other in world.tables.values() if len(other.key) == 1],
        )
    if "remove" in page.request.POST:
        page.edit(f"Removed the table {table}", lambda files: editing.remove_table(files, world, table))
        return page.saved("world")

    def change(files: Files) -> None:
        editing.change_table(files, world, table, forms.read_table(world, found, page.request.POST))

    page.edit(f"Changed the table {table}", change)
    for place, name in old_names_in_prose(world, services.draft_of(page.own), services.policy_of(page.own)):
        messages.warning(page.request, f"{place} still says “{name}”. Reword it if it means that choice.")
    return page.saved("world-table", table)


@form_view
@world_view
def policy(page: WorldPage) -> HttpResponse:
    def published() -> Values:
        """Return the published policy, which an import or the API can change without editing the draft."""
        return {"The published policy": services.published_policy(page.own)}

    if not page.is_post:
        return page.show("policy", "policy", policy=services.policy_of(page.own), seen=version_of(published()))
    try:
        with unchanged(page.own, seen_by(page.request), published):
            services.edit_policy(actor=page.user, world=page.own, edits=page.edits, text=page.text("policy"))
    except Stale as stale:
        refusal = page.show("policy", "policy", policy=page.text("policy"), seen=stale.version, stale=stale)
        refusal.status_code = 409
        return in_place_of("policy-form", refusal)
    return page.saved("world-policy")


@form_view
@world_view
def settings(page: WorldPage) -> HttpResponse:
    if not page.is_post:
        return page.show("settings", "settings")

    def change(files: Files) -> None:
        editing.set_settings(
            files,
            title=page.text("title")[: services.MAX_TITLE] or page.world.title,
            description=page.text("description") or None,
            users=page.text("users"),
            tenants=editing.tenants_setting(page.world, page.text("tenants"), sealed="sealed" in page.request.POST),
        )

    page.edit("Changed the settings", change)
    return page.saved("world-settings")


@form_view
@world_view
def files(page: WorldPage) -> HttpResponse:
    """Show or save the world's files. All are sent together, since a change to one often needs one to another."""
    names = sorted(page.files, key=lambda name: (name.startswith("tools/"), name))
    if not page.is_post:
        opened = page.request.GET.get("open", names[0])
        if opened not in names:
            raise Http404
        return page.show("files", "files", files=[(name, page.files[name]) for name in names], opened=opened)
    texts = {name: page.request.POST[f"file.{name}"] for name in names if f"file.{name}" in page.request.POST}
    services.edit_files(actor=page.user, world=page.own, edits=page.edits, texts=texts)
    return page.saved("world-files")
