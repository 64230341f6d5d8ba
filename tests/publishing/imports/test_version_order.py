from itertools import permutations

import pytest

from core.models import Project
from goldsmith_runtime.export_readers.manifest import Lineage
from publishing.imports.version_order import versions_to_add
from tests.publishing.examples import bring, export, goldsmith_task, seed
from worlds import services as worlds


@pytest.mark.parametrize("contents", ["abcd", "aba", "abab"])
@pytest.mark.parametrize("may_lead", [False, True])
def test_the_last_version_is_the_latest_in_any_order_even_if_it_went_back(contents, may_lead):
    made = dict(enumerate(contents, 1))
    for order in permutations(made):
        history = {}
        for number in order:
            lineage = Lineage(version=number, earlier={before: made[before] for before in range(1, number)})
            history |= versions_to_add(history, made[number], lineage, may_lead=may_lead)
        assert history[max(history)] == contents[-1], order
        assert history.items() <= made.items(), order


@pytest.mark.parametrize("layout", ["goldsmith", "enterprise-worlds", "enterpriseops-gym"])
def test_no_layout_rolls_a_seed_back(project, layout):
    exports = []
    for key, roles in (("old", []), ("new", [{"role_id": "ROLE_900", "name": "night shift"}])):
        rows = seed()
        project.tasks.update(archived_at="2026-01-01T00:00Z")
        bring(project, {"t.json": goldsmith_task(id=key), "orchard.json": rows | {"role": [*roles]}})
        exports.append(dict(export(project, layout).files))
    for number, order in enumerate(permutations(exports)):
        other = Project.objects.create(slug=f"p{number}", name="Other")
        for files in order:
            bring(other, files, named=False)
        assert worlds.find_seed(other, "itsm", "orchard").digest == worlds.find_seed(project, "itsm", "orchard").digest
        assert len({task.spec.worlds[0].seed_hash for task in other.tasks.all()}) == 2
