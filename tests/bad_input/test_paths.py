"""No name in an archive, in a dataset or in a task leads to a file outside the folder that is being written."""

import io
import json
import stat
import zipfile

import pytest

from core.files.limits import BrokenFile
from goldsmith_runtime.errors import UserError
from publishing.formats.goldsmith.world_folders import world_folder
from publishing.formats.layouts import LAYOUTS
from publishing.formats.writing.folders import write_folder
from publishing.formats.writing.zips import zip_bytes
from publishing.imports.importing import import_dataset
from tests.bad_input.test_fuzz_files import WORLD
from tests.publishing import examples
from tests.publishing.formats.test_reading import zipped
from worlds.services import save_policy, save_seed

pytestmark = pytest.mark.usefixtures("hub")

OUTSIDE = ["../a", "b/../../a", "..\\a", "b\\..\\..\\a", "/a", "\\a", "C:/a", "C:a", "\\\\host\\share\\a"]


@pytest.mark.parametrize("path", OUTSIDE)
@pytest.mark.parametrize("ending", [".json", "/world.yaml"])
def test_a_zip_with_a_path_that_leads_out_is_refused_whole(project, path, ending):
    with pytest.raises(BrokenFile, match="leads out of the zip"):
        examples.bring(project, {"a.zip": zipped({"task.json": examples.goldsmith_task(), path + ending: "{}"})})
    assert not project.tasks.exists()


def test_a_link_in_a_zip_is_not_followed(project, tmp_path):
    (tmp_path / "private.md").write_text("Private")
    link = zipfile.ZipInfo("policy.md")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(link, str(tmp_path / "private.md"))
    with pytest.raises(BrokenFile, match="a link to a file"):
        examples.bring(project, {"a.zip": content.getvalue()})


@pytest.mark.parametrize("path", OUTSIDE)
def test_a_dataset_with_such_a_path_is_refused_before_any_download(project, hub, path):
    hub.add("team/tasks", {f"{path}.json": json.dumps(examples.goldsmith_task()).encode()})
    with pytest.raises(UserError, match="leads out of the dataset"):
        import_dataset(actor=None, project=project, dataset="team/tasks")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_export_makes_safe_paths_of_ids_and_names(project, tmp_path, layout):
    for name in [*OUTSIDE, "..", "nul"]:
        save_seed(actor=None, project=project, world="itsm", name=name, rows=examples.seed(name))
        save_policy(actor=None, project=project, name=name, text=name)
        use = {"world": "itsm", "seed": name, "user": "USER_001"}
        examples.bring(project, {"a.json": examples.goldsmith_task(id=name, worlds=[use], policy=name)})
    export = examples.export(project, layout)
    write_folder(export.files, out := tmp_path / "deep/down/out")

    assert export.total == len(OUTSIDE) + 2
    assert {file for file in tmp_path.rglob("*") if file.is_file()} == {out / path for path in export.files}
    assert not any(set(path) & set("\\:") or "nul" in path.replace(".", "/").split("/") for path in export.files)


@pytest.mark.parametrize("name", OUTSIDE)
def test_a_worlds_name_is_never_a_path_and_its_seeds_names_are_made_safe(project, name):
    assert all(path.count("/") <= 2 and "\\" not in path for path in world_folder("w", {}, "", {name: b"{}"}))
    files = WORLD | {"world.yaml": WORLD["world.yaml"].replace("name: library", f"name: {json.dumps(name)}")}
    with pytest.raises(BrokenFile, match="name"):
        examples.bring(project, {"a.zip": zipped({f"w/{path}": text for path, text in files.items()})})


@pytest.mark.parametrize("path", ["../a", "b/../../a", "..\\a", "C:/a"])
def test_the_writers_refuse_such_a_path_whoever_made_it(tmp_path, path):
    with pytest.raises(UserError, match="leads out"):
        write_folder({path: b""}, tmp_path / "deep/out")
    with pytest.raises(UserError, match="leads out"):
        zip_bytes({path: b""})
    assert not any(file.is_file() for file in tmp_path.rglob("*"))
