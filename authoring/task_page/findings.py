"""Showing findings, and answering them with a fix or a reason."""

from itertools import chain

from django.http import HttpResponse

from authoring.task_page.page import TaskPage, task_action, task_view
from authoring.task_page.steps import show_steps
from authoring.validation import edits
from authoring.validation.variants import findings_by_variant
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.results import Finding
from worlds.inputs.fields import typed_text


@task_view
def proof(page: TaskPage) -> HttpResponse:
    finding = _finding(page, page.request.GET.get("finding", ""))
    proofs = finding.proofs
    position = min(page.number("position", 0), len(proofs) - 1)
    if position < 0:
        raise UserError("This finding has no run to show.")
    run = proofs[position].run
    context = {
        "steps": show_steps(page.worlds, Episode(page.case, run).state()),
        "finding": finding,
        "position": position,
        "reply": run.reply,
        "grade": Episode(page.case, run).grade(),
    }
    return page.part("authoring/task_page/parts/proof.html", context)


@task_action
def fix(page: TaskPage) -> HttpResponse:
    # By its label, so that a page that is out of date cannot apply some other fix.
    label = page.request.POST.get("fix", "")
    with page.draft.conflicts_first():
        offered = [one for one in _finding(page, page.request.POST.get("finding", "")).fixes if one.label == label]
        if not offered:
            raise UserError("That fix is no longer on offer. Reload the page.")
    edits.apply_fix(page.draft, offered[0])
    return page.saved(page.here)


@task_action
def give_reason(page: TaskPage) -> HttpResponse:
    key, reason = page.request.POST.get("finding", ""), typed_text(page.request.POST, "reason")
    if reason:
        with page.draft.conflicts_first():
            _finding(page, key)
    edits.give_reason(page.draft, key, reason)
    return page.saved(page.here)


def _finding(page: TaskPage, key: str) -> Finding:
    of_variants = findings_by_variant(page.project, page.spec).values() if key.startswith("variant:") else []
    for finding in chain(page.report.findings, *of_variants):
        if finding.key == key:
            return finding
    raise UserError("That finding is gone since the page was loaded. Reload it.")
