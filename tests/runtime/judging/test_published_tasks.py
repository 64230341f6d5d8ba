import json

from authoring import judging
from goldsmith_runtime.task_file.spec import TaskSpec
from publishing.formats.reading.files import files_at
from publishing.imports.importing import import_files
from tests.runtime.judging.tasks import findings, mended


def test_the_offered_fixes_alone_mend_every_weak_task(shared, project):
    import_files(actor=None, project=project, files=files_at([shared / "data" / "itsmbench"]))
    tasks = [
        task for name in ("sql", "defect") for task in json.loads((shared / "cases" / f"{name}_tasks.json").read_text())
    ]

    def case_of(task):
        return judging.case_of(project, TaskSpec.model_validate(task))

    outcomes = {task["id"]: mended(case_of, task) for task in tasks}
    left = [(name, finding.message) for name, (case, _) in outcomes.items() for finding in findings(case)]
    # Only the author can say where a code in the gold's text comes from.
    assert [(name, "says “ZX-4471” in the gold" in message) for name, message in left] == [("text_nobody_gave", True)]
    assert sum(bool(labels) for _, labels in outcomes.values()) == 30
