import io
import json
import os
import re
import shutil
import subprocess
import threading
import tomllib
from contextlib import ExitStack
from urllib.parse import urlsplit
from zipfile import ZipFile

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.model_server import says
from tests.operations.compose import DOCKER, Container, new_env_file, required_variables, services_with
from tests.operations.proxy import SITE_URL, Proxied, ask
from tests.programme.programme import CALLS, REQUEST
from tests.site import PASSWORD, throwaway_database, wait_for

PATIENCE = 300
MODEL_KEY = "sk-for-the-scripted-model"


def test_every_service_has_a_health_check_and_nothing_is_open_or_shared_by_default():
    services = services_with(new_env_file())
    assert set(services) == {"web", "validation", "trials", "gym", "postgres", "redis"}
    assert all(service["healthcheck"]["test"][0] == "CMD" for service in services.values())
    published = {name: service["ports"] for name, service in services.items() if "ports" in service}
    assert published == {"web": ["127.0.0.1:8000:8000"], "gym": ["127.0.0.1:8010:8010"]}
    assert [name for name, service in services.items() if "volumes" in service] == ["postgres"]


def test_no_secret_has_a_default_and_the_example_names_every_variable():
    compose, example = (DOCKER / "compose.yaml").read_text(), (DOCKER / "example.env").read_text()
    assert set(re.findall(r"\$\{(\w+):\?", compose)) == set(required_variables())
    assert not re.search(r"(KEY|TOKEN|PASSWORD)(:-|: [^$])", compose)
    assert not re.search(r"(KEY|TOKEN|PASSWORD)=.", example)
    assert set(re.findall(r"\$\{(\w+)", compose)) <= set(re.findall(r"^#?(\w+)=", example, re.MULTILINE))


def test_the_image_is_not_run_as_root_and_is_given_just_what_the_wheel_needs():
    assert re.findall(r"^USER (.*)", (DOCKER / "Dockerfile").read_text(), re.MULTILINE) == ["10001:10001"]
    wheel = tomllib.loads((DOCKER.parent / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    needed = {*wheel["packages"], *wheel["force-include"], "LICENSE", "pyproject.toml", "requirements.txt"}
    rules = (DOCKER.parent / ".dockerignore").read_text().splitlines()
    assert "*" in rules and {rule[1:] for rule in rules if rule.startswith("!")} == needed


def test_compose_accepts_the_file_but_only_with_its_secrets(tmp_path):
    candidates = [command for command in (["docker", "compose"], ["docker-compose"]) if shutil.which(command[0])]
    found = [
        one for one in candidates if b"Docker Compose" in subprocess.run([*one, "version"], capture_output=True).stdout
    ]
    if not found:
        pytest.skip("Docker Compose 2 is not on the PATH.")
    folder = shutil.copytree(DOCKER, tmp_path / "docker", ignore=shutil.ignore_patterns(".env"))

    def config(env_text):
        (folder / ".env").write_text(env_text)
        return subprocess.run([*found[0], "config", "--format", "json"], cwd=folder, capture_output=True, text=True)

    refused = config((folder / "example.env").read_text())
    assert refused.returncode and "Set it in .env" in refused.stderr
    env_file = new_env_file()
    accepted = config("".join(f"{name}={value}\n" for name, value in env_file.items()))
    assert (accepted.returncode, accepted.stderr) == (0, "")
    for name, service in services_with(env_file).items():
        as_compose_reads_it = json.loads(accepted.stdout)["services"][name]
        assert as_compose_reads_it.get("command") == service.get("command")
        assert as_compose_reads_it["healthcheck"]["test"] == service["healthcheck"]["test"]


@pytest.mark.postgresql
@pytest.mark.parametrize(
    ("name", "variable", "port"), [("postgres", "DATABASE_URL", 5432), ("redis", "REDIS_URL", 6379)]
)
def test_the_health_checks_of_the_servers(name, variable, port):
    command = services_with(new_env_file())[name]["healthcheck"]["test"][1:]
    address = urlsplit(os.environ[variable])
    if not shutil.which(command[0]) or address.hostname not in ("127.0.0.1", "localhost"):
        pytest.skip(f"It needs {command[0]}, and the server on this machine.")
    here = [str(address.port or port) if word == str(port) else word for word in command]
    password = {"REDISCLI_AUTH": address.password} if address.password else {}
    assert subprocess.run(here, env=os.environ | password, capture_output=True).returncode == 0


@pytest.fixture
def containers(tmp_path_factory):
    env_file = new_env_file() | {"GOLDSMITH_URL": SITE_URL, "GOLDSMITH_METRICS_TOKEN": "metrics-" + "m" * 20}
    services = services_with(env_file)
    services["second web"] = services_with(env_file | {"WEB_PROCESSES": "1"})["web"]
    with throwaway_database() as database, ExitStack() as running:
        servers, started = database | {"REDIS_URL": os.environ["REDIS_URL"]}, {}
        for name in ("web", "second web", "validation", "trials", "gym"):
            started[name] = Container(services[name], tmp_path_factory.mktemp("container"), env_file, servers)
            # So that two trials are enough to take every thread.
            started[name].start(*(["--threads", "2"] if name == "trials" else []))
            running.callback(started[name].stop)
        wait_for(lambda: all(one.log_file.read_text() for name, one in started.items() if "web" in name), PATIENCE)
        for container in started.values():
            wait_for(container.is_healthy, PATIENCE)
        yield started


def write_task(author):
    task = author.api("POST", "projects/samples/tasks", title="Handover", world="itsm", seed="harbourline")
    spec = {"worlds": [{"world": "itsm", "seed": "harbourline", "user": "USER_002"}], "request": REQUEST, "gold": CALLS}
    task = author.api("PATCH", f"tasks/{task['id']}", version=task["version"], spec=spec)
    rows = {"pasted": "Number,Impact\nINC-000001,high", "version": task["version"]}
    assert "Update 1 row" in author.post(f"/tasks/{task['id']}/data/upload/preview/?table=incident", **rows).text
    assert author.post(f"/tasks/{task['id']}/data/upload/?table=incident", **rows).status == 303
    return author.api("GET", f"tasks/{task['id']}")


def try_own_agent(author, task):
    address = author.api("POST", f"tasks/{task['id']}/attempt")["url"]
    for number, call in enumerate(CALLS):
        message = {"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": call}
        assert author.send("POST", address, json.dumps(message)).status == 200
    assert author.api("POST", f"tasks/{task['id']}/attempt/finish", reply="Done.")["grade"]["passed"]
    return address


def metric(container, name, **labels):
    bearer = {"Authorization": f"Bearer {container.environment['GOLDSMITH_METRICS_TOKEN']}"}
    families = text_string_to_metric_families(ask(container.port, "/metrics", headers=bearer).text)
    samples = [sample for family in families for sample in family.samples if sample.name == name]
    return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())


@pytest.mark.postgresql
def test_a_task_is_written_tried_and_released_on_processes_that_share_no_disk(containers, model_server):
    webs = [containers["web"], containers["second web"]]
    admin, reviewer = Proxied([web.port for web in webs]), Proxied([web.port for web in webs])
    setup_link = containers["validation"].run("goldsmith", "setup-link").stdout.strip()
    admin.fill_in(setup_link, name="Amir Admin", email="amir@example.com", password=PASSWORD)
    invitation = admin.api("POST", "projects/samples/invitations", role="reviewer")["link"]
    reviewer.fill_in(invitation, name="Ravi Reviewer", email="ravi@example.com", password=PASSWORD)
    task = write_task(admin)
    mcp_address = try_own_agent(admin, task)

    # Trials take every thread of their worker, with more waiting, for as long as validation and the release take.
    may_answer = threading.Event()
    server = model_server(lambda request: may_answer.wait(PATIENCE) and says("I cannot."))
    model = admin.api("POST", "models", provider="compatible", model_id="slow", base_url=server.url, key=MODEL_KEY)
    try:
        admin.api("POST", "projects/samples/batches", task=task["id"], models=[model["id"]], k=4)
        wait_for(lambda: len(server.requests) == 2, PATIENCE)
        admin.api("POST", f"tasks/{task['id']}/submissions", version=task["version"])
        wait_for(lambda: admin.api("GET", f"tasks/{task['id']}")["state"] == "in_review", PATIENCE)
        reviewer.api("POST", f"tasks/{task['id']}/reviews", version=task["version"], decision="approved")
        release = admin.api("POST", "projects/samples/releases", version="1.0", licence="cc-by-4.0")["id"]
        wait_for(lambda: admin.api("GET", f"projects/samples/releases/{release}")["state"] != "building", PATIENCE)
        assert metric(webs[0], "goldsmith_jobs", queue="trials", state="queued") == 2
    finally:
        may_answer.set()
    downloads = {admin.send("GET", f"/api/v1/projects/samples/releases/{release}/download/").content for _ in webs}
    assert len(downloads) == 1 and "README.md" in ZipFile(io.BytesIO(downloads.pop())).namelist()
    assert server.requests[0].headers["Authorization"] == f"Bearer {MODEL_KEY}"
    wait_for(lambda: metric(webs[1], "goldsmith_trials", state="fail") == 4, PATIENCE)

    # Either web service reports what all three processes answered.
    for _ in range(10):
        admin.send("GET", "/jobs")
    wait_for(lambda: [metric(web, "goldsmith_requests_total", route="/jobs") for web in webs] == [10, 10], PATIENCE)

    gym = containers["gym"]
    assert ask(gym.port, "/itsm/api/schema").status == 401
    assert "GOLDSMITH_SECRET_KEY" not in gym.environment

    assert "not the site's" in containers["trials"].check_health(GOLDSMITH_SECRET_KEY="another").stderr
    assert containers["trials"].stop() == 0
    assert "No worker on this machine" in containers["trials"].check_health().stderr
    assert webs[0].is_healthy() and ask(webs[0].port, "/healthz").status == 503

    logs = "".join(container.log_file.read_text() for container in containers.values())
    tokens = [re.split("[=/]", link)[-1] for link in (setup_link, invitation, mcp_address)]
    variables = [webs[0].environment[name] for name in (*required_variables(), "GOLDSMITH_METRICS_TOKEN")]
    assert not [secret for secret in (*tokens, *variables, PASSWORD, MODEL_KEY) if secret in logs]
    assert not [line for line in logs.splitlines() if line and not line.startswith("{")]
    lines = [json.loads(line) for line in logs.splitlines() if line]
    assert not [line for line in lines if line["level"] == "error"]
    done = [line["kind"] for line in lines if line.get("outcome") == "done"]
    assert done.count("run_trial") == 4 and {"validate_submission", "build_release"} <= set(done)
