"""The answers to a protocol's own questions, summed up. Free text is left to answers.csv."""

import statistics
from collections import defaultdict
from typing import Any

from railsim.trials.design.questionnaires import Question
from railsim.trials.report.dataset import Dataset


def answer_summaries(dataset: Dataset) -> dict[str, list[tuple[str, str, int]]]:
    """By questionnaire: each question or score, its summary, and how many answers it had."""
    included = [each for each in dataset.studied if not each.row.excluded]
    given = defaultdict(list)
    for row in (row for each in included for row in each.answers if row.answer is not None):
        given[row.questionnaire, row.question].append(row.answer)
    found: dict[str, list[tuple[str, str, int]]] = {}
    for asked in dataset.design.questionnaires:
        rows = []
        for question in asked.questions:
            if answers := given[asked.name, question.name]:
                text = "Consent" if question.type == "consent" else question.text
                rows.append((text, _summary(question, answers), len(answers)))
        for column in asked.scored_questions():
            holders = [each.columns for each in included] + [r.row for r in dataset.analysed_runs]
            if scores := [row[column] for row in holders if row.get(column) is not None]:
                rows.append((f"Score: {column}", _mean_and_range(scores), len(scores)))
        if rows:
            found[f"{asked.title or asked.name} ({asked.name})"] = rows
    return found


def _summary(question: Question, answers: list[Any]) -> str:
    if question.type in ("scale", "number"):
        return _mean_and_range(answers)
    if question.type == "choice":
        counts = {
            option: sum(f" | {option} | " in f" | {answer} | " for answer in answers)
            for option in question.options
        }
        return "; ".join(f"{option}: {count}" for option, count in counts.items())
    return "Given" if question.type == "consent" else "See answers.csv"


def _mean_and_range(values: list[float]) -> str:
    return f"Mean {statistics.fmean(values):.2f}, from {min(values):g} to {max(values):g}"
