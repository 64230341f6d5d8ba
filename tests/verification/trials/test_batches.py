"""Retries, limits, budgets and cancelling."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.http import Http404
from django.utils import timezone

from core.jobs import handler, queueing, running
from core.models import Job
from goldsmith_runtime.agent import asking
from goldsmith_runtime.agent.setup import Setup
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.providers.transcript import Usage
from tests.model_server import completion, fails, in_turn, plays, says
from tests.site import wait_for
from tests.verification.trials.tasks import finds, raises, task
from verification.models import Trial
from verification.trials import scheduling, services
from verification.trials.estimates import estimate
from verification.trials.in_process import run_here
from verification.trials.order import Order
from verification.trials.selectors import spent
from worlds.services import save_policy


@pytest.fixture
def threaded(transactional_db, monkeypatch):
    """Commits are real, so threads see them, and no message goes to a broker."""
    monkeypatch.setattr(queueing, "_send", lambda job_id, queue: None)


def in_thread(job_id):
    try:
        running.run_job(job_id)
    finally:
        connection.close()


def test_a_passing_fault_is_retried_and_leaves_a_note(attempt):
    trial, _ = attempt(task(), in_turn(fails(500), says(""), raises(), fails(503), says("Done.")))
    assert trial.outcome == "pass"
    assert [turn.role for turn in trial.turns].count("note") == 3
    assert trial.cost == Decimal("0.03"), "The empty answer was paid for too."


def test_retry_after_is_honoured(attempt):
    _, server = attempt(task(), in_turn(fails(429, headers={"Retry-After": 1}), says("Done.")))
    assert server.requests[1].at - server.requests[0].at >= 1


def test_waits_double_until_the_trial_is_invalid(attempt, monkeypatch):
    waits = []
    monkeypatch.setattr(asking, "FIRST_WAIT", 1)
    monkeypatch.setattr("verification.trials.journal.StoredJournal.pause", lambda _, seconds: waits.append(seconds))
    trial, _ = attempt(task(), in_turn(fails(500, "Out of order.")))
    assert [int(wait) for wait in waits] == [1, 2, 4, 8, 16]
    assert (trial.outcome, trial.cause, trial.error) == ("invalid", "agent", "The provider answered 500: Out of order.")


@pytest.mark.parametrize("reply", [fails(400), fails(401), fails(429, headers={"Retry-After": 86400})])
def test_a_lasting_fault_is_invalid_at_once(attempt, reply):
    trial, server = attempt(task(), in_turn(reply))
    assert (trial.outcome, len(server.requests)) == ("invalid", 1)


def test_a_retried_trial_goes_on_from_its_last_turn(project, author, attempt, run_jobs):
    trial, server = attempt(task(), in_turn(finds(), raises(), fails(401), says("Done.")))
    assert services.retry(actor=author, project=project, trials=Trial.objects.all()) == 1
    run_jobs()
    assert (trial.outcome, Trial.objects.get().outcome, len(server.requests)) == ("invalid", "pass", 4)
    assert server.requests[3].body == server.requests[2].body
    assert services.retry(actor=author, project=project, trials=Trial.objects.all()) == 0


def test_a_retry_finds_the_policy_that_the_project_lacked(project, author, attempt, run_jobs):
    trial, _ = attempt(task(policy="late"), plays(task()))
    assert "no policy named late" in trial.error
    save_policy(actor=None, project=project, name="late", text="Be helpful.")
    services.retry(actor=author, project=project, trials=Trial.objects.all())
    run_jobs()
    assert Trial.objects.get().outcome == "pass"


def test_a_finished_batch_queues_its_sequel_once(start, model_server, run_jobs):
    seen = []
    handler("sequel")(lambda job: seen.append((job.payload, Trial.objects.filter(outcome="").count())))
    batch = start(task(), model_server(plays(task())).add_model(max_calls=2), k=3, then="sequel")
    assert Job.objects.count() == 2, "A model has only as many jobs as it may have calls."
    run_jobs()
    assert seen == [({"batch": batch.pk}, 0)]


def test_a_small_batch_overtakes_a_large_one(start, model_server, run_jobs):
    model = model_server(in_turn(says("Done."))).add_model(max_calls=1)
    large, small = start(task(), model, k=3), start(task(), model)
    run_jobs()
    assert list(Trial.objects.order_by("finished_at").values_list("batch", flat=True))[:2] == [large.pk, small.pk]


def test_a_trial_whose_workers_keep_dying_ends_invalid(start, model_server):
    batch = start(task(), model_server(plays(task())).add_model())
    Job.objects.update(state="running", losses=queueing.MAX_LOSSES - 1, overdue_at=timezone.now())
    queueing.reap()
    batch.refresh_from_db()
    assert (batch.trials.get().cause, bool(batch.finished_at)) == ("worker", True)


def test_the_limit_on_calls_holds_among_many_threads(threaded, start, model_server):
    now, most = set(), []

    def script(request):
        now.add(id(request))
        most.append(len(now))
        time.sleep(0.15)
        now.remove(id(request))
        return says("Done.")

    batch = start(task(), model_server(script).add_model(max_calls=2), k=6)
    assert [trial.outcome for trial in run_here(list(batch.trials.all()), threads=6)] == ["fail"] * 6
    assert max(most) == 2


def test_a_trials_own_thread_never_connects_to_the_database(threaded, start, model_server):
    trial = start(task(), model_server(plays(task())).add_model()).trials.get()

    def run():
        running.run_job(trial.job_id)
        return connection.connection

    with ThreadPoolExecutor() as pool:
        assert pool.submit(run).result() is None
    assert Trial.objects.get().outcome == "pass"


def test_a_dead_workers_call_counts_until_its_lease_ends(threaded, start, model_server):
    server = model_server(in_turn(says("Done.")))
    model = server.add_model(max_calls=1)
    dead, waiting = start(task(), model, k=2).trials.all()
    running.claim(dead.job_id)
    Trial.objects.filter(pk=dead.pk).update(calling=model, calling_attempt=1)
    ends_at = time.monotonic() + 0.7
    Job.objects.update(overdue_at=timezone.now() + timedelta(seconds=0.7))
    running.run_job(scheduling.give_job(waiting).pk)
    assert server.requests[0].at >= ends_at


def test_the_budget_holds_however_many_trials_run_at_once(threaded, project, lead, start, model_server):
    services.set_budget(actor=lead, project=project, dollars=Decimal("0.051"))
    server = model_server(lambda request: replace(finds(), delay=0.05))
    batch = start(task(), server.add_model(input_price=0, output_price=100, max_tokens=101), k=8)
    assert {trial.cause for trial in run_here(list(batch.trials.all()), threads=8)} == {"budget"}
    assert (spent(project), len(server.requests)) == (Decimal("0.05"), 5)
    services.set_budget(actor=lead, project=project, dollars=spent(project))
    with pytest.raises(UserError, match="spent its budget"):
        start(task(), batch.trials.first().model)


def test_a_batch_whose_estimate_fits_the_budget_finishes(threaded, project, lead, model_server):
    server = model_server(lambda request: replace(plays(task())(request), delay=0.02))
    order = Order([task()], [server.add_model(max_tokens=32_000)], k=4)
    budget = estimate(actor=None, project=project, order=order).cost
    assert budget < order.models[0].price.most_for(0, 32_000)  # Less than could be set aside for one call.
    services.set_budget(actor=lead, project=project, dollars=budget)
    batch = services.start(actor=None, project=project, order=order, hold=True)
    assert [trial.outcome for trial in run_here(list(batch.trials.all()), threads=4)] == ["pass"] * 4
    assert all(request.body["max_tokens"] * Decimal(50) / 1_000_000 < budget for request in server.requests)


def test_an_answer_that_the_budget_cut_short_is_put_down_to_the_budget(project, lead, attempt):
    services.set_budget(actor=lead, project=project, dollars=Decimal("0.2"))
    trial, _ = attempt(task(), in_turn(completion({"content": "I was about"}, "length")))
    assert (trial.outcome, trial.cause) == ("invalid", "budget")


def test_too_many_tools_are_said_before_the_batch_starts(project, model_server):
    worlds = [{"world": name, "seed": "harbourline"} for name in ("itsm", "hr")]
    server, spec = model_server(plays(task())), task(worlds=worlds, tools=None)
    caution, _ = estimate(actor=None, project=project, order=Order([spec], [server.add_model()])).cautions
    assert "would offer 182 tools, and some providers take at most 128" in caution
    for limited in (
        server.add_model("small", max_tools=128),
        server.add_model("o", base_url="https://api.openai.com/v1"),
    ):
        with pytest.raises(UserError, match=f"182 tools, and {limited.name} takes at most 128"):
            services.start(actor=None, project=project, order=Order([spec], [limited]))
    assert not project.batches.exists()


def test_a_stored_setting_that_cannot_be_honoured_stops_the_batch_before_it_starts(start, model_server):
    model = model_server(plays(task())).add_model(provider="openai", model_id="gpt-4.1", effort="high")
    with pytest.raises(UserError, match=r"settings of scripted\. No reasoning effort"):
        start(task(), model)


def test_the_estimate_says_when_the_budget_leaves_no_room_for_a_call(project, lead, model_server):
    order = Order([task()], [model_server(plays(task())).add_model()])
    services.set_budget(actor=lead, project=project, dollars=estimate(actor=None, project=project, order=order).cost)
    assert "so some or all trials may stop at it" in estimate(actor=None, project=project, order=order).cautions[-1]


def test_a_budget_needs_a_price(project, lead, start, model_server):
    services.set_budget(actor=lead, project=project, dollars=Decimal(5))
    with pytest.raises(UserError, match="price for scripted"):
        start(task(), model_server(plays(task())).add_model(input_price=None, output_price=None))


def test_a_budget_set_later_needs_a_price_before_a_retry(project, lead, start, model_server):
    batch = start(task(), model_server(plays(task())).add_model(input_price=None, output_price=None))
    services.cancel(actor=lead, batch=batch)
    services.set_budget(actor=lead, project=project, dollars=Decimal(5))
    with pytest.raises(UserError, match="price for scripted"):
        services.retry(actor=lead, project=project, trials=batch.trials.all())


def test_cancelling_saves_the_call_under_way_and_makes_no_other(threaded, author, start, model_server):
    release = threading.Event()
    server = model_server(lambda request: release.wait(30) and finds())
    batch = start(task(), server.add_model(max_calls=1), k=3)
    with ThreadPoolExecutor() as pool:
        work = pool.submit(in_thread, Job.objects.get().pk)
        wait_for(lambda: server.requests)
        assert services.cancel(actor=author, batch=batch) == 3
        release.set()
        work.result()
    assert [(trial.outcome, trial.cause) for trial in batch.trials.all()] == [("invalid", "cancelled")] * 3
    assert (len(server.requests), spent(batch.project), Job.objects.count()) == (1, Decimal("0.01"), 1)


def test_a_worker_that_was_given_up_for_lost_writes_nothing(threaded, start, model_server):
    release = threading.Event()
    server = model_server(lambda request: release.wait(30) and says("Late."))
    batch = start(task(), server.add_model())
    with ThreadPoolExecutor() as pool:
        work = pool.submit(in_thread, Job.objects.get().pk)
        wait_for(lambda: server.requests)
        Job.objects.update(attempts=2)
        release.set()
        work.result()
    trial = batch.trials.get()
    assert (trial.outcome, [turn.role for turn in trial.turns]) == ("", ["system", "user"])


def test_the_estimate_follows_the_order_and_the_budget(project, lead, viewer, model_server):
    model = model_server(plays(task())).add_model()
    services.set_budget(actor=lead, project=project, dollars=Decimal("0.5"))

    def guess(**order):
        return estimate(actor=viewer, project=project, order=Order([task()], [model], **order))

    assert (
        guess().cost
        == model.price.of(Usage(input_tokens=guess().input_tokens, output_tokens=guess().output_tokens))
        > 0
    )
    assert (guess(k=10).trials, guess(k=10).cost) == (10, 10 * guess().cost)
    assert guess(setup=Setup(tools="all")).cost > guess(setup=Setup(tools="plus_5")).cost > guess().cost
    assert (guess().exceeds_budget, guess(k=10).exceeds_budget) == (False, True)


@pytest.mark.parametrize(
    ("fields", "error"), [({"k": 0}, "from 1 to"), ({"setup": Setup(plan="expert")}, "raise-impact")]
)
def test_a_bad_order_is_refused(db, model_server, fields, error):
    with pytest.raises(UserError, match=error):
        Order([task()], [model_server(plays(task())).add_model()], **fields)


def test_only_writers_start_and_stop_trials_and_only_leads_set_the_budget(
    project, viewer, outsider, author, start, model_server
):
    model = model_server(plays(task())).add_model()
    batch = start(task(), model)
    for actor, refusal in ((viewer, PermissionDenied), (outsider, Http404)):
        with pytest.raises(refusal):
            services.start(actor=actor, project=project, order=Order([task()], [model]))
        with pytest.raises(refusal):
            services.cancel(actor=actor, batch=batch)
        with pytest.raises(refusal):
            services.retry(actor=actor, project=project, trials=batch.trials.all())
    with pytest.raises(PermissionDenied):
        services.set_budget(actor=author, project=project, dollars=None)
