from django.contrib import messages
from django.http import HttpResponse

from authoring.gold.composer import tool_choices
from authoring.request import edits, form
from authoring.request.policy import sections_of
from authoring.task_page.lookups import row_titles
from authoring.task_page.page import TaskPage, task_action, task_view
from authoring.task_page.pickers import picker_for
from goldsmith_runtime.engine.definition import Argument, Reference
from goldsmith_runtime.engine.world_files import bundled_names
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.runs.prompt import offered_tools, system_prompt
from goldsmith_runtime.task_file.spec import Persona
from worlds.inputs.fields import Field, build_field
from worlds.services import policies_of


@task_view
def section(page: TaskPage) -> HttpResponse:
    if page.request.method == "POST":
        return _save(page)
    spec = page.spec
    choices = tool_choices(page.worlds)
    persona = form.last_persona(page.task) or Persona()
    facts = [{"name": name, "value": value} for name, value in persona.facts.items()]
    headings = sections_of(page.case.policy)
    context: dict[str, object] = {
        "users": _user_fields(page),
        "persona": persona,
        "facts": build_field(form.FACTS, "facts", facts, picker_for(page, {})),
        "tools": choices.values(),
        "unknown_tools": [name for name in spec.tools or [] if name not in choices],
        "policies": sorted(
            {version.policy.name for version in policies_of(page.project)} - {spec.worlds[0].world, *bundled_names()}
            | ({spec.policy} if spec.policy else set())
        ),
        "policy_sections": list(dict.fromkeys(headings + spec.policy_sections)),
        "tiers": form.TIERS,
    }
    return page.section("request", "authoring/request/section.html", context)


@task_view
def preview(page: TaskPage) -> HttpResponse:
    if page.case.missing:
        raise UserError(" ".join(page.case.missing))
    context = {"prompt": system_prompt(page.case), "tools": offered_tools(page.case), "following": None}
    return page.section("request", "authoring/request/preview.html", context)


@task_action
def draft_plan(page: TaskPage) -> HttpResponse:
    edits.draft_plan(page.draft)
    if page.spec.plan:
        messages.success(page.request, "The draft is under your plan. Delete what you do not need.")
    return page.saved(page.url("task-request"))


@task_action
def offer_gold_tools(page: TaskPage) -> HttpResponse:
    edits.offer_gold_tools(page.draft)
    return page.saved(page.url("task-request"))


def _save(page: TaskPage) -> HttpResponse:
    data = page.request.POST
    changed = data.get("changed", "").split()
    if fields := [name for name in changed if name != "style"]:
        edits.save_fields(page.draft, data, fields)
    if "style" in changed:
        edits.switch_style(page.draft, is_conversation=data.get("style") == "conversation")
    # Another policy has other sections to choose from.
    return page.saved(page.url("task-request") if "policy" in changed else None)


def _user_fields(page: TaskPage) -> list[Field]:
    fields = []
    for position, use in enumerate(page.spec.worlds):
        label = "Acting user" if len(page.spec.worlds) == 1 else f"Acting user in {use.world}"
        reference, titles = None, {}
        if not page.case.missing:
            people = page.worlds[use.world].tables[page.worlds[use.world].user_table]
            reference = Reference(people.name, people.key[0])
            titles = row_titles(page.case, use.world, {people.name: [use.user] if use.user else []})
        hint = "Who is asking. The agent has this person's role and rights."
        argument = Argument("user", label, "text", hint=hint, required=True, references=reference)
        fields.append(build_field(argument, f"user.{position}", use.user, picker_for(page, titles, world=use.world)))
    return fields
