"""A cell that lists rows of another table, as HR's skills do."""

import pytest

from authoring.drafts import services as drafts
from goldsmith_runtime.engine.world_files import bundled_outline
from tests.authoring.desk import Desk
from worlds.inputs.values import show


def test_a_list_of_ids_is_shown_by_name_in_the_change_the_demand_and_the_grid(author, project):
    desk = Desk(author, drafts.create_task(actor=author, project=project, title="Rule", world="hr", seed="larkspur"))
    desk.type(request="Add the approval criterion Cover, of Renate Vogel and Kenji Arai.", **{"user.0": "1"})
    desk.record("register_hr_criteria", {"name": "Cover", "type": "approval", "users": "3,8"})

    assert "Renate Vogel, Kenji Arai" in desk.text("task-gold").partition("row-change-create")[2]
    assert "Renate Vogel, Kenji Arai" in desk.text("task-verifiers")
    assert "Renate Vogel, Kenji Arai" in desk.text("task-data", table="hr_criteria", upto=1)


@pytest.mark.parametrize(("stored", "text"), [("[1, 99]", "Payroll, 99"), ("[1", "[1"), ("7", "7"), (None, "")])
def test_what_names_no_row_is_shown_as_it_is(stored, text):
    column = bundled_outline("hr").tables["hr_case"].columns["skills"]
    assert show(column, stored, {"skill": {"1": "Payroll"}}).text == text
