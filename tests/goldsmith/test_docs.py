import ast
import re
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from goldsmith.cli import COMMANDS
from goldsmith_runtime.providers.endpoint import PROVIDERS
from publishing.hub import tokens

ROOT = Path(__file__).resolve().parents[2]

# Every other use of the environment, and the settings that it stands for.
NOT_PLAIN_SETTINGS = {
    "os.environ.get(VARIABLE": [tokens.VARIABLE],
    "os.environ.get(variable": [],  # a model's key
    # What one of Goldsmith's processes hands to the next.
    "os.environ[name]": [],
    "name in os.environ": [],
    "{**os.environ": [],
    "DJANGO_SETTINGS_MODULE": [],
    "GOLDSMITH_LISTENER": [],
    "GOLDSMITH_RESTARTED": [],
}


def first_column(page):
    return set(re.findall(r"^\| `([\w-]+)", (ROOT / "docs" / page).read_text(), re.MULTILINE))


def variables_read(source):
    """Each way of reading the environment gives the name that it reads or, if that is worked out, its own text."""
    tree = ast.parse(source)
    parents = {child: parent for parent in ast.walk(tree) for child in ast.iter_child_nodes(parent)}
    for node in parents:
        if getattr(node, "name" if isinstance(node, ast.alias) else "attr", "") not in ("environ", "getenv"):
            continue
        use = parents[node]
        if isinstance(use, ast.Attribute):
            use = parents[use]
        if isinstance(getattr(use, "ctx", None), ast.Store) or ast.unparse(use).startswith("os.environ.update("):
            continue
        name = use.args[0] if isinstance(use, ast.Call) and use.args else getattr(use, "slice", None)
        yield name.value if isinstance(name, ast.Constant) else ast.unparse(use).partition(",")[0]


@pytest.mark.parametrize(
    "source",
    [
        "os.environ.get(\n'NEW')",
        "os.environ['NEW']",
        "os.getenv('NEW')",
        "os.environ.pop('NEW', None)",
        "os.environ.get(f'GOLDSMITH_{name}')",
        "'NEW' in os.environ",
        "from os import environ as renamed",
    ],
)
def test_no_way_of_reading_a_setting_is_missed(source):
    assert list(variables_read(source))


def test_the_documented_settings_are_the_ones_that_are_read():
    packages = ["goldsmith", "authoring", "verification", "worlds", "core"]
    sources = [path.read_text() for package in packages for path in (ROOT / package).rglob("*.py")]
    read = {name for source in sources if re.search("environ|getenv", source) for name in variables_read(source)}
    settings = {setting for name in read for setting in NOT_PLAIN_SETTINGS.get(name, [name])}
    assert settings == {name for name in first_column("settings.md") if name.isupper()}


def test_every_providers_variable_is_documented():
    variables = {provider.key_variable for provider in PROVIDERS.values()} - {""}
    assert variables <= set(re.findall(r"`(\w+)`", (ROOT / "docs" / "providers.md").read_text()))


def test_every_command_is_documented():
    assert set(COMMANDS) <= first_column("commands.md")


def test_every_dependency_is_pinned_to_a_version_that_it_allows():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted = {
        "requirements.txt": project["dependencies"],
        "requirements-dev.txt": project["dependencies"] + project["optional-dependencies"]["dev"],
    }
    for file, dependencies in wanted.items():
        pins = dict(re.findall(r"^([\w-]+)==(\S+)", (ROOT / file).read_text(), re.MULTILINE))
        for dependency in map(Requirement, dependencies):
            assert pins[canonicalize_name(dependency.name)] in dependency.specifier
