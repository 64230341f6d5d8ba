"""The process that puts a release on Hugging Face. It has no database, and `sending` can end it at any moment.

Each step starts from what the Hub has, so running it again goes on where it stopped and does nothing twice.
"""

import hashlib
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path, PurePosixPath
from queue import SimpleQueue
from typing import NamedTuple

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, Discussion
from huggingface_hub.errors import HfHubHTTPError

from core.outages import DiskFull
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.export_readers.manifest import LAYOUTS_FOLDER, MANIFEST
from publishing.hub.client import Dataset
from publishing.hub.sending import Ending, Order, Sent, Step
from publishing.hub.trees import CARD, Tree, has_content

FILES_IN_A_COMMIT = 99  # The Hub advises fewer than 100, or it may not answer within its 60 seconds.
BYTES_IN_A_COMMIT = 100_000_000  # The client holds a commit's small files in memory.
OVERTAKEN = (409, 412)  # The tag exists, or there has been a commit since.
TRIES = 3
MAIN = "main"
_OUR_TITLE = re.compile(r"Release \S+?(, held out)? \(\w{8}\)")


class Change(NamedTuple):
    path: str
    file: Path | None  # None removes it


class Overtaken(UserError):
    def __init__(self) -> None:
        super().__init__("The dataset kept changing during the push. It is safe to try again.")


class Upload:
    def __init__(self, order: Order, ask: Callable[[Step], None]) -> None:
        """`ask` announces a step, and returns once the step may be taken."""
        self.order, self.ask = order, ask
        self.dataset = Dataset(order.endpoint, order.dataset, order.token)
        self.api = self.dataset.api
        self.title = f"Release {order.version}{', held out' if order.held_out else ''}"
        self.may_have_sent = False
        self.account = ""
        self.releases: list[Tree] = []  # those that the dataset has tagged

    def run(self) -> Sent:
        with self.dataset.explained("write to"):
            self.account = self.api.whoami()["name"]
            self.api.create_repo(self.order.dataset, repo_type="dataset", private=self.order.private, exist_ok=True)
            # Another push, or a request that a lost worker had already sent, may get there first.
            for _ in range(TRIES - 1):
                with suppress(Overtaken):
                    return self._tagged()
            return self._tagged()

    def _tagged(self) -> Sent:
        name, version = self.order.dataset, self.order.version
        refs = self.api.list_repo_refs(name, repo_type="dataset")
        main, tags = Tree(self.dataset, MAIN), {ref.name: Tree(self.dataset, ref.name) for ref in refs.tags}
        self.releases = [tree for tag, tree in tags.items() if tree.release and tree.release.version == tag]
        there = [tree.release for tree in (main, *self.releases) if tree.release]
        self._require_one_split([release.held_out for release in there])
        self._require_visibility()  # Second, since it advises making the dataset public.
        is_older = any(self._is_before(release.version) for release in there)
        branch = f"goldsmith-{version}-{self._key()}"
        has_branch = any(ref.name == branch for ref in refs.branches)
        if version in tags:
            commit = tags[version].commit
            if self._lacking(tags[version]):
                raise UserError(f"{name} already has a tag {version}, with other files.")
            if main.release and main.release.version != version and not is_older:  # Main was rolled back.
                self._onto(main)
        else:
            commit = self._beside(main, branch) if is_older else self._onto(main)
            has_branch |= is_older
            with self._writing("Tagging the release"):
                self.api.create_tag(name, tag=version, revision=commit, repo_type="dataset")
        if has_branch:
            with suppress(HfHubHTTPError):  # The release is whole, and the tag keeps its commits.
                self.api.delete_branch(name, branch=branch, repo_type="dataset")
        return Sent(url=f"{self.dataset.url}/tree/{version}", commit=commit, is_older=is_older)

    def _onto(self, main: Tree) -> str:
        """Put the release on the main branch, in one step if the Hub allows, and return the commit."""
        self._require_room(main)
        commits = self._commits_for(main, partial(self._is_ours, main))
        request = self._pull_request(main) if len(commits) > 1 else None
        if request is None:
            return self._write(MAIN, main.commit, commits)
        assert request.git_reference
        draft = Tree(self.dataset, request.git_reference)
        self._write(request.git_reference, draft.commit, self._commits_for(draft, partial(self._is_ours, draft)))
        if self.dataset.commit_of(MAIN) != main.commit:
            raise Overtaken
        with self._writing("Merging the files into the main branch"):
            if request.status == "draft":
                self.api.change_discussion_status(self.order.dataset, request.num, "open", repo_type="dataset")
            self.api.merge_pull_request(self.order.dataset, request.num, repo_type="dataset")
        merged = Tree(self.dataset, MAIN)
        if self._lacking(merged):
            raise Overtaken
        return merged.commit

    def _beside(self, main: Tree, branch: str) -> str:
        """Put the release on a branch of its own, with nothing of the newer release, and return the commit."""
        with self._writing("Making a branch, since the dataset has a newer release"):
            self.api.create_branch(
                self.order.dataset, branch=branch, revision=main.commit, repo_type="dataset", exist_ok=True
            )
        tree = Tree(self.dataset, branch)
        commits = self._commits_for(tree, lambda path: tree.lists(path) or self._is_ours(tree, path))
        return self._write(branch, tree.commit, commits)

    def _pull_request(self, main: Tree) -> Discussion | None:
        """Return the one that an earlier try began, or a new one, or None if the dataset takes none."""
        # One that began before another release arrived would not remove that release's files.
        base = [main.files[path].blob_id for path in (CARD, MANIFEST) if path in main.files]
        name, title = self.order.dataset, f"{self.title} ({self._key(*base)})"
        for request in self._pull_requests():
            if (request.title, request.author) == (title, self.account) and request.status in ("draft", "open"):
                if not self.api.get_discussion_details(name, request.num, repo_type="dataset").conflicting_files:
                    return request
                with self._writing("Closing a pull request that can no longer be merged"):
                    self.api.change_discussion_status(name, request.num, "closed", repo_type="dataset")
        description = "Goldsmith merges this once every file has arrived. If it stopped, push the release again."
        with self._writing("Opening a pull request"), _unless_turned_off():
            return self.api.create_pull_request(name, title, description=description, repo_type="dataset")
        return None

    def _pull_requests(self) -> list[Discussion]:
        with _unless_turned_off():
            found = self.api.get_repo_discussions(
                self.order.dataset, discussion_type="pull_request", repo_type="dataset"
            )
            return list(found)
        return []

    def _commits_for(self, tree: Tree, may_remove: Callable[[str], bool]) -> list[list[Change]]:
        """Split the changes into commits. The last has the tasks, card and manifest, so that they arrive together."""
        changes = [Change(path, self.order.files[path]) for path in self._lacking(tree)]
        changes += [Change(path, None) for path in tree.files if path not in self.order.files and may_remove(path)]
        changes.sort(key=lambda one: (one.path not in (CARD, MANIFEST), one.path.startswith(f"{LAYOUTS_FOLDER}/")))
        commits: list[list[Change]] = []
        room = 0
        for change in changes:
            size = change.file.stat().st_size if change.file else 0
            if not commits or len(commits[-1]) == FILES_IN_A_COMMIT or size > room:
                commits.append([])
                room = BYTES_IN_A_COMMIT
            commits[-1].append(change)
            room -= size
        return commits[::-1]

    def _write(self, branch: str, head: str, commits: list[list[Change]]) -> str:
        name, total, done = self.order.dataset, sum(map(len, commits)), 0
        for changes in commits:
            note = f"Sending files: {done:,} of {total:,} have arrived"
            added = [CommitOperationAdd(path, file) for path, file in changes if file]
            removed = [CommitOperationDelete(path, is_folder=False) for path, file in changes if not file]
            with self._writing(note, done, total, sends=True):  # The Hub keeps large files even if no commit follows.
                self.api.preupload_lfs_files(name, added, repo_type="dataset", revision=branch)
            # The client would leave these out of the commit without a word, and has no public way to ask which.
            if ignored := next((one.path_in_repo for one in added if one._should_ignore), None):
                raise UserError(f"The .gitignore of {name} shuts out {ignored}. Change it there, and push again.")
            self._require_visibility()
            message = self.title if len(commits) == 1 else f"{self.title}: {done + len(changes):,} of {total:,} files"
            with self._writing(note, done, total, sends=True):
                head = self.api.create_commit(
                    name,
                    [*added, *removed],
                    commit_message=message,
                    repo_type="dataset",
                    revision=branch,
                    parent_commit=head,
                ).oid
            done += len(changes)
        return head

    @contextmanager
    def _writing(self, note: str, done: int = 0, total: int = 0, *, sends: bool = False) -> Iterator[None]:
        self.ask(Step(note=note, done=done, total=total, sends=sends))
        before, self.may_have_sent = self.may_have_sent, self.may_have_sent or sends
        try:
            yield
        except HfHubHTTPError as error:
            if error.response.is_client_error:  # After any other failure, the Hub may have done it all the same.
                self.may_have_sent = before
            if error.response.status_code in OVERTAKEN:
                raise Overtaken from None
            raise

    def _lacking(self, tree: Tree) -> list[str]:
        return [path for path, file in self.order.files.items() if not has_content(tree.files.get(path), file)]

    def _is_ours(self, tree: Tree, path: str) -> bool:
        """Say whether Goldsmith wrote the file, and nobody has changed it since."""
        if any(has_content(tree.files[path], file) for file in self.order.earlier.get(path, ())):
            return True
        if tree.manifest is None or not tree.lists(path):
            return False
        if path == MANIFEST:
            return True
        if tree.manifest.sha256:
            return tree.sha256(path) == tree.manifest.sha256.get(path)
        # An older manifest has no hashes, so the file is compared with those of the tagged releases.
        pushed = [release.files[path].blob_id for release in self.releases if path in release.files]
        return not pushed or tree.files[path].blob_id in pushed

    def _is_before(self, version: str) -> bool:
        """Tell whether this release is older than another: by date if the project has both, or else by number."""
        ours, made = self.order.version, self.order.versions
        return made.index(ours) < made.index(version) if version in made else _rank(ours) < _rank(version)

    def _key(self, *more: str) -> str:
        """Return a short hash of the card, whose canary tells this release from a deleted one of the same version."""
        return hashlib.sha256(self.order.files[CARD].read_bytes() + "".join(more).encode()).hexdigest()[:8]

    def _require_visibility(self) -> None:
        name = self.order.dataset
        if bool(self.api.dataset_info(name).private) == self.order.private:
            return
        if self.order.private:
            raise UserError(f"{name} is public, and this was to be private.")
        raise UserError(
            f"{name} is private, and this was to be public. Making it public would publish all of its history, "
            "so do that yourself in its settings on Hugging Face, or name a new dataset."
        )

    def _require_one_split(self, held_out: list[bool]) -> None:
        """Refuse a dataset that has had the other split, even from a failed push or from another site."""
        titles = [request.title for request in self._pull_requests()]
        held_out += [bool(found[1]) for found in map(_OUR_TITLE.fullmatch, titles) if found]
        if any(one != self.order.held_out for one in held_out):
            raise UserError(
                f"{self.order.dataset} has been used for the other split. A dataset keeps its history, so give each "
                "split its own."
            )

    def _require_room(self, main: Tree) -> None:
        name, lacking = self.order.dataset, self._lacking(main)
        shown = [path for path in main.files if not path.startswith(".") and not main.is_blank_card(path)]
        if shown and main.manifest is None and not any(self._is_ours(main, path) for path in shown):
            raise UserError(
                f"{name} has no release, and holds files that are not from Goldsmith, such as {min(shown)}. "
                "Name a new or empty dataset."
            )
        replaced = {*lacking, *(str(folder) for path in lacking for folder in PurePosixPath(path).parents)}
        for path in shown:
            is_in_the_way = path in replaced or any(str(up) in self.order.files for up in PurePosixPath(path).parents)
            if is_in_the_way and not self._is_ours(main, path):
                raise UserError(
                    f"The {path} of {name} was {'edited' if main.lists(path) else 'added'} on Hugging Face, and a push "
                    "would replace it. Rename or delete it there, or name a new dataset."
                )


@contextmanager
def _unless_turned_off() -> Iterator[None]:
    """Ignore the refusal that comes when a dataset has pull requests off, or the token may not use them."""
    try:
        yield
    except HfHubHTTPError as error:
        if error.response.status_code not in (403, 404):
            raise


def _rank(version: str) -> tuple[list[int], bool, str]:
    """Order versions so that 1.9 comes before 1.10-beta, and that before 1.10."""
    found = re.fullmatch(r"v?(\d+(?:[._-]\d+)*)?(.*)", version)
    assert found
    return [int(number) for number in re.findall(r"\d+", found[1] or "")], not found[2], found[2]


def main() -> None:
    order, answers = Order.model_validate_json(sys.stdin.readline()), SimpleQueue[str]()

    def listen() -> None:
        for line in sys.stdin:
            answers.put(line)
        os._exit(1)  # Whoever started this process has gone.

    def ask(step: Step) -> None:
        print(step.model_dump_json(), flush=True)
        answers.get()

    threading.Thread(target=listen, daemon=True).start()
    upload = Upload(order, ask)
    try:
        ending = Ending(sent=upload.run())
    except UserError as error:
        ending = Ending(refusal=str(error), is_disk_full=isinstance(error, DiskFull))
    ending.may_have_sent = upload.may_have_sent
    print(ending.model_dump_json(), flush=True)
    answers.get()
