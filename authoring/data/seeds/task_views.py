"""The dialogs about a task's seed. They open from its Data section."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from authoring import judging
from authoring.data.seeds import services
from authoring.data.seeds.sandboxed import tenants_of
from authoring.data.services import DataDraft
from authoring.data.versions.outlook import outlook_of
from authoring.data.versions.services import relatives_of
from authoring.data.views.address import PLACE, draft_of, grid_url, kept
from authoring.task_page.page import TaskPage, task_action, task_form
from core.models import Job
from worlds.inputs.fields import typed_text
from worlds.services import find_seed, seeds_of


@task_form
def choose(page: TaskPage) -> HttpResponse:
    if page.request.method == "POST":
        given = page.request.POST
        services.choose_seed(draft=draft_of(page), name=given.get("seed", ""), tenants=given.getlist("tenant"))
        return page.saved(grid_url(page, PLACE))
    seeds = seeds_of(page.project, page.use.world)
    names = [seed.name for seed in seeds]
    name = next((one for one in (page.request.GET.get("seed"), page.use.seed, *names) if one in names), None)
    use = page.use
    if name != use.seed:
        use = use.model_copy(update={"seed": name, "seed_hash": None, "tenants": None})
    spec = judging.pin(page.project, page.spec.model_copy(update={"worlds": [use], "variants": []}))
    start = judging.case_of(page.project, spec).starts.get(use.world)
    # Ticking a tenant asks again, to show what that would do.
    chosen = page.request.GET.getlist("tenant") if "ticked" in page.request.GET else use.tenants or []
    draft = DataDraft(page.user, page.task, page.task.version, page.use.world)
    planned = name and services.plan_choice(draft=draft, name=name, tenants=chosen)
    context = {
        "outlook": planned and outlook_of(planned),
        "seeds": seeds,
        "name": name,
        "relatives": relatives_of(page.project, page.use.world),
        "chosen": chosen,
        # One that the seed lacks stays in the list, so that saving does not drop it unseen.
        "tenants": {key: key for key in use.tenants or ()} | (tenants_of(start) if start else {}),
        "tenant_table": page.world.tables.get(page.world.tenant_table or ""),
        "query": kept(page, PLACE),
    }
    return page.part("authoring/data/seeds/choose.html", context)


@task_form
def share(page: TaskPage) -> HttpResponse:
    if page.request.method != "POST":
        latest = find_seed(page.project, page.use.world, page.use.seed or "")
        return page.part("authoring/data/seeds/share.html", {"latest": latest, "query": kept(page, PLACE)})
    if "check" in page.request.POST:
        check = get_object_or_404(Job, pk=page.number("check", 0), project=page.project, kind=services.CHECK)
        services.share_as_new_version(draft=draft_of(page), check=check)
    else:
        services.share_as_new_seed(draft=draft_of(page), name=typed_text(page.request.POST, "name"))
    return page.saved(grid_url(page, PLACE))


@task_action
def check(page: TaskPage) -> HttpResponse:
    return page.part("authoring/data/versions/check.html", {"job": services.check_new_version(draft=draft_of(page))})
