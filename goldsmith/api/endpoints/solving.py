"""Blind solves. A solver is shown nothing of the task but what an agent would be."""

from pydantic import Field

from authoring.models import Solve
from core.models import Project, User
from goldsmith.api.editing import Played, played_steps
from goldsmith.api.endpoints.validation import AgentView, agent_view
from goldsmith.api.routing import endpoint
from goldsmith.api.shapes import Given, Position, Shown
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.results import Grade
from goldsmith_runtime.task_file.spec import Call, Exchange
from programme.blind_solves import services
from programme.blind_solves.status import status_of


class BlindSolve(Shown):
    id: int
    given: AgentView
    facts: dict[str, str | None] = Field(description="What the user knows. Each is null until it has been asked for.")
    steps: list[Played]
    finished: bool
    standing: str = Field(description="What the solve counts for. Empty while the task is still waiting for it.")


class FactQuestion(Given):
    fact: str


class SeenCalls(Given):
    position: Position = Field(description="How many calls you have made, so that a request sent twice counts once.")


class NextCall(SeenCalls):
    call: Call


class SolveEnding(Given):
    reply: str = ""
    note: str = ""


@endpoint("POST projects/<slug:project>/solves/", "write", BlindSolve)
def start_solve(user: User, project: Project) -> BlindSolve | None:
    """If you have one open, you get that one. Until it ends, its task and any copies are hidden from you."""
    solve = services.start_next(actor=user, project=project)
    return read_solve(solve) if solve else None


@endpoint("GET solves/<int:solve>/", "write", BlindSolve)
def read_solve(solve: Solve) -> BlindSolve:
    """Only its solver finds it."""
    case, asked = services.case_of(solve), dict(solve.asked)
    return BlindSolve(
        id=solve.pk,
        given=agent_view(case),
        facts={name: fact.answer if name in asked else None for name, fact in services.facts_of(solve).items()},
        steps=played_steps(Episode(case, solve.run).state()),
        finished=solve.finished_at is not None,
        standing=status_of(solve),
    )


@endpoint("DELETE solves/<int:solve>/", "write")
def give_up_solve(user: User, solve: Solve) -> None:
    services.give_up(actor=user, solve=solve)


@endpoint("POST solves/<int:solve>/questions/", "write", Exchange)
def ask_for_fact(user: User, solve: Solve, body: FactQuestion) -> Exchange:
    return services.ask(actor=user, solve=solve, fact=body.fact)


@endpoint("POST solves/<int:solve>/calls/", "write", BlindSolve)
def add_solve_call(user: User, solve: Solve, body: NextCall) -> BlindSolve:
    services.add_call(actor=user, solve=solve, position=body.position, call=body.call)
    return read_solve(services.get_solve(user, solve.pk))


@endpoint("POST solves/<int:solve>/take-back/", "write", BlindSolve)
def take_back_solve_call(user: User, solve: Solve, body: SeenCalls) -> BlindSolve:
    services.take_back(actor=user, solve=solve, position=body.position)
    return read_solve(services.get_solve(user, solve.pk))


@endpoint("POST solves/<int:solve>/finish/", "write", Grade)
def finish_solve(user: User, solve: Solve, body: SolveEnding) -> Grade:
    """The claims come without `shown`, which quotes the gold: a solver may have no right to see the task."""
    return services.finish(actor=user, solve=solve, reply=body.reply, note=body.note)
