"""Reading the filter's rule and what it has made of tasks."""

from collections.abc import Iterable

from authoring.models import Task
from core.models import Project
from goldsmith_runtime.agent.setup import digest_of, grading_digest, visible_digest
from goldsmith_runtime.task_file.spec import TaskSpec
from goldsmith_runtime.version import grader_version
from verification.models import FilterRule, Sort, Sorting


def rule_of(project: Project) -> FilterRule | None:
    return FilterRule.objects.filter(project=project).first()


def content_of(spec: TaskSpec) -> str:
    return digest_of([visible_digest(spec, with_plan=True), grading_digest(spec)])


def sorting_of(project: Project, spec: TaskSpec) -> Sorting | None:
    """Find how the filter sorted this draft or revision."""
    found = project.sortings.filter(task_key=spec.id, content=content_of(spec)).first()
    return found and _as_it_stands(found)


def sorts_of(project: Project, tasks: Iterable[Task]) -> dict[str, Sorting]:
    """Map the ids of these drafts to their sortings. Only those that were ever sorted have their content read."""
    found = project.sortings.filter(task_key__in=[task.key for task in tasks])
    if not found:
        return {}
    drafts = project.tasks.filter(key__in=found.values("task_key"))
    contents = {task.key: content_of(task.spec) for task in drafts}
    return {each.task_key: _as_it_stands(each) for each in found if each.content == contents.get(each.task_key)}


def _as_it_stands(sorting: Sorting) -> Sorting:
    """Show a sort by other rules as under way, even before the job that follows an upgrade has come to it."""
    if sorting.grader != grader_version():
        sorting.sort, sorting.reason, sorting.evidence = Sort.RUNNING, "", []
    return sorting
