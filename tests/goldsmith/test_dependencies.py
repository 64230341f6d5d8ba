"""Every library that the code imports is declared."""

import ast
import sys
import tomllib
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement

from publishing.formats.harbor.runtime import LIBRARIES

ROOT = Path(__file__).resolve().parents[2]
RUNTIME = ROOT / "runtime/goldsmith_runtime"
SITE, ALONE = (tomllib.loads((folder / "pyproject.toml").read_text()) for folder in (ROOT, ROOT / "runtime"))
PACKAGES = [ROOT / name for name in SITE["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]]
NEEDED, FOR_MODELS = ALONE["project"]["dependencies"], ALONE["project"]["optional-dependencies"]["models"]


def library_of(module):
    """Several distributions share the name `google`, so there the second part counts too."""
    parts = module.split(".")
    return ".".join(parts[: 2 if parts[0] == "google" else 1])


@cache
def imports_of(file):
    nodes = list(ast.walk(ast.parse(file.read_bytes())))
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    return set(map(library_of, names)) - sys.stdlib_module_names


@cache
def modules_of(dependency):
    return {library_of(".".join(file.parts)) for file in distribution(Requirement(dependency).name).files}


def undeclared(files, dependencies, own):
    known = own.union(*map(modules_of, dependencies))
    return {str(file.relative_to(ROOT)): imports_of(file) - known for file in files if imports_of(file) - known}


def test_the_site_declares_what_it_imports():
    files = [file for package in PACKAGES for file in package.rglob("*.py")]
    assert undeclared(files, SITE["project"]["dependencies"], {package.name for package in PACKAGES}) == {}


def test_the_runtime_declares_what_it_imports_and_only_its_providers_need_the_extra():
    providers = set(RUNTIME.glob("providers/*.py"))
    assert undeclared(providers, NEEDED + FOR_MODELS, {RUNTIME.name}) == {}
    assert undeclared(set(RUNTIME.rglob("*.py")) - providers, NEEDED, {RUNTIME.name}) == {}


def test_the_site_has_the_runtimes_version_and_all_of_its_dependencies():
    assert ALONE["project"]["version"] == SITE["project"]["version"]
    assert {*NEEDED, *FOR_MODELS} <= set(SITE["project"]["dependencies"])


def test_a_harbor_task_installs_the_runtimes_dependencies():
    assert {*LIBRARIES, "pydantic-core"} == {Requirement(dependency).name for dependency in NEEDED}  # pydantic pins it.
