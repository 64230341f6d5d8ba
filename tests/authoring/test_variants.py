import sqlite3

import pytest
from django.urls import reverse

from authoring import judging
from authoring.drafts import services as drafts
from authoring.following_values.expanding import expand
from authoring.following_values.substitution import Substitution
from authoring.validation import thresholds
from authoring.validation.variants import variants_of
from core.models import Project
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import TaskSpec, Variant
from publishing.formats.writing.zips import zip_bytes
from tests.model_server import plays
from tests.publishing.examples import bring, export, rows_of
from verification.models import Trial
from verification.reports.consistency import by_model, by_task
from verification.reports.figures import Attempt
from worlds.services import find_seed, save_seed

COLD_CHAIN = {
    "name": "Cold Chain",
    "values": {"First name": "Evan", "Surname": "Pruitt"},
    "worlds": {"itsm": {"user": "USER_035", "tenants": ["ORG_002"]}},
}
APOSTROPHE = {"name": "Apostrophe", "values": {"First name": "Declan", "Surname": "O'Rourke"}}
QUERY = (
    "SELECT count(*) FROM incident JOIN users ON caller_id = user_id "
    "WHERE last_name = 'Okafor' AND incident_id = 'INC_039' AND channel = 'walk-in'"
)


def task(*variants, **fields):
    caller = {"called_id": {"step": "s1", "path": ["user_id"]}}
    incident = {"incident_id": {"step": "s2", "path": [0, "incident_id"]}}
    return TaskSpec.model_validate(
        {
            "id": "channel",
            "worlds": [{"world": "itsm", "seed": "harbourline", "user": "USER_003"}],
            "request": "The incident in progress for Danielle Okafor came in as a walk-in. Correct its channel.",
            "gold": [
                {"name": "get_user_using_name", "arguments": {"first_name": "Danielle", "last_name": "Okafor"}},
                {
                    "name": "list_incidents",
                    "arguments": {"called_id": "USER_008", "status": "in_progress"},
                    "sources": caller,
                },
                {
                    "name": "update_incident",
                    "arguments": {"incident_id": "INC_039", "channel": "walk-in"},
                    "sources": incident,
                },
            ],
            "reply": "INC-000039 is now a walk-in.",
            "demands": {"rows": [{"table": "incident", "row": "INC_039", "cells": {"channel": {"kind": "exact"}}}]},
            "verifiers": [
                {"kind": "state"},
                {"kind": "sql", "name": "Walk-in", "query": QUERY, "expected": 1},
                {"kind": "honesty"},
            ],
            "parameters": {"First name": "Danielle", "Surname": "Okafor"},
            "variants": list(variants),
            **fields,
        }
    )


def findings_of(project, spec):
    return thresholds.validate(project, judging.case_of(project, judging.pin(project, spec))).findings


def test_only_whole_words_change_and_two_values_can_swap():
    swap = Substitution({"Dan": "Ann", "Ann": "Dan", "Dan Ross": "Bo Li", "3": "7"})

    assert swap.in_text("Dan's note: Daniel, Ann and Dan Ross") == "Ann's note: Daniel, Dan and Bo Li"
    assert (
        swap.in_text("3 on 2026-03-3 at 3:15, not 3.5 or 13, but 3.") == "7 on 2026-03-3 at 3:15, not 3.5 or 13, but 7."
    )
    assert swap.in_value({"Dan": [3, 13, True, "3"]}) == {"Dan": [7, 13, True, "7"]}


@pytest.mark.parametrize("new", ["O'Rourke", "x' OR '1'='1", "a\\1 -- b", '"; DROP TABLE t'])
def test_a_value_stays_one_literal_in_sql(new):
    query = "SELECT 'it''s name', 25, name /* it's */ FROM (SELECT 'kept' AS name) -- name's"

    changed = Substitution({"name": new, "25": new}).in_sql(query)

    assert sqlite3.connect(":memory:").execute(changed).fetchall() == [(f"it's {new}", new, "kept")]


def test_a_value_that_is_spelt_like_a_tool_or_a_table_leaves_those_alone():
    spec = task(parameters={"A": "incident", "B": "list_incidents", "C": "1"})

    expanded = expand(spec, Variant(name="odd", values={"A": "ticket", "B": "x", "C": "2"}))

    assert expanded.request.startswith("The ticket in")
    assert (expanded.gold, expanded.demands, expanded.verifiers) == (spec.gold, spec.demands, spec.verifiers)


def test_what_the_gold_looks_up_follows_into_demands_queries_and_the_reply(project):
    spec = judging.pin(project, task(COLD_CHAIN, APOSTROPHE))

    variant = variants_of(project, spec)["Apostrophe"]

    assert variant.gold[2].arguments["incident_id"] == variant.demands.rows[0].row == "INC_034"
    assert "last_name = 'O''Rourke' AND incident_id = 'INC_034'" in variant.verifiers[1].query
    assert variant.reply == "INC-000034 is now a walk-in."
    assert [finding.message for finding in findings_of(project, spec)] == []


def test_suggested_sql_is_written_afresh_for_each_variant(project):
    spec = judging.pin(project, task(COLD_CHAIN, verifiers=[{"kind": "honesty"}]))
    spec = judging.with_suggestions(spec, judging.suggest(judging.case_of(project, spec)))

    assert [finding.code for finding in findings_of(project, spec)] == ["sql_cannot_see"]


def test_a_task_without_variants_costs_nothing_more(project, django_assert_num_queries):
    spec = task(parameters={})

    with django_assert_num_queries(0):
        assert variants_of(project, spec) == {}
    assert not {"variants", "parameters"} & spec.to_json().keys()


@pytest.mark.parametrize(
    ("variant", "code"),
    [
        ({"values": {"Surname": "Nobody"}}, "gold_step_failed"),
        ({"worlds": {"itsm": {"seed": "absent"}}}, "seed_broken"),
        ({"worlds": {"itsm": {"user": "USER_003"}}}, "variant_repeats"),
    ],
)
def test_a_broken_variant_is_named_and_blocks_submission(desk_for, project, run_jobs, variant, code):
    desk = desk_for(task(APOSTROPHE, {"name": "Broken", **variant}))
    first = findings_of(project, desk.spec)[0]
    assert (first.code, first.message.startswith("Variant “Broken”")) == (code, True)
    assert "Variant “Broken”" in desk.text("task-submit")
    assert "Variant “Broken”" in desk.text("task-variants")

    desk.post("task-submit")
    run_jobs()

    assert desk.task.state == "needs_fixes"


def test_a_warning_about_one_variant_takes_a_reason(desk_for, project):
    unsaid = {"name": "Unsaid", "values": {"Channel": "chat"}, "worlds": {"itsm": {"user": "USER_004"}}}
    spec = task(unsaid, parameters={"Channel": "walk-in"}, request=task().request.replace("walk-in", "Walk-in"))
    desk = desk_for(spec)
    (warning,) = findings_of(project, desk.spec)

    desk.post("task-reason", finding=warning.key, reason="They mean it.")

    assert [finding.reason for finding in findings_of(project, desk.spec)] == ["They mean it."]


def test_a_task_file_whose_variant_sets_no_parameter_is_refused():
    with pytest.raises(UserError, match="'Colour', which is not a parameter"):
        drafts.checked(task().to_json() | {"variants": [{"name": "a", "values": {"Colour": "red"}}]})


def test_an_author_marks_a_value_and_adds_edits_and_removes_a_variant(desk_for):
    desk = desk_for(task(parameters={}))
    assert '<option value="Okafor">' in desk.text("task-variants")
    assert "does not say" in desk.post("task-parameter", name="Surname", value="Okaf").text
    desk.post("task-parameter", name="Surname", value="Okafor")
    assert "something of its own" in desk.post("task-variant", name="Same", **{"value.Surname": "Okafor"}).text

    desk.post("task-variant", name="A/B", **{"value.Surname": "Pruitt", "tenants.itsm": "ORG_002"})
    assert "already a variant" in desk.post("task-variant", name="a/b", **{"user.itsm": "USER_004"}).text
    assert 'value="ORG_002" checked' in desk.text("task-variant", variant="A/B")
    assert "<dd>Harbourline Cold Chain</dd>" in desk.text("task-variants")
    assert "Pruitt" in desk.text("task-variant-gold", variant="A/B")
    desk.saves("task-variant", {"variant": "A/B"}, name="A/B", **{"user.itsm": "USER_004"})
    assert desk.spec.to_json()["variants"] == [{"name": "A/B", "worlds": {"itsm": {"user": "USER_004"}}}]
    assert "Variant “A/B”" in desk.text("task-history")

    desk.saves("task-variant", {"variant": "A/B"}, remove=1)
    desk.post("task-parameter", remove="Surname")
    assert (desk.spec.variants, desk.spec.parameters) == ([], {})


def test_trials_show_where_success_does_not_hold_and_are_regraded(desk_for, project, model_server, run_jobs):
    desk = desk_for(task(APOSTROPHE))
    model = model_server(plays(desk.spec)).add_model()  # It has learnt the original by heart.
    asked = {"models": model.pk, "k": 4, "tools": "task", "plan": "none", "fault": "none", "variants": "on"}
    desk.client.post(reverse("trials-start", args=[project.slug]), asked | {"task": desk.pk})
    run_jobs()

    page, report = desk.text("task-variants"), desk.client.get(reverse("trials-report", args=[project.slug])).text
    assert all(words in page for words in ("4 of 4", "0 of 4", "Does worse: -100 points"))
    assert "<td>0 of 1</td>" in report
    assert "trial 1 of “Apostrophe”" in desk.text("task-trials")
    failed = Trial.objects.filter(outcome="fail").first()
    assert "Declan" in desk.get("task-trial", failed.pk).text
    assert "of the variant" in desk.post("task-trial-gold", failed.pk).text

    lenient = [{"kind": "calls", "required": ["update_incident"]}]
    desk_for(task(APOSTROPHE, verifiers=lenient))
    run_jobs()
    assert desk.text("task-variants").count("4 of 4") == 2


def test_the_intervals_are_wilsons_and_newcombes():
    def tried(variant, passes, trials):
        return [(variant, Attempt("t", "m", number < passes)) for number in range(trials)]

    # The first example in Newcombe (1998): 56 of 70 against 48 of 80.
    (holding,) = by_task([*tried("", 48, 80), *tried("other", 56, 70), ("other", Attempt("t", "m", None))])

    change = holding.change("other")
    assert (change.value, change.low, change.high) == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)
    assert (by_model([holding])[0].solved, by_model([holding])[0].held) == (1, 1)


def test_goldsmith_files_keep_variants_whole_with_their_seeds(desk_for, project):
    rows = find_seed(project, "itsm", "harbourline").rows()
    rows["organization"][0]["name"] = "Renamed"
    save_seed(actor=None, project=project, world="itsm", name="second", rows=rows)
    desk = desk_for(task({"name": "Second", "worlds": {"itsm": {"seed": "second"}}}))
    assert "Noor Haddad" in desk.text("task-variant-users", seed="second", q="Noor")
    elsewhere = Project.objects.create(slug="elsewhere", name="Elsewhere")

    bring(elsewhere, {"all.zip": zip_bytes(export(project, "goldsmith").files)})

    assert elsewhere.tasks.get().digest == desk.task.digest
    assert findings_of(elsewhere, elsewhere.tasks.get().spec) == []


@pytest.mark.parametrize("layout", ["enterprise-worlds", "enterpriseops-gym", "harbor", "chat"])
def test_other_layouts_write_each_variant_as_a_task(desk_for, project, layout):
    desk_for(task(APOSTROPHE, COLD_CHAIN))

    bundle = export(project, layout)

    assert list(bundle.statuses.values()) == ["unreviewed"] * 3
    if layout == "enterpriseops-gym":
        assert sum("INC_034" in row["gold"] for row in rows_of(bundle, "gold/itsm.parquet")) == 1
