from django.http import Http404, HttpResponse

from authoring.gold import composer, edits
from authoring.task_page.page import TaskPage, task_action, task_view
from authoring.task_page.pickers import picker_for
from authoring.task_page.steps import show_steps
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.results import PlayedStep
from goldsmith_runtime.task_file.spec import Step
from worlds.inputs import answers
from worlds.inputs.fields import typed_text


@task_view
def section(page: TaskPage) -> HttpResponse:
    if page.case.missing or not all(use.user for use in page.spec.worlds):
        return page.section("gold", "authoring/gold/not_yet.html")
    steps = show_steps(page.worlds, page.replay, page.spec.gold)
    opened = next((step for step in steps if step.recorded.id == page.request.GET.get("open")), None)
    # A step that was just refused stays in the form, to be put right.
    refused = opened.recorded if opened and opened.broken and "ran" in page.request.GET else None
    context: dict[str, object] = {"steps": steps, "opened": opened, "focus_tool": "ran" in page.request.GET}
    context |= _composer(page, refused, refused.name if refused else "", len(steps))
    if opened:
        context |= _answer(page, opened.played)
    return page.section("gold", "authoring/gold/section.html", context)


@task_view
def answer(page: TaskPage) -> HttpResponse:
    position = edits.position_of(page.spec, page.request.GET.get("step", ""))
    return page.part("authoring/gold/answer.html", _answer(page, page.replay.steps[position]))


@task_view
def step_form(page: TaskPage) -> HttpResponse:
    query, gold = page.request.GET, page.spec.gold
    step = gold[edits.position_of(page.spec, query["step"])] if query.get("step") else None
    tool = query.get("tool", step.name if step else "")
    context = _composer(page, step, tool, min(page.number("at", len(gold)), len(gold)))
    return page.part("authoring/gold/composer.html", context | {"focus_tool": True})


@task_action
def record(page: TaskPage) -> HttpResponse:
    data = page.request.POST
    choice = composer.tool_choices(page.worlds).get(data.get("tool", ""))
    if choice is None:
        raise UserError("Pick a tool first.")
    edited, gold = data.get("step"), page.spec.gold
    at = min(page.number("at", len(gold)), len(gold))
    with page.draft.conflicts_first():
        old = gold[edits.position_of(page.spec, edited)] if edited else Step(name=choice.value)
        step = composer.read_step(choice, data, page.spec.clock, old)
    if edited:
        edits.replace_step(page.draft, edited, step, choice.label)
    else:
        edits.add_step(page.draft, step, at, choice.label)
    return page.saved(page.url("task-gold", open=edited or page.draft.task.spec.gold[at].id, ran=1))


@task_action
def change_step(page: TaskPage) -> HttpResponse:
    step_id = page.request.POST.get("step", "")
    match page.request.POST.get("action"):
        case "up":
            edits.move_step(page.draft, step_id, "up")
        case "down":
            edits.move_step(page.draft, step_id, "down")
        case "delete":
            edits.delete_step(page.draft, step_id)
        case "expect":
            edits.expect_refusal(page.draft, step_id)
        case _:
            raise Http404
    return page.saved(page.url("task-gold"))


@task_action
def reply(page: TaskPage) -> HttpResponse:
    edits.set_reply(page.draft, typed_text(page.request.POST, "reply"))
    return page.saved()


def _answer(page: TaskPage, played: PlayedStep) -> dict[str, object]:
    world = page.worlds.get(played.world)
    blocks = list(answers.blocks(world, played.answer.result, page.replay.titles_in(world.name))) if world else []
    return {"answered": played, "blocks": blocks}


def _composer(page: TaskPage, editing: Step | None, tool: str, position: int) -> dict[str, object]:
    if editing:
        position = edits.position_of(page.spec, editing.id)
    choices = composer.tool_choices(page.worlds)
    context: dict[str, object] = {"choices": choices.values(), "editing": editing, "position": position}
    context["is_inserting"] = position < len(page.spec.gold)
    routes = {"form": "task-step-form", "record": "task-record", "answer": "task-answer"}
    context["urls"] = {name: page.url(route) for name, route in routes.items()}
    if choice := choices.get(tool):
        step = composer.without_lost_values(editing, page.replay.steps[:position]) if editing else Step(name=tool)
        picker = picker_for(
            page, page.replay.titles_in(choice.world) if editing else {}, upto=position, world=choice.world
        )
        context |= {
            "choice": choice,
            "draft_step": step,
            "fields": composer.argument_fields(choice.tool, step, picker),
            "exchanges": composer.exchanges_field(step, picker) if page.spec.persona or step.exchanges else None,
        }
    return context
