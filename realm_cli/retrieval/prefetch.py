"""Where the folder speaks of a thing: looked up ahead, while the model writes, for the things in evidence."""

from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor

from realm_cli.retrieval.lookup import Lookup
from realm_cli.store.fulltext import phrase
from realm_cli.text.folding import fold

MOST_PASSAGES = 100
_MOST_AT_ONCE = 24
_WORKER = ThreadPoolExecutor(1, "prefetch")

Whereabouts = dict[int, float]  # the passages that name a thing, and their BM25 scores


class Prefetcher:
    """Good for one question."""

    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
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
        with self._lookup.index.snapshot():
            return dict(self._lookup.fulltext.ranked(phrase(entity), MOST_PASSAGES))
