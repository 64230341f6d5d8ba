"""Talking to Hugging Face. Its client is slow to import, so import this module only where it is used."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import httpx2
from huggingface_hub import HfApi, RepoFile, get_session, set_client_factory
from huggingface_hub.errors import HfHubHTTPError, RevisionNotFoundError

from core.files.limits import BrokenFile
from core.files.paths import leads_out
from core.files.scratch import pieces_in
from core.outages import DiskFull, Outage, outage_of
from goldsmith_runtime.errors import UserError
from publishing.formats.reading.files import InputFile

SILENT_SECONDS = 70.0  # The Hub gives up on a request after 60.


def _limit_silence(request: httpx2.Request) -> None:
    """Set a timeout on every request. A default is not enough, since some of the client's calls ask for none."""
    request.extensions["timeout"] = httpx2.Timeout(SILENT_SECONDS).as_dict()


_HOOKS = {"request": [*get_session().event_hooks["request"], _limit_silence]}
set_client_factory(partial(httpx2.Client, event_hooks=_HOOKS, follow_redirects=True))


class Dataset:
    def __init__(self, endpoint: str, name: str, token: str | None) -> None:
        self.name, self._token = name, token
        self.url = f"{endpoint}/datasets/{name}"
        # False, or the client would use the sign-in of whoever runs the server.
        self.api = HfApi(endpoint=endpoint, token=token or False, library_name="goldsmith")

    def files(self, revision: str | None, scratch: Path) -> list[InputFile]:
        """List the files of one commit. Each is downloaded, into `scratch`, only if it is read."""
        with self.explained("read"):
            commit = self.commit_of(revision)
            listing = self.listing(commit)
        if outside := next(filter(leads_out, listing), None):
            raise BrokenFile(self.name, "the path leads out of the dataset.", outside)
        return [
            InputFile(f"{self.name}/{path}", file.size, partial(self.download, path, commit, scratch), named=False)
            for path, file in sorted(listing.items())
            if not any(part.startswith(".") for part in path.split("/"))
        ]

    def commit_of(self, revision: str | None) -> str:
        commit = self.api.dataset_info(self.name, revision=revision).sha
        assert commit
        return commit

    def listing(self, commit: str, *, recursive: bool = True) -> dict[str, RepoFile]:
        tree = self.api.list_repo_tree(self.name, recursive=recursive, revision=commit, repo_type="dataset")
        return {entry.path: entry for entry in tree if isinstance(entry, RepoFile)}

    def download(self, path: str, commit: str, scratch: Path) -> Iterator[bytes]:
        with self.explained("read"):
            saved = self.api.hf_hub_download(self.name, path, repo_type="dataset", revision=commit, cache_dir=scratch)
        with Path(saved).open("rb") as file:
            yield from pieces_in(file)

    @contextmanager
    def explained(self, verb: str) -> Iterator[None]:
        """Turn the client's errors into plain messages. They are not chained, since they hold the request's token."""
        try:
            yield
        except HfHubHTTPError as error:
            raise UserError(self._refusal(error, verb)) from None
        except httpx2.TimeoutException:
            raise UserError("Hugging Face did not answer in time. It is safe to try again.") from None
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
