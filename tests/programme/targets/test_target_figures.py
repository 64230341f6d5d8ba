from programme.blind_solves.services import start_next
from programme.targets.services import add_target
from tests.forms import signed_in
from tests.programme.programme import decide, member, require, submitted

API = "/api/v1/projects/helpdesk/"


def test_an_author_who_sees_only_their_own_tasks_gets_the_true_figures(lead, author, project):
    bea = member(project, "Bea Writer", "author")
    add_target(actor=lead, project=project, count=10, people=[author, bea])
    decide(lead, submitted(bea, project, "hers"))
    submitted(author, project, "mine")
    require(project, authors_see_all=False)
    [whole] = signed_in(lead).get(f"{API}targets/").json()["results"]
    assert whole["total"] == {"wanted": 10, "approved": 1, "submitted": 1, "in_hand": 0}
    client, own = signed_in(author), whole | {"shares": whole["shares"][:1]}
    assert client.get(f"{API}targets/").json()["results"] == [own]
    assert client.get(f"{API}agenda/").json()["assignments"] == [own]
    page = client.get("/p/helpdesk/targets/").text
    assert "1 of 10 approved" in page and "Bea Writer" not in page


def test_a_task_counts_for_its_blind_solver_too(lead, author, project):
    add_target(actor=lead, project=project, count=10)
    require(project, blind_solve=True)
    submitted(author, project)
    start_next(actor=lead, project=project)
    assert signed_in(lead).get(f"{API}targets/").json()["results"][0]["total"]["submitted"] == 1
