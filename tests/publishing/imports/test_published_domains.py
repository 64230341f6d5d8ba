"""EnterpriseOps-Gym's CSM and HR files come in and run."""

import json

from authoring import judging
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.task_file.spec import Call, Run
from publishing.formats.reading.files import files_at
from publishing.imports.importing import import_files
from tests.publishing import examples
from worlds import services as worlds

# Spelt as the published seeds are: numbers in quotes, TRUE, datetime(), keys and stamps left out, and a closing UPDATE.
CSM_SEED = """
INSERT INTO user (user_id, first_name, last_name, email, phone, role, location_id, active, sys_created_on) VALUES
('1', 'Ines', 'Vale', 'ines@desk.example', NULL, 'admin', NULL, '1', '2025-08-27 15:31:48');
INSERT INTO account (account_id, name, account_type, active) VALUES (4, 'Alder', 'customer', 1);
INSERT INTO contract (contract_id, account_id, contract_type, status, contract_price, start_date, end_date) VALUES
(9, '4', 'support', 'active', '2537', '2025-08-30', '2026-10-01');
UPDATE user SET first_name='Inez' WHERE user_id='1';
"""
HR_SEED = """
INSERT INTO organization (org_id, name, active) VALUES (1, 'Birch', TRUE); -- 2 × 3
INSERT INTO role (role_id, name) VALUES (1, 'admin');
INSERT INTO user (user_id, first_name, last_name, email, role, active, org_id, static_token, created_at) VALUES
(39, 'Ines', 'Vale', 'ines@birch.example', 'admin', TRUE, 1, 'hush', datetime('2024-01-10 08:00:00'));
INSERT INTO skill (skill_id, name, active, org_id) VALUES (8, 'Tax', FALSE, 1);
INSERT INTO user_skill (skill, user, org_id) VALUES (8, 39, 1);
INSERT INTO assignment_rules (name, based_on_skills, based_on_priority, active, users, org_id) VALUES
('Pay', '["Tax", "401k"]', 'moderate', TRUE, NULL, 1);
"""


def bring(project, *paths):
    return import_files(actor=None, project=project, files=files_at(paths))


def test_seeds_in_the_published_spelling_find_their_worlds(project, tmp_path):
    (tmp_path / "one.sql").write_text(CSM_SEED, encoding="utf-8")
    (tmp_path / "two.sql").write_text(HR_SEED, encoding="utf-8")

    bring(project, tmp_path / "one.sql", tmp_path / "two.sql")

    csm, hr = worlds.find_seed(project, "csm", "one").rows(), worlds.find_seed(project, "hr", "two").rows()
    assert (csm["user"][0]["first_name"], csm["contract"][0]["account_id"]) == ("Inez", 4)
    assert (hr["user_skill"][0]["user_skill_id"], hr["skill"][0]["active"]) == (1, False)


def test_a_csm_task_gets_its_user_by_address_and_a_ticking_clock_and_goes_back_as_it_came(project):
    server = {
        "mcp_server_name": "sn-csm-server",
        "mcp_server_url": "http://localhost:8001",
        "seed_database_file": "dbs/alder.sql",
        "context": {"x-user-email": "ines@desk.example"},
    }
    query = 'SELECT count() FROM contract WHERE sys_updated_on > "2026-03-04 05:06:07";'
    check = examples.gym_verifier(query=query, expected_value=1, comparison_type="equals")
    task = examples.gym_task(server, selected_tools=[], verifiers=[check | {"gym_name": "sn-csm-server"}])

    report = examples.bring(project, {"task_20260304_050607.json": task, "alder.sql": CSM_SEED})

    spec = project.tasks.get().spec
    assert (spec.worlds[0].world, spec.worlds[0].user, spec.clock) == ("csm", "1", "2026-03-04T05:06:07")
    assert not [note for note in report.task_notes if "ropped" in note.text]
    calls = [Call(name="update_contract", arguments={"contract_id": 9, "contract_price": n}) for n in (1, 2)]
    grades = judging.grade(judging.case_of(project, spec), [Run(), Run(calls=calls)])
    assert [grade.passed for grade in grades] == [False, True]
    [row] = examples.rows_of(examples.export(project, "enterpriseops-gym-portable"), "oracle/csm.parquet")
    [after] = json.loads(row["gym_servers_config"])
    assert server["context"].items() <= after["context"].items()
    assert [after[key] for key in ("mcp_server_name", "mcp_server_url")] == ["sn-csm-server", "http://localhost:8001"]


def test_the_published_csm_tasks_get_their_user_and_a_ticking_clock_and_every_query_runs(project, shared, tmp_path):
    files = {path.stem: path for path in (shared / "data/enterpriseops-gym/tasks").iterdir()}
    servers = {key: json.loads(path.read_bytes())["gym_servers_config"][0] for key, path in files.items()}
    emails = {key: server["context"].get("x-user-email") for key, server in servers.items()}
    emails = {key: email for key, email in emails.items() if email}
    addresses = sorted(set(emails.values()))
    # Their seeds are not published with them, so each is stood in for by its acting users.
    users = ", ".join(f"({900 + n}, 'A', 'B', '{email}', 'admin')" for n, email in enumerate(addresses))
    seeds = {tmp_path / servers[key]["seed_database_file"].rpartition("/")[2] for key in emails}
    for seed in seeds:
        seed.write_text(
            f"INSERT INTO user (user_id, first_name, last_name, email, role) VALUES {users};\n{CSM_SEED}", "utf-8"
        )

    tasks = [line.task for line in bring(project, *seeds, *(files[key] for key in emails)).tasks]

    assert len(tasks) == 12
    for task in tasks:
        assert task.spec.worlds[0].user == str(900 + addresses.index(emails[task.key]))
        case = judging.case_of(project, task.spec)
        assert set(task.spec.tools) <= set(worlds.current_world("csm").tools)
        (grade,) = judging.grade(case, [Run()])
        assert {verdict.status for verdict in grade.verdicts} <= {"pass", "fail"}, task.key
        calls = [Call(name="update_contract", arguments={"contract_id": 9, "contract_price": n}) for n in (1, 2)]
        case.task.tools = None
        first, second = (step.answer.result for step in Episode(case, Run(calls=calls)).state().steps)
        assert first["sys_updated_on"] < second["sys_updated_on"]
