"""Tables as a model is shown them. The length does not grow with the number of rows."""

from collections.abc import Sequence, Set
from itertools import islice

from realm_cli.retrieval.tables.columns import Column, Value
from realm_cli.retrieval.tables.table import DataTable
from realm_cli.text.words import stems

_MOST_COLUMNS = 40
_MOST_WITH_EXAMPLES = 10
_EXAMPLES = 2
_SAMPLE = 20  # different values, from which examples are taken
_FEW_VALUES = 6  # a column with no more different ones shows them all
_MOST_MATCHES = 3
_LONGEST_VALUE = 32  # characters


def describe(tables: Sequence[DataTable], question: str) -> str:
    """A line for each column: its name, its first values, and those that have the question's words."""
    return "\n\n".join(_describe(table, stems(question)) for table in tables)


def literal(value: Value) -> str:
    if isinstance(value, str):
        return "'{}'".format(value.replace("'", "''"))
    return f"{value:.6g}" if isinstance(value, float) and abs(value) < 1e5 else str(value)


def _describe(table: DataTable, wanted: Set[str]) -> str:
    named = {column: stems(column.name.replace("_", " ")) & wanted for column in table.columns}
    matches = {column: _matches(column, wanted) for column in table.columns}
    by_need = sorted(table.columns, key=lambda c: -len(named[c]) - bool(matches[c]) - (c.kind == "text"))
    lines = [f"Table {table.name}" + (f" ({_shortened(table.title, 80)})" if table.title else "")]
    for column in table.columns:
        if column in by_need[:_MOST_WITH_EXAMPLES]:
            unit = f" (in {column.unit})" if column.unit else ""
            lines.append(f"{column.name}{unit}: {', '.join(_examples(column, matches[column], wanted))}")
    if rest := by_need[_MOST_WITH_EXAMPLES:_MOST_COLUMNS]:
        lines.append("Also: " + ", ".join(column.name for column in table.columns if column in rest))
    return "\n".join(lines)


def _matches(column: Column, wanted: Set[str]) -> list[str]:
    """The fewest cells that show every word of the question that the column has."""
    if column.kind in ("number", "date"):
        return []
    holding, missing = column.holding(wanted), set(wanted)
    cells: list[str] = []
    while holding and len(cells) < _MOST_MATCHES:
        best = max(holding, key=lambda cell: (len(holding[cell] & missing), -len(cell)))
        if not holding[best] & missing:
            break
        cells.append(best)
        missing -= holding[best]
    return cells


def _examples(column: Column, matches: list[str], wanted: Set[str]) -> list[str]:
    first = list(islice(column.folded, _SAMPLE))
    if column.kind == "text" and len(first) <= _FEW_VALUES and len("".join(first)) <= 2 * _LONGEST_VALUE:
        cells = list(dict.fromkeys([*matches, *first]))
    else:
        # Unlike values say more: 'W 3-1' and 'L 0-2'.
        unlike = list({cell[0]: cell for cell in reversed([*matches, *first])}.values())
        others = [cell for cell in first if cell in unlike or column.kind != "text"]
        is_long = any(len(cell) > _LONGEST_VALUE // 2 for cell in first[:1])
        cells = list(dict.fromkeys([*matches, *others, *first]))[: max(_EXAMPLES - is_long, len(matches))]
    values = [column.values[cell] for cell in cells]
    return [literal(_around(value, wanted) if isinstance(value, str) else value) for value in values]


def _around(text: str, wanted: Set[str]) -> str:
    """A long cell from just before the question's first word in it."""
    words = text.split()
    hit = next((at for at, word in enumerate(words) if stems(word) & wanted), 0)
    start = max(hit - 1, 0) if len(text) > _LONGEST_VALUE else 0
    return "…" * bool(start) + _shortened(" ".join(words[start:]), _LONGEST_VALUE)


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + "…"
