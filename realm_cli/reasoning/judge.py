"""Scores a step, puts it to the policy, and reports what was decided."""

from collections.abc import Generator

from realm_cli.reasoning.events import Event
from realm_cli.reasoning.pauses import Search, search_for
from realm_cli.reasoning.policy import (
    DEFAULT_THRESHOLD,
    PROMISING,
    Decision,
    LearnedPolicy,
    Policy,
    RandomPolicy,
    Signals,
    ThresholdPolicy,
)
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.signals.consistency import consistency
from realm_cli.reasoning.signals.measure import measure
from realm_cli.reasoning.steps import Claim, Stepper, repeats


def judge(run: Run, stepper: Stepper, claim: Claim) -> Generator[Event, None, Search | None]:
    """Returns what to search for, if the step calls for a pause."""
    queries = [step.query for step in run.steps if step.query]
    hindrance = None
    if claim.settled:
        hindrance = "it was answered again after a pause"
    elif len(queries) >= run.settings.max_pauses:
        hindrance = "no pauses are left"
    policy, signals = _policy(run), measure(run, stepper, claim, may_pause=not hindrance)
    decision = policy.decide(signals, len(run.steps))
    if decision.pause and queries and _has_nothing_to_find(run, claim, signals):
        decision = Decision(decision.uncertainty, None, "the look-ahead found nothing more on it")
    samples = decision.borderline and not hindrance and run.measures("consistency")
    if samples and (agreement := consistency(run, stepper, claim)) is not None:
        signals["consistency"] = round(agreement, 3)
        decision = policy.decide(signals, len(run.steps))
    search = search_for(run, stepper, claim, decision.pause) if decision.pause and not hindrance else None
    if search and repeats(search.query, queries):
        search, hindrance = None, "that search was already made"
    reason = f"{decision.reason}, but {hindrance}" if decision.pause and hindrance else decision.reason
    if "proxy_confidence" in signals:
        reason += "; this model's stated confidence is flat, so a proxy stands in"
    yield run.record(
        claim.text,
        uncertainty=decision.uncertainty and round(decision.uncertainty, 3),
        signals=signals,
        paused=search is not None,
        query=search and search.query,
        decision=reason,
    )
    return search


def _has_nothing_to_find(run: Run, claim: Claim, signals: Signals) -> bool:
    """A free thought muses on much that no folder holds. After one pause, another needs some promise."""
    is_musing = claim.is_paragraph and not claim.admits_gap
    is_default = not run.policy and run.settings.threshold is None and run.settings.random_pauses is None
    return is_musing and is_default and signals.get("lookahead", 1.0) < PROMISING


def _policy(run: Run) -> Policy:
    settings = run.settings
    if run.policy:
        return run.policy
    if settings.random_pauses is not None:
        return RandomPolicy(settings.random_pauses, run.question, run.fitted)
    if run.fitted and settings.threshold is None:
        return LearnedPolicy(run.fitted)
    return ThresholdPolicy(
        DEFAULT_THRESHOLD if settings.threshold is None else settings.threshold, run.fitted
    )
