"""Cuts passages down to the sentences that bear on a query: reading is what a model's time goes on."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np
from rank_bm25 import BM25Okapi

from realm_cli.documents.passage import HEADING_SEPARATOR
from realm_cli.retrieval.result import Result
from realm_cli.text.sentences import sentence_at, sentence_spans
from realm_cli.text.words import content_words, stem

Span = tuple[int, int]
Sentence = tuple[int, Span]  # by its passage's vector id, which copies share

_TEMPERATURE = 4.0  # flattens the reranker, which is surer of its best sentence than it should be
_BM25_WEIGHT = 0.5
_OPENING_BONUS = 0.4  # a passage's first sentence says what the rest is about
_RANK_DECAY = 0.6  # each passage is worth this much of the one before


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

    def split(self) -> list["Excerpt"]:
        """One for each sentence."""
        return [Excerpt(self.result, (span,)) for span in self.spans]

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
    without: Collection[Sentence] = (),
) -> list[Excerpt]:
    """The most valuable sentences that fit the budget, in their passages' order."""
    values = _sentence_values(query, results, relevance)
    kept: dict[Result, set[Span]] = {result: set() for result in results}
    for result, span in sorted(values, key=lambda sentence: -values[sentence]):
        if (result.stored.vector_id, span) in without:
            continue
        # A hop's passage makes no sense without the sentence that led to it.
        bridge = bridge_to(result)
        wanted = [
            (result, span),
            *([(bridge.result, bridge.spans[0])] if bridge and bridge.result in kept else []),
        ]
        new = [(r, s) for r, s in dict.fromkeys(wanted) if s not in kept[r]]
        cost = sum(count_tokens(r.text[s[0] : s[1]] if kept[r] else Excerpt(r, (s,)).text) for r, s in new)
        if cost <= budget or not any(kept.values()):
            budget -= cost
            for owner, sentence in new:
                kept[owner].add(sentence)
    return [Excerpt(result, tuple(sorted(spans))) for result, spans in kept.items() if spans]


def reading_order(excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    """From best first to best last, since a model follows what it read last; a hop comes after its source."""
    ranks: dict[Result, int] = {excerpt.result: rank for rank, excerpt in enumerate(excerpts)}
    chains = {
        result: [hop.source for hop in result.route() if hop.source in ranks] + [result] for result in ranks
    }

    def position(excerpt: Excerpt) -> tuple[int, int, int]:
        chain = chains[excerpt.result]
        best_of_family = min(rank for result, rank in ranks.items() if chains[result][0] is chain[0])
        return -best_of_family, len(chain), -ranks[excerpt.result]

    return sorted(excerpts, key=position)


def _sentence_values(
    query: str, results: list[Result], relevance: Callable[[str, list[str]], list[float]]
) -> dict[tuple[Result, Span], float]:
    """A passage's best sentence is worth as much as the passage, and the others a part of that."""
    sentences = [(result, span) for result in results for span in sentence_spans(result.text)]
    if not sentences:
        return {}
    words = [[stem(word) for word in content_words(r.text[s[0] : s[1]])] or [""] for r, s in sentences]
    bm25 = SentenceBM25(words).get_scores([stem(word) for word in content_words(query)])
    leads = {result: bridge.sentences if (bridge := bridge_to(result)) else [] for result in results}
    in_context = [" ".join([*leads[result], Excerpt(result, (span,)).text]) for result, span in sentences]
    merit = np.array(relevance(query, in_context)) / _TEMPERATURE + _BM25_WEIGHT * bm25 / (bm25.max() or 1)
    best: dict[Result, float] = {}
    for at, (result, _) in enumerate(sentences):
        merit[at] += _OPENING_BONUS * (result not in best)
        best[result] = max(best.get(result, -math.inf), merit[at])
    return {
        (result, span): _RANK_DECAY ** results.index(result) * math.exp(merit[at] - best[result])
        for at, (result, span) in enumerate(sentences)
    }


def bridge_to(result: Result) -> Excerpt | None:
    """The sentence that a hop followed to reach this result."""
    hop = result.hop
    return Excerpt(hop.source, (sentence_at(hop.source.text, hop.offset),)) if hop else None
