"""Talking to Hugging Face. Its client is slow to import, so import this module only where it is used."""

import hashlib
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

import httpx2
from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, RepoFile
from huggingface_hub.errors import HfHubHTTPError, RevisionNotFoundError

from authoring.formats.files import BrokenFile, InputFile, leads_out
from authoring.formats.manifest import MANIFEST, manifest_in
from authoring.formats.scratch import pieces_in
from authoring.releases.tokens import endpoint
from core.errors import UserError
from core.outages import DiskFull, Outage, outage_of

THE_HUBS_OWN = ".gitattributes"
OVERTAKEN = (409, 412)  # The tag exists, or there has been a commit since.


class Dataset:
    def __init__(self, name: str, token: str | None) -> None:
        self.name, self._token = name, token
        self.url = f"{endpoint()}/datasets/{name}"
        # False, or the client would use the sign-in of whoever runs the server.
        self._api = HfApi(endpoint=endpoint(), token=token or False, library_name="goldsmith")

    def publish(self, files: Mapping[str, Path], tag: str, *, private: bool) -> str:
        """Makes the dataset hold just these files, in one commit with this tag. After any failure, call it again."""
        with self._explained("write to"):
            self._api.whoami()
            self._api.create_repo(self.name, repo_type="dataset", private=private, exist_ok=True)
            info = self._api.dataset_info(self.name)
            if private and not info.private:
                raise UserError(f"{self.name} is public, and this was to be private. Nothing was sent.")
            try:
                return self._tagged_commit(files, tag, info.sha)
            except HfHubHTTPError as error:
                if error.response.status_code not in OVERTAKEN:
                    raise
            # A worker that was given up for lost, or a request that it had already sent, may have done it just now.
            return self._tagged_commit(files, tag, self._api.dataset_info(self.name).sha)

    def files(self, revision: str | None, scratch: Path) -> list[InputFile]:
        """Those of one commit. Each is downloaded, into `scratch`, only if it is read."""
        with self._explained("read"):
            commit = self._api.dataset_info(self.name, revision=revision).sha
            listing = self._listing(commit)
        if outside := next(filter(leads_out, listing), None):
            raise BrokenFile(self.name, "the path leads out of the dataset.", outside)
        return [
            InputFile(f"{self.name}/{path}", file.size, partial(self._download, path, commit, scratch), named=False)
            for path, file in sorted(listing.items())
            if not any(part.startswith(".") for part in path.split("/"))
        ]

    def _tagged_commit(self, files: Mapping[str, Path], tag: str, head: str | None) -> str:
        refs = self._api.list_repo_refs(self.name, repo_type="dataset")
        if commit := next((ref.target_commit for ref in refs.tags if ref.name == tag), None):
            if _operations(files, self._listing(tag)):
                raise UserError(f"{self.name} already has a tag {tag}, with other files. Nothing was sent.")
            return commit
        commit = self._commit(files, tag, head)
        self._api.create_tag(self.name, tag=tag, revision=commit, repo_type="dataset")
        return commit

    def _commit(self, files: Mapping[str, Path], tag: str, head: str | None) -> str:
        there = self._listing(head)
        with tempfile.TemporaryDirectory(prefix="goldsmith-hub-") as scratch:
            self._check_replaceable(there, lambda path: b"".join(self._download(path, head, Path(scratch))))
        operations = _operations(files, there)
        if head and not operations:  # An earlier try ended between the commit and the tag.
            return head
        return self._api.create_commit(
            self.name, operations, commit_message=f"Release {tag}", repo_type="dataset", parent_commit=head
        ).oid

    def _check_replaceable(self, there: Mapping[str, RepoFile], read: Callable[[str], bytes]) -> None:
        """A new dataset may have a card, since the Hub can make one with it."""
        manifest = manifest_in(read(MANIFEST)) if MANIFEST in there else None
        if foreign := sorted(set(there) - ({MANIFEST, *manifest.files} if manifest else {"README.md"})):
            raise UserError(
                f"{self.name} holds files that are not from Goldsmith, such as {foreign[0]}, and a push would remove "
                "them. Name a new or empty dataset."
            )
        pushed = manifest.sha256.get("README.md") if manifest and "README.md" in there else None
        if pushed and hashlib.sha256(read("README.md")).hexdigest() != pushed:
            raise UserError(
                f"The README.md of {self.name} was edited on Hugging Face, and a push would replace it. "
                "Keep a copy and delete it there, or name a new dataset."
            )

    def _listing(self, revision: str | None) -> dict[str, RepoFile]:
        tree = self._api.list_repo_tree(self.name, recursive=True, revision=revision, repo_type="dataset")
        return {entry.path: entry for entry in tree if isinstance(entry, RepoFile) and entry.path != THE_HUBS_OWN}

    def _download(self, path: str, commit: str | None, scratch: Path) -> Iterator[bytes]:
        with self._explained("read"):
            saved = self._api.hf_hub_download(self.name, path, repo_type="dataset", revision=commit, cache_dir=scratch)
        with Path(saved).open("rb") as file:
            yield from pieces_in(file)

    @contextmanager
    def _explained(self, verb: str) -> Iterator[None]:
        """The client's errors are not chained, since they hold the request and so the token."""
        try:
            yield
        except HfHubHTTPError as error:
            raise UserError(self._refusal(error, verb)) from None
        except httpx2.HTTPError:
            raise UserError("Hugging Face could not be reached, or broke off. It is safe to try again.") from None
        except (OSError, ValueError, RuntimeError) as error:  # as the client reports a failed upload or download
            if outage_of(error) is Outage.DISK_FULL:
                raise DiskFull from None
            cause = error.__cause__
            said = self._refusal(cause, verb) if isinstance(cause, HfHubHTTPError) else None
            raise UserError(said or f"The transfer failed: {self._quoted(str(error))}") from None

    def _refusal(self, error: HfHubHTTPError, verb: str) -> str:
        status, wait = error.response.status_code, error.response.headers.get("Retry-After", "")
        if isinstance(error, RevisionNotFoundError):
            return f"{self.name} has no such version, branch or commit."
        if status == 401 and self._token:
            return "Hugging Face does not accept the token. It may be mistyped, expired or revoked. Enter a new one."
        if status == 403:
            return f"The token has no permission to {verb} {self.name}. Give it that on Hugging Face, or use another."
        if status in (401, 404):
            how = "with this token." if self._token else "without a token. Only a lead can import a private one."
            return f"Hugging Face has no dataset {self.name} that can be seen {how}"
        if status == 429:
            when = f"in {wait} seconds" if wait.isdecimal() else "in a few minutes"
            return f"Hugging Face's rate limit has been reached. Try again {when}."
        return f"Hugging Face answered {status}: {self._quoted(error.server_message or '')} It is safe to try again."

    def _quoted(self, text: str) -> str:
        return (text.replace(self._token, "[token]") if self._token else text).replace("\0", "")[:300]


def _operations(
    files: Mapping[str, Path], there: Mapping[str, RepoFile]
) -> list[CommitOperationAdd | CommitOperationDelete]:
    hashes = cache(_hashes)

    def is_there(path: str) -> bool:
        file = there.get(path)
        return file is not None and (file.lfs.sha256 if file.lfs else file.blob_id) in hashes(files[path])

    added = [CommitOperationAdd(path, files[path]) for path in files if not is_there(path)]
    return [*added, *(CommitOperationDelete(path, is_folder=False) for path in there if path not in files)]


def _hashes(file: Path) -> tuple[str, str]:
    """The Hub names a large file by its SHA-256, and a small one as Git does."""
    content = file.read_bytes()
    return hashlib.sha256(content).hexdigest(), hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()
