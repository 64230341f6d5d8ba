"""Exports made on different versions of a world give one result, in whatever order they are imported."""

import io
import json
import zipfile
from itertools import permutations

import pytest

from authoring.selectors import tasks_named
from core.models import Project
from goldsmith_runtime.export_readers.manifest import MANIFEST
from publishing.exports.exporting import prepare_export
from publishing.formats.reading.files import InputFile
from publishing.formats.writing.zips import zip_bytes
from publishing.imports.importing import import_files
from worlds import services as worlds
from worlds.editor import services


@pytest.fixture
def zips(shop, project):
    """The world's archive and an export of one task, at each of two versions. Version 2 has no gears."""
    made = {}
    for number, policy in ((1, "Be kind."), (2, "Be quick.")):
        if number == 2:
            shop.remove_column("bike", "gears")
        shop.saves("world-policy", policy=policy)
        shop.saves("world-publish")
        task = shop.task(f"on-{number}", "update_repair", repair_id="R-001", status="Done")
        export = prepare_export(actor=None, project=project, tasks=[task], layout="goldsmith", drafts=True)
        made[f"tasks {number}"] = zip_bytes(export.files)
        made[f"world {number}"] = shop.client.get(shop.url("world-download")).getvalue()
    return made


def imported(*lots):
    project = Project.objects.create(slug=f"p{Project.objects.count()}", name="Other")
    for lot in lots:
        files = [InputFile("download.zip", len(content), lambda content=content: content) for content in lot]
        import_files(actor=None, project=project, files=files)
    return project


def histories(project):
    seeds = [worlds.seed_versions(project, "bike_shop", seed.name) for seed in worlds.seeds_of(project, "bike_shop")]
    owned = [worlds.world_versions(project, "bike_shop"), worlds.policy_versions(project, "bike_shop"), *seeds]
    return [[(version.number, version.digest) for version in versions] for versions in owned]


def latest(project):
    return [versions[0][1] for versions in histories(project)], services.is_published(project.worlds.get())


def digests(project):
    return {task.key: task.digest for task in tasks_named(project, [])}


@pytest.mark.parametrize(
    "names", [("world 2", "tasks 1"), ("tasks 2", "tasks 1"), ("world 2", "world 1"), ("tasks 2", "world 1")], ids=str
)
@pytest.mark.sampled
def test_any_order_gives_the_versions_of_the_project_that_exported_them(project, zips, names):
    for first, second in permutations(zips[name] for name in names):
        for other in (imported([first], [second]), imported([first, second]), imported([first], [second], [first])):
            assert (histories(other), latest(other)) == (histories(project), latest(project))
            assert digests(other).items() <= digests(project).items()
            assert len(digests(other)) == sum(name.startswith("tasks") for name in names)


def without_lineages(content):
    """As Goldsmith wrote them before it recorded versions."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    files = {name: archive.read(name) for name in archive.namelist() if not name.endswith(f"/{MANIFEST}")}
    if MANIFEST in files:
        manifest = json.loads(files[MANIFEST])
        files[MANIFEST] = json.dumps({key: manifest[key] for key in ("layout", "files", "named")}).encode()
    return zip_bytes(files)


@pytest.mark.parametrize("newer", ["world 2", "tasks 2"])
def test_files_that_name_no_versions_roll_nothing_back(project, zips, newer):
    for first, second in permutations(without_lineages(zips[name]) for name in (newer, "tasks 1")):
        for other in (imported([first], [second]), imported([first, second])):
            assert latest(other) == latest(project)
            assert digests(other)["on-1"] == digests(project)["on-1"]


def test_an_archive_with_no_number_is_not_rolled_back_by_tasks_on_a_version_after_the_first(shop, project, zips):
    shop.remove_column("bike", "price")
    shop.saves("world-policy", policy="Be thorough.")
    shop.saves("world-publish")
    third = shop.client.get(shop.url("world-download")).getvalue()
    for first, second in permutations(map(without_lineages, (third, zips["tasks 2"]))):
        for other in (imported([first], [second]), imported([first, second])):
            assert latest(other) == latest(project)
            assert digests(other)["on-2"] == digests(project)["on-2"]


def test_tasks_from_elsewhere_do_not_displace_what_was_edited_here(zips):
    other = imported([zips["world 1"]])
    worlds.save_policy(actor=None, project=other, name="bike_shop", text="Ours.")
    content = zips["tasks 2"]
    result = import_files(actor=None, project=other, files=[InputFile("a.zip", len(content), lambda: content)])
    assert worlds.find_policy(other, "bike_shop").text == "Ours."
    assert [line.is_latest for line in result.data if line.kind == "policy"] == [False]
    assert worlds.find_policy(other, "bike_shop", result.tasks[0].task.spec.policy_hash).text == "Be quick."


def test_an_old_archive_that_was_edited_by_hand_becomes_the_latest(zips):
    archive = zipfile.ZipFile(io.BytesIO(zips["world 1"]))
    files = {name: archive.read(name) for name in archive.namelist()} | {"bike_shop/policy.md": b"By hand."}
    assert worlds.find_policy(imported([zips["world 2"]], [zip_bytes(files)]), "bike_shop").text == "By hand."
