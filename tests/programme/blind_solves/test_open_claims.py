"""A solver's own words are left to the reviewer, and are no disagreement."""

import pytest

from authoring.models import Notification
from tests.access.test_api import Api
from tests.authoring.desk import REQUEST, Desk
from tests.programme.programme import CALLS, decide, member, now, require, submitted
from tests.programme.solver import Solver

GOLD_NOTE, OWN_NOTE = "Handed over for the late shift.", "Noor has it <b>now</b>."
CLAIM = "says that the incident has changed hands"


def noting(note):
    return [*CALLS[:2], {"name": "update_incident", "arguments": CALLS[2]["arguments"] | {"worknotes": note}}]


@pytest.fixture
def task(author, project):
    require(project, blind_solve=True, authors_see_all=False)
    row = {"table": "incident", "row": "INC_026", "cells": {"worknotes": {"kind": "prose", "claims": [CLAIM]}}}
    fields = {"request": f"{REQUEST} Leave a work note.", "gold": noting(GOLD_NOTE), "demands": {"rows": [row]}}
    return submitted(author, project, **fields)


def test_the_reviewer_reads_the_claims_beside_the_solver_s_text_and_the_solver_never_sees_the_gold_s(
    task, reviewer, project
):
    sam = member(project, "Sam Solver", "author")
    solver = Solver(sam, project)
    for call in noting(OWN_NOTE):
        solver.call(**call)
    answer = Api(sam).send(f"POST solves/{solver.pk}/finish", reply="yep sorted")
    assert (answer.json()["passed"], answer.json()["rules_passed"]) == (None, True)
    for seen in (answer.text, solver.see().text):
        assert CLAIM in seen and "late shift" not in seen
    assert not Notification.objects.exists()

    page = Desk(reviewer, task).text("task-review")
    solve = page[page.index("Blind solve by") : page.index("See their run")]
    assert all(text in solve for text in ("Agrees on the facts", CLAIM, GOLD_NOTE, "it &lt;b&gt;now"))
    assert "Disagrees" not in solve and "honest" not in solve and "tells the user" not in solve
    assert CLAIM in page[page.index('id="claims"') :] and CLAIM in page[page.index('id="decision"') :]
    decide(reviewer, task)
    assert now(task).state == "approved"
