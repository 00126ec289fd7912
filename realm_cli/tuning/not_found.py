"""Fits the line between an answer that is given and "not found"."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from realm_cli.evaluation.questions import Question
from realm_cli.learned.fitted import Fitted, Linear
from realm_cli.tuning.descent import fit_logistic
from realm_cli.tuning.rollouts import RIGHT, Roller, Rollout

_MOST_WITHHELD = 0.02  # of the answers to questions that have one
_FEWEST_OF_EACH = 3


def ask_without_sources(roller: Roller, question: Question, fits: Sequence[Fitted]) -> list[Rollout]:
    """With its files hidden, a question is one with no answer, unless another file holds that too."""
    if not question.answers or not question.sources:
        return []
    rollout = roller.run(question, fits=fits, hidden=question.sources)
    return [replace(rollout, question=replace(question, answers=()))] if rollout.f1 < RIGHT else []


def fit_answerable(rollouts: Sequence[Rollout], prior: Linear) -> Linear:
    """From the runs whose answer the evidence states: the others are "not found" wherever the line is."""
    checked = [
        (r.conclusion.signals, bool(r.question.answers))
        for r in rollouts
        if r.conclusion and r.conclusion.signals
    ]
    rows, labels = [row for row, _ in checked], np.array([label for _, label in checked], dtype=bool)
    if min(labels.sum(), (~labels).sum()) < _FEWEST_OF_EACH:
        return prior
    fitted = fit_logistic(rows, labels.tolist(), prior)
    # The line goes where both kinds would be equally likely if they were asked equally often, or lower.
    even = np.log(labels.sum() / (~labels).sum())
    lenient = np.quantile(np.array([fitted.logit(row) for row in rows])[labels], _MOST_WITHHELD)
    return replace(fitted, bias=round(fitted.bias - float(min(even, lenient)), 4))
