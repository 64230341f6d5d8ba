"""On a real site, other people's pages come while one person's slow validations are still running."""

import json
import re

from tests.runtime.judging.tasks import ESCALATE, sql

# Well within a query's deadline, but the assay asks each of them for every derived run.
SLOW = "WITH RECURSIVE n(i) AS (SELECT {} UNION ALL SELECT i + 1 FROM n WHERE i < 1500000) SELECT COUNT(*) > 0 FROM n"


def address_of(page, tasks, title):
    page.goto(f"{tasks}?q={title}")
    return re.match(r".*/tasks/\d+/", page.get_by_role("link", name=title, exact=True).first.get_attribute("href"))[0]


def test_pages_do_not_wait_for_another_person_s_validations(site, page, add_person, tmp_path):
    slow = {**ESCALATE, "verifiers": [sql(SLOW.format(n), name=f"Slow {n}") for n in range(30)]}
    tasks = [{**slow, "id": f"slow{n}", "title": f"Slow{n}"} for n in range(3)] + [{**ESCALATE, "title": "Quick"}]
    (tmp_path / "tasks.json").write_text(json.dumps([{"format": "goldsmith-task/1", **each} for each in tasks]))
    project = re.search(r"/p/([^/]+)", page.url)[1]
    assert site.run("import", tmp_path / "tasks.json", "--project", project).returncode == 0
    theirs = add_person("Bo Berg", "lead")
    listing = page.url.split("?")[0]
    quick, *slow_ones = (address_of(page, listing, title) for title in ("Quick", "Slow0", "Slow1", "Slow2"))

    tabs = [f"{address}verifiers/?tab={tab}" for address in slow_ones for tab in (1, 2)]
    page.evaluate("tabs => { window.ended = 0; tabs.forEach(tab => fetch(tab).then(() => window.ended++)) }", tabs)
    for section in ("gold", "data", "verifiers"):
        assert theirs.goto(f"{quick}{section}/").ok
    assert theirs.get_by_text("Matches gold", exact=True).first.is_visible()
    assert page.evaluate("window.ended") == 0
