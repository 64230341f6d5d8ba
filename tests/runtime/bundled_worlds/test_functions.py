"""A declaration can name a bundled world's function, and nothing else of Python."""

import subprocess
import sys

import pytest

from goldsmith_runtime.engine.definition import WorldError
from goldsmith_runtime.engine.loading import world_from_files
from goldsmith_runtime.engine.world_files import bundled_folder, files_in

NAME = "calendar.colours.get_colors"


def copy_with(file, old, new):
    files = files_in(bundled_folder("calendar"))
    files = {name: files[name] for name in ("schema.sql", "world.yaml", "tools/people.yaml")}
    assert old in files[file]
    return world_from_files(files | {file: files[file].replace(old, new)})


def test_a_copy_of_the_world_keeps_its_functions():
    assert "get_colors" in copy_with("world.yaml", "name: calendar", "name: diary").tools


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("tools/people.yaml", NAME, "os.getcwd", "there is no function 'os.getcwd'"),
        ("tools/people.yaml", NAME, "calendar.colours.check_colour", "there is no function"),
        ("tools/people.yaml", NAME, "calendar.calendars.delete_calendar", "takes the action, table and inputs"),
        ("tools/people.yaml", NAME, f"{NAME}\n  inputs: [shade]", "takes the action, table and inputs"),
        ("tools/people.yaml", NAME, f"{NAME}\n  omit: [id]", "`omit` does not go with `function`"),
        ("schema.sql", "foreground TEXT", "ink TEXT", "needs colors.foreground as it is in calendar"),
    ],
)
def test_any_other_use_is_refused_with_its_place(file, old, new, words):
    with pytest.raises(WorldError, match="tool get_colors") as raised:
        copy_with(file, old, new)

    assert words in str(raised.value)


def test_another_world_does_not_import_them():
    script = (
        "import sys; from goldsmith_runtime.engine.loading import bundled_world as w; w('itsm'); print(*sys.modules)"
    )

    imported = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout

    assert "goldsmith_runtime.engine.tools.functions" in imported
    assert "goldsmith_runtime.bundled_worlds.calendar" not in imported and "dateutil" not in imported
