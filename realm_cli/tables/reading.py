"""From a table's cells to its data, read as its author meant it."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import partial

from realm_cli.tables.columns import Column, doubts_of_codes, likeliest_mark, typed_column
from realm_cli.tables.doubts import Doubt, Reading, Use, any_figure_in
from realm_cli.tables.grid import Grid, Repeats, Structure
from realm_cli.tables.labels import Filling, fillings, group_names, rows_to_label
from realm_cli.tables.names import ROW_ID, identifier
from realm_cli.tables.totals import disagreements, structure_of
from realm_cli.tables.units import mixed, mixed_by_neighbours, units_in_cells
from realm_cli.text.dates import order_of_figures

_SAMPLE = 200  # rows
_MOST_DISAGREEMENTS = 3  # that are tried one by one, in a column


@dataclass(frozen=True)
class Data:
    columns: list[Column]
    rows: list[int]  # those of the table that are data
    totals: int  # how many of the others have figures
    doubts: list[Doubt]


def read_data(
    headings: Sequence[str],
    rows: Sequence[Sequence[str]],
    indents: Sequence[int],
    mark: str,
    merged: Sequence[Sequence[int]] = (),
) -> Data:
    """`mark` is the decimal mark, if the file's format suggests one. `merged` is that of each TableRow."""
    sample = [cell for cells in rows[:_SAMPLE] for cell in cells]
    shown, order = likeliest_mark(sample), order_of_figures(" ; ".join(sample))
    read, repeats = partial(_Reader, headings, rows, indents, order), _repeats(rows, merged)
    reader = read(shown or mark, repeats)
    if not shown and any(re.search(r"\d[.,]\d{3}", cell) for cell in sample):
        # A stated total shows whether 1.200 is more or less than 950.
        readers = [read(each, repeats) for each in ".,"]
        if readers[0].agreement() != readers[1].agreement():
            reader = max(readers, key=_Reader.agreement)
    # It also shows whether a merged figure counts once, or for each of its rows.
    totalled_once = set()
    for at in sorted(repeats.keys() & reader.grid.numbers.keys()) if reader.has_totals else ():
        for_each = read(reader.mark, {other: repeats[other] for other in reader.repeats if other != at})
        if for_each.agreement() > reader.agreement():
            reader = for_each
        elif for_each.agreement() < reader.agreement():
            totalled_once.add(at)
    return reader.data(totalled_once)


def _repeats(rows: Sequence[Sequence[str]], merged: Sequence[Sequence[int]]) -> Repeats:
    repeats: dict[int, dict[int, int]] = {}
    for row, columns in enumerate(merged):
        for at in columns:
            if row and rows[row][at] == rows[row - 1][at]:  # or else it hangs down from a header
                firsts = repeats.setdefault(at, {})
                firsts[row] = firsts.get(row - 1, row - 1)
    return repeats


class _Reader:
    def __init__(
        self,
        headings: Sequence[str],
        rows: Sequence[Sequence[str]],
        indents: Sequence[int],
        order: str,
        mark: str,
        repeats: Repeats,
    ) -> None:
        self.mark, self._order, self.repeats = mark, order, repeats
        self._taken = {ROW_ID}
        banners = {at: cells[0] for at, cells in enumerate(rows) if _is_banner(cells, len(headings), rows)}
        columns = []
        for at, heading in enumerate(headings):
            cells = ["" if row in banners else rows[row][at] for row in range(len(rows))]
            columns.append(self._column(heading, cells, "col" if heading else f"col_{at + 1}"))
        self.grid = Grid(columns, indents, repeats)
        self._found: Structure = structure_of(self.grid, banners)
        self._kept = [row for row in range(len(rows)) if row not in self._found.summaries]
        self._places = {row: at for at, row in enumerate(self._kept)}

    @property
    def has_totals(self) -> bool:
        return bool(self._found.summaries)

    def agreement(self) -> int:
        """How many stated totals bear this reading out."""
        failed = {row for row, _, _ in disagreements(self.grid, self._found)}
        return len(self._found.summaries) - len(failed)

    def data(self, totalled_once: Set[int]) -> Data:
        filling = fillings(self.grid.columns, rows_to_label(self.grid, self._found))
        read = {at: self._kept_of(at, filling.sure.get(at, {})) for at in range(len(self.grid.columns))}
        read = {
            at: self._with_merges(at, column, at in totalled_once)
            for at, column in read.items()
            if any(column.cells)
        }
        columns = list(read.values())
        doubts = [doubt for column in columns for doubt in (*column.doubts, *doubts_of_codes(column))]
        for at, labels in filling.possible.items():
            if at in read and labels.keys() & self._places.keys():
                doubts.append(self._unfilled(read[at], labels))
        doubts += [*self._disagreements(), *self._suspects(), *mixed_by_neighbours(columns)]
        for column in read.values():
            if units := units_in_cells(column):
                columns.append(self._column(f"{column.heading} unit", units))
                doubts.append(mixed(column, columns[-1]))
        for level, names in enumerate(group_names(self._found, self._kept)):
            if all(names != list(column.cells) for column in columns):
                columns.append(self._column("Subgroup name" if level else "Group name", names))
        totals = sum(bool(self.grid.figures(row)) for row in self._found.summaries)
        return Data(columns, self._kept, totals, doubts)

    def _column(self, heading: str, cells: Sequence[str], otherwise: str = "col") -> Column:
        name = identifier(heading, self._taken, otherwise)
        self._taken.add(name)
        return typed_column(name, heading, cells, self.mark, self._order)

    def _kept_of(self, at: int, labels: Filling) -> Column:
        column = self.grid.columns[at]
        if not labels and not self._found.summaries:
            return column
        cells = [labels.get(row, column.cells[row]) for row in self._kept]
        # A total may be the one cell that shows the decimal mark.
        mark = likeliest_mark(column.values, self.mark)
        column = typed_column(column.name, column.heading, cells, mark, self._order)
        if labels:
            return replace(column, note=f"In {column.name}, a label holds for the blank cells below it.")
        return column

    def _with_merges(self, at: int, column: Column, is_totalled_once: bool) -> Column:
        runs: dict[int, list[int]] = {}
        for row, first in self.repeats.get(at, {}).items():
            runs.setdefault(first, [first]).append(row)
        kept = ([self._places[row] for row in run if row in self._places] for run in runs.values())
        merges = tuple(rows for rows in kept if len(rows) > 1 and column.cells[rows[0]] in column.numbers)
        if not merges:
            return column
        note = f"In {column.name}, a merged cell holds for each of its rows, and SUM and AVG take it once."
        note = f"{column.note} {note}".strip()
        return replace(column, merges=merges, is_totalled_once=is_totalled_once, note=note)

    def _unfilled(self, column: Column, labels: Filling) -> Doubt:
        changed = {self._places[row]: column.values.get(labels[row]) for row in labels if row in self._places}
        cause = f"The blank cells of {column.name} could mean the same as above; they were taken as blank."
        return Doubt(cause, [[Reading(changed)]], column.name, Use.READS)

    def _disagreements(self) -> Iterator[Doubt]:
        by_column: dict[int, list[tuple[int, float]]] = {}
        for row, at, computed in disagreements(self.grid, self._found):
            by_column.setdefault(at, []).append((row, computed))
        for at, totals in by_column.items():
            column = self.grid.columns[at]
            for number, (row, computed) in enumerate(totals[:_MOST_DISAGREEMENTS], 1):
                spanning = totals[number - 1 :] if number == _MOST_DISAGREEMENTS else [(row, computed)]
                members = {member for total, _ in spanning for member in self._found.summaries[total]}
                cause = (
                    f'The row "{self._label(row)}" gives {column.cells[row]} for {column.name}, '
                    f"but the rows that it seems to cover add up to {computed:,.12g}."
                )
                readings = any_figure_in(self._places[member] for member in members & self._places.keys())
                yield Doubt(cause, [readings], column.name, Use.ADDS_UP)

    def _suspects(self) -> Iterator[Doubt]:
        if suspects := self._found.suspects:
            examples = ", ".join(f'"{self._label(row)}"' for row in suspects[:3])
            cause = f"Some rows ({examples}) may repeat what other rows hold; they were counted as well."
            yield Doubt(cause, [[Reading(dropped=tuple(self._places[row] for row in suspects))]])

    def _label(self, row: int) -> str:
        return (self.grid.labels(row) or self.grid.filled(row))[0][:40]


def _is_banner(cells: Sequence[str], width: int, rows: Sequence[Sequence[str]]) -> bool:
    """One cell of words, merged across the table. Two alike may be chance, unless among figures."""
    if width < 2 or len(set(cells[:width])) > 1 or not any(map(str.isalpha, cells[0])):
        return False
    return width > 2 or any(map(str.isdigit, rows[-1][1]))
