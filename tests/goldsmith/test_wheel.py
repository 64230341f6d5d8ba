import json
from pathlib import Path
from zipfile import ZipFile

from hatchling.build import build_wheel

ROOT = Path(__file__).resolve().parents[2]


def test_a_wheel_serves_the_site_outside_the_checkout(empty_site, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    with ZipFile(tmp_path / build_wheel(str(tmp_path))) as wheel:
        wheel.extractall(tmp_path / "installed")
    monkeypatch.chdir(tmp_path)
    empty_site.environment["PYTHONPATH"] = str(tmp_path / "installed")

    empty_site.serve()
    empty_site.wait_until_healthy()
    assert empty_site.status_of(empty_site.setup_link.removeprefix(empty_site.url)) == 200
    assert empty_site.status_of("/static/vendor/tabler.css") == 200
    worlds = [json.loads(line) for line in empty_site.run("worlds", "--json").stdout.splitlines()]
    assert next(world for world in worlds if world["name"] == "itsm")["tools"]
