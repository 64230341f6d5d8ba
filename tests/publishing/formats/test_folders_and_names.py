import json
import os
import re
import time

import pytest

from goldsmith.cli import main
from goldsmith_runtime.export_readers.manifest import MANIFEST
from publishing.formats.layouts import LAYOUTS
from tests.publishing.examples import bring, export, goldsmith_task, rows_of, seed
from tests.publishing.releases.making import approve, files_of, released

ODD_IDS = ["a\nb", "a|b", "a_b", "a?b", "-rf", "rf", "--", "nul.txt", "a;b$(c)", "é" * 150]
PLAIN_NAME = re.compile(r"\w[\w.-]{0,199}", re.ASCII)


@pytest.fixture(params=["export", "release"])
def write_to(request, project, reviewer, capsys, unread):
    bring(project, {"t.json": goldsmith_task(), "orchard.json": seed()})
    approve(reviewer, project.tasks.get())
    command = ["export", "--format", "goldsmith"]
    if request.param == "release":
        command = ["release", "download", released(project).version, "--out"]
    return lambda folder: (main([*command, str(folder), "--project", "helpdesk"]), capsys.readouterr().err)


@pytest.mark.parametrize("name", ["README.md", "seeds/itsm/orchard.json", MANIFEST])
def test_a_file_that_was_edited_is_not_overwritten(write_to, tmp_path, name):
    out = tmp_path / "out"
    assert [write_to(out)[0], write_to(out)[0]] == [0, 0]
    edited = (out / name).read_text() + "\n"
    (out / name).write_text(edited)
    status, said = write_to(out)
    assert (status, f"{name} was edited" in said, (out / name).read_text()) == (2, True, edited)
    if name != MANIFEST:
        (out / name).unlink()
        assert write_to(out)[0] == 0


@pytest.fixture
def without_hashes(write_to, tmp_path):
    """A folder as Goldsmith wrote it before it recorded hashes."""
    out = tmp_path / "exports/out"
    write_to(out)
    manifest = json.loads((out / MANIFEST).read_text())
    (out / MANIFEST).write_text(json.dumps({key: value for key, value in manifest.items() if key != "sha256"}))
    return out


def test_an_unedited_export_without_hashes_is_replaced(write_to, without_hashes):
    assert write_to(without_hashes) == (0, "")
    assert list(without_hashes.parent.iterdir()) == [without_hashes]


def test_an_export_without_hashes_that_differs_is_kept_beside_the_new(write_to, without_hashes):
    name, kept = "seeds/itsm/orchard.json", without_hashes.with_name("out-earlier-2")
    without_hashes.with_name("out-earlier-1").mkdir()
    exported = (without_hashes / name).read_text()
    (without_hashes / name).write_text("{}")
    status, said = write_to(without_hashes)
    assert (status, f"is now in {kept}." in said) == (0, True)
    assert [(folder / name).read_text() for folder in (without_hashes, kept)] == [exported, "{}"]


def test_an_edited_card_stops_an_export_without_hashes_too(write_to, without_hashes):
    os.utime(without_hashes / MANIFEST, (0, time.time() - 60))
    (without_hashes / "README.md").write_text("Mine.")
    status, said = write_to(without_hashes)
    assert (status, "README.md was edited" in said, (without_hashes / "README.md").read_text()) == (2, True, "Mine.")


@pytest.fixture
def odd_tasks(project):
    bring(project, {"t.json": [goldsmith_task(id=key) for key in ODD_IDS], "orchard.json": seed()})


def is_plain(name):
    return PLAIN_NAME.fullmatch(name) and name.split(".")[0] != "nul"


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_name_in_an_export_is_plain(project, odd_tasks, layout):
    bundle = export(project, layout)
    assert bundle.total == len(ODD_IDS)
    assert [path for path in bundle.files if not all(map(is_plain, path.split("/")))] == []
    if layout == "harbor":
        assert sum(path.endswith("task.toml") for path in bundle.files) == len(ODD_IDS)
    if layout.startswith("enterpriseops-gym"):  # Its runner names a file after each id.
        ids = {row["task_id"] for row in rows_of(bundle, "oracle/itsm.parquet")}
        assert len(ids) == len(ODD_IDS)
        assert all(map(PLAIN_NAME.fullmatch, ids))


@pytest.mark.usefixtures("read_back_migrated")
def test_every_name_in_a_release_is_plain(project, reviewer):
    bring(project, {"t.json": goldsmith_task(id="-a|b\nc"), "orchard.json": seed()})
    approve(reviewer, project.tasks.get())
    files = files_of(released(project, layouts=["harbor"]))
    assert [path for path in files if not all(map(is_plain, path.split("/")))] == []
