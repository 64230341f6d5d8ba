"""The gym's databases, by world and id. Their writes are in memory, and their seeds in files that they share."""

import hashlib
import secrets
import shutil
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from goldsmith_runtime.engine.sandbox import SandboxError
from goldsmith_runtime.engine.wording import shown
from goldsmith_runtime.errors import UserError
from worlds.gym.playing import Database, packed_seed

MAX_DATABASES = 500
IDLE_MINUTES = 60
MAX_ALL_SEEDS_BYTES = 1_000_000_000


class NoDatabase(UserError):
    def __init__(self, name: str) -> None:
        super().__init__(f"There is no database {shown(name)}. It was never seeded, was deleted, or has expired.")


class GymFull(UserError):
    pass


@dataclass(eq=False)
class Slot:
    database: Database
    used_at: float
    lock: threading.Lock = field(default_factory=threading.Lock)


class Databases:
    def __init__(
        self,
        folder: Path,
        world_files: Mapping[str, Path],
        most: int = MAX_DATABASES,
        idle_minutes: int = IDLE_MINUTES,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.world_files = world_files
        self._folder, self._most, self._idle_minutes, self._clock = folder, most, idle_minutes, clock
        self._slots: dict[tuple[str, str], Slot] = {}
        self._in_use: list[Slot] = []  # A request may outlast its database, and still needs the seed.
        self._seed_sizes: dict[Path, int] = {}
        self._lock = threading.Lock()

    def seed(self, world: str, name: str, sql: str) -> None:
        """Make a database from SQL. It replaces one of that name only once it has loaded."""
        digest = hashlib.sha256(f"{world}\n{sql}".encode()).hexdigest()
        database = Database(self.world_files[world], self._folder / digest / digest)
        with self._lock:
            self._check_room(world, name)
            if database.seed_file in self._seed_sizes:
                self._slots[world, name] = Slot(database, self._clock())
                return
        try:
            packed = packed_seed(database.world_file, sql)
        except SandboxError:
            raise
        except UserError as error:
            raise UserError(f"The seed cannot be loaded: {error}.") from None
        with self._lock:
            self._check_room(world, name)
            self._keep_seed(database.seed_file, packed)
            self._slots[world, name] = Slot(database, self._clock())

    def clone(self, world: str, name: str) -> str:
        """Copy a database, and return the copy's name."""
        copy = f"db_{secrets.token_hex(12)}"
        with self.using(world, name) as slot, self._lock:
            self._check_room(world, copy)
            self._slots[world, copy] = Slot(slot.database, self._clock())
        return copy

    def delete(self, world: str, name: str) -> None:
        with self._lock:
            self._tidy()
            if self._slots.pop((world, name), None) is None:
                raise NoDatabase(name)
            self._tidy()

    @contextmanager
    def using(self, world: str, name: str) -> Iterator[Slot]:
        """Lend a database to one request at a time, so that parallel calls lose no write."""
        with self._lock:
            self._tidy()
            if (slot := self._slots.get((world, name))) is None:
                raise NoDatabase(name)
            slot.used_at = self._clock()
            self._in_use.append(slot)
        try:
            with slot.lock:
                yield slot
        finally:
            with self._lock:
                self._in_use.remove(slot)

    def _check_room(self, world: str, name: str) -> None:
        self._tidy()
        if (world, name) not in self._slots and len(self._slots) >= self._most:
            raise GymFull(
                f"The gym holds {self._most:,} databases, which is its limit. Delete one, or wait: "
                f"each expires {self._idle_minutes:,} minutes after its last use."
            )

    def _keep_seed(self, file: Path, packed: bytes) -> None:
        if file in self._seed_sizes:
            return
        if sum(self._seed_sizes.values()) + len(packed) > MAX_ALL_SEEDS_BYTES:
            raise GymFull(f"The gym's seeds may take {MAX_ALL_SEEDS_BYTES // 1_000_000:,} MB. Delete a database.")
        file.parent.mkdir(exist_ok=True)  # A folder of its own, since the engine keeps an image beside it.
        file.write_bytes(packed)
        self._seed_sizes[file] = len(packed)

    def _tidy(self) -> None:
        """Forget the databases that have expired, and delete the seeds that no database uses."""
        oldest = self._clock() - 60 * self._idle_minutes
        self._slots = {key: slot for key, slot in self._slots.items() if slot.used_at > oldest}
        needed = {slot.database.seed_file for slot in (*self._slots.values(), *self._in_use)}
        for file in self._seed_sizes.keys() - needed:
            del self._seed_sizes[file]
            shutil.rmtree(file.parent)
