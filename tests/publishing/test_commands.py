import json

from goldsmith.cli import main
from tests.publishing.examples import as_bytes, goldsmith_task, seed


def run(capsys, *arguments):
    status = main(list(map(str, arguments)))
    output = capsys.readouterr()
    return status, output.out + output.err


def test_import_then_export(db, tmp_path, capsys):
    stranger = goldsmith_task(id="stranger", worlds=[{"world": "payroll"}])
    (tmp_path / "in").mkdir()
    for name, content in {"tasks.json": [goldsmith_task(), stranger], "orchard.json": seed()}.items():
        (tmp_path / "in" / name).write_bytes(as_bytes(content))

    status, output = run(capsys, "import", tmp_path / "in")
    assert (status, "2 tasks: 2 new" in output, "waits for the world" in output) == (0, True, True)
    _, output = run(capsys, "import", tmp_path / "in", "--json")
    assert {json.loads(line)["outcome"] for line in output.splitlines()} == {"unchanged"}

    export = ["export", tmp_path / "out", "--format", "enterprise-worlds"]
    status, output = run(capsys, *export)
    assert (status, "Add --drafts" in output, (tmp_path / "out").exists()) == (2, True, False)
    status, output = run(capsys, *export, "--drafts")
    assert (status, "world alone.\n    stranger" in output) == (1, True)
    status, output = run(capsys, *export, "--drafts", "new-phone", "--json")
    assert (status, json.loads(output)["status"]) == (0, "unreviewed")
    assert (tmp_path / "out/itsm/test.parquet").exists()
