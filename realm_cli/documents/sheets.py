"""Find the titles, headers and data of a spreadsheet, where nothing marks which row is which."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from realm_cli.documents.headers import could_name_columns, is_number
from realm_cli.documents.outline import Block, Outline
from realm_cli.documents.rows import Row, column_names, render_row

_ROWS_SEARCHED = 20  # for the first header
_MOST_TITLES = 3  # over a later one


def add_sheet(outline: Outline, rows: Iterable[Row]) -> None:
    """Each row of data becomes a passage of its own, under the titles that stand above its header."""
    filled = [row for row in rows if row.filled]
    start, has_header = _first_table(filled)
    headers = {start: 0} if has_header else {}  # the index of each, and of the first title above it
    headers |= _later_headers(filled, start + 2)
    if not has_header:
        _open_titles(outline, filled[:start], 1)
    level = 1
    names: list[str] = []
    titles = {index for header, first in headers.items() for index in range(first, header)}
    for index, row in enumerate(filled[start:], start):
        if index in headers:
            above = filled[headers[index] : index]
            header = [row]
            if above and (groups := _groups(above[-1], row)):
                above, header = above[:-1], [groups, row]
            _open_titles(outline, above, level)
            if index == start:  # later tables keep the sheet's titles, and replace only the table's own
                level += len(above) - _count_touching(above, header[0])
            names = column_names(header)
            if index + 1 == len(filled):
                outline.add(render_row(row))
        elif index not in titles:
            is_note = len(row.filled) == 1 < len(names) and row.number > filled[index - 1].number + 1
            outline.add(replace(render_row(row, () if is_note else names), alone=True))


def _first_table(rows: Sequence[Row]) -> tuple[int, bool]:
    """Where it starts, and whether it starts with a header."""
    width = max((len(row.filled) for row in rows[: _ROWS_SEARCHED * 2]), default=0)
    for index, row in enumerate(rows[:_ROWS_SEARCHED]):
        if len(row.filled) == 1 < width and not _has_blank_corner(rows[index : index + 2]):
            continue
        if not _is_above_header(rows[index : index + _ROWS_SEARCHED]):
            return index, could_name_columns(row) or _has_blank_corner(rows[index : index + 2])
    return 0, bool(rows) and could_name_columns(rows[0])


def _has_blank_corner(rows: Sequence[Row]) -> bool:
    """Whether the first row fills every column of the second but the one that names the rows."""
    if len(rows) < 2 or rows[1].filled.keys() - rows[0].filled.keys() != {min(rows[1].filled)}:
        return False
    return len(rows[1].filled) > 1 and (
        could_name_columns(rows[0]) or min(rows[0].filled) == 1 < len(rows[0].filled)
    )


def _is_above_header(rows: Sequence[Row]) -> bool:
    """Whether the first row, such as "Exported on, 3 May", is outdone by a fuller header below it."""
    row = rows[0]
    wider = next((at for at, other in enumerate(rows) if len(other.filled) > len(row.filled)), None)
    if wider is None or not could_name_columns(rows[wider]) or _has_blank_corner(rows[:2]):
        return False
    header, below = rows[wider], rows[wider + 1 : wider + 2]
    return (
        not could_name_columns(row)
        or len(row.filled) * 2 <= len(header.filled)
        or header.number > rows[wider - 1].number + 1
        or any(_columns_turning_to_numbers(header, data) for data in below)
    )


def _later_headers(rows: Sequence[Row], start: int) -> dict[int, int]:
    """Further tables below the first. An empty row alone is no proof of one: data has those too."""
    headers = {}
    for index in range(start, len(rows) - 1):
        row = rows[index]
        if not could_name_columns(row) or len({cell.text for cell in row.filled.values()}) < len(row.filled):
            continue
        first = index
        while first > max(start, index - _MOST_TITLES) and not _follows_gap(rows, first):
            first -= 1
        titles = rows[first:index]
        if not _follows_gap(rows, first) or any(len(title.filled) >= len(row.filled) for title in titles):
            continue
        is_set_apart = bool(titles) or not row.filled.keys() <= set(range(len(rows[first - 1].cells)))
        if len(row.filled) > 1 and _columns_turning_to_numbers(row, rows[index + 1]) >= 2 - is_set_apart:
            headers[index] = first
    return headers


def _follows_gap(rows: Sequence[Row], index: int) -> bool:
    return rows[index].number > rows[index - 1].number + 1


def _columns_turning_to_numbers(header: Row, data: Row) -> int:
    names = {column for column, cell in header.filled.items() if any(map(str.isalpha, cell.text))}
    return sum(is_number(cell.text) for column, cell in data.filled.items() if column in names)


def _groups(row: Row, header: Row) -> Row | None:
    """If it reads "2023, , 2024," over "Sales, Costs, Sales, Costs": each column's group."""
    labels = [column for column in row.filled if column > 0]
    columns = [column for column in header.filled if column > 0]
    if len(labels) < 2 or row.number + 1 != header.number or any(b == a + 1 for a, b in pairwise(labels)):
        return None
    if labels[-1] == max(columns, default=0):  # each label stands over the last column of its group
        owners = {column: min(at for at in labels if at >= column) for column in columns}
    else:
        owners = {
            column: max(at for at in labels if at <= column) for column in columns if column >= labels[0]
        }
    cells = [
        row.cells[owners[column]] if column in owners else Block("") for column in range(1, len(header.cells))
    ]
    return replace(row, cells=[row.cells[0], *cells])


def _count_touching(titles: Sequence[Row], header: Row) -> int:
    return sum(title.number + distance == header.number for distance, title in enumerate(reversed(titles), 1))


def _open_titles(outline: Outline, titles: Sequence[Row], first_level: int) -> None:
    outline.open(first_level, "")
    for level, row in enumerate(titles, first_level):
        outline.open(level, " ".join(cell.text for cell in row.filled.values()), render_row(row))
