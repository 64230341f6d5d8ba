"""The solver's pages. Their templates are handed nothing of the task but what an agent would be."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import wraps

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.functional import cached_property
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from authoring.gold import composer
from authoring.models import Solve
from authoring.selectors import is_id
from authoring.task_page.steps import show_steps
from core.access import current_user, get_project
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.results import PlayedStep, Replay
from goldsmith_runtime.runs.prompt import offered_tools, system_prompt
from goldsmith_runtime.runs.sources import table_of
from goldsmith_runtime.runs.stage import steps_of
from goldsmith_runtime.task_file.spec import Step
from programme.blind_solves import services
from programme.blind_solves.grading import graded_solve
from programme.blind_solves.status import status_of
from worlds.inputs import answers
from worlds.inputs.fields import Picker, typed_text


class SolvePage:
    def __init__(self, request: HttpRequest, solve: Solve) -> None:
        self.request, self.user, self.solve = request, solve.solver, solve
        self.project = solve.revision.task.project
        self.case = services.case_of(solve)
        self.worlds = self.case.worlds

    @cached_property
    def replay(self) -> Replay:
        """The solver's calls, played. It has no rows' names or changes, since a tool would not tell an agent those."""
        played = Episode(self.case, self.solve.run).state().steps
        return Replay([replace(step, changes=[]) for step in played], changes={}, titles={})

    @cached_property
    def choices(self) -> dict[str, composer.ToolChoice]:
        offered = {tool.name for tool in offered_tools(self.case)}
        return {name: choice for name, choice in composer.tool_choices(self.worlds).items() if name in offered}

    @property
    def position(self) -> int:
        """How many calls the browser has seen."""
        text = self.request.POST.get("version", "")
        return int(text) if is_id(text) else -1

    def url(self, name: str) -> str:
        return reverse(name, args=[self.solve.pk])

    def blocks(self, played: PlayedStep) -> list[answers.Block]:
        return list(answers.blocks(self.worlds[played.world], played.answer.result, {}))

    def answered(self, world: str) -> dict[str, dict[str, str]]:
        """Collect the values that tools have answered, which are all that a solver's pickers may offer."""
        found: dict[str, dict[str, str]] = defaultdict(dict)
        blocks = [block for step in self.replay.steps if step.world == world for block in self.blocks(step)]
        for row in (row for block in blocks for row in block.rows):
            told = {value.name: value.text for value in row}
            table = table_of(self.worlds[world], told)
            for value in row:
                if value.text:
                    found[value.names_row].setdefault(value.text, value.text)
                if table and (value.name,) == table.key:
                    title = " ".join(filter(None, map(told.get, table.title)))
                    found[value.names_row][value.text] = f"{title} ({value.text})" if title else value.text
        return found

    def show(self, template: str, context: dict[str, object]) -> HttpResponse:
        urls = {name: self.url(f"solve-{name}") for name in ("form", "record", "answer")}
        shared = {"project": self.project, "solve_id": self.solve.pk, "urls": urls, "blind": True}
        shared |= {"spec": {"clock": self.case.task.clock}, "position": len(self.solve.run.calls)}
        response = render(self.request, template, shared | context)
        response["Cache-Control"] = "no-store"
        return response

    def again(self, query: str = "") -> HttpResponse:
        return HttpResponseRedirect(self.url("solve") + query, status=303)


def solve_view(view: Callable[[SolvePage], HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def checked(request: HttpRequest, pk: int) -> HttpResponse:
        return view(SolvePage(request, services.get_solve(current_user(request), pk)))

    return checked


@require_POST
def start(request: HttpRequest, slug: str) -> HttpResponse:
    user = current_user(request)
    if solve := services.start_next(actor=user, project=get_project(user, slug)):
        return redirect("solve", solve.pk)
    messages.info(request, "No task is waiting for you to solve it.")
    return redirect("project-home", slug)


@solve_view
def solve(page: SolvePage) -> HttpResponse:
    if page.solve.finished_at:
        graded = graded_solve(page.solve, page.case, page.worlds, with_gold=False)
        return page.show("programme/blind_solves/finished.html", {"graded": graded, "standing": status_of(page.solve)})
    steps = show_steps(page.worlds, page.replay, steps_of(services.run_of(page.solve)))
    asked = dict(page.solve.asked)
    facts = services.facts_of(page.solve)
    context = {
        "standing": status_of(page.solve),
        "request_text": page.case.task.request,
        "prompt": system_prompt(page.case),
        "to_ask": [(name, fact.question) for name, fact in facts.items() if name not in asked],
        "just_told": [facts[name] for name, before in asked.items() if before == len(steps)],
        "steps": steps,
        "choices": page.choices.values(),
        "focus_tool": "ran" in page.request.GET,
    }
    if steps:
        context |= {"opened": steps[-1], "answered": steps[-1].played, "blocks": page.blocks(steps[-1].played)}
    alone = page.request.headers.get("HX-Target") == "section"
    return page.show("programme/blind_solves/section.html" if alone else "programme/blind_solves/solve.html", context)


@solve_view
def step_form(page: SolvePage) -> HttpResponse:
    context: dict[str, object] = {"choices": page.choices.values(), "focus_tool": True}
    if choice := page.choices.get(page.request.GET.get("tool", "")):
        picker = Picker("", {}, known=page.answered(choice.world))
        context |= {"choice": choice, "fields": composer.argument_fields(choice.tool, Step(name=choice.value), picker)}
    return page.show("authoring/gold/composer.html", context)


@solve_view
def answer(page: SolvePage) -> HttpResponse:
    for played in page.replay.steps:
        if played.id == page.request.GET.get("step"):
            return page.show("authoring/gold/answer.html", {"answered": played, "blocks": page.blocks(played)})
    raise Http404


@require_POST
@solve_view
def record(page: SolvePage) -> HttpResponse:
    choice = page.choices.get(page.request.POST.get("tool", ""))
    if choice is None:
        raise UserError("Pick one of the tools on offer.")
    step = composer.read_step(choice, page.request.POST, page.case.task.clock, Step(name=choice.value))
    services.add_call(actor=page.user, solve=page.solve, position=page.position, call=step)
    return page.again("?ran=1")


@require_POST
@solve_view
def take_back(page: SolvePage) -> HttpResponse:
    services.take_back(actor=page.user, solve=page.solve, position=page.position)
    return page.again()


@require_POST
@solve_view
def ask(page: SolvePage) -> HttpResponse:
    services.ask(actor=page.user, solve=page.solve, fact=page.request.POST.get("fact", ""))
    return page.again()


@require_POST
@solve_view
def finish(page: SolvePage) -> HttpResponse:
    reply, note = typed_text(page.request.POST, "reply"), typed_text(page.request.POST, "note")
    services.finish(actor=page.user, solve=page.solve, reply=reply, note=note)
    return HttpResponseClientRedirect(page.url("solve"))


@require_POST
@solve_view
def give_up(page: SolvePage) -> HttpResponse:
    services.give_up(actor=page.user, solve=page.solve)
    messages.info(page.request, "The task will go to someone else.")
    return redirect("project-home", page.project.slug)
