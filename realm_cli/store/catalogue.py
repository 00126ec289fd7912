"""Looking documents up by their cards, words and dates. Good for one state of the index."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Collection
from functools import cached_property

from realm_cli.store.fulltext import FullText, phrase, rows_matching
from realm_cli.text.dates import Period
from realm_cli.text.languages import letters_by_language

_MOST_FILES = 5000  # a word that more files have tells none apart
_SAMPLE = 100
_FIGURES = re.compile(r"\d+")


class Catalogue:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    @cached_property
    def file_count(self) -> int:
        return int(self._connection.execute("SELECT count(*) FROM files").fetchone()[0])

    @cached_property
    def passage_count(self) -> int:
        return int(self._connection.execute("SELECT count(*) FROM passages").fetchone()[0])

    @cached_property
    def fulltext(self) -> FullText:
        return FullText(self._connection, self.passage_count)

    @cached_property
    def vocabulary(self) -> dict[str, int]:
        """Each word, folded but not stemmed, and the number of files that have it."""
        return dict(self._connection.execute("SELECT term, doc FROM vocabulary").fetchall())

    @cached_property
    def languages(self) -> Counter[str]:
        """How many letters of each there are, in passages taken evenly from the whole index."""
        (low,), (high,) = (
            self._connection.execute(f"SELECT {end}(id) FROM passages").fetchone() for end in ("min", "max")
        )
        query = "SELECT id, text FROM passages WHERE id >= ? ORDER BY id LIMIT 1"
        starts = range(low, high + 1, (high - low) // _SAMPLE + 1) if low else ()
        sample = dict(self._connection.execute(query, (start,)).fetchone() for start in starts)
        return letters_by_language(sample.values())

    def named(self, words: str) -> set[int]:
        """The files with these words in their name or folder."""
        return self._files("cards", f"name: {phrase(words)}")

    def called(self, words: str) -> set[int]:
        """Those, and the files with them in their title."""
        return self._files("cards", f"{{name title}}: {phrase(words)}")

    def opening_with(self, words: str) -> set[int]:
        """The files that have them as a name in their first lines."""
        return self._files("cards", f"opening: {phrase(words)}")

    def holding(self, word: str) -> set[int]:
        """The files that have the word anywhere, in just this form."""
        return self._files("file_words", phrase(word)) if word.isascii() and word.isalpha() else set()

    def names(self, file_ids: Collection[int]) -> list[str]:
        return sorted(self._column("SELECT relative FROM files WHERE id", file_ids))

    def labels(self, file_ids: Collection[int]) -> list[str]:
        """Their names and titles, folded."""
        return self._column("SELECT name || ' ' || title FROM cards WHERE rowid", file_ids)

    def passages_in(self, file_ids: Collection[int]) -> set[int]:
        return set(self._column("SELECT id FROM passages WHERE file_id", file_ids))

    def files_of(self, passage_ids: Collection[int]) -> set[int]:
        return set(self._column("SELECT DISTINCT file_id FROM passages WHERE id", passage_ids))

    def openings(self, passage_ids: Collection[int]) -> list[int]:
        """Of these passages, the first of each file or dated section."""
        return self._column("SELECT min(id) FROM passages WHERE id", passage_ids, "GROUP BY file_id, date")

    def perhaps_at(self, kind: str, numbers: Collection[str], among: Collection[int] | None) -> set[int]:
        """Passages whose stored places mention the page or slide. A few may only seem to."""
        marks = [f"%,{number},%" if kind == "page" else f"%slide {number}%" for number in numbers]
        select = "SELECT id FROM passages WHERE EXISTS (SELECT 1 FROM json_each(?) WHERE details LIKE value)"
        if among is None:
            rows = self._connection.execute(f"{select} LIMIT {_MOST_FILES}", (json.dumps(marks),))
        else:
            within = f"{select} AND id IN (SELECT value FROM json_each(?))"
            rows = self._connection.execute(within, (json.dumps(marks), json.dumps(list(among))))
        return {passage_id for (passage_id,) in rows}

    def beside(self, file_ids: Collection[int]) -> set[int]:
        """These files, and those whose paths differ from theirs in figures alone: 05.md beside 04.md."""
        shapes = {_FIGURES.sub("0", name) for name in self.names(file_ids)}
        files = self._connection.execute("SELECT id, relative FROM files")
        return {file_id for file_id, name in files if _FIGURES.sub("0", name) in shapes}

    def dated(self, period: Period) -> set[int]:
        """The passages whose stated date begins in the period."""
        rows = self._connection.execute(
            """SELECT id FROM passages WHERE date BETWEEN substr(:first, 1, 4) AND :last
            AND substr(date || '-01-01', 1, 10) BETWEEN :first AND :last""",
            {"first": period.first.isoformat(), "last": period.last.isoformat()},
        )
        return {passage_id for (passage_id,) in rows}

    def dates_in(self, file_ids: Collection[int]) -> list[Period]:
        """The different dates that these files state, the oldest first."""
        dates = self._column("SELECT DISTINCT date FROM passages WHERE date NOTNULL AND file_id", file_ids)
        return sorted(map(Period.from_iso, dates))

    @cached_property
    def dated_files(self) -> dict[int, int]:
        """How many different dates each file states, for those that state any."""
        query = "SELECT file_id, count(DISTINCT date) FROM passages WHERE date NOTNULL GROUP BY file_id"
        return dict(self._connection.execute(query).fetchall())

    @cached_property
    def families(self) -> list[list[int]]:
        """The versions of each document that has several, from the current file to the oldest."""
        families: dict[int, list[int]] = {}
        for file_id, current in self._connection.execute(
            "SELECT file_id, current_id FROM versions ORDER BY age"
        ):
            families.setdefault(current, [current]).append(file_id)
        return list(families.values())

    def _files(self, table: str, expression: str) -> set[int]:
        return set(rows_matching(self._connection, table, expression, _MOST_FILES).tolist())

    def _column(self, select: str, ids: Collection[int], ending: str = "") -> list:
        query = f"{select} IN (SELECT value FROM json_each(?)) {ending}"
        return [value for (value,) in self._connection.execute(query, (json.dumps(list(map(int, ids))),))]
