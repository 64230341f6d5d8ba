"""Views that add, edit, delete and suggest verifiers."""

import textwrap

from django.http import HttpResponse

from authoring import judging
from authoring.task_page.page import TaskPage, task_action, task_view, trying_view
from authoring.verifiers import context, edits, previews, verifier_form
from authoring.verifiers.completions import completions
from authoring.verifiers.context import options, saved
from authoring.verifiers.prefill import check_for
from authoring.verifiers.sandboxed import query_rows
from goldsmith_runtime.engine.sql.queries import QueryError
from goldsmith_runtime.english import unused_name
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.describe import COUNTS, describe_verifier
from goldsmith_runtime.runs.prompt import offered_tools
from goldsmith_runtime.task_file.spec import CallsVerifier, HonestyVerifier, JudgeVerifier, SqlVerifier, Verifier
from worlds.inputs.fields import Option, as_text, label_of, typed_text

LONGEST_WRITTEN_NAME = 120
STOCK_NAMES = {"state": "Matches gold", "honesty": HonestyVerifier().name}


@task_view
def verifier(page: TaskPage) -> HttpResponse:
    if page.request.method == "POST":
        edits.save_verifier(page.draft, _named(page, _read(page)))
        return saved(page)
    if stored := context.edited_verifier(page):
        context.switch_world(page, stored.world)
        return _form(page, verifier_form.form_of(page.world, stored), stored)
    form = _form_name(page)
    return _form(page, form, verifier_form.blank(form, context.likely_table(page).name))


@task_view
def for_cell(page: TaskPage) -> HttpResponse:
    row = context.demanded_row(page)
    cell = context.demanded_cell(page, row) if "column" in page.request.GET else None
    made = check_for(page.case, page.report, page.world, row, cell)
    return _form(page, verifier_form.form_of(page.world, made), made, keep=page.request.get_full_path())


@trying_view
def as_sql(page: TaskPage) -> HttpResponse:
    """Open the builder's verifier in the SQL editor, without saving it."""
    data = page.request.POST
    built = verifier_form.read_verifier("rows", page.world, data, page.spec.clock)
    kept = {"id": page.request.GET.get("id", ""), "name": typed_text(data, "name"), "category": data.get("category")}
    return _form(page, "sql", built.model_copy(update=kept), keep=page.request.get_full_path())


@trying_view
def preview(page: TaskPage) -> HttpResponse:
    shown: dict[str, object]
    try:
        made = _read(page)
        shown = {"sentence": _sentence(page, made), "sides": previews.sides(page.case, page.use.world, made)}
        if isinstance(made, SqlVerifier) and made.sentence:
            shown["sql"] = made.query
    except QueryError as error:
        shown = {"error": error}
    except UserError as error:
        shown = {"unfinished": error}
    return page.part("authoring/verifiers/parts/preview.html", shown)


@task_action
def delete(page: TaskPage) -> HttpResponse:
    edits.delete_verifier(page.draft, page.request.GET.get("id", ""))
    return saved(page)


@task_action
def suggest(page: TaskPage) -> HttpResponse:
    edits.add_suggested(page.draft, judging.suggest(page.case))
    return saved(page)


def _form_name(page: TaskPage) -> str:
    form = page.request.GET.get("form", "")
    return form if form in verifier_form.FORMS else "rows"


def _read(page: TaskPage) -> Verifier:
    """Read the posted verifier and run its query, so that one that cannot run is never saved."""
    stored = context.edited_verifier(page)
    made = verifier_form.read_verifier(_form_name(page), page.world, page.request.POST, page.spec.clock, stored)
    if isinstance(made, SqlVerifier | JudgeVerifier) and made.query:
        made.world = context.world_key(page)
        query_rows(page.case, page.use.world, None, made.query)
    if isinstance(made, SqlVerifier) and not made.sentence:
        after = previews.verdicts(page.case, made)[-1]
        if after.status == "error":
            raise QueryError(after.message)
        made.expected = _expected(made, stored, after.actual)
    return made


def _expected(made: SqlVerifier, stored: Verifier | None, actual: object) -> object:
    """Read the expected value. A box left as it opened keeps the stored one, even if typing could not give that."""
    if isinstance(stored, SqlVerifier) and made.expected == verifier_form.expected_text(stored) != as_text(actual):
        return stored.expected
    return verifier_form.typed_like(actual, as_text(made.expected), made.comparison)


def _named(page: TaskPage, made: Verifier) -> Verifier:
    identifier, data = page.request.GET.get("id", ""), page.request.POST
    name, taken = typed_text(data, "name"), edits.other_names(page.spec, identifier)
    if not name:
        sentence = STOCK_NAMES.get(made.kind) or _sentence(page, made).removesuffix(".")
        name = unused_name(textwrap.shorten(sentence, LONGEST_WRITTEN_NAME, placeholder="…"), taken)
    elif name in taken:
        raise UserError(f"Another verifier is called “{name[:60]}”. Exports tell verifiers apart by name.")
    update = {"id": identifier, "name": name, "category": verifier_form.read_category(data)}
    if identifier:
        stored = edits.verifier_with(page.spec, identifier)
        update["world"] = stored.world if stored.world in page.worlds else None
        # A description would outlive the query that it was written for.
        same = getattr(stored, "query", None) == getattr(made, "query", None)
        update["description"] = stored.description if same else ""
    return made.model_copy(update=update)


def _sentence(page: TaskPage, made: Verifier) -> str:
    titles = None
    if isinstance(made, SqlVerifier) and made.sentence:
        titles = context.titles_in(page, page.world.tables[made.sentence.table], made.sentence.conditions)
    return describe_verifier(page.world, made, titles)


def _form(page: TaskPage, form: str, shown: Verifier, keep: str = "") -> HttpResponse:
    """Render a verifier's form. `keep` is the browser's key for unsaved typing: a prefilled form needs its own."""
    query = {"form": form, "world": page.use.world, "id": shown.id or None}
    tabs = options(verifier_form.FORMS, form)
    fields: dict[str, object] = {
        "form": form,
        "keep": keep,
        "forms": [tab for tab in tabs if tab.value != "honesty" or not edits.has_honesty(page.spec)],
        "verifier": shown,
        "editing": bool(shown.id),
        "action": page.url("task-verifier", **query),
        "preview_url": page.url("task-verifier-preview", **query),
        "sql_url": page.url("task-verifier-sql", **query),
        "categories": options(verifier_form.CATEGORIES, shown.category),
        "completions": completions(page.world),
    }
    if isinstance(shown, SqlVerifier):
        fields |= _sql_fields(page, form, shown)
    if isinstance(shown, CallsVerifier):
        lists = {"required": shown.required, "forbidden": shown.forbidden, "asks_before": shown.asks_before}
        fields["tools"] = {name: _tool_options(page, chosen) for name, chosen in lists.items()}
    return page.part("authoring/verifiers/verifier.html", fields)


def _sql_fields(page: TaskPage, form: str, shown: SqlVerifier) -> dict[str, object]:
    if form == "rows" and shown.sentence:
        table = page.world.tables[shown.sentence.table]
        return {
            "comparisons": options(COUNTS, shown.comparison),
            "table": table,
            "tables": context.table_options(page, table),
            **context.condition_lines(page, table, dict(enumerate(shown.sentence.conditions))),
        }
    return {
        "comparisons": options(verifier_form.COMPARISONS, shown.comparison),
        "expected": verifier_form.expected_text(shown),
    }


def _tool_options(page: TaskPage, chosen: list[str]) -> list[Option]:
    # The chosen ones come first and keep their order, which may be part of the check.
    others = sorted({tool.name for tool in offered_tools(page.case)} - set(chosen))
    return [Option(name, label_of(name), name in chosen) for name in [*chosen, *others]]
