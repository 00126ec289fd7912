"""Words as the full-text table knows them, and its queries. No text is ever FTS5 syntax."""

import math
import re
import sqlite3
from collections.abc import Collection, Iterable, Sequence, Set
from contextlib import closing
from copy import copy
from functools import lru_cache, partial
from itertools import islice
from typing import TYPE_CHECKING

from realm_cli.text.folding import UNSPACED, fold

if TYPE_CHECKING:
    import numpy as np

_UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")
_PLUS_PLUS = re.compile(r"(?<=[a-z])\+\+")
_SHARP = re.compile(r"(?<=\b[a-z])#(?!\w)")

_COLUMN_WEIGHTS = "1.0, 2.0, 1.0"  # file name, heading, body
_ENOUGH_TO_RANK = 20_000  # matches
_REMEMBERED = 4096  # expressions: one search shares many with the next


def searchable(text: str) -> str:
    """The form that is stored and queried. It is part of the index format: changing it needs a migration.

    Each letter of an unspaced script becomes a token, so that a word of any length is found as a phrase.
    """
    spelled = _SHARP.sub("sharp", _PLUS_PLUS.sub("plusplus", fold(text)))
    return _UNSPACED_LETTER.sub(r" \g<0> ", spelled)


def phrase(text: str) -> str:
    """An expression that matches these words in this order."""
    tokens = re.sub(r'["\x00\ud800-\udfff]', " ", searchable(text))
    return f'"{tokens}"'


def beginning_with(text: str) -> str:
    return f"{phrase(text)} *"


def any_of(texts: Iterable[str]) -> str:
    return _either(map(phrase, texts))


def _either(expressions: Iterable[str]) -> str:
    return f"({' OR '.join(expressions) or phrase('')})"


def all_of(*expressions: str) -> str:
    return f"({' AND '.join(expressions)})"


def near(first: str, second: str, between: int) -> str:
    return f"NEAR({phrase(first)} {phrase(second)}, {between})"


def in_title(expression: str) -> str:
    return f"({{name heading}}: {expression})"


def in_body(expression: str) -> str:
    return f"(body: {expression})"


def opening_with(text: str) -> str:
    return f"(body: ^{phrase(text)})"


class FullText:
    """BM25 over the passages, optionally within some of them. Good for one state of the index."""

    def __init__(self, connection: sqlite3.Connection, passage_count: int) -> None:
        self._connection = connection
        self._passage_count = passage_count
        self._within: set[int] | None = None
        self._without: Set[int] = frozenset()
        self._found = lru_cache(_REMEMBERED)(partial(rows_matching, connection, "passage_text"))

    def within(self, passage_ids: Collection[int]) -> "FullText":
        narrowed = copy(self)  # they share what has been looked up
        narrowed._within = set(passage_ids)
        return narrowed

    def without(self, passage_ids: Set[int]) -> "FullText":
        narrowed = copy(self)
        narrowed._without = passage_ids
        return narrowed

    def ranked(self, expression: str, limit: int) -> list[tuple[int, float]]:
        """Passage ids and their scores, best (highest) first."""
        rows = self._connection.execute(
            f"SELECT rowid, -bm25(passage_text, {_COLUMN_WEIGHTS}) AS score FROM passage_text"
            " WHERE passage_text MATCH ? ORDER BY score DESC, rowid LIMIT ?",
            (expression, limit + len(self._without) if self._within is None else -1),
        )
        with closing(rows):
            allowed = (row for row in rows if self._allows(row[0]))
            return [(passage_id, score) for passage_id, score in islice(allowed, limit)]

    def ranked_by_any(self, terms: Sequence[str], limit: int) -> list[tuple[int, float]]:
        """In a large index, the commonest of these expressions add to a score, but bring in no passage."""
        find = self.everywhere if self._within is None else self.matching
        counts = {term: len(find(term)) for term in terms}
        rare, common, matches = list[str](), list[str](), 0
        for term in sorted(terms, key=counts.__getitem__):
            (rare if matches < _ENOUGH_TO_RANK else common).append(term)
            matches += counts[term]
        if not common:
            return self.ranked(_either(terms), limit)
        # FTS5 has no optional term, so the passages with a common one are scored apart.
        alone = self.ranked(_either(rare), limit)
        with_common = self.ranked(all_of(_either(rare), _either(common)), limit)
        return sorted(dict(alone + with_common).items(), key=lambda pair: -pair[1])[:limit]

    def everywhere(self, expression: str) -> "np.ndarray":
        """The matches in the whole index, in order. For a common word, a set of them is slow to make."""
        return self._found(expression, -1)

    def matching(self, expression: str) -> set[int]:
        found = self.everywhere(expression).tolist()
        allowed = set(found) if self._within is None else self._within.intersection(found)
        return allowed - self._without if self._without else allowed

    def some_matching(self, expression: str, most: int) -> set[int]:
        """All matches, unless they are more than `most`: then only enough to show that, and sooner."""
        if self._within is not None:
            return self.matching(expression)
        return set(self._found(expression, most + 1 + len(self._without)).tolist()) - self._without

    def rarity(self, expression: str) -> float:
        """Inverse frequency in the whole index, from near 0 (everywhere) to 1 (in one passage or none)."""
        total = self._passage_count + 2
        return math.log(total / max(len(self.everywhere(expression)), 1)) / math.log(total)

    def _allows(self, passage_id: int) -> bool:
        return passage_id not in self._without and (self._within is None or passage_id in self._within)


def rows_matching(connection: sqlite3.Connection, table: str, expression: str, limit: int) -> "np.ndarray":
    """In order. They come as one text, since many rows take far longer to fetch one by one."""
    import numpy as np

    rows = f"SELECT rowid FROM {table} WHERE {table} MATCH ? ORDER BY rowid LIMIT ?"
    (ids,) = connection.execute(f"SELECT group_concat(rowid) FROM ({rows})", (expression, limit)).fetchone()
    return np.fromstring(ids or "", np.int64, sep=",")
