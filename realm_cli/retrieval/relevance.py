"""How well a text answers a query, as a logit: by the reranker, or by what can stand in for it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from realm_cli.config import DEFAULT_EMBEDDER, DEFAULT_RERANKER
from realm_cli.models.encoders.runtime import Embedder, Reranker
from realm_cli.text.words import is_mostly_latin, share_held, stems

# The stand-ins' ranges, and the logits that they are spread over.
_OVERLAP = ((0.0, 1.0), (-6.0, 10.0))
_COSINE = ((0.1, 0.7), (-10.0, 10.0))  # once the cosine of unrelated texts is taken as 0
_UNRELATED = (
    "Knead the dough for ten minutes.",
    "The striker scored twice before half-time.",
    "Basalt forms when lava cools quickly.",
    "She tuned her violin in the wings.",
    "Interest is paid at the end of each quarter.",
)
_MOST_REMEMBERED = 5000


def can_read(encoder: Embedder | Reranker, query: str) -> bool:
    """The default encoders know Latin letters only; on other scripts their scores are noise."""
    return encoder.name not in (DEFAULT_EMBEDDER, DEFAULT_RERANKER) or is_mostly_latin(query)


@dataclass(frozen=True)
class Relevance:
    embedder: Embedder
    reranker: Reranker | None
    # One question judges the same pair many times over.
    judged: dict[tuple[str, str], float] = field(default_factory=dict)

    def __call__(self, query: str, texts: Sequence[str]) -> list[float]:
        if len(self.judged) > _MOST_REMEMBERED:
            self.judged.clear()
        if new := [text for text in dict.fromkeys(texts) if (query, text) not in self.judged]:
            self.judged.update(zip([(query, text) for text in new], self._judge(query, new), strict=True))
        return [self.judged[query, text] for text in texts]

    @cached_property
    def _unrelated_cosine(self) -> float:
        """Near 0 for some embedders, and above 0.7 for others such as E5."""
        passages = self.embedder.embed_passages(_UNRELATED)
        cosines = np.array([passages @ self.embedder.embed_query(text) for text in _UNRELATED])
        return float(cosines[~np.eye(len(_UNRELATED), dtype=bool)].mean())

    def _judge(self, query: str, texts: Sequence[str]) -> list[float]:
        if self.reranker and can_read(self.reranker, query):
            return self.reranker.score([(query, text) for text in texts]).tolist()
        logits = np.interp([share_held(stems(query), stems(text)) for text in texts], *_OVERLAP)
        if can_read(self.embedder, query):
            cosines = self.embedder.embed_passages(texts) @ self.embedder.embed_query(query)
            cosines = (cosines - self._unrelated_cosine) / (1 - self._unrelated_cosine)
            logits = (logits + 2 * np.interp(cosines, *_COSINE)) / 3
        return logits.tolist()
