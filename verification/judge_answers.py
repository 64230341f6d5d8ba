"""The answers that a project's judges have given, by question and model. Trials and commands share them."""

import json
from collections.abc import Collection

from core.models import Project
from verification.models import JudgeAnswer, Model

AT_A_TIME = 500


def recall(project: Project, judge: Model, questions: Collection[str]) -> dict[str, str]:
    """Return the judge's stored answers to the questions that have these ids."""
    own, ids = project.judge_answers.filter(judge=judge.identity), list(questions)
    parts = (own.filter(question__in=ids[start : start + AT_A_TIME]) for start in range(0, len(ids), AT_A_TIME))
    return {answer.question: json.loads(answer.text_json) for part in parts for answer in part}


def remember(project: Project, judge: Model, question: str, text: str) -> str:
    """Store a readable answer, and return the one that counts. Of two that were asked at once, that is the first."""
    answer = JudgeAnswer(project=project, judge=judge.identity, question=question, text_json=json.dumps(text))
    JudgeAnswer.objects.bulk_create([answer], ignore_conflicts=True)
    return recall(project, judge, [question])[question]
