"""Scores of rollouts as Markdown cells, with 95% bootstrap intervals."""

from collections.abc import Sequence

import numpy as np

from realm_cli.evaluation.summary import bootstrap_interval


def points(values: Sequence[float], sign: str = "") -> str:
    """For differences, subtract question by question first: that is what pairs them."""
    low, high = bootstrap_interval(100 * np.array(values, dtype=float))
    return f"{100 * np.mean(values):{sign}.1f} [{low:{sign}.0f}, {high:{sign}.0f}]"


def gain(rollouts: Sequence, others: Sequence) -> str:
    """On the questions that both have run."""
    return points([one.f1 - other.f1 for one, other in zip(rollouts, others, strict=False)], "+")


def costs(rollouts: Sequence) -> tuple[str, str]:
    retrievals, tokens = np.mean([(r.answer.retrievals, r.answer.tokens) for r in rollouts], axis=0)
    return f"{retrievals:.2f}", f"{tokens:.0f}"


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
