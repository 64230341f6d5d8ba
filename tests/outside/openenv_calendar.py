"""Makes the same calls on OpenEnv's calendar server and in our calendar world, and compares what comes of them.

Run it from the project's root:
    python -m tests.outside.openenv_calendar --checkout PATH --python ITS_PYTHON

That server posts to the addresses of watch channels, so it is given no channel of a seed, and no address but its own.
"""

import json
import re
import socket
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from goldsmith_runtime.engine.loading import bundled_world
from goldsmith_runtime.engine.seeds import packed_from_sql, seed_as_sql, unpack_seed
from goldsmith_runtime.engine.values import parsed_json
from goldsmith_runtime.engine.world_files import bundled_folder
from goldsmith_runtime.task_file.gym_context import domain_of
from publishing.formats.enterpriseops_gym.writer import on_one_line
from tests.outside.checking import bare_environment, parser_for, report
from tests.runtime.bundled_worlds.harness import open_rows, read_cases
from tests.site import wait_for

ENVIRONMENT = "envs/calendar_env"
WORLD = bundled_world("calendar")
SHARED_TABLES = [table for table in WORLD.tables.values() if table.name not in domain_of("calendar").lacks]
# Each server makes these up for itself.
OWN_COLUMNS = {"etag", "resource_id", "expires_at", "static_token", "webhook_address", "iCalUID", "sequence"}
OWN_FIELDS = {"created", "updated", "etag", "nextSyncToken", "resourceId", "expiration", "iCalUID", "sequence"}
NEW_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[A-Z]+_\d{3}")
TIME = re.compile(r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d).*")

# The calls that differ on purpose. docs/developers/compatibility.md says why.
EXPECTED = {
    *("delete_calendar", "get_calendar_list", "add_calendar_to_list", "update_acl_rule", "list_events"),
    *("get_event_instances", "query_freebusy", "import_event", "quick_add_event", "a period"),
    *("get_calendar_list 1", "insert_acl_rule 5", "update_acl_rule 1", "patch_acl_rule 1", "patch_acl_rule 2"),
    *("delete_acl_rule 1", "list_events 3", "patch_event 3", "patch_event 5", "move_event 1", "move_event 3"),
    *(f"create_event {number}" for number in (4, 5, 9, 10, 13, 17, 18, 21)),
}


class Server:
    def __init__(self, port, folder):
        self.port, self._folder, self._opener = port, folder, build_opener(ProxyHandler({}))

    def ask(self, path, body=None, **headers):
        data = None if body is None else json.dumps(body).encode()
        headers |= {"content-type": "application/json", "x-database-id": "check"}
        with self._opener.open(Request(f"http://127.0.0.1:{self.port}{path}", data, headers), timeout=60) as response:
            return json.load(response)

    def is_up(self):
        with suppress(OSError):
            return self.ask("/health")

    def seed(self, session):
        rows = {table.name: session.rows(table.name) for table in SHARED_TABLES} | {"watch_channels": []}
        self.ask("/api/seed-database", {"database_id": "check", "sql_content": seed_as_sql(WORLD, rows, on_one_line)})

    def call(self, user, name, arguments):
        """Whether it was done, and the answer. The server marks no refusal, but only an answer is JSON."""
        if "address" in arguments:
            arguments = arguments | {"address": f"https://127.0.0.1:{self.port}/unused"}
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
        text = self.ask("/mcp", body, **{"x-access-token": user["static_token"]})["result"]["content"][0]["text"]
        answer = parsed_json(text)
        return isinstance(answer, dict | list | int) or text == "Operation completed successfully", answer

    def rows(self):
        with closing(sqlite3.connect(self._folder / "mcp_databases/calendar_check.sqlite")) as db:
            db.row_factory = sqlite3.Row
            return contents(lambda table: map(dict, db.execute(f"SELECT * FROM {table}")))


@contextmanager
def serving(options, folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [options.python, "-m", "uvicorn", "main:app", "--host", "127.0.0.1", "--port", str(port)]
    command += ["--app-dir", options.checkout / ENVIRONMENT / "server"]
    # Its tools call its own routes, at the port that API_PORT names.
    variables = bare_environment(folder, API_PORT=str(port), PYTHON_DOTENV_DISABLED="1")
    with subprocess.Popen(
        command, cwd=folder, env=variables, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as child:
        try:
            server = Server(port, folder)
            wait_for(lambda: child.poll() is not None or server.is_up())
            if child.poll() is not None:
                sys.exit("The server did not start. Does that Python have its requirements?")
            yield server
        finally:
            child.terminate()


def plain(value):
    """Without what is only spelling: new ids, the form of a time or of JSON, 1 for true, and empty entries."""
    value = parsed_json(value) if isinstance(value, str) and value.startswith(("[", "{", "null")) else value
    if isinstance(value, dict):
        return {name: plain(each) for name, each in sorted(value.items()) if plain(each)}
    if isinstance(value, list):
        return [plain(each) for each in value]
    if isinstance(value, str):
        return TIME.sub(r"\1 \2", NEW_ID.sub("new", value))
    return int(value) if isinstance(value, bool) else value


def contents(rows_of):
    found = Counter()
    for table in SHARED_TABLES:
        compared = [name for name, column in table.columns.items() if not column.stamp and name not in OWN_COLUMNS]
        found.update(
            (table.name, json.dumps(plain({name: row[name] for name in compared}))) for row in rows_of(table.name)
        )
    return found


def disagreements(ours, theirs, place="answer"):
    """Among the fields that both answers have."""
    if isinstance(ours, dict) and isinstance(theirs, dict):
        shared = sorted(ours.keys() & theirs.keys() - OWN_FIELDS)
        return [each for name in shared for each in disagreements(ours[name], theirs[name], f"{place}.{name}")]
    if isinstance(ours, list) and isinstance(theirs, list):
        if len(ours) != len(theirs):
            return [f"{place}: {len(ours)} here, {len(theirs)} there"]
        pairs = zip(*(sorted(side, key=identity) for side in (ours, theirs)), strict=True)
        return [each for pair in pairs for each in disagreements(*pair, place)]
    with suppress(TypeError, ValueError):
        if datetime.fromisoformat(ours) == datetime.fromisoformat(theirs):
            return []
    return [] if plain(ours) == plain(theirs) else [f"{place}: {ours!r} here, {theirs!r} there"]


def identity(item):
    return str(plain(item.get("email" if "responseStatus" in item else "id"))) if isinstance(item, dict) else ""


def compare(server, session, name, arguments):
    """How one call differs, from the same start. The server is put back if it changed."""
    before = server.rows()
    done, answer = server.call(session.user, name, arguments)
    after, our_before = server.rows(), contents(session.rows)
    with session.branch():
        ours, our_after = session.call(name, arguments), contents(session.rows)
    if after != before:
        server.seed(session)
    if ours.ok != done:
        return [f"refused here: {ours.error}" if done else f"refused there: {answer}"]
    here, there = (
        Counter({("+", *row): n for row, n in (new - old).items()} | {("-", *row): n for row, n in (old - new).items()})
        for old, new in ((our_before, our_after), (before, after))
    )
    rows = [f"only {side}: {row}" for side, extra in (("here", here - there), ("there", there - here)) for row in extra]
    return rows + (disagreements(ours.result, answer) if done and isinstance(answer, dict) else [])


def check(claim, server, session, calls):
    differences = {label: compare(server, session, name, arguments) for label, name, arguments in calls}
    print(f"{claim}: {sum(not each for each in differences.values())} of {len(differences)} agree")
    for label, found in differences.items():
        for line in found:
            print(f"  {label}{'' if label in EXPECTED else ' (UNEXPECTED)'}: {line[:900]}")
    return all(bool(found) == (label in EXPECTED) for label, found in differences.items())


def further_calls(new_event):
    """What one good call of each tool leaves out."""
    days = {"start": {"date": "2026-03-05", "timeZone": "UTC"}, "end": {"date": "2026-03-07", "timeZone": "UTC"}}
    request = {"requestId": "one", "conferenceSolutionKey": {"type": "hangoutsMeet"}}
    events = {
        "a weekly series": {"recurrence": ["RRULE:FREQ=WEEKLY;BYDAY=WE,FR;COUNT=4"]},
        "a monthly series": {"recurrence": ["RRULE:FREQ=MONTHLY;BYDAY=1WE;UNTIL=20260701T235959Z"]},
        "whole days": days,
        "time off": {"eventType": "outOfOffice", "outOfOfficeProperties": {"autoDeclineMode": "declineNone"}},
        "a file": {"attachments": [{"fileUrl": "https://files.example/a"}], "supportsAttachments": True},
        "a call": {"conferenceData": {"createRequest": request}, "conferenceDataVersion": 1},
        "properties": {"extendedProperties": {"private": {"cost": "low"}}, "colorId": "2", "visibility": "private"},
    }
    period = {"timeMin": "2026-03-03T00:00:00", "timeMax": "2026-03-04T00:00:00", "timeZone": "America/New_York"}
    budget = {"calendarId": "C1", "eventId": "E1"}
    return [
        *((label, "create_event", new_event | more) for label, more in events.items()),
        ("busy times", "query_freebusy", period | {"items": [{"id": "C1"}]}),
        ("a search", "list_events", {"calendarId": "C1", "q": "lunch"}),
        ("a period", "list_events", period | {"calendarId": "C2"}),
        ("calling off", "patch_event", budget | {"status": "cancelled"}),
        ("reminders", "patch_event", budget | {"reminders": new_event["reminders"]}),
        ("one occurrence", "delete_event", {"calendarId": "C2", "eventId": "E4"}),
        ("back on the list", "add_calendar_to_list", {"id": "C5", "summaryOverride": "Older"}),
        (
            "a domain",
            "insert_acl_rule",
            {"calendarId": "C1", "scope": {"type": "domain", "value": "birch.example"}, "role": "reader"},
        ),
    ]


def check_our_cases(server, folder):
    effects, refusals = read_cases("calendar", "effects"), read_cases("calendar", "refusals")
    good = [(name, name, case["call"]) for name, case in effects.items()]
    bad = [
        (
            f"{name} {number}",
            name,
            {key: value for key, value in (effects[name]["call"] | wrong).items() if value is not None},
        )
        for name, cases in refusals.items()
        for number, (wrong, _) in enumerate(cases, 1)
        if wrong != {"id": "used"}  # the seed's channel is not sent
    ]
    with open_rows(bundled_folder("calendar"), read_cases("calendar", "rows"), folder, "U1") as session:
        server.seed(session)
        further = further_calls(effects["create_event"]["call"])
        sets = {"A good call of each tool": good, "Further calls": further, "Calls that we refuse": bad}
        return False not in [check(claim, server, session, calls) for claim, calls in sets.items()]


def check_its_seed(server, folder, checkout):
    rows = unpack_seed(packed_from_sql(WORLD, server.ask("/api/sample-data")["sql_content"]).content)
    print(f"Its seed imports: {sum(map(len, rows.values()))} rows")
    with open_rows(bundled_folder("calendar"), rows, folder, rows["users"][0]["user_id"]) as session:
        server.seed(session)
        own = session.rows("calendars", "user_id = ?", (session.user["user_id"],))
        reads = []
        for key in (calendar["calendar_id"] for calendar in own):
            for name in ("get_calendar", "get_calendar_from_list", "list_acl_rules", "list_events"):
                reads.append((f"{name} {key}", name, {"calendarId": key}))
            for event in session.rows("events", "calendar_id = ?", (key,)):
                reads.append(
                    (f"get_event {event['event_id']}", "get_event", {"calendarId": key, "eventId": event["event_id"]})
                )
        scenario = json.loads((checkout / ENVIRONMENT / "scenario_config.json").read_bytes())
        queries = [verifier["validation_config"]["query"] for verifier in scenario["verifiers"]]
        same = {
            query: session.query(query).rows[0][0]
            == next(iter(server.ask("/api/sql-runner", {"query": query})["data"][0].values()))
            for query in queries
        }
        return all([check("Reads of its seed", server, session, reads), report("Its verifiers give its figures", same)])


def main():
    options = parser_for(__doc__, f"{ENVIRONMENT}/server/main.py").parse_args()
    with tempfile.TemporaryDirectory() as name, serving(options, Path(name)) as server:
        return (
            0 if all([check_our_cases(server, Path(name)), check_its_seed(server, Path(name), options.checkout)]) else 1
        )


if __name__ == "__main__":
    sys.exit(main())
