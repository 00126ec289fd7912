"""Right, wrong and refused, by a question's `accept`."""

import json
import runpy
from dataclasses import asdict

import pytest

from realm_cli.evaluation.grading import GRADES, grade
from realm_cli.evaluation.questions import Question, read_questions
from realm_cli.evaluation.rows import Outcome


def said(answer, detail="", cited=()):
    """With no answer, "not found"."""
    citations = [{"path": f"/docs/{path}"} for path in cited]
    return Outcome("answered" if answer else "not_found", answer, [], 1, 1, 0.1, detail, citations=citations)


@pytest.mark.parametrize(
    ("accept", "outcome", "expected"),
    [
        ([["6 month"]], said("Six (6) Months"), "right"),
        ([["6 month"]], said("16 months"), "wrong"),
        ([["1200"]], said("£1,200.00"), "right"),
        ([["1"]], said("It is free [1]."), "wrong"),
        ([["12 weeks", "paid|pay"]], said("12 weeks", "With full pay [1]."), "right"),
        ([["12 weeks", "paid|pay"]], said("12 weeks"), "wrong"),
        ([["12 weeks"]], said("It depends", "It is 12 weeks [1]."), "wrong"),
        ([["Ada"], ["Bo"]], said("Bo"), "right"),
        ([["^no"]], said("No", "It takes two years [1]."), "right"),
        ([["^no"]], said("Yes, with no limit"), "wrong"),
        ([["三階"]], said("本館の三階です"), "right"),
        ([["Ada"]], said("Ada", cited=["x/a.md", "b.md"]), "right"),
        ([["Ada"]], said("Ada", cited=["b.md"]), "wrong"),
        ([["Ada"]], said("Ada " + "and so on " * 50), "wrong"),
        ([["Ada"]], said(""), "refused"),
        ([["^no"], ["^not found"]], said(""), "right"),
        ([], said(""), "right"),
        ([], said("Ada"), "wrong"),
    ],
)
def test_the_rules(accept, outcome, expected):
    assert grade(Question(1, "?", sources=("a.md",), accept=tuple(map(tuple, accept))), outcome) == expected


@pytest.mark.parametrize("folder", ["everyday-dev", "contracts-dev", "filings-dev", "languages-dev"])
def test_grades_agree_with_the_question_sets_own_grader(shared, folder):
    reference = runpy.run_path(str(shared / "tools" / "grade.py"))["grade"]
    file = shared / "data" / "real" / folder / "questions.jsonl"
    rows = [json.loads(line) for line in file.read_text(encoding="utf-8").split("\n") if line]
    seen = set()
    for question, row, other in zip(read_questions(file), rows, [*rows[1:], rows[0]], strict=True):
        texts = [*row["answers"], *row.get("evidence", ()), *other["answers"], "Yes", "No.", ""]
        for text in texts:
            for outcome in (said(text), said("No", text, row["sources"]), said(text, cited=["other.md"])):
                seen.add(graded := grade(question, outcome))
                assert graded == reference(row, asdict(outcome)), (row["id"], outcome)
    assert seen == set(GRADES)
