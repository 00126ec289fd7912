"""From a query as a model wrote it to its result, with the rows behind that."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, takewhile

from realm_cli.tables.amending import Amended, amend
from realm_cli.tables.date_functions import HOW_TO_SHIFT
from realm_cli.tables.doubts import Doubt, Reading, Use, Value
from realm_cli.tables.engine import Engine, Rows
from realm_cli.tables.lowering import lower
from realm_cli.tables.merges import settle_merges
from realm_cli.tables.misses import Sought, texts_sought
from realm_cli.tables.names import ROW_ID
from realm_cli.tables.parsing import QueryError, spell
from realm_cli.tables.resolving import tables_read
from realm_cli.tables.showing import shown_columns
from realm_cli.tables.table import DataTable, Source
from realm_cli.tables.tracing import tracers, with_ties

MOST_ROWS = 200  # of a result
MOST_SOURCES = 10
_MOST_NAMED = 40  # columns, in an error


@dataclass(frozen=True)
class Computed:
    query: str  # as it was run
    columns: list[str]
    rows: list[list[str]]  # a cell as the document writes it, and a computed number with separators
    is_cut: bool  # it has more than MOST_ROWS
    tables: list[DataTable]  # those that the query read
    sources: list[Source]  # the first of the rows behind the result
    doubts: list[str]  # why the result may be wrong: what the tables leave open, where that bears on it
    notes: list[str] = field(default_factory=list)  # conditions that no row meets, and how cells were read

    @property
    def covered(self) -> int:
        return sum(len(table.sources) for table in self.tables)


class Database:
    """Keep one for a whole question: it remembers what it has said of conditions that no row meets."""

    def __init__(self, tables: Sequence[DataTable] = ()) -> None:
        self._tables = {table.name: table for table in tables}
        self._engine = Engine(tables)
        self._told: set[str] = set()

    def query(self, text: str) -> Computed:
        """Raises QueryError. A result may have no rows."""
        amended = amend(text, self._tables)
        tree, read = amended.tree, tables_read(amended.tree, self._tables)
        merged, engine = settle_merges(tree, self._tables), self._engine
        for (table, column), reading in merged.once:
            engine = engine.reread(table.name, column.name, reading)
        tied, key_count = with_ties(tree, MOST_ROWS + 1) or (tree, 0)
        sought = list(texts_sought(tree, self._tables))
        traced = list(tracers(tied, self._tables))
        queries = [lower(tied), *(lower(each.probe) for each in sought), *(lower(t) for t, _ in traced)]
        result, *others = engine.run(queries, MOST_ROWS + 1)
        probes, traces = others[: len(sought)], others[len(sought) :]
        if result.error:
            raise QueryError(self._explained(result.error))
        rows = _without_keys(result.rows, key_count)
        if not read and all(value is None for row in rows for value in row):
            raise QueryError("it has no value; does it divide by zero?")
        missed = [each for each, probe in zip(sought, probes, strict=True) if not (probe.rows or probe.error)]
        self._tell_once(missed, rows)
        behind = [
            (self._tables[name], row)
            for trace, (_, names) in zip(traces, traced, strict=True)
            for name, row in _row_ids(trace, names, len(rows) if key_count else MOST_ROWS)
        ]
        # A count of none has no rows behind it, and cites where the table begins.
        sources = [table.sources[row] for table, row in dict.fromkeys(behind or [(t, 0) for t in read])]
        columns = shown_columns(tree, result.columns[: len(result.columns) - key_count], self._tables)
        shown = {at: each for at, each in enumerate(columns) if each.heading != ROW_ID or len(columns) == 1}
        doubts = [(t, doubt) for t in read for doubt in t.doubts if _could_bear(doubt, t, amended)]
        return Computed(
            spell(tree),
            [each.heading for each in shown.values()],
            [[each.written(row[at]) for at, each in shown.items()] for row in rows[:MOST_ROWS]],
            len(rows) > MOST_ROWS,
            read,
            sources[:MOST_SOURCES],
            [
                doubt.cause
                for table, doubt in (*doubts, *merged.doubts)
                if _bears(engine, doubt, table, queries[0], key_count, rows)
            ],
            [each.absence for each in missed] + [column.note for column in amended.uses if column.note],
        )

    def _tell_once(self, missed: list[Sought], rows: list[list[Value]]) -> None:
        """A text that no row has is more often a slip than a true "none". Asked again, it is the latter."""
        is_nothing = all(not all(row) for row in rows)
        untold = [each for each in missed if each.absence not in self._told]
        if suspect := [each for each in untold if is_nothing or each.is_nearly_there()]:
            self._told.update(each.absence for each in missed)
            advice = " ".join(each.advice() for each in suspect)
            raise QueryError(f"{advice} If none of these is meant, run the same query again.")

    def _explained(self, error: str) -> str:
        if error.startswith("no such column") and self._tables:
            return f"{error}. {'; '.join(map(_named, self._tables.values()))}. A text goes in single quotes"
        if error.startswith("no such table") and self._tables:
            return f"{error}. There is {', '.join(self._tables)}"
        if error.startswith("no such column"):
            return f"{error}. No table is in view: calculate with figures, or {HOW_TO_SHIFT}"
        if error.startswith("no such function"):
            return f"{error}. Use SQLite's functions, and {HOW_TO_SHIFT}"
        return error


def _bears(
    engine: Engine, doubt: Doubt, table: DataTable, query: str, key_count: int, rows: list[list[Value]]
) -> bool:
    def changes(reading: Reading) -> bool:
        (other,) = engine.reread(table.name, doubt.column, reading).run([query], MOST_ROWS + 1)
        return bool(other.error) or _without_keys(other.rows, key_count) != rows

    changed = (readings for readings in doubt.readings if any(map(changes, readings)))
    needed = min(len(doubt.readings), 2)
    return len(list(islice(changed, needed))) == needed


def _could_bear(doubt: Doubt, table: DataTable, amended: Amended) -> bool:
    if doubt.only_if_matched:
        return any(column.name == doubt.column for column in table.columns if column in amended.matched)
    uses = {column.name: amended.uses.get(column, Use.NONE) for column in table.columns}
    use = max(uses.get(doubt.column, Use.NONE), Use.READS if amended.tree.is_star else Use.NONE)
    return use >= doubt.use and not uses.get(doubt.unless_read)


def _named(table: DataTable) -> str:
    return f"{table.name} has {', '.join(column.name for column in table.columns[:_MOST_NAMED])}"


def _without_keys(rows: list[list[Value]], key_count: int) -> list[list[Value]]:
    """Those that tie with the first, less the sort keys at their ends."""
    if not key_count:
        return rows
    return [row[:-key_count] for row in takewhile(lambda row: row[-key_count:] == rows[0][-key_count:], rows)]


def _row_ids(trace: Rows, names: list[str], most: int) -> Iterator[tuple[str, int]]:
    for row in trace.rows[:most]:
        for name, ids in zip(names, row[-len(names) :], strict=True):
            yield from ((name, int(at) - 1) for at in re.findall(r"\d+", str(ids))[:MOST_SOURCES])
