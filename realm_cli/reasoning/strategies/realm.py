"""ReaLM-Retrieve (Guo, Wu and Yiu, 2026): reason in steps, and search when a step is uncertain."""

import math
from collections.abc import Generator, Iterator

from realm_cli.reasoning.answer import final_read
from realm_cli.reasoning.events import Event
from realm_cli.reasoning.free_steps import FreeSteps
from realm_cli.reasoning.guided_steps import GuidedSteps
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.steps import Claim, Stepper, repeats
from realm_cli.reasoning.support import find_backing
from realm_cli.reasoning.uncertainty import ask_confidence, decide, entity_entropy
from realm_cli.retrieval.compression import Excerpt
from realm_cli.retrieval.result import Result
from realm_cli.retrieval.words import share_held, stems

_FIRST_LOOK_PASSAGES = 5
_ALWAYS_READ = 2
_LIKELY = 0.15
_PAUSE_PASSAGES = 2
_RESTATES = 0.7
# Tokens of evidence.
_FIRST_LOOK_BUDGET = 300
_EXPLANATION_BUDGET = 640
_PAUSE_BUDGET = 100
_RUNNER_UP_GAP = 2.0
_LEAST_LOGIT = -4.0  # a passage less relevant than this to the pause's query would only distract


def answer(run: Run) -> Iterator[Event]:
    thinks = run.settings.think and run.model.chat.think_tags is not None
    return reason(run, FreeSteps(run) if thinks else GuidedSteps(run))


def reason(run: Run, stepper: Stepper) -> Iterator[Event]:
    stepper.begin([])  # so that the room left for evidence is known
    run.require_room()
    results = run.search(run.question, _FIRST_LOOK_PASSAGES)
    budget = _EXPLANATION_BUDGET if run.explains else _FIRST_LOOK_BUDGET
    excerpts = run.compress(run.question, _worth_reading(results, run.explains), budget)
    stepper.begin((yield from run.deliver(run.question, results, excerpts)))
    claims: list[Claim] = []
    while claim := (yield from stepper.write_step()):
        if claim.is_empty:
            yield run.record(claim.text, decision="it claims nothing new")
            continue
        query = yield from _judge(run, stepper, claim)
        excerpts = (yield from _fetch(run, query, claim)) if query else []
        if excerpts:
            stepper.inject(claim, excerpts)
        if claim.is_paragraph or not excerpts:  # a guided step that was rewound no longer stands
            claims.append(claim)
    yield from stepper.conclude()
    yield from final_read(run, claims)


def _worth_reading(results: list[Result], explains: bool) -> list[Result]:
    """A passage that is probably not needed costs time and misleads; a pause can still fetch it."""
    if explains:  # it takes in whatever is on the subject, and so must not be given anything that is not
        return results[:1] + [
            r for r in results[1:] if r.score >= _LIKELY or r.scores.get("rerank", -math.inf) > 0
        ]
    return results[:_ALWAYS_READ] + [result for result in results[_ALWAYS_READ:] if result.score >= _LIKELY]


def _judge(run: Run, stepper: Stepper, claim: Claim) -> Generator[Event, None, str | None]:
    """Score the step and report it. Returns what to search for, if it calls for a pause."""
    queries = [step.query for step in run.steps if step.query]
    hindrance = None
    if claim.settled:
        hindrance = "it was answered again after a pause"
    elif len(queries) >= run.settings.max_pauses:
        hindrance = "no pauses are left"
    measured = {
        "confidence": None if hindrance else ask_confidence(run, stepper.confidence_probe),
        "entity_entropy": entity_entropy(run, claim),
        "support": find_backing(run, claim).support,
    }
    signals = {name: round(value, 3) for name, value in measured.items() if value is not None}
    decision = decide(signals, run.settings.threshold)
    query = stepper.query_for(claim) if decision.pause and not hindrance else None
    if query and repeats(query, queries):
        query, hindrance = None, "that search was already made"
    yield run.record(
        claim.text,
        uncertainty=round(decision.uncertainty, 3),
        signals=signals,
        paused=query is not None,
        query=query,
        decision=f"{decision.reason}, but {hindrance}" if decision.pause and hindrance else decision.reason,
    )
    return query


def _fetch(run: Run, query: str, claim: Claim) -> Generator[Event, None, list[Excerpt]]:
    """Sentences already in view may come again: next to the step, they are read where they matter."""
    # A step that only restates the question needs a search that goes further than the first look did.
    restates = share_held(stems(run.question), stems(query)) >= _RESTATES
    hops = run.settings.hops + 1 if restates and run.settings.hops else 0
    results = run.search(
        query,
        _PAUSE_PASSAGES + hops,
        hops=hops,
        reasoning=claim.text if run.settings.reasoning_search else "",
    )
    seen = {excerpt.result.stored.id for excerpt in run.evidence}
    wanted = [result for result in results if result.score >= _LIKELY]
    budget = 2 * _PAUSE_BUDGET
    if not hops or all(result.stored.id in seen for result in wanted):
        logits = {result: result.scores.get("rerank", -math.inf) for result in results}
        least = max([_LEAST_LOGIT, *(logit - _RUNNER_UP_GAP for logit in logits.values())])
        wanted, budget = [result for result in results if logits[result] >= least], _PAUSE_BUDGET
    excerpts = run.compress(query, wanted, budget)
    return (yield from run.deliver(query, results, excerpts))
