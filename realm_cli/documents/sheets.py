"""Find the titles, headers and data of a spreadsheet, where nothing marks which row is which."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from realm_cli.documents.headers import is_number
from realm_cli.documents.limits import require_few_rows
from realm_cli.documents.outline import Outline
from realm_cli.documents.passage import TableHead
from realm_cli.documents.rows import Row, column_names, data_row, render_row
from realm_cli.documents.sheet_headers import (
    first_table,
    follows_gap,
    goes_on_below,
    later_headers,
    spread_groups,
)

_MOST_DETAILS_AS_TITLES = 1  # rows such as "Exported on, 3 May"; more are a form, and facts of their own
_ROWS_COMPARED = 100


def add_sheet(outline: Outline, rows: Iterable[Row]) -> None:
    """Each row of data becomes a passage of its own, under the titles that stand above its header."""
    filled: list[Row] = []
    for row in (row for row in rows if row.filled):
        require_few_rows(len(filled))  # before the rest is read; the header does not count
        filled.append(row)
    for part in _side_by_side(filled):
        _add_tables(outline, part)


def _add_tables(outline: Outline, rows: Sequence[Row]) -> None:
    start, has_header = first_table(rows)
    headers = {start: 0} if has_header else {}  # the index of each, and of the first title above it
    headers |= later_headers(rows, start + 2)
    level = 1
    if not has_header and start:
        opened = _open_titles(outline, rows[:start], level)
        level += opened - min(opened, _count_touching(rows[:start], rows[start]))
    names: list[str] = []
    head: TableHead | None = TableHead("", ())
    is_apart = False
    titles = {index for header, first in headers.items() for index in range(first, header)}
    for index, row in enumerate(rows[start:], start):
        if index in headers:
            above, header = _with_groups(rows[headers[index] : index], row)
            if goes_on_below(rows, index):
                header.append(rows[index + 1])
                titles.add(index + 1)
            opened = _open_titles(outline, above, level)
            if index == start:  # later tables keep the sheet's titles, and replace only the table's own
                level += opened - min(opened, _count_touching(above, header[0]))
            names = column_names(header)
            head, is_apart = TableHead("", tuple(names)), False
            if index + 1 == len(rows) or any(one.notes for one in header):
                outline.extend(map(render_row, header))
        elif index not in titles:
            is_apart = _is_remark(rows, index, len(names), is_apart)
            if is_apart and _heads_a_group(rows, index, len(names)):
                is_apart = False
                block = data_row(replace(row, cells=row.cells[:1] * len(names)), (), head)
            else:
                block = render_row(row) if is_apart else data_row(row, names, head, rows[index - 1])
            head = head if is_apart else None
            outline.add(replace(block, alone=True))


def _is_remark(rows: Sequence[Row], index: int, width: int, follows_one: bool) -> bool:
    """Below a wider table, a lone sentence or "Total due, 9" does not belong to the columns above it."""
    cells = rows[index].filled
    first, label = next(iter(cells.items()))
    is_pair = list(cells) == [first, first + 1] and width > 2 and not is_number(label.text)
    above = rows[index - 1].filled.get(first)
    is_among_figures = is_pair and first > 0 and above is not None and is_number(above.text)
    return (is_pair or len(cells) == 1 < width) and (
        follows_one or is_among_figures or follows_gap(rows, index)
    )


def _heads_a_group(rows: Sequence[Row], index: int, width: int) -> bool:
    """A lone label, with more of the table straight below it."""
    if list(rows[index].filled) != [0] or index + 1 == len(rows) or follows_gap(rows, index + 1):
        return False
    below = rows[index + 1].filled
    return max(below) < width and len(below) > 1 and not _is_remark(rows, index + 1, width, follows_one=True)


def _side_by_side(rows: list[Row]) -> Iterator[list[Row]]:
    """Cut at a blank column, if a table with its own labels and length begins after it."""
    used = sorted(
        {column for row in rows[:_ROWS_COMPARED] for column, cell in enumerate(row.cells) if cell.text}
    )
    for before, after in pairwise(used):
        if after > before + 1 and used[0] < before and after < used[-1]:
            left = [part for row in rows if (part := replace(row, cells=row.cells[:after])).filled]
            right = [part for row in rows if (part := replace(row, cells=row.cells[after:], notes=[])).filled]
            if _are_two_tables(left, right):
                yield left
                yield from _side_by_side(right)
                return
    yield rows


def _are_two_tables(left: Sequence[Row], right: Sequence[Row]) -> bool:
    full = [[row for row in side if len(row.filled) > 1] for side in (left, right)]
    if min(map(len, full)) < 2 or any(
        is_number(row.cells[0].text) or not row.cells[0].text for row in full[1][1:]
    ):
        return False
    corners = [next(iter(side[0].filled.values())).text for side in full]
    are_unbroken = all(b.number == a.number + 1 for a, b in pairwise(full[1]))
    return (
        corners[0] == corners[1] or (are_unbroken and len(full[0]) != len(full[1])) or _are_both_named(*full)
    )


def _are_both_named(left: Sequence[Row], right: Sequence[Row]) -> bool:
    """Whether each is labels with figures beside them."""
    return all(is_number(list(side[-1].filled.values())[-1].text) for side in (left, right))


def _with_groups(above: Sequence[Row], row: Row) -> tuple[Sequence[Row], list[Row]]:
    """The titles, and the rows of the header: those that group its columns, and itself."""
    header = [row]
    while above and above[-1].number + 1 == header[0].number and above[-1].groups_columns:
        above, header = above[:-1], [above[-1], *header]
    if len(header) == 1 and above and (groups := spread_groups(above[-1], row)):
        return above[:-1], [groups, row]
    return above, header


def _count_touching(titles: Sequence[Row], header: Row) -> int:
    return sum(title.number + distance == header.number for distance, title in enumerate(reversed(titles), 1))


def _open_titles(outline: Outline, rows: Sequence[Row], first_level: int) -> int:
    """Returns how many became headings."""
    is_form = sum(len(row.filled) > 1 for row in rows) > _MOST_DETAILS_AS_TITLES
    outline.open(first_level, "")
    level = first_level
    for row in rows:
        if (is_form and len(row.filled) > 1) or row.notes:
            outline.add(render_row(row))
        else:
            outline.open(level, " ".join(cell.text for cell in row.filled.values()), render_row(row))
            level += 1
    return level - first_level
