"""One query's view of the index: what every stage of a search shares."""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from realm_cli.config import DEFAULT_EMBEDDER, DEFAULT_RERANKER
from realm_cli.models.encoders import Embedder, Reranker
from realm_cli.retrieval.words import content_words, is_mostly_latin, share_held, stems
from realm_cli.store.fulltext import FullText, phrase
from realm_cli.store.index import Index

_MOST_WORDS = 64
# Word overlap from none to all is spread over the range of a cross-encoder's logits.
_OVERLAP_LOGITS = (-8.0, 8.0)


def relevance(reranker: Reranker | None, query: str, texts: Sequence[str]) -> list[float]:
    """How well each text answers the query, as a logit: by the reranker, or by overlap if it cannot tell."""
    if reranker and can_read(reranker, query):
        return reranker.score([(query, text) for text in texts]).tolist()
    wanted = stems(query)
    return [float(np.interp(share_held(wanted, stems(text)), (0, 1), _OVERLAP_LOGITS)) for text in texts]


def can_read(encoder: Embedder | Reranker, query: str) -> bool:
    """The default encoders know Latin letters only; on other scripts their scores are noise."""
    return encoder.name not in (DEFAULT_EMBEDDER, DEFAULT_RERANKER) or is_mostly_latin(query)


class Lookup:
    def __init__(
        self,
        index: Index,
        embedder: Embedder,
        reranker: Reranker | None,
        query: str,
        file_ids: Collection[int] | None = None,
        reasoning: str = "",
    ) -> None:
        self.index = index
        self.embedder = embedder
        self.reranker = reranker if reranker and can_read(reranker, query) else None
        self.query = query
        self.file_ids = file_ids
        self.reasoning = reasoning
        self.fulltext = FullText(index.connection, index.passage_count(), file_ids)
        self.words = list(dict.fromkeys(content_words(query)))[:_MOST_WORDS]

    @cached_property
    def vector(self) -> np.ndarray:
        # The query goes first, so that a long thought is what the encoder's limit cuts.
        return self.embedder.embed_query(f"{self.query}\n{self.reasoning}".strip())

    @cached_property
    def weights(self) -> dict[str, float]:
        """Each word's share of the query, the rarer the larger."""
        rarities = {word: self.fulltext.rarity(phrase(word)) for word in self.words}
        return {word: rarity / sum(rarities.values()) for word, rarity in rarities.items()}

    @cached_property
    def holders(self) -> dict[str, set[int]]:
        return {word: self.fulltext.matching(phrase(word)) for word in self.words}

    def words_in(self, passage_id: int) -> set[str]:
        return {word for word, holders in self.holders.items() if passage_id in holders}

    def share(self, words: Collection[str]) -> float:
        """How much of the query these words of it are."""
        return sum(self.weights[word] for word in words)
