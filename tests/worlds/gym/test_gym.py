import asyncio
import json
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from goldsmith_runtime.engine.loading import bundled_world
from goldsmith_runtime.engine.world_files import bundled_folder, bundled_names, pack_world
from goldsmith_runtime.task_file.gym_context import context_of
from tests.site import wait_for
from tests.wsgi_server import running
from worlds.gym import databases, playing
from worlds.gym.databases import Databases
from worlds.gym.server import Gym

TOKEN = "a-token-for-the-tests"
TOMASZ = {"x-goldsmith-user": "USER_002"}
HANDOVER = ("update_incident", {"incident_id": "INC_026", "assigned_to": "USER_003"})
ASSIGNEE = "SELECT assigned_to FROM incident WHERE incident_id = 'INC_026'"
SEED = playing.sample_seed("itsm")


class Visitor:
    def __init__(self, port):
        self.port = port

    def send(self, method, path, body=None, headers=None):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            content = body if body is None or isinstance(body, bytes) else json.dumps(body)
            connection.request(method, path, content, headers or {})
            response = connection.getresponse()
            data = response.read()
        return response.status, json.loads(data) if response.getheader("Content-Type") == "application/json" else data

    def seed(self, name="one", sql=SEED, world="itsm"):
        return self.send("POST", f"/{world}/api/seed-database", {"database_id": name, "sql_content": sql})

    def rpc(self, method, params=None, headers=None, world="itsm"):
        message = {"jsonrpc": "2.0", "id": 7, "method": method, "params": params}
        return self.send("POST", f"/{world}/mcp", message, headers)[1]

    def call(self, name, arguments, database="one", context=TOMASZ):
        answer = self.rpc("tools/call", {"name": name, "arguments": arguments}, {"x-database-id": database, **context})
        return not answer["result"]["isError"], answer["result"]["content"][0]["text"]

    def sql(self, query, database="one", context=None):
        return self.send(
            "POST", "/itsm/api/sql-runner", {"query": query}, {"x-database-id": database, **(context or {})}
        )

    def value(self, *arguments, **more):
        status, answer = self.sql(*arguments, **more)
        assert status == 200, answer
        return next(iter(answer["data"][0].values()))


@pytest.fixture(scope="module")
def world_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("worlds")
    for name in bundled_names():
        (folder / name).write_bytes(pack_world(bundled_folder(name)))
    return {name: folder / name for name in bundled_names()}


@contextmanager
def serving(gym):
    with running(gym) as server:
        yield Visitor(int(server.effective_port))


@pytest.fixture
def gym(tmp_path, world_files):
    with serving(Gym(Databases(tmp_path, world_files))) as visitor:
        assert visitor.seed() == (200, {"success": True, "database_id": "one"})
        yield visitor


def run_command(site, *options):
    process = site.spawn("gym", "--port", "0", *options)
    wait_for(lambda: "Ctrl-C" in site.log() or process.poll() is not None)
    return process, Visitor(int(re.search(r"running at http://127.0.0.1:(\d+)", site.log())[1]))


@pytest.mark.parametrize(("mode", "version"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
def test_the_official_client_lists_and_calls_tools_of_the_command(new_site, mode, version):
    new_site.environment["GOLDSMITH_GYM_TOKEN"] = TOKEN
    process, visitor = run_command(new_site)
    assert visitor.seed(world=f"{TOKEN}/itsm")[0] == 200

    async def work():
        headers = {"Authorization": f"Bearer {TOKEN}", "x-database-id": "one", **TOMASZ}
        async with httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http:
            transport = streamable_http_client(f"http://127.0.0.1:{visitor.port}/itsm/mcp", http_client=http)
            async with Client(transport, mode=mode) as client:
                assert client.protocol_version == version
                return await client.list_tools(), await client.call_tool(*HANDOVER), await client.call_tool("nope")

    listed, done, refused = asyncio.run(work())
    assert [tool.name for tool in listed.tools] == list(bundled_world("itsm").tools)
    assert (done.is_error, refused.is_error) == (False, True)
    assert json.loads(done.content[0].text)["assigned_to"] == "USER_003"
    process.terminate()
    assert process.wait(60) == 0
    assert TOKEN not in new_site.log()


def test_the_command_serves_a_projects_own_world(new_site, tmp_path):
    (tmp_path / "tools").mkdir()
    (tmp_path / "world.yaml").write_text("name: desks\nusers: desk")
    (tmp_path / "schema.sql").write_text("CREATE TABLE desk (id INTEGER PRIMARY KEY);")
    (tmp_path / "tools/desk.yaml").write_text("count_desks: {about: Count them., count: desk}")
    assert new_site.run("import", tmp_path, "--project", "office").returncode == 0
    _, visitor = run_command(new_site, "--project", "office")
    visitor.seed(sql="INSERT INTO desk VALUES (1), (2)", world="desks")
    headers = {"x-database-id": "one", "x-goldsmith-user": "1"}
    answer = visitor.rpc("tools/call", {"name": "count_desks", "arguments": {}}, headers, "desks")
    assert json.loads(answer["result"]["content"][0]["text"]) == {"count": 2}


def test_it_will_not_listen_beyond_this_machine_without_a_token(new_site):
    done = new_site.run("gym", "--host", "0.0.0.0", "--port", "0")
    assert (done.returncode, "needs a token" in done.stderr) == (2, True)


@pytest.mark.parametrize("world", bundled_names())
def test_every_world_lists_its_tools_with_no_database_and_loads_its_sample(gym, world):
    assert len(gym.rpc("tools/list", world=world)["result"]["tools"]) == len(bundled_world(world).tools)
    assert gym.send("GET", f"/{world}/api/schema")[1]["schema"].keys() == bundled_world(world).tables.keys()
    assert gym.seed("two", gym.send("GET", f"/{world}/api/sample-data")[1]["sql_content"], world)[0] == 200


def test_databases_are_isolated_and_can_be_cloned_reset_and_deleted(gym):
    gym.seed("two")
    assert gym.call(*HANDOVER)[0]
    copy = gym.send("POST", "/itsm/api/clone-database", {"database_id": "one"})[1]["cloned_database_id"]
    assert [gym.value(ASSIGNEE, name) for name in ("one", "two", copy)] == ["USER_003", None, "USER_003"]
    assert gym.value("SELECT COUNT(*) FROM run_changes WHERE column_name = 'assigned_to'", copy) == 1

    assert gym.send("POST", "/itsm/api/reset-database", {"database_id": "one"})[0] == 200
    assert [gym.value(ASSIGNEE, name) for name in ("one", copy)] == [None, "USER_003"]
    assert [gym.send("DELETE", "/itsm/api/delete-database", {"database_id": "one"})[0] for _ in "12"] == [200, 404]
    assert (gym.sql(ASSIGNEE)[0], gym.value(ASSIGNEE, copy)) == (404, "USER_003")


def test_the_state_and_the_file_show_the_writes(gym, tmp_path):
    gym.call(*HANDOVER)
    state = gym.send("GET", "/itsm/api/database-state", headers={"x-database-id": "one"})[1]
    assert state["table_counts"]["incident"] == gym.value("SELECT COUNT(*) FROM incident")
    assert state["table_data"]["incident"][25]["assigned_to"] == "USER_003"
    (tmp_path / "got.db").write_bytes(
        gym.send("GET", "/itsm/api/download-db-file", headers={"x-database-id": "one"})[1]
    )
    with closing(sqlite3.connect(tmp_path / "got.db")) as db:
        assert db.execute(ASSIGNEE).fetchall() == [("USER_003",)]


def test_parallel_calls_lose_no_write(gym):
    def add(number):
        return gym.call("create_incident", {"caller_id": "USER_019", "short_description": f"Parallel {number}"})[0]

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(add, range(8)))
    assert gym.value("SELECT COUNT(DISTINCT number) FROM incident WHERE short_description LIKE 'Parallel %'") == 8


def test_the_acting_user_comes_from_the_headers_of_each_call(gym):
    place = {"name": "Quay", "city": "Oslo", "country": "Norway"}
    token = gym.value("SELECT static_token FROM users WHERE user_id = 'USER_035'")
    assert gym.call("add_location", place, context={"x-itsm-user-token": token})[0]
    assert gym.call("add_location", place | {"name": "Quay 2"})[0]
    assert gym.value("SELECT group_concat(org_id) FROM location WHERE name LIKE 'Quay%'") == "ORG_002,ORG_001"
    for context in ({}, {"x-itsm-user-token": "nobody's", **TOMASZ}, {"x-goldsmith-user": "USER_999"}):
        ok, text = gym.call(*HANDOVER, context=context)
        assert (ok, "header" in text) == (False, True)


@pytest.mark.parametrize(
    ("clock", "stamp", "now"),
    [
        ({"x-goldsmith-clock": "2031-05-06T07:08:00"}, "2031-05-06 07:08:00", "2031-05-06 07:08:00"),
        (
            {"x-goldsmith-clock": "2031-05-06", "x-goldsmith-clock-ticks": "true"},
            "2031-05-06 00:00:01",
            "2031-05-06 00:00:02",
        ),
        ({}, "2026-03-02 09:00:01", "2026-03-02 09:00:02"),
    ],
)
def test_the_clock_comes_from_the_context(gym, clock, stamp, now):
    assert gym.call("get_user", {"user_id": "USER_001"}, context=TOMASZ | clock)[0]
    assert not gym.call("get_user", {"user_id": "USER_999"}, context=TOMASZ | clock)[0]
    gym.call(*HANDOVER, context=TOMASZ | clock)
    assert gym.value("SELECT updated_at FROM incident WHERE incident_id = 'INC_026'") == stamp
    assert gym.value("SELECT datetime('now')", context=clock) == now


def test_bad_requests_are_refused_with_their_cause_and_change_nothing(gym):
    gym.call(*HANDOVER)
    refusals = [
        (gym.seed(sql="INSERT INTO nowhere VALUES (1);"), "line 1: no such table"),
        (gym.seed(name=""), "database_id"),
        (gym.send("POST", "/itsm/api/seed-database", b"{"), "JSON"),
        (gym.sql("DELETE FROM incident"), "may only read"),
        (gym.sql("SELECT 1", context={"x-goldsmith-clock": "noon"}), "must be a time"),
        (gym.sql("SELECT 1 FROM incident, users, location"), "10,000 rows"),
        (gym.send("GET", "/itsm/api/database-state"), "x-database-id"),
    ]
    for (status, answer), cause in refusals:
        assert (status, cause in answer["detail"]) == (400, True), answer
    assert [gym.send("GET", path)[0] for path in ("/itsm/mcp", "/itsm/api", "/moon/mcp")] == [405, 404, 404]
    assert gym.value(ASSIGNEE) == "USER_003"


def test_bad_messages_get_json_rpc_errors(gym):
    for body in (b"{", b"[" * 5000, b'{"a": NaN}', b'"\\ud800"'):
        assert gym.send("POST", "/itsm/mcp", body)[1]["error"]["code"] == -32700
    assert gym.send("POST", "/itsm/mcp", [])[1]["error"]["code"] == -32600
    assert gym.send("POST", "/itsm/mcp", b" " * 2_000_001)[0] == 413
    assert gym.rpc("server/discover")["error"]["code"] == -32601
    assert gym.rpc("tools/call", {"name": "get_user", "arguments": []})["error"]["code"] == -32602
    assert "seed-database" in gym.rpc("tools/call", {"name": "get_user"})["error"]["message"]
    assert gym.send("POST", "/itsm/mcp", {"jsonrpc": "2.0", "method": "notifications/initialized"}) == (202, b"")
    assert gym.rpc("initialize", {"protocolVersion": "2024-11-05"})["result"]["protocolVersion"] == "2024-11-05"


def test_other_names_and_other_sites_are_turned_away(gym):
    own = f"http://127.0.0.1:{gym.port}"
    headers = [{"Host": "example.test"}, {"Origin": "http://example.test"}, {"Origin": "null"}, {"Origin": own}, {}]
    assert [gym.send("GET", "/itsm/health", headers=each)[0] for each in headers] == [403, 403, 403, 200, 200]


def test_with_a_token_only_the_health_route_is_open(tmp_path, world_files):
    with serving(Gym(Databases(tmp_path, world_files), TOKEN)) as gym:
        paths = ["/healthz", "/itsm/api/schema", f"/{TOKEN}x/itsm/api/schema", f"/{TOKEN}/itsm/api/schema"]
        assert [gym.send("GET", path, headers={"Host": "gym.test"})[0] for path in paths] == [200, 401, 401, 200]
        assert gym.send("GET", "/itsm/api/schema", headers={"Authorization": "Bearer é"})[0] == 401


def test_databases_are_limited_in_number_and_expire_with_their_files(tmp_path, world_files):
    now = 0
    with serving(Gym(Databases(tmp_path, world_files, most=2, idle_minutes=10, clock=lambda: now))) as gym:
        assert [gym.seed(name)[0] for name in ("one", "two", "three", "two")] == [200, 200, 429, 200]
        assert gym.send("POST", "/itsm/api/clone-database", {"database_id": "one"})[0] == 429
        now = 599
        assert gym.sql("SELECT 1", "one")[0] == 200
        now = 601
        assert [gym.sql("SELECT 1", name)[0] for name in ("one", "two")] == [200, 404]
        now = 2000
        assert (gym.sql("SELECT 1", "one")[0], list(tmp_path.iterdir())) == (404, [])


def test_databases_are_limited_in_size(tmp_path, world_files, monkeypatch):
    held = Databases(tmp_path, world_files)
    held.seed("itsm", "one", SEED)
    monkeypatch.setattr(databases, "MAX_ALL_SEEDS_BYTES", len(SEED))
    with pytest.raises(databases.GymFull):
        held.seed("itsm", "two", f"{SEED} ")

    monkeypatch.setattr(playing, "MAX_WRITTEN_BYTES", 10)
    with held.using("itsm", "one") as slot:
        said, after = playing.call.here(slot.database, context_of("itsm", TOMASZ), *HANDOVER)
    assert (said.ok, after) == (False, slot.database)
