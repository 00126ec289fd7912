"""The one decision: from a step's signals to going on, or pausing with which query and how much evidence."""

import random
from collections.abc import Callable
from dataclasses import dataclass

from realm_cli.learned.fitted import QUERIES, Fitted, Linear

Signals = dict[str, float]


@dataclass(frozen=True)
class Pause:
    """`query` is what the step lacks; that with the step as reasoning; or the question, one hop further."""

    query: str = "step"
    wide: bool = False  # twice the evidence


@dataclass(frozen=True)
class Decision:
    uncertainty: float | None
    pause: Pause | None
    reason: str
    threshold: float | None = None  # the uncertainty from which the step would pause


# From a step's signals and its number.
Policy = Callable[[Signals, int], Decision]


def decide(signals: Signals, fit: Fitted, threshold: float | None = None) -> Decision:
    """A given `threshold` takes the place of the fit's own."""
    uncertainty = fit.missing.chance(signals)
    line = _threshold_of(fit.policy["pause"]) if threshold is None else threshold
    if uncertainty < line:
        return Decision(uncertainty, None, "the evidence seems to be enough", line)
    reason = (
        "the model doubts that it has all it needs"
        if is_unsure(signals.get("confidence"))
        else "the step names things that the passages say too little about"
    )
    return Decision(uncertainty, likeliest_pause(signals, fit), reason, line)


def is_unsure(confidence: float | None) -> bool:
    return confidence is not None and confidence < 0.5


def by_lot(rate: float, seed: str, fit: Fitted) -> Policy:
    """For comparison: the moment is drawn by lot, and the pause is then made as well as any other."""

    def draw(signals: Signals, step: int) -> Decision:
        is_drawn = random.Random(f"{seed} {step}").random() < rate
        pause = likeliest_pause(signals, fit) if is_drawn else None
        return Decision(fit.missing.chance(signals), pause, "it was drawn by lot")

    return draw


def likeliest_pause(signals: Signals, fit: Fitted) -> Pause:
    context, heads = bandit_context(signals, fit.missing), fit.policy
    query = max(QUERIES, key=lambda query: heads[query].logit(context))
    return Pause(query, heads["wide"].logit(context) > 0)


def bandit_context(signals: Signals, missing: Linear) -> Signals:
    """Rewards are too noisy to weigh each signal anew, so they count only through the uncertainty."""
    return {"uncertainty": missing.chance(signals)}


def _threshold_of(head: Linear) -> float:
    """The uncertainty at which the policy is as likely to pause as not."""
    slope = max(head.weights.get("uncertainty", 0.0), 1e-6)
    return round(min(max(-head.logit({"uncertainty": 0.0}) / slope, 0.0), 1.0), 3)
