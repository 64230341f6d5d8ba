import re

from authoring import judging
from authoring.drafts.services import Draft
from authoring.following_values.expanding import finding_key
from authoring.following_values.substitution import JUDGED, SAID, Substitution
from goldsmith_runtime.engine.wording import shown
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.runs.sources import leaves, source_key
from goldsmith_runtime.task_file.spec import MAX_PARAMETERS, MAX_VARIANTS, TaskSpec, Variant, Waiver

LONGEST_OFFERED = 80
# Inside a sentence: a run of capitalised words and numbers, such as “Pier 4” or “INC-000039”.
_NAMED = re.compile(r"(?<=[^.!?\n] )[A-Z0-9][\w@.-]*\w(?: [A-Z0-9](?:[\w-]*\w)?)*")


def own_values(spec: TaskSpec) -> list[str]:
    """List the values worth marking as parameters. One that a step takes from an earlier answer follows by itself."""
    typed = [
        value
        for step in spec.gold
        for path, value in leaves(step.arguments)
        if not step.sources.keys() & {path[0], source_key(path)}
    ]
    given = [value for _, value in leaves([spec.persona.facts if spec.persona else {}, typed])]
    texts = [*_NAMED.findall(spec.request), *(str(value) for value in given if not isinstance(value, bool))]
    marked = set(spec.parameters.values())
    return [text for text in dict.fromkeys(texts) if 0 < len(text) <= LONGEST_OFFERED and text not in marked]


def places_of(spec: TaskSpec, value: str) -> list[str]:
    """List the parts of the task in which a variant would replace the value."""
    before = spec.to_json()
    after = Substitution({value: f"{value}?"}).in_task(spec, (*SAID, *JUDGED)).to_json()
    return [key for key in (*SAID, *JUDGED) if before.get(key) != after.get(key)]


def mark_parameter(draft: Draft, name: str, value: str) -> None:
    with draft.editing(f"Marked the parameter “{name}”") as spec:
        if not (name and value):
            raise UserError("Pick a value, and give it a name.")
        if name in spec.parameters or value in spec.parameters.values():
            raise UserError("A parameter already has that name or that value.")
        if len(spec.parameters) >= MAX_PARAMETERS:
            raise UserError(f"A task may have up to {MAX_PARAMETERS} parameters.")
        if not places_of(spec, value):
            raise UserError(
                f"The task does not say {shown(value)} anywhere. It has to be whole words, in the same case."
            )
        spec.parameters[name] = value


def remove_parameter(draft: Draft, name: str) -> None:
    with draft.editing(f"Removed the parameter “{name}”") as spec:
        spec.parameters.pop(name, None)
        for variant in spec.variants:
            variant.values.pop(name, None)


def save_variant(draft: Draft, variant: Variant, replacing: str | None) -> None:
    with draft.editing(f"Saved the variant “{variant.name}”") as spec:
        others = [own.name.casefold() for own in spec.variants if own.name != replacing]
        if variant.name.casefold() in others:
            raise UserError(f"There is already a variant called {shown(variant.name)}.")
        if len(others) >= MAX_VARIANTS:
            raise UserError(f"A task may have up to {MAX_VARIANTS} variants.")
        if not (variant.values or variant.worlds):
            raise UserError("Give the variant something of its own: a value, an acting user, a tenant or a seed.")
        position = next((n for n, own in enumerate(spec.variants) if own.name == replacing), len(spec.variants))
        spec.variants[position : position + 1] = [variant]
        spec.variants = judging.pin(draft.task.project, spec).variants
        if replacing:
            for waiver in _waivers_of(spec, replacing):
                waiver.finding = finding_key(variant.name, waiver.finding.removeprefix(finding_key(replacing, "")))


def remove_variant(draft: Draft, name: str) -> None:
    with draft.editing(f"Removed the variant “{name}”") as spec:
        spec.variants = [variant for variant in spec.variants if variant.name != name]
        # Left behind, its reasons would answer the findings of the next variant of that name.
        spec.waivers = [waiver for waiver in spec.waivers if waiver not in _waivers_of(spec, name)]


def _waivers_of(spec: TaskSpec, name: str) -> list[Waiver]:
    """Return a variant's reasons. The keys of "Leave: urgent" start as those of "Leave" do, so they are left out."""
    longer = tuple(finding_key(other.name, "") for other in spec.variants if len(other.name) > len(name))
    alike = (waiver for waiver in spec.waivers if waiver.finding.startswith(finding_key(name, "")))
    return [waiver for waiver in alike if not waiver.finding.startswith(longer)]
