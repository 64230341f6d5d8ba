import ast
import pkgutil
import re
import tomllib
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from goldsmith.cli import COMMANDS
from goldsmith_runtime.providers.endpoint import PROVIDERS
from publishing.hub import tokens

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
PACKAGES = PYPROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
SOURCE_FOLDERS = {Path(package).parts[0] for package in PACKAGES}
SOURCE_FOLDERS |= {".ci", "benchmarks", "docker", "docs", "frontend", "static", "templates", "tests"}

# These look like our paths, but are in an export or in another project.
NOT_OUR_PATHS = {"tests/test.sh", "evaluate.py", "data_model/tasks.py", "path/to/EnterpriseOps-Gym/evaluate.py"}
# A dotted name that starts with one of these is a key of JSON, YAML or SQL, or a local variable.
NOT_MODULES = {"apps", "attendees", "demands", "details", "page", "table", "tenancy"}
FILE_TYPES = {".backup", ".html", ".json", ".jsonl", ".md", ".parquet", ".py", ".sql", ".sqlite3", ".toml", ".txt"}
FILE_TYPES |= {".xz", ".yaml", ".zip"}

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
    return set(re.findall(r"^\| `([\w-]+)", (DOCS / page).read_text(), re.MULTILINE))


def parts_of(page):
    """Return the page's Markdown tokens, each followed by those inside it."""
    blocks = MarkdownIt().enable("table").parse(page.read_text())
    return [part for block in blocks for part in (block, *(block.children or []))]


def code_in(page, kinds=("code_inline", "code_block", "fence")):
    return [part.content for part in parts_of(page) if part.type in kinds]


def links_in(page):
    """Yield the file and the anchor of each link or image that stays in the repository."""
    for part in parts_of(page):
        address = part.attrGet("href") or part.attrGet("src")
        if address and "://" not in address:
            file, _, anchor = address.partition("#")
            yield (page.parent / file).resolve() if file else page, anchor


@cache
def anchors_in(page):
    """Return the anchors that GitHub gives the page's headings."""
    headings = [text.content for tag, text in pairwise(parts_of(page)) if tag.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(name):
    try:
        pkgutil.resolve_name(name)
    except (ImportError, AttributeError):
        return False
    return True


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
    sources = [path.read_text() for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
    read = {name for source in sources if re.search("environ|getenv", source) for name in variables_read(source)}
    settings = {setting for name in read for setting in NOT_PLAIN_SETTINGS.get(name, [name])}
    assert settings == {name for name in first_column("operators/settings.md") if name.isupper()}


def test_every_providers_variable_is_documented():
    variables = {provider.key_variable for provider in PROVIDERS.values()} - {""}
    assert variables <= set(re.findall(r"`(\w+)`", (DOCS / "operators/models.md").read_text()))


def test_every_command_is_documented():
    assert set(COMMANDS) <= first_column("operators/commands.md")


def test_every_link_and_anchor_resolves():
    links = [(page, file, anchor) for page in PAGES for file, anchor in links_in(page)]
    assert links
    assert [link for link in links if not link[1].exists()] == []
    assert [(page, file, anchor) for page, file, anchor in links if anchor and anchor not in anchors_in(file)] == []


def test_the_index_lists_every_page():
    index = DOCS / "README.md"
    assert set(DOCS.rglob("*.md")) - {file for file, _ in links_in(index)} == {index}


def test_every_source_path_in_the_docs_exists():
    # A path ends where a placeholder such as <world> begins.
    words = {word for page in PAGES for code in code_in(page) for word in re.findall(r"(?<![\w./>*-])[\w./*-]+", code)}
    paths = {word for word in words if word.endswith(".py") or ("/" in word and word.split("/")[0] in SOURCE_FOLDERS)}
    assert paths
    assert {path for path in paths - NOT_OUR_PATHS if not any(ROOT.glob(path))} == set()


def test_every_dotted_name_in_the_docs_exists():
    spans = {
        span for page in PAGES for span in code_in(page, ["code_inline"]) if re.fullmatch(r"[a-z]\w+(\.\w+)+", span)
    }
    names = {span for span in spans if Path(span).suffix not in FILE_TYPES and span.split(".")[0] not in NOT_MODULES}
    assert names
    assert {name for name in names if not resolves(name)} == set()


def test_every_module_that_the_docs_run_exists():
    modules = {name for page in PAGES for code in code_in(page) for name in re.findall(r"python -m ([\w.]+)", code)}
    assert modules
    assert {module for module in modules if not find_spec(module)} == set()


def test_every_page_that_the_source_mentions_exists():
    files = [file for folder in SOURCE_FOLDERS - {"frontend"} for file in (ROOT / folder).rglob("*") if file.is_file()]
    texts = [file.read_bytes() for file in files if file.suffix != ".pyc" and "vendor" not in file.parts]
    mentioned = {page.decode() for text in texts for page in re.findall(rb"(?<![\w/-])docs/[\w/-]+\.md", text)}
    assert mentioned
    assert {page for page in mentioned if not (ROOT / page).exists()} == set()


def test_every_dependency_is_pinned_to_a_version_that_it_allows():
    project = PYPROJECT["project"]
    wanted = {
        "requirements.txt": project["dependencies"],
        "requirements-dev.txt": project["dependencies"] + project["optional-dependencies"]["dev"],
    }
    for file, dependencies in wanted.items():
        pins = dict(re.findall(r"^([\w-]+)==(\S+)", (ROOT / file).read_text(), re.MULTILINE))
        for dependency in map(Requirement, dependencies):
            assert pins[canonicalize_name(dependency.name)] in dependency.specifier
