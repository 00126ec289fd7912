"""A table as a model is shown it: whole if it fits, and else by some rows and its columns' values."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from itertools import islice

from realm_cli.tables.columns import Column, Value
from realm_cli.tables.table import ROW_ID, DataTable, Source
from realm_cli.text.words import stems

_MOST_COLUMNS = 40
_FIRST_ROWS = 2
_VALUES_SHOWN = (24, 8, 3, 0)  # of each column; the most that fit
_MOST_MATCHES = 3
_LONGEST_VALUE = 60  # characters, where the table is not shown whole


@dataclass(frozen=True)
class Description:
    label: str
    text: str
    rows: list[Source]  # those that it shows


def describe(
    table: DataTable, question: str, found: Sequence[int], count: Callable[[str], int], budget: int
) -> Description:
    """`found` are the passages that a search met, best first. Cells are shown as a query sees them."""
    size, wanted = len(table.sources), stems(question)
    label = f"{table.relative}{f', {table.title}' if table.title else ''}: table {table.name}"
    label += "".join(f", {column.name} in {column.unit}" for column in table.columns if column.unit)
    notes = "".join(f"\n{column.note}" for column in table.columns if column.note)
    if size * len(table.columns) <= budget:  # no cell takes less than a token
        whole = _lines(table.columns, range(size)) + notes
        if count(whole) <= budget:
            return Description(f"{label}, all {size} rows", whole, table.sources)

    by_need = sorted(table.columns, key=lambda column: -len(stems(column.name.replace("_", " ")) & wanted))
    columns = [column for column in table.columns if column in by_need[:_MOST_COLUMNS]]
    texts = [column for column in columns if column.kind == "text"]
    matches = {column: _matches(column, wanted) for column in texts}
    for most in _VALUES_SHOWN:
        values = "".join(_values(column, matches[column], most) for column in texts)
        if count(values) <= budget // 3:
            break
    ranks = {passage: rank for rank, passage in reversed(list(enumerate(found)))}
    met = [row for row, source in enumerate(table.sources) if source.stored.id in ranks]
    met.sort(key=lambda row: ranks[table.sources[row].stored.id])
    rows = list(dict.fromkeys([*met[:1], *range(min(_FIRST_ROWS, size)), *met[:budget], size - 1]))
    while len(rows) > 1 and count(_lines(columns, rows, _LONGEST_VALUE) + values) > budget:
        del rows[len(rows) * 3 // 4 :]
    text = _lines(columns, sorted(rows), _LONGEST_VALUE) + values + notes
    label += f", only {len(rows)} of its {size:,} rows; SQL runs over all"
    return Description(label, text, [table.sources[row] for row in rows])


def _lines(columns: Sequence[Column], rows: Sequence[int], longest: int | None = None) -> str:
    header = [ROW_ID, *(column.name for column in columns)]
    lines = [[str(row + 1), *(_cell(_value(c, row), longest) for c in columns)] for row in rows]
    return "\n".join("|".join(line) for line in [header, *lines])


def _value(column: Column, row: int) -> Value:
    """As it was typed, if it can be read in two ways: an answer that copies it then claims neither."""
    if row in column.first_rows:
        return f"(merged with row {column.first_rows[row] + 1}: {column.cells[row]})"
    return column.cells[row] if column.doubts else column.values[column.cells[row]]


def _cell(value: Value, longest: int | None) -> str:
    text = "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)
    text = " ".join(text.split())
    return f"{text[:longest]}…" if longest and len(text) > longest else text


def _matches(column: Column, wanted: Set[str]) -> list[str]:
    holding = column.holding(wanted)
    return sorted(holding, key=lambda cell: (-len(holding[cell]), len(cell)))[:_MOST_MATCHES]


def _values(column: Column, matches: list[str], most: int) -> str:
    """All of them if they are few, and else those that have the question's words."""
    is_few = len(column.folded) <= most
    cells = (
        list(column.folded) if is_few else list(dict.fromkeys([*matches, *islice(column.folded, most // 4)]))
    )
    listed = "; ".join(_cell(cell, _LONGEST_VALUE) for cell in cells)
    return f"\n{'All' if is_few else 'Some'} values of {column.name}: {listed}" if cells else ""
