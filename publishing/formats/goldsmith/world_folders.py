"""A world as a folder, laid out like a bundled one. Any folder with a `world.yaml` is one."""

from collections.abc import Mapping

from core.files.limits import MAX_FILE_BYTES, MEGABYTE, Allowance, BrokenFile
from core.files.scratch import Files, Shelf
from core.files.text import Flaw, check, decode, json_bytes, parse_file
from goldsmith_runtime.engine import world_files
from goldsmith_runtime.engine.seeds import unpack_seed
from goldsmith_runtime.export_readers.manifest import WORLD_LAYOUT, Lineage
from publishing.formats.reading.contents import FileNote, FoundWorld, SeedContent
from publishing.formats.reading.files import InputFile
from publishing.formats.writing.layout import Written

SEED_NAMES = "seeds/names.json"  # for the seeds whose name no file can have


def world_folder(
    folder: str,
    files: world_files.Files,
    policy: str,
    seeds: Mapping[str, bytes],
    lineages: Mapping[str, Lineage] | None = None,
) -> dict[str, bytes]:
    """Return a world's files by path. The keys of `lineages` are `world.yaml`, `policy.md` and `seeds/<name>`."""
    written = Written(Files({name: text.encode() for name, text in files.items()}))
    written.files[SEED_NAMES] = b""
    paths = {written.add("seeds", name, ".json", json_bytes(unpack_seed(seed))): name for name, seed in seeds.items()}
    del written.files[SEED_NAMES]
    if renamed := {path: name for path, name in paths.items() if path != f"seeds/{name}.json"}:
        written.files[SEED_NAMES] = json_bytes(renamed)
    if policy:
        written.files["policy.md"] = policy.encode()
    names = {path: f"seeds/{name}" for path, name in paths.items()}
    known = lineages or {}
    written.lineages = {path: known[name] for path in written.files if (name := names.get(path, path)) in known}
    written.add_manifest(WORLD_LAYOUT)
    return {f"{folder}/{name}": content for name, content in written.files.items()}


def take_worlds(files: list[InputFile], encoding: str = "") -> tuple[list[FoundWorld], list[InputFile]]:
    """Return the worlds among the files, in the order of their folders, and the files that are part of none."""
    folders = sorted({file.path.parent for file in files if file.path.name == "world.yaml"})
    worlds = {folder: FoundWorld(str(folder / "world.yaml").removesuffix("/world.yaml")) for folder in folders}
    names: dict[str, str] = {}
    seeds, rest, allowance, shelf = [], [], Allowance(), Shelf[SeedContent]()
    for file in files:
        folder = next((one for one in list(file.path.parents)[:2] if one in worlds), None)
        inside = file.path.relative_to(folder).as_posix() if folder else ""
        is_seed = inside.startswith("seeds/") and file.suffix in (".json", ".sql")
        if folder is None or not (is_seed or inside in ("schema.sql", "policy.md") or file.suffix == ".yaml"):
            rest.append(file)
            continue
        world, most = worlds[folder], MAX_FILE_BYTES if is_seed else 4 * world_files.MAX_FILE_BYTES
        if file.size > most:
            raise BrokenFile(file.name, f"the file is larger than {most // MEGABYTE} MB.")
        allowance.spend(file.name, size=file.size)
        text, note = decode(file.name, file.read(), encoding)
        if note:
            world.notes.append(FileNote(file.name, note))
        if inside == SEED_NAMES:
            names |= {str(folder / path): str(name) for path, name in _object(file, text, allowance).items()}
        elif is_seed:
            seeds.append((world, file, shelf.keep(text if file.suffix == ".sql" else _object(file, text, allowance))))
        elif inside == "policy.md":
            world.policy = text
        else:
            world.files[inside] = text
    for world, file, content in seeds:
        world.seeds.append((file.name, names.get(str(file.path), file.path.stem), content))
    return list(worlds.values()), rest


def _object(file: InputFile, text: str, allowance: Allowance) -> dict[str, object]:
    data = parse_file(file.name, text, allowance)
    try:
        check(data)
    except Flaw as flaw:
        raise BrokenFile(file.name, flaw.cause, flaw.key) from None
    if not isinstance(data, dict):
        raise BrokenFile(file.name, "this should be an object, in { }.")
    return data
