"""One query's view of the index: what every stage of a search shares."""

from collections.abc import Collection, Set
from functools import cached_property

import numpy as np

from realm_cli.config import DEFAULT_EMBEDDER
from realm_cli.learned.query_adapter import QueryAdapter
from realm_cli.retrieval.relevance import Relevance
from realm_cli.store.fulltext import beginning_with, phrase
from realm_cli.store.index import Index
from realm_cli.text.languages import ENGLISH, is_small_word, root
from realm_cli.text.words import content_words, stem

_MOST_WORDS = 64
_REASONING_CHARACTERS = 600
_SHORTEST_ROOT = 5
_LEAST_SHARE = 0.2  # of the folder, for a language to count


class Lookup:
    def __init__(
        self,
        index: Index,
        relevance: Relevance,
        query: str,
        file_ids: Collection[int] | None = None,
        among: Set[int] | None = None,
        reasoning: str = "",
        query_adapter: QueryAdapter | None = None,
        hidden: Set[int] = frozenset(),
    ) -> None:
        self.index = index
        self.embedder = relevance.embedder
        self.relevance = relevance
        self.query = query
        self.file_ids = file_ids
        self.among = among  # the passages of those files that may be found
        # Passages of superseded versions. They are not taken from `among`, whose None lets the graph be used.
        self.hidden = hidden
        self.preferred: Set[int] = frozenset()  # passages of documents that the query seems to point at
        # What the encoders read. A thought's latest words say most about what it needs now.
        self.intent = f"{query}\n{reasoning[-_REASONING_CHARACTERS:]}".strip()
        self.fulltext = index.fulltext().without(hidden)
        if among is not None:
            self.fulltext = self.fulltext.within(among)
        self._languages = _other_languages(index) if self.embedder.name != DEFAULT_EMBEDDER else []
        words = [word for word in content_words(query) if not is_small_word(word, self._languages)]
        self.words = list(dict.fromkeys(words))[:_MOST_WORDS]
        self._query_adapter = query_adapter
        self._reasoning = reasoning

    def reworded(self, query: str) -> "Lookup":
        return self._like(query, self.file_ids, self.among)

    def within(self, passage_ids: Set[int]) -> "Lookup":
        among = self.allowed(passage_ids)
        return self._like(self.query, self.index.catalogue.files_of(among), among)

    def without(self, file_ids: Collection[int]) -> "Lookup":
        if not file_ids:
            return self
        hidden = self.index.catalogue.passages_in(file_ids) | set(self.hidden)
        if self.among is not None:
            return self.within(self.among - hidden)
        return Lookup(
            self.index, self.relevance, self.query, None, None, self._reasoning, self._query_adapter, hidden
        )

    def allowed(self, passage_ids: Set[int]) -> set[int]:
        return set((passage_ids if self.among is None else passage_ids & self.among) - self.hidden)

    def passages_in(self, file_ids: Collection[int]) -> set[int]:
        return self.allowed(self.index.catalogue.passages_in(file_ids))

    def nearest(self, vector: np.ndarray, limit: int) -> list[int]:
        wanted = limit
        while True:
            found = self.index.nearest_among(vector, wanted, self.among)
            shown = [copy for passage_id in found for copy in self._shown_copy(passage_id)]
            if len(shown) >= limit or len(found) < wanted:
                return shown[:limit]
            wanted *= 4

    @cached_property
    def vector(self) -> np.ndarray:
        vector = self.embedder.embed_query(self.intent)
        return self._query_adapter(vector) if self._query_adapter else vector

    @cached_property
    def weights(self) -> dict[str, float]:
        """Each word's share of the query, the rarer the larger."""
        rarities = self.rarities(self.words)
        return {word: rarity / sum(rarities.values()) for word, rarity in rarities.items()}

    def holds(self, word: str, passage_ids: np.ndarray) -> np.ndarray:
        """For each passage, whether it has this word of the query in any form."""
        holders = self._holders[word]
        return holders.searchsorted(passage_ids, "right") > holders.searchsorted(passage_ids, "left")

    def any_form(self, word: str) -> str:
        """The full-text table stems as for English. In another language, forms are found by their root."""
        found = root(word, self._languages)
        return f"({phrase(word)} OR {beginning_with(found)})" if found else phrase(word)

    def rarities(self, words: Collection[str]) -> dict[str, float]:
        return {word: self.fulltext.rarity(phrase(word)) for word in words}

    def lacks(self, word: str) -> bool:
        return not self.fulltext.some_matching(phrase(word), 0)

    def words_in(self, passage_id: int) -> set[str]:
        return {word for word in self.words if self.holds(word, np.asarray(passage_id))}

    def share(self, words: Collection[str]) -> float:
        """How much of the query these words of it are."""
        return sum(self.weights[word] for word in words)

    @cached_property
    def _holders(self) -> dict[str, np.ndarray]:
        """By its beginning too, since FTS5's stemmer keeps "founder" from "founded"."""
        holders = {}
        for word in self.words:
            forms = self.any_form(word)
            if word.isalpha() and len(stem(word)) >= _SHORTEST_ROOT:
                forms = f"{forms} OR {beginning_with(stem(word))}"
            holders[word] = self.fulltext.everywhere(forms)
        return holders

    def _shown_copy(self, passage_id: int) -> list[int]:
        """Versions share the vectors of what has not changed, and a vector gives only one of its passages."""
        if passage_id not in self.hidden:
            return [passage_id]
        (stored,) = self.index.passages([passage_id])
        return sorted(self.allowed({copy.id for copy in self.index.same_text_as(stored)}))[:1]

    def _like(self, query: str, file_ids: Collection[int] | None, among: Set[int] | None) -> "Lookup":
        return Lookup(
            self.index,
            self.relevance,
            query,
            file_ids,
            among,
            self._reasoning,
            self._query_adapter,
            self.hidden,
        )


def _other_languages(index: Index) -> list[str]:
    with index.snapshot():
        letters = index.catalogue.languages
    return [name for name in letters if name != ENGLISH and letters[name] >= _LEAST_SHARE * letters.total()]
