"""Find the rows of a spreadsheet at which a table begins."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from realm_cli.documents.headers import could_name_columns, has_header, is_bold, is_number
from realm_cli.documents.outline import Block
from realm_cli.documents.rows import Row
from realm_cli.text.table_words import is_column_word

_ROWS_SEARCHED = 20  # for the first header
_MOST_TITLES = 3  # over a later one
_LONGEST_UNIT = 12  # characters


def first_table(rows: Sequence[Row]) -> tuple[int, bool]:
    """Where it starts, and whether it starts with a header."""
    width = max((len(row.filled) for row in rows[: _ROWS_SEARCHED * 2]), default=0)
    for index, row in enumerate(rows[:_ROWS_SEARCHED]):
        ahead = rows[index : index + _ROWS_SEARCHED * 2]
        if row.groups_columns and len(ahead) > 2 and could_name_columns(ahead[1]):
            continue
        if len(ahead) > 2 and _repeats_names(ahead[1]) and spread_groups(row, ahead[1]):
            return index + 1, True
        if _has_blank_corner(ahead[:2]):
            return index, True
        if not len(row.filled) == 1 < width and not _is_above_header(ahead[:_ROWS_SEARCHED]):
            return index, (index > 0 and _is_under_groups(rows[index - 1], row)) or has_header(_block(ahead))
    return 0, bool(rows) and has_header(rows)


def later_headers(rows: Sequence[Row], start: int) -> dict[int, int]:
    """Further tables below the first: the index of each header, and of the first title above it."""
    headers = {}
    for index in range(start, len(rows) - 1):
        row = rows[index]
        if len(row.filled) < 2 or not could_name_columns(row):
            continue
        first = index
        while first > max(start, index - _MOST_TITLES) and not follows_gap(rows, first):
            first -= 1
        titles = rows[first:index]
        if not follows_gap(rows, first) or any(len(title.filled) >= len(row.filled) for title in titles):
            first = index
        if not row.groups_columns and _is_later_header(rows, first, index):
            headers[index] = first
    return headers


def goes_on_below(rows: Sequence[Row], index: int) -> bool:
    """Whether the row under a header belongs to it: the units of its figures, or a second row of names."""
    if index + 2 >= len(rows) or follows_gap(rows, index + 1):
        return False
    second, data = rows[index + 1 : index + 3]
    texts = [cell.text for cell in second.filled.values()]
    figures = {column for column, cell in data.filled.items() if is_number(cell.text)}
    if not figures & second.filled.keys() or any(map(is_number, texts)):
        return False
    are_units = second.filled.keys() <= figures - {min(data.filled)} and max(map(len, texts)) <= _LONGEST_UNIT
    return are_units or (len(texts) > 1 and sum(map(is_column_word, texts)) * 2 > len(texts))


def spread_groups(row: Row, header: Row) -> Row | None:
    """If it reads "2023, , 2024," over "Sales, Costs, Sales, Costs": each column's group.

    That is how merged cells come out of a CSV. A label with no name below it stays its column's own.
    """
    columns = [column for column in header.filled if column > 0]
    labels = [column for column in row.filled if column in columns]
    if len(labels) < 2 or row.number + 1 != header.number or any(b == a + 1 for a, b in pairwise(labels)):
        return None
    if labels[-1] == columns[-1]:  # each label stands over the last column of its group
        owners = {column: min(at for at in labels if at >= column) for column in columns}
    else:
        owners = {
            column: max(at for at in labels if at <= column) for column in columns if column >= labels[0]
        }
    cells = row.cells + [Block("")] * (len(header.cells) - len(row.cells))
    return replace(row, cells=[cells[owners.get(column, column)] for column in range(len(cells))])


def follows_gap(rows: Sequence[Row], index: int) -> bool:
    return rows[index].number > rows[index - 1].number + 1


def _is_later_header(rows: Sequence[Row], first: int, index: int) -> bool:
    """An empty row alone is no proof of a new table: data has those too."""
    row, below, last = rows[index], rows[index + 1], rows[first - 1]
    texts = [cell.text for cell in row.filled.values()]
    if len(set(texts)) < len(texts) and not rows[index - 1].groups_columns:
        return False
    is_styled = is_bold(row) and not is_bold(below)
    are_names = sum(map(is_column_word, texts)) * 2 > len(texts)
    if not follows_gap(rows, first):
        return is_styled and are_names
    is_set_apart = first < index or not row.filled.keys() <= set(range(len(last.cells)))
    if is_styled or are_names or _columns_turning_to_numbers(row, below) >= 2 - is_set_apart:
        return True
    is_far_below = row.number > last.number + 2 and not follows_gap(rows, index + 1)
    return (is_set_apart or is_far_below) and has_header(_block(rows[index : index + _ROWS_SEARCHED]))


def _block(rows: Sequence[Row]) -> Sequence[Row]:
    """Up to the first gap below the second row, since another table may follow it."""
    return rows[: 2 + len(list(takewhile(lambda at: not follows_gap(rows, at), range(2, len(rows)))))]


def _repeats_names(row: Row) -> bool:
    names = [cell.text for cell in row.filled.values()]
    return could_name_columns(row) and 1 < len(set(names)) < len(names) - 1


def _is_under_groups(above: Row, row: Row) -> bool:
    """Whether the two are a header of two levels, and not the lines of a form with a wide cell."""
    if not above.groups_columns or above.number + 1 != row.number:
        return False
    names = [cell.text for cell in row.filled.values()]
    shares_a_cell = any(
        upper is lower for upper, lower in zip(above.cells, row.cells, strict=False) if upper.text
    )
    return shares_a_cell or 0 not in above.filled or len(set(names)) < len(names)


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
    if wider is None or not could_name_columns(rows[wider]):
        return False
    if len(block := _block(rows[:wider])) > 2 and has_header(block):
        return False  # a narrow table of its own
    header, below = rows[wider], rows[wider + 1 : wider + 2]
    return (
        not could_name_columns(row)
        or len(row.filled) * 2 <= len(header.filled)
        or follows_gap(rows, wider)
        or any(_columns_turning_to_numbers(header, data) for data in below)
    )


def _columns_turning_to_numbers(header: Row, data: Row) -> int:
    names = {column for column, cell in header.filled.items() if any(map(str.isalpha, cell.text))}
    return sum(is_number(cell.text) for column, cell in data.filled.items() if column in names)
