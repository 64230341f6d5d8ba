"""The ends of time and of numbers."""

import json
from dataclasses import asdict

import pytest

from authoring.drafts.services import checked
from goldsmith.cli.shared import print_json
from goldsmith_runtime.errors import UserError
from tests.access.test_api import Api
from tests.authoring.importing import import_task
from tests.runtime.judging.tasks import ESCALATE, STATE, codes, findings, graded, sql


def test_a_ticking_clock_needs_time_left(case_of):
    with pytest.raises(UserError, match="a clock that ticks has to start by 9999-12-29"):
        checked({**ESCALATE, "clock": "9999-12-31T23:59:59", "clock_ticks": True})
    assert codes(case_of(ESCALATE, clock="9999-12-29T23:59:59-23:59", clock_ticks=True)) == []
    assert codes(case_of(ESCALATE, clock="9999-12-31T23:59:59")) == []


def test_an_infinite_result_is_compared_as_a_number_and_reported_as_text(case_of):
    verifiers = [sql("SELECT 1e999", comparison="greater_than"), sql("SELECT -1e999 AS n UNION ALL SELECT 0.5")]
    verdicts = json.loads(json.dumps(asdict(graded(case_of(ESCALATE, verifiers=verifiers))), allow_nan=False))[
        "verdicts"
    ]
    assert [(verdict["status"], verdict["actual"]) for verdict in verdicts] == [
        ("pass", "Infinity"),
        ("fail", [{"n": "-Infinity"}, {"n": 0.5}]),
    ]


def test_an_infinite_result_is_not_taken_for_text(case_of):
    (finding,) = findings(case_of(ESCALATE, verifiers=[STATE, sql("SELECT 1e999")]))
    assert not any(fix.label.startswith("Expect") for fix in finding.fixes)


def test_the_api_reports_an_infinite_result(author, project):
    import_task(actor=author, project=project, spec=checked({**ESCALATE, "verifiers": [sql("SELECT 1e999")]}))
    (grade,) = Api(author)(f"POST tasks/{project.tasks.get().pk}/grade", runs=[{}])["grades"]
    assert grade["verdicts"][0]["actual"] == "Infinity"


def test_commands_print_only_json(capsys):
    print_json({"changes": [float("inf")]})
    assert capsys.readouterr().out == '{"changes": ["Infinity"]}\n'
