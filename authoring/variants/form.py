"""The form in which a variant is written."""

from dataclasses import dataclass

from django.http import QueryDict

from authoring import judging
from authoring.data.seeds.sandboxed import tenants_of
from authoring.task_page.lookups import row_titles
from authoring.task_page.page import TaskPage
from goldsmith_runtime.engine.definition import Argument, Reference, World
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.task_file.spec import TaskSpec, TaskWorld, Variant, VariantWorld
from worlds.inputs.fields import Field, Picker, build_field, typed_text
from worlds.services import seeds_of

LONGEST_NAME, LONGEST_VALUE = 60, 1000


@dataclass(frozen=True)
class WorldFields:
    world: World
    given: VariantWorld
    seeds: list[str]  # besides the task's own
    tenants: dict[str, str]
    user: Field


def read(spec: TaskSpec, data: QueryDict, old: Variant | None) -> Variant:
    if not (name := limited(data, "name", LONGEST_NAME)):
        raise UserError("Give the variant a name.")
    typed = {parameter: limited(data, f"value.{parameter}", LONGEST_VALUE) for parameter in spec.parameters}
    values = {parameter: text for parameter, text in typed.items() if text not in ("", spec.parameters[parameter])}
    worlds = {use.world: read_world(data, use.world, old) for use in spec.worlds}
    return Variant(name=name, values=values, worlds={key: one for key, one in worlds.items() if one != VariantWorld()})


def read_world(data: QueryDict, world: str, old: Variant | None) -> VariantWorld:
    """Read one world's fields. If the variant's seed stays the same, so does its version."""
    seed, before = typed_text(data, f"seed.{world}") or None, old.worlds.get(world) if old else None
    return VariantWorld(
        seed=seed,
        seed_hash=before.seed_hash if before and before.seed == seed else None,
        user=typed_text(data, f"user.{world}") or None,
        tenants=data.getlist(f"tenants.{world}") or None,
    )


def limited(data: QueryDict, name: str, most: int) -> str:
    if len(text := typed_text(data, name)) > most:
        raise UserError(f"“{text[:30]}…” is too long. It may have up to {most:,} characters.")
    return text


def world_fields(page: TaskPage, use: TaskWorld, given: VariantWorld) -> WorldFields:
    world, case = page.worlds[use.world], whole_seed(page, use, given)
    people, titles = world.tables[world.user_table], {}
    if given.user and not case.missing:
        titles = row_titles(case, use.world, {people.name: [given.user]})
    reference = Reference(people.name, people.key[0])
    argument = Argument("user", "Acting user", "text", hint="If empty, the task’s own.", references=reference)
    picker = Picker(page.url("task-variant-users", world=use.world, seed=given.seed), titles)
    seeds = [seed.name for seed in seeds_of(page.project, use.world) if seed.name != use.seed]
    tenants = {} if case.missing else tenants_of(case.starts[use.world])
    return WorldFields(
        world=world,
        given=given,
        # What the project lacks stays in the lists, so that saving does not drop it unseen.
        seeds=list(dict.fromkeys([*seeds, *filter(None, [given.seed])])),
        tenants={key: key for key in given.tenants or ()} | tenants,
        user=build_field(argument, f"user.{use.world}", given.user, picker),
    )


def described(page: TaskPage, variant: Variant) -> list[tuple[str, str]]:
    """List what the variant changes, as labels and texts, with people and tenants by name."""
    lines = list(variant.values.items())
    for use in page.spec.worlds:
        if use.world in variant.worlds and use.world in page.worlds:
            fields = world_fields(page, use, variant.worlds[use.world])
            where = f" in {fields.world.title}" if len(page.worlds) > 1 else ""
            named = {
                "Seed": fields.given.seed or "",
                "Tenants": ", ".join(fields.tenants[key] for key in fields.given.tenants or ()),
                "Acting user": ", ".join(option.label for option in fields.user.options),
            }
            lines += [(label + where, text) for label, text in named.items() if text]
    return lines


def whole_seed(page: TaskPage, use: TaskWorld, given: VariantWorld) -> Case:
    """Make a case of one world on the variant's seed with every tenant, to choose users and tenants from."""
    seed = {"seed": given.seed, "seed_hash": given.seed_hash} if given.seed else {}
    alone = use.model_copy(update={"tenants": None, "user": None, **seed})
    return judging.case_of(page.project, TaskSpec(id=page.spec.id, worlds=[alone], clock=page.spec.clock))
