"""Cuts passages down to the sentences that bear on a query: reading is what a model's time goes on."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np
from rank_bm25 import BM25Okapi

from realm_cli.documents.passage import HEADING_SEPARATOR
from realm_cli.documents.sentences import sentence_spans
from realm_cli.retrieval.result import Result
from realm_cli.retrieval.words import content_words, stem

Span = tuple[int, int]

_TEMPERATURE = 2.0  # flattens the reranker, which is surer of its best sentence than it should be
_BM25_WEIGHT = 1.0
_OPENING_BONUS = 0.7  # a passage's first sentence says what the rest is about
_LEAST_VALUE = 0.02  # of the best sentence's


@dataclass(frozen=True)
class Excerpt:
    result: Result
    spans: tuple[Span, ...]

    @classmethod
    def whole(cls, result: Result) -> "Excerpt":
        return cls(result, tuple(sentence_spans(result.text)))

    @property
    def title(self) -> str:
        """The outermost and innermost headings."""
        headings = self.result.stored.passage.heading.split(HEADING_SEPARATOR)
        return HEADING_SEPARATOR.join(dict.fromkeys(headings[:1] + headings[-1:]))

    @property
    def sentences(self) -> list[str]:
        return [self.result.text[start:end] for start, end in self.spans]

    @property
    def text(self) -> str:
        """On one line, after its title."""
        body = " ".join(" ".join(self.sentences).split())
        return f"{self.title}: {body}" if self.title else body


class SentenceBM25(BM25Okapi):
    def _calc_idf(self, nd: dict[str, int]) -> None:
        # Lucene's form. Okapi's own goes to zero or below for common words, which upends small collections.
        for word, count in nd.items():
            self.idf[word] = math.log(1 + (self.corpus_size - count + 0.5) / (count + 0.5))


def compress(
    query: str,
    results: list[Result],
    relevance: Callable[[str, list[str]], list[float]],
    count_tokens: Callable[[str], int],
    budget: int,
    shown: Collection[tuple[int, Span]] = (),
) -> list[Excerpt]:
    """The most valuable sentences that fit the budget, in their passages' order, without those `shown`."""
    values = _sentence_values(query, results, relevance)
    floor = _LEAST_VALUE * max(values.values(), default=0)
    kept: dict[Result, set[Span]] = {result: set() for result in results}
    for result, span in sorted(values, key=lambda sentence: -values[sentence]):
        # A hop's passage makes no sense without the sentence that led to it.
        wanted = [(result, span), *(bridge for bridge in _bridge(result) if bridge[0] in kept)]
        new = [
            (r, s)
            for r, s in dict.fromkeys(wanted)
            if s not in kept[r] and (r.stored.vector_id, s) not in shown
        ]
        cost = sum(count_tokens(r.text[s[0] : s[1]] if kept[r] else Excerpt(r, (s,)).text) for r, s in new)
        if values[result, span] >= floor and (cost <= budget or not any(kept.values())):
            budget -= cost
            for owner, sentence in new:
                kept[owner].add(sentence)
    return [Excerpt(result, tuple(sorted(spans))) for result, spans in kept.items() if spans]


def _sentence_values(
    query: str, results: list[Result], relevance: Callable[[str, list[str]], list[float]]
) -> dict[tuple[Result, Span], float]:
    """A passage's best sentence is worth the passage's score, and the others a part of that."""
    sentences = [(result, span) for result in results for span in sentence_spans(result.text)]
    if not sentences:
        return {}
    words = [[stem(word) for word in content_words(r.text[s[0] : s[1]])] or [""] for r, s in sentences]
    bm25 = SentenceBM25(words).get_scores([stem(word) for word in content_words(query)])
    in_context = [
        " ".join([*(r.text[s[0] : s[1]] for r, s in _bridge(result)), Excerpt(result, (span,)).text])
        for result, span in sentences
    ]
    merit = np.array(relevance(query, in_context)) / _TEMPERATURE + _BM25_WEIGHT * bm25 / (bm25.max() or 1)
    best: dict[Result, float] = {}
    for at, (result, _) in enumerate(sentences):
        merit[at] += _OPENING_BONUS * (result not in best)
        best[result] = max(best.get(result, -math.inf), merit[at])
    return {
        (result, span): result.score * math.exp(merit[at] - best[result])
        for at, (result, span) in enumerate(sentences)
    }


def _bridge(result: Result) -> list[tuple[Result, Span]]:
    if not (hop := result.hop):
        return []
    return [(hop.source, span) for span in sentence_spans(hop.source.text) if hop.offset < span[1]][:1]
