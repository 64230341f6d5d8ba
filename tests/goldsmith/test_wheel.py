import json
import subprocess
from pathlib import Path
from zipfile import ZipFile

from hatchling.build import build_wheel

from publishing.formats.writing.folders import write_folder
from tests.publishing.bare import bare_python
from tests.publishing.examples import bring, export, goldsmith_task, seed

ROOT = Path(__file__).resolve().parents[2]
GRADE = """
import importlib.util
from goldsmith_runtime import load

assert importlib.util.find_spec("django") is None
task = load("export", judge="rules")["new-phone"]
episode = task.start()
assert episode.call(task.spec.gold[0].name, task.spec.gold[0].arguments).ok
print(episode.finish("Done.").reward, task.start().finish("Done.").reward)
"""


def install(source, folder, monkeypatch):
    """Build a wheel and unpack it in `folder`/installed. Return the names of its files."""
    monkeypatch.chdir(source)
    with ZipFile(folder / build_wheel(str(folder))) as wheel:
        wheel.extractall(folder / "installed")
    monkeypatch.chdir(folder)
    return set(wheel.namelist())


def runtime_files():
    paths = (ROOT / "runtime/goldsmith_runtime").rglob("*")
    files = [path for path in paths if path.is_file() and "__pycache__" not in path.parts]
    return {path.relative_to(ROOT / "runtime").as_posix() for path in files}


def test_the_runtimes_wheel_grades_a_run_without_django(project, tmp_path, monkeypatch):
    bring(project, {"t.json": goldsmith_task(), "orchard.json": seed()})
    write_folder(export(project, "goldsmith").files, tmp_path / "export")
    assert runtime_files() <= install(ROOT / "runtime", tmp_path, monkeypatch)
    [licence] = tmp_path.glob("installed/*.dist-info/licenses/LICENSE")
    assert licence.read_bytes() == (ROOT / "LICENSE").read_bytes()

    environment = bare_python(tmp_path) | {"PYTHONPATH": str(tmp_path / "installed")}
    graded = subprocess.run(["python3", "-c", GRADE], env=environment, capture_output=True, text=True)
    assert (graded.stdout, graded.stderr) == ("1.0 0.0\n", "")


def test_a_wheel_serves_the_site_outside_the_checkout(empty_site, tmp_path, monkeypatch):
    assert runtime_files() <= install(ROOT, tmp_path, monkeypatch)
    empty_site.environment["PYTHONPATH"] = str(tmp_path / "installed")

    empty_site.serve()
    empty_site.wait_until_healthy()
    assert empty_site.status_of(empty_site.setup_link.removeprefix(empty_site.url)) == 200
    assert empty_site.status_of("/static/vendor/tabler.css") == 200
    worlds = [json.loads(line) for line in empty_site.run("worlds", "--json").stdout.splitlines()]
    assert next(world for world in worlds if world["name"] == "itsm")["tools"]
