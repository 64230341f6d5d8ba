"""The pages that list, make, show, download and push releases."""

from functools import partial

from django.contrib import messages
from django.db.models import Count, Q
from django.http import FileResponse, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_GET, require_http_methods, require_POST
from markdown_it import MarkdownIt

from authoring.drafts.labels import as_label
from authoring.held_out.selectors import is_held_out, would_share
from authoring.models import Label, Split, State
from authoring.selectors import is_id, visible_tasks
from core import blobs
from core.access import allows, current_user, get_project, require
from core.models import Job, Project, User
from core.versions import Stale, Values, seen_by, unchanged, version_of
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.version import grader_version
from programme.task_list.filters import Filter
from programme.upgrades.findings import count_with_open_errors
from publishing.formats.layouts import LAYOUTS
from publishing.hub import tokens
from publishing.models import Push, Release
from publishing.releases import publications, pushing, selectors, services
from publishing.releases.earlier_builds import secrets_warning
from worlds.inputs.fields import typed_text


@require_GET
def releases(request: HttpRequest, slug: str) -> HttpResponse:
    user = current_user(request)
    project = get_project(user, slug)
    counts = {
        name: Count("splits__tasks", filter=Q(splits__name=split))
        for name, split in (("public", Split.PUBLIC), ("held_out", Split.HELD_OUT))
    }
    context = {
        "project": project,
        "releases": selectors.releases_of(user, project).annotate(**counts).order_by("-pk"),
        "any_approved": Filter(state=State.APPROVED).tasks(user, project).exists(),
        "manages": allows(user, project, "manage"),
    }
    return render(request, "publishing/releases/list.html", context)


@require_http_methods(["GET", "POST"])
def new(request: HttpRequest, slug: str) -> HttpResponse:
    user, project = _managed(request, slug)
    latest = project.releases.first()
    given = request.POST if request.method == "POST" else _like(latest)
    context = {"project": project, "latest": latest, "given": given, **_choices(user, project, given)}
    context["seen"] = seen_by(request) or version_of(_release_values(latest))
    if request.method == "GET":
        return render(request, "publishing/releases/new.html", context)
    try:
        with unchanged(project, seen_by(request), lambda: _release_values(project.releases.first())):
            made = services.create_release(
                actor=user,
                project=project,
                version=typed_text(given, "version"),
                licence=typed_text(given, "licence"),
                chosen=Filter.read(given),
                hold_out_tag=typed_text(given, "hold_out_tag"),
                layouts=given.getlist("layout"),
            )
    except Stale as stale:
        context |= {"stale": stale, "seen": stale.version}
        return render(request, "publishing/releases/new.html", context, status=409)
    except UserError as error:
        return render(request, "publishing/releases/new.html", {**context, "refusal": str(error)}, status=422)
    return redirect(made)


@require_GET
def count(request: HttpRequest, slug: str) -> HttpResponse:
    user, project = _managed(request, slug)
    return render(request, "publishing/releases/count.html", _counts(user, project, request.GET))


@require_GET
def release(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    return _release_page(request, _release(request, slug, pk)[1])


def _release_page(request: HttpRequest, found: Release, stale: Stale | None = None) -> HttpResponse:
    user, running = current_user(request), _running(found)
    found.refresh_from_db()  # in case its job ended just now, since the page would then never ask again
    changes = selectors.changes_in(found)
    pushes = Push.objects.filter(split__release__project=found.project)
    context = {
        "project": found.project,
        "release": found,
        "manages": allows(user, found.project, "manage"),
        "running": running,
        "changes": changes,
        "groups": {kind.replace("_", " ").capitalize(): members for kind, members in vars(changes).items() if members},
        "pushes": pushes.filter(split__release=found).select_related("job", "split"),
        "was_sent": selectors.lasting_pushes(found).exists(),
        "last_push": pushes.filter(split__name=Split.PUBLIC).first(),
        "token_source": tokens.token_source(found.project),
        "push_version": version_of(_push_values(found.project)),
        "token_version": version_of(tokens.token_values(found.project)),
        "kept_by": [
            task for split in found.splits.filter(name=Split.PUBLIC) for task in publications.held_out_in(split)
        ],
        "stale": stale,
        "typed": request.POST,
        **(_files(found) if found.state == "ready" else {}),
    }
    return render(request, "publishing/releases/release.html", context, status=409 if stale else 200)


@require_GET
def progress(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    """Show a running job's progress, or reload the page once nothing is running."""
    found = _release(request, slug, pk)[1]
    if (job := _running(found)) is None:
        return HttpResponse(headers={"HX-Refresh": "true"})
    return render(request, "publishing/releases/progress.html", {"release": found, "job": job})


@require_POST
def build(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    user, found = _release(request, slug, pk)
    services.build_again(actor=user, release=found)
    return redirect(found)


@require_POST
def delete(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    user, found = _release(request, slug, pk)
    services.delete_release(actor=user, release=found)
    messages.success(request, f"Deleted the release {found.version}.")
    return redirect("releases", slug)


@require_POST
def download(request: HttpRequest, slug: str, pk: int) -> FileResponse:
    user, found = _release(request, slug, pk)
    split = request.POST.get("split", Split.PUBLIC)
    archive = services.download(actor=user, release=found, split=split, unscreened="unscreened" in request.POST)
    return FileResponse(archive, as_attachment=True, filename=f"{slug}-{found.version}-{split}.zip")


@require_POST
def push(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    user, found = _release(request, slug, pk)
    dataset, split = request.POST.get("dataset", ""), request.POST.get("split", Split.PUBLIC)
    private = "public" not in request.POST
    require(user, found.project, "manage")
    try:
        with unchanged(found.project, seen_by(request), partial(_push_values, found.project)):
            pushing.push(actor=user, release=found, dataset=dataset, split=split, private=private)
    except Stale as stale:
        return _release_page(request, found, stale)
    except UserError as error:
        messages.error(request, str(error))
    return redirect(found)


@require_POST
def cancel_push(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    user, found = _release(request, slug, pk)
    job = request.POST.get("job", "")
    if not pushing.cancel(actor=user, release=found, job=int(job) if is_id(job) else None):
        messages.info(request, "The push had already ended.")
    return redirect(found)


@sensitive_post_parameters("token")
@require_POST
def token(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    user, found = _release(request, slug, pk)
    require(user, found.project, "manage")
    try:
        with unchanged(found.project, seen_by(request), partial(tokens.token_values, found.project)):
            tokens.save_token(actor=user, project=found.project, token=request.POST.get("token", ""))
    except Stale as stale:
        return _release_page(request, found, stale)
    except UserError as error:
        messages.error(request, str(error))
    return redirect(found)


def _managed(request: HttpRequest, slug: str) -> tuple[User, Project]:
    user = current_user(request)
    project = get_project(user, slug)
    require(user, project, "manage")
    return user, project


def _release(request: HttpRequest, slug: str, pk: int) -> tuple[User, Release]:
    user = current_user(request)
    return user, selectors.get_release(user, get_project(user, slug), pk)


def _running(found: Release) -> Job | None:
    pushes = Push.objects.filter(split__release=found).values("job")
    return Job.objects.filter(Q(pk=found.job_id) | Q(pk__in=pushes), finished_at=None).order_by("pk").first()


def _release_values(latest: Release | None) -> Values:
    """Describe the last release for the stale-form check, since a new one starts from its choices."""
    held_out = f"tasks tagged {latest.hold_out_tag}" if latest and latest.hold_out_tag else "nothing"
    return {"The last release": f"{latest.version}, which holds out {held_out}" if latest else "none"}


def _push_values(project: Project) -> Values:
    """Describe the last push for the stale-form check, since a push may replace the files of someone else's."""
    pushes = Push.objects.filter(split__release__project=project).exclude(job__state=Job.State.FAILED)
    last = pushes.select_related("split__release").first()
    return {"The last push": f"of {last.split.release.version} to {last.dataset}" if last else "none"}


def _like(latest: Release | None) -> QueryDict:
    """Fill the form with the last release's choices, so that newly tagged tasks are not published by oversight."""
    given = QueryDict(mutable=True)
    if latest:
        given.update({"licence": latest.licence, "hold_out_tag": latest.hold_out_tag})
        given.setlist("layout", latest.layouts)
    return given


def _choices(user: User, project: Project, given: QueryDict) -> dict[str, object]:
    approved = Filter(state=State.APPROVED).tasks(user, project)
    labels = Label.objects.filter(task__in=approved.values("pk"), kind__in=[Label.Kind.WORLD, Label.Kind.TAG])
    pairs = sorted(labels.values_list("kind", "value").distinct())
    worlds, tags = ([value for own, value in pairs if own == kind] for kind in (Label.Kind.WORLD, Label.Kind.TAG))
    tiers = sorted(set(approved.values_list("tier", flat=True)) - {""})
    return {
        "menus": [(name, given.get(name), own) for name, own in (("world", worlds), ("tier", tiers), ("tag", tags))],
        "tags": sorted({*tags, given.get("hold_out_tag", "")} - {""}),
        "licences": services.LICENCES,
        "layouts": [(layout, name in given.getlist("layout")) for name, layout in services.OTHER_LAYOUTS.items()],
        **_counts(user, project, given),
    }


def _counts(user: User, project: Project, given: QueryDict) -> dict[str, object]:
    approved = Filter.read(given).narrow(visible_tasks(user, project)).filter(state=State.APPROVED)
    new, objection = approved.none(), ""
    if tag := as_label(typed_text(given, "hold_out_tag")):
        try:
            tagged = services.to_hold_out(approved, tag)
            new = approved.filter(would_share(tagged)).exclude(is_held_out())
        except UserError as error:
            objection = str(error)
    already, titles = approved.filter(is_held_out()).count(), list(new.order_by("pk").values_list("title", flat=True))
    held_out = already + len(titles)
    counts = {"public": approved.count() - held_out, "held_out": held_out, "newly": titles, "objection": objection}
    return {**counts, "project": project, "with_errors": count_with_open_errors(approved)}


def _files(found: Release) -> dict[str, object]:
    splits = [(split, selectors.built_of(split)) for split in found.splits.all()]
    text = blobs.get(splits[0][1].files["README.md"]).decode().split("\n---\n", 1)[1]
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    parts = markdown.parse(text)
    for part in parts:  # under the page's own headings
        if part.type.startswith("heading"):
            part.tag = f"h{int(part.tag[1]) + 2}"
        elif part.type == "table_open":
            part.attrSet("class", "table table-sm")
    losses = [(split, LAYOUTS[name].title, own) for split, built in splits for name, own in built.losses.items() if own]
    unsafe = {split.name: secrets_warning(found.version, built.files) for split, built in splits}
    is_outdated = selectors.grader_of(found) != grader_version()
    card = markdown.renderer.render(parts, markdown.options, {})
    return {"splits": splits, "unsafe": unsafe, "losses": losses, "card": card, "is_outdated": is_outdated}
