"""Search within the documents that a question names. A passage from elsewhere has to earn its place."""

from copy import copy
from dataclasses import replace

from realm_cli.learned.scorer import HopScorers, sigmoid
from realm_cli.retrieval.cues.choice import Choice
from realm_cli.retrieval.direct import best_first, find_direct, fused_pool, leading, spread_over_files
from realm_cli.retrieval.hops.features import Step
from realm_cli.retrieval.hops.link_hop import LinkHop
from realm_cli.retrieval.lookup import Lookup
from realm_cli.retrieval.result import Result
from realm_cli.text.references import is_document_kind

# Within one document all passages share a subject, and the reranker tells them apart less well than the
# question's own words do. One that lacks them all loses this many logits, if the best match is a good one.
_WORDS_WEIGHT = 10.0
_GOOD_BM25 = 4.0
_MOST_OPENINGS = 4
_MOST_WORDS_OF_A_GENERAL_QUESTION = 2
_OUTSIDERS_READ = 4
_OUTSIDER_COST = 2.0  # logits
_LIKELY_HOP = 0.5
_KEPT_IN_FRONT = 2  # passages of the documents that nothing from elsewhere displaces


def search_documents(
    lookup: Lookup, topic: str, choice: Choice, wanted: int, hops: int, scorers: HopScorers
) -> list[Result]:
    """`lookup` has the whole question, and `topic` is what it asks of the documents."""
    documents = lookup.reworded(topic).within(choice.passages)
    inside = leading(_best_of_each(documents, choice), _inside(documents, wanted))
    if not inside or (lookup.among is not None and lookup.among <= choice.passages):
        return inside
    reached = _hops_out(lookup, inside, choice, scorers) if hops else []
    outside = {result.stored.vector_id: result for result in _outsiders(lookup, inside, choice) + reached}
    for result in inside:
        outside.pop(result.stored.vector_id, None)
    front, rest = inside[:_KEPT_IN_FRONT], inside[_KEPT_IN_FRONT:]
    for result in outside.values():
        result.score = min(result.score, front[-1].score)
    return front + best_first([*outside.values(), *rest])


def _best_of_each(documents: Lookup, choice: Choice) -> list[Result]:
    """A question that names two documents needs both, however much better one of them matches."""
    if len(choice.named_apart) < 2:
        return []
    each = (documents.within(documents.passages_in(files)) for files in sorted(choice.named_apart, key=min))
    distinct = {best.stored.vector_id: best for document in each for best in _inside(document, 1)[:1]}
    return best_first(distinct.values())


def _inside(lookup: Lookup, wanted: int) -> list[Result]:
    """A question of few words is often about the document as a whole: who made it, and when.

    The opening says that, in other words than the question's, so it comes right after the best match.
    """
    is_general = sum(not is_document_kind(word) for word in lookup.words) <= _MOST_WORDS_OF_A_GENERAL_QUESTION
    openings = lookup.index.catalogue.openings(lookup.among or ())[:_MOST_OPENINGS] if is_general else []
    results = find_direct(lookup, wanted, also=openings)
    best = max((result.scores.get("bm25", 0.0) for result in results), default=0.0)
    logits = {}
    for result in results:
        shortfall = (best - result.scores.get("bm25", 0.0)) / max(best, _GOOD_BM25)
        logits[result] = result.scores["rerank"] - _WORDS_WEIGHT * shortfall
    if len(lookup.file_ids or ()) > 1:
        logits = spread_over_files(logits)
    for result, logit in logits.items():
        result.score = sigmoid(logit)
    results = best_first(results)
    for result in results:
        if result.stored.id in openings:
            result.score = results[0].score
    return best_first(results)


def _outsiders(lookup: Lookup, inside: list[Result], choice: Choice) -> list[Result]:
    """Passages that answer the whole question well, and have a word of it which the documents lack."""
    documents = lookup.within(choice.passages)
    lacking = {word for word in lookup.words if documents.lacks(word) and not is_document_kind(word)}
    pool = [
        result
        for result in (fused_pool(lookup, 3 * _OUTSIDERS_READ) if lacking else [])
        if not choice.shuts_out(result.stored) and lacking & lookup.words_in(result.stored.id)
    ][:_OUTSIDERS_READ]
    logits = lookup.relevance(lookup.intent, [result.titled_text for result in pool])
    for result, logit in zip(pool, logits, strict=True):
        result.scores["rerank"] = logit
        result.score = sigmoid(logit - _OUTSIDER_COST)
    least = max(result.scores["rerank"] for result in inside) - _OUTSIDER_COST
    return [result for result in pool if result.scores["rerank"] > least]


def _hops_out(lookup: Lookup, inside: list[Result], choice: Choice, scorers: HopScorers) -> list[Result]:
    sources = [copy(result) for result in inside]  # the hop scores its results afresh
    search = LinkHop(lookup, sources)
    steps = [s for s in search.steps_from(sources) if _is_explicit(s) and not choice.shuts_out(s.target)]
    search.take(steps, scorers.step, _OUTSIDERS_READ)
    reached = []
    for result in search.ranking(scorers.result):
        if result.hop and result.score >= _LIKELY_HOP:
            result.hop = replace(result.hop, source=inside[sources.index(result.hop.source)])
            reached.append(result)
    return reached


def _is_explicit(step: Step) -> bool:
    """Whether the target is linked to, or is about what the source mentions. Shared words are not enough."""
    is_about_it = step.features["target_is_lead"] >= 0.5 or step.features["target_opens_with_lead"] == 1
    return step.hop.kind == "link" or (is_about_it and step.hop.kind != "term")
