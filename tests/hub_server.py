"""A stand-in for Hugging Face on loopback, with as much of its API as the real client uses to push and to download.

Its routes and answers follow huggingface_hub 2.8.0, and its limits the Hub's page "Storage limits".
"""

import base64
import hashlib
import json
import re
import threading
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatch
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

WRITER, READER = "hf_writes_0123456789", "hf_only_reads_0123456789"
REPO = r"(?P<name>[^/]+/[^/]+)"
API = rf"/api/datasets/{REPO}"
ADVISED_FILES, FOLDER_LIMIT, PREUPLOAD_LIMIT, TREE_PAGE = 100, 10_000, 256, 1_000
TIME = "2026-01-01T00:00:00.000Z"


class Refusal(Exception):
    def __init__(self, status, message, url=None, **headers):
        self.status, self.message, self.url = status, message, url
        self.headers = {name.replace("_", "-"): value for name, value in headers.items()}


@dataclass
class PullRequest:
    title: str
    base: str
    author: str = "acme"
    status: str = "draft"  # as is one that a program opens


@dataclass
class Repo:
    private: bool
    commits: dict = field(default_factory=dict)  # each one's files, oldest first
    tags: dict = field(default_factory=dict)
    branches: dict = field(default_factory=dict)  # also refs/pr/N
    pull_requests: dict = field(default_factory=dict)  # by number
    takes_pull_requests: bool = True
    on_main: list = field(default_factory=list)  # every commit at which main has stood
    sizes: list = field(default_factory=list)  # how many files each commit of the client's changed

    def commit(self, files, branch="main"):
        sha = hashlib.sha1(repr((len(self.commits), files)).encode()).hexdigest()
        self.commits[sha], self.branches[branch] = files, sha
        if branch == "main":
            self.on_main.append(sha)
        return sha

    def sha(self, revision="main"):
        sha = (self.branches | self.tags).get(revision, revision)
        if sha not in self.commits:
            raise Refusal(404, "No such revision", X_Error_Code="RevisionNotFound")
        return sha

    def files(self, revision="main"):
        return self.commits[self.sha(revision)]

    def proposed(self, number):
        """What a pull request changes. None removes a file."""
        base, files = self.files(self.pull_requests[number].base), self.files(f"refs/pr/{number}")
        return {path: files.get(path) for path in {*base, *files} if base.get(path) != files.get(path)}

    def conflicts(self, number):
        base, main = self.files(self.pull_requests[number].base), self.files()
        return [path for path, new in self.proposed(number).items() if main.get(path) not in (base.get(path), new)]

    def head(self, branch):
        if branch not in self.branches:
            raise Refusal(404, "No such branch", X_Error_Code="RevisionNotFound")
        return self.branches[branch]


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos, self.large, self.requests = {}, {}, []
        self.faults = {}  # by the name of a route: a Refusal, given once
        self.before, self.after = {}, {}  # by the name of a route: a function, which may wait or raise a Refusal
        self.turn = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def add(self, name, files=None, private=False):
        self.repos[name] = Repo(private)
        self.repos[name].commit({".gitattributes": b"*.parquet filter=lfs\n", **(files or {})})

    @property
    def variables(self):
        """The stand-in speaks Git LFS, and not Xet."""
        return {"HF_ENDPOINT": self.url, "HF_HUB_DISABLE_XET": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}


def is_large(path):
    return path.endswith((".parquet", ".zip", ".gz"))


def git_hash(content):
    return hashlib.sha1(f"blob {len(content)}\0".encode() + content).hexdigest()


def folders_of(files):
    """Count the entries of each folder."""
    entries = {"/".join(path.split("/")[: depth + 1]) for path in files for depth in range(path.count("/") + 1)}
    return Counter(entry.rpartition("/")[0] for entry in entries)


class Handler(BaseHTTPRequestHandler):
    ROUTES = {
        "GET /api/whoami-v2": "whoami",
        "POST /api/repos/create": "create",
        "POST /api/validate-yaml": "validate",
        rf"GET {API}(/revision/(?P<revision>[^/]+))?": "info",
        rf"PUT {API}/settings": "settings",
        rf"GET {API}/refs": "refs",
        rf"GET {API}/tree/(?P<revision>[^/]+)": "tree",
        rf"POST {API}/preupload/(?P<branch>[^/]+)": "preupload",
        rf"POST /datasets/{REPO}\.git/info/lfs/objects/batch": "batch",
        r"PUT /large/(?P<oid>\w+)": "upload",
        rf"POST {API}/commit/(?P<branch>[^/]+)": "commit",
        rf"POST {API}/tag/(?P<revision>[^/]+)": "tag",
        rf"POST {API}/branch/(?P<branch>[^/]+)": "branch",
        rf"DELETE {API}/branch/(?P<branch>[^/]+)": "delete_branch",
        rf"GET {API}/discussions": "discussions",
        rf"POST {API}/discussions": "open_discussion",
        rf"GET {API}/discussions/(?P<number>\d+)": "discussion",
        rf"POST {API}/discussions/(?P<number>\d+)/status": "set_status",
        rf"POST {API}/discussions/(?P<number>\d+)/merge": "merge",
        rf"(GET|HEAD) /datasets/{REPO}/resolve/(?P<revision>[^/]+)/(?P<path>.+)": "resolve",
    }

    def handle(self):
        with suppress(ConnectionError):  # The client was stopped.
            super().handle()

    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        self.query = {name: values[0] for name, values in parse_qs(urlsplit(self.path).query).items()}
        self.extra, status = {}, 200
        try:
            answer = self.route(f"{self.command} {urlsplit(self.path).path}")
        except Refusal as refusal:
            status, answer = refusal.status, {"error": refusal.message, "url": refusal.url}
            self.extra = {"X-Error-Message": refusal.message, **refusal.headers}
        content = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(content), **self.extra}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else content)

    do_POST = do_PUT = do_DELETE = do_HEAD = do_GET

    def log_message(self, *_):
        pass

    def route(self, request):
        if self.token not in ("", WRITER, READER):
            raise Refusal(401, "Invalid credentials in Authorization header")
        for pattern, name in self.ROUTES.items():
            if found := re.fullmatch(pattern, request):
                self.server.requests.append((name, self.token))
                if name in self.server.faults:
                    raise self.server.faults.pop(name)
                if self.command not in ("GET", "HEAD") and name not in ("validate", "upload") and self.token != WRITER:
                    raise Refusal(403, "You don't have the rights to do this")
                self.server.before.get(name, lambda: None)()
                with self.server.turn:
                    answer = getattr(self, name)(**{key: unquote(one) for key, one in found.groupdict().items() if one})
                self.server.after.get(name, lambda: None)()
                return answer
        raise Refusal(404, f"The stand-in has no {request}")

    def repo(self, name):
        repo = self.server.repos.get(name)
        if repo is None or (repo.private and not self.token):
            raise Refusal(404 if self.token else 401, "Repository not found", X_Error_Code="RepoNotFound")
        return repo

    def whoami(self):
        return {"name": "acme", "type": "user"}

    def validate(self):
        return {}

    def create(self):
        asked = json.loads(self.body)
        name = f"{asked['organization']}/{asked['name']}"
        if name in self.server.repos:
            raise Refusal(409, "You already created this dataset repo", url=f"{self.server.url}/datasets/{name}")
        self.server.add(name, private=asked["visibility"] == "private")
        return {"url": f"{self.server.url}/datasets/{name}"}

    def info(self, name, revision="main"):
        return {"id": name, "private": self.repo(name).private, "sha": self.repo(name).sha(revision)}

    def settings(self, name):
        self.repo(name).private = json.loads(self.body)["visibility"] == "private"
        return {}

    def refs(self, name):
        def listed(kind, refs):
            named = [(ref, sha) for ref, sha in refs.items() if not ref.startswith("refs/")]
            return [{"name": ref, "ref": f"refs/{kind}/{ref}", "targetCommit": sha} for ref, sha in named]

        repo = self.repo(name)
        return {"branches": listed("heads", repo.branches), "converts": [], "tags": listed("tags", repo.tags)}

    def tree(self, name, revision):
        def entry(path, content):
            if not is_large(path):
                return {"oid": git_hash(content)}
            large = {"oid": hashlib.sha256(content).hexdigest(), "size": len(content), "pointerSize": 130}
            return {"oid": git_hash(large["oid"].encode()), "lfs": large}

        files, start = self.repo(name).files(revision), int(self.query.get("cursor", 0))
        entries = [{"type": "directory", "path": path, "oid": "0" * 40} for path in folders_of(files) if path]
        entries += [{"type": "file", "path": path, "size": len(one), **entry(path, one)} for path, one in files.items()]
        if self.query.get("recursive", "").lower() != "true":
            return [one for one in entries if "/" not in one["path"]]
        if entries[start + TREE_PAGE :]:
            address = f"{self.server.url}{urlsplit(self.path).path}?recursive=true&cursor={start + TREE_PAGE}"
            self.extra = {"Link": f'<{address}>; rel="next"'}
        return entries[start : start + TREE_PAGE]

    def preupload(self, name, branch):
        paths = [file["path"] for file in json.loads(self.body)["files"]]
        if len(paths) > PREUPLOAD_LIMIT:
            raise Refusal(400, "Too many files")
        repo = self.repo(name)
        ignored = repo.files(repo.head(branch)).get(".gitignore", b"").decode().split()
        return {
            "files": [
                {
                    "path": path,
                    "uploadMode": "lfs" if is_large(path) else "regular",
                    "shouldIgnore": any(fnmatch(path, pattern) for pattern in ignored),
                }
                for path in paths
            ]
        }

    def batch(self, name):
        """A file that the Hub has already is given no place to go."""
        objects = json.loads(self.body)["objects"]
        for one in objects:
            if one["oid"] not in self.server.large:
                one["actions"] = {"upload": {"href": f"{self.server.url}/large/{one['oid']}"}}
        return {"objects": objects}

    def upload(self, oid):
        self.server.large[oid] = self.body
        return {}

    def commit(self, name, branch):
        repo = self.repo(name)
        files = dict(repo.files(head := repo.head(branch)))
        header, *lines = map(json.loads, self.body.splitlines())
        if header["value"].get("parentCommit", head) != head:
            raise Refusal(412, "A commit has happened since")
        for line in lines:
            kind, value = line["key"], line["value"]
            if kind == "file":
                files[value["path"]] = base64.b64decode(value["content"])
            elif kind == "lfsFile":
                files[value["path"]] = self.server.large[value["oid"]]
            elif files.pop(value["path"], None) is None:
                raise Refusal(404, "A file with this name doesn't exist", X_Error_Code="EntryNotFound")
        if max(folders_of(files).values()) > FOLDER_LIMIT:
            raise Refusal(400, "Too many files in a folder")
        sha = repo.commit(files, branch)
        repo.sizes.append(len(lines))
        if len(lines) >= ADVISED_FILES:  # The Hub may then run out of time, and still make the commit.
            raise Refusal(504, "Gateway Time-out")
        return {"commitOid": sha, "commitUrl": f"{self.server.url}/datasets/{name}/commit/{sha}"}

    def branch(self, name, branch):
        repo = self.repo(name)
        if branch in repo.branches:
            raise Refusal(409, "Reference already exists")
        repo.branches[branch] = repo.sha(json.loads(self.body).get("startingPoint", "main"))
        return {}

    def delete_branch(self, name, branch):
        self.repo(name).head(branch)
        del self.repo(name).branches[branch]
        return {}

    def pull_requests(self, name):
        if not self.repo(name).takes_pull_requests:
            raise Refusal(403, "Discussions are disabled for this repo")
        return self.repo(name).pull_requests

    def discussions(self, name):
        found = [self.discussion(name, number) for number in self.pull_requests(name)]
        return {"discussions": found, "count": len(found), "start": 0}

    def open_discussion(self, name):
        repo, number = self.repo(name), len(self.pull_requests(name)) + 1
        repo.pull_requests[number] = PullRequest(json.loads(self.body)["title"], repo.sha())
        repo.branches[f"refs/pr/{number}"] = repo.sha()
        return {"num": number}

    def discussion(self, name, number):
        found = self.pull_requests(name)[int(number)]
        return {
            "num": int(number),
            "title": found.title,
            "status": found.status,
            "author": {"name": found.author},
            "createdAt": TIME,
            "repo": {"name": name, "type": "dataset"},
            "isPullRequest": True,
            "changes": {"base": "refs/heads/main"},
            "filesWithConflicts": self.repo(name).conflicts(int(number)),
            "events": [],
        }

    def set_status(self, name, number):
        status = self.pull_requests(name)[int(number)].status = json.loads(self.body)["status"]
        return {"newStatus": {"id": "1", "type": "status-change", "createdAt": TIME, "data": {"status": status}}}

    def merge(self, name, number):
        repo, request = self.repo(name), self.pull_requests(name)[int(number)]
        if request.status != "open":
            raise Refusal(400, f"A pull request that is {request.status} cannot be merged")
        if repo.conflicts(int(number)):
            raise Refusal(409, "There are merge conflicts")
        files = repo.files() | repo.proposed(int(number))
        repo.commit({path: content for path, content in files.items() if content is not None})
        request.status = "merged"
        return {}

    def tag(self, name, revision):
        repo, tag = self.repo(name), json.loads(self.body)["tag"]
        if tag in repo.tags:
            raise Refusal(409, "Tag reference exists already")
        repo.tags[tag] = repo.sha(revision)
        return {}

    def resolve(self, name, revision, path):
        content = self.repo(name).files(revision).get(path)
        if content is None:
            raise Refusal(404, "Entry not found", X_Error_Code="EntryNotFound")
        self.extra = {"X-Repo-Commit": self.repo(name).sha(revision), "ETag": hashlib.sha256(content).hexdigest()}
        return content
