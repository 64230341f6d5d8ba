"""A stand-in for Hugging Face on loopback, with as much of its API as the real client uses to push and to download."""

import base64
import hashlib
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

WRITER, READER = "hf_writes_0123456789", "hf_only_reads_0123456789"
REPO = r"(?P<name>[^/]+/[^/]+)"


class Refusal(Exception):
    def __init__(self, status, message, url=None, **headers):
        self.status, self.message, self.url = status, message, url
        self.headers = {name.replace("_", "-"): value for name, value in headers.items()}


@dataclass
class Repo:
    private: bool
    commits: dict = field(default_factory=dict)  # each one's files, oldest first
    tags: dict = field(default_factory=dict)

    def commit(self, files):
        sha = hashlib.sha1(repr((len(self.commits), files)).encode()).hexdigest()
        self.commits[sha] = files
        return sha

    def sha(self, revision="main"):
        sha = list(self.commits)[-1] if revision == "main" else self.tags.get(revision, revision)
        if sha not in self.commits:
            raise Refusal(404, "No such revision", X_Error_Code="RevisionNotFound")
        return sha

    def files(self, revision="main"):
        return self.commits[self.sha(revision)]


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos, self.large, self.requests = {}, {}, []
        self.faults = {}  # by the name of a route: a Refusal, given once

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


class Handler(BaseHTTPRequestHandler):
    ROUTES = {
        "GET /api/whoami-v2": "whoami",
        "POST /api/repos/create": "create",
        "POST /api/validate-yaml": "validate",
        rf"GET /api/datasets/{REPO}(/revision/(?P<revision>.+))?": "info",
        rf"GET /api/datasets/{REPO}/refs": "refs",
        rf"GET /api/datasets/{REPO}/tree/(?P<revision>[^/]+)": "tree",
        rf"POST /api/datasets/{REPO}/preupload/main": "preupload",
        rf"POST /datasets/{REPO}\.git/info/lfs/objects/batch": "batch",
        r"PUT /large/(?P<oid>\w+)": "upload",
        rf"POST /api/datasets/{REPO}/commit/main": "commit",
        rf"POST /api/datasets/{REPO}/tag/(?P<revision>.+)": "tag",
        rf"(GET|HEAD) /datasets/{REPO}/resolve/(?P<revision>[^/]+)/(?P<path>.+)": "resolve",
    }

    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        self.extra, status = {}, 200
        try:
            answer = self.route(f"{self.command} {unquote(urlsplit(self.path).path)}")
        except Refusal as refusal:
            status, answer = refusal.status, {"error": refusal.message, "url": refusal.url}
            self.extra = {"X-Error-Message": refusal.message, **refusal.headers}
        content = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(content), **self.extra}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else content)

    do_POST = do_PUT = do_HEAD = do_GET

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
                if self.command == "POST" and name != "validate" and self.token != WRITER:
                    raise Refusal(403, "You don't have the rights to do this")
                return getattr(self, name)(**{key: value for key, value in found.groupdict().items() if value})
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

    def refs(self, name):
        tags = [
            {"name": tag, "ref": f"refs/tags/{tag}", "targetCommit": sha} for tag, sha in self.repo(name).tags.items()
        ]
        return {"branches": [], "converts": [], "tags": tags}

    def tree(self, name, revision):
        def entry(path, content):
            if is_large(path):
                large = {"oid": hashlib.sha256(content).hexdigest(), "size": len(content), "pointerSize": 130}
                return {"oid": "0" * 40, "lfs": large}
            return {"oid": hashlib.sha1(f"blob {len(content)}\0".encode() + content).hexdigest()}

        files = self.repo(name).files(revision).items()
        return [{"type": "file", "path": path, "size": len(content), **entry(path, content)} for path, content in files]

    def preupload(self, name):
        paths = [file["path"] for file in json.loads(self.body)["files"]]
        modes = {path: "lfs" if is_large(path) else "regular" for path in paths}
        return {"files": [{"path": path, "uploadMode": mode, "shouldIgnore": False} for path, mode in modes.items()]}

    def batch(self, name):
        objects = json.loads(self.body)["objects"]
        places = ({"upload": {"href": f"{self.server.url}/large/{one['oid']}"}} for one in objects)
        return {"objects": [{**one, "actions": place} for one, place in zip(objects, places, strict=True)]}

    def upload(self, oid):
        self.server.large[oid] = self.body
        return {}

    def commit(self, name):
        repo = self.repo(name)
        files = dict(repo.files())
        for line in map(json.loads, self.body.splitlines()):
            kind, value = line["key"], line["value"]
            if kind == "header" and value["parentCommit"] != repo.sha():
                raise Refusal(412, "A commit has happened since")
            if kind == "file":
                files[value["path"]] = base64.b64decode(value["content"])
            elif kind == "lfsFile":
                files[value["path"]] = self.server.large[value["oid"]]
            elif kind == "deletedFile":
                del files[value["path"]]
        sha = repo.commit(files)
        return {"commitOid": sha, "commitUrl": f"{self.server.url}/datasets/{name}/commit/{sha}"}

    def tag(self, name, revision):
        repo, tag = self.repo(name), json.loads(self.body)["tag"]
        if tag in repo.tags:
            raise Refusal(409, "Tag reference exists already")
        repo.tags[tag] = repo.sha(revision)
        return {}

    def resolve(self, name, revision, path):
        content = self.repo(name).files(revision)[path]
        self.extra = {"X-Repo-Commit": self.repo(name).sha(revision), "ETag": hashlib.sha256(content).hexdigest()}
        return content
