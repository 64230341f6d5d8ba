"""The judge and the simulated user of a project's trials."""

from dataclasses import replace

from django.db import transaction

from core import audit
from core.access import Actor, require
from core.models import Project
from verification.models import Model, NamedExaminers
from verification.trials.order import Order


def named_by(project: Project) -> NamedExaminers:
    named = NamedExaminers.objects.filter(project=project).select_related("judge", "simulator").first()
    return named or NamedExaminers(project=project)


@transaction.atomic
def name_examiners(*, actor: Actor, project: Project, judge: Model | None, simulator: Model | None) -> None:
    """Name the project's judge and simulated user, for the batches that start later."""
    require(actor, project, "manage")
    NamedExaminers.objects.update_or_create(project=project, defaults={"judge": judge, "simulator": simulator})
    names = {"judge": judge and judge.name, "simulator": simulator and simulator.name}
    audit.record(actor=actor, project=project, action="examiners.named", subject=project.slug, **names)


def judge_and_simulator(project: Project, first: Model) -> tuple[Model, Model]:
    """Return the project's judge and simulated user. `first` plays a part for which the project names nobody."""
    named = named_by(project)
    return named.judge or first, named.simulator or first


def with_examiners(project: Project, order: Order) -> Order:
    """Give the order a judge and a simulated user where it has none."""
    judge, simulator = judge_and_simulator(project, order.models[0])
    return replace(order, judge=order.judge or judge, simulator=order.simulator or simulator)
