import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from core.operations import site_key
from goldsmith_runtime.errors import UserError
from tests.goldsmith.test_serve import has_ended, on_linux
from tests.operations.proxy import HOST, SITE_URL, ask, free_port
from tests.site import wait_for

MANAGE = Path(__file__).resolve().parents[2] / "manage.py"


def test_djangos_deployment_checks_find_nothing_behind_an_https_proxy(new_site):
    command = [sys.executable, MANAGE, "check", "--deploy", "--fail-level", "WARNING"]
    environment = new_site.environment | {"GOLDSMITH_URL": SITE_URL}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "System check identified no issues (0 silenced).\n"), done.stderr


def test_only_what_the_proxy_calls_http_is_redirected_and_never_a_health_check(new_site):
    port = free_port()
    new_site.environment["GOLDSMITH_URL"] = SITE_URL
    new_site.spawn("serve", "--no-worker", "--host", "0.0.0.0", "--port", str(port))
    setup_link = new_site.setup_link.removeprefix(SITE_URL)

    for said in ({}, {"X-Forwarded-Proto": "https"}):
        answer = ask(port, setup_link, headers={"Host": HOST} | said)
        assert answer.status == 200 and "Secure" in answer.headers["Set-Cookie"]
        assert answer.headers["Strict-Transport-Security"].startswith("max-age=31536000")
    insecure = {"Host": HOST, "X-Forwarded-Proto": "http"}
    assert ask(port, "/projects?a=1", headers=insecure).headers["Location"] == f"{SITE_URL}/projects?a=1"
    for headers in ({}, insecure, {"Host": "10.1.2.3:8000"}):
        assert ask(port, "/healthz/web", headers=headers).status == 200
        assert ask(port, "/healthz", headers=headers).text == "No worker for: validation, trials."


def test_a_process_with_another_secret_key_says_so(db, client, settings, caplog):
    site_key.establish(replace=False)
    site_key.warn_if_different()
    assert (client.get("/healthz/web").status_code, caplog.text) == (200, "")

    settings.SECRET_KEY = "another"
    with pytest.raises(UserError, match=r"same GOLDSMITH_SECRET_KEY.*--new-secret-key"):
        site_key.establish(replace=False)
    site_key.warn_if_different()
    assert site_key.DIFFERENT in caplog.text
    assert client.get("/healthz/web").text == site_key.DIFFERENT

    site_key.establish(replace=True)
    assert client.get("/healthz/web").status_code == 200


@on_linux
@pytest.mark.parametrize(
    ("victim", "how", "status"),
    [
        ("parent", "SIGINT", 0),
        pytest.param("parent", "SIGKILL", -9, marks=pytest.mark.crash),
        pytest.param("child", "SIGKILL", 2, marks=pytest.mark.crash),
    ],
)
def test_web_processes_end_together(new_site, victim, how, status):
    new_site.serve("--no-worker", "--processes", "3")
    parent = new_site.server.pid
    children = [int(pid) for pid in Path(f"/proc/{parent}/task/{parent}/children").read_text().split()]
    assert len(children) == 2 and new_site.status_of("/healthz/web") == 200
    os.kill(parent if victim == "parent" else children[0], getattr(signal, how))
    assert new_site.server.wait(timeout=60) == status
    wait_for(lambda: all(map(has_ended, children)))
    assert "Traceback" not in new_site.log()


@pytest.mark.parametrize(
    "name", ["GOLDSMITH_LOG_FORMAT", "GOLDSMITH_LOG_LEVEL", "GOLDSMITH_METRICS_TOKEN", "GOLDSMITH_HSTS_SECONDS"]
)
def test_a_setting_that_makes_no_sense_is_named(new_site, name):
    done = new_site.run("health", GOLDSMITH_URL=SITE_URL, **{name: "wrong"})
    assert done.returncode == 2 and f"{name} must" in done.stderr
