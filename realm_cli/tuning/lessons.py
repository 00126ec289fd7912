"""What one question teaches about pausing, and the fit that a set of such lessons gives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from realm_cli.evaluation.questions import Question
from realm_cli.learned.fitted import Fitted
from realm_cli.learned.proxy import Proxy
from realm_cli.reasoning.pausing.confidence import is_flat
from realm_cli.tuning.bandit import train_policy
from realm_cli.tuning.descent import fit_logistic
from realm_cli.tuning.labels import LabelledStep, label_steps
from realm_cli.tuning.proxy import train_proxy
from realm_cli.tuning.rollouts import Branch, Roller

_FOLDS = 4
_STEPS_FOR_A_PROXY = 100  # with fewer, the one that there is does better


@dataclass(frozen=True)
class Lesson:
    steps: list[LabelledStep]
    branches: list[Branch]


def study(roller: Roller, question: Question) -> Lesson:
    if not question.answers:
        return Lesson([], [])
    measured = roller.measured(question)
    return Lesson(label_steps(measured, roller.searcher), roller.branches(measured))


def learn(lessons: Sequence[Lesson], prior: Fitted, embedder: str) -> Fitted:
    steps = [step for lesson in lessons for step in lesson.steps]
    branches = [branch for lesson in lessons for branch in lesson.branches]
    is_enough = len(steps) >= _STEPS_FOR_A_PROXY
    proxy = train_proxy(steps, embedder) if is_enough else prior.proxy
    asks = not is_flat([(step.signals.get("confidence"), step.signals.get("support", 1.0)) for step in steps])
    rows = [step.signals for step in steps]
    if not asks:
        rows = [_without_confidence(row) for row in rows]
        branches = [replace(branch, signals=_without_confidence(branch.signals)) for branch in branches]
        if is_enough:
            unseen = _unseen_proxy_confidences(steps, embedder)
            rows = [row | {"proxy_confidence": value} for row, value in zip(rows, unseen, strict=True)]
        elif (standing := proxy or Proxy.shipped()).embedder == embedder:
            rows = [
                row | {"proxy_confidence": standing.confidence(s.features)}
                for row, s in zip(rows, steps, strict=True)
            ]
    missing = fit_logistic(rows, [step.missing for step in steps], prior.missing)
    policy = train_policy(branches, missing, prior.policy)
    return replace(prior, asks_confidence=asks, missing=missing, policy=policy, proxy=proxy)


def _without_confidence(signals: dict[str, float]) -> dict[str, float]:
    return {name: value for name, value in signals.items() if name != "confidence"}


def _unseen_proxy_confidences(steps: list[LabelledStep], embedder: str) -> list[float]:
    """Each from a proxy that was not trained on that step, or its weight would be far too high."""
    folds = [at * _FOLDS // len(steps) for at in range(len(steps))]
    proxies = [
        train_proxy([step for step, own in zip(steps, folds, strict=True) if own != fold], embedder)
        for fold in range(_FOLDS)
    ]
    return [proxies[fold].confidence(step.features) for step, fold in zip(steps, folds, strict=True)]
