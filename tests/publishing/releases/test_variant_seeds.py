import pytest

from tests.authoring.importing import import_task
from tests.authoring.test_variants import task
from tests.publishing.releases.making import approve, files_of, released
from worlds.services import find_seed, save_seed


@pytest.mark.usefixtures("read_back_migrated")
def test_a_release_carries_a_variants_seed_and_a_later_worlds_policy(author, reviewer, project):
    rows = find_seed(project, "itsm", "harbourline").rows()
    rows["organization"][0]["name"] = "Renamed"
    save_seed(actor=None, project=project, world="itsm", name="second", rows=rows)
    worlds = [*task().worlds, {"world": "calendar", "seed": "larkspur", "user": "USER_001"}]
    spec = task({"name": "Second", "worlds": {"itsm": {"seed": "second"}}}, worlds=worlds)
    approve(reviewer, import_task(actor=author, project=project, spec=spec)[0])

    files = files_of(released(project))

    assert {"seeds/itsm/second.json", "policies/calendar.md"} <= files.keys()
