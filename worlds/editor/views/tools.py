"""Adding, changing and trying a world's tools."""

from functools import partial
from typing import get_args

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET, require_POST

from core.access import allows, require
from goldsmith_runtime.engine.definition import Action, Argument, Reference, World
from goldsmith_runtime.engine.world_files import Files
from goldsmith_runtime.english import says
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import DEFAULT_CLOCK
from worlds.editor import editing, forms, guards, services
from worlds.editor.sandboxed import trying
from worlds.editor.views.page import WorldPage, form_view, world_view
from worlds.inputs.answers import blocks
from worlds.inputs.fields import Picker, build_field, read_field
from worlds.inputs.pickers import options_for
from worlds.inputs.row_search import search_start
from worlds.inputs.values import show_change

ACTIONS = dict(zip(get_args(Action), ("Get one", "Search", "Count", "Add", "Change", "Remove"), strict=True))


@form_view
@world_view
def new_tool(page: WorldPage, table: str) -> HttpResponse:
    found = page.table(table)
    if not page.is_post:
        return page.show("new_tool", "tables", table=found, actions=ACTIONS)
    added = []

    def change(files: Files) -> None:
        action = next((action for action in ACTIONS if action == page.text("action")), None)
        if action is None:
            raise UserError("Choose what the tool does.")
        added.append(editing.add_tool(files, page.world, table, action, page.text("name")))

    page.edit(f"Added a tool for {table}", change)
    return page.saved("world-tool", *added)


@form_view
@world_view
def tool(page: WorldPage, tool: str) -> HttpResponse:
    found, world = page.tool(tool), page.world
    path, body = editing.tool_body(page.files, tool)
    if page.is_post:
        is_removed = "remove" in page.request.POST

        def key_for(target: Reference, name: str) -> str:
            return trying.key_for(services.start_of(page.own), target, name)

        def change(files: Files) -> None:
            changed = None if is_removed else forms.read_tool(world, found, body, page.request.POST, key_for)
            editing.put_tool(files, tool, changed, found.table)

        page.edit(f"{'Removed' if is_removed else 'Changed'} the tool {tool}", change)
        if is_removed and says(services.policy_of(page.own), tool):
            messages.warning(page.request, f"The policy still names {tool}, which an agent can no longer call.")
        return page.saved("world") if is_removed else page.saved("world-tool", tool)
    table, roles = world.tables[found.table], forms.roles_of(found, body)
    picker = Picker(page.url("world-pick") + "?draft", {})
    arguments = sorted(found.arguments.values(), key=lambda argument: not argument.required)
    return page.show(
        "tool",
        "tables",
        tool=found,
        table=table,
        path=path,
        roles=roles,
        columns=[
            (column, [(role, ways, forms.way_of(body, role, name)) for role, ways in roles.items()])
            for name, column in table.columns.items()
        ],
        others=[name for name in found.arguments if name not in table.columns],
        guards=forms.guard_rows(world, found, body),
        subjects={sql: label for sql, (label, _) in guards.subjects_of(world, found).items()},
        operators=guards.OPERATORS,
        fields=[build_field(argument, f"argument.{argument.name}", None, picker) for argument in arguments],
        user_field=build_field(_acting_user(world), "user", None, picker),
        can_try=allows(page.user, page.project, "write"),
        spec={"clock": DEFAULT_CLOCK},
    )


@require_POST
@partial(world_view, edits=False)
def try_tool(page: WorldPage, tool: str) -> HttpResponse:
    given = {
        name: read_field(argument, f"argument.{name}", page.request.POST, DEFAULT_CLOCK)
        for name, argument in page.tool(tool).arguments.items()
    }
    arguments = {name: value for name, value in given.items() if value is not None}
    user = page.text("user") or None
    tried = services.try_tool(actor=page.user, world=page.own, tool=tool, arguments=arguments, user=user)
    context = {
        "tried": tried,
        "answered": {"name": tool, "arguments": arguments, "answer": tried.answer},
        "blocks": list(blocks(page.world, tried.answer.result, tried.titles)),
        "changes": [show_change(page.world, change, tried.titles) for change in tried.changes[:20]],
    }
    return render(page.request, "worlds/editor/tried.html", context)


@require_GET
@world_view
def pick(page: WorldPage) -> HttpResponse:
    require(page.user, page.project, "write")
    query = page.request.GET
    return options_for(page.world, query, lambda *asked: search_start(services.start_of(page.own), *asked))


def _acting_user(world: World) -> Argument:
    key = world.tables[world.user_table].key
    target = Reference(world.user_table, key[0]) if len(key) == 1 else None
    return Argument("user", "Acting user", "text", references=target, hint="Left empty, it is the first in the seed.")
