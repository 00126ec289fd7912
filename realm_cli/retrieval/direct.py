"""Direct hits: full-text and vector search, fused and reranked."""

from collections import Counter
from collections.abc import Iterable, Sequence

from realm_cli.learned.scorer import sigmoid
from realm_cli.retrieval.fusion import fuse_rankings
from realm_cli.retrieval.lookup import Lookup
from realm_cli.retrieval.relevance import can_read
from realm_cli.retrieval.result import Result
from realm_cli.store.fulltext import all_of, phrase
from realm_cli.text.words import exact_terms, holds_exactly, is_only_exact_terms

_RERANKED = 24
_EXACT_CHECKED = 200
_EXACT_KEPT = 4
# What a passage loses, in logits, for each place that it stands below the top of the fused list.
_FUSED_RANK_COST = 0.1
_PREFERRED_READ = 4
_PREFERENCE = 1.5  # logits
_SAME_FILE_COST = 1.0  # logits


def find_direct(lookup: Lookup, wanted: int, also: Sequence[int] = ()) -> list[Result]:
    """The passages with the ids in `also` are ranked with the rest, whatever their words."""
    candidates = [*fused_pool(lookup, max(_RERANKED, wanted)), *_exact_hits(lookup)]
    if lookup.preferred:
        candidates += fused_pool(lookup.within(lookup.preferred), _PREFERRED_READ)
    candidates += map(Result, lookup.index.passages(also))
    distinct: dict[int, Result] = {}
    for result in candidates:
        distinct.setdefault(result.stored.vector_id, result)
    pool = list(distinct.values())
    logits = lookup.relevance(lookup.intent, [result.titled_text for result in pool])
    for rank, (result, logit) in enumerate(zip(pool, logits, strict=True)):
        result.scores |= {"fused_rank": rank + 1, "rerank": logit}
        result.score = sigmoid(logit - _FUSED_RANK_COST * rank + preference(lookup, result))
    return best_first(pool)


def best_first(results: Iterable[Result]) -> list[Result]:
    return sorted(results, key=lambda result: -result.score)


def spread_over_files(logits: dict[Result, float]) -> dict[Result, float]:
    """A passage loses a little for each better one from its file, so that one file does not crowd out all."""
    from_file: Counter[int] = Counter()
    spread = {}
    for result in sorted(logits, key=lambda result: -logits[result]):
        spread[result] = logits[result] - _SAME_FILE_COST * from_file[result.stored.file_id]
        from_file[result.stored.file_id] += 1
    return spread


def preference(lookup: Lookup, result: Result) -> float:
    return _PREFERENCE * (result.stored.id in lookup.preferred)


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
    return leading(leaders, results)


def leading(leaders: list[Result], results: list[Result]) -> list[Result]:
    """The leaders, with scores that bear out their place, and then the rest."""
    led = {leader.stored.vector_id for leader in leaders}
    for leader in leaders:
        leader.score = max(leader.score, results[0].score if results else 0)
    return leaders + [result for result in results if result.stored.vector_id not in led]


def fused_pool(lookup: Lookup, size: int) -> list[Result]:
    """The best by full text and by vector together, before any reranking."""
    # A query of stop words alone ("to be or not to be") is looked for as it stands.
    terms = [*map(lookup.any_form, lookup.words), *map(phrase, exact_terms(lookup.query))]
    bm25 = dict(lookup.fulltext.ranked_by_any(terms or [phrase(lookup.query)], 2 * size))
    by_vector = _by_vector(lookup, list(bm25), 2 * size) if can_read(lookup.embedder, lookup.query) else []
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


def _by_vector(lookup: Lookup, by_words: list[int], limit: int) -> list[int]:
    """A passage that has no vector yet is given the place that its words earn it.

    The others make room: the best of a tenth of the passages would be about tenth among all of them.
    """
    pending = lookup.allowed(lookup.index.unembedded)
    total = lookup.index.passage_count() if lookup.among is None else len(lookup.among)
    places: dict[int, float] = {at: place for place, at in enumerate(by_words, 1) if at in pending}
    if embedded := total - len(pending):
        nearest = lookup.nearest(lookup.vector, limit)
        places |= {at: place * total / embedded for place, at in enumerate(nearest, 1)}
    return sorted(places, key=places.__getitem__)[:limit]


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
