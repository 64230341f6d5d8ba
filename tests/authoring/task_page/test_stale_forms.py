"""A form that was opened before someone else's change never overwrites it."""

import re
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from django.db import connection
from django.urls import reverse

from authoring.selectors import standards_of
from core.accounts.services import set_admin
from core.projects import set_role
from goldsmith_runtime.errors import UserError
from programme.targets.services import add_target, set_share
from publishing.hub import tokens
from publishing.releases.pushing import push
from publishing.releases.services import create_release
from tests.forms import form_in, opened, signed_in
from tests.programme.programme import decide, member, require, submitted, written
from verification.difficulty_filter.filtering import set_rule
from verification.difficulty_filter.sortings import rule_of
from verification.model_setup.services import save_model
from verification.models import Batch, Model
from verification.trials.selectors import budget_of
from verification.trials.services import set_budget
from worlds.editor import services as making
from worlds.services import save_policy

STANDARDS, MEMBERS = "/p/helpdesk/standards/", "/p/helpdesk/members"
API = "/api/v1/projects/helpdesk/"


@pytest.fixture
def model(db):
    return save_model(actor=None, model=Model(name="Small", provider="openai", model_id="small"), key="first-key-1234")


def test_stale_standards_are_refused_with_what_changed_and_both_changes_can_be_kept(lead, project):
    form = opened(lead, STANDARDS)
    require(project, approvals_needed=3, checklist=["Is it fair?", "Is it clear?"], blind_solve=True)
    refused = form.send(guidelines="Be brief.")
    assert refused.status_code == 409 and standards_of(project).guidelines == ""
    assert "Approvals needed is now <strong>3" in refused.text and "Guidelines is now" not in refused.text
    assert form_in(refused).send().status_code == 302
    kept = standards_of(project)
    assert (kept.guidelines, kept.approvals_needed, kept.blind_solve, len(kept.checklist)) == ("Be brief.", 3, True, 2)


def test_where_both_changed_a_value_theirs_is_shown_and_ones_own_stays_in_the_form(lead, project):
    form = opened(lead, STANDARDS)
    require(project, guidelines="Theirs.\nIn two lines.")
    refused = form.send(guidelines="Mine.")
    assert "Theirs.<br>In two lines." in refused.text and form_in(refused).fields["guidelines"] == ["Mine."]


def test_a_mistake_in_a_stale_form_does_not_make_it_fresh(lead, project):
    form = opened(lead, STANDARDS)
    require(project, approvals_needed=3)
    assert form_in(form.send(min_steps=-1)).send(min_steps=1).status_code == 409


def test_going_back_to_ones_own_saved_form_is_no_conflict(lead, project):
    form = opened(lead, STANDARDS)
    form.send(guidelines="One\r\nTwo")
    assert form.send(guidelines="One\r\nTwo", min_steps=2).status_code == 302


@pytest.mark.django_db(transaction=True)
def test_of_leads_who_save_at_once_one_wins(project):
    forms = [opened(member(project, f"Lead{number} L", "lead"), STANDARDS) for number in range(4)]

    def save(number):
        try:
            return forms[number].send(min_steps=number + 1).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        statuses = list(threads.map(save, range(4)))
    assert sorted(statuses) == [302, 409, 409, 409] and standards_of(project).min_steps == statuses.index(302) + 1


def test_a_stale_share_or_removal_of_a_target_is_refused(lead, author, project):
    target = add_target(actor=lead, project=project, count=10, people=[author])
    form = opened(lead, "/p/helpdesk/targets/", action := reverse("target", args=[project.slug, target.pk]))
    set_share(actor=None, target=target, person=author, count=7)
    assert form.send(remove="").status_code == 409
    refused = form.send(person=author.pk, count=4)
    assert "Ada Author 7" in refused.text and target.assignments.get().count == 7
    assert 'value="4"' in refused.text and f'value="{author.pk}" selected' in refused.text
    form_in(refused, action).send(person=author.pk, count=4)
    assert target.assignments.get().count == 4


def test_a_refused_new_target_keeps_what_was_typed(lead, author, viewer, project):
    refused = opened(lead, "/p/helpdesk/targets/").send(count=2_000_000, tag="vpn", tier="single", person=author.pk)
    kept = form_in(refused).fields
    assert refused.status_code == 422 and "from 1 to 1,000,000" in refused.text
    assert [kept[name] for name in ("tag", "tier", "person")] == [["vpn"], ["single"], [str(author.pk)]]


@pytest.mark.parametrize("typed", [{"role": "viewer"}, {"remove": ""}])
def test_a_role_that_changed_meanwhile_stays(lead, author, project, typed):
    form = opened(lead, MEMBERS, f"{MEMBERS}/{author.pk}")
    set_role(actor=None, project=project, user=author, role="lead")
    refused = form.send(**typed)
    assert refused.status_code == 409 and "Ada Author’s role is now <strong>lead" in refused.text
    assert author.memberships.get().role == "lead"


def test_adding_someone_who_became_a_member_meanwhile_keeps_their_role(lead, outsider, project):
    form = opened(lead, MEMBERS)
    set_role(actor=None, project=project, user=outsider, role="lead")
    assert "is a member already" in form.send(email=outsider.email, role="viewer").text
    assert outsider.memberships.get().role == "lead"


def test_an_account_that_changed_meanwhile_is_not_deactivated_unseen(admin, author):
    form = opened(admin, "/people", f"/people/{author.pk}")
    set_admin(actor=None, user=author, admin=True)
    assert "Ada Author’s account is now <strong>an admin" in form.send(change="deactivate").text
    author.refresh_from_db()
    assert author.is_active


def test_a_stale_model_is_refused_and_its_key_is_not_shown(admin, model):
    address = reverse("model", args=[model.pk])
    form, removal = opened(admin, address), opened(admin, address, reverse("remove-model", args=[model.pk]))
    model.max_calls, model.input_price, model.output_price = 3, Decimal("1.5"), Decimal(10)
    save_model(actor=None, model=model, key="second-key-1234")
    assert removal.send().status_code == 409
    refused = form.send(timeout=45)
    assert refused.status_code == 409 and "Calls at once is now <strong>3" in refused.text
    assert "Key is now <strong>another one" in refused.text and model.sealed_key not in refused.text
    assert form_in(refused).send().status_code == 302
    model.refresh_from_db()
    assert (model.timeout, model.max_calls, model.input_price, model.is_offered) == (45, 3, Decimal("1.5"), True)


def test_a_stale_budget_is_refused(lead, project):
    action = reverse("trials-budget", args=[project.slug])
    form = opened(lead, reverse("trials-rule", args=[project.slug]), action)
    set_budget(actor=None, project=project, dollars=Decimal(50))
    refused = form.send(dollars="900")
    assert refused.status_code == 409 and "is now <strong>50<" in refused.text and budget_of(project) == 50
    form_in(refused, action).send()
    assert budget_of(project) == 900


def test_a_stale_rule_is_refused(lead, project, model):
    rule = {"actor": None, "project": project, "models": [model], "hard_below": 20, "easy_above": 80}
    set_rule(**rule, k=4)
    form = opened(lead, reverse("trials-rule", args=[project.slug]))
    set_rule(**rule, k=9)
    assert form.send(off=1).status_code == 409
    form_in(form.send(hard_below=5)).send()
    assert (rule_of(project).k, rule_of(project).hard_below) == (9, 5)


def test_trials_do_not_start_on_more_tasks_than_the_estimate_showed(lead, project, model):
    written(lead, project, "one")
    form = opened(lead, reverse("trials", args=[project.slug]), reverse("trials-start", args=[project.slug]))

    def estimated():
        estimate = form.client.get(reverse("trials-estimate", args=[project.slug]), form.fields)
        return re.search(r'name="seen" value="([\w.]+)"', estimate.text)[1]

    seen = estimated()
    written(lead, project, "two")
    refused = form.send(seen=seen)
    assert "That is now 2 tasks" in refused.text and "outdated" in refused["HX-Trigger"] and not Batch.objects.exists()
    form.send(seen=estimated())
    assert Batch.objects.get().trials.count() == 8


@pytest.fixture
def desks(lead, project):
    schema = b"CREATE TABLE desk (id INTEGER PRIMARY KEY, name TEXT);"
    world = making.create_world(actor=lead, project=project, title="Desks", file="desks.sql", data=schema)
    making.edit_policy(actor=lead, world=world, edits=world.edits, text="Be kind.")
    making.publish(actor=lead, world=world, edits=world.edits)
    return world


def test_a_worlds_policy_form_does_not_overwrite_a_policy_saved_elsewhere(lead, project, desks):
    form = opened(lead, reverse("world-policy", args=[project.slug, desks.name]))
    save_policy(actor=lead, project=project, name=desks.name, text="Be quick.")
    refused = form.send(edits=desks.edits, policy="Be kind and fair.")
    assert refused.status_code == 409 and "is now <strong>Be quick." in refused.text
    form_in(refused).send(edits=desks.edits)
    assert project.worlds.get().policy == "Be kind and fair."


def test_adopting_a_copy_does_not_take_back_a_policy_published_since(lead, author, project, desks):
    copy = making.copy_world(actor=author, project=project, title="Mine", source=desks.name)
    making.edit_policy(actor=lead, world=desks, edits=desks.edits, text="Be quick.")
    making.publish(actor=lead, world=desks, edits=desks.edits)
    with pytest.raises(UserError, match="has changed since this copy was taken"):
        making.adopt_into_original(actor=lead, world=copy, edits=copy.edits)
    later = making.copy_world(actor=author, project=project, title="Later", source=desks.name)
    making.edit_policy(actor=author, world=later, edits=later.edits, text="Be quick and fair.")
    assert making.adopt_into_original(actor=lead, world=later, edits=later.edits).policy == "Be quick and fair."


def test_stale_release_and_hub_forms_are_refused(lead, author, project, run_jobs, unread):
    decide(lead, submitted(author, project))
    new = opened(lead, reverse("release-new", args=[project.slug]))
    release = create_release(actor=lead, project=project, version="1.0", licence="cc-by-4.0")
    run_jobs()
    release.refresh_from_db()
    refused = new.send(version="1.1", licence="cc-by-4.0")
    assert refused.status_code == 409 and "The last release is now <strong>1.0" in refused.text
    assert form_in(refused).fields["version"] == ["1.1"] and project.releases.count() == 1

    tokens.save_token(actor=None, project=project, token="hf_the_first")
    page, arguments = signed_in(lead).get(release.get_absolute_url()), [project.slug, release.pk]
    token, pushing = (form_in(page, reverse(name, args=arguments)) for name in ("release-token", "release-push"))
    tokens.save_token(actor=None, project=project, token="hf_the_second")
    assert token.send(token="hf_the_third").status_code == 409 and tokens.token_of(project) == "hf_the_second"
    push(actor=None, release=release, dataset="acme/theirs", send=False)
    refused = pushing.send(dataset="acme/mine")
    assert refused.status_code == 409 and "acme/theirs" in refused.text
    assert form_in(refused, pushing.action).fields["dataset"] == ["acme/mine"]


@pytest.mark.parametrize(
    ("address", "method", "target", "first", "second"),
    [
        ("{api}standards/", "PATCH", "", {"min_steps": 2}, {"min_steps": 3}),
        ("{api}budget/", "PUT", "", {"dollars": 2}, {"dollars": 3}),
        ("{api}sorting-rule/", "PUT", "", {"models": [1], "k": 2}, {"models": [1], "k": 3}),
        ("{api}targets/{target}/", "PUT", "{address}assignments/{person}/", {"count": 2}, {"count": 3}),
        ("{api}members/{person}/", "POST", "{api}members/", {"role": "lead"}, {"role": "viewer"}),
        ("/api/v1/people/{person}/", "PATCH", "", {"is_admin": True}, {"is_active": False}),
        ("/api/v1/models/{model}/", "PUT", "", {"timeout": 2}, {"timeout": 3}),
    ],
)
def test_the_api_checks_a_version_if_it_is_given_one(
    admin, author, project, model, address, method, target, first, second
):
    wanted, client = add_target(actor=None, project=project, count=5), signed_in(admin)
    ids = {"api": API, "target": wanted.pk, "person": author.pk, "model": model.pk}
    address = address.format(**ids)
    more = {"role": {"email": author.email}, "timeout": {"provider": "openai", "model_id": "small"}}
    more = (more | {"models": {"models": [model.pk]}}).get(next(iter(first)), {})

    def write(body, **headers):
        send = getattr(client, method.lower())
        return send(target.format(address=address, **ids) or address, body | more, "application/json", headers=headers)

    version = client.get(address)["ETag"]
    assert write(first, If_Match=version).status_code < 300
    refused = write(second, If_Match=version)
    assert refused.status_code == 409 and refused.json()["error"]["details"]["changed"]
    assert write(second).status_code < 300
