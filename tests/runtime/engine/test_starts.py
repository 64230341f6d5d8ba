"""A task's changes and tenants, on top of a seed."""

import json
import random
from dataclasses import replace

import pytest

from goldsmith_runtime.engine.loading import load_world
from goldsmith_runtime.engine.seeds import pack_seed
from goldsmith_runtime.engine.session import open_session, start_rows
from goldsmith_runtime.engine.state import Start
from goldsmith_runtime.engine.world_files import bundled_folder, pack_world
from tests.runtime.engine.library import FILES, SCHEMA, SEED, everything, library_start, stored, write


def problems(start):
    with open_session(start) as session:
        return [problem.message for problem in session.problems]


def test_changes_are_part_of_the_start(tmp_path):
    changes = {
        "book": {"B_009": {"set": {"state": "lost"}}, "B_001": {"create": {"title": "Kim"}}, "B_010": {"delete": True}},
        "hold": {"B_001:M3": {"create": {}}},
    }
    with open_session(library_start(tmp_path, changes=changes)) as session:
        assert (session.problems, session.changes()) == ([], [])
        assert [(row["book_id"], row["state"], row["pages"]) for row in session.rows("book")] == [
            ("B_009", "lost", None),
            ("B_002", "out", None),
            ("B_001", "in", None),
        ]
        assert session.row("hold", "B_001:M3")
        assert write(session, "UPDATE book SET pages = 3").ok  # the former choice is no obstacle


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"books": {}}, "there is no table 'books' (did you mean 'book'?)"),
        ({"book": {"B_404": {"set": {"pages": 1}}}}, "book B_404: the seed has no such row"),
        ({"book": {"B_009": {"create": {"title": "Kim"}}}}, "the seed already has it"),
        ({"book": {"B_001": {"create": {}}}}, "book B_001, Title: it must have a value"),
        ({"book": {"B_001": {"create": {"book_id": "B_003", "title": "Kim"}}}}, "its key is 'B_003'"),
        ({"book": {"B_009": {"set": {"colour": "red"}}}}, "there is no column 'colour'"),
        ({"book": {"B_009": {"set": {"pages": "many"}}}}, "'many' is not a whole number"),
        ({"book": {"B_009": {"set": {"title": ["Kim"]}}}}, "is not text"),
        ({"book": {"B_009": {"set": {"state": "inn"}}}}, "'inn' is not one of in, out"),
        ({"book": {"B_009": {"set": {"book_id": "B_1"}}}}, "a key cannot be changed"),
        ({"book": {"B_009": {"update": {}}}}, "it must be one of"),
        ({"book": {"B_009": {"set": {"borrower_id": "M9"}}}}, "Book B_009: Lent to is 'M9'"),
        ({"member": {"M2": {"delete": True}}}, "Book B_002: Lent to is 'M2'"),
        ({"member": {"M2": {"set": {"card": "c1"}}}}, "another member has the same card"),
        ({"hold": {"B_009": {"create": {}}}}, "its key must be spelt book_id:member_id"),
        ({"book": {"\ud800": {"set": {"borrower_id": "\ud800"}}}}, "the seed has no such row"),
    ],
)
@pytest.mark.parametrize("tenants", [None, ("north",)])
def test_a_bad_change_is_listed_and_the_session_opens(tmp_path, changes, message, tenants):
    [problem] = problems(library_start(tmp_path, changes=changes, tenants=tenants))
    assert message in problem


def test_a_seeds_dangling_reference_is_listed_until_a_change_mends_it(tmp_path):
    start = library_start(tmp_path, SEED | {"member": [row for row in SEED["member"] if row["member_id"] != "M3"]})
    assert problems(start) == ["Member M2: Sponsor is 'M3', and there is no such member."]
    assert problems(replace(start, changes={"member": {"M2": {"set": {"sponsor_id": None}}}})) == []


def test_an_unknown_user_or_tenant_is_listed(tmp_path):
    assert problems(library_start(tmp_path, user="M4", tenants=("north", "west"))) == [
        "The acting user, Bram Stoker, belongs to south, which the task does not keep. Choose another under Request, "
        "or keep that branch: under Data, click Change beside the seed.",
        "The seed has no branch 'west'.",
    ]
    for tenants in (None, ("north",)):
        [problem] = problems(library_start(tmp_path, user="M9", tenants=tenants))
        assert problem == "The acting user 'M9' is not in the seed. Choose another under Request."


def test_a_seed_from_another_version_of_the_world_is_listed(tmp_path):
    later = json.dumps(FILES | {"schema.sql": SCHEMA.replace("pages INTEGER", "leaves INTEGER")})
    start = replace(library_start(tmp_path), world_file=stored(tmp_path, later.encode()))
    assert "table book does not fit this version of the world" in problems(start)[0]


def test_a_slice_keeps_the_tenants_rows_and_all_they_refer_to(tmp_path):
    rows = start_rows(library_start(tmp_path, tenants=("north",)))
    assert [row["member_id"] for row in rows["member"]] == ["M1", "M2", "M3"]
    assert [row["book_id"] for row in rows["book"]] == ["B_009", "B_002"]
    assert rows["hold"] == [{"book_id": "B_009", "member_id": "M1"}]


def sliced_by_hand(world, rows, tenant):
    keyed = {(name, world.tables[name].key_of(row)): row for name in rows for row in rows[name]}

    def targets(key):
        return {(to.table, keyed[key][column]) for column, to in world.tables[key[0]].references.items()} & keyed.keys()

    kept = {
        key for key, row in keyed.items() if key[0] != "hold" and row.get("branch_id", row.get("id")) in (tenant, None)
    }
    for _ in keyed:
        kept = kept.union(*map(targets, kept))
    kept |= {key for key in keyed if key[0] == "hold" and targets(key) <= kept}
    return {name: [row for key, row in keyed.items() if key[0] == name and key in kept] for name in rows}


def random_change(chance):
    book, member = f"B_{chance.choice([2, 9, 10, 11]):03}", f"M{chance.randint(1, 5)}"
    someone, branch = chance.choice([None, "M1", "M2", "M3", "M4"]), chance.choice(["north", "south"])
    return chance.choice(
        [
            ("book", book, {"set": {"borrower_id": someone}}),
            ("book", book, {"set": {"branch_id": chance.choice([branch, None])}}),
            ("book", book, {"set": {"pages": 3}}),
            ("book", book, {"create": {"title": "New", "branch_id": branch, "borrower_id": someone}}),
            ("book", "B_002", {"delete": True}),
            ("member", member, {"set": {"sponsor_id": someone, "branch_id": branch}}),
            ("member", member, {"create": {"name": "New", "branch_id": branch}}),
            ("hold", f"{book}:{member}", chance.choice([{"create": {}}, {"delete": True}])),
        ]
    )


def test_changes_come_before_slicing(tmp_path):
    chance, start = random.Random(3), library_start(tmp_path)
    world = load_world(start.world_file)
    for _ in range(400):
        changes, tenant = {}, chance.choice(["north", "south"])
        for table, key, entry in (random_change(chance) for _ in range(chance.randint(1, 4))):
            changes.setdefault(table, {})[key] = entry
        whole = replace(start, changes=changes)
        with open_session(replace(whole, tenants=(tenant,))) as session:
            assert everything(session) == sliced_by_hand(world, start_rows(whole), tenant), (tenant, changes)


def test_itsmbench_tasks_start_with_the_published_row_counts(shared, tmp_path):
    folder = shared / "data/itsmbench"
    world_file = stored(tmp_path, pack_world(bundled_folder("itsm")))
    seeds = {
        file.name: stored(tmp_path, pack_seed(load_world(world_file), json.loads(file.read_bytes())))
        for file in folder.glob("*_db.json")
    }
    counts = {}
    for task in json.loads((folder / "tasks.json").read_bytes()):
        tenants = task.get("org_ids") or (task.get("org_id") and [task["org_id"]])
        user, changes = task["scenario"]["persona"]["identity"]["user_id"], task.get("initial_state_delta") or {}
        start = Start(world_file, seeds[task["seed_db"]], user, task["current_time"], False, tenants, changes)
        assert problems(start) == []
        counts[task["id"]] = {name: len(rows) for name, rows in start_rows(start).items()}
    published = map(json.loads, (shared / "cases/gold_results.jsonl").read_text().splitlines())
    assert counts == {run["task"]: run["start_rows"] for run in published}
