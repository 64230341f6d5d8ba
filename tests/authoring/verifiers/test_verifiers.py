import html
import re
from html import unescape

import pytest

from authoring import judging
from tests.authoring.desk import words_of
from tests.authoring.verifiers.bench import ASSIGN, INCIDENT, bench_for, where
from worlds.services import find_seed

ROWS, SQL = {"form": "rows"}, {"form": "sql"}
BUILT = {
    "table": "incident",
    "comparison": "equals",
    "expected": "1",
    **where(("incident_id", "is", "INC_026"), ("assigned_to", "is", "USER_003")),
}
COUNT = "SELECT COUNT(*) FROM incident WHERE incident_id = 'INC_026' AND assigned_to = 'USER_003'"


@pytest.fixture
def bench(author, project):
    return bench_for(author, project, verifiers=[])


def test_the_builder_reads_as_a_sentence_and_shows_rows_before_and_after(bench):
    preview = bench.preview("task-verifier-preview", ROWS, **BUILT)
    assert "Assigned to is Noor Haddad" in preview
    assert "Before the gold Fail Expects 1, finds 0 After the gold Pass Expects 1, finds 1 INC-000026" in preview
    assert "SELECT COUNT(*) FROM incident" in preview


def test_a_built_verifier_is_named_judges_and_reopens_in_the_builder(bench):
    bench.saves("task-verifier", ROWS, **BUILT)
    [verifier] = bench.spec.verifiers
    assert "Noor Haddad" in verifier.name
    assert bench.passes_assigning() and not bench.passes_assigning(assigned_to="USER_004")
    assert '<option value="USER_003" selected>Noor Haddad' in bench.text("task-verifier", id=verifier.id)


def test_sql_that_differs_from_its_sentence_opens_as_sql(author, project):
    verifier = {"kind": "sql", "query": COUNT, "expected": 1, "sentence": {"table": "incident"}}
    assert COUNT in bench_for(author, project, verifiers=[verifier]).words("task-verifier", id="v1")


def test_an_unfinished_condition_is_named(bench):
    form = BUILT | where(("status", "is", ""))
    assert "Give a value for Status" in bench.preview("task-verifier-preview", ROWS, **form)
    assert "Give a value for Status" in bench.refusal("task-verifier", ROWS, **form)


def test_what_is_typed_into_a_condition_stays_text(bench):
    form = {"table": "incident", "comparison": "equals", "expected": "0"}
    bench.saves("task-verifier", ROWS, **form, **where(("description", "contains", "<b>%' OR 1=1 --")))
    assert bench.passes()
    assert "<b>%" not in bench.text("task-verifiers")


def test_changing_the_table_drops_conditions_that_it_lacks(bench):
    lines = bench.send("task-conditions", table="users", **where(("impact", "is", "low"), ("role", "is", "agent"))).text
    assert '<option value="agent" selected' in lines
    assert "impact" not in lines and "static_token" not in lines


def test_a_check_on_a_cell_opens_filled_in(bench):
    form = bench.text("task-cell-verifier", **INCIDENT, column="assigned_to")
    assert '<option value="INC_026" selected>INC-000026' in form
    assert '<option value="USER_003" selected>Noor Haddad' in form


def test_a_check_on_a_new_row_pins_no_generated_id(author, project):
    gold = [
        {"name": "create_incident", "arguments": {"caller_id": "USER_019", "short_description": "Printer jam"}},
        {"name": "update_incident", "arguments": {"incident_id": "INC_026", "parent_incident": "INC_043"}},
    ]
    bench = bench_for(author, project, gold=gold)
    new_row = bench.text("task-cell-verifier", of="incident", row="@s1", column="caller_id")
    assert "USER_019" in new_row and "INC_043" not in new_row
    link = bench.text("task-cell-verifier", **INCIDENT, column="parent_incident")
    assert "parent_incident" in words_of(link) and "INC_043" not in link


def test_a_check_on_a_freer_cell_accepts_what_the_author_accepted(author, project):
    bench = bench_for(author, project)
    place = INCIDENT | {"column": "assigned_to"}
    bench.saves("task-cell", place, kind="one_of", values=["USER_004"])
    query = html.unescape(
        re.search(r'name="query"[^>]*>(.*?)</textarea>', bench.text("task-cell-verifier", **place), re.S)[1]
    )
    bench.saves("task-verifier", SQL, query=query, comparison="equals", name="Assigned")
    bench.saves("task-verifier-delete", {"id": "v1"})
    assert bench.passes_assigning(assigned_to="USER_004") and not bench.passes_assigning(assigned_to="USER_005")


@pytest.mark.parametrize(
    ("query", "typed", "expected"),
    [
        (COUNT, "", 1),
        (COUNT, "1", 1),
        ("SELECT impact FROM incident WHERE incident_id = 'INC_026'", "", "medium"),
        ("SELECT '1'", "1", "1"),
    ],
)
def test_the_expected_value_takes_its_type_from_the_result_after_the_gold(bench, query, typed, expected):
    bench.saves("task-verifier", SQL, query=query, comparison="equals", expected=typed)
    assert bench.spec.verifiers[0].expected == expected
    assert bench.passes_assigning()


@pytest.mark.parametrize(
    ("expected", "shown"), [(1, "1"), (0, "0"), (None, "null"), ("", '""'), (" a\nb", '" a\\nb"'), ([], "[]")]
)
def test_an_expected_value_is_shown_on_reopening_and_outlives_an_edit_of_the_query(author, project, expected, shown):
    bench = bench_for(author, project, verifiers=[{"kind": "sql", "query": COUNT, "expected": expected}])
    assert unescape(re.search('name="expected" value="(.*?)"', bench.text("task-verifier", id="v1"))[1]) == shown
    bench.saves("task-verifier", SQL | {"id": "v1"}, query="SELECT 7", comparison="equals", expected=shown)
    assert bench.spec.verifiers[0].expected == expected


def test_a_broken_query_is_marked_where_it_is_and_never_saved(bench):
    form = {"query": "SELECT stats FROM incident", "comparison": "equals"}
    assert 'data-sql-error="query" data-offset="7"' in bench.send("task-verifier-preview", SQL, **form).text
    assert "stats" in bench.refusal("task-verifier", SQL, **form)
    assert "only read" in bench.refusal("task-verifier", SQL, query="DELETE FROM incident", comparison="equals")
    assert "expect a number" in bench.refusal("task-verifier", SQL, query=COUNT, comparison="equals", expected="one")


def test_a_query_never_shows_a_secret(bench, project):
    token = find_seed(project, "itsm", "harbourline").rows()["users"][0]["static_token"]
    form = {"query": "SELECT first_name, static_token || '' AS t FROM users LIMIT 1", "comparison": "equals"}
    preview = bench.preview("task-verifier-preview", SQL, **form)
    bench.saves("task-verifier", SQL, **form)
    assert "Ingrid" in preview and token not in preview + bench.read() + bench.task.content


def test_a_calls_verifier_keeps_the_order_of_its_tools(bench):
    lookup, update = ("get_user", {"user_id": "USER_003"}), ("update_incident", ASSIGN)
    bench.saves("task-verifier", {"form": "calls"}, required=["update_incident", "get_user"], in_order="yes")
    assert bench.passes(update, lookup) and not bench.passes(lookup, update)
    form = bench.text("task-verifier", id="v1")
    assert form.index('"update_incident" selected') < form.index('"get_user" selected')
    assert "both" in bench.refusal("task-verifier", {"form": "calls"}, required=["get_user"], forbidden=["get_user"])


def test_a_judge_is_shown_as_not_judged(bench):
    bench.saves("task-verifier", {"form": "state"})
    bench.saves("task-verifier", {"form": "judge"}, assertion="The agent is polite", name="Manners")
    assert "Manners A model judges: The agent is polite Not judged" in bench.read()


def test_editing_keeps_a_verifiers_place_and_names_stay_apart(bench):
    bench.saves("task-verifier", {"form": "reply"}, mentions=["Noor"], name="Says who")
    bench.saves("task-verifier", {"form": "state"})
    bench.saves("task-verifier", {"form": "reply", "id": "v1"}, mentions=["Haddad"], name="Says who", category="policy")
    first, second = bench.spec.verifiers
    assert (first.id, first.mentions, first.category, second.name) == ("v1", ["Haddad"], "policy", "Matches gold")
    assert "Another verifier is called" in bench.refusal("task-verifier", {"form": "state"}, name="Says who")
    bench.saves("task-verifier-delete", {"id": "v1"})
    assert bench.spec.verifiers == [second]
    assert "gone" in bench.refusal("task-verifier", {"form": "state", "id": "v1"})


def test_suggestions_make_a_sound_task_and_asking_again_adds_none(bench, project):
    bench.saves("task-suggest")
    names = [verifier.name for verifier in bench.spec.verifiers]
    assert judging.validate(judging.case_of(project, bench.spec)).ready
    bench.saves("task-suggest")
    assert [verifier.name for verifier in bench.spec.verifiers] == names


def test_an_edit_from_an_old_page_is_a_conflict(bench):
    bench.saves("task-verifier", {"form": "state"})
    assert bench.send("task-verifier-delete", {"id": "v1"}, version=1).status_code == 409
    assert len(bench.spec.verifiers) == 1
