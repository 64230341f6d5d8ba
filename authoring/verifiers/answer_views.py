"""Views that edit the allowed extra changes, what the reply says and rests on, and the other right answers."""

from django.http import HttpResponse

from authoring.drafts.lookups import lookups_of
from authoring.task_page.page import TaskPage, task_action, task_view
from authoring.task_page.steps import show_steps
from authoring.verifiers import conditions, context, edits
from authoring.verifiers.context import saved
from authoring.verifiers.demand_display import gold_lookups
from authoring.verifiers.facts import read_reply_facts
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import AllowedWrite, Facts, gold_run

OPERATIONS = {"create": "add a record", "set": "change a record", "delete": "delete a record"}
GROUNDS = {
    "proposed": "What Goldsmith proposes",
    "chosen": "The lookups that I tick",
    "none": "Nothing: it follows from the request and the policy alone",
}


@task_view
def allowed(page: TaskPage) -> HttpResponse:
    position = context.position(page) if "position" in page.request.GET else None
    if page.request.method == "POST":
        write = _read_allowed(page)
        edits.allow(page.draft, write, position)
        return saved(page)
    if position is None:
        write = AllowedWrite(table=context.likely_table(page).name, operation="create")
    else:
        write = edits.item_at(page.spec.demands.allowed, position)
        context.switch_world(page, write.world)
    table = context.table_named(page, write.table)
    form: dict[str, object] = {
        "action": page.url("task-allowed", world=page.use.world, position=position),
        "editing": position is not None,
        "operations": context.options(OPERATIONS, write.operation),
        "table": table,
        "tables": context.table_options(page, table),
        "columns": conditions.column_options(table, write.columns) if write.operation == "set" else [],
    }
    return page.part(
        "authoring/verifiers/allowed.html",
        form | context.condition_lines(page, table, dict(enumerate(write.conditions))),
    )


@task_action
def disallow(page: TaskPage) -> HttpResponse:
    edits.disallow(page.draft, context.position(page))
    return saved(page)


@task_view
def reply(page: TaskPage) -> HttpResponse:
    if page.request.method != "POST":
        form = {"action": page.url("task-reply-facts"), "facts": page.report.reply or Facts()}
        return page.part("authoring/verifiers/reply.html", form)
    facts = None if "default" in page.request.POST else read_reply_facts(page.request.POST, page.spec)
    edits.set_reply(page.draft, facts)
    return saved(page)


@task_view
def rests_on(page: TaskPage) -> HttpResponse:
    if page.request.method == "POST":
        with page.draft.conflicts_first():
            steps = _read_rests_on(page)
        edits.set_rests_on(page.draft, steps)
        return saved(page)
    stored, lookups = page.spec.demands.rests_on, gold_lookups(page.report, page.spec)
    kinds = context.options(GROUNDS, "proposed" if stored is None else "chosen" if stored and lookups else "none")
    form = {
        "action": page.url("task-rests-on"),
        "kinds": [kind for kind in kinds if lookups or kind.value != "chosen"],
        "lookups": lookups,
    }
    return page.part("authoring/verifiers/rests_on.html", form)


@task_view
def alternative(page: TaskPage) -> HttpResponse:
    run = edits.item_at(page.spec.alternatives, context.position(page))
    steps = show_steps(page.worlds, Episode(page.case, run).state())
    return page.part("authoring/task_page/parts/proof.html", {"steps": steps, "reply": run.reply})


@task_action
def accept(page: TaskPage) -> HttpResponse:
    """Accept another right answer: the run that proves a finding, or else the current gold."""
    if key := page.request.POST.get("finding"):
        proofs = [proof for finding in page.report.findings if finding.key == key for proof in finding.proofs]
        run = edits.item_at(proofs, context.position(page)).run
    else:
        run = gold_run(page.spec)
    edits.accept(page.draft, run)
    return saved(page)


@task_action
def withdraw(page: TaskPage) -> HttpResponse:
    edits.withdraw(page.draft, context.position(page))
    return saved(page)


def _read_rests_on(page: TaskPage) -> list[str] | None:
    kind, ticked = page.request.POST.get("kind"), page.request.POST.getlist("steps")
    if kind not in GROUNDS:
        raise UserError("Choose what the reply rests on.")
    if kind != "chosen":
        return None if kind == "proposed" else []
    if steps := [name for name in lookups_of(page.spec) if name in ticked]:
        return steps
    raise UserError("Tick at least one lookup, or say that the reply follows from the policy alone.")


def _read_allowed(page: TaskPage) -> AllowedWrite:
    data = page.request.POST
    table, operation = context.table_named(page, data.get("table", "")), data.get("operation")
    if operation not in OPERATIONS:
        raise UserError("Choose whether an agent may add, change or delete a record.")
    columns = data.getlist("columns") if operation == "set" else []
    return AllowedWrite.model_validate(
        {
            "table": table.name,
            "operation": operation,
            "world": context.world_key(page),
            "columns": [name for name in columns if name in table.columns],
            "conditions": conditions.read_conditions(table, data, page.spec.clock),
        }
    )
