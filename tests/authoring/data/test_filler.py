import json
from dataclasses import replace

import pytest

from authoring.data.sandboxed.filler import add_filler
from authoring.data.sandboxed.rows import set_cells
from goldsmith_runtime.engine.loading import load_world
from goldsmith_runtime.engine.seeds import pack_seed
from goldsmith_runtime.engine.session import open_session, start_rows
from goldsmith_runtime.engine.state import Start
from goldsmith_runtime.engine.world_files import bundled_folder, bundled_names, pack_world
from goldsmith_runtime.errors import UserError
from tests.authoring.data.helpers import data_desk
from tests.runtime.engine.library import SEED, library_start


def filled(start, table, count):
    start = replace(start, changes=add_filler(start, table, count, ()).changes)
    with open_session(start) as session:
        assert session.problems == []
        assert session.db.execute("PRAGMA quick_check").get == "ok"  # which tests every CHECK
    return start


@pytest.mark.parametrize("name", bundled_names())
def test_every_table_of_a_bundled_world_takes_filler(name, tmp_path):
    (tmp_path / "world").write_bytes(pack_world(bundled_folder(name)))
    world = load_world(tmp_path / "world")
    seed = json.loads(next(bundled_folder(name).glob("seeds/*.json")).read_bytes())
    (tmp_path / name).write_bytes(pack_seed(world, seed))
    start = Start(tmp_path / "world", tmp_path / name, None, "2026-03-02T09:00:00")
    start = filled(start, world.user_table, 20)  # some tables have room for one row a user
    for table in world.tables.keys() - {world.user_table}:
        assert len(filled(start, table, 3).changes[table]) == 3, table


def test_the_same_data_gives_the_same_filler(author, project):
    desks = [data_desk(author, project, id=name) for name in ("one", "two")]
    for desk in desks:
        desk.saves("task-data-filler", {"table": "users"}, count=30)
    assert desks[0].changes == desks[1].changes


def test_filler_people_are_new_and_agree_with_themselves(desk):
    desk.saves("task-data-filler", {"table": "users"}, count=100)
    users, places = list(desk.rows("users").values()), desk.rows("location")
    assert len({user["email"] for user in users}) == 148
    for user in users[48:]:
        assert user["email"].startswith(user["first_name"].lower())
        assert user["created_on"] <= user["updated_on"] <= "2026-03-02 09:00:00"
        assert user["location_id"] is None or places[user["location_id"]]["org_id"] == user["org_id"]


def test_filler_stays_in_the_tasks_tenants_and_clear_of_its_gold(author, project):
    gold = [("update_incident", {"incident_id": "INC_039", "assigned_to": "USER_003"})]
    desk = data_desk(author, project, gold=gold, tenants=["ORG_001"])
    desk.saves("task-data-filler", {"table": "incident"}, count=200)
    made = [entry["create"] for entry in desk.changes["incident"].values()]
    assert {row["org_id"] for row in made} == {"ORG_001"}
    assert desk.rows("incident")["INC_039"]["short_description"] not in {row["short_description"] for row in made}
    assert "USER_003" not in {row["assigned_to"] for row in made}


def test_empty_tables_of_another_world_are_filled_from_nothing(tmp_path):
    start = library_start(tmp_path, seed={}, user=None)
    with pytest.raises(UserError, match="add some books first"):
        add_filler(start, "hold", 1, ())
    for table in ("branch", "member", "book", "hold"):
        start = filled(start, table, 8)
    assert {len(rows) for rows in start_rows(start).values()} == {8}


def test_a_table_with_no_room_takes_none(tmp_path):
    room = len(SEED["book"]) * len(SEED["member"]) - len(SEED["hold"])
    with pytest.raises(UserError, match="none were added"):
        add_filler(library_start(tmp_path), "hold", room + 1, ())


def test_a_rule_of_another_world_is_quoted_when_an_edit_breaks_it(tmp_path):
    with pytest.raises(UserError, match="break the rule price >= 0"):
        set_cells(library_start(tmp_path), "book", "B_009", {"price": -1})


@pytest.mark.parametrize("count", ["0", "1001", "many"])
def test_the_number_of_rows_is_limited(desk, count):
    assert "1 to 1,000" in desk.refusal("task-data-filler", {"table": "users"}, count=count)
