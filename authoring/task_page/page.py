"""What every view of one task works with."""

from collections.abc import Callable, Mapping
from functools import partial, wraps
from typing import Concatenate, ParamSpec
from urllib.parse import urlencode, urlsplit

from django.contrib.messages import get_messages
from django.core.cache import cache
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.functional import cached_property
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from authoring import judging, selectors
from authoring.drafts import services as drafts
from authoring.drafts import withdrawing
from authoring.drafts.archiving import may_archive
from authoring.drafts.differences import differences
from authoring.models import Decision, Review, Standards, Task
from authoring.secrecy.kinship import holders_over
from authoring.secrecy.readers import note_reader
from authoring.task_page import progress
from authoring.task_page.similar import similar_tasks
from authoring.task_page.threads import Threads
from authoring.validation import reports
from authoring.validation.thresholds import held_to
from authoring.validation.variants import with_variant_findings
from core.access import Right, allows, current_user, require
from core.templating import url
from goldsmith_runtime.engine.definition import World
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.results import Replay, Report
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.task_file.spec import TaskWorld
from worlds.services import get_world

P = ParamSpec("P")


class TaskPage:
    def __init__(self, request: HttpRequest, task: Task) -> None:
        self.request = request
        self.user = current_user(request)
        self.task = task
        self.spec = task.spec
        self.project = task.project

    @cached_property
    def can_edit(self) -> bool:
        return not self.task.archived_at and allows(self.user, self.project, "write")

    @property
    def is_handed_in(self) -> bool:
        return self.task.state in selectors.HANDED_IN

    def edits_in(self, section: str) -> bool:
        return self.can_edit and section in progress.EDITING_SECTIONS

    @cached_property
    def can_archive(self) -> bool:
        return may_archive(self.user, self.task)

    @property
    def is_held_out(self) -> bool:
        return bool(holders_over(self.task))

    @cached_property
    def standards(self) -> Standards:
        return selectors.standards_loaded_with(self.task)

    @cached_property
    def threads(self) -> Threads:
        return Threads(self.task)

    @cached_property
    def sent_back_by(self) -> Review | None:
        """The review that the author has yet to answer by submitting again."""
        if self.is_handed_in:
            return None
        latest = selectors.reviews_of(self.task).select_related(None).first()
        return latest if latest and latest.decision != Decision.APPROVED else None

    @cached_property
    def case(self) -> Case:
        return judging.case_of(self.project, self.spec)

    @cached_property
    def replay(self) -> Replay:
        """The played gold, cached by content, since the recorder, its forms and each step's answer all need it."""
        key = f"replay:{self.project.pk}:{self.task.digest}"
        replay: Replay | None = cache.get(key)
        if replay is None:
            replay = Episode.of_gold(self.case).state()
            if not self.case.missing:
                cache.set(key, replay)
        return replay

    @cached_property
    def report_at_hand(self) -> Report | None:
        return reports.at_hand(self.task)

    @cached_property
    def report(self) -> Report:
        if self.report_at_hand is None:
            self.report_at_hand = reports.make(self.task, self.case, unhurried=False)
        return held_to(self.standards, self.case, self.report_at_hand)

    def live_parts(self, section: str, *, wait: bool) -> dict[str, object] | None:
        """Return the stages' marks and the section's findings. Without `wait`, return None if that takes validating."""
        report = None
        if self.spec.gold or self.spec.reply:  # Findings about work that is not begun would only nag.
            if self.report_at_hand is None:
                if not wait:
                    return None
                self.report_at_hand = reports.make(self.task, self.case, unhurried=True)
            report = self.report
        return {
            "progress": progress.of(self.task, report),
            "findings": [one for one in report.findings if one.place.section == section] if report else [],
            "similar": partial(similar_tasks, self.user, self.task),  # called only by a template that shows them
        }

    @cached_property
    def whole_report(self) -> Report:
        """The report with the variants' findings too, which only the pages that need them wait for."""
        return with_variant_findings(self.project, self.spec, self.report)

    @cached_property
    def worlds(self) -> dict[str, World]:
        """Those of the task's worlds that this site has."""
        return {use.world: get_world(use.world_hash) for use in self.spec.worlds if use.world_hash}

    @cached_property
    def use(self) -> TaskWorld:
        """The world that the request names, or else the task's first."""
        name = self.request.POST.get("world") or self.request.GET.get("world") or self.spec.worlds[0].world
        for use in self.spec.worlds:
            if use.world == name:
                return use
        raise Http404

    @property
    def world(self) -> World:
        if self.use.world not in self.worlds:
            raise UserError(f"This site has no world called {self.use.world}.")
        return self.worlds[self.use.world]

    @property
    def version(self) -> int:
        """The version that the browser last saw."""
        try:
            return int(self.request.POST["version"])
        except (KeyError, ValueError):
            raise UserError("The page did not say which version it shows. Reload it and try again.") from None

    @property
    def here(self) -> str:
        """The address of the section that the browser shows, for edits that can be made from any section."""
        _, _, path, query, _ = urlsplit(self.request.headers.get("HX-Current-URL", ""))
        if path.startswith(self.url("task-data")):  # its query says which table is in view
            return f"{path}?{query}"
        return path if path.startswith(self.url("task")) else self.url("task")

    def number(self, name: str, default: int) -> int:
        text = self.request.POST.get(name) or self.request.GET.get(name, "")
        return int(text) if text.isdecimal() and len(text) < 10 else default

    def url(self, name: str, *arguments: object, **query: object) -> str:
        given = {key: value for key, value in query.items() if value is not None}
        return url(name, self.task.pk, *arguments) + (f"?{urlencode(given)}" if given else "")

    @cached_property
    def draft(self) -> drafts.Draft:
        """The draft to edit. After an edit, `task`, `spec` and `case` still show the task as the request found it."""
        return drafts.Draft(self.user, self.task, self.version, may_withdraw=bool(self.request.POST.get("withdraw")))

    def saved(self, then: str | None = None) -> HttpResponse:
        """Answer an edit with a redirect to `then`, or for an autosave with only the new version."""
        if then is not None:
            return HttpResponseRedirect(then, status=303)
        # A save that changed nothing does not bring an old page up to date: it has not seen the edits between.
        is_edited = "draft" in vars(self) and self.draft.task is not self.task
        return HttpResponse(status=204, headers={"Task-Version": str(self.draft.version)} if is_edited else {})

    def part(self, template: str, context: Mapping[str, object] | None = None, status: int = 200) -> HttpResponse:
        shared = {"page": self, "task": self.task, "spec": self.spec, "project": self.project}
        return render(self.request, template, {**shared, **(context or {})}, status=status)

    def section(self, name: str, template: str, context: Mapping[str, object] | None = None) -> HttpResponse:
        """Render the whole page, or only the section when htmx asks for that."""
        alone = self.request.headers.get("HX-Target") == "section"
        frame: dict[str, object] = {
            "frame": "authoring/task_page/section.html" if alone else "authoring/task_page/frame.html",
            "section": name,
            "following": progress.following(name),
        }
        if not alone:
            frame["live_parts"] = live = self.live_parts(name, wait=False)
            frame["progress"] = live["progress"] if live else progress.of(self.task, report=None)
        response = self.part(template, {**frame, **(context or {})})
        # Going back must not show an old version of the task, nor a section without its frame.
        response["Cache-Control"] = "no-store"
        for message in get_messages(self.request) if alone else ():  # Or it would wait for the next whole page.
            trigger_client_event(response, "toast", {"message": str(message), "level": message.level_tag})
        return response


View = Callable[Concatenate[TaskPage, P], HttpResponse]


def task_view(view: View[P], posts_need: Right = "write", all_need: Right | None = None) -> Callable[..., HttpResponse]:
    """Check the user's rights and hand the view a TaskPage. A conflict or an unconfirmed edit gets a dialog."""

    @wraps(view)
    def checked(request: HttpRequest, pk: int, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        page = TaskPage(request, selectors.get_task(current_user(request), pk))
        if request.method == "POST":
            require(page.user, page.project, posts_need)
        note_reader(actor=page.user, task=page.task)
        if all_need:
            require(page.user, page.project, all_need)
        try:
            return view(page, *args, **kwargs)
        except drafts.EditConflict as conflict:
            context = _changes_since(conflict.task, conflict.version)
            response = page.part("authoring/task_page/parts/conflict.html", context, status=409)
            response["Task-Version"] = str(conflict.task.version)
            return response
        except withdrawing.Unconfirmed as waiting:
            asked = {"task": waiting.task, "approvers": waiting.approvers}
            return page.part("authoring/task_page/parts/withdraw.html", asked, status=409)

    return checked


def task_action(view: View[P]) -> Callable[..., HttpResponse]:
    """Do as `task_view` does for a view that takes only a POST."""
    return require_POST(task_view(view))


def task_form(view: View[P]) -> Callable[..., HttpResponse]:
    """Do as `task_view` does for a form that only a writer may open."""
    return task_view(view, all_need="write")


def trying_view(view: View[P]) -> Callable[..., HttpResponse]:
    """Do as `task_action` does for a POST that changes nothing, so that a viewer may send it too."""
    return require_POST(task_view(view, posts_need="view"))


def _changes_since(task: Task, version: int) -> dict[str, object]:
    later = task.snapshots.filter(version__gt=version).select_related("author").defer("content")
    seen = task.snapshots.filter(version__lte=version).first() or task.snapshots.earliest("version")
    authors = sorted({snapshot.author.name if snapshot.author else "an import" for snapshot in later})
    return {"authors": authors, "differences": differences(seen.spec, task.spec)}
