import json
import sqlite3
import subprocess
import tarfile
from contextlib import closing

import pytest

from goldsmith.backup.saving import check_replaceable
from goldsmith.locks import Lock, open_locks
from goldsmith.serving import restarting
from goldsmith_runtime.errors import UserError
from tests.access.openid_provider import CLIENT_ID
from tests.access.test_real_site import Browser
from tests.backup.backups import FIRST, restore, saved, tables_in
from tests.site import COMMAND, PASSWORD, wait_for


def only_line(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.sampled
@pytest.mark.parametrize("has_worker", [False, True])
def test_a_running_site_is_backed_up_replaced_and_brought_back(new_site, tmp_path, has_worker):
    site, file = new_site, tmp_path / "site.backup"
    site.environment |= {"GOLDSMITH_OIDC_ISSUER": "http://127.0.0.1:1", "GOLDSMITH_OIDC_CLIENT_ID": CLIENT_ID}
    site.serve(*([] if has_worker else ["--no-worker"]))
    browser = Browser(site)
    browser.headers["Connection"] = "close"
    browser.submit(site.setup_link, name="Nia New", email="nia@example.com", password=PASSWORD)
    cookies = browser.cookies.copy()
    assert only_line(site.run("backup", file, "--json", GOLDSMITH_OIDC_ISSUER=""))["people"] == 1
    assert file.stat().st_mode & 0o777 == 0o600
    assert "socialaccount_socialaccount" in tables_in(file.read_bytes())

    refused = site.run("restore", FIRST)
    assert refused.returncode == 2 and "already has accounts" in refused.stderr and "--replace" in refused.stderr
    assert browser.email == "nia@example.com" and "restore" not in site.log()

    assert only_line(site.run("restore", FIRST, "--replace", "--json"))["tasks"] == 17
    assert browser.email is None
    browser.submit("/sign-in", login="amir@example.com", password=PASSWORD)
    if has_worker:
        wait_for(lambda: browser.get("/api/v1/projects/helpdesk/tasks/?state=validating").json()["results"] == [])

    assert site.run("restore", file, "--replace").stdout.startswith("Restored 1 project, 1 person, ")
    browser.cookies = cookies  # Signed with the secret key that the backup has brought back.
    assert browser.email == "nia@example.com"
    wait_for(lambda: site.status_of("/healthz" if has_worker else "/healthz/web") == 200)
    assert site.server.poll() is None and "Traceback" not in site.log()


def test_a_new_home_is_backed_up_and_restored_through_pipes(empty_site):
    made = subprocess.run([*COMMAND, "backup", "-"], env=empty_site.environment, capture_output=True, check=True)
    assert b"has no people or tasks" in made.stderr
    command = [*COMMAND, "restore", "-"]
    done = subprocess.run(command, env=empty_site.environment, input=made.stdout, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"") and done.stdout.startswith(b"Restored an empty site")


def test_checking_and_refusing_leave_the_home_as_it_was(empty_site, tmp_path):
    line = only_line(empty_site.run("restore", FIRST, "--check", "--json"))
    assert (line["restored"], line["people"], line["releases"], line["has_secret_key"]) == (False, 6, 1, True)
    key = (empty_site.home / "secret-key").read_text()
    (tmp_path / "half").write_bytes(FIRST.read_bytes()[:-9])
    done = empty_site.run("restore", tmp_path / "half", "--replace", "--json")
    assert (done.returncode, done.stdout) == (2, "")
    assert "cut short" in done.stderr and done.stderr.endswith("Nothing was changed.\n")
    assert {path.name: path.read_text() for path in empty_site.home.iterdir()} == {"secret-key": key}


def test_a_backup_that_cannot_be_finished_leaves_the_earlier_one(new_site, tmp_path):
    file = tmp_path / "site.backup"
    file.write_bytes(FIRST.read_bytes())
    assert new_site.run("worlds").returncode == 0
    # The limit is set once the database is open, since it holds for every file.
    script = (
        "import resource, sys; from goldsmith.cli import main; import gzip; "
        "begin = gzip.GzipFile.write; "
        "gzip.GzipFile.write = lambda *given: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)) or begin(*given); "
        "sys.exit(main())"
    )
    command = [COMMAND[0], "-c", script, "backup", file]
    done = subprocess.run(command, env=new_site.environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (2, f"goldsmith backup: {file}: File too large.\n")
    assert list(tmp_path.iterdir()) == [file] and file.read_bytes() == FIRST.read_bytes()


def test_a_backup_warns_of_what_a_restore_would_lack(empty_site, tmp_path):
    with tarfile.open(FIRST.with_name("home.tar.xz")) as archive:
        archive.extractall(empty_site.home, filter="data")
    empty_site.environment |= {"DATABASE_URL": "", "HF_ENDPOINT": "", "GOLDSMITH_SECRET_KEY": "not the one in the home"}
    assert empty_site.run("worlds").returncode == 0
    with closing(sqlite3.connect(empty_site.home / "goldsmith.sqlite3", isolation_level=None)) as database:
        database.execute("DELETE FROM authoring_target")
    done = empty_site.run("backup", tmp_path / "site.backup", "--json")
    apart, unreadable, dangling = only_line(done)["warnings"]
    assert "GOLDSMITH_SECRET_KEY is not in the backup" in apart and apart in done.stderr
    assert "the key of the model scripted, the Hugging Face token of Helpdesk" in unreadable
    assert "cannot be restored" in dangling and "authoring_assignment" in dangling


@pytest.mark.parametrize(
    ("name", "cause"), [("notes.txt", "is not a backup"), (".", "is not a file"), ("absent/x", "There is no folder")]
)
def test_a_backup_replaces_nothing_but_a_backup(tmp_path, name, cause):
    (tmp_path / "notes.txt").write_text("Months of work.")
    with pytest.raises(UserError, match=cause):
        check_replaceable(tmp_path / name)


def test_a_restore_does_not_begin_under_another_command(here, monkeypatch):
    monkeypatch.setattr(restarting, "WAIT_FOR_COMMANDS", 0.2)
    refusal = pytest.raises(UserError, match="Another goldsmith command")
    with restarting.as_command(), refusal, restarting.site_to_itself():
        pass
    monkeypatch.undo()
    with restarting.site_to_itself(), closing(open_locks()) as other:
        assert not other.try_take(Lock.COMMANDS, shared=True) and not other.try_take(Lock.SERVERS, shared=True)


@pytest.mark.postgresql  # A file lock is never lost.
def test_a_server_that_was_cut_off_takes_its_lock_again_and_notices_a_restore_that_it_missed(here):
    def look_after_a_break():
        watcher.locks.close()
        watcher.connected = False
        return watcher._is_restoring()

    watcher = restarting.Watcher(attached=True)
    assert not watcher._is_restoring() and not look_after_a_break()
    with closing(open_locks()) as other:
        assert not other.try_take(Lock.SERVERS)
    restore(saved())
    assert look_after_a_break()
    watcher.locks.close()
