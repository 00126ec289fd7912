"""Scores a step, puts it to the policy, and reports what was decided."""

from collections.abc import Generator

from realm_cli.reasoning.events import Event
from realm_cli.reasoning.pausing.consistency import consistency
from realm_cli.reasoning.pausing.measure import measure
from realm_cli.reasoning.pausing.pauses import Search, search_for
from realm_cli.reasoning.pausing.policy import (
    Decision,
    Policy,
    RandomPolicy,
    ThresholdPolicy,
    default_policy,
    is_promising,
)
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.steps.claim import Claim, Stepper, repeats


def judge(run: Run, stepper: Stepper, claim: Claim) -> Generator[Event, None, Search | None]:
    """Returns what to search for, if the step calls for a pause."""
    queries = [step.query for step in run.steps if step.query]
    hindrance = None
    if claim.settled:
        hindrance = "it was answered again after a pause"
    elif len(queries) >= run.settings.max_pauses:
        hindrance = "no pauses are left"
    chosen = _chosen_policy(run)
    policy = chosen or default_policy(run.fitted)
    signals = measure(run, stepper, claim, may_pause=not hindrance)
    decision = policy.decide(signals, len(run.steps))
    is_musing = claim.is_paragraph and not claim.admits_gap
    # A free thought muses on much that no folder holds. After one pause, another needs some promise.
    if decision.pause and queries and is_musing and not chosen and not is_promising(signals):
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
        threshold=None if hindrance else policy.threshold_for(signals),
    )
    return search


def _chosen_policy(run: Run) -> Policy | None:
    settings = run.settings
    if run.policy:
        return run.policy
    if settings.random_pauses is not None:
        return RandomPolicy(settings.random_pauses, run.question, run.fitted)
    return None if settings.threshold is None else ThresholdPolicy(settings.threshold, run.fitted)
