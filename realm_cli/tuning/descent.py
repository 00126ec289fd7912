"""Fitting small models in NumPy, on the little data that rollouts give."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from realm_cli.learned.fitted import Linear

Rows = Sequence[Mapping[str, float]]

_SPREAD_FLOOR = 0.1  # a signal that hardly varied must not get a huge weight


@dataclass(frozen=True)
class Standardized:
    """Rows as a matrix of deviations from each value's mean, with a last column of ones."""

    usual: dict[str, float]
    spreads: np.ndarray
    matrix: np.ndarray

    @classmethod
    def of(cls, rows: Rows) -> "Standardized":
        names = sorted({name for row in rows for name in row})
        values = np.array([[row.get(name, np.nan) for name in names] for row in rows], dtype=float)
        means, spreads = np.nanmean(values, axis=0), np.maximum(np.nanstd(values, axis=0), _SPREAD_FLOOR)
        matrix = np.column_stack([np.nan_to_num((values - means) / spreads), np.ones(len(rows))])
        return cls(dict(zip(names, means.round(4).tolist(), strict=True)), spreads, matrix)

    def to_linear(self, weights: np.ndarray) -> Linear:
        scaled = (weights[:-1] / self.spreads).round(4).tolist()
        return Linear(round(float(weights[-1]), 4), dict(zip(self.usual, scaled, strict=True)), self.usual)

    def to_weights(self, linear: Linear | None) -> np.ndarray:
        if linear is None:
            return np.zeros(self.matrix.shape[1])
        scaled = np.array([linear.weights.get(name, 0.0) for name in self.usual]) * self.spreads
        return np.append(scaled, linear.logit(self.usual))


def descend(
    start: np.ndarray, gradient: Callable[[np.ndarray, float], np.ndarray], steps: int, rate: float
) -> np.ndarray:
    """Adam. `gradient` is also told how far along the descent is, from 0 to 1."""
    weights, mean, square = start.copy(), np.zeros_like(start), np.zeros_like(start)
    for step in range(1, steps + 1):
        slope = gradient(weights, step / steps)
        mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
        direction = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
        weights -= rate * (1 - step / steps) * direction
    return weights


def logistic(logits: np.ndarray) -> np.ndarray:
    return 0.5 * (1 + np.tanh(logits / 2))


def fit_logistic(
    rows: Rows, labels: Sequence[bool], prior: Linear | None, pull: float = 5.0, bias_pull: float = 0.5
) -> Linear:
    """Logistic regression, pulled towards the prior with the force of a few rows."""
    data, wanted = Standardized.of(rows), np.array(labels, dtype=float)
    start = data.to_weights(prior)
    pulls = np.append(np.full(len(start) - 1, pull), bias_pull)

    def gradient(weights: np.ndarray, progress: float) -> np.ndarray:
        return data.matrix.T @ (logistic(data.matrix @ weights) - wanted) + pulls * (weights - start)

    return data.to_linear(descend(start, gradient, steps=400, rate=0.05))
