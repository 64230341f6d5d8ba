import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection

from core import blobs
from core.models import Project
from goldsmith_runtime.engine.seeds import packed_from_sql, unpack_seed
from goldsmith_runtime.engine.world_files import pack_world
from goldsmith_runtime.errors import UserError
from tests.runtime.engine.library import FILES
from worlds import services


def save(project, organisation, actor=None, name="small"):
    rows = {"organization": [{"org_id": "ORG_001", "name": organisation}]}
    return services.save_seed(actor=actor, project=project, world="itsm", name=name, rows=rows)


def test_a_seed_gets_a_version_only_when_its_rows_differ(project, author):
    first, same, second = (save(project, name, author) for name in ("Acme", "Acme", "Apex"))
    assert [version.number for version in (first, same, second)] == [1, 1, 2]
    assert services.find_seed(project, "itsm", "small") == second
    assert services.find_seed(project, "itsm", "small", first.digest).rows()["organization"][0]["name"] == "Acme"
    assert project.audit_entries.filter(action="seed.saved", actor=author).count() == 2


def test_a_seed_is_not_found_from_another_project_even_by_hash(project):
    digest = save(project, "Acme").digest
    other = Project.objects.create(slug="other", name="Other")
    assert services.find_seed(other, "itsm", "small", digest) is None


def test_a_viewer_saves_nothing(project, viewer):
    with pytest.raises(PermissionDenied):
        save(project, "Acme", viewer)
    with pytest.raises(PermissionDenied):
        services.save_policy(actor=viewer, project=project, name="rules", text="Be kind.")


@pytest.mark.parametrize("name", ["", " ", "a\nb", "a\0", "x" * 201])
def test_an_unusable_name_is_refused_and_never_found(project, name):
    with pytest.raises(UserError, match="A seed's name"):
        save(project, "Acme", name=name)
    assert services.find_seed(project, "itsm", name) is None


def test_what_a_world_brings_appears_in_any_project(project):
    assert services.find_policy(project, "itsm").text.startswith("#")
    assert [(seed.name, seed.number) for seed in services.seeds_of(project, "itsm")] == [("harbourline", 1)]
    assert services.seeds_of(project, "zoo") == []


def test_a_projects_own_version_stays_on_top_of_the_bundled_one(project):
    own = services.save_policy(actor=None, project=project, name="itsm", text="Be kind.")
    assert own.number == 2
    assert [version for version in services.policies_of(project) if version.name == own.name] == [own]


def test_an_upgrade_leaves_old_versions_loadable(project, tmp_path, monkeypatch):
    old_world, old_policy = services.world_hash("itsm"), services.find_policy(project, "itsm")
    for name, text in (FILES | {"policy.md": "Be kind."}).items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(services, "bundled_folder", lambda name: tmp_path)
    monkeypatch.setattr(services, "_packed_world", lambda name: pack_world(tmp_path))
    assert "book" in services.get_world(services.world_hash("itsm")).tables
    assert "incident" in services.get_world(old_world).tables
    assert services.find_policy(project, "itsm").text == "Be kind."
    assert services.find_policy(project, "itsm", old_policy.digest) == old_policy


def test_only_a_worlds_own_blob_loads_as_a_world(db):
    assert services.world_hash("zoo") is None
    with pytest.raises(UserError, match="No version of a world"):
        services.get_world(blobs.put(json.dumps(FILES).encode()))


def test_sql_seeds_are_read_in_the_sandbox():
    seed = packed_from_sql(services.current_world("itsm"), "INSERT INTO role VALUES ('ROLE_001', 'admin')")
    assert unpack_seed(seed.content)["role"] == [{"role_id": "ROLE_001", "name": "admin"}]
    assert seed.counts == {"role": 1}


def test_saves_at_the_same_moment_each_get_a_number(transactional_db, project):
    def work(name):
        try:
            return save(project, name).number
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as threads:
        assert sorted(threads.map(work, "ABCDEF")) == [1, 2, 3, 4, 5, 6]
