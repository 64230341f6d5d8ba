import json
from argparse import Namespace

from goldsmith.cli import worlds


def test_worlds_lists_each_world_in_a_line(capsys):
    assert worlds.run(Namespace(project=None, json=False)) == 0
    assert "itsm: IT service management, 24 tables, 93 tools\n" in capsys.readouterr().out


def test_worlds_gives_each_tool_its_schema_as_json(capsys):
    assert worlds.run(Namespace(project=None, json=True)) == 0

    itsm = next(world for world in map(json.loads, capsys.readouterr().out.splitlines()) if world["name"] == "itsm")
    schemas = {tool["name"]: tool["inputSchema"] for tool in itsm["tools"]}
    assert "incident" in itsm["tables"]
    assert schemas["update_incident"]["required"] == ["incident_id"]
    assert schemas["update_incident"]["properties"]["impact"]["enum"] == ["high", "medium", "low"]
