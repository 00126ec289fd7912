"""Direct hits: full-text and vector search, fused and reranked."""

from realm_cli.learned.scorer import sigmoid
from realm_cli.retrieval.fusion import fuse_rankings
from realm_cli.retrieval.lookup import Lookup
from realm_cli.retrieval.relevance import can_read
from realm_cli.retrieval.result import Result
from realm_cli.store.fulltext import all_of, any_of, phrase
from realm_cli.text.words import exact_terms, holds_exactly, is_only_exact_terms

_RERANKED = 24
_EXACT_CHECKED = 200
_EXACT_KEPT = 4
# What a passage loses, in logits, for each place that it stands below the top of the fused list.
_FUSED_RANK_COST = 0.1


def find_direct(lookup: Lookup, wanted: int) -> list[Result]:
    pool_size = max(_RERANKED, wanted)
    pool = fused_pool(lookup, pool_size)
    pooled = {result.stored.vector_id for result in pool}
    pool += [result for result in _exact_hits(lookup) if result.stored.vector_id not in pooled]
    logits = lookup.relevance(lookup.intent, [result.titled_text for result in pool])
    for rank, (result, logit) in enumerate(zip(pool, logits, strict=True)):
        result.scores |= {"fused_rank": rank + 1, "rerank": logit}
        result.score = sigmoid(logit - _FUSED_RANK_COST * rank)
    return sorted(pool, key=lambda result: -result.score)


def exact_first(query: str, results: list[Result]) -> list[Result]:
    """Lead with the best passage that holds the query's exact terms; with all, if it has no other words."""
    terms = exact_terms(query)
    held = [sum(holds_exactly(_named_text(result), term) for term in terms) for result in results]
    if not any(held):
        return results
    exact = [result for result, count in zip(results, held, strict=True) if count == max(held)]
    leaders = exact if is_only_exact_terms(query) else exact[:1]
    for result in leaders:
        result.scores["exact_terms"] = max(held)
        result.score = max(result.score, results[0].score)
    return leaders + [result for result in results if result not in leaders]


def fused_pool(lookup: Lookup, size: int) -> list[Result]:
    """The best by full text and by vector together, before any reranking."""
    # A query of stop words alone ("to be or not to be") is looked for as it stands.
    expression = any_of([*lookup.words, *exact_terms(lookup.query)] or [lookup.query])
    bm25 = dict(lookup.fulltext.ranked(expression, 2 * size))
    by_vector = []
    if can_read(lookup.embedder, lookup.query):
        by_vector = lookup.index.nearest(lookup.vector, 2 * size, lookup.file_ids)
    stored = {passage.id: passage for passage in lookup.index.passages([*bm25, *by_vector])}
    # Copies share a vector, so ranking vectors gives them one place between them.
    rankings = [list(dict.fromkeys(stored[at].vector_id for at in ids)) for ids in (bm25, by_vector)]
    copies = {stored[at].vector_id: stored[at] for at in reversed([*bm25, *by_vector])}
    results = [Result(copies[vector_id]) for vector_id in fuse_rankings(*rankings)[:size]]
    for result in results:
        for name, ranking in zip(("bm25_rank", "vector_rank"), rankings, strict=True):
            if result.stored.vector_id in ranking:
                result.scores[name] = ranking.index(result.stored.vector_id) + 1
        if result.stored.id in bm25:
            result.scores["bm25"] = bm25[result.stored.id]
    return results


def _exact_hits(lookup: Lookup) -> list[Result]:
    """Full text drops punctuation and stems words, so its matches are checked against the letter."""
    if not (terms := exact_terms(lookup.query)):
        return []
    ranked = lookup.fulltext.ranked(all_of(*map(phrase, terms)), _EXACT_CHECKED)
    hits: dict[int, Result] = {}
    for result in map(Result, lookup.index.passages([passage_id for passage_id, _ in ranked])):
        if len(hits) < _EXACT_KEPT and all(holds_exactly(_named_text(result), term) for term in terms):
            hits.setdefault(result.stored.vector_id, result)
    return list(hits.values())


def _named_text(result: Result) -> str:
    return f"{result.relative}\n{result.titled_text}"
