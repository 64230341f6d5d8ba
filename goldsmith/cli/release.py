from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from authoring.models import Split
from core import blobs
from core.jobs.in_process import run_here
from core.models import Job, Project
from core.projects import project_named
from goldsmith.cli.export import write_export
from goldsmith.cli.shared import add_json_option, add_project_option, print_json
from goldsmith_runtime.english import counted
from goldsmith_runtime.errors import UserError
from programme.task_list.filters import Filter
from publishing.formats.writing.folders import check_replaceable
from publishing.formats.writing.layout import LOSS_HEADINGS
from publishing.models import Release
from publishing.releases import pushing, selectors, services

ACTIONS = {
    "list": "list the releases",
    "create": "freeze the approved tasks, and build the files",
    "build": "build again, after a failure or to compare the bytes",
    "changes": "show what changed since the release before",
    "download": "write a split's files to --out",
    "push": "send a split to --dataset on Hugging Face",
    "cancel": "stop the release's push",
    "delete": "delete a release that has not reached Hugging Face",
}
FILTERS = ("world", "tier", "tag", "tool", "section")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=ACTIONS, help="; ".join(f"{name}: {does}" for name, does in ACTIONS.items()))
    parser.add_argument("version", nargs="?", metavar="VERSION")
    creating = parser.add_argument_group("create")
    creating.add_argument("--licence", choices=services.LICENCES)
    creating.add_argument("--format", action="append", default=[], choices=services.OTHER_LAYOUTS, help="repeatable")
    creating.add_argument("--hold-out", default="", metavar="TAG", help="from now on, hold out the tasks with this tag")
    for name in FILTERS:
        creating.add_argument(f"--{name}", default="", help=f"only the tasks with this {name}")
    sending = parser.add_argument_group("download and push")
    sending.add_argument("--split", choices=Split.values, default=Split.PUBLIC.value)
    sending.add_argument("--out", type=Path, help="a new or empty folder, or an earlier export to replace")
    sending.add_argument("--unscreened", action="store_true", help="download files that may hold a secret")
    sending.add_argument("--dataset", metavar="OWNER/NAME")
    sending.add_argument("--public", action="store_true", help="the dataset is public, or is made so if it is new")
    add_project_option(parser)
    add_json_option(parser)


def run(options: Namespace) -> int:
    project = project_named(options.project)
    if options.action == "list":
        for release in selectors.releases_of(None, project):
            _show(release, options)
        return 0
    if options.version is None:
        raise UserError(f"Give a version: goldsmith release {options.action} VERSION.")
    if options.action == "create":
        _create(project, options)
        return 0
    release = selectors.release_named(project, options.version)
    if options.action == "build":
        _finish(services.build_again(actor=None, release=release, send=False))
        _show(selectors.release_named(project, options.version), options)
    elif options.action == "delete":
        services.delete_release(actor=None, release=release)
    elif options.action == "cancel":
        if not pushing.cancel(actor=None, release=release):
            raise UserError(f"The release {release.version} is not being pushed.")
    else:
        {"changes": _changes, "download": _download, "push": _push}[options.action](release, options)
    return 0


def _create(project: Project, options: Namespace) -> None:
    release = services.create_release(
        actor=None,
        project=project,
        version=options.version,
        licence=options.licence or "",
        chosen=Filter(**{name: getattr(options, name) for name in FILTERS}),
        hold_out_tag=options.hold_out,
        layouts=options.format,
        send=False,
    )
    assert release.job
    _finish(release.job)
    _show(release := selectors.release_named(project, release.version), options)
    if not options.json:
        _print_unchecked(release)


def _print_unchecked(release: Release) -> None:
    """Say what each other layout leaves out or cannot check, with a count of the tasks in place of their ids."""
    for name in release.layouts:
        counts = Counter[tuple[str, str]]()
        for split in release.splits.all():
            losses = selectors.built_of(split).losses[name]
            for heading in (LOSS_HEADINGS["left_out"], LOSS_HEADINGS["grading"]):
                counts.update({(heading, note.text): len(note.tasks) for note in losses.get(heading, [])})
        for (heading, text), count in counts.items():
            print(f"{name}: {heading.lower()}, {counted(count, 'task')}. {text}")


def _show(release: Release, options: Namespace) -> None:
    counts = {split.name: split.tasks.count() for split in release.splits.all()}
    if options.json:
        print_json({"release": release.version, "state": release.state, "tasks": counts})
    else:
        sizes = ", ".join(counted(count, f"{name} task") for name, count in counts.items())
        print(f"{release.version}: {release.state}, {sizes}")


def _changes(release: Release, options: Namespace) -> None:
    for kind, members in vars(selectors.changes_in(release)).items():
        for member in members:
            if options.json:
                print_json({"task": member.key, "change": kind})
            else:
                print(f"{kind.replace('_', ' '):16}{member.key}")


def _download(release: Release, options: Namespace) -> None:
    if options.out is None:
        raise UserError("Name a folder with --out.")
    check_replaceable(options.out)
    files = services.files_of(actor=None, release=release, split=options.split, unscreened=options.unscreened)
    write_export({path: blobs.path(digest) for path, digest in files.items()}, options.out)
    if options.json:
        print_json({"release": release.version, "files": len(files)})
    else:
        print(f"Wrote {counted(len(files), 'file')} to {options.out}.")


def _push(release: Release, options: Namespace) -> None:
    choices = {"dataset": options.dataset or "", "split": options.split, "private": not options.public}
    push = pushing.push(actor=None, release=release, send=False, **choices)
    job = push.job
    try:
        _finish(job)
    except UserError as error:
        raise UserError(f"{error} {push.failure()}") from None
    except KeyboardInterrupt:  # Or a worker would take the push up again.
        pushing.cancel(actor=None, release=release, job=job.pk)
        raise
    assert job.result
    if options.json:
        print_json({"release": release.version, **job.result})
    else:
        print(f"{release.version} is at {job.result['url']}")
        if job.result["is_older"]:
            print("The dataset has a newer release, which stays on its main branch.")


def _finish(job: Job) -> None:
    run_here(job)
    if job.state == Job.State.FAILED:
        raise UserError(job.error)
