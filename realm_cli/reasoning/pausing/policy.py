"""From a step's signals to a decision: go on, or pause with which query and how much evidence."""

import random
from dataclasses import dataclass
from typing import Protocol

from realm_cli.learned.fitted import QUERIES, Fitted, Linear

Signals = dict[str, float]

DEFAULT_THRESHOLD = 0.5
CLEARLY_UNSUPPORTED = 0.35

_PROMISING = 0.3  # the look-ahead from which a search for an unsupported step paid on train

# For a model that nothing was fitted to. A signal that falls as doubt rises has a minus sign.
_WEIGHTS = {
    "confidence": -0.35,
    "proxy_confidence": -0.15,
    "entity_entropy": 0.20,
    "support": -0.25,
    "lookahead": 0.10,
    "undescribed": 0.05,
    "absent": 0.05,
    "consistency": -0.20,
}
_BORDERLINE = 0.04
_UNBACKED = "the evidence in view does not back it"


@dataclass(frozen=True)
class Pause:
    """`query` is what the step lacks; that with the step as reasoning; or the question, one hop further."""

    query: str = "step"
    wide: bool = False


@dataclass(frozen=True)
class Decision:
    uncertainty: float | None
    pause: Pause | None
    reason: str
    borderline: bool = False  # it is worth sampling the step again before deciding


class Policy(Protocol):
    def decide(self, signals: Signals, step: int) -> Decision: ...

    def threshold_for(self, signals: Signals) -> float | None:
        """The uncertainty from which a step with these other signals pauses, if there is one."""
        return None


def default_policy(fitted: Fitted | None) -> Policy:
    return LearnedPolicy(fitted) if fitted else ThresholdPolicy(DEFAULT_THRESHOLD, None)


def is_promising(signals: Signals) -> bool:
    return signals.get("lookahead", 1.0) >= _PROMISING


def uncertainty_of(signals: Signals, fitted: Fitted | None) -> float | None:
    """The fitted chance that evidence is missing, or else a weighted mean of the doubts."""
    if fitted:
        return fitted.missing.chance(signals)
    weights = {name: weight for name, weight in _WEIGHTS.items() if name in signals}
    doubt = sum(w * signals[name] if w > 0 else -w * (1 - signals[name]) for name, w in weights.items())
    return doubt / sum(map(abs, weights.values())) if weights else None


@dataclass(frozen=True)
class ThresholdPolicy(Policy):
    threshold: float
    fitted: Fitted | None

    def decide(self, signals: Signals, step: int) -> Decision:
        uncertainty = uncertainty_of(signals, self.fitted)
        if signals.get("support", 1) < CLEARLY_UNSUPPORTED:  # a model is often sure of what it made up
            return Decision(uncertainty, Pause(), _UNBACKED)
        if uncertainty is None:
            return Decision(None, None, "nothing was measured")
        borderline = abs(uncertainty - self.threshold) < _BORDERLINE
        if uncertainty >= self.threshold:
            return Decision(uncertainty, Pause(), f"uncertainty reached {self.threshold:g}", borderline)
        return Decision(uncertainty, None, f"uncertainty is below {self.threshold:g}", borderline)

    def threshold_for(self, signals: Signals) -> float | None:
        return self.threshold


def bandit_context(signals: Signals, missing: Linear) -> Signals:
    """Rewards are too noisy to weigh every signal anew, so most count only through the uncertainty."""
    own = {name: signals[name] for name in ("support", "lookahead") if name in signals}
    return own | {"uncertainty": missing.chance(signals)}


@dataclass(frozen=True)
class LearnedPolicy(Policy):
    """The bandit's likeliest action. It cannot settle for "not found" while a search has some promise."""

    fitted: Fitted

    def decide(self, signals: Signals, step: int) -> Decision:
        context, heads = bandit_context(signals, self.fitted.missing), self.fitted.policy
        chance = heads["pause"].chance(context)
        borderline = abs(chance - 0.5) < _BORDERLINE
        uncertainty = context["uncertainty"]
        if chance >= 0.5:
            return Decision(uncertainty, self.pause(signals), "a search pays at such a step", borderline)
        if signals.get("support", 1) < CLEARLY_UNSUPPORTED and is_promising(signals):
            return Decision(uncertainty, Pause(), _UNBACKED)
        return Decision(uncertainty, None, "a search seldom pays at such a step", borderline)

    def threshold_for(self, signals: Signals) -> float | None:
        head = self.fitted.policy["pause"]
        if (slope := head.weights.get("uncertainty", 0.0)) <= 0:
            return None
        at_zero = head.logit(bandit_context(signals, self.fitted.missing) | {"uncertainty": 0.0})
        return round(min(max(-at_zero / slope, 0.0), 1.0), 3)

    def pause(self, signals: Signals) -> Pause:
        context, heads = bandit_context(signals, self.fitted.missing), self.fitted.policy
        return Pause(
            max(QUERIES, key=lambda query: heads[query].logit(context)), heads["wide"].logit(context) > 0
        )


@dataclass(frozen=True)
class RandomPolicy(Policy):
    """For comparison: the moment is drawn by lot, and the pause is then made as well as any other."""

    rate: float
    seed: str
    fitted: Fitted | None

    def decide(self, signals: Signals, step: int) -> Decision:
        pause = LearnedPolicy(self.fitted).pause(signals) if self.fitted else Pause()
        drawn = random.Random(f"{self.seed} {step}").random() < self.rate
        return Decision(uncertainty_of(signals, self.fitted), pause if drawn else None, "it was drawn by lot")
