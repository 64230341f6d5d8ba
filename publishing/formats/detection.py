"""Tells what each file of an import is, by its content, and hands it to its reader."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping
from itertools import islice

from core.files.decoding import SAMPLE_WORDS, UNICODE, Decoded
from core.files.limits import MAX_FILE_VALUES, Allowance, BrokenFile
from core.files.scratch import Shelf
from core.files.text import Flaw, check, check_size, decode, json_cell
from goldsmith_runtime.engine.definition import World
from goldsmith_runtime.engine.json_text import count_values
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.export_readers.manifest import MANIFEST, Entry
from publishing.formats.enterprise_worlds import reader as enterprise_worlds
from publishing.formats.enterpriseops_gym import reader as enterpriseops_gym
from publishing.formats.goldsmith import earlier_tasks, task_table
from publishing.formats.reading.contents import Contents, FileNote, FoundPolicy, FoundSeed, FoundTask, SeedContent
from publishing.formats.reading.files import READABLE, InputFile, gather
from publishing.formats.reading.json_records import JsonRecords
from publishing.formats.reading.parquet import ParquetRows
from publishing.formats.reading.sources import Sources

MAX_TASKS = 50_000
_ABOUT_THE_DATASET = re.compile(r"(readme|licen[cs]e|notice)(\.\w+)?|fk_spec\.json", re.IGNORECASE)
# For lower-case text. A pattern that starts with a plain word is found four times as fast as one for both verbs.
_INSERTS = [
    re.compile(rf"""{verb}(?<!\w{verb})(?:\s+or\s+\w+)?\s+into\s+(?:\w+\.)?["'`\[]?(\w+)""")
    for verb in ("insert", "replace")
]
_DATASET_COLUMNS = {"raw", "gym_servers_config", "gold", task_table.WHOLE}
_COLUMNS_OF_JSON = (*_DATASET_COLUMNS, "verifiers")
_UNKNOWN = "this is not a task file, a seed or a policy in a format that Goldsmith reads."

_Reader = Callable[[str, dict[str, object]], FoundTask]
_READERS: dict[str, _Reader] = {  # by a key that tells a record's format
    "worlds": earlier_tasks.read_task,
    task_table.WHOLE: task_table.read_row,
    "scenario": enterprise_worlds.read_task,
    "evaluation_criteria": enterprise_worlds.read_task,
    "raw": enterprise_worlds.read_row,
    "gym_servers_config": enterpriseops_gym.read_task,
    "user_prompt": enterpriseops_gym.read_task,
}


def read_files(
    files: Iterable[InputFile],
    worlds: Mapping[str, World],
    world: str | None = None,
    *,
    encoding: str = "",
    may_be_empty: bool = False,
    on_task: Callable[[], None] = lambda: None,
) -> Contents:
    """Read everything in the files, or raise `BrokenFile`. `world` is the seeds' world, if the person named it."""
    gathered = gather(files)
    sources, reading = Sources(gathered), _Reading(worlds, world, encoding, on_task)
    for file in sorted(gathered, key=lambda file: sources.of(file.name).position):
        if file.path.name != MANIFEST:
            reading.read(file, sources.of(file.name).entry)
    return reading.finish(may_be_empty)


def _reader_of(record: object) -> _Reader | None:
    if not isinstance(record, dict):
        return None
    if str(record.get("format")).startswith("goldsmith-task"):
        return earlier_tasks.read_task
    return next((reader for key, reader in _READERS.items() if key in record), None)


class _Reading:
    def __init__(
        self, worlds: Mapping[str, World], world: str | None, encoding: str, on_task: Callable[[], None]
    ) -> None:
        self.worlds = worlds
        self.world = world
        self.encoding = encoding
        self.on_task = on_task
        self.contents = Contents()
        self.allowance = Allowance()
        self.seeds = Shelf[SeedContent]()
        self.golds = Shelf[tuple[str, enterpriseops_gym.GoldRow]]()
        self.gold_count = 0

    def read(self, file: InputFile, entry: Entry | None) -> None:
        if entry is None and _ABOUT_THE_DATASET.fullmatch(file.path.name):
            self.contents.notes.append(FileNote(file.name, "Passed over: it describes the dataset."))
        elif file.suffix not in READABLE:
            self._unknown(file, f"Goldsmith reads {', '.join(READABLE)} and .zip files only.")
        elif file.suffix == ".md":
            self._read_policy(file, entry)
        elif file.suffix == ".sql":
            text = self._text(file)
            self._add_seed(file, entry, text, _tables_filled(text))
        elif file.suffix == ".parquet":
            self._read_records(file, ParquetRows(file, _DATASET_COLUMNS, self.allowance))
        else:
            self._read_json(file, entry)

    def finish(self, may_be_empty: bool) -> Contents:
        enterpriseops_gym.join_golds(self.contents, self.golds.in_order_of_arrival())
        enterpriseops_gym.take_policies(self.contents)
        enterprise_worlds.join_policies(self.contents)
        if not (may_be_empty or self.contents.tasks or self.contents.seeds or self.contents.policies):
            reasons = "".join(f"\n{note.file}: {note.note}" for note in self.contents.notes[:5])
            raise UserError(f"There is no task, seed or policy here to import.{reasons}")
        return self.contents

    def _text(self, file: InputFile) -> str:
        self.allowance.spend(file.name, size=file.size)
        text, note = decode(file.name, file.read(), self.encoding)
        self._note(file, note)
        return text

    def _note(self, file: InputFile, note: str) -> None:
        if note:
            self.contents.notes.append(FileNote(file.name, note))

    def _unknown(self, file: InputFile, cause: str = _UNKNOWN) -> None:
        if file.named:
            raise BrokenFile(file.name, cause)
        self.contents.notes.append(FileNote(file.name, f"Passed over: {cause}"))

    def _read_policy(self, file: InputFile, entry: Entry | None) -> None:
        if entry is not None:
            text = self._text(file)
            if hashlib.sha256(data := file.read()).hexdigest() == entry.hash:
                text = data.decode(errors="replace")  # exactly as exported, whatever its line ends
            self.contents.policies.append(FoundPolicy(file.name, entry.name, text, entry.hash))
        elif "policy" not in file.path.stem.lower() and file.path.parent.name != "policies":
            self._unknown(file, "a Markdown file is read as a policy only if its name has “policy” in it.")
        elif (text := self._text(file)).strip():
            self.contents.policies.append(FoundPolicy(file.name, file.path.stem, text))
        else:
            raise BrokenFile(file.name, "the file is empty.")

    def _read_json(self, file: InputFile, entry: Entry | None) -> None:
        self.allowance.spend(file.name, size=file.size)
        records = JsonRecords(file, self.encoding, self.allowance)
        head = [] if records.is_list else list(islice(records, 2))
        if len(head) != 1:
            self._read_records(file, records, records.start.encoding)
        elif _reader_of(data := head[0]) or enterpriseops_gym.is_gold_row(data):
            self._read_records(file, head, records.start.encoding)
        else:
            self._note(file, records.start.note)
            self._read_other_json(file, entry, data)

    def _read_other_json(self, file: InputFile, entry: Entry | None, data: object) -> None:
        try:
            check(data)
        except Flaw as flaw:
            raise BrokenFile(file.name, flaw.cause, flaw.key) from None
        if isinstance(data, dict):
            self._add_seed(file, entry, data, {name for name, rows in data.items() if isinstance(rows, dict | list)})
        else:
            self._unknown(file)

    def _read_records(self, file: InputFile, records: Iterable[object], encoding: str = "utf-8") -> None:
        """Read a file's tasks or gold rows. `records` must allow several passes."""
        count = sum(1 for _ in islice(records, 2))
        # One format for the file, so that a task which lacks its telling key is refused for that, not passed over.
        telling = next((one for one in records if _reader_of(one) or enterpriseops_gym.is_gold_row(one)), None)
        if telling is None:
            self._unknown(file, _UNKNOWN if count else "it holds no tasks.")
            return
        seen: dict[str, int] = {}
        words = ""  # to show how the file was decoded, taken from its tasks since what they dropped may be secret
        for number, record in enumerate(records, 1):
            try:
                self._check_record(file, record)
                if reader := _reader_of(record) or _reader_of(telling):
                    task = self._read_task(file, reader, record, number if count > 1 else None)
                    if seen.setdefault(task.spec.id, number) != number:
                        raise Flaw((), f"task {seen[task.spec.id]} has the same id.")
                    self.contents.tasks.add(task)
                    if encoding not in UNICODE and len(words.split()) < SAMPLE_WORDS:
                        words = Decoded(f"{words} {json_cell(task.spec.to_json())} {task.policy_text}", encoding).sample
                    self.on_task()
                elif enterpriseops_gym.is_gold_row(record):
                    self.golds.keep((file.name, enterpriseops_gym.read_gold_row(record)))
                    self.gold_count += 1
            except Flaw as flaw:
                place = ", ".join(filter(None, [_task_label(record, number), flaw.key]))
                raise BrokenFile(file.name, flaw.cause, place) from None
            if max(len(self.contents.tasks), self.gold_count) > MAX_TASKS:
                raise BrokenFile(file.name, f"with this file the import passes {MAX_TASKS:,} tasks.")
        self._note(file, Decoded(words, encoding).note)

    def _check_record(self, file: InputFile, record: object) -> None:
        check_size(record)
        check(record)
        for cell in map(record.get, _COLUMNS_OF_JSON) if isinstance(record, dict) else ():
            if isinstance(cell, str):
                self.allowance.spend(file.name, values=count_values(cell, MAX_FILE_VALUES))

    def _read_task(self, file: InputFile, reader: _Reader, record: object, number: int | None) -> FoundTask:
        if not isinstance(record, dict):
            raise Flaw((), "a task should be an object, in { }.")
        if reader is enterpriseops_gym.read_task:
            name = file.path.stem if number is None else f"{file.path.stem}-{number}"
            return enterpriseops_gym.read_task(file.name, record, name, self.world)
        return reader(file.name, record)

    def _add_seed(self, file: InputFile, entry: Entry | None, content: SeedContent, tables: set[str]) -> None:
        name = entry.name if entry else file.path.stem
        world = (entry.world if entry else None) or self.world
        if world is not None and world not in self.worlds:
            raise BrokenFile(file.name, f"there is no world called “{world}”. The worlds are {', '.join(self.worlds)}.")
        shared = {key: len(tables & set(self.worlds[key].tables)) for key in ([world] if world else self.worlds)}
        best = max(shared.values(), default=0)
        fitting = [key for key, count in shared.items() if count == best]
        # A world that has most of the tables fits. Any other table is refused later, by its name.
        if not (entry or best > (0 if world else len(tables) / 2)):
            listed = ", ".join(sorted(tables)[:5])
            self._unknown(
                file, f"it is not a task, nor a seed of a known world (it has {listed})." if tables else _UNKNOWN
            )
        elif len(fitting) > 1:
            raise BrokenFile(file.name, f"its tables fit the worlds {' and '.join(fitting)}. Say which one it is for.")
        else:
            kept = self.seeds.keep(content)
            self.contents.seeds.append(FoundSeed(file.name, name, fitting[0], kept, entry.hash if entry else None))


def _tables_filled(sql: str) -> set[str]:
    lowered = sql.lower()
    return {table for pattern in _INSERTS for table in pattern.findall(lowered)}


def _task_label(record: object, number: int) -> str:
    key = (record.get("id") or record.get("task_id")) if isinstance(record, dict) else None
    return f"task {number} ({key[:80]})" if isinstance(key, str) else f"task {number}"
