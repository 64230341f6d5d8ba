"""Setting up models, and keeping their keys."""

import pytest

from core.models import AuditEntry
from tests.model_server import calls, fails, in_turn, plays
from tests.verification.trials.tasks import task
from verification.model_keys import endpoint_of, variable_of
from verification.models import Model

KEY = "fake-key-for-tests"


@pytest.fixture
def server(model_server):
    return model_server(in_turn(calls("ping", {"word": "hello"})))


@pytest.fixture
def save(client, admin, server):
    client.force_login(admin)

    def save(pk="new", **fields):
        usual = {"provider": "compatible", "model_id": "local", "base_url": server.url}
        limits = {"max_tokens": 1000, "max_calls": 2, "timeout": 30}
        return client.post(f"/models/{pk}", usual | limits | fields, follow=True).text

    return save


def connect(client):
    return client.post(f"/models/{Model.objects.get().pk}/test").text


def test_a_key_is_used_but_never_stored_or_shown_as_it_is(client, save, server):
    pages = [save(key=KEY), client.get(f"/models/{Model.objects.get().pk}").text, connect(client)]
    assert "and called a tool" in pages[-1]
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    records = [*Model.objects.values(), *AuditEntry.objects.values(), endpoint_of(Model.objects.get())]
    assert KEY not in str([pages, records, save(key=KEY, max_calls=0)])


def test_an_edit_keeps_the_key_unless_told_to_forget_it(save):
    save(key=KEY)
    save(Model.objects.get().pk, effort="high")
    assert endpoint_of(Model.objects.get()).key == KEY
    save(Model.objects.get().pk, forget_key="on")
    assert endpoint_of(Model.objects.get()).key == ""


def test_a_stored_key_does_not_follow_a_changed_address(client, save, model_server):
    elsewhere = model_server(in_turn(fails(500)))
    save(key=KEY)
    assert "enter the key again" in save(Model.objects.get().pk, base_url=elsewhere.url)
    Model.objects.update(base_url=elsewhere.url)
    assert "must enter it again" in connect(client)
    assert elsewhere.requests == []


def test_a_key_can_come_from_the_environment(client, save, server, monkeypatch):
    save(key_variable="LOCAL_API_KEY")
    assert "LOCAL_API_KEY is not set" in connect(client)
    monkeypatch.setenv("LOCAL_API_KEY", f"{KEY}\n")
    assert "Works" in connect(client)
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize(
    ("provider", "base_url", "variable"),
    [
        ("openai", "", "OPENAI_API_KEY"),
        ("openai", "https://gateway.example/v1", ""),
        ("azure", "https://ours.openai.azure.com", "AZURE_OPENAI_API_KEY"),
        ("azure", "https://ours.openai.azure.com.example", ""),
    ],
)
def test_a_providers_usual_variable_is_for_its_own_address_only(provider, base_url, variable):
    assert variable_of(Model(provider=provider, base_url=base_url)) == variable


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"base_url": ""}, "needs a base URL"),
        ({"base_url": "localhost:8080"}, "looks like http"),
        ({"base_url": "http://localhost:port"}, "looks like http"),
        ({"base_url": "http://me:secret@localhost/v1"}, "cannot hold a password"),
        ({"provider": "bedrock"}, "Give a region"),
        ({"provider": "vertex", "region": "elsewhere.example/"}, "Give a region"),
        ({"key_variable": "GOLDSMITH_SECRET_KEY"}, "end in _API_KEY"),
        ({"key": "two words"}, "Copy it again"),
        ({"input_price": 1}, "both prices"),
    ],
)
def test_a_bad_setting_is_explained_and_nothing_is_stored(save, fields, error):
    assert error in save(**fields)
    assert not Model.objects.exists()


def test_two_models_cannot_share_a_name(save):
    save()
    assert "Another model has this name" in save()


def test_a_model_with_trials_keeps_its_id_and_leaves_them_behind(client, save, server, start, run_jobs):
    server.script = plays(task())
    save(key=KEY)
    model = Model.objects.get()
    batch = start(task(), model)
    assert "Add a new one instead" in save(model.pk, model_id="another")
    assert client.post(f"/models/{model.pk}/remove").status_code == 422
    run_jobs()
    assert "No model is set up" in client.post(f"/models/{model.pk}/remove", follow=True).text
    assert (batch.trials.get().model.name, Model.objects.get().sealed_key) == ("local", "")


def test_only_admins_reach_the_pages(client, lead, server):
    pk = server.add_model().pk
    client.force_login(lead)
    statuses = [client.get(path).status_code for path in ("/models", "/models/new", f"/models/{pk}")]
    statuses += [client.post(f"/models/{path}").status_code for path in ("new", pk, f"{pk}/test", f"{pk}/remove")]
    assert (set(statuses), server.requests) == ({403}, [])
