"""Trains the confidence proxy, the paper's 128-unit network, on whether steps turned out right."""

from collections.abc import Sequence

import numpy as np

from realm_cli.learned.proxy import Proxy
from realm_cli.learned.scorer import Scorer
from realm_cli.tuning.descent import Standardized, descend, logistic
from realm_cli.tuning.labels import LabelledStep

_HIDDEN_UNITS = 128
_WEIGHT_DECAY = 4.0  # strong, since there are fewer steps than inputs


def train_proxy(steps: Sequence[LabelledStep], embedder: str) -> Proxy:
    data = Standardized.of([step.features for step in steps])
    right = np.array([float(not step.wrong) for step in steps])
    inputs, size = data.matrix, data.matrix.shape[1] * _HIDDEN_UNITS

    def layers(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return weights[:size].reshape(-1, _HIDDEN_UNITS), weights[size:]

    def gradient(weights: np.ndarray, progress: float) -> np.ndarray:
        hidden, output = layers(weights)
        units = np.maximum(inputs @ hidden, 0)
        error = logistic(units @ output[:-1] + output[-1]) - right
        into_hidden = inputs.T @ (np.outer(error, output[:-1]) * (units > 0))
        return np.concatenate([into_hidden.ravel(), units.T @ error, [error.sum()]]) + _WEIGHT_DECAY * weights

    start = np.random.default_rng(0).normal(0, 0.05, size + _HIDDEN_UNITS + 1)
    hidden, output = layers(descend(start, gradient, steps=150, rate=0.005))
    first = hidden[:-1] / data.spreads[:, None]  # the standardization is folded in
    biases = hidden[-1] - np.array(list(data.usual.values())) @ first
    return Proxy(embedder, Scorer(list(data.usual), np.vstack([first, biases]), output))
