"""The box "Try a wording", which grades the gold with the typed text in it, as if the form were saved."""

from dataclasses import replace

from django.http import HttpResponse

from authoring.drafts import services as drafts
from authoring.task_page.page import TaskPage, trying_view
from authoring.verifiers import cell_form, context, edits, sandboxed
from authoring.verifiers.facts import read_facts, read_reply_facts
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.results import Grade
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.task_file.spec import ReplyVerifier, SqlVerifier, StateVerifier, TaskSpec, gold_run
from worlds.inputs.fields import typed_text


@trying_view
def try_wording(page: TaskPage) -> HttpResponse:
    wording = typed_text(page.request.POST, "wording")
    if not wording or page.request.POST.get("kind", "prose") != "prose":
        return HttpResponse()
    breaks_facts = False
    try:
        if "column" in page.request.GET:
            grade, breaks_facts = _in_cell(page, wording)
        else:
            grade = _as_reply(page, wording)
    except UserError as error:
        return page.part("authoring/verifiers/parts/wording.html", {"unfinished": error})
    suggested = {one.id for one in page.spec.verifiers if isinstance(one, SqlVerifier) and one.suggested}
    failed = [verdict for verdict in grade.verdicts if verdict.status in ("fail", "error")]
    shown = {
        "grade": grade,
        "failed": failed,
        "breaks_facts": breaks_facts,
        "is_held_to_old_facts": "column" in page.request.GET
        and not breaks_facts
        and any(verdict.verifier in suggested for verdict in failed),
    }
    return page.part("authoring/verifiers/parts/wording.html", shown)


def _as_reply(page: TaskPage, wording: str) -> Grade:
    spec, data = page.spec.model_copy(deep=True), page.request.POST
    if page.request.GET.get("form") == "reply":
        name = typed_text(data, "name") or "This verifier"
        edits.put_verifier(spec, ReplyVerifier(id=page.request.GET.get("id", ""), name=name, **read_facts(data)))
    else:
        edits.put_reply(spec, read_reply_facts(data))
    return Episode(_case(page, spec), gold_run(spec).model_copy(update={"reply": wording})).grade()


def _in_cell(page: TaskPage, wording: str) -> tuple[Grade, bool]:
    """Return the grade, and whether the text breaks the facts, which it can do unnoticed if no verifier reads them."""
    spec, row = page.spec.model_copy(deep=True), context.demanded_row(page)
    cell = context.demanded_cell(page, row)
    edits.put_cell(spec, row, cell.column, cell_form.read_prose(page.request.POST))
    case = _case(page, spec)
    run = sandboxed.gold_with_text(case, row.world, row.table, row.row, cell.column, wording)
    by_facts = _case(page, spec.model_copy(update={"verifiers": [StateVerifier()]}))
    return Episode(case, run).grade(), not Episode(by_facts, run).grade().passed


def _case(page: TaskPage, spec: TaskSpec) -> Case:
    return replace(page.case, task=drafts.checked(spec.to_json()))
