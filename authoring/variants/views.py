from django.http import HttpResponse, JsonResponse
from django.views.decorators.http import require_GET

from authoring import judging
from authoring.task_page.lookups import search_rows
from authoring.task_page.page import TaskPage, task_action, task_form, task_view
from authoring.task_page.steps import show_steps
from authoring.validation.variants import findings_by_variant, report_on, variants_of
from authoring.variants import edits, form
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import Variant, VariantWorld
from worlds.inputs.fields import typed_text


@require_GET
@task_view
def section(page: TaskPage) -> HttpResponse:
    spec = page.spec
    expanded, findings = variants_of(page.project, spec), findings_by_variant(page.project, spec)
    context = {
        "parameters": [(name, value, edits.places_of(spec, value)) for name, value in spec.parameters.items()],
        "values": edits.own_values(spec),
        "variants": [
            (name, form.described(page, one), expanded[name], found, sum(not finding.reason for finding in found))
            for one, (name, found) in zip(spec.variants, findings.items(), strict=True)
        ],
    }
    return page.section("variants", "authoring/variants/section.html", context)


@task_action
def parameter(page: TaskPage) -> HttpResponse:
    data = page.request.POST
    if "remove" in data:
        edits.remove_parameter(page.draft, data.get("remove", ""))
    else:
        name, value = form.limited(data, "name", form.LONGEST_NAME), form.limited(data, "value", form.LONGEST_VALUE)
        edits.mark_parameter(page.draft, name, value)
    return page.saved(page.url("task-variants"))


@task_form
def variant(page: TaskPage) -> HttpResponse:
    old = _named(page) if "variant" in page.request.GET else None
    if page.request.method != "POST":
        return _form(page, old)
    if old and "remove" in page.request.POST:
        edits.remove_variant(page.draft, old.name)
    else:
        with page.draft.conflicts_first():
            typed = form.read(page.spec, page.request.POST, old)
        edits.save_variant(page.draft, typed, old.name if old else None)
    return page.saved(page.url("task-variants"))


@require_GET
@task_view
def gold(page: TaskPage) -> HttpResponse:
    spec = variants_of(page.project, page.spec)[_named(page).name]
    steps = show_steps(page.worlds, Episode.of_gold(judging.case_of(page.project, spec)).state(), spec.gold)
    return page.part("authoring/gold/transcript.html", {"steps": steps, "reply": spec.reply})


@require_GET
@task_view
def verifiers(page: TaskPage) -> HttpResponse:
    spec = variants_of(page.project, page.spec)[_named(page).name]
    context = {"spec": spec, "report": report_on(page.project, spec)}
    return page.part("authoring/variants/verifiers.html", context)


@require_GET
@task_view
def users(page: TaskPage) -> HttpResponse:
    query, people = page.request.GET, page.world.tables[page.world.user_table]
    case = form.whole_seed(page, page.use, VariantWorld(seed=typed_text(query, "seed") or None))
    found = search_rows(case, page.use.world, 0, people.name, typed_text(query, "q")[:200])
    options = [{"value": people.key_of(row), "text": title, "hint": hint} for row, title, hint in found]
    return JsonResponse({"options": options})


def _form(page: TaskPage, old: Variant | None) -> HttpResponse:
    """Render the form. With `seed.<world>` in the address, that world's fields are for the seed just picked."""
    given = dict(old.worlds) if old else {}
    for world in page.worlds:
        if f"seed.{world}" in page.request.GET:
            given[world] = form.read_world(page.request.GET, world, old)
    uses = [use for use in page.spec.worlds if use.world in page.worlds]
    values = old.values if old else {}
    context = {
        "variant": old,
        "address": page.url("task-variant", variant=old.name if old else None),
        "values": [(name, own, values.get(name, "")) for name, own in page.spec.parameters.items()],
        "worlds": [form.world_fields(page, use, given.get(use.world, VariantWorld())) for use in uses],
    }
    return page.section("variants", "authoring/variants/form.html", context)


def _named(page: TaskPage) -> Variant:
    for one in page.spec.variants:
        if one.name == page.request.GET.get("variant"):
            return one
    raise UserError("That variant is no longer in the task. Reload the page.")
