"""The box "Try a wording", which grades the gold with the typed text in it, as if the form were saved."""

from dataclasses import dataclass, replace

from django.http import HttpResponse

from authoring.drafts import services as drafts
from authoring.task_page.page import TaskPage, trying_view
from authoring.verifiers import cell_form, context, edits, sandboxed
from authoring.verifiers.facts import read_facts, read_reply_facts
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.describe import HONEST
from goldsmith_runtime.results import Status, Verdict
from goldsmith_runtime.task_file.spec import ReplyVerifier, Run, SqlVerifier, StateVerifier, TaskSpec, gold_run
from worlds.inputs.fields import typed_text


@dataclass(frozen=True)
class Tried:
    verdicts: list[Verdict]
    unchecked: Status | None = None  # what the demands make of a cell's text, if no verifier applies them
    fails_only_suggested_sql: bool = False

    @property
    def failed(self) -> list[Verdict]:
        return [verdict for status in ("fail", "error") for verdict in self.verdicts if verdict.status == status]

    @property
    def open(self) -> Verdict | None:
        """All that waits for a judge, as one verdict, but for assertions, which do so whatever the wording."""
        waiting = [verdict for verdict in self.verdicts if verdict.claims and verdict.kind != "judge"]
        waiting.sort(key=lambda verdict: verdict.kind == "honesty")  # The author's own claims come first.
        claims = [claim for verdict in waiting for claim in verdict.claims]
        claims = [replace(claim, about="The reply") if claim.statement == HONEST else claim for claim in claims]
        return replace(waiting[0], claims=claims) if waiting else None

    @property
    def has_assertions(self) -> bool:
        return any(verdict.kind == "judge" for verdict in self.verdicts)


@trying_view
def try_wording(page: TaskPage) -> HttpResponse:
    wording = typed_text(page.request.POST, "wording")
    if not wording:
        return HttpResponse()
    try:
        tried = _in_cell(page, wording) if "column" in page.request.GET else _as_reply(page, wording)
    except UserError as error:
        return page.part("authoring/verifiers/parts/wording.html", {"unfinished": error})
    return page.part("authoring/verifiers/parts/wording.html", {"tried": tried})


def _as_reply(page: TaskPage, wording: str) -> Tried:
    spec, data = page.spec.model_copy(deep=True), page.request.POST
    if page.request.GET.get("form") == "reply":
        name, stored = typed_text(data, "name") or "This verifier", context.edited_verifier(page)
        edits.put_verifier(spec, ReplyVerifier(id=stored.id if stored else "", name=name, **read_facts(data, stored)))
    else:
        edits.put_reply(spec, read_reply_facts(data, spec))
    return Tried(_verdicts(page, spec, gold_run(spec).model_copy(update={"reply": wording})))


def _in_cell(page: TaskPage, wording: str) -> Tried:
    spec, row = page.spec.model_copy(deep=True), context.demanded_row(page)
    cell = context.demanded_cell(page, row)
    column = page.world.tables[row.table].columns[cell.column]
    edits.put_cell(
        spec, row, cell.column, cell_form.read_demand(page.world, column, cell, page.request.POST, spec.clock)
    )
    run = sandboxed.gold_with_text(replace(page.case, task=spec), row.world, row.table, row.row, cell.column, wording)
    verdicts = _verdicts(page, spec, run)
    state = next((verdict for verdict in verdicts if verdict.kind == "state"), None)
    demanded = state or _verdicts(page, spec.model_copy(update={"verifiers": [StateVerifier()]}), run)[0]
    suggested = {one.id for one in spec.verifiers if isinstance(one, SqlVerifier) and one.suggested}
    failed = {verdict.verifier for verdict in verdicts if verdict.status == "fail"}
    only_suggested = bool(failed) and failed <= suggested and demanded.status != "fail"
    # Whether the gold's reply is honest has nothing to do with this text.
    verdicts = [replace(one, claims=[c for c in one.claims if c.statement != HONEST]) for one in verdicts]
    return Tried(verdicts, None if state else demanded.status, only_suggested)


def _verdicts(page: TaskPage, spec: TaskSpec, run: Run) -> list[Verdict]:
    return Episode(replace(page.case, task=drafts.checked(spec.to_json())), run).grade().verdicts
