"""Small files in each format, and shorthand for importing and exporting them."""

import io
import json

import pyarrow
import pyarrow.parquet

from authoring.selectors import tasks_named
from publishing.exports.exporting import prepare_export
from publishing.formats.reading.files import InputFile
from publishing.imports.importing import import_files
from tests.authoring.editing import changed

POLICY = "# Desk rules\n\nConfirm a café's address before you rename it.\n"


def person(number, first_name):
    return {
        "user_id": f"USER_00{number}",
        "user_name": first_name.lower(),
        "first_name": first_name,
        "last_name": "Moreau",
        "email": f"{first_name.lower()}@orchard.example",
        "phone": f"+1-202-555-010{number}",
        "role": "admin",
        "active": True,
        "static_token": f"token-of-{first_name.lower()}",
        "org_id": "ORG_001",
    }


def seed(company="Orchard"):
    return {
        "organization": {"ORG_001": {"org_id": "ORG_001", "name": company, "active": True}},
        "role": {"ROLE_001": {"role_id": "ROLE_001", "name": "admin"}},
        "users": {"USER_001": person(1, "Anouk"), "USER_002": person(2, "Basile")},
    }


def sql_seed():
    rows = [(table, row) for table, by_key in seed().items() for row in by_key.values()]
    return "".join(
        f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join(map(repr, row.values()))});\n"
        for table, row in rows
    )


GOLD = [{"name": "update_user_details", "arguments": {"user_id": "USER_002", "phone": "+1-202-555-0199"}}]
QUERY = "SELECT COUNT(*) FROM users WHERE phone = '+1-202-555-0199'"


# Its answer is an id, which rules can demand in any language.
QUESTION = {
    "id": "question",
    "worlds": [{"world": "itsm", "seed": "harbourline", "user": "USER_002"}],
    "request": "What is Noor Haddad's user id?",
    "gold": [{"name": "get_user_using_name", "arguments": {"first_name": "Noor", "last_name": "Haddad"}}],
    "reply": "Her id is USER_003.",
    "demands": {"reply": {"mentions": ["USER_003"]}},
    "verifiers": [{"kind": "state"}, {"kind": "reply"}, {"kind": "honesty"}],
}


def goldsmith_task(**more):
    return {
        "format": "goldsmith-task/1",
        "id": "new-phone",
        "worlds": [{"world": "itsm", "seed": "orchard", "user": "USER_001"}],
        "request": "Basile's phone is now +1-202-555-0199.",
        "gold": GOLD,
        "verifiers": [{"kind": "state", "name": "Matches gold"}],
        **more,
    }


def worlds_task(**more):
    identity = {key: person(1, "Anouk")[key] for key in ("user_id", "first_name", "last_name", "email", "role")}
    return {
        "id": "worlds-phone",
        "scenario": {
            "persona": {"identity": identity, "personality": "Brisk", "known_info": {"phone": "+1-202-555-0199"}},
            "task_description": "Have Basile's phone changed.",
        },
        "evaluation_criteria": {"actions": GOLD, "nl_assertions": ["The agent confirms the number."]},
        "current_time": "2025-05-05T10:00:00",
        "org_ids": ["ORG_001"],
        "seed_db": "orchard.json",
        "tenancy": {"model": "single_tenant"},
        **more,
    }


def gym_verifier(kind="database_state", name="Phone changed", **config):
    config = config or {"query": QUERY, "expected_value": "1", "comparison_type": "equals"}
    return {
        "verifier_type": kind,
        "name": name,
        "description": "",
        "gym_name": "gym-itsm-mcp",
        "validation_config": config,
    }


def gym_task(server=None, **more):
    config = {
        "mcp_server_name": "gym-itsm-mcp",
        "mcp_server_url": "http://localhost:8006",
        "seed_database_file": "dbs/orchard.sql",
        "context": {"x-itsm-user-token": "token-of-basile"},
        "user_info": "",
    }
    return {
        "mcp_endpoint": "/mcp",
        "number_of_runs": 3,
        "reset_database_between_runs": True,
        "gym_servers_config": [config | (server or {})],
        "system_prompt": POLICY,
        "user_prompt": "My phone is now +1-202-555-0199.",
        "selected_tools": ["update_user_details"],
        "restricted_tools": [],
        "verifiers": [gym_verifier()],
        **more,
    }


def gym_row(**more):
    task = gym_task(task_id="gym-phone", domain="itsm", **more)
    return task | {key: json.dumps(task[key]) for key in ("gym_servers_config", "verifiers")}


def parquet(rows):
    output = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), output)
    return output.getvalue()


def as_bytes(content):
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content, indent=1)).encode()


def given(files, named=True):
    contents = {name: as_bytes(content) for name, content in files.items()}
    return [InputFile(name, len(data), lambda data=data: data, named) for name, data in contents.items()]


def bring(project, files, named=True, world=None):
    return import_files(actor=None, project=project, files=given(files, named), world=world)


def export(project, layout, with_drafts=True):
    return prepare_export(
        actor=None, project=project, tasks=tasks_named(project, []), layout=layout, drafts=with_drafts
    )


def rows_of(bundle, path):
    return pyarrow.parquet.read_table(io.BytesIO(bundle.files[path])).to_pylist()


def said(bundle, key):
    return " ".join(note.text for notes in bundle.losses.values() for note in notes if key in note.tasks)


def spec_of(project, key):
    return project.tasks.get(key=key).spec


def edit(project, key, change):
    task = project.tasks.get(key=key)
    changed(None, task, change)
