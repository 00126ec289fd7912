"""Trains the policy by REINFORCE on the paper's reward, replaying stored branches in place of new ones."""

from collections.abc import Sequence

import numpy as np

from realm_cli.learned.fitted import HEADS, QUERIES, Linear
from realm_cli.reasoning.pausing.decide import bandit_context
from realm_cli.tuning.descent import Standardized, descend, logistic
from realm_cli.tuning.rollouts import PAUSES, Branch, Rollout

_FIRST_CALL_COST, _LAST_CALL_COST = 0.5, 0.1  # the paper's schedule
_TOKEN_COST = 1e-4  # stands for latency: on a CPU, time goes by tokens, and they can be counted exactly
_SCHEDULED = 0.3  # the share of training over which the cost of a call falls
# Towards the prior, for each head. The kind of pause moves slowly, or one lucky kind would decide all.
_PULLS = np.array([0.3, *[3.0] * (len(HEADS) - 1)])


def reward(rollout: Rollout, call_cost: float = _LAST_CALL_COST) -> float:
    """A lucky guess earns nothing, since a user would have been told "not found"."""
    is_guess = rollout.answer.status == "answered" and rollout.conclusion and not rollout.conclusion.backed
    f1 = 0 if is_guess else rollout.f1
    return f1 - call_cost * rollout.answer.retrievals - _TOKEN_COST * rollout.answer.tokens


def train_policy(branches: Sequence[Branch], missing: Linear, prior: dict[str, Linear]) -> dict[str, Linear]:
    data = Standardized.of([bandit_context(b.signals, missing) for b in branches])
    start = np.column_stack([data.to_weights(prior.get(head)) for head in HEADS])
    # Going on is the baseline: its reward is known exactly, so only pauses have an advantage.
    gains = np.array([reward(b.rollout, 0) - reward(b.unpaused, 0) for b in branches])
    calls = np.array([b.rollout.answer.retrievals - b.unpaused.answer.retrievals for b in branches])
    explored = np.array([b.siblings / len(PAUSES) for b in branches])
    was_wide = np.array([float(b.pause.wide) for b in branches])
    was_query = np.array([[float(b.pause.query == query) for query in QUERIES] for b in branches])

    def gradient(weights: np.ndarray, progress: float) -> np.ndarray:
        logits = data.matrix @ weights
        pause, wide = logistic(logits[:, 0]), logistic(logits[:, 1])
        query = np.exp(logits[:, 2:] - logits[:, 2:].max(axis=1, keepdims=True))
        query /= query.sum(axis=1, keepdims=True)
        chance = pause * np.where(was_wide, wide, 1 - wide) * (query * was_query).sum(axis=1)
        importance = chance / explored  # the policy's chance of this pause, over the explorer's
        advantage = gains - np.interp(progress, (0, _SCHEDULED), (_FIRST_CALL_COST, _LAST_CALL_COST)) * calls
        log_slopes = np.column_stack([1 - pause, was_wide - wide, was_query - query])
        return _PULLS * (weights - start) - data.matrix.T @ ((importance * advantage)[:, None] * log_slopes)

    weights = descend(start, gradient, steps=1500, rate=0.03)
    return {head: data.to_linear(column) for head, column in zip(HEADS, weights.T, strict=True)}
