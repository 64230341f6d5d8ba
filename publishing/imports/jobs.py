"""A large import from a page or the API is a job for a worker. A small one is done at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from pydantic import TypeAdapter

from core.access import Actor, require
from core.files.limits import MEGABYTE
from core.jobs import enqueue
from core.jobs.progress import progress_of
from core.jobs.running import still_ours
from core.models import Job, Project
from goldsmith_runtime.errors import UserError
from publishing.formats.reading.files import InputFile, gather
from publishing.hub.datasets import dataset_files
from publishing.imports.importing import import_files
from publishing.imports.results import ImportResult
from publishing.job_files import services as job_files

IMPORT = "import_files"
LARGE = 2 * MEGABYTE
# How much work a byte of each kind of file is. Parquet is compressed.
_WEIGHTS = {".json": 1, ".jsonl": 1, ".ndjson": 1, ".sql": 1, ".parquet": 20}
_RESULT = TypeAdapter(ImportResult)


@dataclass(frozen=True)
class Order:
    world: str | None = None
    encoding: str = ""
    dataset: str | None = None  # on Hugging Face, in place of files
    revision: str | None = None


def begin(*, actor: Actor, project: Project, order: Order, files: list[InputFile]) -> ImportResult | Job:
    require(actor, project, "write")
    with _files(actor, project, order, files) as given:
        gathered = gather(given)
        if sum(file.size * _WEIGHTS.get(file.suffix, 0) for file in gathered) < LARGE:
            return import_files(
                actor=actor, project=project, files=gathered, world=order.world, encoding=order.encoding
            )
    return start(actor=actor, project=project, order=order, files=files)


def start(*, actor: Actor, project: Project, order: Order, files: list[InputFile]) -> Job:
    require(actor, project, "write")
    sent = [{"name": file.name, "size": file.size, "parcel": job_files.put(file.pieces())} for file in files]
    return enqueue(project=project, kind=IMPORT, payload={"order": asdict(order), "files": sent}, actor=actor)


def run(job: Job) -> dict[str, object]:
    order, sent = Order(**job.payload["order"]), job.payload["files"]
    files = [InputFile(file["name"], file["size"], partial(job_files.read, file["parcel"])) for file in sent]
    if not (job.result or {}).get("report"):  # Otherwise an earlier attempt has done all but the clearing up.
        with _files(job.actor, job.project, order, files) as given:
            choices: dict[str, Any] = {"world": order.world, "encoding": order.encoding, "progress": progress_of(job)}
            result = import_files(actor=job.actor, project=job.project, files=given, **choices)
        job.result = {"tasks": len(result.tasks), "report": job_files.put([_RESULT.dump_json(result)])}
        if not still_ours(job).update(result=job.result):
            return job.result  # Another worker has the job now, and needs its files.
    job_files.discard(file["parcel"] for file in sent)
    return dict(job.result or {})


def result_of(job: Job) -> ImportResult:
    if job.state != Job.State.DONE or job.result is None:
        raise UserError(job.error or "The import has not finished yet.")
    return _RESULT.validate_json(b"".join(job_files.read(job.result["report"])))


def subject_of(job: Job) -> str:
    names = [file["name"] for file in job.payload["files"]] or [job.payload["order"]["dataset"]]
    return f"{names[0]} and {len(names) - 1:,} more" if names[1:] else str(names[0])


@contextmanager
def _files(actor: Actor, project: Project, order: Order, sent: list[InputFile]) -> Iterator[list[InputFile]]:
    if order.dataset is None:
        yield sent
    else:
        with dataset_files(actor=actor, project=project, dataset=order.dataset, revision=order.revision) as files:
            yield files
