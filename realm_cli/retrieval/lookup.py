"""One query's view of the index: what every stage of a search shares."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from realm_cli.learned.query_adapter import QueryAdapter
from realm_cli.retrieval.relevance import Relevance
from realm_cli.store.fulltext import FullText, beginning_with, phrase
from realm_cli.store.index import Index
from realm_cli.text.words import content_words, stem

_MOST_WORDS = 64
_REASONING_CHARACTERS = 600
_SHORTEST_ROOT = 5


class Lookup:
    def __init__(
        self,
        index: Index,
        relevance: Relevance,
        query: str,
        file_ids: Collection[int] | None = None,
        reasoning: str = "",
        query_adapter: QueryAdapter | None = None,
    ) -> None:
        self.index = index
        self.embedder = relevance.embedder
        self.relevance = relevance
        self.query = query
        self.file_ids = file_ids
        # What the encoders read. A thought's latest words say most about what it needs now.
        self.intent = f"{query}\n{reasoning[-_REASONING_CHARACTERS:]}".strip()
        self.fulltext = FullText(index.connection, index.passage_count(), file_ids)
        self.words = list(dict.fromkeys(content_words(query)))[:_MOST_WORDS]
        self._query_adapter = query_adapter

    @cached_property
    def vector(self) -> np.ndarray:
        vector = self.embedder.embed_query(self.intent)
        return self._query_adapter(vector) if self._query_adapter else vector

    @cached_property
    def weights(self) -> dict[str, float]:
        """Each word's share of the query, the rarer the larger."""
        rarities = self.rarities(self.words)
        return {word: rarity / sum(rarities.values()) for word, rarity in rarities.items()}

    @cached_property
    def holders(self) -> dict[str, set[int]]:
        """The passages that hold each word in any form: FTS5's stemmer keeps "founder" from "founded"."""
        holders = {word: self.fulltext.matching(phrase(word)) for word in self.words}
        for word in self.words:
            if word.isalpha() and len(stem(word)) >= _SHORTEST_ROOT:
                holders[word] = holders[word] | self.fulltext.matching(beginning_with(stem(word)))
        return holders

    def rarities(self, words: Collection[str]) -> dict[str, float]:
        return {word: self.fulltext.rarity(phrase(word)) for word in words}

    def lacks(self, word: str) -> bool:
        return not self.fulltext.matching(phrase(word))

    def words_in(self, passage_id: int) -> set[str]:
        return {word for word, holders in self.holders.items() if passage_id in holders}

    def share(self, words: Collection[str]) -> float:
        """How much of the query these words of it are."""
        return sum(self.weights[word] for word in words)
