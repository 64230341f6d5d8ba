"""New rows that are alike in every cell, and that other rows refer to, are paired rightly however many there are."""

import random
from collections import Counter
from itertools import permutations

import pytest

from goldsmith_runtime.judging import grading
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.runs.case import open_stage
from goldsmith_runtime.runs.stage import steps_of
from goldsmith_runtime.task_file.spec import Run
from goldsmith_runtime.validation.sql_export import without_the_view
from goldsmith_runtime.validation.suggestions.verifiers import blind_spots
from tests.runtime.judging.alike import INCIDENT, SHAPES, alike_task, in_order, key, number, rings, shuffled
from tests.runtime.judging.tasks import (
    ALERT_TWO,
    FARAH,
    NOOR,
    REPLY,
    STATE,
    applied,
    as_sql,
    call,
    codes,
    findings,
    graded,
    notify,
    update,
)

BETWEEN_TWO = ("child", "parent", "alert")
TABLES = {"item": "incident_affected_cis", "child": "child_incident", "alert": "notification"}


def passed(case, runs):
    return [grade.passed for grade in grading.grade(case, [grading.packed(Run(calls=calls)) for calls in runs])]


def is_owned_up_to(case):
    with open_stage(case) as stage:
        return bool(blind_spots(Grader(stage, case.policy)))


def optional(count, links, *places):
    rows = [{"table": TABLES[links[n][0]], "row": f"@s{count + n + 1}", "optional": True} for n in places]
    return {"rows": rows}


@pytest.mark.parametrize("count", [7, 10])
def test_a_right_run_may_make_them_in_any_order(case_of, count):
    links = [("item", n, n) for n in range(count)]
    case = case_of(alike_task(count, links))
    backwards = in_order(count, [("item", count - 1 - n, n) for n in range(count)])
    assert passed(case, [backwards, shuffled(count, links)]) == [True, True]


@pytest.mark.parametrize("shape", ["same_item", "different_items"])
@pytest.mark.sampled
def test_ten_are_validated(case_of, shape):
    case = case_of(alike_task(10, SHAPES[shape](10)[0]))
    assert set(codes(case)) == set(codes(as_sql(case))) <= {"unknowable_value"}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.sampled
def test_a_hundred_are_graded_rightly_by_state_and_by_sql(case_of, shape):
    gold, wrong = SHAPES[shape](100)
    case = case_of(alike_task(100, gold))
    runs = [shuffled(100, gold), in_order(100, wrong), shuffled(100, wrong)]
    assert passed(case, runs) == passed(as_sql(case), runs) == [True, False, False]
    assert not is_owned_up_to(case)


def test_a_verdict_names_the_one_link_that_is_wrong(case_of):
    gold, wrong = SHAPES["different_items"](20)
    [verdict] = graded(case_of(alike_task(20, gold)), *shuffled(20, wrong)).verdicts
    assert verdict.actual == "1 difference"


def gates(count):
    return [call("create_incident", caller_id="USER_021", short_description=f"Gate {n} is stuck") for n in range(count)]


def test_a_long_chain_of_different_rows_gets_sql(case_of):
    made, links = gates(80), in_order(80, [("parent", n, n - 1) for n in range(1, 80)])[80:]
    request = " ".join(f'Open "{each["arguments"]["short_description"]}".' for each in made)
    case = case_of(alike_task(0, []), request=request, gold=made + links)
    runs = [made + links, [*made, *links[:-1], update(incident_id=key(79), parent_incident=key(77))]]
    assert passed(case, runs) == passed(as_sql(case), runs) == [True, False]


def test_a_hundred_that_differ_only_in_their_prose_get_sql(case_of):
    made, links = gates(100), in_order(100, [("item", n, n % 2) for n in range(100)])[100:]
    case = case_of(alike_task(0, []), gold=made + links)
    runs = [made + links, made[::-1] + links]
    assert passed(case, runs) == passed(as_sql(case), runs) == [True, False]


def test_optional_links_do_not_make_the_search_try_every_choice(case_of):
    gold = [("alert", n, n) for n in range(40)]
    case = case_of(alike_task(40, gold, demands=optional(40, gold, *range(40))))
    assert passed(case, [shuffled(40, gold[:20]), shuffled(40, [*gold[:20], gold[0]])]) == [True, False]


def test_pairs_are_found_among_more_links_than_the_gold_has(case_of):
    allowed = [{"table": table, "operation": "create"} for table in ("incident", "child_incident")]
    case = case_of(alike_task(30, [("child", n, n + 1) for n in range(0, 30, 2)], demands={"allowed": allowed}))

    def chains_of_three(count):
        return shuffled(3 * count, [("child", n, n + 1) for n in range(3 * count) if n % 3 != 2])

    assert passed(case, [chains_of_three(15), chains_of_three(14)]) == [True, False]


def test_an_allowed_write_may_name_one_of_them(case_of):
    links = [("item", n, 0) for n in range(9)]
    rule = {"table": "notification", "operation": "create", "conditions": [{"column": "incident_id", "value": key(0)}]}
    case = case_of(alike_task(9, links, demands={"allowed": [rule]}))
    one, two = [("alert", 8, 8)] * 2, [("alert", 8, 8), ("alert", 3, 3)]
    assert passed(case, [in_order(9, links + one), in_order(9, links + two)]) == [True, False]


def test_the_reply_may_name_any_that_will_do(case_of):
    links = [("item", n, 0) for n in range(8)]
    fields = {"reply": f"Done, see {number(0)}.", "demands": {"reply": {"mentions": [number(0)]}}}
    case = case_of(alike_task(9, links, verifiers=[STATE, REPLY], **fields))
    linked, unlinked = (graded(case, *in_order(9, links), reply=f"Done, see {number(n)}.").passed for n in (7, 8))
    assert (linked, unlinked) == (True, False)


def test_a_row_that_only_the_reply_names_is_paired_too(case_of):
    links = rings("child", 3, 3, 6)
    case = case_of(
        alike_task(13, links, verifiers=[STATE, REPLY], reply=f"Only {number(12)} has no link."),
        demands={"reply": {"mentions": [number(12)]}},
    )
    other_order = in_order(13, rings("child", 6, 3, 3))
    assert [graded(case, *other_order, reply=f"Only {number(n)} has no link.").passed for n in (12, 0)] == [True, False]


def test_a_row_that_only_an_unused_allowance_names_is_paired_too(case_of):
    rule = {"table": "notification", "operation": "create", "conditions": [{"column": "incident_id", "value": key(1)}]}
    demands = {"reply": {"mentions": [number(0)]}, "allowed": [rule]}
    case = case_of(alike_task(3, [], verifiers=[STATE, REPLY], reply=f"See {number(0)}.", demands=demands))
    assert graded(case, *in_order(3, []), reply=f"See {number(2)}.").passed


def test_a_row_that_is_left_out_does_not_lend_its_id_to_another(case_of):
    other = call("create_incident", caller_id="USER_021", short_description="Lamp is out", impact="high")
    note = update(worknotes=f"See {number(0)}")
    demands = {"rows": [{"table": "incident", "row": "@s1", "optional": True}]}
    case = case_of(alike_task(0, []), gold=[INCIDENT, other, note], demands=demands)
    assert passed(case, [[INCIDENT, other, note], [other, note]]) == [True, None]


def test_the_assay_sees_sql_that_lets_two_links_land_on_one_row(case_of):
    case = as_sql(case_of(alike_task(2, [("item", 0, 0), ("item", 1, 1)])))
    loose = [verifier for verifier in case.task.verifiers if "kept apart" not in verifier.name]
    [finding] = [each for each in findings(case_of(case.task, verifiers=loose)) if each.severity == "error"]
    assert finding.code == "wrong_run_passes" and "to another new incident instead of" in finding.message
    assert "wrong_run_passes" not in codes(case_of(applied(case_of(case.task, verifiers=loose).task, finding.fixes[0])))


def test_an_optional_row_is_the_same_one_in_an_alternative_of_another_order(case_of):
    demands = {"rows": [{"table": "notification", "row": "@s2", "optional": True}]}
    case = case_of(ALERT_TWO, demands=demands, alternatives=[{"calls": [notify(FARAH), notify(NOOR)]}])
    assert passed(case, [[notify(FARAH)], [notify(NOOR)]]) == [True, False]


def test_the_check_on_many_twins_needs_no_view_of_the_changes(case_of):
    gold, wrong = SHAPES["small_rings"](9)
    case = as_sql(case_of(alike_task(9, gold)))
    plain = case_of(case.task, verifiers=without_the_view(case, case.task.verifiers))
    assert passed(plain, [shuffled(9, gold), shuffled(9, wrong)]) == [True, False]


def is_taken_by_the_tools(links):
    """They refuse a repeated link and a loop of one or two, and an incident has one parent and one note."""
    once = [link for link in links if link[0] in ("item", "child")]
    once += [(kind, one) if kind == "parent" else (kind, two) for kind, one, two in links if kind in ("parent", "note")]
    loops = (kind in ("child", "parent") and (kind, two, one) in links for kind, one, two in links)
    return len(once) == len(set(once)) and not any(loops)


def random_link(chance, count, kind):
    return kind, chance.randrange(count), chance.randrange(count if kind in BETWEEN_TWO else 2)


def random_gold(chance, count):
    kind = chance.choice(["child", "parent"])
    links = chance.choice(
        [
            [],
            rings(kind, count),
            rings(kind, *[3] * (count // 3)),
            [(kind, n, n - 1) for n in range(1, count)],
            [(kind, n, chance.randrange(n)) for n in range(1, count)],
            [("child", one, two) for one in range(2) for two in range(2, count)],
            [("item", n, n % 2) for n in range(count)],
            [("alert", n, n) for n in range(count)],
        ]
    )
    links += [random_link(chance, count, chance.choice([*TABLES, "note"])) for _ in range(chance.choice([0, 1, 3]))]
    return links if links and is_taken_by_the_tools(links) else random_gold(chance, count)


def near(chance, count, gold):
    """The gold's links with one moved or left out, or with the ends of two exchanged."""
    links = chance.sample(gold, len(gold))
    (kind, one, two), (other_kind, three, four) = links[0], links[-1]
    links = chance.choice(
        [
            links[1:],
            [(kind, chance.randrange(count), two), *links[1:]],
            [(kind, three, two), *links[1:-1], (other_kind, one, four)],
            [(kind, three, two), *links[1:-1], (other_kind, one, four)],
        ]
    )
    return links if is_taken_by_the_tools(links) else near(chance, count, gold)


def is_right_by_brute_force(count, gold, optional_places, run):
    made = Counter(run)
    for ids in permutations(range(count)):
        moved = [(kind, ids[one], ids[two] if kind in BETWEEN_TWO else two) for kind, one, two in gold]
        if Counter(link for n, link in enumerate(moved) if n not in optional_places) <= made <= Counter(moved):
            return True
    return False


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.sampled
def test_verdicts_agree_with_brute_force(case_of, seed):
    chance, seen = random.Random(seed), Counter()
    for _ in range(12):
        count = chance.randint(3, 6)
        gold = random_gold(chance, count)
        may_be_left_out = [n for n, link in enumerate(gold) if link[0] in TABLES and chance.random() < 0.5]
        places = may_be_left_out if chance.random() < 0.3 else []
        case = case_of(alike_task(count, gold, demands=optional(count, gold, *places)))
        runs = [gold, *(near(chance, count, gold) for _ in range(6))]
        truth = [is_right_by_brute_force(count, gold, places, run) for run in runs]
        calls = [shuffled(count, run, chance.random()) for run in runs]
        assert passed(case, calls) == truth, (gold, places, runs)
        by_sql = passed(as_sql(case), calls)
        assert all(sql for sql, right in zip(by_sql, truth, strict=True) if right), (gold, places, runs)
        assert by_sql == truth or is_owned_up_to(case), (gold, places, runs)
        seen.update(truth)
    assert min(seen[True], seen[False]) > 15


def random_demands(chance, count, gold):
    """Every kind of freedom that can name a new row."""
    ids = [key(n) for n in range(count)]
    rows = [{"table": "incident", "row": f"@s{n + 1}", "optional": True} for n in range(count) if chance.random() < 0.2]
    for n, (kind, one, two) in enumerate(gold):
        cells = {}
        if kind in ("item", "alert") and chance.random() < 0.4:
            cells["incident_id"] = {"kind": "one_of", "values": [key(one), chance.choice([*ids, "INC_039"])]}
        if kind == "alert" and chance.random() < 0.6:
            other = number((two + 1) % count)
            facts = chance.choice([{"mentions": [[number(two), other]]}, {"avoids": [other]}])
            cells["message"] = {"kind": "prose", **facts}
        if kind in TABLES:
            row = {"table": TABLES[kind], "row": f"@s{count + n + 1}", "cells": cells}
            rows.append({**row, "optional": chance.random() < 0.2})
    places = [("incident_affected_cis", "create", "incident_id"), ("child_incident", "create", "child_incident")]
    allowed = [
        {"table": table, "operation": operation, "conditions": [{"column": column, **condition}]}
        for table, operation, column in [*places, ("incident", "set", "parent_incident")]
        for condition in [{"operator": chance.choice(["is", "is_not", "above"]), "value": chance.choice(ids)}]
        if chance.random() < 0.3
    ]
    return {"rows": rows, "allowed": allowed + [{"table": "incident", "operation": "create"}] * (chance.random() < 0.2)}


def fits_some_binding(matcher, changes):
    run = matcher._sorted(changes)
    rows = [change.after for change in run.created["itsm", "incident"]] + [None] * 2
    bindings = (
        dict(zip(matcher._anchors, chosen, strict=True)) for chosen in permutations(rows, len(matcher._anchors))
    )
    return any(not matcher._match(run, binding).mismatches for binding in bindings)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.sampled
def test_with_the_author_s_freedoms_a_run_passes_if_any_binding_fits(case_of, seed):
    chance, seen = random.Random(seed), Counter()
    for _ in range(12):
        count = chance.randint(3, 4)
        gold = random_gold(chance, count)
        demands = random_demands(chance, count, gold)
        with open_stage(case := case_of(alike_task(count, gold, demands=demands))) as stage:
            matcher = Grader(stage, case.policy).answers[0].matcher
            for _ in range(6):
                links = chance.choice([gold, near(chance, count, gold)])
                links = links + [random_link(chance, count, chance.choice(["item", "child"]))] * (chance.random() < 0.3)
                calls = shuffled(count, links, chance.random())[chance.random() < 0.15 :]
                calls += [update(parent_incident=key(chance.randrange(count)))] * (chance.random() < 0.15)
                with stage.branch():
                    stage.play(steps_of(Run(calls=calls)))
                    is_right = fits_some_binding(matcher, stage.changes())
                    assert is_right == (not matcher.match(stage.changes()).mismatches), (gold, demands, calls)
                seen[is_right] += 1
    assert min(seen[True], seen[False]) > 10
