from types import SimpleNamespace

from django.template.loader import render_to_string

from goldsmith_runtime.results import Claim, Grade, RefusedCall, Verdict

WAITING = Verdict("v1", "Matches gold", "state", "not_judged", claims=[Claim("The note", "says that it works")])


def shown(*verdicts, refused=()):
    context = {"grade": Grade.of(list(verdicts), refused), "project": SimpleNamespace(slug="desk")}
    return " ".join(render_to_string("authoring/verdicts/grade.html", context).split())


def test_an_undecided_run_shows_its_claims_and_where_a_judge_comes_from():
    page = shown(WAITING)
    assert "The note" in page
    assert "Needs a judge</span> <div> says that it works" in page
    assert "neither passed nor failed" in page
    assert "/p/desk/trials/" in page


def test_a_run_that_failed_by_rule_waits_for_no_judge():
    page = shown(WAITING, Verdict("v2", "Impact is high", "sql", "fail", message="The query gave 0."))
    assert "The query gave 0." in page
    assert "Not asked" in page
    assert "Needs a judge" not in page
    assert "neither passed nor failed" not in page


def test_a_ruling_shows_its_reason_its_quote_and_its_judge_as_text():
    claims = [
        Claim("The note", "says that it works", holds=False, reason="it says the opposite.", quote="<b>still broken"),
        Claim("The note", "says nothing false", holds=True),
    ]
    page = shown(Verdict("v1", "Matches gold", "state", "fail", claims=claims, judge="Big model"))
    for words in ("Does not hold", "It says the opposite.", "&lt;b&gt;still broken", ">Holds<", "Judged by Big model"):
        assert words in page
    assert page.count("The note") == 1


def test_refused_calls_are_listed():
    page = shown(WAITING, refused=[RefusedCall(2, "update_incident", "No such incident.")])
    assert "1 call was refused" in page
    assert "Call 2, Update incident: No such incident." in page
