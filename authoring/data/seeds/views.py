from collections import Counter
from itertools import zip_longest

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from authoring.data.seeds import services
from authoring.data.services import rows_of
from authoring.data.versions.planning import tasks_on
from authoring.data.versions.services import CHECK as CHECK_WORLD
from authoring.drafts.labels import seed_label
from authoring.models import Label
from authoring.selectors import visible_tasks
from core.access import allows, current_user, get_project
from core.models import Job
from goldsmith_runtime.engine.definition import World
from worlds.models import Seed, SeedVersion
from worlds.services import current_world, outlines_of, seeds_of


def seeds(request: HttpRequest, slug: str) -> HttpResponse:
    user = current_user(request)
    project = get_project(user, slug)
    labels = Label.objects.filter(kind=Label.Kind.SEED, task__in=visible_tasks(user, project))
    uses = Counter(labels.values_list("value", "digest"))
    listed = []
    for world, outline in outlines_of(project).items():
        for latest in seeds_of(project, world):
            label = seed_label(world, latest.name)
            tasks = sum(count for (named, _), count in uses.items() if named == label)
            behind = tasks - uses[label, latest.digest]
            listed.append({"latest": latest, "world": outline, "tasks": tasks, "behind": behind})
    context = {"project": project, "seeds": listed, "can_edit": allows(user, project, "write")}
    return render(request, "authoring/data/seeds/list.html", context)


def seed(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    found = _seed(request, slug, pk)
    world, tasks = current_world(found.world, found.project), tasks_on(current_user(request), found)
    versions = list(found.versions.select_related("created_by"))
    # Two versions can have the same rows. Their tasks are listed under the later one.
    latest_with = {version.digest: version for version in reversed(versions)}
    context = {
        "project": found.project,
        "seed": found,
        "world": world,
        "versions": [
            (
                version,
                _growth(world, version, older),
                [task for task, pinned in tasks if latest_with.get(pinned) == version],
            )
            for version, older in zip_longest(versions, versions[1:])
        ],
        "tables": sorted((table.plural, versions[0].row_counts.get(name, 0)) for name, table in world.tables.items()),
        "behind": sum(pinned != versions[0].digest for _, pinned in tasks),
        "can_edit": allows(current_user(request), found.project, "write"),
    }
    return render(request, "authoring/data/seeds/seed.html", context)


@require_POST
def check(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    job = services.check_latest(actor=current_user(request), seed=_seed(request, slug, pk))
    return render(request, "authoring/data/versions/check.html", {"job": job})


def check_progress(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    # Only for whoever asked: it names the tasks that they may see.
    user = current_user(request)
    kinds = (services.CHECK, CHECK_WORLD)
    job = get_object_or_404(Job, pk=pk, project=get_project(user, slug), kind__in=kinds, actor=user)
    return render(request, "authoring/data/versions/check.html", {"job": job})


def _seed(request: HttpRequest, slug: str, pk: int) -> Seed:
    return get_object_or_404(Seed, pk=pk, project=get_project(current_user(request), slug))


def _growth(world: World, version: SeedVersion, older: SeedVersion | None) -> list[str]:
    """Say how the tables grew or shrank since the older version, as in "3 incidents more"."""
    if older is None:
        return []
    steps = [
        (table, version.row_counts.get(name, 0) - older.row_counts.get(name, 0)) for name, table in world.tables.items()
    ]
    return [f"{rows_of(table, abs(step))} {'more' if step > 0 else 'fewer'}" for table, step in steps if step]
