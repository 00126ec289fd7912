"""A file's tables in the form in which they are queried, each row with the passage that holds it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from realm_cli.documents.tables import Table, tables_in
from realm_cli.store.index import StoredPassage
from realm_cli.tables.columns import Column, typed_column
from realm_cli.tables.doubts import Doubt
from realm_cli.tables.names import ROW_ID, identifier
from realm_cli.tables.reading import read_data
from realm_cli.text.folding import fold
from realm_cli.text.words import STOP_WORDS

_SECTION = "Section"
_WORKBOOKS = (".xlsx", ".xlsm", ".xls")  # their numbers are stored as numbers, and read with a point


@dataclass(frozen=True)
class Source:
    """Where a row stands."""

    stored: StoredPassage
    start: int

    @property
    def span(self) -> tuple[int, int]:
        text = self.stored.passage.text
        return self.start, end if (end := text.find("\n", self.start)) > 0 else len(text)


@dataclass(frozen=True, eq=False)
class DataTable:
    name: str  # in a query
    title: str
    columns: list[Column]
    sources: list[Source]  # one a row
    totals: int = 0  # rows that sum up others, and are left out
    doubts: list[Doubt] = field(default_factory=list)

    @property
    def relative(self) -> str:
        return self.sources[0].stored.relative


def tables_of(passages: Sequence[StoredPassage], holding: Collection[int]) -> list[DataTable]:
    """Those of a file's tables that have a row in one of these passages.

    Tables with the same columns are one, or else a total would miss the next page or sheet.
    """
    sources = (Source(stored, row.offset) for stored in passages for row in stored.passage.rows)
    groups: dict[object, list[tuple[Table, list[Source]]]] = {}
    for table in tables_in(stored.passage for stored in passages):
        key = tuple(map(fold, table.columns)) if any(table.columns) else id(table)
        groups.setdefault(key, []).append((table, [next(sources) for _ in table.rows]))
    wanted = (
        parts for parts in groups.values() if any(s.stored.id in holding for _, rows in parts for s in rows)
    )
    return [joined for joined in map(_joined, wanted) if joined and joined.columns]


def _joined(parts: Sequence[tuple[Table, list[Source]]]) -> DataTable | None:
    titles = list(dict.fromkeys(table.title for table, _ in parts))
    rows, indents, merges, sources, sections = [], [], [], [], []
    for table, places in parts:
        for cells, indent, merged, source in zip(
            table.rows, table.indents, table.merged, places, strict=True
        ):
            is_of_the_row_above = bool(merged) and len(merged) == sum(map(bool, cells))
            if cells != table.columns and not is_of_the_row_above:
                merges.append(merged)
                rows.append(cells)
                indents.append(indent)
                sources.append(source)
                sections.append(table.title)
    if not rows:
        return None
    path = PurePosixPath(sources[0].stored.relative)
    mark = "." if path.suffix.lower() in _WORKBOOKS else ""
    data = read_data(parts[0][0].columns, rows, indents, mark, merges)
    columns = data.columns
    if len(titles) > 1 and columns:
        name = identifier(_SECTION, {ROW_ID, *(column.name for column in columns)}, "col")
        columns = [*columns, typed_column(name, _SECTION, [sections[at] for at in data.rows])]
    words = [word for word in re.findall(r"[^\W\d_]{2,}", fold(path.stem)) if word not in STOP_WORDS]
    return DataTable(
        identifier(" ".join(words[:2]), (), "data"),
        titles[0] if len(titles) == 1 else "",
        columns,
        [sources[at] for at in data.rows],
        data.totals,
        data.doubts,
    )
