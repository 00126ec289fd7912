"""Each strategy's means, and how sure they and their differences are, by a paired bootstrap."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from realm_cli.evaluation import metrics
from realm_cli.evaluation.grading import GRADES, grade
from realm_cli.evaluation.questions import Question
from realm_cli.evaluation.rows import Outcome

MEASURES = ("em", "f1", "recall", *GRADES, "retrievals", "tokens", "seconds")
_RESAMPLES = 2000
_SEED = 0


def summarize(
    questions: list[Question], outcomes: Mapping[str, list[Outcome]], *, score_answers: bool = True
) -> dict[str, Any]:
    """`{strategies, baseline}`, as `realm eval --json` prints it."""
    scores = {name: _score_all(questions, own, score_answers) for name, own in outcomes.items()}
    baseline = "single" if "single" in scores else next(iter(scores))
    strategies = {}
    for name, own in scores.items():
        summary: dict[str, Any] = {"questions": len(questions)}
        summary |= {measure: float(own[measure].mean()) if measure in own else None for measure in MEASURES}
        summary["counts"] = {measure: len(values) for measure, values in own.items()}
        summary["intervals"] = {measure: bootstrap_interval(values) for measure, values in own.items()}
        # Subtracting question by question, before resampling, is what pairs the comparison.
        gaps = {measure: own[measure] - scores[baseline][measure] for measure in own if name != baseline}
        summary["differences"] = {
            measure: {"mean": float(gap.mean()), "interval": bootstrap_interval(gap)}
            for measure, gap in gaps.items()
        }
        strategies[name] = summary
    return {"strategies": strategies, "baseline": baseline}


def score(question: Question, outcome: Outcome, score_answers: bool = True) -> dict[str, float]:
    """The measures that apply; which those are depends on the question alone."""
    scores = {"retrievals": outcome.retrievals, "tokens": outcome.tokens, "seconds": outcome.seconds}
    if question.sources:
        scores["recall"] = metrics.recall(outcome.sources, question.sources)
    if question.accept is not None and score_answers:
        scores |= {name: float(name == grade(question, outcome)) for name in GRADES}
    if question.answers is None or not score_answers:
        return scores
    declined = outcome.status == "not_found"
    if declined or not question.answers:
        return scores | dict.fromkeys(("em", "f1"), float(declined and not question.answers))
    answer = outcome.answer or ""
    scores["em"] = max(metrics.exact_match(answer, gold) for gold in question.answers)
    scores["f1"] = max(metrics.f1(answer, gold) for gold in question.answers)
    return scores


def bootstrap_interval(values: np.ndarray) -> list[float] | None:
    """The 95% percentile interval of the mean; None for a single value, which says nothing of spread."""
    if len(values) < 2:
        return None
    draws = np.random.default_rng(_SEED).integers(len(values), size=(_RESAMPLES, len(values)))
    return np.percentile(values[draws].mean(axis=1), [2.5, 97.5]).tolist()


def _score_all(
    questions: list[Question], outcomes: list[Outcome], score_answers: bool
) -> dict[str, np.ndarray]:
    rows = [score(*pair, score_answers) for pair in zip(questions, outcomes, strict=True)]
    columns = {measure: [row[measure] for row in rows if measure in row] for measure in MEASURES}
    return {measure: np.array(values, dtype=float) for measure, values in columns.items() if values}
