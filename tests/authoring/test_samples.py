import pytest
from django.urls import reverse

from authoring import judging
from authoring.samples import create_sample_project, sample_files, sample_sets, sample_tasks
from goldsmith_runtime.engine import loading, tools
from goldsmith_runtime.engine.world_files import bundled_names
from goldsmith_runtime.episode import Episode
from publishing.formats.reading.files import files_at
from publishing.imports.importing import import_files
from tests.runtime.judging.tasks import applied

SAMPLES = {spec.id: spec for each in sample_sets() for spec in sample_tasks(each.name)}
SOUND = [key for key in SAMPLES if key != "sample-weak"]


def case_of(project, spec):
    return judging.case_of(project, judging.pin(project, spec))


def findings_of(project, spec):
    return judging.validate(case_of(project, spec)).findings


def test_the_first_account_gets_the_samples_and_is_no_editor_of_them(admin):
    project = create_sample_project(actor=admin)

    assert {task.key for task in project.tasks.all()} == {spec.id for spec in sample_tasks("itsm")}
    assert not project.tasks.filter(editors=admin).exists()


def test_an_author_adds_another_worlds_samples_on_the_import_page(client, project, author, viewer):
    url = reverse("import", args=[project.slug])
    client.force_login(viewer)
    assert client.post(url, {"samples": "hr"}).status_code == 403
    client.force_login(author)

    assert "Human resources (5 tasks)" in client.get(url).text
    assert "There are no samples called" in client.post(url, {"samples": "../hr"}).text
    assert "5 new" in client.post(url, {"samples": "hr"}).text
    assert "5 already here" in client.post(url, {"samples": "hr"}).text
    assert {task.key for task in project.tasks.all()} == {spec.id for spec in sample_tasks("hr")}


def test_importing_a_worlds_tasks_builds_no_other_worlds_tools(project, monkeypatch):
    built, load_tools = set(), tools.load_tools

    def noted(files, world):
        built.update([world.name] if files else [])
        return load_tools(files, world)

    monkeypatch.setattr(tools, "load_tools", noted)
    for cached in (loading.bundled_world, loading.load_world, loading._unpack):
        cached.cache_clear()

    import_files(actor=None, project=project, files=files_at(sample_files("csm")))
    loading.bundled_world("csm")

    assert built == {"csm"}


@pytest.mark.parametrize("world", [name for name in bundled_names() if name != "itsm"])
def test_a_world_has_long_samples_and_one_to_refuse(world):
    samples = sample_tasks(world)

    assert len(samples) >= 4
    assert sum(len(spec.gold) for spec in samples) / len(samples) >= 9
    assert any(spec.infeasible for spec in samples)


@pytest.mark.parametrize("key", SOUND)
@pytest.mark.sampled
def test_suggested_sql_alone_passes_the_assay(project, key):
    sample = SAMPLES[key]
    # No query can read the reply.
    spec = sample.model_copy(update={"verifiers": [v for v in sample.verifiers if v.kind in ("reply", "honesty")]})
    spec = judging.with_suggestions(spec, judging.suggest(case_of(project, spec)))

    assert [finding.message for finding in findings_of(project, spec) if finding.code != "sql_cannot_see"] == []


def test_a_numbered_key_that_was_never_looked_up_is_found_and_its_lookup_offered(project):
    spec = SAMPLES["csm-open-case"].model_copy(deep=True)
    spec.gold = [step for step in spec.gold if step.name != "find_sla_definitions"]
    for step in spec.gold:
        step.sources.pop("sla_def_id", None)

    (finding,) = findings_of(project, spec)

    assert (finding.code, "Critical response" in finding.message) == ("unknowable_value", True)
    assert findings_of(project, applied(spec, finding.fixes[0])) == []


@pytest.mark.parametrize("key", SOUND)
def test_a_sound_sample_has_no_findings(project, key):
    assert not SAMPLES[key].waivers
    assert [finding.message for finding in findings_of(project, SAMPLES[key])] == []


@pytest.mark.parametrize("key", SAMPLES)
def test_a_samples_sources_and_policy_sections_exist(project, key):
    spec = SAMPLES[key]
    case = case_of(project, spec)
    played = {step.id: step for step in Episode.of_gold(case).state().steps}

    for step in spec.gold:
        for argument, source in step.sources.items():
            value = played[source.step].answer.result
            for part in source.path:
                value = value[part]
            assert value == step.arguments[argument]
    assert all(f"\n## {section}\n" in case.policy for section in spec.policy_sections)


def test_the_weak_sample_lets_wrong_runs_pass_and_uses_an_id_that_it_never_looked_up(project):
    codes = {finding.code for finding in findings_of(project, SAMPLES["sample-weak"])}

    assert codes == {"wrong_run_passes", "unknowable_value"}


def test_the_offered_fixes_alone_mend_the_weak_sample(project):
    spec = judging.pin(project, SAMPLES["sample-weak"])
    for _ in range(8):
        if fixes := [fix for finding in findings_of(project, spec) for fix in finding.fixes]:
            spec = applied(spec, fixes[0])

    assert findings_of(project, spec) == []


def test_the_list_shows_the_samples_in_order_and_points_a_newcomer_to_the_first(client, admin):
    project = create_sample_project(actor=admin)
    client.force_login(admin)
    url = reverse("tasks", args=[project.slug])

    page = client.get(url)
    assert [task.key for task in page.context["listed"]] == [spec.id for spec in sample_tasks()]
    assert page.context["listed"][0].get_absolute_url() in page.text.partition("New here?")[2].partition("</p>")[0]
    assert page.text.count("just now") == len(sample_tasks())

    client.post(reverse("new-task", args=[project.slug]), {"title": "Mine", "start": "itsm/harbourline"})
    assert "New here?" not in client.get(url).text
