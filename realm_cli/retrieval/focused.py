"""Search within the documents that a question names. A passage from elsewhere has to earn its place."""

from copy import copy
from dataclasses import replace

from realm_cli.learned.scorer import HopScorers, sigmoid
from realm_cli.retrieval.direct import find_direct, fused_pool
from realm_cli.retrieval.hops.link_hop import LinkHop
from realm_cli.retrieval.lookup import Lookup
from realm_cli.retrieval.reading.choice import Choice
from realm_cli.retrieval.result import Result

_MOST_OPENINGS = 4
# An opening says what a document is, who made it and when. It scores at least this logit, and so is shown
# unless enough other passages are relevant.
_OPENING_FLOOR = -3.0
_OUTSIDERS_READ = 4
_OUTSIDER_COST = 2.0  # logits
_LIKELY_HOP = 0.5
_KEPT_IN_FRONT = 2  # passages of the documents that nothing from elsewhere displaces


def search_documents(
    lookup: Lookup, topic: str, choice: Choice, wanted: int, hops: int, scorers: HopScorers
) -> list[Result]:
    """`lookup` has the whole question, and `topic` is what it asks of the documents."""
    openings = lookup.index.catalogue.openings(choice.passages)[:_MOST_OPENINGS]
    inside = find_direct(lookup.reworded(topic).within(choice.passages), wanted, also=openings)
    for result in inside:
        if result.stored.id in openings:
            result.score = max(result.score, sigmoid(_OPENING_FLOOR))
    inside.sort(key=lambda result: -result.score)
    if not inside or (lookup.among is not None and lookup.among <= choice.passages):
        return inside
    closed = choice.files | choice.rivals
    reached = _hops_out(lookup, inside, closed, scorers) if hops else []
    outside = {r.stored.vector_id: r for r in [*_outsiders(lookup, inside[0], closed), *reached]}
    for result in inside:
        outside.pop(result.stored.vector_id, None)
    front, rest = inside[:_KEPT_IN_FRONT], inside[_KEPT_IN_FRONT:]
    for result in outside.values():
        result.score = min(result.score, front[-1].score)
    return front + sorted([*outside.values(), *rest], key=lambda result: -result.score)


def _outsiders(lookup: Lookup, best: Result, closed: frozenset[int]) -> list[Result]:
    """Those that answer the whole question, names and all, about as well as the documents' best does."""
    pool = [
        result for result in fused_pool(lookup, 3 * _OUTSIDERS_READ) if result.stored.file_id not in closed
    ]
    pool = pool[:_OUTSIDERS_READ]
    for result, logit in zip(
        pool, lookup.relevance(lookup.intent, [r.titled_text for r in pool]), strict=True
    ):
        result.scores["rerank"] = logit
        result.score = sigmoid(logit - _OUTSIDER_COST)
    return [
        result for result in pool if result.scores["rerank"] > max(best.scores["rerank"] - _OUTSIDER_COST, 0)
    ]


def _hops_out(
    lookup: Lookup, inside: list[Result], closed: frozenset[int], scorers: HopScorers
) -> list[Result]:
    sources = [copy(result) for result in inside]  # the hop scores its results afresh
    search = LinkHop(lookup, sources)
    steps = [step for step in search.steps_from(sources) if step.target.file_id not in closed]
    search.take(steps, scorers.step, _OUTSIDERS_READ)
    reached = [r for r in search.ranking(scorers.result) if r.hop and r.score >= _LIKELY_HOP]
    for result in reached:
        assert result.hop
        result.hop = replace(result.hop, source=inside[sources.index(result.hop.source)])
    return reached
