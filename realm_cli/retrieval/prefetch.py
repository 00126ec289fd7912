"""Where the folder speaks of a thing: looked up ahead, while the model writes, for the things in evidence."""

import math
from collections.abc import Collection, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

from realm_cli.store.fulltext import FullText, in_title, opening_with, phrase
from realm_cli.store.index import Index
from realm_cli.text.folding import fold

_ENTROPY_PASSAGES = 100
_SUBJECT_PASSAGES = 3
_MOST_AT_ONCE = 24
_WORKER = ThreadPoolExecutor(1, "prefetch")


@dataclass(frozen=True)
class Whereabouts:
    entropy: float | None  # of its BM25 scores: 0 if one passage has it, 1 if many do; None if none does
    subjects: list[int]  # the passages that it titles or opens, best first


class Prefetcher:
    """Good for one question."""

    def __init__(self, index: Index, file_ids: Collection[int] | None) -> None:
        with index.snapshot():
            self._fulltext = FullText(index.connection, index.passage_count(), file_ids)
        self._index = index
        self._ahead: dict[str, Future[Whereabouts]] = {}
        self._asked: dict[str, Whereabouts] = {}

    def prefetch(self, entities: Iterable[str]) -> None:
        known = self._ahead.keys() | self._asked.keys()
        fresh = [key for key in dict.fromkeys(map(fold, entities)) if key not in known]
        self._ahead |= {key: _WORKER.submit(self._look_up, key) for key in fresh[:_MOST_AT_ONCE]}

    def whereabouts(self, entity: str) -> Whereabouts:
        if (key := fold(entity)) not in self._asked:
            self._asked[key] = self._ahead[key].result() if key in self._ahead else self._look_up(key)
        return self._asked[key]

    @property
    def hit_rate(self) -> float | None:
        """The share of the entities asked about that had been looked up ahead."""
        return len(self._asked.keys() & self._ahead.keys()) / len(self._asked) if self._asked else None

    def _look_up(self, entity: str) -> Whereabouts:
        with self._index.snapshot():
            scores = [score for _, score in self._fulltext.ranked(phrase(entity), _ENTROPY_PASSAGES)]
            about = self._fulltext.ranked(
                f"{in_title(phrase(entity))} OR {opening_with(entity)}", _SUBJECT_PASSAGES
            )
        total = sum(scores)
        widest = math.log(min(_ENTROPY_PASSAGES, self._fulltext.passage_count + 1))
        entropy = (
            sum(score / total * math.log(total / score) for score in scores) / widest if scores else None
        )
        return Whereabouts(entropy, [passage_id for passage_id, _ in about])
